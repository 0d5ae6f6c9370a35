//! The orbiting camera, and the way between the world and the screen.

use crate::record::{GameCamera, Projection};
use eframe::egui::{Pos2, Rect, Vec2, pos2};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

const FIELD_OF_VIEW_RAD: f32 = 0.72;
/// How near a game's camera sees, and how far ahead of it the shadows are finest.
const GAME_NEAR_CM: f32 = 5.0;
const GAME_TARGET_CM: f32 = 1000.0;
const DISTANCE_LIMITS_CM: (f32, f32) = (20.0, 3e6);

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub(in crate::gui) struct Camera {
    pub target_cm: [f32; 3],
    /// The way that it looks.
    pub yaw_deg: f32,
    /// How far it looks down.
    pub pitch_deg: f32,
    pub distance_cm: f32,
}

impl Camera {
    /// The view from a camera in the run. `subject` is what it follows.
    pub(super) fn through(eye: &crate::record::Figure, subject: Vec3) -> Self {
        Self::looking(
            eye.centre,
            eye.rotation() * Vec3::X,
            eye.centre.distance(subject).max(DISTANCE_LIMITS_CM.0),
        )
    }

    fn looking(eye: Vec3, forward: Vec3, distance_cm: f32) -> Self {
        Self {
            target_cm: (eye + forward * distance_cm).into(),
            yaw_deg: forward.truncate().to_angle().to_degrees(),
            pitch_deg: -forward.z.clamp(-1.0, 1.0).asin().to_degrees(),
            distance_cm,
        }
    }

    /// Whether a stored camera can be used.
    pub fn is_sound(&self) -> bool {
        self.eye().is_finite() && self.pitch_deg.abs() < 90.0 && self.distance_cm >= DISTANCE_LIMITS_CM.0
    }

    pub fn forward(&self) -> Vec3 {
        let (down, level) = self.pitch_deg.to_radians().sin_cos();
        (glam::Vec2::from_angle(self.yaw_deg.to_radians()) * level).extend(-down)
    }

    /// Returns the directions that are right and up on the screen.
    pub fn sides(&self) -> (Vec3, Vec3) {
        let right = -glam::Vec2::from_angle(self.yaw_deg.to_radians()).perp().extend(0.0);
        (right, right.cross(self.forward()))
    }

    pub fn eye(&self) -> Vec3 {
        Vec3::from(self.target_cm) - self.forward() * self.distance_cm
    }

    pub fn orbit(&mut self, drag: Vec2) {
        self.yaw_deg = (self.yaw_deg - drag.x * 0.35).rem_euclid(360.0);
        self.pitch_deg = (self.pitch_deg + drag.y * 0.35).clamp(-30.0, 89.0);
    }

    /// The height of what is seen at the target.
    pub fn height_cm(&self) -> f32 {
        2.0 * self.distance_cm * (FIELD_OF_VIEW_RAD / 2.0).tan()
    }

    pub fn pan(&mut self, drag: Vec2, height: f32) {
        let (right, up) = self.sides();
        let cm_per_point = self.height_cm() / height;
        self.target_cm = (Vec3::from(self.target_cm) + (up * drag.y - right * drag.x) * cm_per_point).into();
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance_cm = (self.distance_cm / factor).clamp(DISTANCE_LIMITS_CM.0, DISTANCE_LIMITS_CM.1);
    }

    /// Backs away until all of a box shows in a view of this width over height.
    pub fn frame(&mut self, min: Vec3, max: Vec3, aspect: f32) {
        let half = (max - min) / 2.0;
        let slope = (FIELD_OF_VIEW_RAD / 2.0).tan();
        let (right, up) = self.sides();
        let needed = super::solids::CORNERS.map(|corner| {
            let point = corner * 2.0 * half;
            (point.dot(right).abs() / aspect).max(point.dot(up).abs()) / slope - point.dot(self.forward())
        });
        self.target_cm = (min + half).into();
        self.distance_cm = needed.into_iter().fold(0.0, f32::max);
        self.zoom(0.92);
    }

