//! From seconds to points across the screen.

use crate::record::{Run, Track};
use eframe::egui::Rangef;
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub x: Rangef,
    pub sec: [f64; 2],
}

impl Axis {
    pub fn span_sec(&self) -> f64 {
        self.sec[1] - self.sec[0]
    }

    /// Returns this axis as it applies to a run whose times are shown this much later.
    pub fn for_shift(&self, shift_sec: f64) -> Self {
        Self { x: self.x, sec: self.sec.map(|time_sec| time_sec - shift_sec) }
    }

    pub fn x_of(&self, time_sec: f64) -> f32 {
        self.x.min + ((time_sec - self.sec[0]) / self.span_sec()) as f32 * self.x.span()
    }

    pub fn sec_at(&self, x: f32) -> f64 {
        self.sec[0] + f64::from((x - self.x.min) / self.x.span()) * self.span_sec()
    }

    /// The visible ticks, in runs of about this many points across. The runs start on multiples of
    /// their length, so that a curve does not shimmer as it scrolls.
    pub fn buckets(&self, run: &Run, points: f32) -> impl Iterator<Item = Range<usize>> + use<> {
        let hz = f64::from(run.hz);
        let length =
            (self.span_sec() * hz * f64::from(points / self.x.span().max(1.0))).ceil().max(1.0) as usize;
        let length = Track::cheap_length(length);
        let first = (self.sec[0] * hz) as usize / length * length;
        let end = ((self.sec[1] * hz) as usize + 2).min(run.ticks);
        (first..end).step_by(length).map(move |start| start..(start + length).min(end))
    }

    /// Whether several ticks share each point across the screen.
    pub fn is_dense(&self, run: &Run) -> bool {
        self.span_sec() * f64::from(run.hz) > 3.5 * f64::from(self.x.span())
    }

    /// Unbroken stretches of a signal. Each bucket, `grain` points wide, gives its lowest and highest value, so there are
    /// never many more points than pixels and a one-tick spike always shows.
    pub fn curves(&self, run: &Run, track: &Track, grain: f32) -> Vec<Vec<[f64; 2]>> {
        let mut curves = vec![Vec::<[f64; 2]>::new()];
        for ticks in self.buckets(run, grain) {
            let [time_sec, last_sec] = [ticks.start, ticks.end - 1].map(|tick| run.time_sec(tick));
            let Some(curve) = curves.last_mut() else { break };
            let extremes = track.extremes(ticks);
            match extremes.map(|(low, high)| (f64::from(low), f64::from(high))) {
                Some((low, high)) if low == high => extend(curve, [time_sec, low]),
                Some((low, high)) => {
                    let is_falling = curve.last().is_some_and(|last| last[1] > low.midpoint(high));
                    let (first, last) = if is_falling { (high, low) } else { (low, high) };
                    curve.extend([[time_sec, first], [last_sec, last]]);
                }
                None if curve.is_empty() => {}
                None => curves.push(Vec::new()),
            }
        }
        curves.retain(|curve| !curve.is_empty());
        curves
    }
}

/// A level stretch needs only its ends.
fn extend(curve: &mut Vec<[f64; 2]>, point: [f64; 2]) {
    match curve.as_mut_slice() {
        [.., before, last] if before[1] == point[1] && last[1] == point[1] => *last = point,
        _ => curve.push(point),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_ticks_draw_as_few_points_and_keep_one_spike() {
        let mut run = crate::run::tests::play_built_in("carry-wall", "", 60).run().clone();
        let mut track = Track::default();
        run.ticks = 1_000_000;
        for tick in 0..run.ticks {
            track.push(if tick == 654_321 { 9.0 } else { (tick % 2) as f32 });
        }
        let spike_sec = run.time_sec(654_321);
        for sec in [[0.0, 16_667.0], [spike_sec - 700.0, spike_sec + 3.0], [spike_sec - 0.1, spike_sec + 0.1]]
        {
            let points = Axis { x: Rangef::new(0.0, 800.0), sec }.curves(&run, &track, 2.0).concat();
            assert!(points.len() <= 810, "{} points", points.len());
            assert_eq!(points.iter().filter(|point| point[1] == 9.0).count(), 1, "over {sec:?}");
        }
    }
}
