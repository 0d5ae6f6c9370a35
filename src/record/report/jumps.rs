//! A player's stretches off the floor, and the metrics of those that are jumps.

use super::{Footing, PlayerState, ReportedEvent, Space};
use crate::record::{Measured, Metric};
use glam::DVec3;

/// How many of a run's jumps get metrics of their own.
const MEASURED_JUMPS: usize = 8;
/// A player that leaves the floor rising no faster than it did there, as off a ramp or a lift, jumps only at this speed.
const LEAST_COASTING_RISE_CM_S: f64 = 100.0;
/// A rise is a push once it is this many times that of the tick before.
const PUSH_RATIO: f64 = 1.1;
/// A teleport is on the level if it rises or falls no more than this beyond what the tick before did.
const LEVEL_TELEPORT_CM: f64 = 5.0;
pub(super) const JUMPS: Metric = Metric::new("jumps", "", "How often the player left the floor going up");

/// The apex, the time in the air and the distance of the jump of this number, from 1.
fn jump_metrics(space: Space, number: usize) -> [Metric; 3] {
    let metric = |part: &str, ending: &str, unit: &'static str, help: &'static str| Metric {
        name: format!("jump_{number}_{part}_{ending}").into(),
        ..Metric::new("", unit, help)
    };
    let unit = space.unit;
    [
        metric("apex", unit, unit, "How high the jump rose over where it left the floor"),
        metric("air", "sec", "s", "How long the jump was off the floor"),
        metric("distance", unit, unit, "How far from its take-off the jump landed, on the level"),
    ]
}

/// The metrics of every jump that is measured.
pub(super) fn all_metrics(space: Space) -> impl Iterator<Item = Metric> {
    (1..=MEASURED_JUMPS).flat_map(move |number| jump_metrics(space, number))
}

/// A stretch off the floor.
#[derive(Clone, Copy)]
struct Flight {
    /// Where the player last stood.
    from: DVec3,
    up: DVec3,
    /// The greatest height over `from` so far.
    top: f64,
    ticks: usize,
    /// Its place among the jumps, if it began by rising.
    jump: Option<usize>,
    has_met_ceiling: bool,
}

/// Follows a player on and off the floor. Lengths are in the game's unit.
pub(super) struct Jumps {
    space: Space,
    hz: f64,
    was_on_floor: bool,
    /// How far the player rose on the tick before.
    last_rise: f64,
    flight: Option<Flight>,
    /// Each jump's apex, time in the air and distance, as far as it got.
    jumps: Vec<[Option<f64>; 3]>,
}

impl Jumps {
    pub fn new(space: Space, hz: f64) -> Self {
        Self { space, hz, was_on_floor: false, last_rise: 0.0, flight: None, jumps: Vec::new() }
    }

    /// Ends any flight with no landing, since the player has not moved to where it is next.
    pub fn break_off(&mut self) {
        if let Some(Flight { jump: Some(jump), .. }) = self.flight.take()
            && self.last_rise > 0.0
        {
            // It never came to its apex.
            self.jumps[jump][0] = None;
        }
        self.was_on_floor = false;
        self.last_rise = 0.0;
    }

    /// Takes in a teleport, and returns where its tick counts as having begun. A flight goes on through one
    /// on the level, such as a blink or the wrap of a screen.
    pub fn teleport(&mut self, from: DVec3, to: DVec3, up: DVec3) -> DVec3 {
        let usual_rise = self.last_rise.abs() + LEVEL_TELEPORT_CM / f64::from(self.space.cm_per_unit);
        let on_level = (to - from).reject_from_normalized(up);
        match &mut self.flight {
            Some(flight) if (to - from).dot(up).abs() <= usual_rise => {
                flight.from += on_level;
                from + on_level
            }
            _ => {
                self.break_off();
                to
            }
        }
    }

