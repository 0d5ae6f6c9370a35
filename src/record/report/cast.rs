//! A cast as a game reports it, in centimetres.

use super::Id;
use crate::record::trace::PointId;
use crate::record::{Form, Verdict};
use glam::{Quat, Vec3};

/// A ray, a sweep or a contact.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cast {
    pub kind: CastKind,
    pub name: String,
    pub from_cm: Vec3,
    pub to_cm: Vec3,
    pub hit: Option<Hit>,
    pub maker: CastMaker,
    pub explanation: Explanation,
}

/// What made a cast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CastMaker {
    /// The engine, or code that is not traced.
    Game,
    /// A line of code, whose shape went this far before it met anything.
    Code { point: PointId, travel_cm: f32, moves_body: bool },
}

impl Cast {
    /// The word for its kind.
    pub(super) fn kind_name(&self) -> &'static str {
        match self.kind {
            CastKind::Ray => "ray",
            CastKind::Contact => "contact",
            CastKind::Sweep { .. } | CastKind::SweepOfShape(_) | CastKind::SweepOfPosedShape { .. } => {
                "sweep"
            }
        }
    }

    /// Its name, or else that word.
    pub(super) fn shown_name(&self) -> &str {
        if self.name.is_empty() { self.kind_name() } else { &self.name }
    }

    /// The place where the player's move met a surface.
    pub fn contact(name: &str, hit: Hit) -> Self {
        Self {
            kind: CastKind::Contact,
            name: name.into(),
            from_cm: hit.point_cm + hit.normal.normalize_or(Vec3::Z),
            to_cm: hit.point_cm,
            hit: Some(hit),
            maker: CastMaker::Game,
            explanation: Explanation::default(),
        }
    }
}

/// What was cast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CastKind {
    Ray,
    /// A plain solid, which went this far before it met anything.
    Sweep {
        form: Form,
        size_cm: Vec3,
        rotation: Quat,
        travel_cm: f32,
    },
    /// A shape that the game has defined.
    SweepOfShape(Id),
    /// The same, stretched and turned.
    SweepOfPosedShape {
        shape: Id,
        scale: Vec3,
        yaw_deg: f32,
    },
    /// Nothing: a move met a surface.
    Contact,
}

/// What a cast met.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hit {
    /// The body's name, or nothing if the game gives none.
    pub body: String,
    pub point_cm: Vec3,
    pub normal: Vec3,
}

/// What a game says came of a cast. Most say nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Explanation {
    pub verdict: Option<Verdict>,
    /// A word for the rule that decided.
    pub reason: String,
    pub text: String,
    pub gauges: Vec<ReportedGauge>,
}

/// A number that decided something in a game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReportedGauge {
    pub name: String,
    pub value: f64,
    /// What it was compared with, if that is not its CVar's value.
    pub limit: Option<f64>,
    /// The name of the CVar that limits it, or nothing.
    pub cvar: String,
    /// Its unit, if that is not its CVar's.
    pub unit: String,
    /// The ends of what was measured, if it is a length.
    pub line_cm: Option<[Vec3; 2]>,
}
