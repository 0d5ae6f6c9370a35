//! Raising the feet for a step within a stride.

use super::Stride;
use super::settle::Mark;
use crate::physics::walker::obstacle::Cause;
use crate::physics::walker::planes::Planes;
use crate::physics::walker::step::{NoStep, Step, StepSearch};
use crate::physics::walker::{Load, Walker};
use crate::physics::{Hit, Layers};
use glam::{DVec2, DVec3};

/// How a climb began.
pub(super) struct Climb {
    from: Mark,
    planes: Planes,
    wish: DVec2,
    face: Hit,
}

/// A face that has been refused, and the way that the body met it.
pub(super) struct Refusal {
    face: Hit,
    way: DVec2,
}

impl<L: Load> Stride<'_, L> {
    /// Begins a step up the fixed face that the body has met going this way, or takes that for a wall.
    pub(super) fn climb_or_refuse(&mut self, hit: Hit, way: DVec2) {
        let step = self.search().map_or(Err(NoStep::NoTop), |search| search.find(&hit, way));
        if let Err(cause) = step.map_err(Cause::Face).and_then(|step| self.step_up(&hit, step)) {
            self.refuse(hit, cause);
            self.refusals.push(Refusal { face: hit, way });
        }
    }

    /// Begins a step up into a crease, for a body that has no other way on. Says whether there is one.
    pub(super) fn climb_to_crease(&mut self) -> bool {
        if self.refusals.is_empty() || self.planes.any_stops_load() {
            return false;
        }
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

    /// Returns to where a climb began, and takes its face for a wall.
    pub(super) fn take_back(&mut self, climb: Climb) {
        self.return_to(climb.from);
        self.planes = climb.planes;
        self.wish = climb.wish;
        self.is_climb_refused = true;
        self.refuse(climb.face, Cause::Face(NoStep::NoTop));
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
        let least_cm = step.height_cm(0.0) - walker.feet.z;
        let wanted_cm = step.height_cm(advance_cm.max(0.0)) - walker.feet.z;
        let overhead = world.sweep(&walker.body(), DVec3::Z * wanted_cm, Layers::Fixed);
        let rise_cm = overhead.first().map_or(wanted_cm, |above| above.touch_cm).min(wanted_cm);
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
}
