//! A scene's metrics at four tick rates, and a game's at four frame rates too.

use super::{Experiment, Knob, Outcome, Setup, Vary};
use crate::cvar::Value;
use crate::job::Progress;
use crate::record::Metric;
use crate::run::Runner;
use rayon::prelude::*;
use std::sync::Arc;

/// The rates of ticks, and of frames.
pub(crate) const RATES_HZ: [u32; 4] = [30, 60, 120, 240];
/// By how much of itself a metric may differ.
const ALLOWED_SHARE: f64 = 0.02;

/// A metric over the rates of one thing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Series {
    /// One for each rate, or none where there is no such thing.
    pub values: Vec<Option<f64>>,
    pub depends_on_rate: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct RateRow {
    pub metric: Metric,
    pub by_ticks: Series,
    pub by_frames: Series,
}

/// An experiment over the tick rate, and then over the frame rate where there is one.
pub(crate) fn experiment(runner: Arc<dyn Runner>, setup: Setup) -> Result<Experiment, String> {
    let rates = Knob::of_playing(&setup)?.into_iter().filter(Knob::is_rate);
    Experiment::new(runner, setup, rates.map(Vary::whole).collect::<Result<_, _>>()?)
}

pub(crate) fn run_count(experiment: &Experiment) -> usize {
    RATES_HZ.len() * experiment.varies.len()
}

/// The least difference that is more than rounding, in a unit: a millimetre, or a tenth of a pixel or a degree.
fn least_difference(unit: &str) -> f64 {
    match unit.split('/').next() {
        Some("cm" | "px" | "deg") => 0.1,
        _ => 0.001,
    }
}

/// A count must not differ at all, a time by more than the longest tick, or anything else by more than 2%.
pub(super) fn differs(unit: &str, values: &[Option<f64>]) -> bool {
    let numbers: Vec<f64> = values.iter().copied().flatten().collect();
    let [low, high] = [f64::min, f64::max].map(|pick| numbers.iter().copied().reduce(pick).unwrap_or(0.0));
    let allowed = match unit {
        "" if numbers.iter().all(|number| number.fract() == 0.0) => 0.0,
        "s" => 1.0 / f64::from(RATES_HZ[0]) + 1e-6,
        _ => (ALLOWED_SHARE * low.abs().max(high.abs())).max(least_difference(unit)),
    };
    high - low > allowed || (1..values.len()).contains(&numbers.len())
}

/// Varies each rate while the other stays the scene's own. Gives nothing if it was cancelled.
pub(crate) fn report(experiment: &Experiment, progress: &Progress) -> Option<Vec<RateRow>> {
    let run = |index: usize| {
        let mut point: Vec<_> =
            experiment.varies.iter().map(|vary| vary.knob.declaration.default.clone()).collect();
        point[index / RATES_HZ.len()] = Value::Int(RATES_HZ[index % RATES_HZ.len()].into());
        experiment.run(&point, progress)
    };
    let outcomes: Vec<_> = (0..run_count(experiment)).into_par_iter().map(run).collect::<Option<_>>()?;
    let row = |index: usize| {
        let metric = experiment.metrics[index].clone();
        let series = |outcomes: &[Outcome]| {
            let values: Vec<_> = outcomes.iter().map(|outcome| outcome.metrics[index]).collect();
            Series { depends_on_rate: differs(&metric.unit, &values), values }
        };
        let (by_ticks, by_frames) = outcomes.split_at(RATES_HZ.len());
        RateRow { by_ticks: series(by_ticks), by_frames: series(by_frames), metric }
    };
    Some(experiment.listed_metrics(outcomes.iter()).into_iter().map(row).collect())
}
