//! One convex piece of a body: a box, a wedge, or a flat face of a level.

use super::hull::{Hull, Piece};
use super::units::{pose_m, to_m};
use super::{BodyId, TriangleMesh};
use glam::{DQuat, DVec3};
use rapier3d::math::Pose;
use rapier3d::parry::shape::{Shape, Triangle};
use rapier3d::prelude::{ColliderHandle, SharedShape};
use std::sync::Arc;

slotmap::new_key_type! {
    pub(super) struct Slot;
}

/// A level has one slot, and its faces become parts only when a query looks at them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartId {
    pub(super) slot: Slot,
    pub(super) face: u32,
}

#[derive(Clone)]
pub(super) enum Kind {
    Solid {
        piece: Piece,
        shape: SharedShape,
        collider: ColliderHandle,
    },
    /// Stands for all of a level's faces, and is never what a query returns.
    Level {
        mesh: Arc<TriangleMesh>,
        pose: (DVec3, DQuat),
    },
    Face {
        surface: u32,
        top_cm: f64,
    },
}

#[derive(Clone)]
pub(super) struct Part {
    pub id: PartId,
    pub body: BodyId,
    pub is_loose: bool,
    pub hull: Hull,
    pub kind: Kind,
}

impl Part {
    /// One face of a level. Nothing for one with no area.
    pub fn face(&self, index: u32) -> Option<Self> {
        let Kind::Level { mesh, pose: (position, rotation) } = &self.kind else {
            return None;
        };
        let face = &mesh.faces[index as usize];
        let corners = face.corners.map(|corner| position + rotation * corner.as_dvec3());
        let facet = &mesh.facets[face.triangle as usize];
        Some(Self {
            id: PartId { face: index, ..self.id },
            body: self.body,
            is_loose: false,
            hull: Hull::of_face(&corners[..face.corner_count()])?,
            kind: Kind::Face { surface: facet.surface, top_cm: position.z + f64::from(facet.top_cm) },
        })
    }

    /// Which smooth surface of its level it lies in, if it is a face.
    pub fn surface(&self) -> Option<u32> {
        if let Kind::Face { surface, .. } = self.kind { Some(surface) } else { None }
    }

    pub fn top_cm(&self) -> f64 {
        if let Kind::Face { top_cm, .. } = self.kind { top_cm } else { self.hull.max.z }
    }

    /// Lends it to parry, placed relative to `origin`. A face goes as two triangles.
    pub fn each_shape(&self, origin: DVec3, mut query: impl FnMut(&Pose, &dyn Shape)) {
        if let Kind::Solid { shape, .. } = &self.kind {
            return query(&pose_m(self.hull.centre - origin, self.hull.rotation), &**shape);
        }
        let [a, b, c, d] = [0, 1, 2, 3].map(|n| to_m(self.hull.corners[n] - origin));
        query(&Pose::IDENTITY, &Triangle::new(a, b, c));
        if c != d {
            query(&Pose::IDENTITY, &Triangle::new(a, c, d));
        }
    }
}
