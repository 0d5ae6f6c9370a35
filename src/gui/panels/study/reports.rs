//! The findings of sensitivity, solving and the report on rates.

use crate::editor::{Command, Study, Trial};
use crate::gui::panels::compare::Table;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::Tone;
use crate::study::rates::{RATES_HZ, RateRow, Series};
use crate::study::sensitivity::Ranking;
use crate::study::solve::{Goal, Solution, Target};
use eframe::egui::{Align, Button, Rect, ScrollArea, Sense, Ui};

pub(super) fn ranking(ui: &mut Ui, cx: &mut Cx, study: &Study, metric: usize, ranking: &Ranking) {
    let palette = theme::of(ui);
    let experiment = &study.experiment;
    let metric = &experiment.metrics[metric].name;
    let (felt, unfelt): (Vec<_>, Vec<_>) =
        ranking.influences.iter().partition(|influence| influence.has_effect);
    ScrollArea::vertical().id_salt("ranking").auto_shrink(false).show(ui, |ui| {
        widgets::heading(ui, &format!("Share of the variance of {metric}"));
        widgets::hint(ui, "Upper bar: alone. Lower bar: with its interactions. Lines: 95% intervals. Click one to sweep it.");
        for influence in felt {
            let knob = &experiment.varies[influence.knob].knob;
            let text = influence.indices.map_or("too few values".into(), |[first, total]| format!("{:.2} / {:.2}", first.value, total.value));
            let row = widgets::row(ui, ROW + 4.0, Sense::click(), false, || format!("{}: {text}", knob.name()));
            let mut columns = Columns::of(&row);
            widgets::text(ui, columns.left(130.0), Align::Min, knob.short_name(), theme::BODY, palette.text);
            widgets::text(ui, columns.right(76.0), Align::Max, &text, theme::SMALL, palette.strong);
            let x_of = |share: f64| columns.0.left() + columns.0.width() * share.clamp(0.0, 1.0) as f32;
            for ((estimate, offset), colour) in influence.indices.into_iter().flatten().zip([-5.0, 5.0]).zip(palette.curves) {
                let y = row.rect.center().y + offset;
                ui.painter().rect_filled(Rect::from_x_y_ranges(x_of(0.0)..=x_of(estimate.value), y - 4.0..=y + 4.0), 1.0, colour);
                ui.painter().hline(x_of(estimate.interval[0])..=x_of(estimate.interval[1]), y, (1.0, palette.strong));
            }
            if row.clicked() {
                cx.ask(Request::Sweep(knob.name().into()));
            }
        }
        let names: Vec<_> = unfelt.iter().map(|influence| experiment.varies[influence.knob].knob.short_name()).collect();
        widgets::padded(ui, |ui| {
            if !names.is_empty() {
                ui.label(format!("No effect on {metric}: {}.", names.join(", ")));
            }
            ui.label(format!("{} of {} runs gave {metric} no value.", ranking.runs_without_value, ranking.runs));
        });
    });
}

/// The buttons that show or keep the values that a study has found.
pub(super) fn offer_trial(ui: &mut Ui, cx: &mut Cx, trial: &Trial) {
    if ui.button("Watch it").on_hover_text("Show this run, and change nothing").clicked() {
        cx.ask(Command::Try(Some(trial.clone())));
    }
    if ui
        .button("Apply it")
        .on_hover_text("Put these values in the open preset; Undo takes it back")
        .clicked()
    {
        cx.ask(Command::Adopt(trial.clone()));
    }
    if ui
        .button("Save as a preset…")
        .on_hover_text("Apply them, and save the preset under a new name")
        .clicked()
    {
        cx.requests
            .extend([Command::Adopt(trial.clone()).into(), crate::gui::action::Action::SavePresetAs.into()]);
    }
}

