//! From a glTF or GLB file to the triangles that are solid, in centimetres with Z up.

use super::accessor::Buffers;
use super::document::Document;
use super::geometry::Geometry;
use super::nodes::{Mark, name_of, place_all, plain_name};
use super::too_many;
use crate::text::{FileError, excerpt, read_bytes};
use base64::Engine;
use glam::{DMat4, DVec4, Vec3};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: u64 = 512 << 20;
const MAX_REACH_CM: f32 = 1e6;
/// The extensions that are read, and the beginnings of those that do not change a level's shape.
const KNOWN: [&str; 12] = [
    "EXT_mesh_gpu_instancing",
    "KHR_mesh_quantization",
    "KHR_node_",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_animation_",
    "KHR_xmp",
    "KHR_audio",
    "GODOT_",
];
/// The reason that is given for leaving out a node that reaches too far.
const PAST_REACH: &str = "reaching past the limit of 10 km";

/// What a file holds.
#[derive(Default)]
pub(super) struct Contents {
    pub triangles: Vec<[Vec3; 3]>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    pub buffer_files: Vec<PathBuf>,
}

/// Reads a level that may have `most_triangles`, and makes it `scale` times as large.
pub(super) fn read(path: &Path, scale: f64, most_triangles: usize) -> Result<Contents, FileError> {
    let bytes = read_bytes(path, MAX_FILE_BYTES)?;
    let fail = |cause: String| FileError::new(path.display(), cause);
    let stated =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |length| u32::from_le_bytes(*length) as usize);
    let (json, embedded) = if !bytes.starts_with(b"glTF") {
        (crate::text::decode_text(path, &bytes)?.0.into_bytes().into(), None)
    } else if (20..=bytes.len()).contains(&stated) {
        let glb = gltf::Glb::from_slice(&bytes)
            .map_err(|error| fail(format!("it is not a valid GLB file: {error}")))?;
        (glb.json, glb.bin)
    } else {
        return Err(fail(format!(
            "it is cut short: its header gives {stated} bytes, and there are {}",
            bytes.len()
        )));
    };
    let document: Document = serde_json::from_slice(&json).map_err(|error| {
        let cause = error.to_string();
        fail(format!("it is not valid glTF: {}", cause.split(" at line ").next().unwrap_or_default()))
            .at(error.line(), error.column().max(1))
    })?;
    if let Some(name) =
        document.extensions_required.iter().find(|name| !KNOWN.iter().any(|start| name.starts_with(start)))
    {
        let cure = if name.contains("compression") { "without compression" } else { "without that" };
        return Err(fail(format!(
            "it needs the extension {}, which is not supported; export it {cure}",
            excerpt(name)
        )));
    }
    let mut embedded = embedded.map(|bytes| bytes.into_owned());
    let mut budget = MAX_FILE_BYTES;
    let mut buffer_files = Vec::new();
    let mut data = Vec::new();
    for (index, buffer) in document.buffers.iter().enumerate() {
        let bytes = match &buffer.uri {
            // One that only a compressed copy would use may have no data, and is found short if it is read.
            None => Ok(embedded.take().unwrap_or_default()),
            Some(uri) => buffer_at(uri, path, budget, &mut buffer_files),
        };
        let bytes =
            data.push_mut(bytes.map_err(|cause| fail(format!("buffer {index} is missing: {cause}")))?);
        budget = budget.saturating_sub(bytes.len() as u64);
    }
    let contents = gather(&document, data, scale, most_triangles).map_err(fail)?;
    let warnings = contents
        .warnings
        .iter()
        .map(|warning| format!("{}: {warning}", path.file_name().unwrap_or_default().display()))
        .collect();
    Ok(Contents { warnings, buffer_files, ..contents })
}

fn buffer_at(uri: &str, beside: &Path, most_bytes: u64, files: &mut Vec<PathBuf>) -> Result<Vec<u8>, String> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once("base64,")) {
        return base64::engine::general_purpose::STANDARD_NO_PAD
            .decode(data.trim_end_matches('='))
            .map_err(|error| error.to_string());
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let real =
        dunce::canonicalize(beside).ok().map(|real| real.with_file_name(&name)).filter(|file| file.exists());
    Ok(read_bytes(files.push_mut(real.unwrap_or_else(|| beside.with_file_name("").join(name))), most_bytes)?)
}

/// A node's triangles, under its name.
struct Piece {
    name: String,
    mark: Mark,
    triangles: Vec<[Vec3; 3]>,
}

