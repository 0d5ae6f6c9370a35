//! Saving, without writing over what the user has not seen.

use super::{PathPurpose, Place, Question, Subject, Workspace, take};
use crate::preset::schema;
use crate::text::Inputs;
use std::path::{Path, PathBuf};

impl Workspace {
    pub(super) fn save(&mut self, subject: Subject) -> Result<(), String> {
        match self.place_of(subject) {
            Place::File(path) if subject != Subject::Take => match self.reread(subject) {
                Ok(None) => self.save_to(subject, &path, self.guarded(subject, &path))?,
                Ok(Some(_)) => self.files.question = Some(Question::Conflict(subject)),
                Err(_) => self.save_unless_there(subject, path)?,
            },
            _ => self.files.question = Some(Question::Path(PathPurpose::Save(subject))),
        }
        Ok(())
    }

    /// Every file that what is open was read from.
    pub(super) fn inputs(&self) -> Inputs {
        let (preset, scene) = (&self.document.preset.saved, &self.document.scene);
        preset.files().chain(scene.source.path.clone()).chain(scene.edited.level_files()).collect()
    }

    /// The files that saving `subject` to `path` must leave alone: all that are open, but for its own.
    fn guarded(&self, subject: Subject, path: &Path) -> Inputs {
        let (inputs, preset) = (self.inputs(), &self.document.preset.saved);
        match subject {
            Subject::Preset => preset.guarded(&inputs),
            Subject::Scene => {
                self.document.scene.source.path.iter().fold(inputs, |inputs, own| inputs.except(own))
            }
            Subject::Import => {
                let is_again = preset.source.is_at(path);
                let inputs =
                    if is_again { inputs.except(path).except(&schema::path_beside(path)) } else { inputs };
                inputs.and(self.exchange.imported.files.iter().cloned())
            }
            Subject::Take | Subject::Export => inputs,
        }
    }

    /// Saves over a file that the user has agreed to replace.
    pub(super) fn save_over(&mut self, subject: Subject, path: &Path) -> Result<(), String> {
        let mut inputs = self.guarded(subject, path);
        inputs.is_replacing_agreed = true;
        self.save_to(subject, path, inputs)
    }

    /// The schema that saving here would replace as well.
    pub fn replaced_schema(&self, subject: Subject, path: &Path) -> Option<PathBuf> {
        self.exchange
            .imported
            .schema_path(path)
            .filter(|schema| subject == Subject::Import && schema.exists())
    }

    pub(super) fn save_unless_there(&mut self, subject: Subject, path: PathBuf) -> Result<(), String> {
        let (inputs, schema) = (self.guarded(subject, &path), self.replaced_schema(subject, &path));
        [&path].into_iter().chain(&schema).try_for_each(|target| inputs.check(target))?;
        if let Some(schema) = schema.filter(|_| !path.is_file()) {
            return Err(format!("{} exists and would be replaced; choose another name", schema.display()));
        }
        if path.is_file() {
            self.files.question = Some(Question::Overwrite(subject, path));
            return Ok(());
        }
        self.save_to(subject, &path, inputs)
    }

    fn save_to(&mut self, subject: Subject, path: &Path, inputs: Inputs) -> Result<(), String> {
        let content = &mut self.document.content;
        match subject {
            Subject::Preset => content.preset.save_as(path, &inputs)?,
            Subject::Scene => content.scene.save_as(path, &inputs)?,
            Subject::Import => return self.finish_import(path, &inputs),
            Subject::Export => inputs.save(path, &self.files.export.1)?,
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
                inputs.save(path, scene.to_ron().as_bytes())?;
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
}
