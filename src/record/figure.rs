//! The shapes that a run shows.

use super::{Label, Tone};
use glam::{DQuat, DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The shapes that can be drawn. Each fills a box of the figure's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(crate) enum Form {
    Box,
    /// Rises toward +X.
    Wedge,
    /// Stands on Z.
    Cylinder,
    Sphere,
    /// Stands on Z, and its size includes its caps. It is drawn as its [pieces](Figure::pieces).
    Capsule,
}

/// What a figure is to the viewer.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Role {
    /// The player's body. The first on a tick is what the camera follows.
    Actor,
    /// What the actor carries or controls.
    Held,
    /// Anything else that a mechanic moves.
    Toned(Tone),
    /// A surface that is driven on, made of many pieces that show no seams.
    Road,
    /// Something fixed that a mechanic adds to the scene.
    Built,
    /// Something fixed in a linked game.
    Scenery,
    /// An outline in the overlay of this index.
    Guide(u8, Tone),
    /// The actor's own camera, which looks along its X.
    Eye,
}

/// A shape in the world, in centimetres.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Figure {
    pub form: Form,
    pub role: Role,
    pub centre: Vec3,
    pub size: Vec3,
    pub alpha: f32,
    /// A plain array: a `Quat` would pad every figure to its alignment.
    rotation: [f32; 4],
    /// The red, green and blue that its game has given it, in place of its role's.
    #[serde(default)]
    pub colour: Option<[u8; 3]>,
    /// What its game calls it.
    #[serde(default)]
    pub name: Option<Label>,
}

impl Figure {
    pub fn new(form: Form, role: Role, centre: DVec3, size: DVec3, rotation: DQuat) -> Self {
        Self {
            form,
            role,
            centre: centre.as_vec3(),
            size: size.as_vec3(),
            alpha: 1.0,
            rotation: rotation.as_quat().to_array(),
            colour: None,
            name: None,
        }
    }

    pub fn upright(form: Form, role: Role, centre: DVec3, size: DVec3, yaw_deg: f64) -> Self {
        let rotation = DQuat::from_rotation_z(yaw_deg.to_radians());
        Self::new(form, role, centre, size, rotation)
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    /// The forms that it is drawn with: itself, or a capsule's two balls and the cylinder between them.
    pub fn pieces(self) -> impl Iterator<Item = Self> {
        let is_capsule = self.form == Form::Capsule;
        let width_cm = self.size.x.min(self.size.z);
        let length_cm = self.size.z - width_cm;
        let piece = move |(form, side, height_cm): (Form, f32, f32)| Self {
            form,
            centre: self.centre + self.rotation() * Vec3::Z * side * length_cm,
            size: self.size.with_z(height_cm),
            ..self
        };
        let pieces =
            [(Form::Sphere, -0.5, width_cm), (Form::Cylinder, 0.0, length_cm), (Form::Sphere, 0.5, width_cm)];
        (!is_capsule)
            .then_some(self)
            .into_iter()
            .chain(pieces.into_iter().filter(move |_| is_capsule).map(piece))
    }

    /// How far it reaches from its centre along a unit vector.
    pub fn reach_cm(&self, direction: Vec3) -> f32 {
        let local = self.rotation().inverse() * direction;
        let reach = local * self.size / 2.0;
        match self.form {
            Form::Box | Form::Wedge => reach.abs().element_sum(),
            Form::Cylinder => reach.truncate().length() + reach.z.abs(),
            Form::Sphere => reach.length(),
            Form::Capsule => {
                let reach_of =
                    |piece: Self| (piece.centre - self.centre).dot(direction) + piece.reach_cm(direction);
                self.pieces().map(reach_of).fold(0.0, f32::max)
            }
        }
    }

    /// The figure as a part of a body that stands at this pose.
    pub fn placed(mut self, position: Vec3, rotation: Quat) -> Self {
        self.centre = position + rotation * self.centre;
        self.rotation = (rotation * self.rotation()).to_array();
        self
    }
}
