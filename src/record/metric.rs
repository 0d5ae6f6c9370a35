//! Numbers that sum up a run.

use super::report::is_handling_metric;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Endings of a name, and the unit that each means.
const UNITS: [(&str, &str); 10] = [
    ("_cm_s", "cm/s"),
    ("_m_s", "m/s"),
    ("_deg_s", "deg/s"),
    ("_px_s", "px/s"),
    ("_cm", "cm"),
    ("_m", "m"),
    ("_deg", "deg"),
    ("_px", "px"),
    ("_sec", "s"),
    ("_ms", "ms"),
];

/// Splits a name such as `apex_cm` into its stem and its unit, which is empty if it ends in none.
pub(crate) fn split_unit(name: &str) -> (&str, &'static str) {
    UNITS.iter().find_map(|(ending, unit)| Some((name.strip_suffix(ending)?, *unit))).unwrap_or((name, ""))
}

/// A number that sums up a run.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Metric {
    pub name: Cow<'static, str>,
    pub unit: Cow<'static, str>,
    /// What it means. For one of the user's own, that is its expression.
    pub help: Cow<'static, str>,
    #[serde(default)]
    pub better: Better,
}

/// Which way a metric may move from a good run's value without harm. A new check bounds the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) enum Better {
    #[default]
    Neither,
    Lower,
    Higher,
}

impl Metric {
    pub const fn new(name: &'static str, unit: &'static str, help: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            unit: Cow::Borrowed(unit),
            help: Cow::Borrowed(help),
            better: Better::Neither,
        }
    }

    pub const fn better(mut self, better: Better) -> Self {
        self.better = better;
        self
    }
}

/// A metric and its value, if it has one in this run.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Measured {
    pub metric: Metric,
    pub value: Option<f64>,
}

impl Measured {
    pub fn new(metric: Metric, value: Option<f64>) -> Self {
        Self { metric, value: value.map(tidy) }
    }
}

/// Rounds to nine places, which is far finer than a simulation and hides the last bits of its sums.
pub(super) fn tidy(value: f64) -> f64 {
    if value.abs() < 1e15 { (value * 1e9).round() / 1e9 + 0.0 } else { value }
}

/// A metric that the user has written.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct OwnMetric {
    /// A word, or the expression itself where it was given no name.
    pub name: String,
    pub expression: String,
}

impl OwnMetric {
    /// Reads `NAME = EXPRESSION`, or an expression alone.
    pub fn from_line(line: &str) -> Self {
        let named = line.split_once('=').filter(|(name, _)| !name.contains(['(', '"', '\'']));
        let (name, expression) = named.unwrap_or((line, line));
        Self { name: name.trim().into(), expression: expression.trim().into() }
    }

    /// Whether it stands in place of the built-in metric of this name.
    pub fn takes_name(&self, built_in: &str) -> bool {
        self.name.eq_ignore_ascii_case(built_in)
            && self.name != self.expression
            && is_handling_metric(built_in)
    }

    /// The line that [`Self::from_line`] reads it from.
    pub fn to_line(&self) -> String {
        match self.name == self.expression {
            true => self.expression.clone(),
            false => format!("{} = {}", self.name, self.expression),
        }
    }
}

/// Declares metrics, `NAME = "name", "unit", "help";` with perhaps a [`Better`] last, and lists them with any others after `with`.
macro_rules! metrics {
    (in $list:ident $(with $($other:expr),+)?; $($id:ident = $name:literal, $unit:literal, $help:literal $(, $better:ident)?;)*) => {
        $(pub(super) static $id: $crate::record::Metric = $crate::record::Metric::new($name, $unit, $help)$(.better($crate::record::Better::$better))?;)*
        static $list: &[&$crate::record::Metric] = &[$(&$id,)* $($(&$other),+)?];
    };
}
pub(crate) use metrics;
