//! Any value of a Godot game is tuned, and the game alone then does what the replay did.

use super::Folder;
use super::godot::{apex, assert_near};
use super::small_game::{JUMP_AND_WALK, SmallGame, WALK, WALKER};
use serde_json::json;

const HERO: &str = "/root/Level/Hero";

impl Folder {
    /// Asserts that each of some values changes the run, and that Godot alone plays that once they are written back.
    #[track_caller]
    fn assert_tuned_and_written(&self, assignments: &str, node: &str) {
        let flags: String = assignments.split(' ').map(|one| format!(" --set {one}")).collect();
        // A value with no effect would be warned of.
        let tuned = self.signals(&flags);
        self.ok("import game --out feel.ron");
        self.ok(&format!("set feel.ron {assignments}"));
        self.ok("export feel.ron --to godot-source --into game");
        self.assert_is_as_alone(&tuned, node, JUMP_AND_WALK);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn timers_curves_tables_angles_resources_setters_and_overridden_settings_are_tuned_and_written() {
    let script = "
@export var lean := deg_to_rad(30.0)
@export var gears: Array[float] = [1.0, 2.0]
@export var grip := {'grass': 1.0}
@export var ramp: Curve
@export var gaits: Array[Resource]
@export var height := 1.0:
	set(value):
		height = value
		lift = value
var lift := 1.0
@onready var stats := load('res://' + 'stats.tres')

func _physics_process(delta):
	velocity += get_gravity() * delta * (1.0 if $Boost.is_stopped() else 0.5)
	velocity.x = Input.get_action_strength('right') * stats.spring * cos(lean) * gears[0] * grip.grass * ramp.sample(0.5) * 1.0
	if is_on_floor() and Input.is_action_just_pressed('jump'):
		$Boost.start()
		velocity.y = -gaits[0].spring * lift
	move_and_slide()";
    let gait = "[gd_resource type=\"Resource\" format=3]\n[ext_resource type=\"Script\" path=\"res://gait.gd\" id=\"1\"]\n\
        [resource]\nscript = ExtResource(\"1\")\nspring = 300.0\n";
    let game = SmallGame {
        script,
        resources: "[ext_resource type=\"Resource\" path=\"res://light.tres\" id=\"light\"]\n[sub_resource type=\"Curve\" id=\"ramp\"]\n\
            _data = [Vector2(0, 0), 0.0, 0.0, 0, 0, Vector2(1, 0.8), 0.0, 0.0, 0, 0]\npoint_count = 2",
        properties: "ramp = SubResource(\"ramp\")\ngaits = Array[Resource]([ExtResource(\"light\")])",
        nodes: "[node name=\"Boost\" type=\"Timer\" parent=\"Hero\"]\nwait_time = 0.2\none_shot = true",
        files: &[
            ("gait.gd", "extends Resource\n@export var spring := 100.0"),
            ("light.tres", gait),
            ("stats.tres", gait),
            ("override.cfg", "[physics]\n2d/default_gravity=2000.0\n"),
        ],
        ..WALKER
    };
    game.played(JUMP_AND_WALK).assert_tuned_and_written(
        "Hero/Boost:wait_time=0.3 Hero:lean=45 Hero:gears[0]=1.5 Hero:grip.grass=0.5 hero.ramp=[(0,0),(0.25,1),(1,0.8)] \
         gait.spring=250 res://stats.tres:spring=200 hero.height=1.2 project.gravity=1200 hero._physics_process.velocity_x_3=2",
        HERO,
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn a_cars_wheels_share_a_slider_and_one_instance_of_a_wheel_has_its_own() {
    let wheel = "[gd_scene format=3]\n[node name=\"Wheel\" type=\"VehicleWheel3D\"]\nuse_as_traction = true\nwheel_radius = 0.4\n\
        suspension_stiffness = 50.0\ndamping_compression = 4.0\ndamping_relaxation = 5.0\n";
    let place =
        |index: i8| format!("Vector3({}, -0.4, {})", f32::from(index % 2 * 2 - 1) * 0.8, index / 2 * 2 - 1);
    let node = |index| {
        format!(
            "[node name=\"W{index}\" parent=\"Hero\" instance=ExtResource(\"w\")]\nposition = {}\n",
            place(index)
        )
    };
    let game = SmallGame {
        class: "VehicleBody3D",
        script: "func _physics_process(_delta): engine_force = 60.0 * Input.get_action_strength('right')",
        resources: "[ext_resource type=\"PackedScene\" path=\"res://wheel.tscn\" id=\"w\"]",
        properties: "position = Vector3(0, 0.9, 0)",
        nodes: &(0..4).map(node).collect::<String>(),
        files: &[("wheel.tscn", wheel)],
        ..WALKER
    };
    let folder = game.played(JUMP_AND_WALK);
    let run = folder.json("run game.ron --trust --metric air=time_in(contact,air,from:0.1)");
    assert!(
        run["metrics"]["air"] == 0.0
            && run["metrics"]["jumps"] == 0.0
            && run["metrics"]["top_roll_deg"].is_number(),
        "{run}"
    );
    assert!(folder.ok("inspect game").contains("Hero/W*:suspension_stiffness"));
    folder.assert_tuned_and_written(
        "Hero/W*:suspension_stiffness=30 Hero/W2:wheel_radius=0.45 Hero:mass=60",
        HERO,
    );
    assert_eq!(folder.read("game/wheel.tscn"), wheel.replace("50.0", "30.0"));
}

#[test]
#[ignore = "needs Godot 4"]
fn a_node_that_code_spawns_and_renames_is_tuned_by_its_path_in_the_game() {
    let spawner = "extends Node2D\nfunc _ready():\n\tvar level = preload('res://level.tscn').instantiate()\n\
        \tlevel.name = 'Stage'\n\tadd_child.call_deferred(level)";
    let main = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://main.gd\" id=\"1\"]\n\
        [node name=\"Main\" type=\"Node2D\"]\nscript = ExtResource(\"1\")";
    let settings = "[application]\nrun/main_scene=\"res://main.tscn\"";
    let folder = SmallGame { settings, files: &[("main.gd", spawner), ("main.tscn", main)], ..WALKER }
        .played(JUMP_AND_WALK);
    folder.ok("solve game.ron --trust --vary Stage/Hero:run=0:400 --target last(x_px)=300 --tolerance 0.001 --out fast.ron");
    folder.ok("export fast.ron --to godot-source --into game");
    assert_near(folder.path_alone("/root/Main/Stage/Hero", JUMP_AND_WALK, 60).last().unwrap()[0], 300.0, 0.3);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_value_that_is_overwritten_or_never_read_has_no_effect_and_one_that_only_moves_the_camera_has() {
    let game = SmallGame {
        script: &(WALK.replace("* hop", "* $Legs.kick") + "func _ready():\n\t$Legs.kick = hop"),
        resources: "[ext_resource type=\"Script\" path=\"res://legs.gd\" id=\"legs\"]",
        nodes: "[node name=\"Legs\" type=\"Node\" parent=\"Hero\"]\nscript = ExtResource(\"legs\")\n\
            [node name=\"Eye\" type=\"Camera2D\" parent=\"Hero\"]\nposition_smoothing_enabled = true",
        files: &[("legs.gd", "extends Node\n@export var kick := 50.0")],
        ..WALKER
    };
    let folder = game.played(JUMP_AND_WALK);
    let flags =
        "--set kick=9 --set project.gravity=3 --set Hero/Eye:position_smoothing_speed=2 --set hop=400";
    let run = folder.json(&format!("run game.ron --trust {flags}"));
    assert_eq!(run["no_effect"], json!(["legs.kick", "project.gravity"]));
    assert_eq!(
        run["overwritten"],
        json!([{"cvar": "legs.kick", "detail": "the game makes it 400, at hero.gd:13"}])
    );
    assert_near(run["metrics"]["jump_1_apex_px"].as_f64().unwrap(), apex(400.0 - 15.0, 900.0, 60.0), 0.15);

    let solved = folder.run("solve game.ron --trust --vary kick=0:99 --target jump_1_apex_px=10 --json");
    assert_eq!(
        (solved.status, &solved.out.parse::<serde_json::Value>().unwrap()["no_effect"]),
        (1, &json!(["legs.kick"]))
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn a_value_that_shows_only_for_a_moment_or_only_in_a_tint_has_an_effect() {
    let script = format!(
        "{WALK}\t$Looks.scale.y = squash if Engine.get_physics_frames() in range(60, 64) else 1.0
	$'../Bar'.modulate.a = flash
	if Input.is_action_just_pressed('jump'):
		var shot := Node2D.new()
		get_parent().add_child(shot)
		shot.position.x = reach
		shot.queue_free()
@export var squash := 0.5
@export var flash := 0.5
@export var reach := 0.5"
    );
    let nodes = "[node name=\"Looks\" type=\"Node2D\" parent=\"Hero\"]\n[node name=\"Bar\" type=\"ColorRect\" parent=\".\"]";
    let folder = SmallGame { script: &script, nodes, ..WALKER }.played(JUMP_AND_WALK);
    let flags = "--set squash=0.7 --set flash=0.7 --set reach=0.7 --set Bar:offset_right=9";
    assert_eq!(folder.json(&format!("run game.ron --trust {flags}"))["no_effect"], json!([]));
    folder.refuses("run game.ron --trust --set Bar:size.x=9", &["offset_right"]);
}

#[test]
fn a_slider_of_several_nodes_keeps_what_somebody_has_since_given_one_of_them() {
    let timer =
        |name, sec| format!("[node name=\"{name}\" type=\"Timer\" parent=\".\"]\nwait_time = {sec}\n");
    let folder = SmallGame { nodes: &(timer("T1", "1.0") + &timer("T2", "2.0")), ..WALKER }.played(&[]);
    let export = "export feel.ron --to godot-source --into game";
    folder.ok("import game --out feel.ron");
    folder.ok("set feel.ron T*:wait_time=5");
    folder.ok(export);
    let edited = folder.read("game/level.tscn").replace(&timer("T2", "5.0"), &timer("T2", "2.0"));
    assert!(edited.contains(&(timer("T1", "5.0") + &timer("T2", "2.0"))), "{edited}");
    folder.write("game/level.tscn", &edited);
    folder.run(export);
    folder.ok("set feel.ron T*:wait_time=6");
    assert_ne!(folder.run(export).status, 0);
    assert_eq!(folder.read("game/level.tscn"), edited);
}

#[test]
#[ignore = "needs Godot 4"]
fn the_player_has_the_values_of_the_level_that_the_game_really_loads() {
    let menu = "extends Node\nconst FIRST = 'res://level.tscn'\nfunc _ready(): get_tree().change_scene_to_file.call_deferred('res://' + 'cave.tscn')";
    let main = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://menu.gd\" id=\"1\"]\n\
        [node name=\"Menu\" type=\"Node\"]\nscript = ExtResource(\"1\")";
    let settings = "[application]\nrun/main_scene=\"res://menu.tscn\"";
    let game = SmallGame {
        settings,
        properties: "run = 50.0",
        files: &[("menu.gd", menu), ("menu.tscn", main)],
        ..WALKER
    };
    let folder = game.played(JUMP_AND_WALK);
    let level = folder.read("game/level.tscn");
    folder.write("game/cave.tscn", level.replace("run = 50.0", "run = 70.0"));
    let solved = folder.json(
        "solve game.ron --trust --vary run=0:400 --target last(x_px)=300 --tolerance 0.001 --out fast.ron",
    );
    assert_eq!(solved["values"][0]["a"], 70.0);
    folder.ok("export fast.ron --to godot-source --into game");
    assert_eq!(folder.read("game/level.tscn"), level);
    assert_near(folder.path_alone(HERO, JUMP_AND_WALK, 60).last().unwrap()[0], 300.0, 0.3);
}
