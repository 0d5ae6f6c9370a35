//! Playing runs in one process of a game.

use super::connection::{Connection, Stop, failure};
use super::log::GameLog;
use super::start::Timeouts;
use crate::cvar::{Declaration, Value, Values, as_declared};
use crate::game::driver::{Cue, Decoder, Driver, Heard, Mode, Purpose, Request, Rest, Sandbox};
use crate::game::frame::SceneryReader;
use crate::job::Progress;
use crate::link::protocol::FromEditor;
use crate::record::report::{RunBuilder, TakenEdit, TickReport};
use crate::record::{Detail, Doubt, Problem, ProblemKind, Results, Run};
use crate::run::{ObjectTree, RunError};
use crate::scene::GameInfo;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A game's process that has said that it is ready.
pub(super) struct Session {
    /// It comes before `sandbox`, so that the process has ended when that is dropped.
    pub connection: Connection,
    pub sandbox: Box<dyn Sandbox>,
    pub driver: Arc<dyn Driver>,
    pub log: Arc<GameLog>,
    pub timeouts: Timeouts,
    /// The only frame rate that it can play at, if it is held to one.
    pub fixed_fps: Option<u32>,
    /// What it said of itself before it was first ready.
    pub declared: Arc<GameInfo>,
    /// What it reported then. Each run starts with that.
    pub scenery: SceneryReader,
}

/// A run that is arriving.
pub(super) struct Arriving {
    pub builder: RunBuilder,
    decoder: Box<dyn Decoder>,
    info: Arc<GameInfo>,
    /// The CVars whose last edit has not reached all of the game.
    start_up_only: Vec<Doubt>,
}

/// A process that has played the first ticks of a run, and waits for the rest.
pub(super) struct Parked {
    session: Session,
    arriving: Arriving,
    /// The memory that the game and its run take, as far as that is known.
    pub bytes: usize,
}

impl Parked {
    /// Tells it the rest of a run that began with the values `start`.
    pub fn resume(self, rest: &Rest, start: &Values) -> Result<(Session, Arriving), RunError> {
        let Self { mut session, mut arriving, .. } = self;
        let line = session.driver.cue(&Cue::Resume(rest.clone()), start)?;
        arriving.decoder.resume(rest);
        match session.connection.say(&line, session.timeouts.frame) {
            Ok(()) => Ok((session, arriving)),
            Err(stop) => Err(session.fail_replay(stop, arriving.builder.run().ticks, rest.ticks)),
        }
    }

    /// Whether it has gone while it waited.
    pub fn has_left(&mut self) -> bool {
        self.session.has_left()
    }
}

impl Arriving {
    /// Notes why an edit of a CVar has not reached all of the game, or that it has.
    pub fn note_reach(&mut self, name: &str, start_up_cause: Option<String>) {
        self.start_up_only.retain(|own| own.cvar != name);
        self.start_up_only.extend(start_up_cause.map(|detail| Doubt { cvar: name.into(), detail }));
    }

    /// Whether its game can take values in mid-run.
    pub fn takes_edits(&self) -> bool {
        self.info.abilities.takes_edits
    }

    pub fn start_up_only(&self) -> &[Doubt] {
        &self.start_up_only
    }

    fn note_edit(&mut self, TakenEdit { name, value, start_up_cause }: TakenEdit) {
        let info = self.info.clone();
        let cvar = info.spare_cvars.get(&name).or_else(|| info.cvar(&name));
        let Some((cvar, value)) = cvar.and_then(|cvar| Some((cvar, as_declared(cvar, &value).ok()?))) else {
            return;
        };
        let is_as_at_start = self.builder.run().conditions.cvar(&name).is_some_and(|own| *own.at(0) == value);
        self.note_reach(&name, start_up_cause.filter(|_| !is_as_at_start));
        self.builder.note_edit(cvar, value);
    }

    /// The ticks that its decoder still holds back, once no more lines will come.
    pub fn last_ticks(&mut self) -> Vec<TickReport> {
        self.decoder.finish();
        let tick = |heard| if let Heard::Tick(report) = heard { Some(*report) } else { None };
        std::iter::from_fn(|| self.decoder.next().ok().flatten().and_then(tick)).collect()
    }
}

