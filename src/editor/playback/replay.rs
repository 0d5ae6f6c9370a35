//! Keeping a run up with a plan, off the UI thread.

use crate::job::{Job, Progress, Waker};
use crate::run::{Pace, Plan, RunError};
use std::time::{Duration, Instant};

/// How long a slow run may go on once a newer one is wanted. A drag that stopped every run would show none.
const SLOW_PATIENCE: Duration = Duration::from_millis(400);

type Play<T> = Box<dyn FnOnce(Plan, &Progress) -> Result<T, RunError> + Send>;

/// The result of the plan that was last asked for. The one before it stays until that is ready.
pub(super) struct Replay<T> {
    job: Job<T>,
    pub requested: Option<Plan>,
    pub result: Option<T>,
    /// What plays the plan that was last asked for, until it has been started.
    waiting: Option<(Pace, Play<T>)>,
    /// Until when the job that is running is let be.
    spared_until: Instant,
}

impl<T: Send + 'static> Replay<T> {
    pub fn new(wake: &Waker) -> Self {
        Self {
            job: Job::new("the replay", wake),
            requested: None,
            result: None,
            waiting: None,
            spared_until: Instant::now(),
        }
    }

    /// Has `play` started on a plan, unless that is the one that was last asked for.
    pub fn want(
        &mut self,
        plan: Plan,
        pace: Pace,
        play: impl FnOnce(Plan, &Progress) -> Result<T, RunError> + Send + 'static,
    ) {
        if self.requested.as_ref() != Some(&plan) {
            self.requested = Some(plan);
            self.waiting = Some((pace, Box::new(play)));
            self.start_if_due();
        }
    }

    /// Whether it has a result for this plan, but from another build of its game.
    pub fn has_played_in_another_build(&self, plan: &Plan) -> bool {
        self.result.is_some()
            && self.requested.as_ref().is_some_and(|played| played.differs_only_in_build(plan))
    }

    /// The plan that was last asked for and the last result, while no other is on its way.
    pub fn settled(&self) -> Option<(&Plan, &T)> {
        self.requested
            .as_ref()
            .zip(self.result.as_ref())
            .filter(|_| !self.job.is_running() && self.waiting.is_none())
    }

    fn start_if_due(&mut self) {
        let is_due = !self.job.is_running() || Instant::now() >= self.spared_until;
        if let Some(((pace, play), plan)) = self.waiting.take_if(|_| is_due).zip(self.requested.clone()) {
            self.spared_until =
                Instant::now() + if pace == Pace::Slow { SLOW_PATIENCE } else { Duration::ZERO };
            self.job.start(|task| {
                task.send(play(plan, &task.progress).map_err(|error| error.to_string())?);
                Ok(())
            });
        }
    }

    /// Stops the work, and keeps the last result. The next plan is played even if it is the same.
    pub fn cancel(&mut self) {
        self.job.cancel();
        self.requested = None;
        self.waiting = None;
    }

    pub fn clear(&mut self) {
        self.cancel();
        self.result = None;
    }

    /// Takes in the newest result that is ready by `deadline`, and says whether there was one.
    pub fn collect(&mut self, deadline: Instant) -> Result<bool, String> {
        let mut has_result = false;
        loop {
            let is_outdated = self.waiting.is_some();
            let until = if is_outdated { deadline.min(self.spared_until) } else { deadline };
            match self.job.result(until.saturating_duration_since(Instant::now())) {
                Some(Ok(result)) => {
                    self.result = Some(result);
                    has_result = true;
                }
                Some(Err(cause)) if !is_outdated => return Err(cause),
                Some(Err(_)) | None => {}
            }
            self.start_if_due();
            if !is_outdated || Instant::now() >= deadline {
                return Ok(has_result);
            }
        }
    }

    /// The share of the ticks that is done, while a result is awaited.
    pub fn progress(&self) -> Option<f32> {
        Some(self.job.progress()?.done() as f32 / self.requested.as_ref()?.ticks.max(1) as f32)
    }
}
