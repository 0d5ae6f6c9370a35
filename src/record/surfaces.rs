//! Which triangles of a mesh make one smooth surface.

use super::Mesh;
use glam::Vec3;
use rayon::prelude::*;

/// Stands for the triangle beyond an edge that has none in its plane.
pub(crate) const NO_NEIGHBOUR: u32 = u32::MAX;
/// Neighbours whose normals agree this well are one surface.
const SMOOTH_DOT: f32 = 0.86;
/// Ground and wall are never one surface, however gently one turns into the other.
const STEEP_Z: f32 = 0.72;

/// A triangle's place among its neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facet {
    /// The same for all the triangles of one smooth surface.
    pub surface: u32,
    /// The height of that surface's highest point.
    pub top_cm: f32,
}

/// How a mesh's triangles lie against one another. Each list has one item for each triangle.
pub(crate) struct Surfaces {
    pub facets: Vec<Facet>,
    /// As in [`Mesh`].
    pub inner_edges: Vec<u8>,
    /// The triangle beyond each edge that may lie in the same plane.
    pub neighbours: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn new(triangles: Vec<[Vec3; 3]>) -> Self {
        Self { inner_edges: find_surfaces(&triangles).inner_edges, triangles }
    }
}

fn normal([a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

fn root(parents: &mut [u32], mut index: u32) -> u32 {
    while parents[index as usize] != index {
        parents[index as usize] = parents[parents[index as usize] as usize];
        index = parents[index as usize];
    }
    index
}

pub(crate) fn find_surfaces(triangles: &[[Vec3; 3]]) -> Surfaces {
    // Corners within a hundredth of a centimetre are one, as exporters repeat them for each face.
    let key = |corner: Vec3| (corner * 100.0).round().as_ivec3().to_array();
    let edge = |index: u32| {
        let corners = &triangles[index as usize / 3];
        let n = index as usize % 3;
        let from = key(corners[n]);
        let to = key(corners[(n + 1) % 3]);
        ([Ord::min(from, to), Ord::max(from, to)], index)
    };
    let mut edges: Vec<_> = (0..3 * triangles.len() as u32).into_par_iter().map(edge).collect();
    edges.par_sort_unstable();
    let mut parents: Vec<_> = (0..triangles.len() as u32).collect();
    let mut inner_edges = vec![0; triangles.len()];
    let mut neighbours = vec![[NO_NEIGHBOUR; 3]; triangles.len()];
    for shared in edges.chunk_by(|a, b| a.0 == b.0).map(|shared| &shared[..shared.len().min(8)]) {
        for (a, b) in (0..shared.len()).flat_map(|a| (0..a).map(move |b| (shared[a].1, shared[b].1))) {
            let [first, second] = [a, b].map(|edge| normal(&triangles[edge as usize / 3]));
            if first.dot(second) > 0.9999 {
                neighbours[a as usize / 3][a as usize % 3] = b / 3;
                neighbours[b as usize / 3][b as usize % 3] = a / 3;
            }
            if first.dot(second) > SMOOTH_DOT && (first.z.abs() < STEEP_Z) == (second.z.abs() < STEEP_Z) {
                let joined = root(&mut parents, a / 3);
                parents[joined as usize] = root(&mut parents, b / 3);
                for edge in [a, b] {
                    inner_edges[edge as usize / 3] |= 1 << (edge % 3);
                }
            }
        }
    }
    let surfaces: Vec<_> = (0..triangles.len() as u32).map(|index| root(&mut parents, index)).collect();
    let mut tops_cm = vec![f32::MIN; triangles.len()];
    for (surface, corners) in surfaces.iter().zip(triangles) {
        tops_cm[*surface as usize] =
            corners.iter().fold(tops_cm[*surface as usize], |top, corner| top.max(corner.z));
    }
    let facet = |surface: u32| Facet { surface, top_cm: tops_cm[surface as usize] };
    Surfaces { facets: surfaces.into_iter().map(facet).collect(), inner_edges, neighbours }
}
