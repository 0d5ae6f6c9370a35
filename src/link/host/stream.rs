//! A game's frames, written to the recorder as ticks.

use super::vocabulary::{EMPTY, Vocabulary};
use crate::cvar::Value;
use crate::link::protocol::{Cuboid, Event, Frame, Hit, Shape};
use crate::record::{
    Catalog, Detail, Figure, Form, Label, MAX_RECORDING_BYTES, Query, QueryHit, Recorder, Recording, Role,
    Tone, Verdict, rules,
};
use crate::scene::MAX_TICKS;
use crate::text::{excerpt, one_line};
use glam::Vec3;
use serde_json::Value as Json;
use std::collections::HashMap;
use std::ops::Range;

pub(super) const MAX_EVENTS_A_FRAME: usize = 64;
pub(super) const MAX_SHAPES_A_FRAME: usize = 1024;
/// Every box that ever stood is looked at in each picture.
const MAX_STOOD_BOXES: usize = 100_000;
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
    queries: Vec<Query>,
}

/// What a game has reported.
pub(crate) struct Stream {
    pub game: String,
    /// Changes when the recording starts afresh.
    pub generation: usize,
    pub most_ticks: usize,
    recorder: Recorder,
    detail: Detail,
    vocabulary: Vocabulary,
    /// Bodies and events' sentences. Equal ones share a label, so that repeats fold.
    texts: Vec<String>,
    labels: HashMap<String, Label>,
    text_bytes: usize,
    /// By name in lower case, what each CVar held from which tick on.
    held: HashMap<String, Vec<(usize, Value)>>,
    last: Row,
    /// The game's clock at tick 0, in ticks.
    origin: Option<f64>,
    scenery: Vec<Cuboid>,
    standing: Range<usize>,
    /// A catalog that the recording had no room to take on.
    outgrown_by: Option<&'static Catalog>,
}

