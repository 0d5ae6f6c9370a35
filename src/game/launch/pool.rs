//! A game's processes between runs: new ones that are started ahead, and used ones.

use super::queue::Queue;
use super::session::Session;
use super::start::Spawner;
use crate::game::driver::Mode;
use crate::job::Progress;
use crate::run::RunError;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What the pool shares with the threads that make processes ready.
pub(super) struct Shared {
    pub spawner: Spawner,
    /// Whether each run gets a new process.
    pub is_fresh: AtomicBool,
    /// Is cancelled when the pool is dropped.
    pub lifetime: Progress,
}

pub(super) struct Pool {
    pub shared: Arc<Shared>,
    /// Whether a new process is kept ready even while used ones serve.
    keeps_one_ahead: AtomicBool,
    new: Queue<Result<Session, RunError>>,
    /// A trace runs beside its replay or follows it at once, when the next of `new` has yet to start.
    for_trace: Queue<Session>,
    used: Queue<Session>,
}

impl Pool {
    /// Starts with one new process, which `spawner` has started.
    pub fn new(first: Session, spawner: Spawner) -> Self {
        let shared = Shared {
            is_fresh: (!spawner.driver.reuses_processes()).into(),
            spawner,
            lifetime: Progress::default(),
        };
        let pool = Self {
            shared: Arc::new(shared),
            keeps_one_ahead: false.into(),
            new: Queue::new(),
            for_trace: Queue::new(),
            used: Queue::new(),
        };
        pool.new.add(|| Some(Ok(first)));
        pool
    }

    pub fn keep_one_ahead(&self) {
        self.keeps_one_ahead.store(true, Relaxed);
    }

    pub fn is_fresh(&self) -> bool {
        self.shared.is_fresh.load(Relaxed)
    }

    /// Starts a process on another thread, so that it is not lost if the run that needs it is cancelled.
    fn start_one(&self, fps: u32) {
        let shared = self.shared.clone();
        self.new.add(move || Some(shared.spawner.spawn(Mode::Replay, fps, &shared.lifetime)));
    }

    /// A process that has played nothing, and can play at this frame rate.
    pub fn take_new(&self, fps: u32, progress: &Progress) -> Result<Session, RunError> {
        let mut has_started_one = false;
        loop {
            let Some(started) = self.new.take(progress)? else {
                has_started_one = true;
                self.start_one(fps);
                continue;
            };
            let mut session = started?;
            if session.fixed_fps.is_some_and(|fixed_fps| fixed_fps != fps) {
                drop(session);
                self.start_one(fps);
                return self.shared.spawner.spawn(Mode::Replay, fps, progress);
            }
            // One that was started ahead may have tired of waiting.
            if has_started_one || !session.has_left() {
                if self.is_fresh() || self.keeps_one_ahead.load(Relaxed) && self.new.len() == 0 {
                    self.start_one(fps);
                }
                return Ok(session);
            }
        }
    }

    fn take_kept_for_trace(&self, fps: u32, progress: &Progress) -> Result<Option<Session>, RunError> {
        let mut kept = self.for_trace.take(progress)?;
        kept.take_if(|session| session.has_left() || session.fixed_fps.is_some_and(|own| own != fps));
        Ok(kept)
    }

    /// A new process for a trace. It leaves the one that is kept for the next edit, where it can.
    pub fn take_for_trace(&self, fps: u32, progress: &Progress) -> Result<Session, RunError> {
        self.take_kept_for_trace(fps, progress)?.map_or_else(|| self.take_new(fps, progress), Ok)
    }

    /// A new process for a trace that gives way to replays. It is never the one that is kept for the next edit.
    pub fn take_in_background(&self, fps: u32, progress: &Progress) -> Result<Session, RunError> {
        let spawn = || self.shared.spawner.spawn_in_background(Mode::Replay, fps, progress);
        self.take_kept_for_trace(fps, progress)?.map_or_else(spawn, Ok)
    }

    /// Starts the process for the next trace, if processes are kept ahead.
    pub fn keep_one_for_trace(&self, fps: u32) {
        if self.keeps_one_ahead.load(Relaxed) && self.for_trace.len() == 0 {
            let shared = self.shared.clone();
            self.for_trace
                .add(move || shared.spawner.spawn_in_background(Mode::Replay, fps, &shared.lifetime).ok());
        }
    }

    /// A process that has played before and may again, if there is one.
    pub fn take_used(&self, progress: &Progress) -> Result<Option<Session>, RunError> {
        while let Some(mut session) = self.used.take(progress)? {
            if !self.is_fresh() && !session.has_left() {
                return Ok(Some(session));
            }
        }
        Ok(None)
    }

    /// Keeps the used process that `work` returns, on another thread.
    pub fn keep(&self, work: impl FnOnce(&Shared) -> Option<Session> + Send + 'static) {
        let shared = self.shared.clone();
        self.used.add(move || work(&shared));
    }

    pub fn used_count(&self) -> usize {
        self.used.len()
    }
}

impl Drop for Pool {
    /// Returns once every process has ended.
    fn drop(&mut self) {
        self.shared.lifetime.cancel();
        self.new.clear();
        self.for_trace.clear();
        self.used.clear();
    }
}
