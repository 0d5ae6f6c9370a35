//! Talking to one process of a game: its greeting, its CVars, and a run at a time.

use super::log::GameLog;
use super::process::{LAST_WORDS_LINES, MAX_OUTPUT_BYTES, Process};
use super::request::Request;
use crate::cvar::{Declaration, Value};
use crate::job::Progress;
use crate::link::lines::{Lines, NoLine};
use crate::link::protocol::{
    Cuboid, Declared, Frame, FromEditor, FromGame, MAX_RUN_LINE_BYTES, Part, VERSION, line_of,
};
use crate::record::{Detail, Problem, ProblemKind, Run};
use crate::remote::godot::{Driver, Frames, Sandbox};
use crate::remote::{MAX_CVARS, Stream};
use crate::run::RunError;
use crate::scene::GameInfo;
use crate::text::excerpt;
use std::io::Write;
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How many lines of a game's output are searched for its last words.
const SEARCHED_LINES: usize = 400;
/// How often a wait looks at whether it is still wanted.
const LOOK_EVERY: Duration = Duration::from_millis(20);

/// Why no message came.
pub(super) enum Stop {
    Cancelled,
    TimedOut,
    Closed,
    /// The game broke a rule. The text reads on from "the game".
    Fault(String),
}

/// A game's process that has said that it is ready.
pub(super) struct Session {
    pub info: Arc<GameInfo>,
    /// It comes before `godot`, so that it has ended when its sandbox is given back.
    pub process: Process,
    pub socket: TcpStream,
    pub lines: Lines,
    /// What it reported before it was first ready. Each run starts with that.
    pub scenery: Vec<Cuboid>,
    pub frame_timeout: Duration,
    /// How long the first frame of a run may take, which includes loading the scene.
    pub first_frame_timeout: Duration,
    pub log: Arc<GameLog>,
    /// Present where the game is a Godot project.
    pub godot: Option<GodotProcess>,
}

/// What a process of Godot has beside any other game's.
pub(super) struct GodotProcess {
    pub driver: Arc<Driver>,
    /// The tick rate that it was started at, and is held to.
    pub hz: u32,
    /// Its run, once that has begun.
    pub frames: Option<Frames>,
    pub sandbox: Sandbox,
}

/// Is shown a run now and then while it arrives.
pub(super) type Preview<'a> = &'a dyn Fn(&Run);

/// Whether a line is one of a backtrace's, of which there are enough to push out the message above them.
fn is_stack_frame(line: &str) -> bool {
    let is_numbered =
        |text: &str| text.split_once(": ").is_some_and(|(number, _)| number.parse::<u16>().is_ok());
    line.starts_with(' ') && (line.trim_start().starts_with("at ") || is_numbered(line.trim_start()))
}

/// Ends a process that has failed, and says why with its last words. `when` says how far it had got.
pub(super) fn failure(process: &mut Process, stop: Stop, when: &str, timeout: Duration) -> RunError {
    let what = match stop {
        Stop::Cancelled => return RunError::Cancelled,
        _ if process.is_flooding() => format!("flooded its output with over {} MiB", MAX_OUTPUT_BYTES >> 20),
        Stop::TimedOut => format!("was given up after {} s", timeout.as_secs_f64()),
        Stop::Closed => {
            process.end_soon().map_or("closed the connection".into(), |status| format!("ended ({status})"))
        }
        Stop::Fault(what) => what,
    };
    let mut output = process.last_words(SEARCHED_LINES);
    let errors = process.script_errors();
    output.retain(|line| !is_stack_frame(line));
    let last_words = match if errors.is_empty() {
        &output[output.len().saturating_sub(LAST_WORDS_LINES)..]
    } else {
        &errors
    } {
        [] => "It printed nothing.".into(),
        lines => format!("Its last words:\n    {}", lines.join("\n    ")),
    };
    RunError::Failed(format!("the game {what}, {when}. {last_words}"))
}

impl Session {
    pub fn hear_declarations(&mut self, deadline: Instant, progress: &Progress) -> Result<(), Stop> {
        self.say(&FromEditor::Welcome { version: VERSION })?;
        loop {
            match self.hear(Some(deadline), progress)? {
                FromGame::Ready => return Ok(()),
                FromGame::Cvar(_) if self.info.cvars.len() >= MAX_CVARS => {
                    return Err(Stop::Fault(format!("declares more CVars than the limit of {MAX_CVARS}")));
                }
                FromGame::Cvar(declared) => {
                    self.declare(&declared).unwrap_or_else(|cause| self.log.warn(cause))
                }
                FromGame::Scenery { boxes } => self.scenery = self.sound_boxes(boxes),
                FromGame::Frame(_) => return Err(Stop::Fault("sent a frame that was not asked for".into())),
                FromGame::Hello(_) | FromGame::Value { .. } | FromGame::Ping => {}
            }
        }
    }

