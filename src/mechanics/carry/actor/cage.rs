//! Noticing that the item is hooked so that the carrier can go no way at all.

use glam::DVec2;
use std::f64::consts::FRAC_PI_4;

/// A carrier that gets this far from where it was stopped is not caged.
const ESCAPE_CM: f64 = 10.0;

#[derive(Default)]
pub(super) struct Cage {
    at: DVec2,
    /// Bit n is set once a push toward n times 45 degrees has been stopped dead.
    shut_ways: u8,
}

impl Cage {
    /// Takes note of a tick, with the way of a push that the item stopped dead, if there was one. Says
    /// whether every way has now been found shut.
    pub fn is_shut(&mut self, feet: DVec2, stopped_push: Option<DVec2>) -> bool {
        if feet.distance(self.at) > ESCAPE_CM {
            *self = Self { at: feet, shut_ways: 0 };
        }
        let way = stopped_push.map(|push| (push.to_angle() / FRAC_PI_4).round().rem_euclid(8.0) as u32);
        self.shut_ways |= way.map_or(0, |way| 1 << way);
        // The body slides, so a push that is stopped dead shuts all ways within a right angle of it.
        (0..3).fold(0, |shut, turn| shut | self.shut_ways.rotate_left(turn)) == u8::MAX
    }
}
