//! Writing a run, tick by tick.

use super::{
    Catalog, Conditions, Event, Figure, GameCamera, Gauge, Label, Query, Role, Rule, RuleId, Run, Standing,
    Status, Track, Why,
};
use glam::{Quat, Vec3};
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

/// How much of a run is kept. The hash and the metrics are the same at every level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// Counts of events, and only the signals, bands and events that an expression names.
    Metrics,
    /// Every signal, band and event, and the values.
    Signals,
    /// Input, bodies, poses and queries too.
    Full,
}

/// The one sink that every mechanic and game reports to.
#[derive(Debug)]
pub(crate) struct Recorder {
    run: Run,
    detail: Detail,
    /// This tick's signals, then its bands.
    row: Vec<f32>,
    /// The places in `row` that are a part of the hash.
    hashed_places: Vec<usize>,
    /// At the least detail, the places in `row` that are kept all the same.
    kept_tracks: Vec<usize>,
    /// At the least detail, the kinds of event that are kept all the same.
    kept_kinds: Vec<String>,
}

impl Recorder {
    pub fn new(catalog: Arc<Catalog>, conditions: Conditions, hz: u32, detail: Detail) -> Self {
        let run = Run { hz, conditions, hash: 0xcbf2_9ce4_8422_2325, ..Run::default() };
        let mut recorder = Self {
            run,
            detail,
            row: Vec::new(),
            hashed_places: Vec::new(),
            kept_tracks: Vec::new(),
            kept_kinds: Vec::new(),
        };
        recorder.widen(catalog);
        recorder
    }

