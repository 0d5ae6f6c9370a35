//! An arcade car: no reverse, and no turning or moving sideways without speed.

use super::road::{Road, Station};
use crate::mechanics::drive::DriveTuning;
use crate::physics::{BodyId, Layers, Probe, World};
use crate::scene::Intent;
use glam::{DVec2, DVec3};

pub(super) const SIZE_CM: DVec3 = DVec3::new(300.0, 150.0, 50.0);
pub(super) const CLEARANCE_CM: f64 = 22.0;
/// Slower than this into a rail is a push, which neither bounces nor counts.
const IMPACT_CM_S: f64 = 120.0;
const TOUCH_CM: f64 = 0.5;
/// The car moves in steps no longer than this, so that it behaves alike at any tick rate.
const MAX_STEP_SEC: f64 = 1.0 / 120.0;
/// How much of a slide the tyres stop outright.
const SCRUB_CM_S2: f64 = 300.0;

/// Something near enough to touch within a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Barrier {
    pub body: BodyId,
    pub point: DVec2,
    /// Toward the car.
    pub normal: DVec2,
    pub gap_cm: f64,
}

/// What the barriers did on one tick.
#[derive(Default)]
pub(super) struct Knocks {
    pub touching: Vec<Barrier>,
    /// With the speed into the barrier, and the angle to it in degrees.
    pub impact: Option<(Barrier, f64, f64)>,
}

/// What the car drives among.
pub(super) struct Track<'a> {
    pub road: &'a Road,
    pub world: &'a World,
    /// Left, then right.
    pub rails: [BodyId; 2],
    pub tuning: &'a DriveTuning,
}

/// All of it is made anew by a recovery.
#[derive(Clone, Copy, Debug)]
pub(super) struct Car {
    pub position: DVec2,
    pub heading: DVec2,
    pub velocity_cm_s: DVec2,
    pub steer: f64,
    pub sway_deg: f64,
    pub station: Station,
}

impl Car {
    pub fn at_rest(station: Station, across_cm: f64) -> Self {
        Self {
            position: station.beside(across_cm),
            heading: station.heading,
            velocity_cm_s: DVec2::ZERO,
            steer: 0.0,
            sway_deg: 0.0,
            station,
        }
    }

    pub fn yaw_deg(&self) -> f64 {
        self.heading.to_angle().to_degrees()
    }

    pub fn body(&self, road: &Road) -> Probe {
        Probe::cuboid(
            self.position.extend(road.height_cm + CLEARANCE_CM + SIZE_CM.z / 2.0),
            SIZE_CM,
            self.yaw_deg(),
        )
    }

    /// The most that it can turn in a centimetre at this speed, in radians.
    fn tightest(&self, tuning: &DriveTuning) -> f64 {
        (1.0 / tuning.turn_radius_cm).min(tuning.cornering_cm_s2 / self.velocity_cm_s.length_squared())
    }

    /// A script's driver: aims at a point up the lane, and brakes for corners that it could not take.
    fn keeping_lane(&self, track: &Track, mut intent: Intent, lane_cm: f64) -> Intent {
        let (speed_cm_s, tuning, along_cm) =
            (self.velocity_cm_s.length(), track.tuning, self.station.along_cm);
        let to_target = track.road.at(along_cm + 300.0 + speed_cm_s * 0.25).beside(lane_cm) - self.position;
        let way = (self.velocity_cm_s + self.heading * (speed_cm_s + 1.0)).normalize_or(self.heading);
        let curvature = 2.0 * way.perp_dot(to_target) / to_target.length_squared().max(1.0);
        intent.steer = (curvature / self.tightest(tuning).max(1e-9)).clamp(-1.0, 1.0);
        let is_too_fast = |stretch: &[Station]| {
            let room_cm = (stretch[0].along_cm - along_cm - 200.0).max(0.0);
            let most = 0.7
                * (tuning.cornering_cm_s2 / stretch[0].curvature.abs() + 2.0 * tuning.brake_cm_s2 * room_cm);
            stretch[1].along_cm > along_cm && speed_cm_s.powi(2) > most
        };
        if track.road.joints.windows(2).any(is_too_fast) {
            (intent.throttle, intent.brake) = (0.0, 1.0);
        }
        intent
    }

    pub fn advance(&mut self, track: &Track, intent: Intent, dt_sec: f64) -> Knocks {
        let (steps, mut knocks) = ((dt_sec / MAX_STEP_SEC - 1e-6).ceil().max(1.0), Knocks::default());
        for _ in 0..steps as usize {
            let intent = intent.lane_cm.map_or(intent, |lane_cm| self.keeping_lane(track, intent, lane_cm));
            self.drive(track.tuning, &intent, dt_sec / steps);
            self.travel(track, dt_sec / steps, &mut knocks);
        }
        knocks
    }

