//! A game's frames, written to the recorder as ticks.

use super::game_catalog::{Decides, GameCatalog};
use crate::cvar::{Declaration, Value};
use crate::link::protocol::{Cuboid, Event, Frame, Hit, Shape};
use crate::record::{
    Conditions, Detail, Figure, Form, Label, MAX_RUN_BYTES, MAX_TICKS, OwnMetric, Query, QueryHit, Recorder,
    Role, RuleId, Run, RunCVar, Tone, Verdict, Why, rules,
};
use crate::text::{excerpt, one_line};
use glam::Vec3;
use serde_json::Value as Json;
use std::collections::HashMap;
use std::ops::Range;

pub(super) const MAX_EVENTS_A_FRAME: usize = 64;
pub(super) const MAX_SHAPES_A_FRAME: usize = 1024;
/// The most boxes of scenery over a whole run. Each picture looks at all that there ever were.
const MAX_SCENERY_BOXES: usize = 100_000;
/// A frame that is this late was slow, and the last one stands until it comes.
const HOLD_SEC: f64 = 0.1;
/// A longer gap is shortened to this, and a clock that goes back further than `HOLD_SEC` has restarted.
const MAX_GAP_SEC: f64 = 2.0;

rules! {
    GAP = "link" / "gap", Caution, "no frames came for {0:2} s of the game's time", [];
    RECONNECTED = "link" / "reconnected", Info, "the game connected again", [];
}

/// A frame in the recorder's terms.
#[derive(Default)]
struct Row {
    signals: Vec<(usize, f64)>,
    states: Vec<(usize, usize)>,
    figures: Vec<Figure>,
    queries: Vec<Query<RuleId>>,
}

/// What sort of cast was made.
#[derive(Clone, Copy)]
pub(super) enum CastKind {
    Ray,
    /// Of an upright shape, with its size in centimetres and its yaw in degrees.
    Sweep(Form, Vec3, f32),
    /// No cast of its own, but where a move met a surface.
    Contact,
}

/// A ray, a sweep or a contact of the game's.
pub(super) struct Cast {
    pub kind: CastKind,
    pub name: String,
    pub ends_cm: [[f32; 3]; 2],
    pub hit: Option<Hit>,
}

/// What a game has reported.
pub(crate) struct Stream {
    /// A number that changes whenever the run starts afresh.
    pub generation: usize,
    pub most_ticks: usize,
    recorder: Recorder,
    catalog: GameCatalog,
    /// Bodies and events' sentences. Equal ones share a label, so that repeats fold.
    texts: Vec<String>,
    labels: HashMap<String, Label>,
    text_bytes: usize,
    /// Each CVar's place among the run's, by its name in lower case.
    cvar_places: HashMap<String, usize>,
    last: Row,
    /// The shapes that have been added for the next frame.
    next: Row,
    /// The game's clock at tick 0, in ticks.
    origin: Option<f64>,
    scenery: Vec<Cuboid>,
    /// The scenery's handle among the run's fixed figures.
    scenery_figures: Range<usize>,
    /// Whether the game has named more signals than the run has room for.
    is_outgrown: bool,
}

/// A game's point, within bounds: its numbers may be anything, and the camera's arithmetic must stay finite.
fn point(cm: [f32; 3]) -> Vec3 {
    Vec3::from(cm).clamp(Vec3::splat(-1e8), Vec3::splat(1e8))
}

fn figure(cuboid: &Cuboid, role: Role) -> Figure {
    let size = point(cuboid.size_cm).abs().max(Vec3::splat(0.1));
    let yaw_deg = cuboid.yaw_deg.clamp(-1e9, 1e9);
    Figure::upright(Form::Box, role, point(cuboid.at_cm).into(), size.into(), yaw_deg.into())
}

impl Stream {
    pub(super) fn new(game: String, hz: u32, detail: Detail) -> Self {
        Self::under(GameCatalog::new(), Conditions { title: game, ..Conditions::default() }, hz, detail)
    }

