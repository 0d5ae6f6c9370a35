//! Keeping a run up with a plan, off the UI thread.

use crate::job::{Job, Progress, Waker};
use crate::run::Plan;
use std::time::Instant;

/// The result of the plan that was last asked for. The one before it stays until that is ready.
pub(super) struct Replay<T> {
    job: Job<T>,
    pub requested: Option<Plan>,
    pub result: Option<T>,
}

impl<T: Send + 'static> Replay<T> {
    pub fn new(wake: &Waker) -> Self {
        Self { job: Job::new("the replay", wake), requested: None, result: None }
    }

    /// Starts `play` on a plan, unless that is the one that was last asked for.
    pub fn want(
        &mut self,
        plan: Plan,
        play: impl FnOnce(Plan, &Progress) -> Result<T, String> + Send + 'static,
    ) {
        if self.requested.as_ref() != Some(&plan) {
            self.requested = Some(plan.clone());
            self.job.start(|task| play(plan, &task.progress).map(|result| task.send(result)));
        }
    }

    pub fn clear(&mut self) {
        self.job.cancel();
        (self.requested, self.result) = (None, None);
    }

    /// Takes in the result if it is ready by `deadline`, and says whether it was.
    pub fn collect(&mut self, deadline: Instant) -> Result<bool, String> {
        let result = self.job.result(deadline.saturating_duration_since(Instant::now())).transpose()?;
        Ok(result.map(|result| self.result = Some(result)).is_some())
    }

    /// The share of the ticks that is done, while a result is awaited.
    pub fn progress(&self) -> Option<f32> {
        Some(self.job.progress()?.done() as f32 / self.requested.as_ref()?.ticks.max(1) as f32)
    }
}
