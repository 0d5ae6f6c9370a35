//! Scene, values and tick rate in; a recording out.

pub(crate) mod built_in;
mod plan;
mod simulation;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use plan::Plan;
pub(crate) use simulation::{BuiltWorld, Measured, Simulation};

pub(crate) type Scene = crate::scene::Scene<crate::mechanics::ActorSpec>;
