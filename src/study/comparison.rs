use crate::cvar::{Value, Values};
use crate::run::Simulation;

/// Something that differs between A and B. It is absent where that side has no such value.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Change<T> {
    pub name: String,
    pub unit: String,
    pub a: Option<T>,
    pub b: Option<T>,
}

/// The two sides may have different schemas.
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

/// How two runs of one scene at one rate differ.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comparison {
    pub metrics: Vec<Change<f64>>,
    pub first_different_tick: Option<usize>,
}

impl Comparison {
    pub fn of(a: &Simulation, b: &Simulation) -> Self {
        let pairs = a.metrics().into_iter().zip(b.metrics());
        let change = |((metric, a), (_, b)): (crate::run::Measured, _)| {
            differ(a, b).then(|| Change { name: metric.name.into(), unit: metric.unit.into(), a, b })
        };
        Self {
            metrics: pairs.filter_map(change).collect(),
            first_different_tick: a.recording().first_difference(b.recording()),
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
