//! One probe against one convex part.
//!
//! A hit is measured against the planes that can part the two shapes: their faces, and those along
//! their edges. Parry's distance and normal come from an iteration in `f32`, too rough for an exact
//! step height or for sliding along a tiled wall.

use super::part::Part;
use super::{PartId, Probe};
use glam::DVec3;

/// The gap that a moving shape keeps from a wall.
pub(crate) const SKIN_CM: f64 = 0.1;

/// An overlap this shallow is rounding, and stops no move. It is a depth and no allowance for each
/// move, so it never adds up.
pub(crate) const GRAZE_CM: f64 = 0.005;

/// A cast looks this much further than it moves, so that a wall met at a shallow angle is seen
/// while the skin is still whole.
const LOOK_BEYOND_CM: f64 = 100.0;

/// A move that closes on a plane by less than this share of its length runs along it.
const PARALLEL: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub part: PartId,
    /// Out of the part.
    pub normal: DVec3,
    /// The travel until the shapes touch; negative if they already overlap.
    pub touch_cm: f64,
    /// The travel until only the skin is left between them.
    pub free_cm: f64,
    /// The travel until they overlap by more than a graze. Of two parts that are touched at once, the
    /// one that is met more squarely has the lesser.
    pub enter_cm: f64,
}

/// The direction that parts two shapes best, and the gap along it: negative for an overlap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    pub part: PartId,
    pub normal: DVec3,
    pub gap_cm: f64,
}

/// The stretch of a move over which no plane seen so far parts the shapes.
struct Overlap {
    direction: DVec3,
    length_cm: f64,
    enter_cm: f64,
    leave_cm: f64,
    /// The last plane to be crossed, and the gap along it at the start.
    normal: DVec3,
    gap_cm: f64,
}

impl Overlap {
    /// Takes in a plane with the gap along it at the start. Nothing once the move is known to be free.
    #[inline(always)]
    fn narrow(&mut self, normal: DVec3, gap_cm: f64) -> Option<()> {
        let (closing, depth_cm) = (-normal.dot(self.direction), gap_cm + GRAZE_CM);
        if closing < PARALLEL {
            if depth_cm > 0.0 {
                return None;
            }
            if closing < -PARALLEL && depth_cm > self.leave_cm * closing {
                self.leave_cm = depth_cm / closing;
            }
        } else if gap_cm - closing * self.length_cm >= SKIN_CM {
            return None;
        } else if depth_cm > (self.enter_cm + 1e-9) * closing {
            (self.enter_cm, self.normal, self.gap_cm) = (depth_cm / closing, normal, gap_cm);
        }
        (self.enter_cm < self.leave_cm).then_some(())
    }
}

impl Part {
    /// Visits the normal of each face of either shape, with the gap along it, until `visit` gives nothing.
    #[inline(always)]
    pub(super) fn each_face_gap(
        &self,
        probe: &Probe,
        mut visit: impl FnMut(DVec3, f64) -> Option<()>,
    ) -> Option<()> {
        // A level's faces are mostly smaller than the probe, whose own sides then part the two soonest.
        let is_face = self.surface().is_some();
        if is_face {
            self.each_side_gap(probe, &mut visit)?;
        }
        for plane in self.hull.planes() {
            visit(plane.normal, probe.gap(plane))?;
        }
        if self.hull.upright.is_none() {
            visit(DVec3::Z, probe.bottom() - self.hull.max.z)?;
            visit(DVec3::NEG_Z, self.hull.min.z - probe.top())?;
        }
        if is_face { Some(()) } else { self.each_side_gap(probe, &mut visit) }
    }

    /// As [`Self::each_face_gap`], for the sides of a probe that is a box.
    #[inline(always)]
    fn each_side_gap(&self, probe: &Probe, visit: &mut impl FnMut(DVec3, f64) -> Option<()>) -> Option<()> {
        let Some(forward) = probe.forward else { return Some(()) };
        for (axis, reach_cm) in
            [(forward.extend(0.0), probe.half.x), (forward.perp().extend(0.0), probe.half.y)]
        {
            let ([low, high], at_cm) = (self.hull.span(axis), axis.dot(probe.centre));
            visit(-axis, low - at_cm - reach_cm)?;
            visit(axis, at_cm - high - reach_cm)?;
        }
        Some(())
    }

