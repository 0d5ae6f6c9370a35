//! Writing a game's reports to the recorder.

use super::bare_player::Sighting;
use super::camera::CameraTracker;
use super::catalog::GameCatalog;
use super::clock::{Arrival, Clock};
use super::labels::Labels;
use super::player::PlayerTracker;
use super::scenery::PlacedScenery;
use super::world::World;
use super::{Body, PlayerKind, Space, TickReport, Unasked, WorldChange};
use crate::record::trace::{CodeMap, TraceWriter};
use crate::record::{
    Conditions, Detail, Figure, Gauge, MAX_RUN_BYTES, MAX_TICKS, Note, OwnMetric, Query, Recorder, Role,
    Rule, RuleId, Run, Standing, rules,
};
use std::collections::HashMap;
use std::sync::Arc;

rules! {
    GAP = "link" / "gap", Caution, "no frames came for {0:2} s of the game's time", [];
    RECONNECTED = "link" / "reconnected", Info, "the game connected again", [];
}

/// A report in the recorder's terms.
#[derive(Default)]
pub(super) struct Row {
    pub signals: Vec<(usize, f64)>,
    pub states: Vec<(usize, usize)>,
    figures: Vec<Figure>,
    pub queries: Vec<Query<RuleId>>,
    pub gauges: Vec<Gauge<RuleId>>,
}

/// Makes a run of a game's reports.
pub(crate) struct RunBuilder {
    /// A number that changes whenever the run starts afresh.
    pub generation: usize,
    pub most_ticks: usize,
    /// The first tick that its metrics are to take in.
    pub measure_from_tick: usize,
    /// For each CVar that has been edited, the place of its last marker among the events.
    pub(super) edit_markers: HashMap<String, usize>,
    pub(super) recorder: Recorder,
    pub(super) catalog: GameCatalog,
    clock: Clock,
    pub(super) world: World,
    /// Absent until the game has reported a player.
    pub(super) player: Option<PlayerTracker>,
    /// Absent unless the last tick had a player with no body.
    pub(super) sighting: Option<Sighting>,
    /// The rules that dropped a cast of the last report or had it block, each with the body that it met.
    pub(super) grave_verdicts: Vec<(Arc<Rule>, Option<String>)>,
    /// Absent until it has reported a camera.
    camera: Option<CameraTracker>,
    /// Present in a run that is traced.
    pub(super) trace: Option<TraceWriter>,
    pub(super) labels: Labels,
    /// The memory that the CVars' names and values take.
    pub(super) cvar_bytes: usize,
    /// Each CVar's place among the run's, by its name in lower case.
    pub(super) cvar_places: HashMap<String, usize>,
    pub(super) last: Row,
    pub(super) scenery: PlacedScenery,
    /// Whether the game has named more signals than the run has room for.
    is_outgrown: bool,
}

impl RunBuilder {
    pub fn new(game_name: String, hz: u32, detail: Detail) -> Self {
        Self::under(GameCatalog::new(), Conditions { title: game_name, ..Conditions::default() }, hz, detail)
    }

    fn under(catalog: GameCatalog, conditions: Conditions, hz: u32, detail: Detail) -> Self {
        Self {
            generation: 0,
            most_ticks: MAX_TICKS,
            measure_from_tick: 0,
            edit_markers: HashMap::new(),
            cvar_places: conditions.cvars.iter().map(|cvar| cvar.name.to_lowercase()).zip(0..).collect(),
            recorder: Recorder::new(catalog.catalog(), conditions, hz, detail),
            catalog,
            clock: Clock::default(),
            world: World::default(),
            player: None,
            sighting: None,
            grave_verdicts: Vec::new(),
            camera: None,
            trace: None,
            labels: Labels::default(),
            cvar_bytes: 0,
            last: Row::default(),
            scenery: PlacedScenery::default(),
            is_outgrown: false,
        }
    }

    pub fn game_name(&self) -> &str {
        &self.run().conditions.title
    }

    /// The run so far. Its metrics are as of the last time that it was measured.
    pub fn run(&self) -> &Run {
        self.recorder.run()
    }

    pub fn into_run(mut self) -> Run {
        self.measure_player();
        self.finish_trace();
        self.recorder.into_run()
    }

    /// Keeps what the game's code does, from the first tick. Where that is too much, it is kept around one tick.
    pub fn trace(&mut self, map: Arc<CodeMap>, wanted_tick: usize) {
        self.trace = Some(TraceWriter::new(map, wanted_tick, self.run().hz));
    }

    /// Brings the metrics of the player up to the last tick.
    pub fn measure_player(&mut self) {
        if let Some(player) = &self.player {
            self.recorder.run_mut().results.built_in = player.metrics();
        }
    }

