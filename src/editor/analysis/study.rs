//! A study, running in the background while the editor stays live.

use crate::cvar::Value;
use crate::editor::document::KeptRun;
use crate::editor::effect::{Effect, Effects};
use crate::job::{Job, Progress, Waker};
use crate::record::{Detail, Run, Signal};
use crate::run::Runner;
use crate::study::fit::{Fit, Fitting, Matching};
use crate::study::rates::{self, RateRow};
use crate::study::sensitivity::{self, Ranking};
use crate::study::solve::{self, Goal, Solution, Target};
use crate::study::sweep::{Grid, Table};
use crate::study::{Condition, Experiment, Knob, NoAnswer, Outcome, Setup, Vary};
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The most runs in a sweep here. The editor keeps them all, which the command line need not.
const MAX_SWEPT_RUNS: usize = 40_000;
const MAX_FANNED_RUNS: usize = 128;
const FAN_BUCKETS: usize = 300;

/// The conditions that a solution must hold in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Scope {
    /// The one on show.
    #[default]
    Shown,
    /// Every cell of the grid.
    Grid,
}

/// What a study is to find out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StudyRequest {
    Sweep(Vec<Vary>),
    Sensitivity { varies: Vec<Vary>, metric: String, samples: usize },
    Solve { varies: Vec<Vary>, targets: Vec<Target>, scope: Scope },
    Fit(FitRequest),
    Rates,
}

/// A fit of some values to a finished run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FitRequest {
    pub varies: Vec<Vary>,
    pub reference: KeptRun,
    pub matching: Matching,
}

/// One run of a sweep.
#[derive(Clone, Debug)]
pub(crate) struct SweptRun {
    pub outcome: Outcome,
    /// In a sweep of one knob, each signal with its times and values; NaN where it has none.
    pub signals: Vec<(Signal, Vec<[f32; 2]>)>,
}

impl SweptRun {
    /// The times and values of the signal of this name. A game's runs need not all have the same ones.
    pub fn curve(&self, name: &str) -> Option<&[[f32; 2]]> {
        self.signals.iter().find(|(signal, _)| signal.name == name).map(|(_, curve)| &**curve)
    }
}

/// What a study has found.
pub(crate) enum StudyResult {
    /// Nothing yet, or it was stopped.
    Pending,
    /// Nothing, for this reason.
    Failed(String),
    Sweep(Grid, Vec<Option<SweptRun>>),
    /// The index of a metric, and what moves it.
    Sensitivity(usize, Ranking),
    Solve(Box<Goal>, Solution),
    Fit(Fit),
    Rates(Vec<RateRow>),
}

enum Finding {
    Run(usize, SweptRun),
    Done(StudyResult),
}

pub(crate) struct Study {
    pub request: StudyRequest,
    /// That of its first condition.
    pub experiment: Experiment,
    /// What it was started from in each condition.
    setups: Vec<Setup>,
    pub result: StudyResult,
    /// Whether something that it does not vary has changed since, the build of its game included.
    pub is_stale: bool,
    /// The value that each knob has in the document now.
    pub current: Vec<Option<Value>>,
    runs: usize,
    job: Job<Finding>,
}

/// Each signal in few points. A bucket of ticks gives its value furthest from 0, which keeps a spike.
fn outline(run: &Run) -> Vec<(Signal, Vec<[f32; 2]>)> {
    let length = run.ticks.div_ceil(FAN_BUCKETS).max(1);
    let point = |track: &crate::record::Track, start: usize| {
        let furthest =
            track.extremes(start..start + length).map(|(low, high)| if -low > high { low } else { high });
        [run.time_sec(start) as f32, furthest.unwrap_or(f32::NAN)]
    };
    let curve = |track| (0..run.ticks).step_by(length).map(|start| point(track, start)).collect();
    run.catalog.signals.iter().cloned().zip(run.signals.iter().map(curve)).collect()
}

type Work = Box<dyn FnOnce(&Experiment, &Progress, &(dyn Fn(Finding) + Sync)) -> Option<StudyResult> + Send>;

/// Turns a study's answer into what is shown. There is nothing to show if it was stopped.
fn result_of(answer: Result<StudyResult, NoAnswer>) -> Option<StudyResult> {
    answer.map_or_else(|none| none.message().map(StudyResult::Failed), Some)
}

