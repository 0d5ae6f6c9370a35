//! A small 2D game for real Godot, which each test gives the habit that it is about.

use super::Folder;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

/// Godot's default in 2D, in pixels a second squared.
const GRAVITY: f64 = 980.0;
const SETTINGS: &str = r#"config_version=5

[input]

jump={"deadzone": 0.5, "events": []}

[application]

config/name="Jumper"
run/main_scene="res://level.tscn"
"#;
const LEVEL: &str = r#"[gd_scene format=3]

[ext_resource type="Script" path="res://player.gd" id="1"]

[sub_resource type="RectangleShape2D" id="ground"]
size = Vector2(900, 32)

[sub_resource type="RectangleShape2D" id="body"]
size = Vector2(32, 32)

[node name="Level" type="Node2D"]

[node name="Ground" type="StaticBody2D" parent="."]
position = Vector2(0, 32)

[node name="Shape" type="CollisionShape2D" parent="Ground"]
shape = SubResource("ground")

[node name="Player" type="CharacterBody2D" parent="."]
script = ExtResource("1")

[node name="Shape" type="CollisionShape2D" parent="Player"]
shape = SubResource("body")
"#;
/// Where Godot keeps that game's `user://`, from the data folder.
pub const USER_FOLDER: &str =
    if cfg!(windows) { "data/Godot/app_userdata/Jumper" } else { "data/godot/app_userdata/Jumper" };

/// The apex of that game's jump at a take-off speed, from the rule that its script follows.
pub fn apex_px(speed: f64) -> f64 {
    super::godot::apex(speed, GRAVITY, 60.0)
}

#[track_caller]
pub fn assert_apex(found: &serde_json::Value, speed: f64) {
    super::godot::assert_near(found.as_f64().unwrap_or(f64::NAN), apex_px(speed), 0.15);
}

impl Folder {
    /// Has the game in `game`, and one jump of it in `jump.ron`. Its player's script has these members, takes
    /// off at `speed`, and ends each tick with `then`.
    pub(super) fn with_jumper(members: &str, speed: &str, then: &str) -> Self {
        let folder = Self::new();
        folder.write("game/project.godot", SETTINGS);
        folder.write("game/level.tscn", LEVEL);
        let step = format!(
            "func _physics_process(delta):\n\tvelocity += get_gravity() * delta\n\
             \tif Input.is_action_just_pressed(\"jump\"):\n\t\tvelocity.y = -{speed}\n\tmove_and_slide()\n"
        );
        folder.write("game/player.gd", format!("extends CharacterBody2D\n{members}\n{step}\t{then}\n"));
        folder.write_jump_scene("");
        folder
    }

    /// Writes `jump.ron` with these further fields.
    pub(super) fn write_jump_scene(&self, fields: &str) {
        let input = r#"[(at_sec: 0.2, controls: {"jump": 1}), (at_sec: 0.3, controls: {"jump": 0})]"#;
        let actor = r#"Godot(project: "game")"#;
        self.write(
            "jump.ron",
            format!("Scene(version: 1, duration_sec: 2, actor: {actor}, input: {input}, {fields})"),
        );
    }

    /// The apex that a run with these flags measures.
    #[track_caller]
    pub(super) fn jump(&self, flags: &str) -> serde_json::Value {
        self.json(&format!("run jump.ron --trust {flags}"))["metrics"]["jump_1_apex_px"].clone()
    }

    /// Every file under a folder, with its bytes and its time.
    pub(super) fn files_under(&self, name: &str) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
        let files = walkdir::WalkDir::new(self.path(name)).into_iter().flatten();
        let entry = |file: PathBuf| {
            let found = (std::fs::read(&file).unwrap(), file.metadata().unwrap().modified().unwrap());
            (file, found)
        };
        files.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).map(entry).collect()
    }

    /// Has Godot make the project's own cache, as opening it in Godot's editor does.
    pub(super) fn import_in_godot(&self) {
        let mut godot = std::process::Command::new(std::env::var("GODOT").unwrap());
        godot.args(["--headless", "--import"]).current_dir(self.path("game"));
        assert!(self.in_own_folders(&mut godot).output().unwrap().status.success());
    }
}
