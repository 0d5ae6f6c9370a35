//! The fit as it is asked for, and while that is poor, the fits that allow for the likeliest reasons.

use super::episode::episodes_sec;
use super::model::Model;
use super::search::{self, Reach};
use super::{Fit, Fitting, Matching, Shift, certainty};
use crate::job::Progress;
use crate::record::{Provenance, SignalPair};

/// How many of the scene's episodes are tried alone.
const MAX_EPISODES: usize = 2;

/// One way of matching the reference, and what it is to be fitted by.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    fitting: &'a Fitting,
    matching: &'a Matching,
    progress: &'a Progress,
}

impl Attempt<'_> {
    fn model(&self) -> Result<Model<'_>, String> {
        Model::new(&self.fitting.experiment, &self.fitting.reference, self.matching, self.progress)
    }

    fn fit_with(&self, reach: Reach) -> Result<Fit, String> {
        let model = self.model()?;
        let found = search::best(&model, reach);
        let settled = found.and_then(|(estimate, overlap)| certainty::settle(&model, estimate, &overlap));
        let fit = settled.and_then(|settled| Fit::new(&model, settled));
        fit.ok_or_else(|| {
            "the scene and the reference have too few values at the same times to be compared".into()
        })
    }

    fn fit(&self) -> Result<Fit, String> {
        self.fit_with(self.fitting.reaches()[0])
    }

    /// The poor pairs that no varied value changes, unless none is changed at all. Those tell nothing of the values.
    fn idle_pairs(&self, poor: &Fit) -> Vec<SignalPair> {
        let changed = self.model().map(|model| model.changed_pairs()).unwrap_or_default();
        let is_idle = |(index, pair): &(usize, &SignalPair)| {
            !changed.is_empty() && !changed.contains(index) && poor.poor_pairs().any(|other| other == *pair)
        };
        self.matching.pairs.iter().enumerate().filter(is_idle).map(|(_, pair)| pair.clone()).collect()
    }

    /// The fit with the signs of the poor signals turned, if that is good. Which way a wobble counts often differs.
    fn mirrored(&self, poor: &Fit) -> Option<Fit> {
        if self.fitting.reference.conditions.provenance == Provenance::Drawn {
            return None;
        }
        let mut matching = self.matching.clone();
        for pair in matching.pairs.iter_mut().filter(|pair| poor.poor_pairs().any(|other| other == *pair)) {
            pair.factor = -pair.factor;
        }
        let mut fit = Attempt { matching: &matching, ..*self }.fit().ok().filter(|fit| !fit.is_poor())?;
        fit.turned = poor.poor_pairs().map(|pair| pair.theirs.clone()).collect();
        Some(fit)
    }

    /// A fit that is good over one jump or one knock of the scene, if the user has left its stretch open.
    fn of_one_episode(&self, poor: &Fit) -> Option<Fit> {
        let Matching { pairs, scene_sec: [from_sec, to_sec], shift, .. } = self.matching;
        if to_sec.is_finite() || *shift != Shift::Unknown {
            return None;
        }
        let model = self.model().ok()?;
        let episodes_of = |pair: usize, values: &[f64]| -> Vec<_> {
            let episodes = model.play(values).map(|played| episodes_sec(&played.curves[pair]));
            episodes.into_iter().flatten().filter(|[_, end_sec]| end_sec > from_sec).collect()
        };
        let poor_pairs = model
            .changed_pairs()
            .into_iter()
            .filter(|index| poor.poor_pairs().any(|pair| *pair == pairs[*index]));
        let with_episodes = poor_pairs.map(|pair| (pair, episodes_of(pair, &model.start_values())));
        let (pair, episodes) = with_episodes.into_iter().find(|(_, episodes)| !episodes.is_empty())?;
        let fit_over = |[start_sec, end_sec]: [f64; 2]| {
            let matching =
                Matching { scene_sec: [start_sec.max(*from_sec), end_sec], ..self.matching.clone() };
            let fit = Attempt { matching: &matching, ..*self }.fit().ok()?;
            fit.signals.iter().any(|signal| signal.pair == pairs[pair] && !signal.is_poor).then_some(fit)
        };
        let fit_episode = |(index, stretch_sec): (usize, [f64; 2])| {
            // With the fitted values the episode has another length, and all of that must fit.
            let first = fit_over(stretch_sec)?;
            let values: Vec<_> = first.values.iter().filter_map(|fitted| fitted.value.number()).collect();
            fit_over(*episodes_of(pair, &values).get(index)?)
        };
        let mut fit = episodes.into_iter().take(MAX_EPISODES).enumerate().find_map(fit_episode)?;
        fit.is_partial = true;
        Some(fit)
    }

    /// The fit from more starts, if there are more to try and it is poor for fewer signals.
    fn wider(&self, poor: &Fit) -> Option<Fit> {
        let [first, last] = self.fitting.reaches();
        let fit = (last != first).then(|| self.fit_with(last).ok())??;
        (fit.poor_pairs().count() < poor.poor_pairs().count()).then_some(fit)
    }

    /// A better fit than a poor one, or else that.
    fn mend(&self, fit: Fit) -> Fit {
        let better =
            || self.mirrored(&fit).or_else(|| self.of_one_episode(&fit)).or_else(|| self.wider(&fit));
        fit.is_poor().then(better).flatten().unwrap_or(fit)
    }
}

pub(super) fn best_fit(fitting: &Fitting, progress: &Progress) -> Result<Fit, String> {
    let asked = Attempt { fitting, matching: &fitting.matching, progress };
    let fit = asked.fit()?;
    let idle = if fit.is_poor() { asked.idle_pairs(&fit) } else { Vec::new() };
    if idle.is_empty() {
        return Ok(asked.mend(fit));
    }
    let mut matching = fitting.matching.clone();
    matching.pairs.retain(|pair| !idle.contains(pair));
    let without_idle = Attempt { matching: &matching, ..asked };
    let mut fit = without_idle.mend(without_idle.fit()?);
    fit.left_out = idle.into_iter().map(|pair| pair.ours).collect();
    Ok(fit)
}
