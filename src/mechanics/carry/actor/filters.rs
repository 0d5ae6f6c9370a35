//! Which of the guard's hits count.

use super::grip::{Grip, Rules, Sweep};
use super::reasons;
use crate::mechanics::carry::heights::at_or_below;
use crate::physics::{Hit, PartId, Probe, SKIN_CM, World};
use crate::record::{Gauge, QueryHit, Recorder, Rule, Why};
use glam::DVec3;

/// Hits this close along a sweep are on one obstacle.
const TOGETHER_CM: f64 = 0.5;
/// How far before and behind a face its heights are taken.
const COLUMN_CM: f64 = 0.2;
/// A riser's normal rises less than this.
const RISER_Z: f64 = 0.1;

/// A hit with the lowest point where the shapes touch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub hit: Hit,
    pub point: DVec3,
}

impl Placed {
    pub fn new(world: &World, sweep: &Sweep, hit: Hit) -> Self {
        let touching = sweep.probe.moved(sweep.delta.normalize_or_zero() * hit.touch_cm.max(0.0));
        let point = world.lowest_touch(hit.part, &touching);
        // A box wholly inside a wall touches none of its surface.
        Self { hit, point: point.unwrap_or(touching.centre.with_z(touching.bottom())) }
    }

    pub fn part(&self) -> PartId {
        self.hit.part
    }

    /// Whether a later hit is only the edge of another face of the same level, met at this very place.
    pub fn is_same_touch(&self, world: &World, later: &Self) -> bool {
        self.point.distance(later.point) < SKIN_CM
            && self.hit.normal.dot(later.hit.normal) > 0.9999
            && World::is_one_body(world.collider_of(self.part()), world.collider_of(later.part()))
            && world.is_edge_on(&later.hit)
    }

    pub fn recorded(&self, world: &World) -> Option<QueryHit> {
        Some(QueryHit {
            body: world.label_of(self.part()),
            point: self.point.as_vec3(),
            normal: self.hit.normal.as_vec3(),
            distance_cm: self.hit.touch_cm.max(0.0) as f32,
        })
    }
}

/// Judges the hits of one sweep.
pub(super) struct Filters<'a> {
    pub world: &'a World,
    pub rules: &'a Rules,
    pub grip: Grip,
    pub feet: DVec3,
    pub delta: DVec3,
    /// Where the lift is headed, if it can get there.
    pub lift_target_cm: f64,
}

