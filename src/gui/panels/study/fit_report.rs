//! What a fit has found: the values, both curves, and what is left between them.

use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::Tone;
use crate::record::stats::extremes;
use crate::study::fit::{Fit, SignalFit};
use eframe::egui::{Align, Color32, Rect, ScrollArea, Sense, Shape, Ui, pos2, remap, vec2};

const CURVES_HEIGHT: f32 = 84.0;
const LEFT_OVER_HEIGHT: f32 = 34.0;
const LINE_HEIGHT: f32 = 16.0;
/// The most points of one curve.
const MAX_POINTS: usize = 800;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, fit: &Fit) {
    let palette = theme::of(ui);
    ScrollArea::vertical().id_salt("fit").auto_shrink(false).show(ui, |ui| {
        widgets::padded(ui, |ui| {
            ui.colored_label(
                if fit.is_poor() || fit.is_partial { palette.caution } else { palette.good },
                fit.verdict(),
            );
            let trial = fit.settings();
            if !trial.is_empty() {
                ui.horizontal_wrapped(|ui| super::reports::offer_trial(ui, cx, &trial));
            }
        });
        for fitted in &fit.values {
            let (cvar, uncertainty) = (&fitted.knob.declaration, fitted.uncertainty_text());
            let row = widgets::row(ui, ROW - 2.0, Sense::hover(), false, || {
                format!("{} is {} {uncertainty}", cvar.name, fitted.value)
            });
            let mut columns = Columns::of(&row);
            let is_told = fitted.uncertainty().is_some();
            let after = if is_told { format!("{uncertainty} {}", cvar.unit) } else { uncertainty };
            widgets::text(
                ui,
                columns.right(84.0),
                Align::Min,
                &after,
                theme::SMALL,
                if is_told { palette.weak } else { palette.caution },
            );
            columns.right(4.0);
            widgets::text(
                ui,
                columns.right(56.0),
                Align::Max,
                &fitted.value.to_string(),
                theme::BODY,
                palette.strong,
            );
            widgets::text(
                ui,
                columns.right(62.0),
                Align::Max,
                &format!("was {}", cvar.default),
                theme::SMALL,
                palette.weak,
            );
            widgets::name(ui, columns.0, fitted.knob.short_name(), palette.text);
            row.on_hover_text(
                "The true value is within that margin about 19 times in 20, if the rules are the same",
            );
        }
        let remarks = fit.remarks();
        if !remarks.is_empty() {
            widgets::padded(ui, |ui| ui.label(remarks.join("\n")));
        }
        for signal in &fit.signals {
            show_signal(ui, signal);
        }
        widgets::hint(ui, &fit.placing());
    });
}

/// The part of the points in which the curves move, with a little to either side. A knock is a small part of its scene.
fn lively_part(points: &[[f64; 3]], rms: f64) -> &[[f64; 3]] {
    let [low, high] = extent(points.iter().map(|[.., ours]| *ours));
    let differs = |rest: f64| {
        move |[_, theirs, ours]: &[f64; 3]| {
            (ours - rest).abs() > 0.01 * (high - low) || (theirs - ours).abs() > 4.0 * rms
        }
    };
    let first = points.iter().position(differs(points[0][2])).unwrap_or(0);
    let last =
        points.iter().rposition(differs(points[points.len() - 1][2])).unwrap_or(points.len() - 1).max(first);
    let spare = (last - first) / 5 + 5;
    &points[first.saturating_sub(spare)..points.len().min(last + spare)]
}

/// The lowest and the highest of some values, kept apart so that they make a scale.
fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let [low, high] = extremes(values);
    [low, high.max(low + 1e-6)]
}

/// Names a curve after a mark in its style, and moves along.
fn show_key(ui: &Ui, line: &mut Columns, mark: &str, name: &str, colour: Color32) {
    for (text, colour) in [(mark, colour), (name, theme::of(ui).weak)] {
        let width = widgets::text(ui, line.0, Align::Min, text, theme::SMALL, colour);
        line.left(width + 5.0);
    }
}

