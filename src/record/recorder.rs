use super::{Catalog, Event, Figure, Fold, Label, Query, Recording, Role, Rule, Status, Track, Why};
use glam::{Quat, Vec3};
use std::ops::Range;

/// Repeats of an event this close together share a line of the log.
const FOLD_WITHIN_SEC: f64 = 0.3;

/// How much of a run is kept. The hash and the metrics are the same at every level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// Counts of events only: memory does not grow with the run.
    Metrics,
    /// Signals, bands and events.
    Signals,
    /// Poses and queries too.
    Full,
}

/// The one sink that every mechanic reports to.
#[derive(Debug)]
pub(crate) struct Recorder {
    recording: Recording,
    detail: Detail,
    hash: u64,
    /// This tick's signals, then its bands.
    row: Vec<f32>,
    counts: Vec<(&'static Rule, usize)>,
}

impl Recorder {
    pub fn new(catalog: &'static Catalog, hz: u32, detail: Detail) -> Self {
        Self {
            recording: Recording::new(catalog, hz),
            detail,
            hash: 0xcbf2_9ce4_8422_2325,
            row: vec![f32::NAN; catalog.signals.len() + catalog.bands.len()],
            counts: Vec::new(),
        }
    }

    /// Between two ticks, takes on a catalog that adds to the old one.
    pub fn widen(&mut self, catalog: &'static Catalog) {
        let (recording, mut blank) = (&mut self.recording, Track::default());
        if catalog.signals.len() + catalog.bands.len() > self.row.len() {
            (0..recording.hashes.len()).for_each(|_| blank.push(f32::NAN));
        }
        recording.signals.resize(catalog.signals.len(), blank.clone());
        recording.bands.resize(catalog.bands.len(), blank);
        recording.catalog = catalog;
        self.row.resize(catalog.signals.len() + catalog.bands.len(), f32::NAN);
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Covers what happened (signals, states, poses, events) and not the values that led to it, so
    /// a CVar with no effect leaves it alone.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The time of the tick being recorded.
    pub fn now_sec(&self) -> f64 {
        self.recording.time_sec(self.recording.ticks)
    }

    /// How many events there have been of this kind, and of this reason if one is given.
    pub fn count(&self, kind: &str, reason: Option<&str>) -> usize {
        let matches = |rule: &Rule| rule.kind == kind && reason.is_none_or(|r| r == rule.reason);
        self.counts.iter().filter(|(rule, _)| matches(rule)).map(|(_, n)| n).sum()
    }

    pub fn signal(&mut self, signal: impl Into<usize>, value: f64) {
        self.row[signal.into()] = value as f32;
    }

    pub fn band(&mut self, band: impl Into<usize>, state: impl Into<usize>) {
        self.row[self.recording.signals.len() + band.into()] = state.into() as f32;
    }

    pub fn event(&mut self, why: Why) {
        let name = why.rule.kind.bytes().chain(why.rule.reason.bytes());
        name.for_each(|byte| self.mix(byte.into()));
        match self.counts.iter_mut().find(|(rule, _)| std::ptr::eq(*rule, why.rule)) {
            Some((_, count)) => *count += 1,
            None => self.counts.push((why.rule, 1)),
        }
        self.note(why);
    }

    /// An entry for the log that is no part of what happened, such as an edit's marker.
    pub fn note(&mut self, why: Why) {
        if self.detail < Detail::Signals {
            return;
        }
        let recording = &mut self.recording;
        let event = Event { tick: recording.ticks, why };
        recording.events.push(event);
        let window = (FOLD_WITHIN_SEC * f64::from(recording.hz)) as usize;
        let repeats = |fold: &&mut Fold| {
            let first = &fold.first.why;
            std::ptr::eq(first.rule, why.rule)
                && (first.body, first.other) == (why.body, why.other)
                && event.tick - fold.last_tick <= window
        };
        match recording.folds.iter_mut().rev().take(16).find(repeats) {
            Some(fold) => (fold.last_tick, fold.count) = (event.tick, fold.count + 1),
            None => recording.folds.push(Fold { first: event, last_tick: event.tick, count: 1 }),
        }
    }

    /// `make` runs only if queries are kept.
    pub fn query(&mut self, make: impl FnOnce() -> Query) {
        if self.detail == Detail::Full {
            self.recording.queries.items.push(make());
        }
    }

    pub fn figure(&mut self, figure: Figure) {
        if !matches!(figure.role, Role::Guide(..)) {
            self.mix_pose(figure.centre, figure.rotation());
        }
        if self.detail == Detail::Full {
            self.recording.figures.items.push(figure);
        }
    }

    /// A figure of an overlay. `make` runs only if figures are kept.
    pub fn guide(&mut self, make: impl FnOnce() -> Figure) {
        if self.detail == Detail::Full {
            self.figure(make());
        }
    }

    /// A line of this tick's checklist.
    pub fn check(&mut self, why: Why, status: impl Into<Status>) {
        if self.detail == Detail::Full {
            self.recording.checklist.items.push((why, status.into()));
        }
    }

    /// Figures that stay from this tick on, and cost nothing on later ones. Returns their handle.
    pub fn stand(&mut self, figures: impl IntoIterator<Item = Figure>) -> Range<usize> {
        let (standing, ticks) = (&mut self.recording.standing, self.recording.ticks..usize::MAX);
        let start = standing.len();
        if self.detail == Detail::Full {
            standing.extend(figures.into_iter().map(|figure| (ticks.clone(), figure)));
        }
        start..standing.len()
    }

    pub fn take_down(&mut self, handle: Range<usize>) {
        self.recording.standing[handle].iter_mut().for_each(|(ticks, _)| ticks.end = self.recording.ticks);
    }

    /// Two bodies have begun or ceased to touch.
    pub fn pair(&mut self, pair: [Label; 2], touches: bool) {
        if self.detail == Detail::Full {
            let (spans, tick) = (self.recording.pairs.entry(pair).or_default(), self.recording.ticks);
            match spans.last_mut() {
                Some(open) if !touches => open.end = tick,
                _ => spans.push(tick..usize::MAX),
            }
        }
    }

    /// A scene body has moved.
    pub fn pose(&mut self, body: Label, position: Vec3, rotation: Quat) {
        self.mix_pose(position, rotation);
        if self.detail == Detail::Full {
            let pose = (self.recording.ticks, position, rotation);
            self.recording.poses.entry(body).or_default().push(pose);
            self.recording.pose_count += 1;
        }
    }

    /// `names` only ever grows.
    pub fn end_tick(&mut self, names: &[String]) {
        for index in 0..self.row.len() {
            self.mix(self.row[index].to_bits());
        }
        let recording = &mut self.recording;
        if self.detail >= Detail::Signals {
            let tracks = recording.signals.iter_mut().chain(&mut recording.bands);
            tracks.zip(&self.row).for_each(|(track, value)| track.push(*value));
            recording.hashes.push(self.hash);
            recording.names.extend_from_slice(&names[recording.names.len()..]);
        }
        if self.detail == Detail::Full {
            recording.figures.end_tick();
            recording.queries.end_tick();
            recording.checklist.end_tick();
        }
        recording.ticks += 1;
        self.row.fill(f32::NAN);
    }

    fn mix_pose(&mut self, position: Vec3, rotation: Quat) {
        let numbers = position.to_array().into_iter().chain(rotation.to_array());
        numbers.for_each(|number| self.mix(number.to_bits()));
    }

    /// FNV-1a over words: the standard library's hasher may change between Rust releases.
    fn mix(&mut self, word: u32) {
        self.hash = (self.hash ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3);
    }
}
