//! The orbiting camera, and the way between the world and the screen.

use eframe::egui::{Pos2, Rect, Vec2, pos2};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

const FIELD_OF_VIEW_RAD: f32 = 0.72;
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
    /// Whether a stored camera can be used.
    pub fn is_sound(&self) -> bool {
        self.eye().is_finite() && self.pitch_deg.abs() < 90.0 && self.distance_cm >= DISTANCE_LIMITS_CM.0
    }

    pub fn forward(&self) -> Vec3 {
        let (down, level) = self.pitch_deg.to_radians().sin_cos();
        (glam::Vec2::from_angle(self.yaw_deg.to_radians()) * level).extend(-down)
    }

    /// Its right and its up.
    fn sides(&self) -> (Vec3, Vec3) {
        let right = self.forward().cross(Vec3::Z).normalize();
        (right, right.cross(self.forward()))
    }

    pub fn eye(&self) -> Vec3 {
        Vec3::from(self.target_cm) - self.forward() * self.distance_cm
    }

    pub fn orbit(&mut self, drag: Vec2) {
        self.yaw_deg = (self.yaw_deg - drag.x * 0.35).rem_euclid(360.0);
        self.pitch_deg = (self.pitch_deg + drag.y * 0.35).clamp(-30.0, 89.0);
    }

    pub fn pan(&mut self, drag: Vec2, height: f32) {
        let (right, up) = self.sides();
        let cm_per_point = 2.0 * self.distance_cm * (FIELD_OF_VIEW_RAD / 2.0).tan() / height;
        self.target_cm = (Vec3::from(self.target_cm) + (up * drag.y - right * drag.x) * cm_per_point).into();
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance_cm = (self.distance_cm / factor).clamp(DISTANCE_LIMITS_CM.0, DISTANCE_LIMITS_CM.1);
    }

    /// Backs away until all of a box shows in a view of this width over height.
    pub fn frame(&mut self, min: Vec3, max: Vec3, aspect: f32) {
        let (half, slope, (right, up)) = ((max - min) / 2.0, (FIELD_OF_VIEW_RAD / 2.0).tan(), self.sides());
        let needed = super::solids::CORNERS.map(|corner| {
            let point = corner * 2.0 * half;
            (point.dot(right).abs() / aspect).max(point.dot(up).abs()) / slope - point.dot(self.forward())
        });
        (self.target_cm, self.distance_cm) = ((min + half).into(), needed.into_iter().fold(0.0, f32::max));
        self.zoom(0.92);
    }

    pub(super) fn lens(&self, rect: Rect) -> Lens {
        let near_cm = self.distance_cm / 100.0;
        let clip_from_view =
            directx::perspective_infinite_reverse(FIELD_OF_VIEW_RAD, rect.aspect_ratio(), near_cm);
        let view_from_world = view::look_to_mat4(self.eye(), self.forward(), Vec3::Z);
        Lens { camera: *self, clip_from_world: clip_from_view * view_from_world, near_cm, rect }
    }
}

/// A camera and the part of the screen that it fills.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub camera: Camera,
    pub clip_from_world: Mat4,
    pub rect: Rect,
    near_cm: f32,
}

impl Lens {
    fn on_screen(&self, clip: Vec4) -> Pos2 {
        let (share, centre) = (clip.xy() / clip.w / 2.0, self.rect.center());
        pos2(centre.x + share.x * self.rect.width(), centre.y - share.y * self.rect.height())
    }

    /// Nothing for a point behind the eye.
    pub fn point(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip_from_world * point.extend(1.0);
        (clip.w >= self.near_cm).then(|| self.on_screen(clip))
    }

    /// The part of a segment that is in view, or nearly.
    pub fn segment(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let [mut a, mut b] = [from, to].map(|point| self.clip_from_world * point.extend(1.0));
        let sides = [Vec4::X, -Vec4::X, Vec4::Y, -Vec4::Y].map(|side| (side + Vec4::W * 1.1, 0.0));
        for (plane, offset) in [(Vec4::W, self.near_cm)].into_iter().chain(sides) {
            let (within_a, within_b) = (plane.dot(a) - offset, plane.dot(b) - offset);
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

    /// The direction from the eye through a point of the screen.
    pub fn ray(&self, point: Pos2) -> Vec3 {
        let offset =
            (point - self.rect.center()) * 2.0 * (FIELD_OF_VIEW_RAD / 2.0).tan() / self.rect.height();
        let (right, up) = self.camera.sides();
        (self.camera.forward() + right * offset.x - up * offset.y).normalize()
    }
}
