//! A stored name keeps its meaning while the project is edited around it.

use super::Folder;
use super::jumper::assert_apex;

const JUMP_NUMBER: &str = "player._physics_process.velocity_y";
const WRITE_BACK: &str = "export values.ron --to godot-source --into game";
const BAT: &str =
    "[node name=\"Bat\" type=\"Node\" parent=\".\"]\nscript = ExtResource(\"2\")\nspeed = 5.0\n";

fn add_a_speed_cap(folder: &Folder) {
    folder.edit("game/player.gd", "\tif Input", "\tvelocity.y = minf(velocity.y, 900.0)\n\tif Input");
}

fn with_a_bat() -> Folder {
    let folder = Folder::with_jumper("", "300.0", "");
    folder.write("game/enemy.gd", "extends Node\n@export var speed := 1.0\n");
    let script = "[ext_resource type=\"Script\" path=\"res://enemy.gd\" id=\"2\"]\n[ext_resource";
    folder.write("game/level.tscn", folder.read("game/level.tscn").replace("[ext_resource", script) + BAT);
    folder
}

fn add_a_boss(folder: &Folder) {
    folder.edit("game/level.tscn", BAT, &(BAT.replace("Bat", "Boss") + BAT));
}

#[test]
#[ignore = "needs Godot 4"]
fn a_presets_bare_number_stays_on_the_jump_and_a_scenes_does_or_is_refused() {
    let folder = Folder::with_jumper("", "300.0", "");
    let goal = format!("--vary {JUMP_NUMBER}=-600:-400 --target jump_1_apex_px=100");
    folder.ok(&format!("solve jump.ron --trust {goal} --out values.ron"));
    folder.ok(&format!("set values.ron {JUMP_NUMBER}=-500"));
    add_a_speed_cap(&folder);
    assert_apex(&folder.jump("--preset values.ron"), 500.0);

    folder.write_jump_scene(&format!(r#"values: {{"{JUMP_NUMBER}": -500.0}}"#));
    let refusal = folder.run("run jump.ron --trust");
    let line = refusal
        .err
        .lines()
        .find(|line| line.contains("is -300"))
        .unwrap_or_else(|| panic!("{}", refusal.err));
    assert_eq!(refusal.status, 2);
    folder.edit("jump.ron", JUMP_NUMBER, line.split_whitespace().next().unwrap());
    assert_apex(&folder.jump(""), 500.0);
}

#[test]
fn a_nodes_value_stays_with_that_node_and_is_refused_once_the_node_is_gone() {
    let folder = with_a_bat();
    folder.ok("import game --out values.ron");
    folder.ok("set values.ron enemy.speed=9");
    add_a_boss(&folder);
    let level = folder.read("game/level.tscn");
    folder.write("game/level.tscn", level.replace(BAT, ""));
    folder.refuses(WRITE_BACK, &["nothing was written", "Bat"]);
    folder.write("game/level.tscn", &level);
    folder.ok(WRITE_BACK);
    assert_eq!(folder.read("game/level.tscn"), level.replace(BAT, &BAT.replace("5.0", "9.0")));
}

#[test]
#[ignore = "needs Godot 4"]
fn a_written_value_whose_line_godot_then_drops_blocks_nothing() {
    let folder = with_a_bat();
    folder.ok("import game --out values.ron");
    folder.ok("set values.ron enemy.speed=1");
    folder.ok(WRITE_BACK);
    // Godot does not save a value that is its script's default.
    folder.edit("game/level.tscn", "speed = 1.0\n", "");
    folder.ok("set values.ron player.safe_margin=0.05");
    folder.ok(WRITE_BACK);
    assert!(folder.read("game/level.tscn").contains("safe_margin = 0.05"));
    assert_apex(&folder.jump("--preset values.ron"), 300.0);
}

#[test]
fn stored_anchors_are_found_again() {
    let folder = with_a_bat();
    add_a_speed_cap(&folder);
    add_a_boss(&folder);
    let [script, level] = ["game/player.gd", "game/level.tscn"].map(|name| folder.read(name));
    folder.ok(&WRITE_BACK.replace("values.ron", "anchored.ron"));
    assert_eq!(folder.read("game/player.gd"), script.replace("-300.0", "-500.0"));
    assert_eq!(folder.read("game/level.tscn"), level.replace(BAT, &BAT.replace("5.0", "9.0")));
}

#[test]
fn names_that_were_stored_with_no_anchor_work_and_never_move() {
    let stored = || {
        let folder = with_a_bat();
        folder.write("values.ron", folder.read("jumper.ron"));
        folder
    };
    let folder = stored();
    add_a_speed_cap(&folder);
    let [script, level] = ["game/player.gd", "game/level.tscn"].map(|name| folder.read(name));
    folder.ok(WRITE_BACK);
    assert_eq!(folder.read("game/player.gd"), script.replace("-300.0", "-500.0"));
    assert_eq!(folder.read("game/level.tscn"), level.replace("5.0", "9.0"));

    // Nothing says which of two nodes with one value was meant.
    let folder = stored();
    add_a_boss(&folder);
    let before = folder.files_under("game");
    folder.refuses(WRITE_BACK, &["enemy.Bat.speed", "enemy.Boss.speed"]);
    assert_eq!(folder.files_under("game"), before);
}

#[test]
fn a_project_past_a_limit_is_refused_and_one_past_the_old_limits_is_read_whole() {
    let constants = |count: usize| (0..count).map(|n| format!("const C{n} = {n}.5\n")).collect::<String>();
    let folder = Folder::with_jumper(&constants(3000), "300.0", "");
    folder.ok("import game --out values.ron");
    folder.ok(&format!("{WRITE_BACK} --set player.C2999=1"));
    assert!(folder.read("game/player.gd").contains("const C2999 = 1.0\n"));
    folder.write("game/player.gd", constants(20_001));
    folder.refuses("import game --out more.ron", &["limit of 20000"]);

    // Thirty scenes that each hold the next twice make a billion nodes.
    for (deepest, children) in [(30, &["A", "B"][..]), (40, &["A"])] {
        let folder = Folder::with_jumper("", "300.0", "");
        for depth in 0..deepest {
            let next = format!(
                "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://{}.tscn\" id=\"1\"]\n",
                depth + 1
            );
            let child = |name| format!("[node name=\"{name}\" parent=\".\" instance=ExtResource(\"1\")]\n");
            let name = if depth == 0 { "level".into() } else { depth.to_string() };
            folder.write(
                &format!("game/{name}.tscn"),
                format!(
                    "{next}[node name=\"N\" type=\"Node\"]\n{}",
                    children.iter().map(child).collect::<String>()
                ),
            );
        }
        folder.refuses("import game --out values.ron", &["limit of 5000000", "32 deep"]);
    }
}
