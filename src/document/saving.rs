//! Saving, without writing over what the user has not seen.

use super::{PathPurpose, Place, Question, Subject, Workspace, take};
use std::path::{Path, PathBuf};

impl Workspace {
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

    pub(super) fn save_unless_there(&mut self, subject: Subject, path: PathBuf) -> Result<(), String> {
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

    pub(super) fn save_to(&mut self, subject: Subject, path: &Path) -> Result<(), String> {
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
}
