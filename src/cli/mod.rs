//! The command line. Results go to standard output; warnings and errors to standard error.

mod check;
mod cvars;
mod diff;
mod export;
#[cfg(feature = "gui")]
mod film;
mod fit;
mod games;
mod import;
mod inspect;
mod link;
mod metrics;
mod no_effect;
mod options;
mod output;
mod preset_out;
mod programs;
mod progress;
mod project;
mod push;
mod rates;
mod run;
mod scene_flags;
mod scenes;
mod sensitivity;
mod sent;
mod set;
mod solve;
mod study_flags;
mod sweep;
mod why;

use crate::cleanup;
use crate::text::FileError;
use clap::Parser;
use output::say;
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  feelbench                                   open the editor
  feelbench path/to/godot-project             tune a Godot 4 game, as it is
  feelbench run carry-wall --set WallBounce=0.8 --json
  feelbench run carry-wall --metric \"sway_deg=max(abs(wobble_deg))\" --record wall.fbrun
  feelbench why carry-wall --at 1.5
  feelbench check --preset my-game.ron --hz 30,60,120
  feelbench diff default heavy --scene carry-wall
  feelbench sweep carry-wall --vary WallBounce=0:1:21 --vary ContactResetSec=0:0.5:21 --out map.csv
  feelbench solve carry-wall --vary WobbleDecay=1:20 --target wobble_settle_sec=0.4 --out quick.ron
  feelbench solve carry-wall carry-stairs --loadout lamp,wardrobe --hz 30,120 --vary WobbleDecay --target \"wobble_settle_sec<=0.3@carry-wall\"
  feelbench fit carry-wall --to knock.csv --vary BounceSpin WobbleDecay --out theirs.ron
  feelbench check jump.scene.ron --trust      a scene that launches your own game
  feelbench clip carry-wall --preset bouncy --variant default --from 1 --to 3 --out wall.gif
  feelbench import MyProject --out my-game.ron
  feelbench export my-game.ron --to unreal-ini --into MyProject --dry-run
  feelbench link --preset my-game.ron --duration 30 --csv play.csv
  feelbench push my-game.ron --unreal http://127.0.0.1:30010

Exit status: 0 success, 1 a failed check, a missed target, a poor fit or a value that did not take, 2 bad input.";

#[derive(Parser)]
#[command(bin_name = "feelbench", version, about, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Godot projects, scenes, presets, levels, recordings and logs to open in the editor: files, or built-in names
    files: Vec<PathBuf>,
    #[command(
        flatten,
        next_help_heading = "Programs, which the editor remembers. An environment variable still comes first"
    )]
    programs: programs::ProgramFlags,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the built-in scenes
    Scenes(scenes::Arguments),
    /// List the CVars and their values
    Cvars(cvars::Arguments),
    /// Run a scene, or read a recording or a log, and print its metrics and events
    Run(run::Arguments),
    /// Explain one tick of a run: its events, its casts, and the lines of a game's code that ran
    Why(why::Arguments),
    /// Run each scene's expectations
    Check(check::Arguments),
    /// Change values in a preset file, leaving the rest of it as it is
    Set(set::Arguments),
    /// Compare two presets and what they do in a scene, or two recordings or logs
    Diff(diff::Arguments),
    /// Run a scene over a grid of values, and write each run's metrics to a CSV file
    Sweep(sweep::Arguments),
    /// Rank CVars by how much of a metric's variation each one causes
    Sensitivity(sensitivity::Arguments),
    /// Search for values that give metrics their targets, and write them as a preset
    Solve(solve::Arguments),
    /// Find the values that bring a scene's curves closest to a log's, and write them as a preset
    Fit(Box<fit::Arguments>),
    /// Show which of a scene's metrics depend on the tick rate
    Rates(rates::Arguments),
    /// Make a preset from an Unreal or Godot project, a game's scene, an ini file, DumpCVars output or C++
    Import(import::Arguments),
    /// Write a preset for Unreal, Godot or Unity
    Export(export::Arguments),
    /// Apply a preset to a game that connects, and record what it reports
    Link(link::Arguments),
    /// Send a preset to a running Unreal through Remote Control, and read it back
    Push(push::Arguments),
    /// Validate and describe a scene, preset, schema, level, recording or log
    Inspect(inspect::Arguments),
    /// Draw a moment of a run to a PNG, with no display
    #[cfg(feature = "gui")]
    Picture(film::Picture),
    /// Draw a stretch of a run to a GIF, with no display
    #[cfg(feature = "gui")]
    Clip(film::Clip),
    /// Print a script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command that understood its input came out.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Success,
    Failed,
    Interrupted,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{0}")]
    Input(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] std::io::Error),
}

