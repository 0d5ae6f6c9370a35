//! Editing the scene: its actor, its bodies and its expectations.

mod bodies;
mod expectations;
mod fields;

pub(in crate::gui) use bodies::{NewBody, add, duplicate};

use crate::editor::Command;
use crate::gui::action::Action;
use crate::gui::focus::Selection;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::mechanics::ActorSpec;
use crate::run::Scene;
use crate::scene::SceneActor;
use crate::study::Knob;
use eframe::egui::{Align, Id, Layout, ScrollArea, Sense, Ui};

#[derive(Default)]
pub(in crate::gui) struct ScenePanel {
    /// The selection that the list was last scrolled to.
    seen: Option<Selection>,
}

fn edit(cx: &mut Cx, change: impl FnOnce(&mut Scene)) {
    let mut scene = Scene::clone(&cx.workspace.document.scene.edited);
    change(&mut scene);
    cx.ask(Command::EditScene(Box::new(scene)));
}

impl ScenePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let scene = &cx.workspace.document.scene;
        if let Some(game) = &cx.workspace.game.open {
            ScrollArea::vertical().id_salt("game scene").auto_shrink(false).show(ui, |ui| {
                widgets::padded(ui, |ui| {
                    super::game::show_command(ui, &game.command);
                    if scene.is_modified() {
                        Action::SaveScene.button(ui, cx, "Save scene");
                    }
                });
                show_script(ui, cx);
            });
            return;
        }
        widgets::padded(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                Action::AddBox.button(ui, cx, "+ Box");
                Action::AddRamp.button(ui, cx, "+ Ramp");
                Action::AddStairs.button(ui, cx, "+ Stairs");
                Action::AddDoorway.button(ui, cx, "+ Doorway");
                if scene.is_modified() {
                    Action::SaveScene.button(ui, cx, "Save scene");
                }
            })
        });
        self.show_list(ui, cx);
        ui.separator();
        ScrollArea::vertical().id_salt("scene fields").auto_shrink(false).show(ui, |ui| {
            match cx.focus.selection {
                Some(Selection::Actor) => show_actor(ui, cx),
                Some(Selection::Body(index)) => bodies::show(ui, cx, index),
                None => widgets::hint(
                    ui,
                    "Click a body or the actor, here or in the viewport, to change it. Shift adds a body.",
                ),
            }
            show_script(ui, cx);
        });
    }

    fn show_list(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let scene = &cx.workspace.document.scene.edited;
        let palette = theme::of(ui);
        let count = scene.bodies.len();
        let search = if widgets::Search::is_long(count) {
            widgets::padded(ui, |ui| widgets::Search::show(ui, "Search bodies", count))
        } else {
            Default::default()
        };
        // Row 0 is the actor.
        let is_found = |row: &usize| {
            search.words().is_none() || *row > 0 && search.finds(&scene.bodies[row - 1].title(row - 1))
        };
        let found: Vec<_> = (0..=count).filter(is_found).collect();
        let height = (ui.available_height() * 0.27 / ROW).floor() * ROW + ROW / 2.0;
        let mut area = ScrollArea::vertical().id_salt("bodies").auto_shrink([false, true]).max_height(height);
        if std::mem::replace(&mut self.seen, cx.focus.selection) != self.seen {
            let row = if let Some(Selection::Body(index)) = self.seen { index + 1 } else { 0 };
            let place = found.partition_point(|other| *other < row);
            let most = (found.len() as f32 * ROW - height).max(0.0);
            area = area.vertical_scroll_offset((place as f32 * ROW - height / 2.0).clamp(0.0, most));
        }
        let selected = cx.focus.selected();
        area.show_rows(ui, ROW, found.len(), |ui, rows| {
            for row in &found[rows] {
                let (selection, title, note) =
                    match row.checked_sub(1).map(|index| (index, &scene.bodies[index])) {
                        Some((index, body)) => {
                            (Selection::Body(index), body.title(index), bodies::describe(body))
                        }
                        None => (Selection::Actor, scene.actor.name().to_owned(), "actor".to_owned()),
                    };
                let is_selected = selected.contains(&selection);
                let row = widgets::row(ui, ROW, Sense::click(), is_selected, || format!("Select {title}"));
                let mut columns = Columns::of(&row);
                widgets::text(ui, columns.right(100.0), Align::Max, &note, theme::SMALL, palette.weak);
                widgets::text(ui, columns.0, Align::Min, &title, theme::BODY, palette.text);
                if row.clicked() {
                    let request = Request::select((selected != [selection]).then_some(selection), ui.ctx());
                    if let Request::Select(selection) = request {
                        self.seen = selection;
                    }
                    cx.ask(request);
                }
            }
        });
    }
}

fn show_script(ui: &mut Ui, cx: &mut Cx) {
    ui.separator();
    widgets::heading(ui, "This scene");
    let scene = &cx.workspace.document.scene.edited;
    let mut text = |label: &str, shown: &str| {
        let (field, text) = widgets::typed(
            &mut fields::line(ui, label, ""),
            &format!("Scene {}", label.to_lowercase()),
            shown,
            Align::Min,
        );
        field.on_hover_text(if shown.is_empty() { "It is saved in the scene's file" } else { shown });
        text
    };
    if let Some(name) = text("Name", &scene.name) {
        edit(cx, |scene| scene.name = name);
    }
    if let Some(text) = text("Description", &scene.description) {
        edit(cx, |scene| scene.description = text);
    }
    let mut duration_sec = cx.workspace.document.scene.edited.duration_sec;
    if fields::show(ui, "Script", vec![crate::scene::duration_field(&mut duration_sec)]) {
        edit(cx, |scene| scene.duration_sec = duration_sec);
    }
    expectations::show(ui, cx);
}

fn offer_sweep(ui: &mut Ui, cx: &mut Cx, knobs: impl FnOnce(&Scene) -> Vec<Knob>) {
    let choices = knobs(&cx.workspace.document.scene.edited)
        .into_iter()
        .map(|knob| (knob.short_name().to_owned(), knob));
    let names = (
        "Sweep one of its numbers",
        "Run the scene over a range of one of its numbers, to see where the checks fail",
    );
    if let Some(knob) = widgets::choose(ui, names, "Sweep", choices) {
        cx.ask(Request::Sweep(knob.name().into()));
    }
}

fn show_actor(ui: &mut Ui, cx: &mut Cx) {
    let mut actor = cx.workspace.document.scene.edited.actor.clone();
    let buttons = widgets::heading(ui, "Actor").0;
    widgets::cell(ui, buttons, Id::unique("actor buttons"))
        .with_layout(Layout::right_to_left(Align::Center), |ui| offer_sweep(ui, cx, Knob::of_actor));
    let kinds = ActorSpec::all().into_iter().map(|actor| (actor.name(), actor));
    let names =
        ("Kind of actor", "The mechanic that this scene plays. Expectations of another mechanic are dropped");
    if let Some(other) = widgets::choose(&mut fields::line(ui, "Kind", ""), names, actor.name(), kinds)
        && other.name() != actor.name()
    {
        edit(cx, |scene| scene.replace_actor(other));
    }
    if fields::show(ui, "Actor", actor.fields()) {
        edit(cx, |scene| scene.actor = actor);
    }
}
