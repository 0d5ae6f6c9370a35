//! What a lane holds under the pointer, in the run on show and in each variant.

use super::input;
use super::lanes::{Content, Lane};
use crate::editor::Ghost;
use crate::gui::request::Cx;
use crate::gui::{theme, widgets};
use crate::record::{Guide, Run};
use eframe::egui::{Grid, RichText, TextWrapMode, Ui};

/// Whose values are read.
#[derive(Clone, Copy)]
pub(super) enum Whose<'a> {
    Shown,
    Variant(Ghost<'a>),
}

/// A lane's values on a tick of the run on show, or on a variant's tick.
pub(super) fn values(lane: &Lane, run: &Run, whose: Whose, tick: usize) -> Vec<String> {
    let other = if let Whose::Variant(ghost) = whose { ghost.run } else { run };
    match &lane.content {
        Content::Plot { signals, .. } => {
            let read = |index: &usize| {
                let signal = &run.catalog.signals[*index];
                let value = match whose {
                    Whose::Shown => run.signals[*index].get(tick).map(f64::from),
                    Whose::Variant(ghost) => ghost.signal(&signal.name).and_then(|theirs| theirs.get(tick)),
                };
                widgets::measured(value, &signal.unit)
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
        let ghosts = playback
            .ghosts()
            .filter(|ghost| ghost.is_there(time_sec) && !matches!(lane.content, Content::Input(_)))
            .map(|ghost| {
                let name = format!("{} {}", ghost.variant.letter(), ghost.variant.name);
                (
                    RichText::new(name).color(palette.variants[ghost.variant.slot]),
                    Whose::Variant(ghost),
                    ghost.tick_at(run.time_sec(tick)),
                )
            });
        for (name, whose, tick) in [(RichText::new("This run"), Whose::Shown, tick)].into_iter().chain(ghosts)
        {
            ui.label(name);
            for value in values(lane, run, whose, tick) {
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
