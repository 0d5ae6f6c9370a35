//! Launching the games that scenes name, with the user's consent.

use super::programs::ProgramFlags;
use super::{Result, output};
use crate::cvar::{Declaration, Origin};
use crate::engines::{GameRef, LaunchSettings, LaunchedGame, StoredNames};
use crate::game::launch::{Consent, GameLog, News};
use crate::job::Progress;
use crate::mechanics::Library;
use crate::preset::Preset;
use crate::record::{Detail, Run};
use crate::run::{Plan, RunError, Runner, Scene, Simulator};
use crate::scene::{BuildStamp, SceneActor, TIMEOUT_LIMITS_SEC};
use crate::text::Source;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many of a study's runs that fail are told of in full.
const MAX_TOLD_FAILURES: usize = 5;

#[derive(clap::Args)]
pub(super) struct GameFlags {
    /// Launch the command that a scene names, this once. A command that was agreed to in the editor needs no flag
    #[arg(long)]
    trust: bool,
    /// Give up on a game after this long with no frame [default: the scene's own, or 10 for a command and 30 for a project]
    #[arg(long, value_name = "SEC", value_parser = timeout_sec)]
    timeout: Option<f64>,
    #[command(flatten)]
    programs: ProgramFlags,
}

fn timeout_sec(text: &str) -> std::result::Result<f64, String> {
    let (low, high) = TIMEOUT_LIMITS_SEC.into_inner();
    let sec = text.parse().ok().filter(|sec| TIMEOUT_LIMITS_SEC.contains(sec));
    sec.ok_or_else(|| format!("expected a number of seconds from {low} to {high}"))
}

