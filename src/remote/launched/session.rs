//! Talking to one process of a game: its greeting, its CVars, and a run at a time.

use super::log::GameLog;
use super::process::{MAX_OUTPUT_BYTES, Process};
use crate::cvar::{Declaration, Value};
use crate::job::Progress;
use crate::link::lines::{Lines, NoLine};
use crate::link::protocol::{
    ADDRESS_VARIABLE, Cuboid, Declared, Frame, FromEditor, FromGame, Hello, MAX_RUN_LINE_BYTES,
    MODE_VARIABLE, Part, RunRequest, TOKEN_VARIABLE, VERSION, line_of,
};
use crate::record::{Detail, Run};
use crate::remote::listener::{greeting, name_and_rate};
use crate::remote::{MAX_CVARS, Stream};
use crate::run::RunError;
use crate::scene::{GameInfo, Launch};
use crate::text::excerpt;
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How often a wait looks at whether it is still wanted.
const LOOK_EVERY: Duration = Duration::from_millis(20);

/// What a game is launched for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Replay,
    Play,
}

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
    pub info: GameInfo,
    process: Process,
    socket: TcpStream,
    lines: Lines,
    /// What it reported before it was first ready. Each run starts with that.
    scenery: Vec<Cuboid>,
    frame_timeout: Duration,
    log: Arc<GameLog>,
}

/// Ends a process that has failed, and says why with its last words. `when` says how far it had got.
fn failure(process: &mut Process, stop: Stop, when: &str, timeout: Duration) -> RunError {
    let what = match stop {
        Stop::Cancelled => return RunError::Cancelled,
        _ if process.is_flooding() => format!("flooded its output with over {} MiB", MAX_OUTPUT_BYTES >> 20),
        Stop::TimedOut => format!("was given up after {} s", timeout.as_secs_f64()),
        Stop::Closed => {
            process.end_soon().map_or("closed the connection".into(), |status| format!("ended ({status})"))
        }
        Stop::Fault(what) => what,
    };
    let last_words = match &process.last_words()[..] {
        [] => "It printed nothing.".into(),
        lines => format!("Its last words:\n    {}", lines.join("\n    ")),
    };
    RunError::Failed(format!("the game {what}, {when}. {last_words}"))
}

fn new_token() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(std::io::Error::other)?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}

/// Waits for the process to greet us with its token. Any other connection is dropped, and the last is
/// told of in `refusal`.
fn accept(
    (listener, token): (&TcpListener, &str),
    process: &mut Process,
    (deadline, progress): (Instant, &Progress),
    refusal: &mut String,
) -> Result<(TcpStream, Hello, Lines), Stop> {
    loop {
        let has_ended = process.end().is_some() || process.is_flooding();
        match listener.accept().map(|(socket, _)| (greeting(&socket, token), socket)) {
            Ok((Ok((hello, lines)), socket)) => return Ok((socket, hello, lines)),
            Ok((Err(cause), _)) => *refusal = format!("; a connection was dropped, since {cause}"),
            Err(_) if has_ended => return Err(Stop::Closed),
            Err(_) => std::thread::sleep(Duration::from_millis(1)),
        }
        if progress.is_cancelled() {
            return Err(Stop::Cancelled);
        } else if Instant::now() > deadline {
            return Err(Stop::TimedOut);
        }
    }
}

