//! Curves as CVars, in files and on the command line.

use super::{Folder, column};

fn with_keys(keys: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "p.ron",
        format!("Preset(version: 1, values: {{\"Platformer.StickResponse\": [\n{keys}\n]}})"),
    );
    folder
}

#[test]
fn a_bad_key_is_refused_with_its_line() {
    let many: String = (0..33).map(|n| format!("({n}, 0),\n")).collect();
    for (keys, line, cause) in [
        ("(0, 0),\n(0.5, 0.2),\n(0.5, 1)", 4, "key 3 is out of order"),
        ("(0, 0),\n(1, NaN)", 3, "key 2 must be two finite numbers"),
        ("(-inf, 0)", 2, "key 1 must be two finite numbers"),
        ("(0, 0),\n(1, 1, 1)", 3, "a curve's key is two numbers"),
        ("(0, 0),\n(1, 1.5)", 3, "key 2 is outside its hard limits"),
        (&many, 34, "the limit of 32"),
        ("", 1, "needs a key"),
    ] {
        with_keys(keys).refuses("run jump-arc --preset p.ron", &[&format!("p.ron:{line}:"), cause]);
    }
    let folder = Folder::new();
    folder.write("s.ron", "Schema(version: 1, cvars: [(name: \"A\", default: [\n(1, 0),\n(0, 1),\n])])");
    folder.write("p.ron", "Preset(version: 1, schema: \"s.ron\")");
    folder.refuses("cvars --preset p.ron", &["s.ron:3:", "out of order"]);
}

#[test]
fn a_change_of_keys_leaves_the_comments_among_them() {
    let folder = Folder::new();
    let before = folder.read("curves.ron");
    folder.ok("set curves.ron StickResponse=[(0,0),(0.5,0.3),(0.8,0.9),(1,1)]");
    assert_eq!(
        folder.read("curves.ron"),
        before.replace("0.2), // a stroll\n", "0.3), // a stroll\n            (0.8, 0.9),\n")
    );
    assert!(folder.run("diff default curves.ron").out.contains("[(0, 0), (0.5, 0.3), (0.8, 0.9), (1, 1)]"));
}

#[test]
fn a_keys_value_is_swept_and_solved_for() {
    let folder = Folder::new();
    let scene = "platformer.scene.ron --preset curves.ron";
    folder.ok(&format!("sweep {scene} --vary StickResponse.key2=0.25:0.75:3 --out s.csv"));
    let distances_cm = column(&folder.read("s.csv"), "jump_distance_cm");
    assert_eq!(distances_cm.iter().map(|cm| cm.round()).collect::<Vec<_>>(), [72.0, 143.0, 215.0]);
    folder.ok(&format!(
        "solve {scene} --vary StickResponse.key2 --target jump_distance_cm=114.6 --out solved.ron"
    ));
    let key = feelbench::Preset::load(folder.path("solved.ron"))
        .unwrap()
        .values()
        .curve("StickResponse")
        .unwrap()
        .keys()[1];
    assert!(key[0] == 0.5 && (key[1] - 0.4).abs() < 0.01, "{key:?}");
    for name in ["StickResponse", "StickResponse.key4"] {
        folder.refuses(&format!("sweep {scene} --vary {name} --out t.csv"), &["is a curve", "key3"]);
    }
}

#[test]
fn exports_hold_a_curve_or_say_that_they_cannot() {
    let folder = Folder::new();
    for format in ["unreal-ini", "console"] {
        let output = folder.run(&format!("export curves.ron --to {format}"));
        assert!(
            output.err.contains("Car.Grip is left out") && !output.out.contains("Grip"),
            "{}",
            output.err
        );
    }
    for (format, file) in [("godot-cfg", "g.cfg"), ("unity-json", "u.json")] {
        folder.write(file, folder.ok(&format!("export curves.ron --to {format}")));
        folder.ok(&format!("import {file} --out {file}.ron"));
        let values = feelbench::Preset::load(folder.path(&format!("{file}.ron"))).unwrap().values();
        assert_eq!(values.curve("Car.Grip").unwrap().keys(), [[0.0, 1.5], [900.0, 0.25]]);
        assert_eq!(values.curve("Platformer.StickResponse").unwrap().at(0.5), 0.2);
    }
}

#[test]
fn a_recording_keeps_its_curves() {
    let folder = Folder::new();
    let made = folder.json("run platformer.scene.ron --preset curves.ron --record new.fbrun");
    assert_eq!(folder.json("run new.fbrun")["hash"], made["hash"]);
    assert_eq!(folder.json("run platformer.fbrun")["metrics"]["apex_cm"], 120);
}

#[test]
fn files_that_had_the_platformers_names_first_keep_their_meaning() {
    let folder = Folder::new();
    folder.write("s.ron", r#"Schema(version: 1, cvars: [(name: "Platformer.JumpHeight", default: 0.5), (name: "My.Distance", default: 2.0)])"#);
    folder.write("p.ron", r#"Preset(version: 1, schema: "s.ron", values: {"Platformer.JumpHeight": 0.25, "Distance": 3, "Pitch": "high"})"#);
    let preset = feelbench::Preset::load(folder.path("p.ron")).unwrap();
    let numbers = ["Platformer.JumpHeight", "My.Distance", "FollowCamera.Distance"]
        .map(|name| preset.values().number(name));
    assert_eq!(numbers, [Some(0.25), Some(3.0), Some(900.0)]);
    assert_eq!(folder.json("run jump-arc --preset p.ron")["metrics"]["apex_cm"], 120);
}

#[test]
fn a_preset_with_no_schema_that_had_the_platformers_names_first_still_opens() {
    let folder = Folder::new();
    let text = "Preset(version: 1, values: {\n    \"Platformer.JumpHeight\": 0.8,\n})\n";
    folder.write("p.ron", text);
    let preset = feelbench::Preset::load(folder.path("p.ron")).unwrap();
    assert_eq!(preset.warnings().iter().map(|warning| warning.line()).collect::<Vec<_>>(), [Some(2)]);
    folder.ok("run carry-wall --preset p.ron");
    folder.refuses("run jump-arc --preset p.ron", &["error: p.ron:2"]);

    folder.ok("set p.ron WallBounce=0.5");
    assert!(folder.read("p.ron").contains("\"Platformer.JumpHeight\": 0.8,"));
    folder.ok("set p.ron Platformer.JumpHeight=80");
    assert_eq!(folder.read("p.ron").matches("JumpHeight").count(), 1);
    assert_eq!(folder.json("run jump-arc --preset p.ron")["metrics"]["apex_cm"], 80);
}
