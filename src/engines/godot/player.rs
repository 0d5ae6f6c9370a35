//! Guessing which node of a scene is the player.
//!
//! A script that reads the controls steers the body that it is in, or else one that it holds, or else its own node.
//! The driver's finder.gd starts from this guess, and sees which node really answers.

use super::classes::is_a;
use super::tree::{Object, Sources};
use std::collections::HashMap;

/// How many scripts that read the controls are looked at in one scene.
const MAX_READERS: usize = 64;

/// How the controls reach a node, the least telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Steering {
    /// No script of it, or around it, reads them.
    Unseen,
    /// It is no body, and its own script moves it.
    NoBody,
    /// It is a body, and a node that holds it reads them.
    FromOutside,
    /// It is a body, and it or a node within it reads them.
    FromInside,
}

/// A node that may be the player.
#[derive(Clone, Copy)]
pub(super) struct Guess<'a, 's> {
    pub player: &'a Object<'s>,
    /// The node that is the player to a designer. It holds the body, if that is steered from outside.
    pub rig: &'a Object<'s>,
    pub steering: Steering,
}

pub(super) fn is_body(class: &str) -> bool {
    ["CharacterBody", "RigidBody", "VehicleBody"].iter().any(|kind| class.starts_with(kind))
}

pub(super) fn has_place(class: &str) -> bool {
    is_a(class, "Node2D") || is_a(class, "Node3D")
}

fn is_called_player(node: &Object) -> bool {
    node.name().to_lowercase().contains("player")
}

/// Whether a node's script, or one that it extends, has some text in it.
fn mentions(sources: &Sources, node: &Object, text: &str) -> bool {
    sources
        .lineage(&sources.script_path(node).unwrap_or_default())
        .any(|(_, script)| script.text.contains(text))
}

/// What a node that reads the controls steers.
fn steered_by<'a, 's>(
    sources: &Sources,
    nodes: &'a [Object<'s>],
    reader: &'a Object<'s>,
) -> Option<Guess<'a, 's>> {
    let outwards = || nodes.iter().rev().filter(|outer| reader.is_within(outer));
    if let Some(body) = outwards().find(|outer| is_body(outer.class())) {
        return Some(Guess { player: body, rig: body, steering: Steering::FromInside });
    }
    let rig = outwards().find(|outer| has_place(outer.class()) || is_a(outer.class(), "Control"));
    let rig = rig.filter(|rig| has_place(rig.class()))?;
    let bodies: Vec<_> = nodes.iter().filter(|node| is_body(node.class()) && node.is_within(rig)).collect();
    let is_held =
        |body: &&&Object| bodies.len() == 1 && rig.path != "." || mentions(sources, reader, body.name());
    if let Some(body) = bodies.iter().take(MAX_READERS).find(is_held) {
        return Some(Guess { player: body, rig, steering: Steering::FromOutside });
    }
    let is_view = ["Camera2D", "Camera3D", "SpringArm3D"].iter().any(|class| is_a(rig.class(), class));
    let moves = ["position", "translate("].iter().any(|word| mentions(sources, rig, word));
    // A level's root reads the controls to pause or to quit.
    let is_a_figure = rig.path != "." || rig.class().starts_with("Area") || is_called_player(rig);
    (moves && is_a_figure && !is_view && bodies.is_empty()).then_some(Guess {
        player: rig,
        rig,
        steering: Steering::NoBody,
    })
}

impl Guess<'_, '_> {
    pub fn is_called_player(&self) -> bool {
        is_called_player(self.player) || is_called_player(self.rig)
    }

    /// Greater for a likelier player, among these nodes.
    fn rank(&self, nodes: &[Object]) -> impl Ord + use<> {
        let has_camera =
            nodes.iter().any(|node| node.class().starts_with("Camera") && node.is_within(self.rig));
        let is_named = self.is_called_player();
        let is_character = self.player.class().starts_with("Character");
        let is_steered = self.steering != Steering::Unseen;
        (is_steered, self.steering == Steering::FromInside, is_named, self.steering, has_camera, is_character)
    }
}

/// The node that is most likely the player.
pub(super) fn guess_player<'a, 's>(sources: &Sources, nodes: &'a [Object<'s>]) -> Option<Guess<'a, 's>> {
    let mut counts = HashMap::<_, usize>::new();
    let is_reader = |node: &&Object| {
        let Some(path) = sources.script_path(node) else { return false };
        let reads = sources.lineage(&path).any(|(_, script)| script.reads_controls);
        // Of a level's many doors, a few stand for all.
        reads && *counts.entry(path).and_modify(|count| *count += 1).or_default() < 4
    };
    let steered =
        nodes.iter().filter(is_reader).take(MAX_READERS).filter_map(|node| steered_by(sources, nodes, node));
    let unseen = |body| Guess { player: body, rig: body, steering: Steering::Unseen };
    let bodies = || nodes.iter().filter(|node| is_body(node.class()));
    let named = bodies().filter(|body| is_called_player(body)).take(MAX_READERS);
    let characters = bodies().filter(|body| body.class().starts_with("Character")).take(MAX_READERS);
    let guesses: Vec<_> = steered.chain(named.chain(characters).map(unseen)).collect();
    guesses.into_iter().rev().max_by_key(|guess| guess.rank(nodes))
}
