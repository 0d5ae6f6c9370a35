//! The list of CVars, generated from their declarations.

use super::vector_row::{self, vector_of};
use super::{curve, cvar_row};
use crate::cvar::{CVarId, Declaration, Kind, Registry, Values};
use crate::editor::Workspace;
use crate::gui::action::Action;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::scroller::Scroller;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::scene::GameInfo;
use eframe::egui::{
    Align, Button, Context, Frame, Id, Layout, Panel, RichText, ScrollArea, Sense, TextEdit, Ui,
};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

const SEARCH: &str = "CVar search";

/// The CVars that come first. They stay put during a drag.
#[derive(Default)]
struct Leading {
    /// What they were found for, such as a scene's title.
    subject: String,
    title: &'static str,
    names: Vec<String>,
}

/// CVars whose names agree up to the last dot, or that a game lists together.
struct Group {
    name: String,
    /// Whether the scene or the game on show reads any of them.
    is_read: bool,
    is_open_at_first: bool,
    /// The CVars, each with the lower-case text that a search looks in.
    members: Vec<(CVarId, String)>,
}

#[derive(Clone, PartialEq)]
enum Row {
    Heading {
        group: usize,
        is_open: bool,
        count: usize,
    },
    CVar(CVarId),
    /// The parts of one of a game's vectors.
    Vector(Vec<CVarId>),
}

impl Row {
    fn has(&self, id: CVarId) -> bool {
        *self == Self::CVar(id) || matches!(self, Self::Vector(parts) if parts.contains(&id))
    }
}

#[derive(Default)]
pub(in crate::gui) struct CVarPanel {
    search: String,
    is_changed_only: bool,
    /// Groups that the user has opened or closed.
    open: BTreeMap<String, bool>,
    /// The CVar that the card at the foot describes.
    described: Option<CVarId>,
    revealed: Option<CVarId>,
    /// The name of the curve whose editor is open.
    edited_curve: Option<String>,
    must_scroll: bool,
    must_focus: Option<CVarId>,
    /// Whether a preset has just brought CVars of its own, which would be out of sight under the scene's.
    must_show_own: bool,
    /// How many presets had been opened when the groups of the last one's values were unfolded.
    opened_preset_count: usize,
    /// Whether an edit goes to a game, and replays nothing.
    is_for_game: bool,
    /// Whether the CVars that the run on show has no use for are out of sight.
    hides_unread: bool,
    /// What the scene's game has. It may have headings of its own.
    game_info: Option<Arc<GameInfo>>,
    leading: Leading,
    scroller: Scroller,
    groups: Vec<Group>,
    /// What `groups` was made for: the CVars that there are, and those that the run on show reads.
    source: Option<(Arc<Registry>, Vec<CVarId>)>,
}

fn group_of<'a>(cvar: &'a Declaration, info: Option<&'a GameInfo>) -> &'a str {
    let heading = info.and_then(|info| info.headings.get(&cvar.name)).map(|heading| &*heading.title);
    heading.unwrap_or_else(|| cvar.name.rsplit_once('.').map_or("Other", |(group, _)| group))
}

impl CVarPanel {
    pub fn reveal(&mut self, id: CVarId, takes_keyboard: bool) {
        self.must_focus = takes_keyboard.then_some(id);
        self.described = Some(id);
        self.revealed = Some(id);
        self.must_scroll = true;
        self.search = String::new();
        self.is_changed_only = false;
    }

    pub fn focus_search(&self, ctx: &Context) {
        widgets::focus_text(ctx, Id::unique(SEARCH), &self.search, 0);
    }

