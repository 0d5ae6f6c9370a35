//! What one preset last exchanged with one file, where no schema notes that.
//!
//! It lies in Feelbench's own folder, since a preset that was written by hand has no other place for it.

use crate::cvar::Value;
use crate::engines::FileEdit;
use crate::engines::transaction::is_writable;
use crate::preset::Preset;
use crate::text::{FORMAT_VERSION, FileError, Source, checksum};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Deserialize, Serialize)]
#[serde(rename = "Ledger", deny_unknown_fields)]
struct Stored {
    version: u32,
    /// Whose it is, for a person who looks.
    preset: String,
    file: String,
    values: BTreeMap<String, Value>,
}

pub(in crate::engines) struct Ledger {
    /// Absent where Feelbench has no folder to keep it in.
    edit: Option<FileEdit>,
    stored: Stored,
    is_changed: bool,
}

/// A path that is the same however the file is reached, and whether or not it exists yet.
fn settled(path: &Path) -> String {
    let real = dunce::canonicalize(path)
        .ok()
        .or_else(|| Some(crate::text::folder_of(path)?.join(path.file_name()?)));
    real.as_deref().unwrap_or(path).to_string_lossy().into_owned()
}

impl Ledger {
    /// The ledger of a preset with a project's folder, or with a file and perhaps a section of it.
    pub fn of_preset(
        own_folder: Option<&Path>,
        preset: &Preset,
        file: &Path,
        section: Option<&str>,
    ) -> Result<Self, FileError> {
        let name = preset.source.path.as_deref().map_or(preset.source.label.clone(), settled);
        Self::open(own_folder, name, file, section)
    }

    /// The same, for the preset at a path.
    pub fn of_path(own_folder: Option<&Path>, preset: &Path, file: &Path) -> Result<Self, FileError> {
        Self::open(own_folder, settled(preset), file, None)
    }

    fn open(
        own_folder: Option<&Path>,
        preset: String,
        file: &Path,
        section: Option<&str>,
    ) -> Result<Self, FileError> {
        // A file that has been deleted is made anew.
        let is_new = !file.exists();
        let file = settled(file) + &section.map(|name| format!(" [{name}]")).unwrap_or_default();
        let name = checksum(format!("{preset}\n{file}"));
        let folder = own_folder.map(|folder| folder.join("ledgers")).filter(|folder| is_writable(folder));
        let edit = folder.map(|folder| FileEdit::open(&folder.join(name + ".ron"))).transpose()?;
        let stored = match edit.as_ref().filter(|edit| edit.path.exists() && !is_new) {
            Some(edit) => Self::parse(&Source::new(edit.path.display(), edit.old_text())?)?,
            None => Stored { version: FORMAT_VERSION, preset, file, values: BTreeMap::new() },
        };
        Ok(Self { edit, stored, is_changed: false })
    }

    fn parse(source: &Source) -> Result<Stored, FileError> {
        source.expect("Ledger")?;
        source.deserialize()
    }

    /// Each value that was last exchanged, by its name.
    pub fn values(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.stored.values.iter()
    }

    pub fn base(&self, name: &str) -> Option<&Value> {
        self.stored.values.get(name)
    }

    /// Notes that the file will have this value.
    pub fn note(&mut self, name: &str, value: &Value) {
        self.is_changed |= self.stored.values.insert(name.into(), value.clone()).as_ref() != Some(value);
    }

    pub fn forget(&mut self, name: &str) {
        self.is_changed |= self.stored.values.remove(name).is_some();
    }

    /// The change to its file, if there is one.
    pub fn into_edit(self) -> Option<FileEdit> {
        let mut edit = self.edit.filter(|_| self.is_changed)?;
        edit.new_text = ron::ser::to_string_pretty(
            &self.stored,
            ron::ser::PrettyConfig::new().struct_names(true).depth_limit(2),
        )
        .ok()?;
        Some(edit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_of_a_ledger_still_opens() {
        let source =
            Source::new("ledger.ron", include_str!("../../../tests/fixtures/v1/ledger.ron")).unwrap();
        let ledger = Ledger { edit: None, stored: Ledger::parse(&source).unwrap(), is_changed: false };
        assert_eq!(ledger.base("player.jump"), Some(&Value::Float(400.0)));
        assert_eq!(ledger.base("dash.Free"), Some(&Value::Int(1)));
    }
}
