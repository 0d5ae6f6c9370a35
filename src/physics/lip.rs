//! Sliding past the lip of a seam.

use super::cast::{GRAZE_CM, Separation};
use super::part::Part;
use super::{HEIGHT_TOLERANCE_CM, Hit, Layers, Probe, SEAM_CM, SKIN_CM, World};
use glam::DVec3;

/// A side that is no further than this from the probe is at the hit.
const NEAR_CM: f64 = 2.0 * SKIN_CM;
/// A face whose normal rises or falls more than this is ground or a ceiling.
const GROUND_OR_CEILING_Z: f64 = 0.7;
/// A side's normal rises or falls less than this.
const SIDE_Z: f64 = 0.5;
/// Faces whose normals agree or oppose this well are parallel, so neither is the other's side.
const PARALLEL_DOT: f64 = 0.95;

impl World {
    /// The way round a hit that is only on the lip of a seam: the normal of the face beyond the lip, and
    /// how far along it the probe must shift to slide on.
    pub fn way_round_lip(
        &self,
        probe: &Probe,
        hit: &Hit,
        direction: DVec3,
        layers: Layers,
    ) -> Option<(DVec3, f64)> {
        // Ground and ceilings have no way round.
        if hit.normal.z.abs() > GROUND_OR_CEILING_Z {
            return None;
        }
        let there = probe.moved(direction * hit.free_cm);
        let side = self.side_beyond_lip(&there, hit, layers)?;
        let out = side.normal;
        let shift_cm = (SKIN_CM - side.gap_cm).max(0.0);
        // Whether the probe can go 1 cm along the face with this normal.
        let slides_along = |from: Probe, normal: DVec3| {
            let along = direction.reject_from_normalized(normal).try_normalize();
            along.is_some_and(|along| self.sweep(&from, along, layers).first().is_none())
        };
        // The end of one tile of a wall that is met head on is no lip.
        let is_free = slides_along(there.moved(out * shift_cm), out);
        // At a corner that stands free, each face would pass for the other's lip in turn.
        let beats_struck_face =
            || direction.dot(out) > direction.dot(hit.normal) || !slides_along(there, hit.normal);
        (is_free && beats_struck_face()).then_some((out, shift_cm))
    }

    /// The side of what was hit that the probe, which is at the hit, reaches past by no more than a seam.
    fn side_beyond_lip(&self, probe: &Probe, hit: &Hit, layers: Layers) -> Option<Separation> {
        let mut best = None::<Separation>;
        self.with_part(hit.part, |struck| {
            let mut try_sides = |part: &Part| {
                // The back of a level's face lies within the solid.
                let planes = part.hull.face_planes();
                for plane in if part.surface().is_some() { &planes[..1] } else { planes } {
                    if plane.normal.z.abs() >= SIDE_Z || plane.normal.dot(hit.normal).abs() >= PARALLEL_DOT {
                        continue;
                    }
                    let gap_cm = probe.gap(plane);
                    let is_shallowest = gap_cm > best.map_or(-SEAM_CM - GRAZE_CM, |best| best.gap_cm);
                    let is_behind =
                        || struck.hull.support(plane.normal).offset < plane.offset + HEIGHT_TOLERANCE_CM;
                    let is_at_hit = || part.id == struck.id || part.separation(probe, NEAR_CM).is_some();
                    if is_shallowest && gap_cm < NEAR_CM && is_behind() && is_at_hit() {
                        best = Some(Separation { part: part.id, normal: plane.normal, gap_cm });
                    }
                }
            };
            // A box has its sides in one part. In a level they are the faces round the one that was hit.
            match struck.surface() {
                None => try_sides(struck),
                Some(_) => self.each_along(&probe.grown(SKIN_CM, 0.0), DVec3::ZERO, layers, try_sides),
            }
        });
        best
    }
}
