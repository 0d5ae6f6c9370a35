//! Looking for the best estimate: from the values as they are, and from the most promising others.

use super::align::{APART_SEC, Aligner, Alignment};
use super::descent::descend;
use super::model::{Estimate, Model};
use super::overlap::{AtSteps, Overlap, merit};
use super::report::SignalFit;
use super::{Shift, WHOLE_SEC};
use rayon::prelude::*;

/// How often the overlap and its weights are worked out afresh while an estimate improves.
const ROUNDS: usize = 3;
const POLISHING_ROUNDS: usize = 6;
/// Another start's estimate is taken only if its merit is higher by this, which chance would not give.
const CLEARLY_BETTER: f64 = 12.0;
/// Two merits are alike if the lower is over this share of the higher.
const ALIKE_SHARE: f64 = 0.8;
/// Past this length, the other starts are sought only around the place that suits the first.
const LONG_REFERENCE_SEC: f64 = 90.0;

/// How widely the best estimate is sought.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// From the values as they are, at the one shift that suits them best.
    Near,
    /// From a few others too, as slow runs allow.
    Wide,
    Everywhere,
}

impl Reach {
    /// How many other values are tried for each knob, and how many of them are improved.
    fn effort(self) -> (usize, usize) {
        match self {
            Self::Near => (0, 0),
            Self::Wide => (6, 2),
            Self::Everywhere => (32, 4),
        }
    }
}

pub(super) fn run_count(knobs: usize, reach: Reach) -> usize {
    let (tried, improved) = reach.effort();
    (knobs + 1) * (tried + 12 * (improved + 2))
}

/// Some values at their best shift, before they are improved.
struct Start {
    estimate: Estimate,
    /// How alike the shapes are, whatever their size.
    likeness: f64,
    merit: f64,
}

/// Some values at each shift that is worth trying, the best first. None if they give no run.
fn starts_at(model: &Model, aligner: &Aligner, values: &[f64]) -> Vec<Start> {
    let Some(played) = model.play(values) else { return Vec::new() };
    let alignments = match model.matching.shift {
        Shift::Sec(shift_sec) => vec![Alignment { shift_sec, likeness: 0.0 }],
        Shift::Unknown => aligner.best_few(&played.curves),
    };
    let start = |Alignment { shift_sec, likeness }| Start {
        estimate: Estimate { values: values.into(), shift_sec },
        likeness,
        merit: merit(model, &played.curves, shift_sec),
    };
    alignments.into_iter().map(start).collect()
}

/// The best of some estimates once they are improved, or the `best` so far unless one is clearly better.
fn improve_all(
    model: &Model,
    starts: Vec<Estimate>,
    cell_sec: f64,
    best: Option<(Estimate, f64)>,
) -> Option<(Estimate, f64)> {
    let improved: Vec<_> =
        starts.into_par_iter().filter_map(|start| improve(model, start, cell_sec)).collect();
    best.into_iter()
        .chain(improved)
        .reduce(|best, other| if is_better(model, &other, &best) { other } else { best })
}

/// Whether an estimate is better than the best so far, each with its merit.
fn is_better(
    model: &Model,
    (other, other_merit): &(Estimate, f64),
    (best, best_merit): &(Estimate, f64),
) -> bool {
    // Between two that match alike, the smaller change wins if they are at other places or one has left its sliders.
    // A tap of a far stronger jump looks like a held one, and a slow log cannot tell a wobble from a far quicker one.
    let is_unusual = |estimate: &Estimate| {
        model
            .ranges
            .iter()
            .zip(&estimate.values)
            .any(|(range, value)| !(range.given[0]..=range.given[1]).contains(value))
    };
    let is_another_reading =
        (other.shift_sec - best.shift_sec).abs() > APART_SEC || is_unusual(other) != is_unusual(best);
    match is_another_reading && other_merit.min(*best_merit) > ALIKE_SHARE * other_merit.max(*best_merit) {
        true => model.change_to(&other.values) < model.change_to(&best.values),
        false => *other_merit > best_merit + CLEARLY_BETTER,
    }
}

/// The estimate at the best of some shifts around its own. A descent cannot carry a step past a sample.
fn nudge_shift(model: &Model, estimate: Estimate, reach_sec: f64) -> Estimate {
    const STEPS: i32 = 8;
    let overlap =
        Overlap::at(model, &estimate, AtSteps::Compare).filter(|_| model.matching.shift == Shift::Unknown);
    let Some(overlap) = overlap else { return estimate };
    let shifted = (-STEPS..=STEPS).map(|step| {
        let shift_sec = estimate.shift_sec + reach_sec * f64::from(step) / f64::from(STEPS);
        let shifted = Estimate { shift_sec, ..estimate.clone() };
        (overlap.cost(model, &shifted), step.abs(), shifted)
    });
    let best = shifted.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    best.map_or(estimate.clone(), |(.., shifted)| shifted)
}