impl From<String> for Error {
    fn from(cause: String) -> Self {
        Self::Input(cause)
    }
}

type Result<T = Outcome> = std::result::Result<T, Error>;

/// Runs the command in the process's arguments. With none, it calls `open_editor` on the files named.
pub fn main<E: std::fmt::Display>(
    open_editor: impl FnOnce(Vec<PathBuf>) -> std::result::Result<(), E>,
) -> ExitCode {
    let own_folder = crate::folders::own_data();
    if let Some(folder) = &own_folder {
        crate::crash::report_panics(folder);
    }
    let arguments = Arguments::parse();
    cleanup::handle_signals();
    cleanup::clear_abandoned_scratch();
    // The editor tells of that in its window.
    if let Some(folder) = own_folder.filter(|_| arguments.command.is_some()) {
        output::warn(&crate::engines::recover(&folder));
    }
    let out = &mut std::io::stdout().lock();
    let result = match arguments.command {
        None => match mistyped_command(&arguments.files).or_else(|| arguments.programs.remember().err()) {
            Some(cause) => Err(cause.into()),
            None => match open_editor(arguments.files) {
                Ok(()) => Ok(Outcome::Success),
                Err(error) => Err(error.to_string().into()),
            },
        },
        Some(Command::Scenes(arguments)) => scenes::main(arguments, out),
        Some(Command::Cvars(arguments)) => cvars::main(arguments, out),
        Some(Command::Run(arguments)) => run::main(arguments, out),
        Some(Command::Why(arguments)) => why::main(arguments, out),
        Some(Command::Check(arguments)) => check::main(arguments, out),
        Some(Command::Set(arguments)) => set::main(arguments, out),
        Some(Command::Diff(arguments)) => diff::main(arguments, out),
        Some(Command::Sweep(arguments)) => sweep::main(arguments, out),
        Some(Command::Sensitivity(arguments)) => sensitivity::main(arguments, out),
        Some(Command::Solve(arguments)) => solve::main(arguments, out),
        Some(Command::Fit(arguments)) => fit::main(*arguments, out),
        Some(Command::Rates(arguments)) => rates::main(arguments, out),
        Some(Command::Import(arguments)) => import::main(arguments, out),
        Some(Command::Export(arguments)) => export::main(arguments, out),
        Some(Command::Link(arguments)) => link::main(arguments, out),
        Some(Command::Push(arguments)) => push::main(arguments, out),
        #[cfg(feature = "gui")]
        Some(Command::Picture(arguments)) => film::picture(arguments, out),
        #[cfg(feature = "gui")]
        Some(Command::Clip(arguments)) => film::clip(arguments, out),
        Some(Command::Completions { shell }) => completions(shell, out),
        Some(Command::Inspect(arguments)) => inspect::main(arguments, out),
    };
    cleanup::finish();
    match result {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Ok(Outcome::Interrupted) => ExitCode::from(130),
        // The reader has all that it wants, as with `| head`.
        Err(Error::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            say(format!("error: {error}"));
            ExitCode::from(2)
        }
    }
}

fn completions(shell: clap_complete::Shell, out: &mut impl std::io::Write) -> Result {
    // Into memory, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut <Arguments as clap::CommandFactory>::command(),
        "feelbench",
        &mut script,
    );
    Ok(out.write_all(&script).map(|()| Outcome::Success)?)
}

/// A first word that is no file and no built-in name was meant as a command.
fn mistyped_command(files: &[PathBuf]) -> Option<String> {
    let word = files.first().filter(|path| !path.exists())?.to_str()?;
    let command = <Arguments as clap::CommandFactory>::command();
    let commands = command.get_subcommands().map(clap::Command::get_name);
    let names: Vec<_> = crate::run::built_in::names().chain(crate::preset::shipped::names()).collect();
    let is_known = word.contains(['.', '/', '\\']) || names.contains(&word);
    (!is_known).then(|| crate::text::unknown("command, scene or preset", word, commands.chain(names)))
}
