//! The open scene's run, over any runner: its script or a take replayed, or played by hand.

use super::replay::Replay;
use super::take_check::TakeCheck;
use crate::cvar::Values;
use crate::editor::Document;
use crate::editor::effect::{Effect, Effects};
use crate::job::{Job, Waker, lock};
use crate::record::{Run, Tone, Wait};
use crate::run::{
    EndedHand, Hand, HandControls, Pace, Plan, Played, Remote, Runner, Take, Takeover, Viewing,
};
use crate::scene::DEFAULT_HZ;
use crate::study::Setup;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub(super) struct ScenePlayback {
    /// Whether the input is the take in use, and not the script.
    pub shows_take: bool,
    /// Why the last replay failed.
    pub failure: Option<String>,
    /// Play by hand, while that goes on.
    pub hand: Option<Box<dyn Hand>>,
    /// What reaches the game's own window, whether that is played or watched.
    pub remote: Arc<Remote>,
    taken_over_after_ticks: usize,
    replay: Replay<Played>,
    /// The pace of the runner that was last asked. It is absent while there is no runner to ask.
    pace: Option<Pace>,
    /// Stands in until the first run arrives.
    unplayed: Played,
    /// The newest part of a slow replay, until it has been taken in.
    arriving: Arc<Mutex<Option<Run>>>,
    /// The part that is on show in place of the last whole run.
    part: Option<Played>,
    /// The replay in the game's own window.
    watching: Job<()>,
    take_check: TakeCheck,
    wake: Waker,
}

impl ScenePlayback {
    /// Shows `unplayed` until a run arrives.
    pub fn new(unplayed: Played, wake: &Waker) -> Self {
        Self {
            shows_take: false,
            failure: None,
            hand: None,
            remote: Remote::new(wake).into(),
            taken_over_after_ticks: 0,
            replay: Replay::new(wake),
            pace: None,
            unplayed,
            arriving: Arc::default(),
            part: None,
            watching: Job::new("the replay in the game", wake),
            take_check: TakeCheck::new(wake),
            wake: wake.clone(),
        }
    }

    /// What is on show.
    pub fn played(&self) -> &Played {
        let by_hand = self.hand.as_ref().and_then(|hand| hand.played());
        by_hand.or(self.part.as_ref()).or(self.replay.result.as_ref()).unwrap_or(&self.unplayed)
    }

    /// The last run that arrived whole.
    pub fn last_whole_run(&self) -> Option<&Run> {
        self.replay.result.as_ref().map(Played::run)
    }

    /// The plan that was last asked for.
    pub fn requested(&self) -> Option<&Plan> {
        self.replay.requested.as_ref()
    }

    /// The plan that was last asked for and its run, once that has arrived.
    pub fn settled(&self) -> Option<(&Plan, &Run)> {
        self.replay.settled().map(|(plan, played)| (plan, played.run()))
    }

    /// Puts a run in place of the same one, which has less in it.
    pub fn replace_run(&mut self, run: Run) {
        self.replay.result = Some(run.into());
    }

    /// How long the run on show is, counting what has yet to arrive.
    pub fn duration_sec(&self) -> f64 {
        match self.replay.requested.as_ref().filter(|_| self.part.is_some()) {
            Some(plan) => plan.ticks as f64 / f64::from(plan.hz),
            None => self.played().run().duration_sec(),
        }
    }

    /// The controls of play by hand, while that goes on in our window.
    pub fn hand_controls(&mut self) -> Option<&mut dyn HandControls> {
        self.hand.as_mut()?.controls()
    }

    pub fn takes_keys(&self) -> bool {
        self.hand.as_ref().is_some_and(|hand| hand.takes_keys())
    }

    /// Whether the run on show may be far behind the document. A quick runner's never is.
    pub fn is_awaited(&self) -> bool {
        let is_arriving = self.pace == Some(Pace::Slow) && self.replay.progress().is_some();
        self.hand.is_none() && (self.pace.is_none() || is_arriving || self.failure.is_some())
    }

    /// The share of the replay that is done, while what is shown is behind the document.
    pub fn progress(&self) -> Option<f32> {
        self.hand.as_ref().map_or_else(|| self.replay.progress(), |hand| hand.progress())
    }

