//! Raising the item over what the carrier can walk up.

use super::catalog::{Layer, LiftState};
use super::grip::{Grip, Rules, Sweep};
use super::reasons;
use super::survey::{Held, Obstacle, Survey, obstacle_at, vertical_room_cm};
use crate::physics::{HEIGHT_TOLERANCE_CM, PartId, SKIN_CM, World};
use crate::record::{Gauge, QueryHit, Recorder, Verdict};
use glam::{DVec2, DVec3};

/// Where the item wants to be.
pub(super) struct Outlook {
    pub feet: DVec3,
    pub velocities_cm_s: [DVec2; 2],
    /// The grip after this tick's turn, and after a longer one.
    pub turned: Option<[Grip; 2]>,
    pub dt_sec: f64,
}

/// The height that the item is headed for, and why.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lift {
    /// Lowered to where the item is, if something overhead stops it.
    pub target_cm: f64,
    /// What has stopped it from rising.
    pub overhead: Option<PartId>,
    survey: Survey,
}

impl Lift {
    /// Sets the latch, chooses the height and moves the grip toward it.
    pub fn resolve(
        &mut self,
        world: &World,
        rules: &Rules,
        grip: &mut Grip,
        outlook: &Outlook,
        recorder: &mut Recorder,
    ) {
        let unlifted = |grip: &Grip| grip.lifted(0.0).solid(outlook.feet);
        let mut survey = Survey::default();
        // A turn keeps a skin from what it passes, so the lift must clear that too.
        let turned = outlook.turned.iter().flatten().map(|grip| unlifted(grip).grown(SKIN_CM / 2.0, 0.0));
        let bulge_cm = outlook.turned.map_or(0.0, |[next, _]| grip.bulge_cm(&next) + SKIN_CM);
        for solid in [unlifted(grip)].into_iter().chain(turned) {
            let obstacle = obstacle_at(world, rules, solid, 0.0).map(|own| {
                let spare_cm = (rules.carry.max_rise_cm - own.rise_cm).max(0.0);
                Obstacle { rise_cm: own.rise_cm + (own.slope * bulge_cm).min(spare_cm), ..own }
            });
            if obstacle.is_some_and(|obstacle| !survey.note(rules, obstacle, true)) {
                break;
            }
        }
        let [actual, wanted] = outlook.velocities_cm_s;
        let differs = actual.distance_squared(wanted) > 1e-6;
        let held = Held { solid: grip.solid(outlook.feet), unlifted: unlifted(grip) };
        for velocity in [wanted].into_iter().chain(differs.then_some(actual)).filter(|v| *v != DVec2::ZERO) {
            survey.march(world, rules, held, velocity, outlook.dt_sec);
        }

        let deciding = survey.first_too_high.filter(|_| survey.too_high_is_next).or(survey.highest_liftable);
        let rise_cm = deciding.map_or(0.0, |obstacle| obstacle.rise_cm);
        let target_cm =
            rules.carry.lift_target_cm(deciding.is_some(), rise_cm, grip.lift_cm).max(survey.need_cm());
        let most_cm = rules.carry.lift_speed_cm_s * outlook.dt_sec;
        let wanted_cm = (target_cm - grip.lift_cm).clamp(-most_cm, most_cm);
        let (room_cm, stopper) = vertical_room_cm(world, &grip.solid(outlook.feet), wanted_cm);
        let starts = grip.lift_cm <= 0.0 && wanted_cm > 0.0 && room_cm > 0.0;
        grip.lift_cm = (grip.lift_cm + room_cm.copysign(wanted_cm)).max(0.0);
        let is_stuck = stopper.is_some() || most_cm == 0.0;
        let target_cm = if is_stuck { target_cm.min(grip.lift_cm) } else { target_cm };
        *self = Self { target_cm, overhead: stopper.filter(|_| wanted_cm > 0.0), survey };
        self.record(world, rules, starts, recorder);
    }

    fn record(&self, world: &World, rules: &Rules, mut starts: bool, recorder: &mut Recorder) {
        let tries_anyway = self.survey.too_high_is_next && !rules.carry.lift_only_within_max_rise;
        let too_high = match tries_anyway {
            true => (&reasons::LIFT_ANYWAY, Verdict::Accepted),
            false => (&reasons::TOO_HIGH, Verdict::Filtered),
        };
        let liftable = self.survey.highest_liftable.zip(Some((&reasons::LIFT, Verdict::Accepted)));
        for (obstacle, (rule, verdict)) in
            liftable.into_iter().chain(self.survey.first_too_high.zip(Some(too_high)))
        {
            let body = world.label_of(obstacle.part);
            let why = rule.with([obstacle.rise_cm, rules.carry.max_rise_cm]).on(body);
            if verdict == Verdict::Accepted && std::mem::take(&mut starts) {
                recorder.event(why);
            }
            let mut base = DVec3::ZERO;
            recorder.query(|| {
                let from_cm = obstacle.rise_cm.max(rules.carry.max_rise_cm);
                let sweep = Sweep {
                    layer: Layer::Lift,
                    probe: obstacle.at.moved(DVec3::Z * from_cm),
                    delta: DVec3::NEG_Z * from_cm,
                };
                let resting = obstacle.at.moved(DVec3::Z * (obstacle.rise_cm - HEIGHT_TOLERANCE_CM));
                let point = world
                    .lowest_touch(obstacle.part, &resting)
                    .unwrap_or(resting.centre.with_z(resting.bottom()));
                base = point.with_z(obstacle.at.bottom());
                let distance_cm = (from_cm - obstacle.rise_cm) as f32;
                sweep.query(
                    Some(QueryHit { body, point: point.as_vec3(), normal: glam::Vec3::Z, distance_cm }),
                    verdict,
                    why,
                )
            });
            recorder.gauge(|| {
                Gauge::upward(base, reasons::RISE.with([obstacle.rise_cm, rules.carry.max_rise_cm]))
            });
        }
    }

    /// Whether the item should rise with the feet, because there is more to climb after this step.
    pub fn has_more_to_climb(&self) -> bool {
        self.survey.is_on_slope || self.survey.first_too_high.is_some()
    }

    /// The rise that is needed, while the latch is set.
    pub fn rise_cm(&self) -> Option<f64> {
        let next = self.survey.first_too_high.filter(|_| self.survey.too_high_is_next);
        next.or(self.survey.highest_liftable).or(self.survey.first_too_high).map(|obstacle| obstacle.rise_cm)
    }

    pub fn state(&self) -> LiftState {
        match self.rise_cm() {
            None => LiftState::Clear,
            Some(_) if self.survey.highest_liftable.is_some() => LiftState::Lifting,
            Some(_) => LiftState::TooHigh,
        }
    }
}
