//! The order of a carrier's tick.

use super::catalog::{self, Bands, ContactState, Footing, Layer, Sig};
use super::grip::{Grip, Rules};
use super::guard::Guard;
use super::item::Item;
use super::lift::Outlook;
use super::spec::CarrierSpec;
use super::stats::{Sample, Stats};
use super::survey::lead_sec;
use super::{pose, reasons};
use crate::actor::{Actor, MetricValue, Stage, Tick};
use crate::cvar::Values;
use crate::mechanics::carry::{CarryTuning, GuardMode};
use crate::mechanics::walk::Legs;
use crate::physics::{BODY_RADIUS_CM, Probe, turn_deg};
use crate::record::{Role, Run, Tone, Why};
use glam::{DVec2, DVec3};

/// The least speed at which a falling carrier slides the item off a ledge.
const SLIDE_OFF_CM_S: f64 = 400.0;

/// An item that has not slid off in this time is wedged.
const MAX_CAUGHT_SEC: f64 = 0.6;

pub(super) struct Carrier {
    legs: Legs,
    /// The CVars as they apply to an item of `mass_kg`.
    rules: Rules,
    mass_kg: f64,
    item: Option<Item>,
    stats: Stats,
    yaw_error_deg: Option<f64>,
}

impl Carrier {
    pub fn spawn(spec: &CarrierSpec, mut stage: Stage) -> Self {
        let mut legs = Legs::spawn(&mut stage, "carrier", spec.at, spec.yaw);
        let mass_kg = spec.item.map_or(CarryTuning::USUAL_MASS_KG, |item| item.mass_kg);
        let rules = Rules { carry: stage.values.tuning::<CarryTuning>().for_mass(mass_kg), gait: legs.gait };
        let item = spec.item.map(|item| {
            let mut grip = Grip::new(item, spec.yaw, 0.0);
            pose::free_at_start(stage.world, &rules, &mut grip, &mut legs.walker);
            Item::new(stage.world.add_agent("item"), grip)
        });
        Self { legs, rules, mass_kg, item, stats: Stats::default(), yaw_error_deg: None }
    }

    fn carry(&mut self, item: &mut Item, tick: &mut Tick) {
        let (rules, dt_sec) = (self.rules, tick.dt_sec);
        item.begin_tick(&rules, dt_sec);
        if rules.carry.guard == GuardMode::Corrective {
            Guard::new(item, &rules, tick.recorder).correct(tick.world, &mut self.legs.walker);
        }
        self.legs.accelerate(&tick.intent, dt_sec);
        if item.caught_sec > 0.0
            && let Some(way) = pose::way_off(tick.world, item.grip, &self.legs.walker)
        {
            self.legs.walker.velocity_cm_s = way * SLIDE_OFF_CM_S.max(self.legs.tuning.walk_speed_cm_s);
        }
        self.lift_and_turn(item, tick);

        let walker = &mut self.legs.walker;
        walker.push_props(tick.world, dt_sec);
        if !rules.carry.block_on_props {
            tick.world.push_props(&item.grip.solid(walker.feet), walker.velocity_cm_s, dt_sec);
        }
        tick.world.step();
        walker.advance(tick.world, &rules.gait, dt_sec, &mut Guard::new(item, &rules, tick.recorder));
    }

