//! A lane's handles and menu: resizing, reordering, maximising and zooming its values.

use super::lanes::{Content, Lane};
use super::{MENU_WIDTH, Timeline, axis::Axis};
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets::{self, Columns};
use eframe::egui::{Align, Button, CursorIcon, Id, Popup, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};

const HEIGHT_LIMITS: (f32, f32) = (20.0, 900.0);
/// What one step of the menu's zoom does to the range of values.
const ZOOM: f64 = 2.0;

/// The range that shows `factor` times less, around the value at this share of its height.
fn zoomed([low, high]: [f64; 2], factor: f64, share: f64) -> [f64; 2] {
    let pivot = low + (high - low) * share;
    let span = ((high - low) / factor).clamp(1e-6 * (1.0 + low.abs()), 1e18);
    [pivot - span * share, pivot + span * (1.0 - share)]
}

/// The lanes that are shown, and their places.
#[derive(Clone, Copy)]
pub(super) struct Stack<'a> {
    pub shown: &'a [&'a Lane<'a>],
    pub rects: &'a [Rect],
}

impl Timeline {
    /// A lane's height, where the user has chosen one.
    pub(super) fn chosen_height(&self, lane: &Lane) -> Option<f32> {
        let height = self.arrangement.heights.get(&lane.key).filter(|height| height.is_finite());
        height.map(|height| height.clamp(HEIGHT_LIMITS.0, HEIGHT_LIMITS.1))
    }

    /// Lets the user work on the lane at `index` in a stack. `range` is the values that it shows.
    pub(super) fn show_handles(
        &mut self,
        ui: &Ui,
        cx: &mut Cx,
        Stack { shown, rects }: Stack,
        index: usize,
        axis: Axis,
        range: Option<[f64; 2]>,
    ) {
        let lane = shown[index];
        let rect = rects[index];
        let palette = theme::of(ui);
        let handle = |rect: Rect, sense, verb: &str| {
            let response = ui.interact(rect, Id::unique((verb, &lane.key)), sense);
            response
                .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {}", lane.title)));
            response
        };
        let gutter = rect.with_max_x(axis.x.min - 3.0);
        let grip = handle(gutter, Sense::CLICK | Sense::DRAG, "Reorder").on_hover_cursor(CursorIcon::Grab);
        if let Some(pointer) = grip.interact_pointer_pos().filter(|_| grip.dragged() || grip.drag_stopped()) {
            let to = rects.iter().position(|rect| pointer.y < rect.bottom()).unwrap_or(rects.len() - 1);
            ui.painter().hline(
                rect.x_range(),
                if to > index { rects[to].bottom() } else { rects[to].top() },
                (3.0, palette.accent),
            );
            if grip.drag_stopped() {
                self.arrangement.move_lane(shown, index, to);
            }
        }
        if grip.double_clicked() {
            self.toggle_maximised(lane);
        }
        let mut menu = |timeline: &mut Self, ui: &mut Ui| {
            timeline.show_menu(ui, shown, index, range);
            super::drawing::offer(ui, cx, lane);
        };
        Popup::context_menu(&grip).show(|ui| menu(self, ui));
        grip.on_hover_text("Drag to reorder, or double-click to maximise");

        let more = handle(
            Rect::from_min_size(
                gutter.right_top() - vec2(MENU_WIDTH - 4.0, -1.0),
                vec2(MENU_WIDTH - 4.0, 18.0),
            ),
            Sense::click(),
            "Arrange",
        );
        Icon::More.paint(
            ui.painter(),
            more.rect.center(),
            if more.hovered() { palette.strong } else { palette.weak },
        );
        widgets::focus_ring(ui, &more);
        Popup::menu(&more).show(|ui| menu(self, ui));
        more.on_hover_text("Maximise, move, zoom or hide this lane, or draw in it");

        if self.maximised.is_none() && !matches!(lane.content, Content::Pairs) {
            let edge = handle(rect.with_min_y(rect.bottom() - 4.0), Sense::DRAG, "Resize")
                .on_hover_cursor(CursorIcon::ResizeVertical);
            if let Some(pointer) = edge.interact_pointer_pos().filter(|_| edge.dragged()) {
                // The lanes above keep their heights, or this one's top would move under the drag.
                for (other, rect) in shown
                    .iter()
                    .zip(rects)
                    .take(index)
                    .filter(|(lane, _)| matches!(lane.content, Content::Plot { .. }))
                {
                    self.arrangement.heights.insert(other.key.clone(), rect.height());
                }
                self.arrangement.heights.insert(lane.key.clone(), (pointer.y - rect.top()).round());
            }
        }
    }

