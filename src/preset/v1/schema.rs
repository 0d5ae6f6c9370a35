//! The names in a schema of version 1.
//!
//! A name that meant nothing was an error, so no stored file has one. It is passed on as it is.

use super::{Standing, View};
use crate::cvar::Registry;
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
