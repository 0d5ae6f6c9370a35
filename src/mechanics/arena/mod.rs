//! A side-on platform screen where enemies are wrapped in snowballs.

#[cfg(feature = "cli")]
pub(crate) mod actor;
mod mover;

pub(crate) use mover::{Mover, Rect};

use crate::cvar::{Kind, cvars};

cvars! {
    /// The `Arena.*` CVars.
    pub struct ArenaTuning {
        run_speed_cm_s: f64 = 420.0, "Arena.RunSpeed", "cm/s", Kind::float(100.0..=900.0, 0.0..=5000.0),
            "The player's speed. Too low cannot get away; too high overshoots platforms.";
        enemy_speed_cm_s: f64 = 130.0, "Arena.EnemySpeed", "cm/s", Kind::float(0.0..=600.0, 0.0..=5000.0),
            "An enemy's speed. Too low is no threat; too high leaves no time to wrap one.";
        jump_height_cm: f64 = 230.0, "Arena.JumpHeight", "cm", Kind::float(50.0..=500.0, 0.0..=5000.0),
            "How high the player and enemies jump. Too low misses the next platform; too high skips one.";
        gravity_cm_s2: f64 = 2600.0, "Arena.Gravity", "cm/s²", Kind::float(500.0..=6000.0, 1.0..=1e5),
            "How fast things fall. Too low floats; too high leaves no time to steer a jump.";
        shot_speed_cm_s: f64 = 1000.0, "Arena.ShotSpeed", "cm/s", Kind::float(300.0..=2500.0, 10.0..=1e4),
            "The speed of thrown snow. Too low is outrun; too high cannot be seen.";
        shot_range_cm: f64 = 380.0, "Arena.ShotRange", "cm", Kind::float(100.0..=1200.0, 0.0..=1e4),
            "How far snow flies. Too low forces a brawl; too high clears the screen from a corner.";
        stages: u32 = 3, "Arena.Stages", "", Kind::int(1.0..=6.0, 1.0..=20.0),
            "The sizes that a snowball grows through. Too few launch it by accident; too many make it a chore.";
        stage_hit_points: u32 = 2, "Arena.StageHitPoints", "hp", Kind::int(1.0..=6.0, 1.0..=1000.0),
            "The hit points of each size. Too few and sizes flash by; too many and hits seem to do nothing.";
        launch_speed_cm_s: f64 = 950.0, "Arena.LaunchSpeed", "cm/s", Kind::float(200.0..=2500.0, 0.0..=1e4),
            "How fast a launched ball rolls. Too low is no payoff; too high is over unseen.";
        roll_sec: f64 = 2.5, "Arena.RollSec", "s", Kind::float(0.5..=8.0, 0.0..=600.0),
            "How long a ball rolls before it bursts. Too low reaches nobody; too high plays the game for you.";
        melt_sec: f64 = 5.0, "Arena.MeltSec", "s", Kind::float(1.0..=15.0, 0.0..=600.0),
            "How long a ball that is not hit holds its enemy. Too low punishes a pause; too high parks enemies for good.";
        respawn_sec: f64 = 4.0, "Arena.RespawnSec", "s", Kind::float(0.5..=15.0, 0.0..=3600.0),
            "The time until a killed enemy comes back. Too low gives no rest; too high leaves an empty screen.";
        pickup_every_sec: f64 = 2.0, "Arena.PickupEverySec", "s", Kind::float(0.5..=15.0, 0.05..=3600.0),
            "The time between pickups, while fewer than three lie about. Too low makes them the norm; too high and they are forgotten.";
        pickup_lasts_sec: f64 = 8.0, "Arena.PickupLastsSec", "s", Kind::float(1.0..=30.0, 0.0..=3600.0),
            "How long a pickup's effect lasts. Too low is gone before it is felt; too high never ends.";
        speed_pickup: f64 = 1.4, "Arena.SpeedPickup", "×", Kind::float(1.0..=3.0, 0.0..=10.0),
            "What S multiplies the run speed by. Too low goes unnoticed; too high is a curse.";
        power_pickup: u32 = 2, "Arena.PowerPickup", "hp", Kind::int(1.0..=6.0, 1.0..=1000.0),
            "The hit points that a throw uses up with P. Too low goes unnoticed; too high skips the wrapping.";
        range_pickup: f64 = 1.8, "Arena.RangePickup", "×", Kind::float(1.0..=4.0, 0.0..=10.0),
            "What R multiplies the range by. Too low goes unnoticed; too high ends the need to move.";
    }
}

/// The snow around an enemy. It starts, with the first hit, at size 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Snowball {
    used_points: u32,
}

impl Snowball {
    /// Uses up hit points. Those that one size has no use for go on to the next.
    pub fn hit(&mut self, points: u32) {
        self.used_points = self.used_points.saturating_add(points);
    }

    /// The ball's size, from 1 to `stages`.
    pub fn stage(&self, tuning: &ArenaTuning) -> u32 {
        (self.used_points / tuning.stage_hit_points.max(1)).saturating_add(1).min(tuning.stages)
    }

    /// The hit points that are left over all sizes. At 0 the ball starts to roll.
    pub fn points_left(&self, tuning: &ArenaTuning) -> u32 {
        tuning.stages.saturating_mul(tuning.stage_hit_points).saturating_sub(self.used_points)
    }
}
