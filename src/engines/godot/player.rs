//! Guessing which node is the player, and which scene gives it its values.

use super::tree::{Object, Sources};

/// A scene that has a body which reads the input.
pub(super) struct Playable<'a, 's> {
    pub path: &'s str,
    pub nodes: &'a [Object<'s>],
    pub player: &'a Object<'s>,
}

pub(super) fn is_body(class: &str) -> bool {
    ["CharacterBody", "RigidBody", "VehicleBody"].iter().any(|kind| class.starts_with(kind))
}

fn reads_input(sources: &Sources, node: &Object) -> bool {
    let path = sources.script_path(node).unwrap_or_default();
    sources.lineage(&path).any(|(_, script)| script.text.contains("Input"))
}

/// The body that is most likely the player, and whether it or a node of its own reads the input.
pub(super) fn guess_player<'a, 's>(
    sources: &Sources,
    nodes: &'a [Object<'s>],
) -> Option<(&'a Object<'s>, bool)> {
    // A body's nodes come straight after it.
    let own_nodes =
        |place: usize| nodes[place..].iter().take_while(move |node| node.is_within(&nodes[place]));
    let signs = |place: usize| {
        let (body, is_steered) = (&nodes[place], own_nodes(place).any(|node| reads_input(sources, node)));
        let has_camera = own_nodes(place).any(|node| node.class().starts_with("Camera"));
        [
            is_steered,
            body.name().to_lowercase().contains("player"),
            has_camera,
            body.class().starts_with("Character"),
        ]
    };
    let bodies =
        (0..nodes.len()).filter(|place| is_body(nodes[*place].class())).map(|place| (signs(place), place));
    let (signs, place) = bodies.rev().max_by_key(|(signs, _)| *signs)?;
    signs.contains(&true).then_some((&nodes[place], signs[0]))
}

/// Where the player is from, if it is not in the scene that is played. That is its own scene if the
/// game spawns it, and else the largest, as behind a menu. `playable` has the largest first.
pub(super) fn home_scene<'p, 'a, 's>(
    sources: &Sources,
    played: &str,
    playable: &'p [Playable<'a, 's>],
) -> Option<&'p Playable<'a, 's>> {
    let is_spawned = |own: &&Playable| {
        let uids = sources.paths_by_uid.iter().filter(|(_, path)| *path == own.path).map(|(uid, _)| &**uid);
        let mut names = uids.chain(own.path.rsplit('/').next());
        let texts = || sources.scripts.values().map(|script| &*script.text).chain([sources.text(played)]);
        own.player.path == "." && names.any(|name| texts().any(|text| text.contains(name)))
    };
    playable.iter().rev().take(8).find(is_spawned).or(playable.first())
}
