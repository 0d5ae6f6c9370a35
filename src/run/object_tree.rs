//! A running game's objects, as it has described them on one tick.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use wildmatch::WildMatch;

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
    /// Whether a file can give it a value, unlike a timer's time left.
    pub is_stored: bool,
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
    /// The keys of the properties of the other nodes that those match.
    strangers_keys: BTreeSet<String>,
}

impl Alike {
    /// Whether a property's name, after their path, means these nodes and no others.
    pub fn can_share(&self, key: &str) -> bool {
        !self.strangers_keys.contains(key)
    }
}

/// The narrowest pattern with one `*` that matches all of some names.
fn pattern_of(names: &BTreeSet<String>) -> Option<String> {
    let mut start = names.first()?.as_str();
    let mut end = start;
    while !names.iter().all(|name| name.starts_with(start)) {
        start = &start[..start.floor_char_boundary(start.len() - 1)];
    }
    while !names.iter().all(|name| name[start.len()..].ends_with(end)) {
        end = &end[end.ceil_char_boundary(1)..];
    }
    Some(format!("{start}*{end}"))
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
            segment(&object.home, from_end).filter(|name| !name.contains('.'))?;
            let any_name = with_segment(&object.home, from_end, "*");
            let is_beside = |other: &&GameObject| with_segment(&other.home, from_end, "*") == any_name;
            let beside = self.objects.iter().filter(is_node).filter(is_beside);
            let (twins, others): (Vec<_>, Vec<_>) = beside.partition(|other| other.class == object.class);
            let names: BTreeSet<_> = twins.iter().filter_map(|twin| segment(&twin.home, from_end)).collect();
            let pattern = pattern_of(&names).filter(|_| names.len() > 1)?;
            let matcher = WildMatch::new(&pattern);
            let is_matched = |other: &&&GameObject| {
                segment(&other.home, from_end).is_some_and(|name| matcher.matches(&name))
            };
            let strangers_properties = others.iter().filter(is_matched).flat_map(|other| &*other.properties);
            Some(Alike {
                count: names.len(),
                address: with_segment(&object.address, from_end, &pattern)?,
                home: with_segment(&object.home, from_end, &pattern)?,
                strangers_keys: strangers_properties.map(|property| property.key.clone()).collect(),
            })
        })
    }

    /// The name that the project's files have for a value, given the way to it in the running game.
    pub fn name_in_files(&self, name: &str) -> Option<String> {
        let ends = name.match_indices(['/', ':']).map(|(end, _)| end);
        let homes = ends.rev().filter_map(|end| Some((self.homes.get(&name[..end])?, &name[end..])));
        homes.map(|(home, rest)| format!("{home}{rest}")).next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_that_are_alike_share_a_slider_only_where_it_would_set_no_other() {
        let node = |(name, class, key): (&str, &str, &str)| GameObject {
            label: name.into(),
            class: class.into(),
            depth: 1,
            role: ObjectRole::Node,
            address: format!("Car/{name}:"),
            home: format!("res://car.tscn/{name}:"),
            properties: [key, "position.x"]
                .map(|key| Property { key: key.into(), held: Held::Number(0.0), is_stored: true })
                .into(),
        };
        let nodes = [
            ("LeftGün", "Marker3D", "size"),
            ("RightGün", "Marker3D", "size"),
            ("Front", "VehicleWheel3D", "radius"),
            ("Rear", "VehicleWheel3D", "radius"),
        ];
        let tree = ObjectTree { objects: nodes.map(node).into(), ..ObjectTree::default() };
        let [guns, wheels] = [0, 2].map(|index| tree.alike(&tree.objects[index]).unwrap());
        assert_eq!([&guns.address, &wheels.address], ["Car/*tGün:", "Car/*:"]);
        assert!(
            guns.can_share("position.x") && wheels.can_share("radius") && !wheels.can_share("position.x")
        );
    }
}
