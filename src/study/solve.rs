//! A search for values that give metrics their targets.
//!
//! Metrics can be stepwise or absent, so there are no gradients: the whole range is sampled evenly,
//! then ever smaller boxes around the best few points. A user's game is slow to run, so there one value
//! for one target is first sought along a line.

use super::{Change, Experiment, NoAnswer, Outcome, secant};
use crate::cvar::Value;
use crate::job::Progress;
use crate::record::{Expectation, ProblemKind};
use crate::scene::SceneActor;
use rayon::prelude::*;

pub(crate) const DEFAULT_TOLERANCE: f64 = 0.01;
const ROUNDS: u32 = 28;
const KEPT: usize = 4;
const SHRINK: f64 = 0.72;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    pub metric: usize,
    pub value: f64,
}

impl Target {
    /// `METRIC=VALUE`.
    pub fn parse(text: &str, experiment: &Experiment) -> Result<Self, String> {
        let (name, value) = text.rsplit_once('=').ok_or("expected METRIC=VALUE")?;
        let metric = experiment.metric_index(name)?;
        let value = value.trim().parse().ok().filter(|value: &f64| value.is_finite());
        Ok(Self { metric, value: value.ok_or("the target must be a finite number")? })
    }

    /// What an error is a share of: the target, or one unit for a target of 0.
    fn scale(&self) -> f64 {
        if self.value == 0.0 { 1.0 } else { self.value.abs() }
    }

