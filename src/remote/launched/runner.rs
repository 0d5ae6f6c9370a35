//! The runner of a user's game: which process plays a plan, and whether one may play again.
//!
//! A process is reused only as far as that is seen to change nothing. The first plan is the reference:
//! it is played twice, and a process that has played anything else must play it again to stay in use.

use super::log::{GameLog, lock};
use super::play::report_interval;
use super::pool::{Pool, Shared};
use super::request::{Request, add_conditions, complete, message_for};
use super::session::{Preview, Session};
use super::start::{Mode, Starter};
use super::{Difference, KnownGame};
use crate::engines::godot::Project;
use crate::job::Progress;
use crate::link::protocol::{ControlChange, RunRequest};
use crate::record::{Detail, Expectation, Problem, ProblemKind, Run};
use crate::remote::godot::UserStart;
use crate::run::{Plan, RunError, Runner};
use crate::scene::{GameInfo, Launch, SceneActor, UserFiles};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How often a slow run is shown as it arrives. A quicker one is shown only whole.
const SHOW_EVERY: Duration = Duration::from_millis(200);

/// The first plan that the game played, in a new process.
struct Reference {
    request: Request,
    run: Run,
}

/// A part of a request that a game could read once and keep.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Setting {
    CVar(String),
    TickRate,
    Seed,
    Input,
}

impl Reference {
    fn differences(&self, other: &RunRequest) -> BTreeSet<Setting> {
        let own = &self.request.message;
        let cvars = other.values.iter().filter(|(name, value)| own.values.get(*name) != Some(value));
        let others = [
            (Setting::TickRate, own.hz != other.hz),
            (Setting::Seed, own.seed != other.seed),
            (Setting::Input, own.input != other.input),
        ];
        let others = others.into_iter().filter_map(|(setting, differs)| differs.then_some(setting));
        cvars.map(|(name, _)| Setting::CVar(name.clone())).chain(others).collect()
    }
}

/// How far reuse has been put to the test.
struct Proof {
    reference: Arc<Reference>,
    /// The settings that a used process has been seen to take anew.
    followed: BTreeSet<Setting>,
}

/// What came of playing a known run in a used process.
enum Trial {
    /// It was the same. The process is there if it can start over.
    Same(Option<Box<Session>>),
    /// It differed or failed, as this says.
    Differs(String),
}

/// Some input that has been seen to give two different runs.
struct Unrepeated {
    input: Vec<ControlChange>,
    seed: u32,
    problem: Problem,
}

/// Plays plans in the user's game, in as many processes as there are threads that ask.
pub(crate) struct GameRunner {
    info: Arc<GameInfo>,
    pool: Pool,
    /// Absent until a run has succeeded.
    proof: Mutex<Option<Proof>>,
    unrepeated: Mutex<Vec<Unrepeated>>,
    /// The expressions that some run has had every name of. An event that has been tuned away is no typing error.
    sound_expressions: Mutex<BTreeSet<String>>,
}

fn try_again(
    used: Session,
    request: &Request,
    expected: &Run,
    progress: &Progress,
) -> Result<Trial, RunError> {
    match used.replay(request, Detail::Full, progress) {
        Ok((run, session)) => Ok(match Difference::between(expected, &run) {
            Some(difference) => Trial::Differs(format!("a used process differs {difference}")),
            None => Trial::Same(session.map(Box::new)),
        }),
        Err(RunError::Failed(cause)) => Ok(Trial::Differs(format!("in a used process, {cause}"))),
        Err(cancelled) => Err(cancelled),
    }
}

fn stop_reusing(shared: &Shared, how: &str) {
    if !shared.is_fresh.swap(true, Relaxed) {
        shared.starter.log.insist(format!(
            "the game keeps something from one run to the next, so each run now gets a new process: {how}"
        ));
    }
}

