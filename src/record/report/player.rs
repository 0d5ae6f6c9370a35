//! The signals, events and metrics that follow from how a game's player moves.

use super::{PlayerState, ReportedEvent, Space, TickReport};
use crate::record::expression::KnownNames;
use crate::record::{Measured, Metric};
use glam::DVec3;

/// How many of a run's jumps get metrics of their own.
const MEASURED_JUMPS: usize = 8;
const JUMPS: Metric = Metric::new("jumps", "", "How often the player left the floor going up");
/// The band that says what the player touches.
const CONTACT: &str = "contact";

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

/// The metrics that a run can have, if its game reports a player in one of these spaces.
pub(crate) fn player_metrics(spaces: &[Space]) -> Vec<Metric> {
    let mut metrics = vec![JUMPS];
    for space in spaces {
        for metric in (1..=MEASURED_JUMPS).flat_map(|number| jump_metrics(*space, number)) {
            if !metrics.contains(&metric) {
                metrics.push(metric);
            }
        }
    }
    metrics
}

/// Adds the events and states that a run can have, if its game reports a player.
pub(crate) fn add_player_names(known: &mut KnownNames) {
    let events = [
        ("take_off", "jump"),
        ("take_off", "fall"),
        ("landing", "jump"),
        ("landing", "fall"),
        ("wall", "hit"),
        ("game", "restart"),
    ];
    for (kind, reason) in events {
        known.events.add(Some(kind), Some(reason));
    }
    for state in ["floor", "wall", "air"] {
        known.bands.add(Some(CONTACT), Some(state));
    }
}

/// A stretch off the floor.
#[derive(Clone, Copy)]
struct Flight {
    /// Where the player last stood.
    from: DVec3,
    top: f64,
    ticks: usize,
    /// Its place among the jumps, if it began by rising.
    jump: Option<usize>,
}

/// Follows a game's player from tick to tick. Lengths are in the game's unit.
pub(super) struct PlayerTracker {
    space: Space,
    hz: f64,
    /// Where the player was before the first tick.
    start: DVec3,
    position: DVec3,
    was_on_floor: bool,
    was_on_wall: bool,
    flight: Option<Flight>,
    /// Each jump's apex, time in the air and distance, as far as it got.
    jumps: Vec<[Option<f64>; 3]>,
}

impl PlayerTracker {
    pub fn new(space: Space, hz: u32, start: DVec3) -> Self {
        Self {
            space,
            hz: hz.into(),
            start,
            position: start,
            was_on_floor: false,
            was_on_wall: false,
            flight: None,
            jumps: Vec::new(),
        }
    }

    /// Goes on with another player, as when the scene has been loaded again. Returns the event that says so.
    pub fn restart(&mut self, position: DVec3) -> ReportedEvent {
        self.position = position;
        self.flight = None;
        self.was_on_floor = false;
        self.was_on_wall = false;
        ReportedEvent::new("game", "restart", "the player is new, as when the scene is loaded again")
    }

    /// Adds to a tick's report the signals, the state and the events that follow from `state`.
    pub fn follow(&mut self, state: &PlayerState, report: &mut TickReport) {
        let before = self.position;
        let position = state.world_from_body.translation.as_dvec3();
        let velocity = state.velocity.map_or((position - before) * self.hz, |given| given.as_dvec3());
        // They go first, so that they are what is plotted.
        report.signals.splice(0..0, self.signals(position, velocity));
        report.states.retain(|(band, _)| band != CONTACT);
        report.states.insert(0, (CONTACT.into(), footing(state).into()));
        if state.is_on_wall && !self.was_on_wall {
            let text = format!("it ran into {}", wall_name(report));
            report.events.push(ReportedEvent::new("wall", "hit", text));
        }

        // A game may let the player jump a moment after the floor has ended.
        let is_falling = self.flight.is_some_and(|flight| flight.jump.is_none());
        let is_late_jump = is_falling && position.z > before.z && velocity.z > 0.0;
        if !state.is_on_floor && (self.was_on_floor || is_late_jump) {
            report.events.push(self.take_off(before, (position.z - before.z) * self.hz));
        }
        if let Some(flight) = &mut self.flight {
            flight.top = flight.top.max(position.z);
            flight.ticks += 1;
            if let Some(jump) = flight.jump {
                self.jumps[jump][0] = Some(flight.top - flight.from.z);
            }
        }
        if let Some(flight) = self.flight.take_if(|_| state.is_on_floor) {
            report.events.push(self.land(flight, position));
        }
        self.position = position;
        self.was_on_floor = state.is_on_floor;
        self.was_on_wall = state.is_on_wall;
    }

