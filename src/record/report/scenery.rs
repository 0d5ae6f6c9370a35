//! What stands still in a game, and its figures as a run keeps them.

use super::shapes::bounds;
use super::{ReportedFigure, RunBuilder};
use crate::record::{BodyRole, Detail, Figure, Form, Mesh, Role, RunBody};
use glam::{DQuat, Quat, Vec3};
use std::ops::Range;
use std::sync::Arc;

/// The most of each over a whole run. Every picture looks at all that there ever were.
const MAX_FIGURES: usize = 100_000;
const MAX_MESHES: usize = 10_000;
const MAX_TRIANGLES: usize = 6_000_000;

/// All that stands still in a game. What the game adds later is a further layer, so the rest is kept only once.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scenery {
    pub layers: Vec<Arc<SceneryLayer>>,
}

/// Some of what stands still, in centimetres.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct SceneryLayer {
    pub figures: Vec<ReportedFigure>,
    pub meshes: Vec<SceneryMesh>,
}

/// A part of a game's level.
#[derive(Clone, Debug)]
pub(crate) struct SceneryMesh {
    mesh: Arc<Mesh>,
    /// The box around it, which has its colour and its name.
    bounds: ReportedFigure,
}

/// Equal triangles share their mesh, which may be too large to compare.
impl PartialEq for SceneryMesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh) && self.bounds == other.bounds
    }
}

impl SceneryMesh {
    pub fn new(mesh: Arc<Mesh>, colour: Option<[u8; 3]>, name: String) -> Self {
        let (centre, size) = bounds(&mesh.triangles).unwrap_or_default();
        let mut figure = Figure::new(Form::Box, Role::Scenery, centre.into(), size.into(), DQuat::IDENTITY);
        figure.colour = colour;
        Self { mesh, bounds: ReportedFigure { figure, name } }
    }
}

/// The scenery that a run has now, and where it keeps that.
#[derive(Default)]
pub(super) struct PlacedScenery {
    pub current: Arc<Scenery>,
    /// Its places among the run's fixed figures, and among its bodies. A game that sends scenery has no others.
    figures: Range<usize>,
    bodies: Range<usize>,
    /// The triangles of all the scenery that the run has had.
    triangle_count: usize,
}

impl PlacedScenery {
    /// Whether the run has had all the scenery that it can hold.
    pub fn is_full(&self) -> bool {
        self.figures.end >= MAX_FIGURES
            || self.bodies.end >= MAX_MESHES
            || self.triangle_count >= MAX_TRIANGLES
    }
}

impl RunBuilder {
    /// A game's figure with its name as a label, and with its overlay if it is a guide.
    pub(super) fn figure(&mut self, reported: &ReportedFigure) -> Figure {
        let mut figure = reported.figure;
        if let Role::Guide(overlay, _) = &mut figure.role {
            *overlay = self.catalog.guides_overlay();
        }
        if !reported.name.is_empty() && self.recorder.detail() == Detail::Full {
            figure.name = Some(self.labels.of(&reported.name));
            self.catalog.names_overlay();
        }
        figure
    }

    /// Replaces what stands still, from the next tick on.
    pub fn set_scenery(&mut self, scenery: Arc<Scenery>) {
        let old = std::mem::replace(&mut self.scenery.current, scenery.clone());
        if Arc::ptr_eq(&old, &scenery) || self.is_full() || self.recorder.detail() != Detail::Full {
            return;
        }
        let is_same =
            |(old, new): &(&Arc<SceneryLayer>, &Arc<SceneryLayer>)| Arc::ptr_eq(old, new) || old == new;
        let mut kept = old.layers.iter().zip(&scenery.layers).take_while(is_same).count();
        if kept < old.layers.len() {
            self.remove_scenery();
            kept = 0;
        }
        for layer in &scenery.layers[kept..] {
            self.add_layer(layer);
        }
    }

    fn remove_scenery(&mut self) {
        let PlacedScenery { figures, bodies, .. } = &mut self.scenery;
        self.recorder.remove_fixed(figures.clone());
        let run = self.recorder.run_mut();
        for ticks in run.conditions.bodies[bodies.clone()].iter_mut().filter_map(|old| old.ticks.as_mut()) {
            ticks.end = run.ticks;
        }
        figures.start = figures.end;
        bodies.start = bodies.end;
    }

    fn add_layer(&mut self, SceneryLayer { figures, meshes }: &SceneryLayer) {
        let figures: Vec<_> = figures.iter().map(|figure| self.figure(figure)).collect();
        self.scenery.figures.end = self.recorder.add_fixed(figures).end;
        for SceneryMesh { mesh, bounds } in meshes {
            let body = RunBody {
                role: BodyRole::Fixed,
                position: Vec3::ZERO,
                rotation: Quat::IDENTITY,
                pieces: vec![self.figure(bounds)],
                mesh: Some(mesh.clone()),
                ticks: Some(self.run().ticks..usize::MAX),
            };
            let bodies = &mut self.recorder.run_mut().conditions.bodies;
            bodies.push(body);
            self.scenery.bodies.end = bodies.len();
            self.scenery.triangle_count += mesh.triangles.len();
        }
    }
}
