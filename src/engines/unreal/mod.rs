//! Unreal: its C++, ini files and dumps, and a running game's Remote Control.

mod bases;
pub(super) mod cpp;
pub(super) mod dump;
mod ini;
pub(super) mod ini_import;
mod ini_update;
pub(super) mod project;
mod property_write_back;
pub(crate) mod remote_control;
mod render;
mod sections;
mod write_back;

pub(super) use property_write_back::{is_set_in_cpp, left_to_cpp};
pub(super) use render::{command_warnings, ini_warnings, render_commands, render_ini};
pub(super) use write_back::propose;