    pub(super) fn lens(&self, rect: Rect, projection: Projection) -> Lens {
        let near_cm = self.distance_cm / 100.0;
        let aspect = rect.aspect_ratio();
        let half_cm = self.height_cm() / 2.0;
        let (clip_from_view, least_w) = match projection {
            Projection::Perspective => {
                (directx::perspective_infinite_reverse(FIELD_OF_VIEW_RAD, aspect, near_cm), near_cm)
            }
            // Far comes before near, since depth is reversed.
            Projection::Orthographic => {
                let far_cm = 20.0 * self.distance_cm + 1e4;
                (
                    directx::orthographic(
                        -half_cm * aspect,
                        half_cm * aspect,
                        -half_cm,
                        half_cm,
                        far_cm,
                        0.0,
                    ),
                    0.0,
                )
            }
        };
        let view_from_world = view::look_to_mat4(self.eye(), self.forward(), self.sides().1);
        Lens {
            camera: *self,
            clip_from_world: clip_from_view * view_from_world,
            sides: self.sides(),
            height_cm: self.height_cm(),
            projection,
            least_w,
            rect,
        }
    }
}

/// A camera and the part of the screen that it fills.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub camera: Camera,
    pub clip_from_world: Mat4,
    pub rect: Rect,
    /// The directions that are right and up on the screen.
    pub sides: (Vec3, Vec3),
    /// The height of what is seen at the camera's target.
    height_cm: f32,
    projection: Projection,
    /// A point whose clip coordinates have a smaller W is behind the eye.
    least_w: f32,
}

impl Lens {
    /// The view through a game's own camera, where the game's window fills `window`.
    pub fn of_game(game: &GameCamera, window: Rect) -> Self {
        let [right, forward, up] = Vec3::AXES.map(|axis| game.rotation * axis);
        let [half_width, half_height] = game.half_view_cm.to_array();
        let (clip_from_view, eye, distance_cm, height_cm, least_w) = match game.projection {
            Projection::Perspective => {
                let clip = directx::perspective_infinite_reverse(
                    2.0 * half_height.atan(),
                    half_width / half_height,
                    GAME_NEAR_CM,
                );
                (clip, game.position_cm, GAME_TARGET_CM, 2.0 * half_height * GAME_TARGET_CM, GAME_NEAR_CM)
            }
            // A 2D game's camera lies in the plane of all that it sees, so the eye stands back from it.
            Projection::Orthographic => {
                let back_cm = 4.0 * half_height + 100.0;
                let clip = directx::orthographic(
                    -half_width,
                    half_width,
                    -half_height,
                    half_height,
                    20.0 * back_cm + 1e5,
                    0.0,
                );
                (clip, game.position_cm - forward * back_cm, back_cm, 2.0 * half_height, 0.0)
            }
        };
        let [start, end] = game.in_window.map(|share| window.lerp_inside(Vec2::from(share.to_array())));
        Self {
            camera: Camera::looking(eye, forward, distance_cm),
            clip_from_world: clip_from_view * view::look_to_mat4(eye, forward, up),
            rect: Rect::from_min_max(start, end),
            sides: (right, up),
            height_cm,
            projection: game.projection,
            least_w,
        }
    }

    /// Whether what is further away looks smaller.
    pub fn has_depth(&self) -> bool {
        self.projection == Projection::Perspective
    }

    fn on_screen(&self, clip: Vec4) -> Pos2 {
        let share = clip.xy() / clip.w / 2.0;
        let centre = self.rect.center();
        pos2(centre.x + share.x * self.rect.width(), centre.y - share.y * self.rect.height())
    }

    /// Returns where a point is on the screen, unless it is behind the eye.
    pub fn point(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip_from_world * point.extend(1.0);
        (clip.w >= self.least_w).then(|| self.on_screen(clip))
    }

