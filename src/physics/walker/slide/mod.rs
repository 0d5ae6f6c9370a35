//! One stride: over the ground, along what is met, and up steps.

mod climb;
mod settle;

use super::obstacle::{Cause, Stopper};
use super::planes::{Planes, Role};
use super::{Block, Load, MAX_SPEED_CM_S, Stance, Stop, WALL_Z, Walker};
use crate::physics::{Few, Gait, Hit, World};
use climb::{Climb, Refusal};
use glam::{DVec2, DVec3};
use settle::{Mark, Settled};

const MAX_MOVES: usize = 12;
/// A move shorter than this is none.
const STILL_CM: f64 = 1e-6;
/// A move this short is rounding. It is no headway, and where it ends at a face the feet are not put down after it.
const NUDGE_CM: f64 = 1e-3;
/// A stride that ends this near to where it was aimed, as a share of its length, was stopped by nothing.
const ARRIVED_SHARE: f64 = 0.05;

/// A stride in progress.
struct Stride<'a, L> {
    walker: &'a mut Walker,
    world: &'a World,
    gait: &'a Gait,
    load: &'a mut L,
    planes: Planes,
    /// The level move that was asked for.
    asked: DVec2,
    /// What is left of it.
    wish: DVec2,
    /// The velocity before anything was met. Each face is weighed against this and not against what the
    /// last one left, or a body in a wide corner would be thrown from wall to wall.
    velocity_cm_s: DVec2,
    /// The speed that bounces have added in this stride.
    bounce_cm_s: DVec2,
    /// Whether the feet are known to be on what they stand on.
    is_settled: bool,
    /// Set from when the feet are raised for a step until they are put down.
    climb: Option<Climb>,
    /// Set once a climb has been taken back, so that no other begins in this stride.
    is_climb_refused: bool,
    /// Where the feet were last down.
    foothold: Option<Mark>,
    /// Where the body was shifted round a lip, until it has gone on past that.
    lip: Option<Mark>,
    /// The faces that have been refused since the body last moved.
    refusals: Few<Refusal>,
}

impl Walker {
    /// Moves by a level `wish` as far as it can, and keeps to the ground if it is on any.
    pub fn slide(&mut self, world: &World, gait: &Gait, wish: DVec2, load: &mut impl Load) {
        let (start, velocity_cm_s, earlier_stoppers) = (self.feet, self.velocity_cm_s, self.stoppers.len());
        let mut stride = Stride {
            walker: self,
            world,
            gait,
            load,
            planes: Planes::default(),
            asked: wish,
            wish,
            velocity_cm_s,
            bounce_cm_s: DVec2::ZERO,
            is_settled: false,
            climb: None,
            is_climb_refused: false,
            foothold: None,
            lip: None,
            refusals: Few::new(),
        };
        stride.take_ground();
        stride.note_foothold();
        for _ in 0..MAX_MOVES {
            if !stride.go_on() {
                break;
            }
        }
        // A shift that leads nowhere would be pushed back and made again for ever.
        if let Some(mark) = stride.lip.take() {
            stride.return_to(mark);
        }
        if !stride.is_settled {
            stride.settle(DVec3::ZERO);
        }
        // The faces of a crease are each refused, and yet the body may go all the way up between them.
        let has_arrived = || (self.feet - start).truncate().distance(wish) < ARRIVED_SHARE * wish.length();
        if self.stance.is_in_crease(gait) && has_arrived() {
            self.stoppers.truncate(earlier_stoppers);
        }
    }

    /// Sweeps the body and its load, and moves up to the first thing that either meets.
    pub(super) fn move_along(
        &mut self,
        world: &World,
        motion: DVec3,
        load: &mut impl Load,
    ) -> (DVec3, Option<Hit>, Option<Block>) {
        let (direction, hit) = (motion.normalize(), self.sweep(world, motion));
        let free_cm = hit.map_or(motion.length(), |hit| hit.free_cm);
        // A little further than the body gets, so that the load wins a tie with it.
        let block =
            load.sweep(world, self.feet, direction * (free_cm + if hit.is_some() { 1e-6 } else { 0.0 }));
        let travel_cm = block.map_or(free_cm, |block| block.free_cm.min(free_cm));
        let moved = if hit.is_none() && block.is_none() { motion } else { direction * travel_cm };
        self.feet += moved;
        load.follow(travel_cm);
        (moved, hit.filter(|_| block.is_none()), block)
    }
}

