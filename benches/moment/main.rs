//! A moment of 3 s, 40 s into a Godot project in which the player runs to and fro and jumps.
//!
//!     GODOT=PROGRAM [PROJECT=FOLDER] cargo bench --bench moment
//!
//! Trying again by hand opens the game's window, so that is timed only with `WINDOW=1`.

#[path = "../alone/mod.rs"]
mod alone;
mod memory;

use alone::{Alone, median_ms};
use feelbench::internal::BenchEditor;
use std::time::{Duration, Instant};

const FROM_SEC: u32 = 40;
const TO_SEC: u32 = 43;
const ROUNDS: usize = 9;
/// Long enough for a process to park, and for what the editor looks into after an edit.
const LONG_PAUSE: Duration = Duration::from_secs(12);

/// A change of an action: its tick, its name and its strength.
type Change = (u32, String, u32);

/// In each second, a quarter to the right, a quarter to the left, and a jump.
fn input(actions: &[String], hz: u32) -> Vec<Change> {
    let mut changes = Vec::new();
    for (word, quarter) in [("right", 1), ("left", 2), ("jump", 3)] {
        let action = actions.iter().find(|name| name.ends_with(word) && !name.starts_with("camera"));
        for (action, second) in
            action.into_iter().flat_map(|action| (0..TO_SEC).map(move |second| (action, second)))
        {
            let tick = second * hz + quarter * hz / 4;
            changes.extend([(tick, action.clone(), 1), (tick + hz / 4, action.clone(), 0)]);
        }
    }
    changes.sort();
    changes
}

/// Has Godot alone play this input, and time the moment.
fn add_stopwatch(alone: &Alone, input: &[Change], hz: u32) -> std::io::Result<()> {
    let plan = serde_json::json!({"from_tick": FROM_SEC * hz, "to_tick": TO_SEC * hz, "input": input});
    std::fs::write(alone.copy.join("stopwatch.json"), plan.to_string())?;
    std::fs::write(alone.copy.join("stopwatch.gd"), include_str!("stopwatch.gd"))?;
    std::fs::write(alone.copy.join("override.cfg"), "[autoload]\nStopwatch=\"*res://stopwatch.gd\"\n")
}

/// Godot's own time for the ticks of the moment.
fn time_alone(alone: &Alone, hz: u32) -> std::io::Result<Duration> {
    let printed = alone.play(hz, TO_SEC * hz + 1)?;
    let usec = printed.lines().find_map(|line| line.strip_prefix("moment_usec ")?.parse().ok());
    Ok(Duration::from_micros(usec.expect("the game plays to the moment's end")))
}

/// Makes an edit, and returns how long it took to be replayed.
fn time_edit(editor: &mut BenchEditor) -> Duration {
    let start = Instant::now();
    editor.nudge_and_wait();
    start.elapsed()
}

fn main() -> std::io::Result<()> {
    let Some(alone) = Alone::from_environment()? else { return Ok(()) };
    let folder = tempfile::tempdir()?;
    let open = |name: &str, input: &str| -> std::io::Result<BenchEditor> {
        let (path, project) = (folder.path().join(name), &alone.project);
        let actor = format!("Godot(project: {project:?})");
        std::fs::write(
            &path,
            format!("Scene(version: 2, duration_sec: {TO_SEC}, actor: {actor}, input: [{input}])"),
        )?;
        let mut editor = BenchEditor::start();
        editor.open_game(&path);
        Ok(editor)
    };
    let (hz, actions) = open("idle.ron", "").map(|editor| (editor.replayed_hz(), editor.actions()))?;
    let input = input(&actions, hz);
    add_stopwatch(&alone, &input, hz)?;

    let line = |(tick, name, strength): &Change| {
        format!("(at_sec: {}, controls: {{{name:?}: {strength}}}),", f64::from(*tick) / f64::from(hz))
    };
    let mut editor = open("played.ron", &input.iter().map(line).collect::<String>())?;
    let (plain, live) = (0..ROUNDS).map(|_| editor.time_plain_and_live()).unzip();
    let [plain_ms, live_ms] = [plain, live].map(median_ms);
    println!(
        "The whole run: {plain_ms:.0} ms, and {live_ms:.0} ms ready for live values: {:.2} times",
        live_ms / plain_ms
    );

    editor.set_moment([FROM_SEC, TO_SEC].map(f64::from));
    let (mut own_times, mut times, mut most) = (Vec::new(), Vec::new(), (0, 0));
    // The two take turns, since the speed of a shared machine drifts.
    for _ in 0..ROUNDS {
        editor.idle(LONG_PAUSE);
        most = most.max(memory::of_games());
        own_times.push(time_alone(&alone, hz)?);
        times.push(time_edit(&mut editor));
    }
    let alone_ms = median_ms(own_times);
    println!(
        "Godot alone, the moment's ticks: {alone_ms:.0} ms, which allows {:.0} ms",
        1.5 * alone_ms + 50.0
    );
    println!("From an edit to the moment's replay: {:.0} ms", median_ms(times));
    println!("The pool: {} processes, which hold {} MiB", most.0, most.1);

    editor.idle(LONG_PAUSE);
    let mut times = Vec::new();
    for _ in 0..10 {
        let time = time_edit(&mut editor);
        editor.idle(Duration::from_secs(1).saturating_sub(time));
        times.push(time);
    }
    let each_ms: Vec<_> = times.iter().map(Duration::as_millis).collect();
    println!("Ten edits a second apart: {:.0} ms, of {each_ms:?}", median_ms(times));

    if std::env::var_os("WINDOW").is_some() {
        editor.play_from_here();
        let mut try_again = |_| {
            editor.idle(LONG_PAUSE);
            let start = Instant::now();
            editor.play_from_here();
            start.elapsed()
        };
        println!(
            "Trying again, with its countdown: {:.0} ms",
            median_ms((0..ROUNDS).map(&mut try_again).collect())
        );
    }
    Ok(())
}
