//! The document, running: the run that is shown, its baseline and the playhead.

use super::replay::Replayer;
use super::take::Take;
use super::{Document, Playback, Transport, Waker};
use crate::cvar::Values;
use crate::link::host::Stream;
use crate::mechanics::actor::Control;
use crate::record::{Detail, MAX_RECORDING_BYTES, Recording};
use crate::run::{Plan, Simulation};
use crate::scene::{Intent, MAX_DURATION_SEC, MAX_TICKS};
use crate::study::Setup;
use std::time::Instant;

/// What drives the actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Script,
    Take,
    /// The user, whose play becomes the take.
    Hand,
    /// A linked game, which plays itself.
    Game,
}

/// A run that is kept up with a plan.
struct Replayed {
    replayer: Replayer,
    requested: Option<Plan>,
    run: Option<Simulation>,
}

impl Replayed {
    fn new(wake: &Waker) -> Self {
        Self { replayer: Replayer::new(wake.clone()), requested: None, run: None }
    }

    fn want(&mut self, plan: Plan) {
        if self.requested.as_ref() != Some(&plan) {
            self.requested = Some(plan.clone());
            self.replayer.request(plan);
        }
    }

    fn clear(&mut self) {
        self.replayer.cancel();
        (self.requested, self.run) = (None, None);
    }

    fn collect(&mut self, deadline: Instant) -> bool {
        self.replayer.result(deadline).map(|run| self.run = Some(run)).is_some()
    }
}

/// Play by hand, in progress.
struct Hand {
    take: Take,
    /// Time that has passed and is not yet a whole tick.
    owed_sec: f64,
}

pub(crate) struct Player {
    pub transport: Transport,
    /// Changes whenever a run is replaced, so that views know when to rebuild what they keep.
    pub revision: usize,
    current: Replayed,
    baseline: Replayed,
    /// Stands in until the first run arrives.
    empty: Simulation,
    shows_take: bool,
    hand: Option<Hand>,
    /// What a linked game has reported. It stays when the game has gone.
    pub game: Option<Stream>,
    /// Present while the game is shown in place of the scene.
    watching: Option<Watching>,
}

#[derive(Clone, Copy, PartialEq)]
enum Watching {
    /// The playhead keeps to the newest frame.
    Live,
    Past,
}

impl Player {
    pub(super) fn new(plan: Plan, wake: &Waker) -> Self {
        Self {
            transport: Transport::default(),
            revision: 0,
            current: Replayed::new(wake),
            baseline: Replayed::new(wake),
            empty: Simulation::new(plan, Detail::Full),
            shows_take: false,
            hand: None,
            game: None,
            watching: None,
        }
    }

    /// The scene's run, even while a game is shown.
    pub fn run(&self) -> &Simulation {
        self.current.run.as_ref().unwrap_or(&self.empty)
    }

    /// The scene's run, unless a game is shown.
    pub fn shown_run(&self) -> Option<&Simulation> {
        self.watching.is_none().then(|| self.run())
    }

    /// The scene's bodies that are on show.
    pub fn bodies(&self) -> &[crate::scene::Body] {
        self.shown_run().map_or(&[], |run| &run.plan().scene.bodies)
    }

