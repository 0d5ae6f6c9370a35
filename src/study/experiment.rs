//! The engine that every study shares: from values of its knobs to a run's metrics.

use super::{Domain, Knob, Vary};
use crate::cvar::{Value, Values};
use crate::job::Progress;
use crate::record::expression::Scope;
use crate::record::{Detail, Metric, OwnMetric, Problem, ProblemKind, Run};
use crate::run::{Plan, RunError, Runner, Scene};
use crate::scene::SceneActor;
use std::sync::Arc;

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

    /// Makes sure that the scene has the metric that a line names or spells out, and returns its name.
    pub fn add_metric(&mut self, line: &str) -> Result<String, String> {
        let metric = OwnMetric::from_line(line);
        let scope = self.scene.scope();
        if let Some(known) = scope.metric_names().find(|name| name.eq_ignore_ascii_case(line.trim())) {
            return Ok(known.into());
        }
        let metrics = [&self.scene.metrics[..], std::slice::from_ref(&metric)].concat();
        Scope { own: &metrics, ..scope }
            .check_own_metrics(|_| true)
            .map_err(|error| error.pointing_into(&metrics))?;
        Arc::make_mut(&mut self.scene).metrics = metrics;
        Ok(metric.name)
    }

    /// This setup with some knobs set.
    pub fn with(&self, settings: &[(Knob, Value)]) -> Result<Self, String> {
        self.with_each(settings.iter().map(|(knob, value)| (knob, value)))
    }

    fn with_each<'a>(&self, settings: impl Iterator<Item = (&'a Knob, &'a Value)>) -> Result<Self, String> {
        let mut setup = self.clone();
        // A loadout replaces the actor's numbers, so it must not come after a setting of one of those.
        let (loadouts, others): (Vec<_>, Vec<_>) = settings.partition(|(knob, _)| knob.is_loadout());
        for (knob, value) in loadouts.into_iter().chain(others) {
            knob.set(&mut setup, value.clone())?;
        }
        if let Some(scene) = Arc::get_mut(&mut setup.scene) {
            scene.check(self.values.registry()).map_err(|fault| fault.cause)?;
        }
        Ok(setup)
    }
}

/// What one run of a study came to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outcome {
    /// One for each of the experiment's metrics.
    pub metrics: Vec<Option<f64>>,
    /// The run's problems and the subjects of the expectations that fail, or why these values gave no run.
    pub failures: Vec<String>,
    /// Whether there was a run.
    pub is_played: bool,
}

/// Why a study has no answer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NoAnswer {
    Cancelled,
    /// Any answer would rest on runs with this problem.
    Unsound(Problem),
    /// It could not be worked out, for this reason.
    Impossible(String),
}

impl NoAnswer {
    /// What to tell the user, unless they stopped the study themselves.
    pub fn message(&self) -> Option<String> {
        let problem = match self {
            Self::Cancelled => return None,
            Self::Impossible(cause) => return Some(format!("there is no answer, since {cause}")),
            Self::Unsound(problem) => problem,
        };
        let cure = problem
            .kind
            .allowance()
            .map(|needed| format!(". Mend that, or give the scene `allow: [{needed:?}]`"));
        Some(format!("there is no answer, since {problem}{}", cure.unwrap_or_default()))
    }
}

/// A setup, the things to vary in it, and the runner that plays it.
#[derive(Clone)]
pub(crate) struct Experiment {
    pub setup: Setup,
    pub varies: Vec<Vary>,
    /// The built-in metrics, then the user's own.
    pub metrics: Vec<Metric>,
    runner: Option<Arc<dyn Runner>>,
}

impl Experiment {
    /// As [`Self::new`], for knobs that were made for another setup. They are found in this one by their names.
    pub fn like(runner: Arc<dyn Runner>, setup: Setup, varies: &[Vary]) -> Result<Self, String> {
        let renew = |vary: &Vary| {
            Ok(Vary { knob: Knob::named(vary.knob.name(), &setup)?, domain: vary.domain.clone() })
        };
        let varies = varies.iter().map(renew).collect::<Result<_, String>>()?;
        Self::new(runner, setup, varies)
    }

    /// Refuses a knob that is named twice, or whose ends or listed values make no valid run.
    pub fn new(runner: Arc<dyn Runner>, setup: Setup, varies: Vec<Vary>) -> Result<Self, String> {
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
        Ok(Self { metrics: setup.scene.scope().metrics(), setup, varies, runner: Some(runner) })
    }

