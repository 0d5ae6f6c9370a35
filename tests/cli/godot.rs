//! The whole loop in real Godot 4, on projects of our own. `$GODOT` names the program.

use super::{Folder, column};
use std::collections::BTreeMap;

const JUMP: &str = r#"(at_sec: 0.5, controls: {"jump": 1}), (at_sec: 0.6, controls: {"jump": 0})"#;

impl Folder {
    /// Has one of the test projects in `game`, and a scene of it in `game.ron`.
    pub(super) fn with_godot(project: &str, actor: &str, input: &str) -> Self {
        let folder = Self::new();
        folder.copy_in(&format!("tests/godot/{project}"), "game");
        if project == "flat" {
            folder.copy_in("clients/godot", "game");
        }
        folder.write_godot_scene(actor, input);
        folder
    }

    pub(super) fn write_godot_scene(&self, actor: &str, input: &str) {
        let actor = format!(r#"Godot(project: "game", timeout_sec: 120, {actor})"#);
        self.write(
            "game.ron",
            format!("Scene(version: 1, duration_sec: 3, actor: {actor}, input: [{input}])"),
        );
    }

    fn project_files(&self) -> BTreeMap<String, String> {
        let files =
            self.path("game").read_dir().unwrap().flatten().filter(|entry| entry.file_name() != ".godot");
        files
            .map(|file| {
                (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap())
            })
            .collect()
    }

    /// How many events of this kind and reason a recording holds.
    pub(super) fn count_events(&self, recording: &str, [kind, reason]: [&str; 2]) -> usize {
        let run = self.json(&format!("run {recording}"));
        run["events"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|event| event["kind"] == kind && event["reason"] == reason)
            .count()
    }

    /// The CSV of a run with these flags, which must have nothing to warn of.
    #[track_caller]
    pub(super) fn signals(&self, flags: &str) -> String {
        let output = self.run(&format!("run game.ron --trust --csv out.csv {flags}"));
        assert!(output.status == 0 && !output.err.contains("warning"), "{}", output.err);
        self.read("out.csv")
    }
}

/// The apex of a jump that moves by its speed and is then slowed, once a tick.
pub(super) fn apex(speed: f64, gravity: f64, hz: f64) -> f64 {
    (0..1000).map(|tick| (speed - gravity * f64::from(tick) / hz).max(0.0) / hz).sum()
}

#[track_caller]
pub(super) fn assert_near(found: f64, expected: f64, slack: f64) {
    assert!((found - expected).abs() <= slack, "{found} is not {expected}");
}

#[test]
#[ignore = "needs Godot 4"]
fn a_jump_is_solved_for_written_back_and_kept_as_a_check() {
    let folder = Folder::with_godot("solid", "", JUMP);
    let before = folder.project_files();
    let metric = |flags: &str, name: &str| {
        folder.json(&format!("run game.ron --trust {flags}"))["metrics"][name].as_f64().unwrap()
    };
    // The level's 7 wins over the 5 of the player's scene and the 3 of its script.
    assert_near(metric("", "jump_1_apex_m"), apex(7.0, 9.8, 60.0), 0.002);
    folder.ok("solve game.ron --trust --vary jump_strength=1:12 --target jump_1_apex_m=1.5 --out low.ron");
    let solved = folder.json("run game.ron --trust --preset low.ron");
    assert_near(solved["metrics"]["jump_1_apex_m"].as_f64().unwrap(), 1.5, 0.015);
    assert_eq!(folder.project_files(), before);

    let told = folder.ok("export low.ron --to godot-source --into game");
    let changed: Vec<_> =
        folder.project_files().into_iter().filter(|(name, text)| before[name] != *text).collect();
    let speed = changed[0].1.lines().last().unwrap().strip_prefix("jump_strength = ").unwrap();
    assert_eq!(changed, [("level.tscn".into(), before["level.tscn"].replace("= 7", &format!("= {speed}")))]);
    assert!(
        told.contains("- jump_strength = 7") && told.contains(&format!("+ jump_strength = {speed}")),
        "{told}"
    );
    assert_near(apex(speed.parse().unwrap(), 9.8, 60.0), 1.5, 0.015);
    assert_eq!(folder.json("run game.ron --trust")["hash"], solved["hash"]);

    let checked = folder
        .read("game.ron")
        .replace("input:", r#"expect: [(metric: "jump_1_apex_m", min: 1.45, max: 1.55)], input:"#);
    folder.write("game.ron", checked);
    folder.ok("check game.ron --trust");
    folder.ok("export low.ron --to godot-source --into game --set jump_strength=9");
    assert_eq!(folder.run("check game.ron --trust").status, 1);
}

#[test]
#[ignore = "needs Godot 4"]
fn every_kind_of_value_takes_effect_and_does_the_same_once_it_is_written() {
    let folder =
        Folder::with_godot("solid", "", &format!(r#"(at_sec: 0, controls: {{"right": 0.5}}), {JUMP}"#));
    let names = "player.HEAVY=1.5 project.gravity=12 rules.BOOST=0.5 rules.drag=0.25 legs.speed=3 player._physics_process.velocity_x=1.5 player.safe_margin=0.002";
    let flags: String = names.split(' ').map(|name| format!(" --set {name}")).collect();
    let run = folder.json(&format!("run game.ron --trust {flags}"));
    let [apex_m, air_sec, distance_m] = ["apex_m", "air_sec", "distance_m"]
        .map(|name| run["metrics"][format!("jump_1_{name}")].as_f64().unwrap());
    assert_near(apex_m, apex(3.5, 18.0, 60.0), 0.002);
    // It moves at its full speed on its first tick, and lands on a whole one.
    assert_near(air_sec, (2.0 * 3.5 / 18.0 * 60.0 + 1.0f64).ceil() / 60.0, 1e-6);
    assert_near(distance_m, (0.5 * 3.0 * 1.5 - 0.25) * air_sec, 0.04);
    folder.ok("import game --out game-values.ron");
    folder.ok(&format!("export game-values.ron --to godot-source --into game {flags}"));
    assert_eq!(folder.json("run game.ron --trust")["hash"], run["hash"]);
}

#[test]
#[ignore = "needs Godot 4"]
fn input_is_seen_on_its_tick_by_events_and_by_polling_and_mouse_look_needs_no_window() {
    let signals = r#"signals: {"presses": "Player:presses", "polled": "Player:polled", "yaw": "Player:yaw", "v": "Player:velocity"}"#;
    let more = r#"(at_sec: 1, controls: {"mouse_x": 3, "key:K": 1}), (at_sec: 1.1, controls: {"mouse_x": 0, "key:K": 0})"#;
    let csv = Folder::with_godot("solid", signals, &format!("{JUMP}, {more}")).signals("");
    let [presses, polled, yaw, rise] = ["presses", "polled", "yaw", "v_y"].map(|name| column(&csv, name));
    assert_eq!(
        [&presses[29..32], &polled[29..32], &rise[29..31]],
        [&[0.0, 1.0, 1.0][..], &[0.0, 1.0, 1.0], &[0.0, 7.0]]
    );
    assert_eq!((yaw[179], polled[179], presses[179]), (18.0, 7.0, 1.0));
}

#[test]
#[ignore = "needs Godot 4"]
fn a_2d_game_is_measured_in_pixels_at_any_rate_with_what_it_reports_itself() {
    let folder =
        Folder::with_godot("flat", "", &format!(r#"{JUMP}, (at_sec: 1.2, controls: {{"right": 1}})"#));
    let csv = folder.signals("--set JUMP_VELOCITY=-500 --record flat.fbrun");
    let [x, y, height, mood] = ["x_px", "y_px", "height_px", "mood"].map(|name| column(&csv, name));
    assert_eq!((x.len(), mood[0]), (360, 3.0));
    assert_near(height.iter().copied().fold(0.0, f64::max), apex(500.0, 2000.0, 120.0), 0.2);
    assert_near(y[90] + height[90], 280.0, 0.001);
    // The wall is at 400, and the hero is 20 wide.
    assert_near(x[359], 390.0, 0.2);
    let events = [["shout", "jumped"], ["take_off", "jump"], ["landing", "jump"], ["wall", "hit"]];
    assert_eq!(events.map(|event| folder.count_events("flat.fbrun", event)), [1; 4]);
    assert_eq!(folder.json("inspect flat.fbrun")["bodies"], 1);
    let slow = folder.json("run game.ron --trust --hz 30");
    assert_near(slow["metrics"]["jump_1_apex_px"].as_f64().unwrap(), apex(600.0, 2000.0, 30.0), 0.2);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_sweeps_row_is_the_run_with_those_values() {
    let folder = Folder::with_godot("solid", "", JUMP);
    folder.ok("sweep game.ron --trust --vary jump_strength=4:6:3 --out map.csv");
    let apexes = column(&folder.read("map.csv"), "jump_1_apex_m");
    apexes
        .iter()
        .zip([4.0, 5.0, 6.0])
        .for_each(|(found, speed)| assert_near(*found, apex(speed, 9.8, 60.0), 0.002));
    assert_eq!(
        folder.json("run game.ron --trust --set jump_strength=6")["metrics"]["jump_1_apex_m"],
        apexes[2]
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn the_example_passes_its_check_and_a_stronger_jump_reaches_its_tower() {
    let folder = Folder::new();
    folder.copy_in("examples/godot", "game");
    folder.ok("check game/stones.scene.ron --trust --timeout 120");
    let end_m = |flags: &str| {
        folder
            .json(&format!("run game/stones.scene.ron --trust --timeout 120 --metric end=last(y_m) {flags}"))
            ["metrics"]["end"]
            .as_f64()
            .unwrap()
    };
    assert!(end_m("") < 3.0);
    assert_near(end_m("--set jump_strength=10"), 3.4, 0.01);
}

#[test]
#[ignore = "needs Godot 4"]
fn the_preset_like_godots_template_jumps_within_5_percent_of_godot() {
    let folder =
        Folder::with_godot("template", "", &format!(r#"(at_sec: 0, controls: {{"right": 1}}), {JUMP}"#));
    let (godot, ours) =
        (folder.json("run game.ron --trust"), folder.json("run jump-arc --preset jump-godot"));
    for (theirs, scale, own) in [
        ("jump_1_apex_m", 100.0, "apex_cm"),
        ("jump_1_air_sec", 1.0, "air_time_sec"),
        ("jump_1_distance_m", 100.0, "jump_distance_cm"),
    ] {
        let expected = godot["metrics"][theirs].as_f64().unwrap() * scale;
        assert_near(ours["metrics"][own].as_f64().unwrap(), expected, 0.05 * expected);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn our_platformer_fitted_to_a_recording_of_the_template_has_its_jump_within_2_percent() {
    let folder =
        Folder::with_godot("template", "", &format!(r#"(at_sec: 0, controls: {{"right": 1}}), {JUMP}"#));
    let godot = folder.json("run game.ron --trust --record template.fbrun");
    let values = "--vary JumpHeight TimeToApex FallGravity --out theirs.ron";
    let fit = folder.json(&format!("fit jump-arc --to template.fbrun {values}"));
    assert_eq!(fit["poor"], false);
    let ours = folder.json("run jump-arc --preset theirs.ron");
    for (theirs, scale, own) in [("jump_1_apex_m", 100.0, "apex_cm"), ("jump_1_air_sec", 1.0, "air_time_sec")]
    {
        super::logs::assert_within(
            &ours["metrics"][own],
            godot["metrics"][theirs].as_f64().unwrap() * scale,
            0.02,
        );
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_godot_game_is_fitted_to_a_jump_preset() {
    let folder = Folder::with_godot("template", "", JUMP);
    folder.write("tall.ron", r#"Preset(version: 2, values: {"Platformer.JumpHeight": 200, "Platformer.TimeToApex": 0.6389, "Platformer.FallGravity": 1})"#);
    let fit = folder.json("fit game.ron --trust --to tall.ron --vary LAUNCH_M_S=2:10 RUN_M_S");
    // Under 9.8 m/s², 2 m takes 6.261 m/s. The jump's first tick has no gravity, which is worth half a tick of it.
    let values: Vec<_> = fit["values"].as_object().unwrap().values().collect();
    super::logs::assert_within(values[0], 6.261 - 9.8 / 120.0, 0.005);
    assert_eq!((values[1].as_f64(), fit["undetermined"].as_array().unwrap().len()), (Some(5.0), 1));
}
