//! The preset that is open.

use crate::cvar::{CVarId, Origin, Value, Values};
use crate::editor::Place;
use crate::preset::{About, Preset};
use crate::text::{FileError, Inputs};
use std::collections::BTreeMap;
use std::path::Path;

/// What a preset's own file sets.
pub(super) type OwnValues = BTreeMap<CVarId, Value>;

/// A preset as it was saved, and as it has been edited since.
#[derive(Clone, Debug)]
pub(crate) struct OpenPreset {
    pub saved: Preset,
    pub(in crate::editor) own: OwnValues,
    pub about: About,
}

impl OpenPreset {
    pub(in crate::editor) fn new(saved: Preset) -> Self {
        Self { own: saved.own.clone(), about: saved.about.clone(), saved }
    }

    pub fn place(&self) -> Place {
        Place::of(&self.saved.source)
    }

    pub fn is_modified(&self) -> bool {
        self.own != self.saved.own || self.edited_about().is_some()
    }

    /// What it says of itself, if that has been edited.
    pub(in crate::editor) fn edited_about(&self) -> Option<About> {
        (self.about != self.saved.about).then(|| self.about.clone())
    }

    pub fn title(&self) -> String {
        self.place().title() + if self.is_modified() { " (modified)" } else { "" }
    }

    /// Whether the preset's own file sets this CVar, or will once it is saved.
    pub fn sets(&self, id: CVarId) -> bool {
        self.own.contains_key(&id)
    }

    pub fn values(&self) -> Values {
        let mut values = Values::clone(&self.saved.inherited);
        let file = Origin::Preset(self.saved.source.label.as_str().into());
        let is_saved = |(id, value): &(CVarId, Value)| self.saved.own.get(id) == Some(value);
        let (saved, edited): (Vec<_>, Vec<_>) = self.own.clone().into_iter().partition(is_saved);
        values.layer(&file, saved);
        values.layer(&Origin::Edited, edited);
        values
    }

    /// Whether the value needs a line in the file. Dragging away and back leaves none.
    pub(in crate::editor) fn needs_entry(&self, id: CVarId, value: &Value) -> bool {
        // A default that only a linked game gives is gone once the game is.
        let is_lent = self.saved.registry().is_built_in(id) && self.saved.is_unsaved_cvar(id);
        is_lent || self.saved.inherited.get(id) != value || self.saved.own.contains_key(&id)
    }

    /// The edits by name; nothing for a value that was reset.
    pub(in crate::editor) fn changes(&self) -> BTreeMap<String, Option<Value>> {
        let ids = self.own.keys().chain(self.saved.own.keys());
        ids.filter(|id| self.own.get(id) != self.saved.own.get(id))
            .map(|id| (self.saved.registry().get(*id).name.clone(), self.own.get(id).cloned()))
            .collect()
    }

    /// Makes edits that were made to another version of the preset, where they are still valid.
    pub(in crate::editor) fn apply(&mut self, changes: BTreeMap<String, Option<Value>>) {
        let registry = self.saved.registry().clone();
        for (id, value) in
            changes.into_iter().filter_map(|(name, value)| Some((registry.find_exact(&name)?, value)))
        {
            match value.map(|value| registry.get(id).validate(value)) {
                Some(Ok(value)) => drop(self.own.insert(id, value)),
                Some(Err(_)) => {}
                None => drop(self.own.remove(&id)),
            }
        }
    }

    /// Writes it to `path`, and returns it as it then stands.
    pub(in crate::editor) fn saved_as(&self, path: &Path, inputs: &Inputs) -> Result<Self, FileError> {
        let mut edited = self.saved.clone();
        edited.own = self.own.clone();
        edited.save_with(self.about.clone(), path, inputs)?;
        Ok(Self { about: edited.about.clone(), saved: edited, own: self.own.clone() })
    }
}
