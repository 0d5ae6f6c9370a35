//! The engine that every study shares: from values of its knobs to a run's metrics.

use super::{Domain, Knob, Vary, checks};
use crate::cvar::{Value, Values};
use crate::record::{Detail, Metric};
use crate::run::{BuiltWorld, Plan, Scene, Simulation};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

const MAX_RUNS: usize = 1_000_000;
const MAX_KNOBS: usize = 100;

/// What a study starts from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setup {
    pub scene: Arc<Scene>,
    pub values: Values,
    pub hz: Option<u32>,
}

impl Setup {
    pub fn plan(&self) -> Result<Plan, String> {
        Plan::new(self.scene.clone(), self.values.clone(), self.hz)
    }

    pub fn with(&self, settings: &[(Knob, Value)]) -> Result<Self, String> {
        self.with_each(settings.iter().map(|(knob, value)| (knob, value)))
    }

    fn with_each<'a>(&self, settings: impl Iterator<Item = (&'a Knob, &'a Value)>) -> Result<Self, String> {
        let mut setup = self.clone();
        for (knob, value) in settings {
            knob.set(&mut setup, value.clone())?;
        }
        if let Some(scene) = Arc::get_mut(&mut setup.scene) {
            scene.check(self.values.registry()).map_err(|fault| fault.cause)?;
        }
        Ok(setup)
    }
}

/// How far a study has got, and the way to stop it.
#[derive(Debug, Default)]
pub(crate) struct Monitor {
    done: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Monitor {
    pub fn runs_done(&self) -> usize {
        self.done.load(Relaxed)
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outcome {
    /// In the mechanic's order.
    pub metrics: Vec<Option<f64>>,
    /// The subjects of the expectations that fail, or why these values make no valid scene.
    pub failures: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Experiment {
    pub setup: Setup,
    pub varies: Vec<Vary>,
    /// What every run starts in, unless a knob changes a body or the tick rate.
    world: Option<Arc<OnceLock<BuiltWorld>>>,
}

impl Experiment {
    /// Refuses a knob that is named twice, or whose ends or listed values make no valid run.
    pub fn new(setup: Setup, varies: Vec<Vary>) -> Result<Self, String> {
        setup.plan()?;
        if !(1..=MAX_KNOBS).contains(&varies.len()) {
            return Err(format!("a study varies from 1 to {MAX_KNOBS} things"));
        }
        for (index, Vary { knob, domain }) in varies.iter().enumerate() {
            if varies[..index].iter().any(|earlier| earlier.knob.name() == knob.name()) {
                return Err(format!("{} is varied twice", knob.name()));
            }
            let values = match domain {
                Domain::Range { low, high, .. } => &vec![Value::Float(*low), Value::Float(*high)],
                Domain::List(values) => values,
            };
            for value in values {
                let plan = setup.with_each([(knob, value)].into_iter()).and_then(|setup| setup.plan());
                plan.map_err(|cause| format!("with {} at {value}: {cause}", knob.name()))?;
            }
        }
        let world = varies.iter().all(|vary| !vary.knob.changes_world()).then(Arc::default);
        Ok(Self { setup, varies, world })
    }

    pub fn metrics(&self) -> impl Iterator<Item = &'static Metric> + Clone + use<> {
        self.setup.scene.actor.blueprint().mechanic().all_metrics()
    }

    pub fn metric_index(&self, name: &str) -> Result<usize, String> {
        let names = self.metrics().map(|metric| metric.name);
        names
            .clone()
            .position(|own| own.eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| crate::text::unknown("metric", name, names))
    }

    /// Refuses a count that overflowed or is past the limit.
    pub fn within_limit(runs: Option<usize>) -> Result<usize, String> {
        runs.filter(|runs| *runs <= MAX_RUNS)
            .ok_or_else(|| format!("that is more runs than the limit of {MAX_RUNS}"))
    }

    /// Each knob with its value at a point.
    pub fn settings(&self, point: &[Value]) -> Vec<(Knob, Value)> {
        self.varies.iter().map(|vary| vary.knob.clone()).zip(point.iter().cloned()).collect()
    }

    /// The point this far through each knob's domain.
    pub fn point_at(&self, shares: impl IntoIterator<Item = f64>) -> Vec<Value> {
        self.varies.iter().zip(shares).map(|(vary, share)| vary.at(share)).collect()
    }

    /// Nothing once the study is cancelled.
    pub fn run(&self, point: &[Value], monitor: &Monitor) -> Option<Outcome> {
        Some(self.record(point, Detail::Metrics, monitor)?.0)
    }

    /// The run is absent where values that are each valid make no valid scene together.
    pub fn record(
        &self,
        point: &[Value],
        detail: Detail,
        monitor: &Monitor,
    ) -> Option<(Outcome, Option<Simulation>)> {
        let settings = self.varies.iter().map(|vary| &vary.knob).zip(point);
        let plan = (!monitor.is_cancelled()).then(|| self.setup.with_each(settings)?.plan())?;
        let start = |plan: Plan| match &self.world {
            Some(world) => {
                Simulation::on(world.get_or_init(|| BuiltWorld::build(&plan)).clone(), plan, detail)
            }
            None => Simulation::new(plan, detail),
        };
        let result = match plan.map(start) {
            Ok(mut run) => {
                while !run.is_finished() {
                    (!monitor.is_cancelled()).then(|| run.step())?;
                }
                let failed = checks(&run).into_iter().filter(|checked| !checked.passed());
                let metrics = run.metrics().into_iter().map(|(_, value)| value).collect();
                (
                    Outcome {
                        metrics,
                        failures: failed.map(|checked| checked.expectation.subject()).collect(),
                    },
                    Some(run),
                )
            }
            Err(cause) => {
                (Outcome { metrics: self.metrics().map(|_| None).collect(), failures: vec![cause] }, None)
            }
        };
        monitor.done.fetch_add(1, Relaxed);
        Some(result)
    }
}
