//! What must stay true of a run.

use super::Better;
use super::expression::spelled;
use crate::text::rounded;

/// Bounds on a metric or an expression, or on the count of events of a kind and reason.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expectation {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metric: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
}

impl Expectation {
    /// Whether a measured number is within the bounds. No value at all fails any bound.
    pub fn holds_for(&self, measured: Option<f64>) -> bool {
        // Sums of floats land a hair off a bound that they meet exactly.
        const SLACK: f64 = 1e-9;
        measured.is_some_and(|value| {
            self.min.is_none_or(|min| value >= min - SLACK) && self.max.is_none_or(|max| value <= max + SLACK)
        })
    }

    /// The same subject, with round bounds that `measured` meets and that a worse value would not.
    pub fn around(self, measured: f64, better: Better) -> Self {
        // Counts are exact. Anything else gets 2%, and is rounded outward to a tenth.
        let slack = if measured.fract() == 0.0 { 0.0 } else { 0.02 * measured.abs() };
        let min = (better != Better::Lower).then(|| ((measured - slack) * 10.0).floor() / 10.0);
        let max = (better != Better::Higher).then(|| ((measured + slack) * 10.0).ceil() / 10.0);
        Self { min, max, ..self }
    }

    /// What is bounded, as an expression.
    pub fn expression(&self) -> String {
        let names: Vec<_> = self.event.iter().chain(&self.reason).map(|name| spelled(name)).collect();
        self.metric.clone().unwrap_or_else(|| format!("count({})", names.join(", ")))
    }

    /// What is bounded, in words.
    pub fn subject(&self) -> String {
        match (&self.metric, &self.event, &self.reason) {
            (Some(metric), ..) => metric.clone(),
            (_, Some(kind), Some(reason)) => format!("{kind} ({reason}) events"),
            (_, kind, _) => format!("{} events", kind.as_deref().unwrap_or_default()),
        }
    }

    /// The bounds, in words.
    pub fn bounds(&self) -> String {
        match (self.min.map(|n| rounded(n, 6)), self.max.map(|n| rounded(n, 6))) {
            (Some(min), Some(max)) if min == max => format!("exactly {min}"),
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, Some(max)) => format!("at most {max}"),
            (None, None) => "any value".into(),
        }
    }
}

/// An expectation against what a run measured.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(from = "StoredCheck", into = "StoredCheck")]
pub(crate) struct Checked {
    pub expectation: Expectation,
    pub measured: Option<f64>,
}

impl Checked {
    pub fn passed(&self) -> bool {
        self.expectation.holds_for(self.measured)
    }
}

/// A check with every field in its place: a recording, unlike a scene, does not name its fields.
type StoredCheck = (Option<String>, Option<String>, Option<String>, [Option<f64>; 3]);

impl From<Checked> for StoredCheck {
    fn from(
        Checked { expectation: Expectation { metric, event, reason, min, max }, measured }: Checked,
    ) -> Self {
        (metric, event, reason, [min, max, measured])
    }
}

impl From<StoredCheck> for Checked {
    fn from((metric, event, reason, [min, max, measured]): StoredCheck) -> Self {
        Self { expectation: Expectation { metric, event, reason, min, max }, measured }
    }
}
