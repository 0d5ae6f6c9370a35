//! Questions asked of runs: checks, comparisons, sweeps, sensitivity and solving.

mod check;
mod comparison;
pub(crate) mod edge;
mod experiment;
mod knob;
pub(crate) mod rates;
pub(crate) mod sensitivity;
pub(crate) mod solve;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
mod vary;

pub(crate) use check::{Checked, checks};
pub(crate) use comparison::{Change, Comparison, changed_values};
pub(crate) use experiment::{Experiment, Monitor, Outcome, Setup};
pub(crate) use knob::Knob;
pub(crate) use vary::{Domain, Vary};
