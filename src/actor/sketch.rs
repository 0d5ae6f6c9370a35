//! A drawing of what an actor's values come to, with handles that set them.

use crate::record::Tone;
use glam::{DVec2, DVec3};

/// Lines, labels and handles in the world.
#[derive(Default)]
pub(crate) struct Sketch {
    pub lines: Vec<SketchLine>,
    pub labels: Vec<(DVec3, Tone, String)>,
    pub handles: Vec<Handle>,
    /// The outline of a shadow on the ground.
    pub spot: Vec<DVec3>,
}

pub(crate) struct SketchLine {
    pub points: Vec<DVec3>,
    pub tone: Tone,
    pub is_dashed: bool,
}

/// CVars by their full names, each with a value.
type Settings = Vec<(&'static str, f64)>;

/// A point of a sketch that sets CVars when it is dragged.
pub(crate) struct Handle {
    pub name: &'static str,
    pub help: &'static str,
    pub at: DVec3,
    /// One unit of each way that it can go. The second may be zero.
    pub axes: [DVec3; 2],
    /// The values that put it this many units from where it is.
    pub values: Box<dyn Fn(DVec2) -> Settings>,
}
