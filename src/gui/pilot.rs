//! From held keys and a gamepad to an actor's intent.

use super::bindings::{Bindings, key_of, keys};
use super::gamepad::{Reading, Sticks, past_dead_zone};
use crate::actor::Control;
use crate::record::Figure;
use crate::scene::Intent;
use eframe::egui::{self, Event, Key};
use glam::{DVec2, Vec3};

const SPIN_STEP_DEG: f64 = 45.0;
/// Where the keyboard aims, and how far a stick moves the aim from there.
const AIM_AHEAD_CM: f32 = 200.0;
/// That aim moves in steps of this, or a walk would add a line to the take on every tick.
const AIM_STEP_CM: f64 = 25.0;
/// A camera this close to a world axis walks along it, so that a wall can be met head-on.
const SNAP_DEG: f64 = 6.0;
/// A stick or a trigger takes over when it passes this, which no worn one rests at.
const TAKE_OVER: f64 = 0.35;

/// Keeps its own set of held keys: egui's would count the S of Ctrl+S, or one typed into a field.
#[derive(Default)]
pub(super) struct Pilot {
    held: Vec<Key>,
    /// The keys that the gamepad's held buttons stand for.
    held_on_pad: Vec<Key>,
    /// Pressed since the last tick, so that a tap within one frame still counts.
    tapped: Vec<Key>,
    sticks: Sticks,
    /// Whether the gamepad was used since a key was. Until then its sticks may only be lying crooked.
    is_on_pad: bool,
    /// Whether it was used since the mouse moved.
    aims_by_pad: bool,
    keeps_facing: bool,
    aim: Option<[f64; 2]>,
}

/// To two places, which keeps a saved take readable.
fn hundredths(amount: f64) -> f64 {
    (amount.clamp(-1.0, 1.0) * 100.0).round() / 100.0 + 0.0
}

/// The yaw that is up on the screen.
fn ahead_deg(camera_yaw_deg: f64) -> f64 {
    let axis_deg = (camera_yaw_deg / 90.0).round() * 90.0;
    if (camera_yaw_deg - axis_deg).abs() < SNAP_DEG { axis_deg } else { camera_yaw_deg }
}

/// The yaw in the world that a stick points to, in whole degrees.
fn way_deg(stick: DVec2, camera_yaw_deg: f64) -> f64 {
    (ahead_deg(camera_yaw_deg) + stick.to_angle().to_degrees() - 90.0).round().rem_euclid(360.0)
}

impl Pilot {
    /// Returns whether one of the controls was pressed in this frame.
    pub fn listen(
        &mut self,
        input: &egui::InputState,
        pad: &Reading,
        bindings: Bindings,
        is_blocked: bool,
    ) -> bool {
        if is_blocked || !input.focused || input.modifiers.command {
            *self = Self::default();
            return false;
        }
        self.keeps_facing = input.modifiers.shift;
        self.aims_by_pad &= input.pointer.delta() == egui::Vec2::ZERO;
        let mut was_pressed = self.listen_to_pad(pad, bindings.controls);
        for event in &input.events {
            let Event::Key { key, physical_key, pressed, repeat: false, modifiers } = *event else {
                continue;
            };
            // By place, so that the keys lie together on any layout.
            let key = physical_key.unwrap_or(key);
            self.held.retain(|held| *held != key);
            if pressed && bindings.has(key, modifiers) {
                self.held.push(key);
                self.tapped.push(key);
                self.aim.take_if(|_| key == Key::V);
                was_pressed = true;
                self.is_on_pad = false;
            }
        }
        was_pressed
    }

    fn listen_to_pad(&mut self, pad: &Reading, controls: &[Control]) -> bool {
        let is_pushed = |Sticks { left, right, brake, throttle }| {
            [left.length(), right.length(), brake, throttle].map(|amount| amount > TAKE_OVER)
        };
        let before = is_pushed(std::mem::replace(&mut self.sticks, pad.sticks));
        let has_pushed = is_pushed(pad.sticks).into_iter().zip(before).any(|(is, was)| is && !was);
        let taps: Vec<_> = pad.pressed.iter().filter_map(|button| key_of(*button, controls)).collect();
        self.held_on_pad = pad.held.iter().filter_map(|button| key_of(*button, controls)).collect();
        let is_used = has_pushed && !controls.is_empty() || !taps.is_empty();
        self.is_on_pad |= is_used || is_pushed(pad.sticks).contains(&true);
        self.aims_by_pad |= is_used;
        self.tapped.extend(taps);
        is_used
    }

