//! What an import has learnt of an Unreal project, kept in the schema so that values can go back.

use crate::cvar::Value;
use crate::text::{Source, link_from, quoted};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The place in an ini file that a value came from.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct IniPlace {
    /// The file's name, with no folder.
    pub file: String,
    /// Empty above any section.
    pub section: String,
    /// What stands before the `=`.
    pub key: String,
    /// What the line said when it was last imported or written.
    #[serde(default)]
    pub value: Option<Value>,
}

impl IniPlace {
    pub(super) fn to_ron(&self) -> String {
        let [file, section, key] = [&self.file, &self.section, &self.key].map(|text| quoted(text));
        let value =
            self.value.as_ref().map(|value| format!(", value: {}", value.to_ron())).unwrap_or_default();
        format!("(file: {file}, section: {section}, key: {key}{value})")
    }
}

/// A schema's `unreal` field. CVars are listed under their full names.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct UnrealNotes {
    /// The ini file that was imported, or the Config folder of the project that was.
    pub imported_from: Option<PathBuf>,
    /// The CVars that are declared `ECVF_Cheat`.
    pub cheats: BTreeSet<String>,
    pub places: BTreeMap<String, IniPlace>,
}

impl UnrealNotes {
    /// Takes in the notes of a farther layer's schema, where these say nothing.
    pub(super) fn add_farther(&mut self, farther: Self, schema: &Source) {
        let located = farther.imported_from.and_then(|named| schema.locate(&named.to_string_lossy()));
        self.imported_from = self.imported_from.take().or(located);
        self.cheats.extend(farther.cheats);
        for (name, place) in farther.places {
            self.places.entry(name).or_insert(place);
        }
    }

    /// The field as a schema in `folder` has it, or nothing if there is nothing to note.
    pub fn to_ron(&self, folder: &Path) -> String {
        let mut lines = Vec::new();
        if let Some(source) = &self.imported_from {
            lines.push(format!("imported_from: {},", quoted(&link_from(folder, source))));
        }
        if !self.cheats.is_empty() {
            let names: Vec<_> = self.cheats.iter().map(|name| quoted(name)).collect();
            lines.push(format!("cheats: [{}],", names.join(", ")));
        }
        if !self.places.is_empty() {
            lines.push("places: {".into());
            lines.extend(
                self.places.iter().map(|(name, place)| format!("    {}: {},", quoted(name), place.to_ron())),
            );
            lines.push("},".into());
        }
        let body: String = lines.iter().map(|line| format!("        {line}\n")).collect();
        if body.is_empty() { body } else { format!("    unreal: (\n{body}    ),\n") }
    }
}
