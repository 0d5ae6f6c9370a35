//! The order of a tick in a time attack: drive, pass checkpoints, then ask the watch.

use super::car::{Car, Knocks, Track};
use super::catalog::{self as said, Bands, Layer, Phase, Sig, Watch};
use super::road::Road;
use super::{CarSpec, looks};
use crate::actor::{Actor, MetricValue, Stage, Tick};
use crate::cvar::Values;
use crate::mechanics::TIME_SLACK_SEC;
use crate::mechanics::drive::watch::Reset;
use crate::mechanics::drive::{CarReport, DriveTuning, RecoveryTuning, StuckWatch, WatchState};
use crate::physics::{BodyId, World};
use crate::record::{Figure, Form, Query, QueryHit, Recorder, Role, Run, Tone};
use crate::scene::{Intent, Press};
use glam::DVec3;

/// A watch that ends sooner than this is a passing scrape, and is left out of the log.
const WORTH_LOGGING_SEC: f64 = 0.25;

/// All that Retry makes anew.
struct Attempt {
    car: Car,
    watch: StuckWatch,
    state: WatchState,
    ticks: u32,
    checkpoints: usize,
    race_sec: Option<f64>,
    rail_impacts: u32,
    recoveries: u32,
    first_warning_sec: Option<f64>,
    /// Its time, and how long its watch had run.
    first_recovery_sec: Option<(f64, f64)>,
    gained_cm: Option<f64>,
}

pub(super) struct Race {
    spec: CarSpec,
    road: Road,
    id: BodyId,
    rails: [BodyId; 2],
    drive: DriveTuning,
    recovery: RecoveryTuning,
    now: Attempt,
}

impl Attempt {
    fn new(road: &Road, spec: &CarSpec) -> Self {
        Self {
            car: Car::at_rest(road.at(0.0), spec.across),
            watch: StuckWatch::default(),
            state: WatchState::Driving,
            ticks: 0,
            checkpoints: 0,
            race_sec: None,
            rail_impacts: 0,
            recoveries: 0,
            first_warning_sec: None,
            first_recovery_sec: None,
            gained_cm: None,
        }
    }
}

impl Race {
    pub fn spawn(spec: &CarSpec, stage: Stage) -> Self {
        let road = Road::new(spec);
        Self {
            id: stage.world.add_agent("car"),
            rails: ["the left rail", "the right rail"].map(|name| stage.world.add_agent(name)),
            drive: stage.values.tuning(),
            recovery: stage.values.tuning(),
            now: Attempt::new(&road, spec),
            spec: spec.clone(),
            road,
        }
    }

    fn drive(&mut self, tick: &mut Tick, intent: Intent) -> Knocks {
        let car = &mut self.now.car;
        tick.world.push_props(&car.body(&self.road), car.velocity_cm_s, tick.dt_sec);
        tick.world.step();
        let track = Track { road: &self.road, world: tick.world, rails: self.rails, tuning: &self.drive };
        let knocks = car.advance(&track, intent, tick.dt_sec);
        if let Some((barrier, into_cm_s, angle_deg)) = knocks.impact {
            self.now.rail_impacts += 1;
            let why = said::RAIL_IMPACT.with([into_cm_s, angle_deg, car.velocity_cm_s.length()]);
            tick.recorder.event(why.on_any(tick.world.label(barrier.body)));
        }
        knocks
    }

    /// `clock_sec` is at the tick's end. The finish is timed between ticks.
    fn pass_lines(&mut self, from_cm: f64, clock_sec: f64, tick: &mut Tick) {
        let (now, along_cm, lines) =
            (&mut self.now.checkpoints, self.now.car.station.along_cm, &self.spec.checkpoints);
        while lines.get(*now).is_some_and(|line_cm| along_cm >= *line_cm) {
            *now += 1;
            tick.recorder.event(said::CHECKPOINT.with([*now as f64, lines.len() as f64, clock_sec]));
        }
        if along_cm >= self.road.length_cm() {
            let past = (along_cm - self.road.length_cm()) / (along_cm - from_cm).max(1e-9);
            let race_sec = *self.now.race_sec.insert(clock_sec - past.min(1.0) * tick.dt_sec);
            tick.recorder.event(said::FINISH.with([race_sec, self.now.recoveries.into()]));
        }
    }

