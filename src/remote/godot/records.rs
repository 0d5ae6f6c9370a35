//! What the driver reports, and Godot's binary encoding of it.

use crate::link::protocol::Frame;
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
        let (flat, solid) = (|x, y: f32| vec3(x, 0.0, -y), |x, y, z: f32| vec3(x, -z, y));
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

/// The player after a tick.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) struct PlayerState {
    pub pose: Pose,
    /// Absent where the player is no body.
    pub velocity: Option<Point>,
    pub is_on_floor: bool,
    pub is_on_wall: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Record {
    /// The player has been found, or found again: whether it is 2D, its pose, and its shapes.
    Player(bool, Pose, Vec<Part>),
    Shape(i64, Shape),
    Body(i64, BodyKind, Pose, Vec<Part>),
    Pose(i64, Pose),
    Gone(i64),
    Contact(Hit),
    /// A cast's name, its ends, its shape's id and what it met.
    Cast(String, Point, Point, Option<i64>, Option<Hit>),
    /// A property that the user has picked.
    Signal(String, Json),
    /// What the game has told feelbench.gd on this tick.
    Report(Frame),
    /// The controls that the player has changed.
    Controls(Map<String, Json>),
    /// Ends a tick.
    Tick(Option<PlayerState>),
    /// The game has quit: whether that is because its window was closed.
    Quit(bool),
    /// This file does not load.
    Broken(String),
}

/// Godot's binary encoding of a Variant, as far as the driver uses it.
struct Variants<'a>(&'a [u8]);

impl Variants<'_> {
    fn bytes<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        self.0.split_off(..COUNT)?.try_into().ok()
    }

    fn count(&mut self) -> Option<usize> {
        // The top bit says whether a collection is shared.
        Some((u32::from_le_bytes(self.bytes()?) & 0x7fff_ffff) as usize)
    }

    /// What is not a number becomes 0, and all stays within what a camera can work with.
    fn real(&mut self, is_wide: bool) -> Option<Json> {
        let number = if is_wide {
            f64::from_le_bytes(self.bytes()?)
        } else {
            f32::from_le_bytes(self.bytes()?).into()
        };
        Some(if number.is_nan() { 0.0 } else { number.clamp(-1e15, 1e15) }.into())
    }

    fn reals(&mut self, count: usize, is_wide: bool) -> Option<Json> {
        (0..count).map(|_| self.real(is_wide)).collect()
    }

    fn text(&mut self) -> Option<Json> {
        let length = self.count()?;
        let padded = self.0.split_off(..length.next_multiple_of(4))?;
        Some(String::from_utf8_lossy(&padded[..length]).trim_end_matches('\0').into())
    }

    /// Passes over the type of a typed collection's items.
    fn skip_type(&mut self, kind: u32) -> Option<()> {
        match kind & 3 {
            0 => Some(()),
            1 => self.count().map(drop),
            _ => self.text().map(drop),
        }
    }

    fn next(&mut self, depth: usize) -> Option<Json> {
        let (header, depth) = (u32::from_le_bytes(self.bytes()?), depth.checked_sub(1)?);
        let is_wide = header >> 16 & 1 == 1;
        match header & 0xff {
            0 => Some(Json::Null),
            1 => Some((self.count()? != 0).into()),
            2 if is_wide => Some(i64::from_le_bytes(self.bytes()?).into()),
            2 => Some(i32::from_le_bytes(self.bytes()?).into()),
            3 => self.real(is_wide),
            // String and StringName.
            4 | 21 => self.text(),
            // Vector2, Vector3, Transform2D and Transform3D.
            5 => self.reals(2, is_wide),
            9 => self.reals(3, is_wide),
            11 => self.reals(6, is_wide),
            18 => self.reals(12, is_wide),
            27 => {
                self.skip_type(header >> 16).and(self.skip_type(header >> 18))?;
                let entry = |own: &mut Self| {
                    let key = own.next(depth)?;
                    Some((key.as_str().map_or_else(|| key.to_string(), String::from), own.next(depth)?))
                };
                (0..self.count()?).map(|_| entry(self)).collect()
            }
            28 => {
                self.skip_type(header >> 16)?;
                (0..self.count()?).map(|_| self.next(depth)).collect()
            }
            // Packed arrays of floats, strings, Vector2s and Vector3s.
            32 => self.count().and_then(|count| self.reals(count, false)),
            34 => (0..self.count()?).map(|_| self.text()).collect(),
            kind @ (35 | 36) => (0..self.count()?).map(|_| self.reals(kind as usize - 33, is_wide)).collect(),
            _ => None,
        }
    }
}

/// The records in a line of the driver's, or nothing if it is a message of the protocol.
pub(super) fn in_line(line: &[u8]) -> Option<Result<Vec<Record>, String>> {
    const MAX_DEPTH: usize = 16;
    let encoded =
        line.strip_prefix(br#"{"type":"godot","records":""#)?.trim_ascii_end().strip_suffix(b"\"}")?;
    let bytes = base64::engine::general_purpose::STANDARD.decode(encoded).unwrap_or_default();
    let json = Variants(&bytes)
        .next(MAX_DEPTH)
        .ok_or("it holds a value that is no number, text or vector".to_owned());
    Some(json.and_then(|json| serde_json::from_value(json).map_err(|error| error.to_string())))
}
