//! Finding the values, and the shift in time, that bring a scene's curves closest to a reference's.
//!
//! The reference is a log, a recording or a drawn curve. `search` finds the best values, by the least squares of
//! `descent`, and `certainty` says how well the reference tells each of them. While a fit is poor, `attempts` tries
//! the likeliest reasons.

mod align;
mod attempts;
mod certainty;
mod curve;
mod descent;
mod episode;
mod jump;
mod model;
mod overlap;
mod report;
mod samples;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use jump::held_jump;
pub(crate) use report::Fit;
#[cfg(feature = "gui")]
pub(crate) use report::SignalFit;

use super::{Domain, Experiment, NoAnswer};
use crate::job::Progress;
use crate::record::{ProblemKind, Run, SignalPair};
use crate::run::Pace;
use search::Reach;
use std::sync::Arc;

/// A stretch that is the whole of any run.
pub(crate) const WHOLE_SEC: [f64; 2] = [0.0, f64::INFINITY];
const MAX_VALUES: usize = 20;

/// Reads a time or a shift as the user has typed it.
pub(crate) fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.trim().parse().ok().filter(|seconds: &f64| seconds.abs() <= 1e6);
    Ok(seconds.ok_or("expected a number of seconds")?)
}

/// How much later things happen in the reference than in the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shift {
    /// It is fitted with the values.
    Unknown,
    Sec(f64),
}

/// What is compared with what.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matching {
    pub pairs: Vec<SignalPair>,
    /// The stretch of the scene that counts.
    pub scene_sec: [f64; 2],
    /// The stretch of the reference that counts, in its own time.
    pub reference_sec: [f64; 2],
    pub shift: Shift,
}

impl Matching {
    /// The whole of two runs, by the signals that both have and that move in either.
    pub fn usual(ours: &Run, reference: &Run) -> Self {
        let pairs = SignalPair::common(ours, reference);
        let scene_sec = [ours.time_sec(ours.conditions.measure_from_tick), f64::INFINITY];
        Self { pairs, scene_sec, reference_sec: WHOLE_SEC, shift: Shift::Unknown }
    }

    /// The shift at which a reference is most like a run as it is, if the two are alike at all.
    #[cfg(feature = "gui")]
    pub fn line_up(&self, ours: &Run, reference: &Run) -> Option<f64> {
        align::line_up(self, ours, reference)
    }
}

/// An experiment with a reference to fit it to.
#[derive(Clone)]
pub(crate) struct Fitting {
    pub experiment: Experiment,
    reference: Arc<Run>,
    matching: Matching,
}

impl Fitting {
    /// Refuses what cannot be fitted, before any work is done.
    pub fn new(experiment: Experiment, reference: Arc<Run>, matching: Matching) -> Result<Self, String> {
        if experiment.varies.len() > MAX_VALUES {
            return Err(format!("a fit varies at most {MAX_VALUES} values"));
        }
        for vary in &experiment.varies {
            let is_range = matches!(vary.domain, Domain::Range { low, high, .. } if low < high);
            if !is_range || vary.knob.declaration.default.number().is_none() {
                return Err(format!("{} needs a range of numbers to be fitted in", vary.knob.name()));
            }
        }
        if matching.pairs.is_empty() {
            return Err("there is no pair of signals to compare".into());
        }
        if [matching.scene_sec, matching.reference_sec]
            .iter()
            .any(|[from, to]| from.partial_cmp(to).is_none_or(|order| order.is_ge()))
        {
            return Err("a stretch must end after it starts".into());
        }
        for pair in &matching.pairs {
            samples::Samples::of(&reference, pair, matching.reference_sec)?;
        }
        Ok(Self { experiment, reference, matching })
    }

    /// How widely it searches at first, and then once all else has failed. A game's runs are slow.
    fn reaches(&self) -> [Reach; 2] {
        match self.experiment.runner().map(|runner| runner.pace()) {
            Some(Pace::Quick) => [Reach::Everywhere; 2],
            _ => [Reach::Near, Reach::Wide],
        }
    }

    /// How many runs it takes, about.
    pub fn run_count(&self) -> usize {
        search::run_count(self.experiment.varies.len(), self.reaches()[1])
    }

    /// Fits it. Noise would pass for an effect, so the scene must repeat.
    pub fn fit(&self, progress: &Progress) -> Result<Fit, NoAnswer> {
        let unsound = [ProblemKind::NotRepeatable, ProblemKind::ScriptError];
        self.experiment.refuse_problems(&[], &unsound, progress)?;
        let fit = attempts::best_fit(self, progress);
        if progress.is_cancelled() { Err(NoAnswer::Cancelled) } else { fit.map_err(NoAnswer::Impossible) }
    }
}