    /// Works out the player's metrics, and these of the user's, over the run so far.
    pub fn measure(&mut self, own_metrics: Vec<OwnMetric>) {
        self.measure_player();
        self.recorder.run_mut().set_own_metrics(own_metrics);
    }

    pub fn set_notes(&mut self, notes: Vec<Note>) {
        self.recorder.run_mut().conditions.notes = notes;
    }

    /// Whether it takes no more reports until it is cleared.
    pub fn is_full(&self) -> bool {
        self.is_outgrown
            || self.run().ticks >= self.most_ticks
            || self.run().bytes() + self.labels.bytes + self.cvar_bytes >= MAX_RUN_BYTES
            || self.scenery.is_full()
    }

    /// Forgets what was recorded, and keeps the names, the values and the scenery.
    pub fn clear(&mut self) {
        let hz = self.run().hz;
        let detail = self.recorder.detail();
        let old = std::mem::replace(self, Self::new(String::new(), hz, detail));
        let Conditions { title, mut cvars, own_metrics, .. } = old.recorder.into_run().conditions;
        for cvar in &mut cvars {
            cvar.history.keep_only_last();
        }
        *self = Self::under(old.catalog, Conditions { title, cvars, ..Conditions::default() }, hz, detail);
        self.generation = old.generation + 1;
        self.set_space(old.world.space);
        self.set_scenery(old.scenery.current);
        self.measure(own_metrics);
    }

    /// Goes on after the game has connected again.
    pub fn resume(&mut self) {
        self.clock = Clock::default();
        self.last = Row::default();
        self.sighting = None;
        if self.run().ticks > 0 && !self.is_full() {
            self.recorder.note(RECONNECTED.with([]));
        }
    }

    pub fn space(&self) -> Space {
        self.world.space
    }

    /// Names the game's unit and axes, before its first report.
    pub fn set_space(&mut self, space: Space) {
        self.world.space = space;
        let conditions = &mut self.recorder.run_mut().conditions;
        conditions.axes = space.axes;
        conditions.unit = space.unit.into();
    }

    /// Records a tick. The first part of it that is at fault is told of, and the rest is kept.
    pub fn add(&mut self, mut report: TickReport) -> Result<(), String> {
        if self.is_full() {
            return Ok(());
        }
        let has_own_tick = self.fill_ticks_before(&mut report);
        if self.measure_from_tick > 0 && self.measure_from_tick == self.run().ticks {
            self.recorder.run_mut().measure_from_here();
            self.player.iter_mut().for_each(PlayerTracker::measure_from_here);
        }
        let mut outcome = Ok(());
        for change in std::mem::take(&mut report.world) {
            outcome = outcome.and(self.change_world(change, &mut report));
        }
        if let Some(trace) = &mut self.trace {
            trace.add_tick(std::mem::take(&mut report.entries), std::mem::take(&mut report.pressed));
        }
        if has_own_tick {
            self.follow_player(&mut report);
        }
        let mut row = Row { figures: self.figures_of(&report), ..Row::default() };
        outcome = outcome.and(self.add_signals_and_states(&report, &mut row));
        self.follow_camera(&mut report);
        self.add_unasked(&report.unasked, &mut row);
        outcome = outcome.and(self.add_casts(&report, &mut row));
        self.widen_recorder();
        if self.is_outgrown {
            return outcome;
        }
        outcome = outcome.and(self.add_verdict_events(&report));
        outcome = outcome.and(self.add_events(&report.events, Standing::Hashed));
        let _ = self.add_events(&report.unasked.events, Standing::Unasked);
        self.last = row;
        if has_own_tick {
            self.write_last();
        }
        outcome
    }

    fn follow_player(&mut self, report: &mut TickReport) {
        if self.has_bare_player() {
            self.follow_bare_player(report);
        } else if let Some((player, state)) = self.player.as_mut().zip(report.player) {
            player.follow(&state, report);
        }
    }

    /// The player's figures and then the game's own. The first of a game that needs a view of its own give it that.
    fn figures_of(&mut self, report: &TickReport) -> Vec<Figure> {
        let has_role = |role| report.figures.iter().any(|own| own.figure.role == role);
        let unseen = report.player.filter(|_| !has_role(Role::Actor));
        let mut figures =
            unseen.map(|state| self.world.player_figures(state.world_from_body)).unwrap_or_default();
        figures.extend(report.figures.iter().map(|figure| self.figure(figure)));
        let needs_view = report.player.is_some() || self.world.space.is_flat() || has_role(Role::Held);
        if needs_view && self.has_bare_player() && self.run().conditions.view.is_none() {
            self.recorder.run_mut().conditions.view = Some(self.world.view_of(&figures, report.camera));
        }
        figures
    }