/// A game's numbers may be anything, and the camera's arithmetic must stay finite.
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
        Self {
            game,
            generation: 0,
            most_ticks: MAX_TICKS,
            recorder: Recorder::new(&EMPTY, hz, detail),
            detail,
            vocabulary: Vocabulary::default(),
            texts: Vec::new(),
            labels: HashMap::new(),
            text_bytes: 0,
            held: HashMap::new(),
            last: Row::default(),
            origin: None,
            scenery: Vec::new(),
            standing: 0..0,
            outgrown_by: None,
        }
    }

    pub fn recording(&self) -> &Recording {
        self.recorder.recording()
    }

    /// A full stream takes no more frames until it is cleared.
    pub fn is_full(&self) -> bool {
        self.outgrown_by.is_some()
            || self.recording().ticks >= self.most_ticks
            || self.recording().bytes() + self.text_bytes >= MAX_RECORDING_BYTES
            || self.standing.end >= MAX_STOOD_BOXES
    }

    /// Forgets what was recorded, and keeps the names and the scenery.
    pub fn clear(&mut self) {
        let (recording, detail) = (self.recording(), self.detail);
        let recorder = Recorder::new(self.outgrown_by.unwrap_or(recording.catalog), recording.hz, detail);
        let old = std::mem::replace(self, Self::new(String::new(), recording.hz, detail));
        (self.game, self.generation, self.vocabulary) = (old.game, old.generation + 1, old.vocabulary);
        self.recorder = recorder;
        self.held = old
            .held
            .into_iter()
            .filter_map(|(name, mut values)| Some((name, vec![(0, values.pop()?.1)])))
            .collect();
        self.set_scenery(old.scenery);
    }

    pub(super) fn resume(&mut self) {
        (self.origin, self.last) = (None, Row::default());
        if self.recording().ticks > 0 && !self.is_full() {
            self.recorder.note(RECONNECTED.with([]));
        }
    }

    /// What the game said that a CVar held on this tick.
    pub fn held_at(&self, name: &str, tick: usize) -> Option<&Value> {
        let values = self.held.get(&name.to_lowercase())?;
        values[..values.partition_point(|(from, _)| *from <= tick)].last().map(|(_, value)| value)
    }

    /// Returns whether it is a change, and the first to this CVar for a while.
    pub(super) fn hold(&mut self, name: &str, value: &Value) -> bool {
        let (tick, hz, is_full) = (self.recording().ticks, self.recording().hz as usize, self.is_full());
        let values = self.held.get(&name.to_lowercase()).map_or(&[][..], Vec::as_slice);
        if values.last().is_some_and(|(_, last)| last == value) || is_full && values.is_empty() {
            return false;
        }
        let is_news = values.last().is_some_and(|(from, _)| values.len() == 1 || tick - from > hz / 2);
        let values = self.held.entry(name.to_lowercase()).or_default();
        values.pop_if(|(from, _)| *from == tick || is_full);
        values.push((tick, value.clone()));
        self.text_bytes += name.len() + value.to_string().len() + size_of::<(usize, Value)>();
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
            self.recorder.take_down(self.standing.clone());
            self.standing = self.recorder.stand(boxes.iter().map(|own| figure(own, Role::Scenery)));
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

    /// What is wrong with a part of a frame is returned, and the rest is recorded.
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
            fault = fault.and(self.vocabulary.state(name, &state).map(|state| row.states.push(state)));
        }
        for shape in frame.shapes {
            fault = fault.and(
                shape
                    .0
                    .map_err(|cause| format!("a shape: {cause}"))
                    .and_then(|shape| self.add_shape(&mut row, shape)),
            );
        }
        if let Some(catalog) = self.vocabulary.take_grown() {
            // New tracks are as long as the old ones, which could take more than the cap at once.
            let tracks = catalog.signals.len() + catalog.bands.len();
            if self.recording().ticks * tracks * size_of::<f32>() > MAX_RECORDING_BYTES {
                self.outgrown_by = Some(catalog);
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
        self.last = row;
        if is_own_tick {
            self.write_last();
        }
        fault
    }

    fn add_event(&mut self, event: Event) -> Result<(), String> {
        let label = self.label(&event.text);
        self.vocabulary.rule(event).map(|rule| self.recorder.event(rule.with([]).on(label)))
    }

    fn add_signal(&mut self, row: &mut Row, name: &str, json: &Json) -> Result<(), String> {
        let number = match json {
            Json::Bool(flag) => f64::from(*flag),
            other => {
                other.as_f64().ok_or_else(|| format!("the signal `{}` must be a number", excerpt(name)))?
            }
        };
        row.signals.push((self.vocabulary.signal(name)?, number.clamp(-1e15, 1e15)));
        Ok(())
    }

    fn add_shape(&mut self, row: &mut Row, shape: Shape) -> Result<(), String> {
        let (name, swept, at_cm, to_cm, hit) = match shape {
            Shape::Actor(own) | Shape::Box(own) => {
                let is_actor = matches!(shape, Shape::Actor(_));
                row.figures.push(figure(&own, if is_actor { Role::Actor } else { Role::Toned(Tone::Info) }));
                return Ok(());
            }
            Shape::Ray { name, at_cm, to_cm, hit } => (name, None, at_cm, to_cm, hit),
            Shape::Sweep { name, from, to_cm, hit } => (name, Some(from), from.at_cm, to_cm, hit),
        };
        let from = point(at_cm);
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
        let kind = if swept.is_some() { "sweep" } else { "ray" }.into();
        let rule =
            self.vocabulary.rule(Event { kind, reason: name.unwrap_or_default(), ..Event::default() })?;
        row.queries.push(Query {
            overlay: swept.is_some().into(),
            shape: swept.map(|own| (Form::Box, figure(&own, Role::Held).size, own.yaw_deg.clamp(-1e9, 1e9))),
            from,
            to: point(to_cm),
            verdict: if hit.is_some() { Verdict::Accepted } else { Verdict::Missed },
            hit,
            why: rule.with([]).on(self.label(&sentence)),
        });
        Ok(())
    }

    /// Fills the ticks before this time. Returns false if its tick is already written, as when a game
    /// runs faster than it said. One tick early is let pass, since a real clock jitters.
    fn wait_for(&mut self, time_sec: f64) -> bool {
        let (hz, next) = (f64::from(self.recording().hz), self.recording().ticks as f64);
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
        row.queries.iter().for_each(|query| recorder.query(|| *query));
        recorder.end_tick(&self.texts);
    }
}
