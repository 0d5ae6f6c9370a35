//! A game's collision shapes, as figures and triangles.

use super::Space;
use crate::job::lock;
use crate::record::{Figure, Form, Mesh, Role};
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, Weak};

/// How deep a 2D shape is drawn, and how wide a line.
const FLAT_DEPTH_PX: f32 = 4.0;

/// A collision shape about its own origin, in the game's unit. A round one stands on Z.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Box {
        size: Vec3,
    },
    Sphere {
        radius: f32,
    },
    /// Its height includes its caps.
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    /// The convex hull of these points.
    Hull(Vec<Vec3>),
    /// Counter-clockwise from outside.
    Triangles(Vec<[Vec3; 3]>),
    /// Lines in a 2D game.
    Segments(Vec<[Vec3; 2]>),
    /// A grid of heights one unit apart, in rows that run along X, from +Y to -Y.
    Heights {
        row_length: usize,
        heights: Vec<f32>,
    },
}

/// A mesh of these triangles. The next run mostly has the same meshes as the last, and shares them.
pub(crate) fn shared_mesh(triangles: Vec<[Vec3; 3]>) -> Arc<Mesh> {
    static IN_USE: LazyLock<Mutex<HashMap<u64, Weak<Mesh>>>> = LazyLock::new(Mutex::default);
    let mut hasher = DefaultHasher::new();
    for corner in triangles.as_flattened() {
        corner.to_array().map(f32::to_bits).hash(&mut hasher);
    }
    let mut in_use = lock(&IN_USE);
    if let Some(mesh) = in_use.get(&hasher.finish()).and_then(Weak::upgrade) {
        return mesh;
    }
    let mesh = Arc::new(Mesh::new(triangles));
    in_use.retain(|_, mesh| mesh.strong_count() > 0);
    in_use.insert(hasher.finish(), Arc::downgrade(&mesh));
    mesh
}

/// A pose, taken apart.
pub(super) struct Placement {
    pub scale: Vec3,
    pub rotation: Quat,
    pub position: Vec3,
}

/// Takes a pose apart. One that is flattened or mirrored still gets a rotation that can be drawn.
pub(super) fn decompose(pose: Affine3A) -> Placement {
    let [x, y, z] = [pose.x_axis, pose.y_axis, pose.z_axis].map(Vec3::from);
    let up = z.normalize_or(Vec3::Z);
    let ahead = x.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
    Placement {
        scale: vec3(x.length(), y.length(), z.length()),
        rotation: Quat::from_mat3(&glam::Mat3::from_cols(ahead, up.cross(ahead), up)).normalize(),
        position: bounded(pose.translation.into()),
    }
}

/// A game's point, within bounds: its numbers may be anything, and the camera's arithmetic must stay finite.
pub(crate) fn bounded(point: Vec3) -> Vec3 {
    point.clamp(Vec3::splat(-1e8), Vec3::splat(1e8))
}

fn hull(points: &[Vec3]) -> Vec<[Vec3; 3]> {
    let (corners, faces) = rapier3d::parry::transformation::try_convex_hull(points).unwrap_or_default();
    faces.iter().map(|face| face.map(|index| corners[index as usize])).collect()
}

fn deepened(points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    points.flat_map(|point| [-0.5, 0.5].map(|side| point.with_y(side * FLAT_DEPTH_PX))).collect()
}

/// A thin bar along a line of a 2D game.
fn bar([from, to]: [Vec3; 2]) -> Vec<[Vec3; 3]> {
    let side = (to - from).cross(Vec3::Y).normalize_or_zero() * FLAT_DEPTH_PX / 2.0;
    hull(&deepened([from - side, from + side, to - side, to + side].into_iter().map(bounded)))
}

/// Two triangles for each cell of a grid of heights.
fn terrain(row_length: usize, heights: &[f32]) -> Vec<[Vec3; 3]> {
    let columns = row_length.max(1);
    let rows = heights.len() / columns;
    let corner = |[column, row]: [usize; 2]| {
        let x = column as f32 - (columns - 1) as f32 / 2.0;
        let y = (rows - 1) as f32 / 2.0 - row as f32;
        bounded(vec3(x, y, heights[row * columns + column]))
    };
    let mut triangles = Vec::new();
    for row in 1..rows {
        for column in 1..columns {
            triangles.push([[column - 1, row - 1], [column - 1, row], [column, row - 1]].map(corner));
            triangles.push([[column, row - 1], [column - 1, row], [column, row]].map(corner));
        }
    }
    triangles
}

