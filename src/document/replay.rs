//! Recomputing a run off the UI thread.

use super::Waker;
use crate::record::{Detail, MAX_RECORDING_BYTES};
use crate::run::{Plan, Simulation};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

#[derive(Default)]
struct Shared {
    /// The number of the newest request. Work on any other stops.
    newest: AtomicUsize,
    ticks_done: AtomicUsize,
}

/// Runs one plan at a time. A new request cancels the last, whose result is never handed over.
pub(super) struct Replayer {
    shared: Arc<Shared>,
    requests: Sender<(usize, Plan)>,
    results: Receiver<(usize, Simulation)>,
    /// The length of the run that is awaited.
    awaited_ticks: Option<usize>,
}

impl Replayer {
    pub fn new(wake: Waker) -> Self {
        let (requests, inbox) = channel::<(usize, Plan)>();
        let (outbox, results) = channel();
        let shared = Arc::new(Shared::default());
        let worker = shared.clone();
        std::thread::spawn(move || {
            for (number, plan) in inbox {
                if let Some(run) = compute(plan, number, &worker)
                    && outbox.send((number, run)).is_ok()
                {
                    wake();
                }
            }
        });
        Self { shared, requests, results, awaited_ticks: None }
    }

    pub fn request(&mut self, plan: Plan) {
        self.cancel();
        self.awaited_ticks = Some(plan.ticks);
        self.shared.ticks_done.store(0, Relaxed);
        // The worker ends only with this end of the channel.
        let _ = self.requests.send((self.shared.newest.load(Relaxed), plan));
    }

    pub fn cancel(&mut self) {
        self.shared.newest.fetch_add(1, Relaxed);
        self.awaited_ticks = None;
    }

    /// The result of the newest request, if it is ready by `deadline`.
    pub fn result(&mut self, deadline: Instant) -> Option<Simulation> {
        loop {
            let wait = self
                .awaited_ticks
                .map_or(Duration::ZERO, |_| deadline.saturating_duration_since(Instant::now()));
            let (number, run) = self.results.recv_timeout(wait).ok()?;
            if number == self.shared.newest.load(Relaxed) {
                self.awaited_ticks = None;
                return Some(run);
            }
        }
    }

    /// From 0 to 1, while a result is awaited.
    pub fn progress(&self) -> Option<f32> {
        self.awaited_ticks.map(|ticks| self.shared.ticks_done.load(Relaxed) as f32 / ticks.max(1) as f32)
    }
}

impl Drop for Replayer {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn compute(plan: Plan, number: usize, shared: &Shared) -> Option<Simulation> {
    let is_wanted = || shared.newest.load(Relaxed) == number;
    let mut run = is_wanted().then(|| Simulation::new(plan, Detail::Full))?;
    while !run.is_finished() && run.recording().bytes() < MAX_RECORDING_BYTES {
        if !is_wanted() {
            return None;
        }
        run.step();
        shared.ticks_done.store(run.recording().ticks, Relaxed);
    }
    Some(run)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{built_in, tests::values};

    fn plan(assignments: &str) -> Plan {
        Plan::new(Arc::new(built_in::named("carry-wall").unwrap()), values(assignments), None).unwrap()
    }

    #[test]
    fn a_finished_result_that_is_stale_is_never_handed_over() {
        let (woken, wakes) = channel();
        let mut replayer = Replayer::new(Arc::new(move || woken.send(()).unwrap()));
        replayer.request(plan("BounceSpin=5"));
        wakes.recv().unwrap();
        replayer.request(plan("BounceSpin=6"));
        replayer.request(plan("BounceSpin=7"));
        let run = replayer.result(Instant::now() + Duration::from_secs(600)).unwrap();
        assert_eq!(run.number("wobble_peak_deg"), 7.0);
        assert!(replayer.result(Instant::now()).is_none() && replayer.progress().is_none());
    }
}