    fn under(catalog: GameCatalog, conditions: Conditions, hz: u32, detail: Detail) -> Self {
        Self {
            generation: 0,
            most_ticks: MAX_TICKS,
            cvar_places: conditions.cvars.iter().map(|cvar| cvar.name.to_lowercase()).zip(0..).collect(),
            recorder: Recorder::new(catalog.catalog(), conditions, hz, detail),
            catalog,
            texts: Vec::new(),
            labels: HashMap::new(),
            text_bytes: 0,
            last: Row::default(),
            next: Row::default(),
            origin: None,
            scenery: Vec::new(),
            scenery_figures: 0..0,
            is_outgrown: false,
        }
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        &self.run().conditions.title
    }

    pub fn run(&self) -> &Run {
        self.recorder.run()
    }

    pub fn into_run(self) -> Run {
        self.recorder.into_run()
    }

    /// Works out these metrics over the run so far.
    pub fn measure(&mut self, own: Vec<OwnMetric>) {
        self.recorder.run_mut().set_own_metrics(own);
    }

    #[cfg(feature = "gui")]
    pub fn set_notes(&mut self, notes: Vec<crate::record::Note>) {
        self.recorder.run_mut().conditions.notes = notes;
    }

    /// Whether it takes no more frames until it is cleared.
    pub fn is_full(&self) -> bool {
        self.is_outgrown
            || self.run().ticks >= self.most_ticks
            || self.run().bytes() + self.text_bytes >= MAX_RUN_BYTES
            || self.scenery_figures.end >= MAX_SCENERY_BOXES
    }

    /// Forgets what was recorded, and keeps the names, the values and the scenery.
    pub fn clear(&mut self) {
        let (hz, detail) = (self.run().hz, self.recorder.detail());
        let old = std::mem::replace(self, Self::new(String::new(), hz, detail));
        let mut conditions = old.recorder.into_run().conditions;
        conditions.cvars.iter_mut().for_each(|cvar| cvar.history.keep_only_last());
        conditions.notes.clear();
        let own = std::mem::take(&mut conditions.own_metrics);
        *self = Self { generation: old.generation + 1, ..Self::under(old.catalog, conditions, hz, detail) };
        self.set_scenery(old.scenery);
        self.measure(own);
    }

    /// Goes on after the game has connected again.
    pub(super) fn resume(&mut self) {
        (self.origin, self.last) = (None, Row::default());
        if self.run().ticks > 0 && !self.is_full() {
            self.recorder.note(RECONNECTED.with([]));
        }
    }

    /// Notes what the game holds from now on. Returns whether that is a change, and the first to this
    /// CVar for half a second.
    pub(super) fn note_value(&mut self, cvar: &Declaration, value: Value) -> bool {
        let is_full = self.is_full();
        let Run { ticks, hz, conditions, .. } = self.recorder.run_mut();
        let place = self.cvar_places.get(&cvar.name.to_lowercase()).copied();
        if place.is_some_and(|place| conditions.cvars[place].history.last() == Some(&value))
            || is_full && place.is_none()
        {
            return false;
        }
        self.text_bytes += cvar.name.len() + value.to_string().len() + size_of::<RunCVar>();
        let Some(history) = place.map(|place| &mut conditions.cvars[place].history) else {
            self.cvar_places.insert(cvar.name.to_lowercase(), conditions.cvars.len());
            conditions.cvars.push(RunCVar::new(cvar, true, *ticks, value));
            return false;
        };
        let is_news = history.changed_on().is_none_or(|tick| *ticks - tick > *hz as usize / 2);
        history.set(*ticks, value);
        is_news
    }

    /// Marks an edit on the timeline.
    pub fn mark_edit(&mut self, text: &str) {
        if !self.is_full() {
            let label = self.label(text);
            self.recorder.note(crate::record::EDIT.with([]).on(label));
        }
    }