/// A shape, ready to be placed.
pub(super) struct Solid {
    /// Each form with its centre and size. A shape that no form fits has its bounds here.
    forms: Vec<(Form, Vec3, Vec3)>,
    /// Whether the forms are the shape itself.
    pub is_exact: bool,
    pub triangles: Vec<[Vec3; 3]>,
}

impl Solid {
    pub fn of(shape: Shape, space: Space) -> Self {
        let ball = |radius: f32, z: f32| (Form::Sphere, Vec3::Z * z, Vec3::splat(2.0 * radius));
        let drum =
            |radius: f32, height| (Form::Cylinder, Vec3::ZERO, vec3(2.0 * radius, 2.0 * radius, height));
        match shape {
            Shape::Box { size } => Self::of_forms(vec![(Form::Box, Vec3::ZERO, size.abs())], space),
            Shape::Sphere { radius } => Self::of_forms(vec![ball(radius, 0.0)], space),
            Shape::Cylinder { radius, height } => Self::of_forms(vec![drum(radius, height)], space),
            Shape::Capsule { radius, height } => {
                let half = (height / 2.0 - radius).max(0.0);
                Self::of_forms(vec![ball(radius, -half), drum(radius, 2.0 * half), ball(radius, half)], space)
            }
            Shape::Hull(points) => {
                let points = points.into_iter().map(bounded);
                Self::of_triangles(hull(&if space.is_flat() { deepened(points) } else { points.collect() }))
            }
            Shape::Triangles(triangles) => {
                Self::of_triangles(triangles.into_iter().map(|corners| corners.map(bounded)).collect())
            }
            Shape::Segments(segments) => Self::of_triangles(segments.into_iter().flat_map(bar).collect()),
            Shape::Heights { row_length, heights } => Self::of_triangles(terrain(row_length, &heights)),
        }
    }

    fn of_forms(mut forms: Vec<(Form, Vec3, Vec3)>, space: Space) -> Self {
        if space.is_flat() {
            for (_, _, size) in &mut forms {
                size.y = FLAT_DEPTH_PX;
            }
        }
        let ring = |z: f32, radius: f32| {
            (0..12).map(move |step| {
                (Vec2::from_angle(step as f32 * std::f32::consts::TAU / 12.0) * radius).extend(z)
            })
        };
        let outline = |(form, centre, size): &(Form, Vec3, Vec3)| {
            let unit: Vec<_> = match form {
                Form::Cylinder | Form::Capsule => ring(-0.5, 0.5).chain(ring(0.5, 0.5)).collect(),
                Form::Sphere => (0..=6)
                    .map(|step| libm::sincosf(step as f32 * std::f32::consts::FRAC_PI_6))
                    .flat_map(|(out, up)| ring(up / 2.0, out / 2.0))
                    .collect(),
                Form::Box | Form::Wedge => {
                    (0..8).map(|n| vec3((n & 1) as f32, (n >> 1 & 1) as f32, (n >> 2) as f32) - 0.5).collect()
                }
            };
            unit.into_iter().map(|point| bounded(centre + point * size)).collect::<Vec<_>>()
        };
        Self { triangles: hull(&forms.iter().flat_map(outline).collect::<Vec<_>>()), forms, is_exact: true }
    }

    fn of_triangles(triangles: Vec<[Vec3; 3]>) -> Self {
        Self {
            forms: bounds(&triangles).map(|(centre, size)| (Form::Box, centre, size)).into_iter().collect(),
            is_exact: false,
            triangles,
        }
    }

    /// Its figures at a pose, which is in centimetres.
    pub fn figures(&self, pose: Affine3A, role: Role) -> impl Iterator<Item = Figure> {
        let Placement { scale, rotation, .. } = decompose(pose);
        self.forms.iter().map(move |(form, centre, size)| {
            let centre = bounded(pose.transform_point3(*centre));
            let size = bounded(size * scale).max(Vec3::splat(0.1));
            Figure::new(*form, role, centre.into(), size.into(), rotation.as_dquat())
        })
    }

    /// The one form that is nearest to it, and its size.
    pub fn outline(&self) -> Option<(Form, Vec3)> {
        let form = if let [(only, ..)] = self.forms[..] { only } else { Form::Cylinder };
        bounds(&self.triangles).map(|(_, size)| (form, size))
    }
}

/// The centre and the size of the box around some triangles.
pub(super) fn bounds(triangles: &[[Vec3; 3]]) -> Option<(Vec3, Vec3)> {
    let [min, max] = [Vec3::min, Vec3::max].map(|pick| triangles.as_flattened().iter().copied().reduce(pick));
    min.zip(max).map(|(min, max)| (min.midpoint(max), max - min))
}
