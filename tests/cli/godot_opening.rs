//! Godot games start as they do for a player, and repeat.

use super::godot::{apex, assert_near};
use super::small_game::{JUMP_AND_WALK, SmallGame, WALK, WALKER};
use super::{Folder, column};

/// A title screen whose one button, 200 by 60 in the middle, leads to the level once a frame has been drawn.
const MENU: &str = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://menu.gd" id="1"]
[ext_resource type="Script" path="res://hero.gd" id="2"]
[sub_resource type="InputEventAction" id="begin"]
action = &"begin"
[sub_resource type="Shortcut" id="keys"]
events = [SubResource("begin")]
[node name="Menu" type="Control"]
anchor_right = 1.0
anchor_bottom = 1.0
script = ExtResource("1")
[node name="Decoy" type="CharacterBody2D" parent="."]
process_mode = 4
script = ExtResource("2")
[node name="Go" type="Button" parent="."]
anchor_left = 0.5
anchor_top = 0.5
anchor_right = 0.5
anchor_bottom = 0.5
offset_right = 200.0
offset_bottom = 60.0
shortcut = SubResource("keys")
[connection signal="pressed" from="Go" to="." method="begin"]
"#;
const MENU_SCRIPT: &str = "extends Control
func begin():
	await RenderingServer.frame_post_draw
	get_tree().change_scene_to_file('res://level.tscn')
";

fn with_menu() -> Folder {
    let settings = "[application]\nrun/main_scene=\"res://menu.tscn\"";
    SmallGame { settings, files: &[("menu.tscn", MENU), ("menu.gd", MENU_SCRIPT)], ..WALKER }
        .played(JUMP_AND_WALK)
}

