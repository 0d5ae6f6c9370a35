//! The casts that a run made.

use super::{Figure, Form, Label, Role, Rule, RuleId, Run, Tone, Why};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// What became of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Verdict {
    Missed,
    /// It hit, and a rule dropped the hit.
    Filtered,
    /// The hit counted.
    Accepted,
    /// The hit counted, and it stopped the move.
    Blocked,
    /// It hit, and its game does not say what came of that.
    Hit,
}

impl Verdict {
    /// Its word in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Missed => "missed",
            Self::Filtered => "dropped",
            Self::Accepted => "accepted",
            Self::Blocked => "blocks",
            Self::Hit => "hit",
        }
    }

    /// What gives it its colour and its mark, wherever it is shown. An event that tells of a query has this tone too.
    pub fn tone(self) -> Tone {
        match self {
            Self::Missed => Tone::Quiet,
            Self::Filtered => Tone::Caution,
            Self::Accepted => Tone::Good,
            Self::Hit => Tone::Info,
            Self::Blocked => Tone::Alarm,
        }
    }
}

/// One cast of a shape or a ray, in centimetres. A cast that meets several things is recorded once
/// for each.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Query<R = &'static Rule> {
    /// An index into the catalog's overlays.
    pub overlay: u8,
    /// A shape with its size and yaw in degrees, or nothing for a ray.
    pub shape: Option<(Form, Vec3, f32)>,
    pub from: Vec3,
    pub to: Vec3,
    pub hit: Option<QueryHit>,
    pub verdict: Verdict,
    pub why: Why<R>,
    /// How the shape leans before its yaw turns it, as an axis whose length is the angle in radians.
    #[serde(default)]
    pub tilt: Vec3,
}

impl Query {
    pub fn ray(overlay: u8, [from, to]: [glam::DVec3; 2], hit: Option<QueryHit>, why: Why) -> Self {
        let verdict = if hit.is_some() { Verdict::Accepted } else { Verdict::Missed };
        Self {
            overlay,
            shape: None,
            from: from.as_vec3(),
            to: to.as_vec3(),
            hit,
            verdict,
            why,
            tilt: Vec3::ZERO,
        }
    }
}

impl<R> Query<R> {
    /// Its shape with the centre here, unless it is a ray.
    pub fn shape_at(&self, centre: Vec3) -> Option<Figure> {
        let (form, size, yaw_deg) = self.shape?;
        let rotation = Quat::from_rotation_z(yaw_deg.to_radians()) * Quat::from_scaled_axis(self.tilt);
        Some(Figure::new(form, Role::Held, centre.into(), size.into(), rotation.as_dquat()))
    }

    /// Where the shape's centre or the ray's tip is at the hit, or else at the end.
    pub fn stop(&self) -> Vec3 {
        match (self.hit, self.shape) {
            (Some(hit), None) => hit.point,
            (Some(hit), Some(_)) => self.from.move_towards(self.to, hit.distance_cm.max(0.0)),
            (None, _) => self.to,
        }
    }
}

impl Run {
    /// Whether a query is a game's that came with no verdict. Its rule then has its name for a reason.
    pub fn is_unjudged(&self, query: &Query<RuleId>) -> bool {
        self.catalog.is_reported && matches!(query.verdict, Verdict::Hit | Verdict::Missed)
    }

    /// What a query is called.
    pub fn query_name(&self, query: &Query<RuleId>) -> &str {
        let rule = self.rule(&query.why);
        if self.is_unjudged(query) && !rule.reason.is_empty() { &rule.reason } else { &rule.kind }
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
