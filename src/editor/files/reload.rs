//! Taking in what changed on disk, and what a crash left behind.

use super::opening::preset_notice;
use super::recovery::Unsaved;
use super::{Context, Files, Question, Subject};
use crate::editor::Place;
use crate::editor::document::{OpenPreset, OpenScene};
use crate::editor::effect::Effect;
use crate::engines::read_scene;
use crate::preset::schema;
use crate::record::Tone;
use crate::text::{FileError, Source};

/// A file that is open, as it now is on disk.
pub(super) enum Reread {
    Preset(Box<OpenPreset>),
    Scene(OpenScene),
}

/// What becomes of unsaved edits when their file is read again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edits {
    Keep,
    Drop,
}

impl Files {
    /// Reads an open file again. Gives nothing if it is as it was when it was last read or saved.
    pub(super) fn reread(&self, subject: Subject, cx: &Context) -> Result<Option<Reread>, FileError> {
        let place @ Place::File(_) = self.place_of(subject, cx.document) else { return Ok(None) };
        let source = place.read()?;
        if subject == Subject::Preset {
            let new = self.parse_preset(source, cx)?;
            let old = &cx.document.preset.saved;
            let is_same = new.source.text == old.source.text && new.inherited.has_same_values(&old.inherited);
            return Ok((!is_same).then(|| Reread::Preset(Box::new(OpenPreset::new(new)))));
        }
        let is_changed = source.text != cx.document.scene.source.text;
        is_changed.then(|| OpenScene::read(&place, cx.document.registry()).map(Reread::Scene)).transpose()
    }

    /// Takes in what has changed on disk, and asks where that meets unsaved edits.
    pub(in crate::editor) fn reload(&mut self, cx: &mut Context) {
        self.broken = None;
        for subject in [Subject::Preset, Subject::Scene] {
            match self.reread(subject, cx) {
                Ok(None) => {}
                // Only its schema or a layer has changed, as after a write back, so no edit is in the way.
                Ok(Some(Reread::Preset(new)))
                    if new.saved.source.text == cx.document.preset.saved.source.text =>
                {
                    take_in(Reread::Preset(new), Edits::Keep, cx)
                }
                Ok(Some(_)) if self.is_modified(subject, cx.document) => {
                    self.questions.ask(Question::Conflict(subject))
                }
                Ok(Some(reread)) => {
                    cx.effects
                        .say(Tone::Info, format!("Reloaded {}", self.place_of(subject, cx.document).title()));
                    take_in(reread, Edits::Drop, cx);
                }
                Err(error) => self.broken = Some(error),
            }
        }
    }

    /// Takes in a file that changed on disk while it had edits here.
    pub(super) fn load_changed(
        &mut self,
        subject: Subject,
        edits: Edits,
        cx: &mut Context,
    ) -> Result<(), String> {
        if let Some(reread) = self.reread(subject, cx)? {
            take_in(reread, edits, cx);
        }
        Ok(())
    }

    /// Brings back the edits of an editor that crashed, even where their files have gone since.
    pub(super) fn restore(&mut self, unsaved: &Unsaved, cx: &mut Context) -> Result<(), String> {
        let read = unsaved.preset.read().and_then(|source| self.parse_preset(source, cx));
        let mut saved = read.unwrap_or_else(|_| self.library.blank_preset());
        saved.declare(&unsaved.cvars.iter().cloned().flat_map(schema::declaration).collect::<Vec<_>>());
        let registry = saved.registry().clone();
        let parse = |text: &String| read_scene(&Source::new("recovered scene", text)?, &registry);
        let edited = unsaved.scene_text.as_ref().map(parse).transpose()?;
        let mut preset = OpenPreset::new(saved);
        preset.apply(unsaved.changes());
        preset.about = unsaved.about.clone().unwrap_or(preset.about);
        cx.effects.push(Effect::OpenPreset(preset));
        cx.effects.0.extend(OpenScene::read(&unsaved.scene, &registry).map(Effect::ReloadScene));
        cx.effects.say(Tone::Good, "Restored. It is not saved yet");
        cx.effects.0.extend(edited.map(Box::new).map(Effect::EditScene));
        Ok(())
    }
}

fn take_in(reread: Reread, edits: Edits, cx: &mut Context) {
    match reread {
        Reread::Preset(mut preset) => {
            if edits == Edits::Keep {
                preset.apply(cx.document.preset.changes());
                preset.saved.bases.clone_from(&cx.document.preset.saved.bases);
                preset.about = cx.document.preset.edited_about().unwrap_or(preset.about);
            }
            if !preset.saved.warnings().is_empty() {
                cx.effects.push(Effect::Say(preset_notice(&preset.saved)));
            }
            cx.effects.push(Effect::OpenPreset(*preset));
        }
        Reread::Scene(mut scene) => {
            if edits == Edits::Keep {
                scene.replace(cx.document.scene.edited.clone());
            }
            cx.effects.push(Effect::ReloadScene(scene));
        }
    }
}
