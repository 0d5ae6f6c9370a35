//! How well the reference tells each value, and putting back those that it does not tell.
//!
//! An uncertainty is half of a 95% interval. It comes from the slopes of the errors, or where a value has no slope,
//! from how far it can go before the cost rises.

use super::descent::{Sides, descend, slopes};
use super::model::{Estimate, Model, Range, Unknown};
use super::overlap::{AtSteps, Overlap};
use nalgebra::DMatrix;
use rayon::prelude::*;

/// A rise in cost that bounds a 95% interval: two standard errors, squared.
const WITHIN_NOISE: f64 = 4.0;
/// A rise in cost that shows a value to be needed: three standard errors, squared.
const NEEDED: f64 = 9.0;
/// Where the shapes differ, few samples count, and a rise by this share of the cost shows it too.
const NEEDED_SHARE: f64 = 0.25;
/// A value is loose if its uncertainty is over this share of its range,
const LOOSE_OF_RANGE: f64 = 0.2;
/// or over this share of itself. Near 0, a tenth of its range stands for that.
const LOOSE_OF_VALUE: f64 = 0.5;
/// A value is closely tied to others if they make it this many times less sure.
const CLOSE_TIE: f64 = 10.0;
/// How often the end of a level stretch is halved.
const BISECTIONS: usize = 6;

/// What the reference says of one value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Finding {
    /// It is within this much of the fitted value, either way.
    Within(f64),
    /// It is at least the fitted value, and may be this much more. If that is negative, it is at most the fitted value.
    Beyond(f64),
    /// It changes none of the curves, and is left alone.
    NoEffect,
    /// It changes them by less than the noise, and is left alone.
    TooFaint,
    /// This other value does the same to the curves, so it is left alone and the other is fitted.
    TiedToValue(String),
    /// A shift in time does the same, so it is left alone.
    TiedToShift,
}

/// The last word on an estimate.
pub(super) struct Settled {
    pub estimate: Estimate,
    pub overlap: Overlap,
    /// One for each knob.
    pub findings: Vec<Finding>,
    pub shift_uncertainty_sec: f64,
}

/// How uncertain one unknown is, by the slopes.
struct Spread {
    unknown: Unknown,
    /// If the other unknowns were known.
    alone: f64,
    together: f64,
    /// The other unknown that can best stand in for it.
    rival: Option<Unknown>,
}

fn spreads(model: &Model, overlap: &Overlap, estimate: &Estimate, unknowns: &[Unknown]) -> Vec<Spread> {
    let size =
        |unknown: Unknown| if let Unknown::Value(knob) = unknown { model.ranges[knob].width() } else { 1.0 };
    let columns: Vec<_> =
        unknowns.par_iter().map(|own| slopes(model, overlap, estimate, *own, Sides::Both)).collect();
    let count = unknowns.len();
    let jacobian =
        DMatrix::from_fn(overlap.error_count(), count, |row, own| columns[own][row] * size(unknowns[own]));
    // As if each were known to be within ten of its ranges, so that the matrix has an inverse.
    let information = jacobian.tr_mul(&jacobian) + DMatrix::identity(count, count) / 100.0;
    let covariance = information.clone().cholesky().map(|factors| factors.inverse());
    let covariance = covariance.unwrap_or_else(|| DMatrix::identity(count, count) * 100.0);
    let spread = |(own, unknown): (usize, &Unknown)| {
        let correlation = |other: &usize| covariance[(own, *other)].powi(2) / covariance[(*other, *other)];
        let rival =
            (0..count).filter(|other| *other != own).max_by(|a, b| correlation(a).total_cmp(&correlation(b)));
        Spread {
            unknown: *unknown,
            alone: 2.0 * size(*unknown) / information[(own, own)].sqrt(),
            together: 2.0 * size(*unknown) * covariance[(own, own)].sqrt(),
            rival: rival.map(|other| unknowns[other]),
        }
    };
    unknowns.iter().enumerate().map(spread).collect()
}

/// The uncertainty past which a value is loose.
fn loose_limit(range: &Range, value: f64) -> f64 {
    (LOOSE_OF_RANGE * range.width()).min(LOOSE_OF_VALUE * value.abs().max(0.1 * range.width()))
}

