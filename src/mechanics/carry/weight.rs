//! How an item's mass changes its knock.

use super::CarryTuning;

impl CarryTuning {
    /// The mass that bounces and wobbles just as the CVars say, whatever `Carry.WeightEffect` is.
    pub const USUAL_MASS_KG: f64 = 15.0;

    /// What an item of this mass multiplies its bounce and its wobble by. It lies between 0 and 2.
    pub fn weight_scale(&self, mass_kg: f64) -> f64 {
        1.0 + self.weight_effect * (Self::USUAL_MASS_KG - mass_kg) / (Self::USUAL_MASS_KG + mass_kg)
    }

    /// These values as they apply to an item of this mass: a heavy one bounces less, swings less and swings slower.
    pub fn for_mass(mut self, mass_kg: f64) -> Self {
        let scale = self.weight_scale(mass_kg);
        // Being light must not send an item back faster than it came.
        self.wall_bounce = (self.wall_bounce * scale).min(self.wall_bounce.max(1.0));
        self.bounce_spin_deg *= scale;
        self.wobble_hz *= scale;
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn a_heavier_item_never_bounces_more_and_with_no_effect_all_are_alike(
            weight_effect in prop_oneof![Just(1.0), 0.0..1.0],
            mass_kg in prop_oneof![Just(0.01), Just(1e5), 0.01..200.0],
            more_kg in 0.0..100.0,
        ) {
            let tuning = CarryTuning { weight_effect, ..Default::default() };
            let scale = tuning.weight_scale(mass_kg);
            prop_assert!(0.0 < scale && scale < 2.0);
            prop_assert!(tuning.weight_scale(mass_kg + more_kg) <= scale + 1e-12);
            prop_assert_eq!(tuning.for_mass(15.0), tuning);
            let lively = CarryTuning { wall_bounce: 0.9, ..tuning };
            prop_assert!(lively.for_mass(mass_kg).wall_bounce <= 1.0);
            prop_assert_eq!(CarryTuning::default().for_mass(mass_kg), CarryTuning::default());
        }
    }
}
