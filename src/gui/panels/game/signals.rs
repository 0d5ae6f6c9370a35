//! A game's signals as numbers, where a scene has its metrics.

use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use eframe::egui::{Align, ScrollArea, Sense, Ui};

const WIDTH: f32 = 54.0;

pub(in crate::gui) fn show(ui: &mut Ui, cx: &Cx) {
    let (player, palette) = (&cx.workspace.player, theme::of(ui));
    let (recording, tick) = (player.recording(), player.tick());
    widgets::hint(
        ui,
        "Replay, metrics and checks are off: only the game can run the game. An edit counts from the next frame.",
    );
    if recording.signals.is_empty() {
        return widgets::hint(ui, "Each signal that the game reports will be listed here.");
    }
    let mut columns = widgets::heading(ui, "Signals");
    for title in ["high", "low", "now"] {
        widgets::text(ui, columns.right(WIDTH), Align::Max, title, theme::SMALL, palette.weak);
    }
    let list = ScrollArea::vertical().id_salt("signals").auto_shrink(false);
    list.show_rows(ui, ROW, recording.signals.len(), |ui, rows| {
        for (signal, track) in recording.catalog.signals[rows.clone()].iter().zip(&recording.signals[rows]) {
            let (low, high) = track.extremes(0..recording.ticks).unzip();
            let [now, low, high] = [track.get(tick), low, high]
                .map(|value| value.map_or("none".into(), |value| widgets::number(value.into())));
            let name = || format!("{}: {now}, from {low} to {high}", signal.name);
            let row = widgets::row(ui, ROW, Sense::hover(), false, name);
            let mut columns =
                Columns::of(&row.on_hover_text("At the playhead, and over the whole recording"));
            for (text, colour) in [(&high, palette.text), (&low, palette.text), (&now, palette.strong)] {
                widgets::text(ui, columns.right(WIDTH), Align::Max, text, theme::BODY, colour);
            }
            widgets::text(ui, columns.0, Align::Min, signal.name, theme::BODY, palette.text);
        }
    });
}
