//! Whether the expectations hold, here and in the other scenes.

use crate::editor::{Command, RunSource, TakeCommand};
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme;
use crate::gui::widgets::{self, Columns};
use crate::record::{Checked, Expectation, Status};
use crate::run::Scene;
use eframe::egui::{Align, Rect, Response, Role, Sense, Ui, WidgetInfo};

/// Says in a few words that every check passes.
pub(super) fn show_all_pass(ui: &Ui, cx: &Cx, rect: Rect) {
    let others = &cx.workspace.analysis.other_scenes.checked;
    let text = match others.len() {
        count @ 1.. if others.iter().all(|other| other.failures.is_empty()) => {
            format!("checks pass in {} scenes", count + 1)
        }
        _ => "this scene's checks pass".into(),
    };
    let row = ui.interact(rect, ui.scope_id().with("passes"), Sense::hover());
    row.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    row.on_hover_text("After every edit, the other scenes of this mechanic are checked: those built in, and your own that are recent or lie beside the open files");
    widgets::text(ui, rect, Align::Max, &text, theme::SMALL, theme::of(ui).good);
}

/// Lists what the values break in the scenes that are not open.
pub(super) fn show_other_scenes(ui: &mut Ui, cx: &mut Cx) {
    let broken = cx
        .workspace
        .analysis
        .other_scenes
        .checked
        .iter()
        .filter_map(|other| Some((other, other.failures.first()?)));
    for (index, (other, check)) in broken.enumerate() {
        if index == 0 {
            widgets::heading(ui, "These values break other scenes");
        }
        let title = format!("{}: {}", other.place.title(), check.expectation.subject());
        let detail = detail_of(check);
        if check_row(ui, Sense::click(), Status::Failed, &title, &detail)
            .on_hover_text("Open that scene")
            .clicked()
        {
            cx.ask(Command::Open(other.place.clone()));
        }
    }
}

/// Lists what the values break in the takes that are not on show.
pub(super) fn show_other_takes(ui: &mut Ui, cx: &mut Cx) {
    let workspace = cx.workspace;
    let takes = &workspace.document.takes;
    let is_shown = |place| workspace.playback.source() == RunSource::Take && takes.place_in_use() == place;
    let verdicts =
        (0..takes.all().len()).filter_map(|place| Some((place, workspace.analysis.takes.verdict(place)?)));
    let broken = verdicts.filter(|(place, verdict)| !is_shown(*place) && !verdict.has_passed());
    for (index, (place, verdict)) in broken.enumerate() {
        if index == 0 {
            widgets::heading(ui, "These values break other takes");
        }
        let (.., detail) = crate::gui::panels::takes::describe(ui, Some(verdict));
        let row = check_row(ui, Sense::click(), Status::Failed, &takes.name(place), &detail);
        if row.on_hover_text("Replay that take").clicked() {
            cx.ask(TakeCommand::Use(place));
        }
    }
}

/// Lists checks that all stand alike under a heading, if there are any.
pub(super) fn show(ui: &mut Ui, checked: &[&Checked], title: &str, status: Status) {
    if !checked.is_empty() {
        widgets::heading(ui, title);
    }
    for check in checked {
        check_row(ui, Sense::hover(), status, &check.expectation.subject(), &detail_of(check));
    }
}

/// Lists the checks of a run that has yet to arrive, with no verdict.
pub(super) fn show_waiting(ui: &mut Ui, expectations: &[Expectation]) {
    widgets::heading(ui, "Checks wait for the whole run");
    for expectation in expectations {
        check_row(
            ui,
            Sense::hover(),
            Status::Fact,
            &expectation.subject(),
            &format!("expected {}", expectation.bounds()),
        );
    }
}

/// Lists what went wrong as the game played, and offers to allow it where a scene can.
pub(super) fn show_problems(ui: &mut Ui, cx: &mut Cx) {
    let problems = cx.workspace.problems();
    if !problems.is_empty() {
        widgets::heading(ui, "This run fails any check");
    }
    for alike in problems.chunk_by(|a, b| a.kind == b.kind) {
        let mut title = alike[0].kind.title().to_owned();
        title[..1].make_ascii_uppercase();
        for problem in alike {
            check_row(ui, Sense::hover(), Status::Failed, &title, &problem.detail)
                .on_hover_text(&problem.detail);
        }
        let Some(allowance) = alike[0].kind.allowance().filter(|_| cx.workspace.playback.abilities().replays)
        else {
            continue;
        };
        let button = widgets::padded(ui, |ui| ui.button(format!("Allow {}", allowance.noun())));
        if button.on_hover_text("Let this scene's checks pass all the same").clicked() {
            let mut scene = Scene::clone(&cx.workspace.document.scene.edited);
            scene.add_allowances([allowance]);
            cx.ask(Command::EditScene(Box::new(scene)));
        }
    }
}

pub(in crate::gui::panels) fn detail_of(check: &Checked) -> String {
    format!("expected {}, measured {}", check.expectation.bounds(), widgets::measured(check.measured, ""))
}

fn check_row(ui: &mut Ui, sense: Sense, status: Status, title: &str, detail: &str) -> Response {
    let palette = theme::of(ui);
    let (icon, colour, text_colour, word) = match status {
        Status::NotReached => (Icon::Waiting, palette.weak, palette.weak, "Differs"),
        Status::Fact => (Icon::Waiting, palette.weak, palette.weak, "Waits"),
        Status::Passed => (Icon::Tick, palette.good, palette.text, "Passes"),
        Status::Failed => (Icon::Close, palette.alarm, palette.alarm, "Fails"),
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
