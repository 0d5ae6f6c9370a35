//! The samples that are compared with our curves, and what is left between the two.

use super::curve::Curve;
use super::model::{Estimate, Model};
use super::samples::{MIN_SAMPLES, Sample};
use crate::record::stats::mean;

/// No signal is taken to be more exact than this share of its scale.
const NOISE_FLOOR_SHARE: f64 = 0.001;

/// What becomes of the samples beside a step, such as an impact's. It lies somewhere between two of them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AtSteps {
    /// They draw the step to the first sample after it, as a game logs on the tick of the impact.
    Compare,
    /// They are left out, so that the rest of the curve can say when it was.
    LeaveOut,
}

/// What is left of one signal.
pub(super) struct Residuals {
    /// For each sample, its value less our curve's and less the `offset`.
    pub list: Vec<f64>,
    /// How far the reference's origin is from ours.
    pub offset: f64,
}

impl Residuals {
    pub fn mean_square(&self) -> f64 {
        mean(self.list.iter().map(|left| left * left))
    }

    /// The part of that which neighbours share. Noise has none, so this is a difference in shape.
    pub fn shared_square(&self) -> f64 {
        mean(self.list.windows(2).map(|two| two[0] * two[1])).max(0.0)
    }

    /// How many samples count as one, since neighbours that err alike tell no more than one does.
    fn samples_per_independent(&self) -> f64 {
        let correlation = (self.shared_square() / self.mean_square()).min(0.99);
        let count = if correlation.is_nan() { 1.0 } else { (1.0 + correlation) / (1.0 - correlation) };
        count.min(self.list.len() as f64 / 4.0).max(1.0)
    }
}

/// The samples of one pair of signals that are compared.
pub(super) struct Compared {
    /// The pair's index.
    pub pair: usize,
    pub samples: Vec<Sample>,
    has_own_origin: bool,
    /// What makes its residuals multiples of their standard error.
    weight: f64,
}

impl Compared {
    pub fn residuals(&self, curves: &[Curve], shift_sec: f64) -> Residuals {
        let curve = &curves[self.pair];
        let left = |sample: &Sample| sample.value - curve.at(sample.time_sec - shift_sec, sample.gap_sec);
        let list: Vec<_> = self.samples.iter().map(left).collect();
        let offset = if self.has_own_origin { mean(list.iter().copied()) } else { 0.0 };
        Residuals { list: list.into_iter().map(|left| left - offset).collect(), offset }
    }

    /// The variance of the reference's values.
    pub fn variance(&self) -> f64 {
        let values = || self.samples.iter().map(|sample| sample.value);
        let middle = mean(values());
        mean(values().map(|value| (value - middle).powi(2)))
    }
}

/// The samples that an estimate lays over the scene. They stay the same while it is improved, so that costs compare.
pub(super) struct Overlap {
    /// There is at least one.
    pub signals: Vec<Compared>,
    /// The shift that the steps were seen at.
    seen_shift_sec: f64,
    /// The weight of a departure from that, which is 0 unless samples at steps were left out.
    shift_weight: f64,
}

impl Overlap {
    /// The overlap at an estimate, unless that has no run or too few samples.
    pub fn at(model: &Model, estimate: &Estimate, at_steps: AtSteps) -> Option<Self> {
        Self::of(model, &model.play(&estimate.values)?.curves, estimate.shift_sec, at_steps)
    }

    pub fn of(model: &Model, curves: &[Curve], shift_sec: f64, at_steps: AtSteps) -> Option<Self> {
        let mut overlap = Self { signals: Vec::new(), seen_shift_sec: shift_sec, shift_weight: 0.0 };
        let [from_sec, to_sec] = model.matching.scene_sec;
        for (pair, (all, curve)) in model.samples.iter().zip(curves).enumerate() {
            let within =
                all.between([from_sec - 1e-6, to_sec.min(curve.end_sec()) + 1e-6].map(|sec| sec + shift_sec));
            let mut samples: Vec<_> =
                within.iter().filter(|own| curve.covers(own.time_sec - shift_sec)).copied().collect();
            let count = samples.len();
            if at_steps == AtSteps::LeaveOut {
                let reach_sec = |own: &Sample| [-0.5 * all.step_sec, own.gap_sec + 0.5 * all.step_sec];
                samples.retain(|own| {
                    !curve.has_step_within(reach_sec(own).map(|sec| own.time_sec - shift_sec + sec))
                });
            }
            if samples.len() < count {
                overlap.shift_weight = overlap.shift_weight.max(2.0 / all.step_sec);
            }
            if samples.len() >= MIN_SAMPLES {
                overlap.signals.push(Compared {
                    pair,
                    samples,
                    has_own_origin: all.has_own_origin,
                    weight: 0.0,
                });
            }
        }
        overlap.weigh(model, curves, shift_sec);
        (!overlap.signals.is_empty()).then_some(overlap)
    }

    /// Weighs each signal by how well it fits. So units do not matter, and one that cannot fit spoils no other.
    pub fn weigh(&mut self, model: &Model, curves: &[Curve], shift_sec: f64) {
        for signal in &mut self.signals {
            let left = signal.residuals(curves, shift_sec);
            let floor = (NOISE_FLOOR_SHARE * model.scales[signal.pair]).powi(2);
            signal.weight = (left.mean_square() * left.samples_per_independent() + floor).sqrt().recip();
        }
    }

    /// This overlap for one pair of signals alone.
    pub fn only(mut self, pair: usize) -> Option<Self> {
        self.signals.retain(|signal| signal.pair == pair);
        (!self.signals.is_empty()).then_some(self)
    }

    /// How many numbers [`Self::errors`] gives.
    pub fn error_count(&self) -> usize {
        self.signals.iter().map(|signal| signal.samples.len()).sum::<usize>() + 1
    }

    /// Every residual in standard errors, and last how far the shift has left the steps. Nothing if there is no run.
    pub fn errors(&self, model: &Model, estimate: &Estimate) -> Option<Vec<f64>> {
        let played = model.play(&estimate.values)?;
        let weighed = self.signals.iter().flat_map(|signal| {
            signal
                .residuals(&played.curves, estimate.shift_sec)
                .list
                .into_iter()
                .map(|left| left * signal.weight)
        });
        Some(weighed.chain([(estimate.shift_sec - self.seen_shift_sec) * self.shift_weight]).collect())
    }

    /// The sum of the squares of those errors, which is chi squared.
    pub fn cost(&self, model: &Model, estimate: &Estimate) -> f64 {
        self.errors(model, estimate)
            .map_or(f64::INFINITY, |errors| errors.iter().map(|error| error * error).sum())
    }
}

/// How much better some curves explain the reference than level lines do. Unlike a cost, it compares across shifts.
///
/// A signal counts against it only so far, or one that cannot fit would push the two apart.
pub(super) fn merit(model: &Model, curves: &[Curve], shift_sec: f64) -> f64 {
    let Some(overlap) = Overlap::of(model, curves, shift_sec, AtSteps::Compare) else { return f64::MIN };
    let of_signal = |signal: &Compared| {
        let floor = (5.0 * NOISE_FLOOR_SHARE * model.scales[signal.pair]).powi(2);
        let left = signal.residuals(curves, shift_sec).mean_square();
        signal.samples.len() as f64 * ((signal.variance() + floor) / (left + floor)).ln().max(-1.0)
    };
    overlap.signals.iter().map(of_signal).sum()
}