    /// How the user can take over what is on show.
    pub fn controls(&self) -> &'static [Control] {
        self.shown_run().map_or(&[], |run| run.plan().mechanic().controls)
    }

    pub fn recording(&self) -> &Recording {
        self.game
            .as_ref()
            .filter(|_| self.watching.is_some())
            .map_or(self.run().recording(), Stream::recording)
    }

    pub fn is_live(&self) -> bool {
        self.watching == Some(Watching::Live)
    }

    pub(super) fn clear_game(&mut self) {
        self.game.iter_mut().for_each(Stream::clear);
        if self.watching.is_some() {
            self.watch(Some(Watching::Live));
        }
    }

    fn watch(&mut self, watching: Option<Watching>) {
        if watching.is_some() || self.watching.is_some() {
            (self.watching, self.transport) = (watching, Transport::default());
            self.revision += 1;
        }
    }

    /// The same input under the baseline's values. There is none while the user plays by hand.
    pub fn baseline(&self) -> Option<&Simulation> {
        let is_comparable = |baseline: &&Simulation| {
            let (a, b) = (baseline.recording(), self.recording());
            a.hz == b.hz && std::ptr::eq(a.catalog, b.catalog)
        };
        self.baseline.run.as_ref().filter(is_comparable)
    }

    pub fn input(&self) -> Input {
        match (&self.hand, self.shows_take) {
            _ if self.watching.is_some() => Input::Game,
            (Some(_), _) => Input::Hand,
            (None, true) => Input::Take,
            (None, false) => Input::Script,
        }
    }

    /// The tick at the playhead.
    pub fn tick(&self) -> usize {
        self.recording().tick_at(self.transport.time_sec)
    }

    pub fn duration_sec(&self) -> f64 {
        self.recording().time_sec(self.recording().ticks)
    }

    /// From 0 to 1, while what is shown is behind the document.
    pub fn progress(&self) -> Option<f32> {
        self.current.replayer.progress().or(self.baseline.replayer.progress())
    }

    /// Whether the run was cut short to keep its recording within the cap.
    pub fn is_capped(&self) -> bool {
        let recording = self.recording();
        recording.bytes() >= MAX_RECORDING_BYTES
            || self.hand.is_some()
                && (recording.ticks >= MAX_TICKS || self.duration_sec() >= MAX_DURATION_SEC)
    }

    /// What the script or the take gives as the document now stands.
    pub(super) fn plan(&self, document: &Document, values: Values) -> Result<Plan, String> {
        document.plan(document.take.as_deref().filter(|_| self.shows_take), values)
    }

    /// What a study starts from.
    pub fn setup(&self, document: &Document) -> Result<Setup, String> {
        let plan = self.plan(document, document.preset.values())?;
        let values = super::take::released(&plan.scene, document.preset.values());
        Ok(Setup { scene: plan.scene, values, hz: Some(plan.hz) })
    }

    /// Asks for whatever runs the document now calls for.
    pub(super) fn follow(&mut self, document: &Document) -> Result<(), String> {
        self.shows_take &= document.take.is_some();
        if self.watching.is_some() {
            return Ok(());
        }
        if let Some(hand) = &self.hand {
            // Values reach a run by hand from its next tick. A changed scene needs it made anew.
            let is_same = |plan: &Plan| plan.scene.has_same_stage(&document.scene.edited);
            if !self.current.requested.as_ref().is_some_and(is_same) {
                let values = self.run().plan().values.clone();
                let plan = document.plan(Some(&hand.take), hand.take.releasing(values))?;
                self.current.want(Plan { ticks: hand.take.ticks, ..plan });
            }
            return Ok(());
        }
        let plan = match &document.trial {
            Some(trial) => self.setup(document)?.with(trial)?.plan()?,
            None => self.plan(document, document.preset.values())?,
        };
        self.current.want(plan);
        match &document.baseline {
            Some(baseline) => self.baseline.want(self.plan(document, baseline.values.clone())?),
            None => self.baseline.clear(),
        }
        Ok(())
    }

    /// Shows the runs that are ready by `deadline`.
    pub(super) fn collect(&mut self, deadline: Instant) {
        if self.current.collect(deadline) | self.baseline.collect(deadline) {
            self.revision += 1;
        }
    }

    pub(super) fn use_input(&mut self, input: Input, document: &mut Document) -> Result<(), String> {
        self.watch((input == Input::Game && self.game.is_some()).then_some(Watching::Live));
        match input {
            Input::Game => {
                self.end_hand(document);
                self.transport.is_playing = true;
            }
            Input::Hand if self.hand.is_some() => self.transport.is_playing = true,
            Input::Hand => {
                let ticks = if self.transport.time_sec > 0.0 { self.tick() + 1 } else { 0 };
                let plan = self.plan(document, document.preset.values())?;
                self.take_over(Plan { ticks: ticks.min(plan.ticks), ..plan });
            }
            Input::Script | Input::Take => {
                self.end_hand(document);
                self.shows_take = input == Input::Take;
            }
        }
        Ok(())
    }

    /// Goes on by hand from the end of this plan.
    fn take_over(&mut self, plan: Plan) {
        self.hand = Some(Hand { take: Take::from_start_of(&plan, plan.ticks), owed_sec: 0.0 });
        self.transport.is_playing = true;
        self.baseline.clear();
        self.current.requested = None;
        self.current.want(plan);
    }

    /// Keeps what was played as the document's take, and pauses at its end.
    pub(super) fn end_hand(&mut self, document: &mut Document) {
        if let Some(Hand { take, .. }) = self.hand.take() {
            self.current.requested = None;
            self.transport.is_playing = false;
            if take.ticks > 0 {
                self.shows_take = true;
                document.keep_take(take);
            }
        }
    }

    pub(super) fn show_script_from_start(&mut self) {
        self.watch(None);
        self.shows_take = false;
        self.transport = Transport { speed: self.transport.speed, ..Transport::default() };
    }

    pub(super) fn apply(&mut self, playback: Playback, document: &mut Document) -> Result<(), String> {
        match (playback, &mut self.hand) {
            (Playback::Restart, Some(_)) => {
                self.end_hand(document);
                self.transport.time_sec = 0.0;
                return self.use_input(Input::Hand, document);
            }
            (Playback::Step(ticks @ 1..), Some(hand)) => {
                hand.owed_sec = ticks as f64 / f64::from(hand.take.hz);
                self.transport.is_playing = false;
                return Ok(());
            }
            (Playback::Seek(_) | Playback::Step(_), Some(_)) => self.end_hand(document),
            _ => {}
        }
        if self.is_live() && !matches!(playback, Playback::Play | Playback::SetSpeed(_)) {
            self.watching = Some(Watching::Past);
        }
        let mut transport = self.transport;
        transport.apply(playback, self.recording());
        self.transport = transport;
        Ok(())
    }

    /// Lets a frame's time pass. `intent` and `values` drive a run by hand.
    pub(super) fn advance(&mut self, frame_sec: f64, mut intent: Intent, values: &Values) {
        let Some(hand) = &mut self.hand else {
            return self.move_playhead(frame_sec);
        };
        if self.current.replayer.progress().is_some() {
            return;
        }
        hand.owed_sec += self.transport.elapsed_sec(frame_sec);
        let tick_sec = 1.0 / f64::from(hand.take.hz);
        while !self.is_capped()
            && let (Some(hand), Some(run)) = (&mut self.hand, &mut self.current.run)
            && hand.owed_sec >= tick_sec - 1e-9
        {
            hand.owed_sec -= tick_sec;
            hand.take.play(run, values, intent);
            intent = intent.held();
        }
        self.transport.time_sec = self.last_tick_sec();
    }

    fn last_tick_sec(&self) -> f64 {
        self.recording().time_sec(self.recording().ticks.saturating_sub(1))
    }

    /// A scene repeats; a game's past runs on into its present.
    fn move_playhead(&mut self, frame_sec: f64) {
        let (transport, last_sec) = (self.transport, self.last_tick_sec());
        let is_running_on = self.watching.is_some() && transport.is_playing && transport.loop_sec.is_none();
        if self.is_live()
            || is_running_on && transport.time_sec + transport.elapsed_sec(frame_sec) >= last_sec
        {
            (self.watching, self.transport.time_sec) = (Some(Watching::Live), last_sec);
        } else {
            self.transport.advance(frame_sec, self.duration_sec());
        }
    }
}
