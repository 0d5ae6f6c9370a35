//! What a solution must do: the targets, and the conditions that they must hold in.

use super::{Relation, Target};
use crate::cvar::Value;
use crate::job::Progress;
use crate::run::Runner;
use crate::study::{Condition, Experiment, Outcome, Setup, Vary};
use rayon::prelude::*;
use std::sync::Arc;

/// Values for some of the knobs, each with its knob's index. The other knobs are left as each condition has them.
pub(crate) type Moves = Vec<(usize, Value)>;

/// Some targets, and one experiment over the same knobs for each condition. There is at least one condition.
#[derive(Clone)]
pub(crate) struct Goal {
    pub conditions: Vec<(Condition, Experiment)>,
    pub targets: Vec<Target>,
    /// Each target in each condition that it holds in.
    demands: Vec<Demand>,
}

/// One target in one condition, by their indices, with the index of its metric there.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    pub target: usize,
    pub condition: usize,
    pub metric: usize,
}

/// Some moves, with what came of them in each condition.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attempt {
    pub moves: Moves,
    pub outcomes: Vec<Outcome>,
}

/// How far an attempt is from the goal. Less is better, and an earlier field outweighs the later ones.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Shortfall {
    failures: usize,
    /// How often a target's metric has no value.
    without_value: usize,
    /// The sum of the squares of each target's error in its worst condition.
    error: f64,
    /// The metric that is to be smallest, in its worst condition. One that is to be largest has its sign turned.
    pub extreme: f64,
}

impl Shortfall {
    /// Whether it is less than another by enough to be worth going on for.
    pub fn is_well_under(self, other: Self) -> bool {
        match other.error {
            0.0 => self < Self { extreme: other.extreme - 1e-3 * other.extreme.abs(), ..other },
            _ => self < Self { error: other.error * 0.8, extreme: f64::MIN, ..other },
        }
    }
}

impl Attempt {
    fn failure_count(&self) -> usize {
        self.outcomes.iter().map(|outcome| outcome.failures.len()).sum()
    }
}

impl Goal {
    /// Makes the goal of some conditions, each with what plays it. The knobs are found in each by their names.
    ///
    /// It refuses a target that holds in no condition, or whose metric one of its conditions lacks.
    pub fn new(
        played: impl IntoIterator<Item = (Condition, Setup, Arc<dyn Runner>)>,
        varies: &[Vary],
        targets: Vec<Target>,
    ) -> Result<Self, String> {
        let mut conditions = Vec::new();
        for (condition, setup, runner) in played {
            if let Some(vary) = varies.iter().find(|vary| condition.fixes(&vary.knob)) {
                return Err(format!(
                    "{} tells the conditions apart, so it cannot be varied too",
                    vary.knob.name()
                ));
            }
            let experiment =
                Experiment::like(runner, setup, varies).map_err(|cause| format!("{condition}: {cause}"))?;
            conditions.push((condition, experiment));
        }
        if targets.is_empty() {
            return Err("add a target to solve for".into());
        }
        if targets.iter().filter(|target| target.relation.is_extreme()).count() > 1 {
            return Err(
                "only one metric can be as small or as large as possible; give the others bounds".into()
            );
        }
        let mut demands = Vec::new();
        for (target, Target { metric, scene, .. }) in targets.iter().enumerate() {
            let count_before = demands.len();
            for (condition, (Condition { scene, .. }, experiment)) in conditions.iter().enumerate() {
                if targets[target].holds_in(scene) {
                    let metric =
                        experiment.metric_index(metric).map_err(|cause| format!("{scene}: {cause}"))?;
                    demands.push(Demand { target, condition, metric });
                }
            }
            if demands.len() == count_before {
                let scene = scene.as_deref().unwrap_or("any scene");
                let mut solved: Vec<_> = conditions.iter().map(|(condition, _)| &*condition.scene).collect();
                solved.dedup();
                let solved = solved.join(", ");
                return Err(format!(
                    "the target on {metric} is for {scene}, which is not being solved; these are: {solved}"
                ));
            }
        }
        Ok(Self { conditions, targets, demands })
    }

