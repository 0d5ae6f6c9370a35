//! Collision shapes as figures and triangles, in centimetres. A pixel is drawn as a centimetre.

use super::records::{Point, Shape};
use crate::physics::TriangleMesh;
use crate::record::{Figure, Form, Mesh, Role};
use crate::scene::Space;
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, Weak};

/// How deep a 2D shape is drawn, and how wide a line.
const FLAT_DEPTH_PX: f32 = 4.0;

/// The meshes of the runs that are still about. The next run mostly has the same, and shares them.
#[derive(Debug, Default)]
pub(super) struct MeshCache(Mutex<std::collections::HashMap<u64, Weak<Mesh>>>);

impl MeshCache {
    pub fn mesh(&self, triangles: Vec<[Vec3; 3]>) -> Arc<Mesh> {
        let mut hasher = std::hash::DefaultHasher::new();
        triangles
            .as_flattened()
            .iter()
            .for_each(|corner| corner.to_array().map(f32::to_bits).hash(&mut hasher));
        let mut known = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        known.get(&hasher.finish()).and_then(Weak::upgrade).unwrap_or_else(|| {
            let mesh = Arc::new(TriangleMesh::to_draw(triangles));
            known.retain(|_, mesh| mesh.strong_count() > 0);
            known.insert(hasher.finish(), Arc::downgrade(&mesh));
            mesh
        })
    }
}

/// A pose's size, turn and place. One that is flattened or mirrored still gets a turn that can be drawn.
pub(super) fn parts_of(pose: Affine3A) -> (Vec3, Quat, Vec3) {
    let [x, y, z] = [pose.x_axis, pose.y_axis, pose.z_axis].map(Vec3::from);
    let up = z.normalize_or(Vec3::Z);
    let ahead = x.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
    let turn = Quat::from_mat3(&glam::Mat3::from_cols(ahead, up.cross(ahead), up)).normalize();
    (vec3(x.length(), y.length(), z.length()), turn, bounded(pose.translation.into()))
}

pub(super) fn bounded(point: Vec3) -> Vec3 {
    point.clamp(Vec3::splat(-1e8), Vec3::splat(1e8))
}

fn hull(points: &[Vec3]) -> Vec<[Vec3; 3]> {
    let (corners, faces) = rapier3d::parry::transformation::try_convex_hull(points).unwrap_or_default();
    faces.iter().map(|face| face.map(|index| corners[index as usize])).collect()
}

fn deepened(points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    points.flat_map(|point| [-0.5, 0.5].map(|side| point.with_y(side * FLAT_DEPTH_PX))).collect()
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
        let unwrapped = |points: Vec<Point>| points.into_iter().map(|point| bounded(point.0));
        let ball = |radius: f32, z: f32| (Form::Sphere, Vec3::Z * z, Vec3::splat(2.0 * radius));
        let drum =
            |radius: f32, height| (Form::Cylinder, Vec3::ZERO, vec3(2.0 * radius, 2.0 * radius, height));
        match shape {
            Shape::Box(Point(size)) => Self::of_forms(vec![(Form::Box, Vec3::ZERO, size.abs())], space),
            Shape::Sphere(radius) => Self::of_forms(vec![ball(radius, 0.0)], space),
            Shape::Cylinder(radius, height) => Self::of_forms(vec![drum(radius, height)], space),
            Shape::Capsule(radius, height) => {
                let half = (height / 2.0 - radius).max(0.0);
                Self::of_forms(vec![ball(radius, -half), drum(radius, 2.0 * half), ball(radius, half)], space)
            }
            Shape::Hull(points) if space == Space::TwoD => {
                Self::of_triangles(hull(&deepened(unwrapped(points))))
            }
            Shape::Hull(points) => Self::of_triangles(hull(&unwrapped(points).collect::<Vec<_>>())),
            Shape::Triangles(corners) => Self::of_triangles(
                corners.chunks_exact(3).map(|own| [0, 2, 1].map(|at| bounded(own[at].0))).collect(),
            ),
            Shape::Segments(ends) => {
                let strip = |ends: &[Point]| {
                    let side =
                        (ends[1].0 - ends[0].0).cross(Vec3::Y).normalize_or_zero() * FLAT_DEPTH_PX / 2.0;
                    hull(&deepened(ends.iter().flat_map(|end| [end.0 - side, end.0 + side].map(bounded))))
                };
                Self::of_triangles(ends.chunks_exact(2).flat_map(strip).collect())
            }
            Shape::Heights(width, heights) => {
                let (width, depth) = (width.max(1), heights.len() / width.max(1));
                let at = |[x, z]: [usize; 2]| {
                    bounded(vec3(
                        x as f32 - (width - 1) as f32 / 2.0,
                        (depth - 1) as f32 / 2.0 - z as f32,
                        heights[z * width + x],
                    ))
                };
                let cells = (1..depth).flat_map(|z| (1..width).map(move |x| (x, z)));
                let halves = cells.flat_map(|(x, z)| {
                    [[[x - 1, z - 1], [x - 1, z], [x, z - 1]], [[x, z - 1], [x - 1, z], [x, z]]]
                });
                Self::of_triangles(halves.map(|corners| corners.map(at)).collect())
            }
        }
    }

    fn of_forms(mut forms: Vec<(Form, Vec3, Vec3)>, space: Space) -> Self {
        if space == Space::TwoD {
            forms.iter_mut().for_each(|(_, _, size)| size.y = FLAT_DEPTH_PX);
        }
        let ring = |z: f32, radius: f32| {
            (0..12).map(move |step| {
                (Vec2::from_angle(step as f32 * std::f32::consts::TAU / 12.0) * radius).extend(z)
            })
        };
        let outline = |(form, centre, size): &(Form, Vec3, Vec3)| {
            let unit: Vec<_> = match form {
                Form::Cylinder => ring(-0.5, 0.5).chain(ring(0.5, 0.5)).collect(),
                Form::Sphere => (0..=6)
                    .map(|step| (step as f32 * std::f32::consts::FRAC_PI_6).sin_cos())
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
        let (scale, turn, _) = parts_of(pose);
        self.forms.iter().map(move |(form, centre, size)| {
            let (centre, size) =
                (bounded(pose.transform_point3(*centre)), bounded(size * scale).max(Vec3::splat(0.1)));
            Figure::new(*form, role, centre.into(), size.into(), turn.as_dquat())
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
