//! What a lane holds under the pointer, in the run on show and in each variant.

use super::input;
use super::lanes::{Content, Lane};
use crate::gui::request::Cx;
use crate::gui::{theme, widgets};
use crate::record::{Guide, Run};
use eframe::egui::{Grid, RichText, TextWrapMode, Ui};

/// A lane's values on a tick of `other`, which may be a variant's run.
pub(super) fn values(lane: &Lane, run: &Run, other: &Run, tick: usize) -> Vec<String> {
    match &lane.content {
        Content::Plot { signals, .. } => {
            let read = |index: &usize| {
                let signal = &run.catalog.signals[*index];
                let value =
                    other.catalog.signal(&signal.name).and_then(|track| other.signals[track].get(tick));
                widgets::measured(value.map(f64::from), &signal.unit)
            };
            signals.iter().map(read).collect()
        }
        Content::Band(index) => {
            let state =
                other.catalog.band(&run.catalog.bands[*index].name).and_then(|band| other.state(band, tick));
            vec![state.map_or("no value".into(), |state| state.name.clone())]
        }
        Content::Input(history) => vec![input::describe(history, tick)],
        Content::Pairs => Vec::new(),
    }
}

pub(super) fn show(ui: &mut Ui, cx: &Cx, lane: &Lane, time_sec: f64) {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let run = playback.run();
    let tick = playback.run().tick_at(time_sec);
    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
    Grid::new("readout").spacing([14.0, 0.0]).min_row_height(17.0).show(ui, |ui| {
        ui.strong(format!("{:.3} s", run.time_sec(tick)));
        match &lane.content {
            Content::Plot { signals, .. } => {
                for (signal, colour) in signals.iter().zip(palette.curves.iter().cycle()) {
                    ui.colored_label(*colour, &run.catalog.signals[*signal].label);
                }
            }
            _ => _ = ui.weak(&lane.title),
        }
        ui.end_row();
        let ghosts = playback.ghosts().filter(|_| !matches!(lane.content, Content::Input(_))).map(|ghost| {
            let name = format!("{} {}", ghost.variant.letter(), ghost.variant.name);
            (
                RichText::new(name).color(palette.variants[ghost.variant.slot]),
                ghost.run,
                ghost.tick_at(run.time_sec(tick)),
            )
        });
        for (name, other, tick) in [(RichText::new("This run"), run, tick)].into_iter().chain(ghosts) {
            ui.label(name);
            for value in values(lane, run, other, tick) {
                ui.label(RichText::new(value).color(palette.strong));
            }
            ui.end_row();
        }
    });
    if let Content::Plot { guides, .. } = &lane.content {
        let named = guides
            .iter()
            .filter_map(|guide: &Guide| super::plot::level(cx, guide))
            .filter(|(name, _)| !name.is_empty());
        for (name, value) in named {
            ui.weak(format!("{name} {}", widgets::number(value)));
        }
    }
}
