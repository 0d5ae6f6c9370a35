//! What the user played by hand.

use super::{Plan, Scene, Simulation};
use crate::cvar::{CVarId, Origin, Registry, Value, Values};
use crate::record::{Allowance, Note};
use crate::scene::{InputLine, Intent, SceneActor, TimedEdit, UserFiles, first_tick_from};
use std::collections::BTreeMap;

/// Input and timed edits that stand in for a scene's script.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub(crate) struct Take {
    pub hz: u32,
    pub ticks: usize,
    input: Vec<InputLine>,
    edits: Vec<TimedEdit>,
    /// What each edited CVar started at.
    start_values: BTreeMap<String, Value>,
    #[serde(default)]
    pub notes: Vec<Note>,
    /// The subjects of the scene's checks that were written for this take, and not for the script.
    #[serde(default)]
    pub checked: Vec<String>,
    /// The problems that a game had as it was played.
    #[serde(default)]
    pub allow: Vec<Allowance>,
    /// What a game found in its user folder.
    #[serde(default)]
    pub user_files: Option<UserFiles>,
}

impl Take {
    /// Input that a game has reported.
    pub fn of_input(hz: u32, ticks: usize, input: Vec<InputLine>) -> Self {
        Self {
            hz,
            ticks,
            input,
            edits: Vec::new(),
            start_values: BTreeMap::new(),
            notes: Vec::new(),
            checked: Vec::new(),
            allow: Vec::new(),
            user_files: None,
        }
    }

    /// The first `ticks` of a run.
    pub fn from_start_of(plan: &Plan, ticks: usize) -> Self {
        let mut take = Self::of_input(plan.hz, ticks, Vec::new());
        let was_played = |line: &&InputLine| first_tick_from(line.at_sec, plan.hz) < ticks;
        take.input.extend(plan.scene.input.iter().take_while(was_played).cloned());
        take.notes.clone_from(&plan.scene.notes);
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
    pub fn play(&mut self, simulation: &mut Simulation, values: &Values, intent: Intent) {
        for id in simulation.mechanic().cvars(values.registry().stock()) {
            if simulation.values().get(id) != values.get(id) {
                self.add_edit(self.ticks, simulation.values(), id, values.get(id).clone());
                simulation.set(id, values.get(id).clone());
            }
        }
        let before = simulation.intent();
        let intent = intent.over(before);
        self.input.extend(InputLine::between(before, intent, self.time_sec(self.ticks)));
        simulation.step_with(intent);
        self.ticks += 1;
    }

    /// Returns `values` without the CVars that the take edits, so that its edits decide them.
    pub fn releasing(&self, mut values: Values) -> Values {
        let registry = values.registry().clone();
        for name in self.start_values.keys() {
            if let Some(id) = registry.stock().find_exact(name).or_else(|| registry.find_own(name)) {
                values.unset(id);
            }
        }
        values
    }

    /// The scene with this take for its script.
    pub fn in_scene(&self, scene: &Scene, registry: &Registry) -> Scene {
        let is_replaced = |name: &str| {
            scene
                .find_cvar(registry, name)
                .is_some_and(|id| self.start_values.contains_key(&registry.get(id).name))
        };
        let mut scene = scene.clone();
        scene.values.retain(|name, _| !is_replaced(name));
        scene.values.extend(self.start_values.clone());
        scene.duration_sec = self.time_sec(self.ticks.max(1));
        scene.input = self.input.clone();
        scene.edits = self.edits.clone();
        scene.notes = self.notes.clone();
        scene.drop_unknown_controls();
        scene.add_allowances(self.allow.iter().copied());
        if scene.actor.game().is_some_and(|game| game.syntax.has_user_folder) {
            scene.user_files = self.user_files.clone().or(scene.user_files);
        }
        scene
    }
}

/// A preset's values, less those that a scene's timed edits end on.
///
/// A preset overrides a scene's timed edits. But an edit made while playing also stays in the
/// preset, so a preset that holds the last edit's value lets the edits play as they were made.
pub(crate) fn released(scene: &Scene, mut values: Values) -> Values {
    let last_edits: BTreeMap<_, _> = scene.timed_values(values.registry()).map(|(_, edit)| edit).collect();
    for (id, last) in last_edits {
        if *values.get(id) == last {
            values.unset(id);
        }
    }
    values
}

impl Plan {
    /// A scene of this run that needs no preset and no flags. It names only CVars that it reads.
    ///
    /// A built-in mechanic's scene sets the tuned values. A game's keeps them as a record, so that a check of it
    /// follows the game's own.
    pub fn self_contained(&self) -> Scene {
        let mut scene = Scene::clone(&self.scene);
        let registry = &**self.values.registry();
        scene.hz = Some(self.hz);
        let is_game = scene.actor.game().is_some();
        // The defaults that the scene will meet: a game's own, or else ours.
        let stock = if is_game { registry } else { registry.stock() };
        let read = scene.actor.cvars(stock);
        let changed = read.iter().filter(|id| *self.values.get(**id) != stock.get(**id).default);
        let entry = |id: &CVarId| (stock.get(*id).name.clone(), self.values.get(*id).clone());
        if is_game {
            scene.played_with =
                changed.filter(|id| *self.values.origin(**id) != Origin::Scene).map(entry).collect();
            return scene;
        }
        scene.values = changed.map(entry).collect();
        let is_played = |id: CVarId| read.contains(&id) && self.edits.iter().any(|timed| timed.id == id);
        scene.edits.retain(|edit| self.scene.find_cvar(stock, &edit.name).is_some_and(is_played));
        scene
    }
}
