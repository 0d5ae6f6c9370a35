//! A game's labels, and the names that it has given its shapes.

use super::labels::Room;
use super::pen::{self, Pen};
use super::solids::colour_of;
use super::{Layers, overlays};
use crate::gui::request::Cx;
use crate::record::{Figure, Overlay};
use crate::text::excerpt;
use eframe::egui::{Align2, Rect, vec2};
use glam::Vec3;

/// The most that are shown, of those nearest to what the camera looks at.
const MAX_NAMES: usize = 24;

/// Puts each name at its figure, where there is room. The figures that are `told_of` have theirs already.
pub(super) fn show(pen: &Pen, cx: &Cx, layers: &Layers, room: &mut Room, told_of: &[Figure]) {
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    if !overlays::is_shown(
        layers,
        run.catalog.overlays.iter().find(|overlay| overlay.label == Overlay::NAMES),
    ) {
        return;
    }
    let bodies = run
        .conditions
        .bodies
        .iter()
        .filter(|body| body.ticks.as_ref().is_none_or(|ticks| ticks.contains(&tick)));
    let figures = run.all_figures(tick).chain(bodies.flat_map(|body| &body.pieces));
    let mut named: Vec<_> = figures
        .filter(|figure| {
            figure.name.is_some()
                && !told_of.iter().any(|told| (told.name, told.centre) == (figure.name, figure.centre))
        })
        .collect();
    // The section view draws only what its cut passes through.
    let (origin, ahead) = (Vec3::from(pen.lens.camera.target_cm), pen.lens.camera.forward());
    let is_cut = |figure: &&Figure| (figure.centre - origin).dot(ahead).abs() <= figure.reach_cm(ahead) + 1.0;
    named.retain(|figure| !super::aim::is_section(cx) || is_cut(figure));
    let distance_cm = |figure: &Figure| figure.centre.distance(pen.lens.camera.target_cm.into());
    named.sort_by(|a, b| distance_cm(a).total_cmp(&distance_cm(b)));
    room.spare_subjects();
    for figure in named.into_iter().take(MAX_NAMES) {
        let Some((name, centre)) = run.name_of(figure).zip(pen.lens.point(figure.centre)) else { continue };
        let is_label = figure.size == Vec3::ZERO;
        let colour = if is_label { colour_of(figure, pen.palette.strong) } else { pen.palette.text };
        let seen = Rect::from_points(&pen.silhouette(pen::extremes(figure)));
        let above = (Align2::CENTER_BOTTOM, seen.center_top() - vec2(0.0, 4.0), 1.0);
        // The name of a small thing would hide it.
        let is_small = seen.is_positive() && seen.size().max_elem() < 70.0;
        let inside = (Align2::CENTER_CENTER, centre, if is_small { 2.0 } else { 0.0 });
        let places = [inside].into_iter().chain(seen.is_finite().then_some(above));
        room.tag(pen, excerpt(name), colour, places);
    }
}
