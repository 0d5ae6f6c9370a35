//! What it costs to record a Godot game unasked, how soon its lines come, a frame that scrubs its pictures, and the
//! memory of a long take.
//!
//!     GODOT=PROGRAM PROJECT=FOLDER cargo bench --bench why -- [unasked] [lines] [scrubbing] [memory]
//!
//! The last two need a display.

use feelbench::internal::BenchEditor;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Is set for a copy of this program that only times replays.
const TIME_REPLAYS: &str = "FEELBENCH_BENCH_TIME_REPLAYS";
const ROUNDS: usize = 9;
/// One replay differs from the next by more than what is measured.
const UNASKED_ROUNDS: usize = 41;
/// Between two edits. The next process starts in this time.
const PAUSE: Duration = Duration::from_millis(1500);
const FRAME: Duration = Duration::from_millis(16);
const LOOP_SEC: [f64; 2] = [2.0, 3.0];

/// The times at some shares of the way from the shortest to the longest, in milliseconds.
fn ranked_ms<const N: usize>(mut times: Vec<Duration>, shares: [f64; N]) -> [f64; N] {
    times.sort();
    shares.map(|share| times[((times.len() - 1) as f64 * share) as usize].as_secs_f64() * 1e3)
}

fn open(project: &Path, folder: &Path, duration_sec: u32) -> io::Result<BenchEditor> {
    let scene = folder.join("why.scene.ron");
    std::fs::write(
        &scene,
        format!("Scene(version: 2, duration_sec: {duration_sec}, actor: Godot(project: {project:?}))"),
    )?;
    let mut editor = BenchEditor::start();
    editor.open_game(&scene);
    Ok(editor)
}

/// For each line of input, prints the seconds that a replay takes, once all that follows it is over.
fn time_replays(editor: &mut BenchEditor) {
    editor.wait_for_lines();
    for _ in io::stdin().lines() {
        let start = Instant::now();
        editor.nudge_and_wait();
        let time = start.elapsed();
        editor.wait_for_lines();
        editor.idle(PAUSE);
        println!("{}", time.as_secs_f64());
    }
}

/// Has a copy of this program time one replay.
fn ask_for_time(copy: &mut Child) -> io::Result<Duration> {
    let (input, output) = copy.stdin.as_mut().zip(copy.stdout.as_mut()).expect("both are piped");
    writeln!(input)?;
    let mut line = String::new();
    BufReader::new(output).read_line(&mut line)?;
    Ok(Duration::from_secs_f64(line.trim().parse().map_err(io::Error::other)?))
}

/// Times replays with and without what is unasked. Only its environment tells a game to leave that out.
fn measure_unasked() -> io::Result<()> {
    let start = |is_bare: bool| {
        let mut copy = Command::new(std::env::current_exe()?);
        copy.env(TIME_REPLAYS, "1").envs(is_bare.then_some(("FEELBENCH_BENCH_BARE", "1")));
        copy.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
    };
    let mut copies = [start(true)?, start(false)?];
    let mut times = [const { Vec::new() }; 2];
    // The two take turns at each replay, since the speed of a shared machine drifts.
    for _ in 0..UNASKED_ROUNDS {
        for (copy, times) in copies.iter_mut().zip(&mut times) {
            times.push(ask_for_time(copy)?);
        }
    }
    for mut copy in copies {
        copy.wait()?;
    }
    let [[bare_ms], [whole_ms]] = times.map(|times| ranked_ms(times, [0.5]));
    println!(
        "10 s replayed: {bare_ms:.0} ms bare, and {whole_ms:.0} ms with what is unasked, {:.0}% more",
        100.0 * (whole_ms / bare_ms - 1.0)
    );
    Ok(())
}

