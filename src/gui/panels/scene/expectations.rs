//! What must stay true in the scene, however it is tuned.

use super::edit;
use crate::editor::{RunSource, TakeCommand};
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::{Better, Expectation, Run, Tone};
use crate::run::Scene;
use eframe::egui::{Align, Id, Layout, Sense, Ui, vec2};

const BOUND_WIDTH: f32 = 50.0;

/// Everything that can be bounded, with no bounds yet. What a run has measured comes first, the user's own ahead.
fn subjects(scene: &Scene, run: &Run) -> Vec<(String, Expectation)> {
    let metric = |name: &str| Expectation { metric: Some(name.into()), ..Expectation::default() };
    let mut subjects: Vec<_> = scene.scope().metric_names().map(metric).collect();
    subjects.sort_by_key(|subject| {
        let name = subject.subject();
        (scene.metrics.iter().all(|own| own.name != name), run.metric(&name).is_none())
    });
    for rule in &run.catalog.events {
        for reason in [None, Some(rule.reason.to_string())] {
            let subject =
                Expectation { event: Some(rule.kind.to_string()), reason, ..Expectation::default() };
            if !subjects.contains(&subject) {
                subjects.push(subject);
            }
        }
    }
    subjects.into_iter().map(|subject| (subject.subject(), subject)).collect()
}

/// Which way a subject improves. More of an event is better only if the event is good news.
fn better(run: &Run, subject: &Expectation) -> Better {
    let Some(kind) = &subject.event else {
        let measured =
            run.metrics().find(|measured| subject.metric.as_deref() == Some(&measured.metric.name));
        return measured.map_or(Better::Neither, |measured| measured.metric.better);
    };
    let mut rules = run.catalog.events.iter().filter(|rule| rule.is(kind, subject.reason.as_deref()));
    if rules.all(|rule| rule.tone == Tone::Good) { Better::Higher } else { Better::Lower }
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = &cx.workspace.document.scene.edited;
    let palette = theme::of(ui);
    let document = &cx.workspace.document;
    let take = document.takes.in_use().filter(|_| cx.workspace.playback.source() == RunSource::Take);
    let mut columns = widgets::heading(ui, "Expectations");
    columns.right(ROW);
    for label in ["at most", "at least"] {
        widgets::text(ui, columns.right(BOUND_WIDTH), Align::Center, label, theme::SMALL, palette.weak);
    }
    if let Some(expect) = show_rows(ui, "scene", &scene.expect) {
        edit(cx, |scene| scene.expect = expect);
    }
    if let Some(take) = take {
        widgets::heading(ui, &format!("Of {}", document.takes.name(document.takes.place_in_use())));
        if let Some(expect) = show_rows(ui, "take", &take.expect) {
            cx.ask(TakeCommand::SetChecks(expect));
        }
    }
    let names =
        ("Add an expectation", "Bound a metric or a count of events, starting from what this run measures");
    if let Some(subject) = widgets::padded(ui, |ui| {
        widgets::choose(ui, names, "Add", subjects(scene, cx.workspace.playback.run()))
    }) {
        let run = cx.workspace.playback.run();
        let measured = run.measure(&subject).unwrap_or(0.0);
        let better = better(run, &subject);
        cx.ask(crate::editor::Command::Expect(vec![subject.around(measured, better)]));
    }
}

/// Shows the expectations of the scene or of a take. Returns them as they have been edited, if they have.
fn show_rows(ui: &mut Ui, owner: &str, old: &[Expectation]) -> Option<Vec<Expectation>> {
    let rows = old.iter().enumerate().filter_map(|(index, own)| show_row(ui, (owner, index), own.clone()));
    Some(rows.collect::<Vec<_>>()).filter(|new| new != old)
}

/// Shows one expectation. Returns it with any new bounds, unless it is to be removed.
fn show_row(ui: &mut Ui, index: (&str, usize), mut new: Expectation) -> Option<Expectation> {
    let subject = new.subject();
    let row =
        widgets::row(ui, ROW, Sense::hover(), false, || format!("Expect {subject}")).on_hover_text(&subject);
    if !ui.is_rect_visible(row.rect) {
        return Some(new);
    }
    let mut columns = Columns::of(&row);
    let mut cell = widgets::cell(ui, columns.right(ROW), Id::unique(("remove expectation", index)));
    let remove = cell.with_layout(Layout::right_to_left(Align::Center), |ui| {
        widgets::icon_button(ui, Icon::Close, &format!("Remove {subject}"), false)
    });
    if remove.inner.on_hover_text("Remove the expectation").clicked() {
        return None;
    }
    let max = columns.right(BOUND_WIDTH);
    let min = columns.right(BOUND_WIDTH);
    for (rect, name, bound) in [(min, "at least", &mut new.min), (max, "at most", &mut new.max)] {
        let ui = &mut widgets::cell(ui, rect.shrink2(vec2(2.0, 0.0)), Id::unique((name, index)));
        let shown = bound.map(|number| number.to_string()).unwrap_or_default();
        let (field, text) = widgets::typed(ui, &format!("{subject} {name}"), &shown, Align::Max);
        field.on_hover_text("Leave it empty for no bound");
        if let Some(text) = text {
            // What is no number is refused by the scene's own check.
            *bound = (!text.trim().is_empty()).then(|| text.trim().parse().unwrap_or(f64::NAN));
        }
    }
    widgets::text(ui, columns.0, Align::Min, &subject, theme::BODY, theme::of(ui).text);
    Some(new)
}
