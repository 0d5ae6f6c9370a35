//! All that a run depends on.

use super::Scene;
use crate::cvar::{CVarId, Origin, Value, Values};
use crate::record::{Conditions, Detail, RunCVar, Wait};
use crate::scene::{Body, BuildStamp, DEFAULT_HZ, SceneActor, as_played, first_tick_from};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A CVar's change, resolved to the tick that it applies from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimedValue {
    pub tick: usize,
    pub id: CVarId,
    pub value: Value,
}

/// A scene with its values, its tick rate and the build of its game. It holds all that a run should depend on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plan {
    pub scene: Arc<Scene>,
    pub hz: u32,
    pub ticks: usize,
    /// The values that it is tuned to, over the scene's own.
    pub values: Values,
    /// The tick from which those apply. Until then the scene has its own.
    pub tune_tick: usize,
    /// The scene's timed edits that those leave standing.
    pub edits: Vec<TimedValue>,
}

fn with_changes(mut values: Values, changes: &[TimedValue]) -> Values {
    for change in changes {
        values.set(change.id, change.value.clone(), Origin::Scene);
    }
    values
}

impl Plan {
    /// Plans a scene. What `values` sets overrides the scene's own values and timed edits, and `hz` its tick rate.
    pub fn new(scene: Arc<Scene>, mut values: Values, hz: Option<u32>) -> Result<Self, String> {
        let hz = hz.or(scene.hz).or(scene.actor.game_info().map(|game| game.hz)).unwrap_or(DEFAULT_HZ);
        let ticks = scene.ticks_at(hz)?;
        let registry = values.registry().clone();
        let tune_tick = scene.tune_from_sec.map_or(0, |sec| first_tick_from(sec, hz));
        let edits = scene
            .timed_values(&registry)
            .map(|(at_sec, (id, value))| TimedValue { tick: first_tick_from(at_sec, hz), id, value })
            .filter(|edit| edit.tick < tune_tick || !values.is_set(edit.id))
            .collect();
        values.layer(&Origin::Scene, scene.start_values(&registry));
        Ok(Self { scene, hz, ticks, values, tune_tick, edits })
    }

    /// The values on its first tick, before any edit.
    pub fn start_values(&self) -> Values {
        if self.tune_tick == 0 {
            return self.values.clone();
        }
        let registry = self.values.registry();
        let mut own = Values::defaults(registry.clone());
        own.layer(&Origin::Scene, self.scene.start_values(registry).chain(self.scene.lead_in(registry)));
        own
    }

    /// The CVars that take their place among `values` on the tick from which it is tuned.
    pub(super) fn tuned_cvars(&self) -> Vec<CVarId> {
        let of_lead_in: BTreeMap<_, _> = self.scene.lead_in(self.values.registry()).collect();
        let is_tuned = |id: &CVarId| {
            of_lead_in.contains_key(id) || !matches!(self.values.origin(*id), Origin::Default | Origin::Scene)
        };
        self.cvars().into_iter().filter(is_tuned).collect()
    }

    /// Every change to those values, in order: its edits, and its tuning where that comes later than the start.
    pub fn changes(&self) -> Vec<TimedValue> {
        let (earlier, later) =
            self.edits.split_at(self.edits.partition_point(|edit| edit.tick < self.tune_tick));
        if self.tune_tick == 0 {
            return later.into();
        }
        let before = with_changes(self.start_values(), earlier);
        let tuned = self.tuned_cvars().into_iter().filter(|id| self.values.get(*id) != before.get(*id));
        let tuned =
            tuned.map(|id| TimedValue { tick: self.tune_tick, id, value: self.values.get(id).clone() });
        earlier.iter().cloned().chain(tuned).chain(later.iter().cloned()).collect()
    }

    /// The values after its last tick.
    pub fn end_values(&self) -> Values {
        let changes = self.changes();
        with_changes(
            self.start_values(),
            &changes[..changes.partition_point(|change| change.tick < self.ticks)],
        )
    }

    /// The first tick that is measured.
    pub fn measure_tick(&self) -> usize {
        self.scene.measure_from_sec.map_or(0, |sec| first_tick_from(sec, self.hz))
    }

    /// This plan with the input that a run with these waits had, which waits for nothing.
    pub fn as_played(&self, waits: &[Wait]) -> Self {
        let mut plan = self.clone();
        if self.scene.conditions().next().is_some() {
            Arc::make_mut(&mut plan.scene).input = as_played(&self.scene.input, self.hz, waits);
        }
        plan
    }

    /// How many frames a second its game is played at.
    pub fn fps(&self) -> u32 {
        self.scene.fps.unwrap_or(self.hz)
    }

    /// Which build of its game it means, if it has a game that has been launched.
    pub fn build(&self) -> Option<BuildStamp> {
        Some(self.scene.actor.game()?.build.as_ref()?.stamp)
    }

    /// Whether `other` is this very plan, but for another build of its game.
    pub fn differs_only_in_build(&self, other: &Self) -> bool {
        if self.build() == other.build() {
            return false;
        }
        let mut rebuilt = self.clone();
        Arc::make_mut(&mut rebuilt.scene)
            .set_build(other.scene.actor.game().and_then(|game| game.build.clone()));
        rebuilt == *other
    }

    /// The CVars that it reads, most telling first.
    pub fn cvars(&self) -> Vec<CVarId> {
        self.scene.actor.cvars(self.values.registry())
    }

    /// What a run of it keeps of it at this detail, before its first tick.
    pub fn conditions(&self, detail: Detail) -> Conditions {
        let mut conditions = Conditions {
            title: self.scene.name.clone(),
            view: self.scene.actor.mechanic().map(|mechanic| mechanic.view),
            own_metrics: self.scene.metrics.clone(),
            notes: self.scene.notes.clone(),
            ..Conditions::default()
        };
        if detail >= Detail::Signals {
            conditions.cvars = RunCVar::list(&self.start_values(), &self.cvars());
        }
        if detail == Detail::Full {
            conditions.bodies = self.scene.bodies.iter().map(Body::for_run).collect();
        }
        conditions
    }
}
