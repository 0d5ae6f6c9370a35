//! A metric over one knob, and a signal's fan across the runs.

use super::Shown;
use super::chart::{self, Steps};
use crate::gui::icons::Icon;
use crate::gui::{theme, widgets};
use crate::record::Signal;
use eframe::egui::{Align2, Pos2, Rect, Shape, Ui, pos2, vec2};

/// Paints a chart's ground, title and vertical labels. Returns its frame and the way from a value to a height.
fn frame(ui: &Ui, rect: Rect, title: String, [low, high]: [f64; 2]) -> (Rect, impl Fn(f64) -> f32 + use<>) {
    let frame = Rect::from_min_max(rect.min + vec2(44.0, 20.0), rect.max - vec2(8.0, 36.0));
    let palette = theme::of(ui);
    ui.painter().rect_filled(frame, 0.0, palette.sunken);
    ui.painter().text(
        pos2(frame.left(), rect.top()),
        Align2::LEFT_TOP,
        title,
        theme::bold(12.5),
        palette.strong,
    );
    let y_of = move |value: f64| {
        let share = if high - low > 1e-9 { (value - low) / (high - low) } else { 0.5 };
        frame.bottom() - 14.0 - (frame.height() - 22.0) * share as f32
    };
    for value in [low, low.midpoint(high), high] {
        ui.painter().hline(frame.x_range(), y_of(value), (1.0, palette.line));
        ui.painter().text(
            pos2(frame.left() - 4.0, y_of(value)),
            Align2::RIGHT_CENTER,
            widgets::number(value),
            theme::SMALL,
            palette.weak,
        );
    }
    (frame, y_of)
}

/// A run's colour, from the part of the scale that shows on either theme.
fn colour(shown: Shown, run: usize) -> eframe::egui::Color32 {
    chart::colour(0.2 + 0.7 * run as f64 / (shown.swept.runs.len() - 1).max(1) as f64)
}

/// Draws a sweep of one knob. Returns the run under the pointer.
pub(super) fn show(
    ui: &Ui,
    rect: Rect,
    shown: Shown,
    signal: Option<&Signal>,
    pointer: Option<Pos2>,
) -> Option<usize> {
    let swept = shown.swept;
    let palette = theme::of(ui);
    let painter = ui.painter();
    let (upper, lower) = rect.split_top_bottom_at_fraction(0.52);
    let (frame, y_of) = frame(
        ui,
        upper,
        chart::title(&shown.metric.name, &shown.metric.unit),
        shown.extent.unwrap_or([0.0; 2]),
    );
    let steps = Steps { vary: &swept.study.experiment.varies[0], ends: [frame.left(), frame.right()] };
    steps.label_below(ui, frame);
    let pointed = pointer.filter(|pointer| frame.contains(*pointer)).map(|pointer| steps.step_at(pointer.x));
    let mut last = None;
    for (index, run) in swept.runs.iter().enumerate().filter_map(|(index, run)| Some((index, run.as_ref()?)))
    {
        let x = steps.at(index as f64);
        let cell = Rect::from_x_y_ranges(steps.cell(index), frame.y_range());
        if !run.outcome.failures.is_empty() {
            chart::hatch(painter, cell, palette.weak.gamma_multiply(0.4));
        }
        if [pointed, shown.tried].contains(&Some(index)) {
            painter.rect_filled(cell, 0.0, palette.accent.gamma_multiply(0.25));
        }
        let point = run.outcome.metrics[shown.index].map(|value| pos2(x, y_of(value)));
        if let Some(ends) = std::mem::replace(&mut last, point).zip(point) {
            painter.line_segment(ends.into(), (1.5, palette.text));
        }
        match point {
            Some(point) => _ = painter.circle_filled(point, 3.5, colour(shown, index)),
            None => Icon::Close.paint(painter, pos2(x, frame.bottom() - 6.0), palette.weak),
        }
    }
    if let Some(x) = swept
        .study
        .current
        .first()
        .and_then(|now| steps.vary.step_of(now.as_ref()?))
        .map(|step| steps.at(step))
    {
        painter.extend(Shape::dashed_line(
            &[pos2(x, frame.top()), pos2(x, frame.bottom())],
            (1.0, palette.strong),
            4.0,
            3.0,
        ));
    }
    let key = "dashed: yours · hatched: fails · cross: no value";
    painter.text(pos2(frame.right(), rect.bottom()), Align2::RIGHT_BOTTOM, key, theme::SMALL, palette.weak);
    show_fan(ui, lower, shown, signal, pointed.or(shown.tried));
    pointed
}

fn show_fan(ui: &Ui, rect: Rect, shown: Shown, signal: Option<&Signal>, marked: Option<usize>) {
    let setup = &shown.swept.study.experiment.setup;
    let palette = theme::of(ui);
    let curves = shown
        .swept
        .runs
        .iter()
        .enumerate()
        .filter_map(|(index, run)| Some((index, run.as_ref()?.curve(&signal?.name)?)));
    let values = curves
        .clone()
        .flat_map(|(_, curve)| curve)
        .map(|[_, value]| f64::from(*value))
        .filter(|value| !value.is_nan());
    let extent = values.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let (frame, y_of) = frame(
        ui,
        rect,
        signal.map_or("A signal".into(), |signal| chart::title(&signal.label, &signal.unit)) + " in each run",
        extent.unwrap_or([0.0; 2]),
    );
    if extent.is_none() {
        let text = "No run has this signal. Over 128 runs keep none.";
        ui.painter().text(
            frame.center_top() + vec2(0.0, 16.0),
            Align2::CENTER_CENTER,
            text,
            theme::SMALL,
            palette.weak,
        );
    }
    let x_of = |time_sec: f64| frame.left() + frame.width() * (time_sec / setup.scene.duration_sec) as f32;
    for time_sec in (0..=4).map(|quarter| setup.scene.duration_sec * f64::from(quarter) / 4.0) {
        ui.painter().text(
            pos2(x_of(time_sec), frame.bottom() + 3.0),
            Align2::CENTER_TOP,
            widgets::measured(Some(time_sec), "s"),
            theme::SMALL,
            palette.weak,
        );
    }
    let plain = curves.clone().map(|(index, curve)| (curve, (1.0, colour(shown, index))));
    for (curve, stroke) in plain.chain(
        curves.filter(|(index, _)| Some(*index) == marked).map(|(_, curve)| (curve, (2.0, palette.strong))),
    ) {
        for stretch in curve.split(|[_, value]| value.is_nan()).filter(|stretch| stretch.len() > 1) {
            ui.painter().line(
                stretch
                    .iter()
                    .map(|[time_sec, value]| pos2(x_of((*time_sec).into()), y_of((*value).into())))
                    .collect(),
                stroke,
            );
        }
    }
}
