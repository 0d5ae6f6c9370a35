//! One probe against one convex part.
//!
//! Parry finds the hit. Its distance and normal come from an iteration in `f32`, too rough for an
//! exact step height or for sliding along a tiled wall, so both are then measured again against
//! the planes that can part the two shapes: their faces, and those along their edges.

use super::hull::Plane;
use super::part::Part;
use super::units::{length_to_m, to_cm};
use super::{PartId, Probe};
use glam::DVec3;
use rapier3d::math::Vector;
use rapier3d::parry::query::{self, ShapeCastOptions};

/// The gap that a moving shape keeps from a wall.
pub(crate) const SKIN_CM: f64 = 0.1;

/// An overlap this shallow is rounding, and does not stop a move along the surface.
const GRAZE_CM: f64 = 0.005;

/// A cast looks this much further than it moves, so that a wall met at a shallow angle is seen
/// while the skin is still whole.
const LOOK_BEYOND_CM: f64 = 100.0;

/// A hit is measured until the gap left is under this.
const SETTLED_CM: f64 = 0.001;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub part: PartId,
    /// Out of the part.
    pub normal: DVec3,
    /// The travel until the shapes touch; negative if they already overlap.
    pub touch_cm: f64,
    /// The travel until only the skin is left between them.
    pub free_cm: f64,
    /// A point on the part. Between two faces it is arbitrary.
    pub witness: DVec3,
}

/// The direction that parts two shapes best, and the gap along it: negative for an overlap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    pub part: PartId,
    pub normal: DVec3,
    pub gap_cm: f64,
}

impl Part {
    fn face_planes(&self, probe: &Probe) -> impl Iterator<Item = Plane> {
        let own = self.hull.planes().iter().copied();
        own.chain(probe.normals().map(|normal| self.hull.support(normal)))
    }

    /// Nothing if the gap is over `within_cm`.
    pub(super) fn separation(&self, probe: &Probe, within_cm: f64) -> Option<Separation> {
        let mut best = Separation { part: self.id, normal: DVec3::Z, gap_cm: f64::NEG_INFINITY };
        for plane in self.face_planes(probe) {
            let gap_cm = probe.gap(&plane);
            if gap_cm > within_cm {
                return None;
            }
            if gap_cm > best.gap_cm + 1e-9 {
                (best.normal, best.gap_cm) = (plane.normal, gap_cm);
            }
        }
        if self.faces(probe, &best) {
            return Some(best);
        }
        let axes = self.hull.edges().flat_map(|edge| probe.axes_against(edge));
        for normal in axes.filter_map(DVec3::try_normalize).flat_map(|axis| [axis, -axis]) {
            let gap_cm = probe.gap(&self.hull.support(normal));
            if gap_cm > best.gap_cm + 1e-6 {
                (best.normal, best.gap_cm) = (normal, gap_cm);
            }
        }
        (best.gap_cm <= within_cm).then_some(best)
    }

    /// Whether the probe stands squarely before a face, as on a floor, so no edge can be nearer.
    fn faces(&self, probe: &Probe, best: &Separation) -> bool {
        let flat = best.normal.truncate();
        let nearest = match flat.try_normalize() {
            None => probe.centre,
            Some(_) if best.normal.z.abs() > 1e-9 => return false,
            Some(_) => probe.support(-best.normal),
        };
        let across = |plane: &&Plane| plane.normal.dot(best.normal).abs() < 1.0 - 1e-9;
        let mut sides = self.hull.planes().iter().filter(across);
        sides.all(|side| side.normal.dot(best.normal).abs() < 1e-9 && side.distance(nearest) < 0.0)
    }

    /// Nothing if the probe can travel `length_cm` along the unit `direction` and keep its skin.
    pub(super) fn cast(&self, probe: &Probe, direction: DVec3, length_cm: f64) -> Option<Hit> {
        let mut best: Option<(f64, DVec3)> = None;
        let mut widest_gap_cm = f64::NEG_INFINITY;
        for plane in self.face_planes(probe) {
            let (gap_cm, closing) = (probe.gap(&plane), -plane.normal.dot(direction));
            let never_met = closing < 1e-9 && gap_cm > -GRAZE_CM;
            if never_met || gap_cm.min(gap_cm - closing * length_cm) >= SKIN_CM {
                return None;
            }
            widest_gap_cm = widest_gap_cm.max(gap_cm);
            if closing >= 1e-9 && best.is_none_or(|(travel, _)| gap_cm / closing > travel + 1e-9) {
                best = Some((gap_cm / closing, plane.normal));
            }
        }
        let hit = |normal: DVec3, witness: DVec3| {
            let (gap_cm, closing) = (probe.gap(&self.hull.support(normal)), -normal.dot(direction));
            let free_cm = ((gap_cm - SKIN_CM) / closing).max(0.0);
            let touch_cm = gap_cm / closing;
            (closing >= 1e-9 && free_cm < length_cm).then_some(Hit {
                part: self.id,
                normal,
                touch_cm,
                free_cm,
                witness,
            })
        };
        if widest_gap_cm < GRAZE_CM
            && let Some(overlap) = self.separation(probe, GRAZE_CM)
        {
            return hit(overlap.normal, probe.support(-overlap.normal));
        }

        let options = ShapeCastOptions {
            max_time_of_impact: length_to_m(length_cm + LOOK_BEYOND_CM),
            target_distance: 0.0,
            stop_at_penetration: true,
            compute_impact_geometry_on_penetration: true,
        };
        let witness = self.with_shape(probe.centre, |own_pose, own| {
            let found = probe.with_shape(|pose, shape| {
                query::cast_shapes(own_pose, Vector::ZERO, own, pose, direction.as_vec3(), shape, options)
            });
            Some(probe.centre + to_cm(*own_pose * found.ok()??.witness1))
        })?;
        let (mut travel_cm, mut normal) = best?;
        // Each plane that still parts the shapes is a safe bound on the travel, and they close in fast.
        for _ in 0..16 {
            let apart = self.separation(&probe.moved(direction * travel_cm.max(0.0)), f64::INFINITY)?;
            let closing = -apart.normal.dot(direction);
            if apart.gap_cm < SETTLED_CM {
                break;
            } else if closing < 1e-9 {
                return None;
            }
            (travel_cm, normal) = (travel_cm.max(0.0) + apart.gap_cm / closing, apart.normal);
        }
        hit(normal, witness)
    }
}