    pub(super) fn set_scenery(&mut self, boxes: Vec<Cuboid>) {
        if boxes != self.scenery && !self.is_full() {
            self.recorder.remove_fixed(self.scenery_figures.clone());
            self.scenery_figures =
                self.recorder.add_fixed(boxes.iter().map(|own| figure(own, Role::Scenery)));
        }
        self.scenery = boxes;
    }

    fn label(&mut self, text: &str) -> Label {
        *self.labels.entry(one_line(text)).or_insert_with_key(|text| {
            // It is held here twice, and once in the recording.
            self.text_bytes += 3 * (text.len() + size_of::<String>());
            self.texts.push(text.clone());
            Label(self.texts.len() as u32 - 1)
        })
    }

    /// Records a frame. What is wrong with a part of it is returned, and the rest is kept.
    pub(super) fn record(&mut self, mut frame: Frame) -> Result<(), String> {
        if self.is_full() {
            return Ok(());
        }
        let mut fault = Ok(());
        if frame.events.len() > MAX_EVENTS_A_FRAME || frame.shapes.len() > MAX_SHAPES_A_FRAME {
            fault = Err(format!(
                "a frame is over the limit of {MAX_EVENTS_A_FRAME} events and {MAX_SHAPES_A_FRAME} shapes"
            ));
            frame.events.truncate(MAX_EVENTS_A_FRAME);
            frame.shapes.truncate(MAX_SHAPES_A_FRAME);
        }
        let mut row = Row::default();
        for (name, json) in &frame.signals {
            fault = fault.and(self.add_signal(&mut row, name, json));
        }
        for (name, json) in &frame.states {
            let state = json.as_str().map_or_else(|| json.to_string(), String::from);
            fault = fault.and(self.catalog.state(name, &state).map(|state| row.states.push(state)));
        }
        for shape in frame.shapes {
            fault = fault.and(
                shape.0.map_err(|cause| format!("a shape: {cause}")).and_then(|shape| self.add_shape(shape)),
            );
        }
        if let Some(catalog) = self.catalog.take_grown() {
            // New tracks are as long as the old ones, which could take more than the cap at once.
            let tracks = catalog.signals.len() + catalog.bands.len();
            if self.run().ticks * tracks * size_of::<f32>() > MAX_RUN_BYTES {
                self.is_outgrown = true;
                return fault;
            }
            self.recorder.widen(catalog);
        }
        let is_own_tick = frame.time_sec.is_none_or(|time_sec| self.wait_for(time_sec));
        for event in frame.events {
            fault = fault.and(
                event.0.map_err(|cause| format!("an event: {cause}")).and_then(|event| self.add_event(event)),
            );
        }
        self.last = Row { signals: row.signals, states: row.states, ..std::mem::take(&mut self.next) };
        if is_own_tick {
            self.write_last();
        }
        fault
    }

    fn add_event(&mut self, event: Event) -> Result<(), String> {
        let label = self.label(&event.text);
        let rule = self.catalog.rule(Decides::Event, event)?;
        self.catalog.take_grown().into_iter().for_each(|catalog| self.recorder.widen(catalog));
        self.recorder.event(rule.with([]).on(label));
        Ok(())
    }

    fn add_signal(&mut self, row: &mut Row, name: &str, json: &Json) -> Result<(), String> {
        let number = match json {
            Json::Bool(flag) => f64::from(*flag),
            other => {
                other.as_f64().ok_or_else(|| format!("the signal `{}` must be a number", excerpt(name)))?
            }
        };
        row.signals.push((self.catalog.signal(name)?, number.clamp(-1e15, 1e15)));
        Ok(())
    }

