//! The one place where commands are applied.

use super::console::{self, Line};
use super::exchange::Exchange;
use super::files::Files;
use super::game::GameLink;
use super::loading::Loading;
use super::open_preset::OpenPreset;
use super::open_scene::OpenScene;
use super::siblings::{Request, Siblings};
use super::times::Times;
use super::unreal::UnrealLink;
use super::{Command, Document, Input, Notice, Place, Player, Question, Study, Subject, Waker};
use crate::cvar::{CVarId, Values};
use crate::mechanics::registry;
use crate::preset::shipped;
use crate::record::{MAX_RECORDING_BYTES, Tone};
use crate::run::built_in;
use crate::scene::Intent;
use crate::study::Setup;
use std::path::Path;
use std::time::{Duration, Instant};

/// How long a frame waits for an edit's replay before it shows the old run and a progress bar.
const REPLAY_WAIT: Duration = Duration::from_millis(14);

pub(crate) struct Workspace {
    pub document: Document,
    pub player: Player,
    pub files: Files,
    pub times: Times,
    pub siblings: Siblings,
    /// The last one that was started.
    pub study: Option<Study>,
    pub exchange: Exchange,
    pub(super) loading: Loading,
    pub unreal: UnrealLink,
    pub game: GameLink,
    pub(super) wake: Waker,
    /// The value of every CVar as the user sees it.
    pub values: Values,
    /// Without the scene's own, as a game gets them.
    pub preset_values: Values,
    /// The last thing worth saying.
    pub notice: Option<Notice>,
    /// Whether the runs have yet to be asked for.
    is_edited: bool,
}

impl Workspace {
    /// On the opening scene and the default preset. Unsaved work and best times are kept in `folder`.
    pub fn new(wake: Waker, folder: Option<&Path>) -> Self {
        let first_scene = built_in::names().next().map(|name| Place::BuiltIn(name.into()));
        let scene = first_scene.and_then(|place| OpenScene::read(&place).ok()).expect("it is built in");
        let preset = shipped::named("default", registry()).expect("it is built in");
        let document = Document::new(OpenPreset::new(preset), scene);
        let plan = document.plan(None, document.values()).expect("a built-in scene is within the limits");
        Self {
            player: Player::new(plan, &wake),
            siblings: Siblings::new(wake.clone()),
            study: None,
            exchange: Exchange::default(),
            loading: Loading::default(),
            unreal: UnrealLink::default(),
            game: GameLink::default(),
            wake: wake.clone(),
            files: Files::new(wake, folder.map(|folder| folder.join("recovery")).as_deref()),
            times: Times::open(folder.map(|folder| folder.join("times.ron"))),
            values: document.values(),
            preset_values: document.preset.values(),
            notice: None,
            is_edited: true,
            document,
        }
    }

    /// A command that fails changes nothing and leaves a notice.
    pub fn apply(&mut self, command: Command) {
        let is_playback = matches!(command, Command::Playback(_));
        let input = self.player.input();
        if !is_playback && !matches!(command, Command::Export(..) | Command::Answer(_) | Command::CancelStudy)
        {
            self.document.trial = None;
        }
        if !is_playback && self.notice.as_ref().is_some_and(|notice| notice.tone == Tone::Alarm) {
            self.notice = None;
        }
        if let Err(text) = self.try_apply(command) {
            self.say(Tone::Alarm, text);
        }
        if !is_playback || input != self.player.input() {
            self.note_edit();
        }
    }

    pub(super) fn note_edit(&mut self) {
        self.refresh_values();
        self.files.note_edit(&self.document);
    }

