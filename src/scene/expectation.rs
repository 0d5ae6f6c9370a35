use super::is_default;
use crate::text::rounded;

/// Bounds on a metric, or on the count of events of a kind and reason.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expectation {
    #[serde(skip_serializing_if = "is_default")]
    pub metric: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub event: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub min: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub max: Option<f64>,
}

impl Expectation {
    /// A run in which the metric has no value fails any bound.
    pub fn holds_for(&self, measured: Option<f64>) -> bool {
        // Sums of floats land a hair off a bound that they meet exactly.
        const SLACK: f64 = 1e-9;
        measured.is_some_and(|value| {
            self.min.is_none_or(|min| value >= min - SLACK) && self.max.is_none_or(|max| value <= max + SLACK)
        })
    }

    pub fn subject(&self) -> String {
        match (&self.metric, &self.event, &self.reason) {
            (Some(metric), ..) => metric.clone(),
            (_, Some(kind), Some(reason)) => format!("{kind} ({reason}) events"),
            (_, kind, _) => format!("{} events", kind.as_deref().unwrap_or_default()),
        }
    }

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