/// Is shown a run after each tick that arrives.
pub(super) type Preview<'a> = &'a dyn Fn(&Run);

/// A run that has arrived whole.
pub(super) struct Finished {
    pub run: Run,
    /// Its process, if that can start over.
    pub session: Option<Session>,
    /// The game's objects, if the request asked for those.
    pub objects: Option<ObjectTree>,
}

impl Session {
    /// Makes ready for a run, of which this much is kept.
    pub fn begin(&mut self, request: &Request, detail: Detail) -> Result<Arriving, RunError> {
        let Request { message, info, .. } = request;
        self.connection.process.begin_run();
        let unwritten = |error| RunError::Failed(format!("cannot write the run's own files: {error}"));
        self.sandbox.begin_run(request).map_err(unwritten)?;
        let mut builder = RunBuilder::new(info.name.clone(), message.hz, detail.max(Detail::Signals));
        builder.measure_from_tick = request.measure_tick;
        if let Purpose::Trace { wanted_tick, .. } = request.purpose {
            builder.trace(request.code_map.clone(), wanted_tick);
        }
        let sent =
            |cvar: &Declaration| cvar.validate(Value::from_json(message.values.get(&cvar.name)?)?).ok();
        let spare = message.values.keys().filter_map(|name| info.spare_cvars.get(name));
        for cvar in info.cvars.iter().chain(spare) {
            builder.note_value(cvar, sent(cvar).unwrap_or_else(|| cvar.default.clone()));
        }
        let mut decoder = self.driver.decoder(request);
        decoder.start_with(self.scenery.clone());
        Ok(Arriving { builder, decoder, info: info.clone(), start_up_only: Vec::new() })
    }

    pub fn send(&mut self, request: &Request) -> Result<(), Stop> {
        let message = match request.mode {
            Mode::Hand => FromEditor::Play(request.message.clone()),
            Mode::Replay | Mode::Takeover | Mode::Watch | Mode::Pictures => {
                FromEditor::Run(request.message.clone())
            }
        };
        self.connection.say(&message, self.timeouts.frame)
    }

    /// The next thing that the game says of a run, if that comes by the deadline.
    pub fn hear(
        &mut self,
        arriving: &mut Arriving,
        deadline: Option<Instant>,
        progress: &Progress,
    ) -> Result<Heard, Stop> {
        loop {
            if let Some(heard) = arriving.decoder.next().map_err(Stop::Fault)? {
                return Ok(heard);
            }
            let line = self.connection.next_line(deadline, progress)?;
            arriving.decoder.take_in(&line, self.connection.line_number()).map_err(Stop::Fault)?;
        }
    }

    /// Adds a report as the next tick, whatever the game's clock says. A part that is at fault is left out,
    /// with a warning.
    pub fn record(&self, arriving: &mut Arriving, mut report: TickReport) {
        for edit in std::mem::take(&mut report.edits) {
            arriving.note_edit(edit);
        }
        if let Err(cause) = arriving.builder.add(TickReport { time_sec: None, ..report }) {
            self.log.warn_of_frame(&cause);
        }
    }

    /// Adds what has gone wrong in a run so far, and what else its decoder has found.
    pub fn add_results(&self, arriving: &Arriving, results: &mut Results) {
        let errors = self.connection.process.script_errors().into_iter();
        results.problems = errors.map(|error| Problem::new(ProblemKind::ScriptError, error)).collect();
        results.start_up_only.clone_from(&arriving.start_up_only);
        arriving.decoder.add_results(results);
    }

    /// Plays a request, and keeps this much of its run.
    pub fn replay(
        mut self,
        request: &Request,
        detail: Detail,
        progress: &Progress,
        preview: Preview,
    ) -> Result<Finished, RunError> {
        let arriving = self.begin(request, detail)?;
        let ticks = request.message.ticks;
        self.send(request).map_err(|stop| self.fail_replay(stop, 0, ticks))?;
        self.finish(arriving, ticks, progress, preview)
    }

