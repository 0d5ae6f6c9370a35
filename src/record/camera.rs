//! A game's own camera on one tick.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// How a camera maps the world to its picture.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Projection {
    Perspective,
    /// Things have one size at any distance.
    Orthographic,
}

/// The camera that a game draws its picture through.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct GameCamera {
    pub position_cm: Vec3,
    /// It looks along its own Y, with X to the right and Z up.
    pub rotation: Quat,
    pub projection: Projection,
    /// Half the width and half the height of what it sees: in centimetres, and in perspective from 1 cm away.
    pub half_view_cm: Vec2,
    /// The width of the game's window over its height.
    pub window_aspect: f32,
    /// The top left and the bottom right of its picture in that window, as shares of the window.
    pub in_window: [Vec2; 2],
}

impl GameCamera {
    /// A point along the camera's own axes.
    pub fn local_cm(&self, point_cm: Vec3) -> Vec3 {
        self.rotation.inverse() * (point_cm - self.position_cm)
    }

    /// Where a point is in the window, from (0, 0) at the top left to (1, 1), unless it is behind the camera.
    pub fn place_in_window(&self, point_cm: Vec3) -> Option<Vec2> {
        let local = self.local_cm(point_cm);
        let half_cm = match self.projection {
            Projection::Perspective if local.y < 0.01 => return None,
            Projection::Perspective => self.half_view_cm * local.y,
            Projection::Orthographic => self.half_view_cm,
        };
        let share = Vec2::new(local.x, -local.z) / half_cm / 2.0 + 0.5;
        let [start, end] = self.in_window;
        Some(start + (end - start) * share)
    }

    /// Whether a picture can be drawn through it.
    pub(super) fn is_sound(&self) -> bool {
        let [start, end] = self.in_window;
        let sizes = [self.half_view_cm.x, self.half_view_cm.y, end.x - start.x, end.y - start.y];
        self.position_cm.abs().cmplt(Vec3::splat(1e12)).all()
            && (self.rotation.length() - 1.0).abs() < 0.01
            && start.abs().max_element() < 100.0
            && sizes.iter().all(|size| (1e-4..1e9).contains(size))
            && (0.01..100.0).contains(&self.window_aspect)
    }
}
