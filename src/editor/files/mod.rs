//! The user's files: opening, saving, importing and exporting, and keeping what has no file yet.

mod exchange;
mod kept;
mod linked_recordings;
mod loading;
mod logs;
mod opening;
mod preset_owner;
mod questions;
mod recovery;
mod reload;
mod saving;
pub(super) mod watch;

pub(crate) use logs::LogQuestion;
pub(crate) use questions::{Answer, PathPurpose, Question, Subject};

use super::document::{LooseWork, ProjectKey};
use super::effect::{Effect, Effects};
use super::{Command, Document, Place, Playback, SceneGame};
use crate::engines::{ENGINES, GameRef};
use crate::game::live::CVarSync;
use crate::job::Waker;
use crate::mechanics::Library;
use crate::record::Tone;
use crate::run::Take;
use crate::scene::level::Level;
use crate::text::FileError;
use exchange::Exchange;
use kept::Kept;
use linked_recordings::LinkedRecordings;
use loading::Loading;
use questions::Questions;
use recovery::Recovery;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use watch::Watch;

const MAX_RECENT: usize = 10;
/// How often a take is kept while it is being played.
const KEEP_TAKE_EVERY: Duration = Duration::from_secs(2);

/// The rest of the editor, as work on files sees it.
pub(super) struct Context<'a> {
    pub document: &'a Document,
    pub playback: &'a Playback,
    pub game: &'a SceneGame,
    /// The CVars of a game that is linked, which every preset that is opened takes in.
    pub linked_cvars: Option<&'a CVarSync>,
    pub effects: &'a mut Effects,
}

pub(crate) struct Files {
    /// The files that were opened or saved, newest first.
    pub recent: Vec<PathBuf>,
    /// Why an open file could not be read again. The last good version is in use.
    pub broken: Option<FileError>,
    /// Whether the editor may close.
    pub may_quit: bool,
    library: Library,
    /// Where the editor keeps its own files, if it has such a folder.
    own_folder: Option<PathBuf>,
    questions: Questions,
    exchange: Exchange,
    loading: Loading,
    watch: Watch,
    /// The files and the game that `watch` was last set for.
    watched: Option<(Vec<PathBuf>, GameRef)>,
    /// This editor's copy of its unsaved edits.
    recovery: Option<Recovery>,
    /// The copy that an editor left behind when it crashed.
    left_behind: Option<Recovery>,
    kept: Kept,
    linked_recordings: LinkedRecordings,
    /// Whether the document has been edited since it was last copied.
    is_copy_stale: bool,
    copied_at: Instant,
    /// The take that was last saved to a file of the user's.
    saved_take: Option<Take>,
    /// The project that the open preset has been used with. One that was only just opened has none.
    preset_project: Option<ProjectKey>,
}

