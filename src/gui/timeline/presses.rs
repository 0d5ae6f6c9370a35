//! Editing the presses in a lane of input: dragging one, its ends, adding, deleting, and tying one to a place.

use super::axis::Axis;
use crate::editor::{TakeCommand, TransportCommand};
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::{theme, widgets};
use crate::record::{Run, Tone, Wait};
use crate::scene::Hold;
use eframe::egui::{CursorIcon, Id, Rect, Response, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2};
use std::ops::Range;

/// How long a new press is.
const NEW_PRESS_SEC: f64 = 0.2;
/// How much of each end of a press changes its length, and how wide it must be to have such ends.
const END_WIDTH: f32 = 4.0;
const LEAST_WIDTH_WITH_ENDS: f32 = 14.0;
/// A lane with more presses than this in view must be zoomed into before it can be edited.
const MAX_IN_VIEW: usize = 200;
const PIN_SIZE: f32 = 15.0;

/// The part of a press that is being dragged.
#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Start,
    Whole,
    End,
}

impl Grip {
    fn at(x: f32, rect: Rect) -> Self {
        match rect.width() >= LEAST_WIDTH_WITH_ENDS {
            true if x < rect.left() + END_WIDTH => Self::Start,
            true if x > rect.right() - END_WIDTH => Self::End,
            _ => Self::Whole,
        }
    }

    /// Where some ticks are once this part of them has been dragged by a number of ticks.
    fn moved(self, ticks: &Range<usize>, by: isize) -> Range<usize> {
        let by = if self == Self::End { by } else { by.max(-(ticks.start as isize)) };
        let [start, end] = [ticks.start, ticks.end].map(|tick| tick.saturating_add_signed(by));
        match self {
            Self::Start => start.min(ticks.end - 1)..ticks.end,
            // One that is never let go stays so.
            Self::Whole if ticks.end == usize::MAX => start..ticks.end,
            Self::Whole => start..end,
            Self::End => ticks.start..end.max(ticks.start + 1),
        }
    }
}

/// The ticks of a new press that starts on one.
pub(super) fn new_press(run: &Run, tick: usize) -> Range<usize> {
    tick..tick + (NEW_PRESS_SEC * f64::from(run.hz)).ceil() as usize
}

/// Lays the presses of a control over its lane, if they can be edited. `lane` is the response of the lane itself.
pub(super) fn show(ui: &mut Ui, cx: &mut Cx, control: &str, lane: &Response, axis: Axis) {
    let workspace = cx.workspace;
    let run = workspace.playback.run();
    let presses = workspace.presses.as_ref().and_then(|presses| presses.lanes.get(control));
    let Some(presses) = presses.filter(|_| !cx.focus.is_picture) else { return };
    if let Some(pointer) = lane.interact_pointer_pos().filter(|_| lane.double_clicked()) {
        cx.ask(TakeCommand::AddPress(control.into(), new_press(run, run.tick_at(axis.sec_at(pointer.x)))));
    }
    let is_in_view = |hold: &&Hold| {
        run.time_sec(hold.ticks.end) > axis.sec[0] && run.time_sec(hold.ticks.start) < axis.sec[1]
    };
    let in_view: Vec<_> = presses.holds.iter().filter(is_in_view).take(MAX_IN_VIEW + 1).collect();
    // Shift-drag selects a stretch, wherever it starts.
    if in_view.len() <= MAX_IN_VIEW && !ui.input(|input| input.modifiers.shift) {
        for hold in in_view {
            show_hold(ui, cx, control, hold, lane.rect, axis);
        }
    }
}

