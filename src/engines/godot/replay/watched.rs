//! Seeing whether the running game holds the values that its files give it.

use crate::engines::godot::changes::Named;
use crate::engines::godot::{GodotProject, Rank};
use crate::record::Doubt;
use crate::scene::GameInfo;
use crate::text::rounded;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, HashSet};

/// The most values that one run looks at.
pub(super) const MAX_WATCHED: usize = 400;

/// What properties.gd is to look at, by the file that holds each: the values that are set, and the player's and
/// the camera's.
pub(super) fn watched_values(project: &GodotProject, info: &GameInfo, set: &[Named]) -> Json {
    let set_sites: HashSet<_> =
        set.iter().flat_map(|(_, tunable, _)| tunable.with_others()).map(|own| &own.site).collect();
    // A value that is set by another of its names is not at its default.
    let set_holders: Vec<_> =
        set.iter().flat_map(|(_, tunable, _)| tunable.with_others()).map(|own| &own.holder).collect();
    let near = project.tunables.iter().take_while(|tunable| tunable.rank <= Rank::Camera);
    let unset =
        near.filter(|own| !set_sites.contains(&own.site) && !set_holders.contains(&&own.holder)).map(|own| {
            let usual = &own.cvar.name;
            (&**info.renamed.get(usual).unwrap_or(usual), own, own.cvar.default.clone())
        });
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for (name, tunable, value) in set.iter().cloned().chain(unset).take(MAX_WATCHED) {
        let holder = &tunable.holder;
        if let Some(number) = tunable.held_number(&value).filter(|_| !holder.file.is_empty()) {
            let watched = json!({"name": name, "node": holder.node, "steps": holder.steps, "value": number});
            by_file.entry(&holder.file).or_default().push(watched);
        }
    }
    json!(by_file)
}

/// What to say of a CVar that the game was seen to hold another number for.
pub(super) fn overwritten(project: &GodotProject, name: String, held: f64) -> Doubt {
    let tunable = project.value_named(&name).ok();
    let shown = match tunable {
        Some(own) if own.cvar.default.number().is_none() => (held != 0.0).to_string(),
        Some(own) if own.holder.is_in_radians => rounded(held.to_degrees(), 4),
        _ => rounded(held, 4),
    };
    let sources = &project.sources;
    let property = tunable.and_then(|own| own.holder.steps.first()).map_or("", |name| name);
    let cause = match (
        tunable.map_or(&[][..], |own| &own.setters),
        &sources.setters.of_any_owner(sources, property)[..],
    ) {
        ([], []) => " as it runs".into(),
        ([], lines) => format!(", perhaps at {}", lines.join(" or ")),
        (lines, _) => format!(", at {}", lines.join(" or ")),
    };
    Doubt { cvar: name, detail: format!("the game makes it {shown}{cause}") }
}
