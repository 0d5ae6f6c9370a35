//! A game of any engine that a command starts, and that speaks docs/protocol.md itself.

mod decoder;
mod driver;
mod level;

use super::project::DriverContext;
use super::{Engine, GameRef, Project, StoredNames};
use crate::game::driver::Driver;
use crate::record::Metric;
use crate::record::report::{Space, player_metrics};
use crate::run::RunError;
use crate::scene::level::Level;
use crate::scene::{Fault, GameInfo, GameSyntax, Options};
use driver::CommandDriver;
use level::LevelMesh;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

const MAX_WORDS: usize = 256;
const MAX_WORD_BYTES: usize = 4096;

pub(super) static ENGINE: Engine = Engine {
    syntax: GameSyntax {
        actor: "Game",
        folder_key: "folder",
        project_file: None,
        option_keys: &["command", "watch", "fresh", "level"],
        check: |options| CommandGame::read(options).map(drop),
        metrics: || &METRICS,
        has_user_folder: false,
        has_frames: false,
        takes_edits: true,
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
    /// The glTF file that is drawn around it, from its folder.
    level: Option<String>,
}

impl CommandGame {
    fn read(options: &Options) -> Result<Self, Fault> {
        let command = words(options, "command")?;
        if command.first().is_none_or(String::is_empty) {
            return Err(Fault::new("command", r#"`command` needs a program, as in ["python3", "hop.py"]"#));
        }
        Ok(Self {
            command,
            watch: words(options, "watch")?,
            is_fresh: options.get("fresh")?,
            level: options.get("level")?,
        })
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
/// those under `watch` and `level`.
fn files(game: &GameRef) -> Vec<PathBuf> {
    let CommandGame { command, watch, level, .. } = CommandGame::of(game);
    let in_folder = |name: &String| game.folder.join(name);
    // A program that has yet to be built is watched too.
    let program = Some(game.written_command().program()).filter(|program| program.is_absolute());
    // What follows `--log` may be a file that the game writes, and watching that would launch it for ever.
    let operand = command.windows(2).find(|pair| !pair[0].starts_with("--") && !pair[1].starts_with('-'));
    let script = operand.map(|pair| in_folder(&pair[1])).filter(|file| file.is_file());
    program.into_iter().chain(script).chain(watch.iter().chain(&level).map(in_folder)).collect()
}

/// Every metric that the player of such a game can have.
static METRICS: LazyLock<Vec<Metric>> =
    LazyLock::new(|| player_metrics(&[Space::CENTIMETRES, Space::METRES_Y_UP, Space::PIXELS]));

impl Project for CommandGame {
    fn info(&self, declared: &Arc<GameInfo>, _: StoredNames) -> Arc<GameInfo> {
        GameInfo { metrics: player_metrics(&[declared.space]), ..(**declared).clone() }.into()
    }

    fn driver(self: Arc<Self>, context: DriverContext) -> Result<Arc<dyn Driver>, RunError> {
        let DriverContext { command, log, .. } = context;
        let mut level = LevelMesh::default();
        if let Some(name) = &self.level {
            let read = Level::read(&command.folder.join(name))
                .map_err(|error| RunError::Failed(error.to_string()))?;
            for warning in &read.warnings {
                log.warn(warning.clone());
            }
            level = LevelMesh::of(&read);
        }
        Ok(Arc::new(CommandDriver {
            command: command.clone(),
            is_fresh: self.is_fresh,
            level,
            log: log.clone(),
        }))
    }
}
