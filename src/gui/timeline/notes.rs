//! The notes that are pinned to the timeline.

use super::axis::Axis;
use crate::gui::icons::Icon;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, PAD};
use crate::gui::widgets;
use eframe::egui::{Align, Id, Rect, Role, Sense, Ui, WidgetInfo, vec2};

/// Draws a flag for each note, with as much of its text as fits before the next.
pub(super) fn show(ui: &Ui, cx: &mut Cx, rect: Rect, axis: Axis) {
    let notes = cx.workspace.notes();
    let palette = theme::of(ui);
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, palette.line));
    widgets::text(ui, rect.shrink2(vec2(PAD, 0.0)), Align::Min, "Notes", theme::bold(11.5), palette.text);
    // One that a shorter run has left behind waits at the end.
    let last_sec = cx.workspace.playback.duration_sec();
    let x_of = |index: usize| notes.get(index).map(|note| axis.x_of(note.at_sec.min(last_sec)));
    for (index, note) in notes.iter().enumerate() {
        let Some(x) = x_of(index).filter(|x| axis.x.contains(*x)) else { continue };
        let room = Rect::from_x_y_ranges(
            x + 12.0..=x_of(index + 1).unwrap_or(f32::MAX).min(axis.x.max).max(x + 15.0) - 3.0,
            rect.y_range(),
        );
        Icon::Note.paint(ui.painter(), eframe::egui::pos2(x + 3.5, rect.center().y), palette.info);
        let width = if room.width() > 20.0 {
            widgets::text(
                ui,
                room,
                Align::Min,
                &crate::text::one_line(&note.text),
                theme::SMALL,
                palette.strong,
            )
        } else {
            0.0
        };
        let flag = ui.interact(
            Rect::from_x_y_ranges(x - 3.0..=room.left() + width, rect.y_range()),
            Id::unique(("note", index)),
            Sense::click(),
        );
        flag.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Note: {}", note.text)));
        widgets::focus_ring(ui, &flag);
        if flag.on_hover_text(format!("{}\nClick to go there and edit it", note.text)).clicked() {
            cx.ask(Request::EditNote(note.at_sec));
        }
    }
}
