//! Replaying the hopper example: from an edit to its run, the editor's frame meanwhile, and sweeps.
//!
//! This program is the game too, when Feelbench launches it.

#[path = "../examples/hopper/game.rs"]
#[allow(dead_code, reason = "its picture is not drawn here")]
mod hopper;
mod sweeping;

use feelbench::internal::BenchEditor;
use feelbench::link::Link;
use std::path::Path;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_micros(16_667);

fn be_the_game() {
    let mut link = Link::new("Hopper", hopper::HZ);
    let mut game = hopper::Hopper::new(&mut link);
    while let Some(run) = link.next_run() {
        game.start_over(run.hz);
        while link.next_tick() {
            game.tick(&mut link);
            link.end_frame();
        }
    }
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    println!("{what}: median {:.1?}, 99% {:.1?}", times[times.len() / 2], times[times.len() * 99 / 100]);
}

fn time_the_editor(scene: &Path) {
    let mut editor = BenchEditor::start();
    editor.open_game(scene);
    let mut edit = |speed: u32| {
        std::thread::sleep(FRAME);
        let start = Instant::now();
        editor.type_line(format!("JumpSpeed {speed}"));
        editor.wait_for_replay();
        assert_eq!(editor.replayed_value("JumpSpeed"), Some(speed.into()));
        start.elapsed()
    };
    report("From an edit to 10 s replayed", (500..800).map(&mut edit).collect());

    let mut shown = std::collections::HashSet::new();
    let mut drag = |speed: u32| {
        let start = Instant::now();
        editor.type_line(format!("JumpSpeed {speed}"));
        editor.frame();
        let spent = start.elapsed();
        shown.insert(editor.replayed_value("JumpSpeed").map(f64::to_bits));
        std::thread::sleep(FRAME.saturating_sub(spent));
        spent
    };
    report("The editor's frame during a drag", (900..1500).map(&mut drag).collect());
    println!("Of 600 frames of that drag, {} show a new run", shown.len());
}

fn main() -> std::io::Result<()> {
    if std::env::var_os("FEELBENCH_MODE").is_some() {
        be_the_game();
        return Ok(());
    }
    let (folder, program) = (tempfile::tempdir()?, std::env::current_exe()?);
    let scene = folder.path().join("hopper.scene.ron");
    let fields = r#"version: 2, duration_sec: 10, metrics: {"apex_cm": "max(height_cm)"}"#;
    std::fs::write(&scene, format!("Scene({fields}, actor: Game(command: [{program:?}]))"))?;
    time_the_editor(&scene);

    let sweep = |runs: u32, threads: u32, core: Option<u32>| {
        let flags = format!("--vary JumpSpeed=500:1500:{runs} --threads {threads} --trust");
        sweeping::time(&scene, flags.split(' '), core)
    };
    // A game is a process of its own, so one thread alone would already use a second core.
    let mut ratios = Vec::new();
    for _ in 0..5 {
        ratios.push(sweep(1000, 1, Some(0))?.0 / sweep(1000, 2, None)?.0);
    }
    ratios.sort_by(f64::total_cmp);
    println!("Two cores sweep {:.2} times as fast as one", ratios[2]);
    for (runs, threads) in [(1000, 1), (1000, 2), (10_000, 2)] {
        let (sec, peak) = sweep(runs, threads, None)?;
        println!("{runs:>6} runs on {threads} threads: {sec:.2} s, peak {peak}");
    }
    Ok(())
}
