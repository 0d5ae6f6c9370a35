//! A scene's metrics at four tick rates.

use super::{Experiment, Setup, Vary};
use crate::cvar::Value;
use crate::job::Progress;
use crate::record::Metric;
use crate::run::Runner;
use rayon::prelude::*;
use std::sync::Arc;

pub(crate) const RATES_HZ: [u32; 4] = [30, 60, 120, 240];

#[derive(Clone, Debug)]
pub(crate) struct RateRow {
    pub metric: Metric,
    pub values: Vec<Option<f64>>,
    pub depends_on_rate: bool,
}

pub(crate) fn experiment(runner: Arc<dyn Runner>, setup: Setup) -> Result<Experiment, String> {
    let rate = Vary::parse("hz", &setup)?;
    Experiment::new(runner, setup, vec![rate])
}

/// A count must not differ at all, a time by more than the longest tick, or anything else by more
/// than 2% and, if it has a unit, half of one.
pub(super) fn differs(unit: &str, values: &[Option<f64>]) -> bool {
    let numbers: Vec<f64> = values.iter().copied().flatten().collect();
    let [low, high] = [f64::min, f64::max].map(|pick| numbers.iter().copied().reduce(pick).unwrap_or(0.0));
    let allowed = match unit {
        "" if numbers.iter().all(|number| number.fract() == 0.0) => 0.0,
        "" => 0.02 * low.abs().max(high.abs()),
        "s" => 1.0 / f64::from(RATES_HZ[0]) + 1e-6,
        _ => (0.02 * low.abs().max(high.abs())).max(0.5),
    };
    high - low > allowed || (1..values.len()).contains(&numbers.len())
}

/// Nothing if it was cancelled.
pub(crate) fn report(experiment: &Experiment, progress: &Progress) -> Option<Vec<RateRow>> {
    let outcomes: Vec<_> = RATES_HZ
        .par_iter()
        .map(|hz| experiment.run(&[Value::Int((*hz).into())], progress))
        .collect::<Option<_>>()?;
    let row = |(index, metric): (usize, &Metric)| {
        let values: Vec<_> = outcomes.iter().map(|outcome| outcome.metrics[index]).collect();
        RateRow { metric: metric.clone(), depends_on_rate: differs(&metric.unit, &values), values }
    };
    Some(experiment.metrics.iter().enumerate().map(row).collect())
}
