//! What the user played by hand.

use crate::cvar::{CVarId, Origin, Value, Values};
use crate::run::{Plan, Scene, Simulation};
use crate::scene::{InputLine, Intent, TimedEdit, first_tick_from};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Input and timed edits that stand in for a scene's script.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Take {
    pub(super) hz: u32,
    pub(super) ticks: usize,
    input: Vec<InputLine>,
    edits: Vec<TimedEdit>,
    /// What each edited CVar started at.
    start_values: BTreeMap<String, Value>,
}

impl Take {
    /// The first `ticks` of a run.
    pub(super) fn from_start_of(plan: &Plan, ticks: usize) -> Self {
        let mut take =
            Self { hz: plan.hz, ticks, input: Vec::new(), edits: Vec::new(), start_values: BTreeMap::new() };
        let was_played = |line: &&InputLine| first_tick_from(line.at_sec, plan.hz) < ticks;
        take.input.extend(plan.scene.input.iter().take_while(was_played).cloned());
        for edit in plan.edits.iter().filter(|edit| edit.tick < ticks) {
            take.add_edit(edit.tick, &plan.values, edit.id, edit.value.clone());
        }
        take
    }

    fn time_sec(&self, tick: usize) -> f64 {
        tick as f64 / f64::from(self.hz)
    }

    fn add_edit(&mut self, tick: usize, before: &Values, id: CVarId, value: Value) {
        let name = before.registry().get(id).name.clone();
        self.start_values.entry(name.clone()).or_insert_with(|| before.get(id).clone());
        self.edits.push(TimedEdit { at_sec: self.time_sec(tick), name, value });
    }

    /// Steps the run by one tick under `values` and `intent`, and notes both.
    pub(super) fn play(&mut self, run: &mut Simulation, values: &Values, intent: Intent) {
        // No scene reads a schema's CVars, and a scene file could not name them.
        for (id, _) in crate::mechanics::registry().iter() {
            if run.values().get(id) != values.get(id) {
                self.add_edit(self.ticks, run.values(), id, values.get(id).clone());
                run.set(id, values.get(id).clone());
            }
        }
        let before = run.intent();
        let intent = intent.over(before);
        self.input.extend(InputLine::between(before, intent, self.time_sec(self.ticks)));
        run.step_with(intent);
        self.ticks += 1;
    }

    /// `values` with the CVars that the take edits left to it.
    pub(super) fn releasing(&self, mut values: Values) -> Values {
        let registry = values.registry().clone();
        for id in self.start_values.keys().filter_map(|name| registry.stock().find(name)) {
            values.set(id, registry.get(id).default.clone(), Origin::Default);
        }
        values
    }

    /// The scene with this take for its script.
    pub(super) fn in_scene(&self, scene: &Scene) -> Scene {
        let mut scene = scene.clone();
        let registry = crate::mechanics::registry();
        let is_replaced = |name: &str| {
            registry.find(name).is_some_and(|id| self.start_values.contains_key(&registry.get(id).name))
        };
        scene.values.retain(|name, _| !is_replaced(name));
        scene.values.extend(self.start_values.clone());
        scene.duration_sec = self.time_sec(self.ticks.max(1));
        (scene.input, scene.edits) = (self.input.clone(), self.edits.clone());
        scene
    }
}

/// The run of a scene under a preset's values.
///
/// A preset overrides a scene's timed edits. But an edit made while playing also stays in the
/// preset, so a preset that holds the last edit's value lets the edits play as they were made.
pub(super) fn plan(scene: Arc<Scene>, values: Values, hz: Option<u32>) -> Result<Plan, String> {
    let values = released(&scene, values);
    Plan::new(scene, values, hz)
}

pub(super) fn released(scene: &Scene, mut values: Values) -> Values {
    for (id, last) in last_edits(scene, &values) {
        if *values.get(id) == last {
            values.set(id, values.registry().get(id).default.clone(), Origin::Default);
        }
    }
    values
}

fn last_edits(scene: &Scene, values: &Values) -> BTreeMap<CVarId, Value> {
    let registry = values.registry();
    let resolve = |edit: &TimedEdit| {
        let id = registry.stock().find(&edit.name)?;
        Some((id, registry.get(id).validate(edit.value.clone()).ok()?))
    };
    scene.edits.iter().filter_map(resolve).collect()
}

/// A scene file that gives this very run with no preset and no flags.
pub(super) fn self_contained(plan: &Plan) -> Scene {
    let mut scene = Scene::clone(&plan.scene);
    let registry = crate::mechanics::registry();
    let changed = registry.iter().filter(|(id, cvar)| *plan.values.get(*id) != cvar.default);
    scene.values = changed.map(|(id, cvar)| (cvar.name.clone(), plan.values.get(id).clone())).collect();
    let applies =
        |edit: &TimedEdit| plan.edits.iter().any(|timed| registry.find(&edit.name) == Some(timed.id));
    scene.edits.retain(applies);
    scene.hz = Some(plan.hz);
    scene
}
