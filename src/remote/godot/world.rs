//! The game's bodies, as a run keeps them.

use super::records::{BodyKind, Part, Pose, Shape};
use super::shapes::{MeshCache, Solid, bounded, bounds, parts_of};
use crate::record::{BodyRole, Figure, Form, Label, Recorder, Role, RunBody, Tone};
use crate::scene::Space;
use glam::{Affine3A, DQuat, Vec3};
use std::collections::HashMap;

/// What is past these is not drawn.
const MAX_BODIES: usize = 20_000;
const MAX_PIECES: usize = 100_000;
const MAX_TRIANGLES: usize = 2_000_000;
/// A body with more shapes than this is drawn as one mesh.
const MAX_SEPARATE_SHAPES: usize = 16;

pub(super) struct World {
    pub space: Space,
    solids: HashMap<i64, Solid>,
    /// The label of each body that is there, by its id in the game.
    labels: HashMap<i64, Label>,
    piece_count: usize,
    triangle_count: usize,
}

impl World {
    pub fn new(space: Space) -> Self {
        Self { space, solids: HashMap::new(), labels: HashMap::new(), piece_count: 0, triangle_count: 0 }
    }

    /// From the game's unit to what is drawn.
    pub fn cm_per_unit(&self) -> f32 {
        if self.space == Space::TwoD { 1.0 } else { 100.0 }
    }

    fn in_cm(&self, pose: Pose) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(self.cm_per_unit())) * pose.0
    }

    pub fn add_shape(&mut self, id: i64, shape: Shape) {
        self.solids.insert(id, Solid::of(shape, self.space));
    }

    /// The form and size in centimetres that a cast of a shape is drawn with.
    pub fn outline(&self, id: i64) -> Option<(Form, Vec3)> {
        self.solids.get(&id)?.outline().map(|(form, size)| (form, bounded(size * self.cm_per_unit())))
    }

    /// Each shape of a body at this pose, with its own pose.
    fn placed<'a>(
        &'a self,
        parts: &'a [Part],
        pose: Affine3A,
    ) -> impl Iterator<Item = (&'a Solid, Affine3A)> {
        parts
            .iter()
            .filter_map(move |(id, own)| Some((self.solids.get(id)?, pose * own.unwrap_or_default().0)))
    }

    /// The player's figures, lowest first. One with no shape is a small ball.
    pub fn player_figures(&self, parts: &[Part], pose: Pose) -> Vec<Figure> {
        let pose = self.in_cm(pose);
        let placed = self.placed(parts, pose).take(MAX_SEPARATE_SHAPES);
        let mut figures: Vec<_> = placed.flat_map(|(solid, pose)| solid.figures(pose, Role::Actor)).collect();
        figures.sort_by(|a, b| a.centre.z.total_cmp(&b.centre.z));
        let ball = || {
            Figure::upright(Form::Sphere, Role::Actor, parts_of(pose).2.into(), glam::DVec3::splat(30.0), 0.0)
        };
        if figures.is_empty() { vec![ball()] } else { figures }
    }

    /// Adds a body from this tick on. Returns false if there is no room to draw it.
    pub fn add_body(
        &mut self,
        (id, kind): (i64, BodyKind),
        (pose, parts): (Pose, &[Part]),
        meshes: &MeshCache,
        recorder: &mut Recorder,
    ) -> bool {
        self.remove_body(id, recorder);
        let pose = self.in_cm(pose);
        let (_, rotation, position) = parts_of(pose);
        // A run's poses only turn and move, so the body's scale goes into its shapes.
        let own = Affine3A::from_rotation_translation(rotation, position).inverse() * pose;
        let is_piece =
            |solid: &Solid| kind == BodyKind::Area || solid.is_exact && parts.len() <= MAX_SEPARATE_SHAPES;
        let (exact, others): (Vec<_>, Vec<_>) =
            self.placed(parts, own).partition(|(solid, _)| is_piece(solid));
        let triangle_count =
            self.triangle_count + others.iter().map(|(solid, _)| solid.triangles.len()).sum::<usize>();
        let run = recorder.run_mut();
        if triangle_count > MAX_TRIANGLES
            || run.conditions.bodies.len() + 2 > MAX_BODIES
            || self.piece_count + 3 * MAX_SEPARATE_SHAPES >= MAX_PIECES
        {
            return false;
        }
        let role = Role::Toned(Tone::Quiet);
        let mut pieces: Vec<_> = exact
            .iter()
            .take(MAX_SEPARATE_SHAPES)
            .flat_map(|(solid, pose)| solid.figures(*pose, role))
            .collect();
        let mut triangles = Vec::new();
        // A body that has a mesh is drawn by that alone.
        for (solid, pose) in exact.iter().filter(|_| !others.is_empty()).chain(&others) {
            let order = if pose.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            triangles.extend(
                solid
                    .triangles
                    .iter()
                    .map(|corners| order.map(|at| bounded(pose.transform_point3(corners[at])))),
            );
        }
        if let Some((centre, size)) = bounds(&triangles) {
            pieces = vec![Figure::new(Form::Box, role, centre.into(), size.into(), DQuat::IDENTITY)];
        }
        (self.piece_count, self.triangle_count) = (self.piece_count + pieces.len(), triangle_count);
        self.labels.insert(id, Label(run.conditions.bodies.len() as u32));
        let role = match kind {
            BodyKind::Fixed => BodyRole::Fixed,
            BodyKind::Moving => BodyRole::Prop,
            BodyKind::Area => BodyRole::Volume,
        };
        let mesh = (!triangles.is_empty()).then(|| meshes.mesh(triangles));
        run.conditions.bodies.push(RunBody {
            role,
            position,
            rotation,
            pieces,
            mesh,
            ticks: Some(run.ticks..usize::MAX),
        });
        true
    }

    pub fn move_body(&self, id: i64, pose: Pose, recorder: &mut Recorder) {
        let (_, rotation, position) = parts_of(self.in_cm(pose));
        self.labels.get(&id).into_iter().for_each(|label| recorder.scenery_pose(*label, position, rotation));
    }

    pub fn remove_body(&mut self, id: i64, recorder: &mut Recorder) {
        let run = recorder.run_mut();
        let ticks =
            self.labels.remove(&id).and_then(|label| run.conditions.bodies[label.0 as usize].ticks.as_mut());
        ticks.into_iter().for_each(|ticks| ticks.end = run.ticks);
    }
}
