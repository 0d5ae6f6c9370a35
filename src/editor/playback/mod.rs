//! What is on show: a run, the variants beside it, and the playhead.
//!
//! The run may be replayed, played by hand, reported by a game or read from a file. Panels are not
//! told which: they get a [`Run`], and [`Abilities`] that say what can be done with it.

mod ghosts;
mod launched;
mod replay;
mod scene;
mod times;
mod transport;
mod view;

pub(crate) use ghosts::Ghost;
pub(super) use times::Times;
pub(crate) use transport::{Transport, TransportCommand};
pub(crate) use view::{Abilities, RunSource};

use super::Document;
use super::effect::Effects;
use crate::cvar::Values;
use crate::job::Waker;
use crate::record::{Note, OwnMetric, Problem, Run, Tone};
use crate::remote::Stream;
use crate::remote::launched::GameRunner;
use crate::run::{Plan, Runner, Simulator, Take};
use crate::scene::{Intent, UserFiles};
use crate::study::Setup;
use ghosts::{Ghosts, Replays};
use launched::LaunchedPlayback;
use scene::ScenePlayback;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Scene,
    /// The game, with the playhead on its newest frame.
    GameLive,
    GamePast,
    Recording,
}

impl Shown {
    fn pick<'a>(
        self,
        scene: &'a ScenePlayback,
        game: &'a Option<Stream>,
        recording: &'a Option<OpenRecording>,
    ) -> &'a Run {
        match (self, game, recording) {
            (Self::GameLive | Self::GamePast, Some(stream), _) => stream.run(),
            (Self::Recording, _, Some(recording)) => &recording.run,
            _ => scene.run(),
        }
    }
}

/// A recording that has been opened.
struct OpenRecording {
    path: PathBuf,
    run: Arc<Run>,
    /// The user's metrics that its file holds.
    stored_metrics: Vec<OwnMetric>,
    stored_notes: Vec<Note>,
}

/// What the user's notes on a recording are kept under. The same run with other notes in its file is another recording.
fn notes_key(run: &Run, stored: &[Note]) -> String {
    run.hash() + &stored.iter().map(|note| format!(" {} {}", note.at_sec, note.text)).collect::<String>()
}

pub(crate) struct Playback {
    pub transport: Transport,
    /// A number that changes whenever the run on show is replaced, so that views rebuild what they keep.
    pub revision: usize,
    /// What a linked game has reported. It stays when the game has gone.
    pub game: Option<Stream>,
    scene: ScenePlayback,
    recording: Option<OpenRecording>,
    shown: Shown,
    ghosts: Ghosts,
    times: Times,
    /// The revision that the ghosts were last lined up with.
    tracked_revision: usize,
    /// The game's generation and ticks when its metrics were last worked out.
    game_measured_at: (usize, usize),
    wake: Waker,
}

impl Playback {
    pub(super) fn new(plan: Plan, times: Times, wake: &Waker) -> Self {
        Self {
            transport: Transport::default(),
            revision: 0,
            game: None,
            scene: ScenePlayback::new(plan, wake),
            recording: None,
            shown: Shown::Scene,
            ghosts: Ghosts::new(wake),
            times,
            tracked_revision: 0,
            game_measured_at: (0, 0),
            wake: wake.clone(),
        }
    }

    /// What a study starts from.
    pub fn setup(&self, document: &Document) -> Result<Setup, String> {
        self.scene.setup(document)
    }

    /// What plays the open scene's plans.
    pub(super) fn runner(&self) -> Result<Arc<dyn Runner>, String> {
        match &self.scene.launched {
            Some(game) => Ok(game.runner.clone().ok_or("the game has not been launched")?),
            None => Ok(Arc::new(Simulator::default())),
        }
    }

    /// Takes on a game that has been launched for the open scene.
    pub(super) fn use_game(&mut self, runner: Arc<GameRunner>) {
        self.scene.launched.iter_mut().for_each(|game| game.runner = Some(runner.clone()));
        self.ghosts.retry();
    }

    /// What the scene's game has read of its real user folder, if it is given a copy of that.
    pub(super) fn user_files_read(&self) -> Result<Option<UserFiles>, String> {
        let runner = self.scene.launched.as_ref().and_then(|game| game.runner.as_ref());
        runner.map_or(Ok(None), |runner| runner.user_files_read().map_err(|error| error.to_string()))
    }

    /// The problems of the scene's last whole run.
    pub(super) fn script_problems(&self) -> impl Iterator<Item = &Problem> {
        self.scene.launched.iter().flat_map(|game| &game.replay.result).flat_map(|run| &run.results.problems)
    }

    /// Plays the run on show in its game's own window.
    pub(super) fn watch_in_game(&mut self) -> Result<(), String> {
        self.scene.launched.as_mut().ok_or("this scene has no game")?.watch()
    }

