//! A level's triangles, made ready for queries once and shared by every run.

use super::merge::{Face, merge};
use super::units::to_m;
use crate::record::Mesh;
use crate::record::surfaces::{Facet, Surfaces, find_surfaces};
use glam::{DQuat, DVec3, Vec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::{TriMeshFlags, Triangle};
use rapier3d::prelude::SharedShape;
use std::sync::{Arc, OnceLock};

/// A level's triangles, with what queries need of them.
pub(crate) struct TriangleMesh {
    /// The triangles as they were read, which every run in the level shares.
    pub drawn: Arc<Mesh>,
    pub facets: Vec<Facet>,
    pub bounds_cm: [Vec3; 2],
    /// What is collided with: the triangles, merged where they lie in one plane.
    pub(super) faces: Vec<Face>,
    /// The bounding volumes of the faces.
    tree: Bvh,
    /// The shape that props collide with. It is made on first use, since that is slow.
    collider: OnceLock<Option<SharedShape>>,
}

impl TriangleMesh {
    /// Prepares the triangles for queries. `progress` is told the share that is done.
    pub fn new(triangles: Vec<[Vec3; 3]>, progress: impl Fn(f32)) -> Self {
        let corners = || triangles.iter().flatten().copied();
        let bounds_cm = [Vec3::min, Vec3::max].map(|pick| corners().reduce(pick).unwrap_or_default());
        let Surfaces { facets, inner_edges, neighbours } = find_surfaces(&triangles);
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
        let min = (centre - half).as_vec3();
        let max = (centre + half).as_vec3();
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
