//! Putting the feet down after a move, and taking back a move that leads to no footing.

use super::{NUDGE_CM, Stride};
use crate::physics::walker::ground::{Descent, Pace};
use crate::physics::walker::{Hold, Load, Stance, Walker};
use glam::{DVec2, DVec3};

/// A place where the body has been, so that the moves after it can be taken back.
pub(super) struct Mark {
    feet: DVec3,
    stance: Stance,
    footing_cm: f64,
    hold: Hold,
}

/// What putting the feet down has come to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Settled {
    /// They were down already.
    InPlace,
    /// They have come down, so what the move met may be out of the way.
    Lower,
    /// The move found no footing, and the stride goes on from before it.
    TakenBack,
}

impl<L: Load> Stride<'_, L> {
    /// Follows the ground down after a move.
    pub(super) fn settle(&mut self, moved: DVec3) -> Settled {
        let before = self.walker.feet;
        let climb = self.climb.take();
        self.is_settled = true;
        if !self.walker.is_grounded() {
            return Settled::InPlace;
        }
        let pace = Pace { moved, is_climb: climb.is_some() };
        let descent = self.walker.keep_to_ground(self.world, self.gait, pace, self.load);
        let has_slipped = descent.slip != DVec2::ZERO;
        // A climb that ends with no footing would slide back and begin again for ever.
        let has_failed = !descent.is_footed || (has_slipped && !descent.is_in_crease);
        if let Some(climb) = climb.filter(|_| has_failed) {
            self.take_back(climb);
            return Settled::TakenBack;
        }
        // A push up to where the body slips back would also repeat for ever.
        if has_slipped
            && let Some(foothold) = self.foothold.take()
            && self.slips_back(&foothold, before, &descent)
        {
            self.return_to(foothold);
            self.wish = DVec2::ZERO;
            self.walker.velocity_cm_s = self.bounce_cm_s;
            return Settled::TakenBack;
        }
        let dropped = self.walker.feet - before;
        self.planes.follow(dropped);
        self.take_ground();
        if self.wish != DVec2::ZERO {
            self.note_foothold();
        }
        // A slip has turned the body from its way as a wall would, and must cost it as much speed.
        if descent.is_footed && has_slipped {
            self.keep_velocity_to_planes();
        }
        if dropped.length_squared() > 1e-8 { Settled::Lower } else { Settled::InPlace }
    }

    /// Whether a move from `foothold` to `reached` only leads to where the body slips back against the push.
    fn slips_back(&self, foothold: &Mark, reached: DVec3, descent: &Descent) -> bool {
        let along_push_cm = |moved: DVec2| moved.dot(self.asked.normalize_or_zero());
        let headway_cm = along_push_cm((reached - foothold.feet).truncate() + descent.slip);
        let is_in_vain = headway_cm < NUDGE_CM;
        along_push_cm(descent.slip) < 0.0
            && match foothold.stance {
                // Whatever lies below, the body may walk off a ledge.
                Stance::Ground(_) => descent.is_footed && is_in_vain,
                _ => !descent.stands_in_crease() || is_in_vain,
            }
    }

    pub(super) fn note_foothold(&mut self) {
        self.foothold = self.walker.is_grounded().then(|| self.mark());
    }

    pub(super) fn mark(&self) -> Mark {
        let Walker { feet, footing_cm, .. } = *self.walker;
        Mark { feet, stance: self.walker.stance.clone(), footing_cm, hold: self.load.hold() }
    }

    pub(super) fn return_to(&mut self, mark: Mark) {
        self.walker.feet = mark.feet;
        self.walker.stance = mark.stance;
        self.walker.footing_cm = mark.footing_cm;
        self.load.put_back(mark.hold);
        self.lip = None;
    }
}
