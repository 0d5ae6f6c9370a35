//! From held keys to an actor's intent.

use crate::actor::Control;
use crate::record::Figure;
use crate::scene::{Intent, Press};
use eframe::egui::{self, Event, Key};
use glam::{DVec2, Vec3};

const SPIN_STEP_DEG: f64 = 45.0;
/// Where the keyboard aims.
const AIM_AHEAD_CM: f32 = 200.0;
/// A camera this close to a world axis walks along it, so that a wall can be met head-on.
const SNAP_DEG: f64 = 6.0;

/// The keys of a control, and what they do.
pub(super) fn describe(control: Control) -> (String, &'static str) {
    let effect = match control {
        Control::Walk => "walk; with Shift, without turning",
        Control::Spin => "spin the item",
        Control::Run => "run",
        Control::Drive => "drive",
        Control::Aim => return ("Mouse or V".into(), "aim; a click is the action"),
        Control::Action(verb) | Control::Press(_, verb) => verb,
    };
    (keys(control).iter().map(|key| key.name()).collect::<Vec<_>>().join(" "), effect)
}

fn keys(control: Control) -> &'static [Key] {
    match control {
        Control::Walk | Control::Drive => &[Key::W, Key::A, Key::S, Key::D],
        Control::Spin => &[Key::Q, Key::E],
        Control::Run => &[Key::A, Key::D],
        Control::Aim => &[Key::V],
        Control::Action(_) => &[Key::E],
        Control::Press(Press::Jump, _) => &[Key::W],
        Control::Press(Press::Attack | Press::NextRecipe | Press::Retry, _) => &[Key::Q],
        Control::Press(Press::SwitchLight, _) => &[Key::G],
        Control::Press(Press::SwitchAuthority, _) => &[Key::H],
    }
}

pub(super) fn is_control(controls: &[Control], key: Key, modifiers: egui::Modifiers) -> bool {
    !(modifiers.command || modifiers.ctrl || modifiers.alt)
        && controls.iter().any(|control| keys(*control).contains(&key))
}

/// Keeps its own set of held keys: egui's would count the S of Ctrl+S, or one typed into a field.
#[derive(Default)]
pub(super) struct Pilot {
    held: Vec<Key>,
    /// Pressed since the last tick, so that a tap within one frame still counts.
    tapped: Vec<Key>,
    keeps_facing: bool,
    aim: Option<[f64; 2]>,
}

impl Pilot {
    /// Returns whether one of the controls' keys was pressed in this frame.
    pub fn listen(&mut self, input: &egui::InputState, controls: &[Control], is_blocked: bool) -> bool {
        if is_blocked || !input.focused || input.modifiers.command {
            *self = Self::default();
            return false;
        }
        self.keeps_facing = input.modifiers.shift;
        let mut was_pressed = false;
        for event in &input.events {
            let Event::Key { key, physical_key, pressed, repeat: false, modifiers } = *event else {
                continue;
            };
            // By place, so that the keys lie together on any layout.
            let key = physical_key.unwrap_or(key);
            self.held.retain(|held| *held != key);
            if pressed && is_control(controls, key, modifiers) {
                self.held.push(key);
                self.tapped.push(key);
                self.aim.take_if(|_| key == Key::V);
                was_pressed = true;
            }
        }
        was_pressed
    }

    /// The mouse is over this point of the ground.
    pub fn aim(&mut self, point_cm: [f64; 2], is_clicked: bool) {
        self.aim = Some(point_cm);
        self.tapped.extend(is_clicked.then_some(Key::E));
    }

    /// A tick has used the taps.
    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    fn down(&self, key: Key) -> f64 {
        f64::from(self.held.contains(&key) || self.tapped.contains(&key))
    }

    fn axis(&self, negative: Key, positive: Key) -> f64 {
        self.down(positive) - self.down(negative)
    }

    /// `last` and `actor` are of the last tick.
    pub fn intent(
        &self,
        controls: &[Control],
        camera_yaw_deg: f64,
        last: Intent,
        actor: Option<&Figure>,
    ) -> Intent {
        let mut intent = Intent::default();
        let taps = |key| self.tapped.iter().filter(|tapped| **tapped == key).count() as f64;
        for control in controls {
            match control {
                Control::Walk => self.walk(camera_yaw_deg, &mut intent),
                Control::Run => intent.walk[0] = self.axis(Key::A, Key::D),
                Control::Drive => {
                    (intent.throttle, intent.brake) = (self.down(Key::W), self.down(Key::S));
                    intent.steer = self.axis(Key::D, Key::A);
                }
                Control::Aim if self.down(Key::V) > 0.0 => {
                    let ahead = actor.map(|actor| actor.centre + actor.rotation() * Vec3::X * AIM_AHEAD_CM);
                    intent.aim = ahead.map(|point| point.truncate().round().as_dvec2().into());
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

    fn walk(&self, camera_yaw_deg: f64, intent: &mut Intent) {
        let stick = DVec2::new(self.axis(Key::S, Key::W), self.axis(Key::D, Key::A));
        if stick == DVec2::ZERO {
            return;
        }
        let axis_deg = (camera_yaw_deg / 90.0).round() * 90.0;
        let ahead_deg = if (camera_yaw_deg - axis_deg).abs() < SNAP_DEG { axis_deg } else { camera_yaw_deg };
        let way_deg = (ahead_deg + stick.to_angle().to_degrees()).round().rem_euclid(360.0);
        // Four places keep a saved take readable.
        intent.walk = ((DVec2::from_angle(way_deg.to_radians()) * 1e4).round() / 1e4 + 0.0).into();
        intent.face_deg = (!self.keeps_facing).then_some(way_deg);
    }
}
