//! Taking in what changed on disk, and what a crash left behind.

use super::open_preset::OpenPreset;
use super::open_scene::OpenScene;
use super::recovery::Unsaved;
use super::{Place, Question, Subject, Workspace};
use crate::mechanics::registry;
use crate::preset::{Preset, schema};
use crate::record::Tone;
use crate::run::Scene;
use crate::text::{FileError, Source};

/// A file that is open, as it now is on disk.
pub(super) enum Reread {
    Preset(OpenPreset),
    Scene(OpenScene),
}

impl Workspace {
    /// Nothing if the file is as it was when it was last read or saved.
    pub(super) fn reread(&self, subject: Subject) -> Result<Option<Reread>, FileError> {
        let place @ Place::File(_) = self.place_of(subject) else {
            return Ok(None);
        };
        if subject == Subject::Preset {
            let (new, old) = (self.read_preset(&place)?, &self.document.preset.saved);
            let is_same = new.source.text == old.source.text && new.inherited.has_same_values(&old.inherited);
            return Ok((!is_same).then(|| Reread::Preset(OpenPreset::new(new))));
        }
        let source = place.read()?;
        let is_changed = source.text != self.document.scene.source.text;
        is_changed.then(|| OpenScene::read(&place).map(Reread::Scene)).transpose()
    }

    /// Takes in what has changed on disk.
    pub(super) fn reload(&mut self) {
        self.files.broken = None;
        for subject in [Subject::Preset, Subject::Scene] {
            match self.reread(subject) {
                Ok(None) => {}
                Ok(Some(_)) if self.is_modified(subject) => {
                    self.files.question = Some(Question::Conflict(subject))
                }
                Ok(Some(reread)) => {
                    self.say(Tone::Info, format!("Reloaded {}", self.place_of(subject).title()));
                    self.take_in(reread, false);
                }
                Err(error) => (self.files.broken, self.notice) = (Some(error), None),
            }
        }
        self.reload_levels();
        self.note_edit();
    }

    /// Also after an undo, which may bring back a scene from before a level changed.
    pub(super) fn reload_levels(&mut self) {
        match self.document.content.scene.refresh_levels() {
            Ok(false) => {}
            Ok(true) => self.say_done("Reloaded the level".into(), &self.document.scene.edited.warnings()),
            Err(error) => (self.files.broken, self.notice) = (Some(error), None),
        }
    }

    pub(super) fn settle_conflict(&mut self, subject: Subject, keeps_edits: bool) -> Result<(), String> {
        if let Some(reread) = self.reread(subject)? {
            self.take_in(reread, keeps_edits);
        }
        Ok(())
    }

    fn take_in(&mut self, reread: Reread, keeps_edits: bool) {
        match reread {
            Reread::Preset(mut preset) => {
                if keeps_edits {
                    preset.apply(self.document.preset.changes());
                }
                if !preset.saved.warnings().is_empty() {
                    self.say_opened(&preset.saved);
                }
                self.document.open_preset(preset);
            }
            Reread::Scene(mut scene) => {
                if keeps_edits {
                    scene.replace(self.document.scene.edited.clone());
                }
                self.document.open_scene(scene);
            }
        }
    }

    /// A file that has gone since is no reason to lose the edits that were made to it.
    pub(super) fn restore(&mut self, unsaved: &Unsaved) -> Result<(), String> {
        let edited =
            unsaved.scene_text.as_ref().map(|text| Source::new("recovered scene", text)).transpose()?;
        let edited = edited.map(|source| Scene::from_source(&source, registry())).transpose()?;
        let mut saved = self.read_preset(&unsaved.preset).unwrap_or_else(|_| Preset::blank(registry()));
        saved.declare(&unsaved.cvars.iter().cloned().flat_map(schema::declaration).collect::<Vec<_>>());
        let mut preset = OpenPreset::new(saved);
        preset.apply(unsaved.changes());
        self.document.open_preset(preset);
        if let Ok(scene) = OpenScene::read(&unsaved.scene) {
            self.document.open_scene(scene);
        }
        self.say(Tone::Good, "Restored. It is not saved yet");
        edited.map_or(Ok(()), |scene| self.document.edit_scene(scene))
    }
}
