//! The checks of a client in a game that Feelbench launches.

use super::Client;
use crate::{Folder, column};

/// Writes `game.ron`: 30 ticks of the game, with `boost` held for the middle ten.
fn write_scene(client: Client, folder: &Folder) {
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
