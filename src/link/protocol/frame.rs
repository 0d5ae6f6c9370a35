//! All that a game says of one frame.

use super::{Gauge, Part, Point, Shape};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

/// The keys of a `frame` message.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Frame {
    pub time_sec: Option<f64>,
    pub signals: Map<String, Json>,
    /// The name of the CVar that limits each signal.
    pub limits: Map<String, Json>,
    pub states: Map<String, Json>,
    pub events: Vec<Part<Event>>,
    pub shapes: Vec<Part<Shape>>,
    pub gauges: Vec<Part<Gauge>>,
    pub player: Option<Part<Player>>,
    pub camera: Option<Part<Camera>>,
    /// What the player held, in a game that is played by hand.
    pub controls: Map<String, Json>,
}

/// Something that happened in a frame. `T` is borrowed where it is written, and owned where it is read.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct Event<T = String, List = Vec<String>> {
    pub kind: T,
    #[serde(default)]
    pub reason: T,
    #[serde(default)]
    pub text: T,
    #[serde(default)]
    pub cvars: List,
    #[serde(default)]
    pub alarm: bool,
}

/// Where the player is after a frame, and what it touches.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Player {
    #[serde(alias = "at_cm")]
    pub(crate) at: Point,
    pub(crate) stands: Option<bool>,
    #[serde(default)]
    pub(crate) on_wall: bool,
    #[serde(default)]
    pub(crate) teleported: bool,
}

impl Player {
    /// A player at this point.
    pub fn at(at: [f32; 3]) -> Self {
        Self { at: Point(at), stands: None, on_wall: false, teleported: false }
    }

    /// Whether it is on the floor. A game with no gravity does not say.
    pub fn stands(self, stands: bool) -> Self {
        Self { stands: Some(stands), ..self }
    }

    /// Whether it touches a wall.
    pub fn on_wall(self, on_wall: bool) -> Self {
        Self { on_wall, ..self }
    }

    /// Whether this frame has put it here, so that the way counts as no speed.
    pub fn teleported(self, teleported: bool) -> Self {
        Self { teleported, ..self }
    }
}

/// The camera that a game draws a frame through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Camera {
    #[serde(alias = "at_cm")]
    pub(crate) at: Point,
    #[serde(alias = "target_cm")]
    pub(crate) target: Option<Point>,
    pub(crate) up: Option<Point>,
    pub(crate) fov_deg: Option<f32>,
    #[serde(alias = "height_cm")]
    pub(crate) height: Option<f32>,
    pub(crate) aspect: Option<f32>,
}

impl Camera {
    /// A camera in perspective, with its field of view from top to bottom.
    pub fn new(at: [f32; 3], target: [f32; 3], fov_deg: f32) -> Self {
        Self { at: Point(at), target: Some(Point(target)), fov_deg: Some(fov_deg), ..Self::default() }
    }

    /// The camera of a 2D game, from the middle and the height of what it sees.
    pub fn flat(middle: [f32; 2], height: f32) -> Self {
        Self { at: Point([middle[0], middle[1], 0.0]), height: Some(height), ..Self::default() }
    }

    /// Without perspective, seeing this much from top to bottom.
    pub fn orthographic(self, height: f32) -> Self {
        Self { height: Some(height), ..self }
    }

    /// The direction that is up in its picture.
    pub fn up(self, up: [f32; 3]) -> Self {
        Self { up: Some(Point(up)), ..self }
    }

    /// Its picture's width over its height.
    pub fn aspect(self, aspect: f32) -> Self {
        Self { aspect: Some(aspect), ..self }
    }
}