    fn add_shape(&mut self, shape: Shape) -> Result<(), String> {
        let (kind, name, ends_cm, hit) = match shape {
            Shape::Actor(own) | Shape::Box(own) => {
                let is_actor = matches!(shape, Shape::Actor(_));
                self.add_figures([figure(
                    &own,
                    if is_actor { Role::Actor } else { Role::Toned(Tone::Info) },
                )]);
                return Ok(());
            }
            Shape::Ray { name, at_cm, to_cm, hit } => (CastKind::Ray, name, [at_cm, to_cm], hit),
            Shape::Sweep { name, from, to_cm, hit } => {
                let kind =
                    CastKind::Sweep(Form::Box, figure(&from, Role::Held).size, from.yaw_deg.clamp(-1e9, 1e9));
                (kind, name, [from.at_cm, to_cm], hit)
            }
        };
        self.add_cast(Cast { kind, name: name.unwrap_or_default(), ends_cm, hit })
    }

    /// Adds figures to the next frame.
    pub(super) fn add_figures(&mut self, figures: impl IntoIterator<Item = Figure>) {
        self.next.figures.extend(figures);
    }

    /// The recorder, for what a frame has no place for.
    pub(super) fn recorder(&mut self) -> &mut Recorder {
        &mut self.recorder
    }

    /// Adds a cast to the next frame.
    pub(super) fn add_cast(&mut self, Cast { kind, name, ends_cm, hit }: Cast) -> Result<(), String> {
        let [from, to] = ends_cm.map(point);
        let sentence = hit.as_ref().map_or("it met nothing".into(), |hit| match &*hit.body {
            "" => "it met something".into(),
            body => format!("it met {body}"),
        });
        let hit = hit.map(|Hit { body, at_cm, normal }| QueryHit {
            body: self.label(&body),
            point: point(at_cm),
            normal: point(normal).normalize_or_zero(),
            distance_cm: from.distance(point(at_cm)),
        });
        let (overlay, kind, shape) = match kind {
            CastKind::Ray => (0, "ray", None),
            CastKind::Sweep(form, size, yaw_deg) => (1, "sweep", Some((form, size, yaw_deg))),
            CastKind::Contact => (self.catalog.contacts_overlay(), "contact", None),
        };
        let rule = self
            .catalog
            .rule(Decides::Cast, Event { kind: kind.into(), reason: name, ..Event::default() })?;
        let why = Why::of(self.recorder.rule_id(&rule)).on(self.label(&sentence));
        self.next.queries.push(Query {
            overlay,
            shape,
            from,
            to,
            verdict: if hit.is_some() { Verdict::Accepted } else { Verdict::Missed },
            hit,
            why,
        });
        Ok(())
    }

    /// Fills the ticks before this time. Returns false if its tick is already written, as when a game
    /// runs faster than it said. One tick early is let pass, since a real clock jitters.
    fn wait_for(&mut self, time_sec: f64) -> bool {
        let (hz, next) = (f64::from(self.run().hz), self.run().ticks as f64);
        let now = time_sec.clamp(-1e12, 1e12) * hz;
        let missing = (now - *self.origin.get_or_insert(now - next) - next).round();
        let is_slow_frame = missing.abs() <= (HOLD_SEC * hz).max(2.0);
        if !is_slow_frame {
            let blanks = missing.clamp(0.0, MAX_GAP_SEC * hz);
            (self.origin, self.last) = (Some(now - next - blanks), Row::default());
            if missing > 0.0 {
                self.recorder.note(GAP.with([missing / hz]));
            }
        }
        (0..missing.min(MAX_GAP_SEC * hz) as usize).for_each(|_| self.write_last());
        !is_slow_frame || missing >= -1.0
    }

    fn write_last(&mut self) {
        let (row, recorder) = (&self.last, &mut self.recorder);
        row.signals.iter().for_each(|(signal, value)| recorder.signal(*signal, *value));
        row.states.iter().for_each(|(band, state)| recorder.band(*band, *state));
        row.figures.iter().for_each(|figure| recorder.figure(*figure));
        row.queries.iter().for_each(|query| recorder.stored_query(*query));
        recorder.end_tick(&self.texts);
    }
}
