//! Running a Godot project as a launched game, with no change to it.
//!
//! Godot is started with the scripts in `driver/` as its main loop. They speak the protocol of any
//! launched game, but send their frames as `records`, which `frames` turns into ticks.

mod assets;
mod driver;
mod frames;
mod jumps;
mod program;
mod records;
mod shapes;
mod world;

pub(super) use driver::{Driver, script_errors};
pub(super) use frames::Frames;
pub(crate) use program::{find_program, remember_program, with_program};
