//! Improving an estimate by least squares, with MPFIT's bounded Levenberg-Marquardt.

use super::model::{Estimate, Model, Unknown};
use super::overlap::Overlap;
use rayon::prelude::*;
use rmpfit::{MPConfig, MPError, MPFitter, MPMaxFev, MPPar, MPResult, MPSide};

const MAX_STEPS: usize = 20;
/// A step that lowers the cost by less than this moves no value by more than a tenth of its uncertainty.
const SMALL_GAIN: f64 = 0.02;
/// A slope is measured over this share of a value, or of its range if that is more. Signals have only seven digits.
const NUDGE_OF_VALUE: f64 = 0.005;
const NUDGE_OF_RANGE: f64 = 0.001;
const NUDGE_SEC: f64 = 2e-4;
/// Stands for each error of values that give no run, so that the descent turns back.
const UNPLAYABLE_ERROR: f64 = 1e12;

/// On which sides of an estimate a slope is measured.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sides {
    One,
    Both,
}

/// How each error changes with one unknown. The slopes are 0 where the values beside it give no run.
pub(super) fn slopes(
    model: &Model,
    overlap: &Overlap,
    at: &Estimate,
    unknown: Unknown,
    sides: Sides,
) -> Vec<f64> {
    let now = at.get(unknown);
    let (below, above) = match unknown {
        Unknown::Shift => (now - NUDGE_SEC, now + NUDGE_SEC),
        Unknown::Value(knob) => {
            let range = &model.ranges[knob];
            let nudge = (NUDGE_OF_VALUE * now.abs()).max(NUDGE_OF_RANGE * range.width());
            let nudge = if range.is_whole { nudge.ceil() } else { nudge };
            match (sides, now + nudge <= range.high) {
                (Sides::One, true) => (now, now + nudge),
                _ => ((now - nudge).max(range.low), (now + nudge).min(range.high)),
            }
        }
    };
    let errors_at = |number: f64| overlap.errors(model, &at.clone().with(unknown, number));
    match (errors_at(below), errors_at(above)) {
        (Some(low), Some(high)) if below < above => {
            low.iter().zip(high).map(|(low, high)| (high - low) / (above - below)).collect()
        }
        _ => vec![0.0; overlap.error_count()],
    }
}

/// The problem as the optimiser sees it. Each of its parameters is about 1, since its tolerances are relative.
struct Descent<'a> {
    model: &'a Model<'a>,
    overlap: &'a Overlap,
    start: &'a Estimate,
    unknowns: &'a [Unknown],
    limits: Vec<MPPar>,
    config: MPConfig,
}

impl Descent<'_> {
    /// An unknown's number at a parameter of 1, and how far it goes for each 1 more.
    fn base_and_size(&self, unknown: Unknown) -> (f64, f64) {
        match unknown {
            Unknown::Value(knob) => (self.model.ranges[knob].low, self.model.ranges[knob].width()),
            Unknown::Shift => (self.start.shift_sec, 1.0),
        }
    }

    fn estimate(&self, parameters: &[f64]) -> Estimate {
        let set = |estimate: Estimate, (unknown, parameter): (&Unknown, &f64)| {
            let (base, size) = self.base_and_size(*unknown);
            let number = base + (parameter - 1.0) * size;
            match *unknown {
                Unknown::Value(knob) => {
                    estimate.with(*unknown, number.clamp(base, self.model.ranges[knob].high))
                }
                Unknown::Shift => estimate.with(*unknown, number),
            }
        };
        self.unknowns.iter().zip(parameters).fold(self.start.clone(), set)
    }
}

impl MPFitter for Descent<'_> {
    fn eval(&mut self, parameters: &[f64], errors: &mut [f64]) -> MPResult<()> {
        if parameters.iter().any(|parameter| !parameter.is_finite()) {
            return Err(MPError::Nan);
        }
        match self.overlap.errors(self.model, &self.estimate(parameters)) {
            Some(found) => errors.copy_from_slice(&found),
            None => errors.fill(UNPLAYABLE_ERROR),
        }
        Ok(())
    }

    /// Our own slopes, so that their runs are played side by side.
    fn jacobian(
        &mut self,
        parameters: &[f64],
        errors: &mut [f64],
        columns: &mut [Option<Vec<f64>>],
    ) -> MPResult<()> {
        self.eval(parameters, errors)?;
        let estimate = self.estimate(parameters);
        columns.par_iter_mut().zip(self.unknowns).for_each(|(column, unknown)| {
            let size = self.base_and_size(*unknown).1;
            let slopes = slopes(self.model, self.overlap, &estimate, *unknown, Sides::One);
            *column = Some(slopes.into_iter().map(|slope| slope * size).collect());
        });
        Ok(())
    }

    fn number_of_points(&self) -> usize {
        self.overlap.error_count()
    }

    fn config(&self) -> &MPConfig {
        &self.config
    }

    fn parameters(&self) -> &[MPPar] {
        &self.limits
    }
}

/// The estimate of least cost near `start`, with only these unknowns moved, and each within its range.
pub(super) fn descend(model: &Model, overlap: &Overlap, start: &Estimate, unknowns: &[Unknown]) -> Estimate {
    if unknowns.is_empty() {
        return start.clone();
    }
    let limit = |unknown: &Unknown| {
        let is_value = *unknown != Unknown::Shift;
        let limit_up = match *unknown {
            Unknown::Value(knob) => {
                1.0 + (model.ranges[knob].high - model.ranges[knob].low) / model.ranges[knob].width()
            }
            Unknown::Shift => 2.0,
        };
        MPPar {
            limited_low: is_value,
            limited_up: is_value,
            limit_low: 1.0,
            limit_up,
            side: MPSide::User,
            ..MPPar::new()
        }
    };
    let ftol = (SMALL_GAIN / overlap.cost(model, start)).clamp(1e-5, 1e-2);
    let max_fev = MPMaxFev::Limited(3 * MAX_STEPS);
    let config =
        MPConfig { ftol, xtol: 1e-6, step_factor: 1.0, max_iter: MAX_STEPS, max_fev, ..MPConfig::new() };
    let mut descent =
        Descent { model, overlap, start, unknowns, limits: unknowns.iter().map(limit).collect(), config };
    let parameter = |(unknown, limits): (&Unknown, &MPPar)| {
        let (base, size) = descent.base_and_size(*unknown);
        (1.0 + (start.get(*unknown) - base) / size).clamp(limits.limit_low, limits.limit_up)
    };
    let first: Vec<_> = unknowns.iter().zip(&descent.limits).map(parameter).collect();
    let mut parameters = first.clone();
    // It fails where there are fewer samples than unknowns.
    let has_descended =
        descent.mpfit(&mut parameters).is_ok() && parameters.iter().all(|own| own.is_finite());
    descent.estimate(if has_descended { &parameters } else { &first })
}
