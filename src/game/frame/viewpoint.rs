//! The protocol's player and camera, as a report has them.

use super::shapes::{required, vector};
use crate::link::protocol::{Camera, Player};
use crate::record::Projection;
use crate::record::report::{Footing, PlayerState, ReportedCamera, Space, Step};
use glam::{Affine3A, Mat3, Vec2, Vec3};

const USUAL_FOV_DEG: f32 = 60.0;
const USUAL_ASPECT: f32 = 16.0 / 9.0;

pub(super) fn player_of(player: Player, space: Space) -> PlayerState {
    PlayerState {
        world_from_body: Affine3A::from_translation(vector(player.at, space)),
        step: if player.teleported { Step::Teleport } else { Step::Motion { frame_lag: Vec3::ZERO } },
        up: Vec3::Z,
        footing: match player.stands {
            Some(true) => Footing::Floor,
            Some(false) => Footing::Air,
            None => Footing::Free,
        },
        is_on_wall: player.on_wall,
        is_on_ceiling: false,
    }
}

/// The right, the ahead and the up of a camera that stands at a point.
fn orientation(camera: &Camera, at: Vec3, space: Space) -> Result<Mat3, String> {
    let ahead = match space.is_flat() {
        true => Vec3::Y,
        false => {
            let target = vector(required(camera.target, "target")?, space);
            (target - at).try_normalize().ok_or("its `target` is where it stands")?
        }
    };
    let up = camera.up.map_or(Vec3::Z, |up| vector(up, space));
    // One that looks straight down has no horizon, and is shown as a map is.
    let right = ahead.cross(up).try_normalize().or(ahead.cross(Vec3::Y).try_normalize()).unwrap_or(Vec3::X);
    Ok(Mat3::from_cols(right, ahead, right.cross(ahead)))
}

pub(super) fn camera_of(camera: Camera, space: Space) -> Result<ReportedCamera, String> {
    let at = vector(camera.at, space);
    let aspect = camera.aspect.unwrap_or(USUAL_ASPECT);
    let fov_deg = camera.fov_deg.unwrap_or(USUAL_FOV_DEG);
    let (projection, half_height, setting) = match camera.height {
        Some(height) => (Projection::Orthographic, height / 2.0, if space.is_flat() { 1.0 } else { height }),
        None if space.is_flat() => return Err("missing key `height`".into()),
        None => (Projection::Perspective, libm::tanf((fov_deg / 2.0).to_radians()), fov_deg),
    };
    if !((0.1..180.0).contains(&fov_deg)
        && (1e-4..1e7).contains(&half_height)
        && (0.01..100.0).contains(&aspect))
    {
        return Err("its `fov_deg`, `height` or `aspect` gives no picture".into());
    }
    Ok(ReportedCamera {
        world_from_camera: Affine3A::from_mat3_translation(orientation(&camera, at, space)?, at),
        projection,
        half_view: Vec2::new(aspect, 1.0) * half_height,
        setting,
        window_aspect: aspect,
        in_window: [Vec2::ZERO, Vec2::ONE],
    })
}
