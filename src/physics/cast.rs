//! One probe against one convex part.
//!
//! A hit is measured against the planes that can part the two shapes: their faces, and those along
//! their edges. Parry's distance and normal come from an iteration in `f32`, too rough for an exact
//! step height or for sliding along a tiled wall. It is asked only whether and where a tilted part
//! is met off the middle of a face.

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
    /// A point in the plane of the touch. It is on the part where that is tilted and met off a face.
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
    /// Visits the normal of each face of either shape, with the gap along it, until `visit` gives nothing.
    #[inline(always)]
    fn each_gap(&self, probe: &Probe, mut visit: impl FnMut(DVec3, f64) -> Option<()>) -> Option<()> {
        for plane in self.hull.planes() {
            visit(plane.normal, probe.gap(plane))?;
        }
        let sides = probe.forward.map(|forward| [(forward, probe.half.x), (forward.perp(), probe.half.y)]);
        let sides = sides.iter().flatten().map(|(axis, reach_cm)| (axis.extend(0.0), *reach_cm));
        if let Some(own) = &self.hull.upright {
            for (axis, reach_cm) in sides {
                let (apart_cm, reach_cm) = (axis.dot(probe.centre - own.centre), reach_cm + own.reach(axis));
                visit(axis, apart_cm - reach_cm)?;
                visit(-axis, -apart_cm - reach_cm)?;
            }
            return Some(());
        }
        for (axis, reach_cm) in [(DVec3::Z, probe.half.z)].into_iter().chain(sides) {
            let ([low, high], at_cm) = (self.hull.span(axis), axis.dot(probe.centre));
            visit(axis, at_cm - high - reach_cm)?;
            visit(-axis, low - at_cm - reach_cm)?;
        }
        Some(())
    }

    /// Nothing if the gap is over `within_cm`.
    pub(super) fn separation(&self, probe: &Probe, within_cm: f64) -> Option<Separation> {
        let mut best = Separation { part: self.id, normal: DVec3::Z, gap_cm: f64::NEG_INFINITY };
        self.each_gap(
            probe,
            #[inline(always)]
            |normal, gap_cm| {
                if gap_cm > best.gap_cm + 1e-9 {
                    (best.normal, best.gap_cm) = (normal, gap_cm);
                }
                (gap_cm <= within_cm).then_some(())
            },
        )?;
        let is_square = self.hull.upright.is_none() && self.faces(probe, best.normal);
        let mut try_axis = |axis: DVec3| {
            let ([low, high], at_cm, reach_cm) =
                (self.hull.span(axis), axis.dot(probe.centre), probe.reach(axis));
            for (normal, gap_cm) in [(axis, at_cm - high - reach_cm), (-axis, low - at_cm - reach_cm)] {
                if gap_cm > best.gap_cm + 1e-6 {
                    (best.normal, best.gap_cm) = (normal, gap_cm);
                }
            }
        };
        match (&self.hull.upright, probe.forward) {
            // The edges of two upright boxes give no axis that their faces have not.
            (Some(_), Some(_)) => {}
            (Some(own), None) => own.off_corner(probe.centre.truncate()).into_iter().for_each(try_axis),
            (None, _) if is_square => {}
            (None, _) => {
                let axes = self.hull.edges().flat_map(|edge| probe.axes_against(edge));
                axes.filter_map(DVec3::try_normalize).for_each(&mut try_axis);
            }
        }
        (best.gap_cm <= within_cm).then_some(best)
    }

    /// Whether the probe stands squarely before a face, as on a floor, so no edge can be nearer.
    fn faces(&self, probe: &Probe, normal: DVec3) -> bool {
        let flat = normal.truncate();
        let nearest = match flat.try_normalize() {
            None => probe.centre,
            Some(_) if normal.z.abs() > 1e-9 => return false,
            Some(_) => probe.support(-normal),
        };
        let across = |plane: &&Plane| plane.normal.dot(normal).abs() < 1.0 - 1e-9;
        let mut sides = self.hull.planes().iter().filter(across);
        sides.all(|side| side.normal.dot(normal).abs() < 1e-9 && side.distance(nearest) < 0.0)
    }

    /// Nothing if the probe can travel `length_cm` along the unit `direction` and keep its skin.
    pub(super) fn cast(&self, probe: &Probe, direction: DVec3, length_cm: f64) -> Option<Hit> {
        let mut best: Option<(f64, DVec3)> = None;
        let mut widest_gap_cm = f64::NEG_INFINITY;
        self.each_gap(
            probe,
            #[inline(always)]
            |normal, gap_cm| {
                let closing = -normal.dot(direction);
                let never_met = closing < 1e-9 && gap_cm > -GRAZE_CM;
                if never_met || gap_cm >= SKIN_CM && gap_cm - closing * length_cm >= SKIN_CM {
                    return None;
                }
                if gap_cm > widest_gap_cm {
                    widest_gap_cm = gap_cm;
                }
                if closing >= 1e-9 && best.is_none_or(|(travel, _)| gap_cm > (travel + 1e-9) * closing) {
                    best = Some((gap_cm / closing, normal));
                }
                Some(())
            },
        )?;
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

        let (mut travel_cm, mut normal) =
            best.filter(|(travel_cm, _)| *travel_cm <= length_cm + LOOK_BEYOND_CM)?;
        let arrived = probe.moved(direction * travel_cm);
        let is_own_face = || self.hull.face_planes().iter().any(|face| face.normal == normal);
        let witness = match self.hull.upright {
            Some(_) => arrived.support(-normal),
            None if travel_cm >= 0.0 && is_own_face() && self.faces(&arrived, normal) => {
                return hit(normal, arrived.support(-normal));
            }
            None => self.witness(probe, direction, length_cm + LOOK_BEYOND_CM)?,
        };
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
        hit(normal, witness).filter(|_| travel_cm <= length_cm + LOOK_BEYOND_CM)
    }

    /// Where parry's cast meets the part, if it does.
    fn witness(&self, probe: &Probe, direction: DVec3, length_cm: f64) -> Option<DVec3> {
        let options = ShapeCastOptions {
            max_time_of_impact: length_to_m(length_cm),
            target_distance: 0.0,
            stop_at_penetration: true,
            compute_impact_geometry_on_penetration: true,
        };
        self.with_shape(probe.centre, |own_pose, own| {
            let found = probe.with_shape(|pose, shape| {
                query::cast_shapes(own_pose, Vector::ZERO, own, pose, direction.as_vec3(), shape, options)
            });
            Some(probe.centre + to_cm(*own_pose * found.ok()??.witness1))
        })
    }
}
