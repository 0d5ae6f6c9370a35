//! The game that the open scene names: consent, launching it, and launching it again when it changes.

use super::Document;
use super::effect::{Effect, Effects};
use crate::cvar::{Declaration, Values};
use crate::engines::outline::Outline;
use crate::engines::{GameRef, KnownGame, LaunchSettings, LaunchedGame, Program, Programs, StoredNames};
use crate::game::CommandLine;
use crate::game::launch::{Consent, GameLog, GameRunner};
use crate::job::{Job, Waker};
use crate::preset::Preset;
use crate::record::{History, Run, Tone};
use crate::run::{Runner, Simulator};
use crate::scene::{BuildStamp, GameBuild, UserFiles};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// How the scene's game stands.
pub(crate) enum GameState {
    NeedsConsent,
    Starting,
    Ready(Arc<GameRunner>),
    /// It could not be launched, for this reason.
    Failed(String),
}

/// The game of the open scene.
pub(crate) struct OpenGame {
    pub state: GameState,
    pub log: Arc<GameLog>,
    /// What starts it.
    pub command: CommandLine,
    /// What can be chosen in its project. It is empty until that has been read.
    pub outline: Outline,
    settings: LaunchSettings,
    stamp: BuildStamp,
    /// What its last good launch found. That stands in while it is launched again, and if that fails.
    known: Option<KnownGame>,
    /// How many of the log's warnings have been said.
    said_warnings: usize,
}

impl OpenGame {
    pub fn game(&self) -> &GameRef {
        &self.settings.game
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.state, GameState::Ready(_))
    }
}

/// How far a launch has got.
enum Step {
    Read(Outline),
    Started(LaunchedGame),
}

/// The one owner of the open scene's game.
pub(crate) struct SceneGame {
    /// Absent while the scene is a built-in mechanic's.
    pub open: Option<OpenGame>,
    consent: Consent,
    programs: Programs,
    /// A game as a scene names it, and as it must be read for its player to have its own values.
    learnt: Option<[GameRef; 2]>,
    /// The input of the run that taught that. An edit may lead the same input elsewhere, and must not move itself.
    learnt_from: BTreeMap<String, History>,
    /// Whether the last launch was only to list the right player's values, which is no news to the user.
    pub(super) is_launched_for_player: bool,
    job: Job<Step>,
    wake: Waker,
}

impl SceneGame {
    /// Consent and the choice of programs are kept in `own_folder`.
    pub(super) fn new(own_folder: Option<&Path>, wake: &Waker) -> Self {
        Self {
            open: None,
            consent: Consent::in_folder(own_folder),
            programs: Programs::remembered_in(own_folder),
            learnt: None,
            learnt_from: BTreeMap::new(),
            is_launched_for_player: false,
            job: Job::new("the game's launch", wake),
            wake: wake.clone(),
        }
    }

    /// What plays the open scene's plans, unless its game is not ready.
    pub fn runner(&self) -> Option<Arc<dyn Runner>> {
        match self.open.as_ref().map(|game| &game.state) {
            None => Some(Arc::new(Simulator::default())),
            Some(GameState::Ready(runner)) => Some(runner.clone()),
            Some(_) => None,
        }
    }

    /// As [`Self::runner`], for work that cannot wait.
    pub(super) fn ready_runner(&self) -> Result<Arc<dyn Runner>, String> {
        self.runner().ok_or_else(|| "the game has not been launched".into())
    }

    /// Whether play by hand goes on in a window of the game's, and not in ours.
    pub fn is_played_in_its_window(&self) -> bool {
        self.open.is_some()
    }

