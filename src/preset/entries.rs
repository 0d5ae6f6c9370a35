//! The `values: { "Name": value }` map that presets and scenes share.

use super::{Preset, v1};
use crate::cvar::{CVarId, Meaning, Registry, Value};
use crate::text::{FileError, Node, Source, Version};
use std::collections::{BTreeMap, BTreeSet};

/// Each warning costs a search for the nearest name, and nobody reads more than this.
const MAX_WARNINGS: usize = 20;

/// The values that one file sets.
#[derive(Default)]
pub(crate) struct Entries {
    pub known: BTreeMap<CVarId, Value>,
    /// One for each name that no CVar answers to, or that is in doubt.
    pub warnings: Vec<FileError>,
}

/// What the names in one file mean.
pub(crate) trait Names {
    fn meaning(&self, name: &str) -> Meaning;

    /// What to tell the user of a name that means nothing.
    fn why_unknown(&self, name: &str) -> String;

    /// A warning for a name that may not mean what the user thinks.
    fn doubt(&self, _name: &str) -> Option<String> {
        None
    }
}

/// A preset serves any scene, so no CVar is in use as its names are read.
impl Names for &Registry {
    fn meaning(&self, name: &str) -> Meaning {
        Registry::meaning(self, name, &[])
    }

    fn why_unknown(&self, name: &str) -> String {
        self.unknown(name)
    }
}

/// What the names in a preset mean.
pub(super) fn names_in<'a>(preset: &Source, registry: &'a Registry) -> Box<dyn Names + 'a> {
    match preset.version() {
        Version::One => Box::new(v1::PresetNames::of(preset, registry)),
        Version::Two => Box::new(registry),
    }
}

/// The CVars that have a line in a file's `values`.
pub(super) fn cvars_named(source: &Source, names: &dyn Names) -> BTreeSet<CVarId> {
    written_values(source).filter_map(|(name, _)| names.meaning(&name).id()).collect()
}

/// Refuses `values` that are not written as a map of names to values, whatever the names mean.
pub(crate) fn check_shape(source: &Source) -> Result<(), FileError> {
    let empty = Registry::default();
    read_entries(source, &empty, &&empty).map(drop)
}

/// Reads a file's `values`. An unknown name is a warning, and any other fault is an error.
pub(crate) fn read_entries(
    source: &Source,
    registry: &Registry,
    names: &dyn Names,
) -> Result<Entries, FileError> {
    if let Some(map) = source.field("values")
        && !source.text_of(map).starts_with('{')
    {
        let cause = "`values` must be a map: { \"Name\": value }";
        return Err(source.error_at(map.span.start, cause));
    }
    let mut entries = Entries::default();
    let mut first_offsets = BTreeMap::new();
    let mut unknown_count = 0;
    for node in nodes_of(source) {
        let fail = |cause: String| source.error_at(node.start(), cause);
        let name = name_of(source, node).map_err(fail)?;
        let value = Value::read(source, node, &name)?;
        let id = match names.meaning(&name) {
            Meaning::One(id) => id,
            Meaning::Several(candidates) => return Err(fail(registry.ambiguous(&name, &candidates))),
            Meaning::Unknown => {
                unknown_count += 1;
                if unknown_count <= MAX_WARNINGS {
                    entries.warnings.push(fail(names.why_unknown(&name)));
                }
                continue;
            }
        };
        if entries.warnings.len() < MAX_WARNINGS {
            entries.warnings.extend(names.doubt(&name).map(fail));
        }
        let cvar = registry.get(id);
        if let Some(first) = first_offsets.insert(id, node.start()) {
            let line = source.error_at(first, "").line().unwrap_or(1);
            return Err(fail(format!("{} is given twice; first on line {line}", cvar.name)));
        }
        let at_fault = cvar.key_past_limits(&value).and_then(|key| node.children.get(key)).unwrap_or(node);
        let value = cvar.validate(value).map_err(|cause| source.error_at(at_fault.span.start, cause))?;
        entries.known.insert(id, value);
    }
    if unknown_count > MAX_WARNINGS {
        let cause = format!("{} more unknown names", unknown_count - MAX_WARNINGS);
        entries.warnings.push(FileError::new(&source.label, cause));
    }
    Ok(entries)
}

impl Preset {
    /// Refuses a value that one of the CVars `in_use` cannot hold. Only a layer of version 1 opens with one.
    pub(crate) fn refuse_misfits(&self, in_use: &[CVarId]) -> Result<(), FileError> {
        for layer in self.parents.iter().chain([&self.source]) {
            if layer.version() == Version::One {
                v1::refuse_misfits(layer, self.registry(), in_use)?;
            }
        }
        Ok(())
    }

    /// What it and the presets that it extends set under names that no CVar answers to.
    pub(crate) fn unknown_entries(&self) -> BTreeMap<String, Value> {
        let mut unknown = BTreeMap::new();
        for source in self.parents.iter().chain([&self.source]) {
            let names = names_in(source, self.registry());
            unknown
                .extend(written_values(source).filter(|(name, _)| names.meaning(name) == Meaning::Unknown));
        }
        unknown
    }
}

/// The entries of a file's `values`.
pub(super) fn nodes_of(source: &Source) -> &[Node] {
    source.field("values").map_or(&[], |map| &map.children)
}

/// Each name and value as the file writes it. An entry that cannot be read is left out.
pub(super) fn written_values(source: &Source) -> impl Iterator<Item = (String, Value)> {
    nodes_of(source).iter().filter_map(|node| {
        let name = name_of(source, node).ok()?;
        let value = Value::from_ron(source.text_of(node)).ok()?;
        Some((name, value))
    })
}

/// The name of one entry of a map.
pub(super) fn name_of(source: &Source, entry: &Node) -> Result<String, String> {
    let Some(key) = entry.key.clone() else {
        let is_digits = source.text_of(entry).starts_with(|c: char| c.is_ascii_digit());
        return Err(match is_digits {
            true => "a comma ends a value; write decimals with a point, as in 0.35".into(),
            false => "expected `\"Name\": value`".into(),
        });
    };
    let key = &source.text[key];
    ron::from_str(key).map_err(|_| {
        let key = crate::text::excerpt(key);
        format!("a name needs double quotes; write `\"{key}\"`")
    })
}
