//! The editor's parts together, and the passing of time over them.

mod commands;
mod effects;
mod feeling;
mod grid;
mod laying_over;
mod seeing;

use super::analysis::{Analysis, FROM_START_VARIANT};
use super::connections::Connections;
use super::document::{KeptRun, OpenPreset, OpenScene};
use super::effect::{Effect, Effects};
use super::files::{Context, Files};
use super::playback::Times;
use super::presses::Presses;
use super::{
    Command, Document, Notice, Pictures, Place, Playback, Question, RunSource, SceneGame, VariantSource,
};
use crate::cvar::{CVarId, Values};
use crate::job::Waker;
use crate::mechanics::Library;
use crate::record::{Note, Problem, Run, Tone};
use crate::run::{Pace, built_in};
use crate::scene::{Intent, SceneActor};
use std::path::Path;
use std::time::{Duration, Instant};

/// How long a frame waits for an edit's replay before it shows the old run and a progress bar.
const REPLAY_WAIT: Duration = Duration::from_millis(14);

/// All of the editor's state.
pub(crate) struct Workspace {
    pub document: Document,
    pub game: SceneGame,
    pub playback: Playback,
    pub pictures: Pictures,
    pub files: Files,
    pub analysis: Analysis,
    pub connections: Connections,
    /// The value of every CVar as the user sees it.
    pub values: Values,
    /// The same without the scene's own, as a game gets them.
    pub preset_values: Values,
    /// The names of the CVars that the user has changed by hand, the last one first.
    pub last_tuned: Vec<String>,
    /// The last thing worth saying.
    pub notice: Option<Notice>,
    /// The presses of the input on show, if that can be edited.
    pub presses: Option<Presses>,
    /// Whether the values were being felt on the last frame.
    was_felt: bool,
    /// Whether the runs have yet to be asked for since the last edit.
    is_edited: bool,
    /// Whether a drag may be going on, whose replays must have the game to themselves.
    is_in_gesture: bool,
}

impl Workspace {
    /// Starts on the first scene and the default preset. The editor keeps its own files in `folder`.
    pub fn new(library: Library, wake: Waker, folder: Option<&Path>) -> Self {
        let first_scene = built_in::names().next().map(|name| Place::BuiltIn(name.into()));
        let scene = first_scene
            .and_then(|place| OpenScene::read(&place, library.registry()).ok())
            .expect("it is built in");
        let preset = library.shipped_preset("default").expect("it is built in");
        let mut effects = Effects::default();
        effects.say(Tone::Info, &scene.edited.description);
        let (files, work) = Files::new(library, folder, &wake, &mut effects);
        let document = Document::new(OpenPreset::new(preset), scene, work);
        let plan = document.plan(None, document.values()).expect("a built-in scene is within the limits");
        let mut workspace = Self {
            playback: Playback::new(plan, Times::open(folder.map(|folder| folder.join("times.ron"))), &wake),
            pictures: Pictures::new(&wake),
            files,
            analysis: Analysis::new(&wake),
            connections: Connections::new(&wake),
            game: SceneGame::new(folder, &wake),
            values: document.values(),
            preset_values: document.preset.values(),
            last_tuned: Vec::new(),
            notice: None,
            presses: None,
            was_felt: false,
            is_edited: true,
            is_in_gesture: false,
            document,
        };
        workspace.carry_out(effects);
        workspace
    }

    /// A workspace that shows one finished run, with named others as its variants.
    pub fn showing(run: Run, variants: Vec<(String, Run)>) -> Result<Self, String> {
        let mut workspace = Self::new(Library::new(), std::sync::Arc::new(|| ()), None);
        workspace.try_effect(Effect::ShowRecording(Default::default(), Box::new(run)))?;
        for (name, run) in variants {
            workspace.try_effect(Effect::AddVariant(name, VariantSource::Run(KeptRun::new(run.into()))))?;
        }
        workspace.catch_up(crate::job::UNTIL_DONE);
        Ok(workspace)
    }

