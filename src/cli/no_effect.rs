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

/// What was found of one change.
#[derive(PartialEq)]
pub(super) struct Finding {
    name: String,
    is_idle: bool,
    /// What to warn of. Only a change that was typed has anything.
    warning: Option<String>,
}

/// Looks for the changes that leave the run of a plan as it would be without them, and for those that the game's own
/// code has replaced.
pub(super) fn find(runner: &dyn Runner, plan: &Plan, run: &Run, among: Among) -> Vec<Finding> {
    let is_typed = |id: CVarId| *plan.values.origin(id) == Origin::CommandLine;
    let mut changed = effect::changed_cvars(plan);
    changed.retain(|id| among == Among::All || is_typed(*id));
    let progress = Progress::default();
    let look_into = |id: CVarId| {
        let is_idle = effect::has_no_effect(runner, plan, run, id, &progress);
        let name = plan.values.registry().get(id).name.clone();
        let overwritten = run.results.overwritten.iter().find(|own| own.cvar == name);
        let warning = match (is_idle, overwritten) {
            (true, Some(own)) => Some(format!("{name} has no effect in this scene: {}", own.detail)),
            (true, None) => Some(format!("{name} has no effect in this scene")),
            (false, Some(own)) => Some(format!("{name} does not last: {}", own.detail)),
            (false, None) => None,
        };
        Finding { name, is_idle, warning: warning.filter(|_| is_typed(id)) }
    };
    changed.into_par_iter().map(look_into).collect()
}

/// Gives the warnings, and returns the names of the changes that have no effect.
pub(super) fn warn(findings: Vec<Finding>) -> Vec<String> {
    for finding in &findings {
        output::warn(finding.warning.as_slice());
    }
    findings.into_iter().filter(|finding| finding.is_idle).map(|finding| finding.name).collect()
}
