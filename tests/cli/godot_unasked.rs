//! What is recorded of a Godot game with nobody asking: its player's variables and signals, and its camera.

use super::column;
use super::small_game::{JUMP_AND_WALK, SmallGame, WALK, WALKER};
use serde_json::json;

/// The cell of a CSV file's column on a tick.
fn cell<'a>(csv: &'a str, name: &str, tick: usize) -> &'a str {
    let place = csv.lines().next().unwrap().split(',').position(|own| own == name).expect(name);
    csv.lines().nth(tick + 1).unwrap().split(',').nth(place).unwrap()
}

#[test]
#[ignore = "needs Godot 4"]
fn variables_are_signals_and_enums_and_states_are_bands_by_name() {
    let script = format!(
        "enum {{ IDLE, AIR = 7 }}
enum Gear {{ LOW, HIGH }}
signal leapt(speed)
var phase = IDLE
var gear: Gear
var aim := Vector2(3, -4)
var ticks := 0
var is_rising := false
@onready var state = $Resting
var looks := 0
var watched: int:
	get:
		looks += 1
		return looks
{WALK}
	ticks += 1
	is_rising = velocity.y < 0
	phase = IDLE if is_on_floor() else AIR
	if velocity.x > 0:
		gear = Gear.HIGH
		state = $Walking
		$Frames.play('walk')
	if Input.is_action_just_pressed('jump'): leapt.emit(hop)
"
    );
    let game = SmallGame {
        script: &script,
        resources: "[ext_resource type=\"Script\" path=\"res://part.gd\" id=\"part\"]\n\
            [sub_resource type=\"SpriteFrames\" id=\"frames\"]\n\
            animations = [{\"frames\": [], \"loop\": true, \"name\": &\"default\", \"speed\": 5.0}, \
            {\"frames\": [{\"duration\": 1.0, \"texture\": null}], \"loop\": true, \"name\": &\"walk\", \"speed\": 5.0}]",
        nodes: "[node name=\"Resting\" type=\"Node\" parent=\"Hero\"]\n\
            [node name=\"Walking\" type=\"Node\" parent=\"Hero\"]\nscript = ExtResource(\"part\")\n\
            [node name=\"Frames\" type=\"AnimatedSprite2D\" parent=\"Hero\"]\nsprite_frames = SubResource(\"frames\")",
        files: &[("part.gd", "extends Node\nvar ticks := -5\n")],
        ..WALKER
    };
    let folder = game.played(JUMP_AND_WALK);
    let run = folder.json("run game.ron --trust --csv game.csv");
    let csv = folder.read("game.csv");
    let names = [
        "ticks",
        "walking_ticks",
        "aim_x",
        "aim_y",
        "is_rising",
        "looks",
        "phase",
        "gear",
        "state",
        "animation",
    ];
    let row = |tick| names.map(|name| cell(&csv, name, tick)).join(" ");
    assert_eq!(row(35), "36 -5 3 -4 1 0 AIR LOW Resting default");
    assert_eq!(row(100), "101 -5 3 -4 0 0 IDLE HIGH Walking walk");
    assert!(
        csv.starts_with("tick,time_sec,height_px,speed_px_s,rise_px_s,x_px,y_px,contact,jump,right,"),
        "{csv:.200}"
    );
    let leap = run["events"].as_array().unwrap().iter().find(|event| event["kind"] == "signal").unwrap();
    assert_eq!(
        [&leap["time_sec"], &leap["reason"], &leap["line"]],
        [&json!(0.5), &json!("leapt"), &json!(script.lines().count() + 1)]
    );
    assert!(leap["detail"].as_str().unwrap().starts_with("Hero emitted leapt(300)"), "{leap}");
    assert_eq!(folder.measure("count(signal,leapt)+time_in(gear,HIGH)+last(ticks)", ""), 1.0 + 1.5 + 180.0);
}

