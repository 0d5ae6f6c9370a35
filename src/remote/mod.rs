//! Our end of a running game: the link's server, and Unreal's Remote Control. Nothing here touches a file.

mod game_catalog;
mod listener;
mod server;
mod stream;
mod sync;
pub(crate) mod unreal;

#[cfg(test)]
pub(crate) use listener::MAX_LINES_PER_SEC;
pub(crate) use server::{GameServer, LinkState, Purpose};
pub(crate) use stream::Stream;
pub(crate) use sync::{CVarSync, MAX_CVARS, Precision, SyncStatus};
