//! The search for a step's tread.
//!
//! It asks only where the sole would rest, and never which body a face belongs to. So a bevel, a
//! moulding and a heap of boxes are each one step if their tread is low enough.

use super::{Stance, WALL_Z, Walker, body_at};
use crate::physics::gait::{opposes, slope_of};
use crate::physics::{
    GRAZE_CM, Gait, HEIGHT_TOLERANCE_CM, Hit, Layers, ONE_FACE_DOT, PartId, Probe, SEAM_CM, Sole, Support,
    World,
};
use glam::{DVec2, DVec3};

/// How far the sole reaches over an edge to find what is on top.
const BITE_CM: f64 = 0.05;
/// A way leads into a face if it agrees this well with the way straight in.
const LEAST_WAY_DOT: f64 = 0.02;
/// Normals that agree less than this belong to plainly different faces.
const OTHER_FACE_DOT: f64 = 0.9;
/// Normals this near each other differ only by rounding.
const NORMAL_ROUNDING: f64 = 1e-3;

/// What a step leads up to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tread {
    /// Walkable ground.
    Ground,
    /// The gentle crease of two faces that hold the body between them.
    Crease,
}

/// The step that a body is part way up or down: it stands on the face, and not yet on the tread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Kerb {
    /// The level way that last led to a tread.
    way: DVec2,
    /// The highest tread that it has relied on since it left true ground.
    pub top_cm: f64,
}

/// A way up what the body has met.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// The level way that leads to the tread.
    way: DVec2,
    pub tread: Tread,
    /// The height just past the touch.
    edge_cm: f64,
    /// How steeply it goes on from there, as a rise for each centimetre. It is 0 on a tread.
    slope: f64,
    pub tread_cm: f64,
}

impl Step {
    /// The stance on this step's face, for a body that was on `before`.
    pub fn stance(&self, before: Option<Kerb>) -> Stance {
        let top_cm = before.map_or(self.tread_cm, |kerb| kerb.top_cm.max(self.tread_cm));
        Stance::Kerb(Kerb { way: self.way, top_cm })
    }

    /// Whether the tread begins right at the edge, with no steep face before it.
    pub fn is_sheer(&self) -> bool {
        self.slope == 0.0
    }

    /// How high the feet must be to go this much further in.
    pub fn height_cm(&self, advance_cm: f64) -> f64 {
        (self.edge_cm + self.slope * advance_cm).min(self.tread_cm.max(self.edge_cm))
    }
}

/// Why there is no way up.
#[derive(Clone, Copy, Debug)]
pub(super) enum NoStep {
    /// The face goes on past the step height, or there is nothing to stand on.
    NoTop,
    /// This ledge is within the step height, but only this deep.
    NoTread(PartId, f64),
}

/// The foot of a face, as the body finds it.
#[derive(Clone, Copy)]
struct Edge {
    normal: DVec3,
    /// The level way straight in.
    into: DVec2,
    /// How far that way the sole must go to be over it.
    distance_cm: f64,
}

/// Where a search for a step begins.
pub(super) struct StepSearch<'a> {
    pub world: &'a World,
    pub gait: &'a Gait,
    pub feet: DVec3,
    /// The height of the last true ground, which the tread must be within a step of.
    pub footing_cm: f64,
    /// The step that the body is on already, if it is.
    pub kerb: Option<Kerb>,
}

