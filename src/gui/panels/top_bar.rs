//! The menus, and what is open.

use crate::editor::{Command, Place};
use crate::gui::action::{Action, MENUS};
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets::{self, Columns, Search};
use crate::mechanics::Library;
use crate::preset::shipped;
use crate::run::{Scene, built_in};
use eframe::egui::{Align, Button, Id, Layout, MenuBar, RichText, ScrollArea, Sense, Ui, vec2};

/// The width of the button that plays from here or tries again, so that its neighbours stay where they are.
const PLAY_WIDTH: f32 = 98.0;
/// The room for Script, Take and Record take, and that for Save take.
const SOURCES_WIDTH: f32 = 195.0;
const SAVE_WIDTH: f32 = 82.0;

/// A built-in scene or a shipped preset.
struct Entry {
    name: &'static str,
    description: String,
    /// The scene that shows a fault.
    scene: Option<String>,
}

pub(in crate::gui) struct TopBar {
    scenes: Vec<Entry>,
    feels: Vec<Entry>,
    faults: Vec<Entry>,
}

impl TopBar {
    pub fn new(library: &Library) -> Self {
        let scene = |name| {
            Some(Entry {
                name,
                description: built_in::named(name, library.registry()).ok()?.description,
                scene: None,
            })
        };
        let presets = |list: &[(&'static str, &str)], are_faults: bool| {
            let entry = |name| {
                let preset = library.shipped_preset(name)?;
                Some(Entry {
                    name,
                    description: preset.about.description,
                    scene: preset.scene.filter(|_| are_faults),
                })
            };
            list.iter().filter_map(|(name, _)| entry(name)).collect()
        };
        Self {
            scenes: built_in::names().filter_map(scene).collect(),
            feels: presets(shipped::FEELS, false),
            faults: presets(shipped::FAULTS, true),
        }
    }

    /// Lists the built-in scenes, in a menu.
    pub fn scene_list(&self, ui: &mut Ui, cx: &mut Cx) {
        let search = &mut Search::show(ui, "Search scenes", self.scenes.len());
        entries(ui, cx, search, &self.scenes, &cx.workspace.document.scene.place());
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut Cx) {
        let rect = ui.max_rect().shrink2(vec2(PAD / 2.0, 0.0));
        let ui = &mut widgets::cell(ui, rect, Id::unique("top bar"));
        ui.allocate_ui(vec2(0.0, rect.height()), |ui| MenuBar::new().ui(ui, |ui| menus(ui, cx)));
        ui.add_space(PAD);
        let document = &cx.workspace.document;
        ui.weak("Scene");
        let playback = &cx.workspace.playback;
        let (title, help) = match playback.abilities().replays {
            true => (document.scene.title(), &*document.scene.edited.description),
            false => (
                playback.run().conditions.title.clone(),
                "What the run on show was made in. Choose a scene to play that",
            ),
        };
        widgets::checklist(ui, "Choose a scene", &title, |ui| {
            let search = &mut Search::show(ui, "Search scenes", self.scenes.len());
            own_files(ui, cx, search, true);
            built_ins(ui, cx, "Feelbench's own scenes", |ui, cx| {
                entries(ui, cx, search, &self.scenes, &document.scene.place())
            });
        })
        .on_hover_text(help);
        loadouts(ui, cx);
        ui.add_space(PAD);
        ui.weak("Preset");
        widgets::checklist(ui, "Choose a preset", &document.preset.title(), |ui| {
            let search = &mut Search::show(ui, "Search presets", self.feels.len() + self.faults.len());
            own_files(ui, cx, search, false);
            built_ins(ui, cx, "Feelbench's own presets", |ui, cx| {
                entries(ui, cx, search, &self.feels, &document.preset.place());
                widgets::heading(ui, "Faults: each brings back one bug");
                entries(ui, cx, search, &self.faults, &document.preset.place());
            });
        })
        .on_hover_text(
            format!("{}\nFile > Preset details names and describes it", document.preset.about.description)
                .trim_start(),
        );
        if document.preset.is_modified() {
            Action::SavePreset.button(ui, cx, "Save");
        }
        let needed = if cx.workspace.playback.linked.is_some() { 500.0 } else { 320.0 };
        if cx.workspace.files.write_back_target(&cx.workspace.document).is_some()
            && ui.available_width() > needed
        {
            Action::ExportInto.button(ui, cx, "Write back…");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_space(PAD / 2.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            game_button(ui, cx);
            if cx.workspace.playback.recording_path().is_some() {
                let label = if cx.workspace.playback.has_open_log() { "Log" } else { "Recording" };
                Action::UseRecording.button(ui, cx, label);
            }
            if cx.workspace.game.can_be_watched() {
                Action::Watch.button(ui, cx, "Watch in game");
            }
            // In a full bar, this and Save take are left to the Takes tab.
            if cx.workspace.game.can_be_watched() && ui.available_width() > PLAY_WIDTH + SOURCES_WIDTH {
                let label = if Action::UseHand.is_on(cx) { "Try again" } else { "Play from here" };
                ui.add_sized(vec2(PLAY_WIDTH, theme::ROW - 2.0), |ui: &mut Ui| {
                    let button = ui.add_enabled(Action::PlayFromHere.is_enabled(cx), Button::new(label));
                    Action::PlayFromHere.offer(button.clone(), cx);
                    button
                });
            }
            match (Action::UseHand.is_on(cx), cx.workspace.game.is_played_in_its_window()) {
                (true, true) => Action::UseTake.button(ui, cx, "End the take"),
                (false, true) => Action::UseHand.button(ui, cx, "Record take"),
                (true, false) => Action::UseHand.button(ui, cx, "Playing"),
                (false, false) => Action::UseHand.button(ui, cx, "Play by hand"),
            }
            Action::UseTake.button(ui, cx, "Take");
            Action::UseScript.button(ui, cx, "Script");
            if Action::UseTake.is_on(cx) && ui.available_width() > SAVE_WIDTH {
                ui.add_space(PAD);
                Action::SaveTake.button(ui, cx, "Save take");
            }
        });
    }
}

fn game_button(ui: &mut Ui, cx: &mut Cx) {
    let playback = &cx.workspace.playback;
    let server = cx.workspace.connections.link.server.as_ref();
    if let Some((tone, word)) = server.map(super::game::presence) {
        let label = Button::new(RichText::new(word).color(theme::of(ui).tone(tone))).frame(false);
        Action::ShowGame.offer(ui.add(label), cx);
        ui.add_space(PAD);
    }
    let warnings = cx.workspace.game.open.as_ref().map_or(0, |game| game.log.warnings().len());
    if warnings > 0 {
        let text = format!("{warnings} warning{}", if warnings > 1 { "s" } else { "" });
        Action::ShowGame
            .offer(ui.add(Button::new(RichText::new(text).color(theme::of(ui).caution)).frame(false)), cx);
        ui.add_space(PAD);
    }
    if playback.linked.is_some() {
        let is_behind = Action::UseLinked.is_on(cx) && !playback.abilities().is_at_present;
        let label = match (cx.workspace.connections.link.is_linked(), is_behind) {
            (true, true) => "Back to live",
            (true, false) => "Game, live",
            (false, _) => "Game's run",
        };
        Action::UseLinked.button(ui, cx, label);
    }
}

/// A fault comes with the scene that shows it.
pub(super) fn open_built_in(name: &str, library: &Library) -> Command {
    let fault = shipped::FAULTS.iter().find(|(fault, _)| *fault == name);
    let scene = fault.and_then(|_| library.shipped_preset(name)?.scene);
    Command::OpenAll(scene.into_iter().chain([name.to_owned()]).map(Place::BuiltIn).collect())
}

fn menus(ui: &mut Ui, cx: &mut Cx) {
    for (title, sections) in MENUS {
        let menu = ui.menu_button(*title, |ui| {
            ui.set_min_width(210.0);
            let room = ui.ctx().content_rect().height() - 2.0 * theme::BAR;
            ui.spacing_mut().item_spacing.y = 2.0;
            // A scroll bar would otherwise lie over the shortcuts.
            ui.spacing_mut().scroll.floating_allocated_width = PAD;
            ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
            ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                for (index, section) in sections.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    for action in section.iter() {
                        action.menu_entry(ui, cx);
                    }
                    if section.contains(&Action::Open) {
                        ui.menu_button("Open recent", |ui| recent(ui, cx));
                    }
                }
            });
        });
        widgets::focus_ring(ui, &menu.response);
    }
}

