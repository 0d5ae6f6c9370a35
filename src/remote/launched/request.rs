//! From a plan to the message that asks a game for it, and from the game's frames to the plan's run.

use crate::engines::as_declared;
use crate::link::protocol::{ControlChange, RunRequest, json_of};
use crate::record::Run;
use crate::remote::godot::UserStart;
use crate::run::Plan;
use crate::scene::{GameInfo, SceneActor, first_tick_from};
use std::collections::BTreeMap;
use std::sync::Arc;

/// All that a process needs to play a plan.
#[derive(Clone, PartialEq)]
pub(super) struct Request {
    pub message: RunRequest,
    /// The game, with its CVars under the names that the message uses.
    pub info: Arc<GameInfo>,
    /// The new text of a Godot project's files, by their `res://` paths.
    pub files: BTreeMap<String, String>,
    pub user_start: UserStart,
}

/// The message that asks for a plan. A CVar that nothing sets has the default that the game gave it.
pub(super) fn message_for(plan: &Plan, info: &GameInfo) -> RunRequest {
    let (values, mut input) = (&plan.values, Vec::<ControlChange>::new());
    let value = |cvar: &crate::cvar::Declaration| {
        let set = values.registry().find_exact(&cvar.name).filter(|id| values.is_set(*id));
        let ours = set.and_then(|id| as_declared(cvar, values.get(id)).ok());
        (cvar.name.clone(), json_of(ours.as_ref().unwrap_or(&cvar.default)))
    };
    let timed = plan.scene.input.iter().map(|line| (first_tick_from(line.at_sec, plan.hz), &line.controls));
    for (tick, controls) in timed.filter(|(tick, controls)| *tick < plan.ticks && !controls.is_empty()) {
        match input.last_mut().filter(|last| last.tick == tick) {
            Some(last) => last.controls.extend(controls.clone()),
            None => input.push(ControlChange { tick, controls: controls.clone() }),
        }
    }
    let seed = plan.scene.actor.game().map_or(1, |game| game.seed());
    let spare = values.registry().iter().filter_map(|(_, cvar)| info.spare_cvars.get(&cvar.name));
    let values = info.cvars.iter().chain(spare).map(value).collect();
    RunRequest { ticks: plan.ticks, hz: plan.hz, seed, values, input, godot: None }
}

/// Gives a game's run its input, and the notes and metrics of its plan.
pub(super) fn add_conditions(run: &mut Run, plan: &Plan, input: &[ControlChange]) {
    for (tick, (name, value)) in
        input.iter().flat_map(|change| change.controls.iter().map(|control| (change.tick, control)))
    {
        run.conditions.input.entry(name.clone()).or_default().set(tick, crate::cvar::Value::Float(*value));
    }
    run.conditions.notes = plan.scene.notes.clone();
    run.conditions.own_metrics = plan.scene.metrics.clone();
}

/// Gives a game's run those, and works out its metrics and checks.
pub(super) fn complete(run: &mut Run, plan: &Plan, input: &[ControlChange]) {
    add_conditions(run, plan, input);
    run.update_results(&plan.scene.expect);
    for problem in &mut run.results.problems {
        problem.is_allowed =
            problem.kind.allowance().is_some_and(|needed| plan.scene.allow.contains(&needed));
    }
}
