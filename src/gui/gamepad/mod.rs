//! The gamepads that are plugged in, as one. Threads wait for their events, and wake the editor only
//! for a change that a hand could have made.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

use crate::job::Waker;
use glam::DVec2;
use std::sync::{Arc, Mutex};

/// The deflection that counts as none, where the actor has no dead zone of its own.
pub(super) const DEAD_ZONE: f64 = 0.15;
/// A stick or trigger that moves by less than this has not moved. That keeps a take small, and an idle editor idle.
const NOISE: f64 = 0.04;
/// A stick is at rest until it has gone this far.
pub(super) const REST: f64 = 2.0 * NOISE;

/// A button, by its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Button {
    South,
    East,
    West,
    North,
    LeftShoulder,
    RightShoulder,
    Select,
    Start,
}

/// A stick's axis runs from -1 to 1, rightward or upward. A trigger's runs from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Axis {
    LeftX,
    LeftY,
    RightX,
    RightY,
    LeftTrigger,
    RightTrigger,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PadEvent {
    Connected,
    Disconnected,
    Button(Button, bool),
    Axis(Axis, f64),
}

/// The analogue controls, with the noise taken out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sticks {
    pub left: DVec2,
    pub right: DVec2,
    pub brake: f64,
    pub throttle: f64,
}

/// What a frame finds.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Reading {
    pub sticks: Sticks,
    pub held: Vec<Button>,
    /// The buttons that were pressed since the last reading.
    pub pressed: Vec<Button>,
}

#[derive(Default)]
struct State {
    connected: usize,
    raw: [f64; 6],
    reading: Reading,
}

/// Filters out a stick's noise: returns `old`, unless `raw` has moved clear of it, or has come to rest or to its rim.
fn settled(old: DVec2, raw: DVec2) -> DVec2 {
    let is_at_rim = |stick: DVec2| stick.length() >= 1.0 - 1e-9;
    match raw.clamp_length_max(1.0) {
        new if new.length() < if old == DVec2::ZERO { REST } else { NOISE } => DVec2::ZERO,
        new if new.distance(old) >= NOISE || is_at_rim(new) && !is_at_rim(old) => new,
        _ => old,
    }
}

/// A stick with [`DEAD_ZONE`] taken out of its middle.
pub(super) fn past_dead_zone(stick: DVec2) -> DVec2 {
    stick.normalize_or_zero() * (stick.length() - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE)
}

impl State {
    fn apply(&mut self, event: PadEvent) {
        match event {
            PadEvent::Connected => self.connected += 1,
            // Whatever it held is let go.
            PadEvent::Disconnected => {
                *self = Self { connected: self.connected.saturating_sub(1), ..Self::default() }
            }
            PadEvent::Button(button, is_down) => {
                let Reading { held, pressed, .. } = &mut self.reading;
                if is_down && !held.contains(&button) && !pressed.contains(&button) {
                    pressed.push(button);
                }
                held.retain(|other| *other != button);
                if is_down {
                    held.push(button);
                }
            }
            PadEvent::Axis(axis, amount) => {
                self.raw[axis as usize] = if amount.is_finite() { amount } else { 0.0 };
                let [left_x, left_y, right_x, right_y, brake, throttle] = self.raw;
                let old = self.reading.sticks;
                let trigger = |old: f64, raw: f64| settled(DVec2::X * old, DVec2::X * raw.max(0.0)).x;
                self.reading.sticks = Sticks {
                    left: settled(old.left, DVec2::new(left_x, left_y)),
                    right: settled(old.right, DVec2::new(right_x, right_y)),
                    brake: trigger(old.brake, brake),
                    throttle: trigger(old.throttle, throttle),
                };
            }
        }
    }
}

/// A handle on the gamepads, for the editor and for the threads that hear them.
#[derive(Clone)]
pub(super) struct Gamepad {
    state: Arc<Mutex<State>>,
    wake: Waker,
}

impl Gamepad {
    /// Makes a handle that hears only the events that are sent to it, until `listen` is called.
    pub fn new(wake: Waker) -> Self {
        Self { state: Arc::default(), wake }
    }

    /// Hears the system's gamepads from now on, as they come and go.
    pub fn listen(&self) {
        let pad = self.clone();
        std::thread::spawn(move || system::listen(&pad));
    }

    pub fn send(&self, event: PadEvent) {
        let has_changed = self.state.lock().is_ok_and(|mut state| {
            let before = (state.connected, state.reading.clone());
            state.apply(event);
            before != (state.connected, state.reading.clone())
        });
        if has_changed {
            (self.wake)();
        }
    }

    /// Reads the gamepad, if one is plugged in.
    pub fn read(&self) -> Option<Reading> {
        let mut state = self.state.lock().ok().filter(|state| state.connected > 0)?;
        let pressed = std::mem::take(&mut state.reading.pressed);
        Some(Reading { pressed, ..state.reading.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[test]
    fn a_trembling_stick_wakes_nobody_at_rest_off_centre_or_at_its_rim() {
        for middle in [0.0, 0.04, 0.08, 0.5, 0.995] {
            let wakes = Arc::new(AtomicUsize::new(0));
            let counter = wakes.clone();
            let pad = Gamepad::new(Arc::new(move || _ = counter.fetch_add(1, Ordering::Relaxed)));
            pad.send(PadEvent::Connected);
            for n in 0..1000 {
                pad.send(PadEvent::Axis(Axis::LeftX, middle + 0.015 * f64::from(n).sin()));
            }
            assert!(wakes.load(Ordering::Relaxed) <= 3, "{wakes:?} around {middle}");
            assert!((pad.read().unwrap().sticks.left.x - middle).abs() <= NOISE);
        }
    }
}
