//! Feeling a way over an obstacle from above.

use super::gait::opposes;
use super::{Gait, HEIGHT_TOLERANCE_CM, Layers, Probe, Support, World};
use glam::DVec2;

/// A footprint that is held at the greatest height of a step or a lift, and looks for a top to rest on.
///
/// It enters nothing: from within, a box and the faces of a mesh would give different answers.
pub(crate) struct Sole {
    pub probe: Probe,
    /// The level way that it goes.
    pub way: DVec2,
}

impl Sole {
    /// The most places at which it is tried along one way.
    pub const MAX_RESTS: usize = 24;

    /// Goes on by this much, along a wall at its side or up to a slope. Says whether there was a way.
    pub fn advance(&mut self, world: &World, gait: &Gait, mut length_cm: f64) -> bool {
        for _ in 0..2 {
            let way = self.way.extend(0.0);
            let hit = world.sweep(&self.probe, way * length_cm, Layers::Fixed).first();
            let Some(hit) = hit.filter(|hit| hit.touch_cm < length_cm) else {
                self.probe = self.probe.moved(way * length_cm);
                return true;
            };
            if gait.is_walkable(hit.normal) {
                self.probe = self.probe.moved(way * hit.touch_cm.max(0.0));
                return hit.touch_cm > HEIGHT_TOLERANCE_CM;
            }
            if opposes(&hit, self.way) {
                return false;
            }
            let along = self.way.reject_from(hit.normal.truncate());
            self.probe = self.probe.moved(way * hit.free_cm);
            self.way = along.normalize();
            length_cm = (length_cm - hit.free_cm) / along.length();
        }
        false
    }

    /// Whether the sole is headed up the steep face that it rests on, and not along or down it.
    pub fn is_rising(&self, rest: &Support) -> bool {
        rest.normal.truncate().dot(self.way) < -1e-3
    }

    /// Where it would rest if it were lowered, if that is above `lowest_cm`.
    pub fn rest(&self, world: &World, lowest_cm: f64) -> Option<Support> {
        let rest =
            world.highest_support(&self.probe, self.probe.bottom() - lowest_cm, Layers::Fixed, |_| true);
        rest.filter(|rest| rest.height_cm > lowest_cm + 1e-6)
    }
}
