//! The triangles of each form, within a unit cube.

use crate::record::Form;
use glam::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};

pub(super) const FORMS: [Form; 4] = [Form::Box, Form::Wedge, Form::Cylinder, Form::Sphere];
const SIDES: usize = 28;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    /// Each part falls to 0 along one side of the triangle, if that side is drawn as an edge.
    edge: [f32; 3],
}

/// Adds a convex polygon, counter-clockwise from outside. A flat one has its outline drawn.
fn polygon(mesh: &mut Vec<Vertex>, corners: &[Vec3], smooth_normal: Option<fn(Vec3) -> Vec3>) {
    let flat_normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    let centre = corners.iter().sum::<Vec3>() / corners.len() as f32;
    for (index, corner) in corners.iter().enumerate() {
        let next = corners[(index + 1) % corners.len()];
        mesh.extend([(centre, 1.0), (*corner, 0.0), (next, 0.0)].map(|(position, inside)| Vertex {
            position: position.into(),
            normal: smooth_normal.map_or(flat_normal, |normal| normal(position)).normalize_or(Vec3::Z).into(),
            edge: [if smooth_normal.is_some() { 1.0 } else { inside }, 1.0, 1.0],
        }));
    }
}

/// An outline, counter-clockwise about Z, drawn out along Z and then turned.
fn prism(outline: &[Vec2], turn: fn(Vec3) -> Vec3, smooth_normal: Option<fn(Vec3) -> Vec3>) -> Vec<Vertex> {
    let mut mesh = Vec::new();
    let at = |point: &Vec2, z| turn(point.extend(z));
    polygon(&mut mesh, &outline.iter().map(|point| at(point, 0.5)).collect::<Vec<_>>(), None);
    polygon(&mut mesh, &outline.iter().rev().map(|point| at(point, -0.5)).collect::<Vec<_>>(), None);
    for (a, b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        polygon(&mut mesh, &[at(a, -0.5), at(b, -0.5), at(b, 0.5), at(a, 0.5)], smooth_normal);
    }
    mesh
}

pub(super) fn of(form: Form) -> Vec<Vertex> {
    let square = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(Vec2::from);
    let around = |index: usize| Vec2::from_angle(index as f32 * TAU / SIDES as f32) / 2.0;
    match form {
        Form::Box => prism(&square, |point| point, None),
        Form::Wedge => prism(&square[..3], |point| Vec3::new(point.x, -point.z, point.y), None),
        // A capsule is drawn as its pieces.
        Form::Cylinder | Form::Capsule => {
            prism(&(0..SIDES).map(around).collect::<Vec<_>>(), |point| point, Some(|point| point.with_z(0.0)))
        }
        Form::Sphere => {
            let mut mesh = Vec::new();
            let rings = SIDES / 2;
            let at = |(side, ring): (usize, usize)| {
                let (radius, down) = (ring as f32 * PI / rings as f32).sin_cos();
                (around(side) * radius).extend(-down / 2.0)
            };
            for (side, ring) in (0..SIDES).flat_map(|side| (0..rings).map(move |ring| (side, ring))) {
                let corners = [(side, ring), (side + 1, ring), (side + 1, ring + 1), (side, ring + 1)];
                polygon(&mut mesh, &corners.map(at), Some(|point| point));
            }
            mesh
        }
    }
}

/// A stretch of a level's triangles. The edges of its smooth surfaces are drawn.
pub(super) fn of_level(triangles: &[[Vec3; 3]], inner_edges: &[u8]) -> Vec<Vertex> {
    let corners = |(corners, inner): (&[Vec3; 3], &u8)| {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Z).into();
        [0, 1, 2].map(|corner| {
            let edge = [0, 1, 2].map(|edge| f32::from(inner >> edge & 1 == 1 || corner == (edge + 2) % 3));
            Vertex { position: corners[corner].into(), normal, edge }
        })
    };
    triangles.iter().zip(inner_edges).flat_map(corners).collect()
}
