//! Feelbench is an editor for tuning game feel. This library is the part that a game can use:
//! presets, the rules that they tune and, with the `link` feature, the live link to the editor.
//! Depend on it with `default-features = false`.
//!
//! ```
//! use feelbench::mechanics::carry::{CarryTuning, WallContacts, WallHit, Wobble};
//!
//! let text = r#"Preset(version: 2, values: {"Carry.BounceSpin": 20})"#;
//! let tuning: CarryTuning = feelbench::Preset::parse(text)?.values().tuning();
//! let mut contacts = WallContacts::default();
//! let mut wobble = Wobble::default();
//!
//! // The game's own sweep finds the same wall on sixty ticks running.
//! let mut impacts = 0;
//! for _ in 0..60 {
//!     contacts.advance(1.0 / 60.0);
//!     wobble.advance(1.0 / 60.0, &tuning);
//!     let hit = WallHit::new(7, [-1.0, 0.0, 0.0], [600.0, 0.0, 52.0]);
//!     if contacts.hit(hit, &tuning).is_impact() {
//!         impacts += 1;
//!         wobble.strike([-1.0, 0.0], [400.0, 0.0], &tuning);
//!         assert_eq!(wobble.angle_deg(), 20.0);
//!     }
//! }
//! assert_eq!(impacts, 1);
//! # Ok::<(), feelbench::FileError>(())
//! ```

#![warn(missing_docs)]
// `eprintln!` panics if standard error is closed.
#![deny(clippy::print_stderr)]
// Smaller feature sets leave out the code that reads much of this; the full build finds what is dead.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

// Each module uses only those above it.
mod text;

#[cfg(feature = "cli")]
mod folders;

#[cfg(feature = "cli")]
mod job;

#[cfg(feature = "cli")]
mod cleanup;

#[cfg(feature = "cli")]
mod crash;

mod cvar;

#[cfg(feature = "cli")]
mod record;

mod preset;

#[cfg(feature = "cli")]
mod physics;

#[cfg(feature = "cli")]
mod scene;

#[cfg(feature = "cli")]
mod actor;

pub mod mechanics;

#[cfg(feature = "cli")]
mod run;

#[cfg(feature = "cli")]
mod study;

#[cfg(feature = "link")]
pub mod link;

#[cfg(feature = "cli")]
mod game;

#[cfg(feature = "cli")]
mod engines;

#[cfg(feature = "gui")]
mod editor;

#[cfg(feature = "gui")]
#[doc(hidden)]
pub mod gui;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal;

#[cfg(test)]
mod testing;

// The tests play the example game, which names this crate.
#[cfg(test)]
extern crate self as feelbench;

pub use cvar::{Curve, Tuning, Values};
pub use preset::Preset;
pub use text::FileError;

impl Preset {
    /// Reads a preset file, with the presets that it extends and its schema.
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, FileError> {
        mechanics::Library::new().preset(text::Source::read(path.as_ref())?)
    }

    /// Reads a preset from text, such as one embedded with `include_str!`.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        mechanics::Library::new().preset(text::Source::new("preset", text)?)
    }
}