    pub(super) fn add_signals_and_states(
        &mut self,
        report: &TickReport,
        row: &mut Row,
    ) -> Result<(), String> {
        let mut outcome = Ok(());
        for (name, value) in &report.signals {
            let place = self.catalog.signal(name);
            outcome = outcome.and(place.map(|place| row.signals.push((place, value.clamp(-1e15, 1e15)))));
        }
        for (signal, cvar) in &report.limits {
            outcome = outcome.and(self.catalog.limit(signal, cvar)).and(self.check_declared(cvar));
        }
        for (band, state) in &report.states {
            outcome = outcome.and(self.catalog.state(band, state).map(|places| row.states.push(places)));
        }
        outcome
    }

    fn follow_camera(&mut self, report: &mut TickReport) {
        let Some(reported) = report.camera else { return };
        let (space, hz) = (self.world.space, self.run().hz);
        let player = report.player.map(|state| state.world_from_body.translation.into());
        let tracker = self.camera.get_or_insert_with(|| CameraTracker::new(space, hz));
        let camera = tracker.follow(reported, player, &mut report.unasked.signals);
        self.recorder.camera(camera);
    }

    fn add_unasked(&mut self, unasked: &Unasked, row: &mut Row) {
        for (name, value) in &unasked.signals {
            row.signals
                .extend(self.catalog.unasked_signal(name).map(|place| (place, value.clamp(-1e15, 1e15))));
        }
        for (band, state) in &unasked.states {
            row.states.extend(self.catalog.unasked_state(band, state));
        }
    }

    fn change_world(&mut self, change: WorldChange, report: &mut TickReport) -> Result<(), String> {
        let recorder = &mut self.recorder;
        match change {
            WorldChange::Space(space) => self.set_space(space),
            WorldChange::Shape(id, shape) => self.world.add_shape(id, shape),
            WorldChange::Player(body, kind) => self.introduce_player(body, kind, report),
            WorldChange::PlayerLost(loss) => {
                report.events.extend(self.player.as_mut().map(|player| player.lose(loss)))
            }
            WorldChange::Added(id, kind, body) => self.world.add_body(id, kind, &body, recorder)?,
            WorldChange::Moved(id, world_from_body) => self.world.move_body(id, world_from_body, recorder),
            WorldChange::Removed(id) => self.world.remove_body(id, recorder),
            WorldChange::Scenery(scenery) => self.set_scenery(scenery),
        }
        Ok(())
    }

    fn introduce_player(&mut self, body: Body, kind: PlayerKind, report: &mut TickReport) {
        let Body { world_from_body, parts } = body;
        let position = world_from_body.translation.as_dvec3();
        self.world.has_player_body = true;
        self.world.player_parts = parts;
        if let Some(player) = &mut self.player {
            return report.events.insert(0, player.restart(kind, position));
        }
        self.recorder.run_mut().conditions.view =
            Some(self.world.view_of(&self.world.player_figures(world_from_body), None));
        self.player = Some(PlayerTracker::new(self.world.space, self.run().hz, kind, position));
    }

    /// Gives the recorder the names that are new, unless the run has no room for their tracks.
    pub(super) fn widen_recorder(&mut self) {
        let Some(catalog) = self.catalog.take_grown() else { return };
        // New tracks are as long as the old ones, which could take more than the cap at once.
        let tracks = catalog.signals.len() + catalog.bands.len();
        self.is_outgrown = self.run().ticks * tracks * size_of::<f32>() > MAX_RUN_BYTES;
        if !self.is_outgrown {
            self.recorder.widen(catalog);
        }
    }

    /// Writes the ticks that have passed before a report's time. Returns false if its own tick is written already.
    fn fill_ticks_before(&mut self, report: &mut TickReport) -> bool {
        let Some(time_sec) = report.time_sec else { return true };
        let ticks = match self.clock.place(time_sec, self.run().ticks, self.run().hz) {
            Arrival::Early => return false,
            Arrival::After { held_ticks } => held_ticks,
            Arrival::AfterGap { empty_ticks, gap_sec } => {
                self.last = Row::default();
                self.sighting = None;
                if gap_sec > 0.0 {
                    self.recorder.note(GAP.with([gap_sec]));
                }
                empty_ticks
            }
        };
        self.write_held_ticks(ticks, report);
        true
    }

    pub(super) fn write_last(&mut self) {
        for (signal, value) in &self.last.signals {
            self.recorder.signal(*signal, *value);
        }
        for (band, state) in &self.last.states {
            self.recorder.band(*band, *state);
        }
        for figure in &self.last.figures {
            self.recorder.figure(*figure);
        }
        for query in &self.last.queries {
            self.recorder.stored_query(*query);
        }
        for gauge in &self.last.gauges {
            self.recorder.stored_gauge(*gauge);
        }
        self.recorder.end_tick(&self.labels.texts);
    }
}
