//! Starting a process of a game, and hearing it until it is ready.

use super::connection::{Connection, Stop, failure};
use super::log::GameLog;
use super::process::Process;
use super::process_tree::Priority;
use super::script_errors::ScriptErrors;
use super::session::Session;
use crate::game::channel::Channel;
use crate::game::driver::{Driver, Invocation, Mode};
use crate::game::frame::{SceneryReader, message_of};
use crate::game::greeting::{greeting, name_and_rate, space_of};
use crate::game::{Admission, CommandLine, MAX_CVARS};
use crate::job::Progress;
use crate::link::protocol::{
    ADDRESS_VARIABLE, Declared, FromEditor, FromGame, Hello, MODE_VARIABLE, TOKEN_VARIABLE, VERSION,
};
use crate::run::RunError;
use crate::scene::{GameAbilities, GameInfo};
use crate::text::excerpt;
use std::ffi::OsString;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How many times as long a game is waited for when it has a window, which may stand still while its
/// shaders are compiled.
const WINDOW_PATIENCE: u32 = 6;

/// How long a game is waited for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timeouts {
    /// To start, and to send its first frame.
    pub start: Duration,
    /// For each later frame.
    pub frame: Duration,
}

/// Starts a game's processes.
pub(crate) struct Spawner {
    pub driver: Arc<dyn Driver>,
    pub timeouts: Timeouts,
    pub log: Arc<GameLog>,
}

/// The port that one process is to connect to.
struct Port {
    listener: TcpListener,
    /// What the process must greet us with.
    token: String,
    /// Why the last other connection was dropped, as the end of a sentence.
    refusal: String,
}

impl Port {
    fn open() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener, token: Admission::new_token()?, refusal: String::new() })
    }

    /// Waits for the process to greet us with its token. Any other connection is dropped.
    fn accept(
        &mut self,
        process: &mut Process,
        max_line_bytes: usize,
        deadline: Instant,
        progress: &Progress,
    ) -> Result<(Hello, Channel), Stop> {
        loop {
            let has_left = process.has_left();
            match self.listener.accept() {
                Ok((socket, _)) => {
                    match greeting(socket, &Admission::by_token(&self.token), max_line_bytes) {
                        Ok(greeted) => return Ok(greeted),
                        Err(cause) => self.refusal = format!("; a connection was dropped, since {cause}"),
                    }
                }
                Err(_) if has_left => return Err(Stop::Closed),
                Err(_) => std::thread::sleep(Duration::from_millis(1)),
            }
            if progress.is_cancelled() {
                return Err(Stop::Cancelled);
            } else if Instant::now() > deadline {
                return Err(Stop::TimedOut);
            }
        }
    }
}

/// The protocol's word for a mode.
fn word_for(mode: Mode) -> &'static str {
    if matches!(mode, Mode::Hand | Mode::Takeover) { "play" } else { "replay" }
}

impl Spawner {
    /// Starts a process, and waits until it is ready to play at this frame rate.
    pub(super) fn spawn(&self, mode: Mode, fps: u32, progress: &Progress) -> Result<Session, RunError> {
        self.spawn_with(Priority::Normal, mode, fps, progress)
    }

    /// As [`Self::spawn`], for a process that gives way to the editor and to replays.
    pub(super) fn spawn_in_background(
        &self,
        mode: Mode,
        fps: u32,
        progress: &Progress,
    ) -> Result<Session, RunError> {
        self.spawn_with(Priority::Background, mode, fps, progress)
    }

