//! A state over time.

use super::axis::Axis;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets;
use crate::record::{Recording, State, Tone};
use eframe::egui::{Align, Rangef, Rect, Ui};

/// Stretches of one state. Where ticks share a point, the state listed last wins.
fn stretches(recording: &Recording, band: usize, axis: Axis) -> Vec<(Rangef, &'static State)> {
    let mut stretches = Vec::<(Rangef, &State)>::new();
    for ticks in axis.buckets(recording, 2.0) {
        let [start, end] =
            [ticks.start, ticks.end].map(|tick| axis.x.clamp(axis.x_of(recording.time_sec(tick))));
        let highest = recording.bands[band].extremes(ticks).map(|(_, highest)| highest as usize);
        let Some(state) = highest.and_then(|index| recording.catalog.bands[band].states.get(index)) else {
            continue;
        };
        match stretches.last_mut() {
            Some((x, last)) if std::ptr::eq(*last, state) && x.max == start => x.max = end,
            _ => stretches.push((Rangef::new(start, end), state)),
        }
    }
    stretches
}

pub(super) fn show(ui: &Ui, cx: &Cx, band: usize, rect: Rect, axis: Axis) {
    let (player, palette) = (&cx.workspace.player, theme::of(ui));
    let recording = player.recording();
    let mut gutter =
        widgets::Columns(Rect::from_x_y_ranges(rect.left() + PAD..=axis.x.min - PAD, rect.y_range()));
    if let Some(state) = recording.state(band, player.tick()) {
        let width =
            widgets::text(ui, gutter.0, Align::Max, state.name, theme::SMALL, palette.tone(state.tone));
        gutter.right(width + 4.0);
    }
    widgets::text(
        ui,
        gutter.0,
        Align::Min,
        recording.catalog.bands[band].label,
        theme::bold(11.5),
        palette.text,
    );

    let mut lane = rect.y_range().shrink(2.0);
    if let Some(baseline) =
        player.baseline().map(|run| run.recording()).filter(|other| band < other.bands.len())
    {
        lane.max -= 3.0;
        for (x, state) in
            stretches(baseline, band, axis).into_iter().filter(|(_, state)| state.tone != Tone::Quiet)
        {
            let strength = if state.tone == Tone::Alarm { 1.0 } else { 0.45 };
            ui.painter().hline(x, lane.max + 2.5, (2.0, palette.ghost.gamma_multiply(strength)));
        }
    }
    for (x, state) in stretches(recording, band, axis) {
        // Height tells the states apart as well as colour does.
        let (inset, strength) = match state.tone {
            Tone::Quiet => (lane.span() / 2.0 - 0.5, 0.5),
            Tone::Info => (3.5, 0.4),
            Tone::Good | Tone::Caution => (1.5, 0.45),
            Tone::Alarm => (0.0, 1.0),
        };
        let block = Rect::from_x_y_ranges(x.min..=x.max.max(x.min + 2.0), lane.shrink(inset));
        ui.painter().rect_filled(block, 0.0, palette.panel.lerp_to_gamma(palette.tone(state.tone), strength));
        if state.tone != Tone::Quiet && x.span() > 6.0 * state.name.len() as f32 + 8.0 {
            let colour = if state.tone == Tone::Alarm { palette.on_accent } else { palette.strong };
            widgets::text(ui, block, Align::Center, state.name, theme::SMALL, colour);
        }
    }
}
