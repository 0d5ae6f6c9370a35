//! Sending values to a running Unreal, and what it made of them.

use crate::editor::{Command, Transfer};
use crate::engines::unreal::remote_control::CURE_LEAD;
use crate::game::live::SyncStatus;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use eframe::egui::{Align, Button, Sense, TextEdit, Ui};

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, url: &mut String) {
    let link = &cx.workspace.connections.unreal;
    let palette = theme::of(ui);
    widgets::heading(ui, "Unreal, through Remote Control");
    widgets::padded(ui, |ui| {
        let field = TextEdit::singleline(url).margin(4).desired_width(f32::INFINITY);
        ui.add_enabled(!link.is_following(), field).accessible_name("Unreal's address");
        ui.horizontal(|ui| {
            let follow = if link.is_following() { Transfer::Stop } else { Transfer::Follow };
            for (transfer, label, help) in [
                (Transfer::Push, "Push", "Send the values that the preset sets, and read them back"),
                (follow, "Push each edit", "Push, and then send every change as it happens"),
                (Transfer::Pull, "Pull", "Take the game's values into the preset; Undo takes it back"),
            ] {
                let button = Button::new(label).selected(transfer == Transfer::Stop);
                let is_enabled = transfer == Transfer::Stop || !link.is_following();
                if ui.add_enabled(is_enabled, button).on_hover_text(help).clicked() {
                    cx.ask(Command::Unreal(transfer, url.clone()));
                }
            }
            if link.is_working() {
                ui.spinner();
            }
        });
        if let Some(cause) = &link.failure {
            ui.colored_label(palette.alarm, cause);
            if let Some((_, settings)) = cause.split_once(CURE_LEAD)
                && ui.button("Copy these lines").on_hover_text("Put the settings on the clipboard").clicked()
            {
                ui.copy_text(settings.to_owned());
            }
        }
        for warning in link.warnings.iter().take(3) {
            ui.colored_label(palette.caution, warning);
        }
    });
    let values = &cx.workspace.preset_values;
    let mut rows: Vec<_> =
        link.cvars.ids().filter_map(|id| Some((link.cvars.tracked(id, values)?, values.get(id)))).collect();
    rows.sort_by_key(|((name, _), _)| *name);
    if rows.is_empty() {
        let text = "Enable Unreal's Remote Control API plugin, start the game, change a value here and press Push. \
                Each value is then listed as confirmed, different or unknown to the game.";
        return widgets::hint(ui, text);
    }
    for ((name, status), value) in rows {
        show_row(ui, name, &status, value);
    }
}

fn show_row(ui: &mut Ui, name: &str, status: &SyncStatus, value: &crate::cvar::Value) {
    if !ui.is_rect_visible(ui.cursor().with_max_y(ui.cursor().top() + ROW)) {
        return ui.add_space(ROW);
    }
    let (icon, tone, words) = super::describe(status);
    let status = if *status == SyncStatus::Confirmed { format!("{value}, {words}") } else { words };
    let row = widgets::row(ui, ROW, Sense::hover(), false, || format!("{name}: {status}"));
    let mut columns = Columns::of(&row);
    let palette = theme::of(ui);
    icon.paint(ui.painter(), columns.left(10.0).center(), palette.tone(tone));
    columns.left(6.0);
    let width = widgets::text(ui, columns.0, Align::Max, &status, theme::SMALL, palette.tone(tone));
    columns.right(width + 6.0);
    widgets::text(ui, columns.0, Align::Min, name, theme::BODY, palette.text);
}