impl<L: Load> Stride<'_, L> {
    fn take_ground(&mut self) {
        self.planes.forget_ground();
        if let Stance::Ground(normal) = self.walker.stance {
            self.planes.add(normal, Role::Ground);
        }
    }

    /// Makes one straight move, and says whether there may be another.
    fn go_on(&mut self) -> bool {
        let motion = self.planes.walk(self.gait, self.wish);
        if motion.length_squared() < STILL_CM * STILL_CM {
            return self.climb_to_crease();
        }
        let (moved, hit, block) = self.walker.move_along(self.world, motion, self.load);
        self.planes.follow(moved);
        self.wish *= 1.0 - moved.length() / motion.length();
        if moved.length() > STILL_CM {
            self.lip = None;
            self.refusals.clear();
        }
        let is_ground = |hit: &Hit| self.gait.is_walkable(hit.normal) && hit.touch_cm < motion.length();
        if let Some(ground) = hit.filter(is_ground) {
            self.walk_onto(ground, moved);
            return true;
        }
        let has_moved = moved.length() > if hit.is_some() { NUDGE_CM } else { STILL_CM };
        let settled = if has_moved { self.settle(moved) } else { Settled::InPlace };
        match (settled, hit, block) {
            (Settled::TakenBack, ..) => {}
            (_, None, None) => return false,
            // Whatever was met may be out of the way now that the feet are lower.
            (Settled::Lower, ..) => {}
            (Settled::InPlace, Some(hit), _) => self.meet(hit, motion.truncate()),
            (Settled::InPlace, None, Some(block)) => self.meet_with_load(block),
        }
        true
    }

    /// Stands on walkable ground that a move has run into.
    fn walk_onto(&mut self, ground: Hit, moved: DVec3) {
        // The old ground is met again at once if it is still there.
        if moved.length() > STILL_CM {
            self.planes.forget_ground();
        }
        self.planes.add(ground.normal, Role::Ground);
        self.walker.stand(Stance::Ground(ground.normal));
        self.climb = None;
        self.foothold = None;
        self.keep_velocity_to_planes();
    }

    /// Deals with what the body has met, going this way.
    fn meet(&mut self, hit: Hit, way: DVec2) {
        if self.world.is_loose(hit.part) {
            // A prop that is moving away takes only the speed that it cannot keep up with.
            let normal = hit.normal.truncate();
            let give_cm_s = self.world.velocity_of(hit.part).truncate().dot(normal).min(0.0);
            let is_pinned = give_cm_s > -1.0;
            self.velocity_cm_s += normal * (give_cm_s - self.velocity_cm_s.dot(normal)).max(0.0);
            self.walker.stoppers.extend(is_pinned.then_some(Stopper {
                hit,
                cause: Cause::Prop,
                feet: self.walker.feet,
            }));
            return self.stop_at(hit.normal, if is_pinned { Role::Wall } else { Role::Passing });
        }
        self.climb_or_refuse(hit, way);
    }

    /// Takes a face that is not climbed for a wall.
    fn refuse(&mut self, hit: Hit, cause: Cause) {
        self.walker.stoppers.push(Stopper { hit, cause, feet: self.walker.feet });
        if let Stance::Wedged(normals) = &self.walker.stance {
            normals.iter().for_each(|normal| self.planes.add(*normal, role_of(*normal)));
        }
        let role = match self.walker.stance {
            Stance::Airborne => Role::Wall,
            // A level move would leave the body pinched between the step and a ceiling that slopes.
            Stance::Kerb(_) if self.gait.is_walkable(-hit.normal) => Role::Ceiling,
            _ => role_of(hit.normal),
        };
        self.stop_at(hit.normal, role);
    }

    fn meet_with_load(&mut self, block: Block) {
        if let Some(shift_cm) = block.lip_cm {
            let motion = self.planes.walk(self.gait, block.normal.truncate() * shift_cm);
            if motion.length() > STILL_CM {
                self.lip = self.lip.take().or_else(|| Some(self.mark()));
                self.planes.follow(self.walker.move_along(self.world, motion, self.load).0);
                self.is_settled = false;
            }
            return self.stop_at(block.normal, Role::Load);
        }
        // On a slope the way out from a leaning face is along the ground, which is not the level way.
        let ground = if let Stance::Ground(normal) = self.walker.stance { normal } else { DVec3::Z };
        let normal = (block.normal - ground * block.normal.z / ground.z).truncate().normalize_or_zero();
        let velocity_cm_s = self.walker.velocity_cm_s;
        match self.load.on_block(self.world, velocity_cm_s) {
            Stop::Wait => self.stop_at(block.normal, Role::Passing),
            Stop::Rebound(share) => {
                let bounce_cm_s = normal * (-velocity_cm_s.dot(normal)).max(0.0) * share;
                self.bounce_cm_s += bounce_cm_s;
                self.walker.bounce_cm_s += bounce_cm_s;
                self.stop_at(block.normal, Role::Load);
            }
        }
    }

    /// Adds a face that the rest of the stride must keep to, and takes the speed into it.
    fn stop_at(&mut self, normal: DVec3, role: Role) {
        self.planes.add(normal, role);
        self.keep_velocity_to_planes();
    }

    fn keep_velocity_to_planes(&mut self) {
        let kept_cm_s = self.planes.without_passing().walk(self.gait, self.velocity_cm_s).truncate();
        // A bounce over 1 between two walls would grow without end.
        self.walker.velocity_cm_s = (kept_cm_s + self.bounce_cm_s).clamp_length_max(MAX_SPEED_CM_S);
    }
}

fn role_of(normal: DVec3) -> Role {
    if normal.z > WALL_Z { Role::Steep } else { Role::Wall }
}
