//! Falling, and sliding down what is too steep.

use super::planes::{Planes, Role};
use super::{Load, Stance, Walker};
use crate::physics::{GRAVITY_CM_S2, Gait, World};
use glam::DVec2;

const TERMINAL_FALL_CM_S: f64 = 4000.0;
const MAX_MOVES: usize = 8;

impl Walker {
    /// Falls for this long, or until it stands.
    pub(super) fn fall(&mut self, world: &World, gait: &Gait, dt_sec: f64, load: &mut impl Load) {
        let fall_cm_s = (self.fall_cm_s + GRAVITY_CM_S2 * dt_sec).min(TERMINAL_FALL_CM_S);
        let (fall_cm, start_cm) = (self.fall_cm_s.midpoint(fall_cm_s) * dt_sec, self.feet.z);
        self.descend(world, gait, fall_cm, load);
        let is_held_up = start_cm - self.feet.z < 1e-9;
        self.fall_cm_s = if self.is_grounded() || is_held_up { 0.0 } else { fall_cm_s };
    }

    /// Goes straight down, and says whether the load let it go all the way.
    pub(super) fn drop_by(&mut self, world: &World, drop_cm: f64, load: &mut impl Load) -> bool {
        let allowed_cm = if drop_cm > 1e-9 { load.sink(world, self.feet, drop_cm) } else { drop_cm };
        self.feet.z -= allowed_cm;
        allowed_cm >= drop_cm
    }

    pub(super) fn stand(&mut self, stance: Stance) {
        if !matches!(stance, Stance::Kerb(_)) {
            self.footing_cm = self.feet.z;
        }
        self.stance = stance;
        self.fall_cm_s = 0.0;
    }

    /// Goes down by `drop_cm` or until it stands, by the steepest way that the faces it meets leave.
    pub(super) fn descend(&mut self, world: &World, gait: &Gait, drop_cm: f64, load: &mut impl Load) {
        let (mut planes, lowest_cm) = (Planes::default(), self.feet.z - drop_cm);
        self.stance = Stance::Airborne;
        for _ in 0..MAX_MOVES {
            let Some(way) = planes.way_down(gait) else {
                return self.stand(Stance::Wedged(planes.at_body().collect()));
            };
            let (start, motion) = (self.feet, way * (self.feet.z - lowest_cm));
            if motion.z > -1e-9 {
                return;
            }
            let (hit, block) = if way.truncate() == DVec2::ZERO {
                let hit = self.sweep(world, motion);
                if !self.drop_by(world, hit.map_or(-motion.z, |hit| hit.free_cm), load) {
                    return;
                }
                (hit, None)
            } else {
                let (_, hit, block) = self.move_along(world, motion, load);
                (hit, block)
            };
            planes.follow(self.feet - start);
            match (hit, block) {
                (Some(hit), _) if gait.is_walkable(hit.normal) => {
                    return self.stand(Stance::Ground(hit.normal));
                }
                (Some(hit), _) => planes.add(hit.normal, Role::Steep),
                (_, Some(block)) => planes.add(block.normal, Role::Load),
                (None, None) => return,
            }
        }
    }
}
