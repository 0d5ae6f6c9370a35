//! One search over commands, scenes, presets and CVars.

use crate::editor::{Command, Place};
use crate::gui::action::Action;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::preset::shipped;
use crate::run::built_in;
use eframe::egui::*;

const MAX_SHOWN: usize = 12;

#[derive(Default)]
pub(in crate::gui) struct CommandPalette {
    /// What has been typed, while it is open.
    search: Option<String>,
    chosen: usize,
}

struct Found {
    label: String,
    note: String,
    request: Request,
}

fn find(ctx: &Context, cx: &Cx, search: &str) -> Vec<Found> {
    let search = search.to_lowercase();
    // The earlier the words come in a label, the better.
    let rank = |label: &str| {
        let label = label.to_lowercase();
        search.split_whitespace().map(|word| label.find(word)).sum::<Option<usize>>()
    };
    let mut found = Vec::new();
    let mut offer = |label: &str, note: &str, request: Request| {
        found.extend(
            rank(label).map(|rank| (rank, Found { label: label.into(), note: note.into(), request })),
        );
    };
    for action in Action::all().filter(|action| action.is_enabled(cx) && *action != Action::Palette) {
        offer(action.label(), &action.keys(ctx), action.into());
    }
    let built_in =
        built_in::names().map(|name| (name, "scene")).chain(shipped::names().map(|name| (name, "preset")));
    for (name, kind) in built_in {
        offer(name, kind, super::top_bar::open_built_in(name, cx.workspace.files.library()).into());
    }
    for place in cx.workspace.files.recent.iter().map(|path| Place::file(path)) {
        offer(&place.title(), "recent file", Command::Open(place).into());
    }
    for (id, cvar) in cx.workspace.values.registry().iter() {
        offer(&cvar.name, "CVar", Request::Reveal(id));
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().take(MAX_SHOWN).map(|(_, found)| found).collect()
}

impl CommandPalette {
    pub fn open(&mut self) {
        *self = Self { search: Some(String::new()), chosen: 0 };
    }

    pub fn is_open(&self) -> bool {
        self.search.is_some()
    }

    pub fn show(&mut self, ui: &Ui, cx: &mut Cx) {
        let Some(mut search) = self.search.take() else {
            return;
        };
        let id = Id::unique("palette");
        let modal = Modal::new(id).area(Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 90.0]));
        let response = modal.show(ui.ctx(), |ui| self.show_list(ui, cx, &mut search));
        let should_close = response.should_close();
        match response.inner {
            Some(request) => cx.ask(request),
            None => self.search = (!should_close).then_some(search),
        }
    }

    fn show_list(&mut self, ui: &mut Ui, cx: &Cx, search: &mut String) -> Option<Request> {
        ui.set_width(460.0);
        let take = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(take(Key::ArrowDown)) - isize::from(take(Key::ArrowUp));
        let is_entered = take(Key::Enter);
        let field = TextEdit::singleline(search).hint_text("Find a command, scene, preset or CVar").margin(6);
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Find anything");
        if !field.has_focus() {
            field.request_focus();
        }
        let found = find(ui.ctx(), cx, search);
        let palette = theme::of(ui);
        let chosen = if field.changed() { 0 } else { self.chosen.saturating_add_signed(step) };
        self.chosen = chosen.min(found.len().saturating_sub(1));
        if found.is_empty() {
            widgets::hint(ui, "Nothing matches.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut picked = None;
        for (index, found) in found.into_iter().enumerate() {
            let row = widgets::row(ui, ROW, Sense::CLICK, index == self.chosen, || {
                format!("{} ({})", found.label, found.note)
            });
            let mut columns = Columns::of(&row);
            widgets::text(ui, columns.right(110.0), Align::Max, &found.note, theme::SMALL, palette.weak);
            widgets::text(ui, columns.0, Align::Min, &found.label, theme::BODY, palette.strong);
            if row.clicked() || is_entered && index == self.chosen {
                picked = Some(found.request);
            }
        }
        picked
    }
}
