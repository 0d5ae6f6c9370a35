//! How a player speeds up, stops and turns, measured on the level from how it moved.

use super::Space;
use crate::record::{Measured, Metric};
use glam::DVec3;
use std::ops::RangeInclusive;

/// A speed within this share of another is as good as that, and one under this share of the top is rest.
const NEAR: f64 = 0.01;
/// The least share of the top speed that a stop or a turn is measured from.
const UNDER_WAY: f64 = 0.25;
/// A speed that does not grow for this long is the one that the player was going at.
const STEADY_SEC: f64 = 0.1;
/// A player that rests for less than this is turning round, and not stopping.
const PAUSE_SEC: f64 = 0.05;
/// The time over which a rate of turn is taken.
const TURN_SEC: f64 = 0.25;
/// A player that is slower than this all the while is only being jostled.
const LEAST_TOP_SPEED_CM_S: f64 = 2.0;

/// Each metric's stem, the ending of its name, its unit and its help. `#` is the game's unit of length.
const METRICS: [[&str; 4]; 8] = [
    ["top_speed", "#_s", "#/s", "The fastest that the player moved, on the level"],
    ["time_to_top_speed", "sec", "s", "How long it took from rest to 99% of its top speed"],
    ["stop", "sec", "s", "How long its first stop took, with no wall to help"],
    ["stop_distance", "#", "#", "How far it went in that stop"],
    ["turn_around", "sec", "s", "How long it first took from going one way to going the other"],
    ["top_turn", "deg_s", "deg/s", "The fastest that its course turned, over a quarter of a second"],
    ["top_roll", "deg", "deg", "The farthest that the vehicle leant to a side"],
    ["top_slip", "deg", "deg", "The widest angle between where the vehicle pointed and where it went"],
];

pub(super) fn all_metrics(space: Space) -> [Metric; METRICS.len()] {
    METRICS.map(|[stem, ending, unit, help]| Metric {
        name: format!("{stem}_{}", ending.replace('#', space.unit)).into(),
        unit: unit.replace('#', space.unit).into(),
        ..Metric::new("", "", help)
    })
}

/// Whether a name is one of these metrics'. They are such natural names that a user's own metric may take one.
pub(crate) fn is_handling_metric(name: &str) -> bool {
    let has_it = |ending: &str, rest: &str| ["m", "px"].iter().any(|unit| ending.replace('#', unit) == rest);
    METRICS.iter().any(|[stem, ending, ..]| {
        name.strip_prefix(stem)
            .and_then(|rest| rest.strip_prefix('_'))
            .is_some_and(|rest| has_it(ending, rest))
    })
}

/// One tick of a player's motion.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Its velocity without the part that is up or down.
    pub velocity: DVec3,
    /// Whether something other than its own handling may have changed that, such as a wall or a teleport.
    pub is_disturbed: bool,
}

/// A player's motion over a run. Lengths are in the game's unit.
pub(super) struct Handling {
    space: Space,
    hz: f64,
    samples: Vec<Sample>,
    top_speed: f64,
    /// The greatest roll and slip, once a vehicle has had either.
    top_angles_deg: [Option<f64>; 2],
}

impl Handling {
    pub fn new(space: Space, hz: f64) -> Self {
        Self { space, hz, samples: Vec::new(), top_speed: 0.0, top_angles_deg: [None; 2] }
    }

    pub fn add(&mut self, sample: Sample) {
        self.top_speed = self.top_speed.max(sample.velocity.length());
        self.samples.push(sample);
    }

    /// Takes in a vehicle's roll and slip.
    pub fn add_angles(&mut self, angles_deg: [f64; 2]) {
        for (top, angle) in self.top_angles_deg.iter_mut().zip(angles_deg) {
            *top = Some(top.unwrap_or(0.0).max(angle.abs()));
        }
    }

    /// The metrics of what the player has done. One that it has not, such as a stop, is left out.
    pub fn metrics(&self) -> Vec<Measured> {
        let has_moved = self.top_speed * f64::from(self.space.cm_per_unit) >= LEAST_TOP_SPEED_CM_S;
        let mut values = [None; METRICS.len()];
        if has_moved {
            let (stop_sec, stop_distance) = self.first_stop().unzip();
            let start_sec = self.time_to_top_speed();
            let turns = [self.first_turn_around(), self.top_turn_deg_s()];
            values[..4].copy_from_slice(&[Some(self.top_speed), start_sec, stop_sec, stop_distance]);
            values[4..6].copy_from_slice(&turns);
        }
        values[6..].copy_from_slice(&self.top_angles_deg);
        let all = all_metrics(self.space).into_iter().zip(values);
        all.filter(|(_, value)| value.is_some()).map(|(metric, value)| Measured::new(metric, value)).collect()
    }

