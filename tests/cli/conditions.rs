//! One preset in several conditions: scenes, loadouts and rates.

use super::Folder;

#[test]
fn check_and_rates_play_every_loadout_and_say_which() {
    let folder = Folder::new();
    // The lamp is back at the wall after 0.23 s and the wardrobe after 0.05 s, so only the lamp knocks again.
    let line = "check carry-wall arena --preset weighty --set ContactResetSec=0.15 --loadout lamp,Wardrobe --hz 30,120";
    let output = folder.run(&format!("{line} --json"));
    let report: serde_json::Value = serde_json::from_str(&output.out).unwrap();
    let checks = report["checks"].as_array().unwrap();
    let impacts = checks.iter().filter(|check| check["metric"] == "impacts");
    let impacts: Vec<_> =
        impacts.map(|check| format!("{} {} {}", check["loadout"], check["hz"], check["passed"])).collect();
    assert_eq!(
        impacts,
        [r#""lamp" 30 false"#, r#""lamp" 120 false"#, r#""wardrobe" 30 true"#, r#""wardrobe" 120 true"#]
    );
    assert!(
        output.status == 1
            && checks.iter().any(|check| check["scene"] == "arena" && check["loadout"].is_null())
    );
    assert!(
        folder.run(line).out.lines().any(|row| row.starts_with("FAIL") && row.contains("carry-wall, lamp"))
    );

    let rows = folder.json("rates carry-wall --preset weighty --loadout lamp,wardrobe --hz 20,50");
    let peaks = rows.as_array().unwrap().iter().filter(|row| row["name"] == "wobble_peak_deg");
    let peaks: Vec<_> = peaks
        .map(|row| {
            (
                row["loadout"].as_str().unwrap(),
                row["hz"][1].as_u64().unwrap(),
                row["values"][1].as_f64().unwrap().round(),
            )
        })
        .collect();
    assert_eq!(peaks, [("lamp", 50, 20.0), ("wardrobe", 50, 5.0)]);
}

#[test]
fn a_list_of_loadouts_is_swept_by_either_flag() {
    let folder = Folder::new();
    folder.ok("sweep carry-wall --vary WeightEffect=1 --vary loadout=lamp,wardrobe --out vary.csv");
    folder.ok("sweep carry-wall --vary WeightEffect=1 --loadout lamp,wardrobe --out list.csv");
    let csv = folder.read("vary.csv");
    assert!(
        csv == folder.read("list.csv") && csv.lines().nth(2).unwrap().starts_with("1,wardrobe,"),
        "{csv}"
    );
    let peaks: Vec<_> =
        super::column(&csv, "wobble_peak_deg").into_iter().map(|deg| (deg * 10.0).round()).collect();
    assert_eq!(peaks, [200.0, 48.0]);
}

#[test]
fn a_solved_preset_holds_in_every_condition_and_has_only_the_value_that_was_needed() {
    let folder = Folder::new();
    let lists = "--loadout lamp,wardrobe --hz 30,120";
    let solved = folder.json(&format!(
        "solve carry-wall carry-stairs --set WeightEffect=1 {lists} --vary Damage WobbleDecay \
         --target wobble_settle_sec<=0.3@carry-wall --out crisp.ron"
    ));
    assert_eq!((&solved["met"], solved["conditions"].as_array().unwrap().len()), (&true.into(), 8));
    let preset = folder.read("crisp.ron");
    assert!(preset.contains("WobbleDecay") && !preset.contains("Damage"), "{preset}");
    folder.ok(&format!("check carry-wall carry-stairs --preset crisp.ron {lists}"));
    for condition in ["lamp --hz 30", "lamp --hz 120", "wardrobe --hz 30", "wardrobe --hz 120"] {
        let run = folder.json(&format!("run carry-wall --preset crisp.ron --loadout {condition}"));
        assert!(run["metrics"]["wobble_settle_sec"].as_f64().unwrap() <= 0.3, "{condition}");
    }
    let everywhere =
        folder.run("solve carry-wall carry-stairs --vary WobbleDecay --target wobble_settle_sec=0.4");
    assert!(
        everywhere.status == 1 && everywhere.out.contains("has no value in carry-stairs"),
        "{}",
        everywhere.out
    );
}

#[test]
fn every_command_that_plays_a_scene_takes_the_same_flags() {
    let folder = Folder::new();
    for command in
        ["run", "why", "check", "diff", "sweep", "sensitivity", "solve", "rates", "picture", "clip"]
    {
        let help = folder.ok(&format!("{command} --help"));
        for flag in ["--set", "--hz", "--fps", "--tune-from", "--loadout", "--trust", "--timeout"] {
            assert!(
                help.contains(&format!("{flag} ")) || help.contains(&format!("{flag}\n")),
                "{command} {flag}"
            );
        }
    }
    folder.refuses("run carry-wall --hz 30,60", &["takes one --hz"]);
    folder.refuses("check carry-wall --loadout lamp,wardrob", &["Wardrobe"]);
    folder.refuses("rates carry-wall --hz 0", &["hz"]);
}
