//! Putting a game's scenery together from its `scenery` lines.

use super::shapes::{Setting, colour_of, figure_of, point_cm};
use crate::link::protocol::{self, Part, Shape, ShapeKind};
use crate::record::report::{ReportedFigure, Scenery, SceneryLayer, SceneryMesh, Space, shared_mesh};
use glam::Vec3;
use std::sync::Arc;

const MAX_SHAPES: usize = 50_000;
const MAX_TRIANGLES: usize = 1_000_000;
/// Meshes that come between the same two frames count as one, if they have one name and one colour.
const MAX_MESHES: usize = 5000;

/// The triangles of all the meshes that have one name and one colour.
#[derive(Clone)]
struct Group {
    name: String,
    colour: Option<[u8; 3]>,
    triangles: Vec<[Vec3; 3]>,
}

/// How much scenery there is.
#[derive(Clone, Copy, Default)]
struct Counts {
    figures: usize,
    meshes: usize,
    triangles: usize,
}

/// Reads `scenery` messages. A clone goes on from the same scenery.
#[derive(Clone, Default)]
pub(crate) struct SceneryReader {
    /// What had come when it was last asked for.
    whole: Arc<Scenery>,
    /// What has come since.
    figures: Vec<ReportedFigure>,
    groups: Vec<Group>,
    /// Of both together.
    counts: Counts,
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

impl SceneryReader {
    /// Takes in a message. Returns what is wrong with each shape that is left out.
    pub fn take_in(&mut self, message: protocol::Scenery, space: Space) -> Vec<String> {
        if !message.append {
            *self = Self::default();
        }
        let add = |Part(shape): Part<Shape>| shape.and_then(|shape| self.add(&shape, space)).err();
        message.into_shapes().filter_map(add).collect()
    }

    fn add(&mut self, shape: &Shape, space: Space) -> Result<(), String> {
        if shape.shape == ShapeKind::Mesh {
            return self.add_mesh(shape, space);
        } else if self.counts.figures >= MAX_SHAPES {
            return Err(format!("it is past the limit of {MAX_SHAPES} shapes"));
        }
        self.figures.push(figure_of(shape, space, Setting::Scenery(self.counts.figures))?);
        self.counts.figures += 1;
        Ok(())
    }

    fn add_mesh(&mut self, mesh: &Shape, space: Space) -> Result<(), String> {
        let colour = colour_of(mesh)?;
        let triangles = triangles_of(mesh, space)?;
        let place = self.groups.iter().position(|group| group.colour == colour && group.name == mesh.name);
        let meshes = self.counts.meshes + usize::from(place.is_none());
        if self.counts.triangles + triangles.len() > MAX_TRIANGLES || meshes > MAX_MESHES {
            return Err(format!("it is past the limit of {MAX_TRIANGLES} triangles in {MAX_MESHES} meshes"));
        }
        self.counts.meshes = meshes;
        self.counts.triangles += triangles.len();
        match place {
            Some(place) => self.groups[place].triangles.extend(triangles),
            None => self.groups.push(Group { name: mesh.name.clone(), colour, triangles }),
        }
        Ok(())
    }

    /// The scenery so far. It is the same `Arc` until more comes, which is then a new layer.
    pub fn scenery(&mut self) -> Arc<Scenery> {
        if !(self.figures.is_empty() && self.groups.is_empty()) {
            let mesh =
                |group: Group| SceneryMesh::new(shared_mesh(group.triangles), group.colour, group.name);
            let meshes = self.groups.drain(..).map(mesh).collect();
            let layer = SceneryLayer { figures: std::mem::take(&mut self.figures), meshes };
            Arc::make_mut(&mut self.whole).layers.push(layer.into());
        }
        self.whole.clone()
    }
}