fn sweeping(grid: Grid) -> Work {
    Box::new(move |experiment, progress, tell| {
        let detail = if grid.counts.len() == 1 && grid.runs <= MAX_FANNED_RUNS {
            Detail::Signals
        } else {
            Detail::Metrics
        };
        grid.coarse_to_fine().into_iter().par_bridge().for_each(|index| {
            if let Some((outcome, run)) = experiment.record(&grid.point(experiment, index), detail, progress)
            {
                let signals = run.filter(|_| detail == Detail::Signals).map(|run| outline(&run));
                tell(Finding::Run(index, SweptRun { outcome, signals: signals.unwrap_or_default() }));
            }
        });
        None
    })
}

fn solving(goal: Goal) -> Work {
    Box::new(move |_, progress, _| {
        let solved = solve::solve(&goal, solve::DEFAULT_TOLERANCE, 0, progress);
        result_of(solved.map(|solution| StudyResult::Solve(goal.without_runners().into(), solution)))
    })
}

fn fitting_work(fitting: Fitting) -> Work {
    Box::new(move |_, progress, _| result_of(fitting.fit(progress).map(StudyResult::Fit)))
}

impl FitRequest {
    /// Takes on the signs that a fit has turned, and returns what lays its reference over the scene as it was fitted.
    fn follow(&mut self, fit: &Fit) -> Effect {
        let mut turned = Vec::new();
        for pair in &mut self.matching.pairs {
            let fitted =
                fit.signals.iter().map(|signal| &signal.pair).find(|fitted| fitted.ours == pair.ours);
            if let Some(fitted) = fitted.filter(|fitted| *fitted != pair) {
                *pair = fitted.clone();
                turned.push(fitted.clone());
            }
        }
        Effect::PlaceAsFitted { run_id: self.reference.id, shift_sec: fit.shift_sec, turned }
    }
}

impl Study {
    /// Starts a study, or refuses it before any work is done.
    pub(super) fn start(
        request: StudyRequest,
        conditions: Vec<(Condition, Setup)>,
        runner: Arc<dyn Runner>,
        wake: &Waker,
    ) -> Result<Self, String> {
        let setups: Vec<_> = conditions.iter().map(|(_, setup)| setup.clone()).collect();
        let setup = setups.first().ok_or("there is nothing to play")?;
        if setup.scene.scope().metric_names().next().is_none() && !matches!(request, StudyRequest::Fit(_)) {
            return Err("a study needs something to measure; add a metric under Metrics".into());
        }
        // The form may be older than the scene and the values.
        let renew = |varies: &[Vary]| Experiment::like(runner.clone(), setup.clone(), varies);
        let mut result = StudyResult::Pending;
        let (experiment, runs, work): (_, _, Work) = match &request {
            StudyRequest::Sweep(varies) => {
                let experiment = renew(varies)?;
                let grid = Grid::of(&experiment)?;
                if grid.runs > MAX_SWEPT_RUNS {
                    return Err(format!(
                        "the editor sweeps at most {MAX_SWEPT_RUNS} runs; `feelbench sweep` does more"
                    ));
                }
                result = StudyResult::Sweep(grid.clone(), vec![None; grid.runs]);
                (experiment, grid.runs, sweeping(grid))
            }
            &StudyRequest::Sensitivity { ref varies, ref metric, samples } => {
                let experiment = renew(varies)?;
                let metric = experiment.metric_index(metric)?;
                let runs = sensitivity::run_count(varies.len(), samples)?;
                (
                    experiment,
                    runs,
                    Box::new(move |experiment, progress, _| {
                        let ranked = sensitivity::rank(experiment, metric, samples, 0, progress);
                        result_of(ranked.map(|ranking| StudyResult::Sensitivity(metric, ranking)))
                    }),
                )
            }
            StudyRequest::Solve { varies, targets, .. } => {
                let played =
                    conditions.into_iter().map(|(condition, setup)| (condition, setup, runner.clone()));
                let goal = Goal::new(played, varies, targets.clone())?;
                (goal.first().clone(), solve::run_count(&goal), solving(goal))
            }
            StudyRequest::Fit(FitRequest { varies, reference, matching }) => {
                let fitting = Fitting::new(renew(varies)?, reference.run.clone(), matching.clone())?;
                (fitting.experiment.clone(), fitting.run_count(), fitting_work(fitting))
            }
            StudyRequest::Rates => {
                let experiment = rates::experiment(runner.clone(), setup.clone(), &rates::RATES_HZ)?;
                let runs = rates::run_count(&experiment);
                (
                    experiment,
                    runs,
                    Box::new(|experiment, progress, _| {
                        rates::report(experiment, progress).map(StudyResult::Rates)
                    }),
                )
            }
        };
        let running = experiment;
        let experiment = running.without_runner();
        let mut job = Job::new("the study", wake);
        job.start(move |task| {
            // A sweep has too many runs to ask for a frame after each; its progress bar asks instead.
            let found = work(&running, &task.progress, &|finding| task.send_quietly(finding));
            if let Some(result) = found {
                task.send(Finding::Done(result));
            }
            Ok(())
        });
        Ok(Self { request, experiment, setups, result, is_stale: false, current: Vec::new(), runs, job })
    }

