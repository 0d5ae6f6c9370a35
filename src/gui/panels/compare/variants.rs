//! The list of variants: each one's name, how it is lined up, and its buttons.

use super::Column;
use crate::editor::{Command, Variant, VariantCommand, VariantSource};
use crate::gui::icons::Icon;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use eframe::egui::{Align, Id, Rect, Sense, Ui, vec2};

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, columns: &[Column]) {
    let playback = &cx.workspace.playback;
    let document = &cx.workspace.document;
    let palette = theme::of(ui);
    for column in columns.iter() {
        show_variant(ui, cx, column);
    }

    let title = if playback.abilities().replays {
        document.values_title()
    } else {
        playback.run().conditions.title.clone()
    };
    let mut row =
        Columns::of(&widgets::row(ui, ROW - 2.0, Sense::hover(), false, || format!("Now: {title}")));
    widgets::text(ui, row.left(32.0), Align::Min, "Now", theme::bold(12.0), palette.accent);
    if let Some(kind) = &document.aligned_on {
        let kind = kind.replace('_', " ");
        let note = playback.anchor().map_or(format!("no {kind}"), |(number, time_sec)| {
            format!("{kind} {} at {time_sec:.2} s", number + 1)
        });
        let width = widgets::text(ui, row.0, Align::Max, &note, theme::SMALL, palette.weak);
        row.right(width + 6.0);
    }
    widgets::text(ui, row.0, Align::Min, &title, theme::BODY, palette.text);
}

fn show_variant(ui: &mut Ui, cx: &mut Cx, column @ (variant, _): &Column) {
    let letter = variant.letter();
    let slot = variant.slot;
    let mut row =
        Columns::of(&widgets::row(ui, ROW, Sense::hover(), false, || format!("{letter}: {}", variant.name)));
    widgets::variant_tag(ui.painter(), theme::of(ui), row.left(20.0).left_center() + vec2(7.0, 0.0), variant);
    let mut button = |icon, verb: &str, help: &str, command| {
        let cell = &mut widgets::cell(ui, row.right(ROW - 2.0), Id::unique((verb, slot)));
        let is_clicked = widgets::icon_button(cell, icon, &format!("{verb} {letter}"), false)
            .on_hover_text(help)
            .clicked();
        if is_clicked {
            cx.ask(Command::Variant(command));
        }
    };
    button(Icon::Close, "Remove variant", "Remove it; Undo brings it back", VariantCommand::Remove(slot));
    if variant.has_values() {
        button(
            Icon::Swap,
            "Swap with variant",
            "Exchange its values with the preset's",
            VariantCommand::Swap(slot),
        );
    }
    if variant.is_replayed() {
        show_rate(ui, cx, row.right(74.0).shrink2(vec2(2.0, 0.0)), variant);
    }
    let cell = &mut widgets::cell(ui, row.0, Id::unique(("variant name", slot)));
    let (field, name) = widgets::typed(cell, &format!("Name of variant {letter}"), &variant.name, Align::Min);
    field.on_hover_text(match &variant.source {
        VariantSource::Values(_) => "The open scene and input, under these values",
        VariantSource::Loadout(_) => "The open scene, input and values, with this item",
        VariantSource::Current => "The open scene, input and values, at this tick rate",
        VariantSource::Run(_) => "A run that is over. No edit changes it",
    });
    if let Some(name) = name {
        cx.ask(Command::Variant(VariantCommand::Rename(slot, name)));
    }
    // A ghost that is on its way gets no line, or the rows would jump with every edit.
    let is_missing = column.1.is_none() && cx.workspace.playback.progress().is_none();
    if cx.workspace.document.aligned_on.is_some() || is_missing {
        let mut line = Columns::of(&widgets::row(ui, ROW, Sense::hover(), false, String::new));
        line.left(20.0);
        show_placing(ui, cx, line.left(120.0), column);
    } else if !variant.is_replayed() {
        show_shift(ui, cx, variant);
    }
}

