//! A game that is played by hand in its own window, for a take.

use super::GameRunner;
use super::connection::{Stop, failure};
use super::request::complete;
use super::session::{Arriving, Session};
use crate::game::driver::{Heard, Mode};
use crate::job::{Job, Progress, UNTIL_DONE, lock};
use crate::link::protocol::ControlChange;
use crate::record::report::TickReport;
use crate::record::{Detail, Run};
use crate::run::{EndedHand, Hand, Plan, Played, RunError, Take, Takeover};
use crate::scene::{Controls, InputLine, MAX_DURATION_SEC, fault_of_controls};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const LEAST_REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// Each report copies the whole run, so a larger one is reported less often: this many bytes of it a second.
const REPORTED_BYTES_PER_SEC: f64 = 5e7;

/// How long to wait before a run that is growing is copied again.
pub(super) fn report_interval(run: &Run) -> Duration {
    LEAST_REPORT_INTERVAL.max(Duration::from_secs_f64(run.bytes() as f64 / REPORTED_BYTES_PER_SEC))
}

/// What has been played so far.
struct SoFar {
    played: Played,
    take: Take,
}

/// Play by hand in a game's window, as the thread that started it sees it.
pub(super) struct GameHand {
    runner: Arc<GameRunner>,
    plan: Plan,
    job: Job<()>,
    /// The newest report that has not been taken in. Each holds the whole run, so none may queue up.
    reported: Arc<Mutex<Option<SoFar>>>,
    so_far: SoFar,
    failure: Option<String>,
}

impl GameHand {
    /// Starts a process from the start of the scene, and with the scene's own user folder.
    pub fn start(runner: Arc<GameRunner>, Takeover { plan, scene, title, wake }: Takeover) -> Self {
        let plan = Plan { scene, ..plan };
        let mut hand = Self {
            runner: runner.clone(),
            plan: plan.clone(),
            job: Job::new("the take", &wake),
            reported: Arc::default(),
            so_far: SoFar {
                played: Run::empty(&title, plan.hz).into(),
                take: Take::of_input(plan.hz, 0, Vec::new()),
            },
            failure: None,
        };
        let reported = hand.reported.clone();
        hand.job.start(move |task| {
            let report = |so_far| {
                *lock(&reported) = Some(so_far);
                task.send(());
            };
            match play(&runner, &plan, &task.progress, report) {
                Err(error) if !task.progress.is_cancelled() => Err(error.to_string()),
                _ => Ok(()),
            }
        });
        hand
    }

    /// Takes in what the game has reported, and says whether there was anything.
    fn hear(&mut self, wait: Duration) -> bool {
        while let Some(result) = self.job.next(wait) {
            if let Err(cause) = result {
                self.failure = Some(cause);
            }
        }
        let Some(newest) = lock(&self.reported).take() else { return false };
        self.so_far = newest;
        true
    }
}

impl Hand for GameHand {
    fn played(&self) -> Option<&Played> {
        Some(&self.so_far.played)
    }

    fn take_so_far(&self) -> &Take {
        &self.so_far.take
    }

    /// It never waits, since the user plays for as long as they like.
    fn collect(&mut self, _deadline: Instant) -> bool {
        self.hear(Duration::ZERO)
    }

    fn is_over(&self) -> bool {
        !self.job.is_running()
    }

    fn end(mut self: Box<Self>) -> EndedHand {
        self.job.stop();
        self.hear(UNTIL_DONE);
        let Self { runner, plan, so_far: SoFar { played, take }, failure, .. } = *self;
        if take.ticks == 0 {
            return EndedHand { failure, ..EndedHand::default() };
        }
        let scene = Arc::new(take.in_scene(&plan.scene, plan.values.registry()));
        let to_compare = failure.is_none().then(|| (Plan { scene, ticks: take.ticks, ..plan }, runner as _));
        EndedHand { take: Some(take), played: Some(played), to_compare, is_full: false, failure }
    }
}

/// The controls that a game has reported, as changes.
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

/// The run and the take so far. The take allows whatever problems the run has had.
fn so_far(session: &Session, arriving: &mut Arriving, input: &Input, plan: &Plan) -> SoFar {
    arriving.builder.measure_player();
    let mut run = arriving.builder.run().clone();
    session.add_results(arriving, &mut run.results);
    complete(&mut run, plan, &input.changes);
    let line = |change: &ControlChange| InputLine {
        at_sec: run.time_sec(change.tick),
        controls: change.controls.clone(),
        ..InputLine::default()
    };
    let mut take = Take::of_input(run.hz, run.ticks, input.changes.iter().map(line).collect());
    for problem in &mut run.results.problems {
        take.allow.extend(problem.kind.allowance());
        problem.is_allowed = true;
    }
    take.allow.dedup();
    SoFar { played: run.into(), take }
}

/// Hears one tick of play. The player may pause for as long as they like.
fn hear_tick(
    session: &mut Session,
    arriving: &mut Arriving,
    input: &mut Input,
    progress: &Progress,
) -> Result<(), Stop> {
    match session.hear(arriving, None, progress)? {
        Heard::Tick(report) => add_tick(session, arriving, input, *report),
        Heard::Pending => Ok(()),
        Heard::Ready => Err(Stop::Cancelled),
    }
}

fn add_tick(
    session: &Session,
    arriving: &mut Arriving,
    input: &mut Input,
    mut report: TickReport,
) -> Result<(), Stop> {
    input.add(arriving.builder.run().ticks, std::mem::take(&mut report.controls))?;
    session.record(arriving, report);
    Ok(())
}

/// Has the game played by hand under a plan's values, until it ends or `progress` is cancelled.
/// `report` gets what there is now and then, and at the end, even where that is a crash.
fn play(
    runner: &GameRunner,
    plan: &Plan,
    progress: &Progress,
    report: impl Fn(SoFar),
) -> Result<(), RunError> {
    let request = runner.request(plan, Mode::Hand, Detail::Full)?;
    let mut session = runner.spawner().spawn(Mode::Hand, plan.fps(), progress)?;
    let mut arriving = session.begin(&request, Detail::Full)?;
    arriving.builder.most_ticks =
        arriving.builder.most_ticks.min(MAX_DURATION_SEC as usize * plan.hz as usize);
    let mut input = Input::default();
    let mut heard = session.send(&request);
    let mut report_due = Instant::now();
    while heard.is_ok() && !arriving.builder.is_full() {
        heard = hear_tick(&mut session, &mut arriving, &mut input, progress);
        if Instant::now() >= report_due {
            report(so_far(&session, &mut arriving, &input, plan));
            report_due = Instant::now() + report_interval(arriving.builder.run());
        }
    }
    for held in arriving.last_ticks() {
        if arriving.builder.is_full() || add_tick(&session, &mut arriving, &mut input, held).is_err() {
            break;
        }
    }
    let process = &mut session.connection.process;
    let ended = match heard {
        Ok(()) | Err(Stop::Cancelled) => Ok(()),
        Err(Stop::Closed) if !process.has_crashed() => Ok(()),
        Err(stop) => {
            let when = format!("after {} frames of the take", arriving.builder.run().ticks);
            Err(failure(process, stop, &when, session.timeouts.frame))
        }
    };
    process.kill();
    let mut whole = so_far(&session, &mut arriving, &input, plan);
    let user_files = session.sandbox.user_files_read().map(|files| whole.take.user_files = files);
    report(whole);
    let unread = |error| RunError::Failed(format!("the take lacks the files of its user folder: {error}"));
    ended.and(user_files.map_err(unread))
}
