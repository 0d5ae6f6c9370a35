//! A project's files, and a scene's nodes with every scene that it instances laid out.

use super::resource::{ResourceFile, Section};
use super::script::Script;
use super::setters::Setters;
use super::tunable::Holder;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

/// How deep scenes may nest. One that instances itself is read this far.
pub(super) const MAX_DEPTH: usize = 32;

/// The nodes that Godot names after their classes as it imports a model.
pub(super) const MODEL_NODES: [&str; 2] = ["AnimationPlayer", "Skeleton3D"];

/// The text files of a project, by their `res://` paths.
#[derive(Debug, Default)]
pub(super) struct Sources {
    pub scripts: BTreeMap<String, Script>,
    /// Scenes, resources and project.godot.
    pub resources: BTreeMap<String, ResourceFile>,
    pub paths_by_uid: HashMap<String, String>,
    pub paths_by_class: HashMap<String, String>,
    /// What any script has as [`Script::counted`].
    pub counted: HashSet<String>,
    /// The paths of the resources that are binary files, whose text is only ours.
    pub binaries: HashSet<String>,
    pub setters: Setters,
}

/// One section that says something of a node or a resource.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub path: &'a str,
    pub file: &'a ResourceFile,
    pub section: &'a Section,
}

/// A node of a scene, or a resource.
#[derive(Clone, Default)]
pub(super) struct Object<'a> {
    /// From the scene's root, which is `.`.
    pub path: String,
    /// The strongest last.
    pub layers: Vec<Layer<'a>>,
}

impl<'a> Object<'a> {
    /// The engine's class. Within an imported model, that is known only of the nodes that Godot always names alike.
    pub fn class(&self) -> &'a str {
        let class_in = |layer: &Layer<'a>| match &*layer.section.kind {
            "resource" => layer.file.sections.get(1)?.attribute("type"),
            _ => layer.section.attribute("type"),
        };
        let is_model = self.layers.iter().any(|layer| layer.section.attribute("instance").is_some());
        let by_name = MODEL_NODES.into_iter().find(|name| self.path.rsplit('/').next() == Some(name));
        self.layers.iter().find_map(class_in).or(by_name).unwrap_or(if is_model { "Node3D" } else { "" })
    }

    pub fn name(&self) -> &'a str {
        self.layers.iter().rev().find_map(|layer| layer.section.attribute("name")).unwrap_or_default()
    }

    /// The layer that decides a property, and where the value is in its file.
    pub fn property(&self, name: &str) -> Option<(Layer<'a>, Range<usize>)> {
        self.layers.iter().rev().find_map(|layer| Some((*layer, layer.section.property(name)?)))
    }

    /// What holds its values in the game, where `scene` is the one that it was laid out from.
    pub fn holder(&self, scene: &str) -> Holder {
        let section = self.layers.first().map(|layer| layer.section);
        let (file, node) = match section.map(|section| (&*section.kind, section.attribute("id"))) {
            Some(("resource", _)) => (self.path.clone(), String::new()),
            Some(("sub_resource", Some(id))) => (format!("{}::{id}", self.path), String::new()),
            _ => (scene.into(), self.path.clone()),
        };
        Holder { file, node, ..Holder::default() }
    }

    /// Whether it is `other`, or lies under it.
    pub fn is_within(&self, other: &Self) -> bool {
        other.path == "."
            || self
                .path
                .strip_prefix(&other.path)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

pub(super) fn joined(parent: &str, child: &str) -> String {
    match (parent, child) {
        (".", path) | (path, ".") => path.into(),
        _ => format!("{parent}/{child}"),
    }
}

/// A scene's nodes in order, as they are being laid out.
#[derive(Default)]
struct Tree<'a> {
    nodes: Vec<Object<'a>>,
    places: HashMap<String, usize>,
}

impl Sources {
    pub fn text(&self, path: &str) -> &str {
        let of_resource = || self.resources.get(path).map(|file| &*file.text);
        self.scripts.get(path).map(|script| &*script.text).or_else(of_resource).unwrap_or_default()
    }

    /// The file and the line of a byte, as in `scripts/player.gd:8`. A binary file has no lines.
    pub fn location(&self, path: &str, byte: usize) -> String {
        let file = path.trim_start_matches("res://");
        match self.binaries.contains(path) {
            true => file.into(),
            false => format!("{file}:{}", self.text(path)[..byte].matches('\n').count() + 1),
        }
    }

    /// The `res://` path that a UID or a path means, in the file at `from`.
    pub fn resolve(&self, named: &str, from: &str) -> String {
        if named.contains("://") {
            return self.paths_by_uid.get(named).map_or(named, |path| path).into();
        }
        let mut parts: Vec<_> = from.trim_start_matches("res://").split('/').collect();
        parts.pop();
        for part in named.split('/') {
            match part {
                ".." => _ = parts.pop(),
                "." => {}
                name => parts.push(name),
            }
        }
        format!("res://{}", parts.join("/"))
    }

