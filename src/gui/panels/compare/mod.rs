//! The run on show against its variants.

mod table;
mod variants;

pub(super) use table::Table;

use super::why::{self, KnownParting};
use crate::cvar::Value;
use crate::editor::{
    Command, Ghost, MAX_VARIANTS, Place, TransportCommand, Variant, VariantCommand, VariantSource,
};
use crate::gui::action::Action;
use crate::gui::request::{Cx, Request};
use crate::gui::{theme, widgets};
use crate::preset::shipped;
use crate::record::{Provenance, RunCVar};
use crate::study::{metric_rows, value_rows};
use eframe::egui::{Id, ScrollArea, Sense, Ui};
use std::borrow::Cow;

pub(in crate::gui) fn show(ui: &mut Ui, cx: &mut Cx, parting: &mut KnownParting) {
    let mut variants: Vec<_> = cx.workspace.document.variants.iter().collect();
    variants.sort_by_key(|variant| variant.slot);
    widgets::padded(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.add_enabled_ui(variants.len() < MAX_VARIANTS, |ui| {
                Action::KeepVariant.button(ui, cx, "Keep current");
                show_additions(ui, cx);
            });
            // These are there from the start, so that the first variant moves nothing.
            ui.add_enabled_ui(!variants.is_empty(), |ui| Action::Blind.button(ui, cx, "Blind trial"));
            ui.end_row();
            ui.add_enabled_ui(!variants.is_empty(), |ui| show_alignment(ui, cx));
        })
    });
    if let Some(verdict) = &cx.workspace.playback.sides.verdict {
        widgets::hint(ui, verdict);
    }
    if variants.is_empty() {
        let text = "Keep the current values, then change one. Or add a preset, another item or rate, a recording or a log. \
                    Each variant is a ghost in the viewport and a dashed curve in the plots.";
        return widgets::hint(ui, text);
    }
    let ghosts: Vec<_> = cx.workspace.playback.ghosts().collect();
    let columns: Vec<_> = variants
        .into_iter()
        .map(|variant| (variant, ghosts.iter().find(|ghost| ghost.variant.slot == variant.slot)))
        .collect();
    ScrollArea::vertical().id_salt("compare").auto_shrink(false).show(ui, |ui| {
        variants::show(ui, cx, &columns);
        show_first_difference(ui, cx, &columns, parting);
        show_tables(ui, cx, &columns);
    });
}

/// A variant, and its run if it has one.
type Column<'a> = (&'a Variant, Option<&'a Ghost<'a>>);

fn show_additions(ui: &mut Ui, cx: &mut Cx) {
    let document = &cx.workspace.document;
    let add = |command| Request::from(Command::Variant(command));
    let menu = |ui: &mut Ui| {
        let mut offer = |ui: &mut Ui, label: &str, request| {
            if ui.selectable_label(false, label).clicked() {
                cx.requests.push(request);
            }
        };
        offer(ui, "A preset, recording or log file…", Action::AddVariantFile.into());
        offer(ui, "This preset as saved", add(VariantCommand::AddFile(document.preset.place())));
        for (index, (name, _)) in document.scene.edited.actor.loadouts().into_iter().enumerate() {
            if index == 0 {
                ui.weak("Another item");
            }
            offer(ui, name, add(VariantCommand::AddLoadout(name.into())));
        }
        if cx.workspace.playback.abilities().replays {
            ui.weak("Another tick rate");
            for hz in
                crate::study::rates::RATES_HZ.into_iter().filter(|hz| *hz != cx.workspace.playback.run().hz)
            {
                offer(ui, &format!("At {hz} Hz"), add(VariantCommand::AddRate(hz)));
            }
        }
        if !cx.workspace.playback.abilities().reads_built_in_cvars {
            return;
        }
        ui.weak("A shipped preset");
        for name in shipped::names() {
            offer(ui, name, add(VariantCommand::AddFile(Place::BuiltIn(name.into()))));
        }
    };
    widgets::dropdown(ui, "Add a variant", "Add", menu)
        .on_hover_text("Compare with a preset, another item, another tick rate, a recording or a log");
}

fn show_alignment(ui: &mut Ui, cx: &mut Cx) {
    const START: &str = "Align: start";
    let run = cx.workspace.playback.run();
    let label = |kind: &str| format!("Align: {}", kind.replace('_', " "));
    let kinds = run.catalog.event_kinds().into_iter().filter(|kind| run.count(kind, None) > 0);
    let choices =
        [(START.into(), None)].into_iter().chain(kinds.map(|kind| (label(kind), Some(kind.to_owned()))));
    let shown = cx.workspace.document.aligned_on.as_deref().map_or(START.into(), label);
    let names =
        ("Align on", "Shift each variant in time, so that its event lies on the one nearest to the playhead");
    let picked = widgets::choose(ui, names, &shown, choices);
    if let Some(kind) = picked {
        cx.ask(Command::Variant(VariantCommand::AlignOn(kind)));
    }
}

