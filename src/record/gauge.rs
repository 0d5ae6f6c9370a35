//! The numbers that decided a query, with where they lie in the world.

use super::{Rule, Why};
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

/// A deciding number and its limit, which the viewport draws in place.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Gauge<R = &'static Rule> {
    /// Its label. The first number is what was measured, and the second is the limit.
    pub why: Why<R>,
    /// Where it is measured from, and the unit vector that it is measured along, if it is a length.
    pub line: Option<(Vec3, Vec3)>,
    /// The query that it decided, by its place among those of the tick.
    pub query: Option<u32>,
}

impl Gauge {
    /// A number that is no length, such as a time or an angle.
    pub fn reading(why: Why) -> Self {
        Self { why, line: None, query: None }
    }

    pub fn along(base: DVec3, direction: DVec3, why: Why) -> Self {
        Self { line: Some((base.as_vec3(), direction.as_vec3())), ..Self::reading(why) }
    }

    pub fn upward(base: DVec3, why: Why) -> Self {
        Self::along(base, DVec3::Z, why)
    }
}

impl<R> Gauge<R> {
    /// Its base, the end of what was measured, and where the limit lies.
    pub fn points(&self) -> Option<[Vec3; 3]> {
        let [measured_cm, limit_cm, ..] = self.why.numbers();
        self.line.map(|(base, direction)| [0.0, measured_cm, limit_cm].map(|cm| base + direction * cm))
    }
}
