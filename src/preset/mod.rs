//! Reading, layering and saving presets.

mod about;
mod declared;
mod entries;
mod read;
mod save;
pub(crate) mod schema;
mod schema_edit;
pub(crate) mod shipped;
#[cfg(test)]
mod tests;
mod unreal_notes;
pub(crate) mod v1;
pub(crate) use about::About;
pub(crate) use entries::{Names, check_shape, read_entries};
pub(crate) use schema::declare_schema;
pub(crate) use schema_edit::SchemaEdit;
pub(crate) use unreal_notes::{IniPlace, UnrealNotes};

use crate::cvar::{CVarId, Declaration, Origin, Value, Values};
use crate::text::{FileError, Source};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Values by name, over the defaults or over the preset that this one extends.
#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    /// As its file has it.
    pub(crate) about: About,
    /// The built-in scene that shows this preset best.
    pub(crate) scene: Option<String>,
    /// The file as it was read, so that saving changes only what changed.
    pub(crate) source: Arc<Source>,
    /// The defaults with every extended preset applied.
    pub(crate) inherited: Arc<Values>,
    /// What this file sets.
    pub(crate) own: BTreeMap<CVarId, Value>,
    /// The files that it extends, and their schemas.
    pub(crate) linked: Vec<std::path::PathBuf>,
    /// The presets that it extends, farthest first.
    parents: Vec<Arc<Source>>,
    /// The CVars that are not as the files declare them, each with what the files say, if anything.
    unsaved_cvars: BTreeMap<CVarId, Option<Declaration>>,
    /// What a game had when the user began to tune each value, by the value's name. No file says that yet.
    pub(crate) bases: BTreeMap<String, Value>,
    /// The schemas that it and its layers name, nearest first.
    pub(crate) schemas: Vec<std::path::PathBuf>,
    /// Where its values came from in an Unreal project.
    pub(crate) unreal: Arc<UnrealNotes>,
    pub(crate) warnings: Vec<FileError>,
}

impl Preset {
    /// The name that the file gives itself.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// The value of every CVar under this preset.
    pub fn values(&self) -> Values {
        let mut values = Values::clone(&self.inherited);
        values.layer(&Origin::Preset(self.source.label.as_str().into()), self.own.clone());
        values
    }

    /// Every file that it was read from: its own, its layers and their schemas.
    pub(crate) fn files(&self) -> impl Iterator<Item = std::path::PathBuf> {
        self.source.path.iter().chain(&self.linked).cloned()
    }

    /// When the oldest of its files was last written. Its names have had their meanings since then at least.
    pub(crate) fn oldest_file_time(&self) -> Option<std::time::SystemTime> {
        self.files().filter_map(|file| file.metadata().ok()?.modified().ok()).min()
    }

    /// What was odd but did not stop the reading, such as an unknown name.
    pub fn warnings(&self) -> &[FileError] {
        &self.warnings
    }
}