/// Improves an estimate until it settles, and gives it with its merit.
fn improve(model: &Model, mut estimate: Estimate, cell_sec: f64) -> Option<(Estimate, f64)> {
    let unknowns = model.unknowns(0..model.ranges.len());
    let reach_sec = model.samples.iter().map(|samples| samples.step_sec).fold(cell_sec, f64::max);
    let merit_of =
        |estimate: &Estimate| Some(merit(model, &model.play(&estimate.values)?.curves, estimate.shift_sec));
    let mut best: Option<(Estimate, f64)> = None;
    for _ in 0..ROUNDS {
        estimate = nudge_shift(model, estimate, reach_sec);
        let Some(overlap) = Overlap::at(model, &estimate, AtSteps::Compare) else { break };
        estimate = descend(model, &overlap, &estimate, &unknowns);
        let merit = merit_of(&estimate)?;
        let gain = best.as_ref().map_or(f64::INFINITY, |(_, last)| merit - last);
        if gain > 0.0 {
            best = Some((estimate.clone(), merit));
        }
        if gain < 1.0 {
            break;
        }
    }
    best
}

/// Values from all over the ranges: those whose shapes are most alike, and those that are nearest as they are.
fn other_starts(model: &Model, aligner: &Aligner, reach: Reach) -> Vec<Estimate> {
    let (tried, improved) = reach.effort();
    let start = |index: usize| {
        let value = |(axis, range): (usize, &super::model::Range)| {
            range.given[0] + range.width() * f64::from(sobol_burley::sample(index as u32, axis as u32, 0))
        };
        let values: Vec<_> = model.ranges.iter().enumerate().map(value).collect();
        starts_at(model, aligner, &values).into_iter().next()
    };
    let mut starts: Vec<_> =
        (0..tried * (model.ranges.len() + 1)).into_par_iter().filter_map(start).collect();
    starts.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let nearest = starts.len().min(improved / 2);
    starts[nearest..].sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
    starts.into_iter().take(improved).map(|start| start.estimate).collect()
}

/// Improves an estimate for one pair of signals alone.
fn fit_alone(model: &Model, estimate: Estimate, pair: usize) -> Option<Estimate> {
    let overlap = Overlap::at(model, &estimate, AtSteps::Compare)?.only(pair)?;
    Some(descend(model, &overlap, &estimate, &model.unknowns(0..model.ranges.len())))
}

/// Improves an estimate once more, without the samples beside steps.
fn polish(model: &Model, mut estimate: Estimate) -> Option<(Estimate, Overlap)> {
    let mut overlap = Overlap::at(model, &estimate, AtSteps::LeaveOut)?;
    for _ in 0..POLISHING_ROUNDS {
        let cost = overlap.cost(model, &estimate);
        estimate = descend(model, &overlap, &estimate, &model.unknowns(0..model.ranges.len()));
        let has_settled = overlap.cost(model, &estimate) > 0.98 * cost;
        // As it fits better the curve counts for more, against where the step was first seen.
        overlap.weigh(model, &model.play(&estimate.values)?.curves, estimate.shift_sec);
        if has_settled {
            break;
        }
    }
    Some((estimate, overlap))
}

/// How alike the shapes are at their best shift, with the values as they are.
pub(super) fn likeness_at_start(model: &Model) -> f64 {
    let Some(played) = model.play(&model.start_values()) else { return 0.0 };
    let aligner =
        Aligner::new(&model.samples, &model.scales, &played.curves, [model.matching.scene_sec, WHOLE_SEC]);
    aligner.best_few(&played.curves)[0].likeness
}

/// The best estimate that is found, with its overlap. Nothing if no values overlap the reference.
pub(super) fn best(model: &Model, reach: Reach) -> Option<(Estimate, Overlap)> {
    let values = model.start_values();
    let played = model.play(&values)?;
    let scene_sec = model.matching.scene_sec;
    let aligner_over =
        |stretch_sec| Aligner::new(&model.samples, &model.scales, &played.curves, [scene_sec, stretch_sec]);
    let mut aligner = aligner_over(WHOLE_SEC);
    let mut starts = starts_at(model, &aligner, &values);
    if reach == Reach::Near {
        starts.truncate(1);
    }
    let has_place = starts.first()?.likeness > 0.0;
    let best =
        improve_all(model, starts.into_iter().map(|start| start.estimate).collect(), aligner.cell_sec, None);
    let is_long = model
        .samples
        .iter()
        .map(|samples| samples.span_sec())
        .any(|[from, to]| to - from > LONG_REFERENCE_SEC);
    if let Some((estimate, _)) = best.as_ref().filter(|_| is_long && has_place) {
        let end_sec = played.curves.iter().map(|curve| curve.end_sec()).fold(0.0, f64::max).min(scene_sec[1]);
        let length_sec = end_sec - scene_sec[0];
        aligner = aligner_over(
            [scene_sec[0] - length_sec, end_sec + length_sec].map(|sec| sec + estimate.shift_sec),
        );
    }
    let mut best = improve_all(model, other_starts(model, &aligner, reach), aligner.cell_sec, best)?;
    let (polished, overlap) = polish(model, best.0.clone())?;
    let has_poor_signal = SignalFit::all(model, &polished, &overlap)?.iter().any(|signal| signal.is_poor);
    if reach != Reach::Everywhere || overlap.signals.len() == 1 || !has_poor_signal {
        return Some((polished, overlap));
    }
    // A signal with a step can hold the others back, since its step moves only by whole ticks.
    let alone =
        overlap.signals.par_iter().filter_map(|signal| fit_alone(model, polished.clone(), signal.pair));
    best = improve_all(model, alone.collect(), aligner.cell_sec, Some(best))?;
    polish(model, best.0)
}
