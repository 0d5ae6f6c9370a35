//! The game's own pictures of the run on show and of one variant, drawn in the background while they are looked at.

mod reel;

pub(crate) use reel::Frame;

use super::playback::Side;
use super::{Playback, RunSource};
use crate::job::Waker;
use crate::run::{Picture, Runner};
use reel::{Interest, Reel};
use std::sync::Arc;
use std::time::Duration;

/// What the Game view shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PictureWish {
    /// The slot of the variant that is shown too.
    pub variant: Option<usize>,
    /// The stretch that is drawn first, in seconds.
    pub chosen_sec: Option<[f64; 2]>,
}

/// The pictures of a run that has been played elsewhere.
#[derive(Default)]
pub(crate) struct DrawnPictures {
    pub pictures: Vec<Picture>,
    /// The first tick that has none, and why.
    pub failure: Option<(usize, String)>,
}

pub(crate) struct Pictures {
    /// Absent while nobody looks at them, and then none are drawn.
    pub wish: Option<PictureWish>,
    current: Reel,
    variant: Reel,
    /// The slot of the variant whose pictures those are.
    variant_slot: Option<usize>,
    /// Whether they were handed over whole, and no game draws any.
    are_given: bool,
    wake: Waker,
}

impl Pictures {
    pub(super) fn new(wake: &Waker) -> Self {
        Self {
            wish: None,
            current: Reel::new(wake),
            variant: Reel::new(wake),
            variant_slot: None,
            are_given: false,
            wake: wake.clone(),
        }
    }

    /// Drops all pictures, since the scene has another game now, or none.
    pub(super) fn forget(&mut self) {
        *self = Self::new(&self.wake);
    }

    /// Takes the pictures of a run that no game here has played.
    pub fn give(&mut self, side: Side, DrawnPictures { pictures, failure }: DrawnPictures) {
        self.are_given = true;
        let reel = if side == Side::Current { &mut self.current } else { &mut self.variant };
        for picture in pictures {
            reel.add(picture, 0);
        }
        if let Some((first_tick, cause)) = failure {
            reel.fail_from(first_tick, cause);
        }
    }

    /// The picture of a side's run at the playhead.
    pub fn frame(&self, side: Side, playback: &Playback) -> Frame<'_> {
        let reel = if side == Side::Current { &self.current } else { &self.variant };
        let is_replayed =
            |slot| playback.ghosts().any(|ghost| ghost.variant.slot == slot && ghost.variant.has_values());
        match (playback.source(), side) {
            _ if self.are_given => reel.frame(playback.tick_of(side)),
            (RunSource::Hand, _) => Frame::Missing("it is in the game's own window while you play"),
            (RunSource::Recording | RunSource::Linked, _) => {
                Frame::Missing("only a scene that is replayed has one")
            }
            (_, Side::Variant(slot)) if !is_replayed(slot) => Frame::Missing("this variant is a recording"),
            (_, Side::Variant(slot)) if self.variant_slot != Some(slot) => Frame::Awaited,
            _ if playback.failure().is_some() => Frame::Missing("the replay has failed"),
            _ => reel.frame(playback.tick_of(side)),
        }
    }

    /// Whether more are being drawn.
    pub fn is_drawing(&self) -> bool {
        self.current.is_drawing() || self.variant.is_drawing()
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        self.current.bytes() + self.variant.bytes()
    }

    /// Notes which runs are wanted now, which may make the pictures stale.
    pub(super) fn follow(&mut self, playback: &Playback) {
        if !self.are_given && playback.abilities().replays {
            let plan_of = |side| playback.settled(side).map(|(plan, _)| plan);
            self.current.follow(plan_of(Side::Current));
            // The variant's run stays as it is through an edit, and so do its pictures.
            if !playback.awaits_results() {
                self.variant.follow(self.variant_slot.and_then(|slot| plan_of(Side::Variant(slot))));
            }
        }
    }

    /// Has the pictures drawn that are wished for, while no replay needs the game. It waits this long for the first.
    pub(super) fn keep_up(
        &mut self,
        playback: &Playback,
        runner: &Arc<dyn Runner>,
        is_dragging: bool,
        wait: Duration,
    ) {
        let is_free = playback.progress().is_none()
            && !playback.is_watched()
            && playback.settled(Side::Current).is_some();
        let Some(wish) = self.wish.clone().filter(|_| is_free && runner.can_draw()) else {
            self.current.stop();
            return self.variant.stop();
        };
        if wish.variant.is_some() && self.variant_slot != wish.variant {
            self.variant_slot = wish.variant;
            self.variant = Reel::new(&self.wake);
            self.follow(playback);
        }
        if wish.variant.is_none() {
            self.variant.stop();
        }
        let sides =
            [(Some(Side::Current), &mut self.current), (wish.variant.map(Side::Variant), &mut self.variant)];
        for (side, reel) in sides.into_iter().filter_map(|(side, reel)| Some((side?, reel))) {
            let Some((_, run)) = playback.settled(side) else { continue };
            let playhead = playback.tick_of(side);
            let shift_sec = run.time_sec(playhead) - playback.run().time_sec(playback.tick());
            let chosen = wish
                .chosen_sec
                .map_or(0..0, |[from, to]| run.tick_at(from + shift_sec)..run.tick_at(to + shift_sec) + 1);
            reel.collect(playhead, Duration::ZERO);
            let was_there = matches!(reel.frame(playhead), Frame::Current(_) | Frame::Missing(_));
            if !is_dragging {
                reel.keep_drawing(
                    run,
                    &Interest { playhead, is_paused: !playback.transport.is_playing, chosen },
                    runner,
                );
            }
            if !was_there {
                reel.collect(playhead, wait);
            }
        }
    }
}
