//! The scene that gives the player its values, where that is not the one that is played.

use super::GodotProject;
use super::anchor::Anchor;
use super::options::PLAYER_SCENE;
use super::player::Guess;
use super::tree::{Object, Sources};
use crate::cvar::Values;
use crate::engines::GameRef;
use std::collections::HashSet;

/// A scene that has a node which the controls steer.
pub(super) struct Playable<'a, 's> {
    pub path: &'s str,
    pub nodes: &'a [Object<'s>],
    pub guess: Guess<'a, 's>,
}

/// The paths of the files that one names.
fn named_in(sources: &Sources, path: &str) -> Vec<String> {
    match sources.scripts.get(path) {
        Some(script) => script.strings.iter().map(|quote| sources.resolve(&quote.text, path)).collect(),
        None => {
            let quoted = sources
                .text(path)
                .split('"')
                .filter(|text| text.starts_with("res://") || text.starts_with("uid://"));
            quoted.map(|named| sources.resolve(named, path)).collect()
        }
    }
}

/// Guesses where the player is from: the first scene that the played one leads to, as behind a menu or by a
/// spawner, or else the largest. `playable` has the largest first.
pub(super) fn likeliest_home<'p, 'a, 's>(
    sources: &Sources,
    played: &str,
    playable: &'p [Playable<'a, 's>],
) -> Option<&'p Playable<'a, 's>> {
    // A sign or a door may read the controls too.
    let standing = |own: &Playable| (own.guess.is_called_player(), own.guess.steering);
    let best = playable.iter().map(standing).max()?;
    let likeliest = || playable.iter().filter(|own| standing(own) == best);
    let mut files: Vec<_> =
        [played.to_owned()].into_iter().chain(sources.autoloads().map(|(_, path)| path)).collect();
    let mut seen: HashSet<_> = files.iter().cloned().collect();
    let mut next = 0;
    while let Some(path) = files.get(next) {
        if let Some(home) = likeliest().find(|own| own.path == path) {
            return Some(home);
        }
        let named = named_in(sources, path).into_iter();
        files.extend(named.filter(|path| !sources.text(path).is_empty() && seen.insert(path.clone())));
        next += 1;
    }
    // A script may be reached by its class's name, and spawn the player.
    let named: HashSet<_> = sources.scripts.keys().flat_map(|path| named_in(sources, path)).collect();
    likeliest().rev().find(|own| own.guess.rig.path == "." && named.contains(own.path)).or(likeliest().next())
}

impl GodotProject {
    /// The same game with its player from another scene, if that is one which has a player.
    pub(super) fn game_with_player_from(&self, scene: &str) -> Option<GameRef> {
        let is_named_here = self.player.is_some() && self.options.player.is_some();
        let is_other = !is_named_here && self.player_scene != scene;
        let mut game = self.game.clone();
        game.options.set(PLAYER_SCENE, &Some(scene));
        (is_other && self.playable_scenes.iter().any(|own| own == scene)).then_some(game)
    }

    /// The project as it was read when these values were tuned, if its player was then from another scene.
    pub(super) fn as_tuned(&self, values: &Values) -> Result<Option<Self>, String> {
        let set = values.registry().iter().filter(|(id, _)| values.is_set(*id));
        let mut homes = set.filter_map(|(_, cvar)| match Anchor::parse(&cvar.anchor)? {
            Anchor::Member(member) => self.game_with_player_from(&member.player_scene),
            _ => None,
        });
        let game = homes.next();
        Ok(game.as_ref().map(Self::read).transpose()?)
    }
}
