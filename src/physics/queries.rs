//! Asking the world what is in the way.

use super::cast::Separation;
use super::hull::Plane;
use super::part::Part;
use super::{Few, Hit, Layers, PartId, Probe, World};
use glam::{DVec2, DVec3};
use rapier3d::parry::query::{contact, sat};

/// Where a probe would come to rest on a part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub part: PartId,
    pub height_cm: f64,
    /// The most upward face at the point of rest. On an edge, that is the top and not the side.
    pub normal: DVec3,
}

impl Part {
    fn support(&self, probe: &Probe, hit: &Hit) -> Support {
        let (planes, height_cm) = (self.hull.face_planes(), probe.bottom() - hit.touch_cm);
        let higher = |a: DVec3, b: DVec3| if b.z > a.z { b } else { a };
        let normal = match higher(planes[0].normal, planes[1].normal) {
            // The edges inside a level's surface are no ledges, and those across an upright one no slopes.
            face if self.surface().is_some() && face.z < 0.05 => DVec3::Z,
            face if self.surface().is_some() && height_cm < self.top_cm() - 0.05 => face,
            _ if hit.normal.z == 1.0 => hit.normal,
            _ => planes
                .iter()
                .filter(|plane| plane.distance(hit.witness).abs() < 0.2)
                .map(|plane| plane.normal)
                .fold(hit.normal, higher),
        };
        Support { part: hit.part, height_cm, normal }
    }
}

impl World {
    fn each_along(&self, probe: &Probe, delta: DVec3, layers: Layers, mut visit: impl FnMut(&Part)) {
        let (from, to, extent) = (probe.centre, probe.centre + delta, probe.extent());
        self.each_near(from.min(to) - extent, from.max(to) + extent, layers, &mut visit);
    }

    /// Whether anything at all lies near the probe: a cheap test before many dear ones.
    pub fn is_clear(&self, probe: &Probe, layers: Layers) -> bool {
        let mut is_clear = true;
        self.each_along(probe, DVec3::ZERO, layers, |part| {
            is_clear = is_clear && part.hull.planes().iter().any(|plane| probe.gap(plane) > 0.0);
        });
        is_clear
    }

    fn each_hit(&self, probe: &Probe, delta: DVec3, layers: Layers, mut visit: impl FnMut(&Part, Hit)) {
        self.each_along(probe, delta, layers, |part| {
            if let Some(hit) =
                delta.try_normalize().and_then(|direction| part.cast(probe, direction, delta.length()))
            {
                visit(part, hit);
            }
        });
    }

    /// Every part that the probe would meet, nearest first.
    pub fn sweep(&self, probe: &Probe, delta: DVec3, layers: Layers) -> Few<Hit> {
        let mut hits = Few::new();
        if delta != DVec3::ZERO {
            self.each_hit(probe, delta, layers, |_, hit| hits.push(hit));
        }
        hits.sort_unstable_by(|a: &Hit, b| {
            let nearer = a.free_cm.total_cmp(&b.free_cm).then(a.touch_cm.total_cmp(&b.touch_cm));
            nearer.then(a.part.cmp(&b.part))
        });
        hits
    }

    pub fn sweep_part(&self, part: PartId, probe: &Probe, delta: DVec3) -> Option<Hit> {
        self.with_part(part, |part| part.cast(probe, delta.try_normalize()?, delta.length()))
    }

    /// Every part within `within_cm` of the probe, deepest first. A negative value asks for overlaps.
    pub fn separations(&self, probe: &Probe, within_cm: f64, layers: Layers) -> Few<Separation> {
        let mut found = Few::new();
        self.each_along(probe, DVec3::ZERO, layers, |part| {
            if let Some(separation) = part.separation(probe, within_cm) {
                found.push(separation);
            }
        });
        found.sort_unstable_by(|a: &Separation, b| a.gap_cm.total_cmp(&b.gap_cm).then(a.part.cmp(&b.part)));
        found
    }

    pub fn separation(&self, part: PartId, probe: &Probe) -> Option<Separation> {
        self.with_part(part, |part| part.separation(probe, f64::INFINITY))
    }

