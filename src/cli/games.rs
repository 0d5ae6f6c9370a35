//! Launching the games that scenes name, with the user's consent.

use super::{Result, output};
use crate::cvar::Origin;
use crate::engines::godot::StoredNames;
use crate::job::Progress;
use crate::preset::Preset;
use crate::record::{Detail, Run};
use crate::remote::godot::{find_program, remember_program, with_program};
use crate::remote::launched::{Consent, GameLog, GameRunner, News, read_project};
use crate::run::{Plan, RunError, Runner, Scene, Simulator};
use crate::scene::{KnownInfo, Launch, SceneActor, TIMEOUT_LIMITS_SEC};
use crate::text::Source;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many of a study's runs that fail are told of in full.
const MAX_TOLD_FAILURES: usize = 5;

#[derive(clap::Args)]
pub(super) struct GameFlags {
    /// Launch the command that a scene names, this once. A command that was agreed to in the editor needs no flag
    #[arg(long)]
    trust: bool,
    /// Give up on a game after this long with no frame [default: the scene's own, or 10; 30 for Godot]
    #[arg(long, value_name = "SEC", value_parser = timeout_sec)]
    timeout: Option<f64>,
    /// The program that plays a Godot project [default: $GODOT, or `godot4` or `godot` on the path]
    #[arg(long, value_name = "PROGRAM")]
    godot: Option<PathBuf>,
}

fn timeout_sec(text: &str) -> std::result::Result<f64, String> {
    let (low, high) = TIMEOUT_LIMITS_SEC.into_inner();
    let sec = text.parse().ok().filter(|sec| TIMEOUT_LIMITS_SEC.contains(sec));
    sec.ok_or_else(|| format!("expected a number of seconds from {low} to {high}"))
}

/// The games that one command has launched. Scenes of the same game share its processes.
pub(super) struct Games<'a> {
    flags: &'a GameFlags,
    launched: Vec<(Launch, Arc<GameRunner>)>,
    /// The CVars that the command names. A game's spare ones are declared only if they are named.
    names: Vec<String>,
}

impl<'a> Games<'a> {
    pub fn new(flags: &'a GameFlags) -> Self {
        Self { flags, launched: Vec::new(), names: Vec::new() }
    }

    /// Takes note of arguments of the form `NAME` or `NAME=VALUE`.
    pub fn naming(mut self, arguments: &[String]) -> Self {
        self.names.extend(arguments.iter().filter_map(|text| text.split('=').next()).map(String::from));
        self
    }

    fn with_program(&self, launch: Launch) -> std::result::Result<Launch, String> {
        with_program(launch, self.flags.godot.as_deref(), Consent::user_folder().as_deref())
    }

    /// Refuses a scene whose game may not be launched.
    pub fn check_consent(&self, path: &Path, scene: &Scene) -> Result<()> {
        let command =
            scene.actor.game().map(|game| self.with_program(game.launch()).unwrap_or(game.launch()).command);
        let consent = Consent::in_folder(Consent::user_folder().as_deref());
        match command.filter(|command| !self.flags.trust && !consent.is_given_to(command)) {
            None => Ok(()),
            Some(command) => Err(format!(
                "{}: this scene runs a program, and nothing is launched without your consent. If you trust it, add \
                 --trust, or open the scene in the editor and agree there.\n    command: {command}\n    folder:  {:?}",
                path.display(),
                command.folder
            )
            .into()),
        }
    }

    /// What plays a scene. Its game is launched, if it has one, and the scene and the presets learn its CVars.
    pub fn runner(
        &mut self,
        path: &Path,
        scene: &mut Scene,
        presets: &mut [Preset],
    ) -> Result<Arc<dyn Runner>> {
        self.check_consent(path, scene)?;
        let Some(game) = scene.actor.game_mut() else { return Ok(Arc::new(Simulator::default())) };
        game.timeout_sec = self.flags.timeout.or(game.timeout_sec);
        let runner = self.launch(
            path,
            self.with_program(game.launch()).map_err(|cause| format!("{}: {cause}", path.display()))?,
        )?;
        for preset in presets {
            let values = preset.values();
            let stored = StoredNames { preset, values: &values, scene: Some(scene), typed: &self.names };
            let (info, named) = (runner.known_game().info_for(stored), stored.undeclared());
            let unknown = preset.unknown_entries();
            let in_use = unknown.keys().chain(scene.values.keys()).chain(&self.names).map(|name| name.trim());
            info.check_names(in_use).map_err(|cause| format!("{}: {cause}", path.display()))?;
            let cvars = info.cvars_with(preset.registry(), named.iter().map(String::as_str));
            preset.declare(&cvars).into_iter().next().map_or(Ok(()), Err)?;
            if let Some(game) = scene.actor.game_mut() {
                game.info = KnownInfo(Some(info));
            }
            let fault = scene.value_faults(preset.registry()).into_iter().next();
            fault.map_or(Ok(()), |cause| Err(format!("{}: {cause}", path.display())))?;
        }
        if let Err(fault) = scene.check_measures() {
            return Err(fault.locate(&Source::read(path)?).into());
        }
        Ok(runner)
    }

    fn launch(&mut self, path: &Path, launch: Launch) -> Result<Arc<GameRunner>> {
        if let Some((_, runner)) = self.launched.iter().find(|(known, _)| *known == launch) {
            return Ok(runner.clone());
        }
        let name = path.display().to_string();
        let log = GameLog::new(move |news| match news {
            News::Output => {}
            News::Warning(text) => output::warn(&[format!("{name}: {text}")]),
            News::Task(text) => output::say(format!("{name}: {text}")),
        });
        let started =
            GameRunner::start(launch.clone(), read_project(&launch)?, Arc::new(log), &Progress::default());
        let runner = Arc::new(started.map_err(|error| format!("{}: {error}", path.display()))?);
        self.launched.push((launch, runner.clone()));
        Ok(runner)
    }
}

/// A study's runner, which tells of the first runs that fail. The study goes on without them.
pub(super) struct TellingRunner {
    runner: Arc<dyn Runner>,
    failures: AtomicUsize,
}

impl TellingRunner {
    pub fn over(runner: Arc<dyn Runner>) -> Arc<dyn Runner> {
        Arc::new(Self { runner, failures: AtomicUsize::new(0) })
    }
}

impl Runner for TellingRunner {
    fn run(&self, plan: &Plan, detail: Detail, progress: &Progress) -> std::result::Result<Run, RunError> {
        let result = self.runner.run(plan, detail, progress);
        if let Err(RunError::Failed(cause)) = &result
            && self.failures.fetch_add(1, Relaxed) < MAX_TOLD_FAILURES
        {
            let given = plan
                .values
                .registry()
                .iter()
                .filter(|(id, _)| *plan.values.origin(*id) == Origin::CommandLine);
            let values: String =
                given.map(|(id, cvar)| format!("{}={} ", cvar.name, plan.values.get(id))).collect();
            output::warn(&[format!("the run with {values}at {} Hz has no result: {cause}", plan.hz)]);
        }
        result
    }

    fn run_and_repeat(
        &self,
        plan: &Plan,
        detail: Detail,
        progress: &Progress,
    ) -> std::result::Result<Run, RunError> {
        self.runner.run_and_repeat(plan, detail, progress)
    }
}

/// Keeps a choice of Godot's program for the editor.
pub(super) fn remember_godot(program: &Path) -> std::result::Result<(), String> {
    let folder = Consent::user_folder().ok_or("there is no folder to keep the choice of Godot in")?;
    std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    remember_program(&find_program(Some(program), None)?, &folder)
}