    /// Lets go of the scene's game. If it is not coming back, so are its runs let go of.
    pub(super) fn drop_game(&mut self, is_coming_back: bool, document: &Document) {
        if let Some(game) = self.scene.launched.as_mut().filter(|_| is_coming_back) {
            (game.runner, game.failure) = (None, None);
            return game.replay.cancel();
        }
        self.scene.launched =
            document.game_spec().map(|_| LaunchedPlayback::new(document.scene.place().title(), &self.wake));
        self.scene.replay.cancel();
        self.ghosts.forget_runs();
        self.revision += 1;
    }

    /// The document's take, if that is the input in use.
    pub(super) fn take<'a>(&self, document: &'a Document) -> Option<&'a Take> {
        self.scene.take(document)
    }

    /// What has been played by hand so far, while that goes on.
    pub(super) fn take_in_progress(&self) -> Option<&Take> {
        self.scene.take_in_progress()
    }

    pub(super) fn recording_notes_key(&self) -> String {
        self.recording.as_ref().map(|open| notes_key(&open.run, &open.stored_notes)).unwrap_or_default()
    }

    /// The run on show, to be kept as it is now.
    pub(super) fn share_run(&self) -> Arc<Run> {
        let recording = self.recording.as_ref().filter(|_| self.shown == Shown::Recording);
        recording.map_or_else(|| Arc::new(self.run().clone()), |recording| recording.run.clone())
    }

    /// Asks for whatever runs the document now calls for.
    pub(super) fn follow(&mut self, document: &Document) -> Result<(), String> {
        self.scene.shows_take &= document.take.is_some();
        if let Some(OpenRecording { run, stored_metrics, stored_notes, .. }) = &mut self.recording {
            let notes = document.recording_notes.get(&notes_key(run, stored_notes)).unwrap_or(stored_notes);
            if *notes != run.conditions.notes {
                Arc::make_mut(run).conditions.notes.clone_from(notes);
            }
            let added = document.run_metrics.get(&run.conditions.title).map_or(&[][..], Vec::as_slice);
            let kept = stored_metrics.iter().filter(|stored| added.iter().all(|own| own.name != stored.name));
            let own: Vec<_> =
                kept.chain(added).take(crate::record::expression::MAX_OWN_METRICS).cloned().collect();
            if own != run.conditions.own_metrics {
                Arc::make_mut(run).set_own_metrics(own);
            }
        }
        let is_scene = self.shown == Shown::Scene;
        let scene = if is_scene { self.scene.follow(document) } else { Ok(()) };
        let input = (is_scene && !self.scene.is_by_hand()).then(|| self.scene.take(document));
        // A variant's run stays while its game is away, so that it can show what the old code did.
        let (runner, is_kept) = (self.runner().ok(), self.scene.launched.is_some());
        let replays = match input.zip(runner) {
            Some((take, runner)) => Replays::With(take, runner),
            None if is_kept && is_scene => Replays::Kept,
            None => Replays::None,
        };
        scene.and(self.ghosts.follow(document, replays))
    }

    /// Takes in the runs that are ready by `deadline`, and what a game has added to its own.
    pub(super) fn collect(&mut self, deadline: Instant, document: &Document, effects: &mut Effects) {
        let scene = match &mut self.scene.launched {
            Some(game) => Ok(game.collect(deadline, self.transport.time_sec, effects)),
            None => self.scene.replay.collect(deadline),
        };
        let ghosts = self.ghosts.collect(deadline);
        if scene == Ok(true) && self.shown == Shown::Scene {
            self.revision += 1;
            if self.scene.launched.is_none() && self.scene.is_full() {
                effects.say(Tone::Caution, self.run().describe_cap());
            }
        }
        scene.err().or(ghosts.err()).into_iter().for_each(|cause| effects.say(Tone::Alarm, cause));
        if let Some(stream) = &mut self.game {
            let own = document.run_metrics.get(stream.game()).cloned().unwrap_or_default();
            let now = (stream.generation, stream.run().ticks);
            if std::mem::replace(&mut self.game_measured_at, now) != now
                || own != stream.run().conditions.own_metrics
            {
                stream.measure(own);
            }
        }
        let is_replaced = std::mem::replace(&mut self.tracked_revision, self.revision) != self.revision;
        self.ghosts.track(self.shown.pick(&self.scene, &self.game, &self.recording), is_replaced);
    }

    /// Starts the playhead afresh on another run.
    fn switch_to(&mut self, shown: Shown) {
        if shown != Shown::Scene || self.shown != Shown::Scene {
            (self.shown, self.transport) = (shown, Transport::default());
            self.revision += 1;
        }
    }

    /// Puts something else on show. Play by hand has been ended, unless that is what is asked for.
    pub(super) fn show(&mut self, source: RunSource, document: &Document) -> Result<(), String> {
        match source {
            RunSource::Game if self.game.is_some() => self.switch_to(Shown::GameLive),
            RunSource::Recording if self.recording.is_some() => self.switch_to(Shown::Recording),
            RunSource::Game | RunSource::Recording => {}
            RunSource::Script | RunSource::Take => {
                self.switch_to(Shown::Scene);
                self.scene.shows_take = source == RunSource::Take;
            }
            RunSource::Hand => {
                self.switch_to(Shown::Scene);
                if !self.scene.is_by_hand() {
                    let ticks = if self.transport.time_sec > 0.0 { self.tick() + 1 } else { 0 };
                    self.scene.take_over(ticks, document)?;
                }
                self.transport.is_playing = true;
            }
        }
        Ok(())
    }

    pub(super) fn show_script_from_start(&mut self) {
        let Transport { speed, is_playing, .. } = self.transport;
        self.switch_to(Shown::Scene);
        self.scene.shows_take = false;
        self.transport = Transport { speed, is_playing, ..Transport::default() };
    }

    pub(super) fn show_recording(&mut self, path: PathBuf, run: Run) {
        let (stored_metrics, stored_notes) =
            (run.conditions.own_metrics.clone(), run.conditions.notes.clone());
        self.recording = Some(OpenRecording { path, run: Arc::new(run), stored_metrics, stored_notes });
        self.switch_to(Shown::Recording);
    }

    /// Forgets what the game has reported so far.
    pub(super) fn clear_game(&mut self) {
        self.game.iter_mut().for_each(Stream::clear);
        if self.source() == RunSource::Game {
            self.switch_to(Shown::GameLive);
        }
    }

    /// Ends play by hand and pauses. Returns what was played, if anything was.
    pub(super) fn end_hand(&mut self) -> Option<Take> {
        self.transport.is_playing &= !self.scene.is_by_hand();
        self.scene.end_hand()
    }

    /// Whether a move of the playhead ends play by hand. A step forward plays a tick instead.
    pub(super) fn is_ended_by(&self, command: TransportCommand) -> bool {
        self.scene.is_by_hand()
            && matches!(
                command,
                TransportCommand::Restart | TransportCommand::Seek(_) | TransportCommand::Step(..=0)
            )
    }

    pub(super) fn move_playhead(&mut self, command: TransportCommand) {
        if let (TransportCommand::Step(ticks), Some(hand)) = (command, &mut self.scene.hand) {
            (hand.owed_sec, self.transport.is_playing) = (ticks as f64 / f64::from(hand.take.hz), false);
            return;
        }
        if self.shown == Shown::GameLive
            && !matches!(command, TransportCommand::Play | TransportCommand::SetSpeed(_))
        {
            self.shown = Shown::GamePast;
        }
        let mut transport = self.transport;
        transport.apply(command, self.run());
        self.transport = transport;
    }

    /// Stops timing a race whose values or scene have changed under it.
    pub(super) fn note_rules(&mut self, document: &Document, are_values_same: bool) {
        let is_stage_same = self.scene.simulation().plan().scene.has_same_stage(&document.scene.edited);
        if self.scene.hand.is_none() || !(are_values_same && is_stage_same) {
            self.times.abandon_race();
        }
    }

    /// Whether play by hand must stop, because the run can hold no more.
    pub(super) fn is_hand_full(&self) -> bool {
        self.scene.hand.is_some() && self.scene.is_full()
    }

    /// Lets a frame's time pass. Returns whether a tick was played by hand, with `intent` and `values`.
    pub(super) fn advance(
        &mut self,
        frame_sec: f64,
        intent: Intent,
        values: &Values,
        effects: &mut Effects,
    ) -> bool {
        let first_tick = self.run().ticks;
        let has_played = self.scene.play(&self.transport, frame_sec, intent, values);
        if has_played && let Some(finish) = self.times.follow(self.scene.simulation(), first_tick) {
            let text = self.times.describe(&finish);
            match self.times.keep(finish) {
                Ok(()) => effects.say(Tone::Good, text),
                Err(error) => effects.say(Tone::Alarm, format!("The time was not saved: {error}")),
            }
        }
        let (transport, last_sec) = (self.transport, self.run().time_sec(self.run().ticks.saturating_sub(1)));
        // A run repeats, but a game's past runs on into its present.
        let is_running_on =
            self.shown == Shown::GamePast && transport.is_playing && transport.loop_sec.is_none();
        if is_running_on && transport.time_sec + transport.elapsed_sec(frame_sec) >= last_sec {
            self.shown = Shown::GameLive;
        }
        if !self.abilities().is_at_present {
            self.transport.advance(frame_sec, self.duration_sec());
        } else if self.shown == Shown::GameLive || self.scene.progress().is_none() {
            self.transport.time_sec = last_sec;
        }
        has_played
    }

    /// Whether it needs another frame though the user does nothing. A game asks for its own.
    pub(super) fn is_busy(&self) -> bool {
        self.transport.is_playing && self.shown != Shown::GameLive && self.run().ticks > 0
            || self.abilities().takes_keys && self.transport.is_playing
            || self.progress().is_some()
    }
}
