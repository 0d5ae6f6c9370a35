//! A check of a Godot game passes only if the run can be trusted.

use super::Folder;
use super::jumper::assert_apex;
use serde_json::{Value, json};

const JUMPS: &str = r#"expect: [(metric: "jump_1_apex_px", min: 40, max: 60)]"#;
const NO_WALL: &str = r#"expect: [(event: "wall", max: 0)]"#;

impl Folder {
    /// The exit status and the JSON of a check of `jump.ron`.
    fn check_jump(&self) -> (i32, Value) {
        let output = self.run("check jump.ron --trust --json");
        (output.status, serde_json::from_str(&output.out).unwrap_or_else(|_| panic!("{}", output.err)))
    }

    /// The one problem that fails its check.
    #[track_caller]
    fn only_problem(&self) -> Value {
        let (status, report) = self.check_jump();
        let count = report["problems"].as_array().unwrap().len();
        assert_eq!((status, &report["passed"], count), (1, &json!(false), 1), "{report}");
        assert_eq!(report["problems"][0]["scene"], "jump.ron");
        report["problems"][0].clone()
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_game_that_quits_early_fails_unless_that_is_allowed() {
    let folder = Folder::with_jumper("", "300.0", "get_tree().quit()");
    folder.write_jump_scene(&format!("{NO_WALL}, allow: [ScriptErrors]"));
    assert_eq!(folder.only_problem()["kind"], "ended_early");
    folder.write_jump_scene(&format!("{NO_WALL}, allow: [EarlyEnd]"));
    let (status, report) = folder.check_jump();
    assert_eq!((status, &report["allowed"][0]["kind"]), (0, &json!("ended_early")));
}

#[test]
#[ignore = "needs Godot 4"]
fn a_script_error_fails_however_much_the_game_prints_after_it() {
    let members = "var tick := 0\nfunc fail():\n\tget_node_or_null(\"None\").hide()";
    let then = "tick += 1\n\tif tick == 5: fail()\n\tfor line in 200: printerr(\"chatter\")";
    let folder = Folder::with_jumper(members, "300.0", then);
    folder.write_jump_scene(JUMPS);
    let problem = folder.only_problem();
    assert!(
        problem["kind"] == "script_error" && problem["detail"].to_string().contains("player.gd:4"),
        "{problem}"
    );
    folder.ok("run jump.ron --trust --record failed.fbrun");
    assert_eq!(folder.run("check failed.fbrun").status, 1);
    folder.write_jump_scene(&format!("{JUMPS}, allow: [ScriptErrors]"));
    assert_eq!(folder.check_jump().0, 0);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_game_that_does_not_repeat_fails_its_check_and_gives_a_study_no_answer() {
    let members =
        "@export var unused := 1.0\nvar dice := Crypto.new().generate_random_bytes(4).decode_u32(0)";
    let folder = Folder::with_jumper(members, "(290.0 + dice % 3000 / 100.0)", "");
    folder.write_jump_scene(&format!("{JUMPS}, allow: [ScriptErrors, EarlyEnd]"));
    assert_eq!(folder.only_problem()["kind"], "not_repeatable");
    for line in [
        "solve jump.ron --trust --target jump_1_apex_px=50 --tolerance 0.03 --vary unused=0:10 --out solved.ron",
        "sensitivity jump.ron --trust --metric jump_1_apex_px --vary unused=0:10",
    ] {
        let output = folder.run(line);
        assert!(output.status == 1 && output.err.contains("not repeatable"), "{line}: {}", output.err);
        assert!(output.out.is_empty() && !folder.path("solved.ron").exists(), "{}", output.out);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_scenes_value_is_named_where_it_hides_the_games_and_a_takes_is_not_applied() {
    let folder = Folder::with_jumper("@export var jump := 10.0", "jump", "");
    folder.write_jump_scene(&format!(r#"{JUMPS}, values: {{"player.jump": 300.0}}"#));
    let (status, report) = folder.check_jump();
    let hidden = json!([{"scene": "jump.ron", "name": "player.jump", "value": 300.0, "own": 10.0}]);
    assert_eq!((status, &report["hidden"]), (0, &hidden));
    assert!(folder.ok("check jump.ron --trust").contains("hides the game's own player.jump"));

    folder.write_jump_scene(&format!(r#"{JUMPS}, played_with: {{"player.jump": 300.0}}"#));
    assert_eq!(folder.check_jump().0, 1);
    folder.edit("game/player.gd", "10.0", "290.0");
    let (status, report) = folder.check_jump();
    assert_eq!((status, &report["hidden"]), (0, &json!([])));
    assert_apex(&report["checks"][0]["measured"], 290.0);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_misspelt_event_reason_or_state_is_refused_with_the_nearest_name() {
    let folder = Folder::with_jumper("", "300.0", "");
    for (fields, words) in [
        (r#"expect: [(event: "landng", max: 0)]"#, ["`landng`", "`landing`"]),
        (r#"expect: [(event: "take_off", reason: "jmup", max: 0)]"#, ["`jmup`", "`jump`"]),
        (r#"expect: [(metric: "count(take_off, jmup)", max: 0)]"#, ["`jmup`", "`jump`"]),
        (r#"metrics: {"aloft": "time_in(contact, ari)"}"#, ["`ari`", "`air`"]),
    ] {
        folder.write_jump_scene(fields);
        folder.refuses("check jump.ron --trust", &[&["jump.ron"], &words[..]].concat());
    }
    // These are right, though none of them happens.
    folder.write_jump_scene(r#"expect: [(event: "wall", max: 0), (metric: "count(game, quit)", max: 0)]"#);
    assert_eq!(folder.check_jump().0, 0);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_sweep_counts_runs_that_could_not_be_played_apart_from_those_that_fail() {
    let folder = Folder::with_jumper(
        "@export var jump := 300.0",
        "jump",
        "if jump > 500: OS.kill(OS.get_process_id())",
    );
    folder.write_jump_scene(JUMPS);
    let sweep = folder.json("sweep jump.ron --trust --vary jump=300,400,600 --out a.csv");
    assert_eq!([&sweep["failing"], &sweep["errors"]], [1, 1]);
    assert_eq!(folder.run("sweep jump.ron --trust --vary jump=600,700 --out b.csv").status, 2);
}

#[test]
fn a_stored_recording_keeps_its_problem() {
    let output = Folder::new().run("check quits.fbrun");
    assert!(output.status == 1 && output.out.contains("quit after 1 of 30 ticks"), "{}", output.out);
}
