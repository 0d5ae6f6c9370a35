//! Opening, saving and reloading, and the questions that keep them from losing work.

use super::open_preset::OpenPreset;
use super::open_scene::OpenScene;
use super::recovery::Recovery;
use super::watch::Watch;
use super::{
    Answer, Baseline, Command, Document, PathPurpose, Place, Question, Subject, Waker, Workspace, take,
};
use crate::mechanics::registry;
use crate::preset::Preset;
use crate::record::Tone;

use crate::text::{FileError, FileKind, Source};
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
    interrupted: Option<Command>,
    /// What the interrupted command may discard.
    given_up: Vec<Subject>,
    watch: Watch,
    recovery: Option<Recovery>,
    left_behind: Option<Recovery>,
    is_copy_stale: bool,
    saved_take: Option<std::sync::Arc<take::Take>>,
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
        self.watch.set_files(files.chain(&preset.linked).cloned());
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

    fn remember(&mut self, place: &Place) {
        self.broken = None;
        if let Place::File(path) | Place::Level(path) = place {
            self.recent.retain(|other| other != path);
            self.recent.insert(0, path.clone());
            self.recent.truncate(MAX_RECENT);
        }
    }
}

impl Workspace {
    pub(super) fn read_preset(&self, place: &Place) -> Result<Preset, FileError> {
        self.parse_preset(place.read()?)
    }

    pub(super) fn parse_preset(&self, source: Source) -> Result<Preset, FileError> {
        let (open, mut preset) = (&self.document.preset.saved, Preset::from_source(source, registry())?);
        if preset.source.path.is_some() && preset.source.path == open.source.path {
            preset.declare(&open.unfiled().cloned().collect::<Vec<_>>());
        }
        if let Some(host) = &self.game.host {
            let refused = preset.declare(&host.cvars.declarations());
            preset.warnings.splice(0..0, refused);
        }
        Ok(preset)
    }

    /// With no question about unsaved edits.
    pub(super) fn open_preset_file(&mut self, place: &Place) -> Result<(), String> {
        let preset = self.read_preset(place)?;
        self.say_opened(&preset);
        self.document.open_preset(OpenPreset::new(preset));
        self.files.remember(place);
        Ok(())
    }

    pub fn place_of(&self, subject: Subject) -> Place {
        match subject {
            Subject::Preset => self.document.preset.place(),
            Subject::Scene | Subject::Take => self.document.scene.place(),
            Subject::Import => {
                let stem =
                    self.exchange.source.as_ref().and_then(|(path, _)| path.file_stem()).unwrap_or_default();
                Place::BuiltIn(format!("{}.ron", stem.to_string_lossy()))
            }
            Subject::Export => Place::BuiltIn(self.files.export.0.clone()),
        }
    }

