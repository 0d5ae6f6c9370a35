//! Finding the nodes or the resource that a name starts with.

use super::address::{Address, as_name, matching};
use super::layout::Layout;
use crate::engines::godot::tree::{Layer, MODEL_NODES, Object, Sources, joined};
use crate::text::unknown;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// What an autoload's path starts with.
const ROOT: &str = "/root";

/// A project's scenes, each laid out when it is first needed.
pub(in crate::engines::godot) struct Layouts<'a> {
    pub(super) sources: &'a Sources,
    /// The path of the scene that is played.
    played: &'a str,
    scenes: RefCell<HashMap<String, Rc<Layout<'a>>>>,
}

/// Some nodes of one scene, or one resource.
pub(super) struct Place<'a> {
    /// The path of the scene that the nodes are laid out from. It is [`ROOT`] for an autoload that is a script.
    pub scene: String,
    pub objects: Vec<Object<'a>>,
    /// The path of that script.
    pub autoload_script: String,
    /// What names them whichever scene is played.
    pub exact_path: String,
}

impl<'a> Place<'a> {
    fn of(scene: &str, objects: Vec<Object<'a>>, exact_path: String) -> Self {
        Self { scene: scene.into(), objects, autoload_script: String::new(), exact_path }
    }

    /// Whether the node at a path is one of them.
    pub fn has(&self, path: &str) -> bool {
        self.objects.iter().any(|own| own.path == path)
    }
}

impl<'a> Layouts<'a> {
    pub fn new(sources: &'a Sources, played: &'a str) -> Self {
        Self { sources, played, scenes: RefCell::default() }
    }

    pub(super) fn layout(&self, scene: &str) -> Rc<Layout<'a>> {
        self.scenes
            .borrow_mut()
            .entry(scene.into())
            .or_insert_with(|| Layout::of(self.sources, scene).into())
            .clone()
    }

    /// The nodes of a scene whose paths match, if there are any.
    pub(super) fn place_in(&self, scene: &str, pattern: &str) -> Option<Place<'a>> {
        let nodes = &self.layout(scene).nodes;
        let candidates = nodes.iter().filter(|node| node.path != "." || pattern == ".");
        let mut objects: Vec<_> =
            matching(pattern, candidates, |node| &node.path).into_iter().cloned().collect();
        if objects.is_empty() {
            objects = self.nodes_of_models(nodes, pattern);
        }
        let exact_path = if pattern == "." { scene.into() } else { format!("{scene}/{pattern}") };
        (!objects.is_empty()).then(|| Place::of(scene, objects, exact_path))
    }

    /// The nodes that a path matches directly within imported models, which no file of ours lists.
    fn nodes_of_models(&self, nodes: &[Object<'a>], pattern: &str) -> Vec<Object<'a>> {
        let (parent, name) = pattern.rsplit_once('/').unwrap_or((".", pattern));
        let is_model = |layer: &Layer| {
            let scene = self.sources.instanced(layer.path, layer.file, layer.section);
            scene.is_some_and(|path| !self.sources.resources.contains_key(&path))
        };
        let models =
            nodes.iter().filter(|node| MODEL_NODES.contains(&name) && node.layers.iter().any(is_model));
        let node = |model: &Object| Object { path: joined(&model.path, name), layers: Vec::new() };
        matching(parent, models, |node| &node.path).into_iter().map(node).collect()
    }

    /// What an address means in the file or the autoload that it names, or else in the played scene, if that has it.
    pub(super) fn named_place(&self, address: &Address) -> Result<Option<Place<'a>>, String> {
        if let Some(path) = address.node.strip_prefix(ROOT).and_then(|rest| rest.strip_prefix('/')) {
            return Ok(self.place_under_root(path));
        }
        if address.file.is_empty() {
            return Ok(self.place_in(self.played, &address.node));
        }
        let paths = || self.sources.resources.keys().map(String::as_str);
        let Some(path) = matching(address.file, paths(), |path| path).into_iter().next() else {
            return Err(unknown("scene or resource", address.file, paths()));
        };
        let file = &self.sources.resources[path];
        let inner = file
            .with_id("sub_resource", address.id)
            .map(|section| Object { path: path.into(), layers: vec![Layer { path, file, section }] });
        let place = match (address.id, self.sources.resource_in(path)) {
            ("", Some(resource)) => Some(Place::of(path, vec![resource], path.into())),
            ("", None) => self.place_in(path, &address.node),
            (id, _) => inner.map(|resource| Place::of(path, vec![resource], format!("{path}::{id}"))),
        };
        place.map(Some).ok_or_else(|| format!("{path} has nothing at `{}{}`", address.id, address.node))
    }

    /// The nodes at a path within an autoload.
    fn place_under_root(&self, path: &str) -> Option<Place<'a>> {
        let (name, within) = path.split_once('/').unwrap_or((path, "."));
        let (name, file) = self.sources.autoloads().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        if !self.sources.scripts.contains_key(&file) {
            return self.place_in(&file, within);
        }
        let objects = vec![Object { path: name.into(), layers: Vec::new() }];
        (within == ".")
            .then(|| Place { autoload_script: file, ..Place::of(ROOT, objects, format!("{ROOT}/{name}")) })
    }

    /// Where the nodes at a path may come from, if the played scene gets them later or another follows it.
    pub(super) fn later_places(&self, path: &str) -> Vec<Place<'a>> {
        let scenes = || self.sources.resources.iter().filter(|(_, file)| file.section("node").is_some());
        let segments: Vec<_> = path.split('/').collect();
        let mut places = Vec::new();
        for (index, name) in segments.iter().enumerate() {
            let has_parent = index == 0 || self.place_in(self.played, &segments[..index].join("/")).is_some();
            let within =
                if index + 1 == segments.len() { ".".into() } else { segments[index + 1..].join("/") };
            let roots =
                scenes().filter_map(|(scene, file)| Some((file.section("node")?.attribute("name")?, scene)));
            for (_, scene) in matching(name, roots.filter(|_| has_parent), |(name, _)| name) {
                places.extend(self.place_in(scene, &within));
            }
        }
        places.extend(scenes().filter_map(|(scene, _)| self.place_in(scene, path)));
        places
    }

    /// Says that no file has a node at a name's path, and offers the scenes that have the end of that path.
    pub(super) fn why_no_node(&self, name: &str, address: &Address) -> String {
        let nodes = &self.layout(self.played).nodes;
        let cause =
            format!("{name}: {}", unknown("node", &address.node, nodes.iter().map(|node| &*node.path)));
        let mut tails =
            address.node.match_indices('/').map(|(at, _)| self.later_places(&address.node[at + 1..]));
        let places = tails.find(|places| !places.is_empty()).unwrap_or_default();
        let line = |place: &Place| {
            format!("\n    {}", as_name(&format!("{}:{}", place.exact_path, address.property)))
        };
        match places.iter().take(8).map(line).collect::<String>() {
            lines if lines.is_empty() => cause,
            lines => format!("{cause}. If the game adds it as it runs, name it by its own scene:{lines}"),
        }
    }
}
