//! Bringing a car that is stuck against a rail back onto the road.
//!
//! ```
//! use feelbench::mechanics::drive::{CarReport, RecoveryTuning, StuckWatch, WatchState};
//!
//! let text = r#"Preset(version: 2, values: {"Recovery.WaitSec": 1.5})"#;
//! let tuning: RecoveryTuning = feelbench::Preset::parse(text)?.values().tuning();
//! let mut watch = StuckWatch::default();
//!
//! // The game fills this in on every tick.
//! let mut car = CarReport::default();
//! car.is_racing = true;
//! car.is_throttle_down = true;
//! car.touches_rail = true;
//! car.along_cm = 5200.0;
//! car.across_cm = 340.0;
//!
//! let ticks = (0..).find(|_| watch.advance(&car, 1.0 / 60.0, &tuning) == WatchState::Recover);
//! assert_eq!(ticks, Some(120), "1.5 s of waiting and 0.5 s of notice");
//! # Ok::<(), feelbench::FileError>(())
//! ```

#[cfg(feature = "cli")]
pub(crate) mod actor;
mod tuning;
mod watch;

pub(crate) use tuning::DriveTuning;
pub use tuning::RecoveryTuning;
pub use watch::{CarReport, StuckWatch, WatchState};
