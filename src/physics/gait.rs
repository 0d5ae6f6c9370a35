//! What the walker can climb, and the search for a step's tread.

use super::walker::{BODY_RADIUS_CM, body_at};
use super::{HEIGHT_TOLERANCE_CM, Hit, Layers, PartId, Probe, SEAM_CM, World};
use glam::{DVec2, DVec3};

/// How far the sole reaches over an edge to find what is on top.
const BITE_CM: f64 = 0.05;
/// Two faces whose ways agree this well are one behind the other.
const SAME_WAY_DOT: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gait {
    pub max_step_cm: f64,
    pub min_tread_cm: f64,
    pub walkable_deg: f64,
    walkable_cos: f64,
    walkable_tan: f64,
}

/// A way up what the body has met.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// The height just past the touch.
    edge_cm: f64,
    /// How steeply it goes on from there, as a rise for each centimetre. It is 0 on a tread.
    slope: f64,
    tread_cm: f64,
}

impl Step {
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

/// A plane's rise for each centimetre.
pub(super) fn slope_of(normal: DVec3) -> f64 {
    normal.truncate().length() / normal.z.max(1e-9)
}

impl Gait {
    pub fn new(max_step_cm: f64, min_tread_cm: f64, walkable_deg: f64) -> Self {
        // A hundredth of a degree covers the rounding in a level's corners.
        let limit_rad = (walkable_deg + 0.01).to_radians();
        Self {
            max_step_cm,
            min_tread_cm,
            walkable_deg,
            walkable_cos: limit_rad.cos(),
            walkable_tan: limit_rad.tan(),
        }
    }

    pub fn is_walkable(&self, normal: DVec3) -> bool {
        normal.z >= self.walkable_cos
    }

    /// Whether a line, such as the crease of a valley, is no steeper than walkable ground.
    pub(super) fn is_gentle(&self, along: DVec3) -> bool {
        along.z.abs() <= self.slope_cm(along.truncate().length())
    }

    /// The most that a walkable slope rises or falls over this distance.
    pub(super) fn slope_cm(&self, distance_cm: f64) -> f64 {
        distance_cm * self.walkable_tan
    }

    /// The first face that opposes a level move of the probe squarely, and is no ground. A wall at the side is neither.
    pub fn facing(&self, world: &World, probe: &Probe, into: DVec2, length_cm: f64) -> Option<Hit> {
        let opposes = |hit: &Hit| hit.normal.truncate().normalize_or_zero().dot(into) < -SAME_WAY_DOT;
        let mut hits = world.sweep_visible(probe, into.extend(0.0) * length_cm.max(0.0));
        hits.find(|hit| hit.touch_cm < length_cm && !self.is_walkable(hit.normal) && opposes(hit))
    }

    /// Looks up and over a face for a tread within a step of `footing_cm`, the last true ground.
    ///
    /// It asks only where the sole would rest, and never which body a face belongs to. So a bevel, a
    /// moulding and a heap of boxes are each one step if their tread is low enough.
    pub(super) fn find_step(
        &self,
        world: &World,
        feet: DVec3,
        footing_cm: f64,
        hit: &Hit,
    ) -> Result<Step, NoStep> {
        let limit_cm = footing_cm + self.max_step_cm + HEIGHT_TOLERANCE_CM;
        let (flat, [bottom_cm, top_cm]) = (hit.normal.truncate(), world.heights_of(hit.part));
        let into = -flat
            .try_normalize()
            .filter(|_| hit.normal.z > -0.05 && bottom_cm < limit_cm)
            .ok_or(NoStep::NoTop)?;
        let gap_cm = world.gap_cm(hit.part, &body_at(feet), hit.normal).max(0.0) / flat.length();
        let slab = |advance_cm: f64, low_cm: f64| {
            let foot = (feet.truncate() + into * advance_cm).extend(low_cm);
            Probe::cylinder(foot, BODY_RADIUS_CM, limit_cm + 1.0 - low_cm)
        };
        // Most faces that are met are walls, which their own piece shows.
        let run = into.extend(0.0) * (gap_cm + BITE_CM + (limit_cm - feet.z) / slope_of(hit.normal));
        let goes_on = |above: Hit| above.normal.dot(hit.normal) > 0.999 && above.touch_cm < run.length();
        if top_cm > limit_cm + HEIGHT_TOLERANCE_CM
            && world.sweep_part(hit.part, &slab(0.0, limit_cm), run).is_some_and(goes_on)
        {
            return Err(NoStep::NoTop);
        }

        let (mut from_cm, mut to_cm, mut first, mut refusal) = (0.0, gap_cm + BITE_CM, None, NoStep::NoTop);
        for _ in 0..24 {
            if self.facing(world, &slab(from_cm, limit_cm), into, to_cm - from_cm).is_some() {
                break;
            }
            let sole = slab(to_cm, limit_cm);
            let is_under = |height_cm| height_cm > feet.z + 1e-6 && height_cm <= limit_cm;
            let Some(rest) = world
                .highest_support(&sole, limit_cm - feet.z, Layers::Fixed, |rest| is_under(rest.height_cm))
            else {
                break;
            };
            let slope = if self.is_walkable(rest.normal) { 0.0 } else { slope_of(rest.normal) };
            let (edge_cm, edge_slope) = *first.get_or_insert((rest.height_cm, slope));
            from_cm = to_cm;
            if slope > 0.0 {
                to_cm += rest.stride_toward(limit_cm);
                continue;
            }
            let needed_cm = if rest.height_cm - footing_cm <= SEAM_CM {
                0.0
            } else {
                self.min_tread_cm - BITE_CM - HEIGHT_TOLERANCE_CM
            };
            let Some(next) = self.facing(world, &slab(to_cm, rest.height_cm), into, needed_cm) else {
                return Ok(Step { edge_cm, slope: edge_slope, tread_cm: rest.height_cm });
            };
            refusal = NoStep::NoTread(rest.part, next.touch_cm.max(0.0) + BITE_CM);
            to_cm += next.touch_cm.max(0.0) + BITE_CM;
        }
        Err(refusal)
    }
}
