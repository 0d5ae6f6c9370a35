//! Measuring jumps and runs as they happen.

use super::catalog as said;
use crate::actor::MetricValue;
use glam::DVec3;

/// A speed under this is rest.
const REST_CM_S: f64 = 1e-6;

/// The time between leaving the ground and meeting it again.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub start: DVec3,
    pub start_sec: f64,
    /// The greatest height over `start`.
    apex_cm: f64,
    is_jump: bool,
    /// The time that it took and the distance that it went, once it has landed.
    pub landing: Option<(f64, f64)>,
}

/// The body at the end of a tick.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub time_sec: f64,
    pub feet: DVec3,
    pub speed_cm_s: f64,
}

#[derive(Default)]
pub(super) struct Stats {
    pub flight: Option<Flight>,
    highest: Option<Flight>,
    /// When the run from rest began, and its acceleration on the last tick.
    speeding_up: Option<(f64, f64)>,
    top_speed_sec: Option<f64>,
    /// The way since the stick was let go.
    braking_cm: Option<f64>,
    stopping_cm: Option<f64>,
}

impl Stats {
    /// A jump in the air is part of the one before it, if there was one.
    pub fn take_off(&mut self, start: DVec3, start_sec: f64, is_jump: bool) {
        if !self.flight.is_some_and(|flight| flight.is_jump) {
            self.flight = Some(Flight { start, start_sec, apex_cm: 0.0, is_jump, landing: None });
        }
        (self.speeding_up, self.braking_cm) = (None, None);
    }

    pub fn pass(&mut self, feet: DVec3) {
        self.flight
            .iter_mut()
            .for_each(|flight| flight.apex_cm = flight.apex_cm.max(feet.z - flight.start.z));
    }

    /// Ends the flight, at this place and time if that is on the ground.
    pub fn end_flight(&mut self, landing: Option<(DVec3, f64)>) -> Option<Flight> {
        if let Some((flight, (feet, sec))) = self.flight.as_mut().zip(landing) {
            flight.landing = Some((sec - flight.start_sec, (feet - flight.start).truncate().length()));
        }
        self.highest = self.highest_jump();
        self.flight.take()
    }

    /// Of jumps that are as high, the first that landed.
    fn highest_jump(&self) -> Option<Flight> {
        let is_better = |new: &Flight| {
            self.highest.is_none_or(|old| {
                let slack_cm = if old.landing.is_none() && new.landing.is_some() { -1e-3 } else { 1e-3 };
                new.apex_cm > old.apex_cm + slack_cm
            })
        };
        self.flight.filter(|flight| flight.is_jump).filter(is_better).or(self.highest)
    }

    /// Follows a tick that was all on the ground.
    pub fn run(&mut self, [before, now]: [Pace; 2], is_steered: bool, top_speed_cm_s: f64) {
        let (dt_sec, was_at_rest) = (now.time_sec - before.time_sec, before.speed_cm_s < REST_CM_S);
        if is_steered {
            self.braking_cm = None;
            let Some((start_sec, last_cm_s2)) =
                was_at_rest.then_some((before.time_sec, 0.0)).or(self.speeding_up)
            else {
                return;
            };
            self.speeding_up = Some((start_sec, (now.speed_cm_s - before.speed_cm_s) / dt_sec));
            // A keyboard's diagonal is rounded to just under a full stick.
            if now.speed_cm_s >= top_speed_cm_s * 0.9999 && now.speed_cm_s >= REST_CM_S {
                let into_tick_sec = ((now.speed_cm_s - before.speed_cm_s) / last_cm_s2).min(dt_sec).max(0.0);
                self.top_speed_sec.get_or_insert(before.time_sec + into_tick_sec - start_sec);
            }
        } else if !was_at_rest {
            self.speeding_up = None;
            let way_cm = self.braking_cm.take().unwrap_or(0.0) + (now.feet - before.feet).truncate().length();
            match now.speed_cm_s < REST_CM_S {
                true => self.stopping_cm = Some(way_cm.max(self.stopping_cm.unwrap_or(0.0))),
                false => self.braking_cm = Some(way_cm),
            }
        }
    }

    /// Forgets the jumps and the runs that are over.
    pub fn measure_from_here(&mut self) {
        (self.highest, self.top_speed_sec, self.stopping_cm) = (None, None, None);
    }

    pub fn metrics(&self) -> [MetricValue; 5] {
        let jump = self.highest_jump();
        let landing = jump.and_then(|jump| jump.landing);
        [
            (&said::APEX_CM, jump.map(|jump| jump.apex_cm)),
            (&said::AIR_TIME_SEC, landing.map(|(sec, _)| sec)),
            (&said::JUMP_DISTANCE_CM, landing.map(|(_, cm)| cm)),
            (&said::TIME_TO_TOP_SPEED_SEC, self.top_speed_sec),
            (&said::STOPPING_DISTANCE_CM, self.stopping_cm),
        ]
    }
}