    /// As [`Self::each_face_gap`], for the planes along edges. A cylinder's depend on where it is.
    /// Those that the probe is more than `depth_cm` behind are passed over.
    #[inline(always)]
    fn each_edge_gap(
        &self,
        probe: &Probe,
        depth_cm: f64,
        mut visit: impl FnMut(DVec3, f64) -> Option<()>,
    ) -> Option<()> {
        // Most axes are passed over, which needs no square root to tell.
        let is_wanted = |axis: DVec3| {
            let ([low, high], at) = (self.hull.span(axis), axis.dot(probe.centre));
            let (depth, length2) = (
                probe.reach(axis) - if at - high > low - at { at - high } else { low - at },
                axis.length_squared(),
            );
            length2 > 1e-12 && (depth <= 0.0 || depth * depth <= depth_cm * depth_cm * length2)
        };
        let mut try_axis = |axis: DVec3| {
            let ([low, high], at_cm, reach_cm) =
                (self.hull.span(axis), axis.dot(probe.centre), probe.reach(axis));
            visit(axis, at_cm - high - reach_cm)?;
            visit(-axis, low - at_cm - reach_cm)
        };
        match (&self.hull.upright, probe.forward) {
            // The edges of two upright boxes give no axis that their faces have not.
            (Some(_), Some(_)) => Some(()),
            (Some(own), None) => own.off_corner(probe.centre.truncate()).map_or(Some(()), try_axis),
            (None, _) => {
                for edge in self.hull.edges() {
                    for axis in probe.axes_against(edge) {
                        if is_wanted(axis) {
                            try_axis(axis.normalize())?;
                        }
                    }
                }
                Some(())
            }
        }
    }

    /// Whether the probe stands squarely before a face, as on a floor, so that no edge can be nearer.
    fn faces(&self, probe: &Probe, normal: DVec3) -> bool {
        let Some(face) = self.hull.face_planes().iter().find(|face| face.normal == normal) else {
            return false;
        };
        let nearest = probe.support(-normal);
        let on_face = nearest - normal * face.distance(nearest);
        self.hull.planes().iter().all(|side| {
            side.distance(on_face) < -2.0 * GRAZE_CM || side.normal.dot(normal).abs() > 1.0 - 1e-9
        })
    }

    /// Nothing if the gap is over `within_cm`.
    pub(super) fn separation(&self, probe: &Probe, within_cm: f64) -> Option<Separation> {
        let widen = |best: &mut Separation, normal, gap_cm: f64, margin_cm: f64| {
            if gap_cm > best.gap_cm + margin_cm {
                (best.normal, best.gap_cm) = (normal, gap_cm);
            }
            (gap_cm <= within_cm).then_some(())
        };
        let mut best = Separation { part: self.id, normal: DVec3::Z, gap_cm: f64::NEG_INFINITY };
        self.each_face_gap(
            probe,
            #[inline(always)]
            |normal, gap_cm| widen(&mut best, normal, gap_cm, 1e-9),
        )?;
        if self.hull.upright.is_some() || best.gap_cm < -GRAZE_CM || !self.faces(probe, best.normal) {
            self.each_edge_gap(
                probe,
                (-best.gap_cm).max(0.0),
                #[inline(always)]
                |normal, gap_cm| widen(&mut best, normal, gap_cm, 1e-6),
            )?;
        }
        Some(best)
    }

    /// Nothing if the probe can travel `length_cm` along the unit `direction` and keep its skin.
    pub(super) fn cast(&self, probe: &Probe, direction: DVec3, length_cm: f64) -> Option<Hit> {
        self.cast_before(probe, direction, length_cm, f64::INFINITY)
    }

    /// As [`Self::cast`], but it may give up on a hit that would enter later than `before_cm`.
    pub(super) fn cast_before(
        &self,
        probe: &Probe,
        direction: DVec3,
        length_cm: f64,
        before_cm: f64,
    ) -> Option<Hit> {
        let (enter_cm, leave_cm) =
            (f64::NEG_INFINITY, (length_cm + LOOK_BEYOND_CM).min(before_cm.max(0.0) + 1e-6));
        let mut overlap =
            Overlap { direction, length_cm, enter_cm, leave_cm, normal: DVec3::ZERO, gap_cm: 0.0 };
        self.each_face_gap(
            probe,
            #[inline(always)]
            |normal, gap_cm| overlap.narrow(normal, gap_cm),
        )?;
        // A box's planes are all seen in one round. A cylinder's close in on the touch in a few.
        for _ in 0..if probe.forward.is_some() { 1 } else { 12 } {
            let travel_cm = overlap.enter_cm.max(0.0);
            let there = probe.moved(direction * travel_cm);
            if self.hull.upright.is_none() && overlap.enter_cm > 0.0 && self.faces(&there, overlap.normal) {
                break;
            }
            self.each_edge_gap(
                &there,
                GRAZE_CM,
                #[inline(always)]
                |normal, gap_cm| match gap_cm > -GRAZE_CM + 1e-7 {
                    true => overlap.narrow(normal, gap_cm - normal.dot(direction) * travel_cm),
                    false => Some(()),
                },
            )?;
            if overlap.enter_cm < travel_cm + 1e-6 {
                break;
            }
        }
        let (normal, gap_cm) = match overlap.enter_cm < 0.0 {
            true => self.separation(probe, f64::INFINITY).map(|inside| (inside.normal, inside.gap_cm))?,
            false => (overlap.normal, overlap.gap_cm),
        };
        let closing = -normal.dot(direction);
        let [touch_cm, free_cm, enter_cm] = [0.0, -SKIN_CM, GRAZE_CM].map(|cm| (gap_cm + cm) / closing);
        let hit = Hit { part: self.id, normal, touch_cm, free_cm: free_cm.max(0.0), enter_cm };
        (closing >= PARALLEL && free_cm < length_cm).then_some(hit)
    }
}