    /// The document's take, if that is the input in use.
    pub fn take<'a>(&self, document: &'a Document) -> Option<&'a Take> {
        document.takes.in_use().filter(|_| self.shows_take)
    }

    /// The script or the take under the preset's values, at the rate that it plays at.
    pub fn setup(&self, document: &Document) -> Result<Setup, String> {
        let setup = document.setup(self.take(document), document.preset.values()).with(&document.watched)?;
        Ok(Setup { hz: Some(setup.plan()?.hz), ..setup })
    }

    /// Asks for the run that the document now calls for, if there is a runner to play it.
    pub fn follow(&mut self, document: &Document, runner: Option<Arc<dyn Runner>>) -> Result<(), String> {
        self.pace = runner.as_ref().map(|runner| runner.pace());
        if let Some(hand) = &mut self.hand {
            return hand.controls().map_or(Ok(()), |controls| controls.follow_scene(&document.scene.edited));
        }
        let plan = self.setup(document)?.with(document.trial.as_deref().unwrap_or_default())?.plan()?;
        let Some(runner) = runner else { return Ok(()) };
        let title = document.scene.place().title();
        let arriving = self.arriving.clone();
        self.replay.want(plan, runner.pace(), move |plan, progress| {
            let show_part = |mut part: Run| {
                part.conditions.title.clone_from(&title);
                *lock(&arriving) = Some(part);
            };
            let mut played = runner.replay(plan, progress, &show_part)?;
            played.set_title(&title);
            Ok(played)
        });
        Ok(())
    }

    /// Stops replaying a build that has been replaced. Its last run stays on show.
    pub fn await_new_build(&mut self) {
        self.replay.cancel();
        self.stop_watching();
        self.failure = None;
        self.pace = None;
    }

    /// Drops all runs, since the scene has another game now, or none.
    pub fn forget_runs(&mut self, document: &Document) {
        let unplayed = Run::empty(&document.scene.place().title(), DEFAULT_HZ).into();
        *self = Self { shows_take: self.shows_take, ..Self::new(unplayed, &self.wake) };
    }

    /// What became of the lines that have a `when`, in the last whole run.
    pub fn waits(&self) -> &[Wait] {
        self.last_whole_run().map_or(&[], |run| &run.conditions.waits)
    }

    /// Plays a plan in the game's own window, from a tick on. `shown_values` are those that the user sees.
    pub fn watch(
        &mut self,
        plan: Plan,
        from_tick: usize,
        is_looped: bool,
        shown_values: Values,
        runner: Arc<dyn Runner>,
    ) {
        self.remote = Remote::new(&self.wake).into();
        let viewing = Viewing { plan, from_tick, is_looped, shown_values, remote: self.remote.clone() };
        self.watching
            .start(move |task| runner.watch(&viewing, &task.progress).map_err(|error| error.to_string()));
    }

    pub fn is_watched(&self) -> bool {
        self.watching.is_running()
    }

    pub fn stop_watching(&mut self) {
        self.watching.cancel();
    }

    /// Goes on by hand after the ticks of a plan.
    pub fn take_over(
        &mut self,
        plan: Plan,
        document: &Document,
        runner: Arc<dyn Runner>,
    ) -> Result<(), String> {
        self.stop_watching();
        self.remote = Remote::new(&self.wake).into();
        self.taken_over_after_ticks = plan.ticks;
        let title = document.scene.place().title();
        let takeover = Takeover { plan, title, remote: self.remote.clone(), wake: self.wake.clone() };
        self.hand = Some(runner.start_hand(takeover).map_err(|error| error.to_string())?);
        self.replay.cancel();
        self.failure = None;
        Ok(())
    }

    /// How many ticks were replayed before the user took over, while they play by hand.
    pub fn hand_ticks(&self) -> Option<usize> {
        self.hand.as_ref().map(|_| self.taken_over_after_ticks)
    }

    /// Ends play by hand with no take. Returns how many ticks it had begun after.
    pub fn drop_hand(&mut self) -> Option<usize> {
        let ticks = self.hand_ticks();
        self.hand = None;
        ticks
    }

    /// Ends play by hand. Returns what was played, if anything was.
    pub fn end_hand(&mut self, effects: &mut Effects) -> Option<Take> {
        let EndedHand { take, played, to_compare, is_full, failure } = self.hand.take()?.end();
        if let Some(cause) = failure {
            effects.say(Tone::Alarm, cause);
        }
        if let Some(played) = played {
            if is_full {
                effects.say(Tone::Caution, played.run().describe_cap());
            }
            if let Some((plan, runner)) = to_compare {
                self.take_check.start(played.run().clone(), plan, runner);
            }
            // It stays on show until its replay can replace it.
            self.replay.result = Some(played);
        }
        self.shows_take |= take.is_some();
        take
    }

    /// Takes in what is ready by `deadline`, and says whether the run on show has been replaced.
    pub fn collect(&mut self, deadline: Instant, playhead_sec: f64, effects: &mut Effects) -> bool {
        let mut is_replaced = false;
        if let Some(hand) = &mut self.hand {
            is_replaced = hand.collect(deadline);
            if hand.is_over() {
                effects.push(Effect::EndHand);
            }
        }
        let collected = self.replay.collect(deadline);
        if collected != Ok(false) {
            is_replaced = true;
            self.part = None;
            self.failure = collected.err();
            if self.played().is_cut_short() {
                effects.say(Tone::Caution, self.played().run().describe_cap());
            }
        }
        if let Err(cause) = self.take_check.collect(deadline, effects) {
            self.failure = Some(cause);
        }
        if let Some(Err(cause)) = self.watching.result(Duration::ZERO) {
            effects.say(Tone::Alarm, cause);
        }
        self.show_part(playhead_sec) || is_replaced
    }

    /// Shows the newest part of a slow replay, once that reaches the playhead. Says whether the show changed.
    fn show_part(&mut self, playhead_sec: f64) -> bool {
        let newest = lock(&self.arriving).take();
        if self.replay.progress().is_none() {
            return self.part.take().is_some();
        }
        let is_wanted = |part: &Run| self.replay.result.is_none() || part.duration_sec() > playhead_sec;
        let Some(mut part) = newest.filter(is_wanted) else { return false };
        // A part would measure a jump that has not landed, so the last whole run's numbers stay on show.
        part.results = self.last_whole_run().map(|whole| whole.results.clone()).unwrap_or_default();
        self.part = Some(part.into());
        true
    }
}
