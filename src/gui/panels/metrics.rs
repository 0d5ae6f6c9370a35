//! What the run measured, and whether the scene's expectations hold.

use crate::document::{Command, Input, Place};
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::study::{Checked, checks};
use eframe::egui::{Align, Response, Role, ScrollArea, Sense, Ui, WidgetInfo};

pub(in crate::gui) fn show(ui: &mut Ui, cx: &mut Cx) {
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
        show_siblings(ui, cx);
        let note = widgets::heading(ui, if player.input() == Input::Hand { "So far" } else { "Whole run" });
        if failed == 0 && !checked.is_empty() {
            let others = &cx.workspace.siblings.checked;
            let text = match others.len() {
                count @ 1.. if others.iter().all(|other| other.failures.is_empty()) => {
                    format!("checks pass here and in {count} more")
                }
                _ => "this scene's checks pass".into(),
            };
            let row = ui.interact(note.0, ui.scope_id().with("passes"), Sense::hover());
            row.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
            row.on_hover_text("The other built-in scenes of this mechanic are checked after every edit");
            widgets::text(ui, note.0, Align::Max, &text, theme::SMALL, palette.good);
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

/// What the values break in the scenes that are not open.
fn show_siblings(ui: &mut Ui, cx: &mut Cx) {
    let broken =
        cx.workspace.siblings.checked.iter().filter_map(|other| Some((other, other.failures.first()?)));
    for (index, (other, check)) in broken.enumerate() {
        if index == 0 {
            widgets::heading(ui, "These values break other scenes");
        }
        let (title, detail) = (format!("{}: {}", other.name, check.expectation.subject()), detail_of(check));
        if check_row(ui, Sense::click(), false, &title, &detail).on_hover_text("Open that scene").clicked() {
            cx.ask(Command::Open(Place::BuiltIn(other.name.into())));
        }
    }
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
        check_row(ui, Sense::hover(), check.passed(), &check.expectation.subject(), &detail_of(check));
    }
}

fn detail_of(check: &Checked) -> String {
    format!("expected {}, measured {}", check.expectation.bounds(), widgets::measured(check.measured, ""))
}

fn check_row(ui: &mut Ui, sense: Sense, has_passed: bool, title: &str, detail: &str) -> Response {
    let palette = theme::of(ui);
    let (icon, colour, text_colour, word) = match has_passed {
        true => (Icon::Tick, palette.good, palette.text, "Passes"),
        false => (Icon::Close, palette.alarm, palette.alarm, "Fails"),
    };
    let row = widgets::row(ui, 34.0, sense, false, || format!("{word}: {title}, {detail}"));
    let mut columns = Columns::of(&row);
    icon.paint(ui.painter(), columns.left(10.0).center(), colour);
    columns.left(8.0);
    let (upper, lower) = columns.0.shrink(1.0).split_top_bottom_at_fraction(0.5);
    widgets::text(ui, upper, Align::Min, title, theme::BODY, text_colour);
    widgets::text(ui, lower, Align::Min, detail, theme::SMALL, palette.weak);
    row
}