#[test]
#[ignore = "needs Godot 4"]
fn what_is_unasked_leaves_the_hash_and_the_names_of_metrics_alone() {
    let plain = WALKER.played(JUMP_AND_WALK).json("run game.ron --trust");
    let script =
        format!("signal stepped\n@export var idle := 1.0\nvar unit := 50.0\n{WALK}\tstepped.emit()\n");
    let folder = SmallGame { script: &script, ..WALKER }.played(JUMP_AND_WALK);
    let run =
        folder.json("run game.ron --trust --set hero.idle=2 --metric unit=2 --metric far=max(x_px/unit)");
    assert_eq!([&run["hash"], &run["no_effect"]], [&plain["hash"], &json!(["hero.idle"])]);
    assert_eq!(run["metrics"]["far"].as_f64().unwrap().round(), 100.0);
    let measured = folder.json("run game.ron --trust --set hero.idle=2 --metric idle=last(idle)");
    assert_eq!([&measured["metrics"]["idle"], &measured["no_effect"]], [&json!(2), &json!([])]);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_smoothed_2d_camera_lags_as_far_as_its_rule_gives_and_its_shake_shows() {
    let script = format!("{WALK}\t$Camera.offset.y = 6 if Input.is_action_pressed('begin') else 0\n");
    let nodes = "[node name=\"Camera\" type=\"Camera2D\" parent=\"Hero\"]\nzoom = Vector2(2, 2)\n\
        process_callback = 0\nposition_smoothing_enabled = true\nposition_smoothing_speed = 10.0";
    let folder = SmallGame { script: &script, nodes, ..WALKER }.played(&[
        (20, "begin", 1.0),
        (25, "begin", 0.0),
        (60, "right", 1.0),
    ]);
    folder.ok("run game.ron --trust --csv game.csv");
    let csv = folder.read("game.csv");
    let at = |name, tick: usize| column(&csv, name)[tick];
    assert!((at("camera_y_px", 22) - at("y_px", 22) - 6.0).abs() < 0.2);
    // It closes on the player by a sixth of the gap on each tick, so 100 px/s leaves it 5 to 6 steps behind.
    let behind_px = at("x_px", 170) - at("camera_x_px", 170);
    assert!((8.2..10.1).contains(&behind_px), "{behind_px}");
    assert!((at("camera_lag_px", 170) - behind_px).abs() < 0.1);
    assert_eq!(at("camera_zoom", 170), 2.0);
    assert!((at("on_screen_x", 170) - (0.5 + 2.0 * behind_px / 1152.0)).abs() < 1e-4);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_3d_camera_has_its_own_angles_and_sees_the_player_where_godot_does() {
    let script = "@export var dip := 0.0
var seen: Vector2
func _physics_process(_delta):
	if Input.is_action_pressed('jump'): $Camera.v_offset = dip
	seen = $Camera.unproject_position(position) / get_viewport().get_visible_rect().size
";
    let nodes = "[node name=\"Camera\" type=\"Camera3D\" parent=\"Hero\"]\nposition = Vector3(1, 2, 5)\n\
        rotation_degrees = Vector3(-10, 20, 5)\nfov = 60.0";
    let folder = SmallGame { class: "CharacterBody3D", script, nodes, ..WALKER }.played(JUMP_AND_WALK);
    folder.ok("run game.ron --trust --csv game.csv --record level.fbrun");
    let csv = folder.read("game.csv");
    let at = |name| column(&csv, name)[100];
    let expected = [
        ("camera_x_m", 1.0),
        ("camera_z_m", 5.0),
        ("camera_height_m", 2.0),
        ("camera_pitch_deg", -10.0),
        ("camera_yaw_deg", 20.0),
        ("camera_roll_deg", 5.0),
        ("camera_fov_deg", 60.0),
        ("camera_lag_m", 0.0),
        ("on_screen_x", at("seen_x")),
        ("on_screen_y", at("seen_y")),
    ];
    for (name, value) in expected {
        assert!((at(name) - value).abs() < 1e-3, "{name} is {}, not {value}", at(name));
    }
    folder.ok("run game.ron --trust --set hero.dip=-0.3 --record dipped.fbrun");
    let diff = folder.json("diff level.fbrun dipped.fbrun");
    assert_eq!([&diff["first_different_tick"], &diff["first_different_line"]["line"]], [30, 5]);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_game_cannot_tell_that_it_is_listened_to_or_read() {
    let script = format!("signal hit\n{WALK}\tposition.x += hit.get_connections().size()\n");
    let game = SmallGame {
        script: &script,
        resources: "[sub_resource type=\"GDScript\" id=\"pushy\"]\n\
            script/source = \"extends Node\nvar push: int:\n\tget:\n\t\tget_parent().position.x += 1\n\t\treturn 1\n\"",
        nodes: "[node name=\"Pushy\" type=\"Node\" parent=\"Hero\"]\nscript = SubResource(\"pushy\")",
        ..WALKER
    };
    assert_eq!(game.played(&JUMP_AND_WALK[..2]).measure("last(x_px)", ""), 100.0);
}
