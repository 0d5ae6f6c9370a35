//! Reading a project's values, and writing them back.

#[cfg(all(target_os = "linux", feature = "gui"))]
mod by_hand;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod display;
#[cfg(all(unix, feature = "gui"))]
mod editor;
mod naming;
#[cfg(all(target_os = "linux", feature = "gui"))]
mod pictures;
mod properties;
mod reading;
#[cfg(feature = "gui")]
mod window;

use super::changes::Changes;
use super::{GodotProject, Rank};
use crate::cvar::{Kind, Origin, Registry, Value, Values};
use crate::engines::export::Scope;
use crate::engines::write_back::{Choices, Destination, Request};
use crate::engines::{GameRef, WriteBack};
use crate::preset::Preset;
use crate::text::Inputs;
use crate::text::splice::apply;
use proptest::prelude::*;
use std::collections::BTreeMap;

const SETTINGS: &str = "config_version=5\n\n[application]\n\nrun/main_scene=\"uid://level\"\n";
const PLAYER_SCENE: &str = r#"[gd_scene format=3]

[ext_resource type="Script" path="res://player.gd" id="1"]

[node name="Player" type="CharacterBody3D"]
script = ExtResource("1")
"#;
pub(super) const LEVEL: &str = r#"[gd_scene format=3 uid="uid://level"]

[ext_resource type="PackedScene" path="res://player.tscn" id="1"]

[node name="Level" type="Node3D"]

[node name="Player" parent="." instance=ExtResource("1")]
"#;

pub(super) struct Folder(tempfile::TempDir);

