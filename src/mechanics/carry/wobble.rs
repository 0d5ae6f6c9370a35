use super::CarryTuning;
use std::f64::consts::TAU;

/// The swing that an impact gives the item about its own centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wobble {
    /// Signed.
    amplitude_deg: f64,
    phase_rad: f64,
}

impl Wobble {
    /// Sets the wobble for an impact; it never adds. `normal` and `velocity` are X and Y, the
    /// velocity from before the hit. Mirrored approaches get mirrored signs, and head-on is positive.
    pub fn strike(&mut self, normal: [f64; 2], velocity: [f64; 2], tuning: &CarryTuning) {
        let sideways = normal[1] * velocity[0] - normal[0] * velocity[1];
        let is_negative = sideways < -1e-4 * libm::hypot(velocity[0], velocity[1]);
        let amplitude_deg = if is_negative { -tuning.bounce_spin_deg } else { tuning.bounce_spin_deg };
        *self = Self { amplitude_deg, phase_rad: 0.0 };
    }

    /// Call once at the start of each tick. The curve is the same at any tick rate.
    pub fn advance(&mut self, dt_sec: f64, tuning: &CarryTuning) {
        self.amplitude_deg *= libm::exp(-tuning.wobble_decay_per_sec * dt_sec);
        self.phase_rad = (self.phase_rad + TAU * tuning.wobble_hz * dt_sec) % TAU;
        // An exponential never ends, and an item at rest should cost nothing.
        if self.amplitude_deg.abs() < 1e-6 {
            *self = Self::default();
        }
    }

    /// What to add to the item's yaw.
    pub fn angle_deg(&self) -> f64 {
        self.amplitude_deg * libm::cos(self.phase_rad)
    }

    /// The most that the angle can still reach.
    pub fn envelope_deg(&self) -> f64 {
        self.amplitude_deg.abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn struck(velocity: [f64; 2], tuning: &CarryTuning) -> Wobble {
        let mut wobble = Wobble::default();
        wobble.strike([-1.0, 0.0], velocity, tuning);
        wobble
    }

    #[test]
    fn impacts_set_the_wobble_and_never_add() {
        let tuning = CarryTuning::default();
        let mut wobble = struck([400.0, 0.0], &tuning);
        for _ in 0..10 {
            wobble.advance(0.01, &tuning);
            wobble.strike([-1.0, 0.0], [400.0, 0.0], &tuning);
            assert_eq!(wobble.angle_deg(), 12.0);
        }
    }

    #[test]
    fn mirrored_approaches_get_mirrored_signs() {
        let angle = |sideways| struck([300.0, sideways], &CarryTuning::default()).angle_deg();
        assert_eq!([angle(100.0), angle(-100.0), angle(0.0)], [12.0, -12.0, 12.0]);
    }

    #[test]
    fn it_follows_a_damped_cosine_at_any_rate() {
        let tuning = CarryTuning { wobble_hz: 3.0, ..Default::default() };
        let expected_deg = 12.0 * (-6.0f64 * 0.4).exp() * (TAU * 3.0 * 0.4).cos();
        for hz in [30, 60, 240] {
            let mut wobble = struck([400.0, 0.0], &tuning);
            (0..hz * 2 / 5).for_each(|_| wobble.advance(1.0 / f64::from(hz), &tuning));
            assert!((wobble.angle_deg() - expected_deg).abs() < 1e-9, "{hz} Hz");
        }
    }
}
