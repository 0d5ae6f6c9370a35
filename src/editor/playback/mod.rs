//! What is on show: a run, the variants beside it, and the playhead.
//!
//! The run may be replayed, played by hand, reported by a linked game or read from a file. Panels are not
//! told which: they get a [`Run`], and [`Abilities`] that say what can be done with it.

mod by_hand;
mod counterparts;
mod ghosts;
mod near_lines;
mod recording;
mod replay;
mod scene;
mod sides;
mod take_check;
mod times;
mod tracing;
mod transport;
mod view;

pub(crate) use ghosts::Ghost;
pub(super) use sides::sides_differ_in;
pub(super) use times::Times;
pub(crate) use tracing::{Side, TraceState};
pub(crate) use transport::{Transport, TransportCommand};
pub(crate) use view::{Abilities, RunSource};

use super::effect::Effects;
use super::{Document, SceneGame};
use crate::cvar::Values;
use crate::job::Waker;
use crate::record::report::RunBuilder;
use crate::record::{Detail, Problem, Run, Tone};
use crate::run::{Plan, Played, Simulation, Take};
use crate::scene::{Intent, Moment, first_tick_from};
use crate::study::Setup;
use ghosts::{Ghosts, Replays};
use recording::OpenRecording;
use scene::ScenePlayback;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Scene,
    /// The linked game, with the playhead on its newest frame.
    LinkedLive,
    LinkedPast,
    Recording,
}

impl Shown {
    fn pick<'a>(
        self,
        scene: &'a ScenePlayback,
        linked: &'a Option<RunBuilder>,
        recording: &'a Option<OpenRecording>,
    ) -> &'a Run {
        match (self, linked, recording) {
            (Self::LinkedLive | Self::LinkedPast, Some(linked), _) => linked.run(),
            (Self::Recording, _, Some(recording)) => &recording.run,
            _ => scene.played().run(),
        }
    }
}

pub(crate) struct Playback {
    pub transport: Transport,
    /// A number that changes whenever the run on show is replaced, so that views rebuild what they keep.
    pub revision: usize,
    /// What a linked game has reported. It stays when the game has gone.
    pub linked: Option<RunBuilder>,
    pub sides: sides::Sides,
    /// Whether the game's lines are being looked at, so that those at the playhead are read first.
    pub are_lines_shown: bool,
    /// The variant's values, while those are felt in place of the current ones.
    variant_values: Option<Values>,
    scene: ScenePlayback,
    recording: Option<OpenRecording>,
    shown: Shown,
    ghosts: Ghosts,
    times: Times,
    tracing: tracing::Tracing,
    /// The revision that the ghosts were last lined up with.
    tracked_revision: usize,
    /// The linked run's generation and ticks when its metrics were last worked out.
    linked_measured_at: (usize, usize),
}

impl Playback {
    /// Starts on the first tick of a built-in mechanic's plan.
    pub(super) fn new(plan: Plan, times: Times, wake: &Waker) -> Self {
        Self {
            transport: Transport::default(),
            revision: 0,
            linked: None,
            sides: sides::Sides::default(),
            are_lines_shown: false,
            variant_values: None,
            scene: ScenePlayback::new(Played::Simulated(Simulation::new(plan, Detail::Full).into()), wake),
            recording: None,
            shown: Shown::Scene,
            ghosts: Ghosts::new(wake),
            times,
            tracing: tracing::Tracing::new(wake),
            tracked_revision: 0,
            linked_measured_at: (0, 0),
        }
    }

    /// What a study starts from.
    pub fn setup(&self, document: &Document) -> Result<Setup, String> {
        self.scene.setup(document)
    }

    /// The problems of the scene's last whole run.
    pub(super) fn scene_problems(&self) -> &[Problem] {
        self.scene.last_whole_run().map_or(&[], |run| &run.results.problems)
    }

    /// Stops replaying a build that has been replaced. Its last run stays on show.
    pub(super) fn await_new_build(&mut self) {
        self.scene.await_new_build();
        self.tracing.forget_build();
    }

    /// Drops every run that was replayed, since the scene has another game now, or none.
    pub(super) fn forget_runs(&mut self, document: &Document) {
        self.scene.forget_runs(document);
        self.ghosts.forget_runs();
        self.tracing.forget_game();
        self.revision += 1;
    }

