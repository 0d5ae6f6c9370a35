//! Running a Godot project as a launched game, with no change to it.
//!
//! Godot is started with the scripts in `driver/` as its main loop. They speak the protocol of any
//! launched game, but send their frames as `records`, which `frames` turns into ticks. Each process
//! plays in a private copy of the project, which `apart` makes.

mod apart;
mod driver;
mod frames;
mod jumps;
mod program;
mod records;
mod script_errors;
mod shapes;
mod world;

pub(super) use apart::{Sandbox, UserStart};
pub(super) use driver::Driver;
pub(super) use frames::Frames;
pub(crate) use program::{find_program, remember_program, with_program};
pub(super) use script_errors::ScriptErrors;