/// A number with no more digits than its uncertainty bears out, and at least three.
fn round_within(number: f64, uncertainty: f64, range: &Range) -> f64 {
    let coarsest = (uncertainty / 5.0).min(number.abs() / 100.0).max(1e-6 * range.width());
    let grain = if range.is_whole { 1.0 } else { 10f64.powf(coarsest.log10().floor()) };
    crate::study::vary::tidy((number / grain).round() * grain).clamp(range.low, range.high)
}

/// An estimate, as its loose values are dealt with one by one.
struct Settling<'a> {
    model: &'a Model<'a>,
    overlap: &'a Overlap,
    estimate: Estimate,
    /// The cost of the best estimate, before any value was put back.
    least_cost: f64,
    /// For each knob that is no longer fitted, what was found of it.
    findings: Vec<Option<Finding>>,
}

impl Settling<'_> {
    fn free_unknowns(&self) -> Vec<Unknown> {
        self.model.unknowns((0..self.findings.len()).filter(|knob| self.findings[*knob].is_none()))
    }

    fn spreads(&self) -> Vec<Spread> {
        spreads(self.model, self.overlap, &self.estimate, &self.free_unknowns())
    }

    fn is_loose(&self, knob: usize, uncertainty: f64) -> bool {
        uncertainty > loose_limit(&self.model.ranges[knob], self.estimate.values[knob])
    }

    /// Whether the other unknowns can make up for a knob's moving far.
    ///
    /// Slopes are never exact, so two values that do the same can seem a little apart. A close tie is put to the test.
    fn can_slide(&self, knob: usize, spread: &Spread) -> bool {
        let (range, value) = (&self.model.ranges[knob], self.estimate.values[knob]);
        let far = [-1.0, 1.0].map(|way| value + way * loose_limit(range, value));
        let mut within = far.into_iter().filter(|far| (range.low..=range.high).contains(far));
        self.is_loose(knob, spread.together)
            || spread.together > CLOSE_TIE * spread.alone
                && within.next().is_some_and(|far| self.holding(&[(knob, far)]).is_some())
    }

    /// Takes on the estimate of [`Self::holding`], and says whether there is one.
    fn try_holding(&mut self, held: &[(usize, f64)]) -> bool {
        self.holding(held).map(|estimate| self.estimate = estimate).is_some()
    }

    /// The estimate with some knobs held at these values and the others fitted again, if that does as well.
    fn holding(&self, held: &[(usize, f64)]) -> Option<Estimate> {
        let mut start = self.estimate.clone();
        let mut others = self.free_unknowns();
        for (knob, value) in held {
            start.values[*knob] = *value;
            others.retain(|other| *other != Unknown::Value(*knob));
        }
        let cost = |estimate: &Estimate| self.overlap.cost(self.model, estimate);
        let is_unchanged = cost(&start) == cost(&self.estimate);
        let refitted = if is_unchanged { start } else { descend(self.model, self.overlap, &start, &others) };
        let does_as_well =
            cost(&refitted) <= self.least_cost + (NEEDED_SHARE * self.least_cost).clamp(1.0, NEEDED);
        does_as_well.then_some(refitted)
    }

    /// Puts some knobs back as they were, if that does as well. Says whether it does.
    fn put_back(&mut self, knobs: &[usize]) -> bool {
        let held: Vec<_> = knobs.iter().map(|knob| (*knob, self.model.ranges[*knob].start)).collect();
        self.try_holding(&held)
    }

    /// Takes a knob as far back as it will go, where the reference bounds it on that side alone.
    fn settle_one_sided(&mut self, knob: usize) -> Finding {
        let range = &self.model.ranges[knob];
        let mut too_near = range.start.clamp(range.low, range.high);
        let far_end = if self.estimate.values[knob] > too_near { range.high } else { range.low };
        for _ in 0..BISECTIONS {
            let middle = round_within(too_near.midpoint(self.estimate.values[knob]), range.width(), range);
            if !self.try_holding(&[(knob, middle)]) {
                too_near = middle;
            }
        }
        Finding::Beyond(far_end - self.estimate.values[knob])
    }

    /// How much the cost rises with one knob at another value.
    fn rise(&self, knob: usize, value: f64) -> f64 {
        let moved = self.estimate.clone().with(Unknown::Value(knob), value);
        self.overlap.cost(self.model, &moved) - self.overlap.cost(self.model, &self.estimate)
    }

    /// How far a knob can go toward an end of its range, with the cost staying within the noise.
    fn level_until(&self, knob: usize, end: f64) -> f64 {
        if self.rise(knob, end) <= WITHIN_NOISE {
            return end;
        }
        let (mut inside, mut outside) = (self.estimate.values[knob], end);
        for _ in 0..BISECTIONS {
            let middle = inside.midpoint(outside);
            *if self.rise(knob, middle) <= WITHIN_NOISE { &mut inside } else { &mut outside } = middle;
        }
        outside
    }

    /// Deals with a knob that has no slope to speak of. It may still matter beyond a threshold.
    fn settle_level(&mut self, knob: usize) -> Finding {
        let range = &self.model.ranges[knob];
        let is_put_back = self.put_back(&[knob]);
        let now = self.estimate.values[knob].clamp(range.low, range.high);
        let ends = [range.given[0].min(now), range.given[1].max(now)];
        let [low, high] = ends.map(|end| self.level_until(knob, end));
        if !is_put_back {
            self.estimate.values[knob] = round_within(low.midpoint(high), high - low, range);
        }
        let value = self.estimate.values[knob];
        let uncertainty = (value - low).abs().max((high - value).abs());
        if !is_put_back || !self.is_loose(knob, uncertainty) {
            Finding::Within(uncertainty)
        } else if ends.iter().all(|end| self.rise(knob, *end) == 0.0) {
            Finding::NoEffect
        } else {
            Finding::TooFaint
        }
    }

    fn tied_to(&self, rival: Option<Unknown>) -> Finding {
        match rival {
            Some(Unknown::Value(other)) => {
                Finding::TiedToValue(self.model.experiment.varies[other].knob.short_name().into())
            }
            Some(Unknown::Shift) => Finding::TiedToShift,
            None => Finding::TooFaint,
        }
    }
}

