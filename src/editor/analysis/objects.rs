//! The objects of the scene's game, as they are at the playhead. Each look is a replay that stops there.

use crate::editor::Playback;
use crate::job::{Job, Waker};
use crate::run::{ObjectTree, Plan, Runner};
use std::sync::Arc;
use std::time::Duration;

/// How long the playhead and the values must rest first.
const QUIET: Duration = Duration::from_millis(120);

/// A game's objects at one time.
pub(crate) struct Seen {
    pub tree: ObjectTree,
    pub time_sec: f64,
}

pub(crate) struct Objects {
    /// Whether they are on show, and so kept up with the playhead.
    pub is_wanted: bool,
    /// The last look that came back.
    pub seen: Option<Seen>,
    /// Why the latest did not.
    pub failure: Option<String>,
    /// The tick that was last asked for under the present plan.
    asked_tick: Option<usize>,
    job: Job<Seen>,
}

impl Objects {
    pub(super) fn new(wake: &Waker) -> Self {
        Self {
            is_wanted: false,
            seen: None,
            failure: None,
            asked_tick: None,
            job: Job::new("the look into the game", wake),
        }
    }

    pub fn is_looking(&self) -> bool {
        self.job.is_running()
    }

    /// Notes that the plan has changed. With none, there is no game to look into.
    pub(super) fn follow(&mut self, plan: Option<&Plan>) {
        self.asked_tick = None;
        self.job.cancel();
        self.seen.take_if(|_| plan.is_none());
    }

    /// Asks for another look if the playhead has come to rest on another tick.
    pub(super) fn keep_up(&mut self, plan: &Plan, runner: &Arc<dyn Runner>, playback: &Playback) {
        // With no run there is no playhead, and the end has the most to show.
        let tick = if playback.run().ticks == 0 { plan.ticks - 1 } else { playback.tick() };
        let is_moving = playback.transport.is_playing && self.asked_tick.is_some();
        if !self.is_wanted || is_moving || self.asked_tick.replace(tick) == Some(tick) {
            return;
        }
        let (plan, runner) = (Plan { ticks: tick + 1, ..plan.clone() }, runner.clone());
        self.job.start(move |task| {
            if task.sleep(QUIET) {
                let tree = runner.objects(&plan, &task.progress).map_err(|error| error.to_string())?;
                task.send(Seen { tree, time_sec: tick as f64 / f64::from(plan.hz) });
            }
            Ok(())
        });
    }

    /// Takes in a look that ends within `wait`.
    pub(super) fn collect(&mut self, wait: Duration) {
        match self.job.result(wait) {
            Some(Ok(seen)) => (self.seen, self.failure) = (Some(seen), None),
            Some(Err(cause)) => self.failure = Some(cause),
            None => {}
        }
    }
}