    fn has_cvar(&self, name: &str) -> bool {
        self.info.cvars.iter().any(|known| known.name.eq_ignore_ascii_case(name))
    }

    fn declare(&mut self, declared: &Declared) -> Result<(), String> {
        if !self.has_cvar(&declared.name) {
            Arc::make_mut(&mut self.info)
                .cvars
                .push(declared.declaration().map_err(|cause| format!("a CVar of the game's: {cause}"))?);
        }
        Ok(())
    }

    fn sound_boxes(&self, boxes: Vec<Part<Cuboid>>) -> Vec<Cuboid> {
        let warn = |cause| self.log.warn(format!("a box of the game's scenery: {cause}"));
        boxes.into_iter().flat_map(|part| part.0.map_err(warn)).collect()
    }

    pub fn say(&mut self, message: &FromEditor) -> Result<(), Stop> {
        let line = line_of(message);
        if line.len() > MAX_RUN_LINE_BYTES {
            return Err(Stop::Fault(format!(
                "cannot be sent over {} MiB of input",
                MAX_RUN_LINE_BYTES >> 20
            )));
        }
        let written = self
            .socket
            .set_write_timeout(Some(self.frame_timeout))
            .and_then(|()| self.socket.write_all(&line));
        written.map_err(|error| match error.kind() {
            std::io::ErrorKind::WouldBlock | std::io::ErrorKind::TimedOut => Stop::TimedOut,
            _ => Stop::Closed,
        })
    }

