//! `feelbench sweep` as a process: its time against threads and runs, and its peak of memory.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Linux only.
fn peak_kib(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok())
}

/// Five metrics of the user's, which between them read signals, a band and events.
const OWN_METRICS: [&str; 5] = [
    "sway_deg=max(wobble_deg)-min(wobble_deg)",
    "calm_sec=settle(wobble_deg,0.5,from:impact)",
    "path_cm=integral(speed_cm_s)",
    "touching_sec=time_in(contact,contact)",
    "rate=count(impact)/mean(abs(x_cm-first(x_cm)))",
];

/// Runs a sweep, and returns its seconds and its peak of memory.
fn sweep(runs: u32, threads: u32, hz: u32, metrics: &[&str]) -> std::io::Result<(f64, String)> {
    let folder = tempfile::tempdir()?;
    let line =
        format!("sweep carry-wall --vary WallBounce=0:1:{runs} --threads {threads} --hz {hz} --out out.csv");
    let mut command = Command::new(env!("CARGO_BIN_EXE_feelbench"));
    command.args(line.split(' ')).args(metrics.iter().flat_map(|metric| ["--metric", metric]));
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

fn main() -> std::io::Result<()> {
    // Memory is measured at a low tick rate, so that 100,000 runs are soon over.
    let plain = [(1_000, 1, 60), (10_000, 1, 60), (10_000, 2, 60), (1_000, 2, 10), (100_000, 2, 10)];
    let with_metrics = plain[3..].iter().map(|size| (*size, &OWN_METRICS[..]));
    for ((runs, threads, hz), metrics) in plain.into_iter().map(|size| (size, &[][..])).chain(with_metrics) {
        let ((sec, peak), count) = (sweep(runs, threads, hz, metrics)?, metrics.len());
        println!(
            "{runs:>7} runs at {hz} Hz on {threads} threads, {count} own metrics: {sec:7.2} s, peak {peak}"
        );
    }
    // The two take turns, since the machine's speed drifts.
    let mut ratios = Vec::new();
    for _ in 0..9 {
        ratios.push(sweep(1_000, 1, 60, &OWN_METRICS)?.0 / sweep(1_000, 1, 60, &[])?.0);
    }
    ratios.sort_by(f64::total_cmp);
    println!("With five own metrics, 1,000 runs take {:.3} times as long", ratios[4]);
    Ok(())
}
