//! The round trip on an Unreal project's folder, and files that are not read.

use super::Folder;

const ENGINE_INI: &str = "dash/Config/DefaultEngine.ini";
const GAME_INI: &str = "dash/Config/DefaultGame.ini";
const TUNED: &str = "[ConsoleVariables]\ndash.Speed=1350.0\n";
const SETTINGS: &str = "[/Script/Dock.DockMovementSettings]\nRunSpeed=650.0\nHopHeight=120.0\n";

fn project() -> Folder {
    let folder = Folder::new();
    folder.write(ENGINE_INI, TUNED);
    folder.write(GAME_INI, SETTINGS);
    folder.write(
        "dash/Source/Dock/Dash.cpp",
        r#"static TAutoConsoleVariable<float> A(TEXT("dash.Speed"), 900.0f, TEXT("How fast."));
        static TAutoConsoleVariable<float> B(TEXT("dash.Time"), 0.2f, TEXT(""));
        static TAutoConsoleVariable<float> C(TEXT("TC.GrabV2.WallBounceSpin"), 38.f, TEXT(""));
        static TAutoConsoleVariable<int32> D(TEXT("dash.Free"), 0, TEXT(""), ECVF_Default | ECVF_Cheat);"#,
    );
    folder.ok("import dash --out a.ron");
    folder
}

fn value_and_default(folder: &Folder, preset: &str, name: &str) -> [Option<f64>; 2] {
    let rows = folder.json(&format!("cvars --preset {preset}"));
    let row = rows.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap();
    [row["value"].as_f64(), row["default"].as_f64()]
}

#[test]
fn a_tuned_value_stands_over_its_default_and_no_default_is_exported() {
    let folder = project();
    assert_eq!(value_and_default(&folder, "a.ron", "dash.Speed"), [Some(1350.0), Some(900.0)]);
    assert_eq!(folder.json("run carry-wall --preset a.ron")["metrics"]["wobble_peak_deg"], 38);
    folder.ok("set a.ron dash.Time=0.3");
    assert!(
        folder
            .ok(&format!("export a.ron --to unreal-ini --into {ENGINE_INI}"))
            .contains("0 changed, 1 added")
    );
    assert_eq!(
        [folder.read(ENGINE_INI), folder.read(GAME_INI)],
        [&format!("{TUNED}dash.Time=0.3\n"), SETTINGS]
    );
    assert_eq!(folder.json("import dash/Config --out b.ron")["new"][0], "dash.Speed");
}

#[test]
fn two_values_change_two_lines_which_a_dry_run_shows_first() {
    let folder = project();
    folder.ok("set a.ron dash.Speed=1400 RunSpeed=700");
    let shown = folder.ok("export a.ron --to unreal-ini --into dash --dry-run");
    let lines: Vec<_> = shown.lines().filter(|line| line.starts_with(' ')).map(str::trim).collect();
    assert_eq!(
        lines,
        ["2 - dash.Speed=1350.0", "2 + dash.Speed=1400.0", "2 - RunSpeed=650.0", "2 + RunSpeed=700.0"]
    );
    assert_eq!([folder.read(ENGINE_INI), folder.read(GAME_INI)], [TUNED, SETTINGS]);
    assert!(shown.starts_with(&folder.ok("export a.ron --to unreal-ini --into dash")));
    assert_eq!(
        [folder.read(ENGINE_INI), folder.read(GAME_INI)],
        [TUNED.replace("1350", "1400"), SETTINGS.replace("650", "700")]
    );
}

#[test]
fn a_class_setting_goes_back_to_its_line_or_is_refused() {
    let folder = project();
    folder.ok(&format!("import {GAME_INI} --section /Script/Dock.DockMovementSettings --out b.ron"));
    folder.ok("set b.ron RunSpeed=700");
    folder.refuses(
        &format!("export b.ron --to unreal-ini --into {ENGINE_INI}"),
        &["no CVar", "DefaultGame.ini"],
    );
    folder.ok(&format!("export b.ron --to unreal-ini --into {GAME_INI}"));
    assert_eq!(folder.read(GAME_INI), SETTINGS.replace("650", "700"));
}

#[test]
fn a_cheat_is_written_only_where_it_works() {
    let folder = project();
    folder.ok("set a.ron dash.Free=1");
    let output = folder.run("export a.ron --to unreal-ini --into dash");
    assert!(output.err.contains("ECVF_Cheat") && output.out.contains("1 without effect"), "{}", output.err);
    assert_eq!(folder.read(ENGINE_INI), TUNED);
    folder.ok("export a.ron --to unreal-ini --into dash/Config/ConsoleVariables.ini");
    assert_eq!(folder.read("dash/Config/ConsoleVariables.ini"), "[Startup]\ndash.Free=1\n");
    folder.write(ENGINE_INI, format!("{TUNED}dash.Free=1\n"));
    assert!(
        folder.run("import dash --out b.ron").err.contains("DefaultEngine.ini:3: dash.Free does nothing")
    );
}

