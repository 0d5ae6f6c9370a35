//! Asking the world what is in the way.

use super::cast::Separation;
use super::hull::Plane;
use super::part::{Kind, Part};
use super::units::to_m;
use super::{Hit, Layers, PartId, Probe, World};
use glam::{DVec2, DVec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::{contact, sat};
use rapier3d::prelude::QueryFilter;
use std::borrow::Cow;

/// Where a probe would come to rest on a part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub part: PartId,
    pub height_cm: f64,
    /// The most upward face at the point of rest. On an edge, that is the top and not the side.
    pub normal: DVec3,
}

impl World {
    /// The parts whose bounds meet a box, found through rapier's broad phase.
    pub(super) fn near(&self, min: DVec3, max: DVec3, layers: Layers) -> impl Iterator<Item = Cow<'_, Part>> {
        let (min, max) = (min - 1.0, max + 1.0);
        let bounds = Aabb::new(to_m(min), to_m(max));
        let colliders = self.rapier.intersect_aabb_conservative(bounds, QueryFilter::default());
        let is_near = move |part: &&Part| {
            let seen = layers == Layers::All || part.is_loose == (layers == Layers::Loose);
            seen && part.hull.min.cmple(max).all() && part.hull.max.cmpge(min).all()
        };
        let solids = colliders
            .filter_map(|(_, collider)| self.part_of(collider))
            .filter(|part| matches!(part.kind, Kind::Solid { .. }));
        let levels = self.levels.iter().map(|slot| &self.parts[*slot]).filter(is_near);
        let triangles = levels.flat_map(move |level| {
            let found = if let Kind::Level { mesh, pose } = &level.kind {
                mesh.within(*pose, min, max).collect()
            } else {
                Vec::new()
            };
            found.into_iter().filter_map(|triangle| level.triangle(triangle))
        });
        solids.filter(is_near).map(Cow::Borrowed).chain(triangles.map(Cow::Owned))
    }

    fn along(&self, probe: &Probe, delta: DVec3, layers: Layers) -> impl Iterator<Item = Cow<'_, Part>> {
        let (from, to, extent) = (probe.centre, probe.centre + delta, probe.extent());
        self.near(from.min(to) - extent, from.max(to) + extent, layers)
    }

    /// Whether anything at all lies near the probe: a cheap test before many dear ones.
    pub fn is_clear(&self, probe: &Probe, layers: Layers) -> bool {
        let apart = |part: Cow<Part>| part.hull.planes().iter().any(|plane| probe.gap(plane) > 0.0);
        self.along(probe, DVec3::ZERO, layers).all(apart)
    }

    /// Every part that the probe would meet, nearest first.
    pub fn sweep(&self, probe: &Probe, delta: DVec3, layers: Layers) -> Vec<Hit> {
        let Some(direction) = delta.try_normalize() else {
            return Vec::new();
        };
        let cast = |part: Cow<Part>| part.cast(probe, direction, delta.length());
        let mut hits: Vec<_> = self.along(probe, delta, layers).filter_map(cast).collect();
        hits.sort_by(|a, b| {
            let nearer = a.free_cm.total_cmp(&b.free_cm).then(a.touch_cm.total_cmp(&b.touch_cm));
            nearer.then(a.part.cmp(&b.part))
        });
        hits
    }

    pub fn sweep_part(&self, part: PartId, probe: &Probe, delta: DVec3) -> Option<Hit> {
        self.part(part).cast(probe, delta.try_normalize()?, delta.length())
    }

    /// Every part within `within_cm` of the probe, deepest first. A negative value asks for overlaps.
    pub fn separations(&self, probe: &Probe, within_cm: f64, layers: Layers) -> Vec<Separation> {
        let near = self.along(probe, DVec3::ZERO, layers);
        let mut found: Vec<_> = near.filter_map(|part| part.separation(probe, within_cm)).collect();
        found.sort_by(|a, b| a.gap_cm.total_cmp(&b.gap_cm).then(a.part.cmp(&b.part)));
        found
    }

    pub fn separation(&self, part: PartId, probe: &Probe) -> Option<Separation> {
        self.part(part).separation(probe, f64::INFINITY)
    }

    /// The gap between the probe and a part, measured along a unit `normal` out of the part.
    pub fn gap_cm(&self, part: PartId, probe: &Probe, normal: DVec3) -> f64 {
        probe.gap(&self.part(part).hull.support(normal))
    }

    /// A point moved along `normal` into the plane of the part's face.
    pub fn onto_face(&self, part: PartId, point: DVec3, normal: DVec3) -> DVec3 {
        point - normal * self.part(part).hull.support(normal).distance(point)
    }

    /// What the probe would rest on within `drop_cm` below it, highest first.
    pub fn supports(&self, probe: &Probe, drop_cm: f64, layers: Layers) -> Vec<Support> {
        let hits = self.sweep(probe, DVec3::NEG_Z * drop_cm, layers);
        let mut found: Vec<_> = hits.iter().map(|hit| self.support(probe, hit)).collect();
        found.retain(|support| support.height_cm >= probe.bottom() - drop_cm);
        found.sort_by(|a, b| b.height_cm.total_cmp(&a.height_cm).then(a.part.cmp(&b.part)));
        found
    }

    /// Where the probe's footprint would rest if it were lowered onto this part from above.
    pub fn rest_on(&self, part: PartId, probe: &Probe) -> Option<Support> {
        let hull = &self.part(part).hull;
        let above = probe.moved(DVec3::Z * (hull.max.z + 1.0 - probe.bottom()));
        let hit = self.sweep_part(part, &above, DVec3::Z * (hull.min.z - above.bottom()))?;
        Some(self.support(&above, &hit))
    }

    fn support(&self, probe: &Probe, hit: &Hit) -> Support {
        let (part, height_cm) = (self.part(hit.part), probe.bottom() - hit.touch_cm);
        let planes = part.hull.face_planes();
        let higher = |a: DVec3, b: DVec3| if b.z > a.z { b } else { a };
        let normal = match higher(planes[0].normal, planes[1].normal) {
            // The edges inside a level's surface are no ledges, and those across an upright one no slopes.
            face if part.surface().is_some() && face.z < 0.05 => DVec3::Z,
            face if part.surface().is_some() && height_cm < part.top_cm() - 0.05 => face,
            _ => planes
                .iter()
                .filter(|plane| plane.distance(hit.witness).abs() < 0.2)
                .map(|plane| plane.normal)
                .fold(hit.normal, higher),
        };
        Support { part: hit.part, height_cm, normal }
    }

    pub fn top_of(&self, part: PartId) -> f64 {
        self.part(part).top_cm()
    }

    pub fn is_loose(&self, part: PartId) -> bool {
        self.parts[part.slot].is_loose
    }

    /// The lowest point at which a box, placed where it meets the part, touches it. Sideways the
    /// point is the middle of what touches.
    pub fn lowest_touch(&self, part: PartId, touching: &Probe) -> Option<DVec3> {
        // Grown only sideways, so that no point is reported below the box.
        let grown = touching.grown(0.02, 0.0);
        let face = |normal: DVec3| Plane { normal, offset: normal.dot(grown.centre) + grown.reach(normal) };
        let faces: Vec<_> = grown.normals().map(face).collect();
        let points = self.part(part).hull.surface_within(&faces);
        let min = points.iter().copied().reduce(DVec3::min)?;
        let middle = points.iter().sum::<DVec3>() / points.len() as f64;
        Some(middle.with_z(min.z))
    }

    /// The stretches of a vertical line that are solid, from bottom to top, with touching ones joined.
    pub fn column(&self, at: DVec2, low_cm: f64, high_cm: f64, layers: Layers) -> Vec<(f64, f64)> {
        self.solid_spans(at.extend(0.0), DVec3::Z, [low_cm, high_cm], layers, |_| true)
    }

    /// How deep the probe is in fixed geometry. This is parry's own answer, with none of the code
    /// that the casts share, so that it can judge them.
    pub fn penetration_cm(&self, probe: &Probe) -> f64 {
        let depth_m = |part: Cow<Part>| {
            part.with_shape(probe.centre, |own, own_shape| {
                probe.with_shape(|pose, shape| match shape.as_cuboid().zip(own_shape.as_cuboid()) {
                    // For two boxes the separating-axis test is exact, where `contact` iterates.
                    Some((a, b)) => {
                        let b_in_a = pose.inv_mul(own);
                        let (of_a, _) = sat::cuboid_cuboid_find_local_separating_normal_oneway(a, b, &b_in_a);
                        let (of_b, _) =
                            sat::cuboid_cuboid_find_local_separating_normal_oneway(b, a, &b_in_a.inverse());
                        let (of_edges, _) =
                            sat::cuboid_cuboid_find_local_separating_edge_twoway(a, b, &b_in_a);
                        -of_a.max(of_b).max(of_edges)
                    }
                    None => contact(pose, shape, own, own_shape, 0.0)
                        .ok()
                        .flatten()
                        .map_or(0.0, |found| -found.dist),
                })
            })
        };
        let deepest_m = self.along(probe, DVec3::ZERO, Layers::Fixed).map(depth_m).fold(0.0, f32::max);
        let depth_cm = super::units::to_cm(rapier3d::math::Vector::X * deepest_m).x;
        // Below a hundredth of a centimetre it is `f32` noise.
        (depth_cm * 100.0).floor() / 100.0
    }
}
