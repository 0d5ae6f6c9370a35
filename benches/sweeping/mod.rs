//! Timing `feelbench sweep` as a process.

#[path = "../process/mod.rs"]
mod process;

use std::path::Path;
use std::process::Command;

/// Runs a sweep, perhaps kept to one core by Linux's `taskset`. Returns its seconds and its peak of memory.
pub fn time<'a>(
    scene: &Path,
    flags: impl Iterator<Item = &'a str>,
    core: Option<u32>,
) -> std::io::Result<(f64, String)> {
    let (folder, feelbench) = (tempfile::tempdir()?, env!("CARGO_BIN_EXE_feelbench"));
    let mut command = Command::new(core.map_or(feelbench, |_| "taskset"));
    command.args(core.iter().flat_map(|core| ["-c".into(), core.to_string(), feelbench.into()]));
    command.arg("sweep").arg(scene).args(flags).args(["--out", "out.csv"]);
    process::time_command(command.current_dir(&folder), 0)
}
