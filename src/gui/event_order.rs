//! Keeping the order of what the user does when a slow frame gathers several things.
//!
//! egui shows each widget the pointer as it is at the frame's end, and gives all of the frame's
//! text to every field that has the keyboard during it. So a frame's events are cut after each one
//! that may move the keyboard or end a drag, and the rest wait for the next frames.

use super::action::Action;
use super::bindings::Bindings;
use eframe::egui::{self, Event, Key, RawInput};
use std::collections::VecDeque;

/// The frames that a field needs to appear, take the keyboard and select its text.
const FOCUS_FRAMES: u8 = 3;

#[derive(Default)]
pub(super) struct EventOrder {
    waiting: VecDeque<Event>,
    /// How many more frames typing must wait.
    frames_to_wait: u8,
    /// The keys that are down. egui tells a repeat from a press only after this has run.
    held: Vec<Key>,
    /// Keys that drive an actor must not wait, after a click or after one another.
    pub bindings: Bindings,
}

fn is_typing(event: &Event) -> bool {
    matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { pressed: true, .. })
}

/// Whether it may change what the events after it mean.
fn is_turning_point(event: &Event, held: &[Key], has_text_field: bool) -> bool {
    match *event {
        Event::PointerButton { .. } => true,
        Event::Key { key, pressed: true, modifiers, .. } if !held.contains(&key) => {
            let is_shortcut = |action: Action| {
                action.shortcut().is_some_and(|shortcut| {
                    shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
                })
            };
            matches!(key, Key::Tab | Key::Enter | Key::Escape)
                || (modifiers.command || !has_text_field) && Action::all().any(is_shortcut)
        }
        _ => false,
    }
}

impl egui::Plugin for EventOrder {
    fn debug_name(&self) -> &'static str {
        "event order"
    }

    fn input_hook(&mut self, ctx: &egui::Context, input: &mut RawInput) {
        let must_wait = self.frames_to_wait > 0;
        let has_text_field = ctx.text_edit_focused();
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        self.waiting.extend(input.events.drain(..));
        let mut has_typing = false;
        while let Some(next) = self.waiting.front() {
            let is_control =
                matches!(next, Event::Key { key, modifiers, .. } if self.bindings.has(*key, *modifiers));
            let is_turning = !is_control && is_turning_point(next, &self.held, has_text_field);
            if must_wait && is_typing(next) || is_turning && has_typing {
                break;
            }
            // The letter that a key types goes with it.
            let has_letter = matches!(next, Event::Key { key, modifiers, .. } if !modifiers.command && !matches!(key, Key::Tab | Key::Enter | Key::Escape));
            let is_shot = self.bindings.is_by_hand && matches!(next, Event::PointerButton { .. });
            match *next {
                Event::Key { key, pressed: true, .. } if !self.held.contains(&key) => self.held.push(key),
                Event::Key { key, pressed: false, .. } => self.held.retain(|other| *other != key),
                Event::WindowFocused(_) => self.held.clear(),
                _ => {}
            }
            has_typing |= is_typing(next);
            input.events.extend(self.waiting.pop_front());
            if is_turning {
                input
                    .events
                    .extend(self.waiting.pop_front_if(|next| has_letter && matches!(next, Event::Text(_))));
                // A double-click that was spread over slow frames would be two clicks.
                while let Some(Event::PointerButton { pos: last, .. }) = input.events.last()
                    && let Some(click) = self
                        .waiting
                        .pop_front_if(|next| matches!(next, Event::PointerButton { pos, .. } if pos == last))
                {
                    input.events.push(click);
                }
                self.frames_to_wait = if is_shot { 0 } else { FOCUS_FRAMES };
                break;
            }
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.waiting.is_empty() || self.frames_to_wait > 0 {
            ui.ctx().request_repaint();
        }
    }
}
