//! A scene's metrics at several tick rates, and a game's at several frame rates too.

use super::{Domain, Experiment, Knob, Setup, Vary};
use crate::cvar::Value;
use crate::job::Progress;
use crate::record::Metric;
use crate::run::Runner;
use rayon::prelude::*;
use std::sync::Arc;

/// The rates of ticks and of frames that are compared, unless others are asked for.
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

/// An experiment over these tick rates, and then over the usual frame rates where the scene has frames.
pub(crate) fn experiment(
    runner: Arc<dyn Runner>,
    setup: Setup,
    rates_hz: &[u32],
) -> Result<Experiment, String> {
    let vary = |knob: Knob| {
        let rates = if knob.is_tick_rate() { rates_hz } else { &RATES_HZ };
        Vary { knob, domain: Domain::List(rates.iter().map(|rate| Value::Int((*rate).into())).collect()) }
    };
    let varies = Knob::of_playing(&setup)?.into_iter().filter(Knob::is_rate).map(vary).collect();
    Experiment::new(runner, setup, varies)
}

pub(crate) fn run_count(experiment: &Experiment) -> usize {
    experiment.varies.iter().map(Vary::count).sum()
}

/// The least difference that is more than rounding, in a unit: a millimetre, or a tenth of a pixel or a degree.
fn least_difference(unit: &str) -> f64 {
    match unit.split('/').next() {
        Some("cm" | "px" | "deg") => 0.1,
        _ => 0.001,
    }
}

/// A count must not differ at all, a time by more than the longest tick, or anything else by more than 2%.
pub(super) fn differs(unit: &str, values: &[Option<f64>], longest_tick_sec: f64) -> bool {
    let numbers: Vec<f64> = values.iter().copied().flatten().collect();
    let [low, high] = [f64::min, f64::max].map(|pick| numbers.iter().copied().reduce(pick).unwrap_or(0.0));
    let allowed = match unit {
        "" if numbers.iter().all(|number| number.fract() == 0.0) => 0.0,
        "s" => longest_tick_sec + 1e-6,
        _ => (ALLOWED_SHARE * low.abs().max(high.abs())).max(least_difference(unit)),
    };
    high - low > allowed || (1..values.len()).contains(&numbers.len())
}

/// Varies each rate while the other stays the scene's own. Gives nothing if it was cancelled.
pub(crate) fn report(experiment: &Experiment, progress: &Progress) -> Option<Vec<RateRow>> {
    let outcomes_over = |knob: usize| -> Option<Vec<_>> {
        let vary = &experiment.varies[knob];
        let run = |step: usize| {
            // Both are set, or the frames would follow the ticks.
            let mut point: Vec<_> =
                experiment.varies.iter().map(|own| own.knob.declaration.default.clone()).collect();
            point[knob] = vary.nth(step);
            experiment.run(&point, progress)
        };
        (0..vary.count()).into_par_iter().map(run).collect()
    };
    let outcomes: Vec<_> = (0..experiment.varies.len()).map(outcomes_over).collect::<Option<_>>()?;
    let series = |knob: usize, metric: usize| {
        let vary = experiment.varies.get(knob)?;
        let slowest_hz = (0..vary.count()).filter_map(|step| vary.nth(step).number()).reduce(f64::min)?;
        let values: Vec<_> = outcomes[knob].iter().map(|outcome| outcome.metrics[metric]).collect();
        Some(Series {
            depends_on_rate: differs(&experiment.metrics[metric].unit, &values, 1.0 / slowest_hz),
            values,
        })
    };
    let row = |metric: usize| RateRow {
        metric: experiment.metrics[metric].clone(),
        by_ticks: series(0, metric).unwrap_or_default(),
        by_frames: series(1, metric).unwrap_or_default(),
    };
    Some(experiment.listed_metrics(outcomes.iter().flatten()).into_iter().map(row).collect())
}
