//! The shapes that a run shows.

use super::Tone;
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
        }
    }

    pub fn upright(form: Form, role: Role, centre: DVec3, size: DVec3, yaw_deg: f64) -> Self {
        let rotation = DQuat::from_rotation_z(yaw_deg.to_radians());
        Self::new(form, role, centre, size, rotation)
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    /// The figure as a part of a body that stands at this pose.
    pub fn placed(mut self, position: Vec3, rotation: Quat) -> Self {
        self.centre = position + rotation * self.centre;
        self.rotation = (rotation * self.rotation()).to_array();
        self
    }
}
