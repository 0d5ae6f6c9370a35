//! Sending the values of properties back to the C++ that gives their defaults.

use super::project::{project_folder, property_places};
use crate::cvar::Declaration;
use crate::engines::source;
use crate::engines::write_back::{Merge, Proposal, Request, refusal};
use crate::preset::UnrealNotes;
use std::path::Path;

/// Whether a CVar is a property that no ini file sets, so that its value is the one in C++.
pub(in crate::engines) fn is_set_in_cpp(cvar: &Declaration, notes: &UnrealNotes) -> bool {
    cvar.is_unreal_property() && !notes.places.contains_key(&cvar.name)
}

/// The warning for such a CVar where only an ini file is written.
pub(in crate::engines) fn left_to_cpp(name: &str) -> String {
    format!("{name} is left out: it is set in C++, so write it back into the project's folder")
}

/// Works out the new text of each C++ file of the project that `into` is, or is the Config folder of.
pub(super) fn propose(
    into: &Path,
    notes: &UnrealNotes,
    request: &Request,
    merge: &mut Merge,
) -> Result<Proposal, String> {
    let values = request.values;
    let wanted: Vec<_> = values
        .registry()
        .iter()
        .filter(|(id, cvar)| values.is_set(*id) && is_set_in_cpp(cvar, notes))
        .collect();
    let folder = project_folder(into).filter(|_| !wanted.is_empty());
    let Some(folder) = folder.and_then(|folder| dunce::canonicalize(folder).ok()) else {
        let warnings = wanted.iter().map(|(_, cvar)| left_to_cpp(&cvar.name)).collect();
        return Ok(Proposal { warnings, ..Proposal::default() });
    };
    let top = folder.parent().filter(|_| folder.ends_with("Config")).unwrap_or(&folder);
    // A constructor may have begun to set a property since the import, and its header then no longer counts.
    let mut places = property_places(top)?;
    let mut placed = Vec::new();
    let mut refusals = Vec::new();
    for (id, cvar) in wanted {
        match places.remove(&cvar.name) {
            Some(place) => placed.push((id, place)),
            None => refusals.push(format!("{}: its C++ gives {} no literal now", top.display(), cvar.name)),
        }
    }
    if !refusals.is_empty() {
        return Err(refusal(&refusals));
    }
    source::propose_at(top, placed, request, merge)
}