    fn toggle_maximised(&mut self, lane: &Lane) {
        self.maximised = self.maximised.is_none().then(|| lane.key.clone());
    }

    fn show_menu(&mut self, ui: &mut Ui, shown: &[&Lane], index: usize, range: Option<[f64; 2]>) {
        let lane = shown[index];
        let maximise = if self.maximised.is_some() { "Show every lane" } else { "Maximise" };
        let mut entry = |is_enabled: bool, label: &str, hint: &str| {
            ui.add_enabled(is_enabled, Button::new(label).shortcut_text(hint))
                .accessible_name(label)
                .clicked()
        };
        if entry(true, maximise, "Double-click") {
            self.toggle_maximised(lane);
        }
        for (label, to) in
            [("Move up", index.checked_sub(1)), ("Move down", Some(index + 1).filter(|to| *to < shown.len()))]
        {
            if let Some(to) = to.filter(|_| entry(true, label, "Drag")) {
                self.arrangement.move_lane(shown, index, to);
            }
        }
        if let Some(range) = range {
            for (label, factor) in [("Zoom values in", ZOOM), ("Zoom values out", 1.0 / ZOOM)] {
                if entry(true, label, "Alt+scroll") {
                    // Around 0 if that is in view, since small things are mostly what is looked for.
                    let share =
                        Some(-range[0] / (range[1] - range[0])).filter(|share| (0.0..=1.0).contains(share));
                    self.value_ranges.insert(lane.key.clone(), zoomed(range, factor, share.unwrap_or(0.5)));
                }
            }
            if entry(self.value_ranges.contains_key(&lane.key), "Show all values", "") {
                self.value_ranges.remove(&lane.key);
            }
        }
        if entry(true, "Hide", "") {
            self.lanes.set(&lane.key, false);
            self.maximised = None;
        }
    }

    /// Alt and the wheel zoom a plot's values around the pointer, and a right drag then pans them.
    pub(super) fn zoom_values(&mut self, ui: &Ui, lane: &Lane, response: &Response, range: [f64; 2]) {
        let rect = response.rect;
        let is_alt = ui.input(|input| input.modifiers.alt);
        if let Some(pointer) = response.hover_pos().filter(|_| is_alt) {
            let scroll = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta)).y;
            if scroll != 0.0 {
                let share = f64::from((rect.bottom() - pointer.y) / rect.height());
                self.value_ranges
                    .insert(lane.key.clone(), zoomed(range, f64::from(scroll * 0.005).exp(), share));
            }
        }
        if let Some(range) = self
            .value_ranges
            .get_mut(&lane.key)
            .filter(|_| response.dragged_by(eframe::egui::PointerButton::Secondary))
        {
            let shift = f64::from(response.drag_delta().y / rect.height()) * (range[1] - range[0]);
            *range = range.map(|end| end + shift);
        }
    }

    /// Lists the lanes that are folded away. A click on one unfolds it.
    pub(super) fn show_flat(&mut self, ui: &Ui, cx: &Cx, flat: &[&Lane], rect: Rect) {
        let palette = theme::of(ui);
        let mut columns = Columns(rect.shrink2(vec2(PAD, 0.0)));
        widgets::text(
            ui,
            columns.left(super::GUTTER - PAD),
            Align::Min,
            "Flat all through",
            theme::SMALL,
            palette.weak,
        );
        for (index, lane) in flat.iter().enumerate() {
            let values =
                super::readout::values(lane, cx.workspace.playback.run(), super::readout::Whose::Shown, 0);
            let text = format!("{}: {}", lane.title, values.first().map_or("", String::as_str));
            let width = ui.painter().layout_no_wrap(text.clone(), theme::SMALL, palette.weak).size().x + 12.0;
            if width + if index + 1 < flat.len() { 48.0 } else { 0.0 } > columns.0.width() {
                widgets::text(
                    ui,
                    columns.0,
                    Align::Min,
                    &format!("{} more", flat.len() - index),
                    theme::SMALL,
                    palette.weak,
                );
                return;
            }
            let chip = ui.interact(
                columns.left(width).shrink2(vec2(2.0, 2.0)),
                Id::unique(("flat", &lane.key)),
                Sense::click(),
            );
            chip.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Unfold {}", lane.title)));
            ui.painter().rect_filled(
                chip.rect,
                3.0,
                if chip.hovered() { palette.hovered } else { palette.raised },
            );
            widgets::text(ui, chip.rect, Align::Center, &text, theme::SMALL, palette.text);
            widgets::focus_ring(ui, &chip);
            if chip.on_hover_text("It never changes in this run. Click to show its lane").clicked() {
                self.unfolded.insert(lane.key.clone());
                self.revealed = Some(lane.key.clone());
            }
        }
    }
}
