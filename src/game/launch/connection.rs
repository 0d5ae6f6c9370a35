//! The lines to and from one process of a game, and saying why they have stopped.

use super::process::{LAST_WORDS_LINES, MAX_OUTPUT_BYTES, Process};
use crate::game::channel::Channel;
use crate::game::read_ahead::ReadAhead;
use crate::job::Progress;
use crate::link::lines::NoLine;
use crate::link::protocol::{MAX_RUN_LINE_BYTES, line_of};
use crate::run::RunError;
use std::io::ErrorKind;
use std::time::{Duration, Instant};

/// How many lines of a game's output are searched for its last words.
const SEARCHED_LINES: usize = 400;
/// How often a wait looks at whether it is still wanted.
const LOOK_EVERY: Duration = Duration::from_millis(20);
/// How long the lines of a game that has ended may take to reach us.
const LAST_LINES_WITHIN: Duration = Duration::from_millis(300);

/// Why no message came.
pub(super) enum Stop {
    Cancelled,
    TimedOut,
    Closed,
    /// The game broke a rule. The text reads on from "the game".
    Fault(String),
}

/// A process that has greeted us.
pub(super) struct Connection {
    pub process: Process,
    pub channel: Channel,
}

impl Connection {
    pub fn new(process: Process, mut channel: Channel) -> Self {
        if cfg!(windows) {
            channel.reader = Box::new(ReadAhead::of(channel.reader));
        }
        Self { process, channel }
    }

    pub fn say(&mut self, message: &impl serde::Serialize, timeout: Duration) -> Result<(), Stop> {
        let line = line_of(message);
        if line.len() > MAX_RUN_LINE_BYTES {
            return Err(Stop::Fault(format!(
                "cannot be sent over {} MiB of input",
                MAX_RUN_LINE_BYTES >> 20
            )));
        }
        let writer = &mut self.channel.writer;
        let written = writer.socket().set_write_timeout(Some(timeout)).and_then(|()| writer.send(&line));
        written.map_err(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Stop::TimedOut,
            _ => Stop::Closed,
        })
    }

    /// The number of the last line, from 1.
    pub fn line_number(&self) -> usize {
        self.channel.reader.number()
    }

    /// The next line, if one comes by the deadline.
    pub fn next_line(&mut self, deadline: Option<Instant>, progress: &Progress) -> Result<Vec<u8>, Stop> {
        loop {
            if progress.is_cancelled() {
                return Err(Stop::Cancelled);
            } else if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Err(Stop::TimedOut);
            }
            let left =
                deadline.map_or(LOOK_EVERY, |deadline| deadline.saturating_duration_since(Instant::now()));
            match self.channel.reader.next(left.clamp(Duration::from_millis(1), LOOK_EVERY)) {
                Ok(line) => return Ok(line),
                // Something that it started may hold the socket open.
                Err(NoLine::Silent) if self.process.has_left() => {
                    return self.channel.reader.next(LAST_LINES_WITHIN).map_err(|_| Stop::Closed);
                }
                Err(NoLine::Silent) => {}
                Err(NoLine::Closed | NoLine::CutShort) => return Err(Stop::Closed),
                Err(cause) => return Err(Stop::Fault(cause.to_string())),
            }
        }
    }
}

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
        Stop::Closed => match process.end_soon() {
            Some(status) => format!("ended ({status})"),
            None => "closed the connection".into(),
        },
        Stop::Fault(what) => what,
    };
    let mut output = process.last_words(SEARCHED_LINES);
    output.retain(|line| !is_stack_frame(line));
    let mut lines = process.script_errors();
    if lines.is_empty() {
        lines = output.split_off(output.len().saturating_sub(LAST_WORDS_LINES));
    }
    let last_words = match lines.is_empty() {
        true => "It printed nothing.".into(),
        false => format!("Its last words:\n    {}", lines.join("\n    ")),
    };
    RunError::Failed(format!("the game {what}, {when}. {last_words}"))
}
