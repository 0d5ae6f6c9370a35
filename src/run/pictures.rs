//! The pictures that a game draws of a replay. They are kept apart from its run, which is copied often.

use super::Plan;
use std::sync::Arc;

/// What a game showed after one tick.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Picture {
    pub tick: usize,
    pub jpeg: Arc<[u8]>,
}

/// Is given each picture as it arrives, on the thread that plays the run.
pub(crate) type PictureSink = Arc<dyn Fn(Picture) + Send + Sync>;

/// A request for some of a run's pictures.
pub(crate) struct PictureOrder {
    /// It waits for nothing.
    pub plan: Plan,
    /// The running hash after each tick of the run that the pictures are to be of.
    pub hashes: Vec<u64>,
    /// In order.
    pub ticks: Vec<usize>,
    pub sink: PictureSink,
}

/// How far the pictures that a game has drawn are of the run that they were asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Likeness {
    Same,
    /// With a window, the game plays in another way from this tick on.
    PartsAt(usize),
}

impl PictureOrder {
    pub fn new(plan: &Plan, run: &crate::record::Run, ticks: Vec<usize>, sink: PictureSink) -> Self {
        Self { plan: plan.as_played(&run.conditions.waits), hashes: run.hashes.clone(), ticks, sink }
    }
}

impl Likeness {
    /// The first tick that has no true picture and why, as a clause, if there is one.
    pub fn fault(self, hz: u32) -> Option<(usize, String)> {
        let Self::PartsAt(tick) = self else { return None };
        Some((
            tick,
            format!("with a window the game plays differently, from {:.2} s on", tick as f64 / f64::from(hz)),
        ))
    }
}
