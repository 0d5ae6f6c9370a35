//! The order of a runner's tick: sense, answer the key, then climb or walk.

use super::RunnerSpec;
use super::catalog::{self as said, Bands, Doing, Layer, Ready, Sig};
use super::senses::{Reading, Sensor};
use crate::actor::{Actor, MetricValue, Played, Stage, Survey, Tick};
use crate::cvar::Values;
use crate::mechanics::TIME_SLACK_SEC;
use crate::mechanics::parkour::{Climb, ClimbCheck, ParkourTuning};
use crate::mechanics::walk::Legs;
use crate::physics::{BODY_HEIGHT_CM, Walker, World, heading, turn_deg};
use crate::record::{Figure, Form, Gauge, Query, Recorder, Role, Run, Status, Tone};
use crate::scene::Press;
use glam::DVec3;

struct Climbing {
    climb: Climb,
    path: Vec<DVec3>,
    /// From 0 to 1.
    share: f64,
}

pub(super) struct Runner {
    legs: Legs,
    tuning: ParkourTuning,
    climbable: Vec<bool>,
    climbing: Option<Climbing>,
    attack_left_sec: f64,
    hurt_left_sec: f64,
    /// The height of the last ground stood on.
    ground_cm: f64,
    penetration_cm: f64,
}

/// The point this share of the way along a path.
fn along(path: &[DVec3], share: f64) -> DVec3 {
    let mut left_cm = share * path.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f64>();
    path.iter()
        .copied()
        .reduce(|point, next| {
            let moved = point.move_towards(next, left_cm);
            left_cm = (left_cm - point.distance(next)).max(0.0);
            moved
        })
        .unwrap_or_default()
}

impl Runner {
    pub fn spawn(spec: &RunnerSpec, mut stage: Stage) -> Self {
        let legs = Legs::spawn(&mut stage, "runner", spec.at, spec.yaw);
        Self {
            tuning: stage.values.tuning(),
            climbable: stage.bodies.iter().map(|body| body.climbable).collect(),
            climbing: None,
            attack_left_sec: 0.0,
            hurt_left_sec: 0.0,
            ground_cm: legs.walker.feet.z,
            penetration_cm: 0.0,
            legs,
        }
    }

    fn sensor<'a>(&'a self, world: &'a World) -> Sensor<'a> {
        Sensor { world, climbable: &self.climbable, tuning: &self.tuning, gait: self.legs.gait }
    }

    fn doing(&self) -> Doing {
        match &self.climbing {
            Some(climbing) if climbing.climb == Climb::Vault => Doing::Vaulting,
            Some(_) => Doing::Mantling,
            None if self.hurt_left_sec > TIME_SLACK_SEC => Doing::Hurt,
            None if self.attack_left_sec > TIME_SLACK_SEC => Doing::Attacking,
            None if !self.legs.walker.is_grounded() => Doing::InTheAir,
            None => Doing::Idle,
        }
    }

    fn advance(&mut self, tick: &mut Tick) {
        (self.attack_left_sec, self.hurt_left_sec) =
            (self.attack_left_sec - tick.dt_sec, self.hurt_left_sec - tick.dt_sec);
        let Some(climbing) = &mut self.climbing else {
            self.legs.walk(tick.world, &tick.intent, tick.dt_sec);
            let walker = &self.legs.walker;
            if walker.is_grounded()
                && std::mem::replace(&mut self.ground_cm, walker.feet.z) - walker.feet.z > BODY_HEIGHT_CM
            {
                self.hurt_left_sec = self.tuning.hurt_sec;
            }
            return;
        };
        tick.world.step();
        climbing.share = (climbing.share + tick.dt_sec / self.tuning.climb_sec).min(1.0);
        let (share, walker) = (climbing.share, &mut self.legs.walker);
        walker.place(along(&climbing.path, share * share * (3.0 - 2.0 * share)));
        self.penetration_cm = self.penetration_cm.max(tick.world.penetration_cm(&walker.body()));
        if share >= 1.0 - TIME_SLACK_SEC {
            *walker = Walker::spawn(tick.world, &self.legs.gait, walker.feet);
            (self.climbing, self.ground_cm) = (None, walker.feet.z);
        }
    }

