//! Whether the run on show is still its take, and which of its metrics come from after it has left that.

use super::takes::quiet_time;
use crate::editor::{Document, Playback};
use crate::job::{Job, Progress, Waker, lock};
use crate::record::{Departure, Detail, Run};
use crate::run::{Pace, Plan, Runner};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A take's own run, with its plan. It is the same whatever is being tuned.
type OwnRun = Option<(Plan, Arc<Run>)>;

enum Finding {
    Left(Departure),
    /// The names of the metrics that are not what they were when it left.
    Metrics(Vec<String>),
}

pub(crate) struct Drift {
    /// Where the run on show leaves its take, if that has been found.
    pub departure: Option<Departure>,
    late_metrics: Vec<String>,
    /// The plan of the run on show and that of its take, unless the two have the same values.
    plans: Option<[Plan; 2]>,
    is_due: bool,
    own_run: Arc<Mutex<OwnRun>>,
    job: Job<Finding>,
}

/// The names of the metrics of a plan's run whose values change after a tick.
fn metrics_after(
    tick: usize,
    run: &Run,
    plan: &Plan,
    runner: &dyn Runner,
    progress: &Progress,
) -> Vec<String> {
    let is_measured = tick > plan.measure_tick();
    let so_far = is_measured
        .then(|| runner.run(&Plan { ticks: tick, ..plan.clone() }, Detail::Metrics, progress).ok());
    let so_far = so_far.flatten();
    let late = run
        .metrics()
        .filter(|own| so_far.as_ref().is_none_or(|early| early.metric(&own.metric.name) != own.value));
    late.map(|own| own.metric.name.to_string()).collect()
}

impl Drift {
    pub(super) fn new(wake: &Waker) -> Self {
        Self {
            departure: None,
            late_metrics: Vec::new(),
            plans: None,
            is_due: false,
            own_run: Arc::default(),
            job: Job::new("the comparison with the take", wake),
        }
    }

    /// Whether a metric of the run on show takes in ticks from after that has left its take.
    pub fn is_late(&self, metric: &str) -> bool {
        self.late_metrics.iter().any(|name| name == metric)
    }

    /// Keeps up with the plan of the run on show. With none, that is no replay.
    pub(super) fn follow(&mut self, plan: Option<&Plan>, document: &Document, playback: &Playback) {
        let with_own =
            |plan: &Plan| Some([plan.clone(), document.own_plan(playback.take(document), plan).ok()?]);
        let differ = |[tuned, own]: &[Plan; 2]| {
            !tuned.start_values().has_same_values(&own.start_values()) || tuned.changes() != own.changes()
        };
        let plans = plan.and_then(with_own).filter(differ);
        if plans != self.plans {
            self.job.cancel();
            (self.departure, self.late_metrics, self.plans, self.is_due) = (None, Vec::new(), plans, true);
        }
    }

    /// Compares the run on show once it has arrived, and takes in what has been found.
    pub(super) fn keep_up(&mut self, runner: &Arc<dyn Runner>, playback: &Playback) {
        while let Some(Ok(finding)) = self.job.next(Duration::ZERO) {
            match finding {
                Finding::Left(departure) => self.departure = Some(departure),
                Finding::Metrics(names) => self.late_metrics = names,
            }
        }
        if playback.awaits_results() || playback.progress().is_some() || !std::mem::take(&mut self.is_due) {
            return;
        }
        let Some([plan, own_plan]) = self.plans.clone() else { return };
        let (runner, own_run) = (runner.clone(), self.own_run.clone());
        // A copy of the run on show would slow each step of a drag, where playing it again costs next to nothing.
        let shown = (runner.pace() == Pace::Slow).then(|| playback.share_run());
        self.job.start(move |task| {
            let play = |plan: &Plan| {
                runner.run(plan, Detail::Full, &task.progress).map_err(|error| error.to_string())
            };
            let known = lock(&own_run).clone().filter(|(known, _)| *known == own_plan);
            let is_quiet = || task.sleep(quiet_time(runner.pace()));
            if (known.is_none() || shown.is_none()) && !is_quiet() {
                return Ok(());
            }
            let own = match known {
                Some((_, run)) => run,
                None => play(&own_plan)?.into(),
            };
            *lock(&own_run) = Some((own_plan, own.clone()));
            let run = shown.map_or_else(|| play(&plan).map(Arc::new), Ok)?;
            if let Some(departure) = Departure::of(&run, &own) {
                let tick = departure.tick;
                task.send(Finding::Left(departure));
                if is_quiet() {
                    task.send(Finding::Metrics(metrics_after(tick, &run, &plan, &*runner, &task.progress)));
                }
            }
            Ok(())
        });
    }
}
