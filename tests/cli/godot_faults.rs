//! Godot projects and programs that are not as they should be.

use super::{Folder, column};

#[test]
fn reading_and_writing_a_project_needs_no_godot_and_running_it_needs_consent() {
    let folder = Folder::with_godot("solid", "", "");
    folder.refuses("run game.ron", &["--trust"]);
    folder.refuses("run game.ron --trust --godot ./none", &["no Godot at ./none", "$GODOT"]);
    assert_eq!(folder.json("inspect game")["player"], "Player");
    assert!(
        folder.ok("import game --out values.ron").contains("player.WEIGHT is the expression `HEAVY * 1.0`")
    );
    folder.ok("set values.ron legs.speed=6");
    let before = folder.read("game/legs.tres");
    assert!(folder.ok("export values.ron --to godot-source --into game --dry-run").contains("+ speed = 6.0"));
    assert_eq!(folder.read("game/legs.tres"), before);

    folder.write("game/legs.tres", before.replace("4.0", "5.0"));
    folder.refuses(
        "export values.ron --to godot-source --into game",
        &["legs.tres:7", "changed since it was read"],
    );
    folder.ok("export values.ron --to godot-source --into game --force");
    // Its own change is no reason to refuse the next.
    folder.ok("export values.ron --to godot-source --into game --set legs.speed=8");
    assert_eq!(folder.read("game/legs.tres"), before.replace("4.0", "8.0"));
    folder.write("bad.ron", r#"Preset(version: 1, values: {"player.WEIGHT": 2.0, "legs.speed": 1.0})"#);
    folder.refuses("export bad.ron --to godot-source --into game", &["nothing was written", "expression"]);
    assert!(!folder.path("game/.godot").exists());
}

#[test]
fn a_project_of_godot_3_or_in_csharp_is_refused_with_the_cure() {
    let folder = Folder::new();
    folder.write("game/project.godot", "config_version=4\n");
    folder.refuses("import game --out values.ron", &["project.godot", "Godot 3 project", "feelbench.gd"]);
    folder.write("sharp/project.godot", "config_version=5\n");
    folder.write("sharp/Player.cs", "public partial class Player {}");
    folder.refuses("import sharp --out values.ron", &["C#"]);
}

#[test]
fn the_stored_scene_and_choice_of_program_still_open() {
    let folder = Folder::with_godot("solid", "", "");
    assert_eq!(folder.json("inspect godot.scene.ron")["actor"], "Godot");
    // The fixture's program is `chosen-godot`, in the folder that the command runs in.
    folder.write(&format!("{}/godot.ron", super::OWN_DATA), folder.read("godot.ron"));
    folder.write("chosen-godot", "");
    let output = folder.command("run godot.scene.ron").env_remove("GODOT").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("chosen-godot"));
}

#[test]
#[ignore = "needs Godot 3 and 4"]
fn the_wrong_godot_a_menu_an_unknown_action_and_a_script_error_each_say_what_to_do() {
    let folder = Folder::with_godot("solid", "", r#"(at_sec: 0, controls: {"jmup": 1})"#);
    folder.refuses("run game.ron --trust --godot godot3-server", &["is Godot 3", "--godot"]);
    folder.refuses("run game.ron --trust", &["importing", "input action `jmup`", "`jump`"]);
    for (actor, words) in [
        (r#"scene: "res://menu.tscn""#, ["no player in", "res://level.tscn"]),
        (r#"scene: "res://none.tscn""#, ["no scene res://none.tscn", "res://level.tscn"]),
        (r#"player: "Nobody""#, ["`Nobody`", ": Player"]),
    ] {
        folder.write_godot_scene(actor, "");
        folder.refuses("run game.ron --trust", &words);
    }
    folder.write_godot_scene("", "");
    let script = folder.read("game/player.gd");
    folder
        .write("game/player.gd", script.replace("\tmove_and_slide()", "\tget_node_or_null(\"None\").hide()"));
    let output = folder.run("run game.ron --trust");
    assert!(
        output.status == 0 && output.err.contains("a script failed as the game ran: res://player.gd:35"),
        "{}",
        output.err
    );
    folder.write("game/player.gd", script.replace("var yaw = 0.0", "var yaw = = 0.0"));
    folder.refuses("run game.ron --trust", &["res://player.gd:11", "Parse Error"]);
    folder.write("game/player.tscn", folder.read("game/player.tscn").replace("player.gd", "Player.cs"));
    folder.refuses("run game.ron --trust", &["C#", ".NET"]);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_game_that_loads_its_scene_again_keeps_its_values_and_one_that_quits_ends_there() {
    let input = r#"(at_sec: 0, controls: {"right": 1}), (at_sec: 1, controls: {"again": 1}), (at_sec: 2, controls: {"leave": 1})"#;
    let folder = Folder::with_godot("solid", "", input);
    folder.ok("run game.ron --trust");
    let csv = folder.signals("--set legs.speed=2 --record again.fbrun");
    let x = column(&csv, "x_m");
    assert!((x[59] - 2.0).abs() < 0.01 && x[65] < 0.3 && (x.last().unwrap() - 2.0).abs() < 0.1, "{x:?}");
    assert_eq!(
        (
            ["restart", "quit"].map(|reason| folder.count_events("again.fbrun", ["game", reason])),
            csv.lines().count()
        ),
        ([1, 1], 181)
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn a_game_that_differs_by_its_process_is_said_not_to_repeat() {
    let folder = Folder::with_godot("solid", "", "");
    folder.write(
        "game/player.gd",
        folder.read("game/player.gd").replace("- Rules.drag", "- OS.get_process_id() % 1000 * 1e-3"),
    );
    let output = folder.run("run game.ron --trust");
    assert!(output.status == 0 && output.err.contains("not repeatable"), "{}", output.err);
}
