//! The order of a platformer's tick: answer the button, move, follow with the camera, and report.

use super::boom::Boom;
use super::catalog::{self as said, Bands, Buffer, Button, Footing, Sig, Window};
use super::motion::{Body, Change, Motion};
use super::stats::{Pace, Stats};
use super::{PlatformerSpec, arcs, reach};
use crate::actor::{Actor, MetricValue, Played, Sketch, Stage, Survey, Tick};
use crate::cvar::Values;
use crate::mechanics::TIME_SLACK_SEC;
use crate::mechanics::platformer::{Jumper, PlatformerTuning};
use crate::mechanics::walk::Legs;
use crate::physics::{Layers, PartId, Walker, World};
use crate::record::{Gauge, Label, Recorder, Run};
use glam::{DVec2, DVec3};

/// The most steps that a tick is cut into: enough for the longest tick and every change in it.
const MAX_STEPS: usize = 24;
/// A fall shorter than this is a bump in the ground, and no landing is told of.
const LEAST_FALL_SEC: f64 = 0.02;
const SQUASH_DECAY_SEC: f64 = 0.09;
const MAX_SQUASH: f64 = 0.6;

pub(super) struct Player {
    legs: Legs,
    tuning: PlatformerTuning,
    jumper: Jumper,
    boom: Boom,
    stats: Stats,
    kill_z_cm: Option<f64>,
    /// Where a fall goes back to.
    checkpoint: DVec3,
    /// Whether it has landed since the last checkpoint, and has yet to stand squarely enough for a new one.
    wants_checkpoint: bool,
    goals: Vec<Label>,
    finish_sec: Option<f64>,
    squash: f64,
}

fn standing_on(world: &World, walker: &Walker) -> Option<PartId> {
    Some(world.highest_support(&walker.body().moved(DVec3::Z * 0.5), 1.5, Layers::All, |_| true)?.part)
}

impl Player {
    pub fn spawn(spec: &PlatformerSpec, mut stage: Stage) -> Self {
        let legs = Legs::spawn(&mut stage, "player", spec.at, spec.yaw);
        let goals = (0..).zip(stage.bodies).filter(|(_, body)| body.tags.iter().any(|tag| tag == "goal"));
        Self {
            tuning: stage.values.tuning(),
            jumper: if legs.walker.is_grounded() {
                Jumper::default()
            } else {
                Jumper::in_the_air(0.0, false)
            },
            boom: Boom::new(stage.values.tuning(), &legs.walker, spec.yaw),
            stats: Stats::default(),
            kill_z_cm: spec.kill_z,
            checkpoint: legs.walker.feet,
            wants_checkpoint: false,
            goals: goals.map(|(index, _)| Label(index)).collect(),
            finish_sec: None,
            squash: 0.0,
            legs,
        }
    }

    fn pace(&self, time_sec: f64) -> Pace {
        Pace { time_sec, feet: self.legs.walker.feet, speed_cm_s: self.legs.walker.velocity_cm_s.length() }
    }

    fn motion<'a>(&'a self, world: &'a World, stick: DVec2) -> Motion<'a> {
        Motion { world, gait: &self.legs.gait, walking: &self.legs.tuning, tuning: &self.tuning, stick }
    }

    fn tell_answers(&mut self, Body { walker, jumper }: &mut Body, time_sec: f64, recorder: &mut Recorder) {
        for answer in jumper.take_answers() {
            recorder.event(said::explain(answer, &self.tuning));
            if answer.is_jump() {
                self.stats.take_off(walker.feet, time_sec, true);
                self.squash = -self.tuning.land_squash / 2.0;
            }
        }
    }