    /// Takes in a tick that began at `before`, and adds its events.
    pub fn follow(&mut self, state: &PlayerState, before: DVec3, events: &mut Vec<ReportedEvent>) {
        if state.footing == Footing::Free {
            return self.break_off();
        }
        let position = state.world_from_body.translation.as_dvec3();
        let up = state.up.as_dvec3();
        let rise = (position - before).dot(up);
        let is_on_floor = state.footing == Footing::Floor;
        let rise_cm_s = rise * self.hz * f64::from(self.space.cm_per_unit);
        let is_jump = rise > PUSH_RATIO * self.last_rise.max(0.0) || rise_cm_s >= LEAST_COASTING_RISE_CM_S;
        // A game may let the player jump a moment after the floor has ended.
        let is_late_jump = self.flight.is_some_and(|flight| flight.jump.is_none()) && is_jump;
        if !is_on_floor && (self.was_on_floor || is_late_jump) {
            events.push(self.take_off(before, up, is_jump.then_some(rise * self.hz)));
        }
        if let Some(flight) = &mut self.flight {
            flight.top = flight.top.max((position - flight.from).dot(flight.up));
            flight.ticks += 1;
            if let Some(jump) = flight.jump {
                self.jumps[jump][0] = Some(flight.top);
                if state.is_on_ceiling && (self.last_rise > 0.0 || rise > 0.0) && !flight.has_met_ceiling {
                    flight.has_met_ceiling = true;
                    let height = self.space.spell(flight.top);
                    let text = format!("a ceiling stopped jump {} at {height}", jump + 1);
                    events.push(ReportedEvent::new("ceiling", "hit", text));
                }
            }
        }
        if let Some(flight) = self.flight.take_if(|_| is_on_floor) {
            events.push(self.land(flight, position));
        }
        self.was_on_floor = is_on_floor;
        self.last_rise = rise;
    }

    /// Starts a flight: a jump that rises this fast, or else a fall.
    fn take_off(&mut self, from: DVec3, up: DVec3, rise_per_sec: Option<f64>) -> ReportedEvent {
        let jump = rise_per_sec.map(|_| self.jumps.len());
        self.flight = Some(Flight { from, up, top: 0.0, ticks: 0, jump, has_met_ceiling: false });
        let Some((index, rise_per_sec)) = jump.zip(rise_per_sec) else {
            return ReportedEvent::new("take_off", "fall", "it ran out of floor");
        };
        self.jumps.push([None; 3]);
        let text = format!("jump {} took off at {}/s", index + 1, self.space.spell(rise_per_sec));
        ReportedEvent::new("take_off", "jump", text)
    }

    fn land(&mut self, flight: Flight, position: DVec3) -> ReportedEvent {
        let Flight { from, up, top, ticks, jump, has_met_ceiling } = flight;
        let air_sec = ticks as f64 / self.hz;
        let distance = (position - from).reject_from_normalized(up).length();
        let course = format!("{air_sec:.2} s in the air, {} along", self.space.spell(distance));
        let Some(index) = jump else {
            let text = format!("it fell {}: {course}", self.space.spell(top - (position - from).dot(up)));
            return ReportedEvent::new("landing", "fall", text);
        };
        self.jumps[index] = [top, air_sec, distance].map(Some);
        let cause = if has_met_ceiling { ", to a ceiling" } else { "" };
        let text = format!("jump {}: {} high{cause}, {course}", index + 1, self.space.spell(top));
        ReportedEvent::new("landing", "jump", text)
    }

    /// Forgets the jumps that are over. One that is under way becomes the first.
    pub fn measure_from_here(&mut self) {
        let under_way = self.flight.as_mut().and_then(|flight| flight.jump.as_mut());
        self.jumps = under_way.map(|jump| self.jumps[std::mem::take(jump)]).into_iter().collect();
    }

    /// The count of jumps, and the metrics of the first few.
    pub fn metrics(&self) -> Vec<Measured> {
        let mut measured = vec![Measured::new(JUMPS, Some(self.jumps.len() as f64))];
        for (values, number) in self.jumps.iter().zip(1..=MEASURED_JUMPS) {
            let metrics = jump_metrics(self.space, number).into_iter().zip(values);
            measured.extend(metrics.map(|(metric, value)| Measured::new(metric, *value)));
        }
        measured
    }
}
