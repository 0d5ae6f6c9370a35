//! Reading the lines at the playhead ahead of the rest, while they are being looked at.
//!
//! That starts beside the replay, so they come with its numbers where a core is free.

use super::{Playback, Shown};
use crate::job::{Job, Waker};
use crate::record::trace::Trace;
use crate::run::{Plan, Runner, TraceExcerpt};
use std::sync::Arc;
use std::time::Duration;

pub(super) struct NearLines {
    job: Job<TraceExcerpt>,
    /// What they have been asked for, unless they have not.
    plan: Option<Plan>,
    /// What the job has given, while there is no plain run to compare that with.
    unchecked: Option<TraceExcerpt>,
    /// Is empty until the plain run has vouched for them.
    pub trace: Arc<Trace>,
}

impl NearLines {
    pub fn new(wake: &Waker) -> Self {
        Self { job: Job::new("the trace", wake), plan: None, unchecked: None, trace: Arc::default() }
    }

    pub fn is_reading(&self) -> bool {
        self.job.is_running()
    }

    pub fn forget(&mut self) {
        self.job.cancel();
        self.plan = None;
        self.unchecked = None;
        self.trace = Arc::default();
    }
}

impl Playback {
    /// The plan that the document calls for, if a replay of it is on show or on its way.
    fn replayed_plan(&self) -> Option<&Plan> {
        let is_replayed = self.shown == Shown::Scene && self.scene.hand.is_none() && self.failure().is_none();
        self.scene.requested().filter(|_| is_replayed)
    }

    /// Forgets them if they are of a plan that is no longer wanted.
    pub(super) fn drop_outdated_near_lines(&mut self) {
        if self.tracing.near.plan.as_ref() != self.replayed_plan() {
            self.tracing.near.forget();
        }
    }

    /// The plan to read them from, with nothing in it that waits, if they are due.
    fn plan_for_near_lines(&self) -> Option<Plan> {
        let is_wanted = self.are_lines_shown && !self.transport.is_playing && !self.is_watched();
        let plan = self.replayed_plan().filter(|_| is_wanted && self.tracing.near.plan.is_none())?;
        match self.settled(super::Side::Current) {
            Some((_, run)) => self.lacks_current_lines().then(|| plan.as_played(&run.conditions.waits)),
            // Only the replay can tell when a line of input with a `when` begins.
            None => (self.scene.progress().is_some() && plan.scene.conditions().next().is_none())
                .then(|| plan.clone()),
        }
    }

    /// Has them read if they are due, and takes them in if they come within `wait`.
    pub(super) fn keep_near_lines(&mut self, runner: &Arc<dyn Runner>, wait: Duration) {
        if let Some(plan) = self.plan_for_near_lines().filter(|_| runner.can_trace()) {
            // The run on show may be the first part of the one that is arriving.
            let tick =
                ((self.transport.time_sec * f64::from(plan.hz)) as usize).min(plan.ticks.saturating_sub(1));
            let runner = runner.clone();
            self.tracing.near.plan = self.replayed_plan().cloned();
            self.tracing.near.job.start(move |task| {
                runner
                    .trace_around(&plan, tick, &task.progress)
                    .into_iter()
                    .for_each(|lines| task.send(lines));
                Ok(())
            });
        }
        if let Some(Ok(excerpt)) = self.tracing.near.job.result(wait) {
            self.tracing.near.unchecked = Some(excerpt);
        }
        if let Some((_, plain)) = self.scene.settled().filter(|_| !self.scene.is_awaited())
            && let Some(excerpt) = self.tracing.near.unchecked.take()
        {
            self.tracing.near.trace = excerpt.lines_of(plain).unwrap_or_default().into();
        }
    }
}
