//! From what object_tree.gd sends to a tree of a game's objects.

use crate::run::{GameObject, Held, ObjectRole, ObjectTree, Property};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most objects that are listed. A resource is listed under each that holds it.
const MAX_OBJECTS: usize = 100_000;
const MAX_RESOURCE_DEPTH: usize = 5;

#[derive(Debug, Deserialize)]
pub(super) struct Described {
    nodes: Vec<Node>,
    resources: Vec<Contents>,
    homes: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
struct Node {
    name: String,
    path: String,
    depth: usize,
    is_player: bool,
    #[serde(flatten)]
    contents: Contents,
}

/// What a node or a resource holds.
#[derive(Debug, Deserialize)]
struct Contents {
    class: String,
    /// Where the files have it, or nothing.
    home: String,
    values: Vec<(String, Value)>,
    /// The properties that the engine works out as it runs.
    worked_out: Vec<String>,
    /// Each property that holds a resource, and that one's place in the list.
    resources: Vec<(String, usize)>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Value {
    Flag(bool),
    Number(f64),
    Choice(String),
    Curve { curve: usize },
}

impl Contents {
    fn properties(&self) -> Arc<[Property]> {
        let property = |(key, value): &(String, Value)| {
            let held = match value {
                Value::Flag(flag) => Held::Flag(*flag),
                Value::Number(number) => Held::Number(*number),
                Value::Choice(name) => Held::Choice(name.clone()),
                Value::Curve { curve } => Held::Curve { point_count: *curve },
            };
            let is_stored = self.worked_out.iter().all(|own| key.split('.').next() != Some(own));
            Property { key: key.clone(), held, is_stored }
        };
        self.values.iter().map(property).collect()
    }
}

/// What the names of an object's values start with, given the name of the object.
fn prefix(name: &str) -> String {
    if name.is_empty() { String::new() } else { format!("{name}:") }
}

/// Lists each resource under what holds it.
struct Tree<'a> {
    resources: Vec<(&'a Contents, Arc<[Property]>)>,
    objects: Vec<GameObject>,
}

impl Tree<'_> {
    /// Adds an object, and the resources within it that are none of its `outers`.
    fn add(&mut self, object: GameObject, contents: &Contents, outers: &[usize]) {
        self.objects.push(object.clone());
        for (key, place) in contents.resources.iter().filter(|(_, place)| !outers.contains(place)) {
            let has_room = outers.len() < MAX_RESOURCE_DEPTH && self.objects.len() < MAX_OBJECTS;
            let Some((inner, properties)) = self.resources.get(*place).cloned().filter(|_| has_room) else {
                continue;
            };
            // One that has no file may be a copy of what its holder's file names.
            let is_copy = inner.home.is_empty() && !object.home.is_empty();
            let resource = GameObject {
                label: key.clone(),
                class: inner.class.clone(),
                depth: object.depth + 1,
                role: ObjectRole::Resource,
                address: format!("{}{key}:", object.address),
                home: if is_copy { format!("{}{key}:", object.home) } else { prefix(&inner.home) },
                properties,
            };
            self.add(resource, inner, &[outers, &[*place]].concat());
        }
    }
}

impl From<Described> for ObjectTree {
    fn from(Described { nodes, resources, mut homes }: Described) -> Self {
        let resources = resources.iter().map(|resource| (resource, resource.properties())).collect();
        let mut tree = Tree { resources, objects: Vec::new() };
        for Node { name, path, depth, is_player, contents } in nodes {
            let object = GameObject {
                label: name,
                class: contents.class.clone(),
                depth,
                role: if is_player { ObjectRole::Player } else { ObjectRole::Node },
                address: prefix(&path),
                home: prefix(&contents.home),
                properties: contents.properties(),
            };
            tree.add(object, &contents, &[]);
        }
        homes.retain(|_, home| !home.is_empty());
        Self { objects: tree.objects, homes }
    }
}