impl Folder {
    /// A level with a player of this script, and then any other files.
    pub fn with(script: &str, others: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let files = [
            ("project.godot", SETTINGS),
            ("player.tscn", PLAYER_SCENE),
            ("level.tscn", LEVEL),
            ("player.gd", script),
        ];
        for (name, text) in files.iter().chain(others) {
            let path = folder.0.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        folder
    }

    pub fn path(&self) -> &std::path::Path {
        self.0.path()
    }

    fn game(&self) -> GameRef {
        GameRef::at(self.path()).unwrap()
    }

    pub fn project(&self) -> GodotProject {
        GodotProject::read(&self.game()).unwrap()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn plan(&self, preset: &Preset, values: &Values) -> Result<WriteBack, String> {
        WriteBack::plan(&Request {
            preset,
            values,
            scope: Scope::Set,
            destination: &Destination::Project(self.game()),
            choices: &Choices::default(),
            inputs: &Inputs::default(),
            own_folder: None,
        })
    }

    fn write_back(&self, typed: &[(&str, &str)]) {
        let values = values(&self.project(), typed);
        self.plan(&Preset::blank(values.registry()), &values).unwrap().write().unwrap();
    }
}

pub(super) fn values(project: &GodotProject, typed: &[(&str, &str)]) -> Values {
    let mut registry = Registry::default();
    project.tunables.iter().for_each(|own| registry.add(own.cvar.clone()).unwrap());
    for (name, _) in typed.iter().filter(|(name, _)| name.contains(':') && project.tunable(name).is_none()) {
        registry.add(project.value_named(name).unwrap().cvar.clone()).unwrap();
    }
    let mut values = Values::defaults(registry.clone().into());
    for (name, text) in typed {
        let id = registry.resolve(name).unwrap();
        values.set(id, registry.parse(id, text).unwrap(), Origin::CommandLine);
    }
    values
}

/// The new text of each file that some changes touch.
fn changed_files(project: &GodotProject, changes: &Changes) -> BTreeMap<String, String> {
    let files = project.splices_by_file(changes).into_iter();
    files.map(|(path, splices)| (path.into(), apply(project.text(path), splices))).collect()
}

fn default(project: &GodotProject, name: &str) -> Value {
    project.value_named(name).unwrap().cvar.default.clone()
}

#[test]
fn an_export_has_its_range_unit_group_and_doc() {
    let script = "extends CharacterBody3D\n## Of the class.\n\n@export_group(\"Air\")\n## How hard\n## it jumps.\n\
        @export_range(0, 20, 0.1, \"or_greater\", \"suffix:m/s\")\nvar strength := 7.5 # not this\n\
        @export_range(0, 90, 1, \"radians_as_degrees\") var lean: float = 0.5 ## Into turns.\n";
    let project = Folder::with(script, &[]).project();
    let [strength, lean] = ["player.strength", "player.lean"].map(|name| project.tunable(name).unwrap());
    assert_eq!(
        (&*strength.cvar.unit, &*strength.heading, strength.rank),
        ("m/s", "player / Air", Rank::Player)
    );
    assert_eq!(strength.cvar.help, "How hard it jumps. It is written in player.gd:8.");
    assert!(matches!(&strength.cvar.kind, Kind::Float(bounds) if bounds.slider == (0.0..=20.0)));
    assert!(
        matches!(&lean.cvar.kind, Kind::Float(bounds) if bounds.slider == (0.0..=std::f64::consts::FRAC_PI_2))
    );
    assert!(lean.cvar.help.starts_with("Into turns."));
}

#[test]
fn a_whole_number_takes_fractions_unless_it_is_typed_int() {
    let script = "@export var loose = 7\n@export var typed: int = 7\nconst INFERRED := 7\nconst SPACED : = 7\nconst FLOAT: float = 7\nconst BIG = 1_000\n";
    let folder = Folder::with(script, &[]);
    let found = ["loose", "typed", "INFERRED", "SPACED", "FLOAT", "BIG"]
        .map(|name| default(&folder.project(), &format!("player.{name}")));
    assert_eq!(
        found,
        [
            Value::Float(7.0),
            Value::Int(7),
            Value::Int(7),
            Value::Int(7),
            Value::Float(7.0),
            Value::Float(1000.0)
        ]
    );
    folder.write_back(&[("loose", "7.5"), ("BIG", "-2")]);
    assert_eq!(folder.read("player.gd"), script.replace("loose = 7", "loose = 7.5").replace("1_000", "-2"));
}

#[test]
fn the_outermost_override_decides_and_is_the_one_line_that_changes() {
    let (inner, outer) =
        (format!("{PLAYER_SCENE}speed = 2.0\nreach = 20.0\n"), format!("{LEVEL}speed = 3.0 ; tuned\n"));
    let script = "@export var speed = 1.0\n@export var reach = 10.0\n";
    let folder = Folder::with(script, &[("player.tscn", &inner), ("level.tscn", &outer)]);
    assert_eq!(
        ["player.speed", "player.reach"].map(|name| default(&folder.project(), name)),
        [3.0, 20.0].map(Value::Float)
    );
    folder.write_back(&[("speed", "4"), ("reach", "25")]);
    assert_eq!(folder.read("level.tscn"), outer.replace("3.0", "4.0"));
    assert_eq!(folder.read("player.tscn"), inner.replace("20.0", "25.0"));
    assert_eq!(folder.read("player.gd"), script);
}

#[test]
fn an_override_reaches_into_an_instance_and_each_other_instance_has_its_own_value() {
    let room = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://foe/bat.gd\" id=\"1\"]\n[node name=\"Room\" type=\"Node3D\"]\n\
        [node name=\"Bat\" type=\"Node3D\" parent=\".\"]\nscript = ExtResource(\"1\")\n\
        [node name=\"Big Bat\" type=\"Node3D\" parent=\".\"]\nscript = ExtResource(\"1\")\nspeed = 9\n";
    let level = LEVEL.replace(
        "[node name=\"Level\"",
        "[ext_resource type=\"PackedScene\" path=\"room.tscn\" id=\"2\"]\n[node name=\"Level\"",
    ) + "[node name=\"Cave\" parent=\".\" instance=ExtResource(\"2\")]\n[node name=\"Bat\" parent=\"Cave\" index=\"0\"]\nspeed = 5\n";
    let project = Folder::with(
        "",
        &[("room.tscn", room), ("level.tscn", &level), ("foe/bat.gd", "@export var speed = 1")],
    )
    .project();
    assert_eq!(
        ["bat.speed", "bat.Big_Bat.speed"].map(|name| default(&project, name)),
        [5.0, 9.0].map(Value::Float)
    );
    assert_eq!(project.tunable("bat.speed").unwrap().rank, Rank::Rest);
}

#[test]
fn enums_flags_vectors_and_unwritten_values_go_back_as_gdscript_spells_them() {
    let script = "enum Gait { WALK, RUN = 5, FLY }\n@export var gait: Gait = Gait.WALK\n@export_enum(\"Soft\", \"Hard:4\") var landing: int\n\
        @export_enum(\"a\", \"b\") var side := \"a\"\n@export var can_dash := false\nconst PUSH = Vector3(1, -2.5, 3)\n\
        @export var drag: float:\n\tset(value):\n\t\tpass\n@export var grip = 2.0: set = set_grip\n";
    let folder = Folder::with(script, &[]);
    let typed = [
        ("gait", "FLY"),
        ("landing", "Hard"),
        ("side", "b"),
        ("can_dash", "on"),
        ("player.PUSH.y", "4"),
        ("drag", "0.5"),
        ("grip", "3"),
    ];
    folder.write_back(&typed);
    let changes = [
        ("Gait.WALK", "Gait.FLY"),
        ("landing: int", "landing: int = 4"),
        (":= \"a\"", ":= \"b\""),
        ("false", "true"),
        ("-2.5", "4.0"),
    ];
    assert_eq!(
        folder.read("player.gd"),
        changes.iter().fold(script.to_owned(), |text, (old, new)| text.replace(old, new))
    );
    // A setter runs only for a value that a scene gives.
    assert_eq!(folder.read("player.tscn"), format!("{PLAYER_SCENE}drag = 0.5\ngrip = 3.0\n"));
}

#[test]
fn the_bodys_own_properties_and_gravity_are_added_where_the_files_lack_them() {
    let windows = |text: &str| text.replace('\n', "\r\n");
    let folder = Folder::with("", &[("player.tscn", &windows(PLAYER_SCENE))]);
    assert_eq!(default(&folder.project(), "project.gravity"), Value::Float(9.8));
    folder.write_back(&[("floor_max_angle", "1"), ("gravity", "20")]);
    assert_eq!(folder.read("player.tscn"), windows(&format!("{PLAYER_SCENE}floor_max_angle = 1.0\n")));
    assert_eq!(folder.read("project.godot"), format!("{SETTINGS}\n[physics]\n\n3d/default_gravity=20.0\n"));
}

#[test]
fn a_bare_number_is_named_by_its_function_and_statement_and_strings_and_comments_have_none() {
    let script = "const TURN = deg_to_rad(140.0)\nfunc fall(delta):\n\tprint(\"9 # lives\") # 8\n\tgravity += 25 * delta\n\
        \tif position.y < -10 and v2 - 3 > 0xFF:\n\t\tvelocity.y = 1e-3\n";
    let folder = Folder::with(script, &[]);
    let project = folder.project();
    let bare = project.tunables.iter().filter(|own| own.rank == Rank::BareNumber);
    assert_eq!(
        bare.map(|own| (&own.cvar.name["player.".len()..], own.cvar.default.number().unwrap()))
            .collect::<Vec<_>>(),
        [
            ("TURN.number", 140.0),
            ("fall.gravity", 25.0),
            ("fall.position_y", -10.0),
            ("fall.position_y_2", 3.0),
            ("fall.velocity_y", 0.001)
        ]
    );
    folder.write_back(&[("player.fall.gravity", "27.5")]);
    assert_eq!(folder.read("player.gd"), script.replace("25", "27.5"));
}

#[test]
fn what_cannot_be_tuned_is_listed_with_its_line_and_reason_and_state_is_not_offered() {
    let script = "const A = 1.0\nconst B = A * 6.0\n@export var title = \"x\"\nvar coins = 0\nstatic var pace = 3.0\n\
        func f():\n\tif true: coins += 1\n\tlegs.pace = 2\n\tfloor_snap_length = 0.0\n";
    let project = Folder::with(script, &[]).project();
    assert_eq!(
        project.why_not("player.B"),
        "player.gd:2: player.B is the expression `A * 6.0`, and follows what it is made of"
    );
    assert_eq!(project.why_not("player.title"), "player.gd:3: player.title is text");
    assert!(project.why_not("player.floor_snap_length").ends_with("is set by the body's script"));
    assert!(project.tunable("player.coins").is_none() && project.tunable("player.pace").is_some());
}

#[test]
fn scripts_of_one_name_a_base_class_and_a_scene_that_holds_itself_are_all_read() {
    let level = LEVEL.replace(
        "[node name=\"Level\"",
        "[ext_resource type=\"PackedScene\" path=\"res://level.tscn\" id=\"2\"]\n[node name=\"Level\"",
    ) + "[node name=\"Again\" parent=\".\" instance=ExtResource(\"2\")]\n";
    let others = [
        ("level.tscn", &*level),
        ("old/player.gd", "const SPEED = 1"),
        ("actor.gd", "class_name Actor extends Node\nconst LIFE = 3"),
    ];
    let project = Folder::with("extends Actor\nconst SPEED = 2\nvar speed = 4", &others).project();
    let names = ["player.SPEED", "player.speed-2", "old_player.SPEED", "actor.LIFE"];
    assert_eq!(names.map(|name| default(&project, name)), [2.0, 4.0, 1.0, 3.0].map(Value::Float));
    assert_eq!(
        (project.player.as_deref(), project.tunable("actor.LIFE").unwrap().rank),
        (Some("Player"), Rank::Player)
    );
}

#[test]
fn a_spawned_player_has_the_values_of_its_own_scene_and_an_overridden_default_has_no_numbers() {
    let (unused, main) = (
        format!("{}jump = 9\n", LEVEL.replace("uid://level", "uid://old")),
        "[gd_scene uid=\"uid://level\"]\n[node name=\"Main\" type=\"Node\"]\n",
    );
    let own = format!("{PLAYER_SCENE}lean = 0.5\n");
    let others = [
        ("old.tscn", &*unused),
        ("level.tscn", main),
        ("player.tscn", &own),
        ("spawner.gd", "const P = preload(\"player.tscn\")"),
    ];
    let project = Folder::with(
        "@export var jump = 7\n@export var lean = deg_to_rad(45.0)\nfunc f(): Input.is_action_pressed(\"a\")",
        &others,
    )
    .project();
    assert_eq!(
        ["player.jump", "player.lean"].map(|name| default(&project, name)),
        [7.0, 0.5].map(Value::Float)
    );
    assert!(project.tunables.iter().all(|own| own.rank != Rank::BareNumber));
}

fn fragments() -> impl Strategy<Value = String> {
    let pieces = [
        "@export ",
        "@export_range(",
        "@export_enum(",
        "var a",
        "const B",
        "enum E",
        "func f():",
        "extends ",
        "class_name ",
        " = ",
        ":=",
        ":",
        "int",
        "7",
        "-",
        "1e9999",
        ".5",
        "Vector2(",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ",",
        "\"",
        "'''",
        "\\",
        "\n",
        "\r\n",
        "\t",
        "#",
        "##",
        ";",
        "é",
        "E.",
        "load(",
        "Input.mouse_mode",
        "[node name=\"A\"",
        " parent=\".\"",
        " instance=ExtResource(\"1\")",
        "script = ",
        "SubResource(",
        "a = ",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn any_text_is_read_and_can_be_changed_with_no_panic(script in fragments(), scene in fragments()) {
        let project = Folder::with(&script, &[("player.tscn", &format!("{PLAYER_SCENE}{scene}"))]).project();
        let changes = project.tunables.iter().map(|own| (own, own.cvar.default.clone())).collect();
        let files = changed_files(&project, &changes);
        prop_assert!(project.tunables.iter().all(|own| files.contains_key(&own.site.file)));
    }

    #[test]
    fn a_value_that_is_written_reads_back_and_no_other_byte_changes(
        before in prop::sample::select(vec!["", "\u{feff}", "# é = 1\n", "var s = \"\"\"\nconst X = 9\n\"\"\"\n", "const W = [\n1,\n]; "]),
        declared in prop::sample::select(vec!["const X = ", "const X:float=", "@export\nvar X =\\\n\t", "@export_range(-1, 2) var X = "]),
        old in prop::sample::select(vec!["7", "-7.0", "+.5", "1e3", "- 2"]),
        after in prop::sample::select(vec!["", "\n", " # 7\r\n", "; const Y = 7\n"]),
        new in prop_oneof![-1e4..1e4f64, Just(1e21), Just(-3e-9), Just(12.0)],
    ) {
        let folder = Folder::with(&format!("{before}{declared}{old}{after}"), &[]);
        folder.write_back(&[("player.X", &new.to_string())]);
        let text = folder.read("player.gd");
        let written = text.strip_prefix(&format!("{before}{declared}")).and_then(|rest| rest.strip_suffix(after));
        prop_assert_eq!(written.and_then(|literal| literal.parse().ok()), Some(new));
        prop_assert_eq!(default(&folder.project(), "player.X"), Value::Float(new));
    }
}
