//! What the run measured, and whether its expectations hold.

mod checks;
mod field;
mod selection;
mod signals;

pub(super) use checks::detail_of;

use crate::editor::Command;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::{Measured, OwnMetric, Status};
use eframe::egui::{Align, Id, Response, ScrollArea, Sense, Ui};
use field::MetricField;

#[derive(Default)]
pub(in crate::gui) struct MetricsPanel {
    pub field: MetricField,
}

/// The user's metrics as they have written them. The run on show may not have the newest yet.
fn own_metrics<'a>(cx: &Cx<'a>) -> &'a [OwnMetric] {
    let playback = &cx.workspace.playback;
    let scene = &cx.workspace.document.scene.edited;
    if playback.abilities().replays { &scene.metrics } else { &playback.run().conditions.own_metrics }
}

impl MetricsPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let run = cx.workspace.playback.run();
        let abilities = cx.workspace.playback.abilities();
        let failed = cx.workspace.failures();
        let count = run.results.checks.len();
        let others: Vec<_> = run.results.checks.iter().filter(|check| !failed.contains(check)).collect();
        let passes = |check: &&crate::record::Checked| check.passed();
        let is_awaited = cx.workspace.playback.awaits_results();
        // Failures have a place of their own, which no scrolling of the metrics can hide.
        ScrollArea::vertical().id_salt("failures").max_height(ui.available_height() * 0.6).show(ui, |ui| {
            checks::show_problems(ui, cx);
            if !failed.is_empty() {
                checks::show(
                    ui,
                    &failed,
                    &format!("Checks: {} of {count} fail", failed.len()),
                    Status::Failed,
                );
            }
            checks::show_other_takes(ui, cx);
            checks::show_other_scenes(ui, cx);
        });
        ScrollArea::vertical().id_salt("metrics").auto_shrink(false).show(ui, |ui| {
            selection::show(ui, cx);
            let title = match (abilities.grows, is_awaited && run.ticks > 0) {
                (true, _) => "So far",
                (false, true) if cx.workspace.moment().is_some() => "The last moment",
                (false, true) => "Last whole run",
                (false, false) if cx.workspace.moment().is_some() => "The moment",
                (false, false) => "Whole run",
            };
            let note = widgets::heading(ui, title);
            let has_verdict =
                count > 0 && !abilities.grows && !is_awaited && cx.workspace.problems().is_empty();
            if has_verdict && others.iter().filter(|check| passes(check)).count() == count {
                checks::show_all_pass(ui, cx, note.0);
            }
            self.field.show(ui, cx);
            self.show_own(ui, cx);
            let is_checked = |measured: &&Measured| {
                run.results
                    .checks
                    .iter()
                    .any(|check| check.expectation.metric.as_deref() == Some(&measured.metric.name))
            };
            let (first, rest): (Vec<_>, Vec<_>) = run.results.built_in.iter().partition(is_checked);
            for (index, measured) in first.iter().chain(&rest).enumerate() {
                if index == first.len() && index > 0 {
                    widgets::heading(ui, "Not checked here");
                }
                show_metric(ui, cx, measured, &widgets::readable(&measured.metric.name), Sense::hover());
            }
            if run.results.built_in.is_empty() {
                signals::show(ui, cx);
            }
            show_times(ui, cx);
            let expected = &cx.workspace.document.scene.edited.expect;
            if is_awaited && !expected.is_empty() {
                checks::show_waiting(ui, expected);
            } else if count == 0 && abilities.replays {
                widgets::hint(ui, "This scene checks nothing. Add expectations in the Scene tab.");
            } else if abilities.grows && abilities.replays {
                widgets::hint(ui, "The scene's checks were written for its script, and wait while you play.");
            } else {
                let (passed, differing): (Vec<_>, Vec<_>) = others.into_iter().partition(passes);
                checks::show(ui, &passed, "Checks that pass", Status::Passed);
                checks::show(ui, &differing, "Written for the script, not this take", Status::NotReached);
            }
        });
    }

    fn show_own(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let playback = &cx.workspace.playback;
        let written = own_metrics(cx);
        for measured in &playback.run().results.own {
            let editable = written.iter().find(|metric| metric.name == measured.metric.name);
            let editable = editable.filter(|metric| !playback.fixed_metrics().contains(metric));
            let row = show_metric(
                ui,
                cx,
                measured,
                &measured.metric.name,
                if editable.is_some() { Sense::click() } else { Sense::hover() },
            );
            let Some(editable) = editable else { continue };
            if row.clicked() {
                self.field.edit(editable, ui.ctx());
            }
            // The button takes the place of the unit while the row is pointed at or has the keyboard.
            let id = Id::unique(("remove metric", &editable.name));
            let cell = &mut widgets::cell(ui, Columns::of(&row).right(UNIT_WIDTH), id);
            let is_near = ui.rect_contains_pointer(row.rect)
                || row.has_focus()
                || ui.data(|data| data.get_temp(id)) == Some(true);
            if is_near {
                cell.painter().rect_filled(cell.max_rect(), 0.0, theme::of(ui).raised);
                let remove =
                    widgets::icon_button(cell, Icon::Close, &format!("Remove {}", editable.name), false);
                ui.data_mut(|data| data.insert_temp(id, remove.has_focus()));
                if remove.on_hover_text("Remove the metric").clicked() {
                    cx.ask(Command::SetMetrics(
                        written.iter().filter(|other| *other != editable).cloned().collect(),
                    ));
                }
            }
        }
    }
}