/// Says where a lone variant parts from the run on show, if their ticks go together.
fn show_first_difference(ui: &mut Ui, cx: &mut Cx, columns: &[Column], parting: &mut KnownParting) {
    let run = cx.workspace.playback.run();
    let [(_, Some(ghost))] = columns else { return };
    let is_played = ghost.run.conditions.provenance == Provenance::Played;
    if !is_played
        || ghost.run.hz != run.hz
        || ghost.shift_sec != 0.0
        || cx.workspace.playback.abilities().grows
    {
        return;
    }
    if cx.workspace.playback.awaits_results() || cx.workspace.playback.progress().is_some() {
        return widgets::hint(ui, "The runs are compared once both are whole.");
    }
    let Some(tick) = ghost.run.first_difference(run) else {
        return widgets::hint(ui, "The runs are the same on every tick.");
    };
    let time_sec = run.time_sec(tick);
    let link = widgets::padded(ui, |ui| ui.link(format!("First differs on tick {tick}, at {time_sec:.3} s")));
    if link.on_hover_text("Move the playhead there").clicked() {
        cx.ask(TransportCommand::Seek(time_sec));
    }
    // The line comes later than the numbers, so its row is there from the start.
    if cx.workspace.game.has_scripts() || !run.trace.is_empty() {
        let row = widgets::row(ui, 18.0, Sense::hover(), false, String::new);
        if let Some(parting) = parting.of(cx, ghost) {
            let cell = &mut widgets::cell(ui, widgets::Columns::of(&row).0, Id::unique("parting"));
            why::show_parting(cell, cx, parting);
        }
    }
}

fn show_tables(ui: &mut Ui, cx: &mut Cx, columns: &[Column]) {
    let workspace = cx.workspace;
    let palette = theme::of(ui);
    let run = workspace.playback.run();
    let time_sec = workspace.playback.transport.time_sec;
    let heads =
        columns.iter().map(|(variant, _)| (variant.letter().to_string(), palette.variants[variant.slot]));
    let table = Table::new(ui, heads.chain([("Now".into(), palette.accent)]).collect());

    // Before a moment, all have the take's own values.
    let time_sec = time_sec.max(run.time_sec(run.conditions.measure_from_tick));
    let cvars = columns.iter().map(|(variant, ghost)| match (ghost, &variant.source) {
        (Some(ghost), _) => (Cow::Borrowed(&ghost.run.conditions.cvars[..]), ghost.tick_at(time_sec)),
        (None, VariantSource::Values(values)) => (Cow::Owned(RunCVar::list(values, &[])), 0),
        (None, _) => (Cow::Owned(RunCVar::list(&workspace.preset_values, &[])), 0),
    });
    let shown = (Cow::Borrowed(&run.conditions.cvars[..]), run.tick_at(time_sec));
    let cvars: Vec<(Cow<[RunCVar]>, _)> = cvars.chain([shown]).collect();
    let values = value_rows(&cvars.iter().map(|(cvars, tick)| (&**cvars, *tick)).collect::<Vec<_>>());
    if columns.iter().all(|(variant, _)| variant.has_values() && variant.hz.is_none()) && values.is_empty() {
        widgets::hint(ui, "The values are the same. Change one to see what it does.");
    } else if !values.is_empty() {
        table.heading(ui, "Values");
    }
    for row in &values {
        let is_clicked = table
            .row_with_curves(ui, row, Sense::click(), Value::to_string, Value::curve)
            .on_hover_text(format!("Show {}", row.name))
            .clicked();
        if is_clicked && let Some(id) = workspace.values.registry().find(&row.name) {
            cx.ask(Request::Reveal(id));
        }
    }

    let measured =
        columns.iter().map(|(_, ghost)| ghost.map(Ghost::metrics)).chain([Some(run.metrics().collect())]);
    let metrics = metric_rows(&measured.collect::<Vec<_>>());
    if !metrics.is_empty() {
        table.heading(ui, if workspace.playback.awaits_results() { "Last metrics" } else { "Metrics" });
    }
    for row in &metrics {
        table.row(ui, row, Sense::hover(), |value| widgets::number(*value)).on_hover_text(&row.name);
    }
}
