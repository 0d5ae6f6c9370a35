//! What a fit has found, and the words for it.

use super::certainty::{Finding, Settled};
use super::model::{Estimate, Model};
use super::overlap::Overlap;
use crate::cvar::{Kind, Value};
use crate::record::stats::{mean, range_of};
use crate::record::{Provenance, SignalPair};
use crate::study::Knob;
use crate::text::rounded;

/// A fit is poor if what is left, noise aside, is over this share of how much the reference varies.
const POOR_MISFIT: f64 = 0.07;
/// The same for a curve that was drawn by hand.
const POOR_MISFIT_OF_DRAWING: f64 = 0.25;
/// A fit explains nothing if what is left of every signal is over this share of its variance.
const UNEXPLAINED_SHARE: f64 = 0.8;
/// Or if, where it is compared, the reference moves by less than this share of what a knock or a jump does.
const LEAST_MOVED_SHARE: f64 = 0.1;
/// A shift that is less sure than this has not been found.
const MOST_SHIFT_UNCERTAINTY_SEC: f64 = 1.0;

/// How one pair of signals came out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SignalFit {
    pub pair: SignalPair,
    /// Our signal's, which all of its numbers are in.
    pub unit: String,
    /// How far the reference's origin is from ours. It has been taken off the reference's values.
    pub offset: f64,
    /// For each sample that was compared: the scene's time, the reference's value, and ours.
    pub points: Vec<[f64; 3]>,
    /// The root mean square of what is left.
    pub rms: f64,
    /// The part of that which is no noise, as a share of the reference's standard deviation.
    pub misfit: f64,
    pub is_poor: bool,
    /// Whether the reference moves where it is compared, and our curve accounts for some of that.
    explains: bool,
}

