//! Flags that several commands share.

use super::Result;
use crate::cvar::{CVarId, Origin, Registry, Value, Values};
use crate::engines::export::Scope;
use crate::engines::{Project, StoredNames};
use crate::job::Progress;
use crate::mechanics::Library;
use crate::preset::Preset;
use crate::record::file::is_recording;
use crate::record::log::{Log, Mapping, Reading};
use crate::record::{Detail, Run, Wait};
use crate::run::{Plan, Runner, Scene};
use crate::scene::SceneActor;
use crate::study::Setup;
use crate::text::excerpt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
pub(super) struct ValueFlags {
    /// A preset file, or a shipped preset such as `heavy` or `rattle`
    #[arg(long, value_name = "FILE")]
    preset: Option<PathBuf>,
    /// Set a CVar over the preset; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
}

impl ValueFlags {
    /// Reads the preset. Its warnings are left for when a game has declared its CVars.
    pub fn preset(&self) -> Result<Preset> {
        let library = Library::new();
        Ok(self
            .preset
            .as_deref()
            .map_or_else(|| Ok(library.blank_preset()), |path| library.file_or_shipped_preset(path))?)
    }

    /// A preset, with nothing set over it.
    #[cfg(feature = "gui")]
    pub fn of_preset(path: &Path) -> Self {
        Self { preset: Some(path.into()), set: Vec::new() }
    }

    /// Whether any of them was given.
    pub fn is_given(&self) -> bool {
        self.preset.is_some() || !self.set.is_empty()
    }

    /// The preset's values with `--set` over them. A short name means first what `scene` reads.
    pub fn values(&self, preset: &Preset, scene: Option<&Scene>) -> Result<Values> {
        if let Some(scene) = scene {
            preset.refuse_misfits(&scene.actor.cvars(preset.registry()))?;
        }
        with_assignments(preset.values(), &self.set, scene)
    }
}

/// What is sent to an engine.
#[derive(clap::Args)]
pub(super) struct SentFlags {
    /// A preset file or a shipped preset
    preset: PathBuf,
    /// Set a CVar over the preset; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Every CVar, and not only those that the preset and its layers set
    #[arg(long)]
    all: bool,
}

impl SentFlags {
    /// The preset as it is, and its values with `--set` over them.
    pub fn preset_and_values(&self) -> Result<(Preset, Values)> {
        self.with_values(Library::new().file_or_shipped_preset(&self.preset)?)
    }

    /// As [`Self::preset_and_values`], where `--set` may name any value of a project.
    pub fn preset_and_values_for(&self, project: &dyn Project) -> Result<(Preset, Values)> {
        let mut preset = Library::new().file_or_shipped_preset(&self.preset)?;
        let typed: Vec<_> =
            self.set.iter().filter_map(|text| Some(text.split('=').next()?.trim().to_owned())).collect();
        let stored = StoredNames { preset: &preset, values: &preset.values(), scene: None, typed: &typed };
        let info = project.info(&Arc::default(), stored);
        info.check_names(typed.iter().map(String::as_str))?;
        let names = stored.undeclared();
        let undeclared = names.iter().filter(|name| preset.registry().find_own(name).is_none());
        let cvars: Vec<_> = undeclared.filter_map(|name| info.cvar(name)).cloned().collect();
        preset.declare(&cvars).into_iter().next().map_or(Ok(()), Err)?;
        self.with_values(preset)
    }

    fn with_values(&self, preset: Preset) -> Result<(Preset, Values)> {
        super::output::warn(preset.warnings());
        let values = with_assignments(preset.values(), &self.set, None)?;
        Ok((preset, values))
    }

    pub fn scope(&self) -> Scope {
        if self.all { Scope::All } else { Scope::Set }
    }
}

pub(super) fn plan(name: &Path, setup: &Setup) -> Result<Plan> {
    Ok(setup.plan().map_err(|cause| format!("{}: {cause}", name.display()))?)
}

/// Plays a plan to its end. The run takes the name that the scene was given by.
pub(super) fn play(name: &Path, runner: &dyn Runner, plan: &Plan, detail: Detail) -> Result<Run> {
    let played = runner.run(plan, detail, &Progress::default());
    let mut run = played.map_err(|error| format!("{}: {error}", name.display()))?;
    run.conditions.title = name.to_string_lossy().into();
    warn_of_run(&run.conditions.title, &run);
    Ok(run)
}