    fn lift_and_turn(&mut self, item: &mut Item, tick: &mut Tick) {
        let (rules, feet, intent) = (&self.rules, self.legs.walker.feet, tick.intent);
        let spin_left_deg = intent.spin_deg.map_or(0.0, |to| turn_deg(item.grip.spin_deg, to));
        let turns = [tick.dt_sec, lead_sec(rules, tick.dt_sec)].map(|time_sec| {
            let most_deg = rules.carry.spin_rate_deg_s * time_sec;
            (self.legs.wanted_turn_deg(&intent, time_sec), spin_left_deg.clamp(-most_deg, most_deg))
        });
        let (body_deg, spin_deg) = turns[0];
        let is_turning = body_deg.abs() + spin_deg.abs() > 1e-9;
        let outlook = Outlook {
            feet,
            velocities_cm_s: [self.legs.walker.velocity_cm_s, self.legs.wanted_cm_s(&intent)],
            turned: is_turning.then(|| turns.map(|(body, spin)| item.grip.turned(body, spin))),
            dt_sec: tick.dt_sec,
        };
        item.lift.resolve(tick.world, rules, &mut item.grip, &outlook, tick.recorder);
        if !is_turning {
            return;
        }
        // One after the other, so that a wall that stops one does not stop both.
        let body_is_guarded = rules.carry.guard == GuardMode::Swept;
        for (turn, is_guarded) in [((body_deg, 0.0), body_is_guarded), ((0.0, spin_deg), true)] {
            let (share, stopper) = match is_guarded {
                true => pose::room_to_turn(tick.world, rules.walls(), item.grip, feet, turn),
                false => (1.0, None),
            };
            item.grip = item.grip.turned(turn.0 * share, turn.1 * share);
            if let Some(part) = stopper {
                let left_deg = (turn.0 + turn.1).abs() * (1.0 - share);
                tick.recorder.event(reasons::TURN_STOPPED.with([left_deg]).on(tick.world.label_of(part)));
            }
        }
        self.legs.yaw_deg = item.grip.body_yaw_deg;
    }

    /// Why the carrier goes on empty-handed after this tick, which began with the feet at `start`.
    fn why_lost(&self, item: &mut Item, tick: &mut Tick, start: DVec3) -> Option<Why> {
        let (feet, push, limit_cm) =
            (self.legs.walker.feet, DVec2::from(tick.intent.walk), self.rules.carry.max_rise_cm);
        let is_stopped = item.now.blocked_by.is_some() && push != DVec2::ZERO && feet.distance(start) < 1e-4;
        if item.health.points <= 0.0 {
            return Some(reasons::DESTROYED.with([]));
        }
        if item.cage.is_shut(feet.truncate(), is_stopped.then_some(push)) {
            return Some(reasons::HOOKED.with([]).on(tick.world.label_of(item.now.blocked_by?)));
        }
        let ledge = tick.world.label_of(item.now.caught_on?);
        if item.caught_sec < MAX_CAUGHT_SEC {
            tick.recorder.event(reasons::SLIDES_OFF.with([limit_cm]).on(ledge));
            return None;
        }
        Some(reasons::LET_GO.with([limit_cm]).on(ledge))
    }

    /// The step ceiling, as a sheet under the body and the item.
    fn ceiling(&self, grip: &Grip) -> Probe {
        let ([depth_cm, width_cm, _], feet) = (grip.spec.size, self.legs.walker.feet);
        let half_cm = (grip.spec.reach + depth_cm.max(width_cm)).midpoint(BODY_RADIUS_CM);
        let centre =
            (feet.truncate() + grip.ahead() * (half_cm - BODY_RADIUS_CM)).extend(self.rules.ceiling_cm(feet));
        Probe::facing(centre, DVec3::new(half_cm * 2.0, width_cm.max(70.0) + 40.0, 0.0), grip.ahead())
    }