    /// The document's take, if that is the input in use.
    pub(super) fn take<'a>(&self, document: &'a Document) -> Option<&'a Take> {
        self.scene.take(document)
    }

    /// What has been played by hand so far, while that goes on.
    pub(super) fn take_in_progress(&self) -> Option<&Take> {
        Some(self.scene.hand.as_ref()?.take_so_far()).filter(|take| take.ticks > 0)
    }

    pub(super) fn recording_notes_key(&self) -> String {
        self.recording.as_ref().map(OpenRecording::notes_key).unwrap_or_default()
    }

    /// The run on show, to be kept as it is now.
    pub(super) fn share_run(&self) -> Arc<Run> {
        let recording = self.recording.as_ref().filter(|_| self.shown == Shown::Recording);
        recording.map_or_else(|| Arc::new(self.run().clone()), |recording| recording.run.clone())
    }

    /// Asks for whatever runs the document now calls for.
    pub(super) fn follow(&mut self, document: &Document, game: &SceneGame) -> Result<(), String> {
        let asked = self.ask_for_runs(document, game);
        self.drop_outdated_tracing();
        asked
    }

    fn ask_for_runs(&mut self, document: &Document, game: &SceneGame) -> Result<(), String> {
        self.scene.shows_take &= !document.takes.is_empty();
        if let Some(recording) = &mut self.recording {
            recording.follow(document);
        }
        if self.shown != Shown::Scene {
            return self.ghosts.follow(document, Replays::None);
        }
        self.pass_on(document);
        let runner = game.runner();
        let scene = self.scene.follow(document, runner.clone());
        let replays = match runner {
            _ if self.scene.takes_keys() => Replays::None,
            Some(runner) if self.scene.hand.is_none() => Replays::With(self.scene.take(document), runner),
            // A run of an older build cannot be made again.
            _ => Replays::Kept,
        };
        scene.and(self.ghosts.follow(document, replays))
    }

    /// Takes in the runs that are ready by `deadline`, and what a linked game has added to its own.
    pub(super) fn collect(&mut self, deadline: Instant, document: &Document, effects: &mut Effects) {
        if self.scene.collect(deadline, self.transport.time_sec, effects) && self.shown == Shown::Scene {
            self.revision += 1;
        }
        if let Err(cause) = self.ghosts.collect(deadline) {
            effects.say(Tone::Alarm, cause);
        }
        if let Some(linked) = &mut self.linked {
            let metrics = document.run_metrics.get(linked.game_name()).cloned().unwrap_or_default();
            let extent = (linked.generation, linked.run().ticks);
            let has_grown = std::mem::replace(&mut self.linked_measured_at, extent) != extent;
            if has_grown || metrics != linked.run().conditions.own_metrics {
                linked.measure(metrics);
            }
        }
        let is_replaced = std::mem::replace(&mut self.tracked_revision, self.revision) != self.revision;
        self.ghosts.track(self.shown.pick(&self.scene, &self.linked, &self.recording), is_replaced);
    }

    /// Starts the playhead afresh on another run.
    fn switch_to(&mut self, shown: Shown) {
        if shown != Shown::Scene || self.shown != Shown::Scene {
            self.shown = shown;
            self.transport = Transport::default();
            self.revision += 1;
        }
    }

    /// Puts something else on show. Play by hand has been ended, unless that is what is asked for.
    pub(super) fn show(
        &mut self,
        source: RunSource,
        document: &Document,
        game: &SceneGame,
    ) -> Result<(), String> {
        match source {
            RunSource::Linked if self.linked.is_some() => self.switch_to(Shown::LinkedLive),
            RunSource::Recording if self.recording.is_some() => self.switch_to(Shown::Recording),
            RunSource::Linked | RunSource::Recording => {}
            RunSource::Script | RunSource::Take => {
                self.switch_to(Shown::Scene);
                self.scene.shows_take = source == RunSource::Take;
            }
            RunSource::Hand => {
                self.switch_to(Shown::Scene);
                if self.scene.hand.is_none() {
                    // A game's own take starts with its menus, as a player's does.
                    let ticks = if document.game_spec().is_some() { 0 } else { self.ticks_to_playhead() };
                    self.take_over(ticks, document, game)?;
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
        self.recording = Some(OpenRecording::new(path, run));
        self.switch_to(Shown::Recording);
    }

    /// Forgets what the linked game has reported so far.
    pub(super) fn clear_linked(&mut self) {
        if let Some(linked) = &mut self.linked {
            linked.clear();
        }
        if self.source() == RunSource::Linked {
            self.switch_to(Shown::LinkedLive);
        }
    }

    /// Ends play by hand and pauses. Returns what was played, if anything was.
    pub(super) fn end_hand(&mut self, document: &Document, effects: &mut Effects) -> Option<Take> {
        self.transport.is_playing &= self.scene.hand.is_none();
        let moment = document.moment(self.take(document)).zip(self.scene.hand_ticks());
        let mut take = self.scene.end_hand(effects)?;
        take.end_on(&document.values());
        // One that goes on from within a moment is about that moment.
        let is_within = |(moment, ticks): &(Moment, usize)| {
            *ticks > 0
                && first_tick_from(moment.from_sec, take.hz) <= *ticks
                && moment.from_sec < take.duration_sec()
        };
        take.moment =
            moment.filter(is_within).map(|(moment, _)| Moment { to_sec: take.duration_sec(), ..moment });
        self.transport.loop_sec = take.moment.map(|moment| [moment.from_sec, moment.to_sec]);
        Some(take)
    }

    /// Whether a move of the playhead ends play by hand. A step forward plays a tick instead.
    pub(super) fn is_ended_by(&self, command: TransportCommand) -> bool {
        self.scene.hand.is_some()
            && matches!(
                command,
                TransportCommand::Restart | TransportCommand::Seek(_) | TransportCommand::Step(..=0)
            )
    }

    pub(super) fn move_playhead(&mut self, command: TransportCommand) {
        if let (TransportCommand::Step(ticks), Some(controls)) = (command, self.scene.hand_controls()) {
            controls.step(ticks.unsigned_abs());
            self.transport.is_playing = false;
            return;
        }
        if self.shown == Shown::LinkedLive
            && !matches!(command, TransportCommand::Play | TransportCommand::SetSpeed(_))
        {
            self.shown = Shown::LinkedPast;
        }
        let mut transport = self.transport;
        transport.apply(command, self.run());
        self.transport = transport;
    }

    /// Stops timing a race whose values or scene have changed under it.
    pub(super) fn note_rules(&mut self, document: &Document, are_values_same: bool) {
        if !(self.scene.takes_keys()
            && are_values_same
            && self.variant_values.is_none()
            && self.has_bodies_of(&document.scene.edited))
        {
            self.times.abandon_race();
        }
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
        let elapsed_sec = self.transport.elapsed_sec(frame_sec);
        let values = self.variant_values.as_ref().unwrap_or(values);
        let has_played =
            self.scene.hand_controls().is_some_and(|controls| controls.play(elapsed_sec, intent, values));
        if has_played {
            self.time_race(first_tick, effects);
        }
        let last_sec = self.run().time_sec(self.run().ticks.saturating_sub(1));
        // A run repeats, but a linked game's past runs on into its present.
        let is_running_on =
            self.shown == Shown::LinkedPast && self.transport.is_playing && self.transport.loop_sec.is_none();
        if is_running_on && self.transport.time_sec + elapsed_sec >= last_sec {
            self.shown = Shown::LinkedLive;
        }
        if !self.abilities().is_at_present {
            self.transport.advance(frame_sec, self.duration_sec());
        } else if self.shown == Shown::LinkedLive || self.scene.progress().is_none() {
            self.transport.time_sec = last_sec;
        }
        has_played
    }

    /// Keeps the time of a race that has been finished by hand since this tick.
    fn time_race(&mut self, first_tick: usize, effects: &mut Effects) {
        let Some(simulation) = self.scene.played().simulation() else { return };
        let Some(finish) = self.times.follow(simulation, first_tick) else { return };
        let text = self.times.describe(&finish);
        match self.times.keep(finish) {
            Ok(()) => effects.say(Tone::Good, text),
            Err(error) => effects.say(Tone::Alarm, format!("The time was not saved: {error}")),
        }
    }

    /// Whether it needs another frame though the user does nothing. A linked game asks for its own.
    pub(super) fn is_busy(&self) -> bool {
        self.transport.is_playing && self.shown != Shown::LinkedLive && self.run().ticks > 0
            || self.abilities().takes_keys && self.transport.is_playing
            || self.progress().is_some()
    }
}
