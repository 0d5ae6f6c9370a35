//! Signals over time, against their guides and the variants.

use super::axis::Axis;
use super::cover::Cover;
use crate::editor::Variant;
use crate::gui::request::Cx;
use crate::gui::strokes::Strokes;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets::{self, Columns};
use crate::record::Guide;
use eframe::egui::{Align, Color32, Id, Mesh, Pos2, Rect, Sense, Ui, pos2, vec2};
use egui_plot::{HLine, Line, Plot, PlotBounds, Points};

use glam::DVec2;

const LINE_HEIGHT: f32 = 16.0;
/// The length of each variant's dashes, in points.
const DASHES: [f32; crate::editor::MAX_VARIANTS] = [4.0, 8.0, 2.0, 12.0, 6.0, 3.0];

/// An unbroken stretch of a signal.
struct Curve<'a> {
    /// The variant that it is of, unless it is of the run on show.
    variant: Option<&'a Variant>,
    /// Whether it bears its variant's letter, as a plot's first signal does.
    has_tag: bool,
    colour: Color32,
    /// Times and values.
    points: Vec<[f64; 2]>,
}

/// A guide's label and its value at the playhead.
pub(super) fn level<'a>(cx: &Cx<'a>, guide: &'a Guide) -> Option<(&'a str, f64)> {
    let playback = &cx.workspace.playback;
    match guide {
        Guide::Fixed(label, value) => Some((label, *value)),
        Guide::CVar(name) | Guide::Limit(name) => {
            let cvar = playback.run().conditions.cvar(name)?;
            Some((cvar.short_name(), cvar.at(playback.tick()).number().filter(|value| value.abs() < 1e18)?))
        }
    }
}

/// The variants' curves and then those of the run on show, in the order in which they are drawn.
fn curves<'a>(cx: &Cx<'a>, signals: &[usize], axis: Axis, palette: &theme::Palette) -> Vec<Curve<'a>> {
    let playback = &cx.workspace.playback;
    let mut shown_curves = Vec::new();
    let mut curves = Vec::new();
    let run = playback.run();
    // Many dense curves are a haze in any case, so coarser ones lose nothing.
    let grain = if axis.is_dense(run) && playback.ghosts().count() > 2 { 4.0 } else { 2.0 };
    // The first signal is drawn last, on top.
    for (place, signal) in signals.iter().enumerate().rev() {
        let colour = palette.curves[place % palette.curves.len()];
        shown_curves.extend(axis.curves(run, &run.signals[*signal], grain).into_iter().map(|points| Curve {
            variant: None,
            has_tag: false,
            colour,
            points,
        }));
    }
    // Several variants show only the first of a plot's signals that each has, or none could be followed.
    let signal_count = if playback.ghosts().count() > 1 { 1 } else { signals.len() };
    for ghost in playback.ghosts() {
        let theirs = signals.iter().filter_map(|signal| ghost.signal(&run.catalog.signals[*signal].name));
        for (place, signal) in theirs.take(signal_count).collect::<Vec<_>>().into_iter().enumerate().rev() {
            let colour =
                palette.variants[ghost.variant.slot].gamma_multiply(if place == 0 { 1.0 } else { 0.5 });
            for mut points in axis.for_shift(ghost.shift_sec).curves(ghost.run, signal.track, grain) {
                for point in points.iter_mut() {
                    *point = [point[0] + ghost.shift_sec, signal.convert(point[1])];
                }
                // One that lies exactly under the run's own would only roughen it.
                if shown_curves.iter().all(|curve| curve.points != points) {
                    curves.push(Curve { variant: Some(ghost.variant), has_tag: place == 0, colour, points });
                }
            }
        }
    }
    curves.extend(shown_curves);
    curves
}

/// Puts each variant's letter on its curve, at places of their own across the plot.
fn show_tags(ui: &Ui, curves: &[Curve], paths: &[Vec<Pos2>], frame: Rect) {
    for (curve, path) in curves.iter().zip(paths).filter(|(curve, _)| curve.has_tag) {
        let Some(variant) = curve.variant else { continue };
        let x = frame.right() - 130.0 - 22.0 * (crate::editor::MAX_VARIANTS - variant.slot) as f32;
        let next = path.partition_point(|point| point.x <= x);
        if let Some((from, to)) = next.checked_sub(1).map(|last| path[last]).zip(path.get(next)) {
            let at = from.lerp(*to, (x - from.x) / (to.x - from.x));
            widgets::variant_tag(ui.painter(), theme::of(ui), frame.shrink(7.0).clamp(at), variant);
        }
    }
}

/// The lowest and highest of what is drawn.
fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let [low, high] =
        values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
    match high - low {
        ..0.0 => [0.0, 1.0],
        ..1e-3 => [low, low + 1.0],
        _ => [low, high],
    }
}

