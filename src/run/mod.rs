//! A plan in, a run out: scenes, values and takes, the runners that play them, and the simulation.

pub(crate) mod built_in;
mod hand;
mod object_tree;
mod pictures;
mod plan;
mod remote;
mod runner;
mod self_contained;
mod simulation;
mod simulator;
mod take;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use hand::{EndedHand, Hand, HandControls, Takeover};
pub(crate) use object_tree::{Alike, GameObject, Held, ObjectRole, ObjectTree, Property};
pub(crate) use pictures::{Likeness, Picture, PictureOrder};
pub(crate) use plan::{Plan, TimedValue};
pub(crate) use remote::{Remote, WindowKey};
pub(crate) use runner::{Pace, Played, RunError, Runner, TraceExcerpt, Viewing};
pub(crate) use simulation::Simulation;
pub(crate) use simulator::Simulator;
pub(crate) use take::{Take, released};

pub(crate) type Scene = crate::scene::Scene<crate::mechanics::ActorSpec>;
