//! Finding the fewest changes that give metrics their targets, in every condition at once.

mod fewest;
mod goal;
mod search;
mod secant;
mod solution;
mod target;
#[cfg(test)]
mod tests;

pub(crate) use goal::Goal;
pub(crate) use solution::Solution;
pub(crate) use target::{Relation, Target};

use super::NoAnswer;
use crate::job::Progress;
use crate::record::ProblemKind;
use goal::Moves;
use search::{Effort, Search};

pub(crate) const DEFAULT_TOLERANCE: f64 = 0.01;

/// How many runs it takes, about. It stops once it is well within the tolerance.
pub(crate) fn run_count(goal: &Goal) -> usize {
    let knobs = goal.varies().len();
    let trimming = if knobs > 1 { knobs * Effort::Brief.point_count(knobs - 1) } else { 0 };
    goal.conditions.len() * (1 + Effort::Full.point_count(knobs) + knobs + trimming)
}

/// Searches for the targets. Noise would meet any target in time, so the start and the answer must repeat.
pub(crate) fn solve(
    goal: &Goal,
    tolerance: f64,
    seed: u32,
    progress: &Progress,
) -> Result<Solution, NoAnswer> {
    refuse_problems(goal, &Moves::new(), &[ProblemKind::NotRepeatable, ProblemKind::ScriptError], progress)?;
    let before = goal.attempt(Moves::new(), progress).ok_or(NoAnswer::Cancelled)?;
    let search = Search { goal, start: &before, tolerance, seed, progress };
    let after = search.fewest_moves().ok_or(NoAnswer::Cancelled)?;
    refuse_problems(goal, &after.moves, &[ProblemKind::NotRepeatable], progress)?;
    Ok(Solution::new(goal, before, after, tolerance))
}

fn refuse_problems(
    goal: &Goal,
    moves: &Moves,
    kinds: &[ProblemKind],
    progress: &Progress,
) -> Result<(), NoAnswer> {
    let (experiments, point) = goal.moved(moves);
    experiments.iter().try_for_each(|experiment| experiment.refuse_problems(&point, kinds, progress))
}
