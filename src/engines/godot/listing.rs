//! Finding a project's player, and listing its values from the player outwards.

use super::gather::Gatherer;
use super::home::{Playable, likeliest_home};
use super::player::{Guess, Steering, guess_player};
use super::property::{Layouts, usual_values};
use super::script::MemberKind;
use super::sources::own_scenes;
use super::tree::{Object, Sources};
use super::tunable::Rank;
use super::{GodotProject, SceneNode, classes};
use crate::record::report::Space;

/// A scene's path and its nodes.
type LaidOut<'s> = (&'s str, Vec<Object<'s>>);

/// Adds a scene's values, those of its player and its camera first.
fn gather_scene<'s>(gatherer: &mut Gatherer<'s>, path: &str, nodes: &[Object<'s>], guess: Option<Guess>) {
    let cameras: Vec<_> = nodes.iter().filter(|node| node.class().starts_with("Camera")).take(8).collect();
    let rank = |node: &Object| match guess.map(|guess| guess.rig) {
        _ if node.class().starts_with("Camera") => Rank::Camera,
        Some(rig) if node.is_within(rig) => Rank::Player,
        Some(rig) if !rig.is_within(node) && cameras.iter().any(|camera| camera.is_within(node)) => {
            Rank::Camera
        }
        _ => Rank::Rest,
    };
    let mut ranked: Vec<_> = nodes.iter().map(|node| (rank(node), node)).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    gatherer.scene = path.into();
    gatherer.player_path = guess.map(|guess| guess.player.path.clone());
    for (rank, node) in ranked {
        gatherer.add_object(node, rank, 0);
    }
    gatherer.player_path = None;
}

/// Adds the values of what the played scene does not have at its start. `scenes` has the largest first.
fn gather_rest<'s>(gatherer: &mut Gatherer<'s>, scenes: &[LaidOut<'s>]) {
    let sources = gatherer.sources;
    let is_own = |path: &&String| !path.starts_with("res://addons/");
    // What is not in the scene is spawned from its own, which is the smallest that has it.
    for (path, nodes) in scenes.iter().rev() {
        gatherer.scene = path.to_string();
        for node in nodes {
            if sources.script_path(node).is_some_and(|path| !gatherer.used_scripts.contains(&*path)) {
                gatherer.add_object(node, Rank::Rest, 0);
            }
        }
    }
    // Code may load any resource, by a path that it works out.
    let resources = sources.resources.keys().filter(is_own).filter_map(|path| sources.resource_in(path));
    for resource in resources {
        if gatherer.tunables.len() < MAX_VALUES_WITH_RESOURCES {
            gatherer.add_object(&resource, Rank::Rest, 0);
        }
    }
    for path in sources.scripts.keys().filter(is_own) {
        if !gatherer.used_scripts.contains(&**path) {
            gatherer.add_script(path, &Object::default(), Rank::Rest, 0);
        }
    }
}

/// A project with more values than this has the rest of its loose resources only by their `res://` names.
const MAX_VALUES_WITH_RESOURCES: usize = 10_000;

fn describe(sources: &Sources, node: &Object) -> SceneNode {
    let path = sources.script_path(node).unwrap_or_default();
    let members = sources.lineage(&path).flat_map(|(_, script)| &script.members);
    let variables = members.filter(|member| member.kind != MemberKind::Constant);
    SceneNode {
        path: node.path.clone(),
        class: node.class().into(),
        variables: variables.map(|member| member.name.clone()).collect(),
    }
}

/// The node of a scene that the user has named as its player, or else its likeliest.
fn player_among<'a, 's>(
    sources: &Sources,
    nodes: &'a [Object<'s>],
    named: Option<&str>,
    playable: &[Playable],
) -> Option<Guess<'a, 's>> {
    let Some(name) = named else {
        let is_outdone = |guess: &Guess| {
            guess.steering <= Steering::NoBody
                && playable.iter().any(|scene| {
                    scene.guess.steering > guess.steering
                        && (guess.steering == Steering::Unseen || !guess.is_called_player())
                })
        };
        return guess_player(sources, nodes).filter(|guess| !is_outdone(guess));
    };
    let node = nodes
        .iter()
        .find(|node| node.path == name)
        .or_else(|| nodes.iter().find(|node| node.name() == name))?;
    Some(Guess { player: node, rig: node, steering: Steering::FromInside })
}

