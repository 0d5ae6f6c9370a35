//! From an edit to 10 s of a Godot project replayed, against Godot alone playing the same ticks.
//!
//!     GODOT=PROGRAM [PROJECT=FOLDER] cargo bench --bench godot

mod alone;

use alone::{Alone, median_ms};
use feelbench::internal::BenchEditor;
use std::time::{Duration, Instant};

const ROUNDS: usize = 9;
/// Between two edits. The next process starts in this time.
const PAUSE: Duration = Duration::from_millis(1500);

fn main() -> std::io::Result<()> {
    let Some(alone) = Alone::from_environment()? else { return Ok(()) };
    let project = &alone.project;
    let folder = tempfile::tempdir()?;
    let scene = folder.path().join("godot.scene.ron");
    std::fs::write(
        &scene,
        format!("Scene(version: 2, duration_sec: 10, actor: Godot(project: {project:?}))"),
    )?;
    let mut editor = BenchEditor::start();
    editor.open_game(&scene);
    let (hz, (name, value)) = (editor.replayed_hz(), editor.first_float().expect("the project has a value"));

    let play_alone = |ticks: u32| {
        let start = Instant::now();
        alone.play(hz, ticks).map(|_| start.elapsed())
    };
    let [mut whole, mut one_tick, mut replays] = [const { Vec::new() }; 3];
    for round in 1..=ROUNDS {
        std::thread::sleep(PAUSE);
        whole.push(play_alone(10 * hz)?);
        one_tick.push(play_alone(1)?);
        let (start, edited) = (Instant::now(), value + round as f64 * 1e-3);
        editor.type_line(format!("{name} {edited}"));
        editor.wait_for_replay();
        replays.push(start.elapsed());
        assert_eq!(editor.replayed_value(&name), Some(edited));
    }
    let [whole_ms, one_tick_ms, replay_ms] = [whole, one_tick, replays].map(median_ms);
    let ticks_ms = whole_ms - one_tick_ms;
    println!(
        "Godot alone, {} ticks: {whole_ms:.0} ms, of which {ticks_ms:.0} ms are the ticks after the first",
        10 * hz
    );
    println!(
        "From an edit to its replay: {replay_ms:.0} ms, {:.2} and {:.2} times those",
        replay_ms / whole_ms,
        replay_ms / ticks_ms
    );
    Ok(())
}
