//! Our end of a running game: the link's server, Unreal's Remote Control, and the runner that launches one.

mod game_catalog;
pub(crate) mod godot;
pub(crate) mod launched;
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
