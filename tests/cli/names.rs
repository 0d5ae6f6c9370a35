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

/// A platformer's scene of one jump, with these fields too.
fn jump_scene(version: u32, fields: &str) -> String {
    format!(
        r#"Scene(version: {version}, duration_sec: 1.5, actor: Platformer(at: (0, 0, 0)), {fields}
            bodies: [(shape: Box(size: (4000, 4000, 20)), at: (0, 0, -10))],
            input: [(at_sec: 0.1, controls: {{"jump": 1}})])"#
    )
}

#[test]
fn the_stored_scene_of_version_2_passes_its_check() {
    let folder = Folder::new();
    folder.copy_in("tests/fixtures/v2", "v2");
    folder.ok("check v2/jump.scene.ron");
}

#[test]
fn a_short_name_of_two_built_in_cvars_needs_a_scene_that_reads_one() {
    let folder = Folder::new();
    let both = "Arena.JumpHeight or Platformer.JumpHeight";
    folder.refuses("set heavy.ron JumpHeight=100", &[both]);
    folder.refuses("run carry-wall --set JumpHeight=100", &[both]);
    assert_eq!(
        folder.json("run jump-arc --set JumpHeight=100")["hash"],
        folder.json("run jump-arc --set Platformer.JumpHeight=100")["hash"]
    );
    folder.write("p.ron", "Preset(version: 2, values: {\n\"JumpHeight\": 100})");
    folder.refuses("cvars --preset p.ron", &["p.ron:2:1", both]);
    for field in [r#"values: {"JumpHeight": 100}"#, r#"edits: [(at_sec: 1, name: "JumpHeight", value: 100)]"#]
    {
        folder.write(
            "s.ron",
            format!("Scene(version: 2, duration_sec: 2, actor: Carrier(at: (0, 0, 0)), {field})"),
        );
        folder.refuses("run s.ron", &[both]);
        folder.edit("s.ron", "version: 2", "version: 1");
        folder.ok("run s.ron");
    }
}

#[test]
fn each_layer_is_read_by_its_own_version() {
    let folder = Folder::new();
    folder.write("old.ron", r#"Preset(version: 1, values: {"JumpHeight": 100})"#);
    folder.write("new.ron", r#"Preset(version: 2, extends: "old.ron", values: {"CoyoteSec": 0.2})"#);
    assert_eq!(folder.ok("export new.ron --to console"), "Arena.JumpHeight 100\nPlatformer.CoyoteSec 0.2\n");
}

#[test]
fn a_schemas_short_names_keep_their_meaning_in_version_1_and_are_refused_in_version_2() {
    for field in [r#"defaults: {"JumpHeight": 77.0}"#, r#"engine_names: {"JumpHeight": "my.Hop"}"#] {
        let folder = with_schema("", "");
        folder.write("s.ron", format!("Schema(version: 1, {field})"));
        let cvars = folder.json("cvars --preset p.ron");
        let is_changed =
            |cvar: &&serde_json::Value| cvar["default"] == 77.0 || cvar["engine_name"] == "my.Hop";
        assert_eq!(cvars.as_array().unwrap().iter().find(is_changed).unwrap()["name"], "Arena.JumpHeight");
        folder.edit("s.ron", "version: 1", "version: 2");
        folder.refuses("cvars --preset p.ron", &["s.ron:1", "Arena.JumpHeight or Platformer.JumpHeight"]);
    }
}

#[test]
fn a_line_that_a_scene_of_version_1_passed_over_still_does_nothing() {
    let folder = Folder::new();
    folder.write("p.ron", r#"Preset(version: 1, engine_names: {"Platformer.JumpHeight": "my.Hop"})"#);
    let hash = |version, fields| {
        folder.write("s.ron", jump_scene(version, fields));
        folder.json("run s.ron --preset p.ron")["hash"].clone()
    };
    let renamed = r#"values: {"my.Hop": 150},"#;
    assert_eq!(hash(1, renamed), hash(1, ""));
    assert_eq!(hash(2, renamed), hash(1, r#"values: {"JumpHeight": 150},"#));
    assert_ne!(hash(2, renamed), hash(2, ""));
}

#[test]
fn in_version_1_an_added_cvar_gives_up_its_engine_name_to_the_next_that_is_given_it() {
    let fields = [
        r#"engine_names: {"CoyoteSec": "my.Hop", "WallBounce": "my.Hop"}"#,
        r#"cvars: [(name: "Move.MinTread", engine_name: "my.Hop"), (name: "Carry.WallBounce", engine_name: "my.Hop")]"#,
    ];
    for field in fields {
        let folder = with_schema("", r#""my.Hop": 0.25, "CoyoteSec": 0.2, "MinTread": 5"#);
        folder.write("s.ron", format!("Schema(version: 1, {field})"));
        assert_eq!(
            folder.ok("export p.ron --to console"),
            "my.Hop 0.25\nMove.MinTread 5\nPlatformer.CoyoteSec 0.2\n"
        );
        folder.edit("s.ron", "version: 1", "version: 2");
        folder.refuses("cvars --preset p.ron", &["`my.Hop` is already"]);
    }
    let folder = Folder::new();
    folder
        .write("p.ron", r#"Preset(version: 1, engine_names: {"Damage": "my.Hop", "WallBounce": "my.Hop"})"#);
    folder.refuses("cvars --preset p.ron", &["`my.Hop` is already"]);
}

#[test]
fn a_value_that_version_1_keeps_for_a_game_is_refused_by_a_scene_that_reads_the_cvar() {
    let folder = Folder::new();
    folder.write("over.ron", r#"Preset(version: 2, extends: "p.ron")"#);
    folder.write("p.ron", "Preset(version: 1, values: {\n\"Platformer.AirJumps\": 2.5})");
    for command in ["run jump-arc --preset p.ron", "check jump-arc --preset over.ron"] {
        folder.refuses(command, &["p.ron:2:1", "takes a whole number"]);
    }
    folder.ok("cvars --preset p.ron");
    folder.ok("check carry-wall --preset p.ron");
}

#[test]
fn a_later_version_is_refused_with_the_cure() {
    let folder = with_schema("", "");
    let words = ["version 3 is newer", "update Feelbench"];
    folder.write("later.ron", jump_scene(3, ""));
    folder.refuses("run later.ron", &words);
    for file in ["s.ron", "p.ron"] {
        folder.edit(file, "version: 1", "version: 3");
        folder.refuses("cvars --preset p.ron", &[file, words[0], words[1]]);
    }
}