impl Filters<'_> {
    /// Why the hit is dropped, if it is.
    pub fn dropped(&self, placed: &Placed) -> Option<Why> {
        let (gait, height_cm) = (&self.rules.gait, placed.point.z);
        let slope_rise = DVec3::Z * self.slope_rise_cm(placed);
        let (solid, ceiling_cm) = (self.grip.solid(self.feet), self.rules.ceiling_cm(self.feet + slope_rise));
        // The backstop leaves `below_step` alone, so ground that the lift must clear is named first.
        let why = if gait.is_walkable(placed.hit.normal) {
            let slope_deg = libm::acos(placed.hit.normal.z.min(1.0)).to_degrees();
            reasons::WALKABLE.with([slope_deg, gait.walkable_deg])
        } else if at_or_below(height_cm, ceiling_cm) {
            reasons::BELOW_STEP.with([height_cm, ceiling_cm, self.rules.carry.slab_lift_cm])
        } else if self.passes_under(&solid, placed, slope_rise.z) {
            reasons::OVERHANG.with([height_cm, solid.top()])
        } else if let Some(riser_cm) = self
            .riser(placed)
            .map(|[tread_cm, top_cm]| top_cm - tread_cm)
            .filter(|cm| at_or_below(*cm, gait.max_step_cm))
        {
            reasons::CLIMBABLE.with([riser_cm, gait.max_step_cm])
        } else if self.lift_clears(&placed.hit) {
            reasons::LIFTING.with([self.grip.lift_cm, self.lift_target_cm])
        } else {
            return None;
        };
        Some(why.on(self.world.label_of(placed.part())))
    }

    /// How much higher a slope has put the feet and the item by the time of the touch.
    fn slope_rise_cm(&self, placed: &Placed) -> f64 {
        self.delta.normalize_or_zero().z * placed.hit.touch_cm.max(0.0)
    }

    /// The hit's height over the feet, against the step ceiling's.
    pub fn height_gauge(&self, placed: &Placed, label: &'static Rule) -> Gauge {
        let base = placed.point.with_z(self.feet.z + self.slope_rise_cm(placed));
        Gauge::upward(base, label.with([placed.point.z - base.z, self.rules.ceiling_cm(base) - base.z]))
    }

    /// How far the item is lifted, against `limit_cm`.
    pub fn lift_gauge(&self, label: &'static Rule, limit_cm: f64) -> Gauge {
        let unlifted = self.grip.lifted(0.0).solid(self.feet);
        Gauge::upward(unlifted.centre.with_z(unlifted.bottom()), label.with([self.grip.lift_cm, limit_cm]))
    }

    /// Records the numbers that dropped a hit.
    pub fn record_gauges(&self, placed: &Placed, why: &Why, recorder: &mut Recorder) {
        let ([measured, limit, ..], point) = (why.numbers().map(f64::from), placed.point);
        if *why.rule == reasons::BELOW_STEP {
            recorder.gauge(|| self.height_gauge(placed, &reasons::UNDER_CEILING));
            recorder.gauge(|| Gauge::reading(reasons::SLAB_GAP.with([self.rules.carry.slab_lift_cm])));
        } else if *why.rule == reasons::OVERHANG {
            let heights_cm = [limit, measured].map(|cm| cm - self.feet.z);
            recorder.gauge(|| Gauge::upward(point.with_z(self.feet.z), reasons::ITEM_TOP.with(heights_cm)));
        } else if *why.rule == reasons::CLIMBABLE {
            let tread = || point.with_z(self.riser(placed).map_or(point.z, |[tread_cm, _]| tread_cm));
            recorder.gauge(|| Gauge::upward(tread(), reasons::RISER.with([measured, limit])));
        } else if *why.rule == reasons::WALKABLE {
            recorder.gauge(|| Gauge::reading(reasons::SLOPE.with([measured, limit])));
        } else if *why.rule == reasons::LIFTING {
            recorder.gauge(|| self.lift_gauge(&reasons::LIFT_SO_FAR, self.lift_target_cm));
        }
    }

    /// Whether the lift, once it arrives, takes the real box past this hit.
    pub fn lift_clears(&self, hit: &Hit) -> bool {
        self.lift_target_cm > self.grip.lift_cm && {
            let raised = self.grip.lifted(self.lift_target_cm).solid(self.feet);
            !self.meets_same_face(&raised, hit)
        }
    }

    fn passes_under(&self, solid: &Probe, placed: &Placed, slope_rise_cm: f64) -> bool {
        if !at_or_below(solid.top() + slope_rise_cm, placed.point.z) {
            return false;
        }
        // The upper tile of a wall is no shelf: the real box meets the tile below it.
        let is_fresh = placed.hit.touch_cm > -TOGETHER_CM;
        !(is_fresh && self.meets_same_face(solid, &placed.hit))
    }

    fn meets_same_face(&self, probe: &Probe, hit: &Hit) -> bool {
        let reach =
            self.delta.normalize_or_zero() * hit.touch_cm.max(0.0) - hit.normal.with_z(0.0) * TOGETHER_CM;
        let mut others = self.world.sweep(probe, reach, self.rules.walls());
        others.any(|other| other.part == hit.part || other.normal.dot(hit.normal) > 0.99)
    }

    /// The heights of the face that was hit: the tread at its own base, and its top.
    fn riser(&self, placed: &Placed) -> Option<[f64; 2]> {
        // A steep slope has only more of itself at its base, and that is no tread.
        let out = placed.hit.normal.truncate().try_normalize().filter(|_| placed.hit.normal.z < RISER_Z)?;
        let point = placed.point;
        let max_step_cm = self.rules.gait.max_step_cm;
        // A step may be touched at the very end of its riser, where one column could miss it or its tread.
        let is_low = at_or_below(self.world.top_of(placed.part()), point.z + max_step_cm);
        let offsets_aside: &[f64] =
            if is_low || self.world.is_edge_on(&placed.hit) { &[0.0, -1.0, 1.0] } else { &[0.0] };
        let places = |out_cm: f64, aside_cm: f64| {
            offsets_aside
                .iter()
                .map(move |side| point.truncate() + out * out_cm + out.perp() * aside_cm * side)
        };
        let reach_cm = max_step_cm + 1.0;
        let column = |at| self.world.column(at, point.z - reach_cm, point.z + reach_cm, self.rules.walls());
        let holds_point = |(low, high): &(f64, f64)| (low - 1.0..=high + 1.0).contains(&point.z);
        let (_, top_cm) = places(-COLUMN_CM, SKIN_CM).flat_map(column).find(holds_point)?;
        let tops_in_front = places(COLUMN_CM, TOGETHER_CM).flat_map(column).map(|(_, top)| top);
        let tread_cm = tops_in_front.filter(|top| at_or_below(*top, point.z)).reduce(f64::max)?;
        // Within a level's wall a column meets no face of it, and may end at the top of what that stands in.
        let over_top =
            [COLUMN_CM, -COLUMN_CM].map(|cm| (point.truncate() + out * cm).extend(top_cm + TOGETHER_CM));
        let is_open_above = || self.world.ray(over_top, |_| true).is_none();
        (!at_or_below(top_cm, tread_cm) && is_open_above()).then_some([tread_cm, top_cm])
    }
}
