//! Godot's files: a project's values and where each is written, and the ConfigFile.
//!
//! Nothing here runs Godot. `remote::godot` does that.

mod config_file;
mod draft;
mod engine_values;
mod gather;
mod hints;
mod literal;
mod numbers;
mod player;
mod project;
mod resource;
mod script;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod tunable;
mod write_back;

pub(super) use config_file::{HEADER, read, render};
pub(crate) use project::{Project, SceneNode};
pub(crate) use tunable::{Rank, Tunable};
pub(crate) use write_back::Stale;
