//! A body that walks: slides along walls, climbs steps, follows the ground and falls.

use super::{GRAVITY_CM_S2, Gait, HEIGHT_TOLERANCE_CM, Layers, Probe, SKIN_CM, World};
use glam::{DVec2, DVec3};

pub(crate) const BODY_HEIGHT_CM: f64 = 176.0;
pub(crate) const BODY_RADIUS_CM: f64 = 34.0;

const MAX_SPEED_CM_S: f64 = 5000.0;
const TERMINAL_FALL_CM_S: f64 = 4000.0;
/// Less than the body's radius, so that no step or gap is passed unseen.
const MAX_STRIDE_CM: f64 = 25.0;
const MAX_SLIDES: usize = 6;

pub(super) fn body_at(feet: DVec3) -> Probe {
    Probe::cylinder(feet, BODY_RADIUS_CM, BODY_HEIGHT_CM)
}

/// What a blocked move does to the walker's velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    /// The speed into the obstacle is lost, and this share of it comes back.
    Rebound(f64),
    /// The obstacle is about to clear: the walker keeps its speed.
    Wait,
}

/// Where a load stops a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub free_cm: f64,
    pub normal: DVec3,
    /// Whether rising onto a step could clear it.
    pub yields_to_rise: bool,
}

/// Something that moves with the walker and can stop it. Each method's default carries nothing.
pub(crate) trait Load {
    /// The first thing in the load's way. Nothing has happened until [`Self::on_block`].
    fn sweep(&mut self, _world: &World, _feet: DVec3, _delta: DVec2) -> Option<Block> {
        None
    }

    /// The block last returned by [`Self::sweep`] has stopped the walker.
    fn on_block(&mut self, _world: &World, _velocity_cm_s: DVec2) -> Stop {
        Stop::Rebound(0.0)
    }

    /// Follows the feet up from `feet`, or says that there is no room to.
    fn rise(&mut self, _world: &World, _feet: DVec3, _rise_cm: f64) -> bool {
        true
    }

    /// Follows the feet down from `feet`, and says how far they may go.
    fn sink(&mut self, _world: &World, _feet: DVec3, drop_cm: f64) -> f64 {
        drop_cm
    }
}

impl Load for () {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Walker {
    pub feet: DVec3,
    pub velocity_cm_s: DVec2,
    pub is_grounded: bool,
    /// What stopped the body itself on the last tick.
    pub stopped_by: Option<super::PartId>,
    fall_cm_s: f64,
}

impl Walker {
    /// At rest, and moved by the shortest way out of anything fixed that it starts in.
    pub fn spawn(world: &World, gait: &Gait, mut feet: DVec3) -> Self {
        for _ in 0..8 {
            let body = body_at(feet);
            let above_step = body.spanning(feet.z + gait.max_step_cm + HEIGHT_TOLERANCE_CM, body.top());
            let Some(&overlap) = world.separations(&above_step, 0.0, Layers::Fixed).first() else {
                break;
            };
            feet += overlap.normal * (SKIN_CM - overlap.gap_cm);
        }
        let ground = gait.ground(world, feet, gait.max_step_cm, HEIGHT_TOLERANCE_CM);
        Self {
            feet: ground.map_or(feet, |ground| feet.with_z(ground.height_cm)),
            velocity_cm_s: DVec2::ZERO,
            is_grounded: ground.is_some(),
            stopped_by: None,
            fall_cm_s: 0.0,
        }
    }

    pub fn body(&self) -> Probe {
        body_at(self.feet)
    }

    /// Shoves the props in this tick's way. The world steps between this and [`Self::advance`].
    pub fn push_props(&self, world: &mut World, dt_sec: f64) {
        let body = self.body();
        world.push_props(&body.spanning(self.feet.z + 1.0, body.top()), self.velocity_cm_s, dt_sec);
    }

    /// Moves by one tick of its velocity.
    pub fn advance(&mut self, world: &World, gait: &Gait, dt_sec: f64, load: &mut impl Load) {
        let strides = (self.velocity_cm_s.length() * dt_sec / MAX_STRIDE_CM).ceil().max(1.0);
        let stride_sec = dt_sec / strides;
        self.stopped_by = None;
        for _ in 0..strides as usize {
            let delta = self.velocity_cm_s * stride_sec;
            self.slide(world, gait, delta, load);
            self.descend(world, gait, delta.length(), stride_sec, load);
        }
    }

    /// Loses its speed into a wall, and gets `share` of it back.
    pub fn rebound(&mut self, normal: DVec2, share: f64) {
        let into_cm_s = (-self.velocity_cm_s.dot(normal)).max(0.0);
        // A share over 1 between two walls would grow without end.
        self.velocity_cm_s =
            (self.velocity_cm_s + normal * into_cm_s * (1.0 + share)).clamp_length_max(MAX_SPEED_CM_S);
    }

