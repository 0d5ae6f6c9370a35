//! What stands in the world on the tick at the playhead.

use super::camera::Lens;
use crate::editor::Playback;
use crate::gui::focus::Selection;
use crate::gui::theme::Palette;
use crate::record::{BodyRole, Figure, Form, Label, Role, Run, Tone};
use eframe::egui::Color32;
use glam::Vec3;

/// The corners of a unit cube. Two share an edge where their indices differ in one bit.
pub(super) const CORNERS: [Vec3; 8] = {
    let mut corners = [Vec3::ZERO; 8];
    let mut n = 0;
    while n < 8 {
        corners[n] = Vec3::new((n & 1) as f32 - 0.5, (n >> 1 & 1) as f32 - 0.5, (n >> 2) as f32 - 0.5);
        n += 1;
    }
    corners
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finish {
    /// Stands still, and takes the grid.
    Ground,
    /// Ground with no edges.
    Seamless,
    /// May move, and so darkens what it comes near.
    Moving,
    /// A patch of colour with no edges.
    Stain,
    /// Seen through, and known by its edges.
    Glass,
    /// Not drawn: the box around a level, or the cylinder around a person.
    Bounds,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Solid {
    pub figure: Figure,
    pub colour: Color32,
    pub finish: Finish,
    /// What a click on it selects.
    pub owner: Option<Selection>,
}

pub(super) fn corners(figure: &Figure) -> [Vec3; 8] {
    CORNERS.map(|corner| figure.centre + figure.rotation() * (corner * figure.size))
}

/// The colour that a figure's game has given it, or else the usual one.
pub(super) fn colour_of(figure: &Figure, usual: Color32) -> Color32 {
    figure.colour.map_or(usual, |[red, green, blue]| Color32::from_rgb(red, green, blue))
}

impl Solid {
    pub fn glass(mut figure: Figure, colour: Color32, alpha: f32) -> Self {
        figure.alpha = alpha;
        Self { figure, colour, finish: Finish::Glass, owner: None }
    }

    pub fn is_clear(&self) -> bool {
        self.figure.alpha < 1.0
    }

    pub fn is_floor(&self) -> bool {
        self.finish == Finish::Ground && is_floor(self.figure.size)
    }

    /// Solids that agree in this are drawn together.
    pub fn batch(&self) -> (bool, Finish, Form) {
        (self.is_clear(), self.finish, self.figure.form)
    }

    /// Where a ray enters its box, in lengths of `along`; 0 from inside.
    pub fn hit(&self, from: Vec3, along: Vec3) -> Option<f32> {
        let turn = self.figure.rotation().inverse();
        let half = self.figure.size / 2.0;
        let from = turn * (from - self.figure.centre);
        let along = turn * along;
        let a = (-half - from) / along;
        let b = (half - from) / along;
        let mut enter = a.min(b).max_element().max(0.0);
        let mut leave = a.max(b).min_element();
        if self.figure.form == Form::Wedge {
            let slope = Vec3::new(-half.z, 0.0, half.x);
            match -slope.dot(from) / slope.dot(along) {
                crossing if slope.dot(along) < 0.0 => enter = enter.max(crossing),
                crossing => leave = leave.min(crossing),
            }
        }
        (enter <= leave).then_some(enter)
    }
}

/// A body's pieces, where the run has it.
fn pieces(run: &Run, index: usize, tick: usize) -> impl Iterator<Item = Figure> {
    let pieces = &run.conditions.bodies[index].pieces;
    let pose = run.body_pose(index, tick);
    pose.into_iter()
        .flat_map(|(position, rotation)| pieces.iter().map(move |piece| piece.placed(position, rotation)))
}

fn is_floor(size_cm: Vec3) -> bool {
    size_cm.x.min(size_cm.y) > (12.0 * size_cm.z).max(400.0)
}

/// The scene's bodies and what the mechanic moves.
pub(super) fn gather(playback: &Playback, palette: &Palette) -> Vec<Solid> {
    let run = playback.run();
    let tick = playback.tick();
    let mut solids = Vec::new();
    for (index, body) in run.conditions.bodies.iter().enumerate() {
        let (colour, finish, alpha) = match body.role {
            _ if body.mesh.is_some() => (palette.fixed, Finish::Bounds, 0.0),
            BodyRole::Fixed | BodyRole::Climbable if body.pieces.iter().all(|piece| is_floor(piece.size)) => {
                (palette.ground, Finish::Ground, 1.0)
            }
            BodyRole::Climbable => (palette.fixed.lerp_to_gamma(palette.accent, 0.25), Finish::Ground, 1.0),
            BodyRole::Fixed => (palette.fixed, Finish::Ground, 1.0),
            BodyRole::Prop => (palette.prop, Finish::Moving, 1.0),
            BodyRole::Pawn => (palette.actor, Finish::Moving, 1.0),
            BodyRole::Volume => (palette.info, Finish::Glass, 0.08),
        };
        solids.extend(pieces(run, index, tick).map(|mut figure| {
            figure.alpha = alpha;
            Solid { figure, colour, finish, owner: Some(Selection::Body(index)) }
        }));
    }
    let actor = Some(Selection::Actor);
    let figures = run.figures(tick);
    let person =
        figures.iter().position(|figure| figure.role == Role::Actor).filter(|_| run.catalog.is_on_foot);
    if let Some(body) = person.map(|index| figures[index]) {
        let parts = super::person::parts(run, tick, &body).into_iter();
        solids.extend(parts.map(|figure| Solid {
            figure,
            colour: palette.actor,
            finish: Finish::Moving,
            owner: actor,
        }));
        solids.push(Solid { owner: actor, ..Solid::glass(body, palette.weak, 0.03) });
    }
    // The person takes the place of the actor's own figure, and of the one that shows its facing.
    let is_replaced = |index: usize| person.is_some_and(|first| (first..first + 2).contains(&index));
    solids.extend(run.all_figures(tick).enumerate().filter(|(index, _)| !is_replaced(*index)).filter_map(
        |(_, figure)| {
            let (colour, finish, owner) = match figure.role {
                Role::Actor => (palette.actor, Finish::Moving, actor),
                Role::Held => (palette.held, Finish::Moving, actor),
                Role::Toned(Tone::Quiet) => (palette.ground, Finish::Moving, None),
                Role::Toned(tone) => (palette.tone(tone), Finish::Moving, None),
                Role::Road => (palette.ground, Finish::Seamless, actor),
                Role::Built => (palette.built, Finish::Ground, None),
                Role::Scenery if is_floor(figure.size) => (palette.ground, Finish::Ground, None),
                Role::Scenery => (palette.fixed, Finish::Ground, None),
                Role::Eye => (palette.weak, Finish::Moving, None),
                Role::Guide(..) => return None,
            };
            Some(Solid { figure: *figure, colour: colour_of(figure, colour), finish, owner })
        },
    ));
    solids
}

fn hides(solid: &Solid, subject: Vec3, lens: &Lens) -> bool {
    let eye = lens.eye_for(subject);
    solid.hit(eye, subject - eye).is_some_and(|share| share < 1.0)
}

/// Turns to glass the walls that hide the actor or what it holds, and takes away the cylinder around a person.
pub(super) fn clear_view(solids: &mut [Solid], figures: &[Figure], lens: &Lens) {
    let subjects = || figures.iter().filter(|figure| matches!(figure.role, Role::Actor | Role::Held));
    for solid in solids {
        if solid.finish == Finish::Glass && solid.figure.role == Role::Actor {
            solid.finish = Finish::Bounds;
        } else if solid.finish == Finish::Ground
            && !solid.is_clear()
            && subjects().any(|subject| hides(solid, subject.centre, lens))
        {
            *solid = Solid { owner: solid.owner, ..Solid::glass(solid.figure, solid.colour, 0.13) };
        }
    }
}

/// The item, if the person who carries it or a prop is in the way.
pub(super) fn item_behind_carrier(solids: &[Solid], lens: &Lens) -> Option<Figure> {
    let item = solids.iter().find(|solid| solid.figure.role == Role::Held)?.figure;
    // An arm or a leg hides too little of it.
    const LEAST_WIDTH_CM: f32 = 15.0;
    let is_bulky =
        |solid: &&Solid| solid.finish == Finish::Moving && solid.figure.size.min_element() > LEAST_WIDTH_CM;
    let mut others = solids.iter().filter(is_bulky).filter(|solid| solid.figure != item);
    others.any(|solid| hides(solid, item.centre, lens)).then_some(item)
}

/// Each variant's actor and props, where they are not where those of the run on show are.
pub(super) fn ghosts(playback: &Playback, palette: &Palette) -> Vec<Solid> {
    let ours = playback.run();
    let our_tick = playback.tick();
    let mut solids = Vec::new();
    for ghost in playback.ghosts().filter(|ghost| ghost.is_there(ours.time_sec(our_tick))) {
        let theirs = ghost.run;
        let tick = ghost.tick_at(ours.time_sec(our_tick));
        let has_moved = |label| theirs.pose(label, tick) != ours.pose(label, our_tick);
        let bodies = theirs.conditions.bodies.iter().enumerate();
        let props =
            bodies.filter(|(index, body)| body.role == BodyRole::Prop && has_moved(Label(*index as u32)));
        let figures = theirs
            .figures(tick)
            .iter()
            .copied()
            .filter(|figure| !matches!(figure.role, Role::Guide(..) | Role::Eye));
        for mut figure in figures.chain(props.flat_map(|(index, _)| pieces(theirs, index, tick))) {
            figure.centre += ghost.shift_cm;
            if !ours.figures(our_tick).contains(&figure) {
                // Clear of faces that it shares with the real thing, and with the other ghosts.
                figure.size += 0.6 + 0.3 * ghost.variant.slot as f32;
                solids.push(Solid::glass(figure, palette.variants[ghost.variant.slot], 0.2));
            }
        }
    }
    solids
}