    fn drive(&mut self, tuning: &DriveTuning, intent: &Intent, dt_sec: f64) {
        let toward = |value: f64, target: f64, most: f64| value + (target - value).clamp(-most, most);
        self.steer = toward(self.steer, intent.steer, tuning.steer_per_sec * dt_sec);
        let turn_rad_s = self.steer * self.tightest(tuning) * self.velocity_cm_s.dot(self.heading);
        self.heading = DVec2::from_angle(turn_rad_s * dt_sec).rotate(self.heading).normalize();
        self.sway_deg += (turn_rad_s * -8.0 - self.sway_deg) * (1.0 - libm::exp(-4.0 * dt_sec));

        let (forward, sideways) =
            (self.velocity_cm_s.dot(self.heading), self.heading.perp_dot(self.velocity_cm_s));
        let gain = 1.0 - libm::exp(-tuning.thrust_cm_s2 / tuning.top_speed_cm_s * dt_sec);
        let forward = forward + (intent.throttle * tuning.top_speed_cm_s - forward) * gain;
        let rolling = if intent.throttle > 0.0 { 0.0 } else { 100.0 };
        let forward = toward(forward, 0.0, (intent.brake * tuning.brake_cm_s2 + rolling) * dt_sec);
        let sideways = toward(sideways * libm::exp(-tuning.grip_per_sec * dt_sec), 0.0, SCRUB_CM_S2 * dt_sec);
        self.velocity_cm_s = self.heading.rotate(DVec2::new(forward, sideways));
    }

    /// Each rail at the car's nearest point to it, and the scene's fixed bodies.
    fn barriers(&self, track: &Track, within_cm: f64) -> Vec<Barrier> {
        let (road, mut barriers) = (track.road, Vec::new());
        let reach_cm = self.station.across_cm(self.position).abs() + SIZE_CM.x + within_cm;
        if reach_cm > road.half_width_cm {
            // The inside of a bend can meet a side anywhere along it.
            let points = [-1.0, 1.0].map(|y| {
                [1.0, 0.5, 0.0, -0.5, -1.0].map(|x| {
                    let point =
                        self.position + self.heading.rotate(DVec2::new(x, y) * SIZE_CM.truncate() / 2.0);
                    (point, road.level_with(point, self.station))
                })
            });
            for (body, side) in track.rails.into_iter().zip([1.0, -1.0]) {
                let at = |(point, station): &(DVec2, Station)| Barrier {
                    body,
                    point: *point,
                    normal: station.heading.perp() * -side,
                    gap_cm: road.half_width_cm - side * station.across_cm(*point),
                };
                barriers.extend(
                    points.as_flattened().iter().map(at).min_by(|a, b| a.gap_cm.total_cmp(&b.gap_cm)),
                );
            }
        }
        let body = self.body(road).grown(within_cm, 0.0);
        for near in
            track.world.separations(&body, 0.0, Layers::Fixed).iter().filter(|near| near.normal.z.abs() < 0.7)
        {
            let normal = near.normal.truncate().normalize();
            let gap_cm = track.world.gap_cm(near.part, &self.body(road), near.normal);
            let point = self.position - normal * self.body(road).reach(normal.extend(0.0));
            barriers.push(Barrier { body: track.world.body_of(near.part), point, normal, gap_cm });
        }
        barriers.retain(|barrier| barrier.gap_cm < within_cm);
        barriers
    }

    /// Barriers act on the velocity before the car moves. Pushing it out afterwards would let a
    /// wedged car creep along the rail, by an amount that depends on the tick rate.
    fn travel(&mut self, track: &Track, dt_sec: f64, knocks: &mut Knocks) {
        for mut barrier in self.barriers(track, self.velocity_cm_s.length() * dt_sec + TOUCH_CM) {
            let (normal, tuning) = (barrier.normal, track.tuning);
            let into_cm_s = -self.velocity_cm_s.dot(normal);
            let meets = into_cm_s > 0.0 && into_cm_s * dt_sec >= barrier.gap_cm;
            if meets || barrier.gap_cm < 0.0 {
                self.position -= normal * barrier.gap_cm;
                barrier.gap_cm = 0.0;
            }
            if barrier.gap_cm < TOUCH_CM {
                knocks.touching.retain(|other| other.body != barrier.body);
                knocks.touching.push(barrier);
            }
            if !meets {
                continue;
            }
            let (is_impact, mut along) = (into_cm_s >= IMPACT_CM_S, self.velocity_cm_s + normal * into_cm_s);
            along = along.clamp_length_max((along.length() - tuning.rail_friction * into_cm_s).max(0.0));
            if is_impact {
                let angle_deg = libm::asin((into_cm_s / self.velocity_cm_s.length()).min(1.0)).to_degrees();
                knocks.impact = Some((barrier, into_cm_s, angle_deg));
                along *= 1.0 - tuning.rail_speed_loss;
            }
            self.velocity_cm_s =
                along + normal * if is_impact { into_cm_s * tuning.rail_bounce } else { 0.0 };
            // Sliding along the rail swings the nose off it, as far as the speed that is left allows.
            if let Some(way) = along
                .try_normalize()
                .filter(|way| way.dot(self.heading) > 0.0 && self.heading.dot(normal) < 0.0)
            {
                let most = along.length() * if is_impact { 1.0 / 1500.0 } else { dt_sec / SIZE_CM.x };
                self.heading = self.heading.rotate_towards(way, most);
            }
        }
        self.position += self.velocity_cm_s * dt_sec;
        self.station = track.road.level_with(self.position, self.station);
    }
}
