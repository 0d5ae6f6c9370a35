//! The car in a scene: a road, an arcade car, and the race that the watch runs in.

mod car;
mod catalog;
mod looks;
mod race;
mod road;
mod spec;

pub(crate) use spec::CarSpec;
