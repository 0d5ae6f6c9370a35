//! A game that is played by hand in its own window, for a take.

use super::GameRunner;
use super::attempt::{SoFar, play};
use crate::job::{Job, UNTIL_DONE, lock};
use crate::record::Run;
use crate::run::{EndedHand, Hand, Plan, Played, Remote, Take, Takeover};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const LEAST_REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// Each report copies the whole run, so a larger one is reported less often: this many bytes of it a second.
const REPORTED_BYTES_PER_SEC: f64 = 5e7;

/// How long to wait before a run that is growing is copied again.
pub(super) fn report_interval(run: &Run) -> Duration {
    LEAST_REPORT_INTERVAL.max(Duration::from_secs_f64(run.bytes() as f64 / REPORTED_BYTES_PER_SEC))
}

/// Play by hand in a game's window, as the thread that started it sees it.
pub(super) struct GameHand {
    runner: Arc<GameRunner>,
    /// The ticks that are replayed before the user's first.
    plan: Plan,
    remote: Arc<Remote>,
    job: Job<()>,
    /// The newest report that has not been taken in. Each holds the whole run, so none may queue up.
    reported: Arc<Mutex<Option<SoFar>>>,
    so_far: SoFar,
    failure: Option<String>,
}

impl GameHand {
    pub fn start(runner: Arc<GameRunner>, Takeover { plan, title, remote, wake }: Takeover) -> Self {
        let mut hand = Self {
            runner: runner.clone(),
            plan: plan.clone(),
            remote: remote.clone(),
            job: Job::new("the take", &wake),
            reported: Arc::default(),
            so_far: SoFar {
                played: Run::empty(&title, plan.hz).into(),
                take: Take::of_input(plan.hz, 0, Vec::new()),
            },
            failure: None,
        };
        let reported = hand.reported.clone();
        hand.job.start(move |task| {
            let report = |so_far| {
                *lock(&reported) = Some(so_far);
                task.send(());
            };
            match play(&runner, &plan, &remote, &task.progress, report) {
                Err(error) if !task.progress.is_cancelled() => Err(error.to_string()),
                _ => Ok(()),
            }
        });
        hand
    }

    /// Takes in what the game has reported, and says whether there was anything.
    fn hear(&mut self, wait: Duration) -> bool {
        while let Some(result) = self.job.next(wait) {
            if let Err(cause) = result {
                self.failure = Some(cause);
            }
        }
        let Some(newest) = lock(&self.reported).take() else { return false };
        self.so_far = newest;
        true
    }
}

impl Hand for GameHand {
    fn played(&self) -> Option<&Played> {
        Some(&self.so_far.played)
    }

    fn take_so_far(&self) -> &Take {
        &self.so_far.take
    }

    /// It never waits, since the user plays for as long as they like.
    fn collect(&mut self, _deadline: Instant) -> bool {
        self.hear(Duration::ZERO)
    }

    fn try_again(&mut self) -> bool {
        self.remote.ask_again();
        self.plan.ticks > 0
    }

    fn is_over(&self) -> bool {
        !self.job.is_running()
    }

    fn end(mut self: Box<Self>) -> EndedHand {
        self.job.stop();
        self.hear(UNTIL_DONE);
        let Self { runner, plan, so_far: SoFar { played, take }, failure, .. } = *self;
        if take.ticks == 0 {
            return EndedHand { failure, ..EndedHand::default() };
        }
        let replay = take.plan_as_played(&plan, &plan.scene);
        let to_compare = replay.ok().filter(|_| failure.is_none()).map(|plan| (plan, runner as _));
        EndedHand { take: Some(take), played: Some(played), to_compare, is_full: false, failure }
    }
}