    /// The gap between the probe and a part, measured along a unit `normal` out of the part.
    pub fn gap_cm(&self, part: PartId, probe: &Probe, normal: DVec3) -> f64 {
        self.with_part(part, |part| probe.gap(&part.hull.support(normal)))
    }

    /// A point moved along `normal` into the plane of the part's face.
    pub fn onto_face(&self, part: PartId, point: DVec3, normal: DVec3) -> DVec3 {
        point - normal * self.with_part(part, |part| part.hull.support(normal).distance(point))
    }

    /// The highest thing that `bears` and that the probe would rest on within `drop_cm` below it.
    pub fn highest_support(
        &self,
        probe: &Probe,
        drop_cm: f64,
        layers: Layers,
        bears: impl Fn(&Support) -> bool,
    ) -> Option<Support> {
        let mut best: Option<Support> = None;
        self.each_hit(probe, DVec3::NEG_Z * drop_cm, layers, |part, hit| {
            let support = part.support(probe, &hit);
            let beats = |best: Support| {
                support.height_cm.total_cmp(&best.height_cm).then(best.part.cmp(&support.part)).is_gt()
            };
            if support.height_cm >= probe.bottom() - drop_cm && best.is_none_or(beats) && bears(&support) {
                best = Some(support);
            }
        });
        best
    }

    /// Where the probe's footprint would rest if it were lowered onto this part from above.
    pub fn rest_on(&self, part: PartId, probe: &Probe) -> Option<Support> {
        self.with_part(part, |part| {
            let above = probe.moved(DVec3::Z * (part.hull.max.z + 1.0 - probe.bottom()));
            let hit = part.cast(&above, DVec3::NEG_Z, above.bottom() - part.hull.min.z)?;
            Some(part.support(&above, &hit))
        })
    }

    pub fn top_of(&self, part: PartId) -> f64 {
        self.with_part(part, Part::top_cm)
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
        let faces: smallvec::SmallVec<[_; 6]> = grown.normals().map(face).collect();
        let (mut sum, mut count, mut lowest_cm) = (DVec3::ZERO, 0.0, f64::INFINITY);
        self.with_part(part, |part| {
            part.hull.surface_within(&faces, |point| {
                (sum, count, lowest_cm) = (sum + point, count + 1.0, lowest_cm.min(point.z))
            });
        });
        (count > 0.0).then(|| (sum / count).with_z(lowest_cm))
    }

    /// The stretches of a vertical line that are solid, from bottom to top, with touching ones joined.
    pub fn column(&self, at: DVec2, low_cm: f64, high_cm: f64, layers: Layers) -> Few<(f64, f64)> {
        self.solid_spans(at.extend(0.0), DVec3::Z, [low_cm, high_cm], layers, |_| true)
    }

    /// How deep the probe is in fixed geometry. This is parry's own answer, with none of the code
    /// that the casts share, so that it can judge them.
    pub fn penetration_cm(&self, probe: &Probe) -> f64 {
        let depth_m = |part: &Part| {
            part.with_shape(probe.centre, |own, own_shape| {
                probe.with_shape(|pose, shape| match shape.as_cuboid().zip(own_shape.as_cuboid()) {
                    // For two boxes the separating-axis test is exact, where `contact` iterates.
                    Some((a, b)) => {
                        let b_in_a = pose.inv_mul(own);
                        let (of_a, _) = sat::cuboid_cuboid_find_local_separating_normal_oneway(a, b, &b_in_a);
                        if of_a >= 0.0 {
                            return 0.0;
                        }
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
        let mut deepest_m = 0.0;
        self.each_along(probe, DVec3::ZERO, Layers::Fixed, |part| deepest_m = depth_m(part).max(deepest_m));
        let depth_cm = super::units::to_cm(rapier3d::math::Vector::X * deepest_m).x;
        // Below a hundredth of a centimetre it is `f32` noise.
        (depth_cm * 100.0).floor() / 100.0
    }
}
