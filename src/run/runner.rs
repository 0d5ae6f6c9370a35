//! Whatever turns a plan into a run.

use super::{Hand, Likeness, ObjectTree, PictureOrder, Plan, Remote, Simulation, Takeover};
use crate::cvar::Values;
use crate::job::Progress;
use crate::record::trace::Trace;
use crate::record::{Detail, Run};
use std::sync::Arc;

/// Why there is no run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum RunError {
    #[error("the run was cancelled")]
    Cancelled,
    /// What spoilt it has been mended since, so the same plan can be played again.
    #[error("{0}")]
    Void(String),
    #[error("{0}")]
    Failed(String),
}

/// How soon a runner has a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pace {
    /// Within a frame or so, and it costs nothing to stop one.
    Quick,
    /// Too late for a frame to wait for. Stopping one may cost a process.
    Slow,
}

/// Plays plans. Checks, studies and the editor know no more of a scene's workings than this.
pub(crate) trait Runner: Send + Sync {
    /// Plays a whole plan and measures it, unless `progress` is cancelled first. Several threads may
    /// call this at once.
    fn run(&self, plan: &Plan, detail: Detail, progress: &Progress) -> Result<Run, RunError>;

    /// As [`Self::run`], for a result that will be relied on. A runner that cannot promise the same run each
    /// time plays it twice, and gives it a problem if the two differ.
    fn run_and_repeat(&self, plan: &Plan, detail: Detail, progress: &Progress) -> Result<Run, RunError> {
        self.run(plan, detail, progress)
    }

    /// Plays a plan to be looked at. While that takes long, `show_part` is given the ticks so far now and
    /// then, with no results.
    fn replay(&self, plan: Plan, progress: &Progress, _show_part: &dyn Fn(Run)) -> Result<Played, RunError> {
        self.run(&plan, Detail::Full, progress).map(Played::from)
    }

    /// Whether its game has code of its own that it can trace.
    fn can_trace(&self) -> bool {
        false
    }

    /// Plays a plan again with the game's code traced. That gives the `plain` run once more, with its lines, the
    /// causes of its events and the casts of its code. A long run keeps its lines around `wanted_tick` alone.
    fn trace(
        &self,
        _plan: &Plan,
        _plain: &Run,
        _wanted_tick: usize,
        _progress: &Progress,
    ) -> Result<Run, RunError> {
        Err(RunError::Failed("this scene has no code to trace".into()))
    }

    /// The lines of the ticks near one, sooner than [`Self::trace`] has all. It gives up where that would have to search.
    ///
    /// The plan waits for nothing. Its replay may be under way, and has the higher priority.
    fn trace_around(&self, _plan: &Plan, _tick: usize, _progress: &Progress) -> Option<TraceExcerpt> {
        None
    }

    /// Whether its game has a picture of its own.
    fn can_draw(&self) -> bool {
        false
    }

    /// Plays a run again in a window that nobody sees, and hands over the pictures of some ticks as they are drawn.
    fn draw(&self, _order: &PictureOrder, _progress: &Progress) -> Result<Likeness, RunError> {
        Err(RunError::Failed("this scene has no game to draw it".into()))
    }

    /// Hands the controls to the user.
    fn start_hand(self: Arc<Self>, _takeover: Takeover) -> Result<Box<dyn Hand>, RunError> {
        Err(RunError::Failed("this scene cannot be played by hand".into()))
    }

    /// Plays a plan in the game's own window, at its true speed.
    fn watch(&self, _viewing: &Viewing, _progress: &Progress) -> Result<(), RunError> {
        Err(RunError::Failed("this scene has no game to watch".into()))
    }

    /// Plays a plan, and asks the game what objects it has at the end.
    fn objects(&self, _plan: &Plan, _progress: &Progress) -> Result<ObjectTree, RunError> {
        Err(RunError::Failed("this scene has no game to look into".into()))
    }

    fn pace(&self) -> Pace {
        Pace::Slow
    }
}

/// A replay in a game's own window.
pub(crate) struct Viewing {
    /// It waits for nothing.
    pub plan: Plan,
    /// The first tick that is seen.
    pub from_tick: usize,
    pub is_looped: bool,
    /// The values that the user saw when it was asked for. Only changes to those are passed on to the game.
    pub shown_values: Values,
    pub remote: Arc<Remote>,
}

/// A run to be looked at.
pub(crate) enum Played {
    /// With its world, which can still be asked about any tick.
    Simulated(Box<Simulation>),
    Reported(Box<Run>),
}

impl From<Run> for Played {
    fn from(run: Run) -> Self {
        Self::Reported(run.into())
    }
}

impl Played {
    pub fn run(&self) -> &Run {
        match self {
            Self::Simulated(simulation) => simulation.run(),
            Self::Reported(run) => run,
        }
    }

    pub fn simulation(&self) -> Option<&Simulation> {
        match self {
            Self::Simulated(simulation) => Some(simulation),
            Self::Reported(_) => None,
        }
    }

    pub fn set_title(&mut self, title: &str) {
        match self {
            Self::Simulated(simulation) => simulation.set_title(title.into()),
            Self::Reported(run) => run.conditions.title = title.into(),
        }
    }

    /// Whether it stops early because a run can hold no more.
    pub fn is_cut_short(&self) -> bool {
        self.simulation().is_some_and(Simulation::is_full)
    }
}

/// The lines of a few ticks, from a traced run that has yet to be compared with the plain one.
pub(crate) struct TraceExcerpt {
    pub trace: Trace,
    /// The running hash after each tick, up to the last of those.
    pub hashes: Vec<u64>,
}

impl TraceExcerpt {
    /// The lines, if they are those of this run.
    pub fn lines_of(self, plain: &Run) -> Option<Trace> {
        plain.hashes.starts_with(&self.hashes).then_some(self.trace)
    }
}
