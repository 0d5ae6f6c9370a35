//! The current values, B, against the baseline, A.

use crate::cvar::Value;
use crate::document::{Baseline, Command, Place, Playback};
use crate::gui::action::Action;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::preset::shipped;
use crate::study::{Change, Comparison, changed_values};
use eframe::egui::{Align, Response, ScrollArea, Sense, Ui};

pub(in crate::gui) fn show(ui: &mut Ui, cx: &mut Cx) {
    let baseline = cx.workspace.document.baseline.as_ref();
    widgets::padded(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            Action::Pin.button(ui, cx, "Pin current");
            if baseline.is_some() {
                Action::Swap.button(ui, cx, "Swap");
                Action::Unpin.button(ui, cx, "Unpin");
            }
            let presets =
                shipped::names().map(|name| (name, Command::PinPreset(Place::BuiltIn(name.into())).into()));
            let saved =
                ("This preset as saved", Command::PinPreset(cx.workspace.document.preset.place()).into());
            let choices =
                [saved].into_iter().chain(presets).chain([("A file…", Request::from(Action::PinFile))]);
            cx.requests.extend(widgets::choose(
                ui,
                ("Pin a preset", "Compare with a preset"),
                "Preset",
                choices,
            ));
        })
    });
    match baseline {
        Some(baseline) => {
            _ = ScrollArea::vertical()
                .id_salt("compare")
                .auto_shrink(false)
                .show(ui, |ui| tables(ui, cx, baseline))
        }
        None => widgets::hint(
            ui,
            "Pin a baseline, then change a value. The baseline stays as a ghost in the viewport and as dashed curves in the plots.",
        ),
    }
}

fn tables(ui: &mut Ui, cx: &mut Cx, baseline: &Baseline) {
    let (workspace, palette) = (cx.workspace, theme::of(ui));
    let sides = [
        ("A, ghost", baseline.title.clone(), palette.ghost),
        ("B, current", workspace.document.values_title(), palette.accent),
    ];
    for (side, title, colour) in sides {
        let mut columns =
            Columns::of(&widgets::row(ui, 20.0, Sense::hover(), false, || format!("{side}: {title}")));
        widgets::text(ui, columns.left(72.0), Align::Min, side, theme::BODY, colour);
        widgets::text(ui, columns.0, Align::Min, &title, theme::BODY, palette.text);
    }
    let values = changed_values(&baseline.values, &workspace.document.preset.values());
    if values.is_empty() {
        return widgets::hint(ui, "The values are the same. Change one to see what it does.");
    }
    let comparison = workspace.player.baseline().map(|run| Comparison::of(run, workspace.player.run()));
    match comparison.as_ref().map(|comparison| comparison.first_different_tick) {
        Some(Some(tick)) => {
            let time_sec = workspace.player.recording().time_sec(tick);
            let link = widgets::padded(ui, |ui| {
                ui.link(format!("First differs on tick {tick}, at {time_sec:.3} s"))
            });
            if link.on_hover_text("Move the playhead there").clicked() {
                cx.ask(Playback::Seek(time_sec));
            }
        }
        Some(None) => widgets::hint(ui, "The runs are the same on every tick."),
        None if workspace.player.shown_run().is_none() => widgets::hint(
            ui,
            "A game cannot be replayed, so there is no ghost. Swap gives it A and B in turn.",
        ),
        None => widgets::hint(ui, "The baseline replays once you stop playing by hand."),
    }
    heading(ui, "Values", ["A", "B"]);
    for change in &values {
        let row = change_row(ui, change, Sense::click(), Value::to_string)
            .on_hover_text(format!("Show {}", change.name));
        if row.clicked() {
            cx.requests.extend(workspace.values.registry().find(&change.name).map(Request::Reveal));
        }
    }
    if let Some(comparison) = comparison.filter(|comparison| !comparison.metrics.is_empty()) {
        heading(ui, "Metrics", ["A", "B"]);
        for change in &comparison.metrics {
            change_row(ui, change, Sense::hover(), |value| widgets::number(*value))
                .on_hover_text(&change.name);
        }
    }
}

const VALUE_WIDTH: f32 = 56.0;
const UNIT_WIDTH: f32 = 34.0;

pub(super) fn heading(ui: &mut Ui, title: &str, [a, b]: [&str; 2]) {
    let (mut columns, palette) = (widgets::heading(ui, title), theme::of(ui));
    columns.right(UNIT_WIDTH);
    widgets::text(ui, columns.right(VALUE_WIDTH), Align::Max, b, theme::BODY, palette.accent);
    widgets::text(ui, columns.right(VALUE_WIDTH), Align::Max, a, theme::BODY, palette.ghost);
}

pub(super) fn change_row<T>(
    ui: &mut Ui,
    change: &Change<T>,
    sense: Sense,
    show: impl Fn(&T) -> String,
) -> Response {
    let [a, b] = [&change.a, &change.b].map(|side| side.as_ref().map_or("none".into(), &show));
    let row = widgets::row(ui, ROW - 2.0, sense, false, || format!("{}: {a} in A, {b} in B", change.name));
    if ui.is_rect_visible(row.rect) {
        let (mut columns, palette) = (Columns::of(&row), theme::of(ui));
        widgets::text(
            ui,
            columns.right(UNIT_WIDTH - 4.0),
            Align::Min,
            &change.unit,
            theme::SMALL,
            palette.weak,
        );
        columns.right(4.0);
        widgets::text(ui, columns.right(VALUE_WIDTH), Align::Max, &b, theme::BODY, palette.strong);
        widgets::text(ui, columns.right(VALUE_WIDTH), Align::Max, &a, theme::BODY, palette.text);
        let name = change.name.rsplit('.').next().unwrap_or_default();
        widgets::name(ui, columns.0, name, palette.text);
    }
    row
}
