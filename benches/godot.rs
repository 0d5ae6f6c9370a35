//! From an edit to 10 s of a Godot project replayed, against Godot alone playing the same ticks.
//!
//!     GODOT=PROGRAM [PROJECT=FOLDER] cargo bench --bench godot

use feelbench::internal::BenchEditor;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: usize = 9;
/// Between two edits. The next process starts in this time.
const PAUSE: Duration = Duration::from_millis(1500);

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    std::fs::create_dir(to)?;
    for entry in from.read_dir()? {
        let (source, target) = entry.map(|entry| (entry.path(), to.join(entry.file_name())))?;
        if source.is_dir() { copy_folder(&source, &target)? } else { _ = std::fs::copy(source, target)? }
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    let Some(godot) = std::env::var_os("GODOT") else {
        println!("Set GODOT to Godot 4's program.");
        return Ok(());
    };
    let example = || concat!(env!("CARGO_MANIFEST_DIR"), "/examples/godot").into();
    let project = std::env::var_os("PROJECT").map_or_else(example, PathBuf::from).canonicalize()?;
    let folder = tempfile::tempdir()?;
    let scene = folder.path().join("godot.scene.ron");
    std::fs::write(
        &scene,
        format!("Scene(version: 2, duration_sec: 10, actor: Godot(project: {project:?}))"),
    )?;
    let mut editor = BenchEditor::start();
    editor.open_game(&scene);
    let (hz, (name, value)) = (editor.replayed_hz(), editor.first_float().expect("the project has a value"));

    // Alone it plays a copy, since it needs a cache in the project and writes where it likes.
    let (copy, data) = (folder.path().join("alone"), folder.path().join("data"));
    copy_folder(&project, &copy)?;
    let run_godot = |arguments: &[&str]| {
        let (start, mut command) = (Instant::now(), Command::new(&godot));
        command
            .arg("--headless")
            .args(arguments)
            .current_dir(&copy)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.env("XDG_DATA_HOME", &data).env("APPDATA", &data).status().map(|_| start.elapsed())
    };
    run_godot(&["--import"])?;
    let alone = |ticks: u32| run_godot(&["--fixed-fps", &hz.to_string(), "--quit-after", &ticks.to_string()]);
    let [mut whole, mut one_tick, mut replays] = [const { Vec::new() }; 3];
    for round in 1..=ROUNDS {
        std::thread::sleep(PAUSE);
        whole.push(alone(10 * hz)?);
        one_tick.push(alone(1)?);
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