impl StepSearch<'_> {
    /// Looks up and over the face of `hit` for a tread of walkable ground.
    ///
    /// It looks straight in, and then along `way`: beside a wall or over a sloping edge, the way up is aslant.
    pub fn find(&self, hit: &Hit, way: DVec2) -> Result<Step, NoStep> {
        let edge = self.edge_of(hit).ok_or(NoStep::NoTop)?;
        match self.look(edge, edge.into, Tread::Ground) {
            Err(NoStep::NoTop) => self.look_aslant(edge, way, Tread::Ground).ok_or(NoStep::NoTop),
            // A ledge that is too shallow gets no deeper for being met aslant.
            found => found,
        }
    }

    /// Looks along `way`, up and over the face of `hit`, for a crease to stand in.
    pub fn find_crease(&self, hit: &Hit, way: DVec2) -> Option<Step> {
        self.look_aslant(self.edge_of(hit)?, way, Tread::Crease)
    }

    /// Where the sole would go onto the face of `hit`. Nothing if that overhangs or is a wall.
    fn edge_of(&self, hit: &Hit) -> Option<Edge> {
        let flat = hit.normal.truncate();
        let into = -flat.try_normalize().filter(|_| hit.normal.z > -WALL_Z)?;
        let gap_cm = self.world.gap_cm(hit.part, &body_at(self.feet), hit.normal).max(0.0) / flat.length();
        let is_wall = hit.normal.z <= WALL_Z && self.is_wall(hit, into, gap_cm);
        (!is_wall).then_some(Edge { normal: hit.normal, into, distance_cm: gap_cm + BITE_CM })
    }

    /// Looks along `way`, and then along the way that has led to a tread before.
    fn look_aslant(&self, edge: Edge, way: DVec2, tread: Tread) -> Option<Step> {
        let ways = [way.normalize_or_zero()].into_iter().chain(self.kerb.map(|kerb| kerb.way));
        let mut ways = ways.filter(|way| way.dot(edge.into) > LEAST_WAY_DOT);
        ways.find_map(|way| self.look(edge, way, tread).ok())
    }

    /// The height that no tread may be above.
    fn limit_cm(&self) -> f64 {
        self.footing_cm + self.gait.max_step_cm + HEIGHT_TOLERANCE_CM
    }

    /// Whether an upright face is met above the step height too. Most faces that are met are such walls.
    fn is_wall(&self, hit: &Hit, into: DVec2, gap_cm: f64) -> bool {
        let body = body_at(self.feet);
        let above_step = body.spanning(self.limit_cm(), body.top().max(self.limit_cm() + 1.0));
        let length_cm = gap_cm + HEIGHT_TOLERANCE_CM;
        let delta = into.extend(0.0) * length_cm;
        let is_met = |above: Hit| above.touch_cm < length_cm && opposes(&above, into);
        // Its own piece mostly shows that. In a level the same face may go on in another.
        let is_same_face = |above: Hit| is_met(above) && above.normal.dot(hit.normal) > ONE_FACE_DOT;
        self.world.sweep_part(hit.part, &above_step, delta).is_some_and(is_met)
            || self.world.sweep(&self.sole_probe(), delta, Layers::Fixed).any(is_same_face)
    }

    /// The footprint of the body, held at the greatest height of a tread.
    fn sole_probe(&self) -> Probe {
        body_at(self.feet).spanning(self.limit_cm(), self.limit_cm() + 1.0)
    }

    /// Whether the sole rests only on more of the ground that the feet are on, and not on what was met.
    fn is_same_ground(&self, edge: Edge, sole: &Sole, rest: &Support) -> bool {
        let from_feet = sole.probe.centre.with_z(rest.height_cm) - self.feet;
        let is_other_face = rest.normal.dot(edge.normal) < OTHER_FACE_DOT;
        let is_under_feet = || {
            let ground = self.world.sweep(&body_at(self.feet), DVec3::NEG_Z * SEAM_CM, Layers::Fixed).first();
            ground.is_some_and(|ground| ground.normal.distance(rest.normal) < NORMAL_ROUNDING)
        };
        is_other_face && rest.normal.dot(from_feet) < GRAZE_CM / 2.0 && is_under_feet()
    }

    /// Carries the sole along `way` over the edge, and on until it has a tread.
    fn look(&self, edge: Edge, way: DVec2, tread: Tread) -> Result<Step, NoStep> {
        let mut advance_cm = edge.distance_cm / way.dot(edge.into);
        let mut sole = Sole { probe: self.sole_probe(), way };
        let mut first_rest = None;
        let mut last_steep = None::<Support>;
        let mut no_step = NoStep::NoTop;
        for _ in 0..Sole::MAX_RESTS {
            if !sole.advance(self.world, self.gait, advance_cm) {
                break;
            }
            let Some(rest) = sole.rest(self.world, self.feet.z) else { break };
            if first_rest.is_none() && self.is_same_ground(edge, &sole, &rest) {
                break;
            }
            let is_walkable = self.gait.is_walkable(rest.normal);
            let at_edge = *first_rest.get_or_insert(rest);
            let slope = if self.gait.is_walkable(at_edge.normal) { 0.0 } else { slope_of(at_edge.normal) };
            let step = Step { way, tread, edge_cm: at_edge.height_cm, slope, tread_cm: rest.height_cm };
            match (tread, is_walkable) {
                // True ground is for the search for a tread to judge.
                (Tread::Crease, true) => break,
                (Tread::Crease, false) if self.slips_into_crease(&sole, &rest) => return Ok(step),
                (_, false) if !sole.is_rising(&rest) => break,
                (_, false) => {
                    advance_cm = rest.stride_toward(self.limit_cm());
                    last_steep = Some(rest);
                }
                (Tread::Ground, true) => {
                    let to_crest_cm =
                        |steep: Support| (rest.height_cm - steep.height_cm) / slope_of(steep.normal);
                    let past_edge_cm =
                        last_steep.take().map_or(BITE_CM, |steep| advance_cm - to_crest_cm(steep));
                    let Some(room_cm) = self.room_if_too_shallow_cm(&sole, &rest, past_edge_cm) else {
                        return Ok(step);
                    };
                    // Too shallow: go on past its end, since the next ledge may still be within a step.
                    advance_cm = room_cm + BITE_CM;
                    no_step = NoStep::NoTread(rest.part, past_edge_cm + room_cm);
                }
            }
        }
        Err(no_step)
    }

    /// How far a sole that is `past_edge_cm` onto a tread can go on, if that leaves the tread too shallow.
    fn room_if_too_shallow_cm(&self, sole: &Sole, rest: &Support, past_edge_cm: f64) -> Option<f64> {
        // A tread is judged once, or a climb could be begun and then not be finished.
        if self.kerb.is_some() || rest.height_cm - self.footing_cm <= SEAM_CM {
            return None;
        }
        let needed_cm = self.gait.min_tread_cm - past_edge_cm - HEIGHT_TOLERANCE_CM;
        let on_tread = sole.probe.spanning(rest.height_cm, sole.probe.top());
        self.gait.facing(self.world, &on_tread, sole.way, needed_cm).map(|next| next.touch_cm.max(0.0))
    }

    /// Whether a body that is put down on this steep face ends in a gentle crease above the feet.
    fn slips_into_crease(&self, sole: &Sole, rest: &Support) -> bool {
        let mut trial = Walker::at_rest(sole.probe.centre.with_z(rest.height_cm));
        if !self.world.separations(&trial.body(), -HEIGHT_TOLERANCE_CM, Layers::Fixed).is_empty() {
            return false;
        }
        trial.descend(self.world, self.gait, rest.height_cm - self.feet.z, &mut ());
        trial.stance.is_in_crease(self.gait) && trial.feet.z > self.feet.z + SEAM_CM
    }
}
