//! The names in a schema of version 1.
//!
//! A name that meant nothing was an error, so no stored file has one. It is passed on as it is.

use super::{Standing, View};
use crate::cvar::{CVarId, Registry};
use crate::preset::schema::Entry;

/// An entry as version 2 writes it. One that gave an original CVar an engine name and no other unit only
/// renamed it, whatever its default.
pub(in crate::preset) fn upgraded_entry(mut entry: Entry, registry: &Registry) -> Entry {
    let view = View { registry };
    if let Some(id) = view.exact(&entry.name)
        && view.standing(id) == Standing::Original
        && entry.engine_name.is_some()
        && registry.get(id).has_unit(&entry.unit)
    {
        entry.default = None;
    }
    entry
}

/// The full name for a key of `defaults`, which is always a built-in CVar's.
pub(in crate::preset) fn full_name_in_defaults(name: &str, registry: &Registry) -> String {
    let stock = View { registry: registry.stock() };
    stock.find(name).map_or_else(|| name.to_owned(), |id| stock.full_name(id))
}

/// The full name for a key of `engine_names`, where a short name is first an original CVar's.
pub(in crate::preset) fn full_name_in_engine_names(name: &str, registry: &Registry) -> String {
    let view = View { registry };
    let id = view.original(name).or_else(|| view.find(name));
    id.map_or_else(|| name.to_owned(), |id| view.full_name(id))
}

/// Frees the engine name that `id` is about to be given, if an added CVar was given it first.
pub(in crate::preset) fn free_engine_name(engine_name: &str, id: CVarId, registry: &mut Registry) {
    if let Some(owner) = registry.find_exact(engine_name)
        && owner != id
        && (View { registry }).standing(owner) == Standing::Added
        && registry.stock().find_exact(engine_name) != Some(owner)
    {
        registry.withdraw(engine_name);
    }
}
