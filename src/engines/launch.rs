//! Launching a scene's game: from its sources to a runner, for the editor and the command line alike.

use super::project::DriverContext;
use super::{GameRef, Project, StoredNames};
use crate::cvar::Declaration;
use crate::game::CommandLine;
use crate::game::launch::{GameLog, GameRunner, Spawner, Timeouts};
use crate::job::Progress;
use crate::record::Run;
use crate::run::RunError;
use crate::scene::{BuildStamp, GameBuild, GameInfo, GameSpec};
use std::sync::Arc;
use std::time::Duration;

const DEFAULT_START_TIMEOUT_SEC: f64 = 120.0;

/// All that a launch depends on. Two scenes with equal ones can share a launched game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LaunchSettings {
    pub game: GameRef,
    timeouts: Timeouts,
}

impl LaunchSettings {
    pub fn of(spec: &GameSpec) -> Self {
        let game = GameRef::of(spec);
        let start_sec = spec.start_timeout_sec.or(spec.timeout_sec).unwrap_or(DEFAULT_START_TIMEOUT_SEC);
        let frame_sec = spec.timeout_sec.unwrap_or(game.engine.timeout_sec);
        let timeouts =
            Timeouts { start: Duration::from_secs_f64(start_sec), frame: Duration::from_secs_f64(frame_sec) };
        Self { game, timeouts }
    }

    /// The same, for the game as it is read in another way.
    pub fn with_game(&self, game: GameRef) -> Self {
        Self { game, timeouts: self.timeouts }
    }

    /// Starts the game. `project` is what was read of it after `stamp` was made, and the user has agreed to `command`.
    pub fn start(
        &self,
        project: Arc<dyn Project>,
        stamp: BuildStamp,
        command: &CommandLine,
        log: Arc<GameLog>,
        progress: &Progress,
    ) -> Result<LaunchedGame, RunError> {
        let timeouts = self.timeouts;
        let driver = project.clone().driver(DriverContext { command, timeouts, log: &log, progress })?;
        let runner = GameRunner::start(Spawner { driver, timeouts, log }, stamp, project.hz(), progress)?;
        let known = KnownGame { project, declared: runner.declared().clone() };
        Ok(LaunchedGame { known, runner: runner.into() })
    }
}

/// One build of a game, ready to be replayed.
#[derive(Clone)]
pub(crate) struct LaunchedGame {
    pub known: KnownGame,
    pub runner: Arc<GameRunner>,
}

/// What a launch has found out about a game. It keeps no process alive.
#[derive(Clone)]
pub(crate) struct KnownGame {
    project: Arc<dyn Project>,
    declared: Arc<GameInfo>,
}

impl KnownGame {
    /// Whether only a run can tell whose values its player has.
    pub fn has_unsure_player(&self) -> bool {
        self.project.has_unsure_player()
    }

    /// The game as it must be read for the player of a run to have its own values, unless it has them.
    pub fn for_player_of(&self, run: &Run) -> Option<GameRef> {
        self.project.with_player_from(&run.results.player_home)
    }

    /// The CVar of one of its values, by any name that it has now.
    pub fn cvar_named(&self, name: &str) -> Result<Declaration, String> {
        self.project.cvar_named(name)
    }

    /// The CVar for a value of the running game: by the way to it there, and by the name that the files have for it.
    pub fn cvar_for(&self, address: &str, home: &str) -> Result<Declaration, String> {
        self.project.cvar_for(address, home)
    }

    /// The build of this stamp as these names need it, and the CVars that their preset is to declare.
    pub fn build_for(&self, stamp: BuildStamp, stored: StoredNames) -> (GameBuild, Vec<Declaration>) {
        let info = self.project.info(&self.declared, stored);
        let cvars = info.cvars_with(stored.preset.registry(), &stored.undeclared());
        (GameBuild { stamp, info }, cvars)
    }
}