    /// The part of a segment that is in view, or nearly.
    pub fn segment(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let [mut a, mut b] = [from, to].map(|point| self.clip_from_world * point.extend(1.0));
        let sides = [Vec4::X, -Vec4::X, Vec4::Y, -Vec4::Y].map(|side| (side + Vec4::W * 1.1, 0.0));
        for (plane, offset) in [(Vec4::W, self.least_w)].into_iter().chain(sides) {
            let within_a = plane.dot(a) - offset;
            let within_b = plane.dot(b) - offset;
            let crossing = || a.lerp(b, within_a / (within_a - within_b));
            match (within_a >= 0.0, within_b >= 0.0) {
                (false, false) => return None,
                (false, true) => a = crossing(),
                (true, false) => b = crossing(),
                (true, true) => {}
            }
        }
        Some([self.on_screen(a), self.on_screen(b)])
    }

    /// Where the line of sight to a point starts.
    pub fn eye_for(&self, point: Vec3) -> Vec3 {
        let eye = self.camera.eye();
        let forward = self.camera.forward();
        match self.projection {
            Projection::Perspective => eye,
            Projection::Orthographic => point - forward * (point - eye).dot(forward),
        }
    }

    /// The length, at this place, of one point on the screen.
    pub fn cm_per_point(&self, at: Vec3) -> f32 {
        let depth_cm = match self.projection {
            Projection::Perspective => self.camera.eye().distance(at),
            Projection::Orthographic => self.camera.distance_cm,
        };
        self.height_cm / self.rect.height() * depth_cm / self.camera.distance_cm
    }

    /// The start and the direction of the line of sight through a point of the screen.
    pub fn ray(&self, point: Pos2) -> [Vec3; 2] {
        let offset_cm = (point - self.rect.center()) * self.height_cm / self.rect.height();
        let (right, up) = self.sides;
        let through = Vec3::from(self.camera.target_cm) + right * offset_cm.x - up * offset_cm.y;
        [self.eye_for(through), (through - self.eye_for(through)).normalize()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn a_ray_through_a_point_of_the_screen_comes_back_to_it(
            yaw_deg in 0.0..360.0f32,
            pitch_deg in prop_oneof![Just(0.0f32), Just(90.0), -30.0..89.0f32],
            projection in prop::sample::select(vec![Projection::Perspective, Projection::Orthographic]),
            (x, y) in (0.0..800.0f32, 0.0..500.0f32),
        ) {
            let camera = Camera { target_cm: [300.0, -200.0, 50.0], yaw_deg, pitch_deg, distance_cm: 600.0 };
            let lens = camera.lens(Rect::from_min_max(Pos2::ZERO, pos2(800.0, 500.0)), projection);
            let [from, along] = lens.ray(pos2(x, y));
            prop_assert!(lens.point(from + along * 450.0).unwrap().distance(pos2(x, y)) < 0.05);
        }

        #[test]
        fn an_overlay_lies_where_a_games_camera_sees_it(
            angles in prop::array::uniform3(-3.0..3.0f32),
            projection in prop::sample::select(vec![Projection::Perspective, Projection::Orthographic]),
            local in prop::array::uniform3(-90.0..90.0f32),
            start_share in 0.0..0.5f32,
        ) {
            let camera = GameCamera {
                position_cm: Vec3::new(300.0, -200.0, 50.0),
                rotation: glam::Quat::from_scaled_axis(angles.into()),
                projection,
                half_view_cm: glam::vec2(0.8, 0.5) * if projection == Projection::Perspective { 1.0 } else { 200.0 },
                window_aspect: 1.6,
                in_window: [glam::Vec2::splat(start_share), glam::Vec2::ONE],
            };
            let window = Rect::from_min_max(pos2(40.0, 20.0), pos2(840.0, 520.0));
            let point = camera.position_cm + camera.rotation * (Vec3::from(local) + Vec3::Y * 200.0);
            let seen = window.lerp_inside(Vec2::from(camera.place_in_window(point).unwrap().to_array()));
            prop_assert!(Lens::of_game(&camera, window).point(point).unwrap().distance(seen) < 0.05);
        }
    }
}
