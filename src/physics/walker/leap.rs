//! Moves for a mechanic that has its own gravity, such as a jump.

use super::planes::{Planes, Role};
use super::{BODY_CEILING_Z, MAX_STRIDE_CM, Stance, Walker};
use crate::physics::{Gait, PartId, World};
use glam::{DVec2, DVec3};

const MAX_MOVES: usize = 4;

impl Walker {
    /// Moves across by this much. On the ground it keeps to that, and in the air it does not fall.
    pub fn travel(&mut self, world: &World, gait: &Gait, across: DVec2) {
        let strides = (across.length() / MAX_STRIDE_CM).ceil().max(1.0);
        self.stoppers.clear();
        for _ in 0..strides as usize {
            self.slide(world, gait, across / strides, &mut ());
        }
    }

    pub fn leave_ground(&mut self) {
        self.stance = Stance::Airborne;
    }

    /// Leaves the ground and goes up, along any wall that leans over it. Returns what has stopped it, if anything has.
    pub fn rise(&mut self, world: &World, rise_cm: f64) -> Option<PartId> {
        self.leave_ground();
        let (top_cm, mut planes, mut way, mut last) =
            (self.feet.z + rise_cm, Planes::default(), DVec3::Z, None);
        for _ in 0..MAX_MOVES {
            if top_cm - self.feet.z < 1e-9 {
                return None;
            }
            let hit = self.move_along(world, way * (top_cm - self.feet.z) / way.z, &mut ()).1?;
            last = Some(hit.part);
            planes.add(hit.normal, Role::Wall);
            match planes.way_up().filter(|_| hit.normal.z >= BODY_CEILING_Z) {
                Some(along) => way = along,
                None => break,
            }
        }
        last
    }

    /// Goes down by this much, or until it stands.
    pub fn sink(&mut self, world: &World, gait: &Gait, drop_cm: f64) {
        self.descend(world, gait, drop_cm, &mut ());
    }
}
