//! The names in a built-in mechanic's scene of version 1. Those in a game's scene need no migration.

use super::{PresetNames, Standing, View};
use crate::cvar::{CVarId, Registry, Value};
use crate::preset::entries::read_entries;
use crate::text::{FileError, Source};
use std::collections::BTreeMap;

/// Refuses the `values` that version 1 refused: those that are sound neither as a preset of the built-in
/// CVars alone, nor as one of all in `registry`.
pub(crate) fn check_scene_values(source: &Source, registry: &Registry) -> Result<(), FileError> {
    let warnings_in = |registry| {
        read_entries(source, registry, &PresetNames::of(source, registry)).map(|entries| entries.warnings)
    };
    if warnings_in(registry.stock())?.is_empty() {
        return Ok(());
    }
    warnings_in(registry)?.into_iter().next().map_or(Ok(()), Err)
}

/// Whether version 1 took this for the name of a timed edit. It refused a scene with any other.
pub(crate) fn is_name_of_edit(name: &str, registry: &Registry) -> bool {
    View { registry: registry.stock() }.find(name).is_some() || registry.find_own(name).is_some()
}

/// Gives full names to the `values` of a scene whose mechanic reads the CVars `in_use`.
///
/// Takes out and returns the lines that had no effect: those that reached no CVar, that their CVar could
/// not hold, or that another line overrode.
pub(crate) fn spell_out_scene_values(
    values: &mut BTreeMap<String, Value>,
    registry: &Registry,
    in_use: &[CVarId],
) -> BTreeMap<String, Value> {
    let stock = registry.stock();
    let mut passed_over = std::mem::take(values);
    // Of two lines for one CVar, the later in the order of their names stood.
    for (name, value) in passed_over.clone().into_iter().rev() {
        if let Some(full_name) = full_name_in_scene(&name, &value, registry, in_use)
            && stock.find_exact(&full_name).is_none_or(|id| stock.get(id).validate(value.clone()).is_ok())
            && !values.contains_key(&full_name)
        {
            values.insert(full_name, value);
            passed_over.remove(&name);
        }
    }
    passed_over
}

/// The full name for a value or a timed edit of a scene whose mechanic reads the CVars `in_use`.
///
/// There is none for a line that did not reach the mechanic, and might in version 2.
pub(crate) fn full_name_in_scene(
    name: &str,
    value: &Value,
    registry: &Registry,
    in_use: &[CVarId],
) -> Option<String> {
    let stock = View { registry: registry.stock() };
    let added = stock.with_short_name(name, Standing::Added).into_iter().find(|id| in_use.contains(id));
    let Some(id) = added.or_else(|| stock.find(name)) else {
        let is_users_alone = registry.find_own(name).is_some() && registry.stock().find_exact(name).is_none();
        return is_users_alone.then(|| name.to_owned());
    };
    let fits = |id| registry.get(id).validate(value.clone()).is_ok();
    // The value was checked against the original CVar of its short name, and passed over if it fitted only that.
    let is_passed_over = !fits(id) && stock.original(name).is_some_and(fits);
    (!is_passed_over).then(|| stock.full_name(id))
}
