//! Metrics, gathered from the item as it is drawn.

use super::catalog::SETTLED_DEG;
use glam::DVec2;

/// The item on one tick.
pub(super) struct Sample {
    pub time_sec: f64,
    pub is_impact: bool,
    pub wobble_deg: f64,
    pub envelope_deg: f64,
    pub penetration_cm: f64,
    pub height_cm: f64,
    pub health: f64,
}

/// Each value is absent until there has been an item to measure.
#[derive(Default)]
pub(super) struct Stats {
    pub first_impact_sec: Option<f64>,
    pub peak_deg: Option<f64>,
    pub penetration_cm: Option<f64>,
    last_impact_sec: Option<f64>,
    /// When the wobble last came under the threshold.
    settled_sec: f64,
    heights_cm: Option<(f64, f64)>,
    last: Option<Sample>,
    pub rebound_cm: Option<f64>,
    /// Where the last impact was and its normal, until the player walks away from it.
    rebounding: Option<(DVec2, DVec2)>,
}

impl Stats {
    pub fn add(&mut self, now: Sample) {
        if now.is_impact {
            self.first_impact_sec.get_or_insert(now.time_sec);
            (self.last_impact_sec, self.settled_sec) = (Some(now.time_sec), now.time_sec);
        } else if let Some(before) =
            self.last.as_ref().filter(|before| before.wobble_deg.abs() >= SETTLED_DEG)
            && now.wobble_deg.abs() < SETTLED_DEG
        {
            let share = (before.wobble_deg - SETTLED_DEG.copysign(before.wobble_deg))
                / (before.wobble_deg - now.wobble_deg);
            self.settled_sec = before.time_sec + share * (now.time_sec - before.time_sec);
        }
        self.peak_deg = Some(now.wobble_deg.abs().max(self.peak_deg.unwrap_or(0.0)));
        self.penetration_cm = Some(now.penetration_cm.max(self.penetration_cm.unwrap_or(0.0)));
        let (low, high) = self.heights_cm.unwrap_or((now.height_cm, now.height_cm));
        self.heights_cm = Some((low.min(now.height_cm), high.max(now.height_cm)));
        self.last = Some(now);
    }

    /// Forgets all but how the item stands now.
    pub fn measure_from_here(&mut self) {
        *self = Self { last: self.last.take(), ..Self::default() };
    }

    pub fn follow_rebound(&mut self, feet: DVec2, impact_normal: Option<DVec2>, walk: DVec2) {
        let rebounding = impact_normal.map(|normal| (feet, normal)).or(self.rebounding);
        self.rebounding = rebounding.filter(|(_, normal)| walk.dot(*normal) <= 0.0);
        if let Some((start, normal)) = self.rebounding {
            self.rebound_cm = Some((feet - start).dot(normal).max(self.rebound_cm.unwrap_or(0.0)));
        }
    }

    /// Absent while the wobble could still swing back over the threshold.
    pub fn settle_sec(&self) -> Option<f64> {
        self.last.as_ref().filter(|last| last.envelope_deg < SETTLED_DEG)?;
        Some(self.settled_sec - self.last_impact_sec?)
    }

    pub fn health(&self) -> Option<f64> {
        self.last.as_ref().map(|last| last.health)
    }

    pub fn bob_cm(&self) -> Option<f64> {
        self.heights_cm.map(|(low, high)| high - low)
    }
}