    pub(super) fn is_modified(&self, subject: Subject) -> bool {
        match subject {
            Subject::Preset => self.document.preset.is_modified(),
            Subject::Scene => self.document.scene.is_modified(),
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

    pub(super) fn new_preset(&mut self) {
        if self.may_discard(Subject::Preset, Command::NewPreset) {
            let blank = Preset::blank(registry());
            self.document.open_preset(OpenPreset::new(
                self.parse_preset(Source::clone(&blank.source)).unwrap_or(blank),
            ));
        }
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

    /// A file that cannot be opened does not keep the others from it.
    pub(super) fn open_all(&mut self, places: Vec<Place>) -> Result<(), String> {
        let (mut result, question) = (Ok(()), self.files.question.take());
        for (index, place) in places.iter().enumerate() {
            result = result.and(self.open(place));
            if self.files.question.is_some() {
                self.files.interrupted = Some(Command::OpenAll(places[index..].to_vec()));
                return result;
            }
        }
        self.files.question = question;
        result
    }

    pub(super) fn open(&mut self, place: &Place) -> Result<(), String> {
        let place = &place.refined();
        if let Place::File(path) = place
            && crate::engines::import::is_foreign(path)
        {
            return self.import(path.clone(), None);
        }
        if !self.is_quick_to_open(place) {
            return Ok(());
        }
        let (source, command) = (place.read()?, Command::Open(place.clone()));
        match source.file_kind() {
            FileKind::Scene => {
                let scene = OpenScene::read(place)?;
                if self.may_discard(Subject::Scene, command) {
                    self.player.end_hand(&mut self.document);
                    self.player.show_script_from_start();
                    self.document.open_scene(scene);
                    self.files.remember(place);
                    self.say_opened_scene();
                }
            }
            FileKind::Preset => {
                self.parse_preset(source)?;
                if self.may_discard(Subject::Preset, command) {
                    self.open_preset_file(place)?;
                }
            }
            FileKind::Schema => {
                // It opens as a new preset over it.
                let text = format!(
                    "Preset(\n    version: 1,\n    schema: {},\n    values: {{\n    }},\n)\n",
                    crate::text::quoted(&source.label)
                );
                let preset = self.parse_preset(Source::new("untitled", &text)?)?;
                if self.may_discard(Subject::Preset, command) {
                    self.document.open_preset(OpenPreset::new(preset));
                }
            }
        }
        Ok(())
    }

    pub(super) fn say_opened(&mut self, preset: &Preset) {
        match preset.warnings() {
            [] => self.say(Tone::Info, &preset.description),
            [only] => self.say(Tone::Caution, only.to_string()),
            [first, rest @ ..] => self.say(Tone::Caution, format!("{first} (and {} more)", rest.len())),
        }
    }

    /// A saved take is a bug report, so say when the preset keeps it from playing as it was saved.
    fn say_opened_scene(&mut self) {
        let (scene, values) = (self.document.scene.edited.clone(), self.document.preset.values());
        let alone = take::plan(scene.clone(), crate::cvar::Values::defaults(registry().clone()), None);
        let differs = |alone: crate::run::Plan| {
            let with_preset = take::plan(scene.clone(), values, None);
            with_preset.is_ok_and(|plan| {
                registry().iter().any(|(id, _)| plan.values.get(id) != alone.values.get(id))
            })
        };
        match scene.hz.is_some() && alone.is_ok_and(differs) {
            true => self.say(
                Tone::Caution,
                "The open preset overrides this take's values; the default preset plays it as saved",
            ),
            false if scene.input.is_empty() => self.say(
                Tone::Info,
                "Double-click the ground to put the actor there, then take over with the keys",
            ),
            false => self.say(Tone::Info, &scene.description),
        }
    }

    pub(super) fn pin(&mut self, place: &Place) -> Result<(), String> {
        let open = &self.document.preset;
        let values =
            if *place == open.place() { open.saved.values() } else { self.read_preset(place)?.values() };
        self.document.content.baseline = Some(Baseline::new(place.title(), values));
        Ok(())
    }

    pub(super) fn save(&mut self, subject: Subject) -> Result<(), String> {
        match self.place_of(subject) {
            Place::File(path) if subject != Subject::Take => match self.reread(subject) {
                Ok(None) => self.save_to(subject, &path)?,
                Ok(Some(_)) => self.files.question = Some(Question::Conflict(subject)),
                Err(_) => self.save_unless_there(subject, path)?,
            },
            _ => self.files.question = Some(Question::Path(PathPurpose::Save(subject))),
        }
        Ok(())
    }

    /// The schema that saving here would replace as well.
    pub fn replaced_schema(&self, subject: Subject, path: &Path) -> Option<PathBuf> {
        self.exchange
            .imported
            .schema_path(path)
            .filter(|schema| subject == Subject::Import && schema.exists())
    }

    fn save_unless_there(&mut self, subject: Subject, path: PathBuf) -> Result<(), String> {
        let schema = self.replaced_schema(subject, &path);
        if let Some(schema) = schema.filter(|_| !path.is_file()) {
            return Err(format!("{} exists and would be replaced; choose another name", schema.display()));
        }
        if path.is_file() {
            self.files.question = Some(Question::Overwrite(subject, path));
            return Ok(());
        }
        self.save_to(subject, &path)
    }

    fn save_to(&mut self, subject: Subject, path: &Path) -> Result<(), String> {
        let content = &mut self.document.content;
        match subject {
            Subject::Preset => content.preset.save_as(path)?,
            Subject::Scene => content.scene.save_as(path)?,
            Subject::Import => return self.finish_import(path),
            Subject::Export => crate::text::save_atomically(path, &self.files.export.1)?,
            Subject::Take => {
                self.player.end_hand(&mut self.document);
                let played = self.document.take.clone();
                let mut scene = take::self_contained(
                    &self.document.plan(played.as_deref(), self.document.preset.values())?,
                );
                scene.relink(Some(path));
                if played.is_some() {
                    // They were written for the script.
                    (scene.description, scene.expect) =
                        (format!("A take played in {}.", self.place_of(subject).title()), Vec::new());
                }
                crate::text::save_atomically(path, scene.to_ron().as_bytes())?;
                self.files.saved_take = played;
            }
        }
        if subject != Subject::Export {
            self.files.remember(&Place::file(path));
        }
        let warnings = std::mem::take(&mut self.files.export_warnings);
        self.say_done(
            format!("Saved {}", path.display()),
            if subject == Subject::Export { &warnings } else { &[] },
        );
        Ok(())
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
            (Question::Overwrite(subject, path), Answer::Yes) => self.save_to(subject, &path),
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
            PathPurpose::ExportInto => self.export_into(path),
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
