//! The protocol's rays, sweeps and gauges, as a report has them.

use super::shapes::{Setting, length_cm, point_cm, required, solid_of, vector};
use crate::link::protocol::{self, Gauge, Part, Shape, ShapeKind};
use crate::record::report::{Cast, CastKind, CastMaker, Explanation, Hit, ReportedGauge, Space};
use crate::record::{Figure, Verdict};
use glam::Vec3;

const MAX_GAUGES_A_CAST: usize = 8;

pub(super) fn gauge_of(gauge: Gauge, space: Space) -> ReportedGauge {
    let Gauge { name, value, limit, cvar, unit, from, to } = gauge;
    let line_cm = from.zip(to).map(|(from, to)| [from, to].map(|end| point_cm(end, space)));
    ReportedGauge { name, value, limit, cvar, unit, line_cm }
}

/// How far a solid goes on its way to a point before it touches the plane of a hit.
fn travel_to_touch_cm(solid: &Figure, to_cm: Vec3, hit: &Hit) -> f32 {
    let (direction, length_cm) = (to_cm - solid.centre).normalize_and_length();
    let faces_it = |normal: &Vec3| normal.dot(direction) < -1e-3;
    let normal = hit.normal.try_normalize().filter(faces_it).unwrap_or(-direction);
    let gap_cm = (solid.centre - hit.point_cm).dot(normal) - solid.reach_cm(-normal);
    (gap_cm / -normal.dot(direction)).clamp(0.0, length_cm)
}

fn sweep_of(shape: &Shape, to_cm: Vec3, hit: Option<&Hit>, space: Space) -> Result<CastKind, String> {
    let kind = shape.form.unwrap_or(match (shape.size, shape.radius, shape.height) {
        (None, Some(_), None) => ShapeKind::Sphere,
        (None, Some(_), Some(_)) => ShapeKind::Capsule,
        _ => ShapeKind::Box,
    });
    let solid = solid_of(shape, kind, space, Setting::Frame)?;
    let told_cm =
        shape.hit.as_ref().and_then(|hit| hit.distance).map(|distance| length_cm(distance.max(0.0), space));
    let travel_cm = told_cm.or(hit.map(|hit| travel_to_touch_cm(&solid, to_cm, hit))).unwrap_or_default();
    Ok(CastKind::Sweep { form: solid.form, size_cm: solid.size, rotation: solid.rotation(), travel_cm })
}

/// Adds a ray or a sweep. If only its verdict or a gauge is at fault, it is added without that.
pub(super) fn add_cast(casts: &mut Vec<Cast>, shape: Shape, space: Space) -> Result<(), String> {
    let from_cm = point_cm(required(shape.at, "at")?, space);
    let to_cm = point_cm(required(shape.to, "to")?, space);
    let hit = shape.hit.as_ref().map(|hit| Hit {
        body: hit.body.clone(),
        point_cm: point_cm(hit.at, space),
        normal: vector(hit.normal, space),
    });
    let kind = match shape.shape {
        ShapeKind::Ray => CastKind::Ray,
        _ => sweep_of(&shape, to_cm, hit.as_ref(), space)?,
    };
    let mut outcome = match shape.gauges.len() {
        ..=MAX_GAUGES_A_CAST => Ok(()),
        _ => Err(format!("a cast is over the limit of {MAX_GAUGES_A_CAST} gauges")),
    };
    let verdict = shape.verdict.and_then(|Part(verdict)| match verdict {
        Ok(protocol::Verdict::Accepted) => Some(Verdict::Accepted),
        Ok(protocol::Verdict::Blocks) => Some(Verdict::Blocked),
        Ok(protocol::Verdict::Dropped) => Some(Verdict::Filtered),
        Err(cause) => {
            outcome = Err(format!("its verdict: {cause}"));
            None
        }
    });
    let mut gauges = Vec::new();
    for Part(gauge) in shape.gauges.into_iter().take(MAX_GAUGES_A_CAST) {
        match gauge {
            Ok(gauge) => gauges.push(gauge_of(gauge, space)),
            Err(cause) => outcome = Err(format!("a gauge: {cause}")),
        }
    }
    let explanation = Explanation { verdict, reason: shape.reason, text: shape.text, gauges };
    casts.push(Cast { kind, name: shape.name, from_cm, to_cm, hit, maker: CastMaker::Game, explanation });
    outcome
}
