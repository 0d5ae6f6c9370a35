//! Questions asked of runs: checks and comparisons.

mod check;
mod comparison;

pub(crate) use check::{Checked, checks};
pub(crate) use comparison::{Change, Comparison, changed_values};
