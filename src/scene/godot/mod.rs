//! The actor of a scene that a Godot project plays.

mod files;
mod metrics;

pub(crate) use files::{
    MAX_PROJECT_FILES, godot_assets, godot_files, godot_folder, is_ignored_by_godot, scene_of_godot_project,
};
pub(crate) use metrics::{JUMPS, MEASURED_JUMPS, Space, godot_metrics};

use super::{Fault, GameSpec, is_default};
use crate::text::excerpt;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MAX_SIGNALS: usize = 32;

/// What is played of a Godot project, and what is watched in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GodotSpec {
    /// A `res://` path. If it is left out, it is the main scene.
    pub scene: Option<String>,
    /// A node's path or name. If it is left out, it is guessed.
    pub player: Option<String>,
    /// More signals by their names, each as `NODE:PROPERTY`.
    pub signals: BTreeMap<String, String>,
}

impl GodotSpec {
    pub(super) fn fault(&self) -> Option<Fault> {
        let is_path = |path: &str| {
            path.split_once(':').is_some_and(|(node, property)| !node.is_empty() && !property.is_empty())
        };
        let cause = match self.signals.iter().find(|(_, path)| !is_path(path)) {
            Some((name, _)) => format!(
                "the signal `{}` must be a node and its property, as in \"Player:velocity\"",
                excerpt(name)
            ),
            None if self.signals.len() > MAX_SIGNALS => {
                format!("there are more signals than the limit of {MAX_SIGNALS}")
            }
            None => return None,
        };
        Some(Fault::new("signals", cause))
    }
}

/// `Godot(project: ..)`, as a scene file has it.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct GodotFields {
    project: String,
    #[serde(default, skip_serializing_if = "is_default")]
    scene: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    player: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    signals: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    timeout_sec: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    start_timeout_sec: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    seed: Option<u32>,
}

/// A game that is a Godot project. It differs from any other only in how it is written.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(from = "GodotFields", into = "GodotFields")]
pub(crate) struct GodotGame(pub GameSpec);

impl From<GodotFields> for GodotGame {
    fn from(
        GodotFields { project, scene, player, signals, timeout_sec, start_timeout_sec, seed }: GodotFields,
    ) -> Self {
        let godot = Some(GodotSpec { scene, player, signals });
        let command = vec!["godot".into()];
        Self(GameSpec {
            command,
            folder: Some(project),
            fresh: true,
            timeout_sec,
            start_timeout_sec,
            seed,
            godot,
            ..GameSpec::default()
        })
    }
}

impl From<GodotGame> for GodotFields {
    fn from(
        GodotGame(GameSpec { folder, timeout_sec, start_timeout_sec, seed, godot, .. }): GodotGame,
    ) -> Self {
        let GodotSpec { scene, player, signals } = godot.unwrap_or_default();
        Self {
            project: folder.unwrap_or(".".into()),
            scene,
            player,
            signals,
            timeout_sec,
            start_timeout_sec,
            seed,
        }
    }
}
