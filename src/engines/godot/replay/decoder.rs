//! From the driver's records to the reports of a run.

use super::actions::Actions;
use super::hindsight::Hindsight;
use super::records::{self, Point, Record};
use super::told;
use super::trace::EntryReader;
use super::unasked::UnaskedReader;
use super::watched::{MAX_WATCHED, overwritten};
use crate::cvar::Value;
use crate::engines::godot::GodotProject;
use crate::game::driver::{Decoder, Heard, Rest};
use crate::game::frame::{controls_of, number_of};
use crate::game::launch::GameLog;
use crate::job::lock;
use crate::link::protocol::RunRequest;
use crate::record::report::{
    Cast, CastKind, CastMaker, PlayerKind, ReportedEvent, Space, Step, TakenEdit, TickReport, WorldChange,
};
use crate::record::{Doubt, Problem, ProblemKind, Results};
use crate::run::{ObjectTree, Picture, WindowKey};
use crate::text::{excerpt, rounded};
use base64::Engine;
use glam::Vec3;
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};

/// How a game ended before it was told to.
#[derive(Clone, Copy)]
struct Quit {
    /// How many ticks it had played.
    ticks: usize,
    is_window_closed: bool,
}

/// How long a run has had a player from one scene.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Stay {
    /// Those of the ticks on which one of the game's own actions was held.
    steered_ticks: usize,
    ticks: usize,
}

/// Reads one run of a project.
pub(super) struct RecordDecoder {
    project: Arc<GodotProject>,
    log: Arc<GameLog>,
    hz: u32,
    /// How many ticks were asked for, or 0 in a take.
    asked_ticks: usize,
    actions: Actions,
    pub(super) waiting: VecDeque<Record>,
    hindsight: Hindsight,
    /// Whether ticks have come since the last thing that was heard.
    has_unheard_ticks: bool,
    /// The path of the last node that has answered the controls.
    player: Option<String>,
    /// The path of the scene that it was loaded from.
    player_scene: String,
    is_paused: bool,
    /// For each such scene, how long the run has had a player from it.
    stays: BTreeMap<String, Stay>,
    /// The paths of the other nodes that could be the player.
    rivals: Vec<String>,
    overwritten: Vec<Doubt>,
    world_digest: u64,
    objects: Option<ObjectTree>,
    /// How many ticks have come.
    ticks: usize,
    /// The next tick, as far as it has come.
    report: TickReport,
    /// Absent until the first player has been found, which tells whether the game is 2D.
    space: Option<Space>,
    /// The shapes that came before that.
    early_shapes: Vec<WorldChange>,
    seen_signals: BTreeSet<String>,
    unasked: UnaskedReader,
    pub(super) entries: EntryReader,
    quit: Option<Quit>,
    /// What has been said that is no tick, and has yet to be heard.
    news: Option<Heard>,
    /// Is told where the game's window is.
    pub(super) window_place: Arc<Mutex<Option<[i64; 2]>>>,
}

impl RecordDecoder {
    pub fn new(project: Arc<GodotProject>, message: &RunRequest, log: Arc<GameLog>) -> Self {
        let mut actions = Actions::default();
        actions.add_input(&message.input);
        Self {
            project,
            log,
            hz: message.hz,
            asked_ticks: message.ticks,
            actions,
            waiting: VecDeque::new(),
            hindsight: Hindsight::new(message.hz),
            has_unheard_ticks: false,
            player: None,
            is_paused: false,
            player_scene: String::new(),
            stays: BTreeMap::new(),
            rivals: Vec::new(),
            overwritten: Vec::new(),
            world_digest: 0,
            objects: None,
            ticks: 0,
            report: TickReport::default(),
            space: None,
            early_shapes: Vec::new(),
            seen_signals: BTreeSet::new(),
            unasked: UnaskedReader::default(),
            entries: EntryReader::default(),
            quit: None,
            news: None,
            window_place: Arc::default(),
        }
    }

