//! What is played of a Godot project, what is watched in it, and what cannot be tuned.

use crate::editor::{Command, PathPurpose};
use crate::engines::godot::{Project, SceneNode};
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::widgets;
use crate::run::Scene;
use crate::scene::{GodotSpec, SceneActor};
use eframe::egui::{Button, CollapsingHeader, Grid, Key, Label, RichText, TextEdit, Ui};

/// The most that a list shows.
const MAX_LISTED: usize = 300;

/// The signal that is being put together.
#[derive(Default)]
pub(super) struct GodotPanel {
    node: String,
    /// The player that `node` was last filled in with.
    offered: Option<String>,
    property: String,
}

/// The properties to offer for a node: its script's variables, and the engine's most telling ones.
fn properties(node: &SceneNode) -> impl Iterator<Item = &str> {
    let motion = [
        ("CharacterBody", "velocity"),
        ("RigidBody", "linear_velocity"),
        ("RigidBody", "angular_velocity"),
        ("Camera3D", "fov"),
    ];
    let motion = motion.into_iter().filter(|(class, _)| node.class.starts_with(class)).map(|(_, name)| name);
    let is_placed = node.class.ends_with("2D") || node.class.ends_with("3D");
    let place = ["global_position", "rotation_degrees", "scale"].into_iter().filter(move |_| is_placed);
    node.variables.iter().map(String::as_str).chain(motion).chain(place)
}

fn show_stage(ui: &mut Ui, project: &Project, spec: &mut GodotSpec) {
    ui.label("Scene");
    let mut scenes: Vec<_> = project
        .playable_scenes
        .iter()
        .chain(&project.other_scenes)
        .take(MAX_LISTED)
        .map(|path| (&**path, Some(path.clone())))
        .collect();
    scenes.insert(0, ("The main scene", None));
    let shown = project.scene.as_deref().unwrap_or("Choose one");
    if let Some(scene) = widgets::choose(
        ui,
        ("Godot scene", "The scene to play. Those with a player come first"),
        shown,
        scenes,
    ) {
        (spec.scene, spec.player) = (scene, None);
    }
    ui.end_row();
    ui.label("Player");
    let mut nodes: Vec<_> = project
        .nodes
        .iter()
        .filter(|node| node.class.ends_with("2D") || node.class.ends_with("3D"))
        .collect();
    nodes.sort_by_key(|node| !node.is_body());
    let nodes = nodes.into_iter().take(MAX_LISTED).map(|node| (&*node.path, Some(node.path.clone())));
    let shown = spec.player.as_deref().or(project.player.as_deref()).unwrap_or("Guess it");
    let choices = [("Guess it", None)].into_iter().chain(nodes);
    if let Some(player) =
        widgets::choose(ui, ("Player", "The node to follow. Bodies come first"), shown, choices)
    {
        spec.player = player;
    }
    ui.end_row();
}

impl GodotPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, project: Option<&Project>) {
        let Some(old) = cx.workspace.document.game_spec().and_then(|game| game.godot.as_ref()) else {
            return;
        };
        let mut spec = old.clone();
        widgets::padded(ui, |ui| {
            if ui.button("Choose Godot…").on_hover_text("Use another Godot program, from now on").clicked()
            {
                cx.ask(Command::AskPath(PathPurpose::Godot));
            }
            let grid = Grid::new("stage").num_columns(2).spacing([8.0, 4.0]);
            project.map(|project| grid.show(ui, |ui| show_stage(ui, project, &mut spec)));
        });
        let Some(project) = project else { return };
        widgets::heading(ui, "More signals");
        widgets::padded(ui, |ui| self.show_signals(ui, project, &mut spec));
        widgets::padded(ui, |ui| {
            CollapsingHeader::new(format!("Cannot be tuned: {}", project.untunable.len()))
                .id_salt("untunable")
                .show(ui, |ui| {
                    project
                        .untunable
                        .iter()
                        .take(MAX_LISTED)
                        .for_each(|line| _ = ui.add(Label::new(RichText::new(line).small()).wrap()))
                })
        });
        if spec != *old {
            let mut scene = Scene::clone(&cx.workspace.document.scene.edited);
            scene.actor.game_mut().into_iter().for_each(|game| game.godot = Some(spec.clone()));
            cx.ask(Command::EditScene(Box::new(scene)));
        }
    }

    fn show_signals(&mut self, ui: &mut Ui, project: &Project, spec: &mut GodotSpec) {
        spec.signals.retain(|name, path| {
            let row = ui.horizontal(|ui| {
                let remove = widgets::icon_button(ui, Icon::Close, &format!("Remove {name}"), false);
                ui.add(Label::new(format!("{name}: {path}")).truncate());
                remove.on_hover_text("Stop recording it").clicked()
            });
            !row.inner
        });
        if std::mem::replace(&mut self.offered, project.player.clone()) != project.player
            || self.node.is_empty()
        {
            self.node = project.player.clone().unwrap_or(".".into());
        }
        let is_entered = Grid::new("signal").num_columns(2).spacing([8.0, 4.0]).show(ui, |ui| {
            let paths = project.nodes.iter().map(|node| &*node.path);
            let known =
                project.nodes.iter().filter(|node| node.path == self.node).flat_map(properties).collect();
            offer(ui, "Node", &mut self.node, paths.collect());
            offer(ui, "Property", &mut self.property, known)
        });
        let is_whole = !self.node.trim().is_empty() && !self.property.trim().is_empty();
        let add = ui
            .add_enabled(is_whole, Button::new("Add signal"))
            .on_hover_text("Record it on every tick, and plot it");
        if add.clicked() || is_entered.inner && is_whole {
            let (node, property) = (self.node.trim(), std::mem::take(&mut self.property));
            let owner = node.rsplit('/').next().filter(|name| *name != ".").unwrap_or("scene");
            let name = format!("{owner}_{}", property.trim())
                .to_lowercase()
                .replace(|letter: char| !letter.is_alphanumeric(), "_");
            spec.signals.insert(name, format!("{node}:{}", property.trim()));
        }
    }
}

/// A row with a field, and a list of the choices that fit what is in it. Returns whether Enter was pressed.
fn offer(ui: &mut Ui, label: &str, text: &mut String, choices: Vec<&str>) -> bool {
    ui.label(label);
    let row = ui.horizontal(|ui| {
        let field = ui.add(TextEdit::singleline(text).desired_width(150.0)).accessible_name(label);
        let (typed, is_chosen) = (text.to_lowercase(), choices.contains(&&**text));
        let fitting =
            choices.into_iter().filter(|choice| is_chosen || choice.to_lowercase().contains(&typed));
        let (name, fitting) = (
            format!("Pick a {}", label.to_lowercase()),
            fitting.take(MAX_LISTED).map(|choice| (choice, choice)),
        );
        let picked = widgets::choose(ui, (&name, "Those that fit what is typed"), "Pick", fitting);
        picked.into_iter().for_each(|choice| *text = choice.into());
        field.on_hover_text("Type any, or pick one").lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
    });
    ui.end_row();
    row.inner
}
