//! One stride: over the ground, along what is met, and up steps.

use super::ground::{Descent, Pace};
use super::obstacle::{CEILING_Z, Cause, Stopper};
use super::planes::{Planes, Role};
use super::step::{NoStep, Step, StepSearch};
use super::{Block, Load, MAX_SPEED_CM_S, Stance, Stop, WALL_Z, Walker};
use crate::physics::{Few, Gait, Hit, Layers, World};
use glam::{DVec2, DVec3};

const MAX_MOVES: usize = 12;
/// A move shorter than this is none.
const STILL_CM: f64 = 1e-6;
/// A move this short up to a face is rounding, and the feet are not put down after it.
const NUDGE_CM: f64 = 1e-3;

/// A stride in progress.
struct Stride<'a, L> {
    walker: &'a mut Walker,
    world: &'a World,
    gait: &'a Gait,
    load: &'a mut L,
    planes: Planes,
    /// What is left of the level move that was asked for.
    wish: DVec2,
    /// The velocity before anything was met. Each face is weighed against this and not against what the
    /// last one left, or a body in a wide corner would be thrown from wall to wall.
    velocity_cm_s: DVec2,
    bounce_cm_s: DVec2,
    /// Whether the feet are known to be on what they stand on.
    is_settled: bool,
    /// Set from when the feet are raised for a step until they are put down.
    climb: Option<Climb>,
    is_climb_refused: bool,
    /// Where the feet were last down.
    foothold: Option<Mark>,
    /// Where the body was shifted round a lip, until it has gone on past that.
    lip: Option<Mark>,
    /// The faces that have been refused since the body last moved.
    refusals: Few<Refusal>,
}

/// A place where the body has been, so that the moves after it can be taken back.
#[derive(Clone)]
struct Mark {
    feet: DVec3,
    stance: Stance,
    footing_cm: f64,
    lift_cm: f64,
}

/// How a climb began.
struct Climb {
    from: Mark,
    planes: Planes,
    wish: DVec2,
    face: Hit,
}

/// A face that has been refused, and the way that the body met it.
struct Refusal {
    face: Hit,
    way: DVec2,
}

/// What putting the feet down has come to.
#[derive(Clone, Copy, PartialEq)]
enum Settled {
    /// They were down already.
    InPlace,
    Lower,
    /// The move found no footing, and the stride goes on from before it.
    TakenBack,
}

