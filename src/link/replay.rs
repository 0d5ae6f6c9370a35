//! The replay loop: a game that Feelbench has launched plays the runs that it is sent.

use super::Link;
use super::lines::{Lines, NoLine};
use super::protocol::{
    ADDRESS_VARIABLE, ControlChange, FromEditor, FromGame, Hello, MAX_RUN_LINE_BYTES, MODE_VARIABLE,
    RunRequest, TOKEN_VARIABLE, TimedEdit, line_of,
};
use serde_json::{Map, Value as Json};
use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

/// Frames are sent in batches, but soon enough that a slow game is not taken for one that hangs.
const FLUSH_EVERY: Duration = Duration::from_millis(2);
/// How long a tick of a take waits for the rest of a line.
const REST_OF_LINE: Duration = Duration::from_millis(1);

/// How to play the game from its start, as [`Link::next_run`] asks for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunSettings {
    /// Ticks a second. Step the game by its inverse, and never by the clock.
    pub hz: u32,
    /// The seed for all that is random in the game.
    pub seed: u32,
    /// Whether it is a replay, which needs no window and goes as fast as it can. Otherwise someone plays.
    pub is_replay: bool,
}

/// How far the game is through its runs.
#[derive(Default)]
pub(super) enum Phase {
    #[default]
    NotStarted,
    /// Nobody launched it, so it has one run, which never ends.
    OnItsOwn,
    Launched(Box<Session>),
    Over,
}

/// The connection to the Feelbench that launched the game.
pub(super) struct Session {
    lines: Lines,
    writer: BufWriter<TcpStream>,
    flushed_at: Instant,
    /// The scenery that was sent before the first run, which Feelbench starts each run with.
    first_scenery: Option<Vec<u8>>,
    /// The run in hand, unless it is played by hand.
    replay: Option<Replay>,
}

struct Replay {
    ticks: usize,
    next_tick: usize,
    /// The changes that are yet to come, the next one last.
    input: Vec<ControlChange>,
    /// The same for the edits.
    edits: Vec<TimedEdit>,
    held: BTreeMap<String, f64>,
}

/// Whether Feelbench launched this process.
pub(super) fn is_launched() -> bool {
    std::env::var_os(MODE_VARIABLE).is_some()
}

impl Session {
    fn open(hello: &Hello, play: bool) -> Result<Self, String> {
        let [address, token] =
            [ADDRESS_VARIABLE, TOKEN_VARIABLE].map(|name| std::env::var(name).unwrap_or_default());
        let hello = Hello { token, replay: true, play, ..hello.clone() };
        let (stream, mut lines) = super::wire::greet(&address, &hello)?;
        lines.most_bytes = MAX_RUN_LINE_BYTES;
        let writer = BufWriter::with_capacity(64 << 10, stream);
        Ok(Self { lines, writer, flushed_at: Instant::now(), first_scenery: None, replay: None })
    }

    /// Sends a line, and returns whether Feelbench is still there.
    pub fn send(&mut self, line: &[u8]) -> bool {
        let is_due = self.replay.is_none() || self.flushed_at.elapsed() > FLUSH_EVERY;
        if is_due {
            self.flushed_at = Instant::now();
        }
        self.writer.write_all(line).is_ok() && (!is_due || self.writer.flush().is_ok())
    }

    /// The values to take before the next tick: those that the run has for it, or that a take has been sent.
    fn due_values(&mut self) -> Map<String, Json> {
        let mut values = Map::new();
        match &mut self.replay {
            Some(replay) => {
                while let Some(edit) = replay.edits.pop_if(|edit| edit.tick <= replay.next_tick) {
                    values.extend(edit.values);
                }
            }
            None => {
                while let Ok(line) = self.lines.next_if_there(REST_OF_LINE) {
                    if let Ok(FromEditor::Edit { values: sent }) = serde_json::from_slice(&line) {
                        values.extend(sent);
                    }
                }
            }
        }
        values
    }

    fn next_tick(&mut self) -> bool {
        let Some(replay) = &mut self.replay else { return true };
        if replay.next_tick >= replay.ticks {
            // The game may exit now, with no further call.
            let _ = self.writer.flush();
            return false;
        }
        while let Some(change) = replay.input.pop_if(|change| change.tick <= replay.next_tick) {
            replay.held.extend(change.controls);
        }
        replay.next_tick += 1;
        true
    }

