//! What this package's own examples and benchmarks need. It is no part of the API, and may change
//! in any release.

#[cfg(feature = "gui")]
mod linked;
#[cfg(feature = "gui")]
mod moment;
#[cfg(feature = "gui")]
mod still;
mod ticker;
#[cfg(feature = "gui")]
mod why;
#[cfg(feature = "gui")]
mod workload;

#[cfg(feature = "gui")]
pub use still::Still;
pub use ticker::{Ticker, glb_of, read_level};
#[cfg(feature = "gui")]
pub use workload::*;
