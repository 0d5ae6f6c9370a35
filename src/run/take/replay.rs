//! Replaying a take under the user's values, and which value wins.
//!
//! What the user sees is what is played: from the moment's start if there is one, and else from 0 s. The exception is
//! a CVar that was changed while playing. Its edits are played for as long as it has the value that they end on.

use super::Take;
use crate::cvar::{CVarId, Origin, Registry, Value, Values};
use crate::record::OwnMetric;
use crate::run::{Plan, Scene};
use crate::scene::SceneActor;
use std::collections::{BTreeMap, BTreeSet};

impl Take {
    /// The scene that replays this take under a preset's values, and the values to plan that with.
    pub fn replayed(&self, scene: &Scene, values: Values) -> (Scene, Values) {
        let registry = values.registry().clone();
        if let Some(moment) = self.moment.filter(|moment| scene.takes_edits() && moment.from_sec > 0.0) {
            let mut played = self.with_lead_in(scene, &registry);
            played.keep_to(moment);
            played.edits.retain(|edit| edit.at_sec < moment.from_sec);
            return (played, values);
        }
        let mut seen = values.clone();
        seen.layer(&Origin::Scene, scene.start_values(&registry));
        let last_edits: BTreeMap<_, _> = self.edits.iter().map(|edit| (&edit.name, &edit.value)).collect();
        let has_moved_on = |(name, last): &(&String, &Value)| {
            // A take that lacks its own values has only its edits to say how it was played.
            let can_move_on = |id: &CVarId| values.is_set(*id) || self.own_values.contains_key(*name);
            scene.find_cvar(&registry, name).filter(can_move_on).is_some_and(|id| seen.get(id) != *last)
        };
        let replaced: BTreeSet<_> =
            last_edits.into_iter().filter(has_moved_on).map(|(name, _)| name).collect();
        let mut take = self.clone();
        take.edits.retain(|edit| !replaced.contains(&edit.name));
        take.start_values.retain(|name, _| !replaced.contains(name));
        let mut played = take.in_scene(scene, &registry);
        self.moment.into_iter().for_each(|moment| played.keep_to(moment));
        (played, take.releasing(values))
    }

    /// The plan that replays this take in a scene just as it was played, where it was taken over from `origin`.
    pub fn plan_as_played(&self, origin: &Plan, scene: &Scene) -> Result<Plan, String> {
        let mut scene = self.in_scene(scene, origin.values.registry());
        scene.measure_from_sec = origin.scene.measure_from_sec;
        let values = self.releasing(origin.start_values());
        Ok(Plan { ticks: self.ticks, ..Plan::new(scene.into(), values, Some(self.hz))? })
    }

    /// Returns `values` without the CVars that the take edits, so that its edits decide them.
    fn releasing(&self, mut values: Values) -> Values {
        let registry = values.registry().clone();
        for name in self.start_values.keys() {
            if let Some(id) = registry.stock().find_exact(name).or_else(|| registry.find_own(name)) {
                values.unset(id);
            }
        }
        values
    }

    /// As [`Self::in_scene`], where the values that this take was played with are the scene's lead-in.
    pub fn with_lead_in(&self, scene: &Scene, registry: &Registry) -> Scene {
        let of_scene: BTreeMap<_, _> = scene.start_values(registry).collect();
        let differing = |(name, own): (&String, &Value)| {
            let id = registry.find_exact(name)?;
            let usual = of_scene.get(&id).unwrap_or(&registry.get(id).default);
            Some((name.clone(), registry.get(id).validate(own.clone()).ok().filter(|own| own != usual)?))
        };
        let mut played = self.in_scene(scene, registry);
        played.values.clone_from(&scene.values);
        played.lead_in_values =
            self.own_values.iter().filter_map(differing).chain(self.start_values.clone()).collect();
        played
    }

    /// The scene with all of this take for its script, and with its edits.
    pub fn in_scene(&self, scene: &Scene, registry: &Registry) -> Scene {
        let is_replaced = |name: &str| {
            scene
                .find_cvar(registry, name)
                .is_some_and(|id| self.start_values.contains_key(&registry.get(id).name))
        };
        let mut scene = scene.clone();
        scene.values.retain(|name, _| !is_replaced(name));
        scene.values.extend(self.start_values.clone());
        scene.lead_in_values.clear();
        scene.duration_sec = self.duration_sec();
        (scene.tune_from_sec, scene.measure_from_sec) = (None, None);
        scene.expect.retain(|old| self.expect.iter().all(|own| own.subject() != old.subject()));
        scene.expect.extend(self.expect.iter().cloned());
        let is_lost = |own: &&OwnMetric| scene.metrics.iter().all(|other| other.name != own.name);
        let lost: Vec<_> = self.metrics.iter().filter(is_lost).cloned().collect();
        scene.metrics.extend(lost);
        scene.input = self.input.clone();
        scene.edits = self.edits.clone();
        scene.notes = self.notes.clone();
        scene.drop_unknown_controls();
        scene.add_allowances(self.allow.iter().copied());
        if scene.actor.game().is_some_and(|game| game.syntax.has_user_folder) {
            scene.user_files = self.user_files.clone().or(scene.user_files);
        }
        scene
    }
}

/// A preset's values, less those that a scene's timed edits end on.
///
/// A preset overrides a scene's timed edits. But an edit made while playing also stays in the
/// preset, so a preset that holds the last edit's value lets the edits play as they were made, unless a moment is being tuned.
pub(crate) fn released(scene: &Scene, mut values: Values) -> Values {
    if scene.tune_from_sec.is_some_and(|sec| sec > 0.0) {
        return values;
    }
    let last_edits: BTreeMap<_, _> = scene.timed_values(values.registry()).map(|(_, edit)| edit).collect();
    for (id, last) in last_edits {
        if *values.get(id) == last {
            values.unset(id);
        }
    }
    values
}
