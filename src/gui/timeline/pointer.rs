//! What the pointer does on the ruler and the lanes: seeking, choosing a stretch, zooming and panning.

use super::axis::Axis;
use super::{MIN_SPAN_SEC, Timeline};
use crate::editor::TransportCommand;
use crate::gui::request::Cx;
use eframe::egui::{Id, PointerButton, Rect, Response, Role, Sense, Ui, WidgetInfo};

impl Timeline {
    pub(super) fn sense(ui: &Ui, rect: Rect, axis: Axis, key: &str, name: &str) -> Response {
        let rect = Rect::from_x_y_ranges(axis.x.expand(3.0), rect.y_range());
        // Not focusable: the arrow keys already step the playhead.
        let response = ui.interact(rect, Id::unique(("lane", key)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        response
    }

    pub(super) fn interact(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, axis: Axis, is_ruler: bool) {
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
            return;
        };
        let time_sec = axis.sec_at(axis.x.clamp(pointer.x));
        let (is_primary, is_shift) = ui.input(|input| (input.pointer.primary_down(), input.modifiers.shift));
        if response.is_pointer_button_down_on() && is_primary || response.clicked() {
            if ui.input(|input| input.pointer.primary_pressed()) {
                self.loop_from_sec = is_shift.then_some(time_sec);
            }
            cx.ask(match self.loop_from_sec {
                Some(from_sec) => TransportCommand::SetLoop(Some([from_sec, time_sec])),
                None => TransportCommand::Seek(time_sec),
            });
        }
        self.zoom_time(ui, cx, response, axis, is_ruler);
    }

    /// Zooms and pans the time axis by the wheel, a pinch, or a drag with another button than the first.
    pub(super) fn zoom_time(&mut self, ui: &Ui, cx: &Cx, response: &Response, axis: Axis, is_ruler: bool) {
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
            return;
        };
        let time_sec = axis.sec_at(axis.x.clamp(pointer.x));
        let is_panning = response.dragged() && !response.dragged_by(PointerButton::Primary);
        let mut zoom = 1.0;
        let mut pan = if is_panning { response.drag_delta().x } else { 0.0 };
        if response.hovered() {
            let (pinch, scroll) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta()));
            zoom = pinch * if is_ruler { (scroll.y * 0.005).exp() } else { 1.0 };
            pan += scroll.x;
        }
        if zoom != 1.0 || pan != 0.0 {
            let span_sec = (axis.span_sec() / f64::from(zoom)).max(MIN_SPAN_SEC);
            let share = f64::from((axis.x.clamp(pointer.x) + pan - axis.x.min) / axis.x.span());
            let start = time_sec - share * span_sec;
            let is_part = span_sec < cx.workspace.playback.run().duration_sec();
            self.zoomed_sec = is_part.then_some([start, start + span_sec]);
            ui.ctx().request_repaint();
        }
    }
}
