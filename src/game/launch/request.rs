//! From a plan to the request that asks a game for it, and from the game's ticks to the plan's run.

use crate::cvar::{Declaration, Origin, Value, as_declared};
use crate::game::driver::{Mode, Purpose, Request, Rest, UserStart};
use crate::link::protocol::{ControlChange, RunRequest, json_of};
use crate::record::{Detail, Run};
use crate::run::Plan;
use crate::scene::{GameInfo, first_tick_from};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The request for a plan that waits for nothing, before its driver has added to it. A CVar that nothing sets has the game's default.
pub(super) fn request_for(
    plan: &Plan,
    info: &Arc<GameInfo>,
    seed: u32,
    mode: Mode,
    detail: Detail,
) -> Request {
    let (mut values, mut edits) = (plan.start_values(), plan.changes());
    edits.retain(|edit| edit.tick < plan.ticks);
    // An edit before the first tick reaches even what a game reads only as it starts.
    for first in edits.extract_if(.., |edit| edit.tick == 0) {
        values.set(first.id, first.value, Origin::Scene);
    }
    let registry = values.registry();
    let entry = |cvar: &Declaration| {
        let set = registry.find_exact(&cvar.name).filter(|id| values.is_set(*id));
        let ours = set.and_then(|id| as_declared(cvar, values.get(id)).ok());
        (cvar.name.clone(), json_of(ours.as_ref().unwrap_or(&cvar.default)))
    };
    let spare = registry.iter().filter_map(|(_, cvar)| info.spare_cvars.get(&cvar.name));
    let sent = info.cvars.iter().chain(spare).map(entry).collect();
    let mut message = RunRequest { hz: plan.hz, seed, values: sent, ..RunRequest::default() };
    if mode != Mode::Hand {
        message.ticks = plan.ticks;
        message.input = input_of(plan);
    }
    let user_start = match (&plan.scene.user_files, mode) {
        (Some(files), _) => UserStart::Given(files.clone()),
        (None, Mode::Hand) => UserStart::AsItIs,
        (None, Mode::Replay | Mode::Takeover | Mode::Watch | Mode::Pictures) => UserStart::AsLaunched,
    };
    Request {
        is_live: plan.scene.takes_edits()
            && (!matches!(mode, Mode::Replay | Mode::Pictures) || plan.tune_tick > 0 || !edits.is_empty()),
        parks_at: None,
        measure_tick: plan.measure_tick(),
        fps: plan.fps(),
        purpose: Purpose::RunAlone,
        code_map: Arc::default(),
        info: info.clone(),
        files: BTreeMap::new(),
        message,
        mode,
        values,
        edits,
        detail,
        user_start,
    }
}

impl Request {
    /// Leaves it the ticks before one, at which it then parks. Returns the rest.
    pub(super) fn park_at(&mut self, tick: usize) -> Rest {
        self.parks_at = Some(tick);
        Rest {
            ticks: std::mem::take(&mut self.message.ticks),
            input: self.message.input.extract_if(.., |change| change.tick >= tick).collect(),
            edits: self.edits.extract_if(.., |edit| edit.tick >= tick).collect(),
            countdown_sec: 0.0,
        }
    }
}

/// A plan's input, with one change for each tick that has any.
fn input_of(plan: &Plan) -> Vec<ControlChange> {
    let mut input = Vec::<ControlChange>::new();
    for line in plan.scene.input.iter().filter(|line| !line.controls.is_empty()) {
        let tick = first_tick_from(line.at_sec, plan.hz);
        match input.last_mut() {
            _ if tick >= plan.ticks => break,
            Some(last) if last.tick == tick => last.controls.extend(line.controls.clone()),
            _ => input.push(ControlChange { tick, controls: line.controls.clone() }),
        }
    }
    input
}

/// Gives a game's run its input, and the notes and metrics of its plan.
pub(super) fn add_conditions(run: &mut Run, plan: &Plan, input: &[ControlChange]) {
    for change in input {
        for (name, value) in &change.controls {
            run.conditions.input.entry(name.clone()).or_default().set(change.tick, Value::Float(*value));
        }
    }
    run.conditions.notes = plan.scene.notes.clone();
    run.conditions.own_metrics = plan.scene.metrics.clone();
}

/// As [`add_conditions`], and works out the run's metrics and checks.
pub(super) fn complete(run: &mut Run, plan: &Plan, input: &[ControlChange]) {
    add_conditions(run, plan, input);
    run.update_results(&plan.scene.expect);
    for problem in &mut run.results.problems {
        problem.is_allowed =
            problem.kind.allowance().is_some_and(|needed| plan.scene.allow.contains(&needed));
    }
}
