//! The merge of a preset into a project, which is the same for every engine.

use super::Folder;

/// A project with the values `a`, `b` and `c` at 1.5, 2.5 and 3.5, imported as `values.ron`.
struct Project {
    folder: Folder,
    /// The file that holds them.
    file: &'static str,
    /// What their names start with.
    prefix: &'static str,
    export: &'static str,
}

impl Project {
    fn of_each_engine() -> [Self; 3] {
        let godot = Folder::with_jumper("var a = 1.5\nvar b = 2.5\nvar c = 3.5", "300.0", "");
        let (ini, [whole, lone]) = ("game/Config/DefaultEngine.ini", [Folder::new(), Folder::new()]);
        for folder in [&whole, &lone] {
            folder.write(ini, "[ConsoleVariables]\ndash.a=1.5\ndash.b=2.5\ndash.c=3.5\n");
        }
        godot.ok("import game --out values.ron");
        whole.ok("import game --out values.ron");
        lone.ok(&format!("import {ini} --out values.ron"));
        let unreal = |folder, export| Self { folder, file: ini, prefix: "dash", export };
        [
            Self {
                folder: godot,
                file: "game/player.gd",
                prefix: "player",
                export: "--to godot-source --into game",
            },
            unreal(whole, "--to unreal-ini --into game"),
            unreal(lone, "--to unreal-ini --into game/Config/DefaultEngine.ini"),
        ]
    }

    fn set(&self, assignment: &str) {
        self.folder.ok(&format!("set values.ron {}.{assignment}", self.prefix));
    }

    fn export_line(&self) -> String {
        format!("export values.ron {}", self.export)
    }

    /// The three values as the project has them.
    fn values(&self) -> Vec<f64> {
        let text = self.folder.read(self.file);
        text.lines().filter_map(|line| line.split_once('=')?.1.trim().parse().ok()).take(3).collect()
    }
}

#[test]
fn what_only_they_changed_stays_through_any_number_of_writes() {
    for project in Project::of_each_engine() {
        project.set("a=7.25");
        project.folder.edit(project.file, "2.5", "8.25");
        project.folder.ok(&project.export_line());
        assert_eq!(project.values(), [7.25, 8.25, 3.5]);
        project.set("a=6.25");
        project.folder.ok(&project.export_line());
        assert_eq!(project.values(), [6.25, 8.25, 3.5]);
        // A value that was written earlier is theirs to change too.
        project.folder.edit(project.file, "6.25", "5.25");
        project.set("c=4.25");
        project.folder.ok(&project.export_line());
        assert_eq!(project.values(), [5.25, 8.25, 4.25]);
    }
}

#[test]
fn what_both_changed_is_shown_with_both_values_and_nothing_is_written() {
    for project in Project::of_each_engine() {
        project.set("a=7.25");
        project.set("b=6.25");
        project.folder.edit(project.file, "2.5", "8.25");
        let before = project.folder.files_under("");
        project.folder.refuses(&project.export_line(), &[".b has changed", "to 8.25", "yours is 6.25"]);
        assert_eq!(project.folder.files_under(""), before);
        project.folder.ok(&format!("{} --force", project.export_line()));
        assert_eq!(project.values(), [7.25, 6.25, 3.5]);
    }
}

#[test]
fn importing_again_takes_their_changes_and_keeps_tuning_and_hand_edits() {
    let [godot, unreal, _] = Project::of_each_engine();
    for project in [godot, unreal] {
        let (folder, prefix) = (&project.folder, project.prefix);
        project.set("a=7.25");
        folder.edit(
            "values.cvars.ron",
            &format!("name: \"{prefix}.b\","),
            &format!("name: \"{prefix}.b\", unit: \"cubits\", /* ours */"),
        );
        folder.edit(project.file, "2.5", "8.25");
        folder.ok("import game --out values.ron --force");
        let rows = folder.json("cvars --preset values.ron");
        let row = |name| {
            rows.as_array().unwrap().iter().find(|row| row["name"] == format!("{prefix}.{name}")).unwrap()
        };
        assert_eq!([&row("a")["value"], &row("b")["value"]], [7.25, 8.25]);
        assert!(row("b")["unit"] == "cubits" && folder.read("values.cvars.ron").contains("/* ours */"));
        folder.ok(&project.export_line());
        assert_eq!(project.values(), [7.25, 8.25, 3.5]);
    }
}

