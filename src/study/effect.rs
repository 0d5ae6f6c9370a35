//! Finding the changes that change nothing: each is taken back in turn, to see whether the run is another.

use super::Experiment;
use crate::cvar::{CVarId, Origin, Value};
use crate::job::Progress;
use crate::record::{Detail, Run};
use crate::run::{Plan, Runner};
use crate::scene::SceneActor;

/// What a CVar would be in a plan if the user had not set it.
fn unset_value(plan: &Plan, id: CVarId) -> Value {
    let registry = plan.values.registry();
    let of_scene = plan.scene.start_values(registry).find(|(own, _)| *own == id);
    of_scene.map_or_else(|| registry.get(id).default.clone(), |(_, value)| value)
}

/// The CVars that the user has set in a plan to something other than they would be.
pub(crate) fn changed_cvars(plan: &Plan) -> Vec<CVarId> {
    let ids = plan.values.registry().iter().map(|(id, _)| id);
    ids.filter(|id| plan.values.is_set(*id) && *plan.values.get(*id) != unset_value(plan, *id)).collect()
}

/// Whether the run of a plan would be the same without its change to a CVar. It is not, if that cannot be played.
pub(crate) fn has_no_effect(
    runner: &dyn Runner,
    plan: &Plan,
    run: &Run,
    id: CVarId,
    progress: &Progress,
) -> bool {
    if plan.scene.actor.game().is_none() && !plan.cvars().contains(&id) {
        return true;
    }
    let mut without = plan.clone();
    without.values.set(id, unset_value(plan, id), Origin::CommandLine);
    let play = |plan: &Plan| runner.run(plan, Detail::Metrics, progress);
    // A game's run that is drawn has no digest, since that would slow every replay.
    let is_same = |other: Run| {
        other.is_played_like(run)
            || other.hash() == run.hash() && play(plan).is_ok_and(|own| other.is_played_like(&own))
    };
    play(&without).is_ok_and(is_same)
}

/// Whether a knob gives an experiment one run from one end of its range to the other, after these other settings.
pub(crate) fn is_idle_knob(
    experiment: &Experiment,
    knob: usize,
    others: &[(usize, Value)],
    progress: &Progress,
) -> bool {
    let (mut knobs, point): (Vec<_>, Vec<_>) =
        others.iter().filter(|(other, _)| *other != knob).cloned().unzip();
    let Some((_, Some(run))) = experiment.only(&knobs).record(&point, Detail::Metrics, progress) else {
        return false;
    };
    knobs.push(knob);
    let with_knob = experiment.only(&knobs);
    [0.0, 1.0, 0.5].into_iter().all(|share| {
        let point = [&point[..], &[experiment.varies[knob].at(share)]].concat();
        let other = with_knob.record(&point, Detail::Metrics, progress).and_then(|(_, run)| run);
        other.is_some_and(|other| other.is_played_like(&run))
    })
}
