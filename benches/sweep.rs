//! `feelbench sweep` as a process: its time against threads and runs, and its peak of memory.

mod sweeping;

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
    let flags = format!("--vary WallBounce=0:1:{runs} --threads {threads} --hz {hz}");
    let metrics = metrics.iter().flat_map(|metric| ["--metric", metric]);
    sweeping::time("carry-wall".as_ref(), flags.split(' ').chain(metrics), None)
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
