//! A plan as a scene of its own, which is how a take is saved.

use super::{Plan, Scene};
use crate::cvar::{CVarId, Origin};
use crate::scene::{SceneActor, first_tick_from};
use std::collections::BTreeSet;

impl Plan {
    /// A scene of this run that needs no preset and no flags. It names only CVars that it reads.
    ///
    /// A built-in mechanic's scene sets the tuned values. A game's keeps them as a record, so that a check of it
    /// follows the game's own.
    pub fn self_contained(&self) -> Scene {
        let mut scene = Scene::clone(&self.scene);
        let registry = &**self.values.registry();
        scene.hz = Some(self.hz);
        let is_game = scene.actor.game().is_some();
        // The defaults that the scene will meet: a game's own, or else ours.
        let stock = if is_game { registry } else { registry.stock() };
        let read = scene.actor.cvars(stock);
        let changed = read.iter().filter(|id| *self.values.get(**id) != stock.get(**id).default);
        let entry = |id: &CVarId| (stock.get(*id).name.clone(), self.values.get(*id).clone());
        if self.tune_tick > 0 {
            // It must still reach its moment once the tuned values are the game's own.
            let start = self.start_values();
            let tuned = self.tuned_cvars().into_iter().filter(|id| read.contains(id));
            scene.lead_in_values =
                tuned.map(|id| (stock.get(id).name.clone(), start.get(id).clone())).collect();
        }
        let played: BTreeSet<_> = self
            .edits
            .iter()
            .filter(|edit| read.contains(&edit.id))
            .map(|edit| (edit.id, edit.tick))
            .collect();
        scene.edits.retain(|edit| {
            let id = self.scene.find_cvar(stock, &edit.name);
            id.is_some_and(|id| played.contains(&(id, first_tick_from(edit.at_sec, self.hz))))
        });
        if is_game {
            scene.played_with =
                changed.filter(|id| *self.values.origin(**id) != Origin::Scene).map(entry).collect();
        } else {
            scene.values = changed.map(entry).collect();
        }
        scene
    }
}