pub(super) fn solution(ui: &mut Ui, cx: &mut Cx, goal: &Goal, solution: &Solution) {
    let palette = theme::of(ui);
    let trial = solution.settings(goal);
    widgets::padded(ui, |ui| {
        ui.colored_label(
            if solution.is_met { palette.good } else { palette.caution },
            solution.verdict(goal),
        );
        if trial.is_empty() && !solution.is_met {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            offer_trial(ui, cx, &trial);
            let shown = cx.workspace.shown_input().title();
            let is_here = |target: &&Target| target.holds_in(&shown);
            let checks: Vec<_> =
                goal.targets.iter().filter(is_here).filter_map(Target::expectation).collect();
            let keep = ui.add_enabled(solution.is_met && !checks.is_empty(), Button::new("Keep as a check"));
            if keep
                .on_hover_text("Apply them, and have the scene on show expect its targets from now on")
                .clicked()
            {
                cx.ask(Command::Adopt(trial.clone()));
                cx.ask(Command::Expect(checks));
            }
        });
    });
    ScrollArea::vertical().id_salt("solution").auto_shrink(false).show(ui, |ui| {
        let table = Table::new(ui, vec![("Before".into(), palette.weak), ("After".into(), palette.accent)]);
        table.heading(ui, "Values");
        for change in solution.value_changes(goal) {
            table.row(ui, &change.into(), Sense::hover(), ToString::to_string);
        }
        for (index, (condition, _)) in goal.conditions.iter().enumerate() {
            let changes = solution.metric_changes(goal, index);
            if !changes.is_empty() {
                table.heading(
                    ui,
                    &if goal.conditions.len() > 1 { condition.to_string() } else { "Metrics".into() },
                );
            }
            for change in changes {
                table.row(ui, &change.into(), Sense::hover(), |value| widgets::number(*value));
            }
        }
    });
}

pub(super) fn rates(ui: &mut Ui, rows: &[RateRow]) {
    ScrollArea::vertical().id_salt("rates").auto_shrink(false).show(ui, |ui| {
        rate_table(ui, rows, ["Ticks a second", "Hz", "tick rate"], |row| &row.by_ticks);
        if rows.iter().any(|row| !row.by_frames.values.is_empty()) {
            rate_table(ui, rows, ["Frames a second", "fps", "frame rate"], |row| &row.by_frames);
        }
        widgets::hint(ui, "A triangle marks a metric that depends on the rate.");
    });
}

/// One series of each metric, under a title and with the unit and the name of its rate.
fn rate_table(
    ui: &mut Ui,
    rows: &[RateRow],
    [title, unit, rate]: [&str; 3],
    series_of: fn(&RateRow) -> &Series,
) {
    let palette = theme::of(ui);
    let cells = |ui: &Ui, columns: &mut Columns, texts: Vec<String>, colour| {
        for text in texts.iter().rev() {
            _ = widgets::text(ui, columns.right(58.0), Align::Max, text, theme::BODY, colour)
        }
    };
    let mut heading = widgets::heading(ui, title);
    cells(ui, &mut heading, RATES_HZ.map(|number| format!("{number} {unit}")).into(), palette.weak);
    for row in rows {
        let (metric, Series { values, depends_on_rate }) = (&row.metric, series_of(row));
        let verdict = if *depends_on_rate {
            format!("depends on the {rate}")
        } else {
            format!("holds at every {rate}")
        };
        let row = widgets::row(ui, ROW - 2.0, Sense::hover(), false, || format!("{} {verdict}", metric.name));
        let mut columns = Columns::of(&row);
        let colour = if *depends_on_rate { palette.caution } else { palette.text };
        widgets::mark(ui, columns.left(16.0), if *depends_on_rate { Tone::Caution } else { Tone::Quiet });
        let texts = values.iter().map(|value| value.map_or("none".into(), widgets::number));
        cells(ui, &mut columns, texts.collect(), colour);
        widgets::text(ui, columns.0, Align::Min, &metric.name, theme::BODY, colour);
        row.on_hover_text(format!("{} It {verdict}.", metric.help));
    }
}
