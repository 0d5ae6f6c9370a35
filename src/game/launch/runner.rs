//! The runner of one build of a user's game.

use super::hand::{GameHand, report_interval};
use super::parking::{Lot, MAX_PARKED};
use super::pool::Pool;
use super::request::{add_conditions, complete, request_for};
use super::reuse::{NO_PREVIEW, Replayer};
use super::session::Preview;
use super::start::Spawner;
use super::tracing::trace_as_far_as_possible;
use super::waits::Waits;
use crate::game::driver::{Mode, Purpose, Request};
use crate::job::{Progress, lock};
use crate::record::trace::Untraced;
use crate::record::{Detail, Expectation, ProblemKind, Run, Wait};
use crate::run::{
    Hand, Likeness, ObjectTree, PictureOrder, Plan, Played, RunError, Runner, Takeover, TraceExcerpt, Viewing,
};
use crate::scene::{BuildStamp, GameInfo, SceneActor, UserFiles};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How often a slow run is shown as it arrives. A quicker one is shown only whole.
const SHOW_EVERY: Duration = Duration::from_millis(200);

/// How far to each side of a tick its lines are read ahead of the rest.
const NEAR_SEC: f64 = 0.25;

/// The processes for one moment.
struct Parking {
    /// What they have played, before the driver added to it.
    start: Request,
    /// Absent once one has failed to get that far, as where the game quits first.
    lot: Option<Arc<Lot>>,
}

/// Plays plans in the user's game.
pub(crate) struct GameRunner {
    stamp: BuildStamp,
    declared: Arc<GameInfo>,
    /// The processes that wait at the start of the moment that was last replayed.
    parking: Mutex<Option<Parking>>,
    replayer: Replayer,
    waits: Waits,
    /// The scripts that have been found to play differently when they are traced.
    untraceable: Mutex<Vec<Untraced>>,
    /// The expressions that some run has had every name of. An event that has been tuned away is no typing error.
    sound_expressions: Mutex<BTreeSet<String>>,
}

impl GameRunner {
    /// Starts the first process, at the tick rate that is likeliest to be wanted. The caller has the user's consent.
    pub fn start(
        spawner: Spawner,
        stamp: BuildStamp,
        hz: u32,
        progress: &Progress,
    ) -> Result<Self, RunError> {
        let session = spawner.spawn(Mode::Replay, hz, progress)?;
        Ok(Self {
            stamp,
            declared: session.declared.clone(),
            replayer: Replayer::new(Pool::new(session, spawner)),
            parking: Mutex::default(),
            waits: Waits::default(),
            untraceable: Mutex::default(),
            sound_expressions: Mutex::default(),
        })
    }

    /// Keeps a new process ready at all times, so that no edit waits for one to start.
    pub fn keep_one_ahead(&self) {
        self.replayer.pool.keep_one_ahead();
    }

    /// The build that it plays.
    pub fn stamp(&self) -> BuildStamp {
        self.stamp
    }

    /// What the game said of itself as it started.
    pub fn declared(&self) -> &Arc<GameInfo> {
        &self.declared
    }

    /// What the runs so far have read of the real user folder, if the game is given a copy of that.
    pub fn user_files_read(&self) -> std::io::Result<Option<UserFiles>> {
        self.spawner().driver.user_files_read()
    }

    pub(super) fn spawner(&self) -> &Spawner {
        &self.replayer.pool.shared.spawner
    }

    /// What a process of this game needs to play a plan.
    pub(super) fn request(&self, plan: &Plan, mode: Mode, detail: Detail) -> Result<Request, RunError> {
        self.completed(self.bare_request(plan, mode, detail)?)
    }

    /// The request for a plan, before the driver has added to it.
    pub(super) fn bare_request(&self, plan: &Plan, mode: Mode, detail: Detail) -> Result<Request, RunError> {
        let game = plan.scene.actor.game().filter(|_| plan.build() == Some(self.stamp));
        let Some((game, info)) = game.zip(plan.scene.actor.game_info()) else {
            return Err(RunError::Failed("the game has been launched again since this was asked for".into()));
        };
        let unfit = |cause| RunError::Failed(format!("in the scene's checks: {cause}"));
        plan.scene.check_measures().map_err(|fault| unfit(fault.cause))?;
        let set = plan.values.registry().iter().filter(|(id, _)| plan.values.is_set(*id));
        let names = set.map(|(_, cvar)| &cvar.name).chain(plan.scene.set_names());
        info.check_names(names.map(String::as_str)).map_err(RunError::Failed)?;
        let request = request_for(plan, info, game.seed(), mode, detail);
        if !request.edits.is_empty() && !info.abilities.takes_edits {
            let cause = "this game takes its values once, so it cannot have timed `edits` or be tuned from a later \
                         time: its `hello` lacks \"edits\": true";
            return Err(RunError::Failed(cause.into()));
        }
        Ok(request)
    }

