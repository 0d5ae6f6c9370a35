//! `feelbench sweep` as a process: its time against threads and runs, and its peak of memory.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Linux only.
fn peak_kib(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok())
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;

    // Memory is measured at a low tick rate, so that 100,000 runs are soon over.
    for (runs, threads, hz) in
        [(1_000, 1, 60), (10_000, 1, 60), (10_000, 2, 60), (1_000, 2, 10), (100_000, 2, 10)]
    {
        let line = format!(
            "sweep carry-wall --vary WallBounce=0:1:{runs} --threads {threads} --hz {hz} --out out.csv"
        );
        let mut command = Command::new(env!("CARGO_BIN_EXE_feelbench"));
        let (start, mut peak) = (Instant::now(), None);
        let mut sweep = command.args(line.split(' ')).current_dir(&folder).stdout(Stdio::null()).spawn()?;
        while sweep.try_wait()?.is_none() {
            peak = peak_kib(sweep.id()).or(peak);
            std::thread::sleep(Duration::from_millis(2));
        }
        let sec = start.elapsed().as_secs_f64();

        let peak = peak.map_or("unknown".into(), |kib| format!("{:.1} MiB", kib as f64 / 1024.0));
        println!("{runs:>7} runs at {hz} Hz on {threads} threads: {sec:7.2} s, peak {peak}");
    }
    Ok(())
}
