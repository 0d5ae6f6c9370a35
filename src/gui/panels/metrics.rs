//! What the run measured, and whether the scene's expectations hold.

use crate::document::Input;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::study::{Checked, checks};
use eframe::egui::{Align, ScrollArea, Sense, Ui};

pub(in crate::gui) fn show(ui: &mut Ui, cx: &Cx) {
    let (player, palette) = (&cx.workspace.player, theme::of(ui));
    let mut checked = checks(player.run());
    checked.sort_by_key(Checked::passed);
    let failed = checked.iter().filter(|check| !check.passed()).count();
    ScrollArea::vertical().id_salt("metrics").auto_shrink(false).show(ui, |ui| {
        // A failure must be seen without scrolling; passes can wait under the metrics.
        let is_script = player.input() == Input::Script;
        if failed > 0 && is_script {
            show_checks(ui, &checked[..failed], &format!("Checks: {failed} of {} fail", checked.len()), cx);
        }
        let note = widgets::heading(ui, if player.input() == Input::Hand { "So far" } else { "Whole run" });
        if failed == 0 && !checked.is_empty() {
            widgets::text(ui, note.0, Align::Max, "this scene's checks pass", theme::SMALL, palette.good);
        }
        for (metric, value) in player.run().metrics() {
            let name = || format!("{}: {}", metric.name, widgets::measured(value, metric.unit));
            let row = widgets::row(ui, ROW - 2.0, Sense::hover(), false, name).on_hover_text(metric.help);
            let mut columns = Columns::of(&row);
            let unit = columns.right(26.0);
            columns.right(4.0);
            let (shown, colour) =
                value.map_or(("no value".into(), palette.weak), |n| (widgets::number(n), palette.strong));
            widgets::text(
                ui,
                unit,
                Align::Min,
                value.map_or("", |_| metric.unit),
                theme::SMALL,
                palette.weak,
            );
            widgets::text(ui, columns.right(70.0), Align::Max, &shown, theme::BODY, colour);
            widgets::text(ui, columns.0, Align::Min, metric.name, theme::BODY, palette.text);
        }
        if player.run().plan().mechanic().contest.is_some() {
            show_times(ui, cx);
        }
        if checked.is_empty() {
            widgets::hint(ui, "This scene checks nothing. Add expectations in the Scene tab.");
        } else if !is_script {
            show_checks(ui, &checked, "Checks", cx);
        } else if failed < checked.len() {
            show_checks(ui, &checked[failed..], "Checks that pass", cx);
        }
    });
}

fn show_times(ui: &mut Ui, cx: &Cx) {
    let ((best, others), palette) =
        (cx.workspace.times.under_rules_of(cx.workspace.player.run()), theme::of(ui));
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
        let (time, recoveries) =
            (format!("{:.3} s", finish.race_sec), format!("recoveries: {}", finish.recoveries));
        let columns = Columns::of(&widgets::row(ui, ROW - 2.0, Sense::hover(), false, || {
            format!("{time}, {recoveries}")
        }));
        widgets::text(ui, columns.0, Align::Min, &time, theme::BODY, palette.strong);
        widgets::text(ui, columns.0, Align::Max, &recoveries, theme::SMALL, palette.weak);
    }
}

fn show_checks(ui: &mut Ui, checked: &[Checked], title: &str, cx: &Cx) {
    let (note, palette) = (widgets::heading(ui, title), theme::of(ui));
    if cx.workspace.player.input() != Input::Script {
        widgets::text(ui, note.0, Align::Max, "written for the script", theme::SMALL, palette.weak);
    }
    for check in checked {
        let (subject, measured) = (check.expectation.subject(), widgets::measured(check.measured, ""));
        let detail = format!("expected {}, measured {measured}", check.expectation.bounds());
        let (icon, colour, word) = match check.passed() {
            true => (Icon::Tick, palette.good, "Passes"),
            false => (Icon::Close, palette.alarm, "Fails"),
        };
        let row = widgets::row(ui, 34.0, Sense::hover(), false, || format!("{word}: {subject}, {detail}"));
        let mut columns = Columns::of(&row);
        icon.paint(ui.painter(), columns.left(10.0).center(), colour);
        columns.left(8.0);
        let (upper, lower) = columns.0.shrink(1.0).split_top_bottom_at_fraction(0.5);
        widgets::text(
            ui,
            upper,
            Align::Min,
            &subject,
            theme::BODY,
            if check.passed() { palette.text } else { colour },
        );
        widgets::text(ui, lower, Align::Min, &detail, theme::SMALL, palette.weak);
    }
}
