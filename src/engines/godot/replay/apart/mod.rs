//! Keeping each run apart from the project, from the real `user://`, and from every other run.
//!
//! At launch the project is captured as a snapshot. Each process then plays in a sandbox, a copy
//! of that with a user folder of its own. A sandbox is used again once what its last game wrote is undone.
//! No link leads from it to a real file, since a game could write through one.

mod asset;
mod import;
mod import_cache;
mod index;
mod listing;
mod mentions;
mod mirror;
mod sandbox;
mod snapshot;
mod stand_ins;
#[cfg(test)]
mod tests;
mod user_folder;

pub(super) use sandbox::Sandboxes;
