//! From keys to actions.

use super::action::Action;
use super::bindings::Bindings;
use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};

/// Windows users expect the first, and the key that a Mac calls delete is the second.
const SECOND_KEYS: [(Action, KeyboardShortcut); 2] = [
    (Action::Redo, KeyboardShortcut::new(Modifiers::COMMAND, Key::Y)),
    (Action::Delete, KeyboardShortcut::new(Modifiers::NONE, Key::Backspace)),
];

impl Action {
    /// The actions whose shortcuts were pressed, taken out of the input.
    pub fn take_pressed(ctx: &egui::Context, bindings: Bindings) -> Vec<Self> {
        let is_typing = ctx.text_edit_focused();
        let has_focus = ctx.memory(|memory| memory.focused().is_some());
        let is_ours = |action: Self, KeyboardShortcut { modifiers, logical_key }| match logical_key {
            _ if modifiers.alt => !is_typing,
            // A focused widget has its own use for these.
            Key::Space | Key::ArrowLeft | Key::ArrowRight => !has_focus,
            _ => !is_typing || modifiers.command && !matches!(action, Self::Undo | Self::Redo),
        };
        let mut pressed = Vec::new();
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let egui::Event::Key { key, physical_key, pressed: true, modifiers, repeat } = *event else {
                    return true;
                };
                // Controls go by a key's place and shortcuts by its letter, so on other layouts they can meet.
                if bindings.has(physical_key.unwrap_or(key), modifiers) {
                    return true;
                }
                let matches = |shortcut: KeyboardShortcut| {
                    shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
                };
                let is_match = |action: &Self| {
                    action.shortcut().is_some_and(|shortcut| matches(shortcut) && is_ours(*action, shortcut))
                };
                let is_second = |(_, shortcut): &&(Self, KeyboardShortcut)| matches(*shortcut) && !is_typing;
                let action = Self::all()
                    .find(is_match)
                    .or(SECOND_KEYS.iter().find(is_second).map(|(action, _)| *action));
                pressed.extend(action.filter(|action| !repeat || action.repeats()));
                action.is_none()
            });
            // A shortcut's letter is not to be typed into the field that it opens.
            if !pressed.is_empty() && !is_typing {
                input.events.retain(|event| !matches!(event, egui::Event::Text(_)));
            }
        });
        pressed
    }

    fn repeats(self) -> bool {
        use Action::*;
        matches!(self, Undo | Redo | StepBack | StepForward | EventBack | EventForward)
            || matches!(self, OrbitLeft | OrbitRight | OrbitUp | OrbitDown | ZoomIn | ZoomOut)
    }
}
