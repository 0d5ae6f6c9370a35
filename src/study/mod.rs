//! Questions asked of runs: comparisons, sweeps, sensitivity, solving and fitting.

mod comparison;
mod condition;
pub(crate) mod edge;
pub(crate) mod effect;
mod experiment;
pub(crate) mod fit;
mod knob;
pub(crate) mod rates;
pub(crate) mod sensitivity;
pub(crate) mod solve;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
mod vary;

pub(crate) use comparison::{Change, Comparison, Row, changed_values, metric_rows, value_rows};
pub(crate) use condition::{Condition, ConditionLists};
pub(crate) use experiment::{Experiment, NoAnswer, Outcome, Setup};
pub(crate) use knob::Knob;
pub(crate) use vary::{Domain, Vary};
