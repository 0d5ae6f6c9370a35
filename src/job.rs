//! Work on another thread: the newest request wins, and a panic becomes an error.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

/// Asks the editor for a frame. It is called from another thread when there is something new.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// A wait that is as good as endless, for a test or a picture that needs the result.
pub(crate) const UNTIL_DONE: Duration = Duration::from_secs(600);

/// Locks a mutex whose data is whole between any two statements, so that a panic elsewhere does not matter.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How far some work has got, and the way to stop it.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    done: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// How many steps are done, such as ticks or runs.
    pub fn done(&self) -> usize {
        self.done.load(Relaxed)
    }

    pub fn add_step(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

/// The working thread's end of a job.
pub(crate) struct Task<T> {
    pub progress: Arc<Progress>,
    results: Sender<Result<T, String>>,
    wake: Waker,
}

impl<T> Task<T> {
    /// Hands over a result. Work may have any number of them.
    pub fn send(&self, result: T) {
        self.send_quietly(result);
        (self.wake)();
    }

    /// As [`Self::send`], for a result that can wait for the next frame.
    pub fn send_quietly(&self, result: T) {
        // Nobody listens once a newer request has taken this one's place.
        let _ = self.results.send(Ok(result));
    }

    /// Waits, and returns whether the work is still wanted. Cancelling ends the wait.
    pub fn sleep(&self, duration: Duration) -> bool {
        let start = std::time::Instant::now();
        while let Some(rest) = duration.checked_sub(start.elapsed()).filter(|_| !self.progress.is_cancelled())
        {
            std::thread::park_timeout(rest);
        }
        !self.progress.is_cancelled()
    }
}

/// Background work of which only the newest request counts.
///
/// A request starts once the one before it has stopped, so two never overlap. Dropping the job
/// cancels its work.
pub(crate) struct Job<T> {
    /// What it does, for the error if it panics: "the replay".
    name: &'static str,
    wake: Waker,
    progress: Arc<Progress>,
    /// Present until the newest request has ended and all its results have been taken.
    results: Option<Receiver<Result<T, String>>>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn new(name: &'static str, wake: &Waker) -> Self {
        Self { name, wake: wake.clone(), progress: Arc::default(), results: None, thread: None }
    }

    /// Cancels the last request and starts this one. An error that it returns is its last result.
    pub fn start(&mut self, work: impl FnOnce(&Task<T>) -> Result<(), String> + Send + 'static) {
        self.cancel();
        let (sender, results) = channel();
        (self.progress, self.results) = (Arc::default(), Some(results));
        let task = Task { progress: self.progress.clone(), results: sender, wake: self.wake.clone() };
        let (name, earlier) = (self.name, self.thread.take());
        self.thread = Some(std::thread::spawn(move || {
            earlier.into_iter().for_each(|thread| _ = thread.join());
            if !task.progress.is_cancelled() {
                let ended = catch_unwind(AssertUnwindSafe(|| work(&task)));
                if let Err(cause) = ended.unwrap_or_else(|panic| Err(describe_panic(name, &*panic))) {
                    let _ = task.results.send(Err(cause));
                }
            }
            let Task { results, wake, .. } = task;
            drop(results);
            wake();
        }));
    }

    /// The next result of the newest request, if there is one within `wait`.
    pub fn next(&mut self, wait: Duration) -> Option<Result<T, String>> {
        let received = self.results.as_ref()?.recv_timeout(wait);
        self.results.take_if(|_| matches!(received, Err(RecvTimeoutError::Disconnected)));
        received.ok()
    }

    /// As [`Self::next`], for work that has only one result.
    pub fn result(&mut self, wait: Duration) -> Option<Result<T, String>> {
        self.next(wait).inspect(|_| self.results = None)
    }
}

impl<T> Job<T> {
    /// How far the newest request has got, while a result may still come of it.
    pub fn progress(&self) -> Option<&Progress> {
        self.results.as_ref().map(|_| &*self.progress)
    }

    pub fn is_running(&self) -> bool {
        self.results.is_some()
    }

    /// Asks the work to stop. What it has sent so far can still be taken.
    pub fn stop(&self) {
        self.progress.cancel();
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }

    /// Stops the work, and drops its results.
    pub fn cancel(&mut self) {
        self.stop();
        self.results = None;
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop();
    }
}

/// What a panic said, in one line.
pub(crate) fn panic_message(panic: &(dyn std::any::Any + Send)) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
    crate::text::one_line(message.unwrap_or("no reason was given"))
}

fn describe_panic(name: &str, panic: &(dyn std::any::Any + Send)) -> String {
    format!("A bug in Feelbench stopped {name}: {}", panic_message(panic))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job() -> Job<u32> {
        Job::new("the test", &(Arc::new(|| ()) as Waker))
    }

    #[test]
    fn a_finished_result_that_is_stale_is_never_handed_over() {
        let (mut job, (sent, has_sent)) = (job(), channel());
        job.start(move |task| {
            task.send(1);
            sent.send(()).map_err(|error| error.to_string())
        });
        has_sent.recv().unwrap();
        for number in [2, 3] {
            job.start(move |task| {
                task.send(number);
                Ok(())
            });
        }
        assert_eq!([job.next(UNTIL_DONE), job.next(UNTIL_DONE)], [Some(Ok(3)), None]);
        assert!(!job.is_running());
    }

    #[test]
    fn a_panic_is_an_error_and_the_next_request_still_runs() {
        let mut job = job();
        job.start(|_| panic!("index {} is out of bounds", 7));
        let error = "A bug in Feelbench stopped the test: index 7 is out of bounds";
        assert_eq!(job.result(UNTIL_DONE), Some(Err(error.into())));
        assert!(job.progress().is_none());
        job.start(|_| Err("it ran".into()));
        assert_eq!(job.result(UNTIL_DONE), Some(Err("it ran".into())));
    }

    #[test]
    fn stopping_ends_a_sleep_and_keeps_what_was_sent() {
        let mut job = job();
        job.start(|task| {
            task.send(1);
            task.send(u32::from(task.sleep(2 * UNTIL_DONE)));
            Ok(())
        });
        assert_eq!(job.next(UNTIL_DONE), Some(Ok(1)));
        job.stop();
        assert_eq!(job.next(UNTIL_DONE), Some(Ok(0)));
    }
}
