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
//!
//! A game with this loop can also be launched and replayed, for ghosts, checks, sweeps and solving.
//!
//! ```no_run
//! # use feelbench::link::{CVar, Link};
//! # let (mut link, is_space_down, draw_and_wait) = (Link::new("Hopper", 60), || false, || ());
//! let speed = link.declare(CVar::new("Hop.RiseSpeed", 600.0));
//! while let Some(run) = link.next_run() {
//!     let mut height_cm = 0.0;
//!     while link.next_tick() {
//!         height_cm += link.control("rise", is_space_down()) * link.get(speed) / f64::from(run.hz);
//!         link.signal("height_cm", height_cm);
//!         link.end_frame();
//!         if !run.is_replay {
//!             draw_and_wait();
//!         }
//!     }
//! }
//! ```

mod client;
mod cvar;
pub(crate) mod lines;
mod notices;
pub(crate) mod protocol;
mod replay;
mod report;
mod scenery;
#[cfg(all(test, feature = "cli"))]
pub(crate) mod tests;
mod watch;
mod wire;

pub use client::Link;
pub use cvar::{CVar, CVarType, Handle};
pub use protocol::{Axes, Camera, Cuboid, Gauge, Hit, Player, Role, Shape, Unit, Verdict};
pub use replay::RunSettings;

/// Where the editor listens unless it is told otherwise.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7463";
