//! The flags of every command that plays a scene, and opening a scene by them.

use super::Result;
use super::games::{GameFlags, Games};
use super::metrics::MetricFlags;
use super::options::ValueFlags;
use crate::engines::{files_of_scene, open_scene};
use crate::preset::Preset;
use crate::run::{Runner, Scene};
use crate::study::{ConditionLists, Setup};
use crate::text::Inputs;
use std::path::Path;
use std::sync::Arc;

#[derive(clap::Args)]
pub(super) struct SceneFlags {
    /// Ticks a second. A command that makes many runs takes a list, such as 30,120 [default: the scene's own, or 60]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    hz: Vec<u32>,
    /// A game's frames a second, while its tick rate stays [default: the scene's own, or one for each tick]
    #[arg(long, value_name = "N")]
    fps: Option<u32>,
    /// Play with the scene's own values until this time, and with the preset and --set from there [default: the scene's own, or 0]
    #[arg(long, value_name = "SEC")]
    tune_from: Option<f64>,
    /// Swap in one of the actor's loadouts, such as `lamp`. A command that makes many runs takes a list, such as lamp,wardrobe
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    loadout: Vec<String>,
    #[command(flatten)]
    pub game: GameFlags,
}

/// A scene that is ready to be played.
pub(super) struct Opened {
    pub preset: Preset,
    pub setup: Setup,
    pub runner: Arc<dyn Runner>,
    /// Every file that has been read for it.
    pub inputs: Inputs,
}

impl SceneFlags {
    /// Whether any of them was given.
    pub fn is_given(&self) -> bool {
        !self.hz.is_empty() || self.fps.is_some() || self.tune_from.is_some() || !self.loadout.is_empty()
    }

    pub fn lists(&self) -> ConditionLists {
        ConditionLists { loadouts: self.loadout.clone(), rates_hz: self.hz.clone() }
    }

    /// Reads a scene, with the frame rate and the time to tune from. The lists have yet to be applied.
    pub fn read_scene(&self, path: &Path, preset: &Preset) -> Result<Scene> {
        if crate::record::file::is_stored_run(path) {
            let cause = "this needs a scene, since a recording or a log cannot be run again";
            return Err(format!("{}: {cause}", path.display()).into());
        }
        let mut scene = super::progress::loading(|| open_scene(path, preset.registry()))?;
        super::output::warn(&scene.warnings());
        scene.fps = self.fps.or(scene.fps);
        scene.check_fps().map_err(|cause| format!("--fps: {cause}"))?;
        scene.tune_from_sec = self.tune_from.or(scene.tune_from_sec);
        scene.check_times().map_err(|fault| format!("--tune-from: {}", fault.cause))?;
        Ok(scene)
    }

    /// Reads a scene with its preset, and launches its game if it has one. The lists have yet to be applied.
    pub fn open_plain(
        &self,
        games: &mut Games,
        path: &Path,
        values: &ValueFlags,
        metrics: &MetricFlags,
    ) -> Result<Opened> {
        let mut preset = values.preset()?;
        let mut scene = self.read_scene(path, &preset)?;
        if self.loadout.is_empty() && !path.exists() {
            scene.actor = scene.actor.remembered_loadout(&preset.about.loadout)?.unwrap_or(scene.actor);
        }
        let runner = games.runner(path, &mut scene, std::slice::from_mut(&mut preset))?;
        super::output::warn(preset.warnings());
        let inputs = preset.files().chain([path.to_owned()]).chain(files_of_scene(&scene)).collect();
        let setup = Setup { values: values.values(&preset, Some(&scene))?, scene: scene.into(), hz: None };
        Ok(Opened { setup: metrics.add_to(setup)?, preset, runner, inputs })
    }

    /// Opens a scene for one run, with its loadout and its tick rate.
    pub fn open(&self, path: &Path, values: &ValueFlags, metrics: &MetricFlags) -> Result<Opened> {
        let opened =
            self.open_plain(&mut Games::new(&self.game).naming(&values.set), path, values, metrics)?;
        Ok(Opened { setup: self.one_condition(&opened.setup)?, ..opened })
    }

    /// A setup with the loadout and the tick rate, for a command that has no use for lists of them.
    pub fn one_condition(&self, setup: &Setup) -> Result<Setup> {
        if self.hz.len() > 1 || self.loadout.len() > 1 {
            let cause = "this command takes one --hz and one --loadout; check, rates, sweep, sensitivity and solve take lists";
            return Err(cause.to_owned().into());
        }
        self.first_condition(setup)
    }

    /// A setup with the first of the loadouts and the first of the tick rates.
    pub fn first_condition(&self, setup: &Setup) -> Result<Setup> {
        let lists = self.lists();
        lists.check([&*setup.scene].into_iter())?;
        Ok(lists.spread("", setup).swap_remove(0).1)
    }
}
