//! Carrying a box without letting it through walls.

#[cfg(feature = "cli")]
pub(crate) mod actor;
mod contact;
mod health;
mod heights;
mod tuning;
mod weight;
mod wobble;

pub use contact::{Touch, WallContacts, WallHit};
pub use tuning::{CarryTuning, GuardMode};
pub use wobble::Wobble;