/// Shows how far a finished run is shifted in time, and lets the user change that.
fn show_shift(ui: &mut Ui, cx: &mut Cx, variant: &Variant) {
    let (slot, letter) = (variant.slot, variant.letter());
    let palette = theme::of(ui);
    let mut line = Columns::of(&widgets::row(ui, ROW, Sense::hover(), false, String::new));
    line.left(20.0);
    widgets::text(ui, line.left(34.0), Align::Min, "Shift", theme::SMALL, palette.weak);
    let cell = &mut widgets::cell(ui, line.left(66.0), Id::unique(("shift", slot)));
    let shown = crate::text::rounded(-variant.placement.shift_sec, 3);
    let (field, typed) = widgets::typed(cell, &format!("Shift of variant {letter}"), &shown, Align::Max);
    field.on_hover_text("The seconds that are added to its times");
    match typed.map(|text| crate::study::fit::parse_seconds(&text)) {
        Some(Ok(added_sec)) => cx.ask(Command::Variant(VariantCommand::Shift(slot, -added_sec))),
        Some(Err(cause)) => cx.ask(Request::Refuse(cause)),
        None => {}
    }
    widgets::text(ui, line.left(20.0).translate(vec2(4.0, 0.0)), Align::Min, "s", theme::SMALL, palette.weak);
    let button = widgets::cell(ui, line.0, Id::unique(("line up", slot))).button("Line up");
    let button = button.accessible_name(format!("Line up variant {letter}"));
    if button.on_hover_text("Shift it to where its curves are most like those on show").clicked() {
        cx.ask(Command::Variant(VariantCommand::LineUp(slot)));
    }
}

fn show_rate(ui: &mut Ui, cx: &mut Cx, rect: Rect, variant: &Variant) {
    let label = |hz: Option<u32>| hz.map_or("Same".into(), |hz| format!("{hz} Hz"));
    let choices = [None].into_iter().chain(widgets::RATES_HZ.map(Some)).map(|hz| (label(hz), hz));
    let cell = &mut widgets::cell(ui, rect, Id::unique(("variant rate", variant.slot)));
    let names = (
        &*format!("Tick rate of variant {}", variant.letter()),
        "The tick rate that it is replayed at: its own, or the same as the run on show",
    );
    if let Some(hz) = widgets::choose(cell, names, &label(variant.hz), choices) {
        cx.ask(Command::Variant(VariantCommand::SetRate(variant.slot, hz)));
    }
}

/// Shows which of a variant's events is lined up and how far it was shifted, or why it has no ghost.
fn show_placing(ui: &mut Ui, cx: &mut Cx, rect: Rect, (variant, ghost): &Column) {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let Some((number, shift_sec)) = ghost.and_then(|ghost| Some((ghost.occurrence? + 1, ghost.shift_sec)))
    else {
        let abilities = playback.abilities();
        let id = Id::unique(("placing", variant.slot));
        let (note, why) = match ghost {
            Some(_) if playback.anchor().is_none() => ("not aligned", "The run on show has no such event"),
            Some(_) => ("no such event", "It is shown from its start"),
            None if abilities.replays && abilities.grows => {
                ("no ghost", "It replays once you stop playing by hand")
            }
            None if !abilities.replays => ("no ghost", "The run on show cannot be replayed with it"),
            None if playback.progress().is_some() => ("replaying", "Its run is being made"),
            None => ("no ghost", "It cannot be played in this scene"),
        };
        ui.interact(rect, id, Sense::hover()).on_hover_text(why);
        widgets::text(ui, rect, Align::Min, note, theme::SMALL, palette.caution);
        return;
    };
    let each = playback.occurrences_sec(variant.slot).iter().zip(1..);
    let each =
        each.map(|(time_sec, number)| (format!("Number {number}, at {time_sec:.2} s"), Some(*time_sec)));
    let choices = [("The same number as now".to_owned(), None)].into_iter().chain(each);
    let cell = &mut widgets::cell(ui, rect, Id::unique(("occurrence", variant.slot)));
    let names = (
        &*format!("Event of variant {}", variant.letter()),
        "Which of its events is lined up, and how far it is shifted in time",
    );
    let picked = widgets::choose(cell, names, &format!("#{number} {:+.2} s", shift_sec + 0.0), choices);
    if let Some(time_sec) = picked {
        cx.ask(Command::Variant(VariantCommand::Anchor(variant.slot, time_sec)));
    }
}
