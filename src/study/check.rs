use crate::run::Simulation;
use crate::scene::Expectation;

/// An expectation against what a run measured.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Checked {
    pub expectation: Expectation,
    pub measured: Option<f64>,
}

impl Checked {
    pub fn passed(&self) -> bool {
        self.expectation.holds_for(self.measured)
    }
}

/// The scene's own expectations, on the run so far.
pub(crate) fn checks(run: &Simulation) -> Vec<Checked> {
    let check = |expectation: &Expectation| Checked {
        expectation: expectation.clone(),
        measured: run.measure(expectation),
    };
    run.plan().scene.expect.iter().map(check).collect()
}
