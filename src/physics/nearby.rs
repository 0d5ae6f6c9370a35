//! Finding the parts that a query must look at.

use super::part::{Kind, Part, Slot};
use super::units::to_m;
use super::{Layers, World};
use glam::DVec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::prelude::QueryFilter;

/// Room for the longest cast of a walker that has strayed as far as it may.
const HALF_SIZE_CM: DVec3 = DVec3::new(420.0, 420.0, 320.0);
const STRAY_CM: f64 = 80.0;

#[derive(Clone, Copy)]
struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    #[inline]
    fn meets(&self, min: DVec3, max: DVec3) -> bool {
        // Without branches, since which of them fails is anyone's guess.
        (self.min.cmple(max) & self.max.cmpge(min)).all()
    }
}

/// What one query of rapier's broad phase found around a walker. It serves every cast of many ticks.
#[derive(Default)]
pub(super) struct Nearby {
    centre: Option<DVec3>,
    fixed: Vec<(Bounds, Slot)>,
    loose: Vec<(Bounds, Slot)>,
}

impl World {
    /// Says that the next queries will be near this point. It changes their speed, and no answer.
    pub fn look_around(&mut self, point: DVec3) {
        if self.nearby.centre.is_none_or(|centre| (point - centre).abs().max_element() > STRAY_CM) {
            self.nearby.centre = Some(point);
            self.gather_nearby();
        }
    }

    /// After anything has moved, come or gone.
    pub(super) fn gather_nearby(&mut self) {
        let Some(centre) = self.nearby.centre else { return };
        let mut nearby = std::mem::take(&mut self.nearby);
        nearby.fixed.clear();
        nearby.loose.clear();
        for part in self.broad_phase(centre - HALF_SIZE_CM, centre + HALF_SIZE_CM) {
            let list = if part.is_loose { &mut nearby.loose } else { &mut nearby.fixed };
            list.push((Bounds { min: part.hull.min, max: part.hull.max }, part.id.slot));
        }
        self.nearby = nearby;
    }

    fn broad_phase(&self, min: DVec3, max: DVec3) -> impl Iterator<Item = &Part> {
        let colliders =
            self.rapier.intersect_aabb_conservative(Aabb::new(to_m(min), to_m(max)), QueryFilter::default());
        colliders
            .filter_map(|(_, collider)| self.part_of(collider))
            .filter(|part| matches!(part.kind, Kind::Solid { .. }))
    }

    /// Visits the parts whose bounds meet a box, in no set order.
    pub(super) fn each_near(&self, min: DVec3, max: DVec3, layers: Layers, visit: &mut dyn FnMut(&Part)) {
        let (wanted, nearby) = (Bounds { min: min - 1.0, max: max + 1.0 }, &self.nearby);
        let is_seen = |part: &&Part| {
            (layers == Layers::All || part.is_loose == (layers == Layers::Loose))
                && wanted.meets(part.hull.min, part.hull.max)
        };
        let holds = |centre: DVec3| {
            (wanted.min.cmpge(centre - HALF_SIZE_CM) & wanted.max.cmple(centre + HALF_SIZE_CM)).all()
        };
        if nearby.centre.is_some_and(holds) {
            for (list, hidden_from) in [(&nearby.fixed, Layers::Loose), (&nearby.loose, Layers::Fixed)] {
                for (bounds, slot) in if layers == hidden_from { &[][..] } else { list } {
                    if wanted.meets(bounds.min, bounds.max) {
                        visit(&self.parts[*slot]);
                    }
                }
            }
        } else {
            self.broad_phase(wanted.min, wanted.max).filter(is_seen).for_each(&mut *visit);
        }
        for level in self.levels.iter().map(|slot| &self.parts[*slot]).filter(is_seen) {
            if let Kind::Level { mesh, pose } = &level.kind {
                for triangle in mesh.within(*pose, wanted.min, wanted.max) {
                    level.triangle(triangle).iter().for_each(&mut *visit);
                }
            }
        }
    }
}
