//! A scene that the user's own game plays: replayed in the background, or played by hand in its own window.

use super::replay::Replay;
use crate::editor::VariantSource;
use crate::editor::document::KeptRun;
use crate::editor::effect::{Effect, Effects};
use crate::job::{Job, UNTIL_DONE, Waker};
use crate::record::{Detail, Run, Tone};
use crate::remote::launched::{Difference, GameRunner, Played};
use crate::run::{Plan, Runner, Take};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Play by hand, in progress.
struct Hand {
    plan: Plan,
    job: Job<()>,
    /// The newest report that has not been taken in. Each holds the whole run, so none may queue up.
    reported: Arc<Mutex<Option<Played>>>,
    played: Option<Played>,
}

pub(super) struct LaunchedPlayback {
    /// Absent until the game has been launched.
    pub runner: Option<Arc<GameRunner>>,
    pub replay: Replay<Run>,
    /// Why the last replay failed.
    pub failure: Option<String>,
    /// Why play by hand ended, if that was a fault that has yet to be said.
    take_failure: Option<String>,
    /// Stands in until the first run arrives.
    unplayed: Run,
    hand: Option<Hand>,
    /// The newest part of a slow replay, until it has been taken in.
    arriving: Arc<Mutex<Option<Run>>>,
    /// The part that is on show in place of the last whole run.
    part: Option<Run>,
    /// The replay in the game's own window.
    watching: Job<()>,
    /// Gives what was played by hand, and where its replay parts from it.
    comparison: Job<(Run, Option<Difference>)>,
    wake: Waker,
}

impl LaunchedPlayback {
    pub fn new(title: String, wake: &Waker) -> Self {
        let mut unplayed = Run::default();
        (unplayed.hz, unplayed.conditions.title) = (crate::scene::DEFAULT_HZ, title);
        let comparison = Job::new("the comparison with the take", wake);
        Self {
            runner: None,
            replay: Replay::new(wake),
            failure: None,
            take_failure: None,
            unplayed,
            hand: None,
            arriving: Arc::default(),
            part: None,
            watching: Job::new("the replay in the game", wake),
            comparison,
            wake: wake.clone(),
        }
    }

    pub fn run(&self) -> &Run {
        match &self.hand {
            Some(hand) => hand.played.as_ref().map_or(&self.unplayed, |played| &played.run),
            None => self.part.as_ref().or(self.replay.result.as_ref()).unwrap_or(&self.unplayed),
        }
    }

    /// How long the run on show will be, while only a part of it has come.
    pub fn coming_duration_sec(&self) -> Option<f64> {
        self.replay
            .requested
            .as_ref()
            .filter(|_| self.part.is_some())
            .map(|plan| plan.ticks as f64 / f64::from(plan.hz))
    }

    /// Plays the plan that is on show in the game's own window.
    pub fn watch(&mut self) -> Result<(), String> {
        let (runner, plan) =
            self.runner.clone().zip(self.replay.requested.clone()).ok_or("the game has not been launched")?;
        self.watching
            .start(move |task| runner.watch(&plan, &task.progress).map_err(|error| error.to_string()));
        Ok(())
    }

    /// Shows the newest part of a slow replay, once that reaches the playhead. Says whether it did.
    fn show_part(&mut self, playhead_sec: f64) -> bool {
        let newest = self.arriving.lock().ok().and_then(|mut newest| newest.take());
        if self.replay.progress().is_none() || self.hand.is_some() {
            return self.part.take().is_some();
        }
        let is_wanted = |part: &Run| self.replay.result.is_none() || part.duration_sec() > playhead_sec;
        let Some(mut part) = newest.filter(is_wanted) else { return false };
        // A part would measure a jump that has not landed, so the last whole run's numbers stay on show.
        part.results = self.replay.result.as_ref().map(|whole| whole.results.clone()).unwrap_or_default();
        self.part = Some(part);
        true
    }

    /// Whether the run that the document calls for has yet to arrive whole.
    pub fn is_awaited(&self) -> bool {
        self.hand.is_none()
            && (self.runner.is_none() || self.replay.progress().is_some() || self.failure.is_some())
    }

    pub fn is_by_hand(&self) -> bool {
        self.hand.is_some()
    }

    /// What has been played by hand so far, while that goes on.
    pub fn take_in_progress(&self) -> Option<&Take> {
        Some(&self.hand.as_ref()?.played.as_ref()?.take)
    }

