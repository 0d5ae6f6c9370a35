//! The checks of a client's live link.

use super::Client;
use super::runner::TOKEN;
use super::stand_in_editor::{StandInEditor, eventually, includes, loopback};
use crate::link::Listening;
use crate::{Folder, column};
use serde_json::json;

#[track_caller]
fn assert_no_engine_error(folder: &Folder) {
    let log = folder.read("log");
    assert!(!log.contains("ERROR") && !log.contains("WARNING"), "{log}");
}

pub fn says_what_the_protocol_shows(client: Client) {
    let folder = client.folder();
    let (listener, port) = loopback();
    let _game = client.start(&folder, port);
    let mut editor = StandInEditor::accept(&listener);
    editor.expect(json!({"type": "hello", "version": 1, "game": "Runner", "hz": 60, "token": TOKEN}));
    editor.send(json!({"type": "welcome", "version": 1}));
    editor.expect(json!({
        "type": "cvar", "name": "Run.Speed", "default": 2, "range": [0, 10], "unit": "m/s", "help": "Its pace.",
    }));
    editor.expect(json!({"type": "cvar", "name": "Run.Lives", "default": 3, "integer": true}));
    editor.expect(json!({"type": "cvar", "name": "Run.IsTired", "default": false}));
    editor
        .expect(json!({"type": "cvar", "name": "Run.Gait", "default": "walk", "choices": ["walk", "trot"]}));
    editor.expect(json!({"type": "ready"}));
    editor.send(json!({"type": "synced"}));
    let mut scenery = Vec::new();
    while scenery.len() < 2 {
        scenery.extend(editor.wait_for(json!({"type": "scenery"}))["shapes"].as_array().unwrap().clone());
    }
    let mesh = json!({"shape": "mesh", "vertices": [[0, 0, 0], [100, 0, 0], [0, 100, 0]]});
    assert!(
        includes(&json!(scenery), &json!([{"at": [0, 0, -50], "size": [800, 400, 100]}, mesh])),
        "{scenery:?}"
    );

    let frame = editor.wait_for(json!({"type": "frame", "events": [{"kind": "step"}]}));
    let centre = [100, -300, 200];
    let size = [50, 25, 100];
    let hit = json!({"body": "floor", "at": [100, -300, 0], "normal": [0, 0, 1]});
    let guard = json!({
        "shape": "sweep", "name": "guard", "at": [0, 0, 55], "size": [44, 36, 6], "to": [7, 0, 55],
        "hit": {"at": [28, 0, 30], "normal": [-1, 0, 0], "body": "sill"},
        "verdict": "dropped", "reason": "below_step", "text": "the sill is 30 cm high",
        "gauges": [{"name": "top", "value": 30, "cvar": "Run.maxStep", "from": [28, 0, 0], "to": [28, 0, 30]}],
    });
    let sofa = json!({"shape": "box", "name": "sofa", "role": "held", "colour": "#c08040", "rotation": [0, 0.6, 0, 0.8]});
    let wanted = json!({
        "signals": {"pace_m_s": 2, "lives": 3, "lost": null},
        "limits": {"pace_m_s": "Run.Speed"},
        "states": {"gait": "walk"},
        "events": [{"kind": "step", "reason": "due", "text": "a foot came down", "cvars": ["Run.Speed"]}],
        "gauges": [{"name": "pace", "value": 2, "cvar": "Run.Speed"}],
        "player": {"stands": true},
        "camera": {"at": [0, -500, 100], "fov_deg": 50},
        "shapes": [
            {"at": centre, "size": size, "yaw_deg": 90},
            {"shape": "box", "at": [10, 0, -20], "size": [30, 4, 40]},
            {"shape": "ray", "name": "down", "at": centre, "to": [100, -300, -100], "hit": hit},
            {"shape": "sweep", "name": "ahead", "size": size, "to": [200, -300, 200], "hit": null},
            sofa,
            {"shape": "sphere", "at": [0, 100, 10], "radius": 10},
            {"shape": "capsule", "at": [0, 200, 50], "radius": 20, "height": 100},
            {"shape": "cylinder", "at": [0, 300, 50], "radius": 20, "height": 100},
            {"shape": "line", "at": [0, 0, 0], "to": [0, 0, 45]},
            {"shape": "plane", "name": "step ceiling", "at": [0, 0, 45], "radius": 50},
            {"shape": "label", "at": [0, 0, 120], "text": "\"hé\" <b>\\"},
            guard,
            {"shape": "sweep", "name": "ball", "radius": 10, "size": null, "hit": {"body": "post"}, "verdict": null},
        ],
    });
    assert!(includes(&frame, &wanted), "{frame}");
    assert!(frame["shapes"][0]["shape"] == "actor" || frame["shapes"][0]["role"] == "actor", "{frame}");
    assert_no_engine_error(&folder);
}

