//! Going down: keeping to the ground, sliding down what is too steep, and falling.

use super::planes::{Planes, Role};
use super::step::{StepSearch, Tread};
use super::{Load, Stance, Walker, body_at};
use crate::physics::{GRAVITY_CM_S2, Gait, HEIGHT_TOLERANCE_CM, Layers, SEAM_CM, World};
use glam::{DVec2, DVec3};

const TERMINAL_FALL_CM_S: f64 = 4000.0;
/// How far a leaning wall may push the body aside as it steps down.
const BRUSH_CM: f64 = 2.5;
const MAX_MOVES: usize = 8;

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
}

impl Walker {
    /// Falls for this long, or until it stands.
    pub(super) fn fall(&mut self, world: &World, gait: &Gait, dt_sec: f64, load: &mut impl Load) {
        let fall_cm_s = (self.fall_cm_s + GRAVITY_CM_S2 * dt_sec).min(TERMINAL_FALL_CM_S);
        let (fall_cm, start_cm) = (self.fall_cm_s.midpoint(fall_cm_s) * dt_sec, self.feet.z);
        self.descend(world, gait, fall_cm, load);
        let is_held_up = start_cm - self.feet.z < 1e-9;
        self.fall_cm_s = if self.is_grounded() || is_held_up { 0.0 } else { fall_cm_s };
    }

    /// After `moved`, puts the feet down on what is within a step below them, or leaves them in the air.
    pub(super) fn keep_to_ground(
        &mut self,
        world: &World,
        gait: &Gait,
        moved: DVec3,
        load: &mut impl Load,
    ) -> Descent {
        let slope_cm = gait.slope_cm(moved.truncate().length()) + moved.z.max(0.0);
        let kerb = std::mem::replace(&mut self.stance, Stance::Airborne).kerb();
        let reach_cm = HEIGHT_TOLERANCE_CM
            + match kerb {
                Some(kerb) => gait.max_step_cm + (self.feet.z - self.footing_cm.max(kerb.top_cm)).min(0.0),
                None => gait.max_step_cm.max(slope_cm),
            };
        let Some(hit) = self.sweep(world, DVec3::NEG_Z * reach_cm.max(0.0)) else { return Descent::FALL };
        let landing = self.feet - DVec3::Z * hit.free_cm;
        let back = -moved.truncate();
        if gait.is_walkable(hit.normal) {
            let is_off_ledge = hit.free_cm > HEIGHT_TOLERANCE_CM && hit.free_cm - moved.z.min(0.0) > SEAM_CM;
            if is_off_ledge && !can_step_back(world, gait, landing, back) {
                return Descent::FALL;
            }
            return self.step_down(world, hit.free_cm, Stance::Ground(hit.normal), load);
        }
        let search =
            StepSearch { world, gait, feet: landing, footing_cm: self.footing_cm.min(landing.z), kerb };
        let is_fixed = !world.is_loose(hit.part);
        let step = is_fixed.then(|| search.find(&hit, &[-back, back]).ok()).flatten();
        if let Some(step) = step.filter(|step| step.tread == Tread::Ground) {
            return self.step_down(world, hit.free_cm, step.stance(kerb), load);
        }

        let mut trial = self.clone();
        trial.descend(world, gait, reach_cm, &mut ());
        let slip = (trial.feet - self.feet).truncate();
        let drop_cm = self.feet.z - trial.feet.z;
        let is_gentle = drop_cm <= slope_cm + SEAM_CM;
        let is_brush = slip.length() <= BRUSH_CM;
        // Slipping down a steep face is walking only as far as following a crease or brushing a wall takes it.
        let is_in_crease = trial.stance.is_in_crease(gait);
        if let Some(step) = step.filter(|_| !(is_in_crease && (is_gentle || is_brush))) {
            return self.step_down(world, hit.free_cm, step.stance(kerb), load);
        }
        let has_way_back = || drop_cm <= SEAM_CM || can_step_back(world, gait, trial.feet, back - slip);
        let is_footed =
            is_in_crease && is_gentle || trial.is_grounded() && (is_gentle || is_brush) && has_way_back();
        if is_footed {
            self.descend(world, gait, reach_cm, load);
        }
        Descent { is_footed, slip, is_in_crease }
    }

    /// Goes straight down, and takes this stance if the load lets it go all the way.
    fn step_down(&mut self, world: &World, drop_cm: f64, stance: Stance, load: &mut impl Load) -> Descent {
        if self.drop_by(world, drop_cm, load) {
            self.stand(stance);
        }
        Descent { is_footed: true, ..Descent::FALL }
    }

    /// Goes straight down, and says whether the load let it go all the way.
    fn drop_by(&mut self, world: &World, drop_cm: f64, load: &mut impl Load) -> bool {
        let allowed_cm = if drop_cm > 1e-9 { load.sink(world, self.feet, drop_cm) } else { drop_cm };
        self.feet.z -= allowed_cm;
        allowed_cm >= drop_cm
    }

    fn stand(&mut self, stance: Stance) {
        if !matches!(stance, Stance::Kerb(_)) {
            self.footing_cm = self.feet.z;
        }
        (self.stance, self.fall_cm_s) = (stance, 0.0);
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

/// Whether the ledge that the body has just left could be stepped back onto. If not, leaving it is a fall.
fn can_step_back(world: &World, gait: &Gait, landing: DVec3, back: DVec2) -> bool {
    let riser = world.sweep(&body_at(landing), back.extend(0.0), Layers::Fixed).first();
    riser.filter(|hit| !gait.is_walkable(hit.normal) && hit.touch_cm <= back.length()).is_none_or(|hit| {
        let foot = landing + back.normalize_or_zero().extend(0.0) * hit.free_cm;
        StepSearch { world, gait, feet: foot, footing_cm: landing.z, kerb: None }.find(&hit, &[back]).is_ok()
    })
}