/// A run with what its game's code did, where that can be traced. If it fails to be, that is a warning.
pub(super) fn traced(runner: &dyn Runner, plan: &Plan, plain: Run, wanted_tick: usize) -> Run {
    if !runner.can_trace() {
        return plain;
    }
    match runner.trace(plan, &plain, wanted_tick, &Progress::default()) {
        Ok(run) => {
            super::output::warn(&run.trace.untraced.iter().map(ToString::to_string).collect::<Vec<_>>());
            run
        }
        Err(error) => {
            super::output::warn(&[format!(
                "{}: no line of the game's is named, since {error}",
                plain.conditions.title
            )]);
            plain
        }
    }
}

/// Refuses a time that a flag has given, if that is not within a run of this length.
pub(super) fn within(duration_sec: f64, flag: &str, time_sec: f64) -> Result<f64> {
    match (0.0..=duration_sec + 1e-9).contains(&time_sec) {
        true => Ok(time_sec),
        false => Err(format!(
            "{flag} {time_sec} is outside the run, which lasts from 0 to {} s",
            crate::text::rounded(duration_sec, 3)
        )
        .into()),
    }
}

/// Warns of input that came late or never, and of values that came too late for the game to take them.
pub(super) fn warn_of_run(name: &str, run: &Run) {
    let late = run
        .results
        .start_up_only
        .iter()
        .map(|own| format!("{} counts only at start-up: {}", own.cvar, own.detail));
    let warnings: Vec<_> = run
        .conditions
        .waits
        .iter()
        .filter_map(Wait::lateness)
        .chain(run.vain_wait())
        .chain(late)
        .map(|text| format!("{name}: {text}"))
        .collect();
    super::output::warn(&warnings);
}

/// Reads a recording or a log. `has_flags` says whether the command was told to run it with other values.
pub(super) fn read_stored_run(path: &Path, mapping: &Mapping, has_flags: bool) -> Result<Run> {
    if has_flags {
        let cause = "a recording or a log cannot be run again, so --preset, --set, --hz, --fps, --tune-from and --loadout do not apply to it";
        return Err(format!("{}: {cause}", path.display()).into());
    }
    if is_recording(path) {
        return Ok(Run::read(path)?);
    }
    let log = Log::open(path)?;
    let Reading { run, warnings } = log.read(mapping).map_err(|fault| log.error(&fault))?;
    super::output::warn(&warnings.iter().map(|warning| log.error(warning)).collect::<Vec<_>>());
    Ok(run)
}

pub(super) fn read_preset(path: &Path) -> Result<Preset> {
    let preset = Library::new().file_or_shipped_preset(path)?;
    super::output::warn(preset.warnings());
    Ok(preset)
}

pub(super) fn with_assignments(
    mut values: Values,
    assignments: &[String],
    scene: Option<&Scene>,
) -> Result<Values> {
    let in_use = scene.map(|scene| scene.actor.cvars(values.registry())).unwrap_or_default();
    for text in assignments {
        let (id, value) =
            assignment(values.registry(), text, &in_use).map_err(|cause| format!("--set {cause}"))?;
        values.set(id, value, Origin::CommandLine);
    }
    Ok(values)
}

/// Reads `NAME=VALUE`. A short name means first one of the CVars `in_use`.
pub(super) fn assignment(
    registry: &Registry,
    text: &str,
    in_use: &[CVarId],
) -> std::result::Result<(CVarId, Value), String> {
    let read = || {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
        let id = registry.resolve_among(name, in_use)?;
        Ok((id, registry.parse(id, value)?))
    };
    read().map_err(|cause: String| format!("{}: {cause}", excerpt(text)))
}

/// Refuses to write over a file unless `--force` was given.
pub(super) fn check_free(path: &std::path::Path, force: bool) -> std::result::Result<(), String> {
    match path.exists() && !force {
        true => {
            Err(format!("{}: it exists; choose another name, or replace it with --force", path.display()))
        }
        false => Ok(()),
    }
}
