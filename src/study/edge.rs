//! Where, along a sweep of one number, the scene's checks begin or cease to hold.

use super::vary::tidy;
use super::{Domain, Vary};
use crate::cvar::Kind;

/// Two neighbouring values, of which one passes and one fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Edge {
    pub below: f64,
    pub above: f64,
    pub passes_below: bool,
}

impl Edge {
    /// `passes` has each step's result, if it has been run.
    pub fn all(vary: &Vary, passes: &[Option<bool>]) -> Vec<Self> {
        let edge = |step: usize| {
            let (first, second) = (passes[step - 1]?, passes[step]?);
            let (a, b) = (vary.nth(step - 1).number()?, vary.nth(step).number()?);
            (first != second).then(|| Self {
                below: a.min(b),
                above: a.max(b),
                passes_below: first == (a < b),
            })
        };
        (1..passes.len()).filter_map(edge).collect()
    }

    /// A sweep across it in finer, round steps, unless there are none.
    pub fn narrowed(&self, vary: &Vary) -> Option<Vary> {
        let step = 10f64.powf(((self.above - self.below) / 2.0).log10().floor());
        let (bounds, least_step) = match &vary.knob.declaration.kind {
            Kind::Int(bounds) => (bounds, 1.0),
            Kind::Float(bounds) => (bounds, 1e-9 * self.above.abs().max(1.0)),
            _ => return None,
        };
        let (first, last) = (tidy(self.below / step).floor(), tidy(self.above / step).ceil());
        let [low, high] =
            [first, last].map(|count| tidy(count * step).clamp(*bounds.limits.start(), *bounds.limits.end()));
        let domain = Domain::Range { low, high, steps: (last - first) as usize + 1 };
        (step >= least_step).then(|| Vary { knob: vary.knob.clone(), domain })
    }
}
