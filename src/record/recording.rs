use super::{Catalog, Figure, Label, Query, Role, Status, Track, Why};
use glam::{Quat, Vec3};
use std::collections::BTreeMap;
use std::ops::Range;

/// The editor stops a run whose recording reaches this size.
pub(crate) const MAX_RECORDING_BYTES: usize = 400 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Event {
    pub tick: usize,
    pub why: Why,
}

/// An event and its repeats: the same rule on the same bodies, close together in time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fold {
    pub first: Event,
    pub last_tick: usize,
    pub count: usize,
}

/// Every tick of a run. Tick n is labelled n / hz seconds and holds the state after its step.
#[derive(Clone, Debug)]
pub(crate) struct Recording {
    pub catalog: &'static Catalog,
    pub hz: u32,
    pub ticks: usize,
    pub names: Vec<String>,
    /// In the catalog's order.
    pub signals: Vec<Track>,
    /// Indices of states, in the catalog's order.
    pub bands: Vec<Track>,
    pub events: Vec<Event>,
    pub folds: Vec<Fold>,
    /// The running hash after each tick.
    pub hashes: Vec<u64>,
    pub(super) figures: PerTick<Figure>,
    pub(super) queries: PerTick<Query>,
    pub(super) checklist: PerTick<(Why, Status)>,
    /// Figures that stand still, each with the ticks that it stands for.
    pub(super) standing: Vec<(Range<usize>, Figure)>,
    /// For each pair of bodies, the ticks from each Enter to its Exit.
    pub pairs: BTreeMap<[Label; 2], Vec<Range<usize>>>,
    /// For each scene body that has moved, its pose on every tick when it did.
    pub(super) poses: BTreeMap<Label, Vec<(usize, Vec3, Quat)>>,
    pub(super) pose_count: usize,
}

impl Recording {
    pub(super) fn new(catalog: &'static Catalog, hz: u32) -> Self {
        Self {
            catalog,
            hz,
            ticks: 0,
            names: Vec::new(),
            signals: vec![Track::default(); catalog.signals.len()],
            bands: vec![Track::default(); catalog.bands.len()],
            events: Vec::new(),
            folds: Vec::new(),
            hashes: Vec::new(),
            figures: PerTick::default(),
            queries: PerTick::default(),
            checklist: PerTick::default(),
            standing: Vec::new(),
            pairs: BTreeMap::new(),
            poses: BTreeMap::new(),
            pose_count: 0,
        }
    }

    pub fn time_sec(&self, tick: usize) -> f64 {
        tick as f64 / f64::from(self.hz)
    }

    /// The recorded tick that is showing at this time.
    pub fn tick_at(&self, time_sec: f64) -> usize {
        ((time_sec * f64::from(self.hz) + 1e-6) as usize).min(self.ticks.saturating_sub(1))
    }

    pub fn figures(&self, tick: usize) -> &[Figure] {
        self.figures.get(tick)
    }

    /// The figures that move, then those that stand.
    pub fn all_figures(&self, tick: usize) -> impl Iterator<Item = &Figure> {
        let standing = self.standing.iter().filter(move |(ticks, _)| ticks.contains(&tick));
        self.figures(tick).iter().chain(standing.map(|(_, figure)| figure))
    }

    pub fn checklist(&self, tick: usize) -> &[(Why, Status)] {
        self.checklist.get(tick)
    }

    pub fn actor(&self, tick: usize) -> Option<&Figure> {
        self.figures(tick).iter().find(|figure| figure.role == Role::Actor)
    }

    pub fn queries(&self, tick: usize) -> &[Query] {
        self.queries.get(tick)
    }

    /// Where a scene body is, if it has left its place by this tick.
    pub fn pose(&self, body: Label, tick: usize) -> Option<(Vec3, Quat)> {
        let poses = self.poses.get(&body)?;
        let count = poses.partition_point(|(moved_at, ..)| *moved_at <= tick);
        poses[..count].last().map(|(_, position, rotation)| (*position, *rotation))
    }

    pub fn state(&self, band: usize, tick: usize) -> Option<&'static super::State> {
        self.catalog.bands[band].states.get(self.bands[band].get(tick)? as usize)
    }

    /// The first tick on which two runs at one rate are not the same.
    pub fn first_difference(&self, other: &Self) -> Option<usize> {
        // Running hashes that part never meet again, so the place can be bisected.
        let shared = self.hashes.len().min(other.hashes.len());
        let (mut low, mut high) = (0, shared);
        while low < high {
            let middle = low.midpoint(high);
            match self.hashes[middle] == other.hashes[middle] {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        (low < shared).then_some(low)
    }

    /// Close to the memory in use, and cheap enough to ask on every tick.
    pub fn bytes(&self) -> usize {
        let tracks = self.signals.len() + self.bands.len();
        self.hashes.len() * (tracks * 6 + 32)
            + size_of_val(self.events.as_slice())
            + size_of_val(self.folds.as_slice())
            + size_of_val(self.figures.items.as_slice())
            + size_of_val(self.queries.items.as_slice())
            + size_of_val(self.checklist.items.as_slice())
            + size_of_val(self.standing.as_slice())
            + self.pose_count * size_of::<(usize, Vec3, Quat)>()
    }
}

/// Any number of items a tick, in one allocation.
#[derive(Clone, Debug)]
pub(super) struct PerTick<T> {
    pub items: Vec<T>,
    ends: Vec<usize>,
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
