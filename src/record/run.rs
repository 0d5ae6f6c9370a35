//! A run as plain data.

use super::file::at_most;
use super::report::is_lift;
use super::trace::{Trace, Tracepoint};
use super::{
    Catalog, Conditions, Figure, GameCamera, Gauge, Label, Query, Results, Role, Rule, RuleId, State, Status,
    Track, Why,
};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// The most memory that a run may take. One that reaches it stops there.
pub(crate) const MAX_RUN_BYTES: usize = 400 << 20;
pub(crate) const MAX_TICKS: usize = 1_000_000;
/// The largest size of a signal's value. More would overflow a plot's arithmetic.
pub(crate) const MAX_SIGNAL: f32 = 1e18;
pub(crate) const HZ_LIMITS: RangeInclusive<u32> = 10..=1000;
/// Repeats of an event this close together share a line of the log.
const FOLD_WITHIN_SEC: f64 = 0.3;

/// Something that happened on a tick, and why.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Event {
    pub tick: usize,
    pub why: Why<RuleId>,
}

/// An event and its repeats: the same rule on the same bodies, close together in time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fold {
    pub first: Event,
    pub last_tick: usize,
    pub count: usize,
}

/// Every tick of a scene or a game, with what it was made under and what it measured.
///
/// Tick n is labelled n / hz seconds and holds the state after its step. The order of the fields,
/// here and in their types, is the layout of a recording.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Run {
    pub hz: u32,
    pub ticks: usize,
    /// The hash of what happened (signals, states, poses, events). It does not cover the values that led to
    /// that, so a CVar with no effect leaves it alone.
    pub(super) hash: u64,
    pub catalog: Arc<Catalog>,
    pub conditions: Conditions,
    pub results: Results,
    /// The bodies' names and a game's sentences, by their labels.
    #[serde(deserialize_with = "at_most::<_, _, 8_000_000>")]
    pub names: Vec<String>,
    /// Each rule that was applied, by its id, with the count of its events.
    #[serde(deserialize_with = "at_most::<_, _, 1024>")]
    pub(super) rules: Vec<(Rule, usize)>,
    /// Each signal's values, in the catalog's order.
    #[serde(deserialize_with = "at_most::<_, _, 1024>")]
    pub signals: Vec<Track>,
    /// Each band's indices of states, in the catalog's order.
    #[serde(deserialize_with = "at_most::<_, _, 256>")]
    pub bands: Vec<Track>,
    pub events: Vec<Event>,
    #[serde(skip)]
    pub folds: Vec<Fold>,
    /// The running hash after each tick.
    #[serde(deserialize_with = "at_most::<_, _, MAX_TICKS>")]
    pub hashes: Vec<u64>,
    pub(super) figures: PerTick<Figure>,
    pub(super) queries: PerTick<Query<RuleId>>,
    pub(super) checklist: PerTick<(Why<RuleId>, Status)>,
    /// Figures that never move, each with the ticks on which it is there.
    pub(super) fixed_figures: Vec<(Range<usize>, Figure)>,
    /// For each pair of bodies, the ticks from each Enter to its Exit.
    pub pairs: BTreeMap<[Label; 2], Vec<Range<usize>>>,
    /// For each scene body that has moved, its pose on every tick when it did.
    pub(super) poses: BTreeMap<Label, Vec<(usize, Vec3, Quat)>>,
    #[serde(skip)]
    pub(super) pose_count: usize,
    #[serde(default)]
    pub(super) gauges: PerTick<Gauge<RuleId>>,
    /// How many events each rule had had when measuring began, by its id.
    #[serde(default, deserialize_with = "at_most::<_, _, 1024>")]
    pub(super) counts_before: Vec<usize>,
    /// The game's own camera on each tick, as far as it has reported one.
    #[serde(default, deserialize_with = "at_most::<_, _, MAX_TICKS>")]
    pub(super) cameras: Vec<Option<GameCamera>>,
    /// The running hash of that camera after each tick, at any detail that keeps signals.
    #[serde(default, deserialize_with = "at_most::<_, _, MAX_TICKS>")]
    pub(super) camera_hashes: Vec<u64>,
    #[serde(default)]
    pub trace: Arc<Trace>,
    /// The true time of each row of a log whose rows are not simply its ticks. A row's values are on the nearest
    /// tick, and the ticks between are interpolated.
    #[serde(default, deserialize_with = "at_most::<_, _, MAX_TICKS>")]
    pub(super) row_times_sec: Vec<f64>,
}

impl Run {
    /// A run with no ticks, to stand in for one that has yet to arrive.
    pub fn empty(title: &str, hz: u32) -> Self {
        Self {
            hz,
            conditions: Conditions { title: title.into(), ..Conditions::default() },
            ..Self::default()
        }
    }

    /// A run that has come this far, and holds nothing.
    #[cfg(test)]
    pub fn of_length(ticks: usize, hz: u32) -> Self {
        Self { ticks, hz, ..Self::default() }
    }

