//! Replaying the user's own game: starting its processes, and playing plans in them.

mod attempt;
mod connection;
mod consent;
mod drawing;
mod hand;
mod log;
mod parking;
mod pool;
mod process;
mod process_tree;
mod queue;
mod request;
mod reuse;
mod runner;
mod script_errors;
mod session;
mod start;
mod tracing;
mod tuner;
mod waits;
mod watch;

pub(crate) use consent::Consent;
pub(crate) use log::{GameLog, News};
pub(crate) use process::run_to_end;
#[cfg(windows)]
pub(crate) use process_tree::CREATE_NO_WINDOW;
pub(crate) use runner::GameRunner;
pub(crate) use start::{Spawner, Timeouts};
