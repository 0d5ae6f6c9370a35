//! From a plan to the message that asks a game for it, and from the game's frames to the plan's run.

use crate::engines::as_declared;
use crate::link::protocol::{ControlChange, RunRequest, json_of};
use crate::record::Run;
use crate::run::Plan;
use crate::scene::{GameInfo, SceneActor, first_tick_from};

/// The message that asks for a plan. A CVar that nothing sets has the default that the game gave it.
pub(super) fn request_for(plan: &Plan, info: &GameInfo) -> RunRequest {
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

/// Gives a game's run its input, and the metrics and checks of its plan.
pub(super) fn complete(run: &mut Run, plan: &Plan, input: &[ControlChange]) {
    for (tick, (name, value)) in
        input.iter().flat_map(|change| change.controls.iter().map(|control| (change.tick, control)))
    {
        run.conditions.input.entry(name.clone()).or_default().set(tick, crate::cvar::Value::Float(*value));
    }
    run.conditions.notes = plan.scene.notes.clone();
    run.conditions.own_metrics = plan.scene.metrics.clone();
    run.update_results(&plan.scene.expect);
}
