//! The ways in, offered above the scene when the editor is started with no file.

use super::top_bar::TopBar;
use crate::editor::{Command, Place};
use crate::gui::action::Action;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets;
use eframe::egui::{Button, RichText, Ui};

const MAX_RECENT_WIDTH: f32 = 170.0;

/// Returns whether the bar stays.
pub(in crate::gui) fn show(ui: &mut Ui, cx: &mut Cx, top_bar: &TopBar) -> bool {
    widgets::closable_bar(ui, "Hide the start bar", |ui| {
        ui.label(RichText::new("Start with").color(theme::of(ui).accent));
        widgets::checklist(ui, "Choose a built-in scene", "A built-in scene", |ui| {
            top_bar.scene_list(ui, cx)
        })
        .on_hover_text("Feelbench's own mechanics, which need no engine. One is playing below");
        for action in [Action::OpenProject, Action::OpenLog] {
            action.button(ui, cx, action.label());
        }
        ui.add_space(2.0 * PAD);
        show_recent(ui, cx);
    })
}

/// Lists as many of the recent files as there is room for.
fn show_recent(ui: &mut Ui, cx: &mut Cx) {
    let recent = &cx.workspace.files.recent;
    ui.weak(if recent.is_empty() { "Or drop a folder or a file on the window" } else { "Recent" });
    for path in recent {
        if ui.available_width() < MAX_RECENT_WIDTH {
            break;
        }
        let place = Place::file(path);
        let button = ui.scope(|ui| {
            ui.set_max_width(MAX_RECENT_WIDTH);
            ui.add(Button::new(place.title()).truncate())
        });
        if button.inner.on_hover_text(path.display().to_string()).clicked() {
            cx.ask(Command::Open(place));
        }
    }
}