#[test]
fn a_line_that_outlives_a_reset_or_outranks_an_edit_is_warned_of() {
    let folder = project();
    folder.write("dash/Config/IOS/IOSEngine.ini", "[ConsoleVariables]\ndash.Time=0.9\n");
    folder.write("b.ron", r#"Preset(version: 1, schema: "a.cvars.ron", values: {"dash.Time": 0.3})"#);
    let warnings = folder.run("export b.ron --to unreal-ini --into dash").err;
    assert!(warnings.contains("game keeps 1350") && warnings.contains("IOSEngine.ini:2"), "{warnings}");
}

#[test]
fn an_import_knows_a_presets_engine_names() {
    let folder = Folder::new();
    folder.write("Engine.ini", "[ConsoleVariables]\nmy.Swing=3\np.JumpHeight=150\n");
    for line in ["--preset renamed.ron --out b.ron", "--out b.ron --force"] {
        let report = folder.json(&format!("import Engine.ini {line}"));
        assert_eq!([&report["known"][0], &report["new"][0]], ["Carry.WobbleHz", "Jump.Height"]);
        assert_eq!(folder.ok("export b.ron --to console"), "my.Swing 3\np.JumpHeight 150\n");
    }
}

#[test]
fn a_schema_with_an_imports_notes_opens_as_it_was_stored() {
    let folder = project();
    folder.ok("set imported.ron dash.Speed=1400 dash.Free=1 RunSpeed=700");
    folder.ok(&format!("export imported.ron --to unreal-ini --into {ENGINE_INI}"));
    assert_eq!(
        [folder.read(ENGINE_INI), folder.read(GAME_INI)],
        [TUNED.replace("1350", "1400"), SETTINGS.replace("650", "700")]
    );
    assert_eq!(value_and_default(&folder, "imported.ron", "Carry.BounceSpin"), [Some(38.0); 2]);
}

#[test]
fn a_file_that_is_not_read_gets_one_sentence() {
    let folder = Folder::new();
    for (name, text, kind) in [
        ("mover.gd", "extends Node\nfunc f():\n\tcan_hop = true\n", "GDScript"),
        ("movement.cfg", "// movement\nsv_gravity 750\nseta sv_accelerate 12\n", "console commands"),
        ("Mover.asset", "%YAML 1.1\nMonoBehaviour:\n  runSpeed: 6.5\n", "Unity asset"),
        ("mover.nim", "speed = 6.5\nhop = 1.2\n", "text"),
        ("mover", "speed = 6.5\nif hop:\n  speed = 1\n", "text"),
    ] {
        folder.write(name, text);
        let output = folder.run(&format!("import {name} --out a.ron"));
        assert_eq!((output.status, output.err.lines().count()), (2, 1), "{}", output.err);
        assert!(
            output.err.contains(kind) && output.err.contains("imports Unreal projects"),
            "{}",
            output.err
        );
    }
    folder.refuses("inspect mover.gd", &["GDScript"]);
    folder.refuses("run carry-wall --preset Engine.ini", &["feelbench import"]);
    folder.write("pasted.ron", "Schema(\n    version: 1,\n    cvars: [(name:\u{a0}\"a\", default: 1)],\n)\n");
    folder.refuses("inspect pasted.ron", &["pasted.ron:3:19", "no-break space"]);
}

#[test]
fn a_teammates_edit_stays_and_a_reset_class_setting_is_warned_of() {
    let folder = project();
    folder.write(ENGINE_INI, TUNED.replace("1350", "1500"));
    folder.write(GAME_INI, SETTINGS.replace("650", "700"));
    folder.write("b.ron", r#"Preset(version: 1, schema: "a.cvars.ron", values: {"dash.Speed": 1350.0})"#);
    let super::Output { out, err, .. } = folder.run("export b.ron --to unreal-ini --into dash");
    assert!(out.contains("from 1350 to 1500, and stays") && err.contains("game keeps 700"), "{out}{err}");
    assert_eq!(folder.read(ENGINE_INI), TUNED.replace("1350", "1500"));
}

#[test]
fn a_cheat_with_no_readable_default_is_still_one_and_is_not_switched_on_unasked() {
    let folder = project();
    folder.write(
        "dash/Source/God.cpp",
        r#"TAutoConsoleVariable<float> A(TEXT("g.God"), 2 * PI, TEXT(""), ECVF_Cheat);"#,
    );
    folder.write(ENGINE_INI, format!("{TUNED}g.God=1\n"));
    folder.write("dash/Config/ConsoleVariables.ini", "[Startup]\n");
    folder.ok("import dash --out b.ron");
    for (flags, lines) in [("", ""), ("--set g.God=0.5", "g.God=0.5\n")] {
        folder.ok(&format!("export b.ron --to unreal-ini --into dash {flags}"));
        assert_eq!(folder.read("dash/Config/ConsoleVariables.ini"), format!("[Startup]\n{lines}"));
    }
    assert!(folder.run("export b.ron --to unreal-ini").err.contains("ECVF_Cheat"));
}

#[test]
fn one_platforms_values_go_back_to_that_platform() {
    let (folder, ios) = (project(), "dash/Config/IOS/IOSEngine.ini");
    folder.write(ios, "[ConsoleVariables]\ndash.Time=0.9\n");
    folder.ok(&format!("import {ios} --out b.ron"));
    folder.ok("export b.ron --set dash.Time=0.8 --to unreal-ini --into dash");
    assert_eq!([folder.read(ios), folder.read(ENGINE_INI)], ["[ConsoleVariables]\ndash.Time=0.8\n", TUNED]);
    folder.refuses("export b.ron --to unreal-ini --into dsah", &["project's folder"]);
}
