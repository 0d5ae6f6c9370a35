//! A plan in, a run out: scenes, values and takes, and the simulation that plays them.

pub(crate) mod built_in;
mod plan;
mod runner;
mod simulation;
mod take;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use plan::Plan;
pub(crate) use runner::{RunError, Runner, Simulator};
pub(crate) use simulation::Simulation;
pub(crate) use take::{Take, released};

pub(crate) type Scene = crate::scene::Scene<crate::mechanics::ActorSpec>;