    /// Whether a replay can be shown in a window of the game's, once that is ready.
    pub fn can_be_watched(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.game().engine.can_be_watched)
    }

    /// What its last good launch found.
    pub fn known(&self) -> Option<&KnownGame> {
        self.open.as_ref()?.known.as_ref()
    }

    /// Whether it has objects to look into.
    pub fn has_objects(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.outline.signals.is_some())
    }

    /// Its scripts, the player's first.
    pub fn scripts(&self) -> &[crate::engines::outline::Script] {
        self.open.as_ref().map_or(&[], |open| &open.outline.scripts)
    }

    /// The script at a path, as its engine spells that.
    pub fn script(&self, path: &str) -> Option<&crate::engines::outline::Script> {
        self.scripts().iter().find(|script| script.path == path)
    }

    /// Whether it can draw its own picture of a replay, once it is ready.
    pub fn has_pictures(&self) -> bool {
        self.can_be_watched()
    }

    /// Whether it has scripts to show.
    pub fn has_scripts(&self) -> bool {
        !self.scripts().is_empty()
    }

    /// Its build as a preset with these values must name it, and the CVars for that preset to declare.
    pub(super) fn build_for(
        &self,
        document: &Document,
        preset: &Preset,
        values: &Values,
    ) -> Option<(GameBuild, Vec<Declaration>)> {
        let of_takes: Vec<_> =
            document.takes.all().iter().flat_map(|take| take.edited_names()).cloned().collect();
        let stored = StoredNames { preset, values, scene: Some(&document.scene.edited), typed: &of_takes };
        let open = self.open.as_ref()?;
        Some(open.known.as_ref()?.build_for(open.stamp, stored))
    }

    /// What its runs have read of its real user folder, if it is given a copy of that.
    pub(super) fn user_files_read(&self) -> Result<Option<UserFiles>, String> {
        match self.open.as_ref().map(|game| &game.state) {
            Some(GameState::Ready(runner)) => runner.user_files_read().map_err(|error| error.to_string()),
            _ => Ok(None),
        }
    }

    /// Keeps up with the open scene.
    pub(super) fn follow(&mut self, document: &Document, effects: &mut Effects) {
        if self.open.as_ref().map(|open| &open.settings)
            != document.game_spec().map(LaunchSettings::of).as_ref()
        {
            self.launch(document, effects);
        }
    }

    /// Launches the game again if a run has shown that its player has other values than those that are listed.
    pub(super) fn learn_player(&mut self, run: &Run, document: &Document, effects: &mut Effects) {
        let Some(open) = self.open.as_ref().filter(|open| open.is_ready()) else { return };
        if self.learnt_from == run.conditions.input
            && self.learnt.as_ref().is_some_and(|[named, _]| named == open.game())
        {
            return;
        }
        self.learnt_from.clone_from(&run.conditions.input);
        let named = open.game().clone();
        match open.known.as_ref().and_then(|known| known.for_player_of(run)) {
            Some(truer) => {
                self.learnt = Some([named, truer]);
                self.launch(document, effects);
                self.is_launched_for_player = true;
            }
            None if self.learnt.as_ref().is_some_and(|[earlier, _]| *earlier == named) => {}
            None => self.learnt = Some([named.clone(), named]),
        }
    }

    /// Launches the game again if one of its files has changed.
    pub(super) fn reload(&mut self, document: &Document, effects: &mut Effects) {
        if let Some(open) = &self.open
            && !matches!(open.state, GameState::NeedsConsent)
            && !open.stamp.matches(&open.game().watched_files())
        {
            effects.say(Tone::Info, "The game has changed, and is launched again");
            self.launch(document, effects);
        }
    }

    /// Ends the last game and launches the scene's, or asks for the consent to.
    pub(super) fn launch(&mut self, document: &Document, effects: &mut Effects) {
        self.is_launched_for_player = false;
        self.job.cancel();
        let Some(settings) = document.game_spec().map(LaunchSettings::of) else {
            self.open = None;
            return effects.push(Effect::GameReplaced);
        };
        let command = settings.game.written_command();
        let earlier = self.open.take().filter(|old| old.game().written_command() == command);
        let wake = self.wake.clone();
        let mut open = OpenGame {
            state: GameState::NeedsConsent,
            log: Arc::new(GameLog::new(move |_| wake())),
            command,
            outline: Outline::default(),
            stamp: BuildStamp::new(&settings.game.watched_files()),
            known: None,
            said_warnings: 0,
            settings,
        };
        match earlier {
            Some(earlier) => {
                effects.push(Effect::GameRelaunching { had_a_copy: earlier.game().engine.plays_a_copy });
                open.outline = earlier.outline;
                open.known = earlier.known;
            }
            None => effects.push(Effect::GameReplaced),
        }
        self.start(&mut open, effects);
        self.open = Some(open);
    }

    /// Starts a game on another thread, unless the user must first find its program or agree to it.
    fn start(&mut self, open: &mut OpenGame, effects: &mut Effects) {
        match open.game().command(&self.programs) {
            Ok(command) => open.command = command,
            Err(missing) => {
                open.state = GameState::Failed(missing.to_string());
                return effects.push(Effect::AskForProgram(missing.program));
            }
        }
        if !self.consent.is_given_to(&open.command) {
            return effects.push(Effect::AskToLaunch(open.command.clone()));
        }
        open.state = GameState::Starting;
        let settings = match &self.learnt {
            Some([named, truer]) if named == open.game() => open.settings.with_game(truer.clone()),
            _ => open.settings.clone(),
        };
        let command = open.command.clone();
        let log = open.log.clone();
        let stamp = open.stamp;
        self.job.start(move |task| {
            let project = settings.game.read()?;
            task.send(Step::Read(project.outline()));
            let started = settings.start(project, stamp, &command, log, &task.progress);
            let launched = started.map_err(|error| error.to_string())?;
            launched.runner.keep_one_ahead();
            task.send(Step::Started(launched));
            Ok(())
        });
    }

    /// Takes the user's choice of an engine's program, and launches the game with it.
    pub(super) fn use_program(
        &mut self,
        program: &Program,
        path: PathBuf,
        document: &Document,
        effects: &mut Effects,
    ) {
        if let Err(cause) = self.programs.remember(program, &path) {
            effects.say(Tone::Caution, format!("You will be asked again next time: {cause}"));
        }
        self.programs.name(program, path);
        self.launch(document, effects);
    }

    /// Takes the user's consent to a command, and launches the game.
    pub(super) fn agree(&mut self, command: &CommandLine, document: &Document, effects: &mut Effects) {
        if let Err(cause) = self.consent.give(command) {
            effects.say(Tone::Caution, format!("You will be asked again next time: {cause}"));
        }
        self.launch(document, effects);
    }

    /// Takes in a launch that ends within `wait`, and says what there is to warn of.
    pub(super) fn collect(&mut self, wait: Duration, effects: &mut Effects) {
        let Some(open) = &mut self.open else { return };
        while matches!(open.state, GameState::Starting)
            && let Some(step) = self.job.next(wait)
        {
            match step {
                Ok(Step::Read(outline)) => open.outline = outline,
                Ok(Step::Started(LaunchedGame { known, runner })) => {
                    open.state = GameState::Ready(runner);
                    open.known = Some(known);
                    effects.push(Effect::GameStarted);
                }
                Err(cause) => open.state = GameState::Failed(cause),
            }
        }
        for warning in open.log.warnings().into_iter().skip(open.said_warnings) {
            open.said_warnings += 1;
            effects.say(Tone::Caution, warning);
        }
    }
}
