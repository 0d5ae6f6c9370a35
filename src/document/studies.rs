//! A study, running in the background while the editor stays live.

use super::Waker;
use crate::cvar::Value;
use crate::record::{Detail, Recording};
use crate::study::rates::{self, RateRow};
use crate::study::sensitivity::{self, Ranking};
use crate::study::solve::{self, Solution, Target};
use crate::study::sweep::{Grid, Table};
use crate::study::{Experiment, Knob, Monitor, Outcome, Setup, Vary};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

/// The editor keeps every run of a sweep, which the command line need not.
const MAX_SWEPT_RUNS: usize = 40_000;
const MAX_FANNED_RUNS: usize = 128;
const FAN_BUCKETS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Inquiry {
    Sweep(Vec<Vary>),
    Sensitivity {
        varies: Vec<Vary>,
        metric: String,
        samples: usize,
    },
    /// Each target is `METRIC=VALUE`.
    Solve {
        varies: Vec<Vary>,
        targets: Vec<String>,
    },
    Rates,
}

#[derive(Clone, Debug)]
pub(crate) struct SweptRun {
    pub outcome: Outcome,
    /// In a sweep of one knob, each signal as times and values; NaN where it has none.
    pub signals: Vec<Vec<[f32; 2]>>,
}

#[derive(Debug)]
pub(crate) enum Findings {
    /// None yet, or it was cancelled.
    Pending,
    Sweep(Grid, Vec<Option<SweptRun>>),
    /// With its metric.
    Sensitivity(usize, Ranking),
    Solve(Solution),
    Rates(Vec<RateRow>),
}

enum News {
    Run(usize, SweptRun),
    Done(Findings),
}

pub(crate) struct Study {
    pub inquiry: Inquiry,
    pub experiment: Arc<Experiment>,
    pub findings: Findings,
    /// Whether something that it does not vary has been edited since.
    pub is_stale: bool,
    /// The value that each knob has in the document now.
    pub current: Vec<Option<Value>>,
    runs: usize,
    monitor: Arc<Monitor>,
    /// Absent once the work has ended.
    news: Option<Receiver<News>>,
}

/// Each bucket gives its value furthest from 0, which keeps a spike.
fn outline(recording: &Recording) -> Vec<Vec<[f32; 2]>> {
    let length = recording.ticks.div_ceil(FAN_BUCKETS).max(1);
    let point = |track: &crate::record::Track, start: usize| {
        let furthest =
            track.extremes(start..start + length).map(|(low, high)| if -low > high { low } else { high });
        [recording.time_sec(start) as f32, furthest.unwrap_or(f32::NAN)]
    };
    recording
        .signals
        .iter()
        .map(|track| (0..recording.ticks).step_by(length).map(|start| point(track, start)).collect())
        .collect()
}

type Work = Box<dyn FnOnce(&Experiment, &Monitor, &(dyn Fn(News) + Sync)) -> Option<Findings> + Send>;

fn sweeping(grid: Grid) -> Work {
    Box::new(move |experiment, monitor, tell| {
        let detail = if grid.counts.len() == 1 && grid.runs <= MAX_FANNED_RUNS {
            Detail::Signals
        } else {
            Detail::Metrics
        };
        grid.coarse_to_fine().into_iter().par_bridge().for_each(|index| {
            if let Some((outcome, run)) = experiment.record(&grid.point(experiment, index), detail, monitor) {
                let signals = run.filter(|_| detail == Detail::Signals).map(|run| outline(run.recording()));
                tell(News::Run(index, SweptRun { outcome, signals: signals.unwrap_or_default() }));
            }
        });
        None
    })
}

