//! One process of a game, which cannot outlive ours, and its output.

use super::log::{GameLog, Tail};
use super::process_tree::{Priority, ProcessTree};
use super::script_errors::ScriptErrors;
use crate::cleanup::{Leftover, delay_exit};
use crate::game::CommandLine;
use crate::job::{Progress, lock};
use crate::run::RunError;
use std::ffi::OsString;
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The most that a game may print in one run.
pub(super) const MAX_OUTPUT_BYTES: usize = 256 << 20;
pub(super) const LAST_WORDS_LINES: usize = 12;
/// How long a game that has failed is given to end by itself, and its output to arrive.
const DYING_TIME: Duration = Duration::from_millis(300);

struct Output {
    tail: Tail,
    script_errors: Mutex<ScriptErrors>,
    bytes_this_run: AtomicUsize,
}

/// A running game. Dropping this ends it and whatever it has started.
pub(super) struct Process {
    running: Arc<Mutex<ProcessTree>>,
    output: Arc<Output>,
    reader: JoinHandle<()>,
    _leftover: Leftover,
}

impl Process {
    pub fn start(
        command: &CommandLine,
        variables: &[(&str, OsString)],
        priority: Priority,
        script_errors: ScriptErrors,
        log: &Arc<GameLog>,
    ) -> io::Result<Self> {
        let (mut pipe, writer) = io::pipe()?;
        let mut game = Command::new(command.program());
        game.args(&command.words[1..]).current_dir(&command.folder).envs(variables.iter().cloned());
        // Python would keep its last words in a buffer.
        game.env("PYTHONUNBUFFERED", "1").stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let delay = delay_exit();
        let running = Arc::new(Mutex::new(ProcessTree::start(game, priority)?));
        let to_kill = running.clone();
        let leftover = Leftover::removed_by(move || lock(&to_kill).kill());
        drop(delay);
        let output = Arc::new(Output {
            tail: Tail::default(),
            script_errors: script_errors.into(),
            bytes_this_run: 0.into(),
        });
        let shared = output.clone();
        let log = log.clone();
        let reader = std::thread::spawn(move || {
            let mut chunk = vec![0; 64 << 10];
            while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                shared.tail.add(&chunk[..length]);
                lock(&shared.script_errors).add(&chunk[..length]);
                log.print(&chunk[..length]);
                if shared.bytes_this_run.fetch_add(length, Relaxed) + length > MAX_OUTPUT_BYTES {
                    break;
                }
            }
        });
        Ok(Self { running, output, reader, _leftover: leftover })
    }

    /// Starts the count of its output afresh.
    pub fn begin_run(&self) {
        self.output.bytes_this_run.store(0, Relaxed);
    }

    pub fn is_flooding(&self) -> bool {
        self.output.bytes_this_run.load(Relaxed) > MAX_OUTPUT_BYTES
    }

    /// How it ended, if it has. A launcher that succeeds has not, while what it started holds its output.
    pub fn end(&mut self) -> Option<ExitStatus> {
        lock(&self.running).root_status().filter(|status| !status.success() || self.reader.is_finished())
    }

    /// Whether it has ended, or is no longer heard because it prints too much.
    pub fn has_left(&mut self) -> bool {
        self.is_flooding() || self.end().is_some()
    }

    /// Whether it has ended with a failure, where it has closed its connection.
    pub fn has_crashed(&mut self) -> bool {
        self.is_flooding() || self.end_soon().is_some_and(|status| !status.success())
    }

    /// As [`Self::end`], for a game that seems to be ending.
    pub fn end_soon(&mut self) -> Option<ExitStatus> {
        wait_briefly(|| self.end().is_some());
        self.end()
    }

    /// Ends it, and returns the last lines that it printed.
    pub fn last_words(&mut self, count: usize) -> Vec<String> {
        self.kill();
        self.output.tail.last_lines(count)
    }

    /// Ends it, and waits for the rest of its output.
    pub fn kill(&mut self) {
        lock(&self.running).kill();
        wait_briefly(|| self.reader.is_finished());
    }

    /// The errors of scripts that it has printed so far.
    pub fn script_errors(&self) -> Vec<String> {
        lock(&self.output.script_errors).found()
    }
}

/// Runs a program that talks to nobody, and returns how it ended with its last lines. It is given up once
/// it has printed nothing for `patience`. `on_wait` is called now and then with the time so far.
pub(crate) fn run_to_end(
    command: &CommandLine,
    variables: &[(&str, OsString)],
    log: &Arc<GameLog>,
    patience: Duration,
    progress: &Progress,
    mut on_wait: impl FnMut(Duration),
) -> Result<(ExitStatus, Vec<String>), RunError> {
    let fail = |what: String| RunError::Failed(format!("`{command}` {what}"));
    let mut process =
        Process::start(command, variables, Priority::Normal, ScriptErrors::found_by(|_, _| None), log)
            .map_err(|error| fail(format!("cannot be started: {error}")))?;
    let start = Instant::now();
    let mut printed_bytes = 0;
    let mut printed_at = start;
    loop {
        let bytes = process.output.bytes_this_run.load(Relaxed);
        if std::mem::replace(&mut printed_bytes, bytes) != bytes {
            printed_at = Instant::now();
        }
        match process.end() {
            Some(status) => return Ok((status, process.last_words(LAST_WORDS_LINES))),
            None if progress.is_cancelled() => return Err(RunError::Cancelled),
            None if printed_at.elapsed() > patience => {
                return Err(fail(format!("was given up after {} s", patience.as_secs_f64())));
            }
            None => on_wait(start.elapsed()),
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn wait_briefly(mut is_over: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_over() && start.elapsed() < DYING_TIME {
        std::thread::sleep(Duration::from_millis(1));
    }
}