    /// Moves through one tick. Returns whether it was on the ground all the while.
    fn advance(&mut self, tick: &mut Tick, stick: DVec2) -> bool {
        let mut body = Body { walker: self.legs.walker.clone(), jumper: std::mem::take(&mut self.jumper) };
        let start_sec = tick.recorder.now_sec();
        let mut taken_sec = 0.0;
        let mut has_flown = false;
        for _ in 0..MAX_STEPS {
            self.tell_answers(&mut body, start_sec + taken_sec, tick.recorder);
            has_flown |= !body.jumper.is_grounded();
            if taken_sec >= tick.dt_sec - TIME_SLACK_SEC {
                break;
            }
            if !body.jumper.is_grounded() && self.stats.flight.is_none() {
                self.stats.take_off(body.walker.feet, start_sec + taken_sec, false);
            }
            let (sec, change) = self.motion(tick.world, stick).step(&mut body, tick.dt_sec - taken_sec);
            taken_sec += sec;
            self.stats.pass(body.walker.feet);
            match change {
                Some(Change::Edge) => body.jumper.leave_ground(),
                Some(Change::Ceiling(part)) => self.bump(&mut body, tick.world.label_of(part), tick.recorder),
                Some(Change::Ground) => self.land(&mut body, start_sec + taken_sec, tick),
                None => {}
            }
        }
        self.legs.walker = body.walker;
        self.jumper = body.jumper;
        !has_flown
    }

    fn bump(&mut self, body: &mut Body, ceiling: Label, recorder: &mut Recorder) {
        body.jumper.bump_head();
        let feet = body.walker.feet;
        let start_cm = self.stats.flight.map_or(feet.z, |flight| flight.start.z);
        let numbers = [feet.z - start_cm, self.tuning.jump_height_cm];
        recorder.event(said::HEAD_BUMP.with(numbers).on(ceiling));
        recorder.lone_gauge(|| Gauge::upward(feet.with_z(start_cm), said::ROOM.with(numbers)));
    }

    fn land(&mut self, Body { walker, jumper }: &mut Body, time_sec: f64, tick: &mut Tick) {
        let fall_cm_s = -jumper.rise_cm_s();
        let landing = self.stats.end_flight(Some((walker.feet, time_sec))).and_then(|flight| flight.landing);
        if let Some((air_sec, distance_cm)) = landing.filter(|(sec, _)| *sec >= LEAST_FALL_SEC) {
            let ground = standing_on(tick.world, walker).map(|part| tick.world.label_of(part));
            tick.recorder.event(said::LAND.with([fall_cm_s, air_sec, distance_cm]).on_any(ground));
            self.squash =
                (self.tuning.land_squash * fall_cm_s / self.tuning.launch_speed_cm_s()).min(MAX_SQUASH);
            self.wants_checkpoint = true;
        }
        jumper.land(&self.tuning);
    }

    /// Keeps the checkpoint, and goes back to it after a fall.
    fn mind_falls(&mut self, tick: &mut Tick) {
        let Some(kill_z_cm) = self.kill_z_cm else { return };
        let feet = self.legs.walker.feet;
        if self.jumper.is_grounded() {
            let under_the_middle = [feet + DVec3::Z, feet - DVec3::Z * self.legs.gait.max_step_cm];
            if self.wants_checkpoint && tick.world.ray(under_the_middle, |_| true).is_some() {
                self.checkpoint = feet;
                self.wants_checkpoint = false;
            }
        } else if feet.z < kill_z_cm && self.checkpoint.z >= kill_z_cm {
            self.jumper.respawn();
            for answer in self.jumper.take_answers() {
                tick.recorder.event(said::explain(answer, &self.tuning));
            }
            tick.recorder.event(said::RESPAWN.with([kill_z_cm]));
            self.stats.end_flight(None);
            self.legs.walker = Walker::spawn(tick.world, &self.legs.gait, self.checkpoint);
            self.boom.cut_to(&self.legs.walker);
        }
    }

    fn footing(&mut self, tick: &mut Tick) -> Footing {
        if !self.jumper.is_grounded() {
            return if self.jumper.rise_cm_s() > 0.0 { Footing::Rising } else { Footing::Falling };
        }
        let ground = (!self.goals.is_empty()).then(|| standing_on(tick.world, &self.legs.walker)).flatten();
        let Some(goal) =
            ground.map(|part| tick.world.label_of(part)).filter(|body| self.goals.contains(body))
        else {
            return Footing::Grounded;
        };
        if self.finish_sec.is_none() {
            let falls = tick.recorder.run().count(&said::RESPAWN.kind, None) as f64;
            let finish_sec = *self.finish_sec.insert(tick.recorder.now_sec() + tick.dt_sec);
            tick.recorder.event(said::GOAL.with([finish_sec, falls]).on(goal));
        }
        Footing::AtGoal
    }

