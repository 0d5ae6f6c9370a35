//! A game's end of the live link: the editor sets its CVars and plots what it reports.
//!
//! ```
//! use feelbench::link::{CVar, Link};
//!
//! let mut link = Link::new("Hopper", 60);
//! let jump = link.declare(CVar::new("Hop.JumpSpeed", 600.0).range(0.0, 1200.0).unit("cm/s"));
//! # if false {
//! link.connect(feelbench::link::DEFAULT_ADDRESS);
//! # }
//!
//! // In every frame:
//! link.receive();
//! let speed_cm_s: f64 = link.get(jump);
//! link.signal("speed_cm_s", speed_cm_s);
//! link.end_frame();
//! # assert_eq!(speed_cm_s, 600.0);
//! ```

mod client;
mod cvar;
pub(crate) mod lines;
pub(crate) mod protocol;
mod report;
#[cfg(all(test, feature = "cli"))]
pub(crate) mod tests;
mod watch;
mod wire;

pub use client::Link;
pub use cvar::{CVar, CVarType, Handle};
pub use protocol::{Cuboid, Hit};

/// Where the editor listens unless it is told otherwise.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7463";
