//! The runner in a scene: the parkour rules joined to rays.

mod catalog;
mod runner;
mod senses;

use crate::actor::{Actor, Blueprint, Mechanic, Stage};
use crate::scene::Field;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RunnerSpec {
    pub at: [f64; 3],
    #[serde(default)]
    pub yaw: f64,
}

impl Blueprint for RunnerSpec {
    fn mechanic(&self) -> &'static Mechanic {
        &catalog::MECHANIC
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        crate::mechanics::walk::start_fields(&mut self.at, &mut self.yaw)
    }

    fn spawn(&self, stage: Stage) -> Box<dyn Actor> {
        Box::new(runner::Runner::spawn(self, stage))
    }
}