    pub(super) fn stop(&self) {
        self.job.stop();
    }

    /// The runs that are done and the most that there will be, while it works.
    pub fn progress(&self) -> Option<(usize, usize)> {
        let done = self.job.progress()?.done();
        Some(match self.request {
            // A fit that is poor tries again in other ways.
            StudyRequest::Fit(_) => (done, (done + 1).next_multiple_of(self.runs)),
            _ => (done.min(self.runs), self.runs),
        })
    }

    /// Takes in what it finds within `wait`.
    pub(super) fn collect(&mut self, wait: Duration, effects: &mut Effects) -> Result<(), String> {
        let deadline = Instant::now() + wait;
        while let Some(finding) = self.job.next(deadline.saturating_duration_since(Instant::now())) {
            match (finding, &mut self.result) {
                (Ok(Finding::Run(index, run)), StudyResult::Sweep(_, runs)) => runs[index] = Some(run),
                (Ok(Finding::Run(..)), _) => {}
                (Ok(Finding::Done(result)), _) => {
                    if let (StudyRequest::Fit(request), StudyResult::Fit(fit)) = (&mut self.request, &result)
                    {
                        effects.push(request.follow(fit));
                    }
                    self.result = result;
                }
                (Err(cause), _) => {
                    self.result = StudyResult::Failed(cause.clone());
                    return Err(cause);
                }
            }
        }
        Ok(())
    }

    /// Notes how the document now differs from what the study started from.
    pub(super) fn compare_with(&mut self, now: Vec<(Condition, Setup)>) {
        let varies = &self.experiment.varies;
        let first = self.experiment.settings(&varies.iter().map(|vary| vary.nth(0)).collect::<Vec<_>>());
        let targets =
            if let StudyRequest::Solve { targets, .. } = &self.request { &targets[..] } else { &[] };
        let is_target = |metric: &String| targets.iter().any(|target| target.metric == *metric);
        let masked = |setup: &Setup| {
            let mut plan = setup.with(&first).and_then(|setup| setup.plan()).ok()?;
            // Notes change no run, and keeping a solution as a check does not undo the solution.
            let scene = Arc::make_mut(&mut plan.scene);
            scene.notes.clear();
            scene.expect.retain(|check| !check.metric.as_ref().is_some_and(is_target));
            Some(plan)
        };
        let is_unchanged = |((_, now), then): (&(Condition, Setup), &Setup)| {
            masked(now).zip(masked(then)).is_some_and(|(now, then)| {
                now.values.has_same_values(&then.values)
                    && (now.scene, now.hz, now.edits) == (then.scene, then.hz, then.edits)
            })
        };
        self.is_stale = now.len() != self.setups.len() || !now.iter().zip(&self.setups).all(is_unchanged);
        let value_now =
            |vary: &Vary| Some(Knob::named(vary.knob.name(), &now.first()?.1).ok()?.declaration.default);
        self.current = varies.iter().map(value_now).collect();
    }

    /// The runs of a sweep that are done, as the command line writes them.
    pub fn to_csv(&self) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let StudyResult::Sweep(grid, runs) = &self.result {
            let listed = self.experiment.listed_metrics(runs.iter().flatten().map(|run| &run.outcome));
            let mut table = Table::new(&mut bytes, &self.experiment, listed)?;
            for (index, run) in
                runs.iter().enumerate().filter_map(|(index, run)| Some((index, run.as_ref()?)))
            {
                table.add(&grid.point(&self.experiment, index), &run.outcome)?;
            }
        }
        Ok(bytes)
    }
}