    /// Plays a request up to the tick at which it parks.
    pub fn park(mut self, request: &Request, progress: &Progress) -> Result<Parked, RunError> {
        let mut arriving = self.begin(request, request.detail)?;
        let mut heard = self.send(request).map(|()| Heard::Pending);
        loop {
            let ticks = arriving.builder.run().ticks;
            match heard {
                Ok(Heard::Parked { bytes }) => {
                    return Ok(Parked {
                        bytes: bytes + arriving.builder.run().bytes(),
                        session: self,
                        arriving,
                    });
                }
                Ok(Heard::Tick(report)) => self.record(&mut arriving, *report),
                Ok(Heard::Pending | Heard::Key(_) | Heard::Picture(_) | Heard::Ready) => {}
                Err(stop) => return Err(self.fail_replay(stop, ticks, request.parks_at.unwrap_or_default())),
            }
            heard = self.hear(&mut arriving, Some(Instant::now() + self.timeout_after(ticks)), progress);
        }
    }

    /// Hears the rest of a run of this many ticks.
    pub fn finish(
        mut self,
        mut arriving: Arriving,
        ticks: usize,
        progress: &Progress,
        preview: Preview,
    ) -> Result<Finished, RunError> {
        let outcome = self.hear_run(ticks, &mut arriving, progress, preview);
        let outcome = outcome.map_err(|stop| self.fail_replay(stop, arriving.builder.run().ticks, ticks));
        if outcome != Ok(true) {
            // Its last errors, and what it has read, are known only once it has ended.
            self.connection.process.kill();
        }
        self.sandbox.end_run()?;
        let is_ready = outcome?;
        let mut results = Results::default();
        self.add_results(&arriving, &mut results);
        arriving.decoder.check_run().map_err(|cause| {
            let problems: String =
                results.problems.iter().take(3).map(|problem| format!("\n    {problem}")).collect();
            RunError::Failed(format!("the game {cause}{problems}"))
        })?;
        let objects = arriving.decoder.take_objects();
        let mut run = arriving.builder.into_run();
        run.results = Results { built_in: run.results.built_in, ..results };
        Ok(Finished { run, session: is_ready.then_some(self), objects })
    }

    /// Returns whether the game is ready for another run.
    fn hear_run(
        &mut self,
        asked_ticks: usize,
        arriving: &mut Arriving,
        progress: &Progress,
        preview: Preview,
    ) -> Result<bool, Stop> {
        loop {
            let ticks = arriving.builder.run().ticks;
            let is_complete = ticks >= asked_ticks;
            let fault = |what: &str| Err(Stop::Fault(what.into()));
            match self.hear(arriving, Some(Instant::now() + self.timeout_after(ticks)), progress) {
                Ok(Heard::Tick(_)) if is_complete => {
                    return fault("sent too many frames: there came another");
                }
                Ok(Heard::Tick(_)) if arriving.builder.is_full() => {
                    return fault("reported more than a run can hold");
                }
                Ok(Heard::Tick(report)) => {
                    self.record(arriving, *report);
                    preview(arriving.builder.run());
                }
                Ok(Heard::Pending | Heard::Parked { .. } | Heard::Key(_) | Heard::Picture(_)) => {}
                Ok(Heard::Ready) if is_complete => return Ok(true),
                Ok(Heard::Ready) => return fault("sent too few frames: it said `ready`"),
                Err(Stop::Closed) if is_complete && !self.connection.process.is_flooding() => {
                    return Ok(false);
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    /// How long the next tick may take, after this many. The first includes loading the scene.
    fn timeout_after(&self, ticks: usize) -> Duration {
        if ticks == 0 { self.timeouts.start.max(self.timeouts.frame) } else { self.timeouts.frame }
    }

    pub fn fail_replay(&mut self, stop: Stop, sent: usize, asked: usize) -> RunError {
        let when = match stop {
            Stop::TimedOut if sent == asked => {
                format!("having sent all {asked} frames, but neither said `ready` nor ended")
            }
            Stop::TimedOut => format!("with no frame since {sent} of {asked} frames"),
            _ => format!("after {sent} of {asked} frames"),
        };
        let timeout = self.timeout_after(sent);
        failure(&mut self.connection.process, stop, &when, timeout)
    }

    /// Whether it has gone while it waited for a run.
    pub fn has_left(&mut self) -> bool {
        self.connection.process.has_left()
    }
}
