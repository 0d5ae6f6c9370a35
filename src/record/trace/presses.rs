//! Following each press of a run until the game's code answers it, or has had time enough to.

use super::flags::Flags;
use super::lines::ran_lines;
use super::refusal::Gates;
use super::{Blame, CodeMap, Entry};
use std::collections::HashMap;

/// How long a game may take to answer a press, as one that buffers a jump does.
const PATIENCE_SEC: f64 = 0.5;

/// A press that has not been answered.
pub(in crate::record) struct OpenPress {
    pub tick: usize,
    pub action: String,
    /// The tests that refused it, once some have been found.
    pub refusal: Option<Blame>,
}

pub(in crate::record) struct Presses {
    patience_ticks: usize,
    gates: HashMap<String, Gates>,
    flags: Flags,
    open: Vec<OpenPress>,
    unanswered: Vec<OpenPress>,
}

impl Presses {
    pub(super) fn new(hz: u32) -> Self {
        Self {
            patience_ticks: (PATIENCE_SEC * f64::from(hz)) as usize,
            gates: HashMap::new(),
            flags: Flags::new(hz),
            open: Vec::new(),
            unanswered: Vec::new(),
        }
    }

    /// Takes in a tick's entries, and the actions that were pressed as it began.
    pub(super) fn follow(&mut self, map: &CodeMap, tick: usize, entries: &[Entry], pressed: Vec<String>) {
        let is_over = |press: &mut OpenPress| {
            pressed.contains(&press.action) || tick > press.tick + self.patience_ticks
        };
        self.unanswered.extend(self.open.extract_if(.., is_over));
        let followed = pressed.into_iter().filter(|action| !map.hidden_actions.contains(action));
        self.open.extend(followed.map(|action| OpenPress { tick, action, refusal: None }));
        self.flags.follow(map, tick, entries);
        if self.open.is_empty() {
            return;
        }
        let lines = ran_lines(entries, |id| map.point(id));
        self.open.retain_mut(|press| {
            let gates =
                self.gates.entry(press.action.clone()).or_insert_with(|| Gates::of(map, &press.action));
            // A press that a frame reads reaches the physics a tick later.
            if press.refusal.is_none() && tick <= press.tick + 1 {
                press.refusal = gates.refusal(map, &lines, &self.flags);
            }
            !gates.is_answered(map, &lines)
        });
    }

    /// Notes that the player has jumped on a tick. A press just before may have done that in a way that is not followed.
    pub fn note_jump(&mut self, tick: usize) {
        self.open.retain(|press| press.tick + 1 < tick);
    }

    /// The presses that were never answered, once the run is over.
    pub fn take_unanswered(&mut self) -> Vec<OpenPress> {
        self.unanswered.drain(..).chain(self.open.drain(..)).collect()
    }
}
