//! The six rays, and the path that a climb would take.

use super::catalog::{self as said, CHECKS};
use crate::mechanics::parkour::{Climb, ClimbCheck, ClimbSenses, ParkourTuning};
use crate::physics::{BODY_HEIGHT_CM, BODY_RADIUS_CM, Gait, Layers, Probe, RayHit, World};
use crate::record::{Label, Rule, Why};
use glam::{DVec2, DVec3};

/// The gap that the path keeps from the obstacle.
const MARGIN_CM: f64 = 2.0;
const ANKLE_CM: f64 = 10.0;
/// Heights and thicknesses are measured up to this.
const MEASURED_CM: f64 = 5001.0;

pub(super) struct Sensor<'a> {
    pub world: &'a World,
    /// By label.
    pub climbable: &'a [bool],
    pub tuning: &'a ParkourTuning,
    pub gait: Gait,
}

/// What a runner at one place finds.
#[derive(Default)]
pub(super) struct Reading {
    pub senses: ClimbSenses,
    pub rays: Vec<(&'static Rule, [DVec3; 2], Option<RayHit>)>,
    pub obstacle: Option<RayHit>,
    /// Where the feet go, from the start to the landing.
    pub path: Vec<DVec3>,
    /// What Ceil hit, with the room that there is and the room that is needed.
    ceiling: Option<(Label, f64, f64)>,
    obstruction: Option<Label>,
}

impl Reading {
    fn cast(
        &mut self,
        world: &World,
        rule: &'static Rule,
        ends: [DVec3; 2],
        sees: impl Fn(Label) -> bool,
    ) -> Option<RayHit> {
        let hit = world.ray(ends, sees);
        self.rays.push((rule, ends, hit));
        hit
    }

    /// A check with its numbers: as a refusal, or as a line of the checklist.
    pub fn explain(&self, check: ClimbCheck, is_refusal: bool, tuning: &ParkourTuning) -> Why {
        let (senses, (line, refusal)) = (&self.senses, CHECKS[check as usize]);
        let (numbers, other) = match check {
            ClimbCheck::NoObstacle => ([tuning.trace_distance_cm, 0.0], None),
            ClimbCheck::TooFar => ([senses.distance_cm, tuning.max_distance_cm], None),
            ClimbCheck::Edge => ([tuning.side_offset_cm, 0.0], None),
            ClimbCheck::Corner => ([senses.spread_deg(), tuning.normal_tolerance_deg], None),
            ClimbCheck::Angle => ([senses.angle_deg(), tuning.max_front_angle_deg], None),
            ClimbCheck::TooHigh => ([senses.height_cm, tuning.max_height_cm], None),
            ClimbCheck::NoHeadroom => {
                self.ceiling.map_or(([0.0; 2], None), |(body, room, need)| ([room, need], Some(body)))
            }
            _ => ([0.0; 2], self.obstruction),
        };
        let mut why =
            if is_refusal { refusal } else { line }.with(numbers).on_any(self.obstacle.map(|hit| hit.body));
        why.other = other;
        why
    }

    pub fn verdict(&self, tuning: &ParkourTuning) -> (Option<Climb>, Why) {
        match tuning.judge(&self.senses) {
            Ok(climb) => {
                let rule = if climb == Climb::Vault { &said::VAULT } else { &said::MANTLE };
                let why = rule.with([self.senses.thickness_cm, tuning.vault_thickness_cm]);
                (Some(climb), why.on_any(self.obstacle.map(|hit| hit.body)))
            }
            Err(check) => (None, self.explain(check, true, tuning)),
        }
    }
}

impl Sensor<'_> {
    fn is_climbable(&self, body: Label) -> bool {
        self.climbable.get(body.0 as usize) == Some(&true)
    }

