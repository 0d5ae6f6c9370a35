//! What the user says about the work: notes on the timeline, and a preset's name, description and item.

use super::{Document, Snapshot};
use crate::editor::Place;
use crate::preset::About;
use crate::record::Note;
use crate::run::Scene;
use std::collections::BTreeMap;

/// The notes of the recordings whose notes have been edited, by what their files hold.
pub(in crate::editor) type RecordingNotes = BTreeMap<String, Vec<Note>>;

impl Document {
    pub(in crate::editor) fn set_about(&mut self, about: About) -> Result<(), String> {
        let is_new_item = about.loadout != self.preset.about.loadout;
        if about != self.preset.about {
            self.edit(Snapshot::About(about));
        }
        if is_new_item { self.use_preset_loadout() } else { Ok(()) }
    }

    /// Gives a built-in scene the item that the preset remembers. The user's own scene keeps its own.
    pub(in crate::editor) fn use_preset_loadout(&mut self) -> Result<(), String> {
        let mut scene = Scene::clone(&self.scene.edited);
        // The last preset's item goes with it, unless the user has chosen another since.
        if let Some([original, _]) = self.lent_item.take().filter(|[_, lent]| *lent == scene.actor) {
            scene.actor = original;
        }
        let is_shipped =
            matches!(self.scene.place(), Place::BuiltIn(_)) && self.scene.place() != Place::new_scene();
        if is_shipped && let Some(lent) = scene.actor.remembered_loadout(&self.preset.about.loadout)? {
            self.lent_item = Some([std::mem::replace(&mut scene.actor, lent.clone()), lent]);
        }
        if scene.actor == self.scene.edited.actor { Ok(()) } else { self.edit_scene(scene) }
    }

    pub(in crate::editor) fn set_script_notes(&mut self, notes: Vec<Note>) -> Result<(), String> {
        let mut scene = Scene::clone(&self.scene.edited);
        scene.notes = notes;
        self.edit_scene(scene)
    }

    /// Replaces the notes of the take in use.
    pub(in crate::editor) fn set_take_notes(&mut self, notes: Vec<Note>) {
        let mut takes = self.takes.clone();
        if let Some(take) = takes.in_use_mut() {
            take.notes = notes;
            self.edit(Snapshot::Takes(takes));
        }
    }

    pub(in crate::editor) fn set_recording_notes(&mut self, key: String, notes: Vec<Note>) {
        let mut all = self.recording_notes.clone();
        all.insert(key, notes);
        self.edit(Snapshot::RecordingNotes(all));
    }
}
