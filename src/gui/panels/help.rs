//! The list of keys and mouse gestures.

use crate::gui::action::Action;
use crate::gui::request::Cx;
use crate::gui::widgets::{self, Columns};
use crate::gui::{bindings, theme};
use eframe::egui::{Align, Id, Modal, ScrollArea, Sense, Ui};

const MOUSE: &[(&str, &str)] = &[
    ("Drag the viewport", "Orbit"),
    ("Right or middle drag", "Pan the view or the timeline"),
    ("Scroll", "Zoom the view or the ruler"),
    (
        if cfg!(target_os = "macos") { "Cmd+scroll on a plot" } else { "Ctrl+scroll on a plot" },
        "Zoom the timeline",
    ),
    ("Alt+scroll on a plot", "Zoom its values"),
    ("Drag a lane's name or edge", "Reorder it, or resize it"),
    ("Click a body", "Select it; with Shift, add it"),
    ("Click a label", "Show its query alone"),
    ("Double-click the ground", "Put the actor there"),
    ("Drag the timeline", "Move the playhead"),
    ("Shift+drag a plot", "Loop a stretch, and measure it"),
    ("Tab, Shift+Tab", "Go through the panel last opened"),
    ("Enter", "Press it, or apply a sweep's run"),
    ("Arrows", "Move its slider, or its sweep's run"),
    ("Escape", "Let go, or stop playing by hand"),
];

/// Shows the list of keys and gestures. Returns whether it stays open.
pub(in crate::gui) fn show(ui: &Ui, cx: &Cx) -> bool {
    let line = |ui: &mut Ui, keys: &str, effect: &str, keys_width: f32| {
        let mut columns =
            Columns::of(&widgets::row(ui, 20.0, Sense::hover(), false, || format!("{keys}: {effect}")));
        widgets::text(ui, columns.left(keys_width), Align::Min, keys, theme::BODY, theme::of(ui).strong);
        widgets::text(ui, columns.0, Align::Min, effect, theme::BODY, theme::of(ui).text);
    };
    let height = ui.ctx().content_rect().height() - 120.0;
    let modal = Modal::new(Id::unique("help")).show(ui.ctx(), |ui| {
        ui.set_width(910.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let actions: Vec<_> = Action::all().filter(|action| action.shortcut().is_some()).collect();
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.set_width(390.0);
                    widgets::heading(ui, "In this scene");
                    for control in cx.workspace.playback.controls() {
                        let (keys, effect) = bindings::describe(*control);
                        line(ui, &keys, &widgets::sentence_case(effect), 160.0);
                    }
                    widgets::heading(ui, "On a gamepad");
                    for control in cx.workspace.playback.controls() {
                        let effect = bindings::describe(*control).1.split(';').next().unwrap_or_default();
                        line(ui, bindings::describe_on_pad(*control), &widgets::sentence_case(effect), 160.0);
                    }
                    line(ui, "Start", "Stop playing by hand", 160.0);
                    widgets::heading(ui, "Getting around");
                    for (gesture, effect) in MOUSE.iter() {
                        line(ui, gesture, effect, 160.0);
                    }
                });
                for (half, title) in actions.chunks(actions.len().div_ceil(2)).zip(["Commands", ""]) {
                    ui.vertical(|ui| {
                        ui.set_width(250.0);
                        widgets::heading(ui, title);
                        for action in half.iter() {
                            line(ui, &action.keys(ui.ctx()), action.label(), 96.0);
                        }
                    });
                }
            })
        });
        widgets::padded(ui, |ui| ui.button("Close").on_hover_text("Escape closes it too").clicked())
    });
    !(modal.inner || modal.should_close())
}
