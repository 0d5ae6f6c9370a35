//! The conditions that one preset must hold in: scenes, by loadouts, by tick rates.

use super::{Knob, Setup};
use crate::run::Scene;
use std::sync::Arc;

/// One way in which a preset is played: a scene or a take, with one loadout, at one tick rate.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    /// What the scene or the take is called.
    pub scene: String,
    /// The loadout that was swapped in, unless the scene has kept its own.
    pub loadout: Option<&'static str>,
    /// The rate that was asked for, unless the scene has kept its own.
    pub hz: Option<u32>,
}

impl Condition {
    /// Whether it has chosen what a knob would set.
    pub(super) fn fixes(&self, knob: &Knob) -> bool {
        knob.is_loadout() && self.loadout.is_some() || knob.is_tick_rate() && self.hz.is_some()
    }
}

impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.scene)?;
        if let Some(loadout) = self.loadout {
            write!(f, ", {}", loadout.to_lowercase())?;
        }
        self.hz.map_or(Ok(()), |hz| write!(f, ", {hz} Hz"))
    }
}

/// The loadouts and the tick rates that each scene is played with. An empty list leaves a scene its own.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
pub(crate) struct ConditionLists {
    /// By their names, in any letter case.
    pub loadouts: Vec<String>,
    pub rates_hz: Vec<u32>,
}

impl ConditionLists {
    /// Refuses a loadout that none of these scenes has.
    pub fn check<'a>(&self, scenes: impl Iterator<Item = &'a Scene>) -> Result<(), String> {
        let mut known: Vec<_> =
            scenes.flat_map(|scene| scene.actor.loadouts()).map(|(name, _)| name).collect();
        known.sort_unstable();
        known.dedup();
        let is_unknown =
            |wanted: &&String| !known.iter().any(|name| name.eq_ignore_ascii_case(wanted.trim()));
        match self.loadouts.iter().find(is_unknown) {
            Some(wanted) => Err(crate::text::unknown("loadout", wanted, known)),
            None => Ok(()),
        }
    }

    /// A scene in each of its conditions, with the rate changing fastest. One whose actor has none of the loadouts
    /// is played as it is.
    pub fn spread(&self, scene: &str, setup: &Setup) -> Vec<(Condition, Setup)> {
        let mut spread = Vec::new();
        for (loadout, equipped) in self.equip(&setup.scene) {
            let listed = self.rates_hz.iter().copied().map(Some);
            for hz in listed.chain(self.rates_hz.is_empty().then_some(None)) {
                let setup =
                    Setup { scene: equipped.clone(), values: setup.values.clone(), hz: hz.or(setup.hz) };
                spread.push((Condition { scene: scene.into(), loadout, hz }, setup));
            }
        }
        spread
    }

    fn equip(&self, scene: &Arc<Scene>) -> Vec<(Option<&'static str>, Arc<Scene>)> {
        let offered = scene.actor.loadouts();
        let with_loadout = |wanted: &String| {
            let (name, actor) = offered.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted.trim()))?;
            let mut equipped = Scene::clone(scene);
            equipped.actor = actor.clone();
            Some((Some(*name), Arc::new(equipped)))
        };
        let equipped: Vec<_> = self.loadouts.iter().filter_map(with_loadout).collect();
        if equipped.is_empty() { vec![(None, scene.clone())] } else { equipped }
    }
}
