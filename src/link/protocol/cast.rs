//! What a game says of a cast: what it met, what came of that, and the numbers that decided.

use super::Point;
use serde::{Deserialize, Serialize};

/// What a ray or a sweep met.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Hit {
    #[serde(default)]
    pub(crate) body: String,
    #[serde(alias = "at_cm")]
    pub(crate) at: Point,
    #[serde(default)]
    pub(crate) normal: Point,
    #[serde(alias = "distance_cm", skip_serializing_if = "Option::is_none")]
    pub(crate) distance: Option<f32>,
}

impl Hit {
    /// The body's name, the point, and the surface's normal there.
    pub fn new(body: &str, at: [f32; 3], normal: [f32; 3]) -> Self {
        Self { body: body.into(), at: Point(at), normal: Point(normal), distance: None }
    }

    /// How far the cast had gone. Without it, a sweep is drawn where it first touches the point's surface.
    pub fn distance(self, distance: f32) -> Self {
        Self { distance: Some(distance), ..self }
    }
}

/// What the game's code did with a hit.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It counted.
    Accepted,
    /// It counted, and it stopped the move.
    Blocks,
    /// A rule passed over it.
    Dropped,
}

/// A number that decided something, with its limit.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Gauge {
    pub(crate) name: String,
    pub(crate) value: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) limit: Option<f64>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) cvar: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) unit: String,
    #[serde(alias = "from_cm", skip_serializing_if = "Option::is_none")]
    pub(crate) from: Option<Point>,
    #[serde(alias = "to_cm", skip_serializing_if = "Option::is_none")]
    pub(crate) to: Option<Point>,
}

impl Gauge {
    /// What was measured, and its value.
    pub fn new(name: &str, value: impl Into<f64>) -> Self {
        Self {
            name: name.into(),
            value: value.into(),
            limit: None,
            cvar: String::new(),
            unit: String::new(),
            from: None,
            to: None,
        }
    }

    /// The CVar that limits it, which gives the limit and the unit unless those are named.
    pub fn cvar(self, cvar: &str) -> Self {
        Self { cvar: cvar.into(), ..self }
    }

    /// The number that it was compared with.
    pub fn limit(self, limit: impl Into<f64>) -> Self {
        Self { limit: Some(limit.into()), ..self }
    }

    /// The unit that is shown beside it.
    pub fn unit(self, unit: &str) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// Draws it as a dimension line between two points.
    pub fn between(self, from: [f32; 3], to: [f32; 3]) -> Self {
        Self { from: Some(Point(from)), to: Some(Point(to)), ..self }
    }
}
