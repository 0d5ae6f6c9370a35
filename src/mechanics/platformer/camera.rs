//! A camera that trails its subject.

use crate::cvar::{Kind, cvars};

cvars! {
    /// The `FollowCamera.*` CVars.
    pub struct FollowCameraTuning {
        distance_cm: f64 = 900.0, "FollowCamera.Distance", "cm", Kind::float(200.0..=2000.0, 0.0..=1e4),
            "How far it is from what it looks at. Too low hides the next ledge; too high makes gaps hard to judge.";
        pitch_deg: f64 = 22.0, "FollowCamera.Pitch", "deg", Kind::float(-10.0..=80.0, -89.0..=89.0),
            "How far it looks down. Too low hides the gaps; too high hides what lies ahead.";
        lag_sec: f64 = 0.15, "FollowCamera.LagSec", "s", Kind::float(0.0..=1.0, 0.0..=60.0),
            "The time that the camera takes to close 63% of the horizontal distance to its target. Too low is bolted on; too high loses the player.";
        vertical_lag_sec: f64 = 0.3, "FollowCamera.VerticalLagSec", "s", Kind::float(0.0..=1.0, 0.0..=60.0),
            "The time that the camera takes to close 63% of the vertical distance to its target. Too low bobs with every jump; too high loses a fall.";
        look_ahead_sec: f64 = 0.0, "FollowCamera.LookAheadSec", "s", Kind::float(0.0..=1.0, 0.0..=10.0),
            "It aims where the player will be after this long. Too low shows where they were; too high swings at every turn.";
        dead_zone_cm: f64 = 0.0, "FollowCamera.DeadZone", "cm", Kind::float(0.0..=300.0, 0.0..=1e4),
            "How far the player may go, across or up, before it follows. Too low moves with every shuffle; too high lurches.";
        turn_rate_deg_s: f64 = 150.0, "FollowCamera.OrbitRate", "deg/s", Kind::float(30.0..=540.0, 0.0..=1e4),
            "How fast the player turns it. Too low drags; too high overshoots.";
    }
}

/// Where a following camera looks. Z is up. Keeping it out of walls is left to the game's own sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FollowCamera {
    /// The middle of the dead zone.
    anchor_cm: [f64; 3],
    focus_cm: [f64; 3],
}

impl FollowCamera {
    /// At rest on its subject.
    pub fn new(subject_cm: [f64; 3]) -> Self {
        Self { anchor_cm: subject_cm, focus_cm: subject_cm }
    }

    /// Lets time pass, in which the subject has come to this place and this level velocity.
    pub fn follow(
        &mut self,
        subject_cm: [f64; 3],
        velocity_cm_s: [f64; 2],
        dt_sec: f64,
        tuning: &FollowCameraTuning,
    ) {
        let ahead_cm = [velocity_cm_s[0], velocity_cm_s[1], 0.0].map(|cm_s| cm_s * tuning.look_ahead_sec);
        let [x, y, z] = [0, 1, 2].map(|n| subject_cm[n] + ahead_cm[n] - self.anchor_cm[n]);
        // `max` passes over the NaN of no offset and no dead zone.
        let outside = |offset_cm: f64| (1.0 - tuning.dead_zone_cm / offset_cm).max(0.0);
        let moves_cm = [x * outside(libm::hypot(x, y)), y * outside(libm::hypot(x, y)), z * outside(z.abs())];
        for (n, lag_sec) in [tuning.lag_sec, tuning.lag_sec, tuning.vertical_lag_sec].into_iter().enumerate()
        {
            // This is exact for an anchor that moves evenly through the tick, so the tick rate does not matter.
            let lags = dt_sec / lag_sec.abs();
            let (kept, missed) =
                if lags > 0.0 { (libm::exp(-lags), -libm::expm1(-lags) / lags) } else { (1.0, 1.0) };
            let behind_cm = (self.anchor_cm[n] - self.focus_cm[n]) * kept + moves_cm[n] * missed;
            self.anchor_cm[n] += moves_cm[n];
            self.focus_cm[n] = self.anchor_cm[n] - behind_cm;
        }
    }

    /// The point that it looks at.
    pub fn focus_cm(&self) -> [f64; 3] {
        self.focus_cm
    }

    /// Where it stands to look along this yaw, if no wall is in the way.
    pub fn eye_cm(&self, yaw_deg: f64, tuning: &FollowCameraTuning) -> [f64; 3] {
        let ((down, level), (sin, cos)) =
            (libm::sincos(tuning.pitch_deg.to_radians()), libm::sincos(yaw_deg.to_radians()));
        let forward = [cos * level, sin * level, -down];
        [0, 1, 2].map(|n| self.focus_cm[n] - forward[n] * tuning.distance_cm)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where it looks after 0.5 s of a subject that leaves the origin at 400 cm/s, forward and up.
    fn focus_cm(hz: u32, tuning: FollowCameraTuning) -> [f64; 3] {
        let mut camera = FollowCamera::new([0.0; 3]);
        for tick in 1..=hz / 2 {
            let cm = 400.0 * f64::from(tick) / f64::from(hz);
            camera.follow([cm, 0.0, cm], [400.0, 0.0], 1.0 / f64::from(hz), &tuning);
        }
        camera.focus_cm()
    }

    #[test]
    fn the_lag_is_the_same_at_any_rate() {
        let expected = |lag_sec: f64| 200.0 - 400.0 * lag_sec * (1.0 - (-0.5 / lag_sec).exp());
        for [x, y, z] in [2, 30, 60, 240].map(|hz| focus_cm(hz, Default::default())) {
            assert!((x - expected(0.15)).abs() + y.abs() + (z - expected(0.3)).abs() < 1e-9, "{x} {z}");
        }
    }

    #[test]
    fn with_no_lag_it_leads_by_the_look_ahead_and_trails_by_the_dead_zone() {
        let (look_ahead_sec, dead_zone_cm) = (0.25, 30.0);
        let tuning = FollowCameraTuning {
            lag_sec: 0.0,
            vertical_lag_sec: 0.0,
            look_ahead_sec,
            dead_zone_cm,
            ..Default::default()
        };
        assert_eq!(focus_cm(60, tuning).map(|cm| (cm * 1e6).round() / 1e6), [270.0, 0.0, 170.0]);
    }
}