    /// Keeps, whatever the detail, all that these expressions could read.
    pub fn keep_for<'a>(&mut self, expressions: impl Iterator<Item = &'a str>) {
        let named: HashSet<_> = expressions.flat_map(super::expression::names_in).collect();
        let catalog = &self.run.catalog;
        let signals = catalog.signals.iter().map(|signal| &*signal.name);
        let tracks = signals.chain(catalog.bands.iter().map(|band| &*band.name)).enumerate();
        self.kept_tracks = tracks.filter(|(_, name)| named.contains(name)).map(|(place, _)| place).collect();
        let kinds = catalog.events.iter().map(|rule| &*rule.kind);
        self.kept_kinds = kinds.filter(|kind| named.contains(kind)).map(String::from).collect();
    }

    /// Between two ticks, takes on a catalog that adds to the old one.
    pub fn widen(&mut self, catalog: Arc<Catalog>) {
        let (run, track_count) = (&mut self.run, catalog.signals.len() + catalog.bands.len());
        let past_ticks = if track_count > self.row.len() { run.hashes.len() } else { 0 };
        let blank: Track = std::iter::repeat_n(f32::NAN, past_ticks).collect();
        run.signals.resize(catalog.signals.len(), blank.clone());
        run.bands.resize(catalog.bands.len(), blank);
        let standings = catalog
            .signals
            .iter()
            .map(|signal| signal.standing)
            .chain(catalog.bands.iter().map(|band| band.standing));
        self.hashed_places = (0..)
            .zip(standings)
            .filter(|(_, own)| *own == Standing::Hashed)
            .map(|(place, _)| place)
            .collect();
        run.catalog = catalog;
        self.row.resize(track_count, f32::NAN);
    }

    /// The run so far.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The run so far, to fill in its conditions and results.
    pub fn run_mut(&mut self) -> &mut Run {
        &mut self.run
    }

    pub fn into_run(self) -> Run {
        self.run
    }

    pub fn detail(&self) -> Detail {
        self.detail
    }

    /// The time of the tick being recorded.
    pub fn now_sec(&self) -> f64 {
        self.run.duration_sec()
    }

    /// The id that a rule has in this run. The first use adds it to the run's own list.
    pub fn rule_id(&mut self, rule: &Rule) -> RuleId {
        let rules = &mut self.run.rules;
        let place = rules
            .iter()
            .position(|(known, _)| known.text.len() == rule.text.len() && known == rule)
            .unwrap_or_else(|| {
                rules.push((rule.clone(), 0));
                rules.len() - 1
            });
        RuleId(place as u16)
    }

    fn stored(&mut self, why: Why<&Rule>) -> Why<RuleId> {
        why.under(self.rule_id(why.rule))
    }

    pub fn signal(&mut self, signal: impl Into<usize>, value: f64) {
        self.row[signal.into()] = value as f32;
    }

    pub fn band(&mut self, band: impl Into<usize>, state: impl Into<usize>) {
        self.row[self.run.signals.len() + band.into()] = state.into() as f32;
    }

    pub fn event(&mut self, why: Why<&Rule>) {
        let name = why.rule.kind.bytes().chain(why.rule.reason.bytes());
        name.for_each(|byte| self.mix(byte.into()));
        self.unasked_event(why);
    }

    /// Adds an event that is counted, and is no part of the hash.
    pub fn unasked_event(&mut self, why: Why<&Rule>) {
        let id = self.rule_id(why.rule);
        self.run.rules[usize::from(id.0)].1 += 1;
        self.note(why);
    }

    /// Adds an entry to the log that is no part of what happened, such as an edit's marker.
    pub fn note(&mut self, why: Why<&Rule>) {
        if self.detail >= Detail::Signals || self.kept_kinds.iter().any(|kind| *kind == why.rule.kind) {
            let event = Event { tick: self.run.ticks, why: self.stored(why) };
            self.run.events.push(event);
            self.run.fold(event);
        }
    }

    /// Adds entries to the log for earlier ticks, which could be known only later.
    pub(super) fn add_late_notes(&mut self, notes: Vec<(usize, Why<&Rule>)>) {
        for (tick, why) in notes {
            let why = self.stored(why);
            self.run.events.push(Event { tick, why });
        }
        self.run.events.sort_by_key(|event| event.tick);
        self.run.fold_all();
    }

    /// Adds a cast. `make` runs only if queries are kept.
    pub fn query(&mut self, make: impl FnOnce() -> Query) {
        if self.detail == Detail::Full {
            let Query { overlay, shape, from, to, hit, verdict, why, tilt } = make();
            let why = self.stored(why);
            self.stored_query(Query { overlay, shape, from, to, hit, verdict, why, tilt });
        }
    }

    /// Adds a cast whose rule has its id already.
    pub fn stored_query(&mut self, query: Query<RuleId>) {
        if self.detail == Detail::Full {
            self.run.queries.items.push(query);
        }
    }

    /// Adds a number that decided the query that was last added. `make` runs only if queries are kept.
    pub fn gauge(&mut self, make: impl FnOnce() -> Gauge) {
        let queries = &self.run.queries;
        let last = (queries.items.len() - queries.ends.last().unwrap_or(&0)).checked_sub(1);
        self.lone_gauge(|| Gauge { query: last.map(|index| index as u32), ..make() });
    }

    /// Adds a deciding number that belongs to no query.
    pub fn lone_gauge(&mut self, make: impl FnOnce() -> Gauge) {
        if self.detail == Detail::Full {
            let Gauge { why, line, query } = make();
            let why = self.stored(why);
            self.stored_gauge(Gauge { why, line, query });
        }
    }

    /// Adds a gauge whose rule has its id already.
    pub fn stored_gauge(&mut self, gauge: Gauge<RuleId>) {
        if self.detail == Detail::Full {
            self.run.gauges.items.push(gauge);
        }
    }

    pub fn figure(&mut self, figure: Figure) {
        if !matches!(figure.role, Role::Guide(..)) {
            self.mix_pose(figure.centre, figure.rotation());
        }
        if self.detail == Detail::Full {
            self.run.figures.items.push(figure);
        }
    }

    /// Notes the camera that a game draws this tick through, which is no part of the run's own hash.
    pub fn camera(&mut self, camera: Option<GameCamera>) {
        let run = &mut self.run;
        let last = run.camera_hashes.last().copied().unwrap_or_default();
        let numbers = camera
            .iter()
            .flat_map(|own| [own.position_cm.extend(own.half_view_cm.y).to_array(), own.rotation.to_array()]);
        run.camera_hashes.resize(run.ticks, last);
        run.camera_hashes.push(numbers.flatten().fold(last, |hash, number| mixed(hash, number.to_bits())));
        if self.detail == Detail::Full {
            run.cameras.resize(run.ticks, None);
            run.cameras.push(camera);
        }
    }

    /// Adds a figure of an overlay. `make` runs only if figures are kept.
    pub fn guide(&mut self, make: impl FnOnce() -> Figure) {
        if self.detail == Detail::Full {
            self.figure(make());
        }
    }

    /// Adds a line to this tick's checklist.
    pub fn check(&mut self, why: Why, status: impl Into<Status>) {
        if self.detail == Detail::Full {
            let why = self.stored(why);
            self.run.checklist.items.push((why, status.into()));
        }
    }

    /// Adds figures that stay from this tick on, and cost nothing on later ones. Returns their handle.
    pub fn add_fixed(&mut self, figures: impl IntoIterator<Item = Figure>) -> Range<usize> {
        let (fixed, ticks) = (&mut self.run.fixed_figures, self.run.ticks..usize::MAX);
        let start = fixed.len();
        if self.detail == Detail::Full {
            fixed.extend(figures.into_iter().map(|figure| (ticks.clone(), figure)));
        }
        start..fixed.len()
    }

    pub fn remove_fixed(&mut self, handle: Range<usize>) {
        self.run.fixed_figures[handle].iter_mut().for_each(|(ticks, _)| ticks.end = self.run.ticks);
    }

    /// Notes that two bodies have begun or ceased to touch.
    pub fn pair(&mut self, pair: [Label; 2], touches: bool) {
        if self.detail == Detail::Full {
            let (spans, tick) = (self.run.pairs.entry(pair).or_default(), self.run.ticks);
            match spans.last_mut() {
                Some(open) if !touches => open.end = tick,
                _ => spans.push(tick..usize::MAX),
            }
        }
    }

    /// Notes that a scene body has moved.
    pub fn pose(&mut self, body: Label, position: Vec3, rotation: Quat) {
        self.mix_pose(position, rotation);
        self.scenery_pose(body, position, rotation);
    }

    /// Notes that a body has moved which is only drawn, and so is no part of the hash.
    pub fn scenery_pose(&mut self, body: Label, position: Vec3, rotation: Quat) {
        if self.detail == Detail::Full {
            let pose = (self.run.ticks, position, rotation);
            self.run.poses.entry(body).or_default().push(pose);
            self.run.pose_count += 1;
        }
    }

    /// Closes the tick. `names` only ever grows.
    pub fn end_tick(&mut self, names: &[String]) {
        for index in 0..self.hashed_places.len() {
            self.mix(self.row[self.hashed_places[index]].to_bits());
        }
        let run = &mut self.run;
        if self.detail >= Detail::Signals {
            let tracks = run.signals.iter_mut().chain(&mut run.bands);
            tracks.zip(&self.row).for_each(|(track, value)| track.push(*value));
            run.hashes.push(run.hash);
            run.names.extend_from_slice(&names[run.names.len()..]);
        } else {
            for place in &self.kept_tracks {
                let track = match place.checked_sub(run.signals.len()) {
                    Some(band) => &mut run.bands[band],
                    None => &mut run.signals[*place],
                };
                track.push(self.row[*place]);
            }
        }
        if self.detail == Detail::Full {
            run.figures.end_tick();
            run.queries.end_tick();
            run.checklist.end_tick();
            run.gauges.end_tick();
        }
        run.ticks += 1;
        self.row.fill(f32::NAN);
    }

    fn mix_pose(&mut self, position: Vec3, rotation: Quat) {
        let numbers = position.to_array().into_iter().chain(rotation.to_array());
        numbers.for_each(|number| self.mix(number.to_bits()));
    }

    fn mix(&mut self, word: u32) {
        self.run.hash = mixed(self.run.hash, word);
    }
}

/// FNV-1a over words: the standard library's hasher may change between Rust releases.
fn mixed(hash: u64, word: u32) -> u64 {
    (hash ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3)
}