#[test]
fn importing_again_does_not_hide_a_value_that_both_changed() {
    let [godot, unreal, _] = Project::of_each_engine();
    for project in [godot, unreal] {
        project.set("b=6.25");
        project.folder.edit(project.file, "2.5", "8.25");
        project.folder.ok("import game --out values.ron --force");
        project.folder.refuses(&project.export_line(), &["to 8.25", "yours is 6.25"]);
    }
}

#[test]
fn a_fraction_is_refused_with_the_line_that_needs_a_whole_number() {
    let folder = Folder::with_jumper("const EVERY = 7", "300.0", "rotation = 20 % EVERY");
    folder.ok("import game --out values.ron");
    folder.ok("set values.ron EVERY=7.5");
    let (before, line) =
        (folder.files_under("game"), "export values.ron --to godot-source --into game --force");
    folder.refuses(line, &["player.gd:8", "whole number", "rotation = 20 % EVERY"]);
    assert_eq!(folder.files_under("game"), before);
    folder.ok(&format!("{line} --set EVERY=8"));
    assert!(folder.read("game/player.gd").contains("const EVERY = 8\n"));
}

#[cfg(unix)]
#[test]
fn a_disk_with_room_for_one_file_of_two_gets_neither() {
    let folder = Folder::with_jumper("const A = 1.5", "300.0", "");
    folder.write("game/zone.gd", format!("const B = 2.5\n{}", "# Far too long.\n".repeat(9000)));
    folder.ok("import game --out values.ron");
    folder.ok("set values.ron player.A=2 zone.B=3");
    let before = folder.files_under("");
    let script = "trap '' XFSZ; ulimit -f 64; exec \"$0\" export values.ron --to godot-source --into game";
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_feelbench")]).current_dir(folder.path(""));
    let output = folder.in_own_folders(&mut limited).output().unwrap();
    let told = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && told.contains("zone.gd"), "{told}");
    assert_eq!(folder.files_under(""), before);
}

#[test]
fn a_preset_that_was_written_by_hand_keeps_a_teammates_revert_and_makes_a_deleted_file_again() {
    let folder = Folder::new();
    let (ini, line) = ("DefaultEngine.ini", "export mine.ron --to unreal-ini --into DefaultEngine.ini");
    let with = |value: &str| format!("[ConsoleVariables]\nCarry.WobbleHz={value}\n");
    folder.write("mine.ron", r#"Preset(version: 1, values: {"Carry.WobbleHz": 2.5})"#);
    for expected in ["2.5", "1.5"] {
        folder.write(ini, with("1.5"));
        folder.ok(line);
        assert_eq!(folder.read(ini), with(expected));
    }
    std::fs::remove_file(folder.path(ini)).unwrap();
    folder.ok(line);
    assert_eq!(folder.read(ini), with("2.5"));
}

#[test]
fn a_schema_that_comes_after_a_write_does_not_hide_what_they_changed_since() {
    let folder = Folder::with_jumper("var a = 1.5", "300.0", "");
    let line = "export mine.ron --to godot-source --into game";
    folder.write("mine.ron", r#"Preset(version: 1, values: {"player.a": 2.5})"#);
    folder.ok(line);
    folder.edit("game/player.gd", "2.5", "3.5");
    folder.ok("import game --out later.ron");
    folder.edit("mine.ron", "values:", r#"schema: "later.cvars.ron", values:"#);
    folder.ok(line);
    assert!(folder.read("game/player.gd").contains("var a = 3.5"));
}

#[test]
fn a_write_into_a_second_checkout_is_no_news_of_the_first() {
    let folder = Folder::with_jumper("var a = 1.5", "300.0", "");
    for name in ["project.godot", "level.tscn", "player.gd"] {
        folder.write(&format!("copy/{name}"), folder.read(&format!("game/{name}")));
    }
    folder.ok("import game --out values.ron");
    for (value, projects) in [("2.5", ["copy", "game"]), ("3.5", ["game", "copy"])] {
        folder.ok(&format!("set values.ron player.a={value}"));
        for project in projects {
            folder.ok(&format!("export values.ron --to godot-source --into {project}"));
            assert!(folder.read(&format!("{project}/player.gd")).contains(value), "{project}");
        }
    }
}
