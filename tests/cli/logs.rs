//! Play logs on the command line, and fitting to them.

use super::Folder;
use serde_json::json;
use std::f64::consts::TAU;

impl Folder {
    /// Has `knock.csv` as a German spreadsheet saves it: a wobble of 20 degrees, 4 /s and 3 Hz, from 0.5 s.
    fn with_knock() -> Self {
        let folder = Self::new();
        let row = |row: i32| {
            let sec = f64::from(row - 50) / 100.0;
            let lean_rad = if row < 50 {
                0.0
            } else {
                20f64.to_radians() * (-4.0 * sec).exp() * (TAU * 3.0 * sec).cos()
            };
            format!("{};{lean_rad:.5}\r\n", 5000 + 10 * row).replace('.', ",")
        };
        folder.write(
            "knock.csv",
            format!("\u{feff}Test 4\r\n\r\nZeit;Lean (rad)\r\n{}", (0..250).map(row).collect::<String>()),
        );
        folder
    }
}

#[track_caller]
pub(super) fn assert_within(value: &serde_json::Value, expected: f64, share: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() <= share * expected.abs(),
        "{value} is not {expected}"
    );
}

#[test]
fn a_log_stands_wherever_a_recording_does() {
    let folder = Folder::new();
    folder.ok("run carry-wall --csv wall.csv");
    folder.ok("run carry-wall --set BounceSpin=20 --csv spun.csv");
    let run =
        folder.json("run wall.csv --metric peak=max(wobble_deg) --csv again.csv --record wall-log.fbrun");
    assert_eq!((&run["hz"], &run["ticks"], &run["metrics"]["peak"]), (&json!(60), &json!(300), &json!(12)));
    assert!(folder.read("again.csv") == folder.read("wall.csv"));
    assert_eq!(folder.json("run wall-log.fbrun")["hash"], run["hash"]);
    assert_eq!(folder.json("diff wall-log.fbrun spun.csv")["first_different_tick"], 80);
    assert_eq!(folder.json("why wall.csv --at 1")["tick"], 60);
    assert_eq!(folder.json("inspect wall.csv")["band_names"], json!(["contact", "lift_latch", "footing"]));
    folder.ok("check wall.csv");
    folder.refuses("sweep wall.csv --vary WallBounce --out map.csv", &["wall.csv", "needs a scene"]);
    folder.refuses("run wall.csv --csv wall.csv", &["wall.csv"]);
    folder.refuses("run carry-wall --record wall.csv", &["not a recording"]);
}

#[test]
fn a_fit_asks_for_what_it_lacks_and_writes_only_what_the_log_tells() {
    let folder = Folder::with_knock();
    let line =
        "fit carry-wall --to knock.csv --vary BounceSpin WobbleDecay WobbleHz Damage --set WallBounce=0.3";
    folder.refuses(line, &["knock.csv", "Zeit has no unit", "--time-unit"]);
    let line = format!("{line} --time-unit ms");
    folder.refuses(&line, &["--signal", "lean_rad", "wobble_deg"]);
    folder.refuses(&format!("{line} --signal wobble_deg=laen"), &["`laen`", "one of: lean_rad"]);
    let line = format!("{line} --signal wobble_deg=Lean");
    folder.refuses(&format!("{line} --out knock.csv --force"), &["knock.csv"]);
    folder.refuses(&format!("{line} --out heavy.ron"), &["heavy.ron", "--force"]);
    folder.refuses(&format!("{line} --log-stretch 9:"), &["fewer than 5 values", "lasts 2.5 s"]);
    folder.refuses(&format!("{line} --vary Guard"), &["Guard needs a range of numbers"]);
    let fit = folder.json(&format!("{line} --out theirs.ron"));
    for (name, truth) in [("Carry.BounceSpin", 20.0), ("Carry.WobbleDecay", 4.0), ("Carry.WobbleHz", 3.0)] {
        assert_within(&fit["values"][name], truth, 0.01);
        assert!(fit["uncertainty"][name].is_number());
    }
    assert_within(&fit["shift_sec"], 0.5 - 80.0 / 60.0, 0.002);
    assert_eq!((&fit["undetermined"], &fit["poor"]), (&json!(["Carry.Damage"]), &json!(false)));
    assert!(fit["rms"].as_f64().unwrap() < 0.05);
    let preset = folder.read("theirs.ron");
    assert!(preset.contains("WallBounce") && !preset.contains("Damage"), "{preset}");
    assert_within(
        &folder.json("run carry-wall --preset theirs.ron")["metrics"]["wobble_peak_deg"],
        20.0,
        0.01,
    );
}

#[test]
fn a_poor_fit_says_so() {
    let folder = Folder::with_knock();
    let output =
        folder.run("fit carry-wall --to knock.csv --time-unit ms --signal wobble_deg=lean --vary BounceSpin");
    assert!(output.status == 1 && output.out.contains("The best fit is poor"), "{}", output.out);
}

#[test]
fn a_jump_preset_can_be_the_reference() {
    let fit = Folder::new()
        .json("fit jump-arc --to jump-godot --stretch :2.4 --vary JumpHeight TimeToApex FallGravity");
    // 4.5 m/s against 9.8 m/s², up and down.
    assert_within(&fit["values"]["Platformer.JumpHeight"], 450.0 * 450.0 / (2.0 * 980.0), 0.01);
    assert_within(&fit["values"]["Platformer.TimeToApex"], 450.0 / 980.0, 0.01);
    assert_within(&fit["values"]["Platformer.FallGravity"], 1.0, 0.02);
}

#[test]
fn solve_makes_a_metric_as_small_or_as_large_as_the_other_targets_allow() {
    let folder = Folder::new();
    let after = |line: &str| folder.json(&format!("solve carry-wall {line}"))["values"].clone();
    // It settles after ln(BounceSpin / 0.5) / WobbleDecay seconds.
    let quickest = after("--vary WobbleDecay=1:15 Damage --target wobble_settle_sec=min");
    assert_eq!((&quickest[0]["b"], &quickest[1]["b"]), (&json!(15.0), &json!(8.0)));
    let widest = after("--vary BounceSpin --target wobble_peak_deg=max wobble_settle_sec<=0.6");
    assert_within(&widest[0]["b"], 0.5 * (6.0f64 * 0.6).exp(), 0.01);
    folder.refuses("solve carry-wall --vary BounceSpin --target impacts=min rebound_cm=max", &["only one"]);
}