impl GameRunner {
    /// Launches the game, and learns its CVars. `project` is what `read_project` gave for this launch.
    /// The caller has the user's consent.
    pub fn start(
        launch: Launch,
        project: Option<Arc<Project>>,
        log: Arc<GameLog>,
        progress: &Progress,
    ) -> Result<Self, RunError> {
        let hz = project.as_ref().map_or(crate::scene::DEFAULT_HZ, |project| project.hz);
        let starter = Starter::new(launch, project, log, progress)?;
        let session = starter.launch(Mode::Replay, hz, progress)?;
        Ok(Self {
            info: session.info.clone(),
            pool: Pool::new(session, starter),
            proof: Mutex::default(),
            unrepeated: Mutex::default(),
            sound_expressions: Mutex::default(),
        })
    }

    /// Keeps a new process ready at all times, so that no edit waits for a launch.
    pub fn with_one_ahead(mut self) -> Self {
        self.pool.keeps_one_ahead = true;
        self
    }

    pub fn known_game(&self) -> KnownGame {
        let project = self.starter().driver.as_ref().map(|driver| driver.project.clone());
        project.map_or(KnownGame::Declared(self.info.clone()), KnownGame::Godot)
    }

    pub(super) fn starter(&self) -> &Starter {
        &self.pool.shared.starter
    }

    /// What the runs so far have read of the real user folder, if the game is given a copy of that.
    pub fn user_files_read(&self) -> std::io::Result<Option<UserFiles>> {
        self.starter().driver.as_ref().map(|driver| driver.sandboxes.user_files_read()).transpose()
    }

    /// What a process of this game needs to play a plan.
    pub(super) fn request(&self, plan: &Plan, mode: Mode, detail: Detail) -> Result<Request, RunError> {
        plan.scene
            .check_measures()
            .map_err(|fault| RunError::Failed(format!("in the scene's checks: {}", fault.cause)))?;
        let info = plan.scene.actor.game().and_then(|game| game.info.0.clone()).unwrap_or(self.info.clone());
        let set = plan
            .values
            .registry()
            .iter()
            .filter(|(id, _)| plan.values.is_set(*id))
            .map(|(_, cvar)| &*cvar.name);
        info.check_names(set.chain(plan.scene.values.keys().map(String::as_str)))
            .map_err(RunError::Failed)?;
        let user_start = match (&plan.scene.user_files, mode) {
            (Some(files), _) => UserStart::Given(files.clone()),
            (None, Mode::Play) => UserStart::AsItIs,
            (None, Mode::Replay | Mode::Watch) => UserStart::AsLaunched,
        };
        let mut request =
            Request { message: message_for(plan, &info), info, files: Default::default(), user_start };
        if let Some(driver) = &self.starter().driver {
            if mode != Mode::Play {
                driver.check_input(&request.message.input)?;
            }
            let (files, told) = driver.changes(&plan.values, mode, detail)?;
            (request.files, request.message.godot) = (files, Some(told));
        }
        Ok(request)
    }

    /// Plays a request in a new process, and says whether that gives `run` again. Both keep their shapes.
    fn repeats(&self, request: &Request, run: &Run, progress: &Progress) -> Result<bool, RunError> {
        let (second, _) =
            self.pool.take_new(request.message.hz, progress)?.replay(request, Detail::Full, progress)?;
        let Some(difference) = Difference::between(run, &second) else { return Ok(true) };
        let detail = format!(
            "the same run differs {difference}. The usual causes are a clock, random numbers that do not use the \
             run's `seed`, threads, and the order of a hash map"
        );
        let problem = Problem::new(ProblemKind::NotRepeatable, detail);
        self.starter().log.insist(problem.to_string());
        let RunRequest { input, seed, .. } = request.message.clone();
        lock(&self.unrepeated).push(Unrepeated { input, seed, problem });
        Ok(false)
    }

