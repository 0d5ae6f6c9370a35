//! A jump that is set by its height and its time, and the camera that follows it.
//!
//! ```
//! use feelbench::mechanics::platformer::{JumpAnswer, Jumper, PlatformerTuning};
//!
//! let tuning = PlatformerTuning::default();
//! let mut jumper = Jumper::default();
//! jumper.press(&tuning);
//! assert_eq!(jumper.take_answers(), [JumpAnswer::Ground]);
//!
//! // The game moves its own body by what `fly` returns, and calls `land` when that meets the ground.
//! let height_cm: f64 = (0..24).map(|_| jumper.fly(1.0 / 60.0, &tuning)).sum();
//! assert!((height_cm - tuning.jump_height_cm).abs() < 1e-6);
//! ```

#[cfg(feature = "cli")]
pub(crate) mod actor;
mod camera;
mod jumper;
mod tuning;

pub use camera::{FollowCamera, FollowCameraTuning};
pub use jumper::{JumpAnswer, Jumper};
pub use tuning::PlatformerTuning;
