//! Raising the item over what the carrier can walk up.

use super::catalog::{Layer, LiftState};
use super::grip::{Grip, Rules, Sweep};
use super::reasons;
use crate::physics::{HEIGHT_TOLERANCE_CM, Hit, Layers, PartId, Probe, SKIN_CM, Sole, Support, World};
use crate::record::{Gauge, QueryHit, Recorder, Verdict};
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
    /// How much higher the item must go for each centimetre that it reaches further over it.
    slope: f64,
}

/// The item's box as it is held, and as it would be with no lift.
#[derive(Clone, Copy)]
struct Held {
    solid: Probe,
    unlifted: Probe,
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
    /// What has stopped it from rising.
    pub overhead: Option<PartId>,
    survey: Survey,
}

/// How early the lift must start to reach its limit in time.
pub(super) fn lead_sec(rules: &Rules, dt_sec: f64) -> f64 {
    (rules.carry.max_rise_cm / rules.carry.lift_speed_cm_s).min(MAX_LEAD_SEC) + dt_sec
}

/// How far a box can go up or down, of `wanted_cm`. What it is already deep in does not stop it.
pub(super) fn vertical_room_cm(world: &World, solid: &Probe, wanted_cm: f64) -> (f64, Option<PartId>) {
    let mut hits = world.sweep(solid, DVec3::Z * wanted_cm, Layers::Fixed);
    let nearest = hits.find(|hit| hit.touch_cm * hit.normal.z.abs() > -0.5 && hit.touch_cm < wanted_cm.abs());
    nearest.map_or((wanted_cm.abs(), None), |hit| (hit.touch_cm.max(0.0), Some(hit.part)))
}

/// How high the item must go to get over a steep face, on which nothing rests.
fn summit_cm(world: &World, rules: &Rules, unlifted: Probe, face: Support) -> f64 {
    let (limit_cm, flat) =
        (unlifted.bottom() + rules.carry.max_rise_cm + HEIGHT_TOLERANCE_CM, face.normal.truncate());
    let (into, too_high_cm) = (-flat.normalize(), world.top_of(face.part).max(limit_cm + 1.0));
    // Most go on past the lift's limit, which their own piece shows.
    let run_cm = (limit_cm - face.height_cm) * face.normal.z / flat.length();
    let beyond = || world.rest_on(face.part, &unlifted.moved(into.extend(0.0) * run_cm));
    if run_cm <= 0.0 || beyond().is_some_and(|beyond| beyond.normal.dot(face.normal) > 0.999) {
        return too_high_cm;
    }
    let mut lid = Sole { probe: unlifted.spanning(limit_cm, limit_cm + 1.0), way: into };
    if !world.separations(&lid.probe, -HEIGHT_TOLERANCE_CM, Layers::Fixed).is_empty() {
        let on_face = unlifted.moved(DVec3::Z * (face.height_cm - unlifted.bottom()));
        let highest_cm = raised_toward(world, on_face, limit_cm).bottom();
        lid.probe = unlifted.spanning(highest_cm, highest_cm + 1.0);
    }
    let mut rest = face;
    for _ in 0..24 {
        if !lid.advance(world, &rules.gait, rest.stride_toward(lid.probe.bottom())) {
            break;
        }
        match lid.rest(world, rest.height_cm - HEIGHT_TOLERANCE_CM) {
            Some(next) if !rules.gait.is_walkable(next.normal) => rest = next,
            crest => return crest.unwrap_or(rest).height_cm,
        }
    }
    too_high_cm
}

/// What the item rests on at its lowest free place at or above `from_cm`, if it is obstructed there.
fn rest_above(world: &World, rules: &Rules, unlifted: Probe, from_cm: f64) -> Option<Support> {
    let mut found = None;
    let mut rise_cm = from_cm;
    // Each round climbs one layer of a stack, such as a tiled wall.
    for round in 0..200 {
        if round >= 12 && !rules.carry.can_lift(rise_cm) {
            break;
        }
        // Only the last rest is a true one: the faces under it are met by edges that lie within the solid.
        // The top that is true may be only a hair above one of them, so later rounds look a little lower.
        let sunk_cm = if found.is_some() { 0.9 * HEIGHT_TOLERANCE_CM } else { 0.0 };
        let rest = world.highest_rest_within(&unlifted, &unlifted.moved(DVec3::Z * (rise_cm - sunk_cm)));
        let Some(rest) = rest.filter(|rest| rest.height_cm - unlifted.bottom() > rise_cm) else { break };
        rise_cm = rest.height_cm - unlifted.bottom();
        found = Some(rest);
    }
    found
}

