//! A state over time.

use super::axis::Axis;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets;
use crate::record::{Run, State, Tone};
use eframe::egui::{Align, Mesh, Rangef, Rect, Shape, Ui, vec2};
use eframe::emath::GuiRounding;

/// The height of a variant's strip under a band.
pub(super) const GHOST_HEIGHT: f32 = 3.0;

/// Stretches of one state. Where ticks share `grain` points, the state listed last wins.
fn stretches(run: &Run, band: usize, axis: Axis, grain: f32) -> Vec<(Rangef, &State)> {
    let mut stretches = Vec::<(Rangef, &State)>::new();
    for ticks in axis.buckets(run, grain) {
        let [start, end] = [ticks.start, ticks.end].map(|tick| axis.x.clamp(axis.x_of(run.time_sec(tick))));
        let highest = run.bands[band].extremes(ticks).map(|(_, highest)| highest as usize);
        let Some(state) = highest.and_then(|index| run.catalog.bands[band].states.get(index)) else {
            continue;
        };
        match stretches.last_mut() {
            Some((x, last)) if std::ptr::eq(*last, state) && x.max == start => x.max = end,
            _ => stretches.push((Rangef::new(start, end), state)),
        }
    }
    stretches
}

/// Shows a band, and adds the places of its states' names to `texts`.
pub(super) fn show(ui: &Ui, cx: &Cx, band: usize, rect: Rect, axis: Axis, texts: &mut Vec<Rect>) {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let run = playback.run();
    let mut gutter = widgets::Columns(Rect::from_x_y_ranges(
        rect.left() + PAD..=axis.x.min - super::MENU_WIDTH,
        rect.y_range(),
    ));
    if let Some(state) = run.state(band, playback.tick()) {
        let width =
            widgets::text(ui, gutter.0, Align::Max, &state.name, theme::SMALL, palette.tone(state.tone));
        gutter.right(width + 4.0);
    }
    widgets::text(ui, gutter.0, Align::Min, &run.catalog.bands[band].label, theme::bold(11.5), palette.text);

    let mut lane = rect.y_range().shrink(2.0);
    let mut mesh = Mesh::default();
    for ghost in playback.ghosts().collect::<Vec<_>>().into_iter().rev() {
        let Some(ghost_band) = ghost.run.catalog.band(&run.catalog.bands[band].name) else { continue };
        lane.max -= GHOST_HEIGHT;
        let stretches = stretches(ghost.run, ghost_band, axis.for_shift(ghost.shift_sec), 6.0);
        for (x, state) in stretches.into_iter().filter(|(_, state)| state.tone != Tone::Quiet) {
            let strength = if state.tone == Tone::Alarm { 1.0 } else { 0.45 };
            let strip = Rect::from_x_y_ranges(x, lane.max + 1.5..=lane.max + 3.5);
            mesh.add_colored_rect(strip, palette.variants[ghost.variant.slot].gamma_multiply(strength));
        }
    }
    // The blocks go under their names, though they are made with them.
    let under = ui.painter().add(Shape::Noop);
    for (x, state) in stretches(run, band, axis, 2.0) {
        // Height tells the states apart as well as colour does.
        let is_gravest =
            run.catalog.bands[band].states.iter().rfind(|other| other.tone == Tone::Alarm) == Some(state);
        let (inset, strength) = match state.tone {
            Tone::Quiet => (lane.span() / 2.0 - 0.5, 0.5),
            Tone::Info => (lane.span() * 0.2, 0.4),
            Tone::Alarm if is_gravest => (0.0, 1.0),
            Tone::Good | Tone::Caution | Tone::Alarm => (lane.span() * 0.09, 0.45),
        };
        let block = Rect::from_x_y_ranges(x.min..=x.max.max(x.min + 2.0), lane.shrink(inset));
        mesh.add_colored_rect(
            block.round_to_pixels(ui.pixels_per_point()),
            palette.panel.lerp_to_gamma(palette.tone(state.tone), strength),
        );
        if state.tone != Tone::Quiet && x.span() > 6.0 * state.name.len() as f32 + 8.0 {
            let colour = if is_gravest { palette.on_accent } else { palette.strong };
            let width = widgets::text(ui, block, Align::Center, &state.name, theme::SMALL, colour);
            texts.push(Rect::from_center_size(block.center(), vec2(width, 12.0)));
        }
    }
    ui.painter().set(under, mesh);
}