impl GodotProject {
    pub(super) fn find_values(&mut self, named_player: Option<&str>) {
        let sources = &self.sources;
        let played = self.scene.as_deref().unwrap_or_default();
        let nodes = sources.nodes(played);
        let mut scenes: Vec<LaidOut> =
            own_scenes(sources).map(|path| (&**path, sources.nodes(path))).collect();
        scenes.sort_by_key(|(_, nodes)| std::cmp::Reverse(nodes.len()));
        let playable = scenes.iter().filter_map(|(path, nodes)| {
            let guess = guess_player(sources, nodes).filter(|guess| guess.steering != Steering::Unseen)?;
            Some(Playable { path, nodes, guess })
        });
        let playable: Vec<_> = playable.collect();
        let here = player_among(sources, &nodes, named_player, &playable);
        let here = here.map(|guess| Playable { path: played, nodes: &nodes, guess });
        let named_home =
            playable.iter().find(|scene| Some(scene.path) == self.options.player_scene.as_deref());
        let may_be_elsewhere = here.is_none() || named_player.is_none();
        let home = named_home
            .filter(|_| may_be_elsewhere)
            .or(here.as_ref())
            .or_else(|| likeliest_home(sources, played, &playable));
        let player_script = home.and_then(|home| sources.script_path(home.guess.rig));
        let mut gatherer = Gatherer::new(sources, player_script.as_deref());
        if let Some(Playable { path, nodes, guess }) = home {
            let is_flat = classes::is_a(guess.player.class(), "Node2D");
            let space = if is_flat { Space::PIXELS } else { Space::METRES_Y_UP };
            self.player_scene = path.to_string();
            gatherer.player_scene = if *path == played { "" } else { path }.to_string();
            gather_scene(&mut gatherer, path, nodes, Some(*guess));
            gatherer.add_body(guess.player, space);
            gatherer.add_gravity(space);
            gatherer.tunables.extend(usual_values(
                &Layouts::new(sources, played),
                path,
                *path == played,
                guess.rig,
            ));
            let own_nodes = nodes.iter().filter(|node| node.is_within(guess.rig));
            self.player_scripts = own_nodes.filter_map(|node| sources.script_path(node)).collect();
            self.space = Some(space);
        }
        gather_scene(&mut gatherer, played, &nodes, None);
        gather_rest(&mut gatherer, &scenes);
        gatherer.add_addon_cvars();
        gatherer.tunables.sort_by_key(|tunable| tunable.rank);
        let mut scripts: Vec<_> =
            sources.scripts.iter().filter(|(path, _)| gatherer.used_scripts.contains(&***path)).collect();
        scripts.sort_by_key(|(path, _)| Some(*path) != player_script.as_ref());
        for (path, script) in scripts {
            gatherer.add_bare_numbers(path, script);
        }

        self.nodes = nodes.iter().map(|node| describe(sources, node)).collect();
        self.player = here.as_ref().map(|here| here.guess.player.path.clone());
        self.playable_scenes = playable.iter().map(|scene| scene.path.into()).collect();
        let paths = scenes.iter().map(|(path, _)| path.to_string());
        self.other_scenes = paths.filter(|path| !self.playable_scenes.contains(path)).collect();
        let is_csharp = |node: &Object| sources.script_path(node).is_some_and(|path| path.ends_with(".cs"));
        self.has_csharp |= nodes.iter().any(is_csharp);
        self.player_script = player_script;
        self.tunables = gatherer.tunables;
        self.untunable.extend(gatherer.untunable);
    }
}
