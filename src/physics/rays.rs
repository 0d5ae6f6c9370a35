//! Rays against fixed bodies.

use super::{Few, Layers, PartId, SEAM_CM, World};
use crate::record::{Label, QueryHit};
use glam::DVec3;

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
        let mut first: Option<(f64, PartId)> = None;
        self.each_near(from.min(to), from.max(to), Layers::Fixed, &mut |part| {
            if let Some((enter, leave)) = part.hull.crossing(from, direction)
                && enter <= length_cm
                && leave > 1e-6
                && first.is_none_or(|first| (enter, part.id) < first)
                && sees(self.label_of(part.id))
            {
                first = Some((enter, part.id));
            }
        });
        let (enter, part) = first?;
        let entry = from + direction * enter;
        let normal = self.with_part(part, |part| {
            let facing = part.hull.face_planes().iter().filter(|plane| plane.normal.dot(direction) < -1e-12);
            facing.max_by(|a, b| a.distance(entry).total_cmp(&b.distance(entry))).map(|face| face.normal)
        })?;
        let distance_cm = enter.max(0.0);
        Some(RayHit { body: self.label_of(part), point: from + direction * distance_cm, normal, distance_cm })
    }

    /// How far a line from a surface stays inside those bodies, across seams, up to its end.
    pub fn depth_cm(&self, [from, to]: [DVec3; 2], sees: impl Fn(Label) -> bool) -> f64 {
        let spans = self.solid_spans(
            from,
            (to - from).normalize_or_zero(),
            [0.0, from.distance(to)],
            Layers::Fixed,
            sees,
        );
        let first = spans.into_iter().find(|(enter, leave)| *enter <= SEAM_CM && *leave > 0.0);
        first.map_or(0.0, |(_, leave)| leave.min(from.distance(to)))
    }

    /// The solid stretches of a line, near the part of it that is `within`, in order and with touching ones joined.
    pub(super) fn solid_spans(
        &self,
        origin: DVec3,
        direction: DVec3,
        within: [f64; 2],
        layers: Layers,
        sees: impl Fn(Label) -> bool,
    ) -> Few<(f64, f64)> {
        let ([from, to], mut spans, mut faces) =
            (within.map(|cm| origin + direction * cm), Few::new(), Vec::new());
        self.each_near(from.min(to) - SEAM_CM, from.max(to) + SEAM_CM, layers, &mut |part| {
            if !sees(self.label_of(part.id)) {
                return;
            }
            let facing = part.hull.planes()[0].normal.dot(direction);
            match (part.hull.crossing(origin, direction), part.surface()) {
                (Some(span), None) => spans.push(span),
                (Some((at, _)), Some(surface)) if facing.abs() > 1e-9 => {
                    faces.push((at, -facing.signum() as i32, surface))
                }
                _ => {}
            }
        });
        // A level is solid from a face that the line enters to one that it leaves.
        faces.sort_by(|a, b| a.0.total_cmp(&b.0));
        faces.dedup_by(|a, b| a.2 == b.2 && a.0 - b.0 < 1e-3);
        let lowest = faces
            .iter()
            .fold((0, 0), |(depth, lowest), (_, change, _)| (depth + change, lowest.min(depth + change)))
            .1;
        let (mut depth, mut last) = (-lowest, f64::NEG_INFINITY);
        for (at, change, _) in faces.into_iter().chain([(f64::INFINITY, 0, 0)]) {
            spans.extend((depth > 0).then_some((last, at)));
            (depth, last) = (depth + change, at);
        }
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        spans.dedup_by(|later, earlier| {
            let is_joined = later.0 <= earlier.1 + SEAM_CM;
            if is_joined {
                earlier.1 = earlier.1.max(later.1);
            }
            is_joined
        });
        spans
    }
}