    /// Says that the game is ready, and waits for a run. Returns it with whether it is a replay.
    fn wait_for_run(&mut self) -> Option<(RunRequest, bool)> {
        self.replay = None;
        self.send(&line_of(&FromGame::Ready)).then_some(())?;
        loop {
            let line = match self.lines.next(Duration::from_secs(3600)) {
                Err(NoLine::Silent) => continue,
                other => other.ok()?,
            };
            match serde_json::from_slice(&line).ok()? {
                FromEditor::Run(request) => return Some((request, true)),
                FromEditor::Play(request) => return Some((request, false)),
                _ => {}
            }
        }
    }
}

impl Link {
    /// Says that the game reads its CVars on every tick, so that a launched one can be given timed edits.
    /// It then has moments, and takes a drag while it is played.
    pub fn taking_edits(mut self) -> Self {
        self.hello.edits = true;
        self
    }

    /// Says that nobody can play the game by hand, as where it has no window.
    pub fn replay_only(mut self) -> Self {
        self.can_be_played = false;
        self
    }

    /// Waits for the next run to play from the start, and puts its values in force. Declare every CVar
    /// first, and exit once there is no run left.
    ///
    /// A game that Feelbench has not launched gets one run, which goes on for as long as it likes.
    pub fn next_run(&mut self) -> Option<RunSettings> {
        let mut session = match std::mem::replace(&mut self.phase, Phase::Over) {
            Phase::NotStarted if !is_launched() => {
                self.phase = Phase::OnItsOwn;
                let seed = std::time::UNIX_EPOCH.elapsed().map_or(1, |since| since.subsec_nanos());
                return Some(RunSettings {
                    hz: self.hello.hz.map_or(60, |hz| hz as u32),
                    seed,
                    is_replay: false,
                });
            }
            Phase::NotStarted => {
                let mut session = Session::open(&self.hello, self.can_be_played)
                    .map_err(|cause| self.notices.fault(cause))
                    .ok()?;
                for line in self.declaration_lines() {
                    session.send(&line);
                }
                session.first_scenery.clone_from(&self.scenery);
                session.send(self.scenery.as_deref().unwrap_or_default());
                Box::new(session)
            }
            Phase::Launched(session) if session.replay.is_some() => session,
            Phase::Launched(_) | Phase::OnItsOwn | Phase::Over => return None,
        };
        let (RunRequest { ticks, hz, seed, values, mut input, mut edits, .. }, is_replay) =
            session.wait_for_run()?;
        input.reverse();
        edits.reverse();
        session.replay =
            is_replay.then(|| Replay { ticks, next_tick: 0, input, edits, held: BTreeMap::new() });
        self.start_over(&values);
        self.is_scenery_due = self.scenery != session.first_scenery;
        self.phase = Phase::Launched(session);
        Some(RunSettings { hz, seed, is_replay })
    }

    /// Begins a tick, and returns false if the run is over. It takes the place of
    /// [`receive`](Self::receive). End each tick with [`end_frame`](Self::end_frame).
    pub fn next_tick(&mut self) -> bool {
        let due =
            if let Phase::Launched(session) = &mut self.phase { session.due_values() } else { Map::new() };
        let answers = self.take_values(&due);
        match &mut self.phase {
            Phase::Launched(session) => {
                if session.replay.is_none() && !answers.is_empty() {
                    session.send(&answers);
                }
                session.next_tick()
            }
            Phase::Over => false,
            Phase::NotStarted | Phase::OnItsOwn => {
                self.receive();
                true
            }
        }
    }

    /// The value of a named control on this tick, such as 1 for a button that is down.
    ///
    /// In a replay it is the recorded value. Otherwise it is `from_player`, which a take records.
    pub fn control(&mut self, name: &str, from_player: impl Into<f64>) -> f64 {
        let value = from_player.into();
        match &self.phase {
            Phase::Launched(session) => match &session.replay {
                Some(replay) => return replay.held.get(name).copied().unwrap_or(0.0),
                None => self.report.add_control(name, value),
            },
            Phase::NotStarted | Phase::OnItsOwn | Phase::Over => {}
        }
        value
    }
}
