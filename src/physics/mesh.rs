//! A level's triangles, made ready for queries once and shared by every run.

use super::merge::{Face, NO_NEIGHBOUR, merge};
use super::units::to_m;
use crate::record::Mesh;
use glam::{DQuat, DVec3, Vec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::{TriMeshFlags, Triangle};
use rapier3d::prelude::SharedShape;
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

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

/// A level's triangles, with what queries need of them.
pub(crate) struct TriangleMesh {
    /// The triangles as they were read, which every run in the level shares.
    pub drawn: Arc<Mesh>,
    pub facets: Vec<Facet>,
    pub bounds_cm: [Vec3; 2],
    /// What is collided with: the triangles, merged where they lie in one plane.
    pub(super) faces: Vec<Face>,
    /// Of the faces.
    tree: Bvh,
    /// Only props need it, and it is slow to make.
    collider: OnceLock<Option<SharedShape>>,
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

/// Returns each triangle's facet, its inner edges, and the triangle beyond each of its edges that may lie in its plane.
fn facets(triangles: &[[Vec3; 3]]) -> (Vec<Facet>, Vec<u8>, Vec<[u32; 3]>) {
    // Corners within a hundredth of a centimetre are one, as exporters repeat them for each face.
    let key = |corner: Vec3| (corner * 100.0).round().as_ivec3().to_array();
    let edge = |index: u32| {
        let (corners, n) = (&triangles[index as usize / 3], index as usize % 3);
        let (from, to) = (key(corners[n]), key(corners[(n + 1) % 3]));
        ([Ord::min(from, to), Ord::max(from, to)], index)
    };
    let mut edges: Vec<_> = (0..3 * triangles.len() as u32).into_par_iter().map(edge).collect();
    edges.par_sort_unstable();
    let (mut parents, mut inner_edges): (Vec<_>, _) =
        ((0..triangles.len() as u32).collect(), vec![0; triangles.len()]);
    let mut neighbours = vec![[NO_NEIGHBOUR; 3]; triangles.len()];
    for shared in edges.chunk_by(|a, b| a.0 == b.0).map(|shared| &shared[..shared.len().min(8)]) {
        for (a, b) in (0..shared.len()).flat_map(|a| (0..a).map(move |b| (shared[a].1, shared[b].1))) {
            let [own, other] = [a, b].map(|edge| normal(&triangles[edge as usize / 3]));
            if own.dot(other) > 0.9999 {
                (neighbours[a as usize / 3][a as usize % 3], neighbours[b as usize / 3][b as usize % 3]) =
                    (b / 3, a / 3);
            }
            if own.dot(other) > SMOOTH_DOT && (own.z.abs() < STEEP_Z) == (other.z.abs() < STEEP_Z) {
                let joined = root(&mut parents, a / 3);
                parents[joined as usize] = root(&mut parents, b / 3);
                [a, b].into_iter().for_each(|edge| inner_edges[edge as usize / 3] |= 1 << (edge % 3));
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
    (surfaces.into_iter().map(facet).collect(), inner_edges, neighbours)
}

impl TriangleMesh {
    /// `progress` is told the share that is done.
    pub fn new(triangles: Vec<[Vec3; 3]>, progress: impl Fn(f32)) -> Self {
        let corners = || triangles.iter().flatten().copied();
        let bounds_cm = [Vec3::min, Vec3::max].map(|pick| corners().reduce(pick).unwrap_or_default());
        let (facets, inner_edges, neighbours) = facets(&triangles);
        progress(0.4);
        let faces = merge(&triangles, &neighbours);
        progress(0.7);
        let bounds = |Face { corners: [a, b, c, d], .. }: &Face| {
            Aabb::new(a.min(*b).min(c.min(*d)), a.max(*b).max(c.max(*d)))
        };
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &faces.iter().map(bounds).collect::<Vec<_>>());
        let drawn = Arc::new(Mesh { triangles, inner_edges });
        Self { drawn, facets, bounds_cm, faces, tree, collider: OnceLock::new() }
    }

    /// Triangles that are only to be drawn.
    pub fn to_draw(triangles: Vec<[Vec3; 3]>) -> Mesh {
        Mesh { inner_edges: facets(&triangles).1, triangles }
    }

    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.drawn.triangles
    }

    /// The faces whose bounds meet a box of the world, for a mesh at this pose.
    pub(super) fn within(
        &self,
        (position, rotation): (DVec3, DQuat),
        min: DVec3,
        max: DVec3,
    ) -> impl Iterator<Item = u32> {
        let centre = rotation.inverse() * (min.midpoint(max) - position);
        let half = glam::DMat3::from_quat(rotation.inverse()).abs() * (max - min) / 2.0;
        let (min, max) = ((centre - half).as_vec3(), (centre + half).as_vec3());
        self.tree.leaves(move |node| node.mins().cmple(max).all() && node.maxs().cmpge(min).all())
    }

    /// How far along a ray the first face is, from either side.
    pub fn first_hit(&self, from: Vec3, along: Vec3) -> Option<f32> {
        let ray = Ray::new(from, along);
        let crossed = self.tree.leaves(|node| node.aabb().intersects_local_ray(&ray, f32::MAX));
        let halves = crossed.flat_map(|index| {
            let [a, b, c, d] = self.faces[index as usize].corners;
            [Triangle::new(a, b, c), Triangle::new(a, c, d)]
        });
        halves.filter_map(|half| half.cast_local_ray(&ray, f32::MAX, true)).reduce(f32::min)
    }

    pub(super) fn collider(&self) -> Option<SharedShape> {
        let make = || {
            let corners = self.triangles().iter().flatten().map(|corner| to_m(corner.as_dvec3())).collect();
            let indices = (0..self.triangles().len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
            // Without these a prop snags on the edges inside a flat floor.
            SharedShape::trimesh_with_flags(
                corners,
                indices,
                TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES,
            )
            .ok()
        };
        self.collider.get_or_init(make).clone()
    }
}
