//! The keys and the gamepad's buttons of each control.

use super::gamepad::Button;
use crate::actor::Control;
use crate::scene::Press;
use eframe::egui::{Key, Modifiers};

/// The keys of a control, and what they do.
pub(super) fn describe(control: Control) -> (String, &'static str) {
    let effect = match control {
        Control::Walk | Control::RawWalk(_) => "walk; with Shift, without turning",
        Control::Spin => "spin the item",
        Control::Run => "run",
        Control::Drive => "drive",
        Control::Jump => return ("Space or J".into(), "jump; hold it to go higher"),
        Control::TapJump => "jump",
        Control::Look => "turn the camera",
        Control::Aim => return ("Mouse or V".into(), "aim; a click is the action"),
        Control::Action(verb) | Control::Press(_, verb) => verb,
    };
    (keys(control).iter().map(|key| key.name()).collect::<Vec<_>>().join(" "), effect)
}

/// What a control is on a gamepad.
pub(super) fn describe_on_pad(control: Control) -> &'static str {
    match control {
        Control::Walk | Control::RawWalk(_) | Control::Run => "Left stick",
        Control::Drive => "Left stick and triggers",
        Control::Look | Control::Aim => "Right stick",
        Control::Spin => "Shoulders",
        Control::Jump | Control::TapJump => "A",
        Control::Action(_) => "X or Y",
        Control::Press(Press::Attack | Press::NextRecipe | Press::Retry, _) => "B",
        Control::Press(Press::SwitchLight, _) => "Right shoulder",
        Control::Press(Press::SwitchAuthority, _) => "Back",
    }
}

pub(super) fn keys(control: Control) -> &'static [Key] {
    match control {
        Control::Walk | Control::RawWalk(_) | Control::Drive => &[Key::W, Key::A, Key::S, Key::D],
        Control::Spin | Control::Look => &[Key::Q, Key::E],
        Control::Run => &[Key::A, Key::D],
        Control::Jump => &[Key::J, Key::Space],
        Control::Aim => &[Key::V],
        Control::Action(_) => &[Key::E],
        Control::TapJump => &[Key::W],
        Control::Press(Press::Attack | Press::NextRecipe | Press::Retry, _) => &[Key::Q],
        Control::Press(Press::SwitchLight, _) => &[Key::G],
        Control::Press(Press::SwitchAuthority, _) => &[Key::H],
    }
}

/// The key that a button stands for. Drivers disagree on which of X and Y is west, so the two do the same.
pub(super) fn key_of(button: Button, controls: &[Control]) -> Option<Key> {
    use {Button::*, Press::*};
    let bound = |control: &Control| match (button, *control) {
        (South, Control::Jump | Control::TapJump)
        | (West | North, Control::Action(_))
        | (East, Control::Press(Attack | NextRecipe | Retry, _))
        | (RightShoulder, Control::Press(SwitchLight, _))
        | (Select, Control::Press(SwitchAuthority, _))
        | (LeftShoulder, Control::Spin) => Some(keys(*control)[0]),
        (RightShoulder, Control::Spin) => Some(keys(*control)[1]),
        _ => None,
    };
    let acts = button == South && controls.iter().any(|control| matches!(control, Control::Action(_)));
    controls.iter().find_map(bound).or(acts.then_some(Key::E))
}

/// The keys that drive the actor right now.
#[derive(Clone, Copy, Default)]
pub(super) struct Bindings {
    pub controls: &'static [Control],
    /// Whether the user is playing by hand. Until then, Space plays and pauses.
    pub is_by_hand: bool,
}

impl Bindings {
    pub fn has(self, key: Key, modifiers: Modifiers) -> bool {
        !(modifiers.command || modifiers.ctrl || modifiers.alt)
            && (key != Key::Space || self.is_by_hand)
            && self.controls.iter().any(|control| keys(*control).contains(&key))
    }
}
