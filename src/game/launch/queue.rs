//! Things that other threads make ready, taken in the order in which they were asked for.

use crate::job::{Progress, lock};
use crate::run::RunError;
use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

/// How often a wait looks at whether it is still wanted.
const LOOK_EVERY: Duration = Duration::from_millis(5);

/// What other threads are making ready or have made so, oldest first. One that gives up sends nothing.
pub(super) struct Queue<T>(Mutex<VecDeque<Receiver<T>>>);

impl<T: Send + 'static> Queue<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn add(&self, work: impl FnOnce() -> Option<T> + Send + 'static) {
        let (sender, receiver) = channel();
        lock(&self.0).push_back(receiver);
        std::thread::spawn(move || work().map(|made| _ = sender.send(made)));
    }

    /// Waits for the oldest, unless there is none. Cancelling the wait leaves it in the queue.
    pub fn take(&self, progress: &Progress) -> Result<Option<T>, RunError> {
        loop {
            let Some(oldest) = lock(&self.0).pop_front() else { return Ok(None) };
            loop {
                match oldest.recv_timeout(LOOK_EVERY) {
                    Ok(made) => return Ok(Some(made)),
                    Err(RecvTimeoutError::Disconnected) => break,
                    Err(RecvTimeoutError::Timeout) if progress.is_cancelled() => {
                        lock(&self.0).push_front(oldest);
                        return Err(RunError::Cancelled);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                }
            }
        }
    }

    pub fn len(&self) -> usize {
        lock(&self.0).len()
    }

    /// Drops everything, once it has been made.
    pub fn clear(&self) {
        let receivers = std::mem::take(&mut *lock(&self.0));
        for receiver in receivers {
            let _ = receiver.recv();
        }
    }
}
