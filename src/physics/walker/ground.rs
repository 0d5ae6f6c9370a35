//! Keeping to the ground after a move.
//!
//! A way down is walking only if there is plainly a way back up. Any other is a fall.

use super::step::{Kerb, Step, StepSearch, Tread};
use super::{Load, Stance, Walker, body_at};
use crate::physics::{Gait, HEIGHT_TOLERANCE_CM, Hit, Layers, SEAM_CM, World};
use glam::{DVec2, DVec3};

/// How far a leaning wall may push the body aside as it steps down.
const BRUSH_CM: f64 = 2.5;
/// The foot of a steep face is found only to within a stride, so this much of a step is kept for the way back.
const KERB_MARGIN_CM: f64 = 5.0;

/// The move that the feet are put down after.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    pub moved: DVec3,
    /// Whether the feet were raised for it, so that they come down to no lower than they were.
    pub is_climb: bool,
}

impl Pace {
    /// The level way back.
    fn back(&self) -> DVec2 {
        -self.moved.truncate()
    }

    /// The most that walkable ground can have fallen away under it.
    fn slope_cm(&self, gait: &Gait) -> f64 {
        gait.slope_cm(self.back().length()) + self.moved.z.max(0.0)
    }
}

/// How the feet came down after a move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Descent {
    /// Whether there was anything to stand on.
    pub is_footed: bool,
    /// How far a steep face has pushed the body aside, or is about to.
    pub slip: DVec2,
    /// Whether the slip ends in a crease that can be walked along.
    pub is_in_crease: bool,
}

impl Descent {
    const FALL: Self = Self { is_footed: false, slip: DVec2::ZERO, is_in_crease: false };

    /// Whether the body ends standing in a crease that can be walked along.
    pub fn stands_in_crease(&self) -> bool {
        self.is_footed && self.is_in_crease
    }
}

impl Walker {
    /// Puts the feet down on what is within a step below them, or leaves them in the air.
    pub(super) fn keep_to_ground(
        &mut self,
        world: &World,
        gait: &Gait,
        pace: Pace,
        load: &mut impl Load,
    ) -> Descent {
        let reach_cm = self.reach_down_cm(gait, pace);
        let before = std::mem::replace(&mut self.stance, Stance::Airborne);
        let Some(hit) = self.sweep(world, DVec3::NEG_Z * reach_cm) else { return Descent::FALL };
        if gait.is_walkable(hit.normal) {
            let landing = self.feet - DVec3::Z * hit.free_cm;
            let is_off_ledge =
                hit.free_cm > HEIGHT_TOLERANCE_CM && hit.free_cm - pace.moved.z.min(0.0) > SEAM_CM;
            if is_off_ledge && !can_step_back(world, gait, landing, pace.back()) {
                return Descent::FALL;
            }
            return self.step_down(world, hit.free_cm, Stance::Ground(hit.normal), load);
        }
        let step = self.step_of(world, gait, &hit, pace, before.kerb());
        // The face of a step with a true tread bears the body.
        if let Some(step) = step.filter(|step| step.tread == Tread::Ground) {
            return self.step_down(world, hit.free_cm, step.stance(before.kerb()), load);
        }
        let descent = self.try_slip(world, gait, pace, reach_cm);
        // A face that leads only up to a crease bears it too, unless it can slip into a crease from here.
        if let Some(step) = step.filter(|_| !descent.stands_in_crease()) {
            return self.step_down(world, hit.free_cm, step.stance(before.kerb()), load);
        }
        if descent.is_footed {
            self.descend(world, gait, reach_cm, load);
        }
        descent
    }

    /// How far below the feet there may be ground that is walked down to.
    fn reach_down_cm(&self, gait: &Gait, pace: Pace) -> f64 {
        let reach_cm = match &self.stance {
            Stance::Kerb(kerb) => {
                let below_top_cm = (self.footing_cm.max(kerb.top_cm) - self.feet.z).max(0.0);
                gait.max_step_cm - below_top_cm - if pace.is_climb { 0.0 } else { KERB_MARGIN_CM }
            }
            // The end of a crease has no face to climb back by.
            Stance::Wedged(_) => pace.slope_cm(gait) + SEAM_CM,
            _ => gait.max_step_cm.max(pace.slope_cm(gait)),
        };
        reach_cm.max(0.0) + HEIGHT_TOLERANCE_CM
    }

    /// The step that the steep face of `hit`, which is under the feet, belongs to.
    fn step_of(&self, world: &World, gait: &Gait, hit: &Hit, pace: Pace, kerb: Option<Kerb>) -> Option<Step> {
        if world.is_loose(hit.part) {
            return None;
        }
        let feet = self.feet - DVec3::Z * hit.free_cm;
        let search = StepSearch { world, gait, feet, footing_cm: self.footing_cm.min(feet.z), kerb };
        let is_part_way_up = kerb.is_some() && feet.z > self.footing_cm;
        if pace.is_climb || is_part_way_up || hit.free_cm <= HEIGHT_TOLERANCE_CM {
            let way = -pace.back();
            let crease = || kerb.and_then(|_| search.find_crease(hit, way));
            return search.find(hit, way).ok().or_else(crease);
        }
        // On the way down only a step that would be found from any side will do.
        StepSearch { kerb: None, ..search }.find(hit, DVec2::ZERO).ok()
    }

    /// Where slipping down a steep face would lead. It is walking only as far as following a crease or
    /// brushing a wall takes it.
    fn try_slip(&self, world: &World, gait: &Gait, pace: Pace, reach_cm: f64) -> Descent {
        let mut trial = self.clone();
        trial.descend(world, gait, reach_cm, &mut ());
        let slip = (trial.feet - self.feet).truncate();
        let drop_cm = self.feet.z - trial.feet.z;
        let is_in_crease = trial.stance.is_in_crease(gait);
        let is_gentle = drop_cm <= pace.slope_cm(gait) + SEAM_CM;
        let is_short = is_gentle || slip.length() <= BRUSH_CM;
        let has_way_back = || {
            let is_plain = drop_cm <= SEAM_CM || is_in_crease && (is_gentle || pace.is_climb);
            is_plain || can_step_back(world, gait, trial.feet, pace.back() - slip)
        };
        Descent { is_footed: trial.is_grounded() && is_short && has_way_back(), slip, is_in_crease }
    }

    /// Goes straight down, and takes this stance if the load lets it go all the way.
    fn step_down(&mut self, world: &World, drop_cm: f64, stance: Stance, load: &mut impl Load) -> Descent {
        if self.drop_by(world, drop_cm, load) {
            self.stand(stance);
        }
        Descent { is_footed: true, ..Descent::FALL }
    }
}

/// Whether the ledge that the body has just left could be stepped back onto, straight up its face.
fn can_step_back(world: &World, gait: &Gait, landing: DVec3, back: DVec2) -> bool {
    let riser = world.sweep(&body_at(landing), back.extend(0.0), Layers::Fixed).first();
    riser.filter(|hit| !gait.is_walkable(hit.normal) && hit.touch_cm <= back.length()).is_none_or(|hit| {
        let feet = landing + back.normalize_or_zero().extend(0.0) * hit.free_cm;
        let search = StepSearch { world, gait, feet, footing_cm: landing.z, kerb: None };
        let highest_cm = landing.z + gait.max_step_cm - KERB_MARGIN_CM;
        search.find(&hit, DVec2::ZERO).is_ok_and(|step| step.is_sheer() || step.tread_cm <= highest_cm)
    })
}
