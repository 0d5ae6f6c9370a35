use glam::{DQuat, DVec3};
use rapier3d::math::{Pose, Vector};

const CM_PER_M: f64 = 100.0;

pub(super) fn to_m(cm: DVec3) -> Vector {
    (cm / CM_PER_M).as_vec3()
}

pub(super) fn to_cm(m: Vector) -> DVec3 {
    m.as_dvec3() * CM_PER_M
}

pub(super) fn length_to_m(cm: f64) -> f32 {
    (cm / CM_PER_M) as f32
}

pub(super) fn pose_m(position_cm: DVec3, rotation: DQuat) -> Pose {
    Pose::from_parts(to_m(position_cm), rotation.as_quat())
}
