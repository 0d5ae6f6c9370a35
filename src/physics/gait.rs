//! What the walker can climb.

use super::{Hit, Probe, World};
use glam::{DVec2, DVec3};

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

/// A plane's rise for each centimetre.
pub(crate) fn slope_of(normal: DVec3) -> f64 {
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
            walkable_cos: libm::cos(limit_rad),
            walkable_tan: libm::tan(limit_rad),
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
        let mut hits = world.sweep_visible(probe, into.extend(0.0) * length_cm.max(0.0));
        hits.find(|hit| hit.touch_cm < length_cm && !self.is_walkable(hit.normal) && opposes(hit, into))
    }
}

/// Whether a face stands squarely in the way of a level move, and is no wall at its side.
pub(super) fn opposes(hit: &Hit, into: DVec2) -> bool {
    hit.normal.truncate().normalize_or_zero().dot(into) < -SAME_WAY_DOT
}
