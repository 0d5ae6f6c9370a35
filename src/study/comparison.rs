//! How values and runs differ.

use crate::cvar::{Value, Values};
use crate::record::{Measured, Run, RunCVar};
use std::collections::{HashMap, HashSet};

/// Something that differs between A and B. It is absent where that side has no such value.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Change<T> {
    pub name: String,
    pub unit: String,
    pub a: Option<T>,
    pub b: Option<T>,
}

/// The CVars that two presets disagree on. The two may have different schemas.
pub(crate) fn changed_values(a: &Values, b: &Values) -> Vec<Change<Value>> {
    let is_shared = a.has_same_registry(b);
    let only_in_b = b.registry().iter().filter(|(_, cvar)| !is_shared && a.exactly(&cvar.name).is_none());
    let cvars = a.registry().iter().chain(only_in_b);
    cvars
        .map(|(id, cvar)| {
            if is_shared {
                (cvar, Some(a.get(id)), Some(b.get(id)))
            } else {
                (cvar, a.exactly(&cvar.name), b.exactly(&cvar.name))
            }
        })
        .filter(|(_, a, b)| a != b)
        .map(|(cvar, a, b)| Change {
            name: cvar.name.clone(),
            unit: cvar.unit.clone(),
            a: a.cloned(),
            b: b.cloned(),
        })
        .collect()
}

/// Rounding error is no change: the row would show one number twice.
fn differ(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a != b, |(a, b)| (a - b).abs() >= 5e-4)
}

/// A CVar or a metric that is not the same in all of several columns.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row<T> {
    pub name: String,
    pub unit: String,
    /// One for each column; absent where that has no such value.
    pub cells: Vec<Option<T>>,
}

impl<T> From<Change<T>> for Row<T> {
    fn from(Change { name, unit, a, b }: Change<T>) -> Self {
        Self { name, unit, cells: vec![a, b] }
    }
}

impl<T> Row<T> {
    /// The row of two columns, as A and B.
    fn into_change(mut self) -> Change<T> {
        let (b, a) = (self.cells.pop().flatten(), self.cells.pop().flatten());
        Change { name: self.name, unit: self.unit, a, b }
    }
}

/// The CVars that differ among columns, each of which is a run's CVars and the tick to read them on.
/// A CVar that a column does not list is at its default there.
pub(crate) fn value_rows(columns: &[(&[RunCVar], usize)]) -> Vec<Row<Value>> {
    let by_name: Vec<HashMap<_, _>> = columns
        .iter()
        .map(|(cvars, tick)| cvars.iter().map(|cvar| (&*cvar.name, cvar.at(*tick))).collect())
        .collect();
    let (mut seen, mut rows) = (HashSet::new(), Vec::new());
    for cvar in columns.iter().flat_map(|(cvars, _)| *cvars).filter(|cvar| seen.insert(&cvar.name)) {
        let values: Vec<_> =
            by_name.iter().map(|values| *values.get(&*cvar.name).unwrap_or(&&cvar.default)).collect();
        if values.iter().any(|value| *value != values[0]) {
            let cells = values.into_iter().cloned().map(Some).collect();
            rows.push(Row { name: cvar.name.clone(), unit: cvar.unit.clone(), cells });
        }
    }
    rows
}

/// The metrics that differ among columns. A column that has not been measured differs from none.
pub(crate) fn metric_rows(columns: &[Option<Vec<&Measured>>]) -> Vec<Row<f64>> {
    let (measured, mut seen, mut rows) = (columns.iter().flatten(), HashSet::new(), Vec::new());
    for Measured { metric, .. } in measured.clone().flatten().filter(|own| seen.insert(&own.metric.name)) {
        let value_in =
            |column: &Vec<&Measured>| column.iter().find(|own| own.metric.name == metric.name)?.value;
        let values: Vec<_> = measured.clone().map(value_in).collect();
        if values.iter().any(|value| differ(*value, values[0])) {
            let cells = columns.iter().map(|column| column.as_ref().and_then(value_in)).collect();
            rows.push(Row { name: metric.name.to_string(), unit: metric.unit.to_string(), cells });
        }
    }
    rows
}

/// How two runs differ.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comparison {
    /// The CVars, as each run ended with them.
    pub values: Vec<Change<Value>>,
    pub metrics: Vec<Change<f64>>,
    pub first_different_tick: Option<usize>,
}

impl Comparison {
    pub fn of(a: &Run, b: &Run) -> Self {
        let values = value_rows(&[a, b].map(|run| (&run.conditions.cvars[..], run.ticks)));
        Self {
            values: values.into_iter().map(Row::into_change).collect(),
            metrics: metric_rows(&[a, b].map(|run| Some(run.metrics().collect())))
                .into_iter()
                .map(Row::into_change)
                .collect(),
            first_different_tick: a.first_difference(b),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::run::tests::play_built_in;

    #[test]
    fn a_metric_that_differs_only_by_rounding_is_not_listed() {
        let [a, b] =
            ["", "WallBounce=0.8 WobbleHz=3 WobbleDecay=3"].map(|set| play_built_in("carry-room", set, 60));
        let names: Vec<_> =
            super::Comparison::of(&a, &b).metrics.into_iter().map(|change| change.name).collect();
        assert!(
            names.contains(&"rebound_cm".into()) && !names.contains(&"yaw_error_deg".into()),
            "{names:?}"
        );
    }
}
