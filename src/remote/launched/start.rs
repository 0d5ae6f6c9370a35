//! Starting a process of a game, and hearing its greeting.

use super::log::GameLog;
use super::process::Process;
use super::session::{GodotProcess, Session, Stop, failure};
use crate::engines::godot::Project;
use crate::job::Progress;
use crate::link::lines::Lines;
use crate::link::protocol::{ADDRESS_VARIABLE, Hello, MODE_VARIABLE, TOKEN_VARIABLE};
use crate::remote::godot::{Driver, Frames};
use crate::remote::listener::{greeting, name_and_rate};
use crate::run::RunError;
use crate::scene::{GameInfo, Launch};
use crate::text::{FileError, excerpt};
use std::ffi::OsStr;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How many times as long a game is waited for when it has a window.
const WINDOW_PATIENCE: f64 = 6.0;

/// What a game is launched for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::remote) enum Mode {
    Replay,
    Play,
    /// A replay in the game's window, at its true speed. Only Godot can be asked for one.
    Watch,
}

/// All that is needed to start a game's processes.
pub(super) struct Starter {
    pub launch: Launch,
    pub log: Arc<GameLog>,
    /// Present where the game is a Godot project.
    pub driver: Option<Arc<Driver>>,
    /// What the game is known to be without asking it.
    pub known_info: Option<Arc<GameInfo>>,
}

/// Reads the Godot project that a launch is of, if it is of one. That runs nothing.
pub(crate) fn read_project(launch: &Launch) -> Result<Option<Arc<Project>>, FileError> {
    launch.godot.as_ref().map(|spec| Project::read(&launch.command.folder, spec).map(Arc::new)).transpose()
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

impl Starter {
    pub fn new(
        launch: Launch,
        project: Option<Arc<Project>>,
        log: Arc<GameLog>,
        progress: &Progress,
    ) -> Result<Self, RunError> {
        let driver = project
            .map(|project| Driver::prepare(project, &launch, &log, progress).map(Arc::new))
            .transpose()?;
        Ok(Self {
            known_info: driver.as_ref().map(|driver| driver.project.info().into()),
            launch,
            log,
            driver,
        })
    }

    /// Starts a process, and waits until it is ready. Only Godot is held to the tick rate `hz`.
    pub fn launch(&self, mode: Mode, hz: u32, progress: &Progress) -> Result<Session, RunError> {
        let Self { launch, log, driver, .. } = self;
        let sandbox = driver.as_ref().map(|driver| driver.sandboxes.take(progress)).transpose()?;
        let (mut command, mut own_variables) = (launch.command.clone(), Vec::new());
        if let Some((driver, sandbox)) = driver.as_ref().zip(sandbox.as_ref()) {
            command = driver.command(&launch.command, mode, hz, sandbox.project_folder());
            own_variables.extend(sandbox.variables());
            if mode != Mode::Replay {
                sandbox.lend_shaders();
            }
        }
        // A window may stand still for long while its shaders are compiled.
        let patience = if mode == Mode::Replay { 1.0 } else { WINDOW_PATIENCE };
        let timeout = Duration::from_secs_f64(launch.start_timeout_sec * patience);
        let frame_timeout = Duration::from_secs_f64(launch.frame_timeout_sec * patience);
        let start = || {
            let (listener, token) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, new_token()?);
            listener.set_nonblocking(true)?;
            let (address, mode) =
                (listener.local_addr()?.to_string(), if mode == Mode::Play { "play" } else { "replay" });
            let variables = [(ADDRESS_VARIABLE, &*address), (TOKEN_VARIABLE, &token), (MODE_VARIABLE, mode)];
            let mut variables = variables.map(|(name, value)| (name, OsStr::new(value))).to_vec();
            variables.extend(own_variables.iter().map(|(name, value)| (*name, &**value)));
            std::io::Result::Ok((Process::start(&command, &variables, log)?, listener, token))
        };
        let (mut process, listener, token) = start().map_err(|error| {
            let (program, folder) = (excerpt(&command.words[0]), launch.command.folder.display());
            RunError::Failed(format!("cannot start the game's program `{program}` in {folder}: {error}"))
        })?;
        let (deadline, mut refusal) = (Instant::now() + timeout, String::new());
        let (socket, hello, mut lines) =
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
        let (name, own_hz) = name_and_rate(&hello);
        if driver.is_some() {
            lines.most_bytes = Frames::MAX_LINE_BYTES;
        }
        let mut session = Session {
            info: self
                .known_info
                .clone()
                .unwrap_or_else(|| GameInfo { name, hz: own_hz, ..GameInfo::default() }.into()),
            godot: driver.clone().zip(sandbox).map(|(driver, sandbox)| GodotProcess {
                driver,
                hz,
                frames: None,
                sandbox,
            }),
            process,
            socket,
            lines,
            scenery: Vec::new(),
            frame_timeout,
            first_frame_timeout: timeout.max(frame_timeout),
            log: log.clone(),
        };
        if let Some(godot) = &mut session.godot {
            godot.sandbox.find_user_folder()?;
        }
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
}
