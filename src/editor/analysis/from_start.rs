//! Before values that were tuned on a moment are written back: whether that moment is the same when they hold from 0 s.

use crate::editor::document::KeptRun;
use crate::editor::effect::{Effect, Effects};
use crate::editor::{Document, Playback, VariantSource};
use crate::engines::WriteBack;
use crate::engines::write_back::Side;
use crate::job::{Job, Waker};
use crate::record::{Detail, Run, split_unit};
use crate::run::{Plan, Runner};
use crate::text::rounded;
use std::sync::Arc;
use std::time::Duration;

/// What the variant is called that shows such a run.
pub(in crate::editor) const FROM_START_VARIANT: &str = "these values from 0 s";
/// Two numbers are the same if they are this near, as a share of the larger or of 1.
const TOLERANCE: f64 = 1e-3;
/// How many metrics are listed.
const MAX_LISTED: usize = 5;

/// What is known of the moment when the values hold from 0 s.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum FromStart {
    /// Nothing is being written back, or the values are not tuned on a moment.
    #[default]
    NotAsked,
    Playing,
    Same,
    /// Each line names one difference.
    Differs(Vec<String>),
    Failed(String),
}

pub(crate) struct FromStartCheck {
    pub outcome: FromStart,
    /// The names whose values stay the project's, though the preset has others.
    yielded: Vec<String>,
    job: Job<(Run, Vec<String>)>,
}

fn differ(one: Option<f64>, other: Option<f64>) -> bool {
    match one.zip(other) {
        Some((one, other)) => (one - other).abs() > TOLERANCE * one.abs().max(other.abs()).max(1.0),
        None => one != other,
    }
}

/// How the moment of `whole` is not that of `tuned`.
fn differences(tuned: &Run, whole: &Run, from_tick: usize) -> Vec<String> {
    let shown = |value: Option<f64>| value.map_or("no value".into(), |value| rounded(value, 2));
    let values = |name: &str, tick| {
        [tuned, whole].map(|run| run.signals[run.catalog.signal(name)?].get(tick).map(f64::from))
    };
    let differs_on = |name: &str, tick| differ(values(name, tick)[0], values(name, tick)[1]);
    let names = || tuned.catalog.signals.iter().map(|signal| &*signal.name);
    let before = from_tick.saturating_sub(1);
    let places =
        names().filter(|name| ["x", "y", "z"].contains(&split_unit(name).0) && differs_on(name, before));
    let mut lines: Vec<_> = places
        .map(|name| {
            format!(
                "it begins with {name} at {}, not {}",
                shown(values(name, before)[1]),
                shown(values(name, before)[0])
            )
        })
        .collect();
    let checks = tuned.results.checks.iter().zip(&whole.results.checks);
    let broken = checks.filter(|(ours, theirs)| ours.passed() && !theirs.passed());
    lines.extend(broken.map(|(check, _)| format!("the check of {} fails", check.expectation.subject())));
    let metrics = tuned.metrics().map(|own| (&own.metric.name, own.value, whole.metric(&own.metric.name)));
    let changed = metrics.filter(|(_, ours, theirs)| differ(*ours, *theirs)).take(MAX_LISTED);
    lines.extend(
        changed.map(|(name, ours, theirs)| format!("{name} is {}, not {}", shown(theirs), shown(ours))),
    );
    if lines.is_empty() {
        let first = (from_tick..tuned.ticks)
            .find_map(|tick| Some((names().find(|name| differs_on(name, tick))?, tick)));
        if let Some((name, first_tick)) = first {
            let gap = |tick| Some((values(name, tick)[0]? - values(name, tick)[1]?).abs());
            let widest = (first_tick..tuned.ticks).filter_map(gap).fold(0.0, f64::max);
            lines.push(format!(
                "{name} differs by up to {}, from {:.2} s",
                rounded(widest, 3),
                tuned.time_sec(first_tick)
            ));
        }
    }
    lines
}

impl FromStartCheck {
    pub(super) fn new(wake: &Waker) -> Self {
        Self { outcome: FromStart::NotAsked, yielded: Vec::new(), job: Job::new("the replay from 0 s", wake) }
    }

    pub(in crate::editor) fn cancel(&mut self) {
        self.job.cancel();
        self.outcome = FromStart::NotAsked;
    }

    /// Starts to compare, unless it has or the plan on show is tuned from 0 s anyway.
    pub(super) fn start(
        &mut self,
        tuned: &Plan,
        document: &Document,
        playback: &Playback,
        runner: Arc<dyn Runner>,
        write_back: &WriteBack,
    ) {
        let yielded = write_back.conflicts.iter().filter(|conflict| conflict.winner == Some(Side::Theirs));
        let yielded: Vec<_> = yielded.map(|conflict| conflict.name.clone()).collect();
        if tuned.tune_tick == 0 || self.outcome != FromStart::NotAsked && yielded == self.yielded {
            return;
        }
        let mut values = document.preset.values();
        for id in yielded.iter().filter_map(|name| document.registry().find_exact(name)) {
            values.unset(id);
        }
        self.yielded = yielded;
        let (tuned, whole) =
            (tuned.clone(), document.setup_from_start(playback.take(document), values).plan());
        let shown =
            (!playback.awaits_results() && playback.progress().is_none()).then(|| playback.share_run());
        self.outcome = FromStart::Playing;
        self.job.start(move |task| {
            let play = |plan: &Plan| {
                runner.run(plan, Detail::Full, &task.progress).map_err(|error| error.to_string())
            };
            let (moment, whole) = (shown.map_or_else(|| play(&tuned).map(Arc::new), Ok)?, play(&whole?)?);
            let lines = differences(&moment, &whole, tuned.tune_tick);
            task.send((whole, lines));
            Ok(())
        });
    }

    /// Takes in the outcome, if that comes within `wait`. A run that differs becomes a variant.
    pub(super) fn collect(&mut self, wait: Duration, effects: &mut Effects) {
        match self.job.result(wait) {
            Some(Ok((_, lines))) if lines.is_empty() => self.outcome = FromStart::Same,
            Some(Ok((run, lines))) => {
                self.outcome = FromStart::Differs(lines);
                effects.push(Effect::ReplaceVariant(
                    FROM_START_VARIANT.into(),
                    VariantSource::Run(KeptRun::new(run.into())),
                ));
            }
            Some(Err(cause)) => self.outcome = FromStart::Failed(cause),
            None => {}
        }
    }
}
