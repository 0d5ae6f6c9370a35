//! Games that go wrong, as real processes on real sockets.

use super::Folder;

/// Whether a process of the stand-in game has yet to end. Each holds a lock until it does.
fn is_alive(folder: &Folder, id: u32) -> bool {
    std::fs::File::open(folder.path(&format!("{id}.alive"))).unwrap().try_lock().is_err()
}

/// The deadline only turns a hang into a failure. It comes before 60 s, when an orphaned stand-in would end by
/// itself: its test harness then writes to a closed pipe.
#[track_caller]
fn until(is_done: impl Fn() -> bool) {
    let start = std::time::Instant::now();
    while !is_done() {
        assert!(start.elapsed().as_secs() < 40, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[test]
fn each_fault_is_an_error_with_the_games_last_words() {
    for (fault, words) in [
        ("fails-to-start", &["ended", "never connected", "no level was found"][..]),
        ("wrong-token", &["never connected", "token is missing or wrong"]),
        ("only-live", &["lacks \"replay\": true"]),
        ("crashes", &["ended", "3", "after 40 of 100 frames", "the ball is lost"]),
        ("floods", &["flooded its output", "ball ball ball"]),
        ("garbles", &["bad line", "not JSON"]),
        ("one-less", &["too few frames", "after 99 of 100 frames", "the ball game starts"]),
        ("one-more", &["too many frames", "the ball game starts"]),
    ] {
        let folder = Folder::with_game(fault, "timeout_sec: 600");
        folder.refuses("run game.ron --trust", &[&["game.ron"], words].concat());
        until(|| !folder.launches().iter().any(|(id, _)| is_alive(&folder, *id)));
    }
}

#[test]
fn a_game_that_is_missing_is_named() {
    let folder = Folder::new();
    folder.write(
        "game.ron",
        r#"Scene(version: 1, duration_sec: 1, actor: Game(command: ["./not-built-yet"]))"#,
    );
    folder.refuses("run game.ron --trust", &["game.ron", "cannot start", "./not-built-yet"]);
}

#[test]
fn a_game_that_hangs_or_never_connects_is_given_up_when_the_scene_or_the_flag_says() {
    let hanging = Folder::with_game("hangs", "timeout_sec: 1, start_timeout_sec: 600");
    hanging.refuses(
        "run game.ron --trust",
        &["given up after 1 s", "no frame since 40 of 100", "waiting for the ball"],
    );
    until(|| !hanging.launches().iter().any(|(id, _)| is_alive(&hanging, *id)));
    let silent = Folder::with_game("never-connects", "timeout_sec: 600");
    silent.refuses("run game.ron --trust --timeout 0.5", &["given up after 0.5 s", "never connected"]);
}

#[test]
fn a_game_that_prints_a_lot_still_runs() {
    assert_eq!(Folder::with_game("chatters", "").json("run game.ron --trust")["metrics"]["apex_cm"], 80);
}

#[test]
fn one_bad_run_marks_its_row_and_the_sweep_goes_on() {
    let folder = Folder::with_game("crashes-over-800", "");
    let output = folder.run("sweep game.ron --vary Speed=900,400,1000,600 --out a.csv --trust");
    assert_eq!(
        folder.read("a.csv"),
        "Ball.Speed,apex_cm,checks_passed\n900,,0\n400,80,1\n1000,,0\n600,180,1\n"
    );
    assert!(
        output.status == 0
            && output.err.contains("Ball.Speed=1000")
            && output.err.contains("the ball is lost"),
        "{}",
        output.err
    );
}

/// Has Feelbench play a game that hangs, ends Feelbench by `end`, and waits for the game and its child to end too.
fn assert_nothing_outlives(line: &str, end: impl FnOnce(&mut std::process::Child)) {
    let folder = Folder::with_game("hangs", "timeout_sec: 600");
    let mut command = folder.command(&format!("{line} --trust"));
    let mut feelbench = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    until(|| folder.path("hanging").exists());
    let ids: Vec<_> = folder.launches().into_iter().map(|(id, _)| id).collect();
    assert!(ids.len() == 2 && ids.iter().all(|id| is_alive(&folder, *id)), "the game and its helper run");
    end(&mut feelbench);
    assert!(!feelbench.wait().unwrap().success());
    until(|| !ids.iter().any(|id| is_alive(&folder, *id)));
}

#[test]
fn no_process_outlives_a_kill() {
    assert_nothing_outlives("run game.ron", |feelbench| feelbench.kill().unwrap());
}

#[cfg(unix)]
#[test]
fn no_process_outlives_an_interrupt() {
    // `run` dies of Ctrl-C as it does of TERM, but a test in the background would pass on that INT is ignored.
    for (line, signal) in [("run game.ron", "TERM"), ("sweep game.ron --vary Speed --out a.csv", "INT")] {
        assert_nothing_outlives(line, |feelbench| {
            let kill = format!("kill -s {signal} {}", feelbench.id());
            std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        });
    }
}