    /// Carries out a command, and any that were waiting on it. One that fails changes nothing and
    /// leaves a notice.
    pub fn apply(&mut self, command: Command) {
        let is_transport = matches!(command, Command::Transport(_));
        let source = self.playback.source();
        self.is_in_gesture = true;
        if !is_transport {
            self.notice.take_if(|notice| notice.tone == Tone::Alarm);
            if !self.keeps_watching(&command) {
                self.document.watched.clear();
            }
            if !matches!(command, Command::Export(..) | Command::Answer(_) | Command::CancelStudy) {
                self.document.trial = None;
            }
        }
        let is_tuning = matches!(
            command,
            Command::Set(..) | Command::SetAll(_) | Command::SetTyped(..) | Command::Console(_)
        );
        let before = is_tuning.then(|| self.values.clone());
        self.run_from(Some(command));
        if !is_transport || source != self.playback.source() {
            self.note_edit();
        }
        for change in before.iter().flat_map(|before| crate::study::changed_values(before, &self.values)) {
            self.last_tuned.retain(|name| *name != change.name);
            self.last_tuned.insert(0, change.name);
        }
    }

    /// Runs a command and then those that wait. The first failure is what is said in the end.
    fn run_from(&mut self, mut first: Option<Command>) {
        let mut failure = None;
        while let Some(command) = first.take().or_else(|| self.files.next_command()) {
            let mut effects = Effects::default();
            failure = failure.or(self.route(command, &mut effects).err());
            self.carry_out(effects);
        }
        if let Some(cause) = failure {
            self.say(Tone::Alarm, cause);
        }
    }

    /// Lets the files do some work, with the rest of the editor to read.
    fn with_files<T>(
        &mut self,
        effects: &mut Effects,
        work: impl FnOnce(&mut Files, &mut Context) -> T,
    ) -> T {
        let linked_cvars = self.connections.link.cvars();
        work(
            &mut self.files,
            &mut Context {
                document: &self.document,
                playback: &self.playback,
                game: &self.game,
                linked_cvars,
                effects,
            },
        )
    }

    /// Lets the scene's game do some work, and carries out what comes of it.
    fn with_game(&mut self, work: impl FnOnce(&mut SceneGame, &Document, &mut Effects)) {
        let mut effects = Effects::default();
        work(&mut self.game, &self.document, &mut effects);
        self.carry_out(effects);
    }

    fn end_hand(&mut self) {
        let mut effects = Effects::default();
        if let Some(take) = self.playback.end_hand(&self.document, &mut effects) {
            self.document.keep_take(take);
            self.files.note_edit(&self.document);
        }
        self.carry_out(effects);
    }

    /// The notes of the run on show, as the user last left them.
    pub fn notes(&self) -> &[Note] {
        match self.playback.source() {
            RunSource::Script => &self.document.scene.edited.notes,
            RunSource::Take if let Some(take) = self.document.takes.in_use() => &take.notes,
            _ => &self.playback.run().conditions.notes,
        }
    }

    fn clear_linked(&mut self) {
        self.files.flush_linked(&self.playback);
        self.playback.clear_linked();
    }

    fn note_edit(&mut self) {
        self.refresh_values();
        self.files.note_edit(&self.document);
    }

    /// Works the values out again, and passes them on.
    fn refresh_values(&mut self) {
        self.with_game(SceneGame::follow);
        self.document.note_bases();
        self.is_edited = true;
        let before = std::mem::replace(&mut self.preset_values, self.document.preset.values());
        self.connections.note_edit(&before, &self.preset_values);
        let shown = if self.playback.abilities().replays {
            self.document.values()
        } else {
            self.preset_values.clone()
        };
        let before = std::mem::replace(&mut self.values, shown);
        self.playback.note_rules(&self.document, before.has_same_values(&self.values));
    }

