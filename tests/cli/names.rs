//! Which CVar a name means.

use super::Folder;

fn with_schema(cvars: &str, values: &str) -> Folder {
    let folder = Folder::new();
    folder.write("s.ron", format!("Schema(version: 1, cvars: [{cvars}])"));
    folder.write("p.ron", format!("Preset(version: 1, schema: \"s.ron\", values: {{{values}}})"));
    folder
}

#[test]
fn a_schema_may_declare_a_built_in_name_and_the_mechanic_keeps_its_default() {
    for entry in
        [r#"default: 5.0, unit: "m/s""#, "default: 5.0", r#"engine_name: "w", default: 5.0, unit: "m/s""#]
    {
        let folder =
            with_schema(&format!(r#"(name: "Move.WalkSpeed", {entry})"#), r#""Move.WalkSpeed": 6.0"#);
        assert_eq!(
            folder.json("run carry-wall --preset p.ron")["hash"],
            folder.json("run carry-wall")["hash"]
        );
        let output = folder.run("cvars --preset p.ron --set WalkSpeed=7");
        let rows: Vec<_> = output.out.lines().filter(|line| line.starts_with("Move.WalkSpeed")).collect();
        assert_eq!(
            rows.concat().split_whitespace().take(3).collect::<Vec<_>>(),
            ["Move.WalkSpeed", "7", "5"]
        );
        assert!(rows.len() == 1 && output.err.contains("default, 400 cm/s"), "{}", output.err);
    }
}

#[test]
fn an_entry_that_only_renamed_a_built_in_cvar_still_does() {
    let folder = with_schema(
        r#"(name: "Carry.BounceSpin", engine_name: "my.Spin", default: 1.0)"#,
        r#""my.Spin": 20"#,
    );
    assert_eq!(folder.json("run carry-wall --preset p.ron")["metrics"]["wobble_peak_deg"], 20);
}

#[test]
fn a_short_name_means_what_the_scene_reads_and_then_the_users_own() {
    let folder = with_schema(
        r#"(name: "Player.Gravity", default: 9.8), (name: "Player.BounceSpin", default: 1.0)"#,
        "",
    );
    assert_eq!(
        folder.json("run carry-wall --preset p.ron --set BounceSpin=20")["metrics"]["wobble_peak_deg"],
        20
    );
    assert_eq!(folder.json("set p.ron Gravity=30")[0]["name"], "Player.Gravity");
    assert_eq!(folder.json("set heavy.ron Gravity=300")[0]["name"], "Arena.Gravity");
}

#[test]
fn equal_candidates_are_listed_but_a_stored_preset_keeps_its_meaning() {
    let two = r#"(name: "A.Gravity", default: 1.0), (name: "B.Gravity", default: 1.0)"#;
    let folder = with_schema(two, r#""Gravity": 300"#);
    folder.refuses("set p.ron Gravity=30", &["A.Gravity or B.Gravity"]);
    assert_eq!(folder.ok("export p.ron --to console"), "Arena.Gravity 300\n");
    let folder = with_schema(r#"(name: "A.Gravity", default: 1.0)"#, r#""Gravity": 300, "A.Gravity": 2"#);
    assert_eq!(folder.ok("export p.ron --to console"), "Arena.Gravity 300\nA.Gravity 2\n");
}