impl Study {
    /// Refuses what is wrong before any work starts.
    pub(super) fn start(inquiry: Inquiry, setup: Setup, wake: Waker) -> Result<Self, String> {
        // The form may be older than the scene and the values.
        let renew = |varies: &[Vary]| -> Result<_, String> {
            let renewed = |vary: &Vary| {
                Ok(Vary { knob: Knob::named(vary.knob.name(), &setup)?, domain: vary.domain.clone() })
            };
            Experiment::new(setup.clone(), varies.iter().map(renewed).collect::<Result<_, String>>()?)
        };
        let mut findings = Findings::Pending;
        let (experiment, runs, work): (_, _, Work) = match &inquiry {
            Inquiry::Sweep(varies) => {
                let experiment = renew(varies)?;
                let grid = Grid::of(&experiment)?;
                if grid.runs > MAX_SWEPT_RUNS {
                    return Err(format!(
                        "the editor sweeps at most {MAX_SWEPT_RUNS} runs; `feelbench sweep` does more"
                    ));
                }
                findings = Findings::Sweep(grid.clone(), vec![None; grid.runs]);
                (experiment, grid.runs, sweeping(grid))
            }
            &Inquiry::Sensitivity { ref varies, ref metric, samples } => {
                let experiment = renew(varies)?;
                let (metric, runs) =
                    (experiment.metric_index(metric)?, sensitivity::run_count(varies.len(), samples)?);
                (
                    experiment,
                    runs,
                    Box::new(move |experiment, monitor, _| {
                        Some(Findings::Sensitivity(
                            metric,
                            sensitivity::rank(experiment, metric, samples, 0, monitor)?,
                        ))
                    }),
                )
            }
            Inquiry::Solve { varies, targets } => {
                if targets.is_empty() {
                    return Err("add a target to solve for".into());
                }
                let experiment = renew(varies)?;
                let targets: Vec<_> =
                    targets.iter().map(|text| Target::parse(text, &experiment)).collect::<Result<_, _>>()?;
                (
                    experiment,
                    solve::run_count(varies.len()),
                    Box::new(move |experiment, monitor, _| {
                        solve::solve(experiment, &targets, solve::DEFAULT_TOLERANCE, 0, monitor)
                            .map(Findings::Solve)
                    }),
                )
            }
            Inquiry::Rates => (
                rates::experiment(setup.clone())?,
                rates::RATES_HZ.len(),
                Box::new(|experiment, monitor, _| rates::report(experiment, monitor).map(Findings::Rates)),
            ),
        };
        let (experiment, monitor, (sender, news)) =
            (Arc::new(experiment), Arc::new(Monitor::default()), channel());
        let shared = (experiment.clone(), monitor.clone());
        std::thread::spawn(move || {
            // Nobody listens once another study has taken this one's place.
            let tell = |news| drop(sender.send(news));
            work(&shared.0, &shared.1, &tell).into_iter().for_each(|findings| tell(News::Done(findings)));
            drop(sender);
            wake();
        });
        Ok(Self {
            inquiry,
            experiment,
            findings,
            is_stale: false,
            current: Vec::new(),
            runs,
            monitor,
            news: Some(news),
        })
    }

    pub(super) fn cancel(&self) {
        self.monitor.cancel();
    }

    /// The runs that are done and the most that there will be, while it works.
    pub fn progress(&self) -> Option<(usize, usize)> {
        self.news.as_ref().map(|_| (self.monitor.runs_done(), self.runs))
    }

    pub(super) fn collect(&mut self, wait: Duration) {
        let deadline = Instant::now() + wait;
        while let Some(news) = &self.news {
            match (news.recv_timeout(deadline.saturating_duration_since(Instant::now())), &mut self.findings)
            {
                (Ok(News::Run(index, run)), Findings::Sweep(_, runs)) => runs[index] = Some(run),
                (Ok(News::Run(..)), _) => {}
                (Ok(News::Done(findings)), _) => self.findings = findings,
                (Err(RecvTimeoutError::Disconnected), _) => self.news = None,
                (Err(RecvTimeoutError::Timeout), _) => return,
            }
        }
    }

    pub(super) fn compare_with(&mut self, now: Option<Setup>) {
        let (then, varies) = (&self.experiment.setup, &self.experiment.varies);
        let first = self.experiment.settings(&varies.iter().map(|vary| vary.nth(0)).collect::<Vec<_>>());
        let masked = |setup: &Setup| setup.with(&first).and_then(|setup| setup.plan()).ok();
        self.is_stale = now.as_ref().and_then(masked).zip(masked(then)).is_none_or(|(now, then)| {
            !(now.values.has_same_values(&then.values)
                && (now.scene, now.hz, now.edits) == (then.scene, then.hz, then.edits))
        });
        self.current = varies
            .iter()
            .map(|vary| Some(Knob::named(vary.knob.name(), now.as_ref()?).ok()?.declaration.default))
            .collect();
    }

    /// The runs of a sweep that are done, as the command line writes them.
    pub fn to_csv(&self) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut table = Table::new(&mut bytes, &self.experiment)?;
        if let Findings::Sweep(grid, runs) = &self.findings {
            for (index, run) in
                runs.iter().enumerate().filter_map(|(index, run)| Some((index, run.as_ref()?)))
            {
                table.add(&grid.point(&self.experiment, index), &run.outcome)?;
            }
        }
        drop(table);
        Ok(bytes)
    }
}

impl Drop for Study {
    fn drop(&mut self) {
        self.cancel();
    }
}
