//! Godot's files: a project's values and where each is written, and the ConfigFile.
//!
//! Nothing here runs Godot. `remote::godot` does that.

mod anchor;
mod changes;
mod config_file;
mod draft;
mod engine_values;
mod facts;
mod find;
mod gather;
mod hints;
mod import;
mod known_names;
mod literal;
mod naming;
#[cfg(test)]
mod naming_tests;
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
mod typing;
mod write_back;

pub(super) use config_file::{HEADER, read, render};
pub(crate) use facts::GlobalClass;
pub(crate) use naming::{Naming, StoredNames};
pub(crate) use project::{Project, SceneNode};
pub(crate) use script::Quote;
pub(crate) use tunable::{Rank, Tunable};
pub(super) use write_back::propose;
