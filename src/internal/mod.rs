//! What this package's own examples and benchmarks need. It is no part of the API, and may change
//! in any release.

mod linked;
mod still;
mod workload;

pub use still::Still;
pub use workload::*;
