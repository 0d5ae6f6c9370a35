//! A game's bodies, as a run keeps them.

use super::shapes::{Solid, bounded, bounds, decompose, shared_mesh};
use super::{Body, BodyKind, Id, Part, ReportedCamera, Shape, Space};
use crate::record::{BodyRole, Figure, Follows, Form, Label, Recorder, Role, RunBody, Tone, View};
use glam::{Affine3A, DQuat, DVec3, Vec3};
use std::collections::HashMap;

// What is past these limits is not drawn.
const MAX_BODIES: usize = 20_000;
const MAX_PIECES: usize = 100_000;
const MAX_TRIANGLES: usize = 2_000_000;
/// A body with more shapes than this is drawn as one mesh.
const MAX_SEPARATE_SHAPES: usize = 16;

/// A shape with its pose.
type Placed<'a> = (&'a Solid, Affine3A);

/// The shapes and bodies that a game has reported.
pub(super) struct World {
    pub space: Space,
    /// Whether a player has been introduced with a body, though that may have no parts.
    pub has_player_body: bool,
    pub player_parts: Vec<Part>,
    solids: HashMap<Id, Solid>,
    /// The label of each body that is there.
    labels: HashMap<Id, Label>,
    piece_count: usize,
    triangle_count: usize,
}

impl Default for World {
    fn default() -> Self {
        Self {
            space: Space::CENTIMETRES,
            has_player_body: false,
            player_parts: Vec::new(),
            solids: HashMap::new(),
            labels: HashMap::new(),
            piece_count: 0,
            triangle_count: 0,
        }
    }
}

