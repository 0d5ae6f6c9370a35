//! A game's sources, whatever its engine.

use super::outline::Outline;
use super::write_back::{Merge, Proposal, Request};
use super::{GameRef, Imported};
use crate::cvar::{Declaration, Values};
use crate::game::CommandLine;
use crate::game::driver::Driver;
use crate::game::launch::{GameLog, Timeouts};
use crate::job::Progress;
use crate::preset::Preset;
use crate::run::{RunError, Scene};
use crate::scene::{DEFAULT_HZ, GameInfo};
use serde_json::Value as Json;
use std::sync::Arc;

/// A game's sources, as they were when they were read. Reading them runs nothing.
pub(crate) trait Project: Send + Sync {
    /// The game's name, CVars and metrics, with the CVars named so that each name in use keeps its meaning.
    /// `declared` is what the game said of itself as it started, and is empty if it has not been launched.
    fn info(&self, declared: &Arc<GameInfo>, stored: StoredNames) -> Arc<GameInfo>;

    /// Makes it ready to be replayed. The user has agreed to `context.command`.
    fn driver(self: Arc<Self>, context: DriverContext) -> Result<Arc<dyn Driver>, RunError>;

    /// The new text of the files that would put a preset's values into it.
    fn propose(&self, _request: &Request, _merge: &mut Merge) -> Result<Proposal, String> {
        Err("this game's values are in no file that Feelbench can write".into())
    }

    /// Its values for a new preset, or under the names that an `earlier` preset has for them.
    fn import(&self, _earlier: Option<&Preset>) -> Result<Imported, String> {
        Err("this game's values are in no file that Feelbench can read".into())
    }

    /// The CVar of one of its values, by any name that it has now.
    fn cvar_named(&self, name: &str) -> Result<Declaration, String> {
        Err(format!("this game has no value `{name}` in its files"))
    }

    /// The CVar for a value of the running game: by the way to it there, and by the name that the files have for it.
    fn cvar_for(&self, _address: &str, home: &str) -> Result<Declaration, String> {
        self.cvar_named(home)
    }

    /// Whether its player's values may be another's than those of the player that a run turns out to have.
    fn has_unsure_player(&self) -> bool {
        false
    }

    /// The same game with the values of a player that a run has loaded from `home`, if those are others.
    fn with_player_from(&self, _home: &str) -> Option<GameRef> {
        None
    }

    /// The tick rate that it plays at, as far as its files say.
    fn hz(&self) -> u32 {
        DEFAULT_HZ
    }

    /// Refuses an option that names something which it does not have.
    fn check_options(&self) -> Result<(), String> {
        Ok(())
    }

    /// What the editor offers to choose and to pick in it.
    fn outline(&self) -> Outline {
        Outline::default()
    }

    /// What `inspect` says of it, as a JSON object.
    fn facts(&self) -> Json {
        serde_json::json!({"hz": self.hz()})
    }
}

/// What a driver is made with.
pub(crate) struct DriverContext<'a> {
    pub command: &'a CommandLine,
    pub timeouts: Timeouts,
    pub log: &'a Arc<GameLog>,
    pub progress: &'a Progress,
}

/// The places where names of a game's values are in use.
#[derive(Clone, Copy)]
pub(crate) struct StoredNames<'a> {
    pub preset: &'a Preset,
    /// Its values, with any edits.
    pub values: &'a Values,
    pub scene: Option<&'a Scene>,
    /// Names that have just been typed, and so mean what they mean now.
    pub typed: &'a [String],
}

impl StoredNames<'_> {
    /// Every name that may have no CVar yet.
    pub fn undeclared(&self) -> Vec<String> {
        let in_scene = self.scene.iter().flat_map(|scene| scene.set_names().chain(scene.played_with.keys()));
        let mut seen = std::collections::HashSet::new();
        let names = self.preset.unknown_entries().into_keys().chain(in_scene.chain(self.typed).cloned());
        names.filter(|name| seen.insert(name.clone())).collect()
    }
}
