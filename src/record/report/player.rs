//! The signals, events and metrics that follow from how a game's player moves.

use super::handling::{self, Handling, Sample};
use super::jumps::{self, JUMPS, Jumps};
use super::{Footing, Loss, PlayerKind, PlayerState, ReportedEvent, Space, Step, TickReport};
use crate::record::expression::KnownNames;
use crate::record::{Measured, Metric};
use glam::{DVec3, Vec3};

/// The band that says what the player touches.
const CONTACT: &str = "contact";
/// The kind and the reason of the event that says that the player's position has stopped being a number.
pub(crate) const NOT_A_NUMBER: (&str, &str) = ("player", "not_a_number");
/// The kind and the reason of the unasked event for a sudden rise in the air, as of a double jump.
pub(super) const PUSHED: (&str, &str) = ("push", "air");
/// A rise in the air is a push if it grows this much in one tick, and by this share of itself.
const LEAST_PUSH_CM_S: f64 = 40.0;
const LEAST_PUSH_SHARE: f64 = 0.3;
/// A vehicle that is slower than this has no course to slip from.
const LEAST_SLIP_SPEED_CM_S: f64 = 100.0;

/// The metrics that a run can have, if its game reports a player in one of these spaces.
pub(crate) fn player_metrics(spaces: &[Space]) -> Vec<Metric> {
    let mut metrics = vec![JUMPS];
    for space in spaces {
        for metric in jumps::all_metrics(*space).chain(handling::all_metrics(*space)) {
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
        PUSHED,
        ("wall", "hit"),
        ("ceiling", "hit"),
        ("player", "teleport"),
        ("player", "gone"),
        NOT_A_NUMBER,
        ("game", "restart"),
        ("game", "pause"),
    ];
    for (kind, reason) in events {
        known.events.add(Some(kind), Some(reason));
    }
    for state in ["floor", "wall", "air", "free"] {
        known.bands.add(Some(CONTACT), Some(state));
    }
}

/// Follows a game's player from tick to tick. Lengths are in the game's unit.
pub(super) struct PlayerTracker {
    space: Space,
    hz: f64,
    kind: PlayerKind,
    /// Where the player was before the first tick.
    start: DVec3,
    /// Where it was after the last tick, unless it had no place.
    position: Option<DVec3>,
    velocity: DVec3,
    was_on_wall: bool,
    was_paused: bool,
    /// How many ticks it has flown for, since it stood or was pushed.
    free_ticks: usize,
    jumps: Jumps,
    handling: Handling,
}

impl PlayerTracker {
    pub fn new(space: Space, hz: u32, kind: PlayerKind, start: DVec3) -> Self {
        let hz = hz.into();
        Self {
            space,
            hz,
            kind,
            start,
            position: Some(start),
            velocity: DVec3::ZERO,
            was_on_wall: false,
            was_paused: false,
            free_ticks: 0,
            jumps: Jumps::new(space, hz),
            handling: Handling::new(space, hz),
        }
    }

    /// Goes on from a place, or from none, that the player has not moved to.
    pub fn break_off(&mut self, position: Option<DVec3>) {
        self.position = position;
        self.velocity = DVec3::ZERO;
        self.was_on_wall = false;
        self.free_ticks = 0;
        self.jumps.break_off();
        self.handling.add(Sample { velocity: DVec3::ZERO, is_disturbed: true });
    }

    /// Goes on with another player, as when the scene has been loaded again. Returns the event that says so.
    pub fn restart(&mut self, kind: PlayerKind, position: DVec3) -> ReportedEvent {
        self.kind = kind;
        self.break_off(Some(position));
        ReportedEvent::new("game", "restart", "the player is new, as when the scene is loaded again")
    }

    /// Goes on with no place for the player. Returns the event that says so.
    pub fn lose(&mut self, loss: Loss) -> ReportedEvent {
        self.break_off(None);
        match loss {
            Loss::Gone => {
                ReportedEvent::new("player", "gone", "the player is gone, as when it dies or a level ends")
            }
            Loss::NotANumber => {
                let (kind, reason) = NOT_A_NUMBER;
                let text = "the player's position is not a number. A division by zero does that, such as by `delta` \
                            while the time scale is 0";
                ReportedEvent { is_alarm: true, ..ReportedEvent::new(kind, reason, text) }
            }
        }
    }

    /// Adds to a tick's report the signals, the state and the events that follow from `state`.
    pub fn follow(&mut self, state: &PlayerState, report: &mut TickReport) {
        let position = state.world_from_body.translation.as_dvec3();
        let mut before = self.position.replace(position).unwrap_or(position);
        let velocity_before = self.velocity;
        match state.step {
            Step::Motion { frame_lag } => {
                self.velocity = (position - before + frame_lag.as_dvec3()) * self.hz
            }
            Step::Teleport => {
                let text = format!("it was put {} away", self.space.spell(position.distance(before)));
                report.events.push(ReportedEvent::new("player", "teleport", text));
                before = self.jumps.teleport(before, position, state.up.as_dvec3());
            }
            Step::Paused => self.velocity = DVec3::ZERO,
        }
        // They go first, so that they are what is plotted.
        report.signals.splice(0..0, self.signals(position, state));
        report.states.retain(|(band, _)| band != CONTACT);
        report.states.insert(0, (CONTACT.into(), contact(state).into()));
        let is_paused = state.step == Step::Paused;
        if !std::mem::replace(&mut self.was_paused, is_paused) && is_paused {
            report.events.push(ReportedEvent::new(
                "game",
                "pause",
                "the game holds the player, and no metric counts that time",
            ));
        }
        self.look_for_push(state, velocity_before, report);
        if is_paused {
            return;
        }
        if state.is_on_wall && !self.was_on_wall {
            let text = format!("it ran into {}", wall_name(report));
            report.events.push(ReportedEvent::new("wall", "hit", text));
        }
        self.was_on_wall = state.is_on_wall;
        self.jumps.follow(state, before, &mut report.events);
        // A jump just after the floor has ended has an event of its own.
        if report.events.iter().any(|event| event.kind == "take_off") {
            report.unasked.events.retain(|event| event.kind != PUSHED.0);
        }
        let is_disturbed = state.is_on_wall || state.step == Step::Teleport;
        self.handling.add(Sample { velocity: self.level_velocity(state), is_disturbed });
    }

    fn look_for_push(&mut self, state: &PlayerState, velocity_before: DVec3, report: &mut TickReport) {
        let [rise, rise_before] =
            [self.velocity, velocity_before].map(|velocity| velocity.dot(state.up.as_dvec3()));
        let gain = rise - rise_before;
        // A game that moves by whole pixels rises by one more on some ticks than on others.
        let is_snapped =
            self.space.unit == "px" && state.world_from_body.translation.fract() == glam::Vec3A::ZERO;
        let is_sudden = rise > 0.0
            && !(is_snapped && gain < 1.5 * self.hz)
            && gain > LEAST_PUSH_SHARE * rise
            && gain * f64::from(self.space.cm_per_unit) > LEAST_PUSH_CM_S;
        let is_flying = state.footing == Footing::Air && matches!(state.step, Step::Motion { .. });
        // A take-off may take two ticks to reach its speed.
        if is_flying && is_sudden && self.free_ticks > 2 {
            let text = format!("it was pushed up in the air, to {}/s", self.space.spell(rise));
            report.unasked.events.push(ReportedEvent::new(PUSHED.0, PUSHED.1, text));
        }
        self.free_ticks = if is_flying && !is_sudden { self.free_ticks + 1 } else { 0 };
    }

    fn level_velocity(&self, state: &PlayerState) -> DVec3 {
        match state.footing {
            Footing::Free if self.space.is_flat() => self.velocity,
            _ => self.velocity.reject_from_normalized(state.up.as_dvec3()),
        }
    }

    /// The player's height, speed and rise, its position along the game's own axes, and a vehicle's angles.
    fn signals(&mut self, position: DVec3, state: &PlayerState) -> Vec<(String, f64)> {
        let unit = self.space.unit;
        let up = state.up.as_dvec3();
        let mut signals = vec![
            (format!("height_{unit}"), (position - self.start).dot(up)),
            (format!("speed_{unit}_s"), self.velocity.length()),
            (format!("rise_{unit}_s"), self.velocity.dot(up)),
        ];
        let axes = ["x", "y", "z"].into_iter().zip(self.space.axes.directions());
        signals.extend(axes.map(|(name, axis)| (format!("{name}_{unit}"), position.dot(axis.as_dvec3()))));
        if let PlayerKind::Vehicle { length_axis } = self.kind {
            let angles_deg = self.roll_and_slip_deg(length_axis, state);
            self.handling.add_angles(angles_deg);
            signals.extend(["roll_deg", "slip_deg"].map(String::from).into_iter().zip(angles_deg));
        }
        // Adding zero turns -0 into 0.
        signals.into_iter().map(|(name, value)| (name, value + 0.0)).collect()
    }

    /// How far a vehicle leans to a side, and how far its course is from its length, forwards or in reverse.
    fn roll_and_slip_deg(&self, length_axis: Vec3, state: &PlayerState) -> [f64; 2] {
        let in_world =
            |axis: Vec3| state.world_from_body.transform_vector3(axis).as_dvec3().normalize_or_zero();
        let [along, across, roof] = [length_axis, length_axis.cross(Vec3::Z), Vec3::Z].map(in_world);
        let up = state.up.as_dvec3();
        let roll = libm::atan2(across.dot(up), roof.dot(up));
        let course = self.level_velocity(state);
        let has_course = course.length() * f64::from(self.space.cm_per_unit) >= LEAST_SLIP_SPEED_CM_S;
        let ahead = along.reject_from_normalized(up).normalize_or_zero();
        let slip =
            if has_course { libm::atan2(course.dot(ahead.cross(up)), course.dot(ahead).abs()) } else { 0.0 };
        [roll, slip].map(f64::to_degrees)
    }

    /// Leaves what the player has done so far out of its metrics.
    pub fn measure_from_here(&mut self) {
        self.jumps.measure_from_here();
        self.handling = Handling::new(self.space, self.hz);
    }

    /// The metrics of what the player has done so far.
    pub fn metrics(&self) -> Vec<Measured> {
        [self.jumps.metrics(), self.handling.metrics()].concat()
    }
}

/// The state of the contact band.
fn contact(state: &PlayerState) -> &'static str {
    match state.footing {
        Footing::Floor => "floor",
        _ if state.is_on_wall => "wall",
        Footing::Air => "air",
        Footing::Free => "free",
    }
}

/// The name of the last thing that the player touched at its side on a tick.
fn wall_name(report: &TickReport) -> &str {
    const WALL_NORMAL_Z: f32 = 0.7;
    let contacts = report.casts.iter().filter(|cast| cast.kind == super::CastKind::Contact);
    let wall = contacts.filter_map(|cast| cast.hit.as_ref()).rfind(|hit| hit.normal.z.abs() < WALL_NORMAL_Z);
    wall.map(|hit| &*hit.body).filter(|name| !name.is_empty()).unwrap_or("a wall")
}
