//! Hearing a game that is played by hand: from its start, or from one place again and again.

use super::GameRunner;
use super::connection::{Stop, failure};
use super::hand::report_interval;
use super::request::complete;
use super::session::{Arriving, Session};
use super::tuner::Tuner;
use crate::game::driver::{Heard, Mode, Request, Rest};
use crate::job::Progress;
use crate::link::protocol::ControlChange;
use crate::record::Detail;
use crate::record::report::TickReport;
use crate::run::{Plan, Played, Remote, RunError, Take, WindowKey};
use crate::scene::{Controls, InputLine, MAX_DURATION_SEC, fault_of_controls};
use std::time::Instant;

/// How long the game counts down for at first, and when the player tries again with their hands in place.
const FIRST_COUNTDOWN_SEC: f64 = 1.8;
const LATER_COUNTDOWN_SEC: f64 = 0.6;

/// What has been played so far.
pub(super) struct SoFar {
    pub played: Played,
    pub take: Take,
}

/// The controls that a game has had, as changes.
#[derive(Default)]
struct Input {
    held: Controls,
    changes: Vec<ControlChange>,
}

impl Input {
    fn add(&mut self, tick: usize, mut controls: Controls) -> Result<(), Stop> {
        controls.retain(|name, value| self.held.get(name).unwrap_or(&0.0) != value);
        self.held.extend(controls.clone());
        if let Some(cause) = fault_of_controls(&controls, self.held.len()) {
            return Err(Stop::Fault(format!("sent a bad frame: {cause}")));
        }
        if !controls.is_empty() {
            self.changes.push(ControlChange { tick, controls });
        }
        Ok(())
    }
}

/// One process that the user plays.
struct Attempt<'a> {
    session: Session,
    arriving: Arriving,
    input: Input,
    plan: &'a Plan,
    remote: &'a Remote,
    tuner: Tuner<'a>,
}

/// Why an attempt is over.
#[derive(PartialEq)]
enum Ending {
    /// The user is done, or the game is.
    Done,
    Again,
}

impl<'a> Attempt<'a> {
    /// Goes on with a process that has been sent a request, and has played the ticks of `plan`.
    fn new(
        (session, mut arriving): (Session, Arriving),
        request: &'a Request,
        plan: &'a Plan,
        remote: &'a Remote,
    ) -> Self {
        arriving.builder.most_ticks =
            arriving.builder.most_ticks.min(MAX_DURATION_SEC as usize * plan.hz as usize);
        let changes = request.message.input.clone();
        let input =
            Input { held: changes.iter().flat_map(|change| change.controls.clone()).collect(), changes };
        let tuner = Tuner::new(remote, &request.values, plan.end_values());
        Self { session, arriving, input, plan, remote, tuner }
    }

    /// The run and the take so far. The take allows whatever problems the run has had.
    fn so_far(&mut self) -> SoFar {
        self.arriving.builder.measure_player();
        let mut run = self.arriving.builder.run().clone();
        self.session.add_results(&self.arriving, &mut run.results);
        complete(&mut run, self.plan, &self.input.changes);
        let line = |change: &ControlChange| InputLine {
            at_sec: run.time_sec(change.tick),
            controls: change.controls.clone(),
            ..InputLine::default()
        };
        let mut take = Take::of_game(&run, self.input.changes.iter().map(line).collect());
        for problem in &mut run.results.problems {
            take.allow.extend(problem.kind.allowance());
            problem.is_allowed = true;
        }
        take.allow.dedup();
        SoFar { played: run.into(), take }
    }

    fn add_tick(&mut self, mut report: TickReport) -> Result<(), Stop> {
        self.input.add(self.arriving.builder.run().ticks, std::mem::take(&mut report.controls))?;
        self.session.record(&mut self.arriving, report);
        Ok(())
    }

    /// Hears the game until the attempt is over. The player may pause for as long as they like.
    fn hear(&mut self, progress: &Progress, report: impl Fn(SoFar)) -> Result<Ending, Stop> {
        let can_go_back = self.plan.ticks > 0;
        let mut report_due = Instant::now();
        while !self.arriving.builder.is_full() {
            match self.tuner.hear(&mut self.session, &mut self.arriving, None, progress)? {
                Heard::Tick(report) => self.add_tick(*report)?,
                Heard::Key(WindowKey::Again) if can_go_back => return Ok(Ending::Again),
                Heard::Key(key) => self.remote.press(key),
                Heard::Pending | Heard::Parked { .. } | Heard::Picture(_) => {}
                Heard::Ready => break,
            }
            if can_go_back && self.remote.take_retry_request() {
                return Ok(Ending::Again);
            }
            if Instant::now() >= report_due {
                report(self.so_far());
                report_due = Instant::now() + report_interval(self.arriving.builder.run());
            }
        }
        Ok(Ending::Done)
    }

    /// Ends the last attempt, and reports all of it even where the game has crashed.
    fn end(mut self, stop: Option<Stop>, report: impl Fn(SoFar)) -> Result<(), RunError> {
        for held in self.arriving.last_ticks() {
            if self.arriving.builder.is_full() || self.add_tick(held).is_err() {
                break;
            }
        }
        let process = &mut self.session.connection.process;
        let ended = match stop {
            None | Some(Stop::Cancelled) => Ok(()),
            Some(Stop::Closed) if !process.has_crashed() => Ok(()),
            Some(stop) => {
                let when = format!("after {} frames of the take", self.arriving.builder.run().ticks);
                Err(failure(process, stop, &when, self.session.timeouts.frame))
            }
        };
        process.kill();
        let mut whole = self.so_far();
        let user_files = self.session.sandbox.user_files_read().map(|files| whole.take.user_files = files);
        report(whole);
        let unread =
            |error| RunError::Failed(format!("the take lacks the files of its user folder: {error}"));
        ended.and(user_files.map_err(unread))
    }
}

/// Has the game played by hand after the ticks of a plan, until it ends or `progress` is cancelled. `report` gets
/// what there is now and then, and at the end.
pub(super) fn play(
    runner: &GameRunner,
    plan: &Plan,
    remote: &Remote,
    progress: &Progress,
    report: impl Fn(SoFar),
) -> Result<(), RunError> {
    if plan.ticks == 0 {
        let request = runner.request(plan, Mode::Hand, Detail::Full)?;
        let mut session = runner.spawner().spawn(Mode::Hand, plan.fps(), progress)?;
        let arriving = session.begin(&request, Detail::Full)?;
        let sent = session.send(&request);
        let mut attempt = Attempt::new((session, arriving), &request, plan, remote);
        let stop = sent.and_then(|()| attempt.hear(progress, &report)).err();
        return attempt.end(stop, report);
    }
    let mut request = runner.bare_request(plan, Mode::Takeover, Detail::Full)?;
    request.park_at(plan.ticks);
    let lot = runner.lot_for(request)?;
    let mut rest = Rest { countdown_sec: FIRST_COUNTDOWN_SEC, ..Rest::default() };
    let mut last_attempt = None;
    loop {
        let resumed = lot.take(progress)?.resume(&rest, &lot.request().values)?;
        drop(last_attempt.take());
        let mut attempt = Attempt::new(resumed, lot.request(), plan, remote);
        lot.fill(2);
        match attempt.hear(progress, &report) {
            Ok(Ending::Again) => last_attempt = Some(attempt),
            heard => return attempt.end(heard.err(), report),
        }
        rest.countdown_sec = LATER_COUNTDOWN_SEC;
    }
}
