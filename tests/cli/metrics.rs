//! The user's own metrics, wherever a command takes a metric.

use super::Folder;
use serde_json::json;

#[test]
fn a_scenes_metrics_stand_beside_the_built_in_ones_and_are_checked() {
    let folder = Folder::new();
    let metrics =
        &folder.json("run metrics.scene.ron --metric twice=2*peak_deg --metric count(impact)")["metrics"];
    let found = ["impacts", "peak_deg", "twice", "count(impact)"].map(|name| metrics[name].as_f64().unwrap());
    assert_eq!(found, [1.0, 12.0, 24.0, 1.0]);
    // 12 degrees falls to 0.5 in ln(24) / 6 seconds, which is on the 32nd tick.
    assert!((metrics["calm_sec"].as_f64().unwrap() - 32.0 / 60.0).abs() < 1e-6);
    assert!(folder.ok("check metrics.scene.ron").contains("3 of 3 checks passed"));
    let failed = folder.run("check metrics.scene.ron --set BounceSpin=16");
    assert!(
        failed.status == 1
            && failed.out.lines().any(|line| line.starts_with("FAIL") && line.contains("peak_deg"))
    );
}

#[test]
fn sweeps_rankings_and_solving_take_a_name_or_an_expression() {
    let folder = Folder::new();
    folder.ok("sweep metrics.scene.ron --vary BounceSpin=10,30 --metric half=peak_deg/2 --out a.csv");
    assert_eq!(super::column(&folder.read("a.csv"), "half"), [5.0, 15.0]);
    let ranked = folder.ok("sensitivity carry-wall --vary Damage=0:9 --vary BounceSpin=1:30 --samples 16 --metric max(abs(wobble_deg))");
    assert!(ranked.find("BounceSpin") < ranked.find("Damage") && ranked.contains("no effect"), "{ranked}");
    for target in ["peak_deg=8", "max(wobble_deg)/2=4"] {
        folder
            .ok(&format!("solve metrics.scene.ron --vary BounceSpin --target {target} --out a.ron --force"));
        let spin = feelbench::Preset::load(folder.path("a.ron")).unwrap().values().number("BounceSpin");
        assert!((spin.unwrap() - 8.0).abs() < 0.2, "{target}: {spin:?}");
    }
}

#[test]
fn a_games_recording_is_measured_by_a_metric_written_later() {
    let metrics = &Folder::new().json("run game.fbrun --metric air=time_in(legs,air)")["metrics"];
    assert_eq!(*metrics, json!({"apex_cm": 40, "air": 0.3}));
}

#[test]
fn a_mistake_is_shown_at_its_file_line_and_place() {
    let folder = Folder::new();
    let scene = folder.read("metrics.scene.ron");
    for (old, new, words) in [
        ("abs(wobble_deg)", "abs(woble_deg)", &["bad.ron:13:30", "did you mean `wobble_deg`"][..]),
        ("\"calm_sec\": \"settle", "\"peak_deg\": \"settle", &["bad.ron:14:", "peak_deg"]),
        ("\"calm_sec\": \"settle", "\"impacts\": \"settle", &["bad.ron:14:", "already"]),
        ("first(x_cm)", "first(x_cm", &["bad.ron:19:", "expected `)`"]),
    ] {
        folder.write("bad.ron", scene.replace(old, new));
        folder.refuses("run bad.ron", words);
    }
    folder.refuses("run carry-wall --metric max(z)", &["--metric", "max(z)\n        ^"]);
}