    /// Moves sideways and up as far as it can, turning along what it meets.
    pub fn slide(&mut self, world: &World, gait: &Gait, wanted: DVec2, load: &mut impl Load) {
        let (mut left, mut walls) = (wanted, Vec::new());
        let mut last_normal: Option<DVec2> = None;
        for _ in 0..MAX_SLIDES {
            let Some(direction) = left.try_normalize().filter(|_| left.length() > 1e-7) else {
                return;
            };
            let start = self.feet;
            let mut stride = gait.stride(world, start, left, &mut walls);
            // A little further than the body gets, so that the load wins a tie with it.
            let reach_cm = stride.wall.map_or(left.length(), |wall| wall.free_cm + 1e-6);
            let block = load.sweep(world, start, direction * reach_cm);
            if let Some(block) = block {
                stride = gait.stride(world, start, direction * block.free_cm, &mut walls);
            }
            let rise_cm = stride.feet.z - start.z;
            if let Some(step) = stride.climbed
                && !load.rise(world, stride.feet.with_z(start.z), rise_cm)
            {
                walls.push(step);
                continue;
            }
            self.feet = stride.feet;
            left -= (self.feet - start).truncate();

            let has_risen = rise_cm > HEIGHT_TOLERANCE_CM;
            let (normal, stop, give_cm_s) = match (stride.wall, block) {
                (None, None) => return,
                (Some(_), _) if has_risen => continue,
                (_, Some(block)) if has_risen && block.yields_to_rise => continue,
                (Some(wall), _) => (wall.normal, Stop::Rebound(0.0), world.velocity_of(wall.part)),
                (_, Some(block)) => (block.normal, load.on_block(world, self.velocity_cm_s), DVec3::ZERO),
            };
            self.stopped_by = stride.wall.map(|wall| wall.part).or(self.stopped_by);
            let normal = normal.truncate().normalize_or(-direction);
            left -= normal * left.dot(normal).min(0.0);
            if let Stop::Rebound(share) = stop {
                // A prop that is moving away takes only the speed that it cannot keep up with.
                let give_cm_s = normal * give_cm_s.truncate().dot(normal).min(0.0);
                self.velocity_cm_s -= give_cm_s;
                self.rebound(normal, share);
                self.velocity_cm_s += give_cm_s;
            }
            // In a corner, sliding along one wall leads back into the other.
            if let Some(other) = last_normal.replace(normal)
                && left.dot(other) < -1e-9
            {
                if stop == Stop::Rebound(0.0) && self.velocity_cm_s.dot(other) < 0.0 {
                    self.velocity_cm_s = DVec2::ZERO;
                }
                return;
            }
        }
    }

    /// Follows the ground down after a stride of `stride_cm`, or falls.
    fn descend(&mut self, world: &World, gait: &Gait, stride_cm: f64, dt_sec: f64, load: &mut impl Load) {
        let fall_cm_s = (self.fall_cm_s + GRAVITY_CM_S2 * dt_sec).min(TERMINAL_FALL_CM_S);
        let fall_cm = self.fall_cm_s.midpoint(fall_cm_s) * dt_sec;
        let snap_cm = match self.is_grounded {
            true => gait.max_step_cm.max(gait.slope_cm(stride_cm)) + HEIGHT_TOLERANCE_CM,
            false => 0.0,
        };
        let ground = gait.ground(world, self.feet, 0.5, snap_cm.max(fall_cm));
        let below_cm = ground.map_or(f64::INFINITY, |ground| (self.feet.z - ground.height_cm).max(0.0));
        let lands = ground.is_some_and(|ground| gait.can_stand(world, &ground, ground.height_cm));
        let wanted_cm = if lands { below_cm } else { below_cm.min(fall_cm) };
        let drop_cm = if wanted_cm > 1e-9 { load.sink(world, self.feet, wanted_cm) } else { wanted_cm };
        self.feet.z -= drop_cm;
        self.is_grounded = lands && drop_cm >= wanted_cm;
        self.fall_cm_s = if self.is_grounded { 0.0 } else { fall_cm_s };

        // Too steep to stand on: what is left of the fall carries on down the face.
        if let Some(steep) = ground.filter(|_| !lands && below_cm < fall_cm) {
            let (before, flat) = (self.feet, steep.normal.truncate());
            let run_cm = (fall_cm - below_cm) * steep.normal.z / flat.length().max(0.1);
            self.slide(world, gait, flat.normalize_or_zero() * run_cm.min(MAX_STRIDE_CM), load);
            if self.feet == before {
                self.fall_cm_s = 0.0;
            }
        }
    }
}
