//! Replaying a project, with no change to it.
//!
//! Godot is started with the scripts in `driver/`. They send each tick as `records`, which
//! `decoder` turns into reports. Each process plays in a private copy of the project, which `apart` makes.

mod actions;
mod apart;
mod decoder;
mod driver;
mod hindsight;
mod live;
mod object_tree;
mod played;
mod records;
mod redirects;
mod scripts;
#[cfg(test)]
mod tests;
mod told;
mod trace;
mod unasked;
mod variant;
mod version;
mod watched;

pub(super) use driver::GodotDriver;
