//! From the driver's records to the reports of a run.

use super::driver::is_device_control;
use super::records::{self, Point, Record};
use crate::engines::godot::GodotProject;
use crate::game::driver::{Decoder, Heard};
use crate::game::frame::{add_frame, controls_of, number_of};
use crate::game::launch::GameLog;
use crate::link::protocol::{ControlChange, Frame, Part, RunRequest, Shape};
use crate::record::report::{Cast, CastKind, Hit, ReportedEvent, Space, TickReport, WorldChange};
use crate::record::{Problem, ProblemKind};
use crate::text::{excerpt, rounded};
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

/// How many actions get a band.
const MAX_ACTION_BANDS: usize = 16;

/// How a game ended before it was told to.
#[derive(Clone, Copy)]
struct Quit {
    /// How many ticks it had played.
    ticks: usize,
    is_window_closed: bool,
}

/// Reads one run of a project.
pub(super) struct RecordDecoder {
    project: Arc<GodotProject>,
    log: Arc<GameLog>,
    hz: u32,
    /// How many ticks were asked for, or 0 in a take.
    asked_ticks: usize,
    /// The input that was sent, from the next tick on.
    input: VecDeque<ControlChange>,
    waiting: VecDeque<Record>,
    /// How many ticks have been reported.
    ticks: usize,
    /// The next tick, as far as it has come.
    report: TickReport,
    /// Absent until the first player has been found, which tells whether the game is 2D.
    space: Option<Space>,
    /// The shapes that came before that.
    early_shapes: Vec<WorldChange>,
    /// Whether each action that has a band is held.
    actions: BTreeMap<String, bool>,
    seen_signals: BTreeSet<String>,
    quit: Option<Quit>,
}

impl RecordDecoder {
    pub fn new(project: Arc<GodotProject>, message: &RunRequest, log: Arc<GameLog>) -> Self {
        Self {
            project,
            log,
            hz: message.hz,
            asked_ticks: message.ticks,
            input: message.input.clone().into(),
            waiting: VecDeque::new(),
            ticks: 0,
            report: TickReport::default(),
            space: None,
            early_shapes: Vec::new(),
            actions: BTreeMap::new(),
            seen_signals: BTreeSet::new(),
            quit: None,
        }
    }

    /// Adds a record to the next tick, and returns whether that is complete.
    fn add(&mut self, record: Record) -> Result<bool, String> {
        match record {
            Record::Tick(state) => {
                self.report.player = state.map(Into::into);
                return Ok(true);
            }
            Record::Broken(path) => return Err(format!("cannot load {}; mend it in Godot", excerpt(&path))),
            Record::Quit(is_window_closed) => {
                self.quit = Some(Quit { ticks: self.ticks, is_window_closed });
                self.report.events.push(ReportedEvent::new(
                    "game",
                    "quit",
                    "the game quit, and nothing more happens",
                ));
            }
            Record::Player(is_flat, pose, parts) => {
                self.settle_space(if is_flat { Space::PIXELS } else { Space::METRES_Y_UP });
                self.change(WorldChange::Player(records::body(pose, parts)));
            }
            Record::Shape(id, shape) if self.space.is_none() => {
                self.early_shapes.push(WorldChange::Shape(id, shape.into()))
            }
            Record::Shape(id, shape) => self.change(WorldChange::Shape(id, shape.into())),
            Record::Body(id, kind, pose, parts) => {
                self.change(WorldChange::Added(id, kind.into(), records::body(pose, parts)))
            }
            Record::Pose(id, pose) => self.change(WorldChange::Moved(id, pose.0)),
            Record::Gone(id) => self.change(WorldChange::Removed(id)),
            Record::Contact(hit) => self.report.casts.push(Cast::contact("slide", self.hit(hit))),
            Record::Cast(name, from, to, shape, hit) => self.report.casts.push(Cast {
                kind: shape.map_or(CastKind::Ray, CastKind::SweepOfShape),
                name,
                from_cm: self.in_cm(from),
                to_cm: self.in_cm(to),
                hit: hit.map(|hit| self.hit(hit)),
            }),
            Record::Signal(name, value) => self.add_signal(name, value),
            Record::Report(frame) => self.add_told_frame(frame),
            Record::Controls(controls) => self.report.controls = controls_of(controls),
        }
        Ok(false)
    }

    fn settle_space(&mut self, space: Space) {
        if self.space.is_none() {
            self.space = Some(space);
            self.report.world.push(WorldChange::Space(space));
            self.report.world.append(&mut self.early_shapes);
        }
    }

    /// Adds a change to the world. One that comes before any player cannot be placed, and is dropped.
    fn change(&mut self, change: WorldChange) {
        if self.space.is_some() {
            self.report.world.push(change);
        }
    }

