//! Signals over time, against their guides and the baseline.

use super::axis::Axis;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets::{self, Columns};
use crate::record::{Guide, Recording};
use eframe::egui::{Align, Align2, Color32, Id, Mesh, Pos2, Rect, Sense, Ui, pos2, vec2};
use egui_plot::{HLine, Line, LineStyle, Plot, PlotBounds, Points};

use glam::DVec2;

const LINE_HEIGHT: f32 = 16.0;

fn level(cx: &Cx, guide: &Guide) -> Option<(&'static str, f64)> {
    match *guide {
        Guide::Fixed(label, value) => Some((label, value)),
        Guide::CVar(name) | Guide::Limit(name) => {
            Some((name.rsplit('.').next()?, cx.workspace.values.number(name)?))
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
    mesh.reserve_vertices(4 * points.len());
    mesh.reserve_triangles(2 * points.len());
    for (from, to) in points.iter().zip(points.iter().skip(1).chain(points.last())) {
        if !is_dashed || from.x % 8.0 < 4.0 || (to.y - from.y).abs() > 4.0 {
            mesh.add_colored_rect(Rect::from_two_pos(*from, *to).expand(0.6), colour);
        }
    }
    mesh
}

pub(super) fn show(
    ui: &mut Ui,
    cx: &Cx,
    title: &str,
    signals: &[usize],
    guides: &[Guide],
    rect: Rect,
    axis: Axis,
) {
    let (player, palette) = (&cx.workspace.player, theme::of(ui));
    show_values(
        ui,
        cx,
        title,
        signals,
        Rect::from_x_y_ranges(rect.left() + PAD..=axis.x.min - PAD, rect.y_range()),
    );

    let colour_of = |place: usize, is_baseline| {
        let own = palette.curves[place % palette.curves.len()];
        if is_baseline { palette.ghost.lerp_to_gamma(own, 0.25) } else { own }
    };
    let is_dense = axis.is_dense(player.recording());
    let mut curves = Vec::new();
    let mut add = |recording: &Recording, is_baseline: bool| {
        // The first signal is drawn last, on top.
        for (place, signal) in signals.iter().enumerate().rev() {
            let stretches = axis.curves(recording, &recording.signals[*signal]);
            curves.extend(stretches.into_iter().map(|points| (place, is_baseline, points)));
        }
    };
    player.baseline().into_iter().for_each(|run| add(run.recording(), true));
    add(player.recording(), false);
    // A baseline that lies exactly under its curve would only roughen it.
    let is_compared = player.baseline().is_some();
    let current: Vec<_> = curves
        .iter()
        .filter(|(_, is_baseline, _)| is_compared && !is_baseline)
        .map(|(.., points)| points.clone())
        .collect();
    curves.retain(|(_, is_baseline, points)| !(*is_baseline && current.contains(points)));
    let levels: Vec<_> = guides.iter().filter_map(|guide| level(cx, guide)).collect();
    let limit =
        guides.iter().filter(|guide| matches!(guide, Guide::Limit(_))).find_map(|guide| level(cx, guide));
    let cap = limit.map_or(f64::MAX, |(_, limit)| (2.0 * limit).max(1.0));
    curves.iter_mut().flat_map(|(.., points)| points).for_each(|point| point[1] = point[1].min(cap));
    let drawn = curves.iter().flat_map(|(.., points)| points).map(|point| point[1]);
    let [low, high] = extent(drawn.chain(levels.iter().map(|(_, value)| *value)));

    let frame = Rect::from_x_y_ranges(axis.x, rect.top()..=rect.bottom() - 1.0);
    let margin = (high - low) * 7.0 / f64::from(frame.height() - 14.0);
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
    let shown = plot.show(&mut widgets::cell(ui, frame, Id::unique(("plot", title))), |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [axis.sec[0], low - margin],
            [axis.sec[1], high + margin],
        ));
        for (_, value) in &levels {
            plot.hline(
                HLine::new("", *value).color(palette.weak.gamma_multiply(0.5)).width(1.0).allow_hover(false),
            );
        }
        for (place, is_baseline, points) in curves.drain(..if is_dense { 0 } else { curves.len() }) {
            let colour = colour_of(place, is_baseline);
            let style = if is_baseline { LineStyle::Dashed { length: 4.0 } } else { LineStyle::Solid };
            match points.len() {
                1 => plot.points(Points::new("", points).color(colour).radius(1.5).allow_hover(false)),
                _ => {
                    let scale = [
                        f64::from(frame.width()) / axis.span_sec(),
                        f64::from(frame.height()) / (high - low),
                    ];
                    for piece in if is_baseline { vec![points] } else { split_at_corners(&points, scale) } {
                        plot.line(
                            Line::new("", piece).color(colour).style(style).width(1.4).allow_hover(false),
                        );
                    }
                }
            }
        }
    });

    let y_of = |value| shown.transform.position_from_point_y(value);
    for (place, is_baseline, points) in curves {
        let on_screen =
            points.iter().map(|[time_sec, value]| pos2(axis.x.clamp(axis.x_of(*time_sec)), y_of(*value)));
        ui.painter().add(columns(&on_screen.collect::<Vec<_>>(), colour_of(place, is_baseline), is_baseline));
    }
    let label = |x, y: f32, align, text: String| {
        let galley = ui.painter().layout_no_wrap(text, theme::SMALL, palette.weak);
        let place = Align2([align, Align::Center])
            .anchor_size(pos2(x, frame.y_range().shrink(7.0).clamp(y)), galley.size());
        ui.painter().rect_filled(place.expand2(vec2(2.0, -1.0)), 2.0, palette.sunken.gamma_multiply(0.8));
        ui.painter().galley(place.min, galley, palette.weak);
    };
    for value in [low, high] {
        let number = crate::text::rounded(value, if high - low < 10.0 { 2 } else { 0 });
        label(
            frame.left() + 3.0,
            y_of(value),
            Align::Min,
            number + if value == cap { " or more" } else { "" },
        );
    }
    for (name, value) in levels.iter().filter(|(name, _)| !name.is_empty()) {
        label(
            frame.right() - 3.0,
            y_of(*value) - 7.0,
            Align::Max,
            format!("{name} {}", widgets::number(*value)),
        );
    }
}

/// The legend, with each signal's value at the playhead, or its change from the second cursor.
fn show_values(ui: &Ui, cx: &Cx, title: &str, signals: &[usize], gutter: Rect) {
    let (player, palette) = (&cx.workspace.player, theme::of(ui));
    let recording = player.recording();
    let mut line = Rect::from_min_size(gutter.min + vec2(0.0, 2.0), vec2(gutter.width(), LINE_HEIGHT));
    let unit = signals.first().map_or("", |signal| recording.catalog.signals[*signal].unit);
    widgets::text(ui, line, Align::Min, title, theme::bold(11.5), palette.text);
    widgets::text(ui, line, Align::Max, unit, theme::SMALL, palette.weak);
    for (signal, colour) in signals.iter().zip(palette.curves.iter().cycle()) {
        line = line.translate(vec2(0.0, LINE_HEIGHT));
        let value_at = |tick| recording.signals[*signal].get(tick).map(f64::from);
        let (text, text_colour) = match (value_at(player.tick()), cx.focus.measure_sec) {
            (Some(now), Some(other_sec)) => {
                let change = value_at(recording.tick_at(other_sec)).map(|other| widgets::number(now - other));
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
            recording.catalog.signals[*signal].label,
            theme::SMALL,
            palette.weak,
        );
    }
}
