//! What is laid over the scene beside the queries: guides, verdicts on the ground, trails and the ghosts' letters.

use super::Layers;
use super::labels::Room;
use super::pen::{Pen, Style};
use super::solids::{self, Finish, Solid};
use super::trail::{self, Piece};
use crate::gui::request::Cx;
use crate::gui::strokes::Strokes;
use crate::gui::theme::Palette;
use crate::record::{Figure, Form, Overlay, Role, Run, Tone, Why};
use eframe::egui::{Color32, Rect, Vec2, vec2};
use glam::{DQuat, DVec3, Vec3};

pub(super) fn trail_overlay() -> Overlay {
    Overlay::new("Trail", "The actor's path for 15 s each way: bright behind it, and faint ahead")
}

pub(super) fn labels_overlay() -> Overlay {
    Overlay::new("Numbers", "What decided each hit, as a dimension line with a dashed mark at its limit")
}

pub(super) fn is_shown(layers: &Layers, overlay: Option<&Overlay>) -> bool {
    overlay.is_some_and(|overlay| layers.is_on(&overlay.label, true))
}

/// How much of its place a tile fills, so that its size tells its tone as well as its colour does.
pub(super) fn tile_share(tone: Tone) -> f64 {
    match tone {
        Tone::Good => 0.92,
        Tone::Alarm => 0.68,
        Tone::Caution => 0.46,
        Tone::Info | Tone::Quiet => 0.24,
    }
}

/// The guide figures of the overlays that are on.
pub(super) fn guides(cx: &Cx, layers: &Layers, palette: &Palette) -> Vec<Solid> {
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    let guide = |figure: &Figure| match figure.role {
        Role::Guide(overlay, tone) if is_shown(layers, run.catalog.overlays.get(usize::from(overlay))) => {
            Some(Solid {
                finish: Finish::Stain,
                ..Solid::glass(*figure, solids::colour_of(figure, palette.tone(tone)), 0.07 * figure.alpha)
            })
        }
        _ => None,
    };
    run.all_figures(tick).filter_map(guide).collect()
}

/// The verdicts on the ground, each with its tile. A refusal's tile is smaller than an acceptance's.
pub(super) fn tiles(cx: &Cx, layers: &Layers, palette: &Palette) -> Vec<(Solid, Why)> {
    let playback = &cx.workspace.playback;
    let overlays = &playback.run().catalog.overlays;
    let is_on = overlays.iter().any(|overlay| overlay.is_survey && is_shown(layers, Some(overlay)));
    let Some(survey) = is_on.then(|| playback.survey(&cx.workspace.values)).flatten() else {
        return Vec::new();
    };
    let tile = |(point, normal, why): (DVec3, DVec3, Why)| {
        let share = tile_share(why.rule.tone);
        let alpha = 0.9 - 0.75 * share as f32;
        let size = DVec3::new(share, share, 0.0) * survey.tile_cm;
        let turn = DQuat::from_rotation_arc(DVec3::Z, normal);
        let figure = Figure::new(Form::Box, Role::Road, point + normal, size, turn);
        (
            Solid { finish: Finish::Stain, ..Solid::glass(figure, palette.tone(why.rule.tone), alpha / 1.6) },
            why,
        )
    };
    survey.tiles.iter().copied().map(tile).collect()
}

fn draw_trail(pen: &Pen, run: &Run, now: usize, reach_sec: usize, shift_cm: Vec3, colour: Color32) {
    let mut strokes = Strokes::default();
    // A game's art may have any colour, so there a trail is edged.
    let mut edges = Strokes::default();
    for Piece { ends: [from, to], strength } in trail::pieces(run, now, reach_sec) {
        if let Some(ends) = pen.lens.segment(from + shift_cm, to + shift_cm) {
            strokes.add(ends, 1.5, colour.gamma_multiply(strength));
            if pen.is_over_picture {
                edges.add(ends, 3.2, pen.palette.sunken.gamma_multiply(0.6 * strength));
            }
        }
    }
    edges.paint(pen.painter);
    strokes.paint(pen.painter);
}

/// Draws one run's trail alone, if trails are shown.
pub(super) fn draw_own_trail(pen: &Pen, layers: &Layers, run: &Run, tick: usize, colour: Color32) {
    if is_shown(layers, Some(&trail_overlay())) {
        draw_trail(pen, run, tick, trail::REACH_SEC, Vec3::ZERO, colour);
    }
}

/// Puts each variant's letter over what its ghost holds, or else over its actor, side by side where they meet.
pub(super) fn show_ghost_tags(pen: &Pen, cx: &Cx, room: &mut Room) {
    let playback = &cx.workspace.playback;
    let time_sec = playback.run().time_sec(playback.tick());
    for ghost in playback.ghosts().filter(|ghost| cx.isolated().is_none() && ghost.is_there(time_sec)) {
        let figures = ghost.run.figures(ghost.tick_at(time_sec));
        let figure = [Role::Held, Role::Actor]
            .into_iter()
            .find_map(|role| figures.iter().find(|figure| figure.role == role));
        let top = figure.map(|figure| figure.centre + ghost.shift_cm + Vec3::Z * figure.size.z / 2.0);
        let Some(at) = top.and_then(|top| pen.lens.point(top)) else { continue };
        let beside = |step: i8| {
            (
                Rect::from_center_size(at + vec2(18.0 * f32::from(step), -10.0), Vec2::splat(14.0)),
                f32::from(step).abs(),
            )
        };
        if let Some(rect) = room.take_best((-4..=4).map(beside)) {
            crate::gui::widgets::variant_tag(pen.painter, pen.palette, rect.center(), ghost.variant);
        }
    }
}

pub(super) fn draw(pen: &Pen, cx: &Cx, layers: &Layers, guides: &[Solid]) {
    let playback = &cx.workspace.playback;
    let run = playback.run();
    let tick = playback.tick();
    for guide in guides {
        // A line has nothing to it but its outline.
        let is_line = guide.figure.size.truncate() == glam::Vec2::ZERO;
        pen.outline(
            &guide.figure,
            Style::plain(1.0, guide.colour.gamma_multiply(if is_line { 1.0 } else { 0.6 })),
        );
    }
    if cx.isolated().is_some() {
        return;
    }
    if is_shown(layers, Some(&trail_overlay())) {
        let reach_sec = if playback.ghosts().count() > 2 { trail::SHORT_REACH_SEC } else { trail::REACH_SEC };
        for ghost in playback.ghosts() {
            draw_trail(
                pen,
                ghost.run,
                ghost.tick_at(run.time_sec(tick)),
                reach_sec,
                ghost.shift_cm,
                pen.palette.variants[ghost.variant.slot],
            );
        }
        draw_trail(pen, run, tick, trail::REACH_SEC, Vec3::ZERO, pen.palette.accent);
    }
}