    /// Center goes first, and the rest only if it hits within `care_cm`.
    pub fn read(&self, feet: DVec3, facing: DVec2, care_cm: f64) -> Reading {
        let (world, tuning, mut reading) = (self.world, self.tuning, Reading::default());
        let sees = |body| self.is_climbable(body);
        let forward = |from: DVec3| [from, from + facing.extend(0.0) * tuning.trace_distance_cm];
        let centre = feet + DVec3::Z * BODY_HEIGHT_CM / 2.0;
        reading.senses.facing = facing.extend(0.0).into();
        reading.obstacle = reading.cast(world, &said::CENTER, forward(centre), sees);
        let Some(hit) = reading.obstacle else {
            return reading;
        };
        (reading.senses.normals[0], reading.senses.distance_cm) = (Some(hit.normal.into()), hit.distance_cm);
        if hit.distance_cm > care_cm {
            return reading;
        }
        for (index, rule, side) in [(1, &said::LEFT, 1.0), (2, &said::RIGHT, -1.0)] {
            let from = centre + facing.perp().extend(0.0) * side * tuning.side_offset_cm;
            reading.senses.normals[index] =
                reading.cast(world, rule, forward(from), sees).map(|hit| hit.normal.into());
        }
        let inward = -hit.normal.truncate().normalize_or(-facing).extend(0.0);
        let thickness_cm = world.depth_cm([hit.point, hit.point + inward * MEASURED_CM], sees);
        // Half way in, within reason, so that a leaning face is not taken for the top.
        let inside = hit.point + inward * (thickness_cm / 2.0).min(BODY_RADIUS_CM);
        let top_cm = inside.z + world.depth_cm([inside, inside + DVec3::Z * MEASURED_CM], sees);
        (reading.senses.thickness_cm, reading.senses.height_cm) = (thickness_cm, top_cm - feet.z);

        // Over the runner, then over the obstacle. What stands on the obstacle is an obstruction.
        let rise_cm = top_cm + MARGIN_CM - feet.z;
        for (from, need_cm) in [
            (feet + DVec3::Z * BODY_HEIGHT_CM, rise_cm),
            (inside.with_z(top_cm + 0.1), BODY_HEIGHT_CM + MARGIN_CM),
        ] {
            let is_own = reading.rays.iter().all(|(rule, ..)| *rule != &said::CEIL);
            let ends = [from, from + DVec3::Z * need_cm];
            let found = world.ray(ends, |_| true).filter(|found| is_own || found.distance_cm > 1.0);
            if reading.ceiling.is_none() && (is_own || found.is_some()) {
                reading.rays.push((&said::CEIL, ends, found));
                reading.ceiling = found.map(|found| (found.body, found.distance_cm, need_cm));
            }
        }
        reading.senses.has_ceiling = reading.ceiling.is_some();

        let ankle = feet + DVec3::Z * ANKLE_CM;
        let floor =
            reading.cast(world, &said::FLOOR, [ankle, ankle + facing.extend(0.0) * hit.distance_cm], sees);
        let is_before =
            |found: &RayHit| found.body != hit.body && found.distance_cm < hit.distance_cm - MARGIN_CM;
        reading.obstruction = floor
            .filter(|found| is_before(found) && !self.gait.is_walkable(found.normal))
            .map(|found| found.body);
        self.find_path(&mut reading, feet, hit.point.with_z(top_cm), inward);
        reading.senses.is_obstructed = reading.obstruction.is_some();
        reading
    }

    /// Up to the face, up it, across, and down. `edge` is on the top of the face.
    fn find_path(&self, reading: &mut Reading, feet: DVec3, edge: DVec3, inward: DVec3) {
        let (world, thickness_cm, clear_cm) =
            (self.world, reading.senses.thickness_cm, BODY_RADIUS_CM + MARGIN_CM);
        let (beyond_cm, over_cm, lowest_cm) = match self.tuning.climb_for(thickness_cm) {
            Climb::Vault => (thickness_cm + clear_cm + 8.0, MARGIN_CM, feet.z - self.tuning.max_drop_cm),
            Climb::Mantle => (
                clear_cm.min(thickness_cm / 2.0),
                self.gait.max_step_cm + MARGIN_CM,
                edge.z - self.gait.max_step_cm,
            ),
        };
        let above = edge + inward * beyond_cm + DVec3::Z * over_cm;
        let landing = reading.cast(world, &said::LAND, [above, above.with_z(lowest_cm - 0.01)], |_| true);
        let Some(landing) = landing.filter(|hit| hit.distance_cm == 0.0 || self.gait.is_walkable(hit.normal))
        else {
            return;
        };
        reading.senses.has_landing = true;
        // The sole is wider than a ray, so on a slope it rests higher.
        let rest = |at: DVec3, reach_cm: f64| {
            let sole = Probe::cylinder(at + DVec3::Z * reach_cm, BODY_RADIUS_CM, 1.0);
            let ground = world.highest_support(&sole, 2.0 * reach_cm, Layers::Fixed, |_| true);
            ground.filter(|ground| ground.normal.z < 0.9999).map_or(at, |ground| at.with_z(ground.height_cm))
        };
        let gap_cm = ((edge - feet).dot(inward) - clear_cm).max(0.0);
        let (foot, end) = (rest(feet + inward * gap_cm, gap_cm + 1.0), rest(landing.point, BODY_RADIUS_CM));
        let high_cm = rest(edge, BODY_RADIUS_CM).z.max(end.z) + MARGIN_CM;
        let square_on = (edge - inward * clear_cm).with_z(foot.z);
        let foot = if gap_cm > 0.0 { rest(square_on, gap_cm + 1.0) } else { foot };
        reading.path = vec![feet, foot, foot.with_z(high_cm), end.with_z(high_cm), end];
        let meets = |leg: &[DVec3]| {
            let body = Probe::cylinder(leg[0] + DVec3::Z * 0.3, BODY_RADIUS_CM, BODY_HEIGHT_CM - 0.3);
            let mut hits = world.sweep(&body, leg[1] - leg[0], Layers::All);
            hits.find(|hit| hit.touch_cm < leg[0].distance(leg[1]) - 0.01).map(|hit| world.label_of(hit.part))
        };
        reading.obstruction = reading.obstruction.or_else(|| reading.path.windows(2).find_map(meets));
    }
}
