//! The glTF file that a scene names as its game's level.

use crate::record::Mesh;
use crate::record::report::{Axes, Scenery, SceneryLayer, SceneryMesh};
use crate::scene::level::Level;
use glam::Vec3;
use std::sync::{Arc, OnceLock};

/// A level that is drawn around a game, if its scene names one. Clones share it.
#[derive(Clone, Default)]
pub(super) struct LevelMesh {
    read: Option<Arc<Mesh>>,
    /// It is placed once the game has named its axes.
    placed: Arc<OnceLock<Arc<SceneryLayer>>>,
}

impl LevelMesh {
    pub fn of(level: &Level) -> Self {
        Self { read: Some(level.mesh.drawn.clone()), placed: Arc::default() }
    }

    /// A game's own scenery, and the level where an engine of these axes would put it.
    pub fn added_to(&self, mut scenery: Arc<Scenery>, axes: Axes) -> Arc<Scenery> {
        let Some(read) = &self.read else { return scenery };
        let place = || {
            // Such engines import glTF with its X reversed, which is half a turn from how we draw their axes.
            let turn = |corners: &[Vec3; 3]| corners.map(|corner| corner * Vec3::new(-1.0, -1.0, 1.0));
            let mesh = match axes {
                Axes::YUpLeft => {
                    let triangles = read.triangles.iter().map(turn).collect();
                    Arc::new(Mesh { triangles, inner_edges: read.inner_edges.clone() })
                }
                _ => read.clone(),
            };
            SceneryLayer { figures: Vec::new(), meshes: vec![SceneryMesh::new(mesh, None, String::new())] }
                .into()
        };
        Arc::make_mut(&mut scenery).layers.insert(0, self.placed.get_or_init(place).clone());
        scenery
    }
}
