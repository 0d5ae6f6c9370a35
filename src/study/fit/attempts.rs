//! The fit as it is asked for, and while that is poor, the fits that allow for the likeliest reasons.

use super::episode::{MARGIN_SEC, episodes_sec};
use super::model::Model;
use super::report::SignalFit;
use super::search::{self, Reach};
use super::{Fit, Fitting, Matching, Shift, certainty};
use crate::job::Progress;
use crate::record::{Provenance, SignalPair};

/// How many of the scene's episodes are tried alone.
const MAX_EPISODES: usize = 2;

fn poor_count(signals: &[SignalFit]) -> usize {
    signals.iter().filter(|signal| signal.is_poor).count()
}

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

    /// The fit, if there is one and its signals are `wanted`. The runs that settle its values are spent only then.
    fn fit_if(&self, reach: Reach, wanted: impl Fn(&[SignalFit]) -> bool) -> Option<Fit> {
        let model = self.model().ok()?;
        let (estimate, overlap) = search::best(&model, reach)?;
        wanted(&SignalFit::all(&model, &estimate, &overlap)?).then_some(())?;
        Fit::new(&model, certainty::settle(&model, estimate, &overlap)?).filter(|fit| wanted(&fit.signals))
    }

    fn first_reach(&self) -> Reach {
        self.fitting.reaches()[0]
    }

    fn fit(&self) -> Result<Fit, String> {
        self.fit_if(self.first_reach(), |_| true).ok_or_else(|| {
            let too_few = "the scene and the reference have too few values at the same times to be compared";
            self.model().err().unwrap_or(too_few.into())
        })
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
        let mirrored = Attempt { matching: &matching, ..*self };
        // A game's runs are spent on it only if its shape is the more alike as it is.
        let likeness =
            |attempt: &Attempt| attempt.model().map_or(0.0, |model| search::likeness_at_start(&model));
        if self.first_reach() == Reach::Near && likeness(&mirrored) < likeness(self) {
            return None;
        }
        let mut fit = mirrored.fit_if(self.first_reach(), |signals| poor_count(signals) == 0)?;
        fit.turned = poor.poor_pairs().map(|pair| pair.theirs.clone()).collect();
        Some(fit)
    }

    /// The episodes of the first pair that is `wanted`, that the values change, and that has any. There are none to
    /// choose among if the user has given the stretch an end, or the shift.
    fn episodes(&self, wanted: impl Fn(&SignalPair) -> bool) -> Option<Episodes<'_>> {
        let Matching { pairs, scene_sec, shift, .. } = self.matching;
        let model = self.model().ok().filter(|_| scene_sec[1].is_infinite() && *shift == Shift::Unknown)?;
        let mut changed = model.changed_pairs().into_iter().filter(|index| wanted(&pairs[*index]));
        let pair = changed.find(|pair| !episodes_at(&model, *pair, &model.start_values()).is_empty())?;
        Some(Episodes { attempt: *self, model, pair })
    }

    /// A fit that is good over one jump or one knock of the scene, where the whole is poor.
    fn of_one_episode(&self, poor: &Fit) -> Option<Fit> {
        let episodes = self.episodes(|pair| poor.poor_pairs().any(|other| other == pair))?;
        (0..MAX_EPISODES).find_map(|index| episodes.fit(index))
    }

    /// The fit of the scene's first episode alone, if a fit that passes for good has been misled by the second.
    fn of_first_episode(&self, good: &Fit) -> Option<Fit> {
        let episodes = self.episodes(|_| true)?;
        let Episodes { model, pair, .. } = &episodes;
        let [[_, first_end_sec], [second_sec, _], ..] = episodes_at(model, *pair, &model.start_values())[..]
        else {
            return None;
        };
        let [from_sec, to_sec] = good.scene_sec();
        // It may have been shifted just clear of the second, at the cost of its values.
        let is_pressed = (second_sec..second_sec + 2.0 * MARGIN_SEC).contains(&to_sec);
        let first = (is_pressed || from_sec > first_end_sec).then(|| episodes.fit(0))??;
        let is_likelier = model.change_to(&first.numbers()) < model.change_to(&good.numbers())
            || 2.0 * first.misfit() < good.misfit();
        (!first.is_poor() && (is_pressed || is_likelier)).then_some(first)
    }

    /// The fit from more starts, if there are more to try and it is poor for fewer signals.
    fn wider(&self, poor: &Fit) -> Option<Fit> {
        let [first, last] = self.fitting.reaches();
        (last != first)
            .then(|| self.fit_if(last, |signals| poor_count(signals) < poor_count(&poor.signals)))?
    }

    /// A better fit than this one, or else this.
    fn mend(&self, fit: Fit) -> Fit {
        let better = match fit.is_poor() {
            true => self.mirrored(&fit).or_else(|| self.of_one_episode(&fit)).or_else(|| self.wider(&fit)),
            false => self.of_first_episode(&fit),
        };
        better.unwrap_or(fit)
    }
}

/// The stretches in which one of our signals moves at some values, as far as the scene's stretch has them.
fn episodes_at(model: &Model, pair: usize, values: &[f64]) -> Vec<[f64; 2]> {
    let from_sec = model.matching.scene_sec[0];
    let episodes = model.play(values).map(|played| episodes_sec(&played.curves[pair])).unwrap_or_default();
    let within = episodes.into_iter().filter(|[_, end_sec]| *end_sec > from_sec);
    within.map(|[start_sec, end_sec]| [start_sec.max(from_sec), end_sec]).collect()
}

/// A scene's episodes, as one pair of signals shows them.
struct Episodes<'a> {
    attempt: Attempt<'a>,
    model: Model<'a>,
    pair: usize,
}

impl Episodes<'_> {
    /// The fit of the episode of this index alone, if that is good for the pair.
    fn fit(&self, index: usize) -> Option<Fit> {
        let whole = self.attempt.matching;
        let matching_at = |values: &[f64]| {
            Some(Matching {
                scene_sec: *episodes_at(&self.model, self.pair, values).get(index)?,
                ..whole.clone()
            })
        };
        let reach = self.attempt.first_reach();
        let first = matching_at(&self.model.start_values())?;
        let (rough, _) = search::best(&Attempt { matching: &first, ..self.attempt }.model().ok()?, reach)?;
        // With the fitted values the episode has another length, and all of that must fit.
        let is_good = |signal: &SignalFit| signal.pair == whole.pairs[self.pair] && !signal.is_poor;
        let last = Attempt { matching: &matching_at(&rough.values)?, ..self.attempt };
        let mut fit = last.fit_if(reach, |signals| signals.iter().any(is_good))?;
        fit.is_partial = true;
        Some(fit)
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