    fn report(&self, recorder: &mut Recorder) {
        let Walker { feet, velocity_cm_s, .. } = self.legs.walker;
        let heading_deg =
            velocity_cm_s.try_normalize().map_or(self.legs.yaw_deg, |way| way.to_angle().to_degrees());
        for (signal, value) in [
            (Sig::X, feet.x),
            (Sig::Y, feet.y),
            (Sig::Z, feet.z),
            (Sig::Height, self.stats.flight.map_or(0.0, |flight| feet.z - flight.start.z)),
            (Sig::Rise, self.jumper.rise_cm_s()),
            (Sig::Speed, velocity_cm_s.length()),
            (Sig::Heading, heading_deg),
            (Sig::Squash, self.squash),
        ] {
            recorder.signal(signal, value);
        }
        let is_open = self.jumper.is_in_coyote_window(&self.tuning);
        recorder.band(Bands::Coyote, if is_open { Window::Open } else { Window::Closed });
        let buffer = match self.jumper.is_buffered(&self.tuning) {
            None => Buffer::Empty,
            Some(true) => Buffer::Waiting,
            Some(false) => Buffer::Expired,
        };
        recorder.band(Bands::Buffer, buffer);
    }
}

impl Actor for Player {
    fn tune(&mut self, values: &Values) {
        self.tuning = values.tuning();
        self.boom.tuning = values.tuning();
        self.legs.tune(values);
    }

    fn tick(&mut self, mut tick: Tick) {
        let intent = tick.intent;
        let dt_sec = tick.dt_sec;
        let before = self.pace(tick.recorder.now_sec());
        // A tap within one tick counts as held for that tick.
        if intent.jump.went_down {
            self.jumper.press(&self.tuning);
        } else if !intent.jump.is_down {
            self.jumper.release();
        }
        tick.recorder
            .band(Bands::Button, if intent.jump.was_down_at_all() { Button::Down } else { Button::Up });
        tick.recorder.signal(Sig::Stick, self.tuning.deflection(intent.walk));

        let stick = DVec2::from(self.tuning.shape_stick(intent.walk));
        let mut pusher = self.legs.walker.clone();
        let (_, steered_cm_s) =
            self.motion(tick.world, stick).steer(pusher.velocity_cm_s, pusher.is_grounded(), dt_sec);
        pusher.velocity_cm_s = steered_cm_s;
        pusher.push_props(tick.world, dt_sec);
        tick.world.step();
        self.legs.yaw_deg += self.legs.wanted_turn_deg(&intent, dt_sec);
        self.squash *= libm::exp(-dt_sec / SQUASH_DECAY_SEC);
        if self.advance(&mut tick, stick) {
            let paces = [before, self.pace(before.time_sec + dt_sec)];
            self.stats.run(paces, stick != DVec2::ZERO, self.legs.tuning.walk_speed_cm_s);
        }
        self.mind_falls(&mut tick);

        self.legs.report(tick.world, tick.recorder);
        self.boom.tick(&mut tick, &self.legs.walker);
        let footing = self.footing(&mut tick);
        tick.recorder.band(Bands::Footing, footing);
        self.report(tick.recorder);
    }

    fn measure_from_here(&mut self) {
        self.stats.measure_from_here();
        self.boom.max_lag_cm = 0.0;
    }

    fn metrics(&self, run: &Run) -> Vec<MetricValue> {
        let count = |rule: &crate::record::Rule| Some(run.measured_count(&rule.kind, None) as f64);
        let totals = [
            (&said::JUMPS, count(&said::GROUND)),
            (&said::JUMPS_REFUSED, count(&said::TOO_LATE)),
            (&said::FALLS, count(&said::RESPAWN)),
            (&said::FINISH_SEC, self.finish_sec),
            (&said::MAX_CAMERA_LAG_CM, Some(self.boom.max_lag_cm)),
        ];
        totals.into_iter().chain(self.stats.metrics()).chain(self.legs.end_metrics()).collect()
    }

    fn survey(&self, then: Played) -> Option<Survey> {
        reach::survey(then)
    }

    fn sketch(&self, then: Played) -> Option<Sketch> {
        arcs::sketch(then)
    }
}
