//! Which process plays a request, and whether one may play again.
//!
//! A process is reused only as far as that is seen to change nothing. The first request is the reference:
//! it is played twice, and a process that has played anything else must play it again to stay in use.

use super::pool::{Pool, Shared};
use super::session::{Finished, Preview, Session};
use crate::game::driver::Request;
use crate::job::{Progress, lock};
use crate::link::protocol::{ControlChange, RunRequest};
use crate::record::{Detail, Difference, Problem, ProblemKind, Run};
use crate::run::{ObjectTree, RunError};
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

pub(super) const NO_PREVIEW: Preview = &|_| {};

/// The first request that the game played, in a new process.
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
        let first = &self.request.message;
        let cvars = other.values.iter().filter(|(name, value)| first.values.get(*name) != Some(value));
        let others = [
            (Setting::TickRate, first.hz != other.hz),
            (Setting::Seed, first.seed != other.seed),
            (Setting::Input, first.input != other.input),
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

/// Plays requests in a pool's processes, in as many at once as there are threads that ask.
pub(super) struct Replayer {
    pub pool: Pool,
    /// Absent until a run has succeeded.
    proof: Mutex<Option<Proof>>,
    unrepeated: Mutex<Vec<Unrepeated>>,
}

fn try_again(
    used: Session,
    request: &Request,
    expected: &Run,
    progress: &Progress,
) -> Result<Trial, RunError> {
    match used.replay(request, Detail::Full, progress, NO_PREVIEW) {
        Ok(Finished { run, session, .. }) => Ok(match Difference::between(expected, &run) {
            Some(difference) => Trial::Differs(format!("a used process differs {difference}")),
            None => Trial::Same(session.map(Box::new)),
        }),
        Err(RunError::Failed(cause)) => Ok(Trial::Differs(format!("in a used process, {cause}"))),
        Err(other) => Err(other),
    }
}

fn stop_reusing(shared: &Shared, how: &str) {
    if !shared.is_fresh.swap(true, Relaxed) {
        shared.spawner.log.insist(format!(
            "the game keeps something from one run to the next, so each run now gets a new process: {how}"
        ));
    }
}

/// Plays again for as long as a run is void. Each time, what spoilt it has been mended for good.
pub(super) fn until_valid<T>(mut play: impl FnMut() -> Result<T, RunError>) -> Result<T, RunError> {
    loop {
        match play() {
            Err(RunError::Void(_)) => {}
            outcome => return outcome,
        }
    }
}

impl Replayer {
    pub fn new(pool: Pool) -> Self {
        Self { pool, proof: Mutex::default(), unrepeated: Mutex::default() }
    }

    pub fn play(&self, request: &Request, progress: &Progress, preview: Preview) -> Result<Run, RunError> {
        until_valid(|| self.play_once(request, request.detail, progress, preview))
    }

    /// Plays a request, and then again in a new process, unless testing reuse has just done that.
    pub fn play_twice(&self, request: &Request, progress: &Progress) -> Result<Run, RunError> {
        let run = until_valid(|| self.play_once(request, Detail::Full, progress, NO_PREVIEW))?;
        let is_first = lock(&self.proof).as_ref().is_some_and(|proof| proof.reference.request == *request);
        if !(is_first && self.pool.is_fresh()) {
            until_valid(|| self.repeats(request, &run, progress))?;
        }
        Ok(run)
    }

    /// Plays a request that asks for the game's objects, and returns those.
    pub fn objects(&self, request: &Request, progress: &Progress) -> Result<ObjectTree, RunError> {
        let Finished { objects, .. } = until_valid(|| self.play_in_new(request, progress, NO_PREVIEW))?;
        objects.ok_or_else(|| RunError::Failed("the game has nothing to show at that time".into()))
    }

    /// Plays a request that is traced in the process that `take` gives, and leaves it out of what is known about reuse.
    pub fn play_traced(
        &self,
        request: &Request,
        take: fn(&Pool, u32, &Progress) -> Result<Session, RunError>,
        progress: &Progress,
    ) -> Result<Run, RunError> {
        let play =
            || take(&self.pool, request.fps, progress)?.replay(request, request.detail, progress, NO_PREVIEW);
        until_valid(play).map(|finished| finished.run)
    }

    /// The problem of a message whose input has been seen to give two different runs.
    pub fn failure_to_repeat(&self, message: &RunRequest) -> Option<Problem> {
        let unrepeated = lock(&self.unrepeated);
        let alike =
            unrepeated.iter().find(|known| known.input == message.input && known.seed == message.seed);
        alike.map(|known| known.problem.clone())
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
        let changed = reference.differences(&request.message);
        let reference = reference.clone();
        if !self.pool.is_fresh() && !changed.is_subset(followed) {
            return self.play_in_both(request, &reference, progress).inspect(|_| followed.extend(changed));
        }
        drop(proof);
        let session = match self.pool.take_used(progress)? {
            Some(used) => used,
            None => self.pool.take_new(request.fps, progress)?,
        };
        let Finished { run, session, .. } = session.replay(request, detail, progress, preview)?;
        if let Some(session) = session.filter(|_| !self.pool.is_fresh()) {
            self.check_and_keep(session, &reference);
        }
        Ok(run)
    }

    /// Plays a request in a new process, and keeps its shapes so that it can be compared.
    fn play_in_new(
        &self,
        request: &Request,
        progress: &Progress,
        preview: Preview,
    ) -> Result<Finished, RunError> {
        self.pool.take_new(request.fps, progress)?.replay(request, Detail::Full, progress, preview)
    }

    /// Plays the first request twice: in one process if the game can start over, and else in two.
    fn play_first(&self, request: &Request, progress: &Progress, preview: Preview) -> Result<Run, RunError> {
        let Finished { run, session, .. } = self.play_in_new(request, progress, preview)?;
        let used = session.filter(|_| !self.pool.is_fresh());
        match used.map(|used| try_again(used, request, &run, progress)).transpose()? {
            Some(Trial::Same(session)) => self.pool.keep(|_| session.map(|session| *session)),
            Some(Trial::Differs(how)) => self.go_fresh(request, &run, Some(how), progress)?,
            None => self.go_fresh(request, &run, None, progress)?,
        }
        Ok(run)
    }

    /// Plays a request in a new process and in a used one, which finds what a game works out only once.
    fn play_in_both(
        &self,
        request: &Request,
        reference: &Arc<Reference>,
        progress: &Progress,
    ) -> Result<Run, RunError> {
        let Finished { run, session: new, .. } = self.play_in_new(request, progress, NO_PREVIEW)?;
        let mut used = self.pool.take_used(progress)?;
        if used.is_none() && !self.pool.is_fresh() {
            let unused = self.pool.take_new(request.fps, progress)?;
            used = unused.replay(&reference.request, Detail::Signals, progress, NO_PREVIEW)?.session;
        }
        match used.map(|used| try_again(used, request, &run, progress)).transpose()? {
            Some(Trial::Same(used)) => {
                // A pool that grew with each setting that is tried would have no bound.
                let new = new.filter(|_| self.pool.used_count() == 0);
                for session in used.map(|used| *used).into_iter().chain(new) {
                    self.check_and_keep(session, reference);
                }
            }
            Some(Trial::Differs(how)) => self.go_fresh(request, &run, Some(how), progress)?,
            None => {}
        }
        Ok(run)
    }

    /// Plays a request in a new process, and says whether that gives `run` again.
    fn repeats(&self, request: &Request, run: &Run, progress: &Progress) -> Result<bool, RunError> {
        let second = self.play_in_new(request, progress, NO_PREVIEW)?.run;
        let Some(difference) = Difference::between(run, &second) else { return Ok(true) };
        let detail = format!(
            "the same run differs {difference}. The usual causes are a clock, random numbers that do not use the \
             run's `seed`, threads, and the order of a hash map"
        );
        let problem = Problem::new(ProblemKind::NotRepeatable, detail);
        self.pool.shared.spawner.log.insist(problem.to_string());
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
}
