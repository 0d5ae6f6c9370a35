//! The shapes of a frame and of the scenery.

use super::{Gauge, Hit, Part, Point, Verdict};
use serde::{Deserialize, Serialize};

/// What a [`Shape`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ShapeKind {
    Actor,
    #[default]
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Line,
    Plane,
    Label,
    Mesh,
    Ray,
    Sweep,
}

/// What a solid is to the viewer, where it is more than something that moves.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The player's body, which the camera follows.
    Actor,
    /// What the actor carries. The section view measures it.
    Held,
    /// An outline that blocks nothing, such as a radius.
    Guide,
}

/// A solid, a guide or a cast, in the game's own unit and axes.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Shape {
    pub(crate) shape: ShapeKind,
    #[serde(alias = "at_cm", skip_serializing_if = "Option::is_none")]
    pub(crate) at: Option<Point>,
    #[serde(alias = "to_cm", skip_serializing_if = "Option::is_none")]
    pub(crate) to: Option<Point>,
    #[serde(alias = "size_cm", skip_serializing_if = "Option::is_none")]
    pub(crate) size: Option<Point>,
    #[serde(alias = "radius_cm", skip_serializing_if = "Option::is_none")]
    pub(crate) radius: Option<f32>,
    #[serde(alias = "height_cm", skip_serializing_if = "Option::is_none")]
    pub(crate) height: Option<f32>,
    /// The solid that a sweep moves, where its other keys do not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) form: Option<ShapeKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) yaw_deg: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rotation: Option<[f32; 4]>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) name: String,
    #[serde(alias = "color", skip_serializing_if = "Option::is_none")]
    pub(crate) colour: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) role: Option<Role>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) text: String,
    #[serde(default, alias = "vertices_cm", skip_serializing_if = "Vec::is_empty")]
    pub(crate) vertices: Vec<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) indices: Option<Vec<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hit: Option<Hit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) verdict: Option<Part<Verdict>>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) reason: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) gauges: Vec<Part<Gauge>>,
}

impl Shape {
    fn of(shape: ShapeKind, at: [f32; 3]) -> Self {
        Self { shape, at: Some(Point(at)), ..Self::default() }
    }

    /// A box, from its centre and its full size.
    pub fn cuboid(at: [f32; 3], size: [f32; 3]) -> Self {
        Self { size: Some(Point(size)), ..Self::of(ShapeKind::Box, at) }
    }

    /// A ball, or a disc in 2D.
    pub fn sphere(at: [f32; 3], radius: f32) -> Self {
        Self { radius: Some(radius), ..Self::of(ShapeKind::Sphere, at) }
    }

    /// A capsule along the up axis, whose height includes its caps.
    pub fn capsule(at: [f32; 3], radius: f32, height: f32) -> Self {
        Self { shape: ShapeKind::Capsule, height: Some(height), ..Self::sphere(at, radius) }
    }

    /// A cylinder along the up axis.
    pub fn cylinder(at: [f32; 3], radius: f32, height: f32) -> Self {
        Self { shape: ShapeKind::Cylinder, ..Self::capsule(at, radius, height) }
    }

    /// A guide line.
    pub fn line(from: [f32; 3], to: [f32; 3]) -> Self {
        Self { to: Some(Point(to)), ..Self::of(ShapeKind::Line, from) }
    }

    /// A level square that reaches `radius` to each side, such as a step ceiling.
    pub fn plane(at: [f32; 3], radius: f32) -> Self {
        Self { shape: ShapeKind::Plane, ..Self::sphere(at, radius) }
    }

    /// Text at a point.
    pub fn label(at: [f32; 3], text: &str) -> Self {
        Self { text: text.into(), ..Self::of(ShapeKind::Label, at) }
    }

    /// Triangles of a [level](crate::link::Link::level).
    pub fn mesh(triangles: &[[[f32; 3]; 3]]) -> Self {
        let vertices = triangles.as_flattened().iter().copied().map(Point).collect();
        Self { shape: ShapeKind::Mesh, vertices, ..Self::default() }
    }

    /// A ray that was cast.
    pub fn ray(from: [f32; 3], to: [f32; 3]) -> Self {
        Self { shape: ShapeKind::Ray, ..Self::line(from, to) }
    }

    /// Makes of a solid a sweep that moved its centre to this point.
    pub fn swept_to(self, to: [f32; 3]) -> Self {
        let form = (self.shape == ShapeKind::Cylinder).then_some(self.shape);
        Self { shape: ShapeKind::Sweep, form, to: Some(Point(to)), ..self }
    }

    /// Gives it a name, which the editor shows.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Gives it a colour, as red, green and blue.
    pub fn colour(self, [red, green, blue]: [u8; 3]) -> Self {
        Self { colour: Some(format!("#{red:02x}{green:02x}{blue:02x}")), ..self }
    }

    /// Turns it by a quaternion, as x, y, z and w.
    pub fn rotation(self, rotation: [f32; 4]) -> Self {
        Self { rotation: Some(rotation), ..self }
    }

    /// Says what a solid is to the viewer.
    pub fn role(self, role: Role) -> Self {
        Self { role: Some(role), ..self }
    }

    /// Says what a cast met, if anything.
    pub fn hit(self, hit: impl Into<Option<Hit>>) -> Self {
        Self { hit: hit.into(), ..self }
    }

    /// Says what came of a cast, with a word for the rule that decided and a sentence.
    pub fn verdict(self, verdict: Verdict, reason: &str, text: impl std::fmt::Display) -> Self {
        Self { verdict: Some(Part(Ok(verdict))), reason: reason.into(), text: text.to_string(), ..self }
    }

    /// Adds a number that decided a cast's verdict.
    pub fn gauge(mut self, gauge: Gauge) -> Self {
        self.gauges.push(Part(Ok(gauge)));
        self
    }
}

/// An upright box. A [`Shape`] can be made of one.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Cuboid {
    #[serde(rename = "at_cm")]
    at: Point,
    #[serde(rename = "size_cm")]
    size: Point,
    #[serde(default)]
    yaw_deg: f32,
}

impl Cuboid {
    /// From its centre and its full size.
    pub fn new(at: [f32; 3], size: [f32; 3]) -> Self {
        Self { at: Point(at), size: Point(size), yaw_deg: 0.0 }
    }

    /// Turned about the up axis.
    pub fn yaw_deg(self, yaw_deg: f32) -> Self {
        Self { yaw_deg, ..self }
    }
}

impl From<Cuboid> for Shape {
    fn from(Cuboid { at, size, yaw_deg }: Cuboid) -> Self {
        Self { yaw_deg: Some(yaw_deg), ..Self::cuboid(at.0, size.0) }
    }
}

/// The keys of a `scenery` message.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Scenery {
    /// Shapes that need not say that they are boxes.
    #[serde(skip_serializing)]
    pub boxes: Vec<serde_json::Value>,
    pub shapes: Vec<Part<Shape>>,
    /// Whether it adds to the last scenery, which it otherwise replaces.
    pub append: bool,
}

impl Scenery {
    /// All of its shapes, the boxes first.
    pub fn into_shapes(self) -> impl Iterator<Item = Part<Shape>> {
        let as_shape = |mut json: serde_json::Value| {
            if let Some(keys) = json.as_object_mut() {
                keys.entry("shape").or_insert("box".into());
            }
            Part::of(json)
        };
        self.boxes.into_iter().map(as_shape).chain(self.shapes)
    }
}
