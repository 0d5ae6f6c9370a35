//! Raising the item over what the carrier can walk up.

use super::catalog::{Layer, LiftState};
use super::grip::{Grip, Rules, Sweep};
use super::reasons;
use crate::physics::{Few, HEIGHT_TOLERANCE_CM, Layers, PartId, Probe, SKIN_CM, World};
use crate::record::{QueryHit, Recorder, Verdict};
use glam::{DVec2, DVec3};

/// However slow the lift, it looks no further ahead than this.
const MAX_LEAD_SEC: f64 = 0.4;

/// Something that obstructs the unlifted item.
#[derive(Clone, Copy, Debug)]
struct Obstacle {
    part: PartId,
    /// The unlifted item, where it meets the obstacle.
    at: Probe,
    rise_cm: f64,
}

/// Where the item wants to be.
pub(super) struct Outlook {
    pub feet: DVec3,
    pub velocities_cm_s: [DVec2; 2],
    /// The grip after this tick's turn, and after a longer one.
    pub turned: Option<[Grip; 2]>,
    pub dt_sec: f64,
}

/// What the lift has found in the item's way.
#[derive(Clone, Copy, Debug, Default)]
struct Survey {
    highest_liftable: Option<Obstacle>,
    first_too_high: Option<Obstacle>,
    too_high_is_next: bool,
    is_on_slope: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lift {
    /// Lowered to where the item is, if something overhead stops it.
    pub target_cm: f64,
    survey: Survey,
}

/// How early the lift must start to reach its limit in time.
pub(super) fn lead_sec(rules: &Rules, dt_sec: f64) -> f64 {
    (rules.carry.max_rise_cm / rules.carry.lift_speed_cm_s).min(MAX_LEAD_SEC) + dt_sec
}

/// How far a box can go up or down, of `wanted_cm`. What it is already deep in does not stop it.
pub(super) fn vertical_room_cm(world: &World, solid: &Probe, wanted_cm: f64) -> (f64, Option<PartId>) {
    let hits = world.sweep(solid, DVec3::Z * wanted_cm, Layers::Fixed);
    let stops =
        hits.iter().filter(|hit| hit.touch_cm * hit.normal.z.abs() > -0.5 && hit.touch_cm < wanted_cm.abs());
    let nearest = stops.min_by(|a, b| a.touch_cm.total_cmp(&b.touch_cm));
    nearest.map_or((wanted_cm.abs(), None), |hit| (hit.touch_cm.max(0.0), Some(hit.part)))
}

/// The lowest free place for the item at or above `from_cm`, if it is obstructed there.
fn obstacle_at(world: &World, rules: &Rules, unlifted: Probe, from_cm: f64) -> Option<Obstacle> {
    let mut found: Option<Obstacle> = None;
    // Each round climbs one layer of a stack, such as a tiled wall.
    for round in 0..200 {
        let rise_cm = found.map_or(from_cm, |found| found.rise_cm);
        if round >= 12 && !rules.carry.can_lift(rise_cm) {
            break;
        }
        let overlaps =
            world.separations(&unlifted.moved(DVec3::Z * rise_cm), -HEIGHT_TOLERANCE_CM, Layers::Fixed);
        let tops = overlaps.iter().map(|overlap| {
            // Nothing rests on a steep face, so its top is what has to be cleared.
            let rest =
                world.rest_on(overlap.part, &unlifted).filter(|rest| rules.gait.is_walkable(rest.normal));
            (overlap.part, rest.map_or(world.top_of(overlap.part), |rest| rest.height_cm) - unlifted.bottom())
        });
        match tops.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, top_cm)| *top_cm > rise_cm) {
            Some((part, rise_cm)) => found = Some(Obstacle { part, at: unlifted, rise_cm }),
            None => break,
        }
    }
    found
}

impl Survey {
    fn need_cm(&self) -> f64 {
        self.highest_liftable.map_or(0.0, |obstacle| obstacle.rise_cm)
    }

