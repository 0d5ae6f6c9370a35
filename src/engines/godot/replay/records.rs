//! What the driver's scripts send, and the same in the terms of a report.

use super::object_tree::Described;
use crate::link::protocol::Frame;
use crate::record::trace::PointId;
use crate::record::{Projection, report};
use base64::Engine;
use glam::{Affine3A, Vec3, vec3};
use serde::Deserialize;
use serde_json::{Map, Value as Json};

/// A point or a direction, turned to our axes: Z is up, and a 2D game stands in the plane of X and Z.
/// It keeps the game's unit.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub(super) struct Point(pub Vec3);

/// A node's transform, likewise.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub(super) struct Pose(pub Affine3A);

impl TryFrom<Vec<f32>> for Point {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, y] => Ok(Self(vec3(x, 0.0, -y))),
            [x, y, z] => Ok(Self(vec3(x, -z, y))),
            _ => Err("a point has two or three numbers"),
        }
    }
}

impl TryFrom<Vec<f32>> for Pose {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        let flat = |x, y: f32| vec3(x, 0.0, -y);
        let solid = |x, y, z: f32| vec3(x, -z, y);
        let [x, y, z, origin] = match numbers[..] {
            [xx, xy, yx, yy, ox, oy] => [flat(xx, xy), Vec3::Y, -flat(yx, yy), flat(ox, oy)],
            // Godot writes a 3D basis by rows.
            [xx, yx, zx, xy, yy, zy, xz, yz, zz, ox, oy, oz] => {
                [solid(xx, xy, xz), -solid(zx, zy, zz), solid(yx, yy, yz), solid(ox, oy, oz)]
            }
            _ => return Err("a transform has six or twelve numbers"),
        };
        Ok(Self(Affine3A::from_cols(x.into(), y.into(), z.into(), origin.into())))
    }
}

