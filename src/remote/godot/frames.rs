//! From the driver's records to the frames of a run.

use super::driver::{Driver, is_device_control};
use super::jumps::{Jumps, add_event};
use super::records::{self, Hit, Part, PlayerState, Pose, Record};
use super::world::World;
use crate::link::protocol::{self, ControlChange, Frame, RunRequest};
use crate::record::{Detail, Follows, Problem, ProblemKind, View};
use crate::remote::launched::GameLog;
use crate::remote::stream::{Cast, CastKind, Stream};
use crate::scene::Space;
use crate::text::{excerpt, rounded};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

/// How many actions get a lane.
const MAX_LANES: usize = 16;
/// The longest line of records, which may hold a whole level.
const MAX_LINE_BYTES: usize = 128 << 20;

/// How a game ended before it was told to.
#[derive(Clone, Copy)]
struct Quit {
    /// How many ticks it had played.
    ticks: usize,
    is_window_closed: bool,
}

/// One run of a Godot game, as it arrives.
pub(in crate::remote) struct Frames {
    driver: Arc<Driver>,
    log: Arc<GameLog>,
    hz: u32,
    /// How many ticks were asked for, or 0 in a take.
    ticks: usize,
    waiting: VecDeque<Record>,
    input: VecDeque<ControlChange>,
    /// Whether each action that has a lane is held.
    lanes: BTreeMap<String, bool>,
    frame: Frame,
    /// Shapes that came before the player, which tells whether the game is 2D.
    early_shapes: Vec<(i64, records::Shape)>,
    /// Absent until the player has been found.
    followed: Option<(World, Jumps, Vec<Part>)>,
    /// What the player touches at its side on this tick.
    wall: String,
    seen_signals: BTreeSet<String>,
    quit: Option<Quit>,
}

impl Frames {
    pub const MAX_LINE_BYTES: usize = MAX_LINE_BYTES;

    pub fn new(driver: &Arc<Driver>, request: &RunRequest, log: &Arc<GameLog>) -> Self {
        let (waiting, lanes, frame, early_shapes, followed, wall, seen_signals, quit) = Default::default();
        let (driver, log, input) = (driver.clone(), log.clone(), request.input.clone().into());
        Self {
            driver,
            log,
            hz: request.hz,
            ticks: request.ticks,
            input,
            waiting,
            lanes,
            frame,
            early_shapes,
            followed,
            wall,
            seen_signals,
            quit,
        }
    }

    /// Takes in a line, and says whether it was one of records.
    pub fn hear(&mut self, line: &[u8]) -> Result<bool, String> {
        let Some(records) = records::in_line(line) else { return Ok(false) };
        self.waiting.extend(records.map_err(|cause| format!("sent a bad frame: {cause}"))?);
        Ok(true)
    }

    /// The next frame, if all of it has come. What a frame has no place for goes straight to `stream`.
    /// An error reads on from "the game".
    pub fn next(&mut self, stream: &mut Stream) -> Result<Option<Frame>, String> {
        while let Some(record) = self.waiting.pop_front() {
            match record {
                Record::Tick(state) => return self.end_tick(state, stream).map(Some),
                Record::Broken(path) => {
                    return Err(format!("cannot load {}; mend it in Godot", excerpt(&path)));
                }
                Record::Quit(is_window_closed) => {
                    self.quit = Some(Quit { ticks: stream.run().ticks, is_window_closed });
                    add_event(
                        &mut self.frame,
                        "game",
                        "quit",
                        "the game quit, and nothing more happens".into(),
                    );
                }
                Record::Player(is_flat, pose, parts) => {
                    self.follow(if is_flat { Space::TwoD } else { Space::ThreeD }, pose, parts, stream)
                }
                Record::Signal(name, value) => {
                    self.seen_signals.insert(name.clone());
                    (if value.is_string() { &mut self.frame.states } else { &mut self.frame.signals })
                        .insert(name, value);
                }
                Record::Report(Frame { signals, states, events, shapes, .. }) => {
                    self.frame.signals.extend(signals.into_iter().filter(|(_, value)| !value.is_null()));
                    self.frame.states.extend(states);
                    self.frame.events.extend(events);
                    self.frame.shapes.extend(
                        shapes.into_iter().filter(|shape| !matches!(shape.0, Ok(protocol::Shape::Actor(_)))),
                    );
                }
                Record::Controls(controls) => self.frame.controls = controls,
                Record::Shape(id, shape) if self.followed.is_none() => self.early_shapes.push((id, shape)),
                other => self.draw(other, stream),
            }
        }
        // A replay keeps its length, so that it can be laid over one in which the game went on.
        (self.quit.is_some() && stream.run().ticks < self.ticks)
            .then(|| self.end_tick(None, stream))
            .transpose()
    }

    fn follow(&mut self, space: Space, pose: Pose, parts: Vec<Part>, stream: &mut Stream) {
        let position = pose.0.translation.as_dvec3();
        if let Some((_, jumps, own_parts)) = &mut self.followed {
            jumps.restart(position);
            *own_parts = parts;
            return add_event(
                &mut self.frame,
                "game",
                "restart",
                "the player is new, as when the scene is loaded again".into(),
            );
        }
        let mut world = World::new(space);
        self.early_shapes.drain(..).for_each(|(id, shape)| world.add_shape(id, shape));
        let size_cm = world.player_figures(&parts, pose)[0].size.max_element();
        let (yaw_deg, pitch_deg, distance_cm, follows) = match space {
            Space::TwoD => (90.0, 0.0, size_cm * 24.0, Follows::Flat),
            Space::ThreeD => (70.0, 18.0, (size_cm * 10.0).max(900.0), Follows::Actor),
        };
        let view = View { yaw_deg, pitch_deg, distance_cm: distance_cm.clamp(100.0, 1e5), follows };
        stream.recorder().run_mut().conditions.view = Some(view);
        self.followed = Some((world, Jumps::new(space, self.hz, position), parts));
    }

