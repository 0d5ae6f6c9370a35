//! Small games for real Godot, which each test builds, and what Godot alone makes of them.

use super::{Folder, column};
use serde_json::json;

/// What a hero does on each tick, unless a test says otherwise.
pub const WALK: &str = "
@export var run: float = 100.0
@export var hop: float = 300.0

func _physics_process(delta: float) -> void:
	velocity -= up_direction * 900.0 * delta
	velocity.x = Input.get_action_strength('right') * run
	if is_on_floor() and Input.is_action_just_pressed('jump'):
		velocity += up_direction * hop
	move_and_slide()
";
/// One jump, and then a second of walking: each change's tick, action and strength.
pub const JUMP_AND_WALK: &[Change] =
    &[(30, "jump", 1.0), (36, "jump", 0.0), (90, "right", 1.0), (150, "right", 0.0)];

pub type Change = (u32, &'static str, f64);

const SETTINGS: &str = r#"config_version=5

[application]

run/main_scene="res://level.tscn"

[input]

right={"deadzone": 0.5, "events": [Object(InputEventKey,"physical_keycode":68)]}
jump={"deadzone": 0.5, "events": [Object(InputEventKey,"physical_keycode":32)]}
begin={"deadzone": 0.5, "events": [Object(InputEventKey,"keycode":66)]}
"#;

/// A level with a floor and a `Hero`, which starts on it at x = 100 px or at the origin.
#[derive(Clone, Copy)]
pub struct SmallGame<'a> {
    pub class: &'a str,
    /// The hero's script, without the line that extends its class.
    pub script: &'a str,
    /// The level's other resources, the hero's own properties, and the nodes that follow it.
    pub resources: &'a str,
    pub properties: &'a str,
    pub nodes: &'a str,
    pub settings: &'a str,
    pub files: &'a [(&'a str, &'a str)],
}

pub const WALKER: SmallGame = SmallGame {
    class: "CharacterBody2D",
    script: WALK,
    resources: "",
    properties: "",
    nodes: "",
    settings: "",
    files: &[],
};

impl SmallGame<'_> {
    fn level(&self) -> String {
        let Self { class, resources, properties, nodes, .. } = self;
        let [space, shape, slab, body, floor, place] = match class.ends_with("2D") {
            true => ["2D", "Rectangle", "2(4000, 20)", "2(20, 20)", "2(0, 220)", "2(100, 200)"],
            false => ["3D", "Box", "3(400, 1, 400)", "3(1, 1, 1)", "3(0, -0.5, 0)", "3(0, 0.5005, 0)"],
        };
        format!(
            r#"[gd_scene format=3]
[ext_resource type="Script" path="res://hero.gd" id="hero"]
{resources}
[sub_resource type="{shape}Shape{space}" id="slab"]
size = Vector{slab}
[sub_resource type="{shape}Shape{space}" id="box"]
size = Vector{body}
[node name="Level" type="Node{space}"]
[node name="Floor" type="StaticBody{space}" parent="."]
position = Vector{floor}
[node name="Shape" type="CollisionShape{space}" parent="Floor"]
shape = SubResource("slab")
[node name="Hero" type="{class}" parent="."]
position = Vector{place}
script = ExtResource("hero")
{properties}
[node name="Shape" type="CollisionShape{space}" parent="Hero"]
shape = SubResource("box")
{nodes}
"#
        )
    }

    /// Has the game in `game`, and three seconds of this input in `game.ron`.
    pub(super) fn played(&self, input: &[Change]) -> Folder {
        let folder = Folder::new();
        folder.write("game/project.godot", format!("{SETTINGS}{}", self.settings));
        folder.write("game/level.tscn", self.level());
        folder.write("game/hero.gd", format!("extends {}\n{}", self.class, self.script));
        for (name, text) in self.files {
            folder.write(&format!("game/{name}"), text);
        }
        folder.write_small_scene("", input);
        folder
    }
}

impl Folder {
    pub(super) fn write_small_scene(&self, actor: &str, input: &[Change]) {
        let line = |(tick, name, value): &Change| {
            format!(r#"(at_sec: {}, controls: {{"{name}": {value}}}),"#, f64::from(*tick) / 60.0)
        };
        self.write_godot_scene(actor, &input.iter().map(line).collect::<String>());
    }

    /// The value of a metric or an expression in a run with these flags.
    #[track_caller]
    pub(super) fn measure(&self, expression: &str, flags: &str) -> f64 {
        let run = self.json(&format!("run game.ron --trust --metric it={expression} {flags}"));
        assert_eq!(run["problems"], json!([]));
        run["metrics"]["it"].as_f64().unwrap_or_else(|| panic!("{expression} has no value: {run}"))
    }

    /// The events of a run, each as its tick, its kind and its reason.
    pub(super) fn events(&self) -> Vec<String> {
        let run = self.json("run game.ron --trust");
        let spell = |event: &serde_json::Value| {
            let tick = (event["time_sec"].as_f64().unwrap() * 60.0).round();
            format!("{tick} {} {}", event["kind"], event["reason"]).replace('"', "")
        };
        run["events"].as_array().unwrap().iter().map(spell).collect()
    }

    /// Where a node is after each frame of three seconds, as Godot plays a copy of the game with no Feelbench.
    pub(super) fn path_alone(&self, node: &str, input: &[Change], fps: u32) -> Vec<Vec<f64>> {
        let copy = tempfile::tempdir().unwrap();
        for file in self.path("game").read_dir().unwrap().flatten() {
            std::fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
        }
        let input: Vec<_> = input.iter().map(|(tick, name, value)| (tick * fps / 60, name, value)).collect();
        let files = [
            ("alone.gd", include_str!("../godot/alone.gd").into()),
            ("alone.json", json!({"node": node, "frames": 3 * fps, "input": input}).to_string()),
            ("project.godot", self.read("game/project.godot") + "\n[autoload]\nAlone=\"*res://alone.gd\"\n"),
        ];
        for (name, text) in files {
            std::fs::write(copy.path().join(name), text).unwrap();
        }
        let mut godot = std::process::Command::new(std::env::var_os("GODOT").unwrap());
        godot
            .args(["--headless", "--fixed-fps", &fps.to_string(), "--quit-after", "2000"])
            .current_dir(&copy);
        let printed = String::from_utf8(self.in_own_folders(&mut godot).output().unwrap().stdout).unwrap();
        let places =
            printed.lines().filter_map(|line| line.strip_prefix("place Vector")?[2..].strip_suffix(')'));
        places.map(|place| place.split(", ").map(|number| number.parse().unwrap()).collect()).collect()
    }

    /// Asserts that a replay, whose CSV this is, has the path that Godot alone gives a node.
    #[track_caller]
    pub(super) fn assert_is_as_alone(&self, csv: &str, node: &str, input: &[Change]) {
        let alone = self.path_alone(node, input, 60);
        let unit = if csv.contains("x_px") { "px" } else { "m" };
        assert!(alone.len() > 100, "Godot alone has {node} for {} frames", alone.len());
        for (axis, name) in ["x", "y"].into_iter().enumerate() {
            let ours = column(csv, &format!("{name}_{unit}"));
            assert_eq!(ours.len(), alone.len());
            let off = ours.iter().zip(&alone).position(|(ours, alone)| (ours - alone[axis]).abs() > 1e-3);
            assert_eq!(off, None, "{name} is {ours:?}, and alone {alone:?}");
        }
    }
}