    /// A copy to read results by, which runs nothing and so keeps no game's processes alive.
    pub fn without_runner(&self) -> Self {
        Self { runner: None, ..self.clone() }
    }

    /// What plays it, unless it is a copy to read results by.
    pub fn runner(&self) -> Option<&dyn Runner> {
        self.runner.as_deref()
    }

    /// This experiment over some of its knobs, by their indices. The others are left as the setup has them.
    pub fn only(&self, knobs: &[usize]) -> Self {
        Self { varies: knobs.iter().map(|knob| self.varies[*knob].clone()).collect(), ..self.clone() }
    }

    /// The index of a metric, by its name in any letter case.
    pub fn metric_index(&self, name: &str) -> Result<usize, String> {
        let names = self.metrics.iter().map(|metric| &*metric.name);
        names
            .clone()
            .position(|known| known.eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| crate::text::unknown("metric", name, names))
    }

    /// The indices of the metrics that are worth listing for these runs. A game's player can have many, such as
    /// those of its eighth jump, and one of those is listed only if it happened.
    pub fn listed_metrics<'a>(&self, outcomes: impl Iterator<Item = &'a Outcome> + Clone) -> Vec<usize> {
        let scene = &self.setup.scene;
        let of_player =
            if scene.actor.game().is_some() { self.metrics.len() - scene.metrics.len() } else { 0 };
        let has_happened = |index: usize| outcomes.clone().any(|outcome| outcome.metrics[index].is_some());
        (0..self.metrics.len()).filter(|index| *index >= of_player || has_happened(*index)).collect()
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

    /// Refuses a point whose run has one of these problems. A game plays it twice, to see whether it repeats.
    pub fn refuse_problems(
        &self,
        point: &[Value],
        kinds: &[ProblemKind],
        progress: &Progress,
    ) -> Result<(), NoAnswer> {
        let runner = self.runner.as_ref().ok_or(NoAnswer::Cancelled)?;
        let plan = self.setup.with(&self.settings(point)).and_then(|setup| setup.plan());
        match plan
            .map_err(RunError::Failed)
            .and_then(|plan| runner.run_and_repeat(&plan, Detail::Metrics, progress))
        {
            Ok(run) => {
                let problem = run.results.failing_problems().find(|problem| kinds.contains(&problem.kind));
                problem.cloned().map_or(Ok(()), |problem| Err(NoAnswer::Unsound(problem)))
            }
            Err(RunError::Cancelled) => Err(NoAnswer::Cancelled),
            // The study goes on without the points that cannot be played.
            Err(RunError::Void(_) | RunError::Failed(_)) => Ok(()),
        }
    }

    /// Runs one point. Gives nothing once the study is cancelled.
    pub fn run(&self, point: &[Value], progress: &Progress) -> Option<Outcome> {
        Some(self.record(point, Detail::Metrics, progress)?.0)
    }

    /// As [`Self::run`], with the run itself. That is absent where the values give none.
    pub fn record(
        &self,
        point: &[Value],
        detail: Detail,
        progress: &Progress,
    ) -> Option<(Outcome, Option<Run>)> {
        let runner = self.runner.as_ref()?;
        let settings = self.varies.iter().map(|vary| &vary.knob).zip(point);
        let plan = (!progress.is_cancelled()).then(|| self.setup.with_each(settings)?.plan())?;
        let result = match plan.map_err(RunError::Failed).and_then(|plan| runner.run(&plan, detail, progress))
        {
            Ok(run) => {
                let failed = run.results.checks.iter().filter(|check| !check.passed());
                let mut failures: Vec<_> =
                    run.results.failing_problems().map(|problem| problem.kind.title().into()).collect();
                failures.dedup();
                failures.extend(failed.map(|check| check.expectation.subject()));
                let metrics = self.metrics.iter().map(|metric| run.metric(&metric.name)).collect();
                (Outcome { metrics, failures, is_played: true }, Some(run))
            }
            Err(RunError::Void(cause) | RunError::Failed(cause)) => (
                Outcome { metrics: vec![None; self.metrics.len()], failures: vec![cause], is_played: false },
                None,
            ),
            Err(RunError::Cancelled) => return None,
        };
        progress.add_step();
        Some(result)
    }
}
