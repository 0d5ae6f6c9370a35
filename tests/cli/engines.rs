use super::Folder;

/// Runs a script in Godot 3, which ends by itself or is ended after a minute.
pub fn godot(folder: &Folder, script: &str) -> std::process::Command {
    folder.write("project.godot", "config_version=4\n");
    let mut command = std::process::Command::new("timeout");
    command
        .args(["60", "godot3-server", "--path"])
        .arg(folder.path(""))
        .args(["-s", script])
        .env("HOME", folder.path(""));
    command
}

#[test]
fn an_ini_is_imported_changed_and_written_back_in_its_own_encoding() {
    let folder = Folder::new();
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let text = folder.read("Engine.ini").replace('\n', "\r\n");
    folder.write("게임.ini", utf16(&text));
    folder.ok("import 게임.ini --out 게임.ron");
    folder.refuses("import 게임.ini --out 게임.ron", &["--force"]);
    folder.ok("set 게임.ron r.share=0.5 WallBounce=0.75");
    assert!(folder.ok("export 게임.ron --to unreal-ini --into 게임.ini").contains("2 changed, 0 added"));
    assert_eq!(
        std::fs::read(folder.path("게임.ini")).unwrap(),
        utf16(&text.replace("\"0.5\"", "0.75").replace(".95", "0.5"))
    );
    for other in ["heavy.ron", "Grab.cpp", "level.gltf"] {
        folder.refuses(&format!("export 게임.ron --to unreal-ini --into {other}"), &["not an .ini"]);
    }
}

#[test]
fn a_source_folder_is_imported_and_a_cvar_takes_its_engines_name() {
    let folder = Folder::new();
    assert_eq!(folder.json("import . --out source.ron")["known"][0], "Carry.BounceSpin");
    let commands = folder.ok("export renamed.ron --to console");
    assert!(commands.contains("my.Swing 2\n") && commands.contains("p.JumpHeight 140\n"), "{commands}");
    assert!(
        folder.ok("export heavy.ron --to console --all").lines().count()
            > folder.ok("export heavy.ron --to console").lines().count()
    );
}

#[test]
fn a_level_is_inspected_and_walked_on() {
    let folder = Folder::new();
    let level = folder.json("inspect level.gltf");
    assert_eq!((&level["triangles"], &level["bounds_cm"][1][0]), (&2.into(), &2000.0.into()));
    folder.ok("check level.scene.ron");
    std::fs::remove_file(folder.path("level.gltf")).unwrap();
    folder.refuses("run level.scene.ron", &["level.scene.ron:5:", "level.gltf"]);
}

#[test]
#[ignore = "needs godot3-server"]
fn godot_reads_the_exported_config_file() {
    let folder = Folder::new();
    folder.ok("import Engine.ini --out game.ron");
    folder.ok(r#"set game.ron g.Limits={a\"#);
    folder.ok("export game.ron --to godot-cfg --into game.cfg");
    let script = "extends SceneTree\nfunc _init():\n\tvar c = ConfigFile.new()\n\tvar error = c.load('res://game.cfg')\n\t\
        print(JSON.print([error, c.get_value('Carry', 'WallBounce'), typeof(c.get_value('r', 'One')) == TYPE_REAL, c.get_value('r', 'Flag'), \
        c.get_value('cvars', 'loose'), c.get_value('g', 'Limits'), c.get_value('g', 'Title')]))\n\tquit()\n";
    folder.write("read.gd", script);
    let printed =
        String::from_utf8(godot(&folder, "read.gd").env("LC_ALL", "C.UTF-8").output().unwrap().stdout)
            .unwrap();
    assert!(printed.contains(r#"[0,0.5,true,true,1,"{a\\","점프; \"high\""]"#), "{printed}");
}

#[test]
#[ignore = "needs Godot 4, at $GODOT"]
fn godot_4_reads_names_that_are_not_ascii() {
    let folder = Folder::new();
    folder.write("a.ini", "[ConsoleVariables]\nSprung.Höhe=1.5\n점프.높이=2\nGröße=\"a{\\\"ü\"\n");
    folder.ok("import a.ini --out a.ron");
    folder.ok("export a.ron --to godot-cfg --into a.cfg");
    folder.write("project.godot", "config_version=5\n");
    let script = "extends SceneTree\nfunc _init():\n\tvar c = ConfigFile.new()\n\tprint(JSON.stringify([c.load('res://a.cfg'), \
        c.get_value('Sprung', 'Höhe', 0), c.get_value('점프', '높이', 0), c.get_value('cvars', 'Größe', 0)]))\n\tquit()\n";
    folder.write("read.gd", script);
    let mut command = std::process::Command::new("timeout");
    command.args(["60", &std::env::var("GODOT").unwrap_or("godot4".into()), "--headless", "-s", "read.gd"]);
    let output = command.current_dir(folder.path("")).env("HOME", folder.path("")).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.contains(r#"[0,1.5,2,"a{\"ü"]"#), "{printed}");
}

#[test]
fn lines_that_end_in_a_lone_cr_are_read_and_kept() {
    let folder = Folder::new();
    folder.write("old.ini", "[ConsoleVariables]\ra.b=1\r");
    folder.write("old.ron", "// Mine\rPreset(version: 1, values: {\"WallBounce\": 0.5})\r");
    folder.ok("export old.ron --to unreal-ini --into old.ini");
    assert_eq!(folder.read("old.ini"), "[ConsoleVariables]\ra.b=1\rTC.GrabV2.WallBounce=0.5\r");
}

#[test]
fn a_line_under_either_of_a_cvars_names_is_updated() {
    let folder = Folder::new();
    let ini = "[ConsoleVariables]\nTC.GrabV2.WallBounce=0.1\nCarry.WallBounce=0.1\n";
    folder.write("both.ini", ini);
    folder.ok("export default --set WallBounce=0.5 --to unreal-ini --into both.ini");
    assert_eq!(folder.read("both.ini"), ini.replace("0.1", "0.5"));
}

#[test]
fn awkward_names_and_texts_come_back_from_an_export() {
    let folder = Folder::new();
    let ini = "[Startup]\na.Pos=\"(X=1,Y=2)\"\na.Type=FAutoConsoleVariable\ncvars.z=1\nG.CVars=2\nG.x=3\n";
    folder.write("a.ini", ini);
    folder.ok("import a.ini --out a.ron");
    let values = |preset: &str| {
        let text = folder.ok(&format!("export {preset} --to unreal-ini"));
        text.lines().skip(1).map(str::to_owned).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(values("a.ron"), ini.lines().skip(1).map(str::to_owned).collect());
    for (format, file) in [("unreal-ini", "b.ini"), ("godot-cfg", "b.cfg"), ("unity-json", "b.json")] {
        folder.ok(&format!("export a.ron --to {format} --into {file}"));
        folder.ok(&format!("import {file} --out b.ron --force"));
        assert_eq!(values("b.ron"), values("a.ron"), "{format}");
    }
}
