//! The names in a preset of version 1, and saving one.

use super::{Standing, View};
use crate::cvar::{CVarId, Meaning, Registry, Value};
use crate::preset::entries::{Names, cvars_named, name_of, nodes_of, written_values};
use crate::text::splice::Splice;
use crate::text::{FileError, Node, Source, Version, quoted};
use std::collections::{BTreeMap, BTreeSet};

/// What the names in the `values` of one file mean. That depends on the values, and on the other names.
pub(in crate::preset) struct PresetNames<'a> {
    view: View<'a>,
    /// What the file gives under each name.
    values: BTreeMap<String, Value>,
    /// The CVars that the file gives by their full names.
    spelled_out: BTreeSet<CVarId>,
}

impl<'a> PresetNames<'a> {
    pub fn of(source: &Source, registry: &'a Registry) -> Self {
        let view = View { registry };
        let values: BTreeMap<_, _> = written_values(source).collect();
        let spelled_out = values.keys().filter_map(|name| view.exact(name)).collect();
        Self { view, values, spelled_out }
    }

    /// Why a CVar cannot hold what the file gives under `name`, if it cannot.
    fn misfit(&self, id: CVarId, name: &str) -> Option<String> {
        self.view.registry.get(id).validate(self.values.get(name)?.clone()).err()
    }

    fn find(&self, name: &str) -> Option<CVarId> {
        let original = self.view.original(name);
        let Some(found) = self.view.find(name) else { return original };
        let fits = self.misfit(found, name).is_none();
        if fits && !self.spelled_out.contains(&found) {
            return Some(found);
        }
        // No game had curves before the added CVars came.
        let is_curve = matches!(self.values.get(name), Some(Value::Curve(_)));
        let is_for_a_game = !fits && !is_curve && self.view.standing(found) == Standing::Added;
        original.or((!is_for_a_game).then_some(found))
    }
}

impl Names for PresetNames<'_> {
    fn meaning(&self, name: &str) -> Meaning {
        self.find(name).map_or(Meaning::Unknown, Meaning::One)
    }

    fn why_unknown(&self, name: &str) -> String {
        if let Some(misfit) = self.view.find(name).and_then(|id| self.misfit(id, name)) {
            return misfit;
        }
        match self.view.registry.resolve(name) {
            Ok(id) => format!("{} needs `version: {}`", self.view.full_name(id), Version::Two),
            Err(cause) => cause,
        }
    }

    fn doubt(&self, name: &str) -> Option<String> {
        let original = self.view.original(name)?;
        let users = *self.view.with_short_name(name, Standing::Own).first()?;
        let taken = self.find(name)?;
        let other = if taken == original { users } else { original };
        Some(format!(
            "`{name}` is read as {}, not {}; write the full name",
            self.view.full_name(taken),
            self.view.full_name(other)
        ))
    }
}

/// Refuses a line that was kept for a game, if one of the CVars `in_use` has its very name and cannot hold it.
///
/// A short name is a common word, so it is no sign that the line is meant for that CVar.
pub(in crate::preset) fn refuse_misfits(
    source: &Source,
    registry: &Registry,
    in_use: &[CVarId],
) -> Result<(), FileError> {
    let names = PresetNames::of(source, registry);
    for node in nodes_of(source) {
        if let Ok(name) = name_of(source, node)
            && let Some(id) = names.view.exact(&name)
            && in_use.contains(&id)
            && let Some(cause) = names.misfit(id, &name)
        {
            return Err(source.error_at(node.start(), cause));
        }
    }
    Ok(())
}

/// The changes that keep the meaning of a preset's names when it is saved with these `values`.
///
/// The file stays of version 1, unless it must hold a CVar that version 1 has no name for.
pub(in crate::preset) fn splices_for_saving(
    source: &Source,
    registry: &Registry,
    values: &BTreeMap<CVarId, Value>,
) -> Result<Vec<Splice>, FileError> {
    let names = PresetNames::of(source, registry);
    let view = names.view;
    let named = cvars_named(source, &names);
    let needs_line = |id: CVarId| values.contains_key(&id) && !named.contains(&id);
    let newer = values.keys().find(|id| view.standing(**id) == Standing::Newer);
    let mut splices = Vec::new();
    for node in nodes_of(source) {
        let Ok(name) = name_of(source, node) else { continue };
        if let Some(id) = names.find(&name) {
            // A doubtful name depends on the other lines, and those may be changing.
            let is_at_risk = newer.is_some() || names.doubt(&name).is_some();
            if is_at_risk && values.contains_key(&id) && view.exact(&name).is_none() {
                splices.extend(respelling(node, &view.full_name(id)));
            }
        } else if let Some(newer) = newer {
            let is_replaced = registry.find_exact(&name).is_some_and(needs_line);
            if !is_replaced && registry.meaning(&name, &[]) != Meaning::Unknown {
                let cause = format!(
                    "{} needs version {}, where `{name}` would mean something else; \
                     declare `{name}` in a schema, or remove it",
                    view.full_name(*newer),
                    Version::Two
                );
                return Err(source.error_at(node.start(), cause));
            }
        }
    }
    if let Some(newer) = newer {
        refuse_engine_names_given_twice(source, view, *newer)?;
        splices.extend(header_upgrade(source, registry));
    }
    Ok(splices)
}

/// Refuses the upgrade that `newer` needs if the preset has an engine name that two CVars were given.
fn refuse_engine_names_given_twice(source: &Source, view: View, newer: CVarId) -> Result<(), FileError> {
    for node in engine_name_nodes(source) {
        let engine_name: String = ron::from_str(source.text_of(node)).unwrap_or_default();
        if view.registry.was_withdrawn(&engine_name) {
            let cause = format!(
                "{} needs version {}, where two CVars cannot be called `{engine_name}`; remove one",
                view.full_name(newer),
                Version::Two
            );
            return Err(source.error_at(node.start(), cause));
        }
    }
    Ok(())
}

fn engine_name_nodes(source: &Source) -> &[Node] {
    source.field("engine_names").map_or(&[], |map| &map.children)
}

/// The changes that make all of a preset but its `values` of version 2.
fn header_upgrade(source: &Source, registry: &Registry) -> Vec<Splice> {
    let mut splices = Vec::new();
    if let Some(version) = source.field("version") {
        splices.push((version.span.clone(), Version::Two.to_string()));
    }
    for node in engine_name_nodes(source) {
        if let Ok(name) = name_of(source, node) {
            splices.extend(respelling(node, &super::full_name_in_engine_names(&name, registry)));
        }
    }
    splices
}

fn respelling(entry: &Node, full_name: &str) -> Option<Splice> {
    Some((entry.key.clone()?, quoted(full_name)))
}
