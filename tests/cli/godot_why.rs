//! `why`, and the lines, causes and casts that a Godot game is traced for.

use super::Folder;
use super::small_game::{Change, JUMP_AND_WALK, SmallGame, WALKER};
use serde_json::{Value as Json, json};

/// A hero that may jump for a tenth of a second after the floor. Its script starts on line 2.
const COYOTE: &str = "const COYOTE_SEC = 0.1
@export var hop := 300.0
var air_sec := 0.0
func _physics_process(delta):
	velocity.y += 900.0 * delta
	air_sec = 0.0 if is_on_floor() else air_sec + delta
	if Input.is_action_just_pressed('jump') and air_sec < COYOTE_SEC:
		leap(hop)
	move_and_slide()
func leap(speed):
	velocity.y = -speed
";
/// A jump, and another press a quarter of a second into it.
const TWO_PRESSES: &[Change] = &[(30, "jump", 1.0), (33, "jump", 0.0), (45, "jump", 1.0), (48, "jump", 0.0)];

impl Folder {
    fn why(&self, tick: u32) -> Json {
        let why = self.json(&format!("why game.ron --trust --at {:.3}", f64::from(tick) / 60.0));
        assert_eq!(why["tick"], tick);
        why
    }

    fn refusals(&self) -> Vec<String> {
        let run = self.json("run game.ron --trust");
        let refused = run["events"].as_array().unwrap().iter().filter(|event| event["kind"] == "refused");
        refused
            .map(|event| format!("{} s: {}", event["time_sec"], event["detail"].as_str().unwrap()))
            .collect()
    }
}

fn parts(list: &Json, keys: &[&str]) -> Json {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| keys.iter().map(|key| item[key].clone()).collect::<Json>())
        .collect()
}

