//! One process of a game, which cannot outlive ours, and its output.

use super::log::{GameLog, Tail};
use super::script_errors::ScriptErrors;
use crate::cleanup::{Leftover, delay_exit};
use crate::game::CommandLine;
use crate::job::{Progress, lock};
use crate::run::RunError;
use std::ffi::OsString;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The most that a game may print in one run.
pub(super) const MAX_OUTPUT_BYTES: usize = 256 << 20;
pub(super) const LAST_WORDS_LINES: usize = 12;
/// How long a game that has failed is given to end by itself, and its output to arrive.
const DYING_TIME: Duration = Duration::from_millis(300);

/// How a process shares the cores with the editor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Priority {
    Normal,
    /// It gets little of a core that another wants.
    Background,
}

struct Output {
    tail: Tail,
    script_errors: Mutex<ScriptErrors>,
    bytes_this_run: AtomicUsize,
}

/// A game's process, and what ends those that it starts.
struct Running {
    child: Child,
    guard: Option<Guard>,
}

impl Running {
    fn kill(&mut self) {
        self.guard = None;
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A running game. Dropping this ends it and whatever it has started.
pub(super) struct Process {
    running: Arc<Mutex<Running>>,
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
        // The editor has no console, so Windows would open one for each run of a console program.
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;
            let class = if priority == Priority::Background { BELOW_NORMAL_PRIORITY_CLASS } else { 0 };
            std::os::windows::process::CommandExt::creation_flags(&mut game, CREATE_NO_WINDOW | class);
        }
        game.args(&command.words[1..]).current_dir(&command.folder).envs(variables.iter().cloned());
        // Python would keep its last words in a buffer.
        game.env("PYTHONUNBUFFERED", "1").stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let delay = delay_exit();
        let guard = Guard::over(&mut game)?;
        let child = game.spawn()?;
        #[cfg(unix)]
        if let Some(Guard(leader)) = guard.as_ref().filter(|_| priority == Priority::Background) {
            const BACKGROUND_NICENESS: i32 = 10;
            let group = rustix::process::Pid::from_child(leader);
            // It is refused where the editor is nicer than that already.
            let _ = rustix::process::setpriority_pgrp(Some(group), BACKGROUND_NICENESS);
        }
        let running = Arc::new(Mutex::new(Running { child, guard }));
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
        lock(&self.running)
            .child
            .try_wait()
            .ok()?
            .filter(|status| !status.success() || self.reader.is_finished())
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

/// A shell that leads the game's process group, and kills all of it once our end of a pipe closes. The
/// system closes that however we end, so this works where no code of ours runs, as after SIGKILL.
struct Guard(Child);

impl Guard {
    #[cfg(unix)]
    fn over(game: &mut Command) -> io::Result<Option<Self>> {
        use std::os::unix::process::CommandExt;
        // It ignores what the whole group may be sent, as when the game touches the terminal.
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM TSTP TTIN TTOU; read line; kill -s KILL 0"]).process_group(0);
        let guard = Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        game.process_group(guard.0.id() as i32);
        Ok(Some(guard))
    }

    #[cfg(not(unix))]
    fn over(_: &mut Command) -> io::Result<Option<Self>> {
        Ok(None)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.0.wait();
    }
}