    fn speed(&self, tick: usize) -> f64 {
        self.samples[tick].velocity.length()
    }

    fn is_at_rest(&self, tick: usize) -> bool {
        self.speed(tick) <= NEAR * self.top_speed
    }

    fn ticks_in(&self, sec: f64) -> usize {
        (sec * self.hz).round().max(1.0) as usize
    }

    fn is_undisturbed(&self, ticks: RangeInclusive<usize>) -> bool {
        self.samples[ticks].iter().all(|sample| !sample.is_disturbed)
    }

    /// Going through ticks away from a rest: the first at the speed that the player then kept, if that is brisk.
    fn first_at_cruise(&self, mut ticks: impl Iterator<Item = usize> + Clone) -> Option<usize> {
        let mut cruise = 0.0f64;
        let mut steady_from = 0.0;
        let mut steady_ticks = 0;
        for speed in ticks.clone().map(|tick| self.speed(tick)) {
            steady_ticks += 1;
            if speed > steady_from * (1.0 + NEAR / 2.0) {
                steady_from = speed;
                steady_ticks = 0;
            }
            if steady_ticks >= self.ticks_in(STEADY_SEC) || speed < cruise * (1.0 - 2.0 * NEAR) {
                break;
            }
            cruise = cruise.max(speed);
        }
        let first = ticks.find(|tick| self.speed(*tick) >= cruise * (1.0 - NEAR));
        first.filter(|_| cruise >= UNDER_WAY * self.top_speed)
    }

    fn time_to_top_speed(&self) -> Option<f64> {
        let top = (0..self.samples.len()).find(|tick| self.speed(*tick) >= self.top_speed * (1.0 - NEAR))?;
        // Any motion at all is a part of the start, however slowly that begins.
        let is_speeding_up = |tick: &usize| self.speed(*tick) > 0.1 * NEAR * self.top_speed;
        let ticks = (0..=top).rev().take_while(is_speeding_up).count();
        let began_under_way = ticks > top && self.speed(0) >= UNDER_WAY * self.top_speed;
        (!began_under_way).then(|| ticks as f64 / self.hz)
    }

    /// The time and the distance of the first stop.
    fn first_stop(&self) -> Option<(f64, f64)> {
        let count = self.samples.len();
        let rests =
            |tick: usize| (tick..count.min(tick + self.ticks_in(PAUSE_SEC))).all(|at| self.is_at_rest(at));
        (1..count).filter(|tick| !self.is_at_rest(tick - 1) && rests(*tick)).find_map(|end| {
            let start =
                self.first_at_cruise((0..end).rev()).filter(|start| self.is_undisturbed(*start..=end))?;
            let distance = (start + 1..=end).map(|tick| self.speed(tick)).sum::<f64>() / self.hz;
            Some(((end - start) as f64 / self.hz, distance))
        })
    }

    fn first_turn_around(&self) -> Option<f64> {
        let count = self.samples.len();
        let moving: Vec<_> = (0..count).filter(|tick| !self.is_at_rest(*tick)).collect();
        moving.windows(2).find_map(|pair| {
            let [before, after] = [pair[0], pair[1]];
            let is_reversed = self.samples[before].velocity.dot(self.samples[after].velocity) < 0.0;
            if !is_reversed || after - before > self.ticks_in(PAUSE_SEC) + 1 {
                return None;
            }
            let start = self.first_at_cruise((0..=before).rev())?;
            let end = self.first_at_cruise(after..count)?;
            self.is_undisturbed(start..=end).then(|| (end - start) as f64 / self.hz)
        })
    }

    fn top_turn_deg_s(&self) -> Option<f64> {
        let span = self.ticks_in(TURN_SEC);
        let mut top_deg = 0.0f64;
        let mut steered_ticks = 0;
        for (tick, sample) in self.samples.iter().enumerate() {
            let is_under_way = !sample.is_disturbed && self.speed(tick) >= UNDER_WAY * self.top_speed;
            let is_reversed = tick > 0 && sample.velocity.dot(self.samples[tick - 1].velocity) < 0.0;
            steered_ticks = if is_under_way && !is_reversed { steered_ticks + 1 } else { 0 };
            if steered_ticks > span {
                top_deg = top_deg
                    .max(sample.velocity.angle_between(self.samples[tick - span].velocity).to_degrees());
            }
        }
        (top_deg >= 1.0).then(|| top_deg * self.hz / span as f64)
    }
}
