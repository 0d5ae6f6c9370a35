//! Sending values to a running Unreal, and what it made of them.

use crate::document::{Command, Sent, Transfer};
use crate::engines::remote_control::ReadBack;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::Tone;
use eframe::egui::{Align, Button, ScrollArea, Sense, TextEdit, Ui};

pub(in crate::gui) struct GamePanel {
    url: String,
}

impl Default for GamePanel {
    fn default() -> Self {
        Self { url: "http://127.0.0.1:30010".into() }
    }
}

impl GamePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (link, palette) = (&cx.workspace.unreal, theme::of(ui));
        widgets::heading(ui, "Unreal Remote Control");
        widgets::padded(ui, |ui| {
            let field = TextEdit::singleline(&mut self.url).margin(4).desired_width(f32::INFINITY);
            ui.add_enabled(!link.is_following, field).accessible_name("Unreal's address");
            ui.horizontal(|ui| {
                let follow = if link.is_following { Transfer::Stop } else { Transfer::Follow };
                for (transfer, label, help) in [
                    (Transfer::Push, "Push", "Send the values that the preset sets, and read them back"),
                    (follow, "Push each edit", "Push, and then send every change as it happens"),
                    (Transfer::Pull, "Pull", "Take the game's values into the preset; Undo takes it back"),
                ] {
                    let button = Button::new(label).selected(transfer == Transfer::Stop);
                    let is_enabled = transfer == Transfer::Stop || !link.is_following;
                    if ui.add_enabled(is_enabled, button).on_hover_text(help).clicked() {
                        cx.ask(Command::Unreal(transfer, self.url.clone()));
                    }
                }
                if link.is_working() {
                    ui.spinner();
                }
            });
            link.failure.iter().for_each(|cause| drop(ui.colored_label(palette.alarm, cause)));
            for warning in link.warnings.iter().take(3) {
                ui.colored_label(palette.caution, warning);
            }
        });
        ui.separator();
        if link.sent.is_empty() {
            let text = "Enable Unreal's Remote Control API plugin, start the game, change a value here and press Push. \
                Each value is then listed as confirmed, different or unknown to the game.";
            return widgets::hint(ui, text);
        }
        ScrollArea::vertical().id_salt("sent").auto_shrink(false).show_rows(
            ui,
            ROW,
            link.sent.len(),
            |ui, rows| {
                link.sent
                    .iter()
                    .skip(rows.start)
                    .take(rows.len())
                    .for_each(|(name, sent)| show_row(ui, cx, name, sent));
            },
        );
    }
}

fn show_row(ui: &mut Ui, cx: &Cx, name: &str, sent: &Sent) {
    let (tone, status) = match &sent.read {
        ReadBack::Unknown => (Tone::Caution, "unknown to the game".into()),
        _ if cx.workspace.values.named(&sent.cvar) != Some(&sent.value) => {
            (Tone::Info, "changed since".into())
        }
        ReadBack::Confirmed => (Tone::Good, format!("{}, confirmed", sent.value)),
        ReadBack::Different(held) => (Tone::Alarm, format!("the game has {}", crate::text::excerpt(held))),
    };
    let row = widgets::row(ui, ROW, Sense::hover(), false, || format!("{name}: {status}"));
    let (mut columns, palette) = (Columns::of(&row), theme::of(ui));
    widgets::mark(ui, columns.left(14.0), tone);
    let width = widgets::text(ui, columns.0, Align::Max, &status, theme::SMALL, palette.tone(tone));
    columns.right(width + 6.0);
    widgets::text(ui, columns.0, Align::Min, name, theme::BODY, palette.text);
}
