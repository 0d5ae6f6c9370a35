//! The game that the open scene names: consent, launching it, and launching it again when it changes.

use crate::editor::effect::{Effect, Effects};
use crate::engines::godot::Project;
use crate::job::{Job, Waker};
use crate::record::Tone;
use crate::remote::godot::{remember_program, with_program};
use crate::remote::launched::{Consent, GameLog, GameRunner, read_project};
use crate::scene::{GameCommandLine, GameSpec, Launch};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// How the scene's game stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LaunchState {
    NeedsConsent,
    Starting,
    Ready,
    /// It could not be launched, for this reason.
    Failed(String),
}

/// The game of the open scene.
pub(crate) struct LaunchedGame {
    pub state: LaunchState,
    pub log: Arc<GameLog>,
    /// The Godot project that it is, once that has been read.
    pub project: Option<Arc<Project>>,
    /// What starts it.
    pub command: GameCommandLine,
    /// As the scene asks for it.
    launch: Launch,
    /// Its files, with when each was last written as of its launch.
    files: Vec<(PathBuf, Option<SystemTime>)>,
    /// How many of the log's warnings have been said.
    said_warnings: usize,
}

/// How far a launch has got.
enum Launched {
    Read(Option<Arc<Project>>),
    Started(Box<GameRunner>),
}

pub(crate) struct Launcher {
    pub game: Option<LaunchedGame>,
    consent: Consent,
    /// The editor's own folder.
    folder: Option<PathBuf>,
    /// The Godot that the user has chosen since the editor started.
    godot: Option<PathBuf>,
    job: Job<Launched>,
    wake: Waker,
}

fn stamped_files(spec: &GameSpec) -> Vec<(PathBuf, Option<SystemTime>)> {
    let stamped = |file: PathBuf| (file.clone(), file.metadata().and_then(|own| own.modified()).ok());
    spec.watched_files().into_iter().map(stamped).collect()
}

impl Launcher {
    pub(super) fn new(folder: Option<&Path>, wake: &Waker) -> Self {
        Self {
            game: None,
            consent: Consent::in_folder(folder),
            folder: folder.map(PathBuf::from),
            godot: None,
            job: Job::new("the game's launch", wake),
            wake: wake.clone(),
        }
    }

    /// Keeps up with the open scene, whose game this is.
    pub(in crate::editor) fn follow(&mut self, spec: Option<&GameSpec>, effects: &mut Effects) {
        if self.game.as_ref().map(|game| &game.launch) != spec.map(GameSpec::launch).as_ref() {
            self.launch(spec, effects);
        }
    }

    /// Launches the game again if one of its files has changed.
    pub(in crate::editor) fn reload(&mut self, spec: Option<&GameSpec>, effects: &mut Effects) {
        let is_changed = |(game, spec): &(&LaunchedGame, &GameSpec)| {
            game.state != LaunchState::NeedsConsent && game.files != stamped_files(spec)
        };
        if self.game.as_ref().zip(spec).filter(is_changed).is_some() {
            effects.say(Tone::Info, "The game has changed, and is launched again");
            self.launch(spec, effects);
        }
    }

    /// Ends the last game and launches this one, or asks for the consent to.
    pub(in crate::editor) fn launch(&mut self, spec: Option<&GameSpec>, effects: &mut Effects) {
        self.job.cancel();
        let old = self.game.take();
        let is_same =
            old.as_ref().zip(spec).is_some_and(|(old, spec)| old.launch.command == spec.launch().command);
        effects.push(Effect::GameEnded { is_coming_back: is_same });
        let Some(spec) = spec else { return };
        let wake = self.wake.clone();
        let log = Arc::new(GameLog::new(move |_| wake()));
        let found = with_program(spec.launch(), self.godot.as_deref(), self.folder.as_deref());
        let command = found.as_ref().map_or(spec.launch().command, |launch| launch.command.clone());
        let state = match found {
            Err(cause) => {
                effects.push(Effect::AskForGodot);
                LaunchState::Failed(cause)
            }
            Ok(launch) if self.consent.is_given_to(&launch.command) => {
                let log = log.clone();
                self.job.start(move |task| {
                    let project = read_project(&launch)?;
                    task.send(Launched::Read(project.clone()));
                    let runner = GameRunner::start(launch, project, log, &task.progress)
                        .map_err(|error| error.to_string())?;
                    task.send(Launched::Started(runner.with_one_ahead().into()));
                    Ok(())
                });
                LaunchState::Starting
            }
            Ok(launch) => {
                effects.push(Effect::AskToLaunch(launch.command));
                LaunchState::NeedsConsent
            }
        };
        let (project, launch) = (old.filter(|_| is_same).and_then(|old| old.project), spec.launch());
        self.game = Some(LaunchedGame {
            state,
            log,
            project,
            command,
            launch,
            files: stamped_files(spec),
            said_warnings: 0,
        });
    }

    /// Takes the user's choice of Godot's program, and launches the game with it.
    pub(in crate::editor) fn choose_godot(
        &mut self,
        program: PathBuf,
        spec: Option<&GameSpec>,
        effects: &mut Effects,
    ) {
        if let Some(Err(cause)) = self.folder.as_ref().map(|folder| remember_program(&program, folder)) {
            effects.say(Tone::Caution, format!("You will be asked again next time: {cause}"));
        }
        self.godot = Some(program);
        self.launch(spec, effects);
    }

    /// Takes the user's consent to a command, and launches the game.
    pub(in crate::editor) fn agree(
        &mut self,
        command: &GameCommandLine,
        spec: Option<&GameSpec>,
        effects: &mut Effects,
    ) {
        if let Err(cause) = self.consent.give(command) {
            effects.say(Tone::Caution, format!("You will be asked again next time: {cause}"));
        }
        self.launch(spec, effects);
    }

    /// Takes in a launch that ends within `wait`, and says what there is to warn of.
    pub(in crate::editor) fn collect(&mut self, wait: Duration, effects: &mut Effects) {
        let Some(game) = &mut self.game else { return };
        while game.state == LaunchState::Starting
            && let Some(step) = self.job.next(wait)
        {
            match step {
                Ok(Launched::Read(project)) => game.project = project,
                Ok(Launched::Started(runner)) => {
                    game.state = LaunchState::Ready;
                    effects.push(Effect::GameStarted(runner.into()));
                }
                Err(cause) => game.state = LaunchState::Failed(cause),
            }
        }
        for warning in game.log.warnings().into_iter().skip(game.said_warnings) {
            game.said_warnings += 1;
            effects.say(Tone::Caution, warning);
        }
    }
}
