//! Values by the names that Godot would give them.

use super::{Folder, LEVEL, PLAYER_SCENE, default, values};
use crate::cvar::Value;
use proptest::prelude::*;

const SCRIPT: &str = "extends CharacterBody3D
enum Gait { WALK, RUN = 5 }
@export var gait := Gait.WALK
@export var lean := deg_to_rad(30.0)
@export var gears: Array[float] = [1.0, 2]
@export var grip := {grass = 1.0, \"wet ice\": {\"x\": 0.1}}
@export var ramp: Curve
var speed = 4
func _process(_delta): Input.get_axis(\"a\", \"b\")
";
const BAT: &str = r#"[gd_scene format=3]

[node name="Bat" type="RigidBody3D"]

[node name="Rest" type="Timer" parent="."]
wait_time = 2.0
"#;
const CURVE: &str = r#"[sub_resource type="Curve" id="c"]
_data = [Vector2(0, 0), 0.0, 2.0, 0, 0, Vector2(1, 1), 1.0, 0.0, 1, 0]
point_count = 2

[node name="Player""#;

/// The player with a curve, a timer and a tilted camera, and two bats.
fn folder() -> Folder {
    let player = PLAYER_SCENE.replace("[node name=\"Player\"", CURVE)
        + "ramp = SubResource(\"c\")\n\n[node name=\"Wall Grace\" type=\"Timer\" parent=\".\"]\n\n\
           [node name=\"Eye\" type=\"Camera3D\" parent=\".\"]\n\
           transform = Transform3D(1, 0, 0, 0, 0.8660254, -0.5, 0, 0.5, 0.8660254, 0, 1.5, 4)\n";
    let level = LEVEL.replace(
        "\n\n[node name=\"Level",
        "\n[ext_resource type=\"PackedScene\" path=\"res://bat.tscn\" id=\"2\"]\n\n[node name=\"Level",
    ) + "\n[node name=\"Bat1\" parent=\".\" instance=ExtResource(\"2\")]\n\
           \n[node name=\"Bat2\" parent=\".\" instance=ExtResource(\"2\")]\n";
    Folder::with(SCRIPT, &[("player.tscn", &player), ("level.tscn", &level), ("bat.tscn", BAT)])
}

/// What writing some values back adds to a file, or the whole of it if more than its end has changed.
fn added(file: &str, typed: &[(&str, &str)]) -> String {
    let folder = folder();
    let before = folder.read(file);
    folder.write_back(typed);
    let after = folder.read(file);
    after.strip_prefix(&before).unwrap_or(&after).into()
}

#[test]
fn a_property_has_the_value_that_its_file_its_script_or_its_class_gives_it() {
    let project = folder().project();
    let numbers = [
        ("Bat2/Rest:wait_time", 2.0),
        ("Player/Wall?Grace:wait_time", 1.0),
        ("player/eye:FOV", 75.0),
        ("Player/Eye:position.y", 1.5),
        ("Player/Eye:rotation.x", 30f64.to_radians()),
        ("Player:lean", 30.0),
        ("Player:gears[1]", 2.0),
        ("Player:grip.grass", 1.0),
        ("Player:grip.wet?ice.x", 0.1),
        ("Player:speed", 4.0),
        ("res://bat.tscn:mass", 1.0),
        ("Bat/Rest:wait_time", 2.0),
        ("player.gears[1]", 2.0),
    ];
    for (name, number) in numbers {
        assert!((default(&project, name).number().unwrap() - number).abs() < 1e-5, "{name}");
    }
    let others = ["Player:gait", "Bat1/Rest:process_callback", "Bat1/Rest:one_shot", "Player:ramp"];
    assert_eq!(
        others.map(|name| default(&project, name).to_string()),
        ["WALK", "Idle", "false", "[(0, 0), (1, 1)]"]
    );
}

#[test]
fn the_players_timers_and_its_camera_are_listed_unasked_and_an_enemys_are_not() {
    let project = folder().project();
    let listed: Vec<_> = project.cvars().map(|cvar| &*cvar.name).filter(|name| name.contains(':')).collect();
    assert_eq!(listed, ["Player/Wall?Grace:wait_time", "Player/Eye:fov"]);
}

#[test]
fn a_wrong_name_is_refused_with_the_nearest_right_one() {
    let project = folder().project();
    for (name, words) in [
        ("Playr:speed", "`Player`"),
        ("Player/Eye:fvo", "`fov`"),
        ("Player:grip.gras", "`grass`"),
        ("Player:gears", "Player:gears[0]"),
        ("res://bats.tscn:mass", "res://bat.tscn"),
        ("Cave/Spawned/Rest:wait_time", "res://bat.tscn/Rest:wait_time"),
        ("Player:", "as in Player/Boost:wait_time"),
    ] {
        let cause = project.value_named(name).unwrap_err();
        assert!(cause.contains(words), "{name}: {cause}");
    }
}

#[test]
fn an_export_goes_on_its_node_whole_and_as_a_scene_spells_it() {
    let typed = [
        ("Player:gears[0]", "3"),
        ("Player:gears[1]", "4.5"),
        ("Player:gait", "RUN"),
        ("Player:lean", "180"),
    ];
    let scene = added("player.tscn", &typed);
    assert!(scene.contains("\ngait = 5\ngears = [3.0, 4.5]\nlean = 3.141592653589793\n\n[node"), "{scene}");
    assert_eq!(added("player.gd", &typed), "");
    assert!(added("player.gd", &[("Player:speed", "5")]).contains("var speed = 5\n"));
}

#[test]
fn one_instance_of_several_is_changed_in_the_level_and_all_of_them_in_their_own_scene() {
    let one = [("Bat2/Rest:wait_time", "3"), ("Bat2/Rest:one_shot", "true"), ("Bat2:mass", "5")];
    let section = "[node name=\"Rest\" parent=\"Bat2\"]\none_shot = true\nwait_time = 3.0";
    assert_eq!(added("level.tscn", &one), format!("mass = 5.0\n\n{section}\n\n[editable path=\"Bat2\"]\n"));
    assert_eq!(added("bat.tscn", &one), "");

    let all = [("Bat*/Rest:wait_time", "3")];
    assert_eq!(
        [added("level.tscn", &all), added("bat.tscn", &all)],
        [String::new(), BAT.replace("2.0", "3.0")]
    );
}

#[test]
fn a_curve_keeps_its_free_tangents_and_its_straight_ones_follow_its_points() {
    let moved = added("player.tscn", &[("Player:ramp", "[(0, 0), (1, 0.5)]")]);
    assert!(
        moved.contains("[Vector2(0, 0), 0.0, 2.0, 0, 0, Vector2(1, 0.5), 0.5, 0.0, 1, 0]\npoint_count = 2\n"),
        "{moved}"
    );
    let grown = added("player.tscn", &[("player.ramp", "[(0, 0), (0.5, 1), (1, 1)]")]);
    assert!(
        grown.contains("Vector2(0.5, 1), 2.0, 0.0, 1, 1, Vector2(1, 1), 0.0, 0.0, 1, 0]\npoint_count = 3\n"),
        "{grown}"
    );
}

#[test]
fn two_names_for_one_place_cannot_be_set_apart() {
    let project = folder().project();
    let values = values(&project, &[("player.speed", "5"), ("Player:speed", "6")]);
    let cause = project.changes_of(&project.set_values(&values).unwrap()).unwrap_err();
    assert!(cause.contains("are one value"), "{cause}");
}

/// A project with a script on each of two more nodes of the level.
fn with_moths(script: &str) -> Folder {
    let moth =
        |name| format!("\n[node name=\"{name}\" type=\"Node\" parent=\".\"]\nscript = ExtResource(\"m\")\n");
    let resource = "\n[ext_resource type=\"Script\" path=\"res://moth.gd\" id=\"m\"]\n\n[node name=\"Level";
    let level = LEVEL.replace("\n\n[node name=\"Level", resource) + &moth("Moth1") + &moth("Moth2");
    Folder::with(SCRIPT, &[("level.tscn", &level), ("moth.gd", script)])
}

#[test]
fn an_export_with_a_setter_is_one_value_for_all_that_leave_it_to_their_script() {
    let folder = with_moths(
        "@export var pace := 1.0:\n\tset(to): pace = to\n@export var hop = 2.0 * 16.0:\n\tset(to): hop = to\n",
    );
    assert_eq!(default(&folder.project(), "moth.hop.number_2"), Value::Float(16.0));
    assert!(folder.project().value_named("moth.pace.number").is_err());
    folder.write_back(&[("moth.pace", "3")]);
    assert_eq!(folder.read("level.tscn").matches("pace = 3.0").count(), 2);
}

#[test]
fn one_node_is_changed_alone_or_its_name_is_refused() {
    let folder = with_moths("var pace := 1.0\n@export var hop := 2.0\n@export var turns := [1.0, TAU]\n");
    for (name, cure) in [("Moth2:pace", "as moth.pace"), ("Moth2:turns[0]", "as moth.turns[0]")] {
        let cause = folder.project().value_named(name).unwrap_err();
        assert!(cause.contains("Moth1 would change") && cause.contains(cure), "{cause}");
    }
    assert_eq!(
        folder.project().picked_cvar("Moth2:pace", "res://level.tscn/Moth2:pace").unwrap().name,
        "moth.pace"
    );

    folder.write_back(&[("Moth*:pace", "7"), ("moth.hop", "5"), ("Moth2:hop", "2")]);
    let held = ["moth.pace", "Moth1:hop", "Moth2:hop"].map(|name| default(&folder.project(), name));
    assert_eq!(held, [7.0, 5.0, 2.0].map(Value::Float));
}

#[test]
fn the_position_of_one_instance_is_added_with_no_transform_that_would_undo_its_rotation() {
    let folder = folder();
    let placed =
        BAT.replace("3D\"]\n", "3D\"]\ntransform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 7, 8, 9)\n");
    std::fs::write(folder.path().join("bat.tscn"), placed).unwrap();
    folder.write_back(&[("Bat2:rotation.y", "1")]);
    folder.write_back(&[("Bat2:position.y", "5")]);
    let level = folder.read("level.tscn");
    assert!(level.ends_with("rotation = Vector3(0.0, 1.0, 0.0)\nposition = Vector3(7, 5, 9)\n"), "{level}");
}

const NUMBERS: [&str; 12] = [
    "Bat1/Rest:wait_time",
    "Bat2/Rest:wait_time",
    "Bat1:mass",
    "Bat2:inertia.x",
    "Bat2:inertia.z",
    "Player/Wall?Grace:wait_time",
    "Player/Eye:position.y",
    "Player/Eye:rotation.y",
    "Player:gears[0]",
    "Player:grip.grass",
    "Player:grip.wet?ice.x",
    "Player:lean",
];

proptest! {
    #![proptest_config(crate::testing::seeded(48))]

    #[test]
    fn values_that_are_written_read_back_and_leave_the_others(
        rounds in prop::collection::vec(prop::collection::btree_map(0..NUMBERS.len(), 1u8..99, 1..6), 1..4),
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
        has_last_line_end in any::<bool>(),
    ) {
        let folder = folder();
        for file in ["level.tscn", "player.tscn", "bat.tscn"] {
            let text = folder.read(file).replace('\n', line_end);
            std::fs::write(folder.path().join(file), if has_last_line_end { &text } else { text.trim_end() }).unwrap();
        }
        let read = || {
            let project = folder.project();
            NUMBERS.map(|name| default(&project, name))
        };
        let mut expected = read();
        for round in rounds {
            let texts: Vec<_> = round.iter().map(|(index, number)| (NUMBERS[*index], format!("{number}.5"))).collect();
            folder.write_back(&texts.iter().map(|(name, text)| (*name, &**text)).collect::<Vec<_>>());
            for (index, number) in round {
                expected[index] = Value::Float(f64::from(number) + 0.5);
            }
            prop_assert_eq!(&read(), &expected);
        }
    }

    #[test]
    fn any_name_is_found_or_refused_with_no_panic(
        parts in prop::collection::vec(
            prop::sample::select(&[
                "res://", "bat.tscn", "player.tscn", "::", "c", ":", "/", ".", "*", "?", "[", "]", "0", "é", "/root/",
                "Player", "Bat1", "gears", "grip", "ramp", "script", "position", "transform", "x", "\"",
            ][..]),
            1..8,
        ),
    ) {
        let _ = folder().project().value_named(&(parts.concat() + ":ramp"));
        let _ = folder().project().value_named(&format!("Player:{}", parts.concat()));
    }
}