fn show_signal(ui: &mut Ui, signal: &SignalFit) {
    let palette = theme::of(ui);
    let [fitted_colour, their_colour, _] = palette.curves;
    let summary = format!(
        "rms {}, misfit {:.0}%",
        widgets::measured(Some(signal.rms), &signal.unit),
        100.0 * signal.misfit
    );
    let mut heading = widgets::heading(ui, &signal.pair.ours);
    let width = widgets::text(ui, heading.0, Align::Max, &summary, theme::SMALL, palette.text);
    heading.right(width + 4.0);
    widgets::mark(ui, heading.right(14.0), if signal.is_poor { Tone::Caution } else { Tone::Good });

    let height = CURVES_HEIGHT + LEFT_OVER_HEIGHT + 2.0 * LINE_HEIGHT;
    let row = widgets::row(ui, height, Sense::hover(), false, || {
        format!("Both curves of {}: {summary}", signal.pair.ours)
    });
    let (curves, rest) =
        row.rect.shrink2(vec2(PAD, 0.0)).split_top_bottom_at_y(row.rect.top() + CURVES_HEIGHT);
    let (keys, rest) = rest.split_top_bottom_at_y(rest.top() + LINE_HEIGHT);
    let (left_over, times) = rest.split_top_bottom_at_y(rest.top() + LEFT_OVER_HEIGHT);
    row.on_hover_text("Misfit is what is left beside noise, as a share of how much the reference varies");

    let lively = lively_part(&signal.points, signal.rms);
    let points: Vec<_> = lively.iter().step_by(lively.len().div_ceil(MAX_POINTS)).collect();
    let [from_sec, to_sec] = extent(points.iter().map(|[time_sec, ..]| *time_sec));
    let place = |frame: Rect, [low, high]: [f64; 2], time_sec: f64, value: f64| {
        let inner = frame.shrink(4.0);
        let x = remap(time_sec, from_sec..=to_sec, f64::from(inner.left())..=f64::from(inner.right()));
        pos2(x as f32, remap(value, low..=high, f64::from(inner.bottom())..=f64::from(inner.top())) as f32)
    };
    let range = extent(points.iter().flat_map(|[_, theirs, ours]| [*theirs, *ours]));
    // The scale has a floor, so that rounding does not look like a misfit.
    let most_left = points
        .iter()
        .map(|[_, theirs, ours]| (theirs - ours).abs())
        .fold(0.02 * (range[1] - range[0]), f64::max);
    let painter = ui.painter();
    for frame in [curves, left_over] {
        painter.rect_filled(frame, 0.0, palette.sunken);
    }
    painter.hline(left_over.x_range(), left_over.center().y, (1.0, palette.line));
    let fitted = points.iter().map(|[time_sec, _, ours]| place(curves, range, *time_sec, *ours));
    painter.add(Shape::line(fitted.collect(), (1.4, fitted_colour)));
    for [time_sec, theirs, ours] in points {
        painter.circle_filled(place(curves, range, *time_sec, *theirs), 1.3, their_colour);
        let left = place(left_over, [-most_left, most_left], *time_sec, theirs - ours);
        painter.line_segment([pos2(left.x, left_over.center().y), left], (1.0, palette.text));
    }
    let label = |rect: Rect, align: Align, text: &str| {
        widgets::text(ui, rect, align, text, theme::SMALL, palette.weak)
    };
    let top_of = |frame: Rect| frame.with_max_y(frame.top() + LINE_HEIGHT).shrink2(vec2(3.0, 0.0));
    label(top_of(curves), Align::Max, &widgets::measured(Some(range[1]), &signal.unit));
    let mut line = Columns(keys);
    show_key(ui, &mut line, "•••", &signal.pair.theirs, their_colour);
    show_key(ui, &mut line, "—", "fitted", fitted_colour);
    label(times, Align::Min, &format!("{from_sec:.2} s"));
    label(
        times,
        Align::Center,
        &format!("what is left, within ± {}", widgets::measured(Some(most_left), &signal.unit)),
    );
    label(times, Align::Max, &format!("{to_sec:.2} s"));
}
