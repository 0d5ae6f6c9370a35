//! A game of any engine that a command starts, and that speaks docs/protocol.md itself.

mod decoder;

use super::project::DriverContext;
use super::{Engine, GameRef, Project, StoredNames};
use crate::game::CommandLine;
use crate::game::driver::{Decoder, Driver, Invocation, Mode, Request};
use crate::game::launch::GameLog;
use crate::job::Progress;
use crate::run::RunError;
use crate::scene::{Fault, GameInfo, GameSyntax, Options};
use decoder::ProtocolDecoder;
use std::path::PathBuf;
use std::sync::Arc;

const MAX_WORDS: usize = 256;
const MAX_WORD_BYTES: usize = 4096;

pub(super) static ENGINE: Engine = Engine {
    syntax: GameSyntax {
        actor: "Game",
        folder_key: "folder",
        project_file: None,
        option_keys: &["command", "watch", "fresh"],
        check: |options| CommandGame::read(options).map(drop),
        metrics: || &[],
        has_user_folder: false,
        has_frames: false,
        takes_edits: false,
    },
    program: None,
    timeout_sec: 10.0,
    can_be_watched: false,
    plays_a_copy: false,
    command: |game| CommandGame::of(game).command,
    source_files: files,
    watched_files: files,
    jump_control: |_| Ok(None),
    read: |game| Ok(Arc::new(CommandGame::of(game))),
};

/// The fields of `Game(command: [..])`. They are all that is known of such a game before it starts.
#[derive(Default)]
struct CommandGame {
    /// The program and its arguments.
    command: Vec<String>,
    /// More files whose change makes a new build.
    watch: Vec<String>,
    /// Whether every run gets a new process, whatever the game says of itself.
    is_fresh: bool,
}

impl CommandGame {
    fn read(options: &Options) -> Result<Self, Fault> {
        let command = words(options, "command")?;
        if command.first().is_none_or(String::is_empty) {
            return Err(Fault::new("command", r#"`command` needs a program, as in ["python3", "hop.py"]"#));
        }
        Ok(Self { command, watch: words(options, "watch")?, is_fresh: options.get("fresh")? })
    }

    /// A scene is checked as it is read and edited, so its game's options are sound.
    fn of(game: &GameRef) -> Self {
        Self::read(&game.options).unwrap_or_default()
    }
}

fn words(options: &Options, key: &str) -> Result<Vec<String>, Fault> {
    let words: Vec<String> = options.get(key)?;
    if words.len() > MAX_WORDS || words.iter().any(|word| word.len() > MAX_WORD_BYTES) {
        let cause = format!("`{key}` is over the limit of {MAX_WORDS} words of {MAX_WORD_BYTES} bytes");
        return Err(Fault::new(key, cause));
    }
    Ok(words)
}

/// The files that a game is made of, as far as its scene tells: the program, the script that it is given, and
/// those under `watch`.
fn files(game: &GameRef) -> Vec<PathBuf> {
    let CommandGame { command, watch, .. } = CommandGame::of(game);
    let in_folder = |name: &String| game.folder.join(name);
    let named = game.written_command().program();
    // A program that has yet to be built is watched too.
    let program = which::which(&named).ok().or(named.is_absolute().then_some(named));
    // What follows `--log` may be a file that the game writes, and watching that would launch it for ever.
    let operand = command.windows(2).find(|pair| !pair[0].starts_with("--") && !pair[1].starts_with('-'));
    let script = operand.map(|pair| in_folder(&pair[1])).filter(|file| file.is_file());
    program.into_iter().chain(script).chain(watch.iter().map(in_folder)).collect()
}

impl Project for CommandGame {
    fn info(&self, declared: &Arc<GameInfo>, _: StoredNames) -> Arc<GameInfo> {
        declared.clone()
    }

    fn driver(self: Arc<Self>, context: DriverContext) -> Result<Arc<dyn Driver>, RunError> {
        let command = context.command.clone();
        Ok(Arc::new(CommandDriver { command, is_fresh: self.is_fresh, log: context.log.clone() }))
    }
}

/// Runs the command as it is.
struct CommandDriver {
    command: CommandLine,
    is_fresh: bool,
    log: Arc<GameLog>,
}

impl Driver for CommandDriver {
    fn prepare_process(&self, _: Mode, _fps: u32, _: &Progress) -> Result<Invocation, RunError> {
        Ok(Invocation::in_place(self.command.clone()))
    }

    fn decoder(&self, request: &Request) -> Box<dyn Decoder> {
        Box::new(ProtocolDecoder::new(request.info.clone(), self.log.clone()))
    }

    fn reuses_processes(&self) -> bool {
        !self.is_fresh
    }
}
