//! The follow camera in the world: turned by the player, and kept out of walls by a sweep.

use super::catalog::{self as said, Layer, Sig};
use crate::actor::Tick;
use crate::mechanics::platformer::{FollowCamera, FollowCameraTuning};
use crate::physics::{Layers, Probe, Walker};
use crate::record::{Figure, Form, Query, QueryHit, Role, Verdict};
use glam::{DQuat, DVec3};

/// The width of the box that is swept. It fits inside the body, so it never starts in a wall.
const PROBE_CM: f64 = 30.0;
/// The point that is followed, over the feet.
const CHEST_CM: f64 = 120.0;

pub(super) struct Boom {
    pub tuning: FollowCameraTuning,
    pub max_lag_cm: f64,
    camera: FollowCamera,
    yaw_deg: f64,
    /// How far in a wall has pushed it. It eases out again.
    pushed_cm: f64,
    is_blocked: bool,
}

fn chest(walker: &Walker) -> DVec3 {
    walker.feet + DVec3::Z * CHEST_CM
}

impl Boom {
    pub fn new(tuning: FollowCameraTuning, walker: &Walker, yaw_deg: f64) -> Self {
        let camera = FollowCamera::new(chest(walker).into());
        Self { tuning, max_lag_cm: 0.0, camera, yaw_deg, pushed_cm: 0.0, is_blocked: false }
    }

    /// Cuts to the body's new place.
    pub fn cut_to(&mut self, walker: &Walker) {
        (self.camera, self.pushed_cm) = (FollowCamera::new(chest(walker).into()), 0.0);
    }

    pub fn tick(&mut self, Tick { world, recorder, intent, dt_sec }: &mut Tick, walker: &Walker) {
        let from = chest(walker);
        self.yaw_deg += intent.look * self.tuning.turn_rate_deg_s * *dt_sec;
        self.camera.follow(from.into(), walker.velocity_cm_s.into(), *dt_sec, &self.tuning);
        let (focus, wanted) = (
            DVec3::from(self.camera.focus_cm()),
            DVec3::from(self.camera.eye_cm(self.yaw_deg, &self.tuning)),
        );

        // The sweep starts at the body, since a focus that lags may itself be in a wall.
        let (probe, length_cm) = (Probe::cuboid(from, DVec3::splat(PROBE_CM), 0.0), from.distance(wanted));
        let hit =
            world.sweep(&probe, wanted - from, Layers::Fixed).first().filter(|hit| hit.free_cm < length_cm);
        let free_cm = hit.map_or(length_cm, |hit| hit.free_cm.max(0.0));
        self.pushed_cm =
            (self.pushed_cm * libm::exp(-*dt_sec / self.tuning.lag_sec.abs())).max(length_cm - free_cm);
        let eye = from.move_towards(wanted, (length_cm - self.pushed_cm).max(0.0));
        if let Some(hit) = hit {
            let body = world.label_of(hit.part);
            let why = said::CAMERA_BLOCKED.with([free_cm, length_cm]).on(body);
            if !self.is_blocked {
                recorder.event(why);
            }
            recorder.query(|| Query {
                tilt: glam::Vec3::ZERO,
                overlay: Layer::Camera as u8,
                shape: Some(probe.outline()),
                from: from.as_vec3(),
                to: wanted.as_vec3(),
                hit: Some(QueryHit {
                    body,
                    point: (from.move_towards(wanted, free_cm) - hit.normal * probe.reach(hit.normal))
                        .as_vec3(),
                    normal: hit.normal.as_vec3(),
                    distance_cm: free_cm as f32,
                }),
                verdict: Verdict::Blocked,
                why,
            });
        }
        self.is_blocked = hit.is_some();

        let rotation = DQuat::from_rotation_z(self.yaw_deg.to_radians())
            * DQuat::from_rotation_y(self.tuning.pitch_deg.to_radians());
        recorder.figure(Figure::new(Form::Box, Role::Eye, eye, DVec3::new(PROBE_CM, 20.0, 16.0), rotation));
        self.max_lag_cm = self.max_lag_cm.max(focus.distance(from));
        recorder.signal(Sig::CameraLag, focus.distance(from));
        recorder.signal(Sig::CameraDistance, eye.distance(focus));
    }
}