fn recent(ui: &mut Ui, cx: &mut Cx) {
    if cx.workspace.files.recent.is_empty() {
        ui.weak("Files that you open or save are listed here");
    }
    for path in &cx.workspace.files.recent {
        let place = Place::file(path);
        if ui.button(place.title()).on_hover_text(path.display().to_string()).clicked() {
            cx.ask(Command::Open(place));
        }
    }
}

/// The recent scenes or presets, told apart by their names so that no file need be read.
fn own_files(ui: &mut Ui, cx: &mut Cx, search: &mut Search, wants_scenes: bool) {
    let places = cx.workspace.files.recent.iter().map(|path| Place::file(path));
    let is_scene = |place: &Place| [".scene.", ".fbrun"].iter().any(|part| place.title().contains(part));
    for place in places.filter(|place| is_scene(place) == wants_scenes).take(4) {
        let folder = place.path().and_then(|path| path.parent()).map(|folder| folder.display().to_string());
        let button =
            Button::new(place.title()).right_text(RichText::new(folder.unwrap_or_default()).small().weak());
        if search.finds(&place.title()) && search.picks(&ui.add(button)) {
            cx.ask(Command::Open(place));
            ui.close();
        }
    }
}

/// Lists what is built in, or puts it in a submenu while the user's own game is open.
fn built_ins(ui: &mut Ui, cx: &mut Cx, title: &str, list: impl FnOnce(&mut Ui, &mut Cx)) {
    if cx.workspace.document.game_spec().is_none() {
        return list(ui, cx);
    }
    Action::Open.menu_entry(ui, cx);
    ui.menu_button(title, |ui| ScrollArea::vertical().show(ui, |ui| list(ui, cx)));
}