#[test]
fn a_tick_of_a_built_in_scene_has_its_events_and_its_verdicts() {
    let folder = Folder::new();
    let run = folder.json("run carry-wall");
    let impact = run["events"].as_array().unwrap().iter().find(|event| event["kind"] == "impact").unwrap();
    let why = folder.json(&format!("why carry-wall --at {:.3}", impact["time_sec"].as_f64().unwrap()));
    assert!(why["events"].as_array().unwrap().contains(impact));
    let casts = parts(&why["casts"], &["verdict", "hit", "file"]);
    assert!(casts.as_array().unwrap().contains(&json!(["blocks", "wall", null])), "{casts}");
    assert_eq!(why["lines"], json!([]));
    for time in ["99", "NaN"] {
        folder.refuses(&format!("why carry-wall --at {time}"), &["outside the run"]);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn the_lines_of_a_tick_come_in_order_with_their_values_and_a_recording_keeps_them() {
    let folder = SmallGame { script: COYOTE, ..WALKER }.played(TWO_PRESSES);
    let why = folder.why(30);
    let expected = json!([[6, 15.0], [7, 0.0], [8, true], [9, null], [12, -300.0], [10, null]]);
    assert_eq!(parts(&why["lines"], &["line", "value"]), expected);
    assert_eq!(why["lines"][0]["file"], "res://hero.gd");
    let detail = why["events"][0]["detail"].as_str().unwrap();
    assert!(detail.contains("velocity.y was set to -300 by hero.gd:12, in leap()"), "{detail}");
    assert!(why["events"][0]["cvars"].as_array().unwrap().contains(&json!("hero.hop")));

    folder.ok("run game.ron --trust --record game.fbrun");
    std::fs::remove_dir_all(folder.path("game")).unwrap();
    assert_eq!(folder.json("why game.fbrun --at 0.5"), why);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_knockback_is_blamed_on_the_spike_and_not_on_another_body_that_jumps_with_it() {
    let spike = "extends Node2D\nfunc _physics_process(_delta):\n\tif Engine.get_physics_frames() == 60:\n\
        \t\thurt($'../Hero')\n\t\thurt($'../Other')\n\t\t$'../Other'.velocity.y = -900\n\
        func hurt(body):\n\tbody.velocity.y = -188\n";
    let game = SmallGame {
        resources: r#"[ext_resource type="Script" path="res://spike.gd" id="spike"]"#,
        nodes: "[node name=\"Other\" type=\"CharacterBody2D\" parent=\".\"]\n\
            [node name=\"Spike\" type=\"Node2D\" parent=\".\"]\nscript = ExtResource(\"spike\")",
        files: &[("spike.gd", spike)],
        ..WALKER
    };
    let run = game.played(&[(10, "right", 1.0)]).json("run game.ron --trust");
    let detail = run["events"][0]["detail"].as_str().unwrap();
    assert!(detail.contains("body.velocity.y was set to -188 by spike.gd:8, in hurt()"), "{detail}");
    assert_eq!(
        parts(&run["events"], &["file", "line"]),
        json!([["res://spike.gd", 8], ["res://hero.gd", 11]])
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn a_late_press_names_the_test_that_refused_it_with_its_numbers() {
    let folder = SmallGame { script: COYOTE, ..WALKER }.played(TWO_PRESSES);
    // It has been off the floor for the 15 ticks from 31 to 45.
    let refusal =
        "0.75 s: the press of jump did nothing. `air_sec < COYOTE_SEC` was false (0.25 < 0.1), at hero.gd:8";
    assert_eq!(folder.refusals(), [refusal]);
    assert_eq!(folder.why(45)["events"][0]["cvars"], json!(["hero.COYOTE_SEC"]));
}

#[test]
#[ignore = "needs Godot 4"]
fn a_press_is_followed_through_each_way_of_asking_for_it() {
    let floor = Some("`is_on_floor()` was false");
    let ways = [
        ("if is_on_floor():\n\t\tif PRESS: velocity.y = -300", floor),
        ("if PRESS:\n\t\tif is_on_floor(): velocity.y = -300", floor),
        ("var wants = PRESS\n\tif wants and is_on_floor(): velocity.y = -300", floor),
        (
            "if PRESS: try_it()\nfunc try_it():\n\tif not is_on_floor(): return\n\tvelocity.y = -300",
            Some("`not is_on_floor()` was true"),
        ),
        (
            "if PRESS and may(): velocity.y = -300\nfunc may(): return is_on_floor() or buffer > 9",
            Some("as `is_on_floor()` was false and `buffer > 9` was false (0 > 9)"),
        ),
        (
            "buffer -= 1\n\tif PRESS: buffer = 6\n\tif buffer > 0 and is_on_floor():\n\t\tvelocity.y = -300\n\t\tbuffer = 0",
            floor,
        ),
        // It lands 40 ticks after the first press, which is 25 after the second.
        (
            "buffer -= 1\n\tif PRESS: buffer = 29\n\tif buffer > 0 and is_on_floor():\n\t\tvelocity.y = -300\n\t\tbuffer = 0",
            None,
        ),
        ("if PRESS:\n\t\tif is_on_floor(): velocity.y = -300\n\t\telse: velocity.x = 5", None),
        (
            "velocity.y = -300 if next() == 1 else velocity.y\nfunc next():\n\tif PRESS:\n\t\tif is_on_floor(): return 1\n\treturn 0",
            floor,
        ),
        (
            "buffer = 0 if Engine.get_physics_frames() < 2 else buffer + 1\n\tif PRESS: buffer = -5\n\tif buffer > -2 or not is_on_floor(): return\n\tvelocity.y = -300",
            Some("`not is_on_floor()` was true"),
        ),
        (
            "if PRESS and is_on_floor(): velocity.y = -300\n\tif Input.is_action_just_released('jump'): velocity.x += 5",
            None,
        ),
        (
            "if PRESS and is_on_floor(): velocity.y = -300\n\tvelocity.x = Input.get_action_strength('jump')",
            None,
        ),
    ];
    for (code, refusal) in ways {
        let code = code.replace("PRESS", "Input.is_action_just_pressed('jump')");
        let script = format!(
            "var buffer = 0\nfunc _physics_process(_delta):\n\tmove_and_slide()\n\tvelocity.y += 15\n\t{code}\n"
        );
        let refusals = SmallGame { script: &script, ..WALKER }.played(TWO_PRESSES).refusals();
        assert_eq!(refusals.len(), usize::from(refusal.is_some()), "{code}: {refusals:?}");
        assert!(
            refusals
                .iter()
                .zip(refusal)
                .all(|(told, words)| told.starts_with("0.75") && told.contains(words)),
            "{code}: {refusals:?}"
        );
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn each_cast_in_code_is_listed_with_its_line_and_gives_the_answer_that_it_would() {
    // The hero is a box of 20 px or 1 m that stands on the floor, and it starts 1.5 times its size above that.
    for (class, size, down) in
        [("CharacterBody2D", 20, "Vector2(0, 20)"), ("CharacterBody3D", 1, "Vector3(0, -1, 0)")]
    {
        let space = &class[13..];
        let script = format!(
            "const DOWN = {down}
var answers := 0
func _physics_process(_delta):
	position = get_meta('start', position)
	set_meta('start', position)
	position -= 1.5 * DOWN
	var state := get_world_{}().direct_space_state
	var ray := state.intersect_ray(PhysicsRayQueryParameters{space}.create(position, position + 3 * DOWN, 1, [get_rid()]))
	var is_blocked := test_move(transform, -DOWN)
	var query := PhysicsShapeQueryParameters{space}.new()
	query.shape = $Shape.shape; query.transform = transform; query.motion = 3 * DOWN; query.exclude = [self]
	var shares := state.cast_motion(query)
	var hit := self.move_and_collide(
		3 * DOWN)
	var normal := hit.get_normal()
	answers = int(ray.collider.name == 'Floor') + int(not is_blocked) + int(abs(shares[0] - 0.5) < 0.02) + int(normal.dot(DOWN) < 0)
	Input.is_action_pressed('right')
",
            space.to_lowercase()
        );
        let folder = SmallGame { class, script: &script, ..WALKER }.played(&[]);
        let why = folder.why(10);
        let mut casts = why["casts"].as_array().unwrap().clone();
        casts.retain(|cast| cast["file"] == "res://hero.gd");
        let expected = json!([
            ["intersect_ray", "hit", "Floor", 9],
            ["test_move", "missed", null, 10],
            ["cast_motion", "hit", "Floor", 13],
            ["move_and_collide", "hit", "Floor", 14],
        ]);
        assert_eq!(parts(&json!(casts), &["name", "verdict", "hit", "line"]), expected, "{why}");
        let words: Vec<_> = casts[3]["reason"].as_str().unwrap().split(' ').collect();
        let [travel, length] =
            [words[5], words[8]].map(|word| word.parse::<f64>().unwrap() / f64::from(size));
        assert!((travel - 1.5).abs() < 0.02 && length == 3.0, "{words:?}");
        assert!(parts(&why["lines"], &["line", "value"]).as_array().unwrap().contains(&json!([17, 4])));
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn awkward_code_is_traced_and_gives_what_it_gives_untraced() {
    let awkward = include_str!("../godot/awkward.gd");
    for text in [awkward.to_owned(), format!("\u{feff}{}", awkward.replace('\t', "  ").replace('\n', "\r\n"))]
    {
        let script = "func _physics_process(_delta):\n\tposition.x = load('res://awkward.gd').new().total()\n\tInput.is_action_pressed('right')\n";
        let why = SmallGame { script, files: &[("awkward.gd", &text)], ..WALKER }.played(&[]).why(5);
        assert_eq!(why["untraced"], json!([]));
        let lines = parts(&why["lines"], &["line", "value"]);
        // `branches` gives 9, `types` 3 + 3 + 1 + 4 + 2 + 2 + 5 + 4, and `lambdas` 4 + 6 + 2.
        for line in [json!([3, 122409.0]), json!([45, 6]), json!([64, 4]), json!([86, true]), json!([93, 12])]
        {
            assert!(lines.as_array().unwrap().contains(&line), "{line} is not among {lines}");
        }
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_script_that_tracing_would_change_is_played_as_it_is_and_named() {
    let vain =
        "extends Node\nfunc _ready():\n\tget_parent().position.x = get_script().source_code.length()\n";
    let game = SmallGame {
        resources: r#"[ext_resource type="Script" path="res://vain.gd" id="vain"]"#,
        nodes: "[node name=\"Vain\" type=\"Node\" parent=\"Hero\"]\nscript = ExtResource(\"vain\")",
        files: &[("vain.gd", vain), ("a.gd", "func a(): return 1"), ("z.gd", "func z(): return 1")],
        ..WALKER
    };
    let folder = game.played(JUMP_AND_WALK);
    let output = folder.run("why game.ron --trust --at 0 --json");
    let why: Json = serde_json::from_str(&output.out).unwrap();
    assert_eq!(parts(&why["untraced"], &["file"]), json!([["res://vain.gd"]]));
    assert!(output.err.contains("res://vain.gd is played as it is"), "{}", output.err);
    assert_eq!(why["lines"][0]["file"], "res://hero.gd");
    assert_eq!(folder.measure("first(x_px)", ""), vain.len() as f64);
}

#[test]
#[ignore = "needs Godot 4"]
fn two_runs_part_at_the_line_that_first_makes_a_difference() {
    // The first line differs on every tick, and to no effect until the jump.
    let script = COYOTE.replace("\tvelocity.y += ", "\tvar unused = hop; velocity.y += ");
    let folder = SmallGame { script: &script, ..WALKER }.played(TWO_PRESSES);
    folder.ok("run game.ron --trust --record low.fbrun");
    folder.ok("run game.ron --trust --set hero.hop=400 --record high.fbrun");
    let expected =
        json!({"file": "res://hero.gd", "line": 12, "code": "velocity.y = -speed", "a": "-300", "b": "-400"});
    assert_eq!(folder.json("diff low.fbrun high.fbrun")["first_different_line"], expected);
}

#[test]
#[ignore = "needs Godot 4 and a graphics driver"]
#[cfg(feature = "gui")]
fn with_no_display_a_picture_of_the_game_says_so_and_has_the_shapes() {
    let folder = WALKER.played(JUMP_AND_WALK);
    let output = folder.run("picture game.ron --trust --view game --at 1 --out game.png");
    assert!(output.status == 0 && output.err.contains("there is no display"), "{}", output.err);
    assert!(folder.path("game.png").is_file());
    folder.refuses("picture carry-wall --view game --out wall.png", &["--view game needs"]);
}

#[test]
#[ignore = "needs Godot 4"]
fn no_event_is_blamed_on_a_line_that_only_looks_like_its_cause() {
    let script = "signal hit
var count := 0
func _physics_process(_delta):
	velocity.y += 15
	if Input.is_action_just_pressed('jump'):
		velocity.y = -200
		velocity.y = -240
		hit.emit()
	move_and_slide()
	move_and_collide(Vector2(0, 4), true)
	for step in 2000: count = step
";
    let foe = "extends CharacterBody2D\nsignal hit\nfunc _physics_process(_delta):\n\thit.emit()\n\tvelocity.x = 9\n\tmove_and_slide()\n";
    let game = SmallGame {
        script,
        resources: r#"[ext_resource type="Script" path="res://foe.gd" id="foe"]"#,
        nodes: "[node name=\"Foe\" type=\"CharacterBody2D\" parent=\".\"]\nscript = ExtResource(\"foe\")",
        files: &[("foe.gd", foe)],
        ..WALKER
    };
    let folder = game.played(JUMP_AND_WALK);
    let expected = json!([
        ["take_off", "res://hero.gd", 8],
        ["signal", "res://hero.gd", 9],
        ["landing", "res://hero.gd", 10]
    ]);
    assert_eq!(parts(&folder.json("run game.ron --trust")["events"], &["kind", "file", "line"]), expected);
    let mut lines = folder.why(3)["lines"].as_array().unwrap().clone();
    lines.retain(|line| line["line"] == 12);
    let last = lines.len() - 2;
    assert_eq!(
        parts(&json!(lines[last..]), &["value", "text"]),
        json!([[last, last.to_string()], [null, "and more, not recorded"]])
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn a_jump_in_the_air_is_an_event_and_the_next_press_says_which_line_used_it_up() {
    let script = "var may_flap := true
func _physics_process(_delta):
	velocity.y += 15
	if Input.is_action_just_pressed('jump') and may_flap:
		velocity.y = -300
		may_flap = is_on_floor()
	move_and_slide()
";
    let folder = SmallGame { script, ..WALKER }.played(&[TWO_PRESSES, &[(60, "jump", 1.0)]].concat());
    assert_eq!(parts(&folder.why(45)["events"], &["kind", "reason", "line"]), json!([["push", "air", 6]]));
    assert!(folder.refusals()[0].ends_with("`may_flap` was false (since hero.gd:7 at 0.75 s), at hero.gd:5"));
}
