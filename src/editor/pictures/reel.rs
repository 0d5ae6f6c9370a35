//! The pictures of one plan, and the work of drawing those that are missing.

use crate::job::{Job, Waker, lock};
use crate::record::Run;
use crate::run::{Likeness, Picture, PictureOrder, Plan, Runner};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// The most memory that the pictures of one reel take, stale ones included.
pub(crate) const MAX_REEL_BYTES: usize = 128 << 20;
/// How much is drawn from the playhead before anything else, where no stretch is chosen.
const FIRST_SEC: f64 = 2.0;
/// How much is drawn to each side of that afterwards, as far as there is room.
const AROUND_SEC: f64 = 10.0;
/// A drawing that is under way is let go on if it will reach the playhead within this many pictures.
const PATIENCE_PICTURES: usize = 20;

type Pictures = BTreeMap<usize, Arc<[u8]>>;

/// What the user is looking at in one run.
#[derive(Clone, Debug)]
pub(super) struct Interest {
    pub playhead: usize,
    /// Whether the playhead stands still, so that its picture is worth starting afresh for.
    pub is_paused: bool,
    /// The stretch that comes first, such as the moment. It may be empty.
    pub chosen: Range<usize>,
}

/// The picture that there is for a tick.
#[derive(Clone, Copy)]
pub(crate) enum Frame<'a> {
    Current(&'a Arc<[u8]>),
    /// It is from before the last edit.
    Stale(&'a Arc<[u8]>),
    /// It has yet to be drawn.
    Awaited,
    /// There will be none, for this reason.
    Missing(&'a str),
}

pub(super) struct Reel {
    /// Absent while the run that is wanted has yet to arrive.
    plan: Option<Plan>,
    pictures: Pictures,
    stale: Pictures,
    bytes: usize,
    /// The first tick that can have no picture, and why.
    failure: Option<(usize, String)>,
    job: Job<Likeness>,
    /// The ticks that the job has yet to draw.
    ordered: Vec<usize>,
    arrived: Arc<Mutex<Vec<Picture>>>,
    wake: Waker,
}

impl Reel {
    pub fn new(wake: &Waker) -> Self {
        Self {
            plan: None,
            pictures: Pictures::new(),
            stale: Pictures::new(),
            bytes: 0,
            failure: None,
            job: Job::new("the drawing of the game", wake),
            ordered: Vec::new(),
            arrived: Arc::default(),
            wake: wake.clone(),
        }
    }

    pub fn frame(&self, tick: usize) -> Frame<'_> {
        match (self.pictures.get(&tick), &self.failure, self.stale.get(&tick)) {
            (Some(jpeg), ..) => Frame::Current(jpeg),
            (_, Some((first, cause)), _) if tick >= *first => Frame::Missing(cause),
            (.., Some(jpeg)) => Frame::Stale(jpeg),
            _ => Frame::Awaited,
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_drawing(&self) -> bool {
        self.job.is_running()
    }

    pub fn stop(&mut self) {
        self.job.cancel();
        self.ordered.clear();
        // The old job may yet hand over a picture.
        self.arrived = Arc::default();
    }

    /// Takes on the plan that is wanted now, if its run has arrived. The pictures of another are stale.
    pub fn follow(&mut self, plan: Option<&Plan>) {
        if self.plan.as_ref() != plan {
            self.stop();
            self.stale.append(&mut self.pictures);
            self.bytes = self.stale.values().map(|jpeg| jpeg.len()).sum();
            self.failure = None;
            self.plan = plan.cloned();
        }
    }

    /// Says that there will be no pictures from a tick on.
    pub fn fail_from(&mut self, first_tick: usize, cause: String) {
        self.bytes -= self.pictures.split_off(&first_tick).values().map(|jpeg| jpeg.len()).sum::<usize>();
        self.failure = Some((first_tick, cause));
    }

    /// Adds a picture. If that takes too much room, stale ones go, and then those farthest from the playhead.
    pub fn add(&mut self, Picture { tick, jpeg }: Picture, playhead: usize) {
        self.bytes += jpeg.len();
        let replaced = [self.pictures.insert(tick, jpeg), self.stale.remove(&tick)];
        self.bytes -= replaced.iter().flatten().map(|jpeg| jpeg.len()).sum::<usize>();
        while self.bytes > MAX_REEL_BYTES {
            let from = if self.stale.is_empty() { &mut self.pictures } else { &mut self.stale };
            let ends = [from.keys().next(), from.keys().next_back()];
            let Some(farthest) =
                ends.into_iter().flatten().copied().max_by_key(|tick| tick.abs_diff(playhead))
            else {
                break;
            };
            self.bytes -= from.remove(&farthest).map_or(0, |jpeg| jpeg.len());
        }
    }

    /// The ticks to draw next, in one process: those that are missing of the most wanted stretch that lacks any.
    pub fn next_ticks(&self, run: &Run, Interest { playhead, is_paused, chosen }: &Interest) -> Vec<usize> {
        let ticks_in = |sec: f64| (sec * f64::from(run.hz)) as usize;
        // Asking for more than there is room for would draw and drop the same pictures for ever.
        let usual_bytes = self.bytes.checked_div(self.pictures.len() + self.stale.len()).unwrap_or(1).max(1);
        let reach = (MAX_REEL_BYTES / usual_bytes / 4).max(1);
        let near = playhead.saturating_sub(reach)..playhead + reach;
        let first = if chosen.contains(playhead) {
            chosen.clone()
        } else {
            *playhead..playhead + ticks_in(FIRST_SEC)
        };
        let around = ticks_in(AROUND_SEC);
        let end = self.failure.as_ref().map_or(run.ticks, |(tick, _)| *tick).min(run.ticks).min(near.end);
        let missing = |ticks: Range<usize>| {
            (ticks.start.max(near.start)..ticks.end.min(end))
                .filter(|tick| !self.pictures.contains_key(tick))
                .collect::<Vec<_>>()
        };
        let stretches = [
            // A moving playhead is gone by the time that a process has started.
            if *is_paused { *playhead..first.end } else { first.clone() },
            first.clone(),
            chosen.clone(),
            first.start.saturating_sub(around)..first.end + around,
        ];
        // Without this slack, each step of the playhead would start a process for one picture at the far edge.
        let is_close = |tick: &usize| tick.abs_diff(*playhead) <= reach / 2;
        let margin = first.start.saturating_sub(around / 2)..first.end + around / 2;
        let is_due = |tick: &usize| is_close(tick) && (margin.contains(tick) || chosen.contains(tick));
        stretches.into_iter().map(missing).find(|ticks| ticks.iter().any(is_due)).unwrap_or_default()
    }

    /// Has the missing pictures drawn, the most wanted first.
    pub fn keep_drawing(&mut self, run: &Run, interest: &Interest, runner: &Arc<dyn Runner>) {
        let is_awaited = matches!(self.frame(interest.playhead), Frame::Awaited | Frame::Stale(_));
        let comes_soon = self.ordered.iter().take(PATIENCE_PICTURES).any(|tick| *tick == interest.playhead);
        if self.is_drawing() && !(interest.is_paused && is_awaited && !comes_soon) {
            return;
        }
        let ticks = self.next_ticks(run, interest);
        let Some(plan) = self.plan.clone().filter(|_| !ticks.is_empty()) else { return };
        self.stop();
        self.ordered.clone_from(&ticks);
        let (arrived, wake, runner) = (self.arrived.clone(), self.wake.clone(), runner.clone());
        let sink = move |picture| {
            lock(&arrived).push(picture);
            wake();
        };
        let order = PictureOrder::new(&plan, run, ticks, Arc::new(sink));
        self.job.start(move |task| {
            task.send(runner.draw(&order, &task.progress).map_err(|error| error.to_string())?);
            Ok(())
        });
    }

    /// Takes in the pictures that have been drawn, waiting this long for all that were asked for.
    pub fn collect(&mut self, playhead: usize, wait: Duration) {
        let ended = self.job.result(wait);
        let arrived = std::mem::take(&mut *lock(&self.arrived));
        for picture in arrived {
            self.ordered.retain(|tick| *tick > picture.tick);
            self.add(picture, playhead);
        }
        let hz = self.plan.as_ref().map_or(1, |plan| plan.hz);
        let undrawn = self.ordered.first().map(|tick| (*tick, "the game has quit".into()));
        match ended {
            Some(Ok(likeness)) if let Some((tick, cause)) = likeness.fault(hz).or(undrawn) => {
                self.fail_from(tick, cause)
            }
            Some(Err(cause)) => self.failure = Some((0, cause)),
            Some(Ok(_)) | None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_stay_within_their_memory_and_drawing_comes_to_an_end() {
        let run = Run::of_length(36_000, 60);
        let mut reel = Reel::new(&(Arc::new(|| ()) as Waker));
        let jpeg: Arc<[u8]> = vec![0; 300_000].into();
        for (playhead, chosen) in [(1000, 940..1060), (20_000, 0..36_000), (35_999, 0..0)] {
            let interest = Interest { playhead, is_paused: true, chosen };
            let mut orders = Vec::new();
            while let ticks @ [_, ..] = &reel.next_ticks(&run, &interest)[..] {
                for tick in ticks {
                    reel.add(Picture { tick: *tick, jpeg: jpeg.clone() }, playhead);
                }
                orders.push(ticks[0]);
                assert!(orders.len() < 6 && reel.bytes() <= MAX_REEL_BYTES, "{orders:?}");
            }
            assert_eq!(orders[0], playhead);
            assert!(matches!(reel.frame(playhead), Frame::Current(_)));
            assert!(playhead != 1000 || orders[1] == 940, "the chosen stretch comes before the rest");
        }
    }

    #[test]
    fn scrubbing_among_drawn_pictures_orders_none_until_their_edge_comes_near() {
        let run = Run::of_length(36_000, 60);
        // Small pictures are bounded by time, and large ones by memory.
        for jpeg_bytes in [1000, 300_000] {
            let mut reel = Reel::new(&(Arc::new(|| ()) as Waker));
            let jpeg: Arc<[u8]> = vec![0; jpeg_bytes].into();
            let at = |playhead| Interest { playhead, is_paused: true, chosen: 0..0 };
            while let ticks @ [_, ..] = &reel.next_ticks(&run, &at(1000))[..] {
                ticks.iter().for_each(|tick| reel.add(Picture { tick: *tick, jpeg: jpeg.clone() }, 1000));
            }
            for playhead in 970..1030 {
                assert!(reel.next_ticks(&run, &at(playhead)).is_empty(), "{playhead}");
            }
            let last = *reel.pictures.keys().next_back().unwrap();
            assert_eq!(reel.next_ticks(&run, &at(last - 10))[0], last + 1);
        }
    }
}
