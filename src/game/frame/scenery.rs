//! Putting a game's scenery together from its `scenery` lines.

use super::shapes::{Setting, colour_of, figure_of, point_cm};
use crate::link::protocol::{self, Part, Shape, ShapeKind};
use crate::record::report::{ReportedFigure, Scenery, SceneryMesh, Space, shared_mesh};
use glam::Vec3;
use std::sync::Arc;

const MAX_SHAPES: usize = 50_000;
const MAX_TRIANGLES: usize = 1_000_000;
/// The most meshes that differ in their name or their colour.
const MAX_MESHES: usize = 1000;

/// The triangles of all the meshes that have one name and one colour.
#[derive(Clone)]
struct Group {
    name: String,
    colour: Option<[u8; 3]>,
    triangles: Vec<[Vec3; 3]>,
}

/// What a game has said of its scenery so far.
#[derive(Clone, Default)]
struct Parts {
    figures: Vec<ReportedFigure>,
    groups: Vec<Group>,
    triangle_count: usize,
}

/// Reads `scenery` messages. A clone is cheap, and goes on from the same scenery.
#[derive(Clone, Default)]
pub(crate) struct SceneryReader {
    parts: Arc<Parts>,
    /// What the parts come to, unless they have changed since that was worked out.
    whole: Option<Arc<Scenery>>,
}

fn triangles_of(mesh: &Shape, space: Space) -> Result<Vec<[Vec3; 3]>, String> {
    let vertex = |index: &f64| {
        let found = mesh.vertices.get(*index as usize).filter(|_| *index >= 0.0 && index.fract() == 0.0);
        found
            .copied()
            .ok_or_else(|| format!("a mesh has the index {index}, and {} vertices", mesh.vertices.len()))
    };
    let corners = match &mesh.indices {
        Some(indices) => indices.iter().map(vertex).collect::<Result<_, _>>()?,
        None => mesh.vertices.clone(),
    };
    match corners.as_chunks::<3>() {
        ([], _) => Err("a mesh has no triangle among its `vertices`".into()),
        (triangles, []) => {
            Ok(triangles.iter().map(|corners| corners.map(|at| point_cm(at, space))).collect())
        }
        _ => Err(format!("a mesh has {} corners, and a triangle takes three", corners.len())),
    }
}

impl Parts {
    fn add(&mut self, shape: &Shape, space: Space) -> Result<(), String> {
        if shape.shape == ShapeKind::Mesh {
            return self.add_mesh(shape, space);
        } else if self.figures.len() >= MAX_SHAPES {
            return Err(format!("it is past the limit of {MAX_SHAPES} shapes"));
        }
        self.figures.push(figure_of(shape, space, Setting::Scenery(self.figures.len()))?);
        Ok(())
    }

    fn add_mesh(&mut self, mesh: &Shape, space: Space) -> Result<(), String> {
        let colour = colour_of(mesh)?;
        let triangles = triangles_of(mesh, space)?;
        let place = self.groups.iter().position(|group| group.colour == colour && group.name == mesh.name);
        if self.triangle_count + triangles.len() > MAX_TRIANGLES
            || place.is_none() && self.groups.len() >= MAX_MESHES
        {
            return Err(format!("it is past the limit of {MAX_TRIANGLES} triangles in {MAX_MESHES} meshes"));
        }
        self.triangle_count += triangles.len();
        match place {
            Some(place) => self.groups[place].triangles.extend(triangles),
            None => self.groups.push(Group { name: mesh.name.clone(), colour, triangles }),
        }
        Ok(())
    }
}

impl SceneryReader {
    /// Takes in a message. Returns what is wrong with each shape that is left out.
    pub fn take_in(&mut self, message: protocol::Scenery, space: Space) -> Vec<String> {
        if !message.append {
            self.parts = Arc::default();
        }
        self.whole = None;
        let parts = Arc::make_mut(&mut self.parts);
        message
            .into_shapes()
            .filter_map(|Part(shape)| shape.and_then(|shape| parts.add(&shape, space)).err())
            .collect()
    }

    /// The scenery so far. It is the same `Arc` until another message comes.
    pub fn scenery(&mut self) -> Arc<Scenery> {
        let mesh = |group: &Group| {
            SceneryMesh::new(shared_mesh(group.triangles.clone()), group.colour, group.name.clone())
        };
        let Parts { figures, groups, .. } = &*self.parts;
        let build = || Scenery { figures: figures.clone(), meshes: groups.iter().map(mesh).collect() }.into();
        self.whole.get_or_insert_with(build).clone()
    }
}
