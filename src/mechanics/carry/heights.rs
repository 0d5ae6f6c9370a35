//! The heights that the guard sweeps and that the lift goes to.

use super::CarryTuning;

const TOLERANCE_CM: f64 = 0.01;

impl CarryTuning {
    /// The height under which the guard does not look.
    pub(crate) fn step_ceiling_cm(&self, feet_cm: f64, max_step_height_cm: f64) -> f64 {
        feet_cm + max_step_height_cm + self.step_margin_cm
    }

    /// The bottom and top of the box that is swept for an item.
    pub(crate) fn sweep_span_cm(&self, ceiling_cm: f64, (bottom_cm, top_cm): (f64, f64)) -> (f64, f64) {
        let floor_cm = ceiling_cm + self.slab_lift_cm;
        (bottom_cm.max(floor_cm), top_cm.max(floor_cm + self.min_slab_cm))
    }

    pub(crate) fn can_lift(&self, rise_cm: f64) -> bool {
        rise_cm <= self.max_rise_cm + TOLERANCE_CM
    }

    /// Where the lift is headed. Over the limit it stays put, so one odd tick does not drop the item.
    pub(crate) fn lift_target_cm(&self, is_latched: bool, rise_cm: f64, lift_cm: f64) -> f64 {
        match is_latched {
            false => 0.0,
            true if self.can_lift(rise_cm) => rise_cm,
            true if self.lift_only_within_max_rise => lift_cm.min(self.max_rise_cm),
            true => self.max_rise_cm,
        }
    }
}

/// Whether a height is at or below another.
pub(crate) fn at_or_below(height_cm: f64, limit_cm: f64) -> bool {
    height_cm <= limit_cm + TOLERANCE_CM
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn high_straddling_and_low_items_sweep_their_own_spans() {
        let tuning = CarryTuning::default();
        let ceiling = tuning.step_ceiling_cm(102.0, 45.0);
        assert_eq!(ceiling, 152.0);
        assert_eq!(tuning.sweep_span_cm(ceiling, (180.0, 220.0)), (180.0, 220.0));
        assert_eq!(tuning.sweep_span_cm(ceiling, (120.0, 180.0)), (154.0, 180.0));
        assert_eq!(tuning.sweep_span_cm(ceiling, (110.0, 140.0)), (154.0, 160.0));
    }

    #[test]
    fn the_lift_runs_only_with_the_latch_and_within_the_limit() {
        let tuning = CarryTuning::default();
        assert_eq!(tuning.lift_target_cm(true, 36.0, 0.0), 36.0);
        assert_eq!(tuning.lift_target_cm(true, 60.0, 0.0), 60.0);
        assert_eq!(tuning.lift_target_cm(true, 73.1, 0.0), 0.0);
        assert_eq!(tuning.lift_target_cm(false, 36.0, 20.0), 0.0);
    }

    #[test]
    fn one_tick_over_the_limit_does_not_drop_the_item() {
        assert_eq!(CarryTuning::default().lift_target_cm(true, 62.0, 44.0), 44.0);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn the_span_stays_above_the_ceiling_and_a_low_item_sweeps_one_slab(
            feet in -500.0..500.0f64, above in -50.0..250.0f64, height in 1.0..200.0f64,
            slab_lift_cm in 0.0..10.0f64, min_slab_cm in 1.0..30.0f64,
        ) {
            let tuning = CarryTuning { slab_lift_cm, min_slab_cm, ..Default::default() };
            let ceiling = tuning.step_ceiling_cm(feet, 45.0);
            let item = (feet + above, feet + above + height);
            let (bottom, top) = tuning.sweep_span_cm(ceiling, item);
            prop_assert!(bottom >= ceiling && top > bottom && top >= item.1);
            if item.1 <= ceiling {
                prop_assert!((top - bottom - min_slab_cm).abs() < 1e-9);
            }
        }
    }
}