    /// Takes in the files that have changed on disk.
    pub fn reload(&mut self) {
        let mut effects = Effects::default();
        self.with_files(&mut effects, Files::reload);
        self.carry_out(effects);
        self.refresh_levels();
        self.with_game(SceneGame::reload);
        self.notice.take_if(|_| self.files.broken.is_some());
        self.note_edit();
    }

    fn refresh_levels(&mut self) {
        match self.document.refresh_levels() {
            Ok(false) => {}
            Ok(true) => {
                self.notice =
                    Some(Notice::done("Reloaded the level".into(), &self.document.scene.edited.warnings()))
            }
            Err(error) => {
                self.files.broken = Some(error);
                self.notice = None;
            }
        }
    }

    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.notice = Some(Notice { tone, text: text.into() });
    }

    /// The checks that fail, of those that were written for the input on show.
    pub fn failures(&self) -> Vec<&crate::record::Checked> {
        let take = self.playback.take(&self.document).filter(|_| self.playback.source() == RunSource::Take);
        let fits = |check: &crate::record::Checked| {
            self.playback.abilities().fits_its_checks
                || take.is_some_and(|take| take.has_check(&check.expectation))
        };
        let checks = self.playback.run().results.checks.iter().filter(|_| !self.playback.awaits_results());
        checks.filter(|check| !check.passed() && fits(check)).collect()
    }

    /// The problems that fail the run on show, once it has arrived.
    pub fn problems(&self) -> Vec<&Problem> {
        self.playback.run().results.failing_problems().filter(|_| !self.playback.awaits_results()).collect()
    }

    /// The CVars that the run on show reads.
    pub fn cvars_in_use(&self) -> Vec<CVarId> {
        let registry = self.values.registry();
        if self.playback.abilities().replays {
            return match self.document.game_info() {
                Some(info) => info.ids_in(registry),
                None => self.document.scene.edited.actor.cvars(registry),
            };
        }
        self.connections.link.server.iter().flat_map(|server| server.cvars.ids_in(registry)).collect()
    }

    /// Why a CVar of the scene's game does not do what its row suggests, as a sentence, if it does not.
    pub fn doubt_about(&self, name: &str) -> Option<String> {
        if let Some(cause) = self.playback.start_up_cause(name) {
            return Some(format!("It counts only at start-up: {cause}."));
        }
        let overwritten = self.playback.run().results.overwritten.iter().find(|own| own.cvar == name);
        match (self.analysis.idle_edits.has(name), overwritten) {
            (true, Some(own)) => Some(format!("No effect in this run: {}.", own.detail)),
            (true, None) => Some("No effect: this run is the same without the change.".into()),
            (false, Some(own)) => Some(format!("It does not last: {}.", own.detail)),
            (false, None) => None,
        }
    }

    /// Ends a drag: the next edit starts a new undo step, and unsaved work is copied.
    pub fn end_gesture(&mut self) {
        if std::mem::take(&mut self.is_in_gesture) && !self.is_edited {
            self.trace_and_draw(false, Duration::ZERO);
        }
        self.document.end_gesture();
        for marker in self.connections.link.take_markers(&self.preset_values) {
            if let Some(linked) = &mut self.playback.linked {
                linked.mark_edit(&marker);
            }
        }
        self.files.keep_unsaved(&self.document, &self.playback);
    }

    /// Lets a frame's time pass, and takes in what other threads have finished. Returns whether
    /// a tick was played with `intent`.
    pub fn advance(&mut self, frame_sec: f64, intent: Intent) -> bool {
        if self.files.take_change() {
            self.reload();
        }
        self.hear_link();
        let is_worth_a_wait =
            self.is_edited && self.game.runner().is_some_and(|runner| runner.pace() == Pace::Quick);
        self.catch_up(if is_worth_a_wait { REPLAY_WAIT } else { Duration::ZERO });
        let mut effects = Effects::default();
        let has_played = self.playback.advance(frame_sec, intent, &self.values, &mut effects);
        self.carry_out(effects);
        has_played
    }

    /// Takes in what a linked game has sent. That touches no file of the user's.
    pub fn hear_link(&mut self) {
        let mut effects = Effects::default();
        let link = &mut self.connections.link;
        link.poll(&mut self.playback.linked, &self.document, &mut effects);
        self.files.keep_linked(&self.playback, link.is_linked(), &mut effects);
        let is_live = self.playback.source() == RunSource::Linked && self.playback.abilities().is_at_present;
        if is_live && self.playback.linked.as_ref().is_some_and(|linked| linked.is_full()) {
            link.report(Tone::Info, "The game's run was full, and has started afresh".into(), &mut effects);
            self.clear_linked();
        }
        self.carry_out(effects);
    }

    /// Shows the run of the document as it stands, if that is ready within `wait`.
    pub fn catch_up(&mut self, wait: Duration) {
        // A frame waits for a replay only; a test or a picture waits for everything.
        let patience = if wait > Duration::from_secs(1) { wait } else { Duration::ZERO };
        while self.finish_loading(patience) {}
        self.with_game(|game, _, effects| game.collect(patience, effects));
        let mut effects = Effects::default();
        self.connections.unreal.keep_in_step(&self.preset_values, patience, &mut effects);
        if effects.0.iter().any(|effect| matches!(effect, Effect::SetValues(_))) {
            self.files.note_edit(&self.document);
        }
        self.carry_out(std::mem::take(&mut effects));
        self.hear_window();
        let revision = self.playback.revision;
        let was_replaying = self.playback.progress().is_some();
        let is_edited = std::mem::take(&mut self.is_edited);
        if is_edited {
            if let Err(cause) = self.playback.follow(&self.document, &self.game) {
                effects.say(Tone::Alarm, cause);
            }
            let old_plan = self.analysis.game_plan().cloned();
            self.analysis.follow(&self.document, &self.playback, &self.files.recent);
            if self.analysis.game_plan() != old_plan.as_ref()
                && self.document.forget_variant(FROM_START_VARIANT)
            {
                self.is_edited = true;
                self.files.note_edit(&self.document);
            }
        }
        match self.files.question() {
            Some(Question::WriteBack(write_back)) => {
                self.analysis.check_from_start(&self.document, &self.playback, &self.game, write_back)
            }
            _ => self.analysis.from_start.cancel(),
        }
        self.analysis.collect(patience, &mut effects);
        self.playback.collect(Instant::now() + wait, &self.document, &mut effects);
        if is_edited || self.playback.revision != revision {
            self.presses = Presses::of(&self.document, &self.playback);
        }
        if self.playback.abilities().replays
            && !self.playback.abilities().grows
            && !self.playback.awaits_results()
        {
            self.game.learn_player(self.playback.run(), &self.document, &mut effects);
        }
        self.trace_and_draw(is_edited || self.playback.revision != revision || was_replaying, patience);
        self.analysis.look_into_game(&self.playback, &self.game, patience);
        if let Err(cause) = self.analysis.keep_grid_up(&self.document, &self.playback, &self.game, patience) {
            effects.say(Tone::Alarm, cause);
        }
        self.carry_out(effects);
    }

    /// Opens a file that another thread has read, and goes on with what waited. Says whether there was one.
    fn finish_loading(&mut self, wait: Duration) -> bool {
        let mut effects = Effects::default();
        let loaded = self.with_files(&mut effects, |files, cx| files.finish_loading(wait, cx));
        if loaded == Ok(false) {
            return false;
        }
        self.carry_out(effects);
        self.run_from(None);
        if let Err(cause) = loaded {
            self.say(Tone::Alarm, cause);
        }
        self.note_edit();
        true
    }

    /// Whether another frame is needed though the user does nothing.
    pub fn is_busy(&self) -> bool {
        self.is_edited || self.playback.is_busy() || self.files.is_busy()
    }
}
