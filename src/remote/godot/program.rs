//! Finding Godot, and asking which it is.

use crate::job::Progress;
use crate::remote::launched::{GameLog, run_to_end};
use crate::run::RunError;
use crate::scene::{GameCommandLine, Launch};
use crate::text::{FORMAT_VERSION, Inputs, Source, excerpt, quoted};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const FILE: &str = "godot.ron";
const HOW_TO_NAME: &str =
    "Name Godot 4's program with --godot or $GODOT, or put it on the path as `godot4` or `godot`";

#[derive(serde::Deserialize)]
#[serde(rename = "Godot", deny_unknown_fields)]
struct Remembered {
    #[serde(rename = "version")]
    _version: u32,
    program: PathBuf,
}

/// The program inside a macOS bundle, which is what a user picks there.
fn unbundled(path: &Path) -> PathBuf {
    if path.is_dir() { path.join("Contents/MacOS/Godot") } else { path.into() }
}

fn on_path(name: &Path) -> Option<PathBuf> {
    let (path, file) =
        (std::env::var_os("PATH")?, name.with_added_extension(std::env::consts::EXE_EXTENSION));
    std::env::split_paths(&path).map(|folder| folder.join(&file)).find(|file| file.is_file())
}

/// The program that was `named`, or is in $GODOT, or was chosen in the editor whose folder this is, or is on the path.
pub(crate) fn find_program(named: Option<&Path>, editor_folder: Option<&Path>) -> Result<PathBuf, String> {
    let variable = std::env::var_os("GODOT").filter(|name| !name.is_empty()).map(PathBuf::from);
    let found = match named.map(PathBuf::from).or(variable) {
        Some(name) if unbundled(&name).is_file() => Ok(unbundled(&name)),
        Some(name) => on_path(&name).ok_or_else(|| format!("there is no Godot at {}", name.display())),
        None => {
            let stored = editor_folder
                .and_then(|folder| Source::read(&folder.join(FILE)).ok()?.deserialize::<Remembered>().ok());
            let usual = || ["godot4", "godot"].into_iter().find_map(|name| on_path(name.as_ref()));
            stored
                .map(|own| unbundled(&own.program))
                .filter(|own| own.is_file())
                .or_else(usual)
                .ok_or("Godot was not found".into())
        }
    };
    found
        .and_then(|program| std::path::absolute(program).map_err(|error| error.to_string()))
        .map_err(|cause| format!("{cause}. {HOW_TO_NAME}"))
}

/// A launch with Godot's program put in, if it is of a Godot project.
pub(crate) fn with_program(
    mut launch: Launch,
    named: Option<&Path>,
    editor_folder: Option<&Path>,
) -> Result<Launch, String> {
    if launch.godot.is_some() {
        launch.command.words = vec![find_program(named, editor_folder)?.to_string_lossy().into()];
    }
    Ok(launch)
}

/// Keeps the user's choice of program in the editor's folder.
pub(crate) fn remember_program(program: &Path, editor_folder: &Path) -> Result<(), String> {
    let text = format!("Godot(version: {FORMAT_VERSION}, program: {})\n", quoted(&program.to_string_lossy()));
    Ok(Inputs::default().save(&editor_folder.join(FILE), text.as_bytes())?)
}

/// Refuses a program that is not a Godot that can play the project, and returns its version.
pub(super) fn check_version(
    command: &GameCommandLine,
    needs_csharp: bool,
    timeout: Duration,
    progress: &Progress,
) -> Result<String, RunError> {
    let asked =
        GameCommandLine { words: vec![command.words[0].clone(), "--version".into()], ..command.clone() };
    let log = Arc::new(GameLog::new(|_| {}));
    let lines = run_to_end(&asked, &[], &log, (timeout, progress), drop)?.1;
    let number = |line: &str, place| line.split('.').nth(place)?.parse::<u32>().ok();
    let found = lines.iter().rev().find_map(|line| Some((line, (number(line, 0)?, number(line, 1)?))));
    let program = &command.words[0];
    Err(RunError::Failed(match found {
        None => format!("{program} is not Godot: it does not tell its version. {HOW_TO_NAME}"),
        Some((version, number)) if number < (4, 3) => format!(
            "{program} is Godot {}, and a replay needs Godot 4.3 or later. {HOW_TO_NAME}",
            excerpt(version)
        ),
        Some((version, _)) if needs_csharp && !version.contains("mono") => format!(
            "the project has C# scripts, which {program} cannot run. Name Godot's .NET build with --godot or $GODOT. Values in C# are not read"
        ),
        Some((version, _)) => return Ok(version.clone()),
    }))
}