impl Session {
    /// Starts a process, and waits until it is ready.
    pub fn launch(
        launch: &Launch,
        mode: Mode,
        log: &Arc<GameLog>,
        progress: &Progress,
    ) -> Result<Self, RunError> {
        let (command, timeout) = (&launch.command, Duration::from_secs_f64(launch.start_timeout_sec));
        let start = || {
            let (listener, token) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, new_token()?);
            listener.set_nonblocking(true)?;
            let (address, mode) =
                (listener.local_addr()?.to_string(), if mode == Mode::Play { "play" } else { "replay" });
            let variables = [(ADDRESS_VARIABLE, &*address), (TOKEN_VARIABLE, &token), (MODE_VARIABLE, mode)];
            std::io::Result::Ok((Process::start(command, &variables, log)?, listener, token))
        };
        let (mut process, listener, token) = start().map_err(|error| {
            let (program, folder) = (excerpt(&command.words[0]), command.folder.display());
            RunError::Failed(format!("cannot start the game's program `{program}` in {folder}: {error}"))
        })?;
        let (deadline, mut refusal) = (Instant::now() + timeout, String::new());
        let (socket, hello, lines) =
            accept((&listener, &token), &mut process, (deadline, progress), &mut refusal).map_err(
                |stop| {
                    failure(
                        &mut process,
                        stop,
                        &format!("and never connected to {ADDRESS_VARIABLE}{refusal}"),
                        timeout,
                    )
                },
            )?;
        let (name, hz) = name_and_rate(&hello);
        let mut session = Self {
            info: GameInfo { name, hz, cvars: Vec::new() },
            process,
            socket,
            lines,
            scenery: Vec::new(),
            frame_timeout: Duration::from_secs_f64(launch.frame_timeout_sec),
            log: log.clone(),
        };
        let (is_able, key) = if mode == Mode::Play { (hello.play, "play") } else { (hello.replay, "replay") };
        let ready = match is_able {
            true => session.hear_declarations(deadline, progress),
            false => {
                Err(Stop::Fault(format!("cannot be launched to {key}: its `hello` lacks \"{key}\": true")))
            }
        };
        ready.map_err(|stop| failure(&mut session.process, stop, "and never said `ready`", timeout))?;
        Ok(session)
    }

    fn hear_declarations(&mut self, deadline: Instant, progress: &Progress) -> Result<(), Stop> {
        self.say(&FromEditor::Welcome { version: VERSION })?;
        loop {
            match self.hear(Some(deadline), progress)? {
                FromGame::Ready => return Ok(()),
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
        if self.info.cvars.len() >= MAX_CVARS {
            return Err(format!("the game's CVars past the limit of {MAX_CVARS} are left out"));
        } else if !self.has_cvar(&declared.name) {
            self.info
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

    /// An empty stream for a run under these values.
    pub fn begin(&mut self, request: &RunRequest, detail: Detail) -> Stream {
        self.process.begin_run();
        let mut stream = Stream::new(self.info.name.clone(), request.hz, detail.max(Detail::Signals));
        stream.set_scenery(self.scenery.clone());
        let sent =
            |cvar: &Declaration| cvar.validate(Value::from_json(request.values.get(&cvar.name)?)?).ok();
        for cvar in &self.info.cvars {
            stream.note_value(cvar, sent(cvar).unwrap_or_else(|| cvar.default.clone()));
        }
        stream
    }

    /// Adds a frame as the next tick. A part of it that is at fault is left out, with a warning.
    pub fn record(&self, stream: &mut Stream, frame: Frame) {
        stream
            .record(frame)
            .unwrap_or_else(|cause| self.log.warn(format!("in a frame of the game's: {cause}")));
    }

    /// Plays a run. Returns it, and this session if the game can start over.
    pub fn replay(
        mut self,
        request: &RunRequest,
        detail: Detail,
        progress: &Progress,
    ) -> Result<(Run, Option<Self>), RunError> {
        let mut stream = self.begin(request, detail);
        match self.hear_run(request, &mut stream, progress) {
            Ok(is_ready) => Ok((stream.into_run(), is_ready.then_some(self))),
            Err(stop) => {
                let when = match (stream.run().ticks, request.ticks) {
                    (sent, ticks) if sent == ticks && matches!(stop, Stop::TimedOut) => {
                        format!("having sent all {ticks} frames, but neither said `ready` nor ended")
                    }
                    (sent, ticks) if matches!(stop, Stop::TimedOut) => {
                        format!("with no frame since {sent} of {ticks} frames")
                    }
                    (sent, ticks) => format!("after {sent} of {ticks} frames"),
                };
                Err(self.fail(stop, &when))
            }
        }
    }

    /// Returns whether the game is ready for another run.
    fn hear_run(
        &mut self,
        request: &RunRequest,
        stream: &mut Stream,
        progress: &Progress,
    ) -> Result<bool, Stop> {
        self.say(&FromEditor::Run(request.clone()))?;
        loop {
            let is_complete = stream.run().ticks >= request.ticks;
            match self.hear_frame(stream, Some(Instant::now() + self.frame_timeout), progress) {
                Ok(Some(_)) if is_complete => {
                    return Err(Stop::Fault("sent too many frames: there came another".into()));
                }
                Ok(Some(_)) if stream.is_full() => {
                    return Err(Stop::Fault("reported more than a run can hold".into()));
                }
                Ok(Some(frame)) => self.record(stream, frame),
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
