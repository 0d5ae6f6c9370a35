use super::CarryTuning;
use crate::mechanics::TIME_SLACK_SEC;

/// What an impact did to the item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Harm {
    TooSlow,
    CoolingDown { since_sec: f64 },
    Dealt { amount: f64 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Health {
    pub points: f64,
    since_damage_sec: f64,
}

impl Health {
    pub fn new(points: f64) -> Self {
        Self { points, since_damage_sec: f64::INFINITY }
    }

    pub fn advance(&mut self, dt_sec: f64) {
        self.since_damage_sec += dt_sec;
    }

    /// The one gate that damage passes through.
    pub fn impact(&mut self, speed_into_cm_s: f64, tuning: &CarryTuning) -> Harm {
        if speed_into_cm_s < tuning.damage_speed_cm_s - 1e-6 {
            return Harm::TooSlow;
        }
        if self.since_damage_sec < tuning.damage_cooldown_sec - TIME_SLACK_SEC {
            return Harm::CoolingDown { since_sec: self.since_damage_sec };
        }
        let amount = tuning.damage * (1.0 - tuning.padding);
        // Rounding must not leave an item alive on a billionth of a point.
        let left = self.points - amount;
        *self = Self { points: if left < 1e-9 { 0.0 } else { left }, since_damage_sec: 0.0 };
        Harm::Dealt { amount }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_needs_the_speed_and_the_cooldown_and_passes_the_padding() {
        let tuning = CarryTuning { padding: 0.25, ..Default::default() };
        let mut health = Health::new(10.0);
        assert_eq!(health.impact(249.9, &tuning), Harm::TooSlow);
        assert_eq!(health.impact(250.0, &tuning), Harm::Dealt { amount: 6.0 });
        health.advance(0.5);
        assert_eq!(health.impact(400.0, &tuning), Harm::CoolingDown { since_sec: 0.5 });
        assert_eq!(health.points, 4.0);
        health.advance(0.1);
        health.impact(400.0, &tuning);
        assert_eq!(health.points, 0.0);
    }
}
