//! The questions that keep opening, saving and quitting from losing work.

use super::recovery::Recovery;
use super::watch::Watch;
use super::{Answer, Command, Document, PathPurpose, Place, Question, Subject, Waker, Workspace, take};
use crate::text::FileError;
use std::path::{Path, PathBuf};

const MAX_RECENT: usize = 10;

/// The state of the talk about files.
pub(crate) struct Files {
    pub question: Option<Question>,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// Why an open file could not be read again. The last good version is in use.
    pub broken: Option<FileError>,
    /// Set once the editor may close.
    pub may_quit: bool,
    /// The suggested name and the content of what is being exported.
    pub export: (String, Vec<u8>),
    pub(super) export_warnings: Vec<String>,
    /// What to go on with once the question is settled.
    pub(super) interrupted: Option<Command>,
    /// What the interrupted command may discard.
    given_up: Vec<Subject>,
    watch: Watch,
    recovery: Option<Recovery>,
    left_behind: Option<Recovery>,
    is_copy_stale: bool,
    pub(super) saved_take: Option<std::sync::Arc<take::Take>>,
}

impl Files {
    pub(super) fn new(wake: Waker, recovery_folder: Option<&Path>) -> Self {
        let (left_behind, unsaved) = recovery_folder.and_then(Recovery::find_left).unzip();
        Self {
            question: unsaved.map(|unsaved| Question::Restore(Box::new(unsaved))),
            recent: Vec::new(),
            broken: None,
            may_quit: false,
            export: Default::default(),
            export_warnings: Vec::new(),
            interrupted: None,
            given_up: Vec::new(),
            watch: Watch::new(wake),
            recovery: recovery_folder.and_then(Recovery::create),
            left_behind,
            is_copy_stale: false,
            saved_take: None,
        }
    }

    pub(super) fn note_edit(&mut self, document: &Document) {
        self.is_copy_stale = true;
        let preset = &document.preset.saved;
        let files = [&preset.source.path, &document.scene.source.path].into_iter().flatten();
        self.watch.set_files(files.chain(&preset.linked).cloned().chain(document.scene.edited.level_files()));
    }

    pub(super) fn keep_unsaved(&mut self, document: &Document) {
        if std::mem::take(&mut self.is_copy_stale) && !self.may_quit {
            self.recovery.iter().for_each(|recovery| recovery.keep(document));
        }
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.question.is_none() && self.watch.is_waiting()
    }

    pub(super) fn take_change(&mut self) -> bool {
        self.question.is_none() && self.watch.take_change()
    }

    /// Lists files from an earlier time under those opened since.
    pub fn add_older(&mut self, older: &[PathBuf]) {
        let unlisted: Vec<_> = older.iter().filter(|path| !self.recent.contains(path)).cloned().collect();
        self.recent.extend(unlisted);
        self.recent.truncate(MAX_RECENT);
    }

    pub(super) fn remember(&mut self, place: &Place) {
        self.broken = None;
        if let Place::File(path) | Place::Level(path) = place {
            self.recent.retain(|other| other != path);
            self.recent.insert(0, path.clone());
            self.recent.truncate(MAX_RECENT);
        }
    }
}

impl Workspace {
    pub fn place_of(&self, subject: Subject) -> Place {
        match subject {
            Subject::Preset => self.document.preset.place(),
            Subject::Scene | Subject::Take => self.document.scene.place(),
            Subject::Import => {
                let stem = self.exchange.importing.file_stem().unwrap_or_default();
                Place::BuiltIn(format!("{}.ron", stem.to_string_lossy()))
            }
            Subject::Export => Place::BuiltIn(self.files.export.0.clone()),
        }
    }

    pub(super) fn is_modified(&self, subject: Subject) -> bool {
        match subject {
            Subject::Preset => self.document.preset.is_modified(),
            Subject::Scene => self.document.scene.has_work(),
            Subject::Export | Subject::Import => false,
            Subject::Take => self.document.take.is_some() && self.document.take != self.files.saved_take,
        }
    }