    fn draw(&mut self, record: Record, stream: &mut Stream) {
        let Some((world, ..)) = &mut self.followed else { return };
        let scale = world.cm_per_unit();
        let in_cm =
            |Hit(body, point, normal)| protocol::Hit::new(&body, (point.0 * scale).into(), normal.0.into());
        let cast = match record {
            Record::Shape(id, shape) => return world.add_shape(id, shape),
            Record::Pose(id, pose) => return world.move_body(id, pose, stream.recorder()),
            Record::Gone(id) => return world.remove_body(id, stream.recorder()),
            Record::Body(id, kind, pose, parts) => {
                if !world.add_body((id, kind), (pose, &parts), &self.driver.meshes, stream.recorder()) {
                    self.log.warn("the game has more shapes than can be drawn, and some are left out".into());
                }
                return;
            }
            Record::Contact(hit) => {
                if hit.2.0.z.abs() < 0.7 {
                    self.wall.clone_from(&hit.0);
                }
                let (point, normal) = (hit.1.0 * scale, hit.2.0.normalize_or(Vec3::Z));
                Cast {
                    kind: CastKind::Contact,
                    name: "slide".into(),
                    ends_cm: [point + normal, point].map(Into::into),
                    hit: Some(in_cm(hit)),
                }
            }
            Record::Cast(name, from, to, shape, hit) => {
                let kind = shape
                    .and_then(|id| world.outline(id))
                    .map_or(CastKind::Ray, |(form, size)| CastKind::Sweep(form, size, 0.0));
                Cast {
                    kind,
                    name,
                    ends_cm: [from, to].map(|end| (end.0 * scale).into()),
                    hit: hit.map(in_cm),
                }
            }
            _ => return,
        };
        if stream.recorder().detail() == Detail::Full {
            stream.add_cast(cast).unwrap_or_else(|cause| self.log.warn(cause));
        }
    }

    fn end_tick(&mut self, state: Option<PlayerState>, stream: &mut Stream) -> Result<Frame, String> {
        let (mut frame, tick) = (std::mem::take(&mut self.frame), stream.run().ticks);
        if let Some(((world, jumps, parts), state)) = self.followed.as_mut().zip(state) {
            jumps.add(&state, &std::mem::take(&mut self.wall), &mut frame);
            stream.add_figures(world.player_figures(parts, state.pose));
        }
        let played =
            frame.controls.iter().map(|(name, value)| (name.clone(), value.as_f64().unwrap_or_default()));
        let given = self
            .input
            .pop_front_if(|change| change.tick <= tick)
            .into_iter()
            .flat_map(|change| change.controls);
        for (name, value) in played.chain(given).filter(|(name, _)| !is_device_control(name)) {
            if self.lanes.contains_key(&name) || value > 0.0 && self.lanes.len() < MAX_LANES {
                self.lanes.insert(name, value > 0.0);
            }
        }
        frame.states.extend(
            self.lanes.iter().filter(|(_, is_held)| **is_held).map(|(name, _)| (name.clone(), "held".into())),
        );
        if tick + 1 == self.ticks {
            self.check_at_end()?;
        }
        Ok(frame)
    }

    /// Says what was never found.
    fn check_at_end(&self) -> Result<(), String> {
        let (project, spec) = (&self.driver.project, &self.driver.project.spec);
        let scene = project.scene.as_deref().unwrap_or_default();
        let is_seen = |name: &String| {
            self.seen_signals.contains(name) || self.seen_signals.contains(&format!("{name}_x"))
        };
        for (name, path) in spec.signals.iter().filter(|(name, _)| !is_seen(name)) {
            self.log.warn(format!(
                "the signal `{}` has no value: {scene} has no `{}`",
                excerpt(name),
                excerpt(path)
            ));
        }
        let bodies: Vec<_> =
            project.nodes.iter().filter(|node| node.is_body()).take(8).map(|node| &*node.path).collect();
        match &spec.player {
            // A game that quit first has that as its problem.
            _ if self.followed.is_some() || self.quit.is_some() => Ok(()),
            Some(name) if !bodies.is_empty() => Err(format!(
                "has no 2D or 3D node `{}` in {scene}. Name one of these as `player`: {}",
                excerpt(name),
                bodies.join(", ")
            )),
            _ => Err(format!("has no body to follow in {scene}. {}", project.advice_on_scenes())),
        }
    }

    /// The problem of a game that has quit by itself, if it has.
    pub fn early_end(&self) -> Option<Problem> {
        let ticks = self.quit.filter(|quit| !quit.is_window_closed)?.ticks;
        let at_sec = rounded(ticks as f64 / f64::from(self.hz), 3);
        let detail = match self.ticks {
            0 => format!("it quit at {at_sec} s"),
            all => format!("it quit after {ticks} of {all} ticks, at {at_sec} s"),
        };
        Some(Problem::new(ProblemKind::EndedEarly, detail))
    }

    /// The metrics of the ticks so far.
    pub fn metrics(&self) -> Vec<crate::record::Measured> {
        self.followed.as_ref().map(|(_, jumps, _)| jumps.metrics()).unwrap_or_default()
    }
}
