//! The casts that a run made.

use super::{Form, Label, Rule, Why};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What became of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Verdict {
    Missed,
    /// It hit, and a rule dropped the hit.
    Filtered,
    Accepted,
}

/// One cast of a shape or a ray, in centimetres. A cast that meets several things is recorded once
/// for each.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Query<R = &'static Rule> {
    /// An index into the catalog's overlays.
    pub overlay: u8,
    /// An upright shape with its size and yaw in degrees, or nothing for a ray.
    pub shape: Option<(Form, Vec3, f32)>,
    pub from: Vec3,
    pub to: Vec3,
    pub hit: Option<QueryHit>,
    pub verdict: Verdict,
    pub why: Why<R>,
}

impl Query {
    pub fn ray(overlay: u8, [from, to]: [glam::DVec3; 2], hit: Option<QueryHit>, why: Why) -> Self {
        let verdict = if hit.is_some() { Verdict::Accepted } else { Verdict::Missed };
        Self { overlay, shape: None, from: from.as_vec3(), to: to.as_vec3(), hit, verdict, why }
    }
}

/// Where a cast met a body.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct QueryHit {
    pub body: Label,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance_cm: f32,
}
