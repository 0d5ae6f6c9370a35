use super::Folder;
use serde_json::json;

#[test]
fn the_wall_scene_gives_its_reference_values_at_each_rate_and_one_hash() {
    let folder = Folder::new();
    for hz in [30, 60, 120] {
        let run = folder.json(&format!("run wall.scene.ron --hz {hz}"));
        let metrics = &run["metrics"];
        assert_eq!((&run["hz"], &run["ticks"]), (&json!(hz), &json!(5 * hz)));
        assert_eq!(
            ["impacts", "item_health", "wobble_peak_deg", "yaw_error_deg"].map(|name| &metrics[name]),
            [1, 44, 12, 0]
        );
        assert!((metrics["wobble_settle_sec"].as_f64().unwrap() - 24f64.ln() / 6.0).abs() < 0.002);
        assert!(run["events"].as_array().unwrap().iter().any(|event| event["kind"] == "impact"));
        assert_eq!(run["hash"], folder.json(&format!("run carry-wall --hz {hz}"))["hash"]);
    }
}

#[test]
fn a_metric_with_no_value_is_null_and_the_csv_has_a_row_a_tick() {
    let folder = Folder::new();
    assert!(
        folder.json("run carry-wall --set WalkSpeed=10 --csv out.csv")["metrics"]["first_impact_sec"]
            .is_null()
    );
    let csv = folder.read("out.csv");
    assert!(csv.starts_with("tick,time_sec,wobble_deg,") && csv.lines().count() == 301);
}

#[test]
fn cvars_say_where_each_value_came_from() {
    let cvars = Folder::new().json("cvars --preset my-game.ron --set tc.grabv2.walldamage=3");
    let find =
        |name: &str| cvars.as_array().unwrap().iter().find(|cvar| cvar["name"] == name).unwrap().clone();
    let sources = ["Jump.Height", "Carry.WallBounce", "Carry.Damage", "Carry.MinSlab"]
        .map(|name| find(name)["source"].clone());
    assert_eq!(sources, ["my-game.ron", "heavy.ron", "--set", "default"]);
    assert_eq!(
        (&find("Jump.Height")["value"], &find("Jump.Height")["default"]),
        (&json!(140.0), &json!(120.0))
    );
}

#[test]
fn check_passes_at_the_defaults_and_exits_1_for_a_fault() {
    let folder = Folder::new();
    assert_eq!(folder.json("check --hz 30,60,120")["passed"], true);
    let output = folder.run("check carry-wall --preset rattle");
    assert_eq!(output.status, 1);
    assert!(output.out.lines().any(|line| line.starts_with("FAIL") && line.contains("expected exactly 1")));
}

#[test]
fn set_changes_one_value_and_diff_reports_it() {
    let folder = Folder::new();
    let before = folder.read("heavy.ron");
    folder.write("other.ron", &before);
    folder.ok("set other.ron wallbounce=0.625");
    let after = folder.read("other.ron");
    assert_eq!(before.lines().zip(after.lines()).filter(|(old, new)| old != new).count(), 1);
    let diff = folder.json("diff heavy.ron other.ron --scene carry-wall");
    assert_eq!(
        (&diff["values"][0]["name"], &diff["values"][0]["b"]),
        (&json!("Carry.WallBounce"), &json!(0.625))
    );
    let impact_sec =
        folder.json("run carry-wall --preset heavy.ron")["metrics"]["first_impact_sec"].as_f64().unwrap();
    assert!((0.0..0.02).contains(&(diff["first_different_sec"].as_f64().unwrap() - impact_sec + 1e-6)));
}

#[test]
#[cfg(all(target_os = "linux", feature = "gui"))]
fn with_no_display_the_editor_points_to_the_commands() {
    Folder::new().refuses("", &["no display", "feelbench run"]);
}

#[test]
fn every_version_1_scene_still_passes_its_checks() {
    let scenes = ["wall", "vault", "chest", "drive-stuck", "build-camp", "arena"]
        .map(|name| format!("{name}.scene.ron"));
    assert_eq!(Folder::new().json(&format!("check {}", scenes.join(" ")))["passed"], true);
}

#[test]
fn a_doorway_notes_and_a_presets_item_are_read_as_they_were_stored() {
    let folder = Folder::new();
    assert_eq!(folder.json("run doorway.scene.ron")["notes"][0]["text"], "Through the middle");
    folder.ok("check doorway.scene.ron");
    // The body is 180 cm tall and 68 wide, and the wall's face is at 200.
    for opening in ["(100, 170)", "(60, 210)"] {
        folder.write("tight.scene.ron", folder.read("doorway.scene.ron").replace("(100, 210)", opening));
        assert!(
            folder.json("run tight.scene.ron")["metrics"]["end_x_cm"].as_f64().unwrap() < 200.0,
            "{opening}"
        );
    }
    let hash = |flags: &str| folder.json(&format!("run carry-stairs {flags}"))["hash"].clone();
    assert_eq!(hash("--preset wardrobe.ron"), hash("--loadout wardrobe"));
    assert_eq!(hash("--preset wardrobe.ron --loadout lamp"), hash("--loadout lamp"));
    folder.write("bad.scene.ron", folder.read("doorway.scene.ron").replace("at_sec: 0.5", "at_sec: -1"));
    folder.refuses("run bad.scene.ron", &["bad.scene.ron:12", "at_sec"]);
}
