//! The fields of `Godot(project: ..)` in a scene.

use crate::scene::{Fault, Options};
use crate::text::excerpt;
use std::collections::BTreeMap;

pub(super) const PLAYER_SCENE: &str = "player_scene";
const MAX_SIGNALS: usize = 32;

/// What is played of a project, and what is watched in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct GodotOptions {
    /// A `res://` path. If it is left out, it is the main scene.
    pub scene: Option<String>,
    /// A node's path or name. If it is left out, it is guessed.
    pub player: Option<String>,
    /// The `res://` path of the scene that gives the player its values, where it is not in `scene` at the start.
    /// No scene file has this: it is guessed, and then learnt from a run.
    pub player_scene: Option<String>,
    /// More signals by their names, each as `NODE:PROPERTY`.
    pub signals: BTreeMap<String, String>,
}

impl GodotOptions {
    pub fn read(options: &Options) -> Result<Self, Fault> {
        Ok(Self {
            scene: options.get("scene")?,
            player: options.get("player")?,
            player_scene: options.get(PLAYER_SCENE)?,
            signals: options.get("signals")?,
        })
    }
}

/// Says what is wrong with an actor's fields.
pub(super) fn check(options: &Options) -> Result<(), Fault> {
    if !options.has("project") {
        return Err(Fault::new("project", r#"the project's folder is missing, as in Godot(project: ".")"#));
    }
    let signals = GodotOptions::read(options)?.signals;
    let is_path = |path: &str| {
        path.split_once(':').is_some_and(|(node, property)| !node.is_empty() && !property.is_empty())
    };
    let cause = match signals.iter().find(|(_, path)| !is_path(path)) {
        Some((name, _)) => format!(
            "the signal `{}` must be a node and its property, as in \"Player:velocity\"",
            excerpt(name)
        ),
        None if signals.len() > MAX_SIGNALS => {
            format!("there are more signals than the limit of {MAX_SIGNALS}")
        }
        None => return Ok(()),
    };
    Err(Fault::new("signals", cause))
}