    /// The hash as it is printed.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.hash)
    }

    pub fn rule(&self, why: &Why<RuleId>) -> &Rule {
        &self.rules[usize::from(why.rule.0)].0
    }

    /// A stored decision with its rule looked up.
    pub fn why(&self, why: &Why<RuleId>) -> Why<&Rule> {
        why.under(self.rule(why))
    }

    pub fn sentence(&self, why: &Why<RuleId>) -> String {
        self.why(why).sentence(&self.names)
    }

    /// The places in its game's code that a decision came of, the most direct first.
    pub fn cause(&self, why: &Why<RuleId>) -> impl Iterator<Item = &Tracepoint> + use<'_> {
        why.cause.into_iter().flat_map(|id| self.trace.cause(id))
    }

    /// The function that a game's code called to throw its player upwards, such as `hurt` or `jump`, if it called one.
    pub fn origin_of_lift(&self, why: &Why<RuleId>) -> Option<&str> {
        let rule = self.rule(why);
        let outermost = &self.cause(why).last().filter(|_| is_lift(&rule.kind, &rule.reason))?.function;
        self.cause(why).map(|point| &*point.function).take_while(|name| *name != &**outermost).last()
    }

    /// The usual names of the CVars at those places, each once.
    pub fn cvars_of_cause(&self, why: &Why<RuleId>) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        self.cause(why)
            .flat_map(|point| &point.cvars)
            .map(String::as_str)
            .filter(|name| seen.insert(*name))
            .collect()
    }

    /// How many events there have been of this kind, and of this reason if one is given.
    pub fn count(&self, kind: &str, reason: Option<&str>) -> usize {
        self.rules
            .iter()
            .filter(|(rule, _)| rule.is(kind, reason))
            .fold(0, |sum, (_, count)| sum.saturating_add(*count))
    }

    /// As [`Self::count`], for the ticks that are measured.
    pub fn measured_count(&self, kind: &str, reason: Option<&str>) -> usize {
        let before =
            self.rules.iter().zip(&self.counts_before).filter(|((rule, _), _)| rule.is(kind, reason));
        before.fold(self.count(kind, reason), |rest, (_, count)| rest.saturating_sub(*count))
    }

    /// Leaves the ticks so far out of its metrics and checks.
    pub fn measure_from_here(&mut self) {
        self.conditions.measure_from_tick = self.ticks;
        self.counts_before = self.rules.iter().map(|(_, count)| *count).collect();
    }

    /// Has the event at a place be about another name.
    pub(super) fn relabel(&mut self, place: usize, label: Label) {
        let Some(event) = self.events.get_mut(place) else { return };
        let old = std::mem::replace(event, Event { tick: event.tick, why: event.why.on(label) });
        if let Some(fold) = self.folds.iter_mut().rfind(|fold| fold.first == old) {
            fold.first = *event;
        }
    }

    /// Makes the lines of the log afresh.
    pub(super) fn fold_all(&mut self) {
        self.folds.clear();
        for index in 0..self.events.len() {
            self.fold(self.events[index]);
        }
    }

    /// Adds the newest event to the line of the log that it repeats, or gives it a line of its own.
    pub(super) fn fold(&mut self, event: Event) {
        let window = (FOLD_WITHIN_SEC * f64::from(self.hz)) as usize;
        let subject = |why: &Why<RuleId>| (why.rule, why.body, why.other);
        let repeats = |fold: &&mut Fold| {
            subject(&fold.first.why) == subject(&event.why) && event.tick - fold.last_tick <= window
        };
        match self.folds.iter_mut().rev().take(16).find(repeats) {
            Some(fold) => {
                fold.last_tick = event.tick;
                fold.count += 1;
            }
            None => self.folds.push(Fold { first: event, last_tick: event.tick, count: 1 }),
        }
    }

    pub fn duration_sec(&self) -> f64 {
        self.time_sec(self.ticks)
    }

    pub fn time_sec(&self, tick: usize) -> f64 {
        tick as f64 / f64::from(self.hz)
    }

    /// The recorded tick that is showing at this time.
    pub fn tick_at(&self, time_sec: f64) -> usize {
        ((time_sec * f64::from(self.hz) + 1e-6) as usize).min(self.ticks.saturating_sub(1))
    }

    /// Each time at which a signal was measured, with its value. For a log, that leaves out what is interpolated.
    pub fn samples(&self, signal: usize) -> Vec<[f64; 2]> {
        let sample = |time_sec: f64| {
            let value = self.signals[signal].get((time_sec * f64::from(self.hz)).round() as usize)?;
            Some([time_sec, value.into()])
        };
        match &self.row_times_sec[..] {
            [] => (0..self.ticks).map(|tick| self.time_sec(tick)).filter_map(sample).collect(),
            times_sec => times_sec.iter().copied().filter_map(sample).collect(),
        }
    }

    pub fn figures(&self, tick: usize) -> &[Figure] {
        self.figures.get(tick)
    }

    /// What a figure's game calls it.
    pub fn name_of(&self, figure: &Figure) -> Option<&str> {
        self.names.get(figure.name?.0 as usize).map(String::as_str)
    }

    /// The figures that move, then the fixed ones.
    pub fn all_figures(&self, tick: usize) -> impl Iterator<Item = &Figure> {
        let fixed = self.fixed_figures.iter().filter(move |(ticks, _)| ticks.contains(&tick));
        self.figures(tick).iter().chain(fixed.map(|(_, figure)| figure))
    }

    pub fn checklist(&self, tick: usize) -> &[(Why<RuleId>, Status)] {
        self.checklist.get(tick)
    }

    pub fn actor(&self, tick: usize) -> Option<&Figure> {
        self.figures(tick).iter().find(|figure| figure.role == Role::Actor)
    }

    /// The actor's own camera on a tick, if it has one.
    pub fn eye(&self, tick: usize) -> Option<&Figure> {
        self.figures(tick).iter().find(|figure| figure.role == Role::Eye)
    }

    /// The camera that its game drew a tick through, if it had one.
    pub fn game_camera(&self, tick: usize) -> Option<&GameCamera> {
        self.cameras.get(tick)?.as_ref()
    }

    pub fn queries(&self, tick: usize) -> &[Query<RuleId>] {
        self.queries.get(tick)
    }

    pub fn gauges(&self, tick: usize) -> &[Gauge<RuleId>] {
        self.gauges.get(tick)
    }

    /// Each rule that was applied, in the order of their first use.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().map(|(rule, _)| rule)
    }

    /// Where a scene body is, if it has left its place by this tick.
    pub fn pose(&self, body: Label, tick: usize) -> Option<(Vec3, Quat)> {
        let poses = self.poses.get(&body)?;
        let count = poses.partition_point(|(moved_at, ..)| *moved_at <= tick);
        poses[..count].last().map(|(_, position, rotation)| (*position, *rotation))
    }

    /// Where the body of this index is on a tick, if it is there at all.
    pub fn body_pose(&self, index: usize, tick: usize) -> Option<(Vec3, Quat)> {
        let body = &self.conditions.bodies[index];
        let is_there = body.ticks.as_ref().is_none_or(|ticks| ticks.contains(&tick));
        is_there.then(|| self.pose(Label(index as u32), tick).unwrap_or((body.position, body.rotation)))
    }

    pub fn state(&self, band: usize, tick: usize) -> Option<&State> {
        self.catalog.bands[band].states.get(self.bands[band].get(tick)? as usize)
    }

    /// The first tick on which two runs are not the same or are not seen the same way, or that only one of them has.
    pub fn first_difference(&self, other: &Self) -> Option<usize> {
        let shared = self.hashes.len().min(other.hashes.len());
        let in_play =
            first_unequal(&self.hashes, &other.hashes).or((self.ticks != other.ticks).then_some(shared));
        in_play.into_iter().chain(first_unequal(&self.camera_hashes, &other.camera_hashes)).min()
    }

    /// What to say of a run that stopped here because it could hold no more.
    pub fn describe_cap(&self) -> String {
        format!(
            "The run stops at {:.0} s: it holds at most an hour or {} MiB",
            self.duration_sec(),
            MAX_RUN_BYTES >> 20
        )
    }

    /// Estimates the memory in use. It is cheap enough to ask on every tick.
    pub fn bytes(&self) -> usize {
        let tracks = self.signals.len() + self.bands.len();
        self.hashes.len() * (tracks * 6 + 40)
            + size_of_val(self.events.as_slice())
            + size_of_val(self.folds.as_slice())
            + size_of_val(self.figures.items.as_slice())
            + size_of_val(self.queries.items.as_slice())
            + size_of_val(self.gauges.items.as_slice())
            + size_of_val(self.checklist.items.as_slice())
            + size_of_val(self.fixed_figures.as_slice())
            + size_of_val(self.cameras.as_slice())
            + self.pose_count * size_of::<(usize, Vec3, Quat)>()
    }
}

/// The first place at which two running hashes differ. They never meet again, so it can be bisected.
fn first_unequal(ours: &[u64], theirs: &[u64]) -> Option<usize> {
    let shared = ours.len().min(theirs.len());
    let mut low = 0;
    let mut high = shared;
    while low < high {
        let middle = low.midpoint(high);
        match ours[middle] == theirs[middle] {
            true => low = middle + 1,
            false => high = middle,
        }
    }
    (low < shared).then_some(low)
}

/// Any number of items a tick, in one allocation.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct PerTick<T> {
    pub items: Vec<T>,
    /// For each tick, how many items there are up to its end.
    #[serde(deserialize_with = "at_most::<_, _, MAX_TICKS>")]
    pub ends: Vec<usize>,
}

impl<T> Default for PerTick<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T> PerTick<T> {
    pub fn end_tick(&mut self) {
        self.ends.push(self.items.len());
    }

    fn get(&self, tick: usize) -> &[T] {
        let Some(end) = self.ends.get(tick) else {
            return &[];
        };
        &self.items[tick.checked_sub(1).map_or(0, |before| self.ends[before])..*end]
    }
}
