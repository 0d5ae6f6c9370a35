//! From values to our curves, beside the reference's samples.

use super::curve::Curve;
use super::samples::Samples;
use super::{Matching, Shift};
use crate::cvar::{Kind, Value};
use crate::job::{Progress, lock};
use crate::record::{Detail, Provenance, Run};
use crate::study::{Domain, Experiment, Vary};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// How many runs' curves are kept, so that a new shift or a second look needs no run.
const KEPT_RUNS: usize = 64;
/// How many times past its slider's ends a value may go.
const BEYOND_SLIDER: f64 = 4.0;
/// How far the values are moved, as a share of their ranges, to see which signals they change.
const PROBE_SHARE: f64 = 0.05;
/// A signal has changed if it differs by this share of its range.
const CHANGED_SHARE: f64 = 0.01;

/// Values for the knobs, and a shift in time.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Estimate {
    pub values: Vec<f64>,
    pub shift_sec: f64,
}

/// One number of an estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unknown {
    /// The value of the knob of this index.
    Value(usize),
    Shift,
}

impl Estimate {
    pub fn get(&self, unknown: Unknown) -> f64 {
        match unknown {
            Unknown::Value(knob) => self.values[knob],
            Unknown::Shift => self.shift_sec,
        }
    }

    pub fn with(mut self, unknown: Unknown, number: f64) -> Self {
        match unknown {
            Unknown::Value(knob) => self.values[knob] = number,
            Unknown::Shift => self.shift_sec = number,
        }
        self
    }
}

/// Where a knob's value is sought.
pub(super) struct Range {
    /// The ends of the range that it was given.
    pub given: [f64; 2],
    /// The ends that it must keep within. A slider's range is only what is usual, so those are beyond it.
    pub low: f64,
    pub high: f64,
    /// Its value as it is, which may be outside both.
    pub start: f64,
    pub is_whole: bool,
}

impl Range {
    fn of(vary: &Vary) -> Self {
        let cvar = &vary.knob.declaration;
        let start = cvar.default.number().unwrap_or_default();
        let given = if let Domain::Range { low, high, .. } = vary.domain { [low, high] } else { [start; 2] };
        let [low, high] = match &cvar.kind {
            Kind::Float(bounds) | Kind::Int(bounds) if bounds.slider == (given[0]..=given[1]) => {
                let low = given[0].min(given[0] / BEYOND_SLIDER).min(given[0] * BEYOND_SLIDER);
                let high = given[1].max(given[1] * BEYOND_SLIDER);
                [low.max(*bounds.limits.start()), high.min(*bounds.limits.end())]
            }
            _ => given,
        };
        Self { given, low, high, start, is_whole: matches!(cvar.kind, Kind::Int(_)) }
    }

    /// The width of the range that it was given.
    pub fn width(&self) -> f64 {
        self.given[1] - self.given[0]
    }

    pub fn value(&self, number: f64) -> Value {
        if self.is_whole { Value::Int(number.round() as i64) } else { Value::Float(number) }
    }
}

/// What came of one run.
pub(super) struct Played {
    /// One for each pair of signals.
    pub curves: Vec<Curve>,
    /// Their units.
    pub units: Vec<String>,
    /// The scene's checks that fail.
    pub failures: Vec<String>,
}

/// A run's curves, or why there was none.
type Playing = Result<Arc<Played>, String>;

pub(super) struct Model<'a> {
    pub experiment: &'a Experiment,
    pub matching: &'a Matching,
    pub provenance: Provenance,
    pub ranges: Vec<Range>,
    /// One for each pair of signals.
    pub samples: Vec<Samples>,
    /// How far each pair moves, in the reference or at the start. Small differences are measured against this.
    pub scales: Vec<f64>,
    /// For each pair, the lesser of how far the reference moves and how far ours does at the start.
    pub event_sizes: Vec<f64>,
    progress: &'a Progress,
    /// By the bits of their values.
    kept: Mutex<HashMap<Vec<u64>, Playing>>,
}

/// How far a pair of signals moves, or 1 if neither does.
pub(super) fn scale_of(samples: &Samples, curve: &Curve) -> f64 {
    let range = samples.range().max(curve.range);
    if range > 0.0 { range } else { 1.0 }
}

