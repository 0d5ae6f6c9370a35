//! The checks of a client in a game that Feelbench launches.

use super::Client;
use crate::{Folder, column};
use serde_json::json;

/// Writes `game.ron`: 30 ticks of the game, with `boost` held for the middle ten.
pub fn write_scene(client: Client, folder: &Folder) {
    let scene = format!(
        r#"Scene(version: 1, duration_sec: 0.6, hz: 50, actor: {},
            input: [(at_sec: 0.2, controls: {{"boost": 1}}), (at_sec: 0.4, controls: {{"boost": 0}})],
            metrics: {{"steps": "count(step)", "walk_sec": "time_in(gait, walk)"}},
            expect: [(metric: "steps", min: 3, max: 3), (metric: "walk_sec", min: 0.59)])"#,
        client.actor()
    );
    folder.write("game.ron", scene);
}

pub fn replays_its_input_and_repeats(client: Client) {
    assert_replays(client, &client.folder());
}

/// Checks that the game in a folder follows its input and reports, the same each time.
pub fn assert_replays(client: Client, folder: &Folder) {
    write_scene(client, folder);
    let csv = folder.signals("--timeout 120");
    assert_eq!(column(&csv, "pace_m_s"), [[2.0; 10], [4.0; 10], [2.0; 10]].concat());
    assert_eq!(column(&csv, "lives"), [3.0; 30]);
    assert_eq!(column(&csv, "is_tired"), [0.0; 30]);
    // A check plays the scene twice, and fails if the runs differ or a script has an error.
    folder.ok("check game.ron --trust --timeout 120");
}

pub fn is_replayed_with_other_values(client: Client) {
    let folder = client.folder();
    write_scene(client, &folder);
    let values = "--set Run.Speed=5.25 --set Run.Lives=7 --set Run.IsTired=true --set Run.Gait=trot";
    folder.ok(&format!("run game.ron --trust --timeout 120 --csv out.csv {values}"));
    let csv = folder.read("out.csv");
    assert_eq!(column(&csv, "pace_m_s"), [[5.25; 10], [10.5; 10], [5.25; 10]].concat());
    assert_eq!(column(&csv, "lives"), [7.0; 30]);
    assert_eq!(column(&csv, "is_tired"), [1.0; 30]);
    assert_eq!(csv.matches("trot").count(), 30, "{csv}");
    folder.refuses("run game.ron --trust --timeout 120 --set Run.Lives=1.5", &["Run.Lives"]);
}

pub fn takes_timed_edits(client: Client) {
    let folder = client.folder();
    write_scene(client, &folder);
    folder.edit("game.ron", "metrics:", r#"edits: [(at_sec: 0.1, name: "Run.Lives", value: 5)], metrics:"#);
    folder.ok("run game.ron --trust --timeout 120 --csv out.csv --set Run.Speed=3 --tune-from 0.5");
    let csv = folder.read("out.csv");
    assert_eq!(column(&csv, "lives"), [&[3.0; 5][..], &[5.0; 25]].concat());
    assert_eq!(column(&csv, "pace_m_s"), [&[2.0; 10][..], &[4.0; 10], &[2.0; 5], &[3.0; 5]].concat());
}

pub fn explains_its_casts(client: Client) {
    let folder = client.folder();
    write_scene(client, &folder);
    let cast = |flags: &str, name: &str| {
        let why = folder.json(&format!("why game.ron --trust --timeout 120 --at 0.1 {flags}"));
        let cast =
            why["casts"].as_array().unwrap().iter().find(|cast| cast["name"] == name).cloned().unwrap();
        ["verdict", "reason", "hit", "gauges"].map(|key| cast[key].clone())
    };
    let top = |limit| json!([format!("top 30 cm, maxStep {limit}")]);
    assert_eq!(cast("", "guard"), [json!("dropped"), json!("below_step"), json!("sill"), top(45)]);
    assert_eq!(
        cast("--set Run.maxStep=20", "guard"),
        [json!("blocks"), json!("too_high"), json!("sill"), top(20)]
    );
    assert_eq!(cast("", "ball"), [json!("hit"), json!("it met post"), json!("post"), json!([])]);
}

pub fn has_its_player_measured(client: Client) {
    let folder = client.folder();
    write_scene(client, &folder);
    let metrics = &folder.json("run game.ron --trust --timeout 120")["metrics"];
    assert_eq!(
        [&metrics["jumps"], &metrics["jump_1_apex_cm"]].map(|own| own.as_f64()),
        [Some(1.0), Some(30.0)],
        "{metrics}"
    );
}

pub fn has_its_values_written_back(client: Client) {
    let folder = client.folder();
    write_scene(client, &folder);
    let file = format!("game/{}", client.source_file());
    let before = folder.read(&file);
    folder.ok("import game.ron --trust --timeout 120 --out tuned.ron");
    folder.ok("set tuned.ron run.maxstep=37.5");
    assert_eq!(folder.ok("export tuned.ron --to json"), "{\n  \"Run.maxStep\": 37.5\n}\n");
    let target = if let Client::Godot = client { "source --player ." } else { "source" };
    folder.ok(&format!("export tuned.ron --to {target} --into game"));
    let after = folder.read(&file);
    let changed: Vec<_> = before.lines().zip(after.lines()).filter(|(old, new)| old != new).collect();
    let is_that_literal =
        |old: &str, new| ["45.0", "45"].iter().any(|literal| old.replacen(literal, "37.5", 1) == new);
    assert!(matches!(changed[..], [(old, new)] if is_that_literal(old, new)), "{changed:?}");
}
