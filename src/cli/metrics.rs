//! The user's own metrics, given as flags.

use super::{Result, output};
use crate::record::{OwnMetric, Run};
use crate::study::Setup;

#[derive(clap::Args, Default)]
pub(super) struct MetricFlags {
    /// Add a metric of your own, such as "apex_cm=max(z_cm)-first(z_cm)"; may be repeated
    #[arg(long, value_name = "[NAME=]EXPRESSION", allow_hyphen_values = true)]
    metric: Vec<String>,
}

impl MetricFlags {
    pub fn is_given(&self) -> bool {
        !self.metric.is_empty()
    }

    /// The setup, with these metrics in its scene.
    pub fn add_to(&self, mut setup: Setup) -> Result<Setup> {
        for line in &self.metric {
            setup.add_metric(line).map_err(|cause| format!("--metric: {cause}"))?;
        }
        Ok(setup)
    }

    /// A run's own metrics, and after them those of these that it lacks.
    fn after_those_of(&self, run: &Run) -> Vec<OwnMetric> {
        let is_new =
            |line: &&String| !run.scope().metric_names().any(|name| name.eq_ignore_ascii_case(line.trim()));
        let given = self.metric.iter().filter(is_new).map(|line| OwnMetric::from_line(line));
        let stored = &run.conditions.own_metrics;
        stored.iter().cloned().chain(given.filter(|own| !stored.contains(own))).collect()
    }

    /// Works these metrics out over a run that has been made.
    pub fn measure(&self, run: &mut Run) -> Result<()> {
        if self.is_given() {
            let own = self.after_those_of(run);
            run.check_own_metrics(&own)
                .map_err(|error| format!("--metric: {}", error.pointing_into(&own)))?;
            run.set_own_metrics(own);
        }
        Ok(())
    }

    /// As [`Self::measure`], for a game's run, which a mistake must not cost: it only warns.
    pub fn measure_or_warn(&self, run: &mut Run) {
        if let Err(error) = self.measure(run) {
            output::warn(&[error]);
            let mut own = self.after_those_of(run);
            own.truncate(crate::record::expression::MAX_OWN_METRICS);
            run.set_own_metrics(own);
        }
    }
}
