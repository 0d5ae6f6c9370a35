//! Finding the parts that a query must look at.

use super::part::{Kind, Part, Slot};
use super::units::to_m;
use super::{Layers, PartId, World};
use glam::DVec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::prelude::QueryFilter;
use std::sync::OnceLock;

/// Room for the longest cast of a walker that has strayed as far as it may.
const HALF_SIZE_CM: DVec3 = DVec3::new(420.0, 420.0, 320.0);
const STRAY_CM: f64 = 80.0;
/// A query finds what lies this near its box, so that rounding hides nothing.
const MARGIN_CM: f64 = 0.01;
/// The room for a level's faces, of which there may be many more than of boxes.
const FACES_HALF_SIZE_CM: DVec3 = DVec3::new(280.0, 280.0, 260.0);
/// Faces come from their tree in an order that keeps neighbours together, so runs of them have small bounds.
const RUN: usize = 12;

#[derive(Clone, Copy)]
struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    #[inline]
    fn meets(&self, min: DVec3, max: DVec3) -> bool {
        // Without branches, since which of them fails is anyone's guess.
        (self.min.cmple(max) & self.max.cmpge(min)).all()
    }
}

/// What one query of rapier's broad phase found around a walker. It serves every cast of many ticks.
#[derive(Default)]
pub(super) struct Nearby {
    centre: Option<DVec3>,
    fixed: Vec<(Bounds, Slot)>,
    loose: Vec<(Bounds, Slot)>,
    faces: Vec<(Bounds, PartId)>,
    /// Each of `faces` as a part, once a query has needed it.
    face_parts: Vec<OnceLock<Option<Part>>>,
    /// The bounds of each run of `faces`.
    runs: Vec<Bounds>,
}

impl World {
    /// Says that the next queries will be near this point. It changes their speed, and no answer.
    pub fn look_around(&mut self, point: DVec3) {
        if self.nearby.centre.is_none_or(|centre| (point - centre).abs().max_element() > STRAY_CM) {
            self.nearby.centre = Some(point);
            self.gather_nearby();
            self.gather_faces(point);
        }
    }

    fn gather_faces(&mut self, centre: DVec3) {
        let Nearby { faces, face_parts, runs, .. } = &mut self.nearby;
        faces.clear();
        for level in self.levels.iter().map(|slot| &self.parts[*slot]) {
            let Kind::Level { mesh, pose: pose @ (position, rotation) } = &level.kind else { continue };
            let turn = glam::DMat3::from_quat(*rotation);
            for face in mesh.within(*pose, centre - FACES_HALF_SIZE_CM, centre + FACES_HALF_SIZE_CM) {
                let [a, b, c, d] =
                    mesh.faces[face as usize].corners.map(|corner| position + turn * corner.as_dvec3());
                let bounds = Bounds { min: a.min(b).min(c.min(d)), max: a.max(b).max(c.max(d)) };
                faces.push((bounds, PartId { face, ..level.id }));
            }
        }
        face_parts.clear();
        face_parts.resize_with(faces.len(), OnceLock::new);
        let join = |a: Bounds, b: Bounds| Bounds { min: a.min.min(b.min), max: a.max.max(b.max) };
        runs.clear();
        runs.extend(faces.chunks(RUN).filter_map(|run| run.iter().map(|(bounds, _)| *bounds).reduce(join)));
    }

    /// After anything has moved, come or gone.
    pub(super) fn gather_nearby(&mut self) {
        let Some(centre) = self.nearby.centre else { return };
        let mut nearby = std::mem::take(&mut self.nearby);
        nearby.fixed.clear();
        nearby.loose.clear();
        for part in self.broad_phase(centre - HALF_SIZE_CM, centre + HALF_SIZE_CM) {
            let list = if part.is_loose { &mut nearby.loose } else { &mut nearby.fixed };
            list.push((Bounds { min: part.hull.min, max: part.hull.max }, part.id.slot));
        }
        self.nearby = nearby;
    }

    fn broad_phase(&self, min: DVec3, max: DVec3) -> impl Iterator<Item = &Part> {
        let colliders =
            self.rapier.intersect_aabb_conservative(Aabb::new(to_m(min), to_m(max)), QueryFilter::default());
        colliders
            .filter_map(|(_, collider)| self.part_of(collider))
            .filter(|part| matches!(part.kind, Kind::Solid { .. }))
    }

    /// Visits the parts whose bounds meet a box, in no set order.
    pub(super) fn each_near(&self, min: DVec3, max: DVec3, layers: Layers, visit: &mut dyn FnMut(&Part)) {
        let (wanted, nearby) = (Bounds { min: min - MARGIN_CM, max: max + MARGIN_CM }, &self.nearby);
        let is_seen = |part: &&Part| {
            (layers == Layers::All || part.is_loose == (layers == Layers::Loose))
                && wanted.meets(part.hull.min, part.hull.max)
        };
        let is_within = |half_size: DVec3| {
            nearby.centre.is_some_and(|centre| {
                (wanted.min.cmpge(centre - half_size) & wanted.max.cmple(centre + half_size)).all()
            })
        };
        if is_within(HALF_SIZE_CM) {
            for (list, hidden_from) in [(&nearby.fixed, Layers::Loose), (&nearby.loose, Layers::Fixed)] {
                for (bounds, slot) in if layers == hidden_from { &[][..] } else { list } {
                    if wanted.meets(bounds.min, bounds.max) {
                        visit(&self.parts[*slot]);
                    }
                }
            }
        } else {
            self.broad_phase(wanted.min, wanted.max).filter(is_seen).for_each(&mut *visit);
        }
        if self.levels.is_empty() || layers == Layers::Loose {
            return;
        }
        if is_within(FACES_HALF_SIZE_CM) {
            let runs = nearby.runs.iter().zip(nearby.faces.chunks(RUN).zip(nearby.face_parts.chunks(RUN)));
            for (_, (faces, parts)) in runs.filter(|(run, _)| wanted.meets(run.min, run.max)) {
                for ((bounds, id), part) in faces.iter().zip(parts) {
                    if wanted.meets(bounds.min, bounds.max) {
                        part.get_or_init(|| self.parts[id.slot].face(id.face)).iter().for_each(&mut *visit);
                    }
                }
            }
            return;
        }
        for level in self.levels.iter().map(|slot| &self.parts[*slot]).filter(is_seen) {
            if let Kind::Level { mesh, pose } = &level.kind {
                for face in mesh.within(*pose, wanted.min, wanted.max) {
                    level.face(face).iter().filter(is_seen).for_each(&mut *visit);
                }
            }
        }
    }
}
