//! Every combination of some knobs' steps.

use super::{Experiment, Outcome};
use crate::cvar::Value;
use crate::job::Progress;
use crate::text::inert;
use rayon::prelude::*;
use std::io::Write;

/// Runs are numbered with the last knob changing fastest.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub counts: Vec<usize>,
    pub runs: usize,
}

impl Grid {
    pub fn of(experiment: &Experiment) -> Result<Self, String> {
        let counts: Vec<_> = experiment.varies.iter().map(|vary| vary.count()).collect();
        let runs = Experiment::within_limit(
            counts.iter().try_fold(1, |runs: usize, count| runs.checked_mul(*count)),
        )?;
        Ok(Self { counts, runs })
    }

    pub fn steps(&self, mut run: usize) -> Vec<usize> {
        let mut steps = self.counts.clone();
        steps.iter_mut().rev().for_each(|step| (*step, run) = (run % *step, run / *step));
        steps
    }

    pub fn run_at(&self, steps: impl IntoIterator<Item = usize>) -> usize {
        self.counts.iter().zip(steps).fold(0, |run, (count, step)| run * count + step)
    }

    pub fn point(&self, experiment: &Experiment, run: usize) -> Vec<Value> {
        experiment.varies.iter().zip(self.steps(run)).map(|(vary, step)| vary.nth(step)).collect()
    }

    /// Every eighth step before every fourth, and so on: an early picture covers the whole range.
    pub fn coarse_to_fine(&self) -> Vec<usize> {
        let mut runs: Vec<_> = (0..self.runs).collect();
        runs.sort_by_cached_key(|run| {
            std::cmp::Reverse(self.steps(*run).iter().map(|step| step.trailing_zeros()).min())
        });
        runs
    }

    /// Hands over each run in order, holding only a batch of them at a time, until all are done or
    /// the study is cancelled.
    pub fn stream<E>(
        &self,
        experiment: &Experiment,
        progress: &Progress,
        mut take: impl FnMut(Vec<(usize, Outcome)>) -> Result<(), E>,
    ) -> Result<(), E> {
        let batch = 64 * rayon::current_num_threads();
        for start in (0..self.runs).step_by(batch).take_while(|_| !progress.is_cancelled()) {
            let mut outcomes: Vec<_> = (start..self.runs.min(start + batch))
                .par_bridge()
                .filter_map(|run| Some((run, experiment.run(&self.point(experiment, run), progress)?)))
                .collect();
            outcomes.sort_by_key(|(run, _)| *run);
            take(outcomes)?;
        }
        Ok(())
    }
}

/// A sweep as CSV: the knobs, the metrics, and whether the scene's expectations held.
pub(crate) struct Table<W: Write> {
    writer: csv::Writer<W>,
    /// The indices of the metrics that have a column.
    metrics: Vec<usize>,
}

impl<W: Write> Table<W> {
    pub fn new(out: W, experiment: &Experiment, metrics: Vec<usize>) -> std::io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        let knobs = experiment.varies.iter().map(|vary| vary.knob.name());
        let names = knobs.chain(metrics.iter().map(|index| &*experiment.metrics[*index].name));
        let headings = crate::text::distinct_headings(names, &["checks_passed"]);
        writer.write_record(headings.iter().map(String::as_str).chain(["checks_passed"]))?;
        writer.flush().map(|()| Self { writer, metrics })
    }

    pub fn add(&mut self, point: &[Value], outcome: &Outcome) -> std::io::Result<()> {
        let knobs = point
            .iter()
            .map(|value| if let Value::Text(text) = value { inert(text) } else { value.to_string() });
        let metrics = self
            .metrics
            .iter()
            .map(|index| outcome.metrics[*index].map(|number| number.to_string()).unwrap_or_default());
        Ok(self
            .writer
            .write_record(knobs.chain(metrics).chain([u8::from(outcome.failures.is_empty()).to_string()]))?)
    }

    pub fn flush(&mut self) -> std::io::Result<()> {
        self.writer.flush()
    }
}