    fn in_cm(&self, Point(point): Point) -> glam::Vec3 {
        point * self.space.map_or(1.0, |space| space.cm_per_unit)
    }

    fn hit(&self, records::Hit(body, point, Point(normal)): records::Hit) -> Hit {
        Hit { body, point_cm: self.in_cm(point), normal }
    }

    /// Adds a property that the user has picked. One that holds text is a band.
    fn add_signal(&mut self, name: String, value: Json) {
        match number_of(&value) {
            Some(number) => self.report.signals.push((name.clone(), number)),
            None => self.report.set_state(&name, value.as_str().unwrap_or_default()),
        }
        self.seen_signals.insert(name);
    }

    /// Adds what the game has told the addon. The player is drawn from its own shapes, and not from those.
    fn add_told_frame(&mut self, mut frame: Frame) {
        frame.signals.retain(|_, value| !value.is_null());
        frame.shapes.retain(|Part(shape)| !matches!(shape, Ok(Shape::Actor(_))));
        frame.controls.clear();
        if let Some(cause) = add_frame(&mut self.report, frame) {
            self.log.warn_of_frame(&cause);
        }
    }

    fn end_tick(&mut self) -> Result<Heard, String> {
        let mut report = std::mem::take(&mut self.report);
        let sent = self.input.pop_front_if(|change| change.tick <= self.ticks).map(|change| change.controls);
        for (name, value) in report.controls.iter().chain(sent.iter().flatten()) {
            let is_new = *value > 0.0 && self.actions.len() < MAX_ACTION_BANDS && !is_device_control(name);
            if is_new || self.actions.contains_key(name) {
                self.actions.insert(name.clone(), *value > 0.0);
            }
        }
        for (action, _) in self.actions.iter().filter(|(_, is_held)| **is_held) {
            report.set_state(action, "held");
        }
        self.ticks += 1;
        if self.ticks == self.asked_ticks {
            self.warn_of_unseen_signals();
            self.check_player_was_found()?;
        }
        Ok(Heard::Tick(report.into()))
    }

    fn scene(&self) -> &str {
        self.project.scene.as_deref().unwrap_or_default()
    }

    fn warn_of_unseen_signals(&self) {
        let is_seen = |name: &String| {
            self.seen_signals.contains(name) || self.seen_signals.contains(&format!("{name}_x"))
        };
        for (name, path) in self.project.options.signals.iter().filter(|(name, _)| !is_seen(name)) {
            let scene = self.scene();
            self.log.warn(format!(
                "the signal `{}` has no value: {scene} has no `{}`",
                excerpt(name),
                excerpt(path)
            ));
        }
    }

    fn check_player_was_found(&self) -> Result<(), String> {
        // A game that quit first has that as its problem.
        if self.space.is_some() || self.quit.is_some() {
            return Ok(());
        }
        let scene = self.scene();
        let bodies = self.project.nodes.iter().filter(|node| node.is_body());
        let bodies: Vec<_> = bodies.take(8).map(|node| &*node.path).collect();
        Err(match &self.project.options.player {
            Some(name) if !bodies.is_empty() => format!(
                "has no 2D or 3D node `{}` in {scene}. Name one of these as `player`: {}",
                excerpt(name),
                bodies.join(", ")
            ),
            _ => format!("has no body to follow in {scene}. {}", self.project.advice_on_scenes()),
        })
    }
}

impl Decoder for RecordDecoder {
    fn take_in(&mut self, line: &[u8], _number: usize) -> Result<(), String> {
        self.waiting.extend(records::in_line(line).map_err(|cause| format!("sent a bad frame: {cause}"))?);
        Ok(())
    }

    fn next(&mut self) -> Result<Option<Heard>, String> {
        while let Some(record) = self.waiting.pop_front() {
            if self.add(record)? {
                return self.end_tick().map(Some);
            }
        }
        // A replay keeps its length, so that it can be laid over one in which the game went on.
        let is_padded = self.quit.is_some() && self.ticks < self.asked_ticks;
        is_padded.then(|| self.end_tick()).transpose()
    }

    fn problems(&self) -> Vec<Problem> {
        let Some(Quit { ticks, is_window_closed: false }) = self.quit else { return Vec::new() };
        let at_sec = rounded(ticks as f64 / f64::from(self.hz), 3);
        let detail = match self.asked_ticks {
            0 => format!("it quit at {at_sec} s"),
            all => format!("it quit after {ticks} of {all} ticks, at {at_sec} s"),
        };
        vec![Problem::new(ProblemKind::EndedEarly, detail)]
    }
}