    fn report_item(&mut self, item: &Item, tick: &mut Tick) {
        let (recorder, feet) = (&mut *tick.recorder, self.legs.walker.feet);
        let (drawn, wobble_deg) = pose::wobbled(tick.world, item.grip, feet, item.wobble.angle_deg());
        tick.world.touch_around(item.id, &drawn);
        let sample = Sample {
            time_sec: recorder.now_sec(),
            is_impact: item.now.touch == Some(ContactState::Impact),
            wobble_deg,
            envelope_deg: item.wobble.envelope_deg(),
            penetration_cm: tick.world.penetration_cm(&drawn),
            height_cm: drawn.centre.z - feet.z,
            health: item.health.points,
        };
        recorder.figure(drawn.figure(Role::Held));
        recorder.signal(Sig::Wobble, wobble_deg);
        if self.rules.carry.wobble_hz > 0.0 && sample.envelope_deg > 0.0 {
            recorder.signal(Sig::Envelope, sample.envelope_deg);
        }
        recorder.signal(Sig::IntoWall, item.now.into_wall_cm_s);
        recorder.signal(Sig::Penetration, sample.penetration_cm);
        recorder.signal(Sig::Lift, item.grip.lift_cm);
        recorder.signal(Sig::Rise, item.lift.rise_cm().unwrap_or(f64::NAN));
        recorder.signal(Sig::Spin, item.grip.spin_deg);
        recorder.band(Bands::Contact, item.contact_state(&self.rules));
        recorder.band(Bands::Lift, item.lift.state());

        recorder.guide(|| self.ceiling(&item.grip).figure(Role::Guide(Layer::Ceiling as u8, Tone::Info)));

        self.yaw_error_deg = Some(turn_deg(item.grip.yaw_deg(), drawn.yaw_deg()).abs());
        self.stats.add(sample);
        self.stats.follow_rebound(feet.truncate(), item.now.impact_normal, tick.intent.walk.into());
    }
}

impl Actor for Carrier {
    fn tune(&mut self, values: &Values) {
        self.legs.tune(values);
        self.rules =
            Rules { carry: values.tuning::<CarryTuning>().for_mass(self.mass_kg), gait: self.legs.gait };
    }

    fn tick(&mut self, mut tick: Tick) {
        let start = self.legs.walker.feet;
        let mut item = self.item.take();
        match &mut item {
            Some(item) => self.carry(item, &mut tick),
            None => self.legs.walk(tick.world, &tick.intent, tick.dt_sec),
        }
        self.legs.report(tick.world, tick.recorder);
        if let Some(item) = &item {
            self.report_item(item, &mut tick);
        }
        if let Some(held) = &mut item
            && let Some(why) = self.why_lost(held, &mut tick, start)
        {
            tick.recorder.event(why);
            tick.world.remove(held.id);
            (item, self.yaw_error_deg) = (None, None);
        }
        self.item = item;

        let (recorder, walker) = (tick.recorder, &self.legs.walker);
        recorder.signal(Sig::Speed, (walker.feet - start).truncate().length() / tick.dt_sec);
        recorder.signal(Sig::Health, self.stats.health().unwrap_or(f64::NAN));
        recorder.signal(Sig::X, walker.feet.x);
        recorder.signal(Sig::Y, walker.feet.y);
        recorder.signal(Sig::Z, walker.feet.z);
        recorder.signal(Sig::Yaw, turn_deg(0.0, self.legs.yaw_deg));
        recorder.band(Bands::Footing, if walker.is_falling() { Footing::Falling } else { Footing::Grounded });
    }

    fn measure_from_here(&mut self) {
        self.stats.measure_from_here();
    }

    fn metrics(&self, run: &Run) -> Vec<MetricValue> {
        let count = |kind| Some(run.measured_count(kind, None) as f64);
        let stats = &self.stats;
        let own = [
            (&catalog::IMPACTS, count("impact")),
            (&catalog::FIRST_IMPACT_SEC, stats.first_impact_sec),
            (&catalog::REBOUND_CM, stats.rebound_cm),
            (&catalog::WOBBLE_PEAK_DEG, stats.peak_deg),
            (&catalog::WOBBLE_SETTLE_SEC, stats.settle_sec()),
            (&catalog::DAMAGE_EVENTS, count("damage")),
            (&catalog::ITEM_HEALTH, stats.health()),
            (&catalog::MAX_PENETRATION_CM, stats.penetration_cm),
            (&catalog::FILTERED_HITS, count("hit_filtered")),
            (&catalog::YAW_ERROR_DEG, self.yaw_error_deg),
            (&catalog::ITEM_BOB_CM, stats.bob_cm()),
        ];
        own.into_iter().chain(self.legs.end_metrics()).collect()
    }
}
