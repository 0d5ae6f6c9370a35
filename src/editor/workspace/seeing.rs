//! Keeping a game's lines and pictures up with the runs on show.

use super::Workspace;
use crate::editor::{Frame, Side};
use std::time::Duration;

impl Workspace {
    /// Gives the runs on show their lines and their pictures, once those runs have arrived.
    pub(super) fn trace_and_draw(&mut self, may_have_changed: bool, wait: Duration) {
        if may_have_changed {
            self.pictures.follow(&self.playback);
        }
        let Some(runner) = self.game.runner() else { return };
        let is_dragging = self.is_in_gesture && wait.is_zero();
        if !is_dragging {
            self.playback.keep_traced(&runner, wait);
        }
        self.pictures.keep_up(&self.playback, &runner, is_dragging, wait);
    }

    /// Whether each picture that is wished for at the playhead has been drawn, or is known to be missing.
    pub fn has_pictures_at_playhead(&self) -> bool {
        let Some(wish) = &self.pictures.wish else { return true };
        let mut sides = [Side::Current].into_iter().chain(wish.variant.map(Side::Variant));
        sides.all(|side| {
            matches!(self.pictures.frame(side, &self.playback), Frame::Current(_) | Frame::Missing(_))
        })
    }
}