fn entries(ui: &mut Ui, cx: &mut Cx, search: &mut Search, entries: &[Entry], open: &Place) {
    ui.set_width(600.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let palette = theme::of(ui);
    for entry in entries {
        if !search.finds(entry.name) {
            continue;
        }
        let place = Place::BuiltIn(entry.name.into());
        let row = widgets::row(ui, 38.0, Sense::click(), place == *open, || entry.name.into());
        let (upper, lower) = Columns::of(&row).0.shrink2(vec2(0.0, 3.0)).split_top_bottom_at_fraction(0.5);
        widgets::text(ui, upper, Align::Min, entry.name, theme::BODY, palette.strong);
        widgets::text(ui, lower, Align::Min, &entry.description, theme::SMALL, palette.weak);
        if let Some(scene) = &entry.scene {
            widgets::text(ui, upper, Align::Max, &format!("opens {scene}"), theme::SMALL, palette.weak);
        }
        if search.picks(&row) {
            cx.ask(open_built_in(entry.name, cx.workspace.files.library()));
            ui.close();
        }
    }
}

fn loadouts(ui: &mut Ui, cx: &mut Cx) {
    let scene = &cx.workspace.document.scene.edited;
    let loadouts = scene.actor.loadouts();
    if loadouts.is_empty() || !cx.workspace.playback.abilities().replays {
        return;
    }
    let shown = cx.workspace.loadout_name();
    if let Some(actor) = widgets::choose(ui, ("Loadout", "What the actor starts with"), shown, loadouts) {
        let mut scene = Scene::clone(scene);
        scene.actor = actor;
        cx.ask(Command::EditScene(Box::new(scene)));
    }
}
