//! Finding the shift in time at which our curves have most nearly the shape of the reference's.
//!
//! Shapes are compared whatever their size, since the values may still be far off.

use super::curve::Curve;
use super::samples::{MIN_SAMPLES, Samples};
use rayon::prelude::*;

/// How many cells the shorter of the two is cut into, at most.
const CELLS: f64 = 256.0;
/// The most cells of the longer, so that a few samples are not sought in hours of ticks one at a time.
const MAX_CELLS: f64 = 2e6;
/// Differences under this share of a signal's scale do not count, or any two faint tails would match.
const FLOOR_SHARE: f64 = 0.02;
/// Another shift is worth trying if it has this share of the best one's likeness, and is this far from it.
const RIVAL_SHARE: f64 = 0.4;
pub(super) const APART_SEC: f64 = 0.4;

/// Values in cells of equal length. Cell n is centred on n times that length, and has NaN if it has no value.
struct Cells {
    first: i64,
    values: Vec<f64>,
}

impl Cells {
    fn over([from_sec, to_sec]: [f64; 2], cell_sec: f64, value_at: impl Fn(f64) -> f64) -> Self {
        let first = (from_sec / cell_sec).round() as i64;
        let values =
            (first..=(to_sec / cell_sec).round() as i64).map(|cell| value_at(cell as f64 * cell_sec));
        Self { first, values: values.collect() }
    }

    fn of_curve(curve: &Curve, [from_sec, to_sec]: [f64; 2], cell_sec: f64) -> Self {
        let count = (cell_sec / curve.tick_sec()).round().max(1.0);
        let mean_around = |time_sec: f64| {
            let offsets_sec =
                (0..count as usize).map(|part| (part as f64 - (count - 1.0) / 2.0) * cell_sec / count);
            offsets_sec.map(|offset_sec| curve.at(time_sec + offset_sec, curve.tick_sec())).sum::<f64>()
                / count
        };
        let value_at = |time_sec| if curve.covers(time_sec) { mean_around(time_sec) } else { f64::NAN };
        Self::over([from_sec, to_sec.min(curve.end_sec())], cell_sec, value_at)
    }

    fn of_samples(samples: &Samples, [from_sec, to_sec]: [f64; 2], cell_sec: f64) -> Self {
        let mean_around = |time_sec: f64| {
            let half_sec = cell_sec.max(samples.step_sec) / 2.0;
            let near = [half_sec, 3.0 * half_sec]
                .into_iter()
                .map(|sec| samples.between([time_sec - sec, time_sec + sec]));
            let near = near.into_iter().find(|near| !near.is_empty()).unwrap_or_default();
            near.iter().map(|sample| sample.value).sum::<f64>() / near.len() as f64
        };
        let [first_sec, last_sec] = samples.span_sec();
        Self::over([from_sec.max(first_sec), to_sec.min(last_sec)], cell_sec, mean_around)
    }

    fn end(&self) -> i64 {
        self.first + self.values.len() as i64
    }

    /// Its values from a cell on.
    fn from(&self, cell: i64) -> &[f64] {
        self.values.get((cell - self.first) as usize..).unwrap_or_default()
    }
}

/// How much better our cells explain theirs than a level line does, when theirs come this many cells later.
fn likeness(ours: &Cells, theirs: &Cells, shift: i64, floor: f64) -> f64 {
    let start = ours.first.max(theirs.first - shift);
    let both = ours.from(start).iter().zip(theirs.from(start + shift)).filter(|(a, b)| !(*a + *b).is_nan());
    let Some((our_base, their_base)) = both.clone().next() else { return 0.0 };
    let [mut count, mut sum_a, mut sum_b, mut sum_aa, mut sum_bb, mut sum_ab] = [0.0; 6];
    for (a, b) in both.map(|(a, b)| (a - our_base, b - their_base)) {
        count += 1.0;
        sum_a += a;
        sum_b += b;
        sum_aa += a * a;
        sum_bb += b * b;
        sum_ab += a * b;
    }
    let our_variance = (sum_aa - sum_a * sum_a / count) / count;
    let their_variance = (sum_bb - sum_b * sum_b / count) / count;
    let covariance = (sum_ab - sum_a * sum_b / count) / count;
    if count < MIN_SAMPLES as f64 || covariance <= 0.0 || our_variance < 1e-4 * floor {
        return 0.0;
    }
    let unexplained = (their_variance - covariance * covariance / our_variance).max(0.0);
    count * ((their_variance + floor) / (unexplained + floor)).ln()
}

/// A shift, and how alike the shapes are at it. 0 is not at all.
#[derive(Clone, Copy)]
pub(super) struct Alignment {
    pub shift_sec: f64,
    pub likeness: f64,
}

