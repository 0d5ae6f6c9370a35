//! Says what is inside what, by cutting each solid's faces down to the figure. The walker and the guard
//! work with separating planes, and share none of this.

use super::build::{FACES, corners};
use crate::record::{Figure, Form};
use crate::run::Scene;
use crate::scene::BodyKind;
use glam::{DVec2, DVec3};

/// A prism of this many sides lies within a hundredth of a centimetre of the body's cylinder.
const SIDES: u32 = 128;

/// Each fixed piece of a scene, with its body's index and its bounds.
pub(super) struct Judge(Vec<(usize, [DVec3; 8], [DVec3; 2])>);

/// What is left of a polygon where `normal · point <= most`.
fn cut(polygon: Vec<DVec3>, (normal, most): &(DVec3, f64)) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (a, b) = (normal.dot(*from) - most, normal.dot(*to) - most);
        kept.extend((a <= 0.0).then_some(*from));
        kept.extend((a * b < 0.0).then(|| from.lerp(*to, a / (a - b))));
    }
    kept
}

impl Judge {
    pub fn of(scene: &Scene) -> Self {
        let fixed =
            scene.bodies.iter().enumerate().filter(|(_, body)| !matches!(body.kind, BodyKind::Prop { .. }));
        let bounds = |corners: [DVec3; 8]| {
            [DVec3::min, DVec3::max].map(|pick| corners.into_iter().reduce(pick).unwrap())
        };
        Self(
            fixed.flat_map(|(index, body)| corners(body).map(move |own| (index, own, bounds(own)))).collect(),
        )
    }

    /// A body that the figure reaches into by more than `depth_cm`.
    pub fn entered(&self, figure: &Figure, depth_cm: f64) -> Option<usize> {
        let (centre, half) = (figure.centre.as_dvec3(), figure.size.as_dvec3() / 2.0 - depth_cm);
        let reach = DVec3::splat(half.truncate().length()).with_z(half.z);
        let side = |n: u32| match figure.form {
            Form::Cylinder => (
                DVec2::from_angle(f64::from(n * 37) * std::f64::consts::TAU / f64::from(SIDES)).extend(0.0),
                half.x,
            ),
            _ => (
                figure.rotation().as_dquat() * [DVec3::X, DVec3::Y, -DVec3::X, -DVec3::Y][n as usize],
                half[n as usize % 2],
            ),
        };
        let sides = if figure.form == Form::Cylinder { SIDES } else { 4 };
        let is_entered = |corners: &[DVec3; 8]| {
            let faces = FACES.map(|face| face.map(|n| corners[n] - centre));
            let is_left = |face: &[DVec3; 4]| {
                let mut limits =
                    [(DVec3::Z, half.z), (DVec3::NEG_Z, half.z)].into_iter().chain((0..sides).map(side));
                limits
                    .try_fold(face.to_vec(), |polygon, limit| {
                        Some(cut(polygon, &limit)).filter(|left| !left.is_empty())
                    })
                    .is_some()
            };
            let outward = |[a, b, c, d]: &[DVec3; 4]| ((c - a).cross(d - b), *a);
            let extent = |out: DVec3| match figure.form {
                Form::Cylinder => half.x * out.truncate().length() + half.z * out.z.abs(),
                _ => (figure.rotation().as_dquat().inverse() * out).abs().dot(half),
            };
            let is_outside_a_face = faces.iter().map(outward).any(|(out, on)| -out.dot(on) > extent(out));
            !is_outside_a_face
                && (faces.iter().map(outward).all(|(out, on)| out.dot(on) >= 0.0)
                    || faces.iter().any(is_left))
        };
        let is_near = |[min, max]: &[DVec3; 2]| {
            (centre + reach).cmpge(*min).all() && (centre - reach).cmple(*max).all()
        };
        self.0
            .iter()
            .find(|(_, corners, bounds)| is_near(bounds) && is_entered(corners))
            .map(|(index, ..)| *index)
    }
}
