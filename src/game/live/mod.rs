//! A game that plays itself and is tuned as it runs: the link's server, and keeping its CVars in step with ours.

mod listener;
mod server;
mod sync;

#[cfg(test)]
pub(crate) use listener::MAX_LINES_PER_SEC;
pub(crate) use server::{LinkServer, LinkState, Purpose};
pub(crate) use sync::{CVarSync, Precision, SyncStatus};
