//! The values of a run that no edit can reach.

use crate::editor::Command;
use crate::gui::action::Action;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::Provenance;
use eframe::egui::{Align, ScrollArea, Sense, Ui};

pub(in crate::gui) fn show(ui: &mut Ui, cx: &mut Cx) {
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    let palette = theme::of(ui);
    let is_log = run.conditions.provenance == Provenance::Log;
    widgets::padded(ui, |ui| {
        ui.weak(match is_log {
            true => "This is a log of a game. Lay it over the scene, or find the values that match it. If it is long, first Shift-drag the stretch that you mean.",
            false => "This run is over, so its values cannot be changed. Keep it as a variant to tune against it.",
        });
        ui.horizontal_wrapped(|ui| {
            if is_log {
                Action::LayOver.button(ui, cx, "Lay it over the scene");
            } else {
                Action::KeepVariant.button(ui, cx, "Keep as a variant");
                let use_values = ui
                    .button("Use its values")
                    .on_hover_text("Put them in the open preset; Undo takes it back");
                if use_values.clicked() {
                    cx.ask(Command::UseRunValues);
                }
            }
            Action::ShowFit.button(ui, cx, "Fit the scene to it…");
            if Action::RemapLog.is_enabled(cx) {
                Action::RemapLog.button(ui, cx, "Columns…");
            }
            Action::UseScript.button(ui, cx, "Show the scene");
        });
    });
    if is_log {
        return;
    }
    let mut cvars: Vec<_> = run.conditions.cvars.iter().filter(|cvar| cvar.is_read).collect();
    cvars.sort_by_key(|cvar| *cvar.at(tick) == cvar.default);
    widgets::heading(ui, "Values at the playhead");
    ScrollArea::vertical().id_salt("recorded values").auto_shrink(false).show_rows(
        ui,
        ROW,
        cvars.len(),
        |ui, rows| {
            for cvar in &cvars[rows] {
                let value = cvar.at(tick);
                let colour = if *cvar.at(tick) == cvar.default { palette.text } else { palette.strong };
                let row =
                    widgets::row(ui, ROW, Sense::hover(), false, || format!("{} was {value}", cvar.name));
                let mut columns = Columns::of(&row.on_hover_text(&cvar.name));
                widgets::text(ui, columns.right(38.0), Align::Min, &cvar.unit, theme::SMALL, palette.weak);
                columns.right(4.0);
                widgets::text(ui, columns.right(70.0), Align::Max, &value.to_string(), theme::BODY, colour);
                if *value != cvar.default {
                    widgets::text(
                        ui,
                        columns.right(84.0),
                        Align::Max,
                        &format!("default {}", cvar.default),
                        theme::SMALL,
                        palette.weak,
                    );
                }
                widgets::name(ui, columns.0, cvar.short_name(), colour);
            }
        },
    );
}
