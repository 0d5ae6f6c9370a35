//! Telling of the values that were set and changed nothing.

use super::output;
use crate::cvar::{CVarId, Origin};
use crate::job::Progress;
use crate::record::Run;
use crate::run::{Plan, Runner};
use crate::study::effect;
use rayon::prelude::*;

/// Which of a plan's changes are looked into. Each costs a run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    /// Those of `--set`.
    Typed,
    /// Those of the preset too.
    All,
}

/// The names of the changes that leave the run of a plan as it would be without them. Each that was typed gets
/// a warning, as does each that the game's own code has replaced.
pub(super) fn find_and_warn(runner: &dyn Runner, plan: &Plan, run: &Run, among: Among) -> Vec<String> {
    let is_typed = |id: CVarId| *plan.values.origin(id) == Origin::CommandLine;
    let mut changed = effect::changed_cvars(plan);
    changed.retain(|id| among == Among::All || is_typed(*id));
    let progress = Progress::default();
    let is_idle: Vec<_> =
        changed.par_iter().map(|id| effect::has_no_effect(runner, plan, run, *id, &progress)).collect();
    let mut names = Vec::new();
    for (id, is_idle) in changed.into_iter().zip(is_idle) {
        let name = &plan.values.registry().get(id).name;
        let overwritten = run.results.overwritten.iter().find(|own| own.cvar == *name);
        let warning = match (is_idle, overwritten) {
            (true, Some(own)) => Some(format!("{name} has no effect in this scene: {}", own.detail)),
            (true, None) => Some(format!("{name} has no effect in this scene")),
            (false, Some(own)) => Some(format!("{name} does not last: {}", own.detail)),
            (false, None) => None,
        };
        output::warn(warning.filter(|_| is_typed(id)).as_slice());
        names.extend(is_idle.then(|| name.clone()));
    }
    names
}
