//! Saving, without writing over what the user has not seen.

use super::{Context, Files, PathPurpose, Question, Subject};
use crate::editor::effect::Effect;
use crate::editor::{Notice, Place};
use crate::engines::files_of_scene;
use crate::preset::schema;
use crate::run::{Scene, Take};
use crate::text::{Inputs, MAX_FILE_BYTES, one_line};
use std::path::{Path, PathBuf};

/// Every file that what is open was read from.
pub(super) fn inputs(cx: &Context) -> Inputs {
    let preset = &cx.document.preset.saved;
    let scene = &cx.document.scene;
    let files = preset.files().chain(scene.source.path.clone()).chain(files_of_scene(&scene.edited));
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
        let inputs = inputs(cx);
        let preset = &cx.document.preset.saved;
        match subject {
            Subject::Preset => preset.guarded(&inputs),
            Subject::Scene => {
                cx.document.scene.source.path.iter().fold(inputs, |inputs, file| inputs.except(file))
            }
            Subject::Import => {
                let is_again = preset.source.is_at(path);
                let replaced =
                    [path.into(), schema::path_beside(path)].into_iter().chain(preset.named_file("schema"));
                let inputs = replaced.filter(|_| is_again).fold(inputs, |inputs, file| inputs.except(&file));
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

    /// Whether saving here would merge an import into the preset that an earlier one made.
    fn is_merge(&self, subject: Subject, path: &Path) -> bool {
        subject == Subject::Import
            && self.exchange.imported.earlier_preset(path, self.own_folder.as_deref()).is_some()
    }

    /// Saves to a path, and asks first if there is a file there.
    pub(super) fn save_unless_there(
        &mut self,
        subject: Subject,
        path: PathBuf,
        cx: &mut Context,
    ) -> Result<(), String> {
        let inputs = self.guarded(subject, &path, cx);
        let schema = self.replaced_schema(subject, &path);
        [&path].into_iter().chain(&schema).try_for_each(|target| inputs.check(target))?;
        if let Some(schema) = schema.filter(|_| !path.is_file()) {
            return Err(format!("{} exists and would be replaced; choose another name", schema.display()));
        }
        // A merge loses nothing, so nothing is asked.
        if path.is_file() && !self.is_merge(subject, &path) {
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
        let document = cx.document;
        let mut text = format!("Saved {}", path.display());
        let mut warnings = Vec::new();
        match subject {
            Subject::Preset => cx.effects.push(Effect::PresetSaved(document.preset.saved_as(path, &inputs)?)),
            Subject::Scene => cx.effects.push(Effect::SceneSaved(document.scene.saved_as(
                path,
                &inputs,
                document.registry(),
            )?)),
            Subject::Import => return self.finish_import(path, &inputs, cx),
            Subject::Recording => cx.playback.run().save(path, &inputs)?,
            Subject::Take => text += &self.save_take(path, &inputs, cx)?,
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
    fn save_take(&mut self, path: &Path, inputs: &Inputs, cx: &Context) -> Result<String, String> {
        let document = cx.document;
        if document.game_spec().is_some() && document.game_info().is_none() {
            return Err("launch the game first: a saved take holds the values of its CVars".into());
        }
        let take = document.takes.in_use();
        let mut scene = document.plan(take, document.preset.values())?.self_contained();
        scene.relink(Some(path));
        match take {
            Some(_) => scene.description = format!("A take played in {}.", document.scene.place().title()),
            // Nobody played the script by hand, so what happened is what its replay shows.
            None => scene.add_allowances(
                cx.playback.scene_problems().iter().filter_map(|problem| problem.kind.allowance()),
            ),
        }
        if scene.user_files.is_none() {
            scene.user_files = cx.game.user_files_read()?;
        }
        let text = scene.to_ron();
        if text.len() as u64 > MAX_FILE_BYTES {
            let cause = format!(
                "with the files that the game read from user:// it is over the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            );
            return Err(format!("{}: the take cannot be saved, since {cause}", path.display()));
        }
        inputs.save(path, text.as_bytes())?;
        self.saved_take = take.cloned();
        Ok(describe_take(&scene, take))
    }
}

/// What a saved take holds beside its input, to follow "Saved FILE".
fn describe_take(scene: &Scene, take: Option<&Take>) -> String {
    let mut told = String::new();
    if take.is_some_and(|take| scene.expect.iter().any(|check| !take.has_check(check))) {
        told += ", with the scene's checks. They were written for its script";
    }
    if !scene.allow.is_empty() {
        let allowed: Vec<_> = scene.allow.iter().map(|allowance| allowance.noun()).collect();
        told += &format!(". It allows {}, as that happened in it", allowed.join(" and "));
    }
    let kept = scene.user_files.iter().flat_map(|files| files.iter()).filter(|file| file.is_filled());
    let kept: Vec<_> = kept.map(|file| &*file.path).collect();
    if !kept.is_empty() {
        told += &format!(". It holds {} from user://", one_line(&kept.join(", ")));
    }
    if !scene.played_with.is_empty() {
        told += ". A check plays the game's own values, so write yours back";
    }
    told
}
