//! What the editor offers to choose and to pick in a project.

use super::{GodotProject, SceneNode};
use crate::engines::outline::{Choice, Node, Outline, Script, Signals};
use std::collections::HashMap;

pub(super) fn of(project: &GodotProject) -> Outline {
    let node = |node: &SceneNode| Node { path: node.path.clone(), properties: properties(node) };
    let signals = Signals {
        key: "signals",
        nodes: project.nodes.iter().map(node).collect(),
        first_node: project.player.clone().unwrap_or(".".into()),
    };
    Outline {
        choices: vec![scene_choice(project), player_choice(project)],
        signals: Some(signals),
        scripts: scripts(project),
        untunable: project.untunable.clone(),
    }
}

fn scene_choice(project: &GodotProject) -> Choice {
    Choice {
        key: "scene",
        label: "Scene",
        help: "The scene to play. Those with a player come first",
        shown: project.scene.clone().unwrap_or("Choose one".into()),
        when_left_out: "The main scene",
        names: project.playable_scenes.iter().chain(&project.other_scenes).cloned().collect(),
        clears: &["player"],
    }
}

fn player_choice(project: &GodotProject) -> Choice {
    let mut nodes: Vec<_> = project.nodes.iter().filter(|node| has_place(node)).collect();
    nodes.sort_by_key(|node| !node.is_body());
    Choice {
        key: "player",
        label: "Player",
        help: "The node to follow. Bodies come first",
        shown: project.options.player.clone().or(project.player.clone()).unwrap_or("Guess it".into()),
        when_left_out: "Guess it",
        names: nodes.into_iter().map(|node| node.path.clone()).collect(),
        clears: &[],
    }
}

fn has_place(node: &SceneNode) -> bool {
    super::player::has_place(&node.class)
}

/// The properties to offer for a node: its script's variables, and the engine's most telling ones.
fn properties(node: &SceneNode) -> Vec<String> {
    const BY_CLASS: [(&str, &str); 4] = [
        ("CharacterBody", "velocity"),
        ("RigidBody", "linear_velocity"),
        ("RigidBody", "angular_velocity"),
        ("Camera3D", "fov"),
    ];
    let mut properties = node.variables.clone();
    let of_class = BY_CLASS.into_iter().filter(|(class, _)| node.class.starts_with(class));
    properties.extend(of_class.map(|(_, property)| property.into()));
    if has_place(node) {
        properties.extend(["global_position", "rotation_degrees", "scale"].map(String::from));
    }
    properties
}

/// The scripts: the player's first, then as near to it as their values are, and then those with none.
fn scripts(project: &GodotProject) -> Vec<Script> {
    let mut scripts = Vec::<Script>::new();
    let mut places = HashMap::new();
    let script_at = |path: &String| Script {
        path: path.clone(),
        file: project.folder.join(path.trim_start_matches("res://")),
        text: project.text(path).into(),
        numbers: Vec::new(),
    };
    for tunable in project.tunables.iter().filter(|tunable| tunable.site.file.ends_with(".gd")) {
        let path = &tunable.site.file;
        let place = *places.entry(path).or_insert_with(|| {
            scripts.push(script_at(path));
            scripts.len() - 1
        });
        if tunable.site.is_written() {
            scripts[place].numbers.push((tunable.site.span.clone(), tunable.cvar.name.clone()));
        }
    }
    for script in &mut scripts {
        script.numbers.sort_by_key(|(span, _)| span.start);
        script.numbers.dedup_by_key(|(span, _)| span.start);
    }
    let mut others: Vec<_> =
        project.sources.scripts.keys().filter(|path| !places.contains_key(path)).collect();
    others.sort();
    scripts.extend(others.into_iter().map(script_at));
    scripts.sort_by_key(|script| Some(&script.path) != project.player_script.as_ref());
    scripts
}
