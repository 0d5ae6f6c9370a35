//! Other engines: their projects as games to replay, and their files to import from and export to.
//!
//! Each engine is whole in a folder of its own. One whose games can be replayed gives an [`Engine`], and has a
//! line in [`ENGINES`]. One that only has files reads them into `Findings`, and writes `Exported` values.

mod command;
mod engine;
pub(crate) mod export;
mod exported;
mod file_edit;
mod findings;
mod game_ref;
mod godot;
pub(crate) mod import;
mod imported;
mod installs;
mod launch;
mod literal;
pub(crate) mod outline;
mod program;
mod project;
mod reimport;
mod scenes;
mod source;
#[cfg(test)]
mod tests;
mod transaction;
mod unity;
pub(crate) mod unreal;
pub(crate) mod write_back;

pub(crate) use engine::Engine;
pub(crate) use exported::Exported;
pub(crate) use file_edit::{DiffLine, FileEdit};
pub(crate) use game_ref::GameRef;
use godot::config_file;
pub(crate) use imported::Imported;
pub(crate) use launch::{KnownGame, LaunchSettings, LaunchedGame};
pub(crate) use literal::{is_plain_name, is_plain_text};
pub(crate) use program::{MissingProgram, Program, Programs};
pub(crate) use project::{Project, StoredNames};
pub(crate) use scenes::{files_of_scene, open_scene, read_scene};
pub(crate) use transaction::recover;
pub(crate) use write_back::{PlannedFile, WriteBack};

/// Every engine whose games a scene can name.
pub(crate) const ENGINES: &[&Engine] = &[
    &command::ENGINE,
    &godot::ENGINE,
    #[cfg(test)]
    &tests::toy::ENGINE,
];
