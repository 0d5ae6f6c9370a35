//! Timing `feelbench` as a process.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The most memory that a process has held. Linux only.
fn peak_kib(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok())
}

/// Runs a command to its end, which must have this exit code. Returns its seconds and its peak of memory.
pub fn time_command(command: &mut Command, exit_code: i32) -> std::io::Result<(f64, String)> {
    let (start, mut peak) = (Instant::now(), None);
    let mut process = command.stdout(Stdio::null()).spawn()?;
    while process.try_wait()?.is_none() {
        peak = peak_kib(process.id()).or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert_eq!(process.wait()?.code(), Some(exit_code), "{command:?}");
    let peak = peak.map_or("unknown".into(), |kib| format!("{:.1} MiB", kib as f64 / 1024.0));
    Ok((start.elapsed().as_secs_f64(), peak))
}
