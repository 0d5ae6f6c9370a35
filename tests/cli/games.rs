//! Scenes that the user's own game plays.

use super::{Folder, column, stand_in_game};
use feelbench::link::{CVar, Link};
use serde_json::json;

impl Folder {
    /// With `game.ron`, a scene of the stand-in game.
    pub fn with_game(fault: &str, more_fields: &str) -> Self {
        let folder = Self::new();
        folder.write("game.ron", stand_in_game::scene(fault, more_fields));
        folder
    }

    /// Each process that has been launched, with its token.
    pub fn launches(&self) -> Vec<(u32, String)> {
        let text = std::fs::read_to_string(self.path("launches")).unwrap_or_default();
        text.lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(id, token)| (id.parse().unwrap(), token.into()))
            .collect()
    }

    fn apex_cm(&self, flags: &str) -> f64 {
        self.json(&format!("run game.ron --trust {flags}"))["metrics"]["apex_cm"].as_f64().unwrap()
    }
}

#[test]
fn a_run_is_one_message_with_every_value_and_the_whole_input() {
    let folder = Folder::with_game("", "");
    folder.write("fast.ron", r#"Preset(version: 2, values: {"Ball.Speed": 600, "Ball.Gravity": 4})"#);
    assert!(folder.ok("run game.ron --trust --preset fast.ron").contains("180 cm"));
    let input = json!([{"tick": 25, "controls": {"jump": 1.0}}, {"tick": 30, "controls": {"jump": 0.0}}]);
    let values = json!({"Ball.Speed": 600.0, "Ball.Gravity": 4});
    let asked = json!({"type": "run", "ticks": 100, "hz": 50, "seed": 1, "values": values, "input": input});
    let runs: Vec<serde_json::Value> =
        folder.read("runs").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((runs, folder.launches().len()), (vec![asked; 2], 1), "it is played twice, in one process");
    // `Gravity` is also the short name of a built-in CVar.
    assert_eq!(folder.apex_cm("--set Speed=600 --set Gravity=4"), 180.0);
}

#[test]
fn every_command_takes_a_games_scene() {
    let folder = Folder::with_game("", "");
    folder.write("low.ron", r#"Preset(version: 1, values: {"Ball.Speed": 200})"#);
    let failed = folder.run("check game.ron carry-wall --preset low.ron --hz 50,100 --trust");
    assert!(
        failed.status == 1 && failed.out.matches("measured 20").count() == 2 && failed.err.is_empty(),
        "{}",
        failed.err
    );
    let changed = &folder.json("diff default low.ron --scene game.ron --trust")["metrics"];
    assert_eq!(*changed, json!([{"name": "apex_cm", "unit": "cm", "a": 80.0, "b": 20.0}]));
    let ranked =
        folder.json("sensitivity game.ron --vary Gravity=1:9 Speed --metric apex_cm --samples 8 --trust");
    assert_eq!((&ranked[0]["name"], &ranked[1]["has_effect"]), (&json!("Ball.Speed"), &json!(false)));
    assert_eq!(folder.json("rates game.ron --trust")[0]["depends_on_rate"], false);

    folder.ok("solve game.ron --vary Speed --target apex_cm=125 --out high.ron --trust");
    let speed = feelbench::Preset::load(folder.path("high.ron")).unwrap().values().number("Ball.Speed");
    assert!((speed.unwrap() - 500.0).abs() < 5.0, "{speed:?}");
    let played = folder.json("run game.ron --preset high.ron --record a.fbrun --trust");
    let launches = folder.launches();
    assert_eq!((folder.json("run a.fbrun"), folder.launches()), (played, launches.clone()));
    let tokens: std::collections::HashSet<_> = launches.iter().map(|(_, token)| token).collect();
    assert_eq!(tokens.len(), launches.len(), "each launch has a token of its own");
}

#[test]
fn a_sweeps_rows_equal_single_runs_however_the_game_leaks() {
    // At 1,000 cm/s and over, the ball is still in the air when the run ends.
    let speeds = [200.0, 400.0, 1200.0, 600.0, 1000.0, 800.0];
    for fault in ["", "once", "counts-runs", "keeps-first-speed", "stays-in-the-air"] {
        for threads in [1, 2] {
            let folder = Folder::with_game(fault, "");
            let line = format!(
                "sweep game.ron --vary Speed=200,400,1200,600,1000,800 --threads {threads} --out a.csv --trust"
            );
            let output = folder.run(&line);
            assert_eq!(
                column(&folder.read("a.csv"), "apex_cm"),
                speeds.map(|speed| speed * speed / 2000.0),
                "{fault}"
            );
            assert_eq!(
                output.err.contains("each run now gets a new process"),
                fault.len() > 4,
                "{fault}: {}",
                output.err
            );
            assert!(
                !output.err.contains("not repeatable") && (folder.launches().len() == 2) == fault.is_empty(),
                "{fault}"
            );
        }
    }
    assert_eq!(Folder::with_game("counts-runs", "").apex_cm("--set Speed=600"), 180.0);
}

#[test]
fn a_scene_can_ask_for_a_new_process_each_time() {
    let folder = Folder::with_game("", "fresh: true");
    folder.ok("sweep game.ron --vary Speed=200:600:5 --out a.csv --trust");
    assert!(folder.launches().len() >= 6 && folder.read("runs").lines().count() == 6);
}

#[test]
fn a_game_that_does_not_repeat_is_told_from_where_and_still_runs() {
    let output = Folder::with_game("random", "").run("run game.ron --trust");
    let words = ["not repeatable", "tick 45", "`noise`", "random numbers"];
    assert!(output.status == 0 && words.iter().all(|word| output.err.contains(word)), "{}", output.err);
}

#[test]
fn nothing_is_launched_without_consent() {
    let folder = Folder::with_game("", "");
    let studies = [
        "sweep game.ron --out a.csv",
        "sensitivity game.ron --metric apex_cm",
        "solve game.ron --target apex_cm=1",
    ];
    let others = [
        "run game.ron",
        "check carry-wall game.ron",
        "diff default heavy --scene game.ron",
        "rates game.ron",
    ];
    for line in studies.map(|study| format!("{study} --vary hz")).into_iter().chain(others.map(String::from))
    {
        folder.refuses(&line, &["--trust", "fault="]);
    }
    assert_eq!((&folder.json("inspect game.ron")["actor"], folder.launches().len()), (&json!("Game"), 0));
}

#[test]
fn remembered_consent_holds_for_that_command_in_that_folder_only() {
    let folder = Folder::with_game("", "");
    let (words, place) = (stand_in_game::command(""), dunce::canonicalize(folder.path("")).unwrap());
    folder.write(
        &format!("{}/trusted.ron", super::OWN_DATA),
        format!("Trusted(version: 1, commands: [(words: {words}, folder: {place:?})])"),
    );
    folder.ok("run game.ron");
    folder.write("other/game.ron", folder.read("game.ron"));
    folder.write("changed.ron", stand_in_game::scene("once", ""));
    ["other/game.ron", "changed.ron"]
        .iter()
        .for_each(|scene| folder.refuses(&format!("run {scene}"), &["--trust"]));
}

#[test]
fn mistakes_in_a_games_scene_are_named() {
    let folder = Folder::with_game("", r#"watch: ["boost.txt"]"#);
    let scene = folder.read("game.ron");
    for (old, new, words) in [
        ("controls: {\"jump\": 0}", "walk: (1, 0)", &["bad.ron:2:", "only `controls`"][..]),
        ("\"jump\": 0", "\"jump\": NaN", &["bad.ron:2:", "finite"]),
        ("max(height_cm)", "height_cm", &["bad.ron:3:", "unknown metric"]),
        ("watch", "timeout_sec: 0, watch", &["bad.ron:1:", "timeout_sec"]),
        (
            "input",
            "edits: [(at_sec: 1, name: \"Ball.Speed\", value: 1)], input",
            &["bad.ron", "cannot have timed `edits`"],
        ),
        ("input", "values: {\"Ball.Sped\": 1}, input", &["bad.ron", "did you mean `Ball.Speed`"]),
    ] {
        folder.write("bad.ron", scene.replace(old, new));
        folder.refuses("run bad.ron --trust", words);
    }
    folder.write("bad.ron", scene.replace("height_cm", "heigth_cm"));
    let output = folder.run("check bad.ron --trust");
    assert!(output.status == 1 && output.err.contains("did you mean `height_cm`"), "{}", output.err);
    folder.refuses("run game.ron --trust --set Gravity=11.4", &["whole number", "use 11", "as a float"]);
    folder.write("boost.txt", "1");
    folder.refuses("run game.ron --trust --csv boost.txt", &["boost.txt"]);
}

#[test]
fn check_says_which_values_no_checked_scene_reads() {
    let folder = Folder::new();
    let output = folder.run("check carry-wall --preset my-game.ron --set TopSpeed=900");
    assert!(output.status == 0 && output.out.contains("but no checked scene reads"), "{}", output.out);
    assert!(output.err.contains("Drive.TopSpeed") && !output.err.contains("WallBounce"), "{}", output.err);
    assert_eq!(folder.json("check carry-wall --set WallBounce=0.3")["unread"], json!([]));
}

/// A game on the Rust client, which rises while `rise` is held. The test launches itself to be that game.
#[test]
fn the_rust_clients_loop_is_replayed_and_on_its_own_has_one_run() {
    let mut link = Link::new("Lift", 20);
    let (speed, mut runs) = (link.declare(CVar::new("Lift.Speed", 100.0)), 0);
    while let Some(run) = link.next_run() {
        let mut height_cm = 0.0;
        while link.next_tick() && (run.is_replay || height_cm < 10.0) {
            height_cm += link.control("rise", true) * link.get(speed) / f64::from(run.hz);
            link.signal("height_cm", height_cm);
            link.signal("seed", run.seed);
            link.end_frame();
        }
        runs += 1;
    }
    if std::env::var_os("FEELBENCH_MODE").is_some() {
        return;
    }
    assert_eq!(runs, 1);
    let (folder, program) = (Folder::new(), std::env::current_exe().unwrap());
    let scene = format!(
        r#"Scene(version: 1, duration_sec: 2, actor: Game(command: [{program:?}, "the_rust_clients_loop"], seed: 7),
           input: [(at_sec: 0.5, controls: {{"rise": 0.5}}), (at_sec: 1, controls: {{"other": 1}}), (at_sec: 1.5, controls: {{"rise": 0}})])"#
    );
    folder.write("lift.ron", scene);
    let output = folder.run("sweep lift.ron --vary Speed=40,80 hz=20,100 --metric top=last(height_cm) --metric seed=max(seed) --out a.csv --trust");
    let table = folder.read("a.csv");
    assert_eq!(
        (column(&table, "top"), column(&table, "seed"), &*output.err),
        (vec![20.0, 20.0, 40.0, 40.0], vec![7.0; 4], "")
    );
}

#[test]
#[ignore = "needs python3"]
fn the_python_example_jumps_as_high_as_its_values_say() {
    let folder = Folder::new();
    folder.copy_in("clients/python", "");
    folder.write("game.ron", folder.read("hop.scene.ron"));
    assert_eq!((folder.apex_cm(""), folder.apex_cm("--set JumpSpeed=1000")), (122.5, 250.0));
}

#[test]
fn what_a_game_works_out_only_once_is_found_whichever_value_changes_first() {
    let folder = Folder::with_game("keeps-first-speed", "");
    folder.ok("sweep game.ron --vary Speed=200,400 Gravity=1:4:4 --threads 1 --out a.csv --trust");
    assert_eq!(column(&folder.read("a.csv"), "apex_cm"), [[20.0; 4], [80.0; 4]].concat());
    let output =
        Folder::with_game("seeds-once", "").run("sweep game.ron --vary Speed=200,400 --out a.csv --trust");
    assert!(
        output.err.contains("not repeatable") && !output.err.contains("keeps something"),
        "{}",
        output.err
    );
}

#[test]
fn a_broken_level_of_a_game_is_named() {
    let folder = Folder::with_game("", r#"level: "room.glb""#);
    folder.write("room.glb", "glTF");
    folder.refuses("run game.ron --trust", &["game.ron", "room.glb"]);
}