/// A path's width goes wrong along both legs of a sharp corner, so each leg is drawn by itself.
fn split_at_corners(points: &[[f64; 2]], points_per_unit: [f64; 2]) -> Vec<Vec<[f64; 2]>> {
    let way = |from: usize| {
        ((DVec2::from(points[from + 1]) - DVec2::from(points[from])) * DVec2::from(points_per_unit))
            .normalize_or_zero()
    };
    let corners = (1..points.len() - 1).filter(|index| way(index - 1).dot(way(*index)) < 0.7);
    let mut start = 0;
    corners
        .chain([points.len() - 1])
        .map(|end| points[std::mem::replace(&mut start, end)..=end].to_vec())
        .collect()
}

/// A dense curve as upright bars: far cheaper than a path that turns back at every point.
fn columns(points: &[Pos2], colour: Color32, is_dashed: bool) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.reserve_vertices(2 * points.len());
    mesh.reserve_triangles(points.len());
    // A bucket gives two points, so one bar covers its own stroke and the step to the next.
    for start in (0..points.len()).step_by(2) {
        let [from, to] = [start, start + 1].map(|index| points[index.min(points.len() - 1)]);
        let next = points.get(start + 2);
        let legs = match next {
            Some(next) if next.x - from.x < 7.0 => {
                [Some(Rect::from_two_pos(from, to).union(Rect::from_pos(*next))), None]
            }
            _ => [Some(Rect::from_two_pos(from, to)), next.map(|next| Rect::from_two_pos(to, *next))],
        };
        for bar in legs
            .into_iter()
            .flatten()
            .filter(|bar| !is_dashed || bar.left() as i32 & 4 == 0 || bar.height() > 4.0)
        {
            mesh.add_colored_rect(bar.expand2(vec2(((1.2 - bar.width()) / 2.0).max(0.0), 0.6)), colour);
        }
    }
    mesh
}

/// The part of a lane that its curves are drawn in.
pub(super) fn frame_in(lane: Rect, axis: Axis) -> Rect {
    Rect::from_x_y_ranges(axis.x, lane.top()..=lane.bottom() - 1.0)
}

/// How far a frame reaches past each end of its range of values.
pub(super) fn margin([low, high]: [f64; 2], frame: Rect) -> f64 {
    (high - low) * 7.0 / f64::from(frame.height() - 14.0).max(4.0)
}

/// What a lane plots.
pub(super) struct Shown<'a> {
    pub title: &'a str,
    pub signals: &'a [usize],
    pub guides: &'a [Guide],
    /// The values that the user has zoomed to.
    pub range: Option<[f64; 2]>,
}

