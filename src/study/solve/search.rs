//! The search over some of the knobs.
//!
//! Metrics can be stepwise or absent, so there are no gradients: the whole range is sampled evenly,
//! then ever smaller boxes around the best few points. A user's game is slow to run, so there one value
//! for one target is first sought along a line.

use super::goal::{Attempt, Goal, Moves, Shortfall};
use super::{Relation, secant};
use crate::job::Progress;
use crate::scene::SceneActor;
use rayon::prelude::*;
use std::cmp::Ordering;

const ROUNDS: u32 = 28;
const KEPT: usize = 4;
const SHRINK: f64 = 0.72;
/// The search goes on until it is within this share of the tolerance, so that an answer is not at its very edge.
pub(super) const AIM: f64 = 1.0 / 20.0;

/// A search may give up after this many rounds in a row with no gain.
const PATIENCE_ROUNDS: u32 = 4;
/// An extreme has no value to stop at, so its search goes on at least until the boxes are a hundredth of the range.
const LEAST_EXTREME_ROUNDS: u32 = 14;

/// How hard a search tries.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// It is for the answer itself, and gives up early only once it has one.
    Full,
    /// It is for a smaller answer than the one that is known, and gives up as soon as it stops gaining.
    Brief,
}

impl Effort {
    fn round_size(self, knobs: usize, round: u32) -> usize {
        let per_knob = match (self, round) {
            (Self::Full, 0) => 48,
            (Self::Brief, 0) => 24,
            (Self::Full, _) => 12,
            (Self::Brief, _) => 6,
        };
        (knobs + 1).min(24) * per_knob
    }

    /// How many points one search over this many knobs tries: at most if it is full, and at least if it is brief.
    pub fn point_count(self, knobs: usize) -> usize {
        let rounds = if self == Self::Full { ROUNDS } else { 1 + PATIENCE_ROUNDS };
        (0..rounds).map(|round| self.round_size(knobs, round)).sum()
    }
}

struct Candidate {
    /// How far through each knob's domain it is.
    shares: Vec<f64>,
    attempt: Attempt,
    shortfall: Shortfall,
    /// The square of its distance from the values that there were.
    distance: f64,
}

pub(super) struct Search<'a> {
    pub goal: &'a Goal,
    /// What comes of moving nothing.
    pub start: &'a Attempt,
    pub tolerance: f64,
    pub seed: u32,
    pub progress: &'a Progress,
}

impl Search<'_> {
    /// The best that is found by moving these knobs alone. Gives nothing once the study is cancelled.
    pub fn over(&self, knobs: &[usize], effort: Effort) -> Option<Attempt> {
        self.along_line(knobs).or_else(|| self.in_boxes(knobs, effort))
    }

    pub fn shortfall(&self, attempt: &Attempt) -> Shortfall {
        self.goal.shortfall(attempt, self.tolerance)
    }

    /// How far through its domain a knob's value is at the start, if it is within that.
    pub fn start_share(&self, knob: usize) -> Option<f64> {
        let vary = &self.goal.varies()[knob];
        Some(vary.step_of(&vary.knob.declaration.default)? / (vary.count() - 1).max(1) as f64)
    }

    fn moves_at(&self, knobs: &[usize], shares: &[f64]) -> Moves {
        knobs.iter().zip(shares).map(|(knob, share)| (*knob, self.goal.varies()[*knob].at(*share))).collect()
    }

    /// An answer by the secant method, if there is one knob and one target in one condition of a game.
    fn along_line(&self, knobs: &[usize]) -> Option<Attempt> {
        let ([knob], [demand]) = (knobs, self.goal.demands()) else { return None };
        self.goal.conditions[demand.condition].1.setup.scene.actor.game()?;
        let target = &self.goal.targets[demand.target];
        let slack = self.tolerance * AIM;
        // A bound is aimed at from just within.
        let offset = match target.relation {
            Relation::Equal => 0.0,
            Relation::AtMost => slack,
            Relation::AtLeast => -slack,
            Relation::Smallest | Relation::Largest => return None,
        };
        let miss = |attempt: &Attempt| Some(target.excess(Goal::measured(demand, attempt)?) + offset);
        let mut last = None;
        secant::find_zero((self.start_share(*knob).unwrap_or(0.5), miss(self.start)?), slack, |share| {
            miss(last.insert(self.goal.attempt(self.moves_at(knobs, &[share]), self.progress)?))
        })?;
        last.filter(|attempt| self.goal.is_met(attempt, self.tolerance))
    }

    fn in_boxes(&self, knobs: &[usize], effort: Effort) -> Option<Attempt> {
        // The round in which it last gained, and where that left it.
        let mut last_gain: Option<(u32, Shortfall)> = None;
        let mut best = Vec::<Candidate>::new();
        for round in 0..ROUNDS {
            let indices = (0..effort.round_size(knobs.len(), round)).into_par_iter();
            let tried: Option<Vec<_>> =
                indices.map(|index| self.try_point(knobs, &best, round, index)).collect();
            best.extend(tried?);
            best.sort_by(|a, b| {
                a.shortfall
                    .partial_cmp(&b.shortfall)
                    .unwrap_or(Ordering::Equal)
                    .then(a.distance.total_cmp(&b.distance))
            });
            best.truncate(KEPT);
            let Candidate { attempt, shortfall, .. } = &best[0];
            last_gain.take_if(|(_, then)| shortfall.is_well_under(*then));
            let is_stalled = round - last_gain.get_or_insert((round, *shortfall)).0 >= PATIENCE_ROUNDS;
            let may_give_up = effort == Effort::Brief || self.goal.is_met(attempt, self.tolerance);
            let is_done = match self.goal.extreme_target() {
                None => self.goal.is_met(attempt, self.tolerance * AIM) || is_stalled && may_give_up,
                Some(_) => is_stalled && may_give_up && round >= LEAST_EXTREME_ROUNDS,
            };
            if is_done {
                break;
            }
        }
        Some(best.swap_remove(0).attempt)
    }

    /// Plays one point of a round: anywhere at first, and then in a box around one of the `best`.
    fn try_point(&self, knobs: &[usize], best: &[Candidate], round: u32, index: usize) -> Option<Candidate> {
        // Half of the tries go to the very best point.
        let centre = best.get((index % (KEPT + 2)).saturating_sub(2).min(best.len().saturating_sub(1)));
        let share = |axis: usize| {
            let draw =
                f64::from(sobol_burley::sample(index as u32, axis as u32, self.seed.wrapping_add(round)));
            let offset = (draw - 0.5) * SHRINK.powi(round as i32);
            centre.map_or(draw, |centre| (centre.shares[axis] + offset).clamp(0.0, 1.0))
        };
        let shares: Vec<_> = (0..knobs.len()).map(share).collect();
        let attempt = self.goal.attempt(self.moves_at(knobs, &shares), self.progress)?;
        let away = |(knob, share): (&usize, &f64)| (share - self.start_share(*knob).unwrap_or(0.5)).powi(2);
        let distance = knobs.iter().zip(&shares).map(away).sum();
        Some(Candidate { shortfall: self.shortfall(&attempt), shares, attempt, distance })
    }
}
