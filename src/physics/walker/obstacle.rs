//! Saying what has stopped the body, where that is anything but a plain wall.

use super::step::NoStep;
use super::{BODY_CEILING_Z, BODY_HEIGHT_CM, WALL_Z, Walker, body_at};
use crate::physics::{Gait, HEIGHT_TOLERANCE_CM, Hit, PartId, SEAM_CM, SKIN_CM, World};
use glam::DVec3;

/// Why the body did not go on over a face.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    Face(NoStep),
    /// A step had this part above it, and lacked this much room.
    Ceiling(PartId, f64),
    /// The load had no room to rise, and says so itself.
    Load,
    Prop,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stopper {
    pub hit: Hit,
    pub cause: Cause,
    /// Where the feet were, which may be up on a step.
    pub feet: DVec3,
}

/// What has stopped the body, with the number that decided it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    HighStep { height_cm: f64 },
    NarrowTread { depth_cm: f64 },
    SteepSlope { slope_deg: f64 },
    LowCeiling { headroom_cm: f64 },
    PinnedProp,
}

impl Walker {
    /// What stopped the body on the last tick, each with the part that is to blame.
    pub fn obstacles(&self, world: &World, gait: &Gait) -> impl Iterator<Item = (PartId, Obstacle)> {
        self.stoppers.iter().filter_map(|Stopper { hit, cause, feet }| match *cause {
            Cause::Prop => Some((hit.part, Obstacle::PinnedProp)),
            Cause::Load => None,
            Cause::Ceiling(part, lack_cm) => {
                Some((part, Obstacle::LowCeiling { headroom_cm: BODY_HEIGHT_CM - lack_cm }))
            }
            Cause::Face(NoStep::NoTread(part, depth_cm)) if hit.normal.z <= WALL_Z => {
                Some((part, Obstacle::NarrowTread { depth_cm }))
            }
            Cause::Face(_) => Some((hit.part, self.describe_face(world, gait, hit, *feet)?)),
        })
    }

    fn describe_face(&self, world: &World, gait: &Gait, hit: &Hit, feet: DVec3) -> Option<Obstacle> {
        if hit.normal.z < BODY_CEILING_Z {
            return Some(Obstacle::LowCeiling { headroom_cm: BODY_HEIGHT_CM });
        }
        if hit.normal.z > WALL_Z {
            return Some(Obstacle::SteepSlope { slope_deg: libm::acos(hit.normal.z).to_degrees() });
        }
        let (feet_cm, into) = (feet.z, -hit.normal.truncate().normalize_or_zero());
        // A wall may be built of pieces, so the world is asked whether it goes on above or below this one.
        let is_open = |low_cm: f64, high_cm: f64, depth_cm: f64| {
            let slab = body_at(feet)
                .spanning(feet_cm + low_cm + HEIGHT_TOLERANCE_CM, feet_cm + high_cm - HEIGHT_TOLERANCE_CM);
            gait.facing(world, &slab, into, SKIN_CM + depth_cm).is_none()
        };
        let (bottom_cm, top_cm) = (world.heights_of(hit.part)[0] - feet_cm, world.top_of(hit.part) - feet_cm);
        let is_low = top_cm < BODY_HEIGHT_CM && bottom_cm < BODY_HEIGHT_CM / 2.0;
        if is_low
            && top_cm > gait.max_step_cm
            && self.is_grounded()
            && is_open(top_cm, BODY_HEIGHT_CM, SEAM_CM)
        {
            Some(Obstacle::HighStep { height_cm: top_cm })
        } else if !is_low && bottom_cm > gait.max_step_cm + 1.0 && is_open(gait.max_step_cm, bottom_cm, 10.0)
        {
            Some(Obstacle::LowCeiling { headroom_cm: bottom_cm })
        } else {
            None
        }
    }
}
