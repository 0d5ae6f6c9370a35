//! The Godot client as an addon: how it comes into a project, and that it keeps out of the game's way.

use super::{Client, godot_program};
use crate::{Folder, repository_files};
use std::process::Command;

/// A plugin that enables the addon as a click in the project settings does, and closes the editor.
const ENABLER: &str = r#"@tool
extends EditorPlugin

func _enter_tree() -> void:
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	EditorInterface.set_plugin_enabled("feelbench", true)
	ProjectSettings.save()
	get_tree().quit()
"#;
const ENABLER_CONFIG: &str = r#"[plugin]
name="Enabler"
description=""
author=""
version=""
script="enabler.gd"
"#;

#[test]
fn the_example_has_an_exact_copy() {
    assert!(
        repository_files("examples/godot/addons") == repository_files("clients/godot/addons"),
        "copy clients/godot/addons over examples/godot/addons"
    );
}

#[test]
fn it_adds_no_value_to_a_project_and_renames_none() {
    let folder = Folder::new();
    folder.copy_in("tests/clients/godot", "game");
    // Of two scripts with one name, the deeper has its values renamed.
    for name in ["connection", "cvar", "notices", "plugin", "reports", "shapes", "watch"] {
        folder.write(&format!("game/a/b/c/{name}.gd"), "extends Node\nconst SIZE = 1\n");
    }
    let without = folder.ok("import game --out without.ron");
    folder.copy_in("clients/godot", "game");
    assert_eq!(folder.ok("import game --out with.ron"), without);
    assert!(without.contains("watch.SIZE"), "{without}");
}

#[test]
#[ignore = "needs Godot 4"]
fn enabling_it_in_godots_editor_adds_the_autoload_in_place_of_an_old_copy() {
    let folder = Client::OldGodot.folder();
    folder.copy_in("clients/godot", "game");
    folder.write("game/addons/enabler/enabler.gd", ENABLER);
    folder.write("game/addons/enabler/plugin.cfg", ENABLER_CONFIG);
    let plugins = "[editor_plugins]\nenabled=PackedStringArray(\"res://addons/enabler/plugin.cfg\")\n";
    folder.write("game/project.godot", folder.read("game/project.godot") + plugins);

    let mut editor = Command::new(godot_program());
    editor.args(["--headless", "--editor", "--quit-after", "3000"]).current_dir(folder.path("game"));
    folder.in_own_folders(&mut editor).env("XDG_CONFIG_HOME", folder.path("config"));
    let errors = String::from_utf8(editor.output().unwrap().stderr).unwrap();
    assert!(!errors.contains("SCRIPT ERROR"), "{errors}");

    std::fs::remove_file(folder.path("game/feelbench.gd")).unwrap();
    super::replay::assert_replays(Client::Godot, &folder);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_cvar_whose_name_is_worked_out_takes_the_presets_value_in_a_replay() {
    let folder = Client::Godot.folder();
    folder.edit("game/runner.gd", r#"declare("Run.Lives", 3)"#, r#"declare("Run." + "Lives", 3)"#);
    super::replay::write_scene(Client::Godot, &folder);
    folder.write("p.cvars.ron", r#"Schema(version: 2, cvars: [(name: "Run.Lives", default: 3)])"#);
    folder.write("p.ron", r#"Preset(version: 2, schema: "p.cvars.ron", values: {"Run.Lives": 7})"#);
    assert_eq!(crate::column(&folder.signals("--timeout 120 --preset p.ron"), "lives"), [7.0; 30]);
}
