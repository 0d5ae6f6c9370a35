//! Walking, shared by every actor on foot.

#[cfg(feature = "cli")]
mod legs;
#[cfg(feature = "cli")]
mod reasons;
#[cfg(feature = "cli")]
pub(crate) use legs::{END_X, END_Y, END_Z, Legs, start_fields};
#[cfg(feature = "cli")]
pub(crate) use reasons::EVENTS;

use crate::cvar::{Kind, cvars};

cvars! {
    /// The `Move.*` CVars.
    pub(crate) struct MoveTuning {
        walk_speed_cm_s: f64 = 400.0, "Move.WalkSpeed", "cm/s", Kind::float(30.0..=900.0, 0.0..=5000.0),
            "Top speed on foot. Too low and rooms feel vast; too high and every wall is a crash.";
        acceleration_cm_s2: f64 = 2048.0, "Move.Acceleration", "cm/s²", Kind::float(200.0..=6000.0, 0.0..=1e6),
            "How fast the speed follows the stick. Too low feels like ice; too high has no weight, and cuts a bounce short.";
        braking_cm_s2: f64 = 2048.0, "Move.Braking", "cm/s²", Kind::float(200.0..=6000.0, 0.0..=1e6),
            "How fast the body stops with no input. Too low overshoots; too high stops dead.";
        turn_rate_deg_s: f64 = 360.0, "Move.TurnRate", "deg/s", Kind::float(45.0..=1080.0, 0.0..=10_000.0),
            "How fast the body turns. Too low steers like a boat; too high whips the item round.";
        max_step_height_cm: f64 = 45.0, "Move.MaxStepHeight", "cm", Kind::float(0.0..=90.0, 0.0..=170.0),
            "The highest step that is walked up. Too low trips on thresholds; too high walks onto tables.";
        min_tread_cm: f64 = 10.0, "Move.MinTread", "cm", Kind::float(0.0..=40.0, 0.0..=200.0),
            "How deep a ledge must be to count as a step. Too low climbs walls by their mouldings; too high refuses steep stairs.";
        walkable_angle_deg: f64 = 44.765, "Move.WalkableAngle", "deg", Kind::float(10.0..=70.0, 0.0..=85.0),
            "The steepest slope that is ground. Too low makes walls of ramps; too high walks up cliffs.";
    }
}

impl MoveTuning {
    /// The velocity after one tick of `input`, a direction of length up to 1.
    pub fn accelerate(&self, velocity_cm_s: [f64; 2], input: [f64; 2], dt_sec: f64) -> [f64; 2] {
        let strength = libm::hypot(input[0], input[1]);
        let rate_cm_s2 = if strength > 0.0 { self.acceleration_cm_s2 } else { self.braking_cm_s2 };
        let change = [0, 1].map(|n| input[n] / strength.max(1.0) * self.walk_speed_cm_s - velocity_cm_s[n]);
        // `min` passes over the NaN of no change at no rate.
        let share = (rate_cm_s2 * dt_sec / libm::hypot(change[0], change[1])).min(1.0);
        [0, 1].map(|n| velocity_cm_s[n] + change[n] * share)
    }
}