impl Files {
    /// Starts on the editor's own folder, if it has one. Returns the work that was kept there, too.
    pub(super) fn new(
        library: Library,
        folder: Option<&Path>,
        wake: &Waker,
        effects: &mut Effects,
    ) -> (Self, LooseWork) {
        let inside = |name| folder.map(|folder| folder.join(name));
        let (left_behind, unsaved) = inside("recovery").as_deref().and_then(Recovery::find_left).unzip();
        let mut questions = Questions::default();
        if let Some(unsaved) = unsaved {
            questions.ask(Question::Restore(Box::new(unsaved)));
        }
        let (kept, work) = Kept::open(inside("kept").as_deref(), &library, wake, effects);
        for told in folder.map(crate::engines::recover).unwrap_or_default() {
            effects.say(Tone::Caution, format!("Since the last session, {told}"));
        }
        let files = Self {
            recent: Vec::new(),
            broken: None,
            may_quit: false,
            library,
            own_folder: folder.map(PathBuf::from),
            questions,
            exchange: Exchange::default(),
            loading: Loading::new(wake),
            watch: Watch::new(wake.clone()),
            watched: None,
            recovery: inside("recovery").as_deref().and_then(Recovery::create),
            left_behind,
            kept,
            linked_recordings: LinkedRecordings::new(inside("recordings"), wake),
            is_copy_stale: false,
            copied_at: Instant::now(),
            saved_take: None,
            preset_project: None,
        };
        (files, work)
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    /// What the user must answer before the work goes on.
    pub fn question(&self) -> Option<&Question> {
        self.questions.open()
    }

    /// The newest recording of a linked game that the editor has kept.
    pub fn last_linked_recording(&self) -> Option<&Path> {
        self.linked_recordings.newest.as_deref()
    }

    /// The next command that was waiting, if it may run now.
    pub(super) fn next_command(&mut self) -> Option<Command> {
        if self.loading.is_working() { None } else { self.questions.next_command() }
    }

    /// Has these commands run in turn, each once the files that the one before opens are settled.
    pub(super) fn queue(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.questions.queue(commands);
    }

    pub(super) fn ask_path(&mut self, purpose: PathPurpose) {
        self.questions.ask(Question::Path(purpose));
    }

    /// Asks something once nothing else is being asked.
    pub(super) fn ask_later(&mut self, question: Question) {
        self.questions.ask_later(question);
    }

    /// Keeps watching the files that the document is now made of.
    pub(super) fn note_edit(&mut self, document: &Document) {
        self.is_copy_stale = true;
        self.note_preset_use(document);
        let preset = &document.preset.saved;
        let files = [&preset.source.path, &document.scene.source.path].into_iter().flatten();
        let files: Vec<_> = files.chain(&preset.linked).cloned().collect();
        let game = document.game_spec().map(GameRef::of);
        // Listing a project's files takes too long to be done on each step of a drag.
        let project = game.clone().filter(|game| game.engine.syntax.project_file.is_some());
        let watched = project.map(|game| (files.clone(), game));
        if watched.is_none() || self.watched != watched {
            let levels = document.scene.edited.levels().flat_map(Level::files);
            let of_game = game.iter().flat_map(GameRef::watched_files);
            self.watch.set_files(files.into_iter().chain(levels).chain(of_game));
        }
        self.watched = watched;
    }

    /// Copies unsaved work to the editor's own folder, if it has changed.
    pub(super) fn keep_unsaved(&mut self, document: &Document, playback: &Playback) {
        let in_progress = playback.take_in_progress();
        let is_take_due = in_progress.is_some() && self.copied_at.elapsed() > KEEP_TAKE_EVERY;
        if self.may_quit || !(self.is_copy_stale || is_take_due) {
            return;
        }
        if std::mem::take(&mut self.is_copy_stale)
            && let Some(recovery) = &self.recovery
        {
            recovery.keep(document);
        }
        let mut work = document.loose_work();
        if let Some(take) = in_progress {
            work.takes.insert(document.scene.place(), document.takes.with(take.clone()));
        }
        self.kept.keep(work);
        self.copied_at = Instant::now();
    }

    /// Saves a linked game's run now and then, and at once when it has stopped growing.
    pub(super) fn keep_linked(&mut self, playback: &Playback, is_growing: bool, effects: &mut Effects) {
        let linked = self.linked_recordings.keep(playback.linked.as_ref(), is_growing);
        if let Err(cause) = linked.and(self.kept.collect()) {
            effects.say(Tone::Caution, format!("Your work is not being kept for the next session: {cause}"));
        }
    }

    /// Saves a linked game's run before it is forgotten. A failure has been told of by then.
    pub(super) fn flush_linked(&mut self, playback: &Playback) {
        let _ = self.linked_recordings.flush(playback.linked.as_ref());
    }

    /// Whether it needs another frame though the user does nothing.
    pub(super) fn is_busy(&self) -> bool {
        self.question().is_none() && (self.watch.is_waiting() || self.loading.is_working())
    }

    /// Whether an open file has changed on disk. That is told once for each burst of changes.
    pub(super) fn take_change(&mut self) -> bool {
        let has_changed = self.question().is_none() && self.watch.take_change();
        self.watched.take_if(|_| has_changed);
        has_changed
    }

    /// Lists files from an earlier session under those opened since.
    pub fn add_older(&mut self, older: &[PathBuf]) {
        let unlisted: Vec<_> = older.iter().filter(|path| !self.recent.contains(path)).cloned().collect();
        self.recent.extend(unlisted);
        self.recent.truncate(MAX_RECENT);
    }

    fn remember(&mut self, place: &Place) {
        self.broken = None;
        if let Some(path) = place.path() {
            self.recent.retain(|other| other != path);
            self.recent.insert(0, path.into());
            self.recent.truncate(MAX_RECENT);
        }
    }

    /// Where something is from, or else the name to suggest for it.
    pub fn place_of(&self, subject: Subject, document: &Document) -> Place {
        match subject {
            Subject::Preset => document.preset.place(),
            Subject::Scene | Subject::Take | Subject::Recording => document.scene.place(),
            Subject::Import => {
                let stem = self.exchange.imported_from.file_stem().unwrap_or_default();
                Place::BuiltIn(format!("{}.ron", stem.to_string_lossy()))
            }
            Subject::Export => Place::BuiltIn(self.exchange.export.name.clone()),
        }
    }

    fn is_modified(&self, subject: Subject, document: &Document) -> bool {
        match subject {
            Subject::Preset => document.preset.is_modified(),
            Subject::Scene => document.scene.has_work(),
            Subject::Take => {
                document.takes.in_use().is_some_and(|take| Some(take) != self.saved_take.as_ref())
            }
            Subject::Recording | Subject::Export | Subject::Import => false,
        }
    }

    /// Whether `command` may drop what is open. If not, the user is asked and it is tried again.
    fn may_discard(&mut self, subject: Subject, command: Command, document: &Document) -> bool {
        let may = !self.is_modified(subject, document) || self.questions.is_given_up(subject);
        if !may {
            self.questions.ask_before(Question::Unsaved(subject), command);
        }
        may
    }

    /// Lets the editor close once everything is saved, kept or given up.
    pub(super) fn quit(&mut self, Context { document, playback, .. }: &mut Context) {
        if ![Subject::Preset, Subject::Scene]
            .into_iter()
            .all(|subject| self.may_discard(subject, Command::Quit, document))
        {
            return;
        }
        let mut work = document.loose_work();
        let kept = self.kept.flush(work.clone());
        let linked = self.linked_recordings.flush(playback.linked.as_ref());
        if kept.is_err() && !self.may_discard(Subject::Take, Command::Quit, document) {
            return;
        }
        work.takes.remove(&document.scene.place());
        let has_more = !(work.takes.is_empty()
            && work.variants.is_empty()
            && work.run_metrics.is_empty()
            && work.recording_notes.is_empty());
        match kept.err().filter(|_| has_more).or(linked.err()) {
            Some(cause) => self.questions.ask(Question::NotKept(cause)),
            None => self.allow_quit(),
        }
    }

    fn allow_quit(&mut self) {
        self.may_quit = true;
        if let Some(recovery) = &self.recovery {
            recovery.discard();
        }
    }

    pub(super) fn answer(&mut self, answer: Answer, cx: &mut Context) -> Result<(), String> {
        let Some(question) = self.questions.close() else { return Ok(()) };
        let result = self.act_on(question, answer, cx);
        if result.is_err() && self.question().is_none() {
            self.questions.abandon();
        }
        result
    }

    fn act_on(&mut self, question: Question, answer: Answer, cx: &mut Context) -> Result<(), String> {
        match (question, answer) {
            (Question::Unsaved(subject), Answer::Yes) => self.save(subject, cx)?,
            (Question::Unsaved(subject), Answer::No) => self.questions.give_up(subject),
            (Question::NotKept(_), Answer::Yes) => self.allow_quit(),
            // A mistyped path can be mended where it was typed.
            (Question::Path(purpose), Answer::Path(path)) => {
                self.use_path(purpose, &path, cx).inspect_err(|_| self.ask_path(purpose))?
            }
            (Question::Section(path, _), Answer::Section(name)) => self.import(path, Some(name), cx)?,
            (Question::ReadLog(question), Answer::Mapping(mapping)) => {
                self.read_log_as(*question, *mapping)?
            }
            (Question::Overwrite(subject, path), Answer::Yes) => self.save_over(subject, &path, cx)?,
            (Question::Overwrite(subject, _), Answer::No) => self.ask_path(PathPurpose::Save(subject)),
            (Question::Conflict(subject), Answer::Yes) => {
                self.load_changed(subject, reload::Edits::Drop, cx)?
            }
            (Question::Conflict(subject), Answer::No) => {
                self.load_changed(subject, reload::Edits::Keep, cx)?
            }
            (Question::Restore(unsaved), answer @ (Answer::Yes | Answer::No)) => {
                if answer == Answer::Yes {
                    self.restore(&unsaved, cx)?;
                }
                if let Some(recovery) = self.left_behind.take() {
                    recovery.discard();
                }
            }
            (Question::WriteBack(plan), Answer::Yes) => self.write_back(&plan, cx)?,
            (Question::WriteBack(mut plan), Answer::Choose(name, side)) => {
                plan.choices.each.insert(name, side);
                self.plan_write_back(&plan.destination, &plan.choices, cx)?
            }
            (Question::WriteBack(..), Answer::No) => self.ask_path(PathPurpose::ExportInto),
            (Question::Launch(command), Answer::Yes) => cx.effects.push(Effect::AgreeToLaunch(command)),
            (Question::SendPreset { .. }, Answer::Yes) => cx.effects.push(Effect::GivePresetToGame),
            (Question::SendPreset { .. }, Answer::No) => self.new_preset(cx),
            (Question::Report(..), _) => {}
            _ => self.questions.abandon(),
        }
        Ok(())
    }

    fn use_path(&mut self, purpose: PathPurpose, path: &Path, cx: &mut Context) -> Result<(), String> {
        let absolute = || std::path::absolute(path).map_err(|error| error.to_string());
        match purpose {
            PathPurpose::Open | PathPurpose::OpenLog => self.open(&Place::typed(path), cx),
            PathPurpose::OpenProject => self.open(&Place::file(&GameRef::among(ENGINES, path)?.folder), cx),
            PathPurpose::Program(_) if !path.exists() => {
                Err(format!("{}: there is no such program", path.display()))
            }
            PathPurpose::Program(program) => {
                absolute().map(|path| cx.effects.push(Effect::UseProgram(program, path)))
            }
            PathPurpose::Import | PathPurpose::ImportFolder => self.import(absolute()?, None, cx),
            PathPurpose::ExportInto => self.preview_write_back(path, cx),
            PathPurpose::Variant => self.add_variant(&Place::typed(path), cx),
            PathPurpose::Save(subject) => {
                let mut path = absolute()?;
                if path.extension().is_none() && !path.is_dir() {
                    path.set_extension(match subject {
                        Subject::Preset | Subject::Import => "ron",
                        Subject::Scene | Subject::Take => "scene.ron",
                        Subject::Recording => crate::record::file::EXTENSION,
                        Subject::Export => self.exchange.export.name.rsplit('.').next().unwrap_or_default(),
                    });
                }
                self.save_unless_there(subject, path, cx)
            }
        }
    }
}
