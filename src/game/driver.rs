//! How one engine's process is started and heard.
//!
//! Every launched game greets us, declares any CVars and says `ready` as docs/protocol.md has it. What it is
//! then sent, and how its answer is read, is up to its driver.

use super::CommandLine;
use super::frame::SceneryReader;
use crate::cvar::Values;
use crate::job::Progress;
use crate::link::protocol::{ControlChange, MAX_LINE_BYTES, RunRequest};
use crate::record::report::TickReport;
use crate::record::trace::{CodeMap, Untraced};
use crate::record::{Detail, Results};
use crate::run::{ObjectTree, Picture, RunError, TimedValue, WindowKey};
use crate::scene::{GameInfo, UserFiles};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::sync::Arc;

/// Starts and hears the processes of one build of a game.
pub(crate) trait Driver: Send + Sync {
    /// Gets ready for a new process, and says how to start it. `fps` is the frame rate that it will be asked for.
    fn prepare_process(&self, mode: Mode, fps: u32, progress: &Progress) -> Result<Invocation, RunError>;

    /// Adds to a request what the engine needs to put its values in force, or refuses it.
    fn complete_request(&self, _request: &mut Request) -> Result<(), RunError> {
        Ok(())
    }

    /// The line that tells a cue to a process whose run began with the values `start`.
    fn cue(&self, _cue: &Cue, _start: &Values) -> Result<Json, RunError> {
        Err(RunError::Failed("this game takes its values only as it starts".into()))
    }

    /// The reader of a process's answer to a request.
    fn decoder(&self, request: &Request) -> Box<dyn Decoder>;

    /// Whether it can have the game draw the pictures of a replay.
    fn draws_pictures(&self) -> bool {
        false
    }

    /// The files of the game's code that it can put tracepoints in, as the engine spells them.
    fn traceable_files(&self) -> Vec<String> {
        Vec::new()
    }

    /// The script's error that a line of the game's output tells of, if any. The next line may have its place.
    fn script_error(&self, _line: &str, _next_line: &str) -> Option<String> {
        None
    }

    /// Whether a process that says `ready` after a run may play another.
    fn reuses_processes(&self) -> bool {
        false
    }

    /// What the runs so far have read of the game's real user folder, if they are given a copy of that.
    fn user_files_read(&self) -> io::Result<Option<UserFiles>> {
        Ok(None)
    }
}

/// What a process is started for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    /// A replay with no window, as fast as it goes.
    Replay,
    /// Play by hand, in the game's window.
    Hand,
    /// A replay that is out of sight until it has parked, and then play by hand.
    Takeover,
    /// A replay that is out of sight until it has parked, and then goes on in the game's window at its true speed.
    Watch,
    /// A replay in a window that nobody sees, as fast as it goes.
    Pictures,
}

/// How to start one process.
pub(crate) struct Invocation {
    pub command: CommandLine,
    /// Environment variables, beside those of the protocol.
    pub variables: Vec<(&'static str, OsString)>,
    /// The only frame rate that it can play at, if it cannot take another once it has started.
    pub fixed_fps: Option<u32>,
    /// The longest line that it may send.
    pub max_line_bytes: usize,
    pub sandbox: Box<dyn Sandbox>,
}

impl Invocation {
    /// A command that plays in its own folder, and at any rate.
    pub fn in_place(command: CommandLine) -> Self {
        let sandbox = Box::new(InPlace);
        Self { command, variables: Vec::new(), fixed_fps: None, max_line_bytes: MAX_LINE_BYTES, sandbox }
    }
}

/// The files that one process plays among. It is dropped after its process has ended.
pub(crate) trait Sandbox: Send {
    /// Checks a process that has just greeted us.
    fn note_greeting(&mut self) -> Result<(), RunError> {
        Ok(())
    }

    /// Puts in a request's files, before the process is sent it.
    fn begin_run(&mut self, _request: &Request) -> io::Result<()> {
        Ok(())
    }

    /// Refuses a replay that has ended, if it may have seen other files than it should have.
    fn end_run(&self) -> Result<(), RunError> {
        Ok(())
    }