    fn report_reading(&self, reading: &Reading, recorder: &mut Recorder) {
        for (rule, ends, hit) in &reading.rays {
            recorder.query(|| {
                Query::ray(
                    Layer::Rays as u8,
                    *ends,
                    hit.map(|hit| hit.recorded()),
                    rule.with([]).on_any(hit.map(|hit| hit.body)),
                )
            });
            if let Some(hit) = hit.filter(|_| **rule == said::CENTER) {
                let (tuning, senses, foot) =
                    (&self.tuning, &reading.senses, hit.point.with_z(self.legs.walker.feet.z));
                let distance = said::DISTANCE.with([senses.distance_cm, tuning.max_distance_cm]);
                recorder.gauge(|| Gauge::along(ends[0], senses.facing.into(), distance));
                recorder.gauge(|| {
                    Gauge::upward(foot, said::HEIGHT.with([senses.height_cm, tuning.max_height_cm]))
                });
            }
        }
        let senses = &reading.senses;
        for (check, holds) in self.tuning.checklist(senses) {
            let is_measured = reading.obstacle.is_some() || check <= ClimbCheck::NoObstacle;
            let status = if is_measured { holds.into() } else { Status::NotReached };
            recorder.check(reading.explain(check, false, &self.tuning), status);
        }
        let ready = match self.tuning.judge(senses) {
            Ok(_) => Ready::Accepted,
            Err(_) if reading.obstacle.is_none() => Ready::Nothing,
            Err(_) => Ready::Refused,
        };
        recorder.band(Bands::Ready, ready);
        if let Some(hit) = reading.obstacle {
            recorder.signal(Sig::Distance, senses.distance_cm);
            recorder.signal(Sig::Angle, senses.angle_deg());
            recorder.signal(Sig::Height, senses.height_cm);
            recorder.signal(Sig::Thickness, senses.thickness_cm);
            recorder.signal(Sig::FaceYaw, turn_deg(0.0, hit.normal.truncate().to_angle().to_degrees()));
        }
    }
}

impl Actor for Runner {
    fn tune(&mut self, values: &Values) {
        self.tuning = values.tuning();
        self.legs.tune(values);
    }

    fn tick(&mut self, mut tick: Tick) {
        if tick.intent.presses.has(Press::Attack) && self.climbing.is_none() {
            self.attack_left_sec = self.tuning.attack_sec;
        }
        let mut reading =
            self.sensor(tick.world).read(self.legs.walker.feet, heading(self.legs.yaw_deg), f64::INFINITY);
        reading.senses.is_climbing = self.climbing.is_some();
        reading.senses.is_occupied = matches!(self.doing(), Doing::Attacking | Doing::Hurt | Doing::InTheAir);
        self.report_reading(&reading, tick.recorder);
        if tick.intent.action {
            let (climb, why) = reading.verdict(&self.tuning);
            tick.recorder.event(why);
            if let Some(climb) = climb {
                self.climbing = Some(Climbing { climb, path: reading.path, share: 0.0 });
            }
        }
        self.advance(&mut tick);

        let (recorder, feet) = (tick.recorder, self.legs.walker.feet);
        self.legs.report(tick.world, recorder);
        if self.doing() == Doing::Attacking {
            let fist = feet + (heading(self.legs.yaw_deg) * 52.0).extend(125.0);
            recorder.figure(Figure::upright(
                Form::Sphere,
                Role::Toned(Tone::Caution),
                fist,
                DVec3::splat(26.0),
                0.0,
            ));
        }
        recorder.band(Bands::Doing, self.doing());
        [Sig::X, Sig::Y, Sig::Z]
            .into_iter()
            .zip(feet.to_array())
            .for_each(|(signal, value)| recorder.signal(signal, value));
    }

    fn measure_from_here(&mut self) {
        self.penetration_cm = 0.0;
    }

    fn metrics(&self, run: &Run) -> Vec<MetricValue> {
        let [accepted, refused] =
            [&said::VAULT, &said::BUSY].map(|rule| run.measured_count(&rule.kind, None) as f64);
        let own = [
            (&said::ATTEMPTS, Some(accepted + refused)),
            (&said::ACCEPTED, Some(accepted)),
            (&said::MAX_PENETRATION_CM, Some(self.penetration_cm)),
        ];
        own.into_iter().chain(self.legs.end_metrics()).collect()
    }

    fn survey(&self, Played { world, run, tick, .. }: Played) -> Option<Survey> {
        let actor = run.actor(tick)?;
        let (sensor, facing) =
            (self.sensor(world), (actor.rotation() * glam::Vec3::X).truncate().as_dvec2().normalize());
        let level_cm = f64::from(actor.centre.z - actor.size.z / 2.0);
        Survey::around(actor.centre, 40.0, 10, |at| {
            let ground = world.ray([at.extend(level_cm + 60.0), at.extend(level_cm - 300.0)], |_| true)?;
            let reading = sensor.read(ground.point, facing, self.tuning.max_distance_cm + 0.01);
            let is_worth_showing = ground.distance_cm > 0.0 && reading.obstacle.is_some();
            is_worth_showing.then(|| (ground.point, ground.normal, reading.verdict(&self.tuning).1))
        })
    }
}