    /// Whether `command` may drop what is open. If not, the user is asked and it is tried again.
    pub(super) fn may_discard(&mut self, subject: Subject, command: Command) -> bool {
        let may = !self.is_modified(subject) || self.files.given_up.contains(&subject);
        if !may {
            (self.files.question, self.files.interrupted) = (Some(Question::Unsaved(subject)), Some(command));
        }
        may
    }

    pub(super) fn quit(&mut self) {
        self.player.end_hand(&mut self.document);
        if [Subject::Preset, Subject::Scene, Subject::Take]
            .into_iter()
            .all(|subject| self.may_discard(subject, Command::Quit))
        {
            self.files.may_quit = true;
            self.files.recovery.iter().for_each(Recovery::discard);
        }
    }

    pub(super) fn answer(&mut self, answer: Answer) -> Result<(), String> {
        let Some(question) = self.files.question.take() else {
            return Ok(());
        };
        let mut result = match (question.clone(), answer) {
            (Question::Unsaved(subject), Answer::Yes) => self.save(subject),
            (Question::Unsaved(subject), Answer::No) => {
                self.files.given_up.push(subject);
                Ok(())
            }
            (Question::Path(purpose), Answer::Path(path)) => {
                // A mistyped path can be mended where it was typed.
                self.use_path(purpose, &path).inspect_err(|_| self.files.question = Some(question))
            }
            (Question::Section(path, _), Answer::Section(name)) => self.import(path, Some(name)),
            (Question::Overwrite(subject, path), Answer::Yes) => self.save_over(subject, &path),
            (Question::Overwrite(subject, _), Answer::No) => {
                self.try_apply(Command::AskPath(PathPurpose::Save(subject)))
            }
            (Question::Conflict(subject), answer @ (Answer::Yes | Answer::No)) => {
                self.settle_conflict(subject, answer == Answer::No)
            }
            (Question::Restore(unsaved), answer @ (Answer::Yes | Answer::No)) => {
                let result = if answer == Answer::Yes { self.restore(&unsaved) } else { Ok(()) };
                result.inspect(|()| self.files.left_behind.take().iter().for_each(Recovery::discard))
            }
            (Question::WriteBack(into, plan), Answer::Yes) => self.write_back(into, &plan),
            (Question::WriteBack(..), Answer::No) => {
                self.try_apply(Command::AskPath(PathPurpose::ExportInto))
            }
            (Question::Report(..), _) => Ok(()),
            _ => {
                self.files.interrupted = None;
                Ok(())
            }
        };
        if self.files.question.is_none()
            && let Some(command) = self.files.interrupted.take().filter(|_| result.is_ok())
        {
            result = self.try_apply(command);
        }
        if self.files.question.is_none() {
            self.files.given_up.clear();
        }
        result
    }

    fn use_path(&mut self, purpose: PathPurpose, path: &Path) -> Result<(), String> {
        match purpose {
            PathPurpose::Open => self.open(&Place::typed(path)),
            PathPurpose::Import | PathPurpose::ImportFolder => {
                self.import(std::path::absolute(path).map_err(|error| error.to_string())?, None)
            }
            PathPurpose::ExportInto => self.preview_write_back(path),
            PathPurpose::Pin => self.pin(&Place::typed(path)),
            PathPurpose::Save(subject) => {
                let mut path = std::path::absolute(path).map_err(|error| error.to_string())?;
                if path.extension().is_none() && !path.is_dir() {
                    path.set_extension(match subject {
                        Subject::Preset | Subject::Import => "ron",
                        Subject::Scene | Subject::Take => "scene.ron",
                        Subject::Export => self.files.export.0.rsplit('.').next().unwrap_or_default(),
                    });
                }
                self.save_unless_there(subject, path)
            }
        }
    }
}