    /// A copy to read results by, which runs nothing and so keeps no game's processes alive.
    pub fn without_runners(&self) -> Self {
        let mut idle = self.clone();
        for (_, experiment) in &mut idle.conditions {
            *experiment = experiment.without_runner();
        }
        idle
    }

    /// The experiment of the first condition, which gives the values that the search starts from.
    pub fn first(&self) -> &Experiment {
        &self.conditions[0].1
    }

    pub fn varies(&self) -> &[Vary] {
        &self.first().varies
    }

    pub(super) fn demands(&self) -> &[Demand] {
        &self.demands
    }

    /// Each condition's experiment over the knobs that are moved, and the point to play those at.
    pub(super) fn moved(&self, moves: &Moves) -> (Vec<Experiment>, Vec<Value>) {
        let (knobs, point): (Vec<_>, Vec<_>) = moves.iter().cloned().unzip();
        (self.conditions.iter().map(|(_, experiment)| experiment.only(&knobs)).collect(), point)
    }

    /// Plays every condition. Gives nothing once the study is cancelled.
    pub(super) fn attempt(&self, moves: Moves, progress: &Progress) -> Option<Attempt> {
        let (experiments, point) = self.moved(&moves);
        let outcomes = experiments.par_iter().map(|experiment| experiment.run(&point, progress));
        Some(Attempt { moves, outcomes: outcomes.collect::<Option<_>>()? })
    }

    pub(super) fn measured(demand: &Demand, attempt: &Attempt) -> Option<f64> {
        attempt.outcomes[demand.condition].metrics[demand.metric]
    }

    /// The target that is to be as small or as large as possible, if there is one.
    pub(super) fn extreme_target(&self) -> Option<&Target> {
        self.targets.iter().find(|target| target.relation.is_extreme())
    }

    /// That target's metric in its worst condition, with its sign turned if it is to be large.
    pub(super) fn extreme(&self, attempt: &Attempt) -> Option<f64> {
        let signed = |demand: &Demand| match self.targets[demand.target].relation {
            Relation::Smallest => Self::measured(demand, attempt),
            Relation::Largest => Some(-Self::measured(demand, attempt)?),
            _ => None,
        };
        self.demands.iter().filter_map(signed).reduce(f64::max)
    }

    pub(super) fn shortfall(&self, attempt: &Attempt, tolerance: f64) -> Shortfall {
        let error = |demand: &Demand| {
            let (target, measured) = (&self.targets[demand.target], Self::measured(demand, attempt)?);
            // A target is never hit exactly, and the extreme must have its say among those that meet it.
            let will_do = self.extreme_target().is_some() && target.is_met(Some(measured), tolerance);
            Some(if will_do { 0.0 } else { target.error(measured) })
        };
        let by_target = self.demands.chunk_by(|a, b| a.target == b.target);
        Shortfall {
            failures: attempt.failure_count(),
            without_value: self.demands.iter().filter(|demand| error(demand).is_none()).count(),
            error: by_target
                .map(|demands| demands.iter().filter_map(error).fold(0.0, f64::max).powi(2))
                .sum(),
            extreme: self.extreme(attempt).unwrap_or(0.0),
        }
    }

    /// The targets that an attempt misses, each in each condition that it misses it in.
    pub(super) fn missed(&self, attempt: &Attempt, tolerance: f64) -> impl Iterator<Item = &Demand> {
        self.demands.iter().filter(move |demand| {
            !self.targets[demand.target].is_met(Self::measured(demand, attempt), tolerance)
        })
    }

    /// Whether every target is met and every check passes, in every condition.
    pub(super) fn is_met(&self, attempt: &Attempt, tolerance: f64) -> bool {
        attempt.failure_count() == 0 && self.missed(attempt, tolerance).next().is_none()
    }
}
