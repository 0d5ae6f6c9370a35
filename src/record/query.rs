use super::{Form, Label, Why};
use glam::Vec3;

/// What became of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Missed,
    /// It hit, and a rule dropped the hit.
    Filtered,
    Accepted,
}

/// One cast of a shape or a ray, in centimetres. A cast that meets several things is recorded once
/// for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Query {
    /// An index into the catalog's overlays.
    pub overlay: u8,
    /// An upright shape with its size and yaw in degrees, or nothing for a ray.
    pub shape: Option<(Form, Vec3, f32)>,
    pub from: Vec3,
    pub to: Vec3,
    pub hit: Option<QueryHit>,
    pub verdict: Verdict,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct QueryHit {
    pub body: Label,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance_cm: f32,
}
