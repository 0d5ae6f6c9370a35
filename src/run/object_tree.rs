//! A running game's objects, as it has described them on one tick.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The nodes and resources of a game.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ObjectTree {
    /// A tree, in which each object is followed by those that lie deeper within it.
    pub objects: Vec<GameObject>,
    /// For each node that the game has had up to then: its path, and where the project's files have it.
    pub homes: BTreeMap<String, String>,
}

/// A node or a resource.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameObject {
    pub label: String,
    pub class: String,
    /// How many objects it lies within.
    pub depth: usize,
    pub role: ObjectRole,
    /// What the way to each of its properties starts with in the running game. A signal is read by that.
    pub address: String,
    /// What the names of its values start with in the project's files. It is empty if code has made the object.
    pub home: String,
    pub properties: Arc<[Property]>,
}

/// What an object is to a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ObjectRole {
    Player,
    Node,
    Resource,
}

/// One value of an object. A vector, an array and a dictionary have one for each of their parts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Property {
    /// What follows the object's address in its name.
    pub key: String,
    pub held: Held,
}

/// What a property holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Held {
    Number(f64),
    Flag(bool),
    /// The name of one of an enum's values.
    Choice(String),
    Curve {
        point_count: usize,
    },
}

/// Several nodes that are alike, such as a car's wheels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Alike {
    pub count: usize,
    /// As a [`GameObject`] has them, with a `*` where the nodes' differ.
    pub address: String,
    pub home: String,
}

/// Some text with its segment at a place from the end replaced, if it has that many.
fn with_segment(path: &str, from_end: usize, segment: &str) -> Option<String> {
    let mut segments: Vec<_> = path.strip_suffix(':')?.split('/').collect();
    let place = segments.len().checked_sub(from_end + 1)?;
    segments[place] = segment;
    Some(segments.join("/") + ":")
}

impl ObjectTree {
    /// The nodes that differ from one only in their own names, or else in those of their parents.
    pub fn alike(&self, object: &GameObject) -> Option<Alike> {
        let segment =
            |home: &'_ str, from_end| home.trim_end_matches(':').rsplit('/').nth(from_end).map(String::from);
        let is_node = |other: &&GameObject| other.role != ObjectRole::Resource;
        (0..2).filter(|_| is_node(&object)).find_map(|from_end| {
            let mut shared = segment(&object.home, from_end).filter(|name| !name.contains('.'))?;
            let pattern = with_segment(&object.home, from_end, "*");
            let is_twin = |other: &&GameObject| {
                other.class == object.class && with_segment(&other.home, from_end, "*") == pattern
            };
            let twins = self.objects.iter().filter(is_node).filter(is_twin);
            let names: BTreeSet<_> = twins.filter_map(|twin| segment(&twin.home, from_end)).collect();
            while !names.iter().all(|name| name.starts_with(&shared)) {
                shared.pop();
            }
            let [address, home] = [&object.address, &object.home]
                .map(|path| with_segment(path, from_end, &format!("{shared}*")));
            Some(Alike { count: names.len(), address: address?, home: home? }).filter(|alike| alike.count > 1)
        })
    }

    /// The name that the project's files have for a value, given the way to it in the running game.
    pub fn name_in_files(&self, name: &str) -> Option<String> {
        let ends = name.match_indices(['/', ':']).map(|(end, _)| end);
        let homes = ends.rev().filter_map(|end| Some((self.homes.get(&name[..end])?, &name[end..])));
        homes.map(|(home, rest)| format!("{home}{rest}")).next()
    }
}
