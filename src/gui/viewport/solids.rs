//! What stands in the world on the tick at the playhead.

use crate::editor::Playback;
use crate::gui::request::Selection;
use crate::gui::theme::Palette;
use crate::record::{BodyRole, Figure, Form, Label, Role, Run, Tone};
use eframe::egui::Color32;
use glam::Vec3;

/// Of a unit cube. Two corners share an edge where their indices differ in one bit.
pub(super) const CORNERS: [Vec3; 8] = {
    let (mut corners, mut n) = ([Vec3::ZERO; 8], 0);
    while n < 8 {
        corners[n] = Vec3::new((n & 1) as f32 - 0.5, (n >> 1 & 1) as f32 - 0.5, (n >> 2) as f32 - 0.5);
        n += 1;
    }
    corners
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finish {
    /// Takes the grid and shadows.
    Ground,
    /// Ground with no edges.
    Seamless,
    /// Casts a shadow.
    Moving,
    /// A patch of colour with no edges.
    Stain,
    /// Seen through, and known by its edges.
    Glass,
    /// The box around a level, which is drawn by itself.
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

impl Solid {
    pub fn glass(mut figure: Figure, colour: Color32, alpha: f32) -> Self {
        figure.alpha = alpha;
        Self { figure, colour, finish: Finish::Glass, owner: None }
    }

    pub fn is_clear(&self) -> bool {
        self.figure.alpha < 1.0
    }

    /// Solids that agree in this are drawn together.
    pub fn batch(&self) -> (bool, Finish, Form) {
        (self.is_clear(), self.finish, self.figure.form)
    }

    /// Where a ray enters its box, in lengths of `along`; 0 from inside.
    pub fn hit(&self, from: Vec3, along: Vec3) -> Option<f32> {
        let (turn, half) = (self.figure.rotation().inverse(), self.figure.size / 2.0);
        let (from, along) = (turn * (from - self.figure.centre), turn * along);
        let (a, b) = ((-half - from) / along, (half - from) / along);
        let (mut enter, mut leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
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
    let (pieces, pose) = (&run.conditions.bodies[index].pieces, run.body_pose(index, tick));
    pose.into_iter()
        .flat_map(|(position, rotation)| pieces.iter().map(move |piece| piece.placed(position, rotation)))
}

fn is_floor(size_cm: Vec3) -> bool {
    size_cm.x.min(size_cm.y) > (12.0 * size_cm.z).max(400.0)
}

/// The scene's bodies and what the mechanic moves.
pub(super) fn gather(playback: &Playback, palette: &Palette) -> Vec<Solid> {
    let (run, tick, mut solids) = (playback.run(), playback.tick(), Vec::new());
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
    solids.extend(run.all_figures(tick).filter_map(|figure| {
        let actor = Some(Selection::Actor);
        let (colour, finish, owner) = match figure.role {
            Role::Actor => (palette.actor, Finish::Moving, actor),
            Role::Held => (palette.held, Finish::Moving, actor),
            Role::Toned(Tone::Quiet) => (palette.ground, Finish::Moving, None),
            Role::Toned(tone) => (palette.tone(tone), Finish::Moving, None),
            Role::Road => (palette.ground, Finish::Seamless, actor),
            Role::Built => (palette.built, Finish::Ground, None),
            Role::Scenery if is_floor(figure.size) => (palette.ground, Finish::Ground, None),
            Role::Scenery => (palette.fixed, Finish::Ground, None),
            Role::Guide(..) => return None,
        };
        Some(Solid { figure: *figure, colour, finish, owner })
    }));
    solids
}

/// Turns to glass what hides the actor, or what it holds, from the eye.
pub(super) fn clear_view(solids: &mut [Solid], eye: Vec3) {
    let is_actor = |solid: &&Solid| solid.owner == Some(Selection::Actor) && solid.finish == Finish::Moving;
    let subjects: Vec<_> = solids.iter().filter(is_actor).map(|solid| solid.figure.centre).collect();
    let hides = |solid: &Solid| {
        subjects.iter().any(|subject| solid.hit(eye, subject - eye).is_some_and(|share| share < 1.0))
    };
    for solid in solids.iter_mut().filter(|solid| solid.finish == Finish::Ground && hides(solid)) {
        *solid = Solid { owner: solid.owner, ..Solid::glass(solid.figure, solid.colour, 0.13) };
    }
}

/// Each variant's actor and props, where they are not where those of the run on show are.
pub(super) fn ghosts(playback: &Playback, palette: &Palette) -> Vec<Solid> {
    let (ours, our_tick, mut solids) = (playback.run(), playback.tick(), Vec::new());
    for ghost in playback.ghosts() {
        let (theirs, tick) = (ghost.run, ghost.tick_at(ours.time_sec(our_tick)));
        let has_moved = |label| theirs.pose(label, tick) != ours.pose(label, our_tick);
        let bodies = theirs.conditions.bodies.iter().enumerate();
        let props =
            bodies.filter(|(index, body)| body.role == BodyRole::Prop && has_moved(Label(*index as u32)));
        let figures =
            theirs.figures(tick).iter().copied().filter(|figure| !matches!(figure.role, Role::Guide(..)));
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