/// A collision shape about its own origin. A round one stands on Z.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Shape {
    /// Its size.
    Box(Point),
    /// Its radius.
    Sphere(f32),
    /// Its radius and its whole height.
    Capsule(f32, f32),
    Cylinder(f32, f32),
    Hull(Vec<Point>),
    /// Three corners each, clockwise from outside.
    Triangles(Vec<Point>),
    /// Two ends each.
    Segments(Vec<Point>),
    /// How many points a row has, and each point's height.
    Heights(usize, Vec<f32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum BodyKind {
    Fixed,
    Moving,
    Area,
}

/// A shape's id, and its pose within its body.
pub(super) type Part = (i64, Option<Pose>);

/// The name of what was met, the point and the normal.
#[derive(Debug, Deserialize)]
pub(super) struct Hit(pub String, pub Point, pub Point);

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Footing {
    Floor,
    Air,
    Free,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Loss {
    Gone,
    NotANumber,
}

/// The player after a tick.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) struct PlayerState {
    pub pose: Pose,
    /// What the body takes its velocity to be, which need not be how it moves.
    pub own_velocity: Point,
    up: Point,
    frame_lag: Point,
    footing: Footing,
    is_on_wall: bool,
    is_on_ceiling: bool,
}

/// A cast that a line of code has made.
#[derive(Debug, Deserialize)]
pub(super) struct CodeCast {
    pub point: u32,
    pub name: String,
    pub moves_body: bool,
    pub from: Point,
    pub to: Point,
    /// Its shape's id, and that shape's pose at the start.
    pub shape: Option<(i64, Pose)>,
    pub hit: Option<Hit>,
    /// How far it came, unless that is as far as its hit.
    pub travel: Option<Point>,
}

/// The camera after a tick.
#[derive(Debug, Deserialize)]
pub(super) struct Camera {
    pose: Pose,
    has_perspective: bool,
    half_view: [f32; 2],
    setting: f32,
    window_aspect: f32,
    in_window: [[f32; 2]; 2],
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Record {
    /// A node is followed that may be the player: whether it is 2D, its pose, its shapes, and a vehicle's length axis.
    Player(bool, Pose, Vec<Part>, Option<Point>),
    /// The node that is followed has answered the controls. These are its path, and the scene that it is from.
    Answered(String, String),
    Lost(Loss),
    /// Whether the game has held the player still on this tick, and does on those that follow.
    Paused(bool),
    /// The paths of the other nodes that could be the player.
    Rivals(Vec<String>),
    /// The game has set its tick rate to this.
    OwnRate(u32),
    /// A CVar's name, and the other number that the game holds for it.
    Overwritten(String, f64),
    Digest(u64),
    Objects(Described),
    Shape(i64, Shape),
    Body(i64, BodyKind, Pose, Vec<Part>),
    Pose(i64, Pose),
    Gone(i64),
    Contact(Hit),
    /// A cast's name, its ends, its shape's id and what it met.
    Cast(String, Point, Point, Option<i64>, Option<Hit>),
    CodeCast(CodeCast),
    /// The variables of a new player.
    Variables(Vec<super::unasked::Listed>),
    /// Those that have changed, each by its place in that list.
    Values(Vec<(usize, Json)>),
    /// A script's signal: its name, its node's name, its arguments, and how many entries the tick has had.
    Emitted(String, String, Vec<Json>, usize),
    Camera(Camera),
    /// A tick, and its picture as a JPEG file in Base64.
    Picture(usize, String),
    /// The entries of a tick that is traced, as `trace` reads them.
    Trace(String),
    /// A property that the user has picked.
    Signal(String, Json),
    /// What the game has told feelbench.gd on this tick.
    Report(Box<Frame>),
    /// The controls that the player has changed.
    Controls(Map<String, Json>),
    /// A CVar's name, the JSON of the value that it has just taken, and why some of the game has not, if that is so.
    Edited(String, String, String),
    /// The game waits to be told the rest of its run, and takes this many bytes of memory.
    Parked(usize),
    /// The user has pressed one of our own keys in the game's window.
    Key(crate::run::WindowKey),
    /// Where that window now is on the screen.
    Window(i64, i64),
    /// Ends a tick.
    Tick(Option<PlayerState>),
    /// The game has quit: whether that is because its window was closed.
    Quit(bool),
    /// This file does not load.
    Broken(String),
}

/// The records in a line of the driver's.
pub(super) fn in_line(line: &[u8]) -> Result<Vec<Record>, String> {
    let inside = line.trim_ascii_end().strip_prefix(br#"{"type":"godot","records":""#);
    let encoded = inside.and_then(|rest| rest.strip_suffix(b"\"}")).ok_or("it holds no records")?;
    let bytes = base64::engine::general_purpose::STANDARD.decode(encoded).unwrap_or_default();
    let json = super::variant::decode(&bytes).ok_or("it holds a value that is no number, text or vector")?;
    serde_json::from_value(json).map_err(|error| error.to_string())
}

impl From<Shape> for report::Shape {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Box(Point(size)) => Self::Box { size },
            Shape::Sphere(radius) => Self::Sphere { radius },
            Shape::Capsule(radius, height) => Self::Capsule { radius, height },
            Shape::Cylinder(radius, height) => Self::Cylinder { radius, height },
            Shape::Hull(points) => Self::Hull(points.into_iter().map(|Point(point)| point).collect()),
            Shape::Triangles(corners) => {
                Self::Triangles(corners.as_chunks().0.iter().map(|[a, b, c]| [a.0, c.0, b.0]).collect())
            }
            Shape::Segments(ends) => {
                Self::Segments(ends.as_chunks().0.iter().map(|[from, to]| [from.0, to.0]).collect())
            }
            Shape::Heights(row_length, heights) => Self::Heights { row_length, heights },
        }
    }
}

impl From<Camera> for report::ReportedCamera {
    fn from(camera: Camera) -> Self {
        Self {
            world_from_camera: camera.pose.0,
            projection: if camera.has_perspective {
                Projection::Perspective
            } else {
                Projection::Orthographic
            },
            half_view: camera.half_view.into(),
            setting: camera.setting,
            window_aspect: camera.window_aspect,
            in_window: camera.in_window.map(Into::into),
        }
    }
}

impl CodeCast {
    /// The cast as a report has it, in a space with this many centimetres to its unit.
    pub fn in_cm(self, cm_per_unit: f32) -> report::Cast {
        let hit = self.hit.map(|hit| hit.in_cm(cm_per_unit));
        let from_cm = self.from.0 * cm_per_unit;
        let to_hit_cm = hit.as_ref().map_or(0.0, |hit| from_cm.distance(hit.point_cm));
        let travel_cm = self.travel.map_or(to_hit_cm, |Point(travel)| travel.length() * cm_per_unit);
        let kind = self.shape.map_or(report::CastKind::Ray, |(shape, Pose(pose))| {
            let scale = [pose.x_axis, pose.y_axis, pose.z_axis].map(|axis| axis.length()).into();
            report::CastKind::SweepOfPosedShape {
                shape,
                scale,
                yaw_deg: libm::atan2f(pose.x_axis.y, pose.x_axis.x).to_degrees(),
            }
        });
        let maker =
            report::CastMaker::Code { point: PointId(self.point), travel_cm, moves_body: self.moves_body };
        report::Cast {
            explanation: Default::default(),
            kind,
            name: self.name,
            from_cm,
            to_cm: self.to.0 * cm_per_unit,
            hit,
            maker,
        }
    }
}

impl Hit {
    pub fn in_cm(self, cm_per_unit: f32) -> report::Hit {
        let Self(body, Point(point), Point(normal)) = self;
        report::Hit { body, point_cm: point * cm_per_unit, normal }
    }
}

impl From<BodyKind> for report::BodyKind {
    fn from(kind: BodyKind) -> Self {
        match kind {
            BodyKind::Fixed => Self::Fixed,
            BodyKind::Moving => Self::Moving,
            BodyKind::Area => Self::Area,
        }
    }
}

impl From<Loss> for report::Loss {
    fn from(loss: Loss) -> Self {
        match loss {
            Loss::Gone => Self::Gone,
            Loss::NotANumber => Self::NotANumber,
        }
    }
}

impl From<PlayerState> for report::PlayerState {
    fn from(state: PlayerState) -> Self {
        Self {
            world_from_body: state.pose.0,
            step: report::Step::Motion { frame_lag: state.frame_lag.0 },
            up: state.up.0.normalize_or(Vec3::Z),
            footing: match state.footing {
                Footing::Floor => report::Footing::Floor,
                Footing::Air => report::Footing::Air,
                Footing::Free => report::Footing::Free,
            },
            is_on_wall: state.is_on_wall,
            is_on_ceiling: state.is_on_ceiling,
        }
    }
}

/// A body of these shapes at this pose.
pub(super) fn body(Pose(world_from_body): Pose, parts: Vec<Part>) -> report::Body {
    let part = |(shape, pose): Part| report::Part { shape, body_from_shape: pose.unwrap_or_default().0 };
    report::Body { world_from_body, parts: parts.into_iter().map(part).collect() }
}