    /// Gives up reuse, and plays a request in a second new process to see whether those agree. `leak`
    /// says how a used process differed, if one did.
    fn go_fresh(
        &self,
        request: &Request,
        run: &Run,
        leak: Option<String>,
        progress: &Progress,
    ) -> Result<(), RunError> {
        if self.repeats(request, run, progress)?
            && let Some(how) = leak
        {
            stop_reusing(&self.pool.shared, &how);
        }
        self.pool.shared.is_fresh.store(true, Relaxed);
        Ok(())
    }

    /// Plays the first plan twice: in one process if the game can start over, and else in two.
    fn play_first(&self, request: &Request, progress: &Progress, preview: Preview) -> Result<Run, RunError> {
        let (run, used) = self.pool.take_new(request.message.hz, progress)?.replay_showing(
            request,
            Detail::Full,
            progress,
            preview,
        )?;
        let again =
            used.filter(|_| !self.pool.is_fresh()).map(|used| try_again(used, request, &run, progress));
        match again.transpose()? {
            Some(Trial::Same(session)) => self.pool.keep(|_| session.map(|session| *session)),
            Some(Trial::Differs(how)) => self.go_fresh(request, &run, Some(how), progress)?,
            None => self.go_fresh(request, &run, None, progress)?,
        }
        Ok(run)
    }

    /// Plays a plan in a new process and in a used one, which finds what a game works out only once.
    fn play_in_both(
        &self,
        request: &Request,
        reference: &Arc<Reference>,
        progress: &Progress,
    ) -> Result<Run, RunError> {
        let (run, new) =
            self.pool.take_new(request.message.hz, progress)?.replay(request, Detail::Full, progress)?;
        let used = match self.pool.take_used(progress)? {
            None if !self.pool.is_fresh() => {
                self.pool
                    .take_new(request.message.hz, progress)?
                    .replay(&reference.request, Detail::Signals, progress)?
                    .1
            }
            used => used,
        };
        match used.map(|used| try_again(used, request, &run, progress)).transpose()? {
            Some(Trial::Same(used)) => {
                // A pool that grew with each setting that is tried would have no bound.
                let new = new.filter(|_| self.pool.used_count() == 0);
                used.map(|used| *used)
                    .into_iter()
                    .chain(new)
                    .for_each(|session| self.check_and_keep(session, reference));
            }
            Some(Trial::Differs(how)) => self.go_fresh(request, &run, Some(how), progress)?,
            None => {}
        }
        Ok(run)
    }

    /// Keeps a process once it has shown that its last run left nothing behind.
    fn check_and_keep(&self, session: Session, reference: &Arc<Reference>) {
        let reference = reference.clone();
        self.pool.keep(move |shared| {
            match try_again(session, &reference.request, &reference.run, &shared.lifetime).ok()? {
                Trial::Same(session) => session.map(|session| *session),
                Trial::Differs(how) => {
                    stop_reusing(shared, &how);
                    None
                }
            }
        });
    }

    /// Plays a request, and again for as long as its game turns out to need more of its project's large files.
    fn play(
        &self,
        request: &Request,
        detail: Detail,
        progress: &Progress,
        preview: Preview,
    ) -> Result<Run, RunError> {
        let void_runs = || self.starter().driver.as_ref().map_or(0, |driver| driver.sandboxes.void_runs());
        loop {
            let before = void_runs();
            match self.play_once(request, detail, progress, preview) {
                Err(RunError::Failed(_)) if void_runs() > before => {}
                outcome => return outcome,
            }
        }
    }

