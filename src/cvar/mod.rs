//! Declaring, looking up and validating CVars.

#[cfg(feature = "cli")]
mod convert;
mod curve;
mod declaration;
mod group;
mod place;
mod registry;
mod value;
mod values;

#[cfg(feature = "cli")]
pub(crate) use convert::{as_declared, infer};
pub use curve::Curve;
pub(crate) use declaration::{Bounds, Declaration, Kind};
pub use group::Tuning;
pub(crate) use group::{Typed, cvars};
#[cfg(feature = "link")]
pub(crate) use place::{SourcePlace, Spot};
pub(crate) use registry::{CVarId, Meaning, Registry};
pub(crate) use value::Value;
pub(crate) use values::Origin;
pub use values::Values;