/// Puts back each value that the reference does not tell, the last first, and says how sure the others are.
pub(super) fn settle(model: &Model, estimate: Estimate, overlap: &Overlap) -> Option<Settled> {
    let least_cost = overlap.cost(model, &estimate);
    let mut settling =
        Settling { model, overlap, estimate, least_cost, findings: vec![None; model.ranges.len()] };
    let mut spreads = settling.spreads();
    let level: Vec<_> =
        (0..model.ranges.len()).filter(|knob| settling.is_loose(*knob, spreads[*knob].alone)).collect();
    // Together first, since one that has wandered may be all that keeps another from going back.
    if level.len() > 1 {
        settling.put_back(&level);
    }
    for knob in level.iter().rev() {
        settling.findings[*knob] = Some(settling.settle_level(*knob));
    }
    if !level.is_empty() {
        spreads = settling.spreads();
    }
    for knob in (0..model.ranges.len()).rev() {
        let spread = spreads.iter().find(|spread| spread.unknown == Unknown::Value(knob));
        let Some(spread) = spread.filter(|spread| settling.can_slide(knob, spread)) else { continue };
        let finding = if settling.put_back(&[knob]) {
            settling.tied_to(spread.rival)
        } else if spread.together > model.ranges[knob].width() {
            settling.settle_one_sided(knob)
        } else {
            continue;
        };
        settling.findings[knob] = Some(finding);
        spreads = settling.spreads();
    }
    let Settling { mut estimate, mut findings, .. } = settling;
    let mut shift_uncertainty_sec = 0.0;
    for Spread { unknown, together, .. } in spreads {
        match unknown {
            Unknown::Value(knob) => {
                estimate.values[knob] = round_within(estimate.values[knob], together, &model.ranges[knob]);
                findings[knob] = Some(Finding::Within(together));
            }
            Unknown::Shift => shift_uncertainty_sec = together,
        }
    }
    let overlap = Overlap::at(model, &estimate, AtSteps::LeaveOut)?;
    Some(Settled {
        estimate,
        overlap,
        findings: findings.into_iter().flatten().collect(),
        shift_uncertainty_sec,
    })
}