impl<'a> Model<'a> {
    /// Plays the scene as it is, and fails if that cannot be done.
    pub fn new(
        experiment: &'a Experiment,
        reference: &Run,
        matching: &'a Matching,
        progress: &'a Progress,
    ) -> Result<Self, String> {
        let samples = matching.pairs.iter().map(|pair| Samples::of(reference, pair, matching.reference_sec));
        let mut model = Self {
            experiment,
            matching,
            provenance: reference.conditions.provenance,
            ranges: experiment.varies.iter().map(Range::of).collect(),
            samples: samples.collect::<Result<_, _>>()?,
            scales: Vec::new(),
            event_sizes: Vec::new(),
            progress,
            kept: Mutex::default(),
        };
        let start = model.try_to_play(&model.start_values())?;
        model.scales = model
            .samples
            .iter()
            .zip(&start.curves)
            .map(|(samples, curve)| scale_of(samples, curve))
            .collect();
        let sizes =
            model.samples.iter().zip(&start.curves).map(|(samples, curve)| samples.range().min(curve.range));
        model.event_sizes = sizes.collect();
        Ok(model)
    }

    pub fn start_values(&self) -> Vec<f64> {
        self.ranges.iter().map(|range| range.start).collect()
    }

    /// How far some values are from those at the start: the sum of each one's share of its range.
    pub fn change_to(&self, values: &[f64]) -> f64 {
        self.ranges.iter().zip(values).map(|(range, value)| (value - range.start).abs() / range.width()).sum()
    }

    /// The indices of the pairs whose curves change when the knobs move a little.
    pub fn changed_pairs(&self) -> Vec<usize> {
        let probe = |range: &Range| {
            let (start, step) = (range.start.clamp(range.low, range.high), PROBE_SHARE * range.width());
            if start + step <= range.high { start + step } else { start - step }
        };
        let moved = self.play(&self.ranges.iter().map(probe).collect::<Vec<_>>());
        let Some((start, moved)) = self.play(&self.start_values()).zip(moved) else { return Vec::new() };
        let is_changed = |pair: &usize| {
            let [before, after] = [&start, &moved].map(|played| &played.curves[*pair]);
            let changes =
                before.tick_values().into_iter().zip(after.tick_values()).map(|(a, b)| (a - b).abs());
            changes.fold(0.0, f64::max) > CHANGED_SHARE * before.range
        };
        (0..self.samples.len()).filter(is_changed).collect()
    }

    /// Some knobs, and the shift unless that is given.
    pub fn unknowns(&self, knobs: impl IntoIterator<Item = usize>) -> Vec<Unknown> {
        let shift = (self.matching.shift == Shift::Unknown).then_some(Unknown::Shift);
        knobs.into_iter().map(Unknown::Value).chain(shift).collect()
    }

    /// The curves at some values, unless those give no run.
    pub fn play(&self, values: &[f64]) -> Option<Arc<Played>> {
        self.try_to_play(values).ok()
    }

    fn try_to_play(&self, values: &[f64]) -> Playing {
        let point: Vec<_> =
            self.ranges.iter().zip(values).map(|(range, number)| range.value(*number)).collect();
        let key: Vec<_> = point.iter().filter_map(Value::number).map(f64::to_bits).collect();
        if let Some(playing) = lock(&self.kept).get(&key) {
            return playing.clone();
        }
        let (outcome, run) =
            self.experiment.record(&point, Detail::Signals, self.progress).ok_or("it was stopped")?;
        let curves_of = |run: Run| {
            let names = self.matching.pairs.iter().map(|pair| &pair.ours);
            let unit = |name: &String| Some(run.catalog.signals[run.catalog.signal(name)?].unit.clone());
            Arc::new(Played {
                curves: names.clone().map(|name| Curve::of(&run, name)).collect(),
                units: names.map(|name| unit(name).unwrap_or_default()).collect(),
                failures: outcome.failures.clone(),
            })
        };
        let playing = run.map(curves_of).ok_or_else(|| outcome.failures.join("; "));
        let mut kept = lock(&self.kept);
        if kept.len() >= KEPT_RUNS {
            kept.clear();
        }
        kept.insert(key, playing.clone());
        playing
    }
}