/// The lowest place at or above `from_cm` where the item can be borne, if it is obstructed there.
fn obstacle_at(world: &World, rules: &Rules, unlifted: Probe, mut from_cm: f64) -> Option<Obstacle> {
    let mut found = None;
    // Each round climbs one steep face, over which there may be something more.
    for _ in 0..4 {
        let Some(rest) = rest_above(world, rules, unlifted, from_cm) else { break };
        let is_walkable = rules.gait.is_walkable(rest.normal);
        let top_cm = if is_walkable { rest.height_cm } else { summit_cm(world, rules, unlifted, rest) };
        let slope = if is_walkable { rest.normal.truncate().length() / rest.normal.z } else { 0.0 };
        from_cm = top_cm - unlifted.bottom();
        let can_lift = rules.carry.can_lift(from_cm);
        // Past the limit only the whole height matters, and a level's wall knows its own.
        if slope == 0.0 && !can_lift {
            from_cm = from_cm.max(world.top_of(rest.part) - unlifted.bottom());
        }
        found = Some(Obstacle { part: rest.part, at: unlifted, rise_cm: from_cm, slope });
        if is_walkable || !can_lift {
            break;
        }
    }
    found
}

/// The box, moved up or down toward this height of its bottom as far as there is room.
fn raised_toward(world: &World, solid: Probe, bottom_cm: f64) -> Probe {
    let wanted_cm = bottom_cm - solid.bottom();
    if wanted_cm.abs() < 1e-9 {
        return solid;
    }
    solid.moved(DVec3::Z * vertical_room_cm(world, &solid, wanted_cm).0.copysign(wanted_cm))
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

    /// The feet rise with a slope, so only its next stretch, which is `ahead`, needs clearing.
    fn note_slope(&mut self, world: &World, rules: &Rules, held: Held, ahead: DVec3) {
        let most_cm = rules.carry.max_rise_cm;
        let lowest_cm = held.unlifted.bottom();
        let raised = raised_toward(world, held.solid, lowest_cm + most_cm);
        let wall = world.sweep(&raised, ahead, Layers::Fixed).first();
        let travel = wall.map_or(ahead, |hit| ahead.clamp_length_max(hit.free_cm));
        let rest =
            world
                .highest_support(&raised.moved(travel), raised.bottom() - lowest_cm, Layers::Fixed, |_| true);
        if let Some(rest) = rest.filter(|rest| rules.gait.is_walkable(rest.normal)) {
            let rise_cm = (rest.height_cm - lowest_cm).min(most_cm);
            let at = held.unlifted.moved(travel);
            self.note(rules, Obstacle { part: rest.part, at, rise_cm, slope: 0.0 }, true);
        }
        self.is_on_slope = true;
    }

    /// Follows the item's path, over what it can be lifted over and along what it cannot.
    fn march(&mut self, world: &World, rules: &Rules, held: Held, velocity_cm_s: DVec2, dt_sec: f64) {
        let next_cm = velocity_cm_s.length() * dt_sec * 2.0 + 2.0;
        let direction = velocity_cm_s.normalize_or_zero().extend(0.0);
        let mut path = direction * next_cm.max(velocity_cm_s.length() * lead_sec(rules, dt_sec));
        // The scout starts where the item really is, since from within a solid a mesh shows its far faces.
        let mut scout = held.solid;
        let mut has_met_slope = false;
        let mut has_met_wall = false;
        for _ in 0..10 {
            let way = path.normalize_or_zero();
            scout = raised_toward(world, scout, held.unlifted.bottom() + self.need_cm());
            let mut hits = world.sweep_visible(&scout, path);
            let mut next = hits.next();
            let is_in_slope = next.is_some_and(|hit| rules.gait.is_walkable(hit.normal));
            while next.is_some_and(|hit| rules.gait.is_walkable(hit.normal)) {
                if !std::mem::replace(&mut has_met_slope, true) {
                    self.note_slope(world, rules, held, way * next_cm);
                }
                next = hits.next();
            }
            let Some(hit) = next else { return };
            scout = scout.moved(way * hit.free_cm);
            path -= way * hit.free_cm;
            let at = held.unlifted.moved((scout.centre - held.unlifted.centre).with_z(0.0));
            let into = -hit.normal.with_z(0.0).normalize_or_zero();
            // Only the first wall's height is told. A later one need only be known for a wall.
            let is_wall = |hit: &Hit| !rules.carry.can_lift(world.heights_of(hit.part)[0] - at.bottom());
            let obstacle = match self.first_too_high.filter(|_| is_wall(&hit)) {
                Some(wall) => Some(Obstacle { slope: 0.0, ..wall }),
                None => obstacle_at(world, rules, at.moved(into * SKIN_CM * 1.5), self.need_cm()),
            };
            let Some(obstacle) = obstacle else { return };
            let is_next = at.centre.distance(held.unlifted.centre) <= next_cm;
            let can_lift = self.note(rules, obstacle, is_next);
            // It has passed into the slope to get here, and can see no further.
            if is_in_slope {
                return;
            }
            if can_lift {
                if obstacle.slope > 0.0 && !std::mem::replace(&mut has_met_slope, true) {
                    self.note_slope(world, rules, held, way * next_cm);
                }
                continue;
            }
            // It slides along one wall, and a second makes a corner.
            if std::mem::replace(&mut has_met_wall, true) {
                return;
            }
            path -= into * path.dot(into).max(0.0);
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
