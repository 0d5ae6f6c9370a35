//! Routing each command to the part that it is for, and carrying out what that part needs of the others.

use super::analysis::Analysis;
use super::connections::{Connections, Launcher};
use super::document::console::{self, Line};
use super::document::{KeptRun, OpenPreset, OpenScene};
use super::effect::{Effect, Effects};
use super::files::{Context, Files};
use super::playback::Times;
use super::{
    Command, Document, Notice, PathPurpose, Place, Playback, Question, RunSource, Subject, TransportCommand,
    VariantCommand, VariantSource,
};
use crate::cvar::{CVarId, Values};
use crate::job::Waker;
use crate::mechanics::Library;
use crate::record::{OwnMetric, Tone};
use crate::remote::MAX_CVARS;
use crate::run::{Scene, built_in};
use crate::scene::{GameSpec, Intent};
use std::path::Path;
use std::time::{Duration, Instant};

/// How long a frame waits for an edit's replay before it shows the old run and a progress bar.
const REPLAY_WAIT: Duration = Duration::from_millis(14);

/// All of the editor's state.
pub(crate) struct Workspace {
    pub document: Document,
    pub playback: Playback,
    pub files: Files,
    pub analysis: Analysis,
    pub connections: Connections,
    /// The value of every CVar as the user sees it.
    pub values: Values,
    /// The same without the scene's own, as a game gets them.
    pub preset_values: Values,
    /// The last thing worth saying.
    pub notice: Option<Notice>,
    /// Whether the runs have yet to be asked for since the last edit.
    is_edited: bool,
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
            files,
            analysis: Analysis::new(&wake),
            connections: Connections::new(folder, &wake),
            values: document.values(),
            preset_values: document.preset.values(),
            notice: None,
            is_edited: true,
            document,
        };
        workspace.carry_out(effects);
        workspace
    }

    /// Carries out a command, and any that were waiting on it. One that fails changes nothing and
    /// leaves a notice.
    pub fn apply(&mut self, command: Command) {
        let (is_transport, source) = (matches!(command, Command::Transport(_)), self.playback.source());
        if !is_transport {
            self.notice.take_if(|notice| notice.tone == Tone::Alarm);
            if !matches!(command, Command::Export(..) | Command::Answer(_) | Command::CancelStudy) {
                self.document.trial = None;
            }
        }
        self.run_from(Some(command));
        if !is_transport || source != self.playback.source() {
            self.note_edit();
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
        failure.into_iter().for_each(|cause| self.say(Tone::Alarm, cause));
    }

    fn route(&mut self, command: Command, effects: &mut Effects) -> Result<(), String> {
        if self.ends_hand(&command) {
            let is_restart = command == Command::Transport(TransportCommand::Restart);
            self.end_hand();
            if is_restart {
                self.playback.transport.time_sec = 0.0;
                return self.playback.show(RunSource::Hand, &self.document);
            }
        }
        let document = &mut self.document;
        match command {
            Command::Set(id, value) => document.set([(id, value)])?,
            Command::SetTyped(id, typed) => _ = self.set_typed(id, &typed, effects)?,
            Command::Reset(id) => document.reset(id),
            Command::Revert => document.revert(),
            Command::UseRunValues => match document.use_values_of(self.playback.run())? {
                0 => effects.say(Tone::Good, "The preset has the run's values now. Undo takes it back"),
                count => effects
                    .say(Tone::Caution, format!("The preset has no CVar for {count} of the run's values")),
            },
            Command::Console(line) => self.run_line(&line, effects)?,
            Command::EditScene(scene) => document.edit_scene(*scene)?,
            Command::Expect(expectations) => {
                document.expect(expectations)?;
                let action =
                    if self.playback.source() == RunSource::Take { "Save take" } else { "Save scene" };
                effects.say(
                    Tone::Good,
                    format!("The scene expects that now. {action} keeps it for `feelbench check`"),
                );
            }
            Command::SetMetrics(own) => self.set_metrics(own)?,
            Command::SetTickRate(hz) => {
                document.set_tick_rate(hz, self.playback.take(document).cloned().as_ref())?
            }
            Command::Undo | Command::Redo => {
                if command == Command::Undo {
                    document.undo()
                } else {
                    document.redo()
                }
                // The step may bring back a scene from before a level changed.
                self.refresh_levels();
            }
            Command::Variant(command) => self.route_variant(command, effects)?,
            Command::Try(trial) => document.trial = trial,
            Command::Adopt(trial) => {
                document.adopt(&trial)?;
                effects.say(Tone::Good, "Applied. Undo takes it back");
            }

            Command::Transport(command) => self.playback.move_playhead(command),
            Command::Show(source) => self.playback.show(source, document)?,
            Command::ClearGameRun => self.clear_game(),

            Command::StartStudy(request) => self.analysis.start_study(request, &self.playback, document)?,
            Command::CancelStudy => self.analysis.stop_study(),

            Command::Unreal(transfer, url) => {
                self.connections.unreal.start(transfer, &url, &self.preset_values)?
            }
            Command::Game(command) => self.connections.game.apply(command, &self.preset_values, effects)?,

            Command::Launch => self.connections.launcher.launch(document.game_spec(), effects),

            Command::Watch => self.playback.watch_in_game()?,
            Command::PickNumber(name) => document.pick(&name)?,

            Command::NewPreset => self.with_files(effects, Files::new_preset),
            Command::Open(place) => self.with_files(effects, |files, cx| files.open(&place, cx))?,
            Command::OpenAll(places) => self.files.open_all(places),
            Command::Save(subject) => self.with_files(effects, |files, cx| files.save(subject, cx))?,
            Command::AskPath(purpose) => self.files.ask_path(purpose),
            Command::Export(name, bytes) => self.files.export(name, bytes),
            Command::ExportAs(format) => self.files.export_as(format, document)?,
            Command::Import(path, section) => {
                self.with_files(effects, |files, cx| files.import(path, section, cx))?
            }
            Command::WriteBack => self.with_files(effects, Files::offer_write_back)?,
            Command::Answer(answer) => self.with_files(effects, |files, cx| files.answer(answer, cx))?,
            Command::Quit => self.with_files(effects, Files::quit),
        }
        Ok(())
    }

    fn route_variant(&mut self, command: VariantCommand, effects: &mut Effects) -> Result<(), String> {
        let (document, playback) = (&mut self.document, &self.playback);
        match command {
            VariantCommand::KeepShown if playback.abilities().replays => {
                effects.push(Effect::AddVariant(
                    document.values_title(),
                    VariantSource::Values(document.preset.values()),
                ));
            }
            VariantCommand::KeepShown => {
                let (run, time_sec) = (playback.share_run(), playback.transport.time_sec);
                let name = format!("{} at {time_sec:.1} s", run.conditions.title);
                let letter =
                    document.add_variant(&name, VariantSource::Run(KeptRun::new(run)), Some(time_sec))?;
                effects.say(
                    Tone::Info,
                    format!("Kept as variant {letter}. Align it on an event to lay this moment over another"),
                );
            }
            VariantCommand::AddFile(place) => {
                self.with_files(effects, |files, cx| files.add_variant(&place, cx))?
            }
            VariantCommand::AddLoadout(name) => {
                effects.push(Effect::AddVariant(name.clone(), VariantSource::Loadout(name)))
            }
            VariantCommand::Remove(slot) => document.remove_variant(slot),
            VariantCommand::Rename(slot, name) => document.rename_variant(slot, &name),
            VariantCommand::AlignOn(kind) => document.aligned_on = kind,
            VariantCommand::Anchor(slot, time_sec) => document.anchor_variant(slot, time_sec),
            VariantCommand::Swap(slot) => {
                document.swap_with_variant(slot);
                let title = document.values_title();
                effects.say(
                    Tone::Info,
                    format!("The preset now holds the values of {title}, and saving it would keep them"),
                );
            }
        }
        Ok(())
    }

    /// Lets the files do some work, with the rest of the editor to read.
    fn with_files<T>(
        &mut self,
        effects: &mut Effects,
        work: impl FnOnce(&mut Files, &mut Context) -> T,
    ) -> T {
        let game_cvars = self.connections.game.cvars();
        work(
            &mut self.files,
            &mut Context { document: &self.document, playback: &self.playback, game_cvars, effects },
        )
    }

    /// Lets the launcher do some work on the open scene's game, and carries out what comes of it.
    fn with_launcher(&mut self, work: impl FnOnce(&mut Launcher, Option<&GameSpec>, &mut Effects)) {
        let mut effects = Effects::default();
        work(&mut self.connections.launcher, self.document.game_spec(), &mut effects);
        self.carry_out(effects);
    }

    fn carry_out(&mut self, effects: Effects) {
        for effect in effects.0 {
            if let Err(cause) = self.try_effect(effect) {
                self.say(Tone::Alarm, cause);
            }
        }
    }

    fn try_effect(&mut self, effect: Effect) -> Result<(), String> {
        if matches!(
            effect,
            Effect::OpenScene(_) | Effect::ShowRecording(..) | Effect::ShowGame | Effect::GameEnded { .. }
        ) {
            self.end_hand();
        }
        match effect {
            Effect::Say(notice) => {
                self.notice = Some(notice);
                return Ok(());
            }
            Effect::OpenPreset(preset) => self.document.open_preset(preset),
            Effect::OpenScene(scene) => {
                self.playback.show_script_from_start();
                self.document.open_scene(scene);
            }
            Effect::ReloadScene(scene) => self.document.open_scene(scene),
            Effect::EditScene(scene) => self.document.edit_scene(*scene)?,
            Effect::PresetSaved(preset) => self.document.note_preset_saved(preset),
            Effect::SceneSaved(scene) => self.document.note_scene_saved(scene),
            Effect::SetValues(values) => {
                self.document.end_gesture();
                self.document.set(values)?;
                self.document.end_gesture();
            }
            Effect::AddVariant(name, source) => {
                let letter = self.document.add_variant(&name, source, None)?;
                self.say(Tone::Info, format!("Variant {letter} is {name}"));
            }
            Effect::ShowRecording(path, run) => self.playback.show_recording(path, *run),
            Effect::ShowGame => self.playback.show(RunSource::Game, &self.document)?,
            Effect::DeclareGameCVars => self.declare_game_cvars(),
            Effect::AskToSendPreset { game, owner } => {
                self.files.ask_later(Question::SendPreset { game, owner })
            }
            Effect::GivePresetToGame => self.give_preset_to_game(),
            Effect::AskToLaunch(command) => self.files.ask_later(Question::Launch(command)),
            Effect::AgreeToLaunch(command) => {
                self.with_launcher(|launcher, spec, effects| launcher.agree(&command, spec, effects))
            }
            Effect::AskForGodot => self.files.ask_later(Question::Path(PathPurpose::Godot)),
            Effect::UseGodot(program) => {
                self.with_launcher(|launcher, spec, effects| launcher.choose_godot(program, spec, effects))
            }
            Effect::GameStarted(runner) => {
                let warnings = self.document.learn_game(runner.info().clone());
                self.notice = Some(Notice::done(format!("{} is launched", runner.info().name), &warnings));
                self.document.give_preset_to(&runner.info().name);
                self.playback.use_game(runner);
            }
            Effect::GameEnded { is_coming_back } => {
                self.document.launched_game.take_if(|_| !is_coming_back);
                self.playback.drop_game(is_coming_back, &self.document);
                self.analysis.note_game_ended();
            }
            Effect::EndHand => {
                self.end_hand();
                self.playback.move_playhead(TransportCommand::Restart);
                self.playback.move_playhead(TransportCommand::Play);
            }
        }
        self.refresh_values();
        Ok(())
    }

    /// Whether a command needs the take to be finished first.
    fn ends_hand(&self, command: &Command) -> bool {
        match command {
            Command::Transport(command) => self.playback.is_ended_by(*command),
            Command::Show(source) => *source != RunSource::Hand,
            Command::Save(subject) => matches!(subject, Subject::Take | Subject::Recording),
            _ => matches!(
                command,
                Command::SetTickRate(_) | Command::StartStudy(_) | Command::Try(_) | Command::Quit
            ),
        }
    }

    fn end_hand(&mut self) {
        if let Some(take) = self.playback.end_hand() {
            self.document.keep_take(take);
            self.files.note_edit(&self.document);
        }
    }

    /// Sets a CVar from text, and returns whether that made a whole CVar take fractions.
    fn set_typed(&mut self, id: CVarId, typed: &str, effects: &mut Effects) -> Result<bool, String> {
        // A game knows its own types.
        let has_game = self.connections.game.server.is_some() || self.document.launched_game.is_some();
        let is_widened = !has_game && self.document.allow_fraction(id, typed);
        let cvar = self.document.registry().get(id);
        if is_widened {
            effects.say(Tone::Info, format!("{} takes fractions from now on", cvar.name));
        }
        self.document.set([(id, self.document.registry().parse(id, typed)?)]).map(|()| is_widened)
    }

    fn run_line(&mut self, line: &str, effects: &mut Effects) -> Result<(), String> {
        if ["help", "?"].contains(&line.trim()) {
            effects.say(Tone::Info, console::HELP);
            return Ok(());
        }
        let (id, is_widened) = match console::parse(line, self.values.registry(), &self.cvars_in_use())? {
            Line::Ask(id) => (id, false),
            Line::Set(id, typed) => (id, self.set_typed(id, typed, effects)?),
            Line::Reset(id) => self.route(Command::Reset(id), effects).map(|()| (id, false))?,
        };
        let more = if is_widened { ". It takes fractions from now on" } else { "" };
        effects.say(Tone::Info, console::describe(&self.document.values(), id) + more);
        Ok(())
    }

    /// A scene holds its own metrics. Those of any other run are kept under its title.
    fn set_metrics(&mut self, mut own: Vec<OwnMetric>) -> Result<(), String> {
        if self.playback.abilities().replays {
            let mut scene = Scene::clone(&self.document.scene.edited);
            scene.metrics = own;
            return self.document.edit_scene(scene);
        }
        let run = self.playback.run();
        run.check_own_metrics(&own).map_err(|error| error.cause)?;
        own.retain(|metric| !self.playback.fixed_metrics().contains(metric));
        self.document.set_run_metrics(&run.conditions.title, own);
        Ok(())
    }

    fn give_preset_to_game(&mut self) {
        self.playback.game.iter().for_each(|stream| self.document.give_preset_to(stream.game()));
    }

    fn declare_game_cvars(&mut self) {
        self.give_preset_to_game();
        let declared = self.connections.game.server.as_ref().map(|server| server.cvars.declarations());
        let warnings = match self.document.preset.saved.unsaved_cvars().count() > 2 * MAX_CVARS {
            true => vec!["this preset can take no more games' CVars; start a new one".into()],
            false => self.document.declare(&declared.unwrap_or_default()),
        };
        let mut effects = Effects::default();
        self.connections.game.settle_declared(&self.document.preset.values(), &warnings, &mut effects);
        self.carry_out(effects);
    }

    fn clear_game(&mut self) {
        self.files.flush_game(&self.playback);
        self.playback.clear_game();
    }

    fn note_edit(&mut self) {
        self.refresh_values();
        self.files.note_edit(&self.document);
    }

    /// Works the values out again, and passes them on.
    fn refresh_values(&mut self) {
        self.with_launcher(Launcher::follow);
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
    pub(super) fn reload(&mut self) {
        let mut effects = Effects::default();
        self.with_files(&mut effects, Files::reload);
        self.carry_out(effects);
        self.refresh_levels();
        self.with_launcher(Launcher::reload);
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
            Err(error) => (self.files.broken, self.notice) = (Some(error), None),
        }
    }

    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.notice = Some(Notice { tone, text: text.into() });
    }

    /// The CVars that the run on show reads.
    pub fn cvars_in_use(&self) -> Vec<CVarId> {
        let registry = self.values.registry();
        match (self.playback.plan(), &self.connections.game.server) {
            (Some(plan), _) => plan.cvars(),
            _ if self.playback.abilities().replays => {
                self.document.launched_game.as_ref().map(|game| game.ids_in(registry)).unwrap_or_default()
            }
            (None, server) => server.iter().flat_map(|server| server.cvars.ids_in(registry)).collect(),
        }
    }

    /// Ends a drag: the next edit starts a new undo step, and unsaved work is copied.
    pub fn end_gesture(&mut self) {
        self.document.end_gesture();
        for marker in self.connections.game.take_markers(&self.preset_values) {
            self.playback.game.iter_mut().for_each(|stream| stream.mark_edit(&marker));
        }
        self.files.keep_unsaved(&self.document, &self.playback);
    }

    /// Lets a frame's time pass, and takes in what other threads have finished. Returns whether
    /// a tick was played with `intent`.
    pub fn advance(&mut self, frame_sec: f64, intent: Intent) -> bool {
        if self.files.take_change() {
            self.reload();
        }
        self.hear_game();
        // A game's replay is never waited for.
        self.catch_up(if self.is_edited && self.document.game_spec().is_none() {
            REPLAY_WAIT
        } else {
            Duration::ZERO
        });
        let mut effects = Effects::default();
        let has_played = self.playback.advance(frame_sec, intent, &self.values, &mut effects);
        if self.playback.is_hand_full() {
            effects.say(Tone::Caution, self.playback.run().describe_cap());
            self.apply(Command::Show(RunSource::Take));
        }
        self.carry_out(effects);
        has_played
    }

    /// Takes in what a linked game has sent. That touches no file of the user's.
    pub fn hear_game(&mut self) {
        let (mut effects, game) = (Effects::default(), &mut self.connections.game);
        game.poll(&mut self.playback.game, &self.document, &mut effects);
        self.files.keep_game(&self.playback, game.is_linked(), &mut effects);
        let is_live = self.playback.source() == RunSource::Game && self.playback.abilities().is_at_present;
        if is_live && self.playback.game.as_ref().is_some_and(|stream| stream.is_full()) {
            game.report(Tone::Info, "The game's run was full, and has started afresh".into(), &mut effects);
            self.clear_game();
        }
        self.carry_out(effects);
    }

    /// Shows the run of the document as it stands, if that is ready within `wait`.
    pub fn catch_up(&mut self, wait: Duration) {
        // A frame waits for a replay only; a test or a picture waits for everything.
        let patience = if wait > Duration::from_secs(1) { wait } else { Duration::ZERO };
        while self.finish_loading(patience) {}
        self.with_launcher(|launcher, _, effects| launcher.collect(patience, effects));
        let mut effects = Effects::default();
        self.connections.unreal.keep_in_step(&self.preset_values, patience, &mut effects);
        if effects.0.iter().any(|effect| matches!(effect, Effect::SetValues(_))) {
            self.files.note_edit(&self.document);
        }
        self.carry_out(std::mem::take(&mut effects));
        if std::mem::take(&mut self.is_edited) {
            self.playback.follow(&self.document).unwrap_or_else(|cause| effects.say(Tone::Alarm, cause));
            self.analysis.follow(&self.document, &self.playback);
        }
        self.analysis.collect(patience, &mut effects);
        self.playback.collect(Instant::now() + wait, &self.document, &mut effects);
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
        loaded.err().into_iter().for_each(|cause| self.say(Tone::Alarm, cause));
        self.note_edit();
        true
    }

    /// Whether another frame is needed though the user does nothing.
    pub fn is_busy(&self) -> bool {
        self.is_edited || self.playback.is_busy() || self.files.is_busy()
    }
}