    fn spawn_with(
        &self,
        priority: Priority,
        mode: Mode,
        fps: u32,
        progress: &Progress,
    ) -> Result<Session, RunError> {
        let Invocation { command, variables, fixed_fps, max_line_bytes, sandbox } =
            self.driver.prepare_process(mode, fps, progress)?;
        let patience = if mode == Mode::Replay { 1 } else { WINDOW_PATIENCE };
        let timeouts =
            Timeouts { start: self.timeouts.start * patience, frame: self.timeouts.frame * patience };
        let (mut process, mut port) =
            self.start_process(&command, variables, mode, priority).map_err(|error| {
                let program = excerpt(&command.words[0]);
                RunError::Failed(format!(
                    "cannot start the game's program `{program}` in {}: {error}",
                    command.folder.display()
                ))
            })?;
        let deadline = Instant::now() + timeouts.start;
        let (hello, channel) =
            port.accept(&mut process, max_line_bytes, deadline, progress).map_err(|stop| {
                let when = format!("and never connected to {ADDRESS_VARIABLE}{}", port.refusal);
                failure(&mut process, stop, &when, timeouts.start)
            })?;
        let (name, hz) = name_and_rate(&hello);
        let abilities =
            GameAbilities { is_played_by_hand: hello.play, takes_edits: hello.edits, parks: false };
        let mut session = Session {
            connection: Connection::new(process, channel),
            sandbox,
            driver: self.driver.clone(),
            log: self.log.clone(),
            timeouts,
            fixed_fps,
            declared: GameInfo { name, hz, space: space_of(&hello), abilities, ..GameInfo::default() }.into(),
            scenery: SceneryReader::default(),
        };
        session.sandbox.note_greeting()?;
        let is_able = if mode == Mode::Hand { hello.play } else { hello.replay };
        let word = word_for(mode);
        let ready = match is_able {
            true => session.hear_until_ready(deadline, progress),
            false => {
                Err(Stop::Fault(format!("cannot be launched to {word}: its `hello` lacks \"{word}\": true")))
            }
        };
        ready.map_err(|stop| {
            failure(&mut session.connection.process, stop, "and never said `ready`", timeouts.start)
        })?;
        Ok(session)
    }

    fn start_process(
        &self,
        command: &CommandLine,
        mut variables: Vec<(&'static str, OsString)>,
        mode: Mode,
        priority: Priority,
    ) -> io::Result<(Process, Port)> {
        let port = Port::open()?;
        variables.push((ADDRESS_VARIABLE, port.listener.local_addr()?.to_string().into()));
        variables.push((TOKEN_VARIABLE, port.token.clone().into()));
        variables.push((MODE_VARIABLE, word_for(mode).into()));
        let driver = self.driver.clone();
        let errors = ScriptErrors::found_by(move |line, next_line| driver.script_error(line, next_line));
        Ok((Process::start(command, &variables, priority, errors, &self.log)?, port))
    }
}

impl Session {
    /// Welcomes the game, and takes in its CVars and its scenery.
    fn hear_until_ready(&mut self, deadline: Instant, progress: &Progress) -> Result<(), Stop> {
        self.connection.say(&FromEditor::Welcome { version: VERSION }, self.timeouts.frame)?;
        loop {
            let line = self.connection.next_line(Some(deadline), progress)?;
            match message_of(&line, self.connection.line_number()).map_err(Stop::Fault)? {
                Some(FromGame::Ready) => {
                    // Put together now, it is shared by every run.
                    self.scenery.scenery();
                    return Ok(());
                }
                Some(FromGame::Cvar(_)) if self.declared.cvars.len() >= MAX_CVARS => {
                    return Err(Stop::Fault(format!("declares more CVars than the limit of {MAX_CVARS}")));
                }
                Some(FromGame::Cvar(declared)) => self.declare(&declared),
                Some(FromGame::Scenery(message)) => {
                    self.log.warn_of_scenery(&self.scenery.take_in(message, self.declared.space));
                }
                Some(FromGame::Frame(_)) => {
                    return Err(Stop::Fault("sent a frame that was not asked for".into()));
                }
                Some(FromGame::Hello(_) | FromGame::Value { .. } | FromGame::Ping) | None => {}
            }
        }
    }

    fn declare(&mut self, declared: &Declared) {
        if self.declared.cvar(&declared.name).is_some() {
            return;
        }
        match declared.declaration() {
            Ok(cvar) => Arc::make_mut(&mut self.declared).cvars.push(cvar),
            Err(cause) => self.log.warn(format!("a CVar of the game's: {cause}")),
        }
    }
}
