//! Rays against fixed bodies.

use super::{Layers, World};
use crate::record::{Label, QueryHit};
use glam::DVec3;

/// Solids this close along a ray are one.
const SEAM_CM: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RayHit {
    pub body: Label,
    pub point: DVec3,
    pub normal: DVec3,
    /// 0 from inside.
    pub distance_cm: f64,
}

impl RayHit {
    pub fn recorded(self) -> QueryHit {
        let (point, normal) = (self.point.as_vec3(), self.normal.as_vec3());
        QueryHit { body: self.body, point, normal, distance_cm: self.distance_cm as f32 }
    }
}

impl World {
    /// The first of the bodies that `sees` accepts between two points.
    pub fn ray(&self, [from, to]: [DVec3; 2], sees: impl Fn(Label) -> bool) -> Option<RayHit> {
        let (direction, length_cm) = ((to - from).try_normalize()?, from.distance(to));
        let parts =
            self.near(from.min(to), from.max(to), Layers::Fixed).filter(|part| sees(self.label_of(part.id)));
        let crossings = parts.filter_map(|part| Some((part, part.hull.crossing(from, direction)?)));
        let within = crossings.filter(|(_, (enter, leave))| *enter <= length_cm && *leave > 1e-6);
        let (part, (enter, _)) =
            within.min_by(|(a, (x, _)), (b, (y, _))| x.total_cmp(y).then(a.id.cmp(&b.id)))?;
        let entry = from + direction * enter;
        let facing = part.hull.planes().iter().filter(|plane| plane.normal.dot(direction) < -1e-12);
        let face = facing.max_by(|a, b| a.distance(entry).total_cmp(&b.distance(entry)))?;
        let distance_cm = enter.max(0.0);
        Some(RayHit {
            body: self.label_of(part.id),
            point: from + direction * distance_cm,
            normal: face.normal,
            distance_cm,
        })
    }

    /// How far a line from a surface stays inside those bodies, across seams, up to its end.
    pub fn depth_cm(&self, [from, to]: [DVec3; 2], sees: impl Fn(Label) -> bool) -> f64 {
        let direction = (to - from).normalize_or_zero();
        let parts =
            self.near(from.min(to), from.max(to), Layers::Fixed).filter(|part| sees(self.label_of(part.id)));
        let mut spans: Vec<_> = parts.filter_map(|part| part.hull.crossing(from, direction)).collect();
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let join = |depth: f64, (enter, leave): (f64, f64)| {
            if enter <= depth + SEAM_CM { depth.max(leave) } else { depth }
        };
        spans.into_iter().fold(0.0, join).min(from.distance(to))
    }
}