impl Walker {
    /// Moves by a level `wish` as far as it can, and keeps to the ground if it is on any.
    pub fn slide(&mut self, world: &World, gait: &Gait, wish: DVec2, load: &mut impl Load) {
        let (planes, velocity_cm_s, bounce_cm_s) = (Planes::default(), self.velocity_cm_s, DVec2::ZERO);
        let mut stride = Stride {
            walker: self,
            world,
            gait,
            load,
            planes,
            wish,
            velocity_cm_s,
            bounce_cm_s,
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

    /// Follows the ground down after a move.
    fn settle(&mut self, moved: DVec3) -> Settled {
        let before = self.walker.feet;
        let climb = self.climb.take();
        self.is_settled = true;
        if !self.walker.is_grounded() {
            return Settled::InPlace;
        }
        let pace = Pace { moved, is_climb: climb.is_some() };
        let descent = self.walker.keep_to_ground(self.world, self.gait, pace, self.load);
        // A climb that ends with no footing would slide back and begin again for ever.
        let has_failed = !descent.is_footed || descent.slip != DVec2::ZERO && !descent.is_in_crease;
        if let Some(climb) = climb.filter(|_| has_failed) {
            self.take_back(climb);
            return Settled::TakenBack;
        }
        if let Some(foothold) =
            self.foothold.take().filter(|foothold| self.slips_back(foothold, before, &descent))
        {
            self.return_to(foothold);
            self.wish = DVec2::ZERO;
            self.walker.velocity_cm_s = self.bounce_cm_s;
            return Settled::TakenBack;
        }
        let dropped = self.walker.feet - before;
        self.planes.follow(dropped);
        self.take_ground();
        self.note_foothold();
        // A slip has turned the body from its way as a wall would, and must cost it as much speed.
        if descent.is_footed && descent.slip != DVec2::ZERO {
            self.keep_velocity_to_planes();
        }
        if dropped.length_squared() > 1e-8 { Settled::Lower } else { Settled::InPlace }
    }

    /// Whether a move from `foothold` to `reached` only leads to where the body slips back against the push.
    fn slips_back(&self, foothold: &Mark, reached: DVec3, descent: &Descent) -> bool {
        let is_against = |moved: DVec2| moved.dot(self.velocity_cm_s) < 0.0;
        let headway = (reached - foothold.feet).truncate() + descent.slip;
        is_against(descent.slip)
            && match foothold.stance {
                // Whatever lies below, the body may walk off a ledge.
                Stance::Ground(_) => descent.is_footed && is_against(headway),
                _ => !descent.is_in_crease || is_against(headway),
            }
    }

    fn note_foothold(&mut self) {
        self.foothold = self.walker.is_grounded().then(|| self.mark());
    }

    fn mark(&self) -> Mark {
        let Walker { feet, footing_cm, .. } = *self.walker;
        Mark { feet, stance: self.walker.stance.clone(), footing_cm, lift_cm: self.load.lift_cm() }
    }

    fn return_to(&mut self, mark: Mark) {
        self.walker.feet = mark.feet;
        self.walker.stance = mark.stance;
        self.walker.footing_cm = mark.footing_cm;
        self.load.put_back(mark.lift_cm);
        self.lip = None;
    }

    /// Returns to where a climb began, and takes its face for a wall.
    fn take_back(&mut self, climb: Climb) {
        self.return_to(climb.from);
        self.planes = climb.planes;
        self.wish = climb.wish;
        self.is_climb_refused = true;
        self.refuse(climb.face, Cause::Face(NoStep::NoTop));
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
        if let Some(ground) =
            hit.filter(|hit| self.gait.is_walkable(hit.normal) && hit.touch_cm < motion.length())
        {
            // The old ground is met again at once if it is still there.
            if moved.length() > STILL_CM {
                self.planes.forget_ground();
            }
            self.planes.add(ground.normal, Role::Ground);
            (self.walker.stance, self.walker.footing_cm) =
                (Stance::Ground(ground.normal), self.walker.feet.z);
            self.walker.fall_cm_s = 0.0;
            self.climb = None;
            self.foothold = None;
            self.keep_velocity_to_planes();
            return true;
        }
        // Whatever was met may be out of the way once the feet are down again.
        let has_moved = moved.length() > if hit.is_some() { NUDGE_CM } else { STILL_CM };
        let settled = if has_moved { self.settle(moved) } else { Settled::InPlace };
        match (hit, block) {
            _ if settled == Settled::TakenBack => {}
            (None, None) => return false,
            _ if settled == Settled::Lower => {}
            (Some(hit), _) => self.meet(hit, motion.truncate()),
            (_, Some(block)) => self.meet_with_load(block),
        }
        true
    }

    /// Begins a step up into a crease, for a body that has no other way on. Says whether there is one.
    fn climb_to_crease(&mut self) -> bool {
        let refusals = std::mem::take(&mut self.refusals);
        let step_at =
            |Refusal { face, way }: &Refusal| Some((*face, self.search()?.find_crease(face, *way)?));
        let found = refusals.iter().find_map(step_at);
        let has_begun = found.is_some_and(|(face, step)| self.step_up(&face, step).is_ok());
        if has_begun {
            // The faces that held the body are below it now, and any other is met again.
            self.planes = Planes::default();
            self.walker.velocity_cm_s = self.velocity_cm_s + self.bounce_cm_s;
        }
        has_begun
    }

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
        let step = self.search().map_or(Err(NoStep::NoTop), |search| search.find(&hit, way));
        if let Err(cause) = step.map_err(Cause::Face).and_then(|step| self.step_up(&hit, step)) {
            self.refuse(hit, cause);
            self.refusals.push(Refusal { face: hit, way });
        }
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

    /// A search from where the body is. Nothing if it may not climb.
    fn search(&self) -> Option<StepSearch<'_>> {
        let Walker { feet, footing_cm, .. } = *self.walker;
        let kerb = self.walker.stance.kerb();
        let may_climb = self.walker.is_grounded() && !self.is_climb_refused;
        may_climb.then_some(StepSearch { world: self.world, gait: self.gait, feet, footing_cm, kerb })
    }

    /// Raises the feet far enough for the next move to go onto the step that `hit` is the face of.
    fn step_up(&mut self, hit: &Hit, step: Step) -> Result<(), Cause> {
        let Self { walker, world, .. } = self;
        let advance_cm = -self.wish.dot(hit.normal.truncate().normalize_or_zero());
        let [least_cm, wanted_cm] = [0.0, advance_cm.max(0.0)].map(|cm| step.height_cm(cm) - walker.feet.z);
        let overhead = world.sweep(&walker.body(), DVec3::Z * wanted_cm, Layers::Fixed);
        // A ceiling keeps its skin, or the body could not come back under it. A leaning wall may be brushed.
        let room_cm = |above: Hit| if above.normal.z < CEILING_Z { above.free_cm } else { above.touch_cm };
        let rise_cm = overhead.first().map_or(wanted_cm, room_cm).min(wanted_cm);
        if let Some(ceiling) = overhead.first().filter(|_| rise_cm < least_cm - 1e-3) {
            return Err(Cause::Ceiling(ceiling.part, least_cm - rise_cm));
        }
        let start = Climb { from: self.mark(), planes: self.planes.clone(), wish: self.wish, face: *hit };
        let Self { walker, world, .. } = self;
        if rise_cm <= 0.0 || !self.load.rise(world, walker.feet, rise_cm) {
            return Err(Cause::Load);
        }
        self.climb.get_or_insert(start);
        walker.feet.z += rise_cm;
        walker.stance = step.stance(walker.stance.kerb());
        self.is_settled = false;
        self.planes.follow(DVec3::Z * rise_cm);
        self.planes.forget_ground();
        Ok(())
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
