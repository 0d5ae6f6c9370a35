//! Sobol indices: the share of a metric's variance that each knob causes, alone and in all.
//!
//! Two scrambled Sobol samples, A and B, are run, and for each knob A again with that knob's values
//! from B. First order is Saltelli's 2010 estimator, and total is Jansen's.

use super::{Experiment, NoAnswer};
use crate::job::Progress;
use crate::record::ProblemKind;
use rayon::prelude::*;
use std::ops::RangeInclusive;

/// The sequence has no more points than this.
pub(crate) const SAMPLE_LIMITS: RangeInclusive<usize> = 8..=65_536;
const RESAMPLES: usize = 200;

/// With its 95% interval, by bootstrap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub interval: [f64; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Influence {
    pub knob: usize,
    /// First order, then total. Absent if too few runs gave the metric a value.
    pub indices: Option<[Estimate; 2]>,
    /// Whether changing it ever changed the metric, or whether the metric has a value.
    pub has_effect: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ranking {
    /// The greatest total first.
    pub influences: Vec<Influence>,
    pub runs: usize,
    pub runs_without_value: usize,
}

pub(crate) fn run_count(knobs: usize, samples: usize) -> Result<usize, String> {
    if !SAMPLE_LIMITS.contains(&samples) {
        return Err(format!("the samples must be from {} to {}", SAMPLE_LIMITS.start(), SAMPLE_LIMITS.end()));
    }
    Experiment::within_limit(samples.checked_mul(knobs + 2))
}

/// Ranks the knobs. Noise would pass for their effect, so the middle and the ends of their ranges must repeat.
pub(crate) fn rank(
    experiment: &Experiment,
    metric: usize,
    samples: usize,
    seed: u32,
    progress: &Progress,
) -> Result<Ranking, NoAnswer> {
    for share in [0.5, 0.0, 1.0] {
        let point = experiment.point_at(std::iter::repeat(share));
        experiment.refuse_problems(&point, &[ProblemKind::NotRepeatable], progress)?;
    }
    let measure =
        |shares: Vec<f64>| Some(experiment.run(&experiment.point_at(shares), progress)?.metrics[metric]);
    rank_function(experiment.varies.len(), samples, seed, measure).ok_or(NoAnswer::Cancelled)
}

pub(super) fn rank_function(
    knobs: usize,
    samples: usize,
    seed: u32,
    measure: impl Fn(Vec<f64>) -> Option<Option<f64>> + Sync,
) -> Option<Ranking> {
    // Each row is A, B, then A with each knob from B.
    let run = |index: usize| {
        let (sample, column) = (index / (knobs + 2), index % (knobs + 2));
        let dimension = |knob: usize| if column == 1 || column == knob + 2 { knobs + knob } else { knob };
        measure(
            (0..knobs)
                .map(|knob| sobol_burley::sample(sample as u32, dimension(knob) as u32, seed).into())
                .collect(),
        )
    };
    let results: Vec<_> = (0..samples * (knobs + 2)).into_par_iter().map(run).collect::<Option<_>>()?;
    let influence = |knob: usize| {
        let rows = results.chunks(knobs + 2).map(|row| [row[0], row[1], row[knob + 2]]);
        let has_effect = rows.clone().any(|[a, _, mixed]| a != mixed);
        let whole: Vec<_> = rows.filter_map(|[a, b, mixed]| Some([a?, b?, mixed?])).collect();
        Influence { knob, has_effect, indices: (whole.len() >= 4).then(|| bootstrap(&whole, seed)) }
    };
    let mut influences: Vec<_> = (0..knobs).into_par_iter().map(influence).collect();
    let total = |influence: &Influence| influence.indices.map_or(0.0, |[_, total]| total.value);
    influences.sort_by(|a, b| total(b).total_cmp(&total(a)).then(b.has_effect.cmp(&a.has_effect)));
    Some(Ranking {
        influences,
        runs: results.len(),
        runs_without_value: results.iter().filter(|value| value.is_none()).count(),
    })
}

fn estimate(rows: &[[f64; 3]]) -> [f64; 2] {
    let mean_of = |term: &dyn Fn(&[f64; 3]) -> f64| rows.iter().map(term).sum::<f64>() / rows.len() as f64;
    let mean = mean_of(&|[a, b, _]| a.midpoint(*b));
    let variance = mean_of(&|[a, b, _]| (a - mean).powi(2).midpoint((b - mean).powi(2)));
    let parts = [
        mean_of(&|[a, b, mixed]| (b - mean) * (mixed - a)),
        mean_of(&|[a, _, mixed]| (a - mixed).powi(2) / 2.0),
    ];
    // The true shares are in this order, so what the estimates stray outside it is noise.
    let [first, total] =
        parts.map(|part| if variance > 1e-24 { (part / variance).clamp(0.0, 1.0) + 0.0 } else { 0.0 });
    [first.min(total), total]
}

fn bootstrap(rows: &[[f64; 3]], seed: u32) -> [Estimate; 2] {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut resample =
        || estimate(&rows.iter().map(|_| rows[random.u32(..rows.len() as u32) as usize]).collect::<Vec<_>>());
    let (mut again, values): (Vec<_>, _) = ((0..RESAMPLES).map(|_| resample()).collect(), estimate(rows));
    [0, 1].map(|order| {
        again.sort_by(|a, b| a[order].total_cmp(&b[order]));
        Estimate {
            value: values[order],
            interval: [RESAMPLES / 40, RESAMPLES - 1 - RESAMPLES / 40].map(|rank| again[rank][order]),
        }
    })
}
