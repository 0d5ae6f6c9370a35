//! Timing `feelbench sweep` as a process.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The most memory that a process has held. Linux only.
fn peak_kib(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok())
}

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
    let (start, mut peak) = (Instant::now(), None);
    let mut sweep = command.current_dir(&folder).stdout(Stdio::null()).spawn()?;
    while sweep.try_wait()?.is_none() {
        peak = peak_kib(sweep.id()).or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(sweep.wait()?.success(), "the sweep failed");
    let peak = peak.map_or("unknown".into(), |kib| format!("{:.1} MiB", kib as f64 / 1024.0));
    Ok((start.elapsed().as_secs_f64(), peak))
}
