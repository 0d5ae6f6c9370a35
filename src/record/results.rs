//! Measuring a run: its metrics and its checks.

use super::expression::{MetricError, Scope};
use super::file::at_most;
use super::{Checked, Expectation, Measured, OwnMetric, Problem, Run};
use serde::{Deserialize, Serialize};

/// What a run measured.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Results {
    /// The metrics that the mechanic reports. A game reports none.
    #[serde(deserialize_with = "at_most::<_, _, 1024>")]
    pub built_in: Vec<Measured>,
    /// The user's own metrics, in their order.
    #[serde(deserialize_with = "at_most::<_, _, { super::expression::MAX_OWN_METRICS }>")]
    pub own: Vec<Measured>,
    #[serde(deserialize_with = "at_most::<_, _, 1_000_000>")]
    pub checks: Vec<Checked>,
    #[serde(default, deserialize_with = "at_most::<_, _, 64>")]
    pub problems: Vec<Problem>,
    /// The CVars whose values the game's own code has replaced.
    #[serde(default, deserialize_with = "at_most::<_, _, 1024>")]
    pub overwritten: Vec<Doubt>,
    /// A digest of what a player of the game would see and the run does not record, such as its camera.
    #[serde(default)]
    pub world_digest: u64,
    /// The file that a game loaded the player from that it had longest, as its engine spells that, if it has told.
    #[serde(default)]
    pub player_home: String,
    /// The names of the CVars whose changes were found to change nothing, if that was looked into.
    #[serde(default, deserialize_with = "at_most::<_, _, 1_000_000>")]
    pub idle_cvars: Vec<String>,
    /// The CVars that were changed in mid-run, and that a game takes only as it starts.
    #[serde(default, deserialize_with = "at_most::<_, _, 1_000_000>")]
    pub start_up_only: Vec<Doubt>,
}

/// A CVar whose value does not do in a game what it seems to.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Doubt {
    pub cvar: String,
    /// What happens in its place and where, as the end of a sentence about the CVar.
    pub detail: String,
}

impl Results {
    /// The built-in metrics, then the user's own.
    pub fn metrics(&self) -> impl Iterator<Item = &Measured> + Clone {
        self.built_in.iter().chain(&self.own)
    }

    /// The problems that fail the run.
    pub fn failing_problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| !problem.is_allowed)
    }
}

impl Run {
    /// The built-in metrics, then the user's own.
    pub fn metrics(&self) -> impl Iterator<Item = &Measured> + Clone {
        self.results.metrics()
    }

    /// What fails it whatever its checks say, such as a script's error or a press that never came.
    pub fn fault(&self) -> Option<String> {
        self.results.failing_problems().next().map(ToString::to_string).or(self.vain_wait())
    }

    /// Whether all happened in the two alike, as far as a player or the user's own metrics could tell.
    pub fn is_played_like(&self, other: &Self) -> bool {
        // What the user measures may be a variable, which is no part of the hash.
        let measured = |run: &Self| -> Vec<_> {
            run.results
                .own
                .iter()
                .map(|own| own.value)
                .chain(run.results.checks.iter().map(|check| check.measured))
                .collect()
        };
        (self.hash, self.results.world_digest) == (other.hash, other.results.world_digest)
            && measured(self) == measured(other)
    }

    /// The value of the metric of this name, if it has one.
    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metrics().find(|measured| measured.metric.name == name)?.value
    }

    /// The names that an expression over this run may use.
    pub fn scope(&self) -> Scope<'_> {
        let built_in = self.results.built_in.iter().map(|measured| &measured.metric).collect();
        Scope::new(&self.catalog, built_in, &self.conditions.own_metrics)
    }

    /// The number that an expectation bounds.
    pub fn measure(&self, expectation: &Expectation) -> Option<f64> {
        match (&expectation.metric, &expectation.event) {
            (Some(text), _) => match self.metrics().find(|measured| measured.metric.name == *text) {
                Some(measured) => measured.value,
                None => self.evaluate(text),
            },
            (_, kind) => Some(self.measured_count(kind.as_ref()?, expectation.reason.as_deref()) as f64),
        }
    }

    /// Works out the user's metrics and these expectations over the ticks so far.
    pub fn update_results<'a>(&mut self, expectations: impl IntoIterator<Item = &'a Expectation>) {
        self.measure_own();
        let check = |expectation: &Expectation| Checked {
            measured: self.measure(expectation),
            expectation: expectation.clone(),
        };
        self.results.checks = expectations.into_iter().map(check).collect();
    }

    /// Replaces the user's metrics and works them out. One that names what this run lacks has no value.
    pub fn set_own_metrics(&mut self, own: Vec<OwnMetric>) {
        self.conditions.own_metrics = own;
        self.measure_own();
    }

    fn measure_own(&mut self) {
        let own = &self.conditions.own_metrics;
        self.results.built_in.retain(|measured| !own.iter().any(|own| own.takes_name(&measured.metric.name)));
        self.results.own = self.evaluate_metrics(&self.conditions.own_metrics);
    }

    /// Says what would be wrong with these as the user's metrics, leaving out those that it has already.
    pub fn check_own_metrics(&self, own: &[OwnMetric]) -> Result<(), MetricError> {
        Scope { own, ..self.scope() }
            .check_own_metrics(|metric| !self.conditions.own_metrics.contains(metric))
    }
}