/// The games that one command has launched. Scenes of the same game share its processes.
pub(super) struct Games<'a> {
    flags: &'a GameFlags,
    launched: Vec<(LaunchSettings, LaunchedGame)>,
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

    /// Refuses a scene whose game may not be launched.
    pub fn check_consent(&self, path: &Path, scene: &Scene) -> Result<()> {
        let Some(game) = scene.actor.game().map(GameRef::of) else { return Ok(()) };
        let command =
            game.command(&self.flags.programs.programs()).unwrap_or_else(|_| game.written_command());
        if self.flags.trust || Consent::in_folder(crate::folders::own_data().as_deref()).is_given_to(&command)
        {
            return Ok(());
        }
        Err(format!(
            "{}: this scene runs a program, and nothing is launched without your consent. If you trust it, add \
             --trust, or open the scene in the editor and agree there.\n    command: {command}\n    folder:  {:?}",
            path.display(),
            command.folder
        )
        .into())
    }

    /// What plays a scene. Its game is launched, if it has one, and the scene and the presets learn its CVars.
    pub fn runner(
        &mut self,
        path: &Path,
        scene: &mut Scene,
        presets: &mut [Preset],
    ) -> Result<Arc<dyn Runner>> {
        self.check_consent(path, scene)?;
        let Some(spec) = scene.actor.game_mut() else { return Ok(Arc::new(Simulator::default())) };
        spec.timeout_sec = self.flags.timeout.or(spec.timeout_sec);
        let settings = LaunchSettings::of(spec);
        let mut game = self.launch(path, settings.clone())?;
        if let Some(truer) = self.find_player(&game, scene, presets) {
            game = self.launch(path, settings.with_game(truer))?;
        }
        let in_scene = |cause: String| format!("{}: {cause}", path.display());
        for preset in presets {
            self.declare_spawned(&game, scene, preset)?;
            let stored =
                StoredNames { preset, values: &preset.values(), scene: Some(scene), typed: &self.names };
            let (build, cvars) = game.known.build_for(game.runner.stamp(), stored);
            let unknown = preset.unknown_entries();
            let in_use = unknown.keys().chain(scene.set_names()).chain(&self.names);
            build.info.check_names(in_use.map(|name| name.trim())).map_err(in_scene)?;
            if let Some(refusal) = preset.declare(&cvars).into_iter().next() {
                return Err(refusal.into());
            }
            scene.set_build(Some(build));
            if let Some(cause) = scene.value_faults(preset.registry()).into_iter().next() {
                return Err(in_scene(cause).into());
            }
        }
        if let Err(fault) = scene.check_measures() {
            return Err(fault.locate(&Source::read(path)?).into());
        }
        Ok(game.runner)
    }

    /// Plays a scene whose player's values are about to be changed, to see which file it loads that from. Returns the
    /// game as it must then be read, if that is not how it was.
    fn find_player(&self, game: &LaunchedGame, scene: &Scene, presets: &[Preset]) -> Option<GameRef> {
        let has_values = |preset: &Preset| preset.source.path.is_some();
        let is_tuned =
            !self.names.is_empty() || scene.set_names().next().is_some() || presets.iter().any(has_values);
        let plan = untuned_plan(game, scene).ok().filter(|_| is_tuned && game.known.has_unsure_player())?;
        game.known.for_player_of(&game.runner.run(&plan, Detail::Metrics, &Progress::default()).ok()?)
    }

    /// Asks the running game for the names that its files cannot place, such as those of nodes that code renames.
    fn declare_spawned(&self, game: &LaunchedGame, scene: &Scene, preset: &mut Preset) -> Result<()> {
        let stored = StoredNames { preset, values: &preset.values(), scene: Some(scene), typed: &self.names };
        let (build, _) = game.known.build_for(game.runner.stamp(), stored);
        let mut names = stored.undeclared();
        names.retain(|name| name.contains(':') && build.info.check_names([&**name].into_iter()).is_err());
        if names.is_empty() {
            return Ok(());
        }
        let plan = untuned_plan(game, scene)?;
        let objects = game.runner.objects(&plan, &Progress::default()).map_err(|error| error.to_string())?;
        let cvar = |name: &String| {
            let cvar = game.known.cvar_named(&objects.name_in_files(name)?).ok()?;
            Some(Declaration { name: name.clone(), ..cvar })
        };
        let cvars: Vec<_> = names.iter().filter_map(cvar).collect();
        Ok(preset.declare(&cvars).into_iter().next().map_or(Ok(()), Err)?)
    }

    fn launch(&mut self, path: &Path, settings: LaunchSettings) -> Result<LaunchedGame> {
        if let Some((_, launched)) = self.launched.iter().find(|(known, _)| *known == settings) {
            return Ok(launched.clone());
        }
        let name = path.display().to_string();
        let command = settings.game.command(&self.flags.programs.programs());
        let command = command.map_err(|missing| format!("{name}: {missing}"))?;
        let log = GameLog::new(move |news| match news {
            News::Output => {}
            News::Warning(text) => output::warn(&[format!("{name}: {text}")]),
            News::Task(text) => output::say(format!("{name}: {text}")),
        });
        // No command launches a game twice, so its files need not be listed for the stamp.
        let started = settings.start(
            settings.game.read()?,
            BuildStamp::new(&[]),
            &command,
            log.into(),
            &Progress::default(),
        );
        let launched = started.map_err(|error| format!("{}: {error}", path.display()))?;
        self.launched.push((settings, launched.clone()));
        Ok(launched)
    }
}

/// The plan of a scene with the game's own values.
fn untuned_plan(game: &LaunchedGame, scene: &Scene) -> Result<Plan> {
    let preset = Library::new().blank_preset();
    let stored = StoredNames { preset: &preset, values: &preset.values(), scene: None, typed: &[] };
    let mut untuned = scene.clone();
    untuned.values.clear();
    untuned.edits.clear();
    untuned.lead_in_values.clear();
    untuned.tune_from_sec = None;
    untuned.metrics.clear();
    untuned.expect.clear();
    untuned.set_build(Some(game.known.build_for(game.runner.stamp(), stored).0));
    Ok(Plan::new(untuned.into(), preset.values(), None)?)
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

    fn pace(&self) -> crate::run::Pace {
        self.runner.pace()
    }
}