/// Shows a plot, and adds the places of its labels to `texts`. Returns the range of values that is in view.
pub(super) fn show(
    ui: &mut Ui,
    cx: &Cx,
    Shown { title, signals, guides, range }: Shown,
    rect: Rect,
    axis: Axis,
    texts: &mut Vec<Rect>,
) -> [f64; 2] {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    show_values(
        ui,
        cx,
        title,
        signals,
        Rect::from_x_y_ranges(rect.left() + PAD..=axis.x.min - super::MENU_WIDTH, rect.y_range()),
    );

    let is_dense = axis.is_dense(playback.run());
    let mut curves = curves(cx, signals, axis, palette);
    let levels: Vec<_> = guides.iter().filter_map(|guide| level(cx, guide)).collect();
    let limit =
        guides.iter().filter(|guide| matches!(guide, Guide::Limit(_))).find_map(|guide| level(cx, guide));
    let cap = limit.filter(|_| range.is_none()).map_or(f64::MAX, |(_, limit)| (2.0 * limit).max(1.0));
    for point in curves.iter_mut().flat_map(|curve| &mut curve.points) {
        point[1] = point[1].min(cap);
    }
    let drawn = curves.iter().flat_map(|curve| &curve.points).map(|point| point[1]);
    let [low, high] = range.unwrap_or_else(|| extent(drawn.chain(levels.iter().map(|(_, value)| *value))));
    // Far outside the frame, a dashed line would have no end of dashes.
    let reach = [low - 4.0 * (high - low), high + 4.0 * (high - low)];
    for point in curves.iter_mut().flat_map(|curve| &mut curve.points) {
        point[1] = point[1].clamp(reach[0], reach[1]);
    }

    let frame = frame_in(rect, axis);
    let margin = margin([low, high], frame);
    let plot = Plot::new(title)
        .width(frame.width())
        .height(frame.height())
        .min_size(vec2(1.0, 1.0))
        .sense(Sense::hover());
    let plot = plot.show_axes(false).show_grid(false).show_background(false).show_x(false).show_y(false);
    let plot = plot
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_crosshair(false);
    ui.painter().rect_filled(frame, 0.0, palette.sunken);
    let points_per_unit = f64::from(frame.height()) / (high - low + 2.0 * margin);
    let y_of = |value: f64| frame.bottom() - ((value - low + margin) * points_per_unit) as f32;
    let place_of = |[time_sec, value]: &[f64; 2]| pos2(axis.x_of(*time_sec), y_of(*value));
    let paths: Vec<Vec<_>> = curves.iter().map(|curve| curve.points.iter().map(place_of).collect()).collect();
    let inside = ui.painter().with_clip_rect(frame);
    let mut dashes = Strokes::default();
    for (curve, path) in curves.iter().zip(&paths).filter(|_| !is_dense) {
        curve.variant.inspect(|variant| dashes.add_dashed(path, DASHES[variant.slot], 1.4, curve.colour));
    }
    dashes.paint(&inside);
    plot.show(&mut widgets::cell(ui, frame, Id::unique(("plot", title))), |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [axis.sec[0], low - margin],
            [axis.sec[1], high + margin],
        ));
        for (_, value) in &levels {
            plot.hline(
                HLine::new("", *value).color(palette.weak.gamma_multiply(0.5)).width(1.0).allow_hover(false),
            );
        }
        for Curve { colour, points, .. } in curves.iter().filter(|curve| !is_dense && curve.variant.is_none())
        {
            if points.len() == 1 {
                plot.points(Points::new("", points.clone()).color(*colour).radius(1.5).allow_hover(false));
                continue;
            }
            for piece in
                split_at_corners(points, [f64::from(frame.width()) / axis.span_sec(), points_per_unit])
            {
                plot.line(Line::new("", piece).color(*colour).width(1.4).allow_hover(false));
            }
        }
    });

    for (curve, path) in curves.iter().zip(&paths).filter(|_| is_dense) {
        inside.add(columns(path, curve.colour, curve.variant.is_some()));
    }
    show_tags(ui, &curves, &paths, frame);
    let legs = paths.iter().filter(|_| !levels.is_empty()).flat_map(|path| path.windows(2));
    let mut cover = Cover::of(frame, legs.map(|leg| [leg[0], leg[1]]));
    let lay_out = |text: String| ui.painter().layout_no_wrap(text, theme::SMALL, palette.weak);
    for value in [high, low] {
        let number = crate::text::rounded(value, (2.5 - (high - low).log10()).clamp(0.0, 6.0) as usize);
        let galley = lay_out(number + if value == cap { " or more" } else { "" });
        let place = eframe::egui::Align2::LEFT_CENTER
            .anchor_size(pos2(frame.left() + 3.0, y_of(value)), galley.size());
        ui.painter().rect_filled(place.expand2(vec2(2.0, -1.0)), 2.0, palette.sunken);
        ui.painter().galley(place.min, galley, palette.weak);
        cover.mark(place);
        texts.push(place);
    }
    for (name, value) in
        levels.iter().filter(|(name, value)| !name.is_empty() && (low..=high).contains(value))
    {
        let galley = lay_out(format!("{name} {}", widgets::number(*value)));
        // With no free place it is left out. Pointing at the lane still reads it.
        if let Some(place) = cover.take(y_of(*value), galley.size() - vec2(0.0, 3.0)) {
            // Another guide may run through its place.
            ui.painter().rect_filled(place, 0.0, palette.sunken);
            ui.painter().galley(place.min - vec2(0.0, 1.5), galley, palette.weak);
            texts.push(place);
        }
    }
    [low, high]
}

/// The legend, with each signal's value at the playhead, or its change from the second cursor.
fn show_values(ui: &Ui, cx: &Cx, title: &str, signals: &[usize], gutter: Rect) {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let run = playback.run();
    let mut line = Rect::from_min_size(gutter.min + vec2(0.0, 2.0), vec2(gutter.width(), LINE_HEIGHT));
    let unit = signals.first().map_or("", |signal| &run.catalog.signals[*signal].unit);
    let unit_width = widgets::text(ui, line, Align::Max, unit, theme::SMALL, palette.weak);
    widgets::text(
        ui,
        line.with_max_x(line.right() - unit_width - 3.0),
        Align::Min,
        title,
        theme::bold(11.5),
        palette.text,
    );
    for (signal, colour) in signals.iter().zip(palette.curves.iter().cycle()) {
        line = line.translate(vec2(0.0, LINE_HEIGHT));
        if line.bottom() > gutter.bottom() + 1.0 {
            return;
        }
        let value_at = |tick| run.signals[*signal].get(tick).map(f64::from);
        let (text, text_colour) = match (value_at(playback.tick()), cx.focus.measure_sec) {
            (Some(now), Some(other_sec)) => {
                let change = value_at(run.tick_at(other_sec)).map(|other| widgets::number(now - other));
                (format!("Δ {}", change.as_deref().unwrap_or("none")), palette.caution)
            }
            (Some(now), None) => (widgets::number(now), palette.strong),
            (None, _) => ("none".into(), palette.weak),
        };
        let mut columns = Columns(line);
        ui.painter().hline(columns.left(10.0).x_range(), line.center().y, (2.0, *colour));
        columns.left(5.0);
        let width = widgets::text(ui, columns.0, Align::Max, &text, theme::SMALL, text_colour);
        columns.right(width + 4.0);
        widgets::text(
            ui,
            columns.0,
            Align::Min,
            &run.catalog.signals[*signal].label,
            theme::SMALL,
            palette.weak,
        );
    }
}