    fn add(&mut self, record: Record) -> Result<(), String> {
        match record {
            Record::Tick(state) => {
                self.report.player = state.map(Into::into);
                if let Some(player) = self.report.player.as_mut().filter(|_| self.is_paused) {
                    player.step = Step::Paused;
                }
                self.end_tick(state.map_or(Vec3::ZERO, |state| state.own_velocity.0));
            }
            Record::Broken(path) => return Err(format!("cannot load {}; mend it in Godot", excerpt(&path))),
            Record::Quit(is_window_closed) => {
                self.quit = Some(Quit { ticks: self.ticks, is_window_closed });
                self.report.events.push(ReportedEvent::new(
                    "game",
                    "quit",
                    "the game quit, and nothing more happens",
                ));
                self.accept_unasked_player();
                self.hindsight.finish();
                self.news = Some(Heard::Key(WindowKey::Close));
            }
            Record::Player(is_flat, pose, parts, length_axis) => {
                let space = if is_flat { Space::PIXELS } else { Space::METRES_Y_UP };
                let kind = length_axis.map_or(PlayerKind::Character, |axis| PlayerKind::Vehicle { length_axis: axis.0 });
                self.settle_space(space);
                self.hindsight.follow(records::body(pose, parts), kind, space);
            }
            Record::Answered(path, scene) => {
                self.player_scene = scene;
                self.hindsight.accept(&mut self.report);
                self.player = Some(path);
            }
            Record::Lost(loss) if !self.hindsight.is_waiting() => self.change(WorldChange::PlayerLost(loss.into())),
            Record::Lost(records::Loss::Gone) => self.hindsight.give_up(),
            Record::Lost(records::Loss::NotANumber) => {}
            Record::Paused(is_paused) => self.is_paused = is_paused,
            Record::Rivals(paths) => self.rivals = paths,
            Record::OwnRate(hz) => self.log.warn(format!(
                "a script sets the tick rate to {hz} Hz, so another rate changes only how often the game is measured"
            )),
            Record::Overwritten(name, held) => {
                if self.overwritten.len() < MAX_WATCHED && self.overwritten.iter().all(|own| own.cvar != name) {
                    self.overwritten.push(overwritten(&self.project, name, held));
                }
            }
            Record::Digest(digest) => self.world_digest = digest,
            Record::Objects(described) => self.objects = Some(described.into()),
            Record::Shape(id, shape) if self.space.is_none() => {
                self.early_shapes.push(WorldChange::Shape(id, shape.into()))
            }
            Record::Shape(id, shape) => self.change(WorldChange::Shape(id, shape.into())),
            Record::Body(id, kind, pose, parts) => {
                self.change(WorldChange::Added(id, kind.into(), records::body(pose, parts)))
            }
            Record::Pose(id, pose) => self.change(WorldChange::Moved(id, pose.0)),
            Record::Gone(id) => self.change(WorldChange::Removed(id)),
            Record::Contact(hit) => self.report.casts.push(Cast::contact("slide", hit.in_cm(self.cm_per_unit()))),
            Record::Cast(name, Point(from), Point(to), shape, hit) => self.add_node_cast(Cast {
                kind: shape.map_or(CastKind::Ray, CastKind::SweepOfShape),
                name,
                from_cm: from * self.cm_per_unit(),
                to_cm: to * self.cm_per_unit(),
                hit: hit.map(|hit| hit.in_cm(self.cm_per_unit())),
                explanation: Default::default(),
                maker: CastMaker::Game,
            }),
            Record::CodeCast(cast) => self.report.casts.push(cast.in_cm(self.cm_per_unit())),
            Record::Variables(roster) => self.unasked.list(roster, &self.project),
            Record::Values(values) => self.unasked.change(&values),
            Record::Emitted(name, owner, arguments, entry_count) => {
                let event = self.unasked.emitted(&name, &owner, &arguments, self.ticks);
                self.report.unasked.events.push(ReportedEvent { entries_before: Some(entry_count), ..event })
            }
            Record::Picture(tick, encoded) => {
                let jpeg = base64::engine::general_purpose::STANDARD.decode(encoded).map_err(|_| "sent a bad picture")?;
                self.news = Some(Heard::Picture(Picture { tick, jpeg: jpeg.into() }));
            }
            Record::Camera(camera) => self.report.camera = Some(camera.into()),
            Record::Trace(encoded) => self.report.entries = self.entries.read(&encoded).ok_or("sent a bad trace")?,
            Record::Signal(name, value) => self.add_signal(name, value),
            Record::Report(frame) => told::add_frame(&mut self.report, *frame, &self.log),
            Record::Edited(name, json, cause) => {
                let value = serde_json::from_str(&json).ok().and_then(|json| Value::from_json(&json));
                let start_up_cause = Some(cause).filter(|cause| !cause.is_empty());
                self.report.edits.extend(value.map(|value| TakenEdit { name, value, start_up_cause }));
            }
            Record::Parked(bytes) => self.news = Some(Heard::Parked { bytes }),
            Record::Key(key) => self.news = Some(Heard::Key(key)),
            Record::Window(x, y) => *lock(&self.window_place) = Some([x, y]),
            Record::Controls(controls) => self.report.controls = controls_of(controls),
        }
        Ok(())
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

    fn cm_per_unit(&self) -> f32 {
        self.space.map_or(1.0, |space| space.cm_per_unit)
    }

    /// Adds what a node that casts has found, unless a line of code has made it do so and that has been added.
    fn add_node_cast(&mut self, cast: Cast) {
        if self.report.casts.iter().all(|other| other.maker == CastMaker::Game || other.name != cast.name) {
            self.report.casts.push(cast);
        }
    }

    /// Adds a property that the user has picked. One that holds text is a band.
    fn add_signal(&mut self, name: String, value: Json) {
        match number_of(&value) {
            Some(number) => self.report.signals.push((name.clone(), number)),
            None if value.is_null() => {}
            None => self.report.set_state(&name, value.as_str().unwrap_or_default()),
        }
        self.seen_signals.insert(name);
    }

    /// Takes the node that is followed as the player, if the run has no input for any to answer.
    fn accept_unasked_player(&mut self) {
        if self.hindsight.is_waiting() && self.player.is_none() && !self.actions.has_input {
            self.hindsight.accept(&mut self.report);
            self.player = Some(String::new());
        }
    }

    /// Ends a tick, after which the player's body takes its velocity to be this.
    fn end_tick(&mut self, own_velocity: Vec3) {
        let is_last = self.ticks + 1 == self.asked_ticks;
        if is_last {
            self.accept_unasked_player();
        }
        let mut report = std::mem::take(&mut self.report);
        self.actions.follow(self.ticks, &mut report);
        if self.quit.is_none() {
            self.unasked.add_to(&mut report.unasked);
        }
        self.ticks += 1;
        self.has_unheard_ticks = true;
        if report.player.is_some() && !self.hindsight.is_waiting() {
            let stay = self.stays.entry(self.player_scene.clone()).or_default();
            stay.steered_ticks += usize::from(self.actions.is_steering());
            stay.ticks += 1;
        }
        self.hindsight.add(report, own_velocity);
        if is_last || self.quit.is_some() {
            self.hindsight.finish();
        }
    }

    fn scene(&self) -> &str {
        self.project.scene.as_deref().unwrap_or_default()
    }

    /// The scene whose player the run is about, if it tells. The played one gives way only if its own was never steered.
    fn player_home(&self) -> Option<&str> {
        let (longest, stay) = self.stays.iter().max_by_key(|(_, stay)| **stay)?;
        match self.stays.get(self.scene()) {
            Some(own) if own.steered_ticks > 0 => Some(self.scene()),
            Some(_) if stay.steered_ticks == 0 => None,
            _ => Some(longest),
        }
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

    /// Refuses a run in which nothing was measured, and warns of one in which another node could have been.
    fn check_player(&self) -> Result<(), String> {
        match (&self.player, &self.rivals[..]) {
            (Some(_), []) => {}
            (Some(player), rivals) => self.log.warn(format!(
                "{player} is measured, but the controls reach {} too. Name the one that you mean as `player`",
                rivals.join(", ")
            )),
            (None, rivals) => {
                let cause = self.project.why_no_player(rivals, self.actions.has_input);
                // With signals of its own, a scene has something to measure all the same.
                if self.project.options.signals.is_empty() || self.project.options.player.is_some() {
                    return Err(cause);
                }
                self.log.warn(format!("the game {cause}"));
            }
        }
        Ok(())
    }
}

impl Decoder for RecordDecoder {
    fn take_in(&mut self, line: &[u8], _number: usize) -> Result<(), String> {
        self.waiting.extend(records::in_line(line).map_err(|cause| format!("sent a bad frame: {cause}"))?);
        Ok(())
    }

    fn next(&mut self) -> Result<Option<Heard>, String> {
        loop {
            if let Some(report) = self.hindsight.next() {
                self.has_unheard_ticks = false;
                return Ok(Some(Heard::Tick(report.into())));
            }
            if let Some(news) = self.news.take() {
                return Ok(Some(news));
            }
            match self.waiting.pop_front() {
                Some(record) => self.add(record)?,
                // A replay keeps its length, so that it can be laid over one in which the game went on.
                None if self.quit.is_some() && self.ticks < self.asked_ticks => self.end_tick(Vec3::ZERO),
                None => return Ok(std::mem::take(&mut self.has_unheard_ticks).then_some(Heard::Pending)),
            }
        }
    }

    fn resume(&mut self, rest: &Rest) {
        self.asked_ticks = rest.ticks;
        self.actions.add_input(&rest.input);
    }

    fn finish(&mut self) {
        self.hindsight.finish();
    }

    fn check_run(&self) -> Result<(), String> {
        // A look at the objects may stop in a menu, and a game that quit first has that as its problem.
        if self.objects.is_some() || self.quit.is_some() {
            return Ok(());
        }
        self.warn_of_unseen_signals();
        self.check_player()
    }

    fn take_objects(&mut self) -> Option<ObjectTree> {
        self.objects.take()
    }

    fn add_results(&self, results: &mut Results) {
        results.overwritten.clone_from(&self.overwritten);
        results.player_home = self.player_home().unwrap_or_default().into();
        results.world_digest = self.world_digest;
        let Some(Quit { ticks, is_window_closed: false }) = self.quit else { return };
        let at_sec = rounded(ticks as f64 / f64::from(self.hz), 3);
        let detail = match self.asked_ticks {
            0 => format!("it quit at {at_sec} s"),
            all => format!("it quit after {ticks} of {all} ticks, at {at_sec} s"),
        };
        results.problems.push(Problem::new(ProblemKind::EndedEarly, detail));
    }
}