    /// What the last run read of its user folder, if it has one of its own.
    fn user_files_read(&self) -> io::Result<Option<UserFiles>> {
        Ok(None)
    }
}

/// The game's real folder, which needs no care.
struct InPlace;

impl Sandbox for InPlace {}

/// All that a process needs to play a plan.
#[derive(Clone, PartialEq)]
pub(crate) struct Request {
    pub message: RunRequest,
    pub mode: Mode,
    /// The values that it starts with.
    pub values: Values,
    /// Whether those can change as it runs.
    pub is_live: bool,
    pub edits: Vec<TimedValue>,
    /// The tick before which it stops and waits for [`Cue::Resume`]. Its message then has no length.
    pub parks_at: Option<usize>,
    /// The first tick that is measured.
    pub measure_tick: usize,
    /// The frames a second, for an engine that has frames apart from its ticks.
    pub fps: u32,
    pub purpose: Purpose,
    /// The tracepoints in its files, which has none unless it is traced.
    pub code_map: Arc<CodeMap>,
    /// The game, with its CVars under the names that the message uses.
    pub info: Arc<GameInfo>,
    /// How much of the run is kept. Bodies and casts are worth reporting only if all is.
    pub detail: Detail,
    /// The new text of the project's files that the values change, by their paths as the engine spells them.
    pub files: BTreeMap<String, String>,
    pub user_start: UserStart,
}

/// What is wanted of a replay beside its run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Purpose {
    RunAlone,
    /// The game's objects after the last tick.
    Objects,
    /// The pictures of these ticks, which are in order.
    Pictures(Vec<usize>),
    /// What its code does from a tick on, but for some scripts. If that is too much to keep, it is kept around one tick.
    Trace {
        left_out: Vec<Untraced>,
        first_tick: usize,
        wanted_tick: usize,
    },
}

/// What a process is told in mid-run.
pub(crate) enum Cue {
    /// It has parked, and is to go on.
    Resume(Rest),
    /// Values to take before its next tick.
    Edits(Vec<TimedValue>),
    /// The words to show over its picture.
    Tag(String),
}

/// The part of a run that comes after its process has parked.
#[derive(Clone, Default)]
pub(crate) struct Rest {
    /// The length of the whole run, or 0 if it goes on by hand.
    pub ticks: usize,
    pub input: Vec<ControlChange>,
    pub edits: Vec<TimedValue>,
    /// How long a player is given to get ready.
    pub countdown_sec: f64,
}

/// What a run finds in its user folder.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum UserStart {
    /// The real one, as it was at the launch.
    AsLaunched,
    /// The real one, as it is now.
    AsItIs,
    Given(UserFiles),
}

/// Reads one run from the lines that a process sends. An error reads on from "the game", as in "sent a bad line".
pub(crate) trait Decoder: Send {
    /// Notes the scenery that the process sent before it was first ready, which each run starts with.
    fn start_with(&mut self, _scenery: SceneryReader) {}

    /// Takes in a line, which has this number among all that the process has sent.
    fn take_in(&mut self, line: &[u8], number: usize) -> Result<(), String>;

    /// The next thing that the lines so far say.
    fn next(&mut self) -> Result<Option<Heard>, String>;

    /// Notes what a process that had parked has been told.
    fn resume(&mut self, _rest: &Rest) {}

    /// Notes that no more lines will come, so that [`Self::next`] holds nothing back.
    fn finish(&mut self) {}

    /// Refuses a replay that has come whole, if it measured nothing.
    fn check_run(&self) -> Result<(), String> {
        Ok(())
    }

    /// Adds what it has found out about the run so far, such as its problems beside the errors of scripts.
    fn add_results(&self, _results: &mut Results) {}

    /// The game's objects after the last tick, if the request asked for those and they have come.
    fn take_objects(&mut self) -> Option<ObjectTree> {
        None
    }
}

/// What a process says in a run.
#[derive(Debug, PartialEq)]
pub(crate) enum Heard {
    Tick(Box<TickReport>),
    /// It has played on, but what those ticks mean depends on later ones.
    Pending,
    /// It waits for the rest of its run, and takes this much memory.
    Parked {
        bytes: usize,
    },
    Key(WindowKey),
    Picture(Picture),
    /// It has finished, and can play another run.
    Ready,
}
