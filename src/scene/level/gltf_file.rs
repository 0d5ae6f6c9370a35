//! From a glTF or GLB file to triangles in centimetres with Z up.

use super::accessor::Buffers;
use crate::text::{FileError, excerpt, read_bytes};
use base64::Engine;
use glam::{DMat4, DQuat, DVec3, DVec4, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node, Root};
use std::path::{Path, PathBuf};

pub(super) const MAX_TRIANGLES: usize = 4_000_000;
const MAX_VERTICES: u64 = 3 * MAX_TRIANGLES as u64;
const MAX_FILE_BYTES: u64 = 512 << 20;
const MAX_REACH_CM: f32 = 1e6;
/// Extensions that begin so change how a level looks, and not its shape.
const LOOKS: [&str; 4] = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];

pub(super) fn too_many() -> String {
    format!("it has more triangles than the limit of {MAX_TRIANGLES}")
}

pub(super) fn triangles(path: &Path, buffer_files: &mut Vec<PathBuf>) -> Result<Vec<[Vec3; 3]>, FileError> {
    let (bytes, fail) =
        (read_bytes(path, MAX_FILE_BYTES)?, |cause: String| FileError::new(path.display(), cause));
    let stated =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |length| u32::from_le_bytes(*length) as usize);
    let (json, embedded) = if !bytes.starts_with(b"glTF") {
        (crate::text::decode_text(path, &bytes)?.0.into_bytes().into(), None)
    } else if (20..=bytes.len()).contains(&stated) {
        gltf::Glb::from_slice(&bytes)
            .map(|glb| (glb.json, glb.bin))
            .map_err(|error| fail(format!("it is not a valid GLB file: {error}")))?
    } else {
        return Err(fail(format!(
            "it is cut short: its header gives {stated} bytes, and there are {}",
            bytes.len()
        )));
    };
    let root = Root::from_slice(&json).map_err(|error| {
        let cause = error.to_string();
        fail(format!("it is not valid glTF: {}", cause.split(" at line ").next().unwrap_or_default()))
            .at(error.line(), error.column().max(1))
    })?;
    if let Some(name) =
        root.extensions_required.iter().find(|name| !LOOKS.iter().any(|start| name.starts_with(start)))
    {
        return Err(fail(format!(
            "it needs the extension {}, which is not supported; export it without compression",
            excerpt(name)
        )));
    }
    let (mut embedded, mut budget) = (embedded.map(|bytes| bytes.into_owned()), MAX_FILE_BYTES);
    let read = |(index, buffer): (usize, &gltf::json::Buffer)| {
        let bytes = match &buffer.uri {
            None => embedded.take().ok_or_else(|| "it has no data".to_owned()),
            Some(uri) => buffer_at(uri, path, budget, buffer_files),
        };
        bytes
            .inspect(|bytes| budget = budget.saturating_sub(bytes.len() as u64))
            .map_err(|cause| format!("buffer {index} is missing: {cause}"))
    };
    let data = root.buffers.iter().enumerate().map(read).collect::<Result<_, _>>().map_err(fail)?;
    gather(&Buffers { root: &root, data }).map_err(fail)
}

fn buffer_at(uri: &str, beside: &Path, most_bytes: u64, files: &mut Vec<PathBuf>) -> Result<Vec<u8>, String> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once("base64,")) {
        return base64::engine::general_purpose::STANDARD_NO_PAD
            .decode(data.trim_end_matches('='))
            .map_err(|error| error.to_string());
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    Ok(read_bytes(files.push_mut(beside.with_file_name("").join(name)), most_bytes)?)
}

fn parent_from_node(node: &Node) -> DMat4 {
    let vector = |parts: [f32; 3]| Vec3::from(parts).as_dvec3();
    let rotation = node
        .rotation
        .as_ref()
        .map_or(DQuat::IDENTITY, |turn| glam::Quat::from_array(turn.0).as_dquat().normalize());
    let composed = DMat4::from_scale_rotation_translation(
        node.scale.map_or(DVec3::ONE, vector),
        rotation,
        node.translation.map_or(DVec3::ZERO, vector),
    );
    node.matrix.map_or(composed, |matrix| DMat4::from_cols_array(&matrix.map(f64::from)))
}

