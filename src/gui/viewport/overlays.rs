//! Lines over the picture: queries, guides and the trail.

use super::Layers;
use super::camera::Lens;
use super::solids::{self, Finish, Solid};
use super::trail::{self, Piece};
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::Palette;
use crate::record::{Figure, Form, Overlay, Query, Role, RuleId, Run, Tone, Verdict, Why};
use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};
use glam::{DQuat, DVec3, Vec2, Vec3};

/// The overlay that every run has.
pub(super) fn trail_overlay() -> Overlay {
    Overlay::new("Trail", "The actor's path for 15 s each way: bright behind it, and faint ahead")
}

/// How a verdict is told apart: by line and by mark as well as by colour.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub stroke: Stroke,
    pub is_dashed: bool,
    pub mark: Option<Icon>,
}

impl Style {
    pub fn plain(width: f32, colour: Color32) -> Self {
        Self { stroke: Stroke::new(width, colour), is_dashed: false, mark: None }
    }

    pub fn of(verdict: Verdict, palette: &Palette) -> Self {
        match verdict {
            Verdict::Accepted => {
                Self { mark: Some(Icon::Mark(Tone::Alarm)), ..Self::plain(1.8, palette.alarm) }
            }
            Verdict::Filtered => {
                Self { mark: Some(Icon::Close), is_dashed: true, ..Self::plain(1.5, palette.caution) }
            }
            Verdict::Missed => Self::plain(1.0, palette.good),
        }
    }

    fn faint(self) -> Self {
        Self { stroke: Stroke::new(1.0, self.stroke.color.gamma_multiply(0.45)), ..self }
    }

    pub fn paint(self, painter: &Painter, ends: [Pos2; 2]) {
        match self.is_dashed {
            true => painter.extend(Shape::dashed_line(&ends, self.stroke, 5.0, 3.0)),
            false => _ = painter.line_segment(ends, self.stroke),
        }
    }
}

/// Draws in the world's coordinates.
pub(super) struct Pen<'a> {
    pub painter: &'a Painter,
    pub lens: &'a Lens,
    pub palette: &'a Palette,
}

impl Pen<'_> {
    pub fn line(&self, from: Vec3, to: Vec3, style: Style) {
        self.lens.segment(from, to).into_iter().for_each(|ends| style.paint(self.painter, ends));
    }

    pub fn outline(&self, figure: &Figure, style: Style) {
        if matches!(figure.form, Form::Box | Form::Wedge) {
            let corners = solids::corners(figure);
            let edges = (0..8).flat_map(|n| [1, 2, 4].map(|bit| (n, n | bit))).filter(|(a, b)| a != b);
            return edges.for_each(|(a, b)| self.line(corners[a], corners[b], style));
        }
        let heights: &[f32] =
            if figure.form == Form::Sphere || figure.size.z == 0.0 { &[0.0] } else { &[-0.5, 0.5] };
        for z in heights {
            let around =
                |n: u8| (Vec2::from_angle(f32::from(n) * std::f32::consts::TAU / 48.0) / 2.0).extend(*z);
            let at = |n| figure.centre + figure.rotation() * (around(n) * figure.size);
            (0..48).for_each(|n| self.line(at(n), at(n + 1), style));
        }
    }

    fn query(&self, run: &Run, query: &Query<RuleId>) {
        let style = Style::of(query.verdict, self.palette);
        let is_routine = query.verdict == Verdict::Filtered && run.rule(&query.why).tone == Tone::Quiet;
        let style = if is_routine { style.faint() } else { style };
        let end = match (query.shape, query.hit) {
            (None, Some(hit)) => hit.point,
            _ => query.to,
        };
        self.line(query.from, end, style);
        if let Some((form, size, yaw_deg)) = query.shape {
            let at =
                |centre: Vec3| Figure::upright(form, Role::Held, centre.into(), size.into(), yaw_deg.into());
            self.outline(&at(query.from), style.faint());
            self.outline(&at(query.to), style);
        }
        let Some(hit) = query.hit else {
            return;
        };
        let normal_cm = self.lens.camera.distance_cm * 0.06;
        if let Some([foot, tip]) = self.lens.segment(hit.point, hit.point + hit.normal * normal_cm) {
            self.painter.arrow(foot, tip - foot, (1.5, self.palette.strong));
            self.painter.circle_filled(foot, 6.0, self.palette.sky);
            style.mark.into_iter().for_each(|mark| mark.paint(self.painter, foot, style.stroke.color));
        }
    }

    fn trail(&self, run: &Run, now: usize, shift_cm: Vec3, colour: Color32) {
        for Piece { ends: [from, to], strength } in trail::pieces(run, now) {
            self.line(from + shift_cm, to + shift_cm, Style::plain(1.5, colour.gamma_multiply(strength)));
        }
    }
}

