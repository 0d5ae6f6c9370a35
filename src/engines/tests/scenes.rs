//! A game's actor in a scene file, whatever its engine.

use crate::engines::{LaunchSettings, open_scene};
use crate::scene::SceneActor;
use crate::testing::registry;
use crate::text::Source;
use std::path::PathBuf;
use tempfile::TempDir;

/// A scene of this actor, beside a toy project.
fn scene_of(actor: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.scene.ron");
    std::fs::write(folder.path().join("toy.txt"), "").unwrap();
    std::fs::write(
        &path,
        format!("Scene(\n    version: 2,\n    duration_sec: 1.0,\n    actor: {actor},\n)\n"),
    )
    .unwrap();
    (folder, path)
}

#[test]
fn saving_an_unedited_scene_in_its_place_changes_no_byte() {
    for actor in [
        "Game(\n        command: [\"hop\"], // the program\n        seed: 3,\n    )",
        r#"Game(seed: 3, /* first */ folder: ".", command: ["hop"])"#,
        r#"Toy(timeout_sec: Some(5), project: ".")"#,
    ] {
        let (_folder, path) = scene_of(actor);
        let source = Source::read(&path).unwrap();
        let mut scene = open_scene(&path, registry()).unwrap();
        scene.relink(Some(&path));
        assert_eq!(scene.to_ron_over(&source, registry()), source.text);
    }
}

#[test]
fn a_fault_in_the_actor_is_named_at_its_place() {
    for (actor, cause) in [
        (r#"Gmae(command: ["hop"])"#, "4:12: unknown actor `Gmae`; did you mean `Game`?"),
        (r#"Game(comand: ["hop"])"#, "4:17: unknown field `comand`; did you mean `command`?"),
        (r#"Game(command: ["hop"], command: [])"#, "4:35: `command` is given twice"),
        (r#"Game(command: "hop")"#, "4:26: Expected opening `[`"),
        ("Game(command: [\n\"é\",\n\"é\", 60])", "6:6: Expected string"),
        (r#"Game(command: ["hop"], seed: 1.5)"#, "4:42: `seed` cannot be 1.5"),
        (r#"Game(["hop"])"#, "4:17: expected `name: value`"),
        (r#"Game(command: ["hop"], timeout_sec: inf)"#, "4:35: `timeout_sec` must be from"),
    ] {
        let error = open_scene(&scene_of(actor).1, registry()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn only_a_projects_own_file_stands_for_its_folder() {
    for (actor, is_folder) in
        [(r#"Toy(project: "toy.txt")"#, true), (r#"Toy(project: "a.scene.ron")"#, false)]
    {
        let (_folder, path) = scene_of(actor);
        let scene = open_scene(&path, registry()).unwrap();
        assert_eq!(scene.actor.game().unwrap().folder().is_dir(), is_folder, "{actor}");
    }
}

#[test]
fn the_order_of_its_fields_does_not_make_another_game() {
    let (_folder, path) = scene_of(r#"Game(command: ["hop"], fresh: true)"#);
    let settings = || LaunchSettings::of(open_scene(&path, registry()).unwrap().actor.game().unwrap());
    let first = settings();
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(
        &path,
        text.replace(r#"command: ["hop"], fresh: true"#, r#"fresh: true, command: ["hop"]"#),
    )
    .unwrap();
    assert_eq!(settings(), first);
}