/// Each primitive of the scene, with its transform.
fn instances(root: &Root) -> Result<Vec<(&Primitive, DMat4)>, String> {
    // Metres with Y up become centimetres with Z up.
    let level_from_file =
        DMat4::from_cols(DVec4::X * 100.0, DVec4::Z * 100.0, DVec4::NEG_Y * 100.0, DVec4::W);
    let tops = match root.scenes.get(root.scene.map_or(0, |scene| scene.value())) {
        Some(scene) => scene.nodes.clone(),
        None => {
            let children: std::collections::HashSet<_> =
                root.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
            (0..root.nodes.len())
                .filter(|index| !children.contains(index))
                .map(|index| Index::new(index as u32))
                .collect()
        }
    };
    let mut left: Vec<_> = tops.into_iter().map(|node| (node, level_from_file)).collect();
    let (mut is_seen, mut found) = (vec![false; root.nodes.len()], Vec::new());
    while let Some((index, level_from_parent)) = left.pop() {
        let node = root.get(index).ok_or_else(|| format!("there is no node {}", index.value()))?;
        if std::mem::replace(&mut is_seen[index.value()], true) {
            return Err(format!("node {} is inside itself, or has two parents", index.value()));
        }
        let level_from_node = level_from_parent * parent_from_node(node);
        left.extend(node.children.iter().flatten().map(|child| (*child, level_from_node)));
        if let Some(mesh) = node.mesh {
            let mesh = root.get(mesh).ok_or_else(|| format!("there is no mesh {}", mesh.value()))?;
            found.extend(mesh.primitives.iter().map(|primitive| (primitive, level_from_node)));
        }
        if found.len() > MAX_TRIANGLES {
            return Err(too_many());
        }
    }
    Ok(found)
}

fn gather(buffers: &Buffers) -> Result<Vec<[Vec3; 3]>, String> {
    let (mut shapes, mut count) = (Vec::new(), 0u64);
    for (primitive, transform) in instances(buffers.root)? {
        let (Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)), Some(positions)) =
            (primitive.mode, primitive.attributes.get(&Valid(Semantic::Positions)))
        else {
            continue;
        };
        let corners = buffers.accessor(primitive.indices.unwrap_or(*positions))?.count.0;
        count = count.saturating_add(if mode == Mode::Triangles {
            corners / 3
        } else {
            corners.saturating_sub(2)
        });
        shapes.push((*positions, primitive.indices, mode, transform));
    }
    if count > MAX_TRIANGLES as u64 {
        return Err(too_many());
    }
    // Many primitives may share one long list of positions, which is then read once.
    shapes.sort_by_key(|(positions, ..)| positions.value());
    let vertices = shapes.chunk_by(|a, b| a.0 == b.0).try_fold(0u64, |sum, sharing| {
        buffers.accessor(sharing[0].0).map(|positions| sum.saturating_add(positions.count.0))
    })?;
    if vertices > MAX_VERTICES {
        return Err(format!("it has more vertices than the limit of {MAX_VERTICES}"));
    }
    let mut triangles = Vec::with_capacity(count as usize);
    for sharing in shapes.chunk_by(|a, b| a.0 == b.0) {
        let positions = buffers.positions(sharing[0].0)?;
        for (_, indices, mode, transform) in sharing {
            let indices = indices.map_or_else(
                || Ok((0..positions.len() as u32).collect()),
                |indices| buffers.indices(indices),
            )?;
            add(&mut triangles, &positions, &indices, *mode, transform)?;
        }
    }
    if triangles.is_empty() { Err("it has no triangles".into()) } else { Ok(triangles) }
}

fn add(
    triangles: &mut Vec<[Vec3; 3]>,
    positions: &[[f32; 3]],
    indices: &[u32],
    mode: Mode,
    transform: &DMat4,
) -> Result<(), String> {
    let corner = |at: usize| -> Result<Vec3, String> {
        let position =
            positions.get(indices[at] as usize).ok_or("a triangle names a vertex that is not there")?;
        let corner = transform.transform_point3(Vec3::from(*position).as_dvec3()).as_vec3();
        let is_sound = corner.is_finite() && corner.abs().max_element() <= MAX_REACH_CM;
        is_sound
            .then_some(corner)
            .ok_or_else(|| "a vertex is not finite, or is past the limit of 10 km; glTF is in metres".into())
    };
    // A mirrored node turns its triangles inside out.
    let is_mirrored = transform.determinant() < 0.0;
    for n in 0..if mode == Mode::Triangles { indices.len() / 3 } else { indices.len().saturating_sub(2) } {
        let [a, b, c] = match mode {
            Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Mode::TriangleFan => [0, n + 1, n + 2],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        let (b, c) = if is_mirrored { (c, b) } else { (b, c) };
        triangles.push([corner(a)?, corner(b)?, corner(c)?]);
    }
    Ok(())
}
