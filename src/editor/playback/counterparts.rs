//! A finished run's signals and places, as the run on show measures them.

use crate::editor::Variant;
use crate::record::stats::mean;
use crate::record::{Provenance, Run, SignalOf, SignalPair, Track};
use glam::Vec3;

/// How much of the time that two runs share tells how far apart their origins are.
const ORIGIN_SEC: f64 = 0.25;

/// A variant's signal, with what makes its values like ours.
#[derive(Clone, Copy)]
pub(crate) struct Counterpart<'a> {
    pub track: &'a Track,
    factor: f64,
    offset: f64,
}

impl<'a> Counterpart<'a> {
    /// A signal that needs no converting.
    pub(super) fn plain(track: &'a Track) -> Self {
        Self { track, factor: 1.0, offset: 0.0 }
    }

    /// One of its values, in our unit and from our origin.
    pub fn convert(&self, value: f64) -> f64 {
        value * self.factor + self.offset
    }

    pub fn get(&self, tick: usize) -> Option<f64> {
        self.track.get(tick).map(|value| self.convert(value.into()))
    }
}

/// How one finished run goes with the run on show.
#[derive(Default)]
pub(super) struct Counterparts {
    /// Each pair of signals, with the offset between their origins.
    pairs: Vec<(SignalPair, f64)>,
    /// What is added to its positions.
    pub shift_cm: Vec3,
}

/// Our ticks and a run's that go together, from the first that both have.
fn shared_ticks<'a>(
    shown: &'a Run,
    run: &'a Run,
    shift_sec: f64,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let first = (-shift_sec * f64::from(shown.hz)).ceil().max(0.0) as usize;
    let times = (first..shown.ticks).map(move |tick| (tick, shown.time_sec(tick) + shift_sec));
    times
        .take_while(|(_, time_sec)| *time_sec < run.duration_sec())
        .map(|(tick, time_sec)| (tick, run.tick_at(time_sec)))
}

impl Counterparts {
    /// A log has a world of its own, so it is moved to start where the run on show then is.
    pub fn of(variant: &Variant, shown: &Run) -> Self {
        let Some(run) = variant.kept_run() else { return Self::default() };
        let is_log = run.conditions.provenance == Provenance::Log;
        let ticks = || shared_ticks(shown, run, variant.placement.shift_sec);
        let with_offset = |(signal, ours): (SignalOf, &Track)| {
            let chosen = variant.placement.pairs.iter().find(|pair| pair.ours == signal.signal.name).cloned();
            let pair = chosen.or_else(|| SignalPair::find(signal, run))?;
            let theirs = &run.signals[run.catalog.signal(&pair.theirs)?];
            let gap = |(tick, other)| {
                Some(f64::from(ours.get(tick)?) - f64::from(theirs.get(other)?) * pair.factor)
            };
            let has_own_origin = pair.is_position() && (is_log || pair.ours != pair.theirs);
            let count = if has_own_origin { (ORIGIN_SEC * f64::from(shown.hz)) as usize } else { 0 };
            let gaps: Vec<_> = ticks().filter_map(gap).take(count).collect();
            Some((pair, mean(gaps.into_iter())))
        };
        let feet = |run: &Run, tick| run.actor(tick).map(|actor| actor.centre - Vec3::Z * actor.size.z / 2.0);
        let gap_cm = |(tick, other)| Some(feet(shown, tick)? - feet(run, other)?);
        Self {
            pairs: shown.each_signal().zip(&shown.signals).filter_map(with_offset).collect(),
            shift_cm: ticks().take_while(|_| is_log).find_map(gap_cm).unwrap_or_default(),
        }
    }

    /// The signal of `run` that goes with ours of this name.
    pub fn get<'a>(&self, run: &'a Run, name: &str) -> Option<Counterpart<'a>> {
        let track = |name: &str| run.catalog.signal(name).map(|signal| &run.signals[signal]);
        match self.pairs.iter().find(|(pair, _)| pair.ours == name) {
            Some((pair, offset)) => {
                Some(Counterpart { track: track(&pair.theirs)?, factor: pair.factor, offset: *offset })
            }
            None => track(name).map(Counterpart::plain),
        }
    }
}