    pub(super) fn completed(&self, mut request: Request) -> Result<Request, RunError> {
        self.spawner().driver.complete_request(&mut request)?;
        Ok(request)
    }

    /// An empty lot for a request that parks, and that the driver has yet to add to.
    pub(super) fn lot_for(&self, request: Request) -> Result<Lot, RunError> {
        Ok(Lot::new(self.replayer.pool.shared.clone(), self.completed(request)?))
    }

    /// The processes that park after `start`, unless the game has failed to get that far. Any others are ended.
    fn parked_after(&self, start: Request) -> Result<Option<Arc<Lot>>, RunError> {
        let mut parking = lock(&self.parking);
        if parking.as_ref().is_none_or(|own| own.start != start) {
            *parking = Some(Parking { lot: Some(self.lot_for(start.clone())?.into()), start });
        }
        Ok(parking.as_ref().and_then(|own| own.lot.clone()))
    }

    /// Plays a plan that waits for nothing: from its moment in a process that is parked there, if it can.
    /// `whole` is its bare request.
    fn play_to_look_at(
        &self,
        plan: &Plan,
        whole: &Request,
        progress: &Progress,
        preview: Preview,
    ) -> Result<Run, RunError> {
        // With fewer frames than ticks, a process may stop between two of them.
        if whole.info.abilities.parks && (1..plan.ticks).contains(&plan.tune_tick) && plan.fps() >= plan.hz {
            let mut start = whole.clone();
            let rest = start.park_at(plan.tune_tick);
            while let Some(lot) = self.parked_after(start.clone())? {
                let finished = match lot.take(progress) {
                    Ok(parked) => parked.resume(&rest, &start.values).and_then(|(session, arriving)| {
                        session.finish(arriving, plan.ticks, progress, preview)
                    }),
                    Err(RunError::Cancelled) => return Err(RunError::Cancelled),
                    Err(RunError::Failed(_) | RunError::Void(_)) => {
                        *lock(&self.parking) = Some(Parking { start, lot: None });
                        break;
                    }
                };
                if let Err(RunError::Void(_)) = finished {
                    *lock(&self.parking) = None;
                    continue;
                }
                lot.fill(MAX_PARKED);
                return finished.map(|finished| finished.run);
            }
        } else if plan.tune_tick == 0 {
            *lock(&self.parking) = None;
        }
        self.replayer.play(&self.completed(whole.clone())?, progress, preview)
    }

    /// What becomes of the lines of a plan that have a `when`.
    fn waits_of(&self, plan: &Plan, progress: &Progress) -> Result<Vec<Wait>, RunError> {
        let play = |plan: &Plan| {
            self.replayer.play(&self.request(plan, Mode::Replay, Detail::Full)?, progress, NO_PREVIEW)
        };
        self.waits.of(plan, play)
    }

    /// Gives a whole run its results, and warns of what is wrong with it.
    fn judged(&self, mut run: Run, plan: &Plan, request: &Request, waits: Vec<Wait>) -> Run {
        waits.into_iter().for_each(|wait| run.note_wait(wait));
        run.results.problems.extend(self.replayer.failure_to_repeat(&request.message));
        complete(&mut run, plan, &request.message.input);
        // The other kinds are told of where they are found: one as an event, and one as a warning.
        for error in run.results.failing_problems().filter(|problem| problem.kind == ProblemKind::ScriptError)
        {
            self.spawner().log.warn(error.to_string());
        }
        let mut sound = lock(&self.sound_expressions);
        let own_metrics = plan.scene.metrics.iter().map(|metric| metric.expression.clone());
        for text in own_metrics.chain(plan.scene.expect.iter().map(Expectation::expression)) {
            match run.doubt_about(&text) {
                Some(_) if sound.contains(&text) => {}
                Some(doubt) => self.spawner().log.warn(doubt),
                None => _ = sound.insert(text),
            }
        }
        run
    }
}

impl Runner for GameRunner {
    fn run(&self, plan: &Plan, detail: Detail, progress: &Progress) -> Result<Run, RunError> {
        let waits = self.waits_of(plan, progress)?;
        let request = self.request(&plan.as_played(&waits), Mode::Replay, detail)?;
        Ok(self.judged(self.replayer.play(&request, progress, NO_PREVIEW)?, plan, &request, waits))
    }