/// Times edits by turns with the Source view closed and open, since reading lines beside a replay may slow that.
fn measure_lines(editor: &mut BenchEditor, playhead_sec: f64) {
    editor.seek(playhead_sec);
    let mut times = [const { Vec::new() }; 4];
    let [alone, numbers, near, all] = &mut times;
    for is_open in [false, true].repeat(ROUNDS) {
        editor.look_at_lines(is_open);
        editor.idle(2 * PAUSE);
        let start = Instant::now();
        editor.nudge_and_wait();
        if is_open {
            numbers.push(start.elapsed());
            editor.wait_for_lines_at_playhead();
            near.push(start.elapsed());
            editor.wait_for_lines();
            all.push(start.elapsed());
        } else {
            alone.push(start.elapsed());
            editor.wait_for_lines();
        }
    }
    let [[alone_ms], [numbers_ms], [near_ms], [all_ms]] = times.map(|times| ranked_ms(times, [0.5]));
    println!(
        "A replay: {alone_ms:.0} ms. With the Source view at {playhead_sec} s, from the edit: the numbers \
         {numbers_ms:.0} ms, its lines {near_ms:.0} ms, and all lines {all_ms:.0} ms"
    );
}

/// Scrubs the loop while the game draws more pictures around it, and again once it has drawn them all.
fn measure_scrubbing(editor: &mut BenchEditor) {
    editor.show_source_and_game(LOOP_SEC);
    let start = Instant::now();
    editor.wait_for_pictures();
    println!("The first pictures of two runs: {:.1} s", start.elapsed().as_secs_f64());
    time_scrubbing(editor, "while the game draws");
    for time_sec in LOOP_SEC {
        editor.seek(time_sec);
        editor.frame();
        while editor.is_drawing() {
            editor.idle(PAUSE);
        }
    }
    editor.idle(2 * PAUSE);
    time_scrubbing(editor, "once it has drawn");
}

/// Prints how long a frame takes. Its pictures are unpacked on another thread between two frames.
fn time_scrubbing(editor: &mut BenchEditor, when: &str) {
    let mut frames = Vec::new();
    for step in 0..300 {
        std::thread::sleep(FRAME);
        editor.seek(LOOP_SEC[0] + f64::from(step % 60) / 60.0);
        let start = Instant::now();
        editor.frame();
        frames.push(start.elapsed());
    }
    let [median_ms, slow_ms] = ranked_ms(frames, [0.5, 0.95]);
    println!(
        "A frame of two pictures and the source, {when}: {median_ms:.1} ms, and {slow_ms:.1} ms for 95%"
    );
}

fn measure_memory(editor: &mut BenchEditor) {
    editor.show_source_and_game(LOOP_SEC);
    let mut most = [0; 3];
    for time_sec in [10.0, 300.0] {
        editor.seek(time_sec);
        editor.wait_for_pictures();
        editor.wait_for_lines();
        while editor.is_drawing() {
            editor.idle(PAUSE);
        }
        most = std::array::from_fn(|place| most[place].max(editor.game_bytes()[place] >> 20));
    }
    let [run, lines, pictures] = most;
    println!(
        "10 minutes, at most: {run} MiB for the run, {lines} MiB for its lines, {pictures} MiB for two runs' pictures"
    );
}

fn main() -> io::Result<()> {
    let Some(project) = std::env::var_os("PROJECT").filter(|_| std::env::var_os("GODOT").is_some()) else {
        println!("Set GODOT and PROJECT to run this benchmark");
        return Ok(());
    };
    let project = std::path::absolute(project)?;
    let folder = tempfile::tempdir()?;
    let mut editor = open(&project, folder.path(), 10)?;
    if std::env::var_os(TIME_REPLAYS).is_some() {
        time_replays(&mut editor);
        return Ok(());
    }
    // Cargo gives a benchmark a flag of its own.
    let parts: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|own| own == part);
    if is_wanted("unasked") {
        measure_unasked()?;
    }
    if is_wanted("lines") {
        measure_lines(&mut editor, 5.0);
        measure_lines(&mut editor, 10.0);
    }
    if is_wanted("scrubbing") {
        measure_scrubbing(&mut editor);
    }
    drop(editor);
    if is_wanted("memory") {
        measure_memory(&mut open(&project, folder.path(), 600)?);
    }
    Ok(())
}
