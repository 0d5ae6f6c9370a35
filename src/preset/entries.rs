//! The `values: { "Name": value }` map that presets and scenes share.

use crate::cvar::{CVarId, Registry, Value};
use crate::text::{FileError, Node, Source};
use std::collections::BTreeMap;

/// Each warning costs a search for the nearest name, and nobody reads more than this.
const MAX_WARNINGS: usize = 20;

#[derive(Default)]
pub(crate) struct Entries {
    pub known: BTreeMap<CVarId, Value>,
    /// One for each name that no CVar answers to.
    pub warnings: Vec<FileError>,
}

pub(crate) fn read_entries(source: &Source, registry: &Registry) -> Result<Entries, FileError> {
    let mut entries = Entries::default();
    let Some(map) = source.field("values") else {
        return Ok(entries);
    };
    if !source.text_of(map).starts_with('{') {
        let cause = "`values` must be a map: { \"Name\": value }";
        return Err(source.error_at(map.span.start, cause));
    }
    let mut first_offsets = BTreeMap::new();
    let mut unknown_count = 0;
    for node in &map.children {
        let fail = |cause: String| source.error_at(node.start(), cause);
        let name = name_of(source, node).map_err(fail)?;
        let bad_value = |cause: String| source.error_at(node.span.start, cause);
        let value = Value::from_ron(source.text_of(node));
        let value = value.map_err(|cause| bad_value(format!("{name}: {cause}")))?;
        let Some(id) = registry.find(&name) else {
            unknown_count += 1;
            if unknown_count <= MAX_WARNINGS {
                entries.warnings.extend(registry.resolve(&name).err().map(fail));
            }
            continue;
        };
        let cvar = registry.get(id);
        if let Some(first) = first_offsets.insert(id, node.start()) {
            let line = source.error_at(first, "").line().unwrap_or(1);
            return Err(fail(format!("{} is given twice; first on line {line}", cvar.name)));
        }
        entries.known.insert(id, cvar.validate(value).map_err(bad_value)?);
    }
    if unknown_count > MAX_WARNINGS {
        let cause = format!("{} more unknown names", unknown_count - MAX_WARNINGS);
        entries.warnings.push(FileError::new(&source.label, cause));
    }
    Ok(entries)
}

impl super::Preset {
    /// What it and the presets that it extends set under names that no CVar answers to.
    pub(crate) fn unknown_entries(&self) -> BTreeMap<String, Value> {
        let mut unknown = BTreeMap::new();
        for source in self.parents.iter().chain([&self.source]) {
            let entry =
                |node| Some((name_of(source, node).ok()?, Value::from_ron(source.text_of(node)).ok()?));
            let entries = source.field("values").into_iter().flat_map(|map| &map.children).filter_map(entry);
            unknown.extend(entries.filter(|(name, _)| self.registry().find(name).is_none()));
        }
        unknown
    }
}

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
