//! Godot 4: a project's values and where each is written, replaying it, and the ConfigFile.
//!
//! Nothing runs Godot but `replay`.

mod addon_cvars;
mod anchor;
mod binary;
mod changes;
mod classes;
pub(super) mod config_file;
mod curve;
mod draft;
mod engine_values;
mod enums;
mod facts;
mod files;
mod find;
mod gather;
mod hints;
mod home;
mod import;
mod installs;
mod known_names;
mod listing;
mod literal;
mod naming;
mod numbers;
mod options;
mod outline;
mod picking;
mod player;
mod project;
mod property;
mod replay;
mod resource;
mod script;
mod setters;
mod settings;
mod site;
mod sources;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod tunable;
mod typing;
mod write_back;

use facts::GlobalClass;
use naming::Naming;
use options::GodotOptions;
use project::{GodotProject, SceneNode};
use script::Quote;
use tunable::{Rank, Tunable};

use super::outline::Outline;
use super::project::DriverContext;
use super::write_back::{Merge, Proposal, Request};
use super::{Engine, GameRef, Imported, Program, Project, StoredNames};
use crate::cvar::Declaration;
use crate::game::driver::Driver;
use crate::preset::Preset;
use crate::record::Metric;
use crate::record::report::{Space, player_metrics};
use crate::run::RunError;
use crate::scene::{GameInfo, GameSyntax};
use crate::text::unknown;
use serde_json::{Value as Json, json};
use std::sync::{Arc, LazyLock};

/// The oldest Godot that can be replayed.
const OLDEST_VERSION: (u32, u32) = (4, 3);

const PROGRAM: Program = Program {
    name: "Godot",
    title: "Godot 4",
    names_on_path: &["godot4", "godot", "godot-4"],
    installed: installs::installed,
    in_bundle: "Contents/MacOS/Godot",
};

/// The metrics of a game that could be 3D or 2D.
static METRICS: LazyLock<Vec<Metric>> =
    LazyLock::new(|| player_metrics(&[Space::METRES_Y_UP, Space::PIXELS]));

pub(super) static ENGINE: Engine = Engine {
    syntax: GameSyntax {
        actor: "Godot",
        folder_key: "project",
        project_file: Some("project.godot"),
        option_keys: &["scene", "player", "signals"],
        check: options::check,
        metrics: || &METRICS,
        has_user_folder: true,
        has_frames: true,
        takes_edits: true,
    },
    program: Some(PROGRAM),
    // A game loads its next level within one frame.
    timeout_sec: 30.0,
    can_be_watched: true,
    plays_a_copy: true,
    command: |_| vec!["godot".into()],
    source_files: |game| files::sources(&game.folder).unwrap_or_default(),
    watched_files: |game| files::watched(&game.folder),
    jump_control: files::jump_action,
    read: |game| Ok(Arc::new(GodotProject::read(game)?)),
};

impl Project for GodotProject {
    fn info(&self, _declared: &Arc<GameInfo>, stored: StoredNames) -> Arc<GameInfo> {
        Arc::new(Naming::of(self, stored).info())
    }

    fn driver(self: Arc<Self>, context: DriverContext) -> Result<Arc<dyn Driver>, RunError> {
        Ok(Arc::new(replay::GodotDriver::prepare(self, context)?))
    }

    fn propose(&self, request: &Request, merge: &mut Merge) -> Result<Proposal, String> {
        write_back::propose(self.as_tuned(request.values)?.as_ref().unwrap_or(self), request, merge)
    }

    fn import(&self, earlier: Option<&Preset>) -> Result<Imported, String> {
        earlier.map_or_else(|| self.imported(), |preset| self.imported_into(preset))
    }

    fn cvar_named(&self, name: &str) -> Result<Declaration, String> {
        Ok(self.value_named(name)?.cvar_named(name))
    }

    fn cvar_for(&self, address: &str, home: &str) -> Result<Declaration, String> {
        self.picked_cvar(address, home)
    }

    fn has_unsure_player(&self) -> bool {
        // A menu may show a figure with the player's script.
        let may_be_menu = self.nodes.iter().any(|node| classes::is_a(&node.class, "BaseButton"));
        (self.player.is_none() || may_be_menu) && self.playable_scenes.len() > 1
    }

    fn with_player_from(&self, home: &str) -> Option<GameRef> {
        self.game_with_player_from(home)
    }

    fn hz(&self) -> u32 {
        self.hz
    }

    fn check_options(&self) -> Result<(), String> {
        match (&self.scene, &self.options.player) {
            (Err(cause), _) if self.options.scene.is_some() => {
                Err(format!("{}: {cause}", self.folder.display()))
            }
            (_, Some(name)) if self.player.is_none() => {
                Err(unknown("node", name, self.nodes.iter().map(|node| &*node.path)))
            }
            _ => Ok(()),
        }
    }

    fn outline(&self) -> Outline {
        outline::of(self)
    }

    fn facts(&self) -> Json {
        json!({
            "name": self.name,
            "scene": self.scene.as_ref().ok(),
            "player": self.player,
            "hz": self.hz,
            "cvars": self.cvars().count(),
            "untunable": self.untunable.len(),
            "actions": self.actions(),
            "values": self.tunables.iter().map(|tunable| self.facts_of(tunable)).collect::<Vec<_>>(),
        })
    }
}
