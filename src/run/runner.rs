//! Whatever turns a plan into a run.

use super::simulation::BuiltWorld;
use super::{Plan, Simulation};
use crate::job::Progress;
use crate::record::{Detail, Run};
use std::sync::OnceLock;

/// Why there is no run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum RunError {
    #[error("the run was cancelled")]
    Cancelled,
    #[error("{0}")]
    Failed(String),
}

/// Turns plans into runs. Checks, comparisons and studies know no more of a scene's workings than this.
pub(crate) trait Runner: Send + Sync {
    /// Plays a whole plan and measures it, unless `progress` is cancelled first. Several threads may
    /// call this at once.
    fn run(&self, plan: &Plan, detail: Detail, progress: &Progress) -> Result<Run, RunError>;

    /// As [`Self::run`], for a result that will be relied on. A runner that cannot promise the same run each
    /// time plays it twice, and gives it a problem if the two differ.
    fn run_and_repeat(&self, plan: &Plan, detail: Detail, progress: &Progress) -> Result<Run, RunError> {
        self.run(plan, detail, progress)
    }
}

/// The runner of the built-in mechanics.
#[derive(Default)]
pub(crate) struct Simulator {
    /// The first plan and its world, which is copied for each later plan with the same bodies and rate.
    first: OnceLock<(Plan, BuiltWorld)>,
}

impl Runner for Simulator {
    fn run(&self, plan: &Plan, detail: Detail, progress: &Progress) -> Result<Run, RunError> {
        let (first, world) = self.first.get_or_init(|| (plan.clone(), BuiltWorld::build(plan)));
        let is_same_world = first.hz == plan.hz && first.scene.bodies == plan.scene.bodies;
        let world = if is_same_world { world.clone() } else { BuiltWorld::build(plan) };
        let mut simulation = Simulation::on(world, plan.clone(), detail);
        simulation.play_while(|| !progress.is_cancelled());
        match simulation.is_finished() {
            true => Ok(simulation.into_run()),
            false if progress.is_cancelled() => Err(RunError::Cancelled),
            false => Err(RunError::Failed(simulation.run().describe_cap())),
        }
    }
}