    /// The player's height, speed and rise, and its position along the game's own axes.
    fn signals(&self, position: DVec3, velocity: DVec3) -> Vec<(String, f64)> {
        let unit = self.space.unit;
        let motion = [
            (format!("height_{unit}"), position.z - self.start.z),
            (format!("speed_{unit}_s"), velocity.length()),
            (format!("rise_{unit}_s"), velocity.z),
        ];
        let axes = ["x", "y", "z"].into_iter().zip(self.space.axes.directions());
        let place = axes.map(|(name, axis)| (format!("{name}_{unit}"), position.dot(axis.as_dvec3())));
        // Adding zero turns -0 into 0.
        motion.into_iter().chain(place).map(|(name, value)| (name, value + 0.0)).collect()
    }

    fn take_off(&mut self, from: DVec3, rise_per_sec: f64) -> ReportedEvent {
        let jump = (rise_per_sec > 0.0).then_some(self.jumps.len());
        self.flight = Some(Flight { from, top: from.z, ticks: 0, jump });
        let Some(index) = jump else { return ReportedEvent::new("take_off", "fall", "it ran out of floor") };
        self.jumps.push([None; 3]);
        let text = format!("jump {} took off at {}/s", index + 1, self.space.spell(rise_per_sec));
        ReportedEvent::new("take_off", "jump", text)
    }

    fn land(&mut self, Flight { from, top, ticks, jump }: Flight, position: DVec3) -> ReportedEvent {
        let air_sec = ticks as f64 / self.hz;
        let distance = (position - from).truncate().length();
        let course = format!("{air_sec:.2} s in the air, {} along", self.space.spell(distance));
        let Some(index) = jump else {
            let text = format!("it fell {}: {course}", self.space.spell(top - position.z));
            return ReportedEvent::new("landing", "fall", text);
        };
        self.jumps[index] = [top - from.z, air_sec, distance].map(Some);
        let text = format!("jump {}: {} high, {course}", index + 1, self.space.spell(top - from.z));
        ReportedEvent::new("landing", "jump", text)
    }

    /// The count of jumps, and the metrics of the first few. Those of the first are always listed.
    pub fn metrics(&self) -> Vec<Measured> {
        let mut measured = vec![Measured::new(JUMPS, Some(self.jumps.len() as f64))];
        for index in 0..self.jumps.len().clamp(1, MEASURED_JUMPS) {
            let values = self.jumps.get(index).copied().unwrap_or_default();
            let metrics = jump_metrics(self.space, index + 1).into_iter().zip(values);
            measured.extend(metrics.map(|(metric, value)| Measured::new(metric, value)));
        }
        measured
    }
}

/// The state of the contact band.
fn footing(state: &PlayerState) -> &'static str {
    match (state.is_on_floor, state.is_on_wall) {
        (true, _) => "floor",
        (false, true) => "wall",
        (false, false) => "air",
    }
}

/// The name of the last thing that the player touched at its side on a tick.
fn wall_name(report: &TickReport) -> &str {
    const WALL_NORMAL_Z: f32 = 0.7;
    let contacts = report.casts.iter().filter(|cast| cast.kind == super::CastKind::Contact);
    let wall = contacts.filter_map(|cast| cast.hit.as_ref()).rfind(|hit| hit.normal.z.abs() < WALL_NORMAL_Z);
    wall.map(|hit| &*hit.body).filter(|name| !name.is_empty()).unwrap_or("a wall")
}