    /// The next message, if one comes by the deadline.
    pub fn hear(&mut self, deadline: Option<Instant>, progress: &Progress) -> Result<FromGame, Stop> {
        loop {
            if progress.is_cancelled() {
                return Err(Stop::Cancelled);
            } else if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Err(Stop::TimedOut);
            }
            let line = match self.lines.next(LOOK_EVERY) {
                Ok(line) => line,
                // Something that it started may hold the socket open.
                Err(NoLine::Silent) if self.process.is_flooding() || self.process.end().is_some() => {
                    return Err(Stop::Closed);
                }
                Err(NoLine::Silent) => continue,
                Err(NoLine::Closed | NoLine::CutShort) => return Err(Stop::Closed),
                Err(cause) => return Err(Stop::Fault(cause.to_string())),
            };
            if let Some(frames) = self.godot.as_mut().and_then(|godot| godot.frames.as_mut())
                && frames.hear(&line).map_err(Stop::Fault)?
            {
                return Ok(FromGame::Ping);
            }
            match FromGame::parse(&line) {
                Ok(message) => return Ok(message),
                Err(_) if line.trim_ascii().is_empty() || FromGame::is_of_later_type(&line) => {}
                Err(cause) => {
                    return Err(Stop::Fault(format!("sent a bad line {}: {cause}", self.lines.number)));
                }
            }
        }
    }

    /// The next frame, or nothing if the game says that it is ready instead. Its scenery goes to `stream`.
    pub fn hear_frame(
        &mut self,
        stream: &mut Stream,
        deadline: Option<Instant>,
        progress: &Progress,
    ) -> Result<Option<Frame>, Stop> {
        loop {
            if let Some(frames) = self.godot.as_mut().and_then(|godot| godot.frames.as_mut())
                && let Some(frame) = frames.next(stream).map_err(Stop::Fault)?
            {
                return Ok(Some(frame));
            }
            match self.hear(deadline, progress)? {
                // Each is one tick, whatever the game's clock says.
                FromGame::Frame(frame) => return Ok(Some(Frame { time_sec: None, ..frame })),
                FromGame::Ready => return Ok(None),
                FromGame::Scenery { boxes } => stream.set_scenery(self.sound_boxes(boxes)),
                FromGame::Cvar(late) if !self.has_cvar(&late.name) => self.log.warn(format!(
                    "{} cannot be tuned: the game declares it after `ready`",
                    excerpt(&late.name)
                )),
                FromGame::Cvar(_) | FromGame::Hello(_) | FromGame::Value { .. } | FromGame::Ping => {}
            }
        }
    }

    /// Makes ready for a run, and returns an empty stream for it.
    pub fn begin(&mut self, request: &Request, detail: Detail) -> Result<Stream, RunError> {
        let Request { message, info, files, user_start } = request;
        self.process.begin_run();
        if let Some(godot) = &mut self.godot {
            godot.frames = Some(Frames::new(&godot.driver, message, &self.log));
            let prepared = godot.sandbox.prepare_run(files, user_start);
            prepared
                .map_err(|error| RunError::Failed(format!("cannot write the run's own files: {error}")))?;
        }
        let mut stream = Stream::new(info.name.clone(), message.hz, detail.max(Detail::Signals));
        stream.set_scenery(self.scenery.clone());
        let sent =
            |cvar: &Declaration| cvar.validate(Value::from_json(message.values.get(&cvar.name)?)?).ok();
        let spare = message.values.keys().filter_map(|name| info.spare_cvars.get(name));
        for cvar in info.cvars.iter().chain(spare) {
            stream.note_value(cvar, sent(cvar).unwrap_or_else(|| cvar.default.clone()));
        }
        Ok(stream)
    }

    /// Adds a frame as the next tick. A part of it that is at fault is left out, with a warning.
    pub fn record(&self, stream: &mut Stream, frame: Frame) {
        stream
            .record(frame)
            .unwrap_or_else(|cause| self.log.warn(format!("in a frame of the game's: {cause}")));
    }

    /// Gives a run the metrics that the game's driver has worked out, and the problems so far.
    pub fn with_results(&self, mut run: Run) -> Run {
        if let Some(frames) = self.godot.as_ref().and_then(|godot| godot.frames.as_ref()) {
            let errors = self.process.script_errors().into_iter();
            let errors = errors.map(|error| Problem::new(ProblemKind::ScriptError, error));
            run.results.built_in = frames.metrics();
            run.results.problems = errors.chain(frames.early_end()).collect();
        }
        run
    }

    /// Plays a run. Returns it, and this session if the game can start over.
    pub fn replay(
        self,
        request: &Request,
        detail: Detail,
        progress: &Progress,
    ) -> Result<(Run, Option<Self>), RunError> {
        self.replay_showing(request, detail, progress, &|_| {})
    }

    /// As [`Self::replay`], and shows the run after each frame.
    pub fn replay_showing(
        mut self,
        request: &Request,
        detail: Detail,
        progress: &Progress,
        preview: Preview,
    ) -> Result<(Run, Option<Self>), RunError> {
        let mut stream = self.begin(request, detail)?;
        let outcome = match self.hear_run(request, &mut stream, progress, preview) {
            Ok(is_ready) => Ok(is_ready),
            Err(stop) => {
                let when = match (stream.run().ticks, request.message.ticks) {
                    (sent, ticks) if sent == ticks && matches!(stop, Stop::TimedOut) => {
                        format!("having sent all {ticks} frames, but neither said `ready` nor ended")
                    }
                    (sent, ticks) if matches!(stop, Stop::TimedOut) => {
                        format!("with no frame since {sent} of {ticks} frames")
                    }
                    (sent, ticks) => format!("after {sent} of {ticks} frames"),
                };
                let timeout = self.timeout_after(stream.run().ticks);
                Err(failure(&mut self.process, stop, &when, timeout))
            }
        };
        if let Some(godot) = &self.godot {
            self.process.kill();
            godot.sandbox.end_run()?;
        }
        let is_ready = outcome?;
        Ok((self.with_results(stream.into_run()), is_ready.then_some(self)))
    }

    /// How long the next frame may take, after this many.
    fn timeout_after(&self, ticks: usize) -> Duration {
        if ticks == 0 { self.first_frame_timeout } else { self.frame_timeout }
    }

    /// Returns whether the game is ready for another run.
    fn hear_run(
        &mut self,
        request: &Request,
        stream: &mut Stream,
        progress: &Progress,
        preview: Preview,
    ) -> Result<bool, Stop> {
        self.say(&FromEditor::Run(request.message.clone()))?;
        loop {
            let is_complete = stream.run().ticks >= request.message.ticks;
            let deadline = Instant::now() + self.timeout_after(stream.run().ticks);
            match self.hear_frame(stream, Some(deadline), progress) {
                Ok(Some(_)) if is_complete => {
                    return Err(Stop::Fault("sent too many frames: there came another".into()));
                }
                Ok(Some(_)) if stream.is_full() => {
                    return Err(Stop::Fault("reported more than a run can hold".into()));
                }
                Ok(Some(frame)) => {
                    self.record(stream, frame);
                    preview(stream.run());
                }
                Ok(None) if is_complete => return Ok(true),
                Ok(None) => return Err(Stop::Fault("sent too few frames: it said `ready`".into())),
                Err(Stop::Closed) if is_complete && !self.process.is_flooding() => return Ok(false),
                Err(stop) => return Err(stop),
            }
        }
    }

    pub fn fail(&mut self, stop: Stop, when: &str) -> RunError {
        failure(&mut self.process, stop, when, self.frame_timeout)
    }

    /// Whether it has ended with a failure, where it has closed its connection.
    pub fn has_crashed(&mut self) -> bool {
        self.process.is_flooding() || self.process.end_soon().is_some_and(|status| !status.success())
    }

    /// Whether it has gone while it waited for a run.
    pub fn has_left(&mut self) -> bool {
        self.process.is_flooding() || self.process.end().is_some()
    }
}
