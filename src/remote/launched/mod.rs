//! Replaying the user's own game: launching it, and playing plans in its processes.

mod consent;
mod difference;
mod log;
mod play;
mod pool;
mod process;
mod request;
mod runner;
mod session;

pub(crate) use consent::Consent;
pub(crate) use difference::Difference;
pub(crate) use log::GameLog;
pub(crate) use play::Played;
pub(crate) use runner::GameRunner;
