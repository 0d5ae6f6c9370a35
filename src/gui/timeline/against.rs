//! One signal plotted against another, over the stretch that the timeline shows.

use super::axis::Axis;
use crate::editor::{Ghost, TransportCommand};
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::Run;
use eframe::egui::{Align, Id, Pos2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

/// The most points of one curve.
const MAX_POINTS: usize = 600;

/// The two signals to start with: the path seen from the side, unless that is flat, or else the first two that move.
pub(super) fn first_choice(run: &Run) -> Option<[String; 2]> {
    let moves = |name: &&str| {
        let extremes = run.catalog.signal(name).and_then(|index| run.signals[index].extremes(0..run.ticks));
        extremes.is_some_and(|(low, high)| high - low > 1e-3)
    };
    let paths = [["x_cm", "z_cm"], ["x_m", "height_m"], ["x_px", "height_px"]];
    let all = || run.catalog.signals.iter().map(|signal| &*signal.name);
    let mut names = all().filter(moves).chain(all().filter(|name| !moves(name)));
    let chosen = paths
        .into_iter()
        .find(|path| path.iter().all(moves))
        .or_else(|| Some([names.next()?, names.next()?]));
    chosen.map(|names| names.map(String::from))
}

fn point(run: &Run, names: &[String; 2], tick: usize) -> Option<Pos2> {
    let [x, y] = names.each_ref().map(|name| run.signals[run.catalog.signal(name)?].get(tick));
    Some(pos2(x?, y?))
}

fn point_of_ghost(ghost: &Ghost, names: &[String; 2], tick: usize) -> Option<Pos2> {
    let [x, y] = names.each_ref().map(|name| ghost.signal(name)?.get(tick));
    Some(pos2(x? as f32, y? as f32))
}

/// A run's ticks in the stretch, each with its point if it has one.
fn curve(run: &Run, axis: Axis, point_at: impl Fn(usize) -> Option<Pos2>) -> Vec<(usize, Option<Pos2>)> {
    let [first, last] = axis.sec.map(|time_sec| run.tick_at(time_sec));
    let step = (last - first) / MAX_POINTS + 1;
    (first.next_multiple_of(step)..=last).step_by(step).map(|tick| (tick, point_at(tick))).collect()
}

/// Shows the choice of a signal for each axis. Returns whether the plot stays open.
fn show_choices(ui: &mut Ui, run: &Run, names: &mut [String; 2], rect: Rect) -> bool {
    let mut columns = Columns(rect);
    let close = widgets::icon_button(
        &mut widgets::cell(ui, columns.right(ROW), Id::unique("close against")),
        Icon::Close,
        "Close the plot",
        false,
    );
    let width = (columns.0.width() - 48.0) / 2.0;
    for (axis, name) in [(1, "Signal up"), (0, "Signal across")] {
        let choices = run.catalog.signals.iter().map(|signal| (&signal.label, &signal.name));
        let shown = run.catalog.signal(&names[axis]).map_or("", |index| &run.catalog.signals[index].label);
        let cell = &mut widgets::cell(ui, columns.left(width), Id::unique(name));
        if let Some(picked) = widgets::choose(cell, (name, "The signal on this axis"), shown, choices) {
            names[axis].clone_from(picked);
        }
        if axis == 1 {
            widgets::text(ui, columns.left(48.0), Align::Center, "against", theme::SMALL, theme::of(ui).weak);
        }
    }
    !close.on_hover_text("Close this plot").clicked()
}

/// Plots one signal against another. Returns whether the plot stays open.
pub(super) fn show(ui: &mut Ui, cx: &mut Cx, names: &mut [String; 2], rect: Rect, axis: Axis) -> bool {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let run = playback.run();
    if names.iter().any(|name| run.catalog.signal(name).is_none()) {
        let Some(first) = first_choice(run) else { return true };
        *names = first;
    }
    ui.painter().vline(rect.left(), rect.y_range(), (1.0, palette.line));
    let (head, body) = rect.shrink2(vec2(PAD, 3.0)).split_top_bottom_at_y(rect.top() + ROW + 6.0);
    let stays = cx.focus.is_picture || show_choices(ui, run, names, head);
    let frame = Rect::from_min_max(body.min + vec2(44.0, 0.0), body.max - vec2(0.0, 16.0));
    let ghosts = playback.ghosts().map(|ghost| {
        (
            palette.variants[ghost.variant.slot],
            curve(ghost.run, axis.for_shift(ghost.shift_sec), |tick| point_of_ghost(&ghost, names, tick)),
        )
    });
    let curves: Vec<_> =
        ghosts.chain([(palette.curves[0], curve(run, axis, |tick| point(run, names, tick)))]).collect();
    let extent = curves
        .iter()
        .flat_map(|(_, curve)| curve)
        .filter_map(|(_, point)| *point)
        .fold(Rect::NOTHING, |extent, point| extent.union(Rect::from_pos(point)));
    ui.painter().rect_filled(frame, 0.0, palette.sunken);
    if !extent.is_finite() || !frame.is_positive() {
        widgets::text(
            ui,
            frame,
            Align::Center,
            "These two have no values together",
            theme::SMALL,
            palette.weak,
        );
        return stays;
    }
    let inner = frame.shrink(6.0);
    let size = extent.size().max(vec2(1e-4, 1e-4));
    let place = |point: Pos2| {
        inner.left_bottom() + (point - extent.min) / size * vec2(inner.width(), -inner.height())
    };
    for (colour, curve) in &curves {
        let legs = curve.windows(2).filter_map(|pair| Some([place(pair[0].1?), place(pair[1].1?)]));
        for ends in legs.filter(|[from, to]| from != to) {
            ui.painter().line_segment(ends, (1.4, *colour));
        }
    }
    if let Some(at) = point(run, names, playback.tick()).map(place).filter(|at| frame.contains(*at)) {
        ui.painter().circle_filled(at, 4.0, palette.strong);
    }
    let unit =
        |axis: usize| run.catalog.signal(&names[axis]).map_or("", |index| &run.catalog.signals[index].unit);
    let foot = body.with_min_y(frame.bottom()).with_min_x(frame.left());
    let side = Rect::from_x_y_ranges(body.left() - 4.0..=frame.left() - 3.0, frame.y_range());
    for (rect, align, text) in [
        (foot, Align::Min, widgets::number(extent.min.x.into())),
        (foot, Align::Center, names[0].clone()),
        (foot, Align::Max, widgets::measured(Some(extent.max.x.into()), unit(0))),
        (side.with_min_y(side.bottom() - 12.0), Align::Max, widgets::number(extent.min.y.into())),
        (side.with_max_y(side.top() + 12.0), Align::Max, widgets::number(extent.max.y.into())),
        (side, Align::Max, names[1].clone()),
    ] {
        widgets::text(ui, rect, align, &text, theme::SMALL, palette.weak);
    }
    let response = ui.interact(frame, Id::unique("against"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Canvas, true, format!("{} against {}", names[1], names[0]))
    });
    let shown_points = curves
        .last()
        .into_iter()
        .flat_map(|(_, curve)| curve)
        .filter_map(|(tick, point)| Some((*tick, (*point)?)));
    let pointer = response.hover_pos().or(response.interact_pointer_pos());
    if let Some((tick, point)) = pointer.and_then(|pointer| {
        shown_points.min_by(|a, b| place(a.1).distance(pointer).total_cmp(&place(b.1).distance(pointer)))
    }) {
        ui.painter().circle_stroke(place(point), 4.0, (1.0, palette.strong));
        if response.is_pointer_button_down_on() || response.clicked() {
            cx.ask(TransportCommand::Seek(run.time_sec(tick)));
        }
        let [x, y] = [0, 1].map(|axis| format!("{} {}", names[axis], widgets::number(point[axis].into())));
        response
            .on_hover_text_at_pointer(format!("{:.3} s: {x}, {y}\nClick to go there", run.time_sec(tick)));
    }
    stays
}