    /// Sorts the CVars into groups: first those that are read, then the user's own, then those of other
    /// scenes.
    fn regroup(&mut self, registry: &Arc<Registry>, read: Vec<CVarId>) {
        if self.source.as_ref().is_some_and(|(old, old_read)| Arc::ptr_eq(old, registry) && *old_read == read)
        {
            return;
        }
        let info = self.game_info.as_deref();
        let ranks: HashMap<_, _> =
            read.iter().map(|id| group_of(registry.get(*id), info)).zip(0..read.len()).rev().collect();
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (id, cvar) in registry.iter() {
            let rank = ranks.get(group_of(cvar, info)).copied().ok_or(registry.is_built_in(id));
            let text = [&cvar.name, cvar.engine_name.as_deref().unwrap_or_default(), &cvar.help].join(" ");
            let group = group_of(cvar, info);
            // A game's keep their headings, since many of its values have one name.
            let key = match (self.leading.names.contains(&cvar.name), rank) {
                (true, _) if registry.is_built_in(id) && !self.hides_unread => {
                    (Ok(0), self.leading.title.to_owned())
                }
                (true, Ok(rank)) if self.hides_unread => {
                    (Ok(rank), format!("{group} · {}", self.leading.title))
                }
                _ => (rank.map(|rank| rank + read.len() + 1), group.to_owned()),
            };
            groups.entry(key).or_default().push((id, text.to_lowercase()));
        }
        let group = |((rank, name), members): ((Result<_, _>, String), Vec<(CVarId, _)>)| {
            let first = members[0].0;
            let heading = info.and_then(|info| info.headings.get(&registry.get(first).name));
            let is_open_at_first = rank == Ok(0)
                || heading.map_or(rank.is_ok() || !registry.is_built_in(first), |heading| heading.is_open);
            Group { name, is_read: rank.is_ok(), is_open_at_first, members }
        };
        self.groups = groups.into_iter().map(group).collect();
        if self.source.is_some() && !self.must_scroll {
            self.described = None;
            self.revealed = None;
        }
        if self.source.replace((registry.clone(), read)).is_some_and(|(old, _)| old.end() != registry.end()) {
            self.must_show_own = !self.hides_unread;
        }
    }

    /// Opens every group that a preset has a value in, so that what was just opened or imported is in the list.
    fn unfold_values_of(&mut self, preset: &Values) {
        let has_value = |group: &&Group| group.members.iter().any(|(id, _)| preset.is_set(*id));
        let names: Vec<_> = self.groups.iter().filter(has_value).map(|group| group.name.clone()).collect();
        if !names.is_empty() {
            self.search.clear();
        }
        self.open.extend(names.into_iter().map(|name| (name, true)));
    }

    /// Scrolls to the heading over the first row that a preset has a value in.
    fn scroll_to_first_set(&mut self, rows: &[Row], preset: &Values) {
        let first = rows.iter().position(|row| matches!(row, Row::CVar(id) if preset.is_set(*id)));
        let heading =
            first.and_then(|first| rows[..first].iter().rposition(|row| matches!(row, Row::Heading { .. })));
        if let Some(index) = heading {
            self.scroller.go_to(index, Align::Min);
        }
    }

    fn rows(&self, values: &Values) -> Vec<Row> {
        let search = self.search.to_lowercase();
        let registry = values.registry();
        let is_filtered = self.is_changed_only || !search.trim().is_empty();
        let read: HashSet<_> = self.source.iter().flat_map(|(_, read)| read).collect();
        // What the preset sets stays in sight, since it is saved and exported with the rest.
        let is_at_hand = |id: &CVarId| !self.hides_unread || read.contains(id) || values.is_set(*id);
        let is_wanted = |(id, text): &&(CVarId, String)| {
            (is_at_hand(id) || self.revealed == Some(*id))
                && (!self.is_changed_only || *values.get(*id) != registry.get(*id).default)
                && search.split_whitespace().all(|word| text.contains(word))
        };
        let mut rows = Vec::new();
        for (index, group) in self.groups.iter().enumerate() {
            let ids: Vec<_> = group.members.iter().filter(is_wanted).map(|(id, _)| *id).collect();
            let is_listed = |name: &&String| {
                self.game_info.as_ref().is_some_and(|info| {
                    info.headings.contains_key(*name) && !info.spare_cvars.contains_key(*name)
                })
            };
            let vector = |id: &CVarId| {
                Some(&registry.get(*id).name).filter(is_listed).and_then(|name| vector_of(name))
            };
            let row = |ids: &[CVarId]| {
                if vector(&ids[0]).is_some() { Row::Vector(ids.into()) } else { Row::CVar(ids[0]) }
            };
            let members: Vec<_> =
                ids.chunk_by(|a, b| vector(a).is_some() && vector(a) == vector(b)).map(row).collect();
            let is_open =
                is_filtered || self.open.get(&group.name).copied().unwrap_or(group.is_open_at_first);
            if !members.is_empty() {
                rows.push(Row::Heading { group: index, is_open, count: members.len() });
                rows.extend(members.into_iter().filter(|_| is_open));
            }
        }
        rows
    }