    fn watch(&mut self, report: &CarReport, knocks: &mut Knocks, tick: &mut Tick) {
        let (now, tuning, recorder) = (&mut self.now, &self.recovery, &mut *tick.recorder);
        let (was, was_watching) = (now.state, now.watch.watching);
        now.state = now.watch.advance(report, tick.dt_sec, tuning);
        let watched = now.watch.watching.or(now.watch.ended.map(|(watch, _)| watch));
        if let Some((watch, Some(reset))) =
            now.watch.ended.filter(|(watch, _)| watch.elapsed_sec >= WORTH_LOGGING_SEC)
        {
            let sec = watch.elapsed_sec;
            recorder.event(match reset {
                Reset::Moved { distance_cm } => {
                    said::MOVED.with([sec, distance_cm, tuning.move_threshold_cm])
                }
                Reset::LostContact { apart_sec } => {
                    said::LOST_CONTACT.with([sec, apart_sec, tuning.contact_grace_sec])
                }
                Reset::ThrottleUp => said::THROTTLE_UP.with([sec]),
                Reset::Braking => said::BRAKING.with([sec]),
                Reset::NotRacing => said::NOT_RACING.with([sec]),
            });
        }
        let Some(watched) = watched else {
            return;
        };
        if was_watching.is_none() {
            recorder.event(
                said::WATCH_STARTED
                    .with([])
                    .on_any(knocks.touching.first().and_then(|rail| tick.world.label(rail.body))),
            );
        }
        if matches!(now.state, WatchState::Notice | WatchState::Recover) && was != WatchState::Notice {
            now.first_warning_sec.get_or_insert(recorder.now_sec());
            recorder.event(said::WARNING.with([
                watched.elapsed_sec,
                watched.distance_cm,
                tuning.move_threshold_cm,
            ]));
        }
        if now.state == WatchState::Recover {
            let before = now.car.station;
            now.car = Car::at_rest(before, 0.0);
            let after_cm = self.road.level_with(now.car.position, before).along_cm;
            now.gained_cm = Some(now.gained_cm.unwrap_or(0.0) + after_cm - report.along_cm);
            now.first_recovery_sec.get_or_insert((recorder.now_sec(), watched.elapsed_sec));
            now.recoveries += 1;
            knocks.touching.clear();
            recorder.event(said::RECOVERY.with([watched.elapsed_sec, after_cm]));
        }
    }

    fn report_rails(&self, knocks: &Knocks, world: &mut World, recorder: &mut Recorder) {
        let (car, height_cm) = (&self.now.car, self.road.height_cm + 45.0);
        world.touch_around(self.id, &car.body(&self.road));
        for barrier in &knocks.touching {
            world.touch(self.id, barrier.body);
            let Some(body) = world.label(barrier.body) else { continue };
            recorder.query(|| {
                let angle_deg = libm::asin(car.heading.dot(barrier.normal).abs().min(1.0)).to_degrees();
                let why = said::TOUCHING
                    .with([angle_deg, libm::atan(1.0 / self.drive.rail_friction).to_degrees()])
                    .on(body);
                let ends = [car.position, barrier.point].map(|point| point.extend(height_cm));
                let (point, normal) = (ends[1].as_vec3(), barrier.normal.extend(0.0).as_vec3());
                Query::ray(
                    Layer::Rail as u8,
                    ends,
                    Some(QueryHit { body, point, normal, distance_cm: ends[0].distance(ends[1]) as f32 }),
                    why,
                )
            });
        }
        recorder.signal(Sig::Rail, f64::from(!knocks.touching.is_empty()));
    }

    fn report(&self, recorder: &mut Recorder) {
        let Attempt { car, watch, state, .. } = &self.now;
        let alpha = watch.alpha(&self.recovery);
        for mut figure in looks::car(car, &self.road) {
            figure.alpha = alpha as f32;
            recorder.figure(figure);
        }
        if let Some(watch) = watch.watching {
            let anchor = self.road.at(watch.anchor_cm[0]).beside(watch.anchor_cm[1]);
            for (point, width_cm, tone) in [
                (anchor, 2.0 * self.recovery.move_threshold_cm, Tone::Info),
                (anchor, 2.0, Tone::Info),
                (car.position, 4.0, Tone::Alarm),
            ] {
                let (role, size) =
                    (Role::Guide(Layer::Anchor as u8, tone), DVec3::new(width_cm, width_cm, 0.0));
                recorder.figure(Figure::upright(
                    Form::Cylinder,
                    role,
                    point.extend(self.road.height_cm + 114.0),
                    size,
                    0.0,
                ));
            }
            recorder.signal(Sig::Anchor, watch.distance_cm);
            recorder.signal(Sig::Watched, watch.elapsed_sec);
        }
        recorder.signal(Sig::Speed, car.velocity_cm_s.length());
        recorder.signal(Sig::Checkpoints, self.now.checkpoints as f64);
        recorder.signal(Sig::Along, car.station.along_cm);
        recorder.signal(Sig::Across, car.station.across_cm(car.position));
        recorder.signal(Sig::Slip, car.heading.perp_dot(car.velocity_cm_s));
        recorder.signal(Sig::Steer, car.steer);
        recorder.signal(Sig::Sway, car.sway_deg);
        recorder.signal(Sig::Alpha, alpha);
        let shown = match state {
            WatchState::Driving => Watch::Driving,
            WatchState::Watching => Watch::Watching,
            WatchState::Notice => Watch::Notice,
            WatchState::Recover | WatchState::Blinking => Watch::Blinking,
        };
        recorder.band(Bands::Watch, shown);
    }
}