    fn play_once(
        &self,
        request: &Request,
        detail: Detail,
        progress: &Progress,
        preview: Preview,
    ) -> Result<Run, RunError> {
        // Other threads wait here while reuse is put to the test.
        let mut proof = lock(&self.proof);
        let Some(Proof { reference, followed }) = &mut *proof else {
            let run = self.play_first(request, progress, preview)?;
            let reference = Arc::new(Reference { request: request.clone(), run: run.clone() });
            *proof = Some(Proof { reference, followed: BTreeSet::new() });
            return Ok(run);
        };
        let (changed, reference) = (reference.differences(&request.message), reference.clone());
        if !self.pool.is_fresh() && !changed.is_subset(followed) {
            return self.play_in_both(request, &reference, progress).inspect(|_| followed.extend(changed));
        }
        drop(proof);
        let session = self
            .pool
            .take_used(progress)?
            .map_or_else(|| self.pool.take_new(request.message.hz, progress), Ok)?;
        let (run, session) = session.replay_showing(request, detail, progress, preview)?;
        session
            .into_iter()
            .filter(|_| !self.pool.is_fresh())
            .for_each(|session| self.check_and_keep(session, &reference));
        Ok(run)
    }

    /// Plays a request, and then again in a new process, unless testing reuse has just done that.
    fn play_twice(&self, request: &Request, progress: &Progress) -> Result<Run, RunError> {
        let run = self.play(request, Detail::Full, progress, &|_| {})?;
        let is_first = lock(&self.proof).as_ref().is_some_and(|proof| proof.reference.request == *request);
        if !(is_first && self.pool.is_fresh()) {
            self.repeats(request, &run, progress)?;
        }
        Ok(run)
    }

    /// Plays a plan. While that takes long, `show` is given the ticks so far now and then, with no results.
    pub fn run_showing(&self, plan: &Plan, progress: &Progress, show: &dyn Fn(Run)) -> Result<Run, RunError> {
        let (request, due) = (self.request(plan, Mode::Replay, Detail::Full)?, Cell::new(None));
        let preview = |so_far: &Run| {
            match due.get() {
                Some(time) if Instant::now() < time => return,
                Some(_) => {
                    let mut run = so_far.clone();
                    add_conditions(&mut run, plan, &request.message.input);
                    show(run);
                }
                None => {}
            }
            due.set(Some(Instant::now() + report_interval(so_far).max(SHOW_EVERY)));
        };
        let run = self.play(&request, Detail::Full, progress, &preview)?;
        Ok(self.judged(run, plan, &request.message))
    }

    /// Gives a whole run its results, and warns of what is wrong with it.
    fn judged(&self, mut run: Run, plan: &Plan, message: &RunRequest) -> Run {
        let is_alike = |known: &&Unrepeated| (&known.input, known.seed) == (&message.input, message.seed);
        run.results
            .problems
            .extend(lock(&self.unrepeated).iter().find(is_alike).map(|known| known.problem.clone()));
        complete(&mut run, plan, &message.input);
        // The other kinds are told of where they are found: one as an event, and one as a warning.
        for error in run.results.failing_problems().filter(|problem| problem.kind == ProblemKind::ScriptError)
        {
            self.starter().log.warn(error.to_string());
        }
        let mut sound = lock(&self.sound_expressions);
        let own_metrics = plan.scene.metrics.iter().map(|own| own.expression.clone());
        for text in own_metrics.chain(plan.scene.expect.iter().map(Expectation::expression)) {
            match run.doubt_about(&text) {
                Some(_) if sound.contains(&text) => {}
                Some(doubt) => self.starter().log.warn(doubt),
                None => _ = sound.insert(text),
            }
        }
        run
    }
}

impl Runner for GameRunner {
    fn run(&self, plan: &Plan, detail: Detail, progress: &Progress) -> Result<Run, RunError> {
        let request = self.request(plan, Mode::Replay, detail)?;
        Ok(self.judged(self.play(&request, detail, progress, &|_| {})?, plan, &request.message))
    }

    fn run_and_repeat(&self, plan: &Plan, detail: Detail, progress: &Progress) -> Result<Run, RunError> {
        let request = self.request(plan, Mode::Replay, detail)?;
        Ok(self.judged(self.play_twice(&request, progress)?, plan, &request.message))
    }
}
