//! The options of the scene's game: its program, what is played and watched in it, and what cannot be tuned.

use crate::editor::{Command, OpenGame, PathPurpose};
use crate::engines::outline::{Choice, Signals};
use crate::gui::icons::Icon;
use crate::gui::request::{Cx, Request};
use crate::gui::widgets;
use crate::run::Scene;
use crate::scene::{Options, SceneActor};
use eframe::egui::{Button, CollapsingHeader, Grid, Key, Label, RichText, TextEdit, Ui};
use std::collections::BTreeMap;

/// The most that a list shows.
const MAX_LISTED: usize = 300;

/// The signal that is being put together.
#[derive(Default)]
pub(super) struct OptionsPanel {
    node: String,
    /// What `node` was last filled in with.
    offered_node: String,
    property: String,
}

/// A row of a grid, with a list to choose an option from.
fn show_choice(ui: &mut Ui, choice: &Choice, options: &mut Options) {
    ui.label(choice.label);
    let names = choice.names.iter().take(MAX_LISTED).map(|name| (&**name, Some(name)));
    let entries = [(choice.when_left_out, None)].into_iter().chain(names);
    let list_name = format!("{} to use", choice.label);
    if let Some(chosen) = widgets::choose(ui, (&list_name, choice.help), &choice.shown, entries) {
        options.set(choice.key, &chosen);
        for key in choice.clears {
            options.remove(key);
        }
    }
    ui.end_row();
}

fn show_untunable(ui: &mut Ui, lines: &[String]) {
    CollapsingHeader::new(format!("Cannot be tuned: {}", lines.len())).id_salt("untunable").show(ui, |ui| {
        for line in lines.iter().take(MAX_LISTED) {
            ui.add(Label::new(RichText::new(line).small()).wrap());
        }
    });
}

impl OptionsPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, game: &OpenGame) {
        let Some(spec) = cx.workspace.document.game_spec() else { return };
        let mut options = spec.options.clone();
        let outline = &game.outline;
        if let Some(program) = &game.game().engine.program {
            let button = widgets::padded(ui, |ui| ui.button(format!("Choose {}…", program.name)));
            if button.on_hover_text(format!("Use another {} program, from now on", program.name)).clicked() {
                cx.ask(Command::AskPath(PathPurpose::Program(program)));
            }
        }
        if !outline.choices.is_empty() {
            widgets::padded(ui, |ui| {
                Grid::new("choices").num_columns(2).spacing([8.0, 4.0]).show(ui, |ui| {
                    for choice in &outline.choices {
                        show_choice(ui, choice, &mut options);
                    }
                })
            });
        }
        if let Some(signals) = &outline.signals {
            widgets::heading(ui, "More signals");
            widgets::padded(ui, |ui| self.show_signals(ui, cx, signals, &mut options));
        }
        if !outline.untunable.is_empty() {
            widgets::padded(ui, |ui| show_untunable(ui, &outline.untunable));
        }
        if options != spec.options {
            set_options(cx, options);
        }
    }

    fn show_signals(&mut self, ui: &mut Ui, cx: &mut Cx, offered: &Signals, options: &mut Options) {
        let before: BTreeMap<String, String> = options.get(offered.key).unwrap_or_default();
        let mut signals = before.clone();
        signals.retain(|name, path| {
            let row = ui.horizontal(|ui| {
                let remove = widgets::icon_button(ui, Icon::Close, &format!("Remove {name}"), false);
                ui.add(Label::new(format!("{name}: {path}")).truncate());
                remove.on_hover_text("Stop recording it").clicked()
            });
            !row.inner
        });
        if let Some(path) = self.ask_for_signal(ui, offered) {
            add_signal(cx, &path);
        }
        if signals != before {
            options.set(offered.key, &signals);
        }
    }

    /// Shows the fields for a new signal. Returns its path, once it has been added.
    fn ask_for_signal(&mut self, ui: &mut Ui, offered: &Signals) -> Option<String> {
        if self.offered_node != offered.first_node || self.node.is_empty() {
            self.offered_node.clone_from(&offered.first_node);
            self.node.clone_from(&offered.first_node);
        }
        let is_entered = Grid::new("signal").num_columns(2).spacing([8.0, 4.0]).show(ui, |ui| {
            let chosen = offered.nodes.iter().filter(|node| node.path == self.node);
            let properties = chosen.flat_map(|node| &node.properties).map(String::as_str).collect();
            offer(ui, "Node", &mut self.node, offered.nodes.iter().map(|node| &*node.path).collect());
            offer(ui, "Property", &mut self.property, properties)
        });
        let is_whole = !self.node.trim().is_empty() && !self.property.trim().is_empty();
        let add = ui
            .add_enabled(is_whole, Button::new("Add signal"))
            .on_hover_text("Record it on every tick, and plot it");
        if !(add.clicked() || is_entered.inner && is_whole) {
            return None;
        }
        Some(format!("{}:{}", self.node.trim(), std::mem::take(&mut self.property).trim()))
    }
}

/// The name for a signal of a node's property, as `player_velocity` for `Level/Player:velocity`.
fn signal_name(path: &str) -> String {
    let (node, property) = path.split_once(':').unwrap_or((".", path));
    let owner = node.rsplit('/').next().filter(|name| *name != ".").unwrap_or("scene");
    let name = format!("{owner}_{property}").to_lowercase();
    let words: Vec<_> = name
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
        .collect();
    words.join("_")
}

fn set_options(cx: &mut Cx, options: Options) {
    let mut scene = Scene::clone(&cx.workspace.document.scene.edited);
    if let Some(spec) = scene.actor.game_mut() {
        spec.options = options;
    }
    cx.ask(Command::EditScene(Box::new(scene)));
}

/// Has the scene's game record a node's property, given as `NODE:PROPERTY`.
pub(in crate::gui) fn add_signal(cx: &mut Cx, path: &str) {
    let offered = cx.workspace.game.open.as_ref().and_then(|game| game.outline.signals.as_ref());
    let Some((Signals { key, .. }, spec)) = offered.zip(cx.workspace.document.game_spec()) else { return };
    let mut options = spec.options.clone();
    let mut signals: BTreeMap<String, String> = options.get(key).unwrap_or_default();
    signals.insert(signal_name(path), path.into());
    options.set(key, &signals);
    set_options(cx, options);
    cx.ask(Request::Plot(signal_name(path)));
}

/// A row with a field, and a list of the choices that fit what is in it. Returns whether Enter was pressed.
fn offer(ui: &mut Ui, label: &str, text: &mut String, choices: Vec<&str>) -> bool {
    ui.label(label);
    let row = ui.horizontal(|ui| {
        let field = ui.add(TextEdit::singleline(text).desired_width(150.0)).accessible_name(label);
        let typed = text.to_lowercase();
        let is_chosen = choices.contains(&&**text);
        let fitting =
            choices.into_iter().filter(|choice| is_chosen || choice.to_lowercase().contains(&typed));
        let fitting = fitting.take(MAX_LISTED).map(|choice| (choice, choice));
        let name = format!("Pick a {}", label.to_lowercase());
        if let Some(choice) = widgets::choose(ui, (&name, "Those that fit what is typed"), "Pick", fitting) {
            *text = choice.into();
        }
        field.on_hover_text("Type any, or pick one").lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
    });
    ui.end_row();
    row.inner
}