    pub(super) fn refresh_values(&mut self) {
        (self.is_edited, self.unreal.is_edited) = (true, true);
        let before = std::mem::replace(&mut self.preset_values, self.document.preset.values());
        self.tell_game(&before);
        let shown = if self.player.input() == Input::Game {
            self.preset_values.clone()
        } else {
            self.document.values()
        };
        let before = std::mem::replace(&mut self.values, shown);
        let has_same_rules = before.has_same_values(&self.values)
            && self.player.run().plan().scene.has_same_stage(&self.document.scene.edited);
        if self.player.input() != Input::Hand || !has_same_rules {
            self.times.abandon_race();
        }
    }

    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.notice = Some(Notice { tone, text: text.into() });
    }

    pub(super) fn try_apply(&mut self, command: Command) -> Result<(), String> {
        let document = &mut self.document;
        match command {
            Command::Set(id, value) => document.set([(id, value)])?,
            Command::SetTyped(id, typed) => {
                self.allow_fraction(id, &typed);
                let value = self.document.preset.saved.registry().get(id).parse(&typed)?;
                self.document.set([(id, value)])?
            }
            Command::Reset(id) => document.reset(id),
            Command::Revert => document.revert(),
            Command::Console(line) => self.run_line(&line)?,
            Command::EditScene(scene) => document.edit_scene(*scene)?,
            Command::SetTickRate(hz) => self.set_tick_rate(hz)?,
            Command::Undo => {
                document.undo();
                self.reload_levels();
            }
            Command::Redo => {
                document.redo();
                self.reload_levels();
            }
            Command::PinCurrent => document.pin_current(),
            Command::PinPreset(place) => self.pin(&place)?,
            Command::Unpin => document.content.baseline = None,
            Command::SwapWithBaseline => {
                document.swap_with_baseline();
                let text = format!(
                    "The preset now holds the values of {}, and saving it would keep them",
                    document.values_title()
                );
                self.say(Tone::Info, text);
            }
            Command::Playback(playback) => self.player.apply(playback, document)?,
            Command::UseInput(input) => self.player.use_input(input, document)?,
            Command::StartStudy(inquiry) => {
                self.player.end_hand(document);
                self.study = Some(Study::start(inquiry, self.player.setup(document)?, self.wake.clone())?);
            }
            Command::CancelStudy => self.study.iter().for_each(Study::cancel),
            Command::Try(trial) => {
                self.player.end_hand(document);
                document.trial = trial;
            }
            Command::Adopt(trial) => {
                document.adopt(&trial)?;
                self.say(Tone::Good, "Applied. Undo takes it back");
            }
            Command::Export(name, bytes) => {
                (self.files.export, self.files.export_warnings) = ((name, bytes), Vec::new());
                self.save(Subject::Export)?;
            }
            Command::Import(path, section) => self.import(path, section)?,
            Command::WriteBack => self.offer_write_back()?,
            Command::ExportAs(format) => self.export_as(format)?,
            Command::Unreal(transfer, url) => self.transfer(transfer, &url)?,
            Command::Game(command) => self.command_game(command)?,
            Command::NewPreset => self.new_preset(),
            Command::Open(place) => self.open(&place)?,
            Command::OpenAll(places) => self.open_all(places)?,
            Command::Save(subject) => self.save(subject)?,
            Command::AskPath(purpose) => self.files.question = Some(Question::Path(purpose)),
            Command::Answer(answer) => self.answer(answer)?,
            Command::Quit => self.quit(),
        }
        Ok(())
    }

    /// The CVars that the scene or the game on show reads.
    pub fn cvars_in_use(&self) -> Vec<CVarId> {
        let registry = self.values.registry();
        match self.player.shown_run() {
            Some(run) => run.plan().mechanic().cvars(registry),
            None => self.game.host.iter().flat_map(|host| host.cvars.ids_in(registry)).collect(),
        }
    }

    fn run_line(&mut self, line: &str) -> Result<(), String> {
        if ["help", "?"].contains(&line.trim()) {
            self.say(Tone::Info, "`Name` shows a CVar, `Name value` sets it and `reset Name` resets it. Tab completes; Up recalls");
            return Ok(());
        }
        self.notice = None;
        let id = match console::parse(line, self.values.registry(), &self.cvars_in_use())? {
            Line::Ask(id) => id,
            Line::Set(id, typed) => self.try_apply(Command::SetTyped(id, typed.into())).map(|()| id)?,
            Line::Reset(id) => self.try_apply(Command::Reset(id)).map(|()| id)?,
        };
        let said = self.notice.take().map(|notice| format!(". {}", notice.text)).unwrap_or_default();
        self.say(Tone::Info, describe(&self.document.values(), id) + &said);
        Ok(())
    }

    fn set_tick_rate(&mut self, hz: u32) -> Result<(), String> {
        self.player.end_hand(&mut self.document);
        let old = self.document.content.hz.replace(hz);
        let fits = self.player.plan(&self.document, self.document.values());
        fits.map(drop).inspect_err(|_| self.document.content.hz = old)
    }

    /// The next edit starts a new undo step.
    pub fn end_gesture(&mut self) {
        self.document.end_gesture();
        self.mark_edits();
        self.files.keep_unsaved(&self.document);
    }

    /// Lets a frame's time pass, and takes in what other threads have finished. Returns whether
    /// a tick was played with `intent`.
    pub fn advance(&mut self, frame_sec: f64, intent: Intent) -> bool {
        if self.files.take_change() {
            self.reload();
        }
        let wait = if self.is_edited { REPLAY_WAIT } else { Duration::ZERO };
        self.catch_up(wait);
        self.hear_game();
        let ticks = self.player.recording().ticks;
        self.player.advance(frame_sec, intent, &self.values);
        if self.player.recording().ticks > ticks {
            self.keep_time(ticks);
        }
        if self.player.input() == Input::Hand && self.player.is_capped() {
            self.apply(Command::UseInput(Input::Take));
            self.say_capped();
        }
        self.player.recording().ticks > ticks
    }

    /// Shows the run of the document as it stands, if that is ready within `wait`.
    pub fn catch_up(&mut self, wait: Duration) {
        // A frame waits for a replay only; a test or a picture waits for everything.
        let patience = if wait > Duration::from_secs(1) { wait } else { Duration::ZERO };
        self.finish_loading(patience);
        self.keep_unreal_in_step(patience);
        if std::mem::take(&mut self.is_edited) {
            if let Err(text) = self.player.follow(&self.document) {
                self.say(Tone::Alarm, text);
            }
            self.siblings.ask(self.sibling_request());
            if let Some(study) = &mut self.study {
                study.compare_with(self.player.setup(&self.document).ok());
            }
        }
        if let Some(study) = &mut self.study {
            study.collect(patience);
        }
        self.siblings.collect(Duration::ZERO);
        let revision = self.player.revision;
        self.player.collect(Instant::now() + wait);
        if revision != self.player.revision && self.player.input() != Input::Game && self.player.is_capped() {
            self.say_capped();
        }
    }

    fn sibling_request(&self) -> Option<Request> {
        let Place::BuiltIn(open) = self.document.scene.place() else { return None };
        let (values, hz) = (self.preset_values.clone(), self.document.hz);
        let setup = Setup { scene: self.document.scene.edited.clone(), values, hz };
        let Setup { values, hz, .. } = setup.with(self.document.trial.as_deref().unwrap_or_default()).ok()?;
        (self.player.input() != Input::Game).then_some(Request { open, values, hz })
    }

    fn keep_time(&mut self, first_tick: usize) {
        let Some(finish) = self.times.follow(self.player.run(), first_tick) else {
            return;
        };
        let text = match self.times.under_rules_of(self.player.run()).0.first() {
            Some(best) if best.race_sec <= finish.race_sec => {
                format!("{:.3} s. The best under these rules is {:.3} s", finish.race_sec, best.race_sec)
            }
            _ => format!("{:.3} s: the best under these rules", finish.race_sec),
        };
        match self.times.keep(finish) {
            Ok(()) => self.say(Tone::Good, text),
            Err(error) => self.say(Tone::Alarm, format!("The time was not saved: {error}")),
        }
    }

    fn say_capped(&mut self) {
        let (time_sec, cap_mib) = (self.player.duration_sec(), MAX_RECORDING_BYTES >> 20);
        let text =
            format!("The run stops at {time_sec:.0} s: a recording holds at most an hour or {cap_mib} MiB");
        self.say(Tone::Caution, text);
    }

    /// Whether another frame is needed though the user does nothing.
    pub fn is_busy(&self) -> bool {
        self.is_edited
            || self.player.transport.is_playing && !self.player.is_live()
            || self.player.progress().is_some()
            || self.files.is_waiting()
            || self.loading.is_working()
    }
}

fn describe(values: &Values, id: CVarId) -> String {
    let cvar = values.registry().get(id);
    let value = format!("{} {}", values.get(id), cvar.unit);
    format!("{} = {} ({})", cvar.name, value.trim_end(), values.origin(id))
}