impl SignalFit {
    pub(super) fn all(model: &Model, estimate: &Estimate, overlap: &Overlap) -> Option<Vec<Self>> {
        let played = model.play(&estimate.values)?;
        let most_misfit =
            if model.provenance == Provenance::Drawn { POOR_MISFIT_OF_DRAWING } else { POOR_MISFIT };
        let mut fits = Vec::new();
        for signal in &overlap.signals {
            let left = signal.residuals(&played.curves, estimate.shift_sec);
            let variance = signal.variance().max((0.01 * model.scales[signal.pair]).powi(2));
            // Noise alone gives neighbours this much in common, now and then.
            let by_chance = 3.0 * left.mean_square() / (left.list.len() as f64).sqrt();
            let misfit = (left.shared_square() / variance).sqrt();
            // Any two level stretches agree, so the part that is compared must move.
            let moved = range_of(signal.samples.iter().map(|sample| sample.value));
            let explains = moved > LEAST_MOVED_SHARE * model.event_sizes[signal.pair]
                && left.mean_square() < UNEXPLAINED_SHARE * variance;
            let points = signal.samples.iter().zip(&left.list).map(|(sample, residual)| {
                let theirs = sample.value - left.offset;
                [sample.time_sec - estimate.shift_sec, theirs, theirs - residual]
            });
            fits.push(Self {
                pair: model.matching.pairs[signal.pair].clone(),
                unit: played.units[signal.pair].clone(),
                offset: left.offset,
                points: points.collect(),
                rms: left.mean_square().sqrt(),
                misfit,
                explains,
                is_poor: misfit > most_misfit
                    && left.shared_square() > by_chance.min(0.7 * left.mean_square()),
            });
        }
        let explains_any = fits.iter().any(|fit| fit.explains);
        for fit in &mut fits {
            fit.is_poor |= !explains_any;
        }
        Some(fits)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FittedValue {
    /// Its default is the value as it was.
    pub knob: Knob,
    pub value: Value,
    pub finding: Finding,
    /// Whether it has stopped at an end of its range that could be moved.
    pub is_at_range_end: bool,
}

impl FittedValue {
    /// Half of its 95% interval, unless the reference does not tell it.
    pub fn uncertainty(&self) -> Option<f64> {
        match self.finding {
            Finding::Within(reach) | Finding::Beyond(reach) => Some(reach.abs()),
            _ => None,
        }
    }

    /// Its uncertainty to two digits, such as `± 0.12`, or else that it is left alone.
    pub fn uncertainty_text(&self) -> String {
        match self.finding {
            Finding::Within(uncertainty) => format!("± {}", two_digits(uncertainty)),
            Finding::Beyond(reach) => if reach < 0.0 { "or less" } else { "or more" }.into(),
            _ => "left alone".into(),
        }
    }

    /// Where the reference bounds it on one side alone: whether it may be greater or less.
    pub fn open_side(&self) -> Option<std::cmp::Ordering> {
        if let Finding::Beyond(reach) = self.finding { Some(reach.total_cmp(&0.0)) } else { None }
    }

    fn remark(&self, is_fit_poor: bool) -> Option<String> {
        let name = self.knob.short_name();
        let cause = match &self.finding {
            Finding::Within(_) if self.is_at_range_end => {
                return Some(format!(
                    "{name} has stopped at the end of its range; a wider one may fit better."
                ));
            }
            Finding::Within(_) => return None,
            Finding::Beyond(reach) => {
                let side = if *reach < 0.0 { "most" } else { "least" };
                return Some(format!("These curves tell only that {name} is at {side} {}.", self.value));
            }
            Finding::NoEffect => "it changes none of these curves".into(),
            _ if is_fit_poor => "the fit is too poor to tell it".into(),
            Finding::TooFaint => "these curves hardly change with it".into(),
            Finding::TiedToValue(other) => {
                format!("{other} does the same to these curves, and is right only if {name} is")
            }
            Finding::TiedToShift => "a shift in time does the same to these curves".into(),
        };
        Some(format!("{name} is left alone: {cause}."))
    }
}

fn two_digits(number: f64) -> String {
    rounded(number, (1.0 - number.log10().floor()).clamp(0.0, 6.0) as usize)
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fit {
    pub values: Vec<FittedValue>,
    /// How much later things happen in the reference than in the scene.
    pub shift_sec: f64,
    /// Half of its 95% interval, unless the curves do not tell it.
    pub shift_uncertainty_sec: Option<f64>,
    /// There is at least one.
    pub signals: Vec<SignalFit>,
    /// The scene's checks that fail with the fitted values.
    pub failures: Vec<String>,
    /// Whether it is of one episode alone, since the whole stretch fits poorly.
    pub is_partial: bool,
    /// The reference's signals whose signs were turned, since they fit so and not otherwise.
    pub(super) turned: Vec<String>,
    /// Our signals that were left out, since they differ and no varied value changes them.
    pub(super) left_out: Vec<String>,
    /// Our signals that had no values beside the reference's.
    uncompared: Vec<String>,
    provenance: Provenance,
}

impl Fit {
    pub(super) fn new(model: &Model, settled: Settled) -> Option<Self> {
        let Settled { estimate, overlap, findings, shift_uncertainty_sec } = settled;
        let value = |(index, finding): (usize, Finding)| {
            let (range, number) = (&model.ranges[index], estimate.values[index]);
            let knob = model.experiment.varies[index].knob.clone();
            let is_within_limits = match &knob.declaration.kind {
                Kind::Float(bounds) | Kind::Int(bounds) => {
                    *bounds.limits.start() < number && number < *bounds.limits.end()
                }
                _ => false,
            };
            let is_at_range_end = is_within_limits && (number == range.low || number == range.high);
            FittedValue { knob, value: range.value(number), finding, is_at_range_end }
        };
        let is_left_out =
            |(index, _): &(usize, _)| overlap.signals.iter().all(|signal| signal.pair != *index);
        let uncompared = model.matching.pairs.iter().enumerate().filter(is_left_out);
        Some(Self {
            values: findings.into_iter().enumerate().map(value).collect(),
            shift_sec: (estimate.shift_sec * 1e5).round() / 1e5 + 0.0,
            shift_uncertainty_sec: Some(shift_uncertainty_sec)
                .filter(|sec| *sec < MOST_SHIFT_UNCERTAINTY_SEC),
            signals: SignalFit::all(model, &estimate, &overlap)?,
            failures: model.play(&estimate.values)?.failures.clone(),
            is_partial: false,
            turned: Vec::new(),
            left_out: Vec::new(),
            uncompared: uncompared.map(|(_, pair)| pair.ours.clone()).collect(),
            provenance: model.provenance,
        })
    }

    pub fn is_poor(&self) -> bool {
        self.poor_pairs().next().is_some()
    }

    pub(super) fn poor_pairs(&self) -> impl Iterator<Item = &SignalPair> {
        self.signals.iter().filter(|signal| signal.is_poor).map(|signal| &signal.pair)
    }

    /// The root mean square of what is left, over every signal in its own unit.
    pub fn rms(&self) -> f64 {
        mean(self.signals.iter().map(|signal| signal.rms.powi(2))).sqrt()
    }

    /// The worst of its signals' misfits.
    pub(super) fn misfit(&self) -> f64 {
        self.signals.iter().map(|signal| signal.misfit).fold(0.0, f64::max)
    }

    /// Every value, fitted or left alone.
    pub(super) fn numbers(&self) -> Vec<f64> {
        self.values.iter().filter_map(|fitted| fitted.value.number()).collect()
    }

    /// The knobs that the reference tells, with their values.
    pub fn settings(&self) -> Vec<(Knob, Value)> {
        let told = self.values.iter().filter(|fitted| fitted.uncertainty().is_some());
        told.map(|fitted| (fitted.knob.clone(), fitted.value.clone())).collect()
    }

    /// The stretch of the scene that was compared.
    pub fn scene_sec(&self) -> [f64; 2] {
        let times_sec = self.signals.iter().flat_map(|signal| &signal.points).map(|[time_sec, ..]| *time_sec);
        [times_sec.clone().fold(f64::MAX, f64::min).max(0.0), times_sec.fold(0.0, f64::max)]
    }

    /// Whether it is good or poor, and what that means.
    pub fn verdict(&self) -> String {
        let names = |is_poor: bool| {
            let signals = self.signals.iter().filter(|signal| signal.is_poor == is_poor);
            signals.map(|signal| &*signal.pair.ours).collect::<Vec<_>>().join(", ")
        };
        let [poor, good] = [names(true), names(false)];
        let [from, to] = self.scene_sec().map(|sec| rounded(sec, 2));
        let within = if self.is_partial { format!(" from {from} to {to} s") } else { String::new() };
        let good_part =
            if good.is_empty() { String::new() } else { format!(", and good for {good}{within}") };
        match (self.is_poor(), self.provenance) {
            (true, Provenance::Drawn) => {
                format!(
                    "The best fit is poor: these values cannot give {poor} the shape that you drew. Vary others too."
                )
            }
            (true, _) if self.signals.iter().all(|signal| !signal.explains) => format!(
                "The best fit is poor: no stretch of the reference moves as {poor} does in the scene. \
                 Its rules are not the scene's, unless it has another unit, or another signal or stretch is meant."
            ),
            (true, _) => format!(
                "The best fit is poor for {poor}{good_part}. The reference's rules are not the scene's, \
                 unless another value must vary too, the units differ, or the input differs in this stretch."
            ),
            _ if self.is_partial => format!(
                "The fit is good{within} of the scene. The rest does not match, as happens where the input differs."
            ),
            _ if self.settings().is_empty() => "The curves agree, but they tell none of these values.".into(),
            _ => "The fit is good.".into(),
        }
    }

    /// A sentence for each thing that must be known of it: what was left alone or out, and what fails.
    pub fn remarks(&self) -> Vec<String> {
        let of_values = self.values.iter().filter_map(|fitted| fitted.remark(self.is_poor()));
        let of_signals =
            self.uncompared.iter().map(|name| format!("{name} has no values here, and was not compared."));
        let of_checks = (!self.failures.is_empty())
            .then(|| format!("With these values the scene's checks fail: {}.", self.failures.join("; ")));
        let of_signs =
            self.turned.iter().map(|name| format!("{name} counts the other way, so its sign is turned."));
        let of_idle = self
            .left_out
            .iter()
            .map(|name| format!("{name} is left out: it differs, and none of these values changes it."));
        of_values.chain(of_idle).chain(of_signs).chain(of_signals).chain(of_checks).collect()
    }

    /// Where the two were laid over one another, in a sentence.
    pub fn placing(&self) -> String {
        let [from, to] = self.scene_sec().map(|sec| rounded(sec, 2));
        let way = if self.shift_sec < 0.0 { "earlier" } else { "later" };
        let shift = match self.shift_uncertainty_sec {
            None => {
                return format!("Compared from {from} to {to} s. The curves do not tell the shift in time.");
            }
            Some(0.0) if self.shift_sec == 0.0 => return format!("Compared from {from} to {to} s."),
            Some(0.0) => rounded(self.shift_sec.abs(), 4),
            Some(uncertainty) => {
                format!("{} ± {}", rounded(self.shift_sec.abs(), 4), two_digits(uncertainty.max(1e-4)))
            }
        };
        format!("Compared from {from} to {to} s of the scene. The reference is {way} by {shift} s.")
    }
}
