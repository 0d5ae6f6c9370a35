//! The game that the open scene names: consent, launching it, and launching it again when it changes.

use crate::editor::effect::{Effect, Effects};
use crate::job::{Job, Waker};
use crate::record::Tone;
use crate::remote::launched::{Consent, GameLog, GameRunner};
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
    launch: Launch,
    /// Its files, with when each was last written as of its launch.
    files: Vec<(PathBuf, Option<SystemTime>)>,
    /// How many of the log's warnings have been said.
    said_warnings: usize,
}

impl LaunchedGame {
    pub fn command(&self) -> &GameCommandLine {
        &self.launch.command
    }
}

pub(crate) struct Launcher {
    pub game: Option<LaunchedGame>,
    consent: Consent,
    job: Job<GameRunner>,
    wake: Waker,
}

fn stamped_files(spec: &GameSpec) -> Vec<(PathBuf, Option<SystemTime>)> {
    let stamped = |file: PathBuf| (file.clone(), file.metadata().and_then(|own| own.modified()).ok());
    spec.files().into_iter().map(stamped).collect()
}

impl Launcher {
    pub(super) fn new(folder: Option<&Path>, wake: &Waker) -> Self {
        Self {
            game: None,
            consent: Consent::in_folder(folder),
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
        let (launch, wake) = (spec.launch(), self.wake.clone());
        let log = Arc::new(GameLog::new(move |_| wake()));
        let state = if self.consent.is_given_to(&launch.command) {
            let (launch, log) = (launch.clone(), log.clone());
            self.job.start(move |task| {
                let started = GameRunner::start(launch, log, &task.progress);
                started.map(|runner| task.send(runner.with_one_ahead())).map_err(|error| error.to_string())
            });
            LaunchState::Starting
        } else {
            effects.push(Effect::AskToLaunch(launch.command.clone()));
            LaunchState::NeedsConsent
        };
        self.game = Some(LaunchedGame { state, log, launch, files: stamped_files(spec), said_warnings: 0 });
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
        match self.job.result(wait) {
            Some(Ok(runner)) => {
                game.state = LaunchState::Ready;
                effects.push(Effect::GameStarted(Arc::new(runner)));
            }
            Some(Err(cause)) => game.state = LaunchState::Failed(cause),
            None => {}
        }
        for warning in game.log.warnings().into_iter().skip(game.said_warnings) {
            game.said_warnings += 1;
            effects.say(Tone::Caution, warning);
        }
    }
}
