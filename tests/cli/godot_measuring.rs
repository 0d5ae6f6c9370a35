//! What is measured of a Godot game is what happened in it.

use super::column;
use super::godot::{apex, assert_near};
use super::small_game::{JUMP_AND_WALK, SmallGame, WALK, WALKER};

/// The hero's script, with more to do when `begin` is pressed.
fn walk_and(on_begin: &str) -> String {
    format!("{WALK}\tif Input.is_action_just_pressed('begin'):\n\t\t{on_begin}\n")
}

#[test]
#[ignore = "needs Godot 4"]
fn speed_and_rise_are_how_the_player_moved_by_a_tween_or_on_a_slope() {
    let script = walk_and("create_tween().tween_property(self, 'position:x', 400.0, 0.2)");
    let dash = SmallGame { script: &script, ..WALKER }.played(&[(30, "begin", 1.0)]);
    let speeds: Vec<_> =
        column(&dash.signals(""), "speed_px_s")[29..43].iter().map(|speed| speed.round()).collect();
    assert_eq!(speeds, [&[0.0][..], &[1500.0; 12], &[0.0]].concat());

    let hill = "[node name=\"Hill\" type=\"StaticBody2D\" parent=\".\"]\nposition = Vector2(140, 220)\nrotation = -0.5\n\
        [node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Hill\"]\nshape = SubResource(\"slab\")";
    let slope = SmallGame { nodes: hill, ..WALKER }.played(JUMP_AND_WALK);
    let (csv, alone) = (slope.signals(""), slope.path_alone("/root/Level/Hero", JUMP_AND_WALK, 60));
    let [along, down] = [0, 1].map(|axis| (alone[140][axis] - alone[139][axis]) * 60.0);
    assert!(down < -20.0, "{down}");
    assert_near(column(&csv, "speed_px_s")[140], along.hypot(down), 0.01);
    assert_near(column(&csv, "rise_px_s")[140], -down, 0.01);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_teleport_a_death_and_a_position_that_is_no_number_are_events_and_no_motion() {
    let input = [(0, "right", 1.0), (60, "begin", 1.0)];
    for (on_begin, event, last_x) in [
        ("position.x -= 150.0", "60 player teleport", Some(250.0)),
        ("queue_free()", "60 player gone", Some(200.0)),
        ("position.x = NAN", "60 player not_a_number", None),
    ] {
        let folder = SmallGame { script: &walk_and(on_begin), ..WALKER }.played(&input);
        let metrics = &folder
            .json("run game.ron --trust --metric x=last(x_px) --metric top=max(speed_px_s,from:0.1)")["metrics"];
        assert_eq!(
            ["x", "top"].map(|name| metrics[name].as_f64().map(f64::round)),
            [last_x, Some(100.0)],
            "{on_begin}"
        );
        assert_eq!(folder.events(), [event]);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_jump_is_measured_by_a_games_own_collision_or_upside_down_and_a_ceiling_that_ends_one_says_so() {
    let own_collision = SmallGame {
        script: "var is_down := false\nfunc _physics_process(delta):\n\tvelocity.y += 900.0 * delta\n\
            \tif is_down and Input.is_action_just_pressed('jump'): velocity.y -= 300.0\n\
            \tis_down = move_and_collide(velocity * delta) != null\n\tif is_down: velocity.y = 0.0",
        ..WALKER
    };
    let upside_down =
        SmallGame { properties: "position = Vector2(100, 240)\nup_direction = Vector2(0, 1)", ..WALKER };
    for (game, hz) in [(own_collision, 60.0), (own_collision, 240.0), (upside_down, 60.0)] {
        let metrics = &game.played(JUMP_AND_WALK).json(&format!("run game.ron --trust --hz {hz}"))["metrics"];
        assert_eq!(metrics["jumps"], 1.0);
        assert_near(metrics["jump_1_apex_px"].as_f64().unwrap(), apex(300.0 - 900.0 / hz, 900.0, hz), 0.15);
        assert_near(metrics["jump_1_air_sec"].as_f64().unwrap(), 2.0 * 300.0 / 900.0, 0.04);
    }
    let roof = "[node name=\"Roof\" type=\"CollisionShape2D\" parent=\"Floor\"]\nposition = Vector2(0, -60)\nshape = SubResource(\"slab\")";
    for game in [WALKER, own_collision] {
        let told = SmallGame { nodes: roof, ..game }.played(JUMP_AND_WALK).ok("run game.ron --trust");
        assert!(told.contains("a ceiling stopped jump 1 at 20 px"), "{told}");
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_body_on_a_spring_stands_until_it_is_kicked_off() {
    // The spring holds it 0.5 m over the floor, with a ray that is cast in code and reaches no farther than 0.66 m.
    let script = "func _physics_process(_delta):
	var ray := PhysicsRayQueryParameters3D.create(position, position + Vector3.DOWN * 1.16333, 1, [get_rid()])
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	if Input.is_action_just_pressed('jump'):
		linear_velocity.y = 5.0
	elif hit and linear_velocity.y < 2.0:
		apply_central_force(Vector3.UP * maxf(60.0 * (1.16333 - position.y) - 12.0 * linear_velocity.y, 0.0))";
    let properties = "position = Vector3(0, 1, 0)\nlock_rotation = true\ncan_sleep = false";
    let folder = SmallGame { class: "RigidBody3D", script, properties, ..WALKER }.played(JUMP_AND_WALK);
    let top = folder
        .path_alone("/root/Level/Hero", JUMP_AND_WALK, 60)
        .iter()
        .map(|place| place[1])
        .fold(0.0, f64::max);
    assert_near(folder.measure("jump_1_apex_m", ""), top - 1.0, 0.01);
    assert_eq!(
        folder.measure("jumps+time_in(contact,air,from:0.1,to:0.5)+time_in(contact,air,from:2)", ""),
        1.0
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn rates_tells_what_depends_on_the_frames_from_what_depends_on_the_ticks() {
    // It walks by the time, climbs by the frame, and slides to a stop by the tick, in metres.
    let script = "var slide := 0.0
func _process(delta):
	position.x += Input.get_action_strength('right') * delta
	position.y += 0.001
func _physics_process(delta):
	slide = lerpf(slide, Input.get_action_strength('jump') * 2.0, 0.25)
	position.z += slide * delta";
    let input = [(0, "jump", 1.0), (60, "jump", 0.0), (90, "right", 1.0), (150, "right", 0.0)];
    let folder = SmallGame { class: "Area3D", script, ..WALKER }.played(&input);
    let metrics = "--metric walked=last(x_m) --metric climbed=last(y_m) --metric slid_m=last(z_m)-at(z_m,0.999) \
        --metric pace=max(speed_m_s,from:2,to:2.4)";
    let rows = folder.json(&format!("rates game.ron --trust {metrics}"));
    let row = |name: &str| {
        rows.as_array().unwrap().iter().find(|row| row["name"] == name).cloned().unwrap_or_default()
    };
    let verdicts = |name| ["depends_on_rate", "depends_on_fps"].map(|key| row(name)[key] == true);
    assert_eq!(["walked", "climbed", "slid_m"].map(verdicts), [[false, false], [false, true], [true, false]]);
    assert!(!verdicts("pace")[0] && row("jump_1_apex_m").is_null(), "{rows}");
    for (place, fps) in [(0, 30), (3, 240)] {
        let alone = folder.path_alone("/root/Level/Hero", &input, fps);
        assert_near(
            row("climbed")["values_by_fps"][place].as_f64().unwrap(),
            alone.last().unwrap()[1],
            0.0011,
        );
    }
    assert_near(folder.measure("last(y_m)", "--fps 120"), 0.5005 + 0.36, 0.0011);
    folder.refuses("run carry-wall --fps 30", &["no frames apart from its ticks"]);
    folder.refuses("check carry-wall --fps 30", &["no frames apart from its ticks"]);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_pause_in_mid_air_is_no_part_of_the_jump_and_no_stop() {
    let script = walk_and(
        "get_tree().paused = true; await get_tree().create_timer(0.5).timeout; get_tree().paused = false",
    );
    let measured = |input: &[_]| {
        let folder = SmallGame { script: &script, ..WALKER }.played(input);
        let metrics = folder.json("run game.ron --trust")["metrics"].clone();
        (["jump_1_air_sec", "jump_1_apex_px", "stop_sec"].map(|name| metrics[name].as_f64()), folder.events())
    };
    let (plain, _) = measured(&[(10, "right", 1.0), (30, "jump", 1.0)]);
    let (paused, events) = measured(&[(10, "right", 1.0), (30, "jump", 1.0), (40, "begin", 1.0)]);
    assert_eq!((paused, paused[2], &*events[1]), (plain, None, "41 game pause"));
}
