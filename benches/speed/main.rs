//! `cargo bench`. docs/performance.md holds the figures.

use divan::Bencher;
use feelbench::internal::{self, Desk};

/// Adds the peak of memory to each result.
#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

const SCENES: [&str; 5] = ["carry-room", "drive-stuck", "parkour-yard", "build-camp", "arena"];

fn main() {
    divan::main();
}

/// From an edit to ten recorded seconds.
#[divan::bench(args = SCENES)]
fn replay(bencher: Bencher, scene: &str) {
    let mut desk = Desk::new(scene, 10.0);
    bencher.bench_local(|| desk.edit());
}

/// The CPU side of a frame, with this many seconds recorded.
#[divan::bench(args = [10.0, 600.0], sample_count = 300)]
fn frame(bencher: Bencher, recorded_sec: f64) {
    let mut desk = Desk::new("carry-room", recorded_sec);
    bencher.bench_local(|| desk.frame());
}

/// The time and memory of a recording this many seconds long.
#[divan::bench(args = [10.0, 100.0, 600.0], sample_count = 3)]
fn record(duration_sec: f64) -> impl Sized {
    internal::record("carry-room", duration_sec)
}

/// The CPU side of a frame in each mechanic.
#[divan::bench(args = SCENES, sample_count = 300)]
fn frame_of(bencher: Bencher, scene: &str) {
    let mut desk = Desk::new(scene, 10.0);
    bencher.bench_local(|| desk.frame());
}

/// Sixty ticks of building, each of which ends in a light check that finds none near enough.
#[divan::bench(args = [10, 100, 1000])]
fn light_check(bencher: Bencher, lights: u32) {
    bencher.bench_local(internal::preview_among(lights));
}