    /// Finds the CVars that decide a built-in scene, or that a game's code reads in the take or the moment.
    fn find_leading(&mut self, cx: &Cx) {
        let playback = &cx.workspace.playback;
        let run = playback.run();
        let from_tick = run.conditions.measure_from_tick;
        let subject = match self.hides_unread {
            false => run.conditions.title.clone(),
            // A game's are known once its run has been traced, and the last stand until then.
            true if run.trace.is_empty() && self.game_info.is_some() => return,
            true => format!(
                "{} {:?} {from_tick} {} {:?}",
                run.conditions.title,
                playback.source(),
                run.ticks,
                self.game_info.as_ref().map(|info| info.cvars.len())
            ),
        };
        if self.leading.subject == subject {
            return;
        }
        let read = run
            .trace
            .cvars_read_from(from_tick)
            .into_iter()
            .map(|name| super::why::name_in_use(cx, name).to_owned());
        self.leading = match self.hides_unread {
            false => Leading { subject, title: "Deciding here", names: playback.deciding_cvars() },
            true => Leading {
                subject,
                title: if from_tick > 0 { "read in this moment" } else { "read in this run" },
                names: read.collect(),
            },
        };
        if let Some((_, read)) = &mut self.source {
            read.clear();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let values = &cx.workspace.values;
        self.is_for_game = !cx.workspace.playback.abilities().replays;
        self.hides_unread = !cx.workspace.playback.abilities().reads_built_in_cvars;
        let info = cx.workspace.document.game_info();
        if self.game_info.as_ref().map(Arc::as_ptr) != info.map(Arc::as_ptr) {
            self.game_info = info.cloned();
            self.source = None;
        }
        self.find_leading(cx);
        self.regroup(values.registry(), cx.workspace.cvars_in_use());
        let count = cx.workspace.document.opened_preset_count;
        let is_new_preset = std::mem::replace(&mut self.opened_preset_count, count) != count;
        if is_new_preset {
            self.unfold_values_of(&cx.workspace.preset_values);
        }
        self.show_filters(ui);
        if cx.workspace.game.has_scripts() {
            widgets::padded(ui, |ui| {
                ui.horizontal_wrapped(|ui| {
                    Action::Inspect.button(ui, cx, "Inspect the game…");
                    Action::ShowSource.button(ui, cx, "Tune a number in the source");
                })
            });
        }
        let target = self.revealed.filter(|_| std::mem::take(&mut self.must_scroll));
        let is_curve = |id: &CVarId| values.get(*id).curve().is_some();
        if let Some(id) = target {
            self.edited_curve = is_curve(&id).then(|| values.registry().get(id).name.clone());
        }
        let foot = |id, height| Panel::bottom(id).frame(Frame::new()).resizable(false).exact_size(height);
        match self.edited_curve.as_ref().and_then(|name| values.registry().find_exact(name)).filter(is_curve)
        {
            Some(id) => {
                let stays_open =
                    foot("curve", curve::EDITOR_HEIGHT).show(ui, |ui| curve::editor(ui, cx, id)).inner;
                self.edited_curve.take_if(|_| !stays_open);
            }
            None => {
                foot("CVar help", 124.0)
                    .show(ui, |ui| ScrollArea::vertical().show(ui, |ui| self.show_card(ui, cx.workspace)));
            }
        }

        let home = self
            .groups
            .iter()
            .find(|group| target.is_some() && group.members.iter().any(|(id, _)| Some(*id) == target));
        if let Some(group) = home {
            self.open.insert(group.name.clone(), true);
        }
        let rows = self.rows(values);
        if rows.is_empty() {
            let text = match (self.search.trim(), self.is_changed_only) {
                ("", true) => "Every CVar is at its default.",
                ("", false) => "The game's CVars are listed here once it has declared them.",
                _ => "No CVar matches the search.",
            };
            return widgets::hint(ui, text);
        }
        let is_own = |row: &Row| matches!(row, Row::CVar(id) if !values.registry().is_built_in(*id));
        if std::mem::take(&mut self.must_show_own) {
            self.scroller.go_to(rows.iter().position(is_own).map_or(0, |index| index - 1), Align::Min);
        }
        if is_new_preset && !rows.iter().any(is_own) {
            self.scroll_to_first_set(&rows, &cx.workspace.preset_values);
        }
        if let Some(index) = target.and_then(|id| rows.iter().position(|row| row.has(id))) {
            self.scroller.go_to(index, Align::Center);
        }
        self.scroller.area(ui, "CVars", rows.len()).show_rows(ui, ROW, rows.len(), |ui, visible| {
            for row in &rows[visible] {
                match *row {
                    Row::Heading { group, is_open, count } => self.show_heading(ui, group, is_open, count),
                    Row::Vector(ref parts) => {
                        let is_revealed = self.revealed.is_some_and(|id| row.has(id));
                        self.described = vector_row::show(ui, cx, parts, is_revealed).or(self.described);
                    }
                    Row::CVar(id) => {
                        let row = cvar_row::show(ui, cx, id, self.revealed == Some(id));
                        if let Some(control) = &row.controls.first()
                            && self.must_focus.take_if(|wanted| *wanted == id).is_some()
                        {
                            control.request_focus();
                        }
                        if is_curve(&id) && row.controls.iter().any(|control| control.clicked()) {
                            self.edited_curve = Some(values.registry().get(id).name.clone());
                        }
                        if row.controls.iter().any(|control| control.gained_focus()) {
                            self.revealed.take_if(|other| *other != id);
                        }
                        if row.is_pointed_at || row.controls.iter().any(|control| control.has_focus()) {
                            self.described = Some(id);
                        }
                    }
                }
            }
        });
    }

    fn show_filters(&mut self, ui: &mut Ui) {
        widgets::padded(ui, |ui| {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let toggle = ui.add(Button::new("Changed only").selected(self.is_changed_only));
                    self.is_changed_only ^=
                        toggle.on_hover_text("Hide CVars that are at their defaults").clicked();
                    let field =
                        TextEdit::singleline(&mut self.search).id(Id::unique(SEARCH)).hint_text("Search");
                    let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search CVars");
                    field.on_hover_text("Looks in names, engine names and help");
                })
            })
        });
    }

    fn show_heading(&mut self, ui: &mut Ui, group: usize, is_open: bool, count: usize) {
        let name = &self.groups[group].name;
        let palette = theme::of(ui);
        let row = widgets::row(ui, ROW, Sense::click(), false, || format!("{name} group"));
        let mut columns = Columns::of(&row);
        (if is_open { Icon::Open } else { Icon::Closed }).paint(
            ui.painter(),
            columns.left(10.0).center(),
            palette.weak,
        );
        columns.left(4.0);
        let width = widgets::text(ui, columns.0, Align::Min, name, theme::bold(12.0), palette.strong);
        columns.left(width + 8.0);
        let note = match (self.groups[group].is_read, self.hides_unread) {
            (true, _) => count.to_string(),
            (false, true) => format!("{count}, not in the game"),
            (false, false) => format!("{count}, not read by this scene"),
        };
        widgets::text(ui, columns.0, Align::Min, &note, theme::SMALL, palette.weak);
        if row.on_hover_text("Open or close the group").clicked() {
            self.open.insert(name.clone(), !is_open);
        }
    }

    fn show_card(&self, ui: &mut Ui, workspace: &Workspace) {
        let values = &workspace.values;
        let Some(id) = self.described else {
            let effect = match self.is_for_game {
                true => "the game gets it at once, and its row is marked when it has taken",
                false => "the whole run replays with it, and the playhead stays where it is",
            };
            return widgets::hint(
                ui,
                &format!("Drag a value: {effect}.\n\nPoint at a CVar to read what it does."),
            );
        };
        let cvar = values.registry().get(id);
        widgets::padded(ui, |ui| {
            ui.label(RichText::new(&cvar.name).font(theme::bold(12.5)).color(theme::of(ui).strong));
            if let Some(doubt) = workspace.doubt_about(&cvar.name) {
                ui.colored_label(theme::of(ui).caution, doubt);
            }
            ui.label(&cvar.help);
            let mut facts = vec![
                format!("From: {}", values.origin(id)),
                format!("Default: {} {}", cvar.default, cvar.unit),
            ];
            if let Kind::Float(bounds) | Kind::Int(bounds) = &cvar.kind
                && bounds.limits.end() - bounds.limits.start() < 1e15
            {
                facts.push(format!("Limits: {} to {}", bounds.limits.start(), bounds.limits.end()));
            }
            facts.extend(cvar.engine_name.iter().map(|name| format!("In the engine: {name}")));
            if !values.registry().is_built_in(id) && !self.hides_unread {
                facts.push("No scene reads it".into());
            }
            let facts: Vec<_> = facts.iter().map(|fact| fact.trim_end()).collect();
            ui.label(RichText::new(facts.join("  ·  ")).small().weak());
        });
    }
}
