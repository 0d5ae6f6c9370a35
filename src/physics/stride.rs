//! One straight move of the walker's body over the ground.
//!
//! Only the body above step height is swept. The feet then rest on the highest thing under the
//! flat sole, which makes the step height exact at any speed and tick rate.

use super::queries::Support;
use super::walker::body_at;
use super::{HEIGHT_TOLERANCE_CM, Hit, Layers, PartId, World};
use glam::{DVec2, DVec3};

/// What the walker can climb.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gait {
    pub max_step_cm: f64,
    pub walkable_deg: f64,
    walkable_cos: f64,
    walkable_tan: f64,
}

/// Where a move ends, and the wall that ended it early.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    /// Never lower than the start: going down is left to the end of the tick.
    pub feet: DVec3,
    pub wall: Option<Hit>,
    /// What the feet rose onto.
    pub climbed: Option<PartId>,
}

impl Gait {
    pub fn new(max_step_cm: f64, walkable_deg: f64) -> Self {
        let walkable_rad = walkable_deg.to_radians();
        Self { max_step_cm, walkable_deg, walkable_cos: walkable_rad.cos(), walkable_tan: walkable_rad.tan() }
    }

    pub fn is_walkable(&self, normal: DVec3) -> bool {
        normal.z >= self.walkable_cos - 1e-9
    }

    /// The most that a walkable slope rises or falls over this distance.
    pub(super) fn slope_cm(&self, distance_cm: f64) -> f64 {
        distance_cm * self.walkable_tan
    }

    /// A steep face within a step of its top is a bevelled kerb, not a cliff.
    pub(super) fn can_stand(&self, world: &World, support: &Support, feet_cm: f64) -> bool {
        self.is_walkable(support.normal)
            || world.top_of(support.part) - feet_cm <= self.max_step_cm + HEIGHT_TOLERANCE_CM
    }

    /// The highest thing under the sole, from `rise_cm` above the feet to `drop_cm` below.
    pub(super) fn ground(&self, world: &World, feet: DVec3, rise_cm: f64, drop_cm: f64) -> Option<Support> {
        let start_cm = rise_cm + 2.0 * HEIGHT_TOLERANCE_CM;
        let sole = body_at(feet).spanning(feet.z + start_cm, feet.z + start_cm + 1.0);
        // A prop is pushed rather than climbed, but it bears whoever lands on it.
        let bears = |support: &Support| !world.is_loose(support.part) || support.height_cm <= feet.z + 0.5;
        world.highest_support(&sole, start_cm + drop_cm, Layers::All, bears)
    }

    /// `walls` are parts that stop the whole body, feet included; more are added as they are found.
    pub(super) fn stride(&self, world: &World, feet: DVec3, delta: DVec2, walls: &mut Vec<PartId>) -> Stride {
        let (body, motion) = (body_at(feet), delta.extend(0.0));
        let above_step = body.spanning(feet.z + self.max_step_cm + HEIGHT_TOLERANCE_CM, body.top());
        let mut hits = world.sweep(&above_step, motion, Layers::Fixed);
        hits.retain(|hit| !self.is_walkable(hit.normal));
        hits.extend(world.sweep(&body.spanning(feet.z + 1.0, body.top()), motion, Layers::Loose));
        hits.extend(walls.iter().filter_map(|part| world.sweep_part(*part, &body, motion)));
        loop {
            let wall = hits.iter().copied().min_by(|a, b| a.free_cm.total_cmp(&b.free_cm));
            let travel_cm = wall.map_or(delta.length(), |wall| wall.free_cm);
            let end = feet + motion.normalize_or_zero() * travel_cm;
            let rise_cm = self.max_step_cm + self.slope_cm(travel_cm);
            let higher = |support: &Support| support.height_cm > feet.z + 1e-6;
            let Some(support) = self.ground(world, end, rise_cm, 0.0).filter(higher) else {
                return Stride { feet: end, wall, climbed: None };
            };
            let rise = DVec3::Z * (support.height_cm - feet.z);
            let overhead =
                world.sweep(&body_at(end).spanning(body.top() - 1.0, body.top()), rise, Layers::Fixed);
            let has_headroom = overhead.iter().all(|hit| hit.touch_cm >= rise.z - HEIGHT_TOLERANCE_CM);
            if has_headroom && self.can_stand(world, &support, feet.z) {
                return Stride { feet: end + rise, wall, climbed: Some(support.part) };
            }
            let hit = world.sweep_part(support.part, &body, motion);
            if walls.contains(&support.part) || hit.is_none() {
                // It is no nearer than it was, so this move is not what would climb it.
                return Stride { feet: end, wall, climbed: None };
            }
            walls.push(support.part);
            hits.extend(hit);
        }
    }
}