    /// Says whether the item can be lifted over it.
    fn note(&mut self, rules: &Rules, obstacle: Obstacle, is_next: bool) -> bool {
        let can_lift = rules.carry.can_lift(obstacle.rise_cm);
        if !can_lift {
            self.first_too_high.get_or_insert(obstacle);
            self.too_high_is_next |= is_next;
        } else if obstacle.rise_cm > self.need_cm() {
            self.highest_liftable = Some(obstacle);
        }
        can_lift
    }

    /// Follows the item's path, over what it can be lifted over and along what it cannot.
    fn march(&mut self, world: &World, rules: &Rules, unlifted: Probe, velocity_cm_s: DVec2, dt_sec: f64) {
        let next_cm = velocity_cm_s.length() * dt_sec * 2.0 + 2.0;
        let direction = velocity_cm_s.normalize_or_zero().extend(0.0);
        let mut path = direction * next_cm.max(velocity_cm_s.length() * lead_sec(rules, dt_sec));
        let (mut at, mut passed) = (unlifted, Few::new());
        for _ in 0..10 {
            let hits = world.sweep(&at.moved(DVec3::Z * self.need_cm()), path, Layers::Fixed);
            let Some(hit) = hits.into_iter().find(|hit| !passed.contains(&hit.part)) else {
                return;
            };
            passed.push(hit.part);
            let travel = path.normalize_or_zero() * hit.free_cm;
            let into = -hit.normal.with_z(0.0).normalize_or_zero();
            let bitten = at.moved(travel + into * SKIN_CM * 1.5);
            let top = world.rest_on(hit.part, &bitten).map_or(hit.normal, |rest| rest.normal);
            let is_slope = top.z < 0.9999 && rules.gait.is_walkable(top);
            if is_slope {
                // The feet rise with a slope, so only its next stretch needs clearing.
                let ahead = unlifted.moved(path.normalize_or_zero() * next_cm);
                if let Some(rest) = world.rest_on(hit.part, &ahead) {
                    let rise_cm = rest.height_cm - unlifted.bottom();
                    let is_face = rules.gait.is_walkable(hit.normal);
                    let rise_cm = if is_face { rise_cm.min(rules.carry.max_rise_cm) } else { rise_cm };
                    self.is_on_slope |=
                        self.note(rules, Obstacle { part: hit.part, at: ahead, rise_cm }, true);
                }
                if rules.gait.is_walkable(hit.normal) {
                    continue;
                }
            }
            (at, path) = (at.moved(travel), path - travel);
            let is_next = at.centre.distance(unlifted.centre) <= next_cm;
            let obstacle = obstacle_at(world, rules, bitten, self.need_cm());
            if obstacle.is_some_and(|obstacle| !self.note(rules, obstacle, is_next)) {
                path -= into * path.dot(into).max(0.0);
            }
        }
    }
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
        for grip in [*grip].iter().chain(outlook.turned.iter().flatten()) {
            let obstacle = obstacle_at(world, rules, unlifted(grip), 0.0);
            if obstacle.is_some_and(|obstacle| !survey.note(rules, obstacle, true)) {
                break;
            }
        }
        let [actual, wanted] = outlook.velocities_cm_s;
        let differs = actual.distance_squared(wanted) > 1e-6;
        for velocity in [wanted].into_iter().chain(differs.then_some(actual)).filter(|v| *v != DVec2::ZERO) {
            survey.march(world, rules, unlifted(grip), velocity, outlook.dt_sec);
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
        *self = Self { target_cm: if is_stuck { target_cm.min(grip.lift_cm) } else { target_cm }, survey };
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
                let distance_cm = (from_cm - obstacle.rise_cm) as f32;
                sweep.query(
                    Some(QueryHit { body, point: point.as_vec3(), normal: glam::Vec3::Z, distance_cm }),
                    verdict,
                    why,
                )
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
