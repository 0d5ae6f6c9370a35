//! Finding the values, and the shift in time, that bring a scene's curves closest to a reference's.
//!
//! The reference is a log, a recording or a drawn curve. `search` finds the best values, by the least squares of
//! `descent`, and `certainty` says how well the reference tells each of them.

mod align;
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
use crate::record::{ProblemKind, Provenance, Run, SignalPair};
use crate::run::Pace;
use model::Model;
use search::Reach;
use std::sync::Arc;

/// A stretch that is the whole of any run.
pub(crate) const WHOLE_SEC: [f64; 2] = [0.0, f64::INFINITY];
const MAX_VALUES: usize = 20;
/// How many of the scene's episodes are tried alone.
const MAX_EPISODES: usize = 2;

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
        let moves = |run: &Run, name: &str| {
            let extremes =
                run.catalog.signal(name).and_then(|index| run.signals[index].extremes(0..run.ticks));
            extremes.map(|(low, high)| high - low > 1e-3)
        };
        let mut pairs = SignalPair::common(ours, reference);
        pairs.retain(|pair| {
            moves(reference, &pair.theirs)
                .is_some_and(|theirs| theirs || moves(ours, &pair.ours) == Some(true))
        });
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
        let fit = self.best_fit(progress);
        if progress.is_cancelled() { Err(NoAnswer::Cancelled) } else { fit.map_err(NoAnswer::Impossible) }
    }

    /// The fit as it is asked for. While that is poor, it tries the likeliest reasons in turn.
    fn best_fit(&self, progress: &Progress) -> Result<Fit, String> {
        let [first_reach, last_reach] = self.reaches();
        let fit = self.fit_by(&self.matching, first_reach, progress)?;
        if !fit.is_poor() {
            return Ok(fit);
        }
        let is_better = |other: &Fit| other.poor_pairs().count() < fit.poor_pairs().count();
        let wider =
            || (last_reach != first_reach).then(|| self.fit_by(&self.matching, last_reach, progress).ok())?;
        let better = (self.fit_mirrored(&fit, progress).filter(|mirrored| !mirrored.is_poor()))
            .or_else(|| self.fit_one_episode(&fit, progress))
            .or_else(|| wider().filter(is_better));
        Ok(better.unwrap_or(fit))
    }

    /// The fit with the signs of its poor signals turned. Which way a wobble or an axis counts often differs.
    fn fit_mirrored(&self, poor: &Fit, progress: &Progress) -> Option<Fit> {
        if self.reference.conditions.provenance == Provenance::Drawn {
            return None;
        }
        let mut mirrored = self.matching.clone();
        for pair in mirrored.pairs.iter_mut().filter(|pair| poor.poor_pairs().any(|other| other == *pair)) {
            pair.factor = -pair.factor;
        }
        let mut fit = self.fit_by(&mirrored, self.reaches()[0], progress).ok()?;
        fit.turned = poor.poor_pairs().map(|pair| pair.theirs.clone()).collect();
        Some(fit)
    }

    /// A fit that is good over one jump or one knock of the scene, if the user has left its stretch open.
    fn fit_one_episode(&self, poor: &Fit, progress: &Progress) -> Option<Fit> {
        let Matching { pairs, scene_sec: [from_sec, to_sec], shift, .. } = &self.matching;
        if to_sec.is_finite() || *shift != Shift::Unknown {
            return None;
        }
        let model = Model::new(&self.experiment, &self.reference, &self.matching, progress).ok()?;
        let is_poor = |index: &usize| poor.poor_pairs().any(|pair| *pair == pairs[*index]);
        let pair = episode::telling_pair(&model, (0..pairs.len()).filter(is_poor))?;
        let episodes_at = |values: &[f64]| -> Vec<_> {
            let episodes = model.play(values).map(|played| episode::episodes_sec(&played.curves[pair]));
            episodes.into_iter().flatten().filter(|[_, end_sec]| end_sec > from_sec).collect()
        };
        let fit_over = |[start_sec, end_sec]: [f64; 2]| {
            let matching =
                Matching { scene_sec: [start_sec.max(*from_sec), end_sec], ..self.matching.clone() };
            let fit = self.fit_by(&matching, self.reaches()[0], progress).ok()?;
            fit.signals.iter().any(|signal| signal.pair == pairs[pair] && !signal.is_poor).then_some(fit)
        };
        episodes_at(&model.start_values()).into_iter().take(MAX_EPISODES).enumerate().find_map(
            |(index, stretch_sec)| {
                // With the fitted values the episode has another length, and all of that must fit.
                let values: Vec<_> =
                    fit_over(stretch_sec)?.values.iter().filter_map(|fitted| fitted.value.number()).collect();
                let mut fit = fit_over(*episodes_at(&values).get(index)?)?;
                fit.is_partial = true;
                Some(fit)
            },
        )
    }

    fn fit_by(&self, matching: &Matching, reach: Reach, progress: &Progress) -> Result<Fit, String> {
        let model = Model::new(&self.experiment, &self.reference, matching, progress)?;
        let found = search::best(&model, reach);
        let settled = found.and_then(|(estimate, overlap)| certainty::settle(&model, estimate, &overlap));
        let fit = settled.and_then(|settled| Fit::new(&model, settled));
        fit.ok_or_else(|| {
            "the scene and the reference have too few values at the same times to be compared".into()
        })
    }
}