#[test]
#[ignore = "needs Godot 4"]
fn a_menu_is_passed_by_a_click_at_any_window_size_or_by_a_shortcut_and_its_decoy_is_not_measured() {
    let folder = with_menu();
    let click = |x, y| {
        vec![(5, "pointer_x", x), (5, "pointer_y", y), (6, "mouse_button:1", 1.0), (9, "mouse_button:1", 0.0)]
    };
    let large = vec![(0, "window_width", 1920.0), (0, "window_height", 1080.0)];
    for start in [
        click(700.0, 350.0),
        [large, click(1100.0, 570.0)].concat(),
        vec![(6, "begin", 1.0), (9, "begin", 0.0)],
        vec![
            (6, "pointer_x", 700.0),
            (6, "pointer_y", 350.0),
            (6, "mouse_button:1", -1.0),
            (7, "mouse_button:1", 0.0),
        ],
    ] {
        folder.write_small_scene("", &[&start, JUMP_AND_WALK].concat());
        let x = column(&folder.signals(""), "x_px");
        assert!((165..=174).contains(&x.len()) && x[0] == 100.0, "{start:?}: {x:?}");
        assert_near(*x.last().unwrap(), 200.0, 0.01);
    }
    // At 285 px/s, less 15 a tick, it is back at its height after 39 ticks, and meets the floor on the next.
    assert_eq!(folder.events(), ["30 take_off jump", "69 landing jump"]);

    folder.write_small_scene("", &[&click(1100.0, 570.0), JUMP_AND_WALK].concat());
    folder.refuses(
        "run game.ron --trust",
        &["nothing that answers the controls", "res://level.tscn", "`player`: Decoy"],
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn the_values_are_those_of_the_player_that_is_steered_and_not_of_a_figure_in_the_menu() {
    let folder = with_menu();
    folder.write(
        "game/menu.tscn",
        MENU.replace(
            "process_mode = 4\nscript = ExtResource(\"2\")",
            "script = ExtResource(\"2\")\nrun = 5.0",
        ),
    );
    folder.write_small_scene(
        "",
        &[
            (101, "ui_down", 1.0),
            (102, "ui_down", 0.0),
            (110, "pointer_x", 700.0),
            (110, "pointer_y", 350.0),
            (111, "mouse_button:1", 1.0),
            (112, "mouse_button:1", 0.0),
            (120, "right", 1.0),
        ],
    );
    assert_near(folder.measure("last(x_px)", "--set hero.run=250"), 350.0, 0.01);
}

#[test]
#[ignore = "needs Godot 4"]
fn no_name_or_setting_of_a_games_breaks_the_driver() {
    let settings = "[application]\nrun/main_loop_type=\"GameTree\"\nconfig/features=PackedStringArray(\"C#\")\n\
        [autoload]\nControls=\"*res://plain.gd\"\nObserver=\"*res://plain.gd\"\n\
        [debug]\ngdscript/warnings/unsafe_cast=2\ngdscript/warnings/inferred_declaration=2\n\
        [physics]\n2d/run_on_separate_thread=true";
    let files = [
        ("plain.gd", "extends Node"),
        ("wire.gd", "class_name Wire"),
        ("body.gd", "class_name Body"),
        (
            "tree.gd",
            "class_name GameTree extends SceneTree\nvar boost: float = 1.0\nfunc _initialize() -> void:\n\tboost = 1.5",
        ),
        ("Wrap.cs", "class Wrap {}"),
        (
            "fade.tscn",
            "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://gone.gd\" id=\"1\"]\n[node name=\"Fade\" type=\"Node\"]\nscript = ExtResource(\"1\")",
        ),
    ];
    let game = SmallGame {
        script: &format!("{WALK}func _ready() -> void:\n\thop *= get_tree().boost"),
        resources: "[ext_resource type=\"PackedScene\" path=\"res://fade.tscn\" id=\"fade\"]",
        nodes: "[node name=\"Fade\" parent=\".\" instance=ExtResource(\"fade\")]",
        settings,
        files: &files,
        ..WALKER
    };
    // On the tick of the jump, gravity has already taken its share.
    assert_near(
        game.played(JUMP_AND_WALK).measure("jump_1_apex_px", ""),
        apex(450.0 - 15.0, 900.0, 60.0),
        0.15,
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn a_node_wakes_as_it_comes_on_screen_and_is_told_as_it_leaves() {
    // The gate blocks the way until it wakes. It then rises 10 px a tick, so its 20 px leave the screen on tick 22.
    let gate = "extends AnimatableBody2D\nvar is_seen := false\nvar exits := 0\n\
        func _ready(): $Wake.screen_exited.connect(func(): exits += 1)\n\
        func _physics_process(_delta):\n\tposition.y -= 10.0\n\tis_seen = $Wake.is_on_screen()";
    let game = SmallGame {
        resources: "[ext_resource type=\"Script\" path=\"res://gate.gd\" id=\"gate\"]",
        nodes: "[node name=\"Gate\" type=\"AnimatableBody2D\" parent=\".\"]\nposition = Vector2(150, 200)\ndisable_mode = 1\n\
            sync_to_physics = false\nscript = ExtResource(\"gate\")\n\
            [node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Gate\"]\nshape = SubResource(\"box\")\n\
            [node name=\"Wake\" type=\"VisibleOnScreenEnabler2D\" parent=\"Gate\"]",
        files: &[("gate.gd", gate)],
        ..WALKER
    };
    let folder = game.played(JUMP_AND_WALK);
    folder.write_small_scene(
        r#"signals: {"gate": "Gate:position", "seen": "Gate:is_seen", "exits": "Gate:exits"}"#,
        JUMP_AND_WALK,
    );
    let csv = folder.signals("");
    let last = |name| column(&csv, name).last().unwrap().round();
    assert_eq!(["x_px", "gate_y", "seen", "exits"].map(last), [200.0, -20.0, 1.0, 1.0]);
}

#[test]
#[ignore = "needs Godot 4"]
fn an_area_and_a_body_that_its_parent_pushes_are_followed_as_godot_alone_moves_them() {
    let area = SmallGame {
        class: "Area2D",
        script: "func _process(delta): position.x += Input.get_action_strength('right') * 100.0 * delta",
        ..WALKER
    };
    let rig = SmallGame {
        class: "Node2D",
        script: "func _physics_process(_delta): $Ball.linear_velocity.x += Input.get_action_strength('right') * 5.0",
        nodes: "[node name=\"Ball\" type=\"RigidBody2D\" parent=\"Hero\"]\ngravity_scale = 0.0\n\
            [node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Hero/Ball\"]\nshape = SubResource(\"box\")",
        ..WALKER
    };
    for (game, node) in [(area, "/root/Level/Hero"), (rig, "/root/Level/Hero/Ball")] {
        let folder = game.played(JUMP_AND_WALK);
        folder.assert_is_as_alone(&folder.signals(""), node, JUMP_AND_WALK);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn the_mouse_aims_where_the_take_points_and_has_the_velocity_of_its_motion() {
    let script = format!(
        "{WALK}var aim := Vector2.ZERO\nvar swing := 0.0\nfunc _process(_delta):\n\
         \tvar ahead := (get_global_mouse_position() - global_position).round()\n\taim = ahead\n\
         \tswing = Input.get_last_mouse_velocity().x"
    );
    // The camera puts the hero in the middle of a viewport of 1152 by 648, at twice its size.
    let nodes = "[node name=\"Eye\" type=\"Camera2D\" parent=\"Hero\"]\nzoom = Vector2(2, 2)";
    let folder = SmallGame { script: &script, nodes, ..WALKER }.played(&[]);
    let input = [(0, "pointer_x", 676.0), (0, "pointer_y", 284.0), (60, "mouse_x", 10.0)];
    folder.write_small_scene(r#"signals: {"aim": "Hero:aim", "swing": "Hero:swing"}"#, &input);
    let csv = folder.signals("");
    assert_eq!(
        ["aim_x", "aim_y", "swing"].map(|name| *column(&csv, name).last().unwrap()),
        [50.0, -20.0, 600.0]
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn luck_clocks_threads_and_sounds_follow_the_seed_and_the_time() {
    let script = format!(
        "{WALK}var dice := RandomNumberGenerator.new()
var luck := 0.0
var clock_ms := 0
var first_ms := Time.get_ticks_msec()
var ended_frame := 0
func _ready():
	randomize()
	dice.randomize()
	ResourceLoader.load_threaded_request('res://level.tscn')
	var sound := AudioStreamWAV.new()
	sound.mix_rate = 1000
	sound.data = PackedByteArray(range(1005))
	$Sound.stream = sound
	$Sound.play()
	await $Sound.finished
	ended_frame = Engine.get_process_frames()
	var until := Time.get_ticks_msec() + 3
	while Time.get_ticks_msec() < until: pass
func _process(_delta):
	clock_ms = Time.get_ticks_msec() - first_ms
	luck = randf() + dice.randf() + RandomNumberGenerator.new().randf() + fmod(Time.get_unix_time_from_system(), 7.0)
	luck += ResourceLoader.load_threaded_get_status('res://level.tscn')
	luck += NavigationServer2D.map_get_iteration_id(get_world_2d().navigation_map)"
    );
    let nodes = "[node name=\"Sound\" type=\"AudioStreamPlayer\" parent=\"Hero\"]\n\
        [node name=\"Ground\" type=\"NavigationRegion2D\" parent=\".\"]";
    let folder = SmallGame { script: &script, nodes, ..WALKER }.played(&[]);
    folder.write_small_scene(
        r#"signals: {"luck": "Hero:luck", "clock": "Hero:clock_ms", "ended": "Hero:ended_frame"}"#,
        &[],
    );
    let csv = folder.signals("");
    assert_eq!(folder.signals(""), csv);
    assert_eq!((column(&csv, "clock")[120], column(&csv, "ended")[179]), (2000.0, 60.0));

    folder.ok("sweep game.ron --trust --vary seed=1,2,1 --metric luck=last(luck) --out seeds.csv");
    let swept = folder.read("seeds.csv");
    let luck = column(&swept, "luck");
    assert!(luck[0] == luck[2] && luck[0] != luck[1] && !swept.contains("jump_1"), "{swept}");
}

#[test]
#[ignore = "needs Godot 4"]
fn a_threaded_load_is_fetched_once_and_a_games_own_randomize_or_generator_leaves_it_repeatable() {
    let script = format!(
        "{WALK}var luck := 0.0
func _ready():
	randomize()
	luck = randf() + preload('res://dice.gd').new().randf() + Coin.new().toss()
	ResourceLoader.load_threaded_request('res://dice.gd')
func _process(_delta):
	if ResourceLoader.load_threaded_get_status('res://dice.gd') == ResourceLoader.THREAD_LOAD_LOADED:
		ResourceLoader.load_threaded_get('res://dice.gd')
		position.x += 5.0
class Coin extends RandomNumberGenerator:
	func toss():
		return randi_range(0, 9999) + self.randf()
func randomize():
	position.x += 1000.0"
    );
    let files = &[("dice.gd", "extends RandomNumberGenerator")];
    let folder = SmallGame { script: &script, files, ..WALKER }.played(&[]);
    folder.write_small_scene(r#"signals: {"luck": "Hero:luck"}"#, &[]);
    let csv = folder.signals("");
    assert_eq!(folder.signals(""), csv);
    let alone = folder.path_alone("/root/Level/Hero", &[], 60);
    assert_eq!([column(&csv, "x_px")[179], alone[179][0]], [105.0; 2]);
}

#[test]
#[ignore = "needs Godot 4"]
fn what_particles_take_of_the_random_numbers_leaves_the_scripts_those_that_godot_gives_with_none() {
    let script = format!(
        "{WALK}\tvar order := [1, 2, 3, 4, 5]
	SPARK
	order.shuffle()
	SPARK
	var step := randf() + randi() % 3 + randi_range(0, 2) + randf_range(0, 2) + randfn(0, 1)
	SPARK
	position.x += (step + order[0] + order.pick_random()) / 10
func _ready():
	seed(-42)"
    );
    let with = |spark| SmallGame { script: &script.replace("SPARK", spark), ..WALKER }.played(&[]);
    let csv = with("GPUParticles2D.new().free()").signals("");
    with("pass").assert_is_as_alone(&csv, "/root/Level/Hero", &[]);
}
