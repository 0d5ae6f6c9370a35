//! A scene's nodes, indexed so that a name which matches many does not search them all for each.

use crate::engines::godot::tree::{Layer, Object, Sources};
use std::collections::HashMap;

/// The nodes of a scene, with every scene that it instances laid out.
pub(super) struct Layout<'a> {
    /// Root first.
    pub nodes: Vec<Object<'a>>,
    by_path: HashMap<String, usize>,
    /// For each scene, the nodes that are its root, and for each script, those that have it or one that extends it.
    by_file: HashMap<&'a str, Vec<usize>>,
}

pub(super) fn is_root(layer: &Layer) -> bool {
    layer.section.attribute("parent").is_none()
}

impl<'a> Layout<'a> {
    pub fn of(sources: &'a Sources, scene: &str) -> Self {
        let nodes = sources.nodes(scene);
        let mut by_file = HashMap::<_, Vec<_>>::new();
        for (index, node) in nodes.iter().enumerate() {
            let scenes = node.layers.iter().filter(|layer| is_root(layer)).map(|layer| layer.path);
            let script = sources.script_path(node).unwrap_or_default();
            for file in scenes.chain(sources.lineage(&script).map(|(path, _)| path)) {
                by_file.entry(file).or_default().push(index);
            }
        }
        let by_path = nodes.iter().enumerate().map(|(index, node)| (node.path.clone(), index)).collect();
        Self { nodes, by_path, by_file }
    }

    /// The nodes that are instances of a scene, or that use a script.
    pub fn users_of(&self, file: &str) -> impl Iterator<Item = &Object<'a>> {
        self.by_file.get(file).into_iter().flatten().map(|index| &self.nodes[*index])
    }

    /// The node at a path and those that it lies within, the innermost first.
    pub fn outward_from(&self, path: &str) -> Vec<&Object<'a>> {
        let parents = path.rmatch_indices('/').map(|(at, _)| &path[..at]);
        let paths = [path].into_iter().chain(parents).chain(["."].into_iter().filter(|_| path != "."));
        paths.filter_map(|path| Some(&self.nodes[*self.by_path.get(path)?])).collect()
    }
}
