//! The signals that follow from a game's camera, and from where the player is to it.

use super::Space;
use super::shapes::{bounded, decompose};
use crate::record::{GameCamera, Projection};
use glam::{Affine3A, EulerRot, Vec2, Vec3};
use std::sync::Arc;

/// A player or a camera that moves less than this in a second is at rest.
const REST_CM_S: f32 = 0.5;

/// A camera as a game reports it, in the game's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ReportedCamera {
    /// It looks along its own Y. Its scale does not count.
    pub world_from_camera: Affine3A,
    pub projection: Projection,
    pub half_view: Vec2,
    /// The zoom of a 2D camera, and else its field of view in degrees or its size, as the game has set that.
    pub setting: f32,
    pub window_aspect: f32,
    pub in_window: [Vec2; 2],
}

#[derive(Clone, Copy)]
enum Measure {
    X,
    Y,
    Z,
    Yaw,
    Pitch,
    Roll,
    Zoom,
    FieldOfView,
    Size,
    Height,
    Lag,
    LagX,
    LagY,
    ScreenX,
    ScreenY,
}

/// Follows a game's camera from tick to tick.
pub(super) struct CameraTracker {
    space: Space,
    hz: f32,
    /// Each signal's name, in the order of [`Measure`].
    names: [Arc<str>; 15],
    /// Where the player and the camera were after the last tick.
    last_cm: Option<[Vec3; 2]>,
    /// The player's place along the camera's axes when both first stood still, and until then at first.
    rest_cm: Option<Vec3>,
    has_rested: bool,
}

impl CameraTracker {
    pub fn new(space: Space, hz: u32) -> Self {
        let names = [
            "camera_x_#",
            "camera_y_#",
            "camera_z_#",
            "camera_yaw_deg",
            "camera_pitch_deg",
            "camera_roll_deg",
            "camera_zoom",
            "camera_fov_deg",
            "camera_size_#",
            "camera_height_#",
            "camera_lag_#",
            "camera_lag_x_#",
            "camera_lag_y_#",
            "on_screen_x",
            "on_screen_y",
        ];
        let names = names.map(|name| name.replace('#', space.unit).into());
        Self { space, hz: hz as f32, names, last_cm: None, rest_cm: None, has_rested: false }
    }

    /// Takes in a tick, and adds its signals. Returns the camera as a run keeps it, if that can be looked through.
    pub fn follow(
        &mut self,
        reported: ReportedCamera,
        player: Option<Vec3>,
        signals: &mut Vec<(Arc<str>, f64)>,
    ) -> Option<GameCamera> {
        let ReportedCamera { world_from_camera, projection, half_view, setting, window_aspect, in_window } =
            reported;
        let cm_per_unit = self.space.cm_per_unit;
        let pose = decompose(world_from_camera);
        let camera = GameCamera {
            position_cm: bounded(pose.position * cm_per_unit),
            rotation: pose.rotation,
            projection,
            half_view_cm: half_view * if projection == Projection::Perspective { 1.0 } else { cm_per_unit },
            window_aspect,
            in_window,
        };
        if !camera.is_sound() {
            return None;
        }
        let mut measured = self.measure_pose(&camera, setting);
        match player {
            Some(player) => measured.extend(self.measure_player(&camera, player * cm_per_unit)),
            None => {
                *self = Self {
                    names: self.names.clone(),
                    last_cm: None,
                    rest_cm: None,
                    has_rested: false,
                    ..*self
                }
            }
        }
        let named =
            |(measure, value): (Measure, f32)| (self.names[measure as usize].clone(), f64::from(value) + 0.0);
        signals.extend(measured.into_iter().map(named));
        Some(camera)
    }

    fn measure_pose(&self, camera: &GameCamera, setting: f32) -> Vec<(Measure, f32)> {
        let position = camera.position_cm / self.space.cm_per_unit;
        let axes = [Measure::X, Measure::Y, Measure::Z].into_iter().zip(self.space.axes.directions());
        let mut measured: Vec<_> = axes.map(|(measure, axis)| (measure, position.dot(*axis))).collect();
        let [yaw_deg, pitch_deg, roll_deg] =
            <[f32; 3]>::from(camera.rotation.to_euler(EulerRot::ZXY)).map(f32::to_degrees);
        if self.space.is_flat() {
            measured.extend([(Measure::Roll, roll_deg), (Measure::Zoom, setting)]);
        } else {
            let lens = if camera.projection == Projection::Perspective {
                Measure::FieldOfView
            } else {
                Measure::Size
            };
            // A game counts its roll about the axis that points back at the viewer.
            measured.extend([
                (Measure::Yaw, yaw_deg),
                (Measure::Pitch, pitch_deg),
                (Measure::Roll, -roll_deg),
                (lens, setting),
            ]);
        }
        measured
    }

    fn measure_player(&mut self, camera: &GameCamera, player_cm: Vec3) -> Vec<(Measure, f32)> {
        let now_cm = [player_cm, camera.position_cm];
        let local_cm = camera.local_cm(player_cm);
        let is_still = |(now, before): (&Vec3, Vec3)| now.distance(before) * self.hz < REST_CM_S;
        if self.last_cm.replace(now_cm).is_some_and(|before| now_cm.iter().zip(before).all(is_still))
            && !self.has_rested
        {
            self.has_rested = true;
            self.rest_cm = None;
        }
        let lag = (local_cm - *self.rest_cm.get_or_insert(local_cm)) / self.space.cm_per_unit;
        let height_cm = camera.position_cm.z - player_cm.z;
        let mut measured = vec![
            (Measure::Height, height_cm / self.space.cm_per_unit),
            (Measure::Lag, lag.length()),
            (Measure::LagX, lag.x),
            (Measure::LagY, lag.z),
        ];
        if let Some(place) = camera.place_in_window(player_cm) {
            measured.extend([(Measure::ScreenX, place.x), (Measure::ScreenY, place.y)]);
        }
        measured
    }
}
