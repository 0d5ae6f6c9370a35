//! The stretches in which a scene does one thing, such as one jump. Another game seldom has the same input all through.

use super::curve::Curve;
use crate::record::stats::range_of;

/// A signal rests while it stays within this share of its range for this long.
const REST_SHARE: f64 = 0.005;
const REST_SEC: f64 = 0.1;
/// A signal is back where it started if it is within this share of its range.
const BACK_SHARE: f64 = 0.02;
/// How much of the rest on either side belongs to an episode.
pub(super) const MARGIN_SEC: f64 = 0.15;

/// The stretches in which a curve moves, each from one rest to the next.
pub(super) fn episodes_sec(curve: &Curve) -> Vec<[f64; 2]> {
    let values = curve.tick_values();
    let rest_ticks = (REST_SEC / curve.tick_sec()).ceil() as usize;
    let is_rest = |window: &[f64]| range_of(window.iter().copied()) <= REST_SHARE * curve.range;
    let rests: Vec<_> = values.windows(rest_ticks + 1).map(is_rest).collect();
    let mut episodes = Vec::<[usize; 2]>::new();
    let mut start = 0;
    for run in rests.chunk_by(|a, b| a == b) {
        let end = start + run.len();
        // The top of a slow swing passes for a rest, but only for a moment.
        match episodes.last_mut() {
            _ if run[0] || start == 0 => {}
            Some([_, last]) if start - *last < rest_ticks => *last = end,
            _ => episodes.push([start + rest_ticks, end]),
        }
        start = end;
    }
    let in_seconds = |[first, last]: [usize; 2]| {
        // After a landing on a ledge, the rest says where the ledge is and nothing of the jump.
        let is_back =
            values.get(last).is_some_and(|end| (end - values[first - 1]).abs() <= BACK_SHARE * curve.range);
        let end_sec = last as f64 * curve.tick_sec() + if is_back { MARGIN_SEC } else { -curve.tick_sec() };
        [(first as f64 * curve.tick_sec() - MARGIN_SEC).max(0.0), end_sec]
    };
    episodes.into_iter().map(in_seconds).collect()
}