fn show_hold(ui: &mut Ui, cx: &mut Cx, control: &str, hold: &Hold, lane: Rect, axis: Axis) {
    let run = cx.workspace.playback.run();
    let palette = theme::of(ui);
    let rect_of = |ticks: &Range<usize>| {
        let [left, right] =
            [ticks.start, ticks.end].map(|tick| axis.x.clamp(axis.x_of(run.time_sec(tick.min(run.ticks)))));
        Rect::from_x_y_ranges(left..=right.max(left + 5.0), lane.y_range().shrink(2.0))
    };
    let (rect, start_sec) = (rect_of(&hold.ticks), run.time_sec(hold.ticks.start));
    let name = format!("{control} at {start_sec:.2} s");
    let id = Id::unique(("press", control, hold.ticks.start));
    let press = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
    press.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Press of {name}")));
    if let Some(pointer) = press.hover_pos() {
        let is_end = Grip::at(pointer.x, rect) != Grip::Whole && !hold.channel.is_tap();
        ui.ctx().set_cursor_icon(if is_end { CursorIcon::ResizeHorizontal } else { CursorIcon::Grab });
        ui.painter().rect_stroke(rect, 2.0, (1.0, palette.strong), StrokeKind::Inside);
    }
    if let Some((from, to)) = ui
        .input(|input| input.pointer.press_origin())
        .zip(press.interact_pointer_pos())
        .filter(|_| press.dragged())
    {
        let grip = if hold.channel.is_tap() { Grip::Whole } else { Grip::at(from.x, rect) };
        let by =
            ((axis.sec_at(axis.x.clamp(to.x)) - axis.sec_at(from.x)) * f64::from(run.hz)).round() as isize;
        let end = if grip == Grip::End { hold.ticks.end.min(run.ticks) } else { hold.ticks.end };
        let ticks = grip.moved(&(hold.ticks.start..end), by);
        ui.painter().rect(
            rect_of(&ticks),
            2.0,
            palette.wash(palette.accent),
            (1.0, palette.accent),
            StrokeKind::Inside,
        );
        ui.data_mut(|data| data.insert_temp(id, ticks));
    } else if let Some(ticks) =
        ui.data_mut(|data| data.remove_temp::<Range<usize>>(id)).filter(|ticks| *ticks != hold.ticks)
    {
        cx.ask(TakeCommand::MovePress(hold.clone(), ticks));
    }
    if let Some(pointer) = press.interact_pointer_pos().filter(|_| press.clicked()) {
        cx.ask(TransportCommand::Seek(axis.sec_at(pointer.x)));
    }
    let tie =
        hold.when.as_ref().map_or("Tie it to this place".into(), |when| format!("Untie it from {when}"));
    press.context_menu(|ui| {
        for (label, command) in [
            (&*tie, TakeCommand::TiePress(hold.clone())),
            ("Delete the press", TakeCommand::DeletePress(hold.clone())),
        ] {
            if ui.button(label).clicked() {
                cx.ask(command);
            }
        }
    });
    press.on_hover_text(format!(
        "{name}\nDrag it or its ends. Right-click to delete it, and double-click the lane for a new one"
    ));
    let pin =
        Rect::from_center_size(rect.left_center() - vec2(PIN_SIZE / 2.0, 0.0), vec2(PIN_SIZE, PIN_SIZE));
    if pin.left() >= axis.x.min - PIN_SIZE / 2.0
        && (hold.when.is_some() || ui.rect_contains_pointer(rect.union(pin)))
    {
        show_pin(ui, cx, hold, pin, [&name, &tie]);
    }
}

/// The button before a press that ties it to its place, or unties it.
fn show_pin(ui: &mut Ui, cx: &mut Cx, hold: &Hold, rect: Rect, [name, verb]: [&str; 2]) {
    let palette = theme::of(ui);
    let pin = ui.interact(rect, Id::unique(("pin", name)), Sense::click());
    pin.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, hold.when.is_some(), format!("{verb}: {name}"))
    });
    let mut waits = cx.workspace.playback.run().conditions.waits.iter();
    let lateness = waits.find(|wait| wait.tick == Some(hold.ticks.start)).and_then(Wait::lateness);
    let (fill, icon, colour) = match (&hold.when, &lateness) {
        (None, _) => (palette.hovered, Icon::Pin, palette.strong),
        (Some(_), None) => (palette.accent, Icon::Pin, palette.on_accent),
        (Some(_), Some(_)) => (palette.caution, Icon::Mark(Tone::Caution), palette.on_accent),
    };
    ui.painter().rect_filled(rect, 3.0, fill);
    icon.paint(ui.painter(), rect.center(), colour);
    widgets::focus_ring(ui, &pin);
    let help = "A press that is tied comes when the player gets there, however fast that is, and later ones keep their distance";
    if pin.on_hover_text(format!("{verb}\n{}", lateness.as_deref().unwrap_or(help))).clicked() {
        cx.ask(TakeCommand::TiePress(hold.clone()));
    }
}
