//! Pushing loose bodies.
//!
//! A mover shoves them with impulses before rapier steps. A kinematic collider would do the same
//! on an open floor, but it squeezes a pinned prop through the wall.

use super::units::{to_cm, to_m};
use super::{Few, Layers, PartId, Probe, World};
use glam::{DVec2, DVec3};

/// The fastest that a prop is eased out of a shape that it already overlaps.
const EASE_OUT_CM_S: f64 = 150.0;

impl World {
    /// Gives every prop in this tick's way the speed to stay ahead of the probe.
    pub fn push_props(&mut self, probe: &Probe, velocity_cm_s: DVec2, dt_sec: f64) {
        let (delta, mut is_any_near) = ((velocity_cm_s * dt_sec).extend(0.0), false);
        self.each_along(probe, delta, Layers::Loose, |_| is_any_near = true);
        if !is_any_near {
            return;
        }
        for hit in self.sweep(probe, delta, Layers::Loose).collect::<Few<_>>() {
            let away = -hit.normal.truncate().normalize_or_zero();
            self.shove(hit.part, probe, away, velocity_cm_s.dot(away));
        }
        for overlap in self.separations(probe, -0.5, Layers::Loose) {
            let aside = (self.parts[overlap.part.slot].hull.centre - probe.centre).truncate();
            let away = (-overlap.normal.truncate()).normalize_or(aside.normalize_or(DVec2::X));
            let ease_cm_s = (-overlap.gap_cm * 10.0).min(EASE_OUT_CM_S);
            self.shove(overlap.part, probe, away, velocity_cm_s.dot(away).max(0.0) + ease_cm_s);
        }
    }

    fn shove(&mut self, part: PartId, probe: &Probe, away: DVec2, speed_cm_s: f64) {
        let handle = self.bodies[self.parts[part.slot].body].rigid;
        let Some(rigid) = handle.and_then(|handle| self.rapier.bodies.get_mut(handle)) else {
            return;
        };
        // At the height of its centre of mass, so that it slides and turns but does not trip.
        let centre = to_cm(rigid.center_of_mass());
        let point = to_m(probe.nearest(centre.truncate()).extend(centre.z));
        let away = away.extend(0.0);
        let speed_of = |rigid: &rapier3d::prelude::RigidBody| to_cm(rigid.velocity_at_point(point)).dot(away);
        let before = speed_of(rigid);
        if before >= speed_cm_s {
            return;
        }
        // The response is linear, so a trial impulse gives the mass that this point presents.
        let trial = to_m(away * (speed_cm_s - before)) * rigid.mass();
        rigid.apply_impulse_at_point(trial, point, true);
        let gained = speed_of(rigid) - before;
        if gained > 0.0 {
            let excess = ((speed_cm_s - before) / gained - 1.0) as f32;
            rigid.apply_impulse_at_point(trial * excess, point, true);
        }
        self.needs_step = true;
    }

    /// The velocity of a part's centre: zero unless it is loose.
    pub(super) fn velocity_of(&self, part: PartId) -> DVec3 {
        let handle = self.bodies[self.parts[part.slot].body].rigid;
        let rigid = handle.and_then(|handle| self.rapier.bodies.get(handle));
        rigid.map_or(DVec3::ZERO, |rigid| to_cm(rigid.linvel()))
    }
}