fn is_shown(layers: &Layers, overlay: Option<&Overlay>) -> bool {
    overlay.is_some_and(|overlay| layers.is_on(&overlay.label, true))
}

/// The guide figures of the overlays that are on.
pub(super) fn guides(cx: &Cx, layers: &Layers, palette: &Palette) -> Vec<Solid> {
    let (run, tick) = (cx.workspace.playback.run(), cx.workspace.playback.tick());
    let guide = |figure: &Figure| match figure.role {
        Role::Guide(overlay, tone) if is_shown(layers, run.catalog.overlays.get(usize::from(overlay))) => {
            Some(Solid {
                finish: Finish::Stain,
                ..Solid::glass(*figure, palette.tone(tone), 0.07 * figure.alpha)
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
    let Some(survey) = is_on.then(|| playback.survey()).flatten() else {
        return Vec::new();
    };
    let tile = |(point, normal, why): (DVec3, DVec3, Why)| {
        let (share, alpha) = match why.rule.tone {
            Tone::Good => (0.92, 0.2),
            Tone::Alarm => (0.68, 0.5),
            Tone::Caution => (0.46, 0.65),
            Tone::Info | Tone::Quiet => (0.24, 0.7),
        };
        let (size, turn) =
            (DVec3::new(share, share, 0.0) * survey.tile_cm, DQuat::from_rotation_arc(DVec3::Z, normal));
        let figure = Figure::new(Form::Box, Role::Road, point + normal, size, turn);
        (
            Solid { finish: Finish::Stain, ..Solid::glass(figure, palette.tone(why.rule.tone), alpha / 1.6) },
            why,
        )
    };
    survey.tiles.iter().copied().map(tile).collect()
}

/// Puts each variant's letter over what its ghost holds, or else over its actor, side by side where they meet.
fn show_ghost_tags(pen: &Pen, playback: &crate::editor::Playback) {
    let mut taken = Vec::<Pos2>::new();
    for ghost in playback.ghosts() {
        let figures = ghost.run.figures(ghost.tick_at(playback.run().time_sec(playback.tick())));
        let figure = [Role::Held, Role::Actor]
            .into_iter()
            .find_map(|role| figures.iter().find(|figure| figure.role == role));
        let top = figure.map(|figure| figure.centre + ghost.shift_cm + Vec3::Z * figure.size.z / 2.0);
        let Some(mut at) = top.and_then(|top| pen.lens.point(top)).map(|at| at - vec2(0.0, 10.0)) else {
            continue;
        };
        // Each step clears one of them for good, unless the numbers are too large to move at all.
        for _ in 0..2 * taken.len() {
            at.x += if taken.iter().any(|other| (*other - at).abs().max_elem() < 15.0) { 16.0 } else { 0.0 };
        }
        taken.push(at);
        crate::gui::widgets::variant_tag(pen.painter, pen.palette, at, ghost.variant);
    }
}

pub(super) fn show(pen: &Pen, cx: &Cx, layers: &Layers, guides: &[Solid]) {
    let playback = &cx.workspace.playback;
    let (run, tick) = (playback.run(), playback.tick());
    for guide in guides {
        pen.outline(&guide.figure, Style::plain(1.0, guide.colour.gamma_multiply(0.7)));
    }
    if let Some(index) = cx.isolated() {
        return pen.query(run, &run.queries(tick)[index]);
    }
    if is_shown(layers, Some(&trail_overlay())) {
        for ghost in playback.ghosts() {
            pen.trail(
                ghost.run,
                ghost.tick_at(run.time_sec(tick)),
                ghost.shift_cm,
                pen.palette.variants[ghost.variant.slot],
            );
        }
        pen.trail(run, tick, Vec3::ZERO, pen.palette.accent);
    }
    show_ghost_tags(pen, playback);
    let is_wanted =
        |query: &&Query<RuleId>| is_shown(layers, run.catalog.overlays.get(usize::from(query.overlay)));
    run.queries(tick).iter().filter(is_wanted).for_each(|query| pen.query(run, query));
}
