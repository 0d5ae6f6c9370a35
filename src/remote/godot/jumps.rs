//! The signals, events and metrics that every Godot game gets, from how its player moves.

use super::records::PlayerState;
use crate::link::protocol::{Event, Frame, Part};
use crate::record::Measured;
use crate::scene::{JUMPS, MEASURED_JUMPS, Space};
use glam::DVec3;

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

pub(super) struct Jumps {
    space: Space,
    hz: f64,
    /// Where the player was before the first tick, in the game's unit.
    start: DVec3,
    position: DVec3,
    was_on_floor: bool,
    was_on_wall: bool,
    flight: Option<Flight>,
    /// Each jump's apex, time in the air and distance, as far as it got.
    measured: Vec<[Option<f64>; 3]>,
}

pub(super) fn add_event(frame: &mut Frame, kind: &str, reason: &str, text: String) {
    frame.events.push(Part(Ok(Event { kind: kind.into(), reason: reason.into(), text, ..Event::default() })));
}

impl Jumps {
    pub fn new(space: Space, hz: u32, start: DVec3) -> Self {
        let (was_on_floor, was_on_wall, flight, measured) = Default::default();
        Self { space, hz: hz.into(), start, position: start, was_on_floor, was_on_wall, flight, measured }
    }

    /// Goes on with another player, as when the scene has been loaded again.
    pub fn restart(&mut self, position: DVec3) {
        (self.position, self.flight, self.was_on_floor, self.was_on_wall) = (position, None, false, false);
    }

    fn length(&self, length: f64) -> String {
        format!("{length:.*} {}", if self.space == Space::TwoD { 0 } else { 2 }, self.space.unit())
    }

    /// Adds a tick's signals, state and events to its frame. `wall` names what the player touches at its side.
    pub fn add(&mut self, state: &PlayerState, wall: &str, frame: &mut Frame) {
        let (before, position) = (self.position, state.pose.0.translation.as_dvec3());
        let velocity = state.velocity.map_or((position - before) * self.hz, |own| own.0.as_dvec3());
        let (unit, is_flat) = (self.space.unit(), self.space == Space::TwoD);
        let (y, z) = if is_flat { (-position.z, None) } else { (position.z, Some(("z", "", -position.y))) };
        let signals = [
            ("height", "", position.z - self.start.z),
            ("speed", "_s", velocity.length()),
            ("rise", "_s", velocity.z),
            ("x", "", position.x),
            ("y", "", y),
        ];
        // They go first, so that they are what is plotted.
        let named = signals
            .into_iter()
            .chain(z)
            .map(|(name, per, value)| (format!("{name}_{unit}{per}"), (value + 0.0).into()));
        frame.signals = named.chain(std::mem::take(&mut frame.signals)).collect();
        let footing = if state.is_on_floor {
            "floor"
        } else if state.is_on_wall {
            "wall"
        } else {
            "air"
        };
        frame.states.shift_insert(0, "contact".into(), footing.into());
        if state.is_on_wall && !self.was_on_wall {
            let wall = if wall.is_empty() { "a wall" } else { wall };
            add_event(frame, "wall", "hit", format!("it ran into {wall}"));
        }
        // A game may let the player jump a moment after the floor has ended.
        let is_late_jump = self.flight.is_some_and(|flight| flight.jump.is_none())
            && position.z > before.z
            && velocity.z > 0.0;
        if !state.is_on_floor && (self.was_on_floor || is_late_jump) {
            self.take_off(before, (position.z - before.z) * self.hz, frame);
        }
        if let Some(flight) = &mut self.flight {
            (flight.top, flight.ticks) = (flight.top.max(position.z), flight.ticks + 1);
            flight
                .jump
                .into_iter()
                .for_each(|jump| self.measured[jump][0] = Some(flight.top - flight.from.z));
        }
        if let Some(flight) = self.flight.take_if(|_| state.is_on_floor) {
            self.land(flight, position, frame);
        }
        (self.position, self.was_on_floor, self.was_on_wall) =
            (position, state.is_on_floor, state.is_on_wall);
    }

    fn take_off(&mut self, from: DVec3, rise_per_sec: f64, frame: &mut Frame) {
        let jump = (rise_per_sec > 0.0).then_some(self.measured.len());
        self.measured.extend(jump.map(|_| [None; 3]));
        self.flight = Some(Flight { from, top: from.z, ticks: 0, jump });
        match jump {
            Some(index) => add_event(
                frame,
                "take_off",
                "jump",
                format!("jump {} took off at {}/s", index + 1, self.length(rise_per_sec)),
            ),
            None => add_event(frame, "take_off", "fall", "it ran out of floor".into()),
        }
    }

    fn land(&mut self, Flight { from, top, ticks, jump }: Flight, position: DVec3, frame: &mut Frame) {
        let (air_sec, distance) = (ticks as f64 / self.hz, (position - from).truncate().length());
        let course = format!("{air_sec:.2} s in the air, {} along", self.length(distance));
        match jump {
            Some(index) => {
                self.measured[index] = [top - from.z, air_sec, distance].map(Some);
                add_event(
                    frame,
                    "landing",
                    "jump",
                    format!("jump {}: {} high, {course}", index + 1, self.length(top - from.z)),
                );
            }
            None => add_event(
                frame,
                "landing",
                "fall",
                format!("it fell {}: {course}", self.length(top - position.z)),
            ),
        }
    }

    /// The count of jumps, and the metrics of the first few. Those of the first are always listed.
    pub fn metrics(&self) -> Vec<Measured> {
        let of_jump = |index: usize| {
            let values = self.measured.get(index).copied().unwrap_or_default();
            self.space
                .jump_metrics(index + 1)
                .into_iter()
                .zip(values)
                .map(|(metric, value)| Measured::new(metric, value))
        };
        let jumps = (0..self.measured.len().clamp(1, MEASURED_JUMPS)).flat_map(of_jump);
        [Measured::new(JUMPS, Some(self.measured.len() as f64))].into_iter().chain(jumps).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::remote::godot::records::Pose;

    #[test]
    fn a_jump_after_the_floor_has_ended_is_measured_from_where_it_began() {
        let mut jumps = Jumps::new(Space::ThreeD, 10, DVec3::ZERO);
        for (x, z) in (0..).zip([0.0, -0.25, 0.75, 1.25, 0.75, 0.0]) {
            let pose = Pose(glam::Affine3A::from_translation(glam::vec3(x as f32, 0.0, z)));
            jumps.add(
                &PlayerState { pose, velocity: None, is_on_floor: z == 0.0, is_on_wall: false },
                "",
                &mut Frame::default(),
            );
        }
        let values: Vec<_> = jumps.metrics().iter().map(|measured| measured.value).collect();
        assert_eq!(values, [1.0, 1.5, 0.4, 4.0].map(Some));
    }
}