fn gather(
    document: &Document,
    data: Vec<Vec<u8>>,
    scale: f64,
    most_triangles: usize,
) -> Result<Contents, String> {
    // Metres with Y up become centimetres with Z up.
    let [x, y, z] = [DVec4::X, DVec4::Z, DVec4::NEG_Y].map(|axis| axis * 100.0 * scale);
    let placed = place_all(document)?;
    let level_from_file = DMat4::from_cols(x, y, z, DVec4::W);
    let buffers = Buffers::new(document, data);
    let mut geometry =
        Geometry { document, buffers, placed: &placed, level_from_file, positions: Default::default() };
    let meshes = document.nodes.iter().zip(&placed).enumerate().filter(|(_, (node, _))| node.mesh.is_some());
    let meshes: Vec<_> = meshes
        .filter_map(|(index, (node, placed))| Some((name_of(document, index), node, (*placed)?)))
        .collect();
    let marks = meshes.iter().filter(|(.., placed)| placed.is_in_scene).map(|(name, ..)| Mark::of(name));
    let replaced: HashSet<_> = marks.flat_map(|mark| mark.replaces().to_vec()).collect();

    let mut left_out = BTreeMap::<_, Vec<_>>::new();
    let mut solid = Vec::new();
    let mut count = 0usize;
    for (name, node, placed) in meshes {
        let mark = Mark::of(&name);
        let why = match mark {
            _ if !placed.is_in_scene => "not in the file's main scene",
            Mark::None if placed.is_hidden => "hidden",
            Mark::None if replaced.contains(&plain_name(&name)) => "replaced by a collision mesh",
            _ => {
                count = count.saturating_add(geometry.count(node)?);
                if count > most_triangles {
                    return Err(too_many());
                }
                solid.push((name, mark, node, placed));
                continue;
            }
        };
        left_out.entry(why).or_default().push(name);
    }
    let mut pieces = Vec::new();
    for (name, mark, node, placed) in solid {
        let triangles = geometry.triangles(node, placed.file_from_node)?;
        match triangles
            .iter()
            .flatten()
            .all(|corner| corner.is_finite() && corner.abs().max_element() <= MAX_REACH_CM)
        {
            _ if triangles.is_empty() => left_out.entry("having no triangles").or_default().push(name),
            true => pieces.push(Piece { name, mark, triangles }),
            false => left_out.entry(PAST_REACH).or_default().push(name),
        }
    }
    if is_all_marked_by_suffix(&pieces) {
        for piece in pieces.extract_if(.., |piece| piece.mark == Mark::None) {
            left_out.entry("not marked to collide, as the rest are").or_default().push(piece.name);
        }
    }
    let warnings: Vec<_> =
        left_out.iter().map(|(why, names)| format!("left out as {why}: {}", listed(names))).collect();
    match pieces.is_empty() {
        true if left_out.contains_key(PAST_REACH) => {
            Err(format!("all of it is {PAST_REACH}; glTF is in metres, and a body's `scale` can shrink it"))
        }
        true => {
            Err(["it has no triangles".to_owned()].into_iter().chain(warnings).collect::<Vec<_>>().join("; "))
        }
        false => Ok(Contents {
            triangles: pieces.into_iter().flat_map(|piece| piece.triangles).collect(),
            warnings,
            ..Contents::default()
        }),
    }
}

/// Whether Godot's marks give the level its collision as a whole: they span at least half of its ground
/// plan. Where they do not, the rest gets its collision in Godot's editor, and is kept solid.
fn is_all_marked_by_suffix(pieces: &[Piece]) -> bool {
    let plan_cm2 = |only_marked: bool| {
        let chosen = pieces.iter().filter(|piece| !only_marked || matches!(piece.mark, Mark::Suffix(_)));
        let corners = chosen.flat_map(|piece| piece.triangles.as_flattened());
        let (min, max) =
            corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), corner| (min.min(*corner), max.max(*corner)));
        (max - min).truncate().max(glam::Vec2::ZERO).element_product()
    };
    pieces.iter().any(|piece| matches!(piece.mark, Mark::Suffix(_)))
        && plan_cm2(true) >= plan_cm2(false) / 2.0
}

fn listed(names: &[String]) -> String {
    const MOST: usize = 12;
    match names.len().checked_sub(MOST) {
        Some(more @ 1..) => format!("{} and {more} more", names[..MOST].join(", ")),
        _ => names.join(", "),
    }
}
