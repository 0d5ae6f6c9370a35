//! The takes of the open scene, each with its name and how it fares under the current values.

use crate::editor::{RunSource, TakeCommand, TakeVerdict};
use crate::gui::action::Action;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::run::Take;
use eframe::egui::{Align, Color32, Id, ScrollArea, Sense, Ui, vec2};

const STATUS_HEIGHT: f32 = 16.0;

pub(in crate::gui) fn show(ui: &mut Ui, cx: &mut Cx) {
    widgets::padded(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            Action::PlayFromHere.button(ui, cx, "Play from here");
            Action::TrimTake.button(ui, cx, "Trim here");
            Action::SaveTake.button(ui, cx, "Save…");
        })
    });
    let takes = cx.workspace.document.takes.all();
    if takes.is_empty() {
        return widgets::hint(
            ui,
            "What you play by hand is listed here. Each take is replayed after every edit.",
        );
    }
    // Ending a take may drop an old one, and a click would then land on another than was meant.
    if cx.workspace.playback.hand_ticks().is_some() {
        ui.disable();
    }
    ScrollArea::vertical().id_salt("takes").auto_shrink(false).show(ui, |ui| {
        for (place, take) in takes.iter().enumerate().rev() {
            show_take(ui, cx, place, take);
        }
    });
}

/// A verdict as an icon, a colour and a few words.
pub(super) fn describe(ui: &Ui, verdict: Option<&TakeVerdict>) -> (Icon, Color32, String) {
    let palette = theme::of(ui);
    let Some(verdict) = verdict else { return (Icon::Waiting, palette.weak, "waits for its replay".into()) };
    let count = verdict.checks.len();
    match (&verdict.fault, verdict.failures().next()) {
        (Some(fault), _) => (Icon::Close, palette.alarm, crate::text::one_line(fault)),
        (None, Some(first)) => {
            let text =
                format!("{} of {count} fail: {}", verdict.failures().count(), first.expectation.subject());
            (Icon::Close, palette.alarm, text)
        }
        (None, None) if count == 0 => {
            (Icon::Mark(crate::record::Tone::Quiet), palette.weak, "has no checks".into())
        }
        (None, None) if count == 1 => (Icon::Tick, palette.good, "its check passes".into()),
        (None, None) => (Icon::Tick, palette.good, format!("its {count} checks pass")),
    }
}

fn show_take(ui: &mut Ui, cx: &mut Cx, place: usize, take: &Take) {
    let workspace = cx.workspace;
    let name = workspace.document.takes.name(place);
    let is_shown =
        workspace.playback.source() == RunSource::Take && workspace.document.takes.place_in_use() == place;
    let (icon, colour, status) = describe(ui, workspace.analysis.takes.verdict(place));
    let row =
        widgets::row(ui, ROW + STATUS_HEIGHT + 4.0, Sense::click(), is_shown, || format!("{name}: {status}"));
    let mut columns = Columns::of(&row);
    icon.paint(ui.painter(), columns.left(10.0).center(), colour);
    columns.left(6.0);
    let remove = &mut widgets::cell(ui, columns.right(ROW - 2.0), Id::unique(("remove take", place)));
    let remove = widgets::icon_button(remove, Icon::Close, &format!("Remove {name}"), false);
    if remove.on_hover_text("Remove the take; Undo brings it back").clicked() {
        cx.ask(TakeCommand::Remove(place));
    }
    let (upper, lower) = columns.0.split_top_bottom_at_y(columns.0.top() + ROW);
    let mut upper = Columns(upper);
    let length = match take.moment {
        Some(moment) => format!("{:.1} to {:.1} s", moment.from_sec, moment.to_sec),
        None => format!("{:.1} s", take.duration_sec()),
    };
    widgets::text(
        ui,
        upper.right(84.0).shrink2(vec2(4.0, 0.0)),
        Align::Max,
        &length,
        theme::SMALL,
        theme::of(ui).weak,
    );
    widgets::text(ui, lower.translate(vec2(3.0, -2.0)), Align::Min, &status, theme::SMALL, colour);
    // A click on another take's name shows that take, as a click anywhere on its row does.
    if is_shown {
        let cell = &mut widgets::cell(ui, upper.0, Id::unique(("take name", place)));
        let (field, typed) = widgets::typed(cell, "Name of the take", &name, Align::Min);
        field.on_hover_text("A take that has a name, a check or a moment is kept until you remove it");
        typed.into_iter().for_each(|typed| cx.ask(TakeCommand::Rename(place, typed)));
    } else {
        widgets::text(
            ui,
            upper.0.translate(vec2(3.0, 0.0)),
            Align::Min,
            &name,
            theme::BODY,
            theme::of(ui).strong,
        );
    }
    if row
        .on_hover_text(format!(
            "{name}: {status}\nClick to replay it. The Scene tab adds checks to the take on show"
        ))
        .clicked()
    {
        cx.ask(TakeCommand::Use(place));
    }
}