const UNIT_WIDTH: f32 = 28.0;

fn show_metric(
    ui: &mut Ui,
    cx: &Cx,
    Measured { metric, value }: &Measured,
    label: &str,
    sense: Sense,
) -> Response {
    let palette = theme::of(ui);
    let drift = &cx.workspace.analysis.drift;
    let departure = drift.departure.as_ref().filter(|_| drift.is_late(&metric.name));
    let left_sec = departure.map(|departure| cx.workspace.playback.run().time_sec(departure.tick));
    let doubt = left_sec
        .map(|sec| format!(". It is from after the replay left its take, at {sec:.2} s"))
        .unwrap_or_default();
    let name = || format!("{}: {}{doubt}", metric.name, widgets::measured(*value, &metric.unit));
    let row = widgets::row(ui, ROW - 2.0, sense, false, name);
    let mut columns = Columns::of(&row);
    let unit = columns.right(UNIT_WIDTH);
    columns.right(4.0);
    let (shown, colour) =
        value.map_or(("no value".into(), palette.weak), |n| (widgets::number(n), palette.strong));
    widgets::text(ui, unit, Align::Min, value.map_or("", |_| &metric.unit), theme::SMALL, palette.weak);
    widgets::text(ui, columns.right(70.0), Align::Max, &shown, theme::BODY, colour);
    if departure.is_some() {
        widgets::mark(ui, columns.right(12.0), crate::record::Tone::Caution);
    }
    let colour = if sense.senses_click() { palette.accent } else { palette.text };
    widgets::text(ui, columns.0, Align::Min, label, theme::BODY, colour);
    row.on_hover_text(format!(
        "{}: {}{doubt}{}",
        metric.name,
        metric.help.trim_end_matches('.'),
        if sense.senses_click() { "\nClick to edit it" } else { "" }
    ))
}

fn show_times(ui: &mut Ui, cx: &Cx) {
    let Some((best, others)) = cx.workspace.playback.best_times() else { return };
    let palette = theme::of(ui);
    let note = widgets::heading(ui, "Your best times");
    if others > 0 {
        widgets::text(
            ui,
            note.0,
            Align::Max,
            &format!("{others} under other rules"),
            theme::SMALL,
            palette.weak,
        );
    }
    if best.is_empty() {
        widgets::hint(ui, "None with this road and these values. Take over before the start, and finish.");
    }
    for finish in best.iter().take(5) {
        let time = format!("{:.3} s", finish.race_sec);
        let recoveries = format!("recoveries: {}", finish.recoveries);
        let columns = Columns::of(&widgets::row(ui, ROW - 2.0, Sense::hover(), false, || {
            format!("{time}, {recoveries}")
        }));
        widgets::text(ui, columns.0, Align::Min, &time, theme::BODY, palette.strong);
        widgets::text(ui, columns.0, Align::Max, &recoveries, theme::SMALL, palette.weak);
    }
}