impl Actor for Race {
    fn tune(&mut self, values: &Values) {
        (self.drive, self.recovery) = (values.tuning(), values.tuning());
    }

    fn tick(&mut self, mut tick: Tick) {
        if tick.recorder.run().ticks == 0 {
            tick.recorder.add_fixed(looks::road(&self.road, &self.spec.checkpoints));
        }
        if tick.intent.presses.has(Press::Retry) {
            self.now = Attempt::new(&self.road, &self.spec);
            tick.recorder.event(said::RETRY.with([]));
        }
        let since_start_sec = f64::from(self.now.ticks) * tick.dt_sec - self.spec.countdown_sec;
        self.now.ticks += 1;
        let has_started = since_start_sec >= -TIME_SLACK_SEC;
        let is_racing = has_started && self.now.race_sec.is_none();
        let intent =
            if is_racing { tick.intent } else { Intent { throttle: 0.0, brake: 1.0, ..tick.intent } };
        let (from_cm, clock_sec) =
            (self.now.car.station.along_cm, if has_started { since_start_sec + tick.dt_sec } else { 0.0 });

        let mut knocks = self.drive(&mut tick, intent);
        if is_racing {
            self.pass_lines(from_cm, clock_sec, &mut tick);
        }
        let car = self.now.car;
        let report = CarReport {
            is_racing: is_racing && self.now.race_sec.is_none(),
            is_throttle_down: tick.intent.throttle > 0.0,
            is_brake_down: tick.intent.brake > 0.0,
            touches_rail: !knocks.touching.is_empty(),
            along_cm: car.station.along_cm,
            across_cm: car.station.across_cm(car.position),
        };
        self.watch(&report, &mut knocks, &mut tick);

        self.report_rails(&knocks, tick.world, tick.recorder);
        self.report(tick.recorder);
        tick.recorder.signal(Sig::Clock, self.now.race_sec.unwrap_or(clock_sec));
        tick.recorder.signal(Sig::Throttle, tick.intent.throttle);
        tick.recorder.signal(Sig::Brake, tick.intent.brake);
        let phase = match -since_start_sec / self.spec.countdown_sec * 3.0 {
            _ if self.now.race_sec.is_some() => Phase::Finished,
            _ if has_started => Phase::Racing,
            2.0.. => Phase::Three,
            1.0.. => Phase::Two,
            _ => Phase::One,
        };
        tick.recorder.band(Bands::Race, phase);
    }

    fn measure_from_here(&mut self) {
        let now = &mut self.now;
        (now.rail_impacts, now.recoveries) = (0, 0);
        (now.first_warning_sec, now.first_recovery_sec, now.gained_cm) = (None, None, None);
    }

    fn metrics(&self, _: &Run) -> Vec<MetricValue> {
        let now = &self.now;
        let (recovered_sec, waited_sec) = now.first_recovery_sec.unzip();
        vec![
            (&said::RECOVERIES, Some(now.recoveries.into())),
            (&said::FIRST_WARNING_SEC, now.first_warning_sec),
            (&said::FIRST_RECOVERY_SEC, recovered_sec),
            (&said::STUCK_WAIT_SEC, waited_sec),
            (&said::RECOVERY_PROGRESS_CM, now.gained_cm),
            (&said::RAIL_IMPACTS, Some(now.rail_impacts.into())),
            (&said::HAS_FINISHED, Some(now.race_sec.is_some().into())),
            (&said::RACE_SEC, now.race_sec),
            (&said::PROGRESS_CM, Some(now.car.station.along_cm)),
        ]
    }
}
