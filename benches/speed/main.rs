//! `cargo bench`. docs/performance.md holds the figures.

use divan::Bencher;
use feelbench::internal::{self, BenchEditor};

/// Adds the peak of memory to each result.
#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

const SCENES: [&str; 6] = ["carry-room", "drive-stuck", "parkour-yard", "build-camp", "arena", "jump-course"];

fn main() {
    divan::main();
}

/// From an edit to ten recorded seconds.
#[divan::bench(args = SCENES)]
fn replay(bencher: Bencher, scene: &str) {
    let mut bench = BenchEditor::new(scene, 10.0);
    bencher.bench_local(|| bench.edit());
}

/// From an edit to a minute of the jumping course, run over and over.
#[divan::bench]
fn replay_course(bencher: Bencher) {
    let mut bench = BenchEditor::new("jump-course", 60.0);
    bencher.bench_local(|| bench.edit());
}

/// From an edit to the run on show and all 24 cells of a grid.
#[divan::bench]
fn grid(bencher: Bencher) {
    let mut bench = BenchEditor::new("carry-wall", 5.0);
    bench.show_grid();
    bencher.bench_local(|| bench.edit());
}

/// The CPU side of a frame with that grid in view.
#[divan::bench(sample_count = 300)]
fn frame_with_grid(bencher: Bencher) {
    let mut bench = BenchEditor::new("carry-wall", 5.0);
    bench.show_grid();
    bencher.bench_local(|| bench.frame());
}

/// The CPU side of a frame, with this many seconds recorded.
#[divan::bench(args = [10.0, 60.0, 600.0, 3600.0], sample_count = 1000)]
fn frame(bencher: Bencher, recorded_sec: f64) {
    let mut bench = BenchEditor::new("carry-room", recorded_sec);
    bencher.bench_local(|| bench.frame());
}

/// From nothing to the editor's first frame, with no window.
#[divan::bench(sample_count = 20)]
fn first_frame() -> usize {
    BenchEditor::start().frame()
}

/// The time and memory of a recording this many seconds long.
#[divan::bench(args = [10.0, 100.0, 600.0], sample_count = 3)]
fn record(duration_sec: f64) -> impl Sized {
    internal::record("carry-room", duration_sec)
}

/// The CPU side of a frame in each mechanic.
#[divan::bench(args = SCENES, sample_count = 300)]
fn frame_of(bencher: Bencher, scene: &str) {
    let mut bench = BenchEditor::new(scene, 10.0);
    bencher.bench_local(|| bench.frame());
}

/// Sixty ticks of building, each of which ends in a light check that finds none near enough.
#[divan::bench(args = [10, 100, 1000])]
fn light_check(bencher: Bencher, lights: u32) {
    bencher.bench_local(internal::preview_among(lights));
}

/// The CPU side of a frame with six variants of a run of this many seconds, all in view.
#[divan::bench(args = [10.0, 60.0, 600.0], sample_count = 300)]
fn frame_with_variants(bencher: Bencher, duration_sec: f64) {
    let mut bench = BenchEditor::new("carry-room", duration_sec);
    bench.add_variants(6);
    bencher.bench_local(|| bench.frame());
}

/// The CPU side of a frame with this many of the user's own CVars.
#[divan::bench(args = [10_000], sample_count = 300)]
fn frame_with_cvars(bencher: Bencher, count: u32) {
    let cvars: String =
        (0..count).map(|n| format!("(name: \"g{}.Value{n}\", default: 1.0),\n", n / 50)).collect();
    let (schema, mut bench) =
        (file(format!("Schema(version: 2, cvars: [{cvars}])").into()), BenchEditor::new("carry-room", 10.0));
    bench.open(schema.path());
    bencher.bench_local(|| bench.frame());
}

fn file(bytes: Vec<u8>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

#[divan::bench(args = [1_000_000], sample_count = 3, sample_size = 1)]
fn level_load(bencher: Bencher, triangles: u32) {
    let level = file(internal::level_file(triangles));
    bencher.bench_local(|| drop(internal::walk_level(level.path())));
}

/// 300 ticks in a level of this many triangles.
#[divan::bench(args = [10_000, 1_000_000], sample_count = 30)]
fn level_walk(bencher: Bencher, triangles: u32) {
    bencher.bench_local(internal::walk_level(file(internal::level_file(triangles)).path()));
}

/// Saving and opening ten minutes of carry-room. The file's size is printed.
#[divan::bench(args = ["save", "open"], sample_count = 5, sample_size = 1)]
fn recording_file(bencher: Bencher, step: &str) {
    let (recording, file) = (internal::Recording::of("carry-room", 600.0), file(Vec::new()));
    recording.save(file.path());
    if step == "save" {
        bencher.bench_local(|| recording.save(file.path()));
    } else {
        println!("the file takes {:.2} MB", file.path().metadata().unwrap().len() as f64 / 1e6);
        bencher.bench_local(|| internal::Recording::open(file.path()));
    }
}
