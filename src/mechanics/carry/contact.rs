//! Contact is a state; impact is an event.

use super::CarryTuning;
use crate::mechanics::TIME_SLACK_SEC;

/// Faces whose planes are this close lie in one plane.
const SAME_PLANE_CM: f64 = 0.5;
const SAME_PLANE_DOT: f64 = 0.9999;

/// A hit that the guard has accepted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallHit {
    /// Any number that tells colliders apart.
    pub collider: u64,
    /// A unit vector out of the wall.
    pub normal: [f64; 3],
    /// A point on the wall.
    pub point_cm: [f64; 3],
}

impl WallHit {
    /// A hit on `collider` at `point_cm`, where the wall faces along the unit vector `normal`.
    pub fn new(collider: u64, normal: [f64; 3], point_cm: [f64; 3]) -> Self {
        Self { collider, normal, point_cm }
    }

    fn facing(&self, other: &Self) -> f64 {
        dot(self.normal, other.normal)
    }

    fn shares_surface(&self, other: &Self) -> bool {
        let apart_cm = dot(self.normal, self.point_cm) - dot(self.normal, other.point_cm);
        self.collider == other.collider
            || (self.facing(other) > SAME_PLANE_DOT && apart_cm.abs() < SAME_PLANE_CM)
    }
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// What a hit turned out to be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Touch {
    /// It continues an open contact.
    #[non_exhaustive]
    Continued {
        /// The time since that contact's last hit.
        apart_sec: f64,
    },
    /// An impact on a surface that was not in contact.
    NewSurface,
    /// An impact on another face of a collider that is in contact.
    #[non_exhaustive]
    NewFace {
        /// The dot product of the two normals.
        dot: f64,
    },
    /// An impact on the same face, after its contact had reset.
    #[non_exhaustive]
    AfterReset {
        /// The time since that face's last hit.
        apart_sec: f64,
    },
}

impl Touch {
    /// Only an impact bounces, wobbles or damages.
    pub fn is_impact(self) -> bool {
        !matches!(self, Self::Continued { .. })
    }
}

#[derive(Clone, Copy, Debug)]
struct Contact {
    last_hit: WallHit,
    apart_sec: f64,
    apart_ticks: u32,
}

impl Contact {
    fn is_open(&self, tuning: &CarryTuning) -> bool {
        let reset_sec = tuning.contact_reset_sec;
        self.apart_sec <= reset_sec + TIME_SLACK_SEC || (self.apart_ticks <= 1 && reset_sec > 0.0)
    }
}

/// The item's contacts with walls. Several can be open at once, as in a corner.
#[derive(Clone, Debug, Default)]
pub struct WallContacts {
    /// Newest last. A few that have reset are kept, to say how long ago they were.
    contacts: Vec<Contact>,
}

impl WallContacts {
    /// Call once at the start of each tick.
    pub fn advance(&mut self, dt_sec: f64) {
        for contact in &mut self.contacts {
            contact.apart_sec += dt_sec;
            contact.apart_ticks = contact.apart_ticks.saturating_add(1);
        }
    }

    /// Says whether the hit is an impact, and opens or renews its contact.
    pub fn hit(&mut self, hit: WallHit, tuning: &CarryTuning) -> Touch {
        const REMEMBERED: usize = 8;
        // At a limit of 1 a face must still be the same as itself.
        let least_dot = tuning.same_face_dot.min(1.0 - 1e-9);
        let same_face =
            |old: &Contact| old.last_hit.shares_surface(&hit) && old.last_hit.facing(&hit) > least_dot;
        let same = self.contacts.iter().rposition(same_face).map(|index| self.contacts.remove(index));
        let beside =
            self.contacts.iter().rfind(|old| old.is_open(tuning) && old.last_hit.collider == hit.collider);
        let touch = match (same, beside) {
            (Some(old), _) if old.is_open(tuning) => Touch::Continued { apart_sec: old.apart_sec },
            (Some(old), _) => Touch::AfterReset { apart_sec: old.apart_sec },
            (None, Some(old)) => Touch::NewFace { dot: old.last_hit.facing(&hit) },
            (None, None) => Touch::NewSurface,
        };
        while self.contacts.len() >= REMEMBERED && !self.contacts[0].is_open(tuning) {
            self.contacts.remove(0);
        }
        self.contacts.push(Contact { last_hit: hit, apart_sec: 0.0, apart_ticks: 0 });
        touch
    }

    /// Whether any contact has yet to reset.
    pub fn any_open(&self, tuning: &CarryTuning) -> bool {
        self.contacts.last().is_some_and(|newest| newest.is_open(tuning))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wall(collider: u64, yaw_deg: f64, x_cm: f64) -> WallHit {
        let (sin, cos) = yaw_deg.to_radians().sin_cos();
        WallHit::new(collider, [cos, sin, 0.0], [x_cm, 0.0, 60.0])
    }

    /// Whether each hit, that many 60 Hz ticks after the last, is an impact.
    fn impacts(contact_reset_sec: f64, hits: &[(u32, WallHit)]) -> Vec<bool> {
        let tuning = CarryTuning { contact_reset_sec, ..Default::default() };
        let mut contacts = WallContacts::default();
        let judge = |(ticks, hit): &(u32, WallHit)| {
            (0..*ticks).for_each(|_| contacts.advance(1.0 / 60.0));
            contacts.hit(*hit, &tuning).is_impact()
        };
        hits.iter().map(judge).collect()
    }

    #[test]
    fn the_first_hit_is_an_impact_and_pushing_on_is_not() {
        let found = impacts(0.35, &[(1, wall(1, 0.0, 0.0)); 100]);
        assert!(found[0] && !found[1..].contains(&true));
    }

    #[test]
    fn the_contact_resets_only_after_more_than_the_reset_time() {
        let hit = wall(1, 0.0, 0.0);
        assert_eq!(impacts(0.35, &[(1, hit), (21, hit), (22, hit)]), [true, false, true]);
    }

    #[test]
    fn consecutive_ticks_are_one_contact_unless_the_reset_is_zero() {
        let hits = [(1, wall(1, 0.0, 0.0)); 2];
        assert_eq!(impacts(0.001, &hits), [true, false]);
        assert_eq!(impacts(0.0, &hits), [true, true]);
    }

    #[test]
    fn another_face_is_an_impact_past_32_degrees() {
        let first = (1, wall(1, 0.0, 0.0));
        assert_eq!(impacts(0.35, &[first, (1, wall(1, 31.0, 0.0))]), [true, false]);
        assert_eq!(impacts(0.35, &[first, (1, wall(1, 33.0, 0.0))]), [true, true]);
    }

    #[test]
    fn another_collider_continues_the_contact_only_in_the_same_plane() {
        let first = (1, wall(1, 0.0, 0.0));
        assert_eq!(impacts(0.35, &[first, (1, wall(2, 0.0, 0.0))]), [true, false]);
        assert_eq!(impacts(0.35, &[first, (1, wall(2, 0.0, 5.0))]), [true, true]);
    }

    #[test]
    fn a_corner_is_two_contacts() {
        let hits = [(1, wall(1, 0.0, 0.0)), (0, wall(2, 90.0, 0.0))].repeat(50);
        assert_eq!(impacts(0.35, &hits).iter().filter(|impact| **impact).count(), 2);
    }
}
