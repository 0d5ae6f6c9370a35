//! Sharing the timeline's height among its lanes.

use super::lanes::{Content, Lane};
use super::{BAND_HEIGHT, Timeline, band, pairs};
use crate::gui::request::Cx;
use crate::record::Prominence;

const FEATURED_BAND_HEIGHT: f32 = 30.0;
/// A featured plot takes up to this much before any other gets some.
const FEATURED_PLOT_HEIGHT: f32 = 150.0;
const MAX_PLOT_HEIGHT: f32 = 260.0;

impl Timeline {
    /// The height of each lane that is `shown`, where there is `room`. Those that do not fit are scrolled to.
    pub(super) fn heights(&self, cx: &Cx, shown: &[&Lane], pair_count: usize, room: f32) -> Vec<f32> {
        let ghosts_height =
            band::GHOST_HEIGHT * cx.workspace.playback.ghosts().count().saturating_sub(1) as f32;
        let least = if cx.focus.is_picture { 38.0 } else { 54.0 };
        let is_featured = |lane: &Lane| lane.prominence == Prominence::Featured;
        let mut left = room;
        let mut own_height = |lane: &&Lane| {
            let chosen = self.chosen_height(lane);
            let height = match lane.content {
                Content::Pairs => BAND_HEIGHT + pair_count as f32 * pairs::HEIGHT,
                _ if self.maximised.is_some() => room.max(BAND_HEIGHT),
                Content::Plot { .. } if is_featured(lane) => {
                    chosen.unwrap_or(left.clamp(least, FEATURED_PLOT_HEIGHT))
                }
                Content::Plot { .. } => chosen?,
                Content::Band(_) if is_featured(lane) => {
                    chosen.unwrap_or(FEATURED_BAND_HEIGHT + ghosts_height)
                }
                Content::Band(_) => chosen.unwrap_or(BAND_HEIGHT + ghosts_height),
                Content::Input(_) => chosen.unwrap_or(BAND_HEIGHT),
            };
            left -= height;
            Some(height.floor())
        };
        let own: Vec<_> = shown.iter().map(&mut own_height).collect();
        let sharing = own.iter().filter(|height| height.is_none()).count().max(1);
        let shared = (left / sharing as f32).clamp(least, MAX_PLOT_HEIGHT).floor();
        own.into_iter().map(|height| height.unwrap_or(shared)).collect()
    }
}
