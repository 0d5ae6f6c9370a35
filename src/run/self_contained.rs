//! A plan as a scene of its own, which is how a take is saved.

use super::{Plan, Scene, TimedValue};
use crate::cvar::{CVarId, Origin};
use crate::scene::{SceneActor, TimedEdit};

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
        if is_game {
            scene.played_with =
                changed.filter(|id| *self.values.origin(**id) != Origin::Scene).map(entry).collect();
            return scene;
        }
        if self.tune_tick > 0 {
            // What it is tuned to comes as edits, so that it still reaches its moment with its own values.
            let edit = |change: TimedValue| TimedEdit {
                at_sec: change.tick as f64 / f64::from(self.hz),
                name: stock.get(change.id).name.clone(),
                value: change.value,
            };
            scene.edits =
                self.changes().into_iter().filter(|change| read.contains(&change.id)).map(edit).collect();
            return scene;
        }
        scene.values = changed.map(entry).collect();
        let is_played = |id: CVarId| read.contains(&id) && self.edits.iter().any(|timed| timed.id == id);
        scene.edits.retain(|edit| self.scene.find_cvar(stock, &edit.name).is_some_and(is_played));
        scene
    }
}
