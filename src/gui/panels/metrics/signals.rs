//! A run's signals as numbers, for a run that reports no metrics of its own accord.

use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use eframe::egui::{Align, Sense, Ui};

const WIDTH: f32 = 54.0;

pub(super) fn show(ui: &mut Ui, cx: &Cx) {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let run = playback.run();
    let tick = playback.tick();
    if run.signals.is_empty() {
        return widgets::hint(ui, "Each signal that the game reports will be listed here.");
    }
    let mut columns = widgets::heading(ui, "Signals");
    for title in ["high", "low", "now"] {
        widgets::text(ui, columns.right(WIDTH), Align::Max, title, theme::SMALL, palette.weak);
    }
    for (signal, track) in run.catalog.signals.iter().zip(&run.signals) {
        if !ui.is_rect_visible(ui.cursor().with_max_y(ui.cursor().top() + ROW)) {
            ui.add_space(ROW);
            continue;
        }
        let (low, high) = track.extremes(0..run.ticks).unzip();
        let [now, low, high] = [track.get(tick), low, high]
            .map(|value| value.map_or("none".into(), |value| widgets::number(value.into())));
        let row = widgets::row(ui, ROW, Sense::hover(), false, || {
            format!("{}: {now}, from {low} to {high}", signal.name)
        });
        let mut columns = Columns::of(&row.on_hover_text("At the playhead, and over the whole run"));
        for (text, colour) in [(&high, palette.text), (&low, palette.text), (&now, palette.strong)] {
            widgets::text(ui, columns.right(WIDTH), Align::Max, text, theme::BODY, colour);
        }
        widgets::text(ui, columns.0, Align::Min, &signal.name, theme::BODY, palette.text);
    }
}