    /// The file that an `ext_resource` section of the file at `from` names. Its UID follows a file that has moved.
    fn external(&self, section: &Section, from: &str) -> Option<String> {
        let by_uid = section.attribute("uid").and_then(|uid| self.paths_by_uid.get(uid)).cloned();
        by_uid.or_else(|| Some(self.resolve(section.attribute("path")?, from)))
    }

    /// The path of an object's script, which may be in any language.
    pub fn script_path(&self, object: &Object) -> Option<String> {
        let (layer, span) = object.property("script")?;
        self.external(layer.file.referred_to(&layer.file.text[span])?, layer.path)
    }

    /// The script at a path, and then each that it extends.
    pub fn lineage(&self, path: &str) -> impl Iterator<Item = (&str, &Script)> {
        let find = |path: &str| self.scripts.get_key_value(path).map(|(path, script)| (&**path, script));
        let base = move |(path, script): &(&str, &Script)| {
            let name = script.extends.as_deref()?;
            find(&self.paths_by_class.get(name).cloned().unwrap_or_else(|| self.resolve(name, path)))
        };
        std::iter::successors(find(path), base).take(MAX_DEPTH)
    }

    /// The resource that is the whole of a .tres file.
    pub fn resource_in(&self, path: &str) -> Option<Object<'_>> {
        let (path, file) = self.resources.get_key_value(path)?;
        Some(Object {
            path: path.clone(),
            layers: vec![Layer { path, file, section: file.section("resource")? }],
        })
    }

    /// The resource that some text in the file at `from` refers to, such as `SubResource("a")` or a `preload`.
    pub fn resource_named(&self, from: &str, text: &str) -> Option<Object<'_>> {
        let Some((path, file)) = self.resources.get_key_value(from) else {
            let is_load = text.starts_with("load(") || text.starts_with("preload(");
            return self
                .resource_in(&self.resolve(text.split(['"', '\'']).nth(1).filter(|_| is_load)?, from));
        };
        let section = file.referred_to(text)?;
        match &*section.kind {
            "sub_resource" => {
                Some(Object { path: path.clone(), layers: vec![Layer { path, file, section }] })
            }
            _ => self.resource_in(&self.external(section, path)?),
        }
    }

    /// The scene that a node of the file at `path` is an instance of, if it is one.
    pub fn instanced(&self, path: &str, file: &ResourceFile, node: &Section) -> Option<String> {
        self.external(file.with_id("ext_resource", node.attribute("instance")?)?, path)
    }

    /// How many sections laying out a scene would read. That is quick to tell, however many they are.
    /// It is the greatest number if scenes nest too deep.
    ///
    /// `outer` are the scenes that it lies in. `counts` holds what has been counted, by each scene and its depth.
    pub fn count_nodes(
        &self,
        scene: &str,
        outer: &[&str],
        counts: &mut HashMap<(String, usize), usize>,
    ) -> usize {
        let (Some(file), depth) = (self.resources.get(scene), outer.len()) else { return 0 };
        if depth >= MAX_DEPTH {
            let holds_itself = (1..depth).any(|end| outer[..end].contains(&outer[end]));
            return if holds_itself { 0 } else { usize::MAX };
        }
        if let Some(count) = counts.get(&(scene.into(), depth)) {
            return *count;
        }
        let mut count = 0usize;
        for node in file.sections.iter().filter(|section| section.kind == "node") {
            let inner = self
                .instanced(scene, file, node)
                .map_or(0, |inner| self.count_nodes(&inner, &[outer, &[scene]].concat(), counts));
            count = count.saturating_add(inner).saturating_add(1);
        }
        counts.insert((scene.into(), depth), count);
        count
    }

    /// A scene's nodes, root first.
    pub fn nodes(&self, scene: &str) -> Vec<Object<'_>> {
        let mut tree = Tree::default();
        self.lay_out(scene, ".", 0, &mut tree);
        tree.nodes
    }

    fn lay_out<'a>(&'a self, scene: &str, root: &str, depth: usize, tree: &mut Tree<'a>) {
        let Some((path, file)) = self.resources.get_key_value(scene).filter(|_| depth < MAX_DEPTH) else {
            return;
        };
        for section in file.sections.iter().filter(|section| section.kind == "node") {
            let name = section.attribute("name").unwrap_or_default();
            let at =
                section.attribute("parent").map_or(root.into(), |parent| joined(root, &joined(parent, name)));
            if let Some(inner) = self.instanced(path, file, section) {
                self.lay_out(&inner, &at, depth + 1, tree);
            }
            let place = *tree.places.entry(at).or_insert_with_key(|at| {
                tree.nodes.push(Object { path: at.clone(), layers: Vec::new() });
                tree.nodes.len() - 1
            });
            tree.nodes[place].layers.push(Layer { path, file, section });
        }
    }
}
