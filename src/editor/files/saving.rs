//! Saving, without writing over what the user has not seen.

use super::{Context, Files, PathPurpose, Question, Subject};
use crate::editor::effect::Effect;
use crate::editor::{Document, Notice, Place};
use crate::preset::schema;
use crate::text::Inputs;
use std::path::{Path, PathBuf};

/// Every file that what is open was read from.
pub(super) fn inputs(cx: &Context) -> Inputs {
    let (preset, scene) = (&cx.document.preset.saved, &cx.document.scene);
    let files = preset.files().chain(scene.source.path.clone()).chain(scene.edited.linked_files());
    files.chain(cx.playback.recording_path().map(Path::to_owned)).collect()
}

impl Files {
    /// Saves a preset or a scene to its own file, and asks where to save anything that has none.
    pub(in crate::editor) fn save(&mut self, subject: Subject, cx: &mut Context) -> Result<(), String> {
        match (self.place_of(subject, cx.document), subject) {
            (Place::File(path), Subject::Preset | Subject::Scene) => match self.reread(subject, cx) {
                Ok(None) => self.save_to(subject, &path, self.guarded(subject, &path, cx), cx)?,
                Ok(Some(_)) => self.questions.ask(Question::Conflict(subject)),
                Err(_) => self.save_unless_there(subject, path, cx)?,
            },
            _ => self.ask_path(PathPurpose::Save(subject)),
        }
        Ok(())
    }

    /// The files that saving `subject` to `path` must leave alone: all that are open, but for its own.
    fn guarded(&self, subject: Subject, path: &Path, cx: &Context) -> Inputs {
        let (inputs, preset) = (inputs(cx), &cx.document.preset.saved);
        match subject {
            Subject::Preset => preset.guarded(&inputs),
            Subject::Scene => {
                cx.document.scene.source.path.iter().fold(inputs, |inputs, own| inputs.except(own))
            }
            Subject::Import => {
                let is_again = preset.source.is_at(path);
                let inputs =
                    if is_again { inputs.except(path).except(&schema::path_beside(path)) } else { inputs };
                inputs.and(self.exchange.imported.files.iter().cloned())
            }
            Subject::Take | Subject::Recording | Subject::Export => inputs,
        }
    }

    /// Saves over a file that the user has agreed to replace.
    pub(super) fn save_over(
        &mut self,
        subject: Subject,
        path: &Path,
        cx: &mut Context,
    ) -> Result<(), String> {
        let mut inputs = self.guarded(subject, path, cx);
        inputs.is_replacing_agreed = true;
        self.save_to(subject, path, inputs, cx)
    }

    /// The schema that saving here would replace as well.
    pub fn replaced_schema(&self, subject: Subject, path: &Path) -> Option<PathBuf> {
        self.exchange
            .imported
            .schema_path(path)
            .filter(|schema| subject == Subject::Import && schema.exists())
    }

    /// Saves to a path, and asks first if there is a file there.
    pub(super) fn save_unless_there(
        &mut self,
        subject: Subject,
        path: PathBuf,
        cx: &mut Context,
    ) -> Result<(), String> {
        let (inputs, schema) = (self.guarded(subject, &path, cx), self.replaced_schema(subject, &path));
        [&path].into_iter().chain(&schema).try_for_each(|target| inputs.check(target))?;
        if let Some(schema) = schema.filter(|_| !path.is_file()) {
            return Err(format!("{} exists and would be replaced; choose another name", schema.display()));
        }
        if path.is_file() {
            self.questions.ask(Question::Overwrite(subject, path));
            return Ok(());
        }
        self.save_to(subject, &path, inputs, cx)
    }

    fn save_to(
        &mut self,
        subject: Subject,
        path: &Path,
        inputs: Inputs,
        cx: &mut Context,
    ) -> Result<(), String> {
        let (document, mut text, mut warnings) =
            (cx.document, format!("Saved {}", path.display()), Vec::new());
        match subject {
            Subject::Preset => cx.effects.push(Effect::PresetSaved(document.preset.saved_as(path, &inputs)?)),
            Subject::Scene => cx.effects.push(Effect::SceneSaved(document.scene.saved_as(
                path,
                &inputs,
                document.registry(),
            )?)),
            Subject::Import => return self.finish_import(path, &inputs, cx),
            Subject::Recording => cx.playback.run().save(path, &inputs)?,
            Subject::Take => text += &self.save_take(path, &inputs, document)?,
            Subject::Export => {
                inputs.save(path, &self.exchange.export.bytes)?;
                warnings = std::mem::take(&mut self.exchange.export.warnings);
            }
        }
        if subject != Subject::Export {
            self.remember(&Place::file(path));
        }
        cx.effects.push(Effect::Say(Notice::done(text, &warnings)));
        Ok(())
    }

    /// Writes the take, or else the script, as a scene of its own. Returns what to add to the notice.
    fn save_take(&mut self, path: &Path, inputs: &Inputs, document: &Document) -> Result<String, String> {
        if document.game_spec().is_some() && document.launched_game.is_none() {
            return Err("launch the game first: a saved take holds the values of its CVars".into());
        }
        let mut scene = document.plan(document.take.as_deref(), document.preset.values())?.self_contained();
        scene.relink(Some(path));
        if document.take.is_some() {
            scene.description = format!("A take played in {}.", document.scene.place().title());
        }
        inputs.save(path, scene.to_ron().as_bytes())?;
        self.saved_take.clone_from(&document.take);
        let has_borrowed_checks = document
            .take
            .as_ref()
            .is_some_and(|take| scene.expect.iter().any(|check| !take.checked.contains(&check.subject())));
        Ok(if has_borrowed_checks {
            ", with the scene's checks. They were written for its script"
        } else {
            ""
        }
        .into())
    }
}
