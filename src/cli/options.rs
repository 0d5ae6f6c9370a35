//! Flags that several commands share.

use super::Result;
use crate::cvar::{CVarId, Origin, Registry, Value, Values};
use crate::mechanics::registry;
use crate::preset::{Preset, shipped};
use crate::run::{Plan, Scene, built_in};
use crate::text::{excerpt, unknown};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
pub(super) struct ValueFlags {
    /// A preset file, or a shipped preset such as `heavy` or `rattle`
    #[arg(long, value_name = "FILE")]
    preset: Option<PathBuf>,
    /// Set a CVar over the preset; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

impl ValueFlags {
    pub fn values(&self) -> Result<Values> {
        let values = match &self.preset {
            Some(path) => read_preset(path)?.values(),
            None => Values::defaults(registry().clone()),
        };
        with_assignments(values, &self.set)
    }
}

#[derive(clap::Args)]
pub(super) struct SceneFlags {
    /// Ticks a second [default: the scene's own, or 60]
    #[arg(long, value_name = "N")]
    pub hz: Option<u32>,
    /// Swap in one of the actor's loadouts, such as `lamp`, `microwave` or `wardrobe`
    #[arg(long, value_name = "NAME")]
    loadout: Option<String>,
}

impl SceneFlags {
    pub fn plan(&self, scene: &Path, values: Values) -> Result<Plan> {
        plan(scene, &read_scene(scene, self.loadout.as_deref())?, values, self.hz)
    }
}

pub(super) fn plan(name: &Path, scene: &Arc<Scene>, values: Values, hz: Option<u32>) -> Result<Plan> {
    Ok(Plan::new(scene.clone(), values, hz).map_err(|cause| format!("{}: {cause}", name.display()))?)
}

pub(super) fn read_scene(path: &Path, loadout: Option<&str>) -> Result<Arc<Scene>> {
    let mut scene = built_in::file_or_named(path)?;
    if let Some(wanted) = loadout {
        let loadouts = scene.actor.blueprint().loadouts();
        let found = loadouts.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        let names = loadouts.iter().map(|(name, _)| *name);
        scene.actor = found.ok_or_else(|| unknown("loadout", wanted, names))?.1.clone();
    }
    Ok(Arc::new(scene))
}

pub(super) fn read_preset(path: &Path) -> Result<Preset> {
    let preset = shipped::file_or_named(path, registry())?;
    for warning in preset.warnings() {
        eprintln!("warning: {warning}");
    }
    Ok(preset)
}

pub(super) fn with_assignments(mut values: Values, assignments: &[String]) -> Result<Values> {
    for text in assignments {
        let (id, value) = assignment(values.registry(), text).map_err(|cause| format!("--set {cause}"))?;
        values.set(id, value, Origin::CommandLine);
    }
    Ok(values)
}

/// Reads `NAME=VALUE`.
pub(super) fn assignment(registry: &Registry, text: &str) -> std::result::Result<(CVarId, Value), String> {
    let read = || {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
        let id = registry.resolve(name)?;
        Ok((id, registry.get(id).parse(value)?))
    };
    read().map_err(|cause: String| format!("{}: {cause}", excerpt(text)))
}