    /// The mouse is over this point of the ground.
    pub fn aim(&mut self, point_cm: [f64; 2], is_clicked: bool) {
        self.aim = Some(point_cm);
        if is_clicked {
            self.tapped.push(Key::E);
        }
    }

    /// A tick has used the taps.
    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    fn down(&self, key: Key) -> f64 {
        f64::from([&self.held, &self.held_on_pad, &self.tapped].iter().any(|keys| keys.contains(&key)))
    }

    fn axis(&self, negative: Key, positive: Key) -> f64 {
        self.down(positive) - self.down(negative)
    }

    /// Returns what the player asks of the actor now. `last` and `actor` come from the tick before.
    pub fn intent(
        &self,
        controls: &[Control],
        camera_yaw_deg: f64,
        last: Intent,
        actor: Option<&Figure>,
    ) -> Intent {
        let mut intent = Intent::default();
        let taps = |key| self.tapped.iter().filter(|tapped| **tapped == key).count() as f64;
        let sticks = if self.is_on_pad { self.sticks } else { Sticks::default() };
        let [left, right] = [sticks.left, sticks.right].map(past_dead_zone);
        let [brake, throttle] =
            [sticks.brake, sticks.throttle].map(|amount| past_dead_zone(DVec2::X * amount).x);
        for control in controls {
            match control {
                Control::Walk => self.walk(left, camera_yaw_deg, &mut intent),
                Control::RawWalk(_) => self.walk(sticks.left, camera_yaw_deg, &mut intent),
                Control::Run => intent.walk[0] = hundredths(self.axis(Key::A, Key::D) + left.x),
                Control::Drive => {
                    intent.throttle = hundredths(self.down(Key::W) + throttle);
                    intent.brake = hundredths(self.down(Key::S) + brake);
                    intent.steer = hundredths(self.axis(Key::D, Key::A) - left.x);
                }
                Control::Jump => {
                    intent.jump.is_down = keys(*control).iter().any(|key| self.down(*key) > 0.0);
                    intent.jump.went_down = keys(*control).iter().any(|key| taps(*key) > 0.0);
                }
                Control::TapJump => intent.jump.went_down = taps(keys(*control)[0]) > 0.0,
                Control::Look => intent.look = hundredths(self.axis(Key::E, Key::Q) - right.x),
                Control::Aim if self.aims_by_pad || self.down(Key::V) > 0.0 => {
                    let steered =
                        DVec2::from_angle(way_deg(right, camera_yaw_deg).to_radians()) * right.length();
                    let point = actor.map(|actor| {
                        let ahead = (actor.rotation() * Vec3::X).truncate();
                        actor.centre.truncate() + (ahead + steered.as_vec2()) * AIM_AHEAD_CM
                    });
                    let has_moved =
                        |point: &DVec2| last.aim.is_none_or(|old| point.distance(old.into()) >= AIM_STEP_CM);
                    intent.aim =
                        point.map(|point| point.round().as_dvec2()).filter(has_moved).map(Into::into);
                }
                Control::Aim => intent.aim = self.aim,
                Control::Action(_) => intent.action = taps(Key::E) > 0.0,
                Control::Press(press, _) if taps(keys(*control)[0]) > 0.0 => intent.presses.add(*press),
                Control::Press(..) => {}
                Control::Spin => {
                    let turn_deg = (taps(Key::Q) - taps(Key::E)) * SPIN_STEP_DEG;
                    intent.spin_deg =
                        Some((last.spin_deg.unwrap_or(0.0) + turn_deg) % 360.0).filter(|_| turn_deg != 0.0);
                }
            }
        }
        intent
    }

    /// By the keys, or else by `stick`.
    fn walk(&self, stick: DVec2, camera_yaw_deg: f64, intent: &mut Intent) {
        let keys = DVec2::new(self.axis(Key::A, Key::D), self.axis(Key::S, Key::W));
        let stick = keys.try_normalize().unwrap_or(stick);
        let strength = hundredths(stick.length());
        let way_deg = way_deg(stick, camera_yaw_deg);
        if strength > 0.0 {
            // Four places keep a saved take readable.
            intent.walk =
                ((DVec2::from_angle(way_deg.to_radians()) * strength * 1e4).round() / 1e4 + 0.0).into();
            intent.face_deg = (!self.keeps_facing).then_some(way_deg);
        }
    }
}
