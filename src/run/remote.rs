//! What passes between the editor and a game that runs in a window of its own.

use crate::cvar::Values;
use crate::job::{Waker, lock};
use crate::record::Doubt;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How long the window of a new lap may take to come up.
const LAP_START_TIME: Duration = Duration::from_millis(600);

/// One of our own keys, pressed in a game's window.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WindowKey {
    /// Tries again from the same place.
    Again,
    /// Puts the other side of a comparison on.
    Swap,
    /// Says that the side which is on feels better.
    Pick,
    Close,
}

#[derive(Default)]
struct State {
    /// The values that the game is to have, and the tag that it is to show.
    wanted: Option<(Values, String)>,
    /// How often those have changed.
    revision: usize,
    is_asked_again: bool,
    keys: Vec<WindowKey>,
    start_up_only: Vec<Doubt>,
    lap_began: Option<Instant>,
}

/// The editor and the thread that hears the game each hold this.
pub(crate) struct Remote {
    state: Mutex<State>,
    wake: Waker,
}

impl Remote {
    pub fn new(wake: &Waker) -> Self {
        Self { state: Mutex::default(), wake: wake.clone() }
    }

    /// Has the game take these values and show this tag, as soon as it can.
    pub fn want(&self, values: Values, tag: String) {
        let mut state = lock(&self.state);
        state.wanted = Some((values, tag));
        state.revision += 1;
    }

    /// The values and the tag, if they have been set since a revision. That is then brought up to date.
    pub fn wanted_since(&self, revision: &mut usize) -> Option<(Values, String)> {
        let state = lock(&self.state);
        (std::mem::replace(revision, state.revision) != state.revision).then(|| state.wanted.clone())?
    }

    pub fn ask_again(&self) {
        lock(&self.state).is_asked_again = true;
    }

    /// Whether the editor has asked to try again, since this was last called.
    pub fn take_retry_request(&self) -> bool {
        std::mem::take(&mut lock(&self.state).is_asked_again)
    }

    /// Tells the editor that a new window is about to take the place of the last.
    pub fn begin_lap(&self) {
        lock(&self.state).lap_began = Some(Instant::now());
    }

    pub fn has_lap_just_begun(&self) -> bool {
        lock(&self.state).lap_began.is_some_and(|began| began.elapsed() < LAP_START_TIME)
    }

    pub fn press(&self, key: WindowKey) {
        lock(&self.state).keys.push(key);
        (self.wake)();
    }

    pub fn take_keys(&self) -> Vec<WindowKey> {
        std::mem::take(&mut lock(&self.state).keys)
    }

    /// Tells the editor which CVars have not reached all of a game that is watched.
    pub fn set_start_up_only(&self, doubts: &[Doubt]) {
        let mut state = lock(&self.state);
        if state.start_up_only != doubts {
            state.start_up_only = doubts.into();
            (self.wake)();
        }
    }

    pub fn start_up_only(&self) -> Vec<Doubt> {
        lock(&self.state).start_up_only.clone()
    }
}
