//! The rapier world, casts, contacts and the walker.
//!
//! Everything outside this module is in centimetres and `f64`. Rapier works in metres and `f32`;
//! `units` is the one place that converts.

mod cast;
mod contacts;
mod hull;
mod mesh;
mod nearby;
mod part;
mod probe;
mod props;
mod queries;
mod rays;
mod stride;
#[cfg(test)]
mod tests;
mod units;
mod walker;
mod world;

pub(crate) use cast::{Hit, SKIN_CM};
pub(crate) use contacts::Phase;
pub(crate) use hull::Piece;
pub(crate) use mesh::{Facet, TriangleMesh};
pub(crate) use part::PartId;
pub(crate) use probe::Probe;
pub(crate) use rays::RayHit;
pub(crate) use stride::Gait;
pub(crate) use walker::{BODY_HEIGHT_CM, BODY_RADIUS_CM, Block, Load, Stop, Walker};
pub(crate) use world::{BodyId, Layers, Matter, World};

/// What a query finds: seldom more than fits without an allocation.
pub(crate) type Few<T> = smallvec::SmallVec<[T; 3]>;

/// Two heights this close count as equal.
pub(crate) const HEIGHT_TOLERANCE_CM: f64 = 0.01;

pub(crate) const GRAVITY_CM_S2: f64 = 980.0;

/// The unit vector of a yaw.
pub(crate) fn heading(yaw_deg: f64) -> glam::DVec2 {
    glam::DVec2::from_angle(yaw_deg.to_radians())
}

/// The short way from one yaw to another, within ±180.
pub(crate) fn turn_deg(from_deg: f64, to_deg: f64) -> f64 {
    180.0 - (180.0 - (to_deg - from_deg)).rem_euclid(360.0)
}
