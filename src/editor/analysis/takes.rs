//! The checks of every take of the open scene, which are replayed in the background after each edit.

use crate::editor::{Document, Playback};
use crate::job::{Job, Progress, Waker};
use crate::record::{Checked, Detail};
use crate::run::{Pace, Plan, Runner, Take};
use std::sync::Arc;
use std::time::Duration;

/// How long the values must rest first, so that the replay on show and its next processes have the cores.
pub(super) fn quiet_time(pace: Pace) -> Duration {
    Duration::from_millis(if pace == Pace::Quick { 80 } else { 1500 })
}

/// How a take fares under the current values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TakeVerdict {
    /// The checks that were written for it.
    pub checks: Vec<Checked>,
    /// What fails it whatever those say, such as a script's error or a press that never came.
    pub fault: Option<String>,
}

impl TakeVerdict {
    fn of(take: &Take, plan: &Plan, runner: &dyn Runner, progress: &Progress) -> Self {
        match runner.run(plan, Detail::Metrics, progress) {
            Ok(run) => Self {
                checks: run
                    .results
                    .checks
                    .iter()
                    .filter(|check| take.has_check(&check.expectation))
                    .cloned()
                    .collect(),
                fault: run.fault(),
            },
            Err(error) => Self { checks: Vec::new(), fault: Some(error.to_string()) },
        }
    }

    pub fn failures(&self) -> impl Iterator<Item = &Checked> {
        self.checks.iter().filter(|check| !check.passed())
    }

    pub fn has_passed(&self) -> bool {
        self.fault.is_none() && self.failures().next().is_none()
    }
}

/// One take, with what it is replayed by.
struct Entry {
    take: Arc<Take>,
    plan: Result<Plan, String>,
    /// Absent until it has been replayed under that plan.
    verdict: Option<TakeVerdict>,
}

pub(crate) struct TakeChecks {
    /// In the order of the takes.
    entries: Vec<Entry>,
    is_due: bool,
    /// Gives each take's place and its verdict.
    job: Job<(usize, TakeVerdict)>,
}

impl TakeChecks {
    pub(super) fn new(wake: &Waker) -> Self {
        Self { entries: Vec::new(), is_due: false, job: Job::new("the takes' checks", wake) }
    }

    /// How the take at a place fares, unless it has yet to be replayed with the current values.
    pub fn verdict(&self, place: usize) -> Option<&TakeVerdict> {
        self.entries.get(place)?.verdict.as_ref()
    }

    /// Keeps up with an edit. A verdict stays for as long as its take and its plan do.
    pub(super) fn follow(&mut self, document: &Document, playback: &Playback) {
        self.job.cancel();
        self.is_due = true;
        // Each step of a drag would plan them all, for a replay that waits until the hand is done.
        if playback.is_being_felt() {
            return self.entries.clear();
        }
        let old = std::mem::take(&mut self.entries);
        for take in document.takes.all() {
            let plan = document.plan(Some(take), document.preset.values());
            let same = old.iter().find(|old| old.plan == plan && old.take.expect == take.expect);
            let unplayable = plan
                .as_ref()
                .err()
                .map(|cause| TakeVerdict { checks: Vec::new(), fault: Some(cause.clone()) });
            let verdict = unplayable.or(same.and_then(|old| old.verdict.clone()));
            self.entries.push(Entry { take: take.clone(), plan, verdict });
        }
    }

    /// Starts on the takes that have no verdict once the run on show has arrived, and takes in what has been found.
    pub(super) fn keep_up(&mut self, runner: &Arc<dyn Runner>, playback: &Playback) {
        while let Some(Ok((place, verdict))) = self.job.next(Duration::ZERO) {
            self.entries[place].verdict = Some(verdict);
        }
        if playback.awaits_results() && playback.failure().is_none() || !std::mem::take(&mut self.is_due) {
            return;
        }
        let open = self.entries.iter().enumerate().rev().filter(|(_, entry)| entry.verdict.is_none());
        let open: Vec<_> = open
            .filter_map(|(place, entry)| Some((place, entry.take.clone(), entry.plan.clone().ok()?)))
            .collect();
        if open.is_empty() {
            return;
        }
        let runner = runner.clone();
        self.job.start(move |task| {
            if task.sleep(quiet_time(runner.pace())) {
                for (place, take, plan) in open.into_iter().take_while(|_| !task.progress.is_cancelled()) {
                    task.send((place, TakeVerdict::of(&take, &plan, &*runner, &task.progress)));
                }
            }
            Ok(())
        });
    }
}
