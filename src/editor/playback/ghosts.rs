//! The variants' runs, and lining them up with the run on show.

use super::counterparts::{Counterpart, Counterparts};
use super::replay::Replay;
use crate::cvar::Values;
use crate::editor::{Document, MAX_VARIANTS, Variant, VariantSource};
use crate::job::Waker;
use crate::record::{Detail, Measured, OwnMetric, Run};
use crate::run::{Plan, Runner, Take};
use glam::Vec3;
use std::sync::Arc;
use std::time::Instant;

/// A variant's run, placed against the run on show.
#[derive(Clone, Copy)]
pub(crate) struct Ghost<'a> {
    pub variant: &'a Variant,
    pub run: &'a Run,
    /// The metrics of the run on show, worked out over this one.
    own_metrics: &'a [Measured],
    counterparts: &'a Counterparts,
    /// What is added to its times to give those of the run on show.
    pub shift_sec: f64,
    /// What is added to its positions.
    pub shift_cm: Vec3,
    /// Which of its events it is lined up on, counted from 0, if it has one of that kind.
    pub occurrence: Option<usize>,
}

impl<'a> Ghost<'a> {
    /// Its tick that goes with a time of the run on show. Past either end, that end.
    pub fn tick_at(&self, time_sec: f64) -> usize {
        self.run.tick_at(time_sec - self.shift_sec)
    }

    /// Its signal that goes with one of the run on show, by the name of that.
    pub fn signal(&self, name: &str) -> Option<Counterpart<'a>> {
        self.counterparts.get(self.run, name)
    }

    /// Whether it has a tick for a time of the run on show. A replay's last tick stands for any later one.
    pub fn is_there(&self, time_sec: f64) -> bool {
        self.variant.is_replayed() || (-1e-6..self.run.duration_sec()).contains(&(time_sec - self.shift_sec))
    }

    /// Its built-in metrics, then the user's own as the run on show has them.
    pub fn metrics(&self) -> Vec<&'a Measured> {
        self.run.results.built_in.iter().chain(self.own_metrics).collect()
    }
}

/// The times at which an event of this kind begins. A burst of repeats counts once.
pub(crate) fn occurrences_sec(run: &Run, kind: &str) -> Vec<f64> {
    let folds = run.folds.iter().filter(|fold| run.rule(&fold.first.why).kind == kind);
    let mut times_sec: Vec<_> = folds.map(|fold| run.time_sec(fold.first.tick)).collect();
    times_sec.dedup();
    times_sec
}

