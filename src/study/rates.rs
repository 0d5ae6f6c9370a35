//! A scene's metrics at four tick rates.

use super::{Experiment, Monitor, Setup, Vary};
use crate::cvar::Value;
use crate::record::Metric;
use rayon::prelude::*;

pub(crate) const RATES_HZ: [u32; 4] = [30, 60, 120, 240];

#[derive(Clone, Debug)]
pub(crate) struct RateRow {
    pub metric: &'static Metric,
    pub values: Vec<Option<f64>>,
    pub depends_on_rate: bool,
}

pub(crate) fn experiment(setup: Setup) -> Result<Experiment, String> {
    let rate = Vary::parse("hz", &setup)?;
    Experiment::new(setup, vec![rate])
}

/// A count must not differ at all, a time by more than the longest tick, or anything else by more
/// than 2% and half a unit.
pub(super) fn differs(unit: &str, values: &[Option<f64>]) -> bool {
    let numbers: Vec<f64> = values.iter().copied().flatten().collect();
    let [low, high] = [f64::min, f64::max].map(|pick| numbers.iter().copied().reduce(pick).unwrap_or(0.0));
    let allowed = match unit {
        "" => 0.0,
        "s" => 1.0 / f64::from(RATES_HZ[0]) + 1e-6,
        _ => (0.02 * low.abs().max(high.abs())).max(0.5),
    };
    high - low > allowed || (1..values.len()).contains(&numbers.len())
}

/// Nothing if it was cancelled.
pub(crate) fn report(experiment: &Experiment, monitor: &Monitor) -> Option<Vec<RateRow>> {
    let outcomes: Vec<_> = RATES_HZ
        .par_iter()
        .map(|hz| experiment.run(&[Value::Int((*hz).into())], monitor))
        .collect::<Option<_>>()?;
    let row = |(index, metric): (usize, &'static Metric)| {
        let values: Vec<_> = outcomes.iter().map(|outcome| outcome.metrics[index]).collect();
        RateRow { metric, depends_on_rate: differs(metric.unit, &values), values }
    };
    Some(experiment.metrics().enumerate().map(row).collect())
}