pub fn refuses_a_wrong_value_and_passes_over_an_unknown_message(client: Client) {
    let folder = client.folder();
    let (listener, port) = loopback();
    let _game = client.start(&folder, port);
    let mut editor = StandInEditor::accept(&listener);
    editor.let_game_start();

    editor.send(json!({"type": "of_a_later_version"}));
    editor.send(json!({"type": "set", "name": "Run.Missing", "value": 1}));
    editor.send(json!({"type": "set", "name": "Run.Gait", "value": "gallop"}));
    editor.expect(json!({"type": "value", "name": "Run.Gait", "value": "walk"}));

    // The second line is cut in two, and the first must not wait for it.
    let whole = json!({"type": "set", "name": "Run.Speed", "value": "fast"});
    editor.write(&format!("{whole}\n{}", r#"{"type": "set", "name": "Run.Li"#));
    editor.expect(json!({"type": "value", "name": "Run.Speed", "value": 2}));
    editor.write("ves\", \"value\": 9}\n");
    editor.expect(json!({"type": "value", "name": "Run.Lives", "value": 9}));
    assert_no_engine_error(&folder);
}

pub fn has_its_values_from_its_first_frame(client: Client) {
    let folder = client.folder();
    let values = "--set Run.Speed=5.25 --set Run.Lives=7 --set Run.IsTired=true --set Run.Gait=trot";
    let listening =
        Listening::new(&folder, 0, &format!("{values} --token {TOKEN} --duration 0.5 --csv out.csv"));
    let _game = client.start(&folder, listening.port);
    let output = listening.finish(|| ());
    assert_eq!(output.status, 0, "{}{}{}", output.out, output.err, folder.read("log"));
    assert_eq!(output.out.matches("confirmed").count(), 4, "{}", output.out);

    let csv = folder.read("out.csv");
    for (signal, value) in [("pace_m_s", 5.25), ("lives", 7.0), ("is_tired", 1.0)] {
        let mut seen = column(&csv, signal);
        seen.dedup();
        assert_eq!(seen, [value], "{signal}");
    }
    assert!(csv.contains("trot") && !csv.contains("walk") && csv.contains("step/due"), "{csv}");
    assert_no_engine_error(&folder);
}

const RECORD: &str = "--duration 0.5 --csv out.csv";

/// The game's pace at the end of what a listener has recorded.
#[track_caller]
fn last_pace_m_s(folder: &Folder, listening: Listening) -> f64 {
    let output = listening.finish(|| ());
    assert_eq!(output.status, 0, "{}{}{}", output.out, output.err, folder.read("log"));
    column(&folder.read("out.csv"), "pace_m_s").pop().unwrap()
}

pub fn outlives_a_killed_listener(client: Client) {
    let folder = client.folder();
    let first = Listening::new(&folder, 0, &format!("--set Run.Speed=5.25 {RECORD}"));
    let port = first.port;
    let _game = client.start(&folder, port);
    assert_eq!(last_pace_m_s(&folder, first), 5.25, "from the listener");

    let mut killed = Listening::new(&folder, port, "");
    killed.wait_for_game();
    drop(killed);
    assert_eq!(last_pace_m_s(&folder, Listening::new(&folder, port, RECORD)), 5.25, "kept with no listener");
    assert!(folder.read("log").contains("the editor closed the connection"), "{}", folder.read("log"));
    assert_no_engine_error(&folder);
}

pub fn follows_a_file(client: Client) {
    let folder = client.folder();
    client.write_watched_speed(&folder, 3.0);
    let first = Listening::new(&folder, 0, RECORD);
    let port = first.port;
    let _game = client.start(&folder, port);
    assert_eq!(last_pace_m_s(&folder, first), 3.0);

    client.write_watched_speed(&folder, 4.5);
    eventually(|| (last_pace_m_s(&folder, Listening::new(&folder, port, RECORD)) == 4.5).then_some(()));
    assert_no_engine_error(&folder);
}

pub fn is_played_by_hand_and_takes_an_edit(client: Client) {
    let folder = client.folder();
    let (listener, port) = loopback();
    let address = format!("127.0.0.1:{port}");
    let variables =
        [("FEELBENCH_MODE", "play"), ("FEELBENCH_ADDRESS", &address), ("FEELBENCH_TOKEN", "secret")];
    let _game = client.start_with(&folder, &variables);
    let mut editor = StandInEditor::accept(&listener);
    editor.expect(json!({"type": "hello", "token": "secret", "play": true, "edits": true}));
    editor.send(json!({"type": "welcome", "version": 1}));
    editor.expect(json!({"type": "ready"}));
    let play =
        json!({"type": "play", "ticks": 0, "hz": 30, "seed": 1, "values": {"Run.Speed": 3}, "input": []});
    let edit = json!({"type": "edit", "values": {"Run.Lives": 8, "Run.IsTired": true}});
    editor.write(&format!("{play}\n{edit}\n"));

    let mut answers = 0;
    let mut paces_m_s = Vec::new();
    let mut boost = 0.0;
    while paces_m_s.len() < 20 {
        let message = editor.wait_for(json!({}));
        answers += usize::from(message["type"] == "value");
        let Some(pace_m_s) = message["signals"]["pace_m_s"].as_f64() else { continue };
        boost = message["controls"]["boost"].as_f64().unwrap_or(boost);
        assert_eq!(pace_m_s, 3.0 * (1.0 + boost), "{message}");
        // Both values come on one tick, and are answered ahead of it.
        assert!(
            matches!((answers, message["signals"]["lives"].as_f64()), (0, Some(3.0)) | (2, Some(8.0))),
            "{message}"
        );
        paces_m_s.push(pace_m_s);
    }
    assert_eq!((paces_m_s, answers), ([&[3.0; 5][..], &[6.0; 5], &[3.0; 10]].concat(), 2));
}