/// The index of the time that is nearest to `time_sec`.
fn nearest(times_sec: &[f64], time_sec: f64) -> Option<usize> {
    let after = times_sec.partition_point(|earlier_sec| *earlier_sec < time_sec);
    let distance = |index: &usize| (times_sec[*index] - time_sec).abs();
    (after.saturating_sub(1)..times_sec.len().min(after + 1))
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// A variant's values. If they were kept before the scene's game had declared the CVars that the scene
/// sets, they are carried over by name to the CVars that there are now.
fn fit_for_scene(values: &Values, document: &Document) -> Values {
    let scene = document.known_scene();
    let old = values.registry();
    let new = document.registry();
    if scene.start_values(old).count() == scene.start_values(new).count() {
        return values.clone();
    }
    document.values_as_own(values)
}

/// The plan of a variant that is replayed, where it can be in the open scene.
fn plan_of(variant: &Variant, document: &Document, take: Option<&Take>) -> Option<Result<Plan, String>> {
    let source = &variant.source;
    let setup = match source {
        VariantSource::Values(values) => document.setup(take, fit_for_scene(values, document)),
        VariantSource::Loadout(_) | VariantSource::Current => document.setup(take, document.preset.values()),
        VariantSource::Run(_) => return None,
    };
    let mut setup = setup.with(&document.watched).ok()?;
    setup.hz = variant.hz.or(setup.hz);
    let scene = Arc::make_mut(&mut setup.scene);
    if let VariantSource::Loadout(name) = source {
        scene.actor = scene.actor.loadouts().into_iter().find(|(loadout, _)| loadout == name)?.1;
    }
    // It is measured as the run on show is, so a new metric or check is no reason to replay it.
    scene.metrics.clear();
    scene.expect.clear();
    Some(setup.plan())
}

/// What becomes of the variants that need a replay.
pub(super) enum Replays<'a> {
    /// They get one from this runner, with this take or else the script.
    With(Option<&'a Take>, Arc<dyn Runner>),
    /// They keep the runs that they have.
    Kept,
    None,
}

/// A variant with its run, and what follows from the two.
struct Entry {
    variant: Variant,
    run: Arc<Run>,
    own_metrics: Vec<Measured>,
    occurrences_sec: Vec<f64>,
    counterparts: Counterparts,
}

pub(super) struct Ghosts {
    /// The replay of each slot's variant.
    replays: [Replay<Arc<Run>>; MAX_VARIANTS],
    variants: Vec<Variant>,
    aligned_on: Option<String>,
    /// The metrics of the run on show.
    own_metrics: Vec<OwnMetric>,
    /// The variants that have a run, in the order of their slots.
    entries: Vec<Entry>,
    /// When the run on show has the event, and how many of its folds have been searched for it.
    shown_occurrences: (Vec<f64>, Option<usize>),
}

impl Ghosts {
    pub fn new(wake: &Waker) -> Self {
        Self {
            replays: std::array::from_fn(|_| Replay::new(wake)),
            variants: Vec::new(),
            aligned_on: None,
            own_metrics: Vec::new(),
            entries: Vec::new(),
            shown_occurrences: Default::default(),
        }
    }

    /// Takes on the document's variants.
    pub fn follow(&mut self, document: &Document, replays: Replays) -> Result<(), String> {
        let mut result = Ok(());
        for (slot, replay) in self.replays.iter_mut().enumerate() {
            let old = self.variants.iter().find(|variant| variant.slot == slot);
            let new = document.variants.iter().find(|variant| variant.slot == slot);
            let is_same_run =
                old.zip(new).is_some_and(|(old, new)| (&old.source, old.hz) == (&new.source, new.hz));
            match (&replays, new) {
                (Replays::With(take, runner), Some(variant)) => match plan_of(variant, document, *take) {
                    // A ghost stays with the build that played it, so that it shows what the old code did.
                    Some(Ok(plan)) if replay.has_played_in_another_build(&plan) => {}
                    Some(Ok(plan)) => {
                        let runner = runner.clone();
                        replay.want(plan, runner.pace(), move |plan, progress| {
                            runner.run(&plan, Detail::Full, progress).map(Arc::new)
                        })
                    }
                    Some(Err(cause)) => result = Err(cause),
                    None => replay.clear(),
                },
                (Replays::Kept, _) if is_same_run => {}
                _ => replay.clear(),
            }
        }
        if (&self.variants, &self.aligned_on) != (&document.variants, &document.aligned_on)
            || self.entries.len() != self.runs().count()
        {
            self.variants.clone_from(&document.variants);
            self.aligned_on.clone_from(&document.aligned_on);
            self.rebuild();
        }
        result
    }

    /// Drops the runs that were replayed, which are of another game or mechanic.
    pub fn forget_runs(&mut self) {
        for replay in &mut self.replays {
            replay.clear();
        }
        self.rebuild();
    }

    fn runs(&self) -> impl Iterator<Item = (&Variant, &Arc<Run>)> {
        self.variants.iter().filter_map(|variant| match &variant.source {
            VariantSource::Run(kept) => Some((variant, &kept.run)),
            _ => Some((variant, self.replays[variant.slot].result.as_ref()?)),
        })
    }

    fn rebuild(&mut self) {
        let entry = |(variant, run): (&Variant, &Arc<Run>)| Entry {
            own_metrics: run.evaluate_metrics(&self.own_metrics),
            occurrences_sec: self
                .aligned_on
                .as_ref()
                .map(|kind| occurrences_sec(run, kind))
                .unwrap_or_default(),
            variant: variant.clone(),
            run: run.clone(),
            counterparts: Counterparts::default(),
        };
        self.entries = self.runs().map(entry).collect();
        self.entries.sort_by_key(|entry| entry.variant.slot);
        self.shown_occurrences.1 = None;
    }

    /// Takes in the runs that are ready by `deadline`.
    pub fn collect(&mut self, deadline: Instant) -> Result<(), String> {
        let collected: Vec<_> = self.replays.iter_mut().map(|replay| replay.collect(deadline)).collect();
        // The run of other input would be a wrong ghost.
        for (replay, result) in self.replays.iter_mut().zip(&collected) {
            if result.is_err() {
                replay.result = None;
            }
        }
        if collected.iter().any(|result| *result != Ok(false)) {
            self.rebuild();
        }
        collected.into_iter().try_for_each(|result| result.map(drop))
    }

    /// Keeps up with the run on show. `is_replaced` says whether that is a different run from last time.
    pub fn track(&mut self, shown: &Run, is_replaced: bool) {
        if self.own_metrics != shown.conditions.own_metrics {
            self.own_metrics = shown.conditions.own_metrics.clone();
            self.rebuild();
        }
        if is_replaced || self.shown_occurrences.1 != Some(shown.folds.len()) {
            let times_sec =
                self.aligned_on.as_ref().map(|kind| occurrences_sec(shown, kind)).unwrap_or_default();
            self.shown_occurrences = (times_sec, Some(shown.folds.len()));
            for entry in &mut self.entries {
                entry.counterparts = Counterparts::of(&entry.variant, shown);
            }
        }
    }

    /// The plan and the run of a variant that is replayed, once that has arrived.
    pub fn settled(&self, slot: usize) -> Option<(&Plan, &Run)> {
        self.replays[slot].settled().map(|(plan, run)| (plan, &**run))
    }

    /// Puts a variant's run in place of the same one, which has less in it.
    pub fn replace_run(&mut self, slot: usize, run: Run) {
        self.replays[slot].result = Some(run.into());
        self.rebuild();
    }

    pub fn is_replaying(&self) -> bool {
        self.replays.iter().any(|replay| replay.progress().is_some())
    }

    /// The event of the run on show that is nearest to the playhead: its number from 0, and its time.
    pub fn anchor(&self, playhead_sec: f64) -> Option<(usize, f64)> {
        let times_sec = &self.shown_occurrences.0;
        nearest(times_sec, playhead_sec).map(|index| (index, times_sec[index]))
    }

    /// When a variant has the event that runs are aligned on.
    pub fn occurrences_sec(&self, slot: usize) -> &[f64] {
        self.entries
            .iter()
            .find(|entry| entry.variant.slot == slot)
            .map_or(&[], |entry| &entry.occurrences_sec)
    }

    pub fn placed<'a>(&'a self, shown: &'a Run, playhead_sec: f64) -> impl Iterator<Item = Ghost<'a>> {
        let anchor = self.anchor(playhead_sec);
        self.entries.iter().map(move |Entry { variant, run, own_metrics, occurrences_sec, counterparts }| {
            let mut ghost = Ghost {
                variant,
                run,
                own_metrics,
                counterparts,
                shift_sec: -variant.placement.shift_sec,
                shift_cm: counterparts.shift_cm,
                occurrence: None,
            };
            let Some((number, shown_sec)) = anchor.filter(|_| !occurrences_sec.is_empty()) else {
                return ghost;
            };
            let chosen = variant.anchor_sec.and_then(|time_sec| nearest(occurrences_sec, time_sec));
            let occurrence = chosen.unwrap_or(number.min(occurrences_sec.len() - 1));
            ghost.occurrence = Some(occurrence);
            ghost.shift_sec = shown_sec - occurrences_sec[occurrence];
            // An event that was picked out of a longer run happened somewhere else, too.
            if chosen.is_some()
                && let Some((ours, theirs)) =
                    shown.actor(shown.tick_at(shown_sec)).zip(run.actor(ghost.tick_at(shown_sec)))
            {
                ghost.shift_cm = ours.centre - theirs.centre;
            }
            ghost
        })
    }
}
