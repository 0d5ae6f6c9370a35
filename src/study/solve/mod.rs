//! Finding the fewest changes that give metrics their targets, in every condition at once.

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
use goal::{Attempt, Moves};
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
    let after = fewest_moves(&search).ok_or(NoAnswer::Cancelled)?;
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

/// Searches over every knob, and then takes back each move that the answer can do without. The last knob is the
/// first to be taken back. Gives nothing once the study is cancelled.
fn fewest_moves(search: &Search) -> Option<Attempt> {
    let Search { goal, start, tolerance, progress, .. } = *search;
    let all: Vec<_> = (0..goal.varies().len()).collect();
    if goal.is_met(start, tolerance) {
        return Some(start.clone());
    }
    let without = |best: &Attempt, knob: usize| -> Moves {
        best.moves.iter().filter(|(other, _)| *other != knob).cloned().collect()
    };
    let knobs_of = |moves: &Moves| -> Vec<usize> { moves.iter().map(|(knob, _)| *knob).collect() };
    // The closest miss keeps to the ranges, so a value that starts outside its own is not put back merely to get closer.
    let will_do = |fewer: &Attempt, best: &Attempt, knob: usize| {
        let [then, now] = [fewer, best].map(|attempt| goal.shortfall(attempt));
        let is_closer = then < now && search.start_share(knob).is_some();
        goal.is_met(fewer, tolerance) || !goal.is_met(best, tolerance) && (then == now || is_closer)
    };

    let mut best = search.over(&all, Effort::Full)?;
    for knob in all.iter().copied().rev() {
        let fewer = goal.attempt(without(&best, knob), progress)?;
        if will_do(&fewer, &best, knob) {
            best = fewer;
        }
    }
    // What was taken back may have stood in the search's way.
    if !goal.is_met(&best, tolerance) && (1..all.len()).contains(&best.moves.len()) {
        let again = search.over(&knobs_of(&best.moves), Effort::Full)?;
        if goal.shortfall(&again) < goal.shortfall(&best) {
            best = again;
        }
    }
    // Two values may share work that one could do alone.
    for knob in all.iter().copied().rev() {
        let others = knobs_of(&without(&best, knob));
        if (1..best.moves.len()).contains(&others.len()) {
            let fewer = search.over(&others, Effort::Brief)?;
            if will_do(&fewer, &best, knob) {
                best = fewer;
            }
        }
    }
    Some(best)
}