    /// How far an outcome is from it, as a share of its scale.
    pub fn error(&self, outcome: &Outcome) -> f64 {
        let scale = self.scale();
        outcome.metrics[self.metric].map_or(1e12, |value| ((value - self.value) / scale).abs().min(1e9))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Solution {
    pub targets: Vec<Target>,
    pub before: Outcome,
    /// The closest found, among those that keep the most expectations.
    pub point: Vec<Value>,
    pub after: Outcome,
    pub is_met: bool,
}

impl Solution {
    /// Before against after: each knob, then the targets and whatever other metrics changed.
    pub fn changes(&self, experiment: &Experiment) -> (Vec<Change<Value>>, Vec<Change<f64>>) {
        let values = experiment.varies.iter().zip(&self.point).map(|(vary, after)| {
            let cvar = &vary.knob.declaration;
            Change {
                name: cvar.name.clone(),
                unit: cvar.unit.clone(),
                a: Some(cvar.default.clone()),
                b: Some(after.clone()),
            }
        });
        let is_target = |index: usize| self.targets.iter().any(|target| target.metric == index);
        let mut metrics: Vec<_> = experiment.metrics.iter().enumerate().collect();
        metrics.retain(|(index, _)| {
            is_target(*index) || self.before.metrics[*index] != self.after.metrics[*index]
        });
        metrics.sort_by_key(|(index, _)| !is_target(*index));
        let metrics = metrics.into_iter().map(|(index, metric)| Change {
            name: metric.name.to_string(),
            unit: metric.unit.to_string(),
            a: self.before.metrics[index],
            b: self.after.metrics[index],
        });
        (values.collect(), metrics.collect())
    }

    /// An expectation for each target, which holds within the default tolerance of it.
    pub fn expectations(&self, experiment: &Experiment) -> Vec<Expectation> {
        let expectation = |target: &Target| {
            let slack = DEFAULT_TOLERANCE * target.scale();
            let [min, max] =
                [target.value - slack, target.value + slack].map(|bound| Some(super::vary::tidy(bound)));
            Expectation {
                metric: Some(experiment.metrics[target.metric].name.to_string()),
                min,
                max,
                ..Expectation::default()
            }
        };
        self.targets.iter().map(expectation).collect()
    }

    pub fn verdict(&self) -> String {
        match &self.after.failures[..] {
            _ if self.is_met => "Every target is met.".into(),
            [] => "The targets were not reached. This is the closest found that passes the scene's checks."
                .into(),
            failing => {
                format!("Nothing found passes the scene's checks. The closest fails: {}.", failing.join(", "))
            }
        }
    }
}

struct Candidate {
    shares: Vec<f64>,
    outcome: Outcome,
    error: f64,
    /// How far it is from the values that there were.
    moved: f64,
}

fn round_size(knobs: usize, round: u32) -> usize {
    (knobs + 1).min(24) * if round == 0 { 48 } else { 12 }
}

/// The most that it takes; it stops once it is well within the tolerance.
pub(crate) fn run_count(knobs: usize) -> usize {
    1 + (0..ROUNDS).map(|round| round_size(knobs, round)).sum::<usize>()
}

/// A point that comes within `slack` of one target by one value, if the secant method finds it.
fn along_line(
    experiment: &Experiment,
    target: &Target,
    (share, start): (f64, &Outcome),
    slack: f64,
    progress: &Progress,
) -> Option<(Vec<Value>, Outcome)> {
    let (miss, mut last) =
        (|outcome: &Outcome| Some((outcome.metrics[target.metric]? - target.value) / target.scale()), None);
    secant::find_zero((share, miss(start)?), slack, |share| {
        let point = experiment.point_at([share]);
        let outcome = experiment.run(&point, progress)?;
        miss(&last.insert((point, outcome)).1)
    })?;
    last.filter(|(_, outcome)| outcome.failures.is_empty())
}

/// Searches for the targets. Noise would meet any target in time, so the start and the answer must repeat.
pub(crate) fn solve(
    experiment: &Experiment,
    targets: &[Target],
    tolerance: f64,
    seed: u32,
    progress: &Progress,
) -> Result<Solution, NoAnswer> {
    let start: Vec<_> = experiment.varies.iter().map(|vary| vary.knob.declaration.default.clone()).collect();
    experiment.refuse_problems(&start, &[ProblemKind::NotRepeatable, ProblemKind::ScriptError], progress)?;
    let solution =
        search(experiment, start, targets, (tolerance, seed), progress).ok_or(NoAnswer::Cancelled)?;
    experiment.refuse_problems(&solution.point, &[ProblemKind::NotRepeatable], progress)?;
    Ok(solution)
}

/// Nothing if it was cancelled.
fn search(
    experiment: &Experiment,
    start: Vec<Value>,
    targets: &[Target],
    (tolerance, seed): (f64, u32),
    progress: &Progress,
) -> Option<Solution> {
    let varies = &experiment.varies;
    let before = experiment.run(&start, progress)?;
    let meets = |outcome: &Outcome, within: f64| {
        outcome.failures.is_empty() && targets.iter().all(|target| target.error(outcome) <= within)
    };
    let start_steps: Vec<_> = varies.iter().zip(&start).map(|(vary, value)| vary.step_of(value)).collect();
    if meets(&before, tolerance / 20.0) && start_steps.iter().all(Option::is_some) {
        return Some(Solution {
            targets: targets.to_vec(),
            point: start,
            after: before.clone(),
            before,
            is_met: true,
        });
    }
    let start_shares: Vec<_> = varies
        .iter()
        .zip(start_steps)
        .map(|(vary, step)| step.map_or(0.5, |step| step / (vary.count() - 1).max(1) as f64))
        .collect();
    if let ([target], [share], Some(_)) = (targets, &start_shares[..], experiment.setup.scene.actor.game())
        && let Some((point, after)) =
            along_line(experiment, target, (*share, &before), tolerance / 20.0, progress)
    {
        return Some(Solution { targets: targets.to_vec(), before, point, after, is_met: true });
    }
    let mut best: Vec<Candidate> = Vec::new();
    for round in 0..ROUNDS {
        let attempt = |index: usize| {
            let share = |knob: usize| {
                let draw =
                    f64::from(sobol_burley::sample(index as u32, knob as u32, seed.wrapping_add(round)));
                // A third of the tries go to the very best point.
                let centre =
                    best.get((index % (KEPT + 2)).saturating_sub(2).min(best.len().saturating_sub(1)));
                centre.map_or(draw, |centre| {
                    (centre.shares[knob] + (draw - 0.5) * SHRINK.powi(round as i32)).clamp(0.0, 1.0)
                })
            };
            let shares: Vec<_> = (0..varies.len()).map(share).collect();
            let outcome = experiment.run(&experiment.point_at(shares.iter().copied()), progress)?;
            let error = targets.iter().map(|target| target.error(&outcome).powi(2)).sum();
            let moved = shares.iter().zip(&start_shares).map(|(a, b)| (a - b).powi(2)).sum();
            Some(Candidate { shares, outcome, error, moved })
        };
        let tried: Vec<_> =
            (0..round_size(varies.len(), round)).into_par_iter().map(attempt).collect::<Option<_>>()?;
        best.extend(tried);
        best.sort_by(|a, b| {
            a.outcome
                .failures
                .len()
                .cmp(&b.outcome.failures.len())
                .then(a.error.total_cmp(&b.error))
                .then(a.moved.total_cmp(&b.moved))
        });
        best.truncate(KEPT);
        if meets(&best[0].outcome, tolerance / 20.0) {
            break;
        }
    }
    let Candidate { shares, outcome, .. } = best.swap_remove(0);
    Some(Solution {
        targets: targets.to_vec(),
        before,
        point: experiment.point_at(shares),
        is_met: meets(&outcome, tolerance),
        after: outcome,
    })
}
