//! Moving the body: on the ground or through the air, up to the moment when that changes.

use crate::mechanics::platformer::{Jumper, PlatformerTuning};
use crate::mechanics::walk::MoveTuning;
use crate::physics::{Gait, PartId, Walker, World};
use glam::DVec2;

/// A longer tick is cut up, since a step moves across and up in turn.
const MAX_STEP_SEC: f64 = 1.0 / 59.0;
/// How often a step is halved to find the moment of a change: to within 10 µs.
const HALVINGS: u32 = 11;

/// What ends a step early.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Edge,
    Ground,
    Ceiling(PartId),
}

/// What a step moves.
#[derive(Clone)]
pub(super) struct Body {
    pub walker: Walker,
    pub jumper: Jumper,
}

/// What it moves by.
pub(super) struct Motion<'a> {
    pub world: &'a World,
    pub gait: &'a Gait,
    pub walking: &'a MoveTuning,
    pub tuning: &'a PlatformerTuning,
    /// The velocity that is asked for, as a share of the top speed.
    pub stick: DVec2,
}

impl Motion<'_> {
    /// Moves for up to `most_sec`. It stops at the apex and at any change, so those fall at the same
    /// moment at every tick rate. Returns the time that it took.
    pub fn step(&self, body: &mut Body, most_sec: f64) -> (f64, Option<Change>) {
        let apex_in_sec = body.jumper.apex_in_sec(self.tuning).unwrap_or(f64::INFINITY);
        let mut sec = (most_sec / (most_sec / MAX_STEP_SEC).ceil()).min(apex_in_sec);
        if self.move_unless_changed(body, sec) {
            return (sec, None);
        }
        let mut taken_sec = 0.0;
        for _ in 0..HALVINGS {
            sec /= 2.0;
            if self.move_unless_changed(body, sec) {
                taken_sec += sec;
            }
        }
        (taken_sec + sec, self.move_for(body, sec))
    }

    /// Returns whether it moved.
    fn move_unless_changed(&self, body: &mut Body, sec: f64) -> bool {
        let before = body.clone();
        let has_changed = self.move_for(body, sec).is_some();
        if has_changed {
            *body = before;
        }
        !has_changed
    }

    fn move_for(&self, Body { walker, jumper }: &mut Body, sec: f64) -> Option<Change> {
        let Self { world, gait, .. } = *self;
        let across;
        (across, walker.velocity_cm_s) = self.steer(walker.velocity_cm_s, jumper.is_grounded(), sec);
        if jumper.is_grounded() {
            walker.travel(world, gait, across);
            return (!walker.is_grounded()).then_some(Change::Edge);
        }
        let is_rising = jumper.rise_cm_s() > 0.0;
        let rise_cm = jumper.fly(sec, self.tuning);
        if is_rising {
            let ceiling = walker.rise(world, rise_cm);
            walker.travel(world, gait, across);
            // A slope that is met on the way up is no landing.
            walker.leave_ground();
            return ceiling.map(Change::Ceiling);
        }
        walker.travel(world, gait, across);
        if !walker.is_grounded() {
            walker.sink(world, gait, -rise_cm);
        }
        walker.is_grounded().then_some(Change::Ground)
    }

    /// The exact level move in this time, and the velocity at its end.
    pub fn steer(&self, velocity_cm_s: DVec2, is_grounded: bool, sec: f64) -> (DVec2, DVec2) {
        let (rate_cm_s2, air_share) = match self.stick == DVec2::ZERO {
            true => (self.walking.braking_cm_s2, self.tuning.air_braking),
            false => (self.walking.acceleration_cm_s2, self.tuning.air_control),
        };
        // `abs` is for a typed -0, which would divide to a time before the start.
        let rate_cm_s2 = (rate_cm_s2 * if is_grounded { 1.0 } else { air_share }).abs();
        let change_cm_s = self.stick * self.walking.walk_speed_cm_s - velocity_cm_s;
        // `min` passes over the NaN of no change at no rate.
        let changing_sec = (change_cm_s.length() / rate_cm_s2).min(sec);
        let end_cm_s = velocity_cm_s + change_cm_s.clamp_length_max(rate_cm_s2 * sec);
        (velocity_cm_s.midpoint(end_cm_s) * changing_sec + end_cm_s * (sec - changing_sec), end_cm_s)
    }
}
