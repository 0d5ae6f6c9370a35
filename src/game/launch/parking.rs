//! Processes that have played a run up to its moment, and wait there for the rest.
//!
//! A game cannot be copied in mid-run, so each replay of a moment uses one up, and another is sent on its way.

use super::pool::Shared;
use super::queue::Queue;
use super::session::Parked;
use crate::game::driver::Request;
use crate::job::{Progress, lock};
use crate::run::RunError;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

/// The most processes that wait for replays, and the most memory that they take together. One always waits.
pub(super) const MAX_PARKED: usize = 4;
const MAX_PARKED_BYTES: usize = 1 << 30;
/// What a process takes beside the memory that it knows of.
const PROCESS_BYTES: usize = 100 << 20;

/// The processes that are parked for one request. Dropping it ends them.
pub(super) struct Lot {
    shared: Arc<Shared>,
    request: Arc<Request>,
    queue: Queue<Result<Parked, RunError>>,
    /// A channel for each of the latest processes, which closes once that has parked.
    on_their_way: Mutex<VecDeque<Receiver<()>>>,
    /// The memory of the last process that was taken, or 0.
    bytes_each: AtomicUsize,
    lifetime: Arc<Progress>,
}

/// How many processes of this size may wait, if no more than `most` are wanted.
fn room_for(bytes_each: usize, most: usize) -> usize {
    (MAX_PARKED_BYTES / (bytes_each + PROCESS_BYTES)).clamp(1, most)
}

impl Lot {
    /// `request` parks, and its driver has added to it.
    pub fn new(shared: Arc<Shared>, request: Request) -> Self {
        Self {
            shared,
            request: request.into(),
            queue: Queue::new(),
            on_their_way: Mutex::default(),
            bytes_each: 0.into(),
            lifetime: Arc::default(),
        }
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    fn send_one(&self) {
        let (has_parked, parking) = channel();
        let mut on_their_way = lock(&self.on_their_way);
        // One core is left for the replay that the user waits for.
        let spare_cores = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let ahead = (on_their_way.len() >= spare_cores).then(|| on_their_way.pop_front()).flatten();
        on_their_way.push_back(parking);
        let (shared, request, lifetime) = (self.shared.clone(), self.request.clone(), self.lifetime.clone());
        self.queue.add(move || {
            let _held_until_parked = has_parked;
            ahead.iter().for_each(|ahead| _ = ahead.recv());
            let start =
                || shared.spawner.spawn(request.mode, request.fps, &lifetime)?.park(&request, &lifetime);
            (!lifetime.is_cancelled()).then(start)
        });
    }

    /// Sends processes on their way until there are this many, or as many as there is memory for.
    pub fn fill(&self, most: usize) {
        for _ in self.queue.len()..room_for(self.bytes_each.load(Relaxed), most) {
            self.send_one();
        }
    }

    /// Takes the oldest process, once that has parked.
    pub fn take(&self, progress: &Progress) -> Result<Parked, RunError> {
        let mut has_sent_one = false;
        loop {
            let Some(parked) = self.queue.take(progress)? else {
                has_sent_one = true;
                self.send_one();
                continue;
            };
            let mut parked = parked?;
            if has_sent_one || !parked.has_left() {
                self.bytes_each.store(parked.bytes, Relaxed);
                return Ok(parked);
            }
        }
    }
}

impl Drop for Lot {
    fn drop(&mut self) {
        self.lifetime.cancel();
        self.queue.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parked_processes_stay_within_a_gibibyte_but_one_always_waits() {
        assert_eq!([20 << 20, 400 << 20, 4 << 30].map(|bytes| room_for(bytes, MAX_PARKED)), [4, 2, 1]);
    }
}
