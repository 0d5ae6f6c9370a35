//! Giving a project's values their names, so that each name that a user has stored keeps its meaning.

use super::find::Found;
use super::known_names::known_names;
use super::property::{as_name, is_property_name};
use super::{GodotProject, Rank, Tunable};
use crate::cvar::{Declaration, Value};
use crate::engines::StoredNames;
use crate::record::report::player_metrics;
use crate::scene::{GameInfo, Heading, SceneActor};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Which value each name in use means.
pub(crate) struct Naming<'p> {
    project: &'p GodotProject,
    /// Each name as it was stored, with its value or why it has none. The key is the name in lower case.
    meanings: BTreeMap<String, (String, Result<&'p Tunable, String>)>,
    /// The names, in lower case, that are set to what the project last had. It does no harm if one has gone.
    untuned: HashSet<String>,
}

impl<'p> Naming<'p> {
    pub fn of(project: &'p GodotProject, stored: StoredNames) -> Self {
        let mut naming = Self { project, meanings: BTreeMap::new(), untuned: HashSet::new() };
        let StoredNames { preset, values, scene, typed } = stored;
        let registry = values.registry();
        let saved_at = preset.oldest_file_time();
        let own_cvars = || registry.iter().filter(|(id, _)| !registry.is_built_in(*id));
        // A CVar that only the last launch declared has promised nothing, so it yields to the others.
        let is_stored = |id| values.is_set(id) || preset.filed_cvar(id).is_some();
        for (id, cvar) in own_cvars().filter(|(id, _)| is_stored(*id)) {
            let is_listed = |other: &Tunable| {
                let long = registry.find_exact(&other.long_name).filter(|long| *long != id);
                long.is_some_and(|long| registry.get(long).anchor.is_empty())
            };
            let found = match cvar.anchor.is_empty() {
                true => project.find_by_schema(cvar, saved_at, is_listed),
                false => project.find(cvar, values.get(id)),
            };
            naming.add(&cvar.name, found);
            if values.is_set(id) && *values.get(id) == cvar.default && !cvar.anchor.is_empty() {
                naming.untuned.insert(cvar.name.to_lowercase());
            }
        }
        for (name, value) in preset.unknown_entries() {
            naming.add(&name, project.find_by_value(&name, &value, saved_at));
        }
        let scene_saved_at = scene.and_then(|scene| scene.actor.game()?.saved_at);
        let edits = scene.iter().flat_map(|scene| &scene.edits).map(|edit| (&edit.name, &edit.value));
        let mut seen = HashSet::new();
        for (name, value) in scene
            .iter()
            .flat_map(|scene| scene.values.iter().chain(&scene.played_with).chain(&scene.lead_in_values))
            .chain(edits)
        {
            if seen.insert(name) {
                naming.add(name, project.find_by_value(name, value, scene_saved_at));
            }
        }
        let is_listed_anew = |name: &str| is_property_name(name) && project.tunable(name).is_some();
        let unstored = own_cvars().filter(|(id, cvar)| !is_stored(*id) && !is_listed_anew(&cvar.name));
        for (id, cvar) in unstored.filter(|(_, cvar)| !cvar.anchor.is_empty()) {
            if let found @ Found::Value(_) = project.find(cvar, values.get(id)) {
                naming.add(&cvar.name, found);
            }
        }
        for name in typed.iter().map(|name| name.trim()) {
            let found = match is_property_name(name) {
                // A key of a curve is named after the curve.
                true if name.rsplit_once(".key").is_some_and(|(_, key)| key.parse::<usize>().is_ok()) => {
                    let (curve, _) = name.rsplit_once(".key").unwrap_or_default();
                    naming.add(curve, project.find_property(curve, ""));
                    Found::Foreign
                }
                true => project.find_property(name, ""),
                false => project.tunable_by_exact_name(name).map_or(Found::Foreign, Found::Value),
            };
            naming.add(name, found);
        }
        naming
    }

