//! All that a run depends on.

use super::Scene;
use crate::cvar::{CVarId, Origin, Value, Values};
use crate::record::{Conditions, Detail, RunCVar};
use crate::scene::{Body, BuildStamp, DEFAULT_HZ, SceneActor, first_tick_from};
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
    /// The values at the start.
    pub values: Values,
    pub edits: Vec<TimedValue>,
}

impl Plan {
    /// Plans a scene. What `values` sets overrides the scene's own values and timed edits, and `hz` its tick rate.
    pub fn new(scene: Arc<Scene>, mut values: Values, hz: Option<u32>) -> Result<Self, String> {
        let hz = hz.or(scene.hz).or(scene.actor.game_info().map(|game| game.hz)).unwrap_or(DEFAULT_HZ);
        let ticks = scene.ticks_at(hz)?;
        let registry = values.registry().clone();
        let timed = scene.timed_values(&registry).filter(|(_, (id, _))| !values.is_set(*id));
        let edits = timed
            .map(|(at_sec, (id, value))| TimedValue { tick: first_tick_from(at_sec, hz), id, value })
            .collect();
        values.layer(&Origin::Scene, scene.start_values(&registry));
        Ok(Self { scene, hz, ticks, values, edits })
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
            conditions.cvars = RunCVar::list(&self.values, &self.cvars());
        }
        if detail == Detail::Full {
            conditions.bodies = self.scene.bodies.iter().map(Body::for_run).collect();
        }
        conditions
    }
}
