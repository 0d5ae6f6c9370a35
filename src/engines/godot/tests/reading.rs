//! What decides a value beside a script and its scene: settings, resources, binary files and other scripts.

use super::{Folder, PLAYER_SCENE, SETTINGS, default, values};
use crate::cvar::Value;
use crate::engines::godot::binary;
use proptest::prelude::*;

const STEERED: &str = "func _process(_delta): Input.is_action_pressed(\"a\")\n";
/// One level as Godot 4.6 saves it, packed and not. In it the player has a jump of 7.25, gears of 1.5 and 2, legs with
/// a speed of 4.1 and a timer of 0.15 s, and is 2.5 m up.
const BINARY_LEVELS: [&[u8]; 2] = [
    include_bytes!("../../../../tests/fixtures/godot/packed.scn"),
    include_bytes!("../../../../tests/fixtures/godot/plain.scn"),
];

#[test]
fn a_feature_tag_outranks_override_cfg_and_that_outranks_the_project() {
    let hz_with = |own: &str, overrides: &str| {
        let settings = format!("{SETTINGS}[physics]\n{own}").replace("hz", "common/physics_ticks_per_second");
        let overrides = format!("[physics]\n{overrides}").replace("hz", "common/physics_ticks_per_second");
        Folder::with("", &[("project.godot", &settings), ("override.cfg", &overrides)]).project().hz
    };
    assert_eq!(hz_with("hz=50\nhz.mobile=30", ""), 50);
    assert_eq!(hz_with("hz=50", "hz=120"), 120);
    assert_eq!(hz_with("hz.debug=90", "hz=120"), 90);
    assert_eq!(hz_with("hz.debug=90", "hz.debug=100"), 100);
}

#[test]
fn resources_in_an_array_or_loaded_by_code_have_their_own_values_and_the_unused_default_is_not_offered() {
    let gait = |spring| {
        format!(
            "[gd_resource]\n[ext_resource path=\"res://gait.gd\" id=\"1\"]\n[resource]\nscript = ExtResource(\"1\")\nspring = {spring}"
        )
    };
    let scene = format!(
        "[ext_resource path=\"res://light.tres\" id=\"2\"]\n{PLAYER_SCENE}gaits = Array[Gait]([ExtResource(\"2\")])\n"
    );
    let files = [
        ("gait.gd", "extends Resource\n@export var spring := 100.0"),
        ("light.tres", &gait(300.0)),
        ("heavy.tres", &gait(200.0)),
        ("player.tscn", &scene),
    ];
    let project = Folder::with("@export var gaits: Array[Gait]", &files).project();
    let springs = project.tunables.iter().filter(|own| own.cvar.name.starts_with("gait."));
    let springs: Vec<_> = springs.map(|own| (&*own.cvar.name, own.cvar.default.number().unwrap())).collect();
    assert_eq!(springs, [("gait.spring", 300.0), ("gait.heavy.spring", 200.0)]);
    assert_eq!(default(&project, "Player:gaits[0]:spring"), Value::Float(300.0));
}

#[test]
fn a_value_that_another_script_sets_names_that_line() {
    let files = [("boss.gd", "func f():\n\t$Player.speed = 1\n\t$Bat.jump = 2\n")];
    let project = Folder::with("@export var speed := 4.0\n@export var jump := 2.0", &files).project();
    let help = |name| &project.tunable(name).unwrap().cvar.help;
    assert!(help("player.speed").contains("set at boss.gd:2") && !help("player.jump").contains("boss.gd"));
}

#[test]
fn the_player_is_what_a_script_that_reads_the_controls_steers() {
    let player_of = |nodes: &str, script: &str| {
        let level = format!(
            "[gd_scene uid=\"uid://level\"]\n[ext_resource path=\"res://player.gd\" id=\"1\"]\n[node name=\"Level\" type=\"Node2D\"]\n\
             [node name=\"Slime\" type=\"CharacterBody2D\" parent=\".\"]\n{nodes}"
        );
        Folder::with(&format!("{STEERED}{script}"), &[("level.tscn", &level), ("player.tscn", "")])
            .project()
            .player
    };
    let hero = |class| format!("[node name=\"Hero\" type=\"{class}\" parent=\".\"]\n");
    let script = "script = ExtResource(\"1\")\n";
    let child = |class| format!("[node name=\"Part\" type=\"{class}\" parent=\"Hero\"]\n");
    assert_eq!(player_of(&(hero("Area2D") + script), "func f(): position.x += 1").unwrap(), "Hero");
    assert_eq!(player_of(&(hero("Node2D") + script + &child("RigidBody2D")), "").unwrap(), "Hero/Part");
    assert_eq!(player_of(&(hero("RigidBody2D") + &child("Node") + script), "").unwrap(), "Hero");
}

#[test]
fn a_binary_scene_gives_its_values_and_a_change_to_one_is_refused_with_the_cure() {
    for bytes in BINARY_LEVELS {
        let script = format!(
            "@export var jump := 3.0\n@export var gears := [1.0]\n@export var legs: Resource\n{STEERED}"
        );
        let files = [
            ("project.godot", &*SETTINGS.replace("uid://level", "res://binary.scn")),
            ("player.tscn", &format!("{PLAYER_SCENE}[node name=\"Coyote\" type=\"Timer\" parent=\".\"]\n")),
            ("legs.gd", "@export var speed := 1.0"),
        ];
        let folder = Folder::with(&script, &files);
        std::fs::write(folder.path().join("binary.scn"), bytes).unwrap();
        let project = folder.project();
        let names = [
            "player.jump",
            "player.gears[0]",
            "legs.speed",
            "Cast/Player/Coyote:wait_time",
            "Cast/Player:position.y",
        ];
        assert_eq!(names.map(|name| default(&project, name)), [7.25, 1.5, 4.1, 0.15, 2.5].map(Value::Float));

        let changes_of = |name| {
            project.changes_of(&project.set_values(&values(&project, &[(name, "1")])).unwrap()).map(drop)
        };
        let cause = changes_of("player.jump").unwrap_err();
        assert!(cause.contains("binary.scn") && cause.contains("save that as a .tscn"), "{cause}");
        assert_eq!(changes_of("Cast/Player:floor_snap_length"), Ok(()));
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn the_table_of_classes_is_what_godot_says() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/godot/list_classes.gd");
    let folder = tempfile::tempdir().unwrap();
    let mut godot = std::process::Command::new(std::env::var_os("GODOT").unwrap());
    godot
        .args(["--headless", "--no-header", "--script", script])
        .current_dir(&folder)
        .env("XDG_DATA_HOME", folder.path());
    let listed = String::from_utf8(godot.output().unwrap().stdout).unwrap();
    assert!(listed.lines().eq(include_str!("../classes.tsv").lines()), "print it again with {script}");
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn a_damaged_binary_scene_is_read_or_passed_over_with_no_panic(
        level in prop::sample::select(&BINARY_LEVELS[..]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![Just(0u8), Just(0xff), any::<u8>()]), 1..4),
        kept in prop::option::weighted(0.2, any::<prop::sample::Index>()),
    ) {
        let mut bytes = level.to_vec();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(kept.map_or(usize::MAX, |end| end.index(level.len())));
        prop_assert!(binary::as_text(&bytes).is_none_or(|text| text.starts_with("[gd_resource")));
    }
}
