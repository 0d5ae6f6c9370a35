//! The protocol's solids and guides, as figures.

use crate::link::protocol::{self, Point, Shape, ShapeKind};
use crate::record::report::{ReportedFigure, Space, bounded};
use crate::record::{Figure, Form, Role, Tone};
use crate::text::excerpt;
use glam::{Quat, Vec3};

/// A solid is never drawn thinner than this.
const LEAST_SIZE_CM: f32 = 0.1;
/// Half the side of a plane that names none.
const PLANE_RADIUS_CM: f32 = 100.0;
/// How deep a 2D game's scenery is drawn. What moves is deeper, and so lies in front of it.
const SCENERY_DEPTH_CM: f32 = 2.0;
const MOVING_DEPTH_CM: f32 = 6.0;

/// Where a shape was sent.
#[derive(Clone, Copy)]
pub(super) enum Setting {
    Frame,
    /// In the scenery, after this many others.
    Scenery(usize),
}

/// A direction of a game's in our axes, or a point that keeps its unit.
pub(super) fn vector(point: Point, space: Space) -> Vec3 {
    space.axes.vector(bounded(point.0.into()))
}

pub(super) fn point_cm(point: Point, space: Space) -> Vec3 {
    bounded(vector(point, space) * space.cm_per_unit)
}

pub(super) fn length_cm(length: f32, space: Space) -> f32 {
    (length * space.cm_per_unit).abs().min(1e8)
}

/// The value of a key that a shape must have.
pub(super) fn required<T>(value: Option<T>, key: &str) -> Result<T, String> {
    value.ok_or_else(|| format!("missing key `{key}`"))
}

fn rotation_of(shape: &Shape, space: Space) -> Result<Quat, String> {
    let Some(numbers) = shape.rotation else {
        return Ok(space.axes.yaw(shape.yaw_deg.unwrap_or(0.0).clamp(-1e9, 1e9) % 360.0));
    };
    let unit = glam::Vec4::from(numbers).try_normalize().ok_or("its `rotation` is no quaternion")?;
    Ok(space.axes.rotation(Quat::from_vec4(unit)))
}

/// A shape's red, green and blue, if it has a colour.
pub(super) fn colour_of(shape: &Shape) -> Result<Option<[u8; 3]>, String> {
    let read = |text: &String| {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, red, green, blue] = number
            .ok_or_else(|| format!("`{}` is no colour; write one as #c08040", excerpt(text)))?
            .to_be_bytes();
        Ok([red, green, blue])
    };
    shape.colour.as_ref().map(read).transpose()
}

/// The solid of a kind that a shape's keys describe.
pub(super) fn solid_of(
    shape: &Shape,
    kind: ShapeKind,
    space: Space,
    setting: Setting,
) -> Result<Figure, String> {
    let width_cm = || required(shape.radius, "radius").map(|radius| length_cm(2.0 * radius, space));
    let tall = || {
        Ok::<_, String>(Vec3::splat(width_cm()?).with_z(length_cm(required(shape.height, "height")?, space)))
    };
    let (form, mut size_cm) = match kind {
        ShapeKind::Actor | ShapeKind::Box => {
            (Form::Box, point_cm(required(shape.size, "size")?, space).abs())
        }
        ShapeKind::Sphere => (Form::Sphere, Vec3::splat(width_cm()?)),
        ShapeKind::Capsule => (Form::Capsule, tall()?.max(Vec3::splat(width_cm()?))),
        ShapeKind::Cylinder => (Form::Cylinder, tall()?),
        ShapeKind::Mesh => return Err("a `mesh` belongs in `scenery`".into()),
        ShapeKind::Ray | ShapeKind::Sweep => return Err("a cast belongs in a frame's `shapes`".into()),
        ShapeKind::Line | ShapeKind::Plane | ShapeKind::Label => {
            return Err("only a solid can be swept".into());
        }
    };
    if space.is_flat() {
        size_cm.y = match setting {
            Setting::Frame => MOVING_DEPTH_CM,
            // As on a canvas, what comes later lies on top.
            Setting::Scenery(earlier) => SCENERY_DEPTH_CM + 0.01 * earlier.min(300) as f32,
        };
    }
    let size_cm = size_cm.max(Vec3::splat(LEAST_SIZE_CM));
    let centre_cm = point_cm(required(shape.at, "at")?, space);
    let role = match (shape.role, setting) {
        (Some(protocol::Role::Guide), _) => GUIDE,
        (_, Setting::Scenery(_)) => Role::Scenery,
        (Some(protocol::Role::Actor), _) => Role::Actor,
        (Some(protocol::Role::Held), _) => Role::Held,
        (None, _) if kind == ShapeKind::Actor => Role::Actor,
        (None, _) => Role::Toned(Tone::Info),
    };
    Ok(Figure::new(form, role, centre_cm.into(), size_cm.into(), rotation_of(shape, space)?.as_dquat()))
}

/// The role of a guide, before it has been given its overlay.
const GUIDE: Role = Role::Guide(0, Tone::Info);

fn guide(centre_cm: Vec3, size_cm: Vec3, rotation: Quat) -> Figure {
    Figure::new(Form::Box, GUIDE, centre_cm.into(), size_cm.into(), rotation.as_dquat())
}

/// The figure of any shape that is no cast and no mesh.
pub(super) fn figure_of(shape: &Shape, space: Space, setting: Setting) -> Result<ReportedFigure, String> {
    let at_cm = || required(shape.at, "at").map(|at| point_cm(at, space));
    let mut name = &shape.name;
    let mut figure = match shape.shape {
        ShapeKind::Line => {
            let [from_cm, to_cm] = [at_cm()?, point_cm(required(shape.to, "to")?, space)];
            let rotation = Quat::from_rotation_arc(Vec3::Z, (to_cm - from_cm).normalize_or(Vec3::Z));
            guide(from_cm.midpoint(to_cm), Vec3::Z * from_cm.distance(to_cm), rotation.normalize())
        }
        ShapeKind::Plane => {
            let side_cm = 2.0 * shape.radius.map_or(PLANE_RADIUS_CM, |radius| length_cm(radius, space));
            guide(at_cm()?, Vec3::splat(side_cm).with_z(0.0), rotation_of(shape, space)?)
        }
        ShapeKind::Label => {
            name = required(Some(&shape.text).filter(|text| !text.is_empty()), "text")?;
            guide(at_cm()?, Vec3::ZERO, Quat::IDENTITY)
        }
        kind => solid_of(shape, kind, space, setting)?,
    };
    figure.colour = colour_of(shape)?;
    Ok(ReportedFigure { figure, name: name.clone() })
}
