//! A body that walks: slides along walls, climbs steps, follows the ground and falls.
//!
//! Every move is a sweep of the whole body along the way that it really goes, so nothing is entered.

mod fall;
mod ground;
mod leap;
mod load;
mod obstacle;
mod planes;
mod slide;
mod step;

pub(crate) use load::{Block, Hold, Load, Stop};
pub(crate) use obstacle::Obstacle;

use super::{Few, Gait, HEIGHT_TOLERANCE_CM, Hit, Layers, Probe, SKIN_CM, World};
use glam::{DVec2, DVec3};
use obstacle::Stopper;
use step::Kerb;

pub(crate) const BODY_HEIGHT_CM: f64 = 176.0;
pub(crate) const BODY_RADIUS_CM: f64 = 34.0;

const MAX_SPEED_CM_S: f64 = 5000.0;
/// Less than the body's radius, so that no gap is passed unseen.
const MAX_STRIDE_CM: f64 = 25.0;
/// A face whose normal rises less than this is a wall, and the body keeps its skin from it.
const WALL_Z: f64 = 0.05;
/// A face whose normal falls more than this is over the body, and no leaning wall.
const BODY_CEILING_Z: f64 = -0.3;

pub(super) fn body_at(feet: DVec3) -> Probe {
    Probe::cylinder(feet, BODY_RADIUS_CM, BODY_HEIGHT_CM)
}

/// What the body stands on.
#[derive(Clone, Debug, PartialEq)]
enum Stance {
    Airborne,
    /// Walkable ground, by its normal.
    Ground(DVec3),
    /// The steep face of a step, or the air just before one.
    Kerb(Kerb),
    /// Faces that are each too steep, but hold the body between them.
    Wedged(Few<DVec3>),
}

impl Stance {
    fn kerb(&self) -> Option<Kerb> {
        if let Self::Kerb(kerb) = self { Some(*kerb) } else { None }
    }

    /// Whether it is wedged in a crease that can be walked along.
    fn is_in_crease(&self, gait: &Gait) -> bool {
        let Self::Wedged(normals) = self else { return false };
        normals.iter().any(|a| normals.iter().any(|b| planes::is_walkable_crease(gait, *a, *b)))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Walker {
    pub feet: DVec3,
    pub velocity_cm_s: DVec2,
    stance: Stance,
    /// The height of the last true ground, which a step is measured from.
    footing_cm: f64,
    fall_cm_s: f64,
    /// Whether it has walked off the ground on this tick, though it may have landed again.
    has_left_ground: bool,
    /// The speed that bounces have added on this tick.
    bounce_cm_s: DVec2,
    /// What stopped the body itself on the last tick.
    stoppers: Few<Stopper>,
}

impl Walker {
    /// At rest, and moved by the shortest way out of anything fixed that it starts in.
    pub fn spawn(world: &World, gait: &Gait, mut feet: DVec3) -> Self {
        let step_cm = gait.max_step_cm + HEIGHT_TOLERANCE_CM;
        let above_step = |feet: DVec3| body_at(feet).spanning(feet.z + step_cm, feet.z + BODY_HEIGHT_CM);
        for _ in 0..8 {
            let Some(&overlap) = world.separations(&above_step(feet), 0.0, Layers::Fixed).first() else {
                break;
            };
            feet += overlap.normal * (SKIN_CM - overlap.gap_cm);
        }
        let ground =
            world.highest_support(&above_step(feet), step_cm + HEIGHT_TOLERANCE_CM, Layers::All, |rest| {
                !world.is_loose(rest.part) || rest.height_cm <= feet.z + 0.5
            });
        let feet = ground.map_or(feet, |ground| feet.with_z(ground.height_cm));
        let normal = ground.map(|ground| ground.normal).filter(|normal| gait.is_walkable(*normal));
        Self { stance: normal.map_or(Stance::Airborne, Stance::Ground), ..Self::at_rest(feet) }
    }

    /// A body that has been let go in the air.
    fn at_rest(feet: DVec3) -> Self {
        Self {
            feet,
            velocity_cm_s: DVec2::ZERO,
            stance: Stance::Airborne,
            footing_cm: feet.z,
            fall_cm_s: 0.0,
            has_left_ground: false,
            bounce_cm_s: DVec2::ZERO,
            stoppers: Few::new(),
        }
    }

    pub fn body(&self) -> Probe {
        body_at(self.feet)
    }

    pub fn is_grounded(&self) -> bool {
        self.stance != Stance::Airborne
    }

    /// Whether it is in the air, or has had a fall so short that it began and ended on this tick.
    pub fn is_falling(&self) -> bool {
        !self.is_grounded() || self.has_left_ground
    }

    /// Puts the feet somewhere, for a move that is not walking.
    pub fn place(&mut self, feet: DVec3) {
        self.feet = feet;
        self.stoppers.clear();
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
        // A tick moves at the speed that it ends with, which cuts a bounce short by half a tick of its
        // first speed. Making that up lets it carry equally far at every tick rate.
        let mut owed = std::mem::take(&mut self.bounce_cm_s) * dt_sec / 2.0;
        self.stoppers.clear();
        self.has_left_ground = false;
        for _ in 0..strides as usize {
            let was_grounded = self.is_grounded();
            self.slide(world, gait, self.velocity_cm_s * stride_sec + std::mem::take(&mut owed), load);
            if !self.is_grounded() {
                self.has_left_ground |= was_grounded;
                self.fall(world, gait, stride_sec, load);
            }
        }
    }

    /// Loses its speed into a wall, and gets `share` of it back.
    pub fn rebound(&mut self, normal: DVec2, share: f64) {
        let into_cm_s = (-self.velocity_cm_s.dot(normal)).max(0.0);
        // A share over 1 between two walls would grow without end.
        self.velocity_cm_s =
            (self.velocity_cm_s + normal * into_cm_s * (1.0 + share)).clamp_length_max(MAX_SPEED_CM_S);
    }

    /// The first thing in the body's way. Its `free_cm` keeps no skin from a face that can bear the body.
    fn sweep(&self, world: &World, motion: DVec3) -> Option<Hit> {
        let length_cm = motion.length();
        world.sweep(&self.body(), motion, Layers::All).find_map(|mut hit| {
            if world.is_loose(hit.part) {
                // A prop bears whoever lands on it, and is otherwise pushed and not climbed.
                let is_under = world.heights_of(hit.part)[1] <= self.feet.z + 1.0 || hit.normal.z > 0.99;
                let is_landing = motion.truncate() == DVec2::ZERO && hit.touch_cm > -0.5;
                if !is_landing {
                    hit.normal = hit
                        .normal
                        .with_z(0.0)
                        .try_normalize()
                        .filter(|flat| !is_under && flat.dot(motion) < 0.0)?;
                }
            }
            // A ceiling can be walked under from the side with no skin, so none is kept on the way back.
            let walks_under = self.is_grounded() && hit.normal.z < BODY_CEILING_Z;
            if hit.normal.z > WALL_Z || walks_under {
                hit.free_cm = hit.touch_cm.max(0.0);
            }
            (hit.free_cm < length_cm).then_some(hit)
        })
    }
}
