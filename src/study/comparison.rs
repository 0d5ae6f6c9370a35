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
    let only_in_b = b.registry().iter().filter(|(_, cvar)| !is_shared && a.named(&cvar.name).is_none());
    let cvars = a.registry().iter().chain(only_in_b);
    cvars
        .map(|(id, cvar)| {
            if is_shared {
                (cvar, Some(a.get(id)), Some(b.get(id)))
            } else {
                (cvar, a.named(&cvar.name), b.named(&cvar.name))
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
            (a != b).then(|| Change { name: metric.name.into(), unit: metric.unit.into(), a, b })
        };
        Self {
            metrics: pairs.filter_map(change).collect(),
            first_different_tick: a.recording().first_difference(b.recording()),
        }
    }
}