/// The reference, ready to have many runs aligned with it.
pub(super) struct Aligner {
    pub cell_sec: f64,
    scene_sec: [f64; 2],
    theirs: Vec<Cells>,
    floors: Vec<f64>,
}

impl Aligner {
    /// `curves` are those of any run of the scene. Only these stretches of the two are looked at.
    pub fn new(samples: &[Samples], scales: &[f64], curves: &[Curve], stretches_sec: [[f64; 2]; 2]) -> Self {
        let [scene_sec, reference_sec] = stretches_sec;
        let length = |[from, to]: [f64; 2], [first, last]: [f64; 2]| to.min(last) - from.max(first);
        let our_sec =
            curves.iter().map(|curve| length(scene_sec, [0.0, curve.end_sec()])).fold(0.0, f64::max);
        let their_sec = samples.iter().map(|own| length(reference_sec, own.span_sec())).fold(0.0, f64::max);
        let tick_sec = curves.iter().map(Curve::tick_sec).fold(0.0, f64::max);
        let cell_sec = tick_sec.max(our_sec.min(their_sec) / CELLS).max(our_sec.max(their_sec) / MAX_CELLS);
        Self {
            cell_sec,
            scene_sec,
            theirs: samples.iter().map(|own| Cells::of_samples(own, reference_sec, cell_sec)).collect(),
            floors: scales.iter().map(|scale| (FLOOR_SHARE * scale).powi(2)).collect(),
        }
    }

    /// The best shift for a run's curves, and then up to two others at which a different part of them matches.
    /// Of shifts that are as good, the smallest comes first.
    pub fn best_few(&self, curves: &[Curve]) -> Vec<Alignment> {
        let ours: Vec<_> =
            curves.iter().map(|curve| Cells::of_curve(curve, self.scene_sec, self.cell_sec)).collect();
        let pairs = || ours.iter().zip(&self.theirs);
        let least = pairs().map(|(ours, theirs)| theirs.first - ours.end()).min().unwrap_or(0);
        let most = pairs().map(|(ours, theirs)| theirs.end() - ours.first).max().unwrap_or(0);
        let try_shift = |shift: i64| {
            let each = pairs()
                .zip(&self.floors)
                .map(|((ours, theirs), floor)| likeness(ours, theirs, shift, *floor));
            // Rounding must not choose between two shifts that are as good.
            let likeness = f64::from(each.sum::<f64>() as f32);
            Alignment { shift_sec: shift as f64 * self.cell_sec, likeness }
        };
        let mut all: Vec<_> =
            (least..=most).into_par_iter().map(try_shift).filter(|own| own.likeness > 0.0).collect();
        all.sort_by(|a, b| {
            b.likeness.total_cmp(&a.likeness).then(a.shift_sec.abs().total_cmp(&b.shift_sec.abs()))
        });
        let mut best = Vec::<Alignment>::new();
        for alignment in all.iter().take_while(|own| own.likeness > RIVAL_SHARE * all[0].likeness) {
            if best.len() < 3
                && best.iter().all(|other| (other.shift_sec - alignment.shift_sec).abs() > APART_SEC)
            {
                best.push(*alignment);
            }
        }
        if best.is_empty() {
            // With nothing to go by, the two stretches start together.
            let starts = pairs().map(|(ours, theirs)| theirs.first - ours.first).min().unwrap_or(0);
            best.push(Alignment { shift_sec: starts as f64 * self.cell_sec, likeness: 0.0 });
        }
        best
    }
}

/// The shift at which a reference is most like a run, if the two are alike at all.
#[cfg(feature = "gui")]
pub(super) fn line_up(
    matching: &super::Matching,
    ours: &crate::record::Run,
    reference: &crate::record::Run,
) -> Option<f64> {
    // The window waits for this, so it looks at a few signals and at the start of a very long log.
    const MAX_PAIRS: usize = 3;
    const MAX_SEC: f64 = 900.0;
    let [from_sec, to_sec] = matching.reference_sec;
    let reference_sec = [from_sec, to_sec.min(from_sec + MAX_SEC)];
    let both = |pair| Some((Samples::of(reference, pair, reference_sec).ok()?, Curve::of(ours, &pair.ours)));
    let (samples, curves): (Vec<_>, Vec<_>) = matching.pairs.iter().filter_map(both).take(MAX_PAIRS).unzip();
    let scales: Vec<_> =
        samples.iter().zip(&curves).map(|(own, curve)| super::model::scale_of(own, curve)).collect();
    let best =
        Aligner::new(&samples, &scales, &curves, [matching.scene_sec, reference_sec]).best_few(&curves)[0];
    (best.likeness > 0.0).then_some(best.shift_sec)
}