    fn run_and_repeat(&self, plan: &Plan, detail: Detail, progress: &Progress) -> Result<Run, RunError> {
        let waits = self.waits_of(plan, progress)?;
        let request = self.request(&plan.as_played(&waits), Mode::Replay, detail)?;
        Ok(self.judged(self.replayer.play_twice(&request, progress)?, plan, &request, waits))
    }

    fn replay(&self, plan: Plan, progress: &Progress, show_part: &dyn Fn(Run)) -> Result<Played, RunError> {
        let request_of = |plan: &Plan| self.bare_request(plan, Mode::Replay, Detail::Full);
        let waits = self
            .waits
            .of(&plan, |plan| self.play_to_look_at(plan, &request_of(plan)?, progress, NO_PREVIEW))?;
        let plan = plan.as_played(&waits);
        let request = request_of(&plan)?;
        let due = Cell::new(None);
        let preview = |so_far: &Run| {
            match due.get() {
                Some(time) if Instant::now() < time => return,
                Some(_) => {
                    let mut part = so_far.clone();
                    add_conditions(&mut part, &plan, &request.message.input);
                    show_part(part);
                }
                None => {}
            }
            due.set(Some(Instant::now() + report_interval(so_far).max(SHOW_EVERY)));
        };
        let run = self.play_to_look_at(&plan, &request, progress, &preview)?;
        Ok(self.judged(run, &plan, &request, waits).into())
    }

    fn can_trace(&self) -> bool {
        !self.spawner().driver.traceable_files().is_empty()
    }

    fn trace(
        &self,
        plan: &Plan,
        plain: &Run,
        wanted_tick: usize,
        progress: &Progress,
    ) -> Result<Run, RunError> {
        let waits = plain.conditions.waits.clone();
        let bare = self.bare_request(&plan.as_played(&waits), Mode::Replay, Detail::Full)?;
        // The processes that are on their way to a moment come first, since the next edit waits for them.
        let take = if plan.tune_tick > 0 { Pool::take_in_background } else { Pool::take_for_trace };
        let play = |left_out: &[Untraced]| {
            let purpose = Purpose::Trace { left_out: left_out.into(), first_tick: 0, wanted_tick };
            let request = self.completed(Request { purpose, ..bare.clone() })?;
            self.replayer.play_traced(&request, take, progress)
        };
        let mut left_out = lock(&self.untraceable).clone();
        let mut run =
            trace_as_far_as_possible(plain, &self.spawner().driver.traceable_files(), &mut left_out, &play)?;
        *lock(&self.untraceable) = left_out;
        self.replayer.pool.keep_one_for_trace(bare.fps);
        waits.into_iter().for_each(|wait| run.note_wait(wait));
        Ok(plain.with_trace_of(run))
    }

    fn trace_around(&self, plan: &Plan, tick: usize, progress: &Progress) -> Option<TraceExcerpt> {
        let reach = (NEAR_SEC * f64::from(plan.hz)) as usize;
        let first_tick = tick.saturating_sub(reach);
        let start = Plan { ticks: plan.ticks.min(tick + reach + 1), ..plan.clone() };
        let purpose =
            Purpose::Trace { left_out: lock(&self.untraceable).clone(), first_tick, wanted_tick: tick };
        let request = Request { purpose, ..self.bare_request(&start, Mode::Replay, Detail::Signals).ok()? };
        let request = self.completed(request).ok()?;
        let mut run = self.replayer.play_traced(&request, Pool::take_in_background, progress).ok()?;
        // What a run's last tick means may depend on the next, as with a teleport.
        let end = if run.ticks < plan.ticks { run.ticks.saturating_sub(1) } else { run.ticks };
        run.hashes.truncate(end);
        Some(TraceExcerpt {
            trace: Arc::unwrap_or_clone(run.trace).cut_to(first_tick..end),
            hashes: run.hashes,
        })
    }

    fn can_draw(&self) -> bool {
        self.spawner().driver.draws_pictures()
    }

    fn draw(&self, order: &PictureOrder, progress: &Progress) -> Result<Likeness, RunError> {
        super::drawing::draw(self, order, progress)
    }

    fn start_hand(self: Arc<Self>, takeover: Takeover) -> Result<Box<dyn Hand>, RunError> {
        Ok(Box::new(GameHand::start(self, takeover)))
    }

    fn objects(&self, plan: &Plan, progress: &Progress) -> Result<ObjectTree, RunError> {
        let plan = plan.as_played(&self.waits_of(plan, progress)?);
        let request =
            Request { purpose: Purpose::Objects, ..self.bare_request(&plan, Mode::Replay, Detail::Signals)? };
        self.replayer.objects(&self.completed(request)?, progress)
    }

    fn watch(&self, viewing: &Viewing, progress: &Progress) -> Result<(), RunError> {
        super::watch::watch(self, viewing, progress)
    }
}
