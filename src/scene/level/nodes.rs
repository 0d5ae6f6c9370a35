//! Which of a glTF's nodes are solid, and where each one stands.

use super::document::{Document, Node, item};
use crate::text::excerpt;
use glam::{DMat4, DQuat, DVec3};
use std::collections::HashSet;

/// A node of the scene.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub file_from_node: DMat4,
    /// Whether it or one of its parents is marked as not visible.
    pub is_hidden: bool,
    /// Whether the file's scene holds it.
    pub is_in_scene: bool,
}

pub(super) fn compose(scale: DVec3, rotation: [f64; 4], translation: DVec3) -> DMat4 {
    DMat4::from_scale_rotation_translation(scale, DQuat::from_array(rotation).normalize(), translation)
}

fn parent_from_node(node: &Node) -> DMat4 {
    let scale = node.scale.unwrap_or([1.0; 3]);
    let translation = node.translation.unwrap_or_default();
    let composed = compose(scale.into(), node.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]), translation.into());
    node.matrix.as_ref().map_or(composed, DMat4::from_cols_array)
}

/// Every node's place, by its index. Those outside the scene are placed too, since they may be bones.
pub(super) fn place_all(document: &Document) -> Result<Vec<Option<Placed>>, String> {
    let children: HashSet<_> = document.nodes.iter().flat_map(|node| &node.children).collect();
    let roots = (0..document.nodes.len()).filter(|index| !children.contains(index));
    let listed = document.scenes.get(document.scene.unwrap_or(0)).map(|scene| &scene.nodes[..]);
    let in_scene: HashSet<_> = listed.unwrap_or_default().iter().collect();
    let others = roots.filter(|index| !in_scene.contains(index)).map(|index| (index, listed.is_none()));
    let top = |(index, is_in_scene)| {
        (index, Placed { file_from_node: DMat4::IDENTITY, is_hidden: false, is_in_scene })
    };
    let mut left: Vec<_> =
        others.chain(listed.unwrap_or_default().iter().map(|index| (*index, true))).map(top).collect();
    let mut placed = vec![None; document.nodes.len()];
    while let Some((index, parent)) = left.pop() {
        let node = item(&document.nodes, index, "node")?;
        if placed[index].is_some() {
            match parent.is_in_scene {
                true => return Err(format!("node {index} is inside itself, or has two parents")),
                false => continue,
            }
        }
        let is_hidden = parent.is_hidden
            || node
                .extensions
                .visibility
                .as_ref()
                .is_some_and(|visibility| visibility.visible == Some(false));
        let place =
            Placed { file_from_node: parent.file_from_node * parent_from_node(node), is_hidden, ..parent };
        placed[index] = Some(place);
        left.extend(node.children.iter().map(|child| (*child, place)));
    }
    Ok(placed)
}

/// The node's name, or else its mesh's, or else its number.
pub(super) fn name_of(document: &Document, index: usize) -> String {
    let node = &document.nodes[index];
    let of_mesh = || document.meshes.get(node.mesh?)?.name.as_deref();
    node.name.as_deref().or_else(of_mesh).map_or_else(|| format!("node {index}"), excerpt)
}

/// What a mesh's name says of its collision.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Mark {
    None,
    /// Unreal's `UCX_Wall_01`: it stands for the mesh with one of these lower-case names.
    Unreal([String; 2]),
    /// A suffix, as in `Wall-colonly` or `Wall-col`, with the lower-case name before the suffix.
    Suffix(String),
}

/// A name in lower case, without the `.001` that Blender gives a copy.
pub(super) fn plain_name(name: &str) -> String {
    let copy = name.rsplit_once('.').filter(|(_, number)| number.bytes().all(|byte| byte.is_ascii_digit()));
    copy.map_or(name, |(original, _)| original).to_lowercase()
}

impl Mark {
    pub fn of(name: &str) -> Self {
        let name = plain_name(name);
        if let Some(rest) =
            ["ucx_", "ubx_", "usp_", "ucp_"].iter().find_map(|prefix| name.strip_prefix(prefix))
        {
            let numbered =
                rest.rsplit_once('_').filter(|(_, number)| number.bytes().all(|byte| byte.is_ascii_digit()));
            return Self::Unreal([rest, numbered.map_or(rest, |(mesh, _)| mesh)].map(str::to_owned));
        }
        match name.rsplit_once(['-', '_', '$']) {
            Some((mesh, "colonly" | "convcolonly" | "col" | "convcol")) => Self::Suffix(mesh.into()),
            _ => Self::None,
        }
    }

    /// The names of the meshes that this one's collision stands in for.
    pub fn replaces(&self) -> &[String] {
        match self {
            Self::None => &[],
            Self::Unreal(names) => names,
            Self::Suffix(name) => std::slice::from_ref(name),
        }
    }
}