impl World {
    fn in_cm(&self, pose: Affine3A) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(self.space.cm_per_unit)) * pose
    }

    pub fn add_shape(&mut self, id: Id, shape: Shape) {
        self.solids.insert(id, Solid::of(shape, self.space));
    }

    /// The form and the size in centimetres that a cast of a shape is drawn with.
    pub fn outline(&self, id: Id) -> Option<(Form, Vec3)> {
        let (form, size) = self.solids.get(&id)?.outline()?;
        Some((form, bounded(size * self.space.cm_per_unit)))
    }

    /// Each shape of a body that has this pose.
    fn placed<'a>(&'a self, parts: &'a [Part], pose: Affine3A) -> impl Iterator<Item = Placed<'a>> {
        parts
            .iter()
            .filter_map(move |part| Some((self.solids.get(&part.shape)?, pose * part.body_from_shape)))
    }

    /// The player's figures, lowest first. A player with no shape is a small ball.
    pub fn player_figures(&self, world_from_body: Affine3A) -> Vec<Figure> {
        let pose = self.in_cm(world_from_body);
        let placed = self.placed(&self.player_parts, pose).take(MAX_SEPARATE_SHAPES);
        let mut figures: Vec<_> = placed.flat_map(|(solid, pose)| solid.figures(pose, Role::Actor)).collect();
        figures.sort_by(|a, b| a.centre.z.total_cmp(&b.centre.z));
        if figures.is_empty() {
            let centre = decompose(pose).position.into();
            figures.push(Figure::upright(Form::Sphere, Role::Actor, centre, DVec3::splat(30.0), 0.0));
        }
        figures
    }

    /// A view that shows the first actor among some figures, and some of what is around it.
    pub fn view_of(&self, figures: &[Figure], camera: Option<ReportedCamera>) -> View {
        let of_role = |role| figures.iter().find(|figure| figure.role == role);
        let size_cm = of_role(Role::Actor).map_or(30.0, |actor| actor.size.max_element());
        if self.space.is_flat() {
            // From three times as far as half of what the game shows is high, we see a little more than it does.
            let as_game_cm = camera.map(|camera| 3.0 * camera.half_view.y * self.space.cm_per_unit);
            let distance_cm = as_game_cm.unwrap_or(size_cm * 24.0).clamp(100.0, 1e5);
            View { yaw_deg: 90.0, pitch_deg: 0.0, distance_cm, follows: Follows::Flat }
        } else if of_role(Role::Held).is_some() {
            // What it holds is what is tuned, and is seen from close by.
            let distance_cm = (size_cm * 3.5).clamp(400.0, 1e5);
            View { yaw_deg: 70.0, pitch_deg: 18.0, distance_cm, follows: Follows::Actor }
        } else {
            let distance_cm = (size_cm * 10.0).clamp(900.0, 1e5);
            View { yaw_deg: 70.0, pitch_deg: 18.0, distance_cm, follows: Follows::Actor }
        }
    }

    /// Adds a body from this tick on, unless there is no room to draw it.
    pub fn add_body(
        &mut self,
        id: Id,
        kind: BodyKind,
        body: &Body,
        recorder: &mut Recorder,
    ) -> Result<(), String> {
        self.remove_body(id, recorder);
        let pose = self.in_cm(body.world_from_body);
        let place = decompose(pose);
        // A run's poses only turn and move, so the body's scale goes into its shapes.
        let scaling = Affine3A::from_rotation_translation(place.rotation, place.position).inverse() * pose;
        let has_few_parts = body.parts.len() <= MAX_SEPARATE_SHAPES;
        let is_piece = |(solid, _): &Placed| kind == BodyKind::Area || solid.is_exact && has_few_parts;
        let (separate, meshed): (Vec<_>, Vec<_>) = self.placed(&body.parts, scaling).partition(is_piece);
        let new_triangles: usize = meshed.iter().map(|(solid, _)| solid.triangles.len()).sum();
        let run = recorder.run_mut();
        if self.triangle_count + new_triangles > MAX_TRIANGLES
            || run.conditions.bodies.len() + 2 > MAX_BODIES
            || self.piece_count + 3 * MAX_SEPARATE_SHAPES >= MAX_PIECES
        {
            return Err("the game has more shapes than can be drawn, and some are left out".into());
        }
        // A body that has a mesh is drawn by that alone.
        let triangles =
            if meshed.is_empty() { Vec::new() } else { triangles_of(separate.iter().chain(&meshed)) };
        let quiet = Role::Toned(Tone::Quiet);
        let pieces: Vec<_> = match bounds(&triangles) {
            Some((centre, size)) => {
                vec![Figure::new(Form::Box, quiet, centre.into(), size.into(), DQuat::IDENTITY)]
            }
            None => {
                let drawn = separate.iter().take(MAX_SEPARATE_SHAPES);
                drawn.flat_map(|(solid, pose)| solid.figures(*pose, quiet)).collect()
            }
        };
        self.piece_count += pieces.len();
        self.triangle_count += new_triangles;
        self.labels.insert(id, Label(run.conditions.bodies.len() as u32));
        run.conditions.bodies.push(RunBody {
            role: match kind {
                BodyKind::Fixed => BodyRole::Fixed,
                BodyKind::Moving => BodyRole::Prop,
                BodyKind::Area => BodyRole::Volume,
            },
            position: place.position,
            rotation: place.rotation,
            pieces,
            mesh: (!triangles.is_empty()).then(|| shared_mesh(triangles)),
            ticks: Some(run.ticks..usize::MAX),
        });
        Ok(())
    }

    pub fn move_body(&self, id: Id, world_from_body: Affine3A, recorder: &mut Recorder) {
        if let Some(label) = self.labels.get(&id) {
            let place = decompose(self.in_cm(world_from_body));
            recorder.scenery_pose(*label, place.position, place.rotation);
        }
    }

    pub fn remove_body(&mut self, id: Id, recorder: &mut Recorder) {
        let run = recorder.run_mut();
        if let Some(label) = self.labels.remove(&id)
            && let Some(ticks) = &mut run.conditions.bodies[label.0 as usize].ticks
        {
            ticks.end = run.ticks;
        }
    }
}

/// The triangles of some shapes, counter-clockwise from outside even where a pose mirrors them.
fn triangles_of<'a>(shapes: impl Iterator<Item = &'a Placed<'a>>) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    for (solid, pose) in shapes {
        let order = if pose.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let place = |corners: &[Vec3; 3]| order.map(|index| bounded(pose.transform_point3(corners[index])));
        triangles.extend(solid.triangles.iter().map(place));
    }
    triangles
}
