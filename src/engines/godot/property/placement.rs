//! Choosing the scene that a node's property is written in, as Godot's inspector would.
//!
//! That is the innermost scene in which it changes these nodes and no others. So a player's value goes in the
//! player's own scene, and that of one bat among many goes on its instance in the level.

use super::layout::{Layout, is_root};
use super::nodes::{Layouts, Place};
use crate::engines::godot::site::{NewSection, Site};
use crate::engines::godot::tree::{Layer, Object, joined};

/// A scene that a node lies within.
struct Enclosure<'n, 'a> {
    /// The section of the scene's root.
    root: Layer<'a>,
    /// The node that the root is, in the layout.
    instance: &'n Object<'a>,
}

/// A node's path from one that it is or lies within.
fn path_from<'n>(outer: &Object, node: &'n Object) -> &'n str {
    match node.path.strip_prefix(&outer.path) {
        Some("") => ".",
        Some(rest) if outer.path != "." => &rest[1..],
        _ => &node.path,
    }
}

/// The scenes that a node lies within, the innermost first.
fn enclosures<'n, 'a>(layout: &'n Layout<'a>, node: &Object) -> Vec<Enclosure<'n, 'a>> {
    let roots = |instance: &'n Object<'a>| {
        instance
            .layers
            .iter()
            .filter(|layer| is_root(layer))
            .map(move |root| Enclosure { root: *root, instance })
    };
    layout.outward_from(&node.path).into_iter().flat_map(roots).collect()
}

/// The section that a scene lacks for a node within one of its instances.
fn new_section(layout: &Layout, enclosure: &Enclosure, node: &Object) -> NewSection {
    let path = path_from(enclosure.instance, node);
    let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
    let is_instance = |outer: &&Object| {
        let is_between = outer.is_within(enclosure.instance) && outer.path != enclosure.instance.path;
        let is_instanced = outer.layers.iter().any(|layer| layer.section.attribute("instance").is_some());
        is_between && is_instanced && outer.path != node.path
    };
    let editable = |outer: &Object| format!("[editable path=\"{}\"]", path_from(enclosure.instance, outer));
    NewSection {
        header: format!("[node name=\"{name}\" parent=\"{parent}\"]"),
        last_lines: layout
            .outward_from(&node.path)
            .into_iter()
            .rev()
            .filter(is_instance)
            .map(editable)
            .collect(),
    }
}

impl<'a> Layouts<'a> {
    /// Where a property of one of a place's objects is written. `deciding` is the file that must be matched or
    /// outranked, and `literal` is the value as it is now.
    pub(super) fn site_for(
        &self,
        place: &Place<'a>,
        object: &Object<'a>,
        deciding: &str,
        [name, literal]: [&str; 2],
    ) -> Option<Site> {
        let in_layer = |layer: &Layer| match layer.section.property(name) {
            Some(span) => Site::of(layer.path, span),
            None => Site::new_property(*layer, name, literal),
        };
        if let Some(resource) = object.layers.first().filter(|layer| layer.section.kind != "node") {
            return Some(in_layer(resource));
        }
        let layout = self.layout(&place.scene);
        let is_ours_alone = |enclosure: &Enclosure| {
            let path = path_from(enclosure.instance, object);
            let is_named = |twin: &Object| place.has(&joined(&twin.path, path));
            layout.users_of(enclosure.root.path).all(is_named)
        };
        let all = enclosures(&layout, object);
        let strong = all.iter().skip(all.iter().position(|own| own.root.path == deciding).unwrap_or(0));
        let usable: Vec<_> = strong.filter(|enclosure| is_ours_alone(enclosure)).collect();
        let is_text = |enclosure: &&&Enclosure| !self.sources.binaries.contains(enclosure.root.path);
        let chosen = usable.iter().find(is_text).or(usable.first())?;
        if let Some(layer) = object.layers.iter().rfind(|layer| layer.path == chosen.root.path) {
            return Some(in_layer(layer));
        }
        let last_node = chosen.root.file.sections.iter().rfind(|section| section.kind == "node")?;
        let site = Site::new_property(Layer { section: last_node, ..chosen.root }, name, literal);
        Some(site.in_section(new_section(&layout, chosen, object)))
    }
}
