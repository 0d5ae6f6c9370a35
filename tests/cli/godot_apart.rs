//! No run changes the project or the real user folder, or sees what another run wrote.

use super::Folder;
use super::jumper::{USER_FOLDER, assert_apex};

const SAVES_ON_EXIT: &str = r#"var save := ConfigFile.new()
func _ready():
	save.load("user://slots/one.cfg")
func _exit_tree():
	save.set_value("hero", "speed", 1.0)
	save.save("user://slots/one.cfg")
"#;
const SAVED_SPEED: &str = r#"save.get_value("hero", "speed", 300.0)"#;
const SAVE: &str = "[hero]\nspeed=450.0\n";

/// The apex of each run of a sweep that has written `sweep.csv`.
fn apexes(folder: &Folder) -> Vec<serde_json::Value> {
    super::column(&folder.read("sweep.csv"), "jump_1_apex_px").into_iter().map(Into::into).collect()
}

#[test]
#[ignore = "needs Godot 4"]
fn a_game_that_saves_starts_from_the_real_save_and_leaves_it_alone() {
    let custom = "config/use_custom_user_dir=true\nconfig/custom_user_dir_name=\"Our Studio/Jumper\"\n";
    for (settings, user_folder) in [("", USER_FOLDER), (custom, "data/Our Studio/Jumper")] {
        let folder = Folder::with_jumper(SAVES_ON_EXIT, SAVED_SPEED, r#"save.save("user://slots/one.cfg")"#);
        folder.write("game/project.godot", folder.read("game/project.godot") + settings);
        folder.write(&format!("{user_folder}/slots/one.cfg"), SAVE);
        let before = [user_folder, "game"].map(|name| folder.files_under(name));
        assert_apex(&folder.jump(""), 450.0);
        assert_eq!([user_folder, "game"].map(|name| folder.files_under(name)), before);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_large_saved_file_that_no_script_names_is_read_whole() {
    let members = r#"@onready var bytes := FileAccess.open("user:" + "//wor" + "ld.b" + "lob", FileAccess.READ).get_length()"#;
    let folder = Folder::with_jumper(members, "bytes / 200000.0", "");
    folder.write(&format!("{USER_FOLDER}/world.blob"), vec![0; 80_000_000]);
    assert_apex(&folder.jump(""), 400.0);
}

#[test]
#[ignore = "needs Godot 4"]
fn no_run_sees_what_another_wrote_in_either_folder() {
    let members = r#"@export var jump := 300.0
@onready var boots := 1.5 if FileAccess.file_exists("user://boots") or FileAccess.file_exists("res://boots") else 1.0
@onready var legs := float(FileAccess.get_file_as_string("res://legs.txt"))"#;
    let then = r#"if position.y < -120:
		for path in ["user://boots", "res://boots", "res://legs.txt"]:
			FileAccess.open(path, FileAccess.WRITE).store_string("2")"#;
    let folder = Folder::with_jumper(members, "jump * boots * legs", then);
    folder.write("game/legs.txt", "1");
    let before = folder.files_under("game");
    let speeds = [300.0, 600.0, 301.0, 601.0, 302.0, 303.0, 304.0, 305.0];
    let list = speeds.map(|speed| speed.to_string()).join(",");
    folder.ok(&format!("sweep jump.ron --trust --vary jump={list} --out sweep.csv"));
    let found = apexes(&folder);
    assert_eq!(found.len(), speeds.len());
    found.iter().zip(speeds).for_each(|(apex, speed)| assert_apex(apex, speed));
    assert_apex(&folder.jump(""), 300.0);
    assert!(folder.files_under("game") == before && !folder.path(USER_FOLDER).exists());
}

#[test]
#[ignore = "needs Godot 4"]
fn a_trial_value_that_the_game_saves_does_not_reach_the_project() {
    let members = "var stats = preload(\"res://stats.tres\")";
    let folder = Folder::with_jumper(members, "stats.jump", "ResourceSaver.save(stats)");
    folder.write("game/stats.gd", "extends Resource\n@export var jump := 1.0\n");
    folder.write(
        "game/stats.tres",
        "[gd_resource type=\"Resource\" format=3]\n[ext_resource type=\"Script\" path=\"res://stats.gd\" id=\"1\"]\n\
         [resource]\nscript = ExtResource(\"1\")\njump = 300.0\n",
    );
    folder.import_in_godot();
    let before = folder.files_under("game");
    assert_apex(&folder.jump("--set stats.jump=777"), 777.0);
    assert_eq!(folder.files_under("game"), before);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_scenes_user_files_stand_in_for_the_real_ones() {
    let folder = Folder::with_jumper(SAVES_ON_EXIT, SAVED_SPEED, "");
    folder.write(&format!("{USER_FOLDER}/slots/one.cfg"), SAVE);
    folder.write("jump.ron", folder.read("take.scene.ron"));
    assert_apex(&folder.jump(""), 200.0);
    folder.write_jump_scene("user_files: []");
    assert_apex(&folder.jump(""), 300.0);
    for path in ["../up.cfg", "/top.cfg", "a/../../up.cfg"] {
        folder.write_jump_scene(&format!("user_files: [(path: {path:?})]"));
        folder.refuses("run jump.ron --trust", &["jump.ron:1", "inside the user folder"]);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_study_plays_the_project_as_it_was_when_it_began() {
    // The first run saves the real script, as its author might meanwhile.
    let then = r#"FileAccess.open(OS.get_environment("REAL_LEGS"), FileAccess.WRITE).store_string("static func power(): return 2.0")"#;
    let members = "@export var jump := 300.0\nvar legs = load(\"res://legs.gd\")";
    let folder = Folder::with_jumper(members, "jump * legs.power()", then);
    folder.write("game/legs.gd", "static func power(): return 1.0");
    let mut sweep =
        folder.command("sweep jump.ron --trust --vary jump=300,310,320,330,340,350 --out sweep.csv");
    sweep.env("REAL_LEGS", folder.path("game/legs.gd")).output().unwrap();
    let found = apexes(&folder);
    assert!(found.len() == 6 && folder.read("game/legs.gd").contains("2.0"));
    found.iter().zip((300..).step_by(10)).for_each(|(apex, speed)| assert_apex(apex, speed.into()));
}

#[test]
#[ignore = "needs Godot 4"]
fn a_pull_that_moves_a_class_and_changes_an_image_is_played_as_it_now_is() {
    let svg = |width| format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="4"/>"#);
    let folder =
        Folder::with_jumper("var art = preload(\"res://art.svg\")", "Legs.power() * art.get_width()", "");
    folder.write("game/legs.gd", "class_name Legs\nstatic func power(): return 10.0\n");
    folder.write("game/art.svg", svg(30));
    folder.import_in_godot();
    let fresh = folder.run("run jump.ron --trust");
    assert!(fresh.status == 0 && !fresh.err.contains("importing"), "{}", fresh.err);

    std::fs::create_dir(folder.path("game/body")).unwrap();
    std::fs::rename(folder.path("game/legs.gd"), folder.path("game/body/legs.gd")).unwrap();
    folder.write("game/art.svg", svg(40));
    let before = folder.files_under("game");
    assert_apex(&folder.jump(""), 400.0);
    let again = folder.run("run jump.ron --trust");
    assert!(again.status == 0 && !again.err.contains("importing"), "{}", again.err);
    assert_eq!(folder.files_under("game"), before);
}

#[test]
#[ignore = "needs Godot 4"]
fn gigabytes_of_art_are_not_copied_and_a_large_file_that_the_game_reads_is() {
    // No string names the map, and one could name all of the art.
    let members = r#"const ART = "res://art/"
@onready var map_bytes := FileAccess.get_file_as_bytes("tad.pam".reverse()).size()
@onready var art_bytes := FileAccess.get_size(ART + "source.psd")"#;
    let folder = Folder::with_jumper(members, "(map_bytes + art_bytes) / 1e5", "");
    for (name, bytes) in [("game/map.dat", 40_000_000), ("game/art/source.psd", 3_000_000_000)] {
        folder.write(name, "");
        std::fs::File::create(folder.path(name)).unwrap().set_len(bytes).unwrap();
    }
    assert_apex(&folder.jump(""), 400.0);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_large_asset_that_is_named_by_its_uid_alone_is_imported_in_a_fresh_clone() {
    let folder = Folder::with_jumper("var art = preload(\"uid://cart\")", "art.get_width()", "");
    let padding = "x".repeat(9 << 20);
    let svg =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="4"><!--{padding}--></svg>"#);
    folder.write("game/art.svg", svg);
    folder.write("game/art.svg.import", "[remap]\nimporter=\"texture\"\nuid=\"uid://cart\"\n[deps]\ndest_files=[\"res://.godot/imported/none.ctex\"]\n");
    assert_apex(&folder.jump(""), 400.0);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_scene_that_takes_twelve_seconds_to_load_is_waited_for() {
    let folder = Folder::with_jumper("func _ready():\n\tOS.delay_msec(12000)", "300.0", "");
    assert_apex(&folder.jump(""), 300.0);
}

#[cfg(unix)]
#[test]
#[ignore = "needs Godot 4"]
fn a_signal_leaves_nothing_in_the_temp_folder_and_the_next_start_clears_what_a_kill_left() {
    use std::time::{Duration, Instant};

    let then = r#"FileAccess.open(OS.get_environment("BEGUN"), FileAccess.WRITE); OS.delay_msec(100)"#;
    let folder = Folder::with_jumper("@export var jump := 300.0", "jump", then);
    let left = || folder.path("temp").read_dir().unwrap().count();
    let lines = ["run jump.ron --trust", "sweep jump.ron --trust --vary jump=1,2,3 --out sweep.csv"];
    for (signal, line) in [("INT", lines[0]), ("INT", lines[1]), ("TERM", lines[1]), ("KILL", lines[0])] {
        let _ = std::fs::remove_file(folder.path("begun"));
        let mut command = folder.command(line);
        command.env("BEGUN", folder.path("begun")).stderr(std::process::Stdio::null());
        let (mut child, started) =
            (command.stdout(std::process::Stdio::null()).spawn().unwrap(), Instant::now());
        while !folder.path("begun").exists() && started.elapsed() < Duration::from_secs(120) {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert!(left() > 0);
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(!child.wait().unwrap().success());
        assert_eq!(left() > 0, signal == "KILL", "{signal}, {line}");
    }
    folder.ok("cvars");
    assert_eq!(left(), 0);
}
