//! Replaying the user's own game: launching it, and playing plans in its processes.

mod consent;
mod difference;
mod known_game;
mod log;
mod play;
mod pool;
mod process;
mod request;
mod runner;
mod session;
mod start;

pub(crate) use consent::Consent;
pub(crate) use difference::Difference;
pub(crate) use known_game::KnownGame;
pub(super) use log::lock;
pub(crate) use log::{GameLog, News};
pub(crate) use play::Played;
pub(super) use process::run_to_end;
pub(crate) use runner::GameRunner;
pub(super) use start::Mode;
pub(crate) use start::read_project;
