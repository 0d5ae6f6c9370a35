//! Play by hand, whichever runner it is of.

use super::{Plan, Played, Remote, Runner, Scene, Take};
use crate::cvar::Values;
use crate::job::Waker;
use crate::scene::Intent;
use std::sync::Arc;
use std::time::Instant;

/// Where the user takes over.
pub(crate) struct Takeover {
    /// The ticks that are replayed first. They wait for nothing.
    pub plan: Plan,
    /// What reaches a game that is played in a window of its own.
    pub remote: Arc<Remote>,
    /// What the run is called.
    pub title: String,
    pub wake: Waker,
}

/// Play by hand, in progress.
pub(crate) trait Hand {
    /// The run so far, once there is one.
    fn played(&self) -> Option<&Played>;

    /// The input so far.
    fn take_so_far(&self) -> &Take;

    /// Takes in what another thread has ready by `deadline`, and says whether the run has been replaced.
    fn collect(&mut self, deadline: Instant) -> bool;

    /// Drops what has been played, and goes back to where the user took over. Returns false if that takes a new hand.
    fn try_again(&mut self) -> bool {
        false
    }

    /// Whether it has come to an end by itself.
    fn is_over(&self) -> bool;

    fn end(self: Box<Self>) -> EndedHand;

    /// Its controls, if it is played in our window and not in one of its own.
    fn controls(&mut self) -> Option<&mut dyn HandControls> {
        None
    }

    /// Whether it has [`Self::controls`].
    fn takes_keys(&self) -> bool {
        false
    }

    /// The share that is done of a replay that it waits for.
    fn progress(&self) -> Option<f32> {
        None
    }
}

/// What drives play by hand in our window.
pub(crate) trait HandControls {
    /// Plays the ticks that fit into this time, and returns whether there were any.
    fn play(&mut self, elapsed_sec: f64, intent: Intent, values: &Values) -> bool;

    /// Has this many ticks played on the next frame, however little time passes.
    fn step(&mut self, ticks: usize);

    /// Keeps up with an edit of the scene.
    fn follow_scene(&mut self, scene: &Scene) -> Result<(), String>;
}

/// What has come of play by hand.
#[derive(Default)]
pub(crate) struct EndedHand {
    /// Absent if no tick was played.
    pub take: Option<Take>,
    pub played: Option<Played>,
    /// The plan that should give the same run again, and its runner, where that cannot promise it.
    pub to_compare: Option<(Plan, Arc<dyn Runner>)>,
    /// Whether it ended because a run can hold no more.
    pub is_full: bool,
    /// Why it ended, if that was a fault.
    pub failure: Option<String>,
}
