//! The rapier world, casts, contacts and the walker.
//!
//! Everything outside this module is in centimetres and `f64`. Rapier works in metres and `f32`;
//! `units` is the one place that converts.

mod cast;
mod contacts;
mod gait;
mod hull;
mod lip;
mod merge;
mod mesh;
mod nearby;
mod part;
mod probe;
mod props;
mod queries;
mod rays;
mod sole;
#[cfg(test)]
mod tests;
mod units;
mod walker;
mod world;

pub(crate) use cast::{GRAZE_CM, Hit, SKIN_CM};
pub(crate) use contacts::Phase;
pub(crate) use gait::{Gait, slope_of};
pub(crate) use hull::Piece;
pub(crate) use mesh::TriangleMesh;
pub(crate) use part::PartId;
pub(crate) use probe::Probe;
pub(crate) use queries::{Hits, Support};
pub(crate) use rays::RayHit;
pub(crate) use sole::Sole;
pub(crate) use walker::{BODY_HEIGHT_CM, BODY_RADIUS_CM, Block, Hold, Load, Obstacle, Stop, Walker};
pub(crate) use world::{BodyId, Layers, Matter, World};

/// What a query finds: seldom more than fits without an allocation.
pub(crate) type Few<T> = smallvec::SmallVec<[T; 3]>;

/// Two heights this close count as equal.
pub(crate) const HEIGHT_TOLERANCE_CM: f64 = 0.01;

/// Normals that agree this well belong to one face.
pub(crate) const ONE_FACE_DOT: f64 = 0.999;

/// Faces this close are one plane, and solids this close are one.
const SEAM_CM: f64 = 0.5;

pub(crate) const GRAVITY_CM_S2: f64 = 980.0;

/// The unit vector of a yaw.
pub(crate) fn heading(yaw_deg: f64) -> glam::DVec2 {
    glam::DVec2::from_angle(yaw_deg.to_radians())
}

/// The short way from one yaw to another, within ±180.
pub(crate) fn turn_deg(from_deg: f64, to_deg: f64) -> f64 {
    let turn_deg = to_deg - from_deg;
    turn_deg - 360.0 * ((turn_deg - 180.0) / 360.0).ceil()
}
