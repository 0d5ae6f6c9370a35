use super::Scene;
use crate::cvar::{CVarId, Origin, Value, Values};
use crate::mechanics::actor::Mechanic;
use crate::scene::{DEFAULT_HZ, first_tick_from};
use std::sync::Arc;

/// A CVar's change, resolved to the tick that it applies from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimedValue {
    pub tick: usize,
    pub id: CVarId,
    pub value: Value,
}

/// All that a run depends on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plan {
    pub scene: Arc<Scene>,
    pub hz: u32,
    pub ticks: usize,
    /// At the start.
    pub values: Values,
    pub edits: Vec<TimedValue>,
}

impl Plan {
    /// What `values` sets overrides the scene's own values and timed edits, and `hz` its tick rate.
    pub fn new(scene: Arc<Scene>, mut values: Values, hz: Option<u32>) -> Result<Self, String> {
        let hz = hz.or(scene.hz).unwrap_or(DEFAULT_HZ);
        let ticks = scene.ticks_at(hz)?;
        let registry = values.registry().clone();
        let unless_overridden = |name: &str, value: &Value| {
            let id = registry.stock().find(name).filter(|id| *values.origin(*id) == Origin::Default)?;
            Some((id, registry.get(id).validate(value.clone()).ok()?))
        };
        let edits = scene.edits.iter().filter_map(|edit| {
            let (id, value) = unless_overridden(&edit.name, &edit.value)?;
            Some(TimedValue { tick: first_tick_from(edit.at_sec, hz), id, value })
        });
        let edits = edits.collect();
        let own: Vec<_> =
            scene.values.iter().filter_map(|(name, value)| unless_overridden(name, value)).collect();
        for (id, value) in own {
            values.set(id, value, Origin::Scene);
        }
        Ok(Self { scene, hz, ticks, values, edits })
    }

    pub fn mechanic(&self) -> &'static Mechanic {
        self.scene.actor.blueprint().mechanic()
    }
}
