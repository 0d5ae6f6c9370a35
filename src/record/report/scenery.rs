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

/// All that stands still in a game, in centimetres.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scenery {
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
    /// Its places among the run's fixed figures, and among its bodies.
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
        let is_new = !Arc::ptr_eq(&scenery, &self.scenery.current) && scenery != self.scenery.current;
        if is_new && !self.is_full() && self.recorder.detail() == Detail::Full {
            let figures: Vec<_> = scenery.figures.iter().map(|figure| self.figure(figure)).collect();
            self.recorder.remove_fixed(self.scenery.figures.clone());
            self.scenery.figures = self.recorder.add_fixed(figures);
            if scenery.meshes != self.scenery.current.meshes {
                self.set_meshes(&scenery.meshes);
            }
        }
        self.scenery.current = scenery;
    }

    fn set_meshes(&mut self, meshes: &[SceneryMesh]) {
        let tick = self.run().ticks;
        let body = |SceneryMesh { mesh, bounds }: &SceneryMesh| RunBody {
            role: BodyRole::Fixed,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            pieces: vec![self.figure(bounds)],
            mesh: Some(mesh.clone()),
            ticks: Some(tick..usize::MAX),
        };
        let new: Vec<_> = meshes.iter().map(body).collect();
        let bodies = &mut self.recorder.run_mut().conditions.bodies;
        for ticks in bodies[self.scenery.bodies.clone()].iter_mut().filter_map(|old| old.ticks.as_mut()) {
            ticks.end = tick;
        }
        self.scenery.bodies = bodies.len()..bodies.len() + new.len();
        self.scenery.triangle_count += meshes.iter().map(|own| own.mesh.triangles.len()).sum::<usize>();
        bodies.extend(new);
    }
}
