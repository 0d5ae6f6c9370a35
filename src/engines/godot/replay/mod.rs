//! Replaying a project, with no change to it.
//!
//! Godot is started with the scripts in `driver/` as its main loop. They send each tick as `records`, which
//! `decoder` turns into reports. Each process plays in a private copy of the project, which `apart` makes.

mod apart;
mod decoder;
mod driver;
mod records;
#[cfg(test)]
mod tests;
mod variant;
mod version;

pub(super) use driver::GodotDriver;
