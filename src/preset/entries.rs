//! The `values: { "Name": value }` map that presets and scenes share.

use crate::cvar::{CVarId, Registry, Value};
use crate::text::{FileError, Node, Source};
use std::collections::{BTreeMap, BTreeSet};

/// Each warning costs a search for the nearest name, and nobody reads more than this.
const MAX_WARNINGS: usize = 20;

#[derive(Default)]
pub(crate) struct Entries {
    pub known: BTreeMap<CVarId, Value>,
    /// One for each name that no CVar answers to.
    pub warnings: Vec<FileError>,
    /// The values that a later built-in CVar of that very name cannot hold. Each is among the warnings too.
    pub misfits: BTreeMap<CVarId, FileError>,
}

/// What the names in one file mean.
pub(super) struct Names<'a> {
    registry: &'a Registry,
    /// What the file gives under each name.
    values: BTreeMap<String, Option<Value>>,
    /// The CVars that the file gives by their full names.
    spelled_out: BTreeSet<CVarId>,
}

impl<'a> Names<'a> {
    pub fn of(source: &Source, registry: &'a Registry) -> Self {
        let nodes = source.field("values").into_iter().flat_map(|map| &map.children);
        let entry = |node| Some((name_of(source, node).ok()?, Value::from_ron(source.text_of(node)).ok()));
        let values: BTreeMap<_, _> = nodes.filter_map(entry).collect();
        let spelled_out = values.keys().filter_map(|name| registry.find_exact(name)).collect();
        Self { registry, values, spelled_out }
    }

    /// The built-in CVar that this short name has meant since the first release.
    fn built_in(&self, name: &str) -> Option<CVarId> {
        let first = self.registry.with_short_name(name).first().copied();
        first.filter(|id| self.registry.was_always_built_in(*id) && self.registry.find_exact(name).is_none())
    }

    /// A short name stays the built-in CVar's where the file cannot mean one of the user's own by it.
    pub fn find(&self, name: &str) -> Option<CVarId> {
        let found = self.registry.find(name);
        let value = self.values.get(name).cloned().flatten();
        let can_hold =
            |id: &CVarId| value.clone().is_some_and(|value| self.registry.get(*id).validate(value).is_ok());
        // The file may be from before this name and curves were ours, and must still open.
        let is_newcomer = |id: &CVarId| {
            self.registry.is_built_in(*id)
                && !self.registry.was_always_built_in(*id)
                && !matches!(value, Some(Value::Curve(_)))
        };
        let fitting = found.filter(|id| !self.spelled_out.contains(id) && can_hold(id));
        fitting.or(self.built_in(name)).or(found.filter(|id| can_hold(id) || !is_newcomer(id)))
    }

    /// A warning where a short name fits both a built-in CVar and one of the user's.
    pub fn doubt(&self, name: &str, taken: CVarId) -> Option<String> {
        let built_in = self.built_in(name)?;
        let own = self.registry.with_short_name(name).iter().find(|id| !self.registry.is_built_in(**id))?;
        let [taken, other] =
            [taken, if taken == built_in { *own } else { built_in }].map(|id| &self.registry.get(id).name);
        Some(format!("`{name}` is read as {taken}, not {other}; write the full name"))
    }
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
    let (mut unknown_count, names) = (0, Names::of(source, registry));
    for node in &map.children {
        let fail = |cause: String| source.error_at(node.start(), cause);
        let name = name_of(source, node).map_err(fail)?;
        let value = Value::read(source, node, &name)?;
        let Some(id) = names.find(&name) else {
            unknown_count += 1;
            let misfit = |id| Some((id, fail(registry.get(id).validate(value.clone()).err()?)));
            entries.misfits.extend(registry.find_exact(&name).and_then(misfit));
            if unknown_count <= MAX_WARNINGS {
                let unfit = registry.resolve(&name).and_then(|id| registry.get(id).validate(value));
                entries.warnings.extend(unfit.err().map(fail));
            }
            continue;
        };
        let cvar = registry.get(id);
        entries
            .warnings
            .extend(names.doubt(&name, id).filter(|_| entries.warnings.len() < MAX_WARNINGS).map(fail));
        if let Some(first) = first_offsets.insert(id, node.start()) {
            let line = source.error_at(first, "").line().unwrap_or(1);
            return Err(fail(format!("{} is given twice; first on line {line}", cvar.name)));
        }
        let at_fault = cvar.key_past_limits(&value).and_then(|key| node.children.get(key)).unwrap_or(node);
        entries
            .known
            .insert(id, cvar.validate(value).map_err(|cause| source.error_at(at_fault.span.start, cause))?);
    }
    if unknown_count > MAX_WARNINGS {
        let cause = format!("{} more unknown names", unknown_count - MAX_WARNINGS);
        entries.warnings.push(FileError::new(&source.label, cause));
    }
    Ok(entries)
}

impl super::Preset {
    /// Refuses a value that one of the CVars `in_use` cannot hold. Until then it may be meant for a game.
    pub(crate) fn refuse_misfits(&self, in_use: &[CVarId]) -> Result<(), FileError> {
        in_use.iter().find_map(|id| self.misfits.get(id).cloned()).map_or(Ok(()), Err)
    }

    /// What it and the presets that it extends set under names that no CVar answers to.
    pub(crate) fn unknown_entries(&self) -> BTreeMap<String, Value> {
        let mut unknown = BTreeMap::new();
        for source in self.parents.iter().chain([&self.source]) {
            let entry =
                |node| Some((name_of(source, node).ok()?, Value::from_ron(source.text_of(node)).ok()?));
            let entries = source.field("values").into_iter().flat_map(|map| &map.children).filter_map(entry);
            let names = Names::of(source, self.registry());
            unknown.extend(entries.filter(|(name, _)| names.find(name).is_none()));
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