    /// Asks for a plan's run, if the game is there to play it.
    pub fn want(&mut self, plan: Plan, title: String) {
        let Some(runner) = self.runner.clone().filter(|_| self.hand.is_none()) else { return };
        let arriving = self.arriving.clone();
        self.replay.want(plan, move |plan, progress| {
            let titled = |mut run: Run| {
                run.conditions.title.clone_from(&title);
                run
            };
            let show = |part| _ = arriving.lock().map(|mut newest| *newest = Some(titled(part)));
            runner.run_showing(&plan, progress, &show).map(titled).map_err(|error| error.to_string())
        });
    }

    /// Launches the game to be played under a plan's values.
    pub fn start_hand(&mut self, plan: Plan) -> Result<(), String> {
        let runner = self.runner.clone().ok_or("the game has not been launched")?;
        let (mut job, played_plan) = (Job::new("the take", &self.wake), plan.clone());
        let reported = Arc::new(Mutex::new(None));
        let slot = reported.clone();
        job.start(move |task| {
            let report = |played| {
                if let Ok(mut newest) = slot.lock() {
                    *newest = Some(played);
                }
                task.send(());
            };
            let ended = runner.play_by_hand(&played_plan, &task.progress, report);
            ended.or_else(|error| if task.progress.is_cancelled() { Ok(()) } else { Err(error.to_string()) })
        });
        (self.hand, self.failure) = (Some(Hand { plan, job, reported, played: None }), None);
        Ok(())
    }

    /// Takes in what the game has reported of play by hand, and says whether there was anything.
    fn hear_hand(&mut self, wait: Duration) -> bool {
        let Some(Hand { job, reported, played, .. }) = &mut self.hand else { return false };
        std::iter::from_fn(|| job.next(wait))
            .filter_map(Result::err)
            .for_each(|cause| self.take_failure = Some(cause));
        let newest = reported.lock().ok().and_then(|mut newest| newest.take());
        newest.map(|newest| *played = Some(newest)).is_some()
    }

    /// Ends play by hand, and has it replayed to be compared. Returns the take, if anything was played.
    pub fn end_hand(&mut self) -> Option<Take> {
        self.hand.as_ref()?.job.stop();
        self.hear_hand(UNTIL_DONE);
        let Hand { plan, played, .. } = self.hand.take()?;
        let Played { run, take } = played.filter(|played| played.take.ticks > 0)?;
        let scene = Arc::new(take.in_scene(&plan.scene, plan.values.registry()));
        let (plan, runner) = (Plan { scene, ticks: take.ticks, ..plan }, self.runner.clone());
        // What was played stays on show until its replay can replace it.
        self.replay.cancel();
        self.replay.result = Some(run.clone());
        if let Some(runner) = runner.filter(|_| self.take_failure.is_none()) {
            self.comparison.start(move |task| {
                let replayed =
                    runner.run(&plan, Detail::Full, &task.progress).map_err(|error| error.to_string())?;
                let difference = Difference::between(&run, &replayed);
                task.send((run, difference));
                Ok(())
            });
        }
        Some(take)
    }

    /// Takes in what is ready by `deadline`, and says whether the run on show has been replaced.
    pub fn collect(&mut self, deadline: Instant, playhead_sec: f64, effects: &mut Effects) -> bool {
        let has_grown = self.hear_hand(Duration::ZERO);
        if self.hand.as_ref().is_some_and(|hand| !hand.job.is_running()) {
            effects.push(Effect::EndHand);
        }
        self.take_failure
            .take_if(|_| self.hand.is_none())
            .into_iter()
            .for_each(|cause| effects.say(Tone::Alarm, cause));
        let collected = self.replay.collect(deadline);
        if collected != Ok(false) {
            self.part = None;
            self.failure = collected.clone().err();
        }
        match self.comparison.result(deadline.saturating_duration_since(Instant::now())) {
            Some(Ok((_, None))) => effects.say(Tone::Good, "The take replays exactly as you played it"),
            Some(Ok((played, Some(difference)))) => {
                effects.push(Effect::AddVariant(
                    "as played".into(),
                    VariantSource::Run(KeptRun::new(played.into())),
                ));
                let cause = "The game reads input that it does not report, or steps by the clock";
                effects.say(
                    Tone::Caution,
                    format!("The replay differs from what you played {difference}. {cause}"),
                );
            }
            Some(Err(cause)) => self.failure = Some(cause),
            None => {}
        }
        if let Some(Err(cause)) = self.watching.result(Duration::ZERO) {
            effects.say(Tone::Alarm, cause);
        }
        self.show_part(playhead_sec) || has_grown || collected != Ok(false)
    }
}