    /// Records what a name means, unless it has a meaning already.
    fn add(&mut self, name: &str, found: Found<'p>) {
        let meaning = match found {
            Found::Value(tunable) => Ok(tunable),
            Found::Refused(cause) => Err(cause),
            Found::Foreign => return,
        };
        self.meanings.entry(name.to_lowercase()).or_insert((name.into(), meaning));
    }

    /// The value that a name means, or why it means none.
    pub fn tunable(&self, name: &str) -> Result<&'p Tunable, String> {
        match self.meanings.get(&name.to_lowercase()) {
            Some((_, meaning)) => meaning.clone(),
            None => self.project.value_named(name),
        }
    }

    /// Each value under each name that it goes by. One whose usual name is taken gets its exact name.
    pub fn cvars(&self) -> Vec<(&'p Tunable, Declaration)> {
        let mut stored = HashMap::<_, Vec<_>>::new();
        let mut cvars = Vec::new();
        for (name, meaning) in self.meanings.values() {
            match meaning {
                Ok(tunable) if tunable.rank == Rank::Picked => {
                    cvars.push((*tunable, tunable.cvar_named(name)))
                }
                Ok(tunable) => stored.entry(&*tunable.cvar.name).or_default().push(tunable.cvar_named(name)),
                Err(_) => {}
            }
        }
        for tunable in &self.project.tunables {
            let is_taken = |name: &str| self.meanings.contains_key(&name.to_lowercase());
            let usual = || match is_taken(&tunable.cvar.name) {
                true if is_property_name(&tunable.cvar.name) => {
                    tunable.cvar_named(&as_name(tunable.anchor.exact_name()))
                }
                true => tunable.cvar_named(
                    &Some(self.project.exact_name(tunable))
                        .filter(|name| !is_taken(name))
                        .unwrap_or(tunable.marked_name()),
                ),
                false => tunable.cvar.clone(),
            };
            let named = stored.remove(&*tunable.cvar.name).unwrap_or_else(|| vec![usual()]);
            cvars.extend(named.into_iter().map(|cvar| (tunable, cvar)));
        }
        cvars
    }

    /// Describes the game, with its values under these names.
    pub fn info(&self) -> GameInfo {
        let GodotProject { name, hz, space, .. } = self.project;
        let refusal = |(key, (_, meaning)): (&String, &(String, Result<_, String>))| {
            Some((key.clone(), meaning.clone().err()?)).filter(|_| !self.untuned.contains(key))
        };
        let mut info = GameInfo {
            name: name.clone(),
            hz: *hz,
            abilities: crate::scene::GameAbilities::ALL,
            has_defaults_in_files: true,
            metrics: space.map_or_else(|| super::METRICS.clone(), |space| player_metrics(&[space])),
            actions: self.project.actions().into_iter().map(String::from).collect(),
            sticks: self.project.sticks(),
            names: known_names(self.project),
            refusals: self.meanings.iter().filter_map(refusal).collect(),
            ..GameInfo::default()
        };
        for (tunable, cvar) in self.cvars() {
            let heading = Heading { title: tunable.heading.clone(), is_open: tunable.rank != Rank::Rest };
            info.headings.insert(cvar.name.clone(), heading);
            if cvar.name != tunable.cvar.name && tunable.rank != Rank::Picked {
                info.renamed.insert(tunable.cvar.name.clone(), cvar.name.clone());
            }
            match tunable.rank {
                Rank::BareNumber | Rank::Picked => _ = info.spare_cvars.insert(cvar.name.clone(), cvar),
                _ => info.cvars.push(cvar),
            }
        }
        info
    }
}

impl GodotProject {
    /// Finds the value that a set CVar means. It is `None` if the CVar belongs to another game, or if its
    /// value has gone and it is at its default.
    pub(super) fn tunable_for(&self, cvar: &Declaration, value: &Value) -> Result<Option<&Tunable>, String> {
        match self.find(cvar, value) {
            Found::Value(tunable) => Ok(Some(tunable)),
            Found::Foreign => Ok(None),
            Found::Refused(_) if *value == cvar.default => Ok(None),
            Found::Refused(cause) => Err(cause),
        }
    }
}
