//! Asking a program which Godot it is.

use crate::engines::godot::{OLDEST_VERSION, PROGRAM};
use crate::game::CommandLine;
use crate::game::launch::{GameLog, run_to_end};
use crate::job::Progress;
use crate::run::RunError;
use crate::text::excerpt;
use std::sync::Arc;
use std::time::Duration;

/// The major and the minor version at the start of a line such as `4.6.3.stable`.
fn version_in(line: &str) -> Option<(u32, u32)> {
    let mut parts = line.split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

/// Refuses a program that is not a Godot that can play the project, and returns its version.
pub(super) fn check_version(
    command: &CommandLine,
    needs_csharp: bool,
    timeout: Duration,
    progress: &Progress,
) -> Result<String, RunError> {
    let program = &command.words[0];
    let asked = CommandLine { words: vec![program.clone(), "--version".into()], ..command.clone() };
    let (_, lines) = run_to_end(&asked, &[], &Arc::new(GameLog::new(|_| {})), timeout, progress, drop)?;
    let cure = PROGRAM.how_to_name();
    let cause = match lines.iter().rev().find_map(|line| Some((line, version_in(line)?))) {
        None => format!("{program} is not Godot: it does not tell its version. {cure}"),
        Some((version, number)) if number < OLDEST_VERSION => {
            format!("{program} is Godot {}, and a replay needs Godot 4.3 or later. {cure}", excerpt(version))
        }
        Some((version, _)) if needs_csharp && !version.contains("mono") => format!(
            "the project has C# scripts, which {program} cannot run. Name Godot's .NET build with --godot or $GODOT. \
             Values in C# are not read"
        ),
        Some((version, _)) => return Ok(version.clone()),
    };
    Err(RunError::Failed(cause))
}
