//! A linked game's CVars and the user's files.

use super::*;
use crate::Preset;
use crate::link::tests::{Raw, until};
use serde_json::json;
use std::fs;

impl Workspace {
    /// Links a game that declares `g.Speed`, of 1 by default, and `g.Mode`.
    pub(super) fn link_game(&mut self, speed: f64) -> Raw {
        self.link_game_with(json!({"default": 1, "value": speed, "range": [0, 9], "help": "\"a\"\n"}))
    }

    fn link_game_with(&mut self, mut speed: serde_json::Value) -> Raw {
        (speed["type"], speed["name"]) = (json!("cvar"), json!("g.Speed"));
        self.run(Command::Link(LinkCommand::Listen { address: "0".into(), admission: Default::default() }));
        let mut game = Raw::to(self.connections.link.server.as_ref().unwrap().address());
        game.say(json!({"type": "hello", "version": 1, "game": "../../x"}));
        game.say(speed);
        game.say(json!({"type": "cvar", "name": "g.Mode", "default": "a", "choices": ["a", "b"]}));
        until(|| {
            self.advance(FRAME_SEC, Intent::default());
            self.end_gesture();
            self.connections.link.server.as_ref().unwrap().cvars.declarations().len() == 2
        });
        assert_eq!(game.hear()["type"], "welcome");
        game
    }
}

#[test]
fn a_saved_preset_opens_whole_without_the_game() {
    let (folder, mut workspace) = (tempfile::tempdir().unwrap(), Workspace::for_test(None));
    let _game = workspace.link_game(1.0);
    workspace.type_line("g.Speed 2.5");
    let path = folder.path().join("tuned.ron");
    workspace.save_as(Subject::Preset, &path);

    let preset = Preset::load(&path).unwrap();
    assert_eq!((preset.values().number("g.Speed"), preset.warnings()), (Some(2.5), &[][..]));
    assert_eq!(preset.registry(), workspace.values.registry());
    workspace.type_line("g.Mode b");
    workspace.run(Command::Save(Subject::Preset));
    assert_eq!((workspace.files.question(), workspace.document.preset.is_modified()), (None, false));
}

#[test]
fn a_schema_gains_only_what_it_lacks_and_a_child_saved_earlier_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let schema = "// Mine\nSchema(version: 1, cvars: [(name: \"g.Mode\", default: \"a\")])";
    fs::write(path("mine.ron"), schema).unwrap();
    fs::write(path("base.ron"), r#"Preset(version: 1, schema: "mine.ron")"#).unwrap();
    fs::write(path("child.ron"), r#"Preset(version: 1, extends: "base.ron")"#).unwrap();
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Open(Place::file(&path("child.ron"))));
    let _game = workspace.link_game(1.0);
    for (file, line) in [("child.ron", "g.Speed 3"), ("base.ron", "g.Speed 2")] {
        workspace.run(Command::Open(Place::file(&path(file))));
        workspace.type_line(line);
        workspace.run(Command::Save(Subject::Preset));
    }
    let saved = fs::read_to_string(path("mine.ron")).unwrap();
    assert!(
        saved.starts_with(schema.trim_end_matches("])")) && saved.matches("name:").count() == 2,
        "{saved}"
    );
    let speeds =
        ["child.ron", "base.ron"].map(|file| Preset::load(path(file)).unwrap().values().number("g.Speed"));
    assert_eq!(speeds, [Some(3.0), Some(2.0)]);
}

#[test]
fn a_game_makes_the_editor_read_and_write_no_file_of_the_users() {
    let (folder, own) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = |name| folder.path().join(name);
    fs::write(path("base.ron"), r#"Preset(version: 1, values: {"g.Mode": "b"})"#).unwrap();
    fs::write(path("child.ron"), r#"Preset(version: 1, extends: "base.ron")"#).unwrap();
    let mut workspace = Workspace::for_test(Some(own.path()));
    workspace.run(Command::Open(Place::file(&path("child.ron"))));
    // Moving the folder is no change to a watched file, and any reading would now fail.
    let moved = tempfile::tempdir().unwrap();
    fs::rename(folder.path(), moved.path().join("gone")).unwrap();

    let mut game = workspace.link_game(7.0);
    assert_eq!((game.hear()["value"].as_str(), workspace.number("g.Speed")), (Some("b"), 7.0));
    assert!(!own.path().join("recovery/unsaved-1.ron").exists());
    // Not every Windows drive can remove a folder that is being watched.
    drop(workspace);
}

#[test]
fn an_edit_to_a_games_cvar_is_restored_after_a_crash_and_sent_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut crashing = Workspace::for_test(Some(folder.path()));
    let _game = crashing.link_game(1.0);
    crashing.type_line("g.Speed 4");
    drop(crashing);

    let mut next = Workspace::for_test(Some(folder.path()));
    next.run(Command::Answer(Answer::Yes));
    assert_eq!(next.link_game(1.0).hear()["value"], 4.0);
}

#[test]
fn a_cvar_that_cannot_hold_the_presets_value_is_left_out_by_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("odd.ron");
    fs::write(&path, "Preset(version: 1, values: {\n\"g.Speed\": true})").unwrap();
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Open(Place::file(&path)));
    let _game = workspace.link_game(1.0);
    assert!(
        workspace
            .connections
            .link
            .log
            .iter()
            .any(|notice| notice.text.contains("odd.ron:2:12: g.Speed takes a number"))
    );
}

#[test]
fn a_rebuilt_game_changes_a_default_without_an_edit_and_its_schema_is_left_alone() {
    let (folder, mut workspace) = (tempfile::tempdir().unwrap(), Workspace::for_test(None));
    let (_game, path) = (workspace.link_game(1.0), folder.path().join("tuned.ron"));
    workspace.type_line("g.Mode b");
    workspace.save_as(Subject::Preset, &path);
    let _game = workspace.link_game_with(json!({"default": 5}));
    assert_eq!((workspace.number("g.Speed"), workspace.document.preset.is_modified()), (5.0, false));
    assert_eq!(
        workspace.values.registry().iter().find(|(_, cvar)| cvar.name == "g.Speed").unwrap().1.help,
        "\"a\"\n"
    );
    let schema = fs::read_to_string(path.with_extension("cvars.ron")).unwrap();
    workspace.type_line("g.Speed 2");
    workspace.run(Command::Save(Subject::Preset));
    assert_eq!(fs::read_to_string(path.with_extension("cvars.ron")).unwrap(), schema);

    let mut workspace = Workspace::for_test(None);
    let _game = workspace.link_game(1.0);
    let _game = workspace.link_game_with(json!({"default": 6, "value": 7}));
    assert_eq!(workspace.number("g.Speed"), 7.0);
}

#[test]
fn an_edit_outlives_a_change_of_type_and_a_reset_outlives_the_listener() {
    let mut workspace = Workspace::for_test(None);
    let _game = workspace.link_game(1.0);
    workspace.type_line("g.Speed 7.5");
    let _game = workspace.link_game_with(json!({"default": 1, "integer": true}));
    assert_eq!(workspace.number("g.Speed"), 7.5);
    assert!(workspace.connections.link.log.iter().any(|notice| notice.text.contains("takes a whole number")));

    workspace.run(Command::Link(LinkCommand::StopListening));
    workspace.type_line("reset g.Speed");
    assert_eq!(workspace.link_game(7.5).hear()["value"], 1.0);
}

#[test]
fn a_schema_that_is_already_beside_a_new_preset_is_only_widened() {
    let (folder, mut workspace) = (tempfile::tempdir().unwrap(), Workspace::for_test(None));
    let schema = |choices| {
        format!(
            r#"Schema(version: 1, cvars: [(name: "g.Speed", default: 8.0, unit: "m/s"), (name: "g.Mode", engine_name: "m", default: "z", choices: [{choices}])])"#
        )
    };
    fs::write(folder.path().join("own.cvars.ron"), schema(r#""z""#)).unwrap();
    let _game = workspace.link_game(2.0);
    workspace.type_line("g.Mode b");
    workspace.save_as(Subject::Preset, &folder.path().join("own.ron"));
    assert_eq!(fs::read_to_string(folder.path().join("own.cvars.ron")).unwrap(), schema(r#""z", "a", "b""#));
    assert_eq!(Preset::load(folder.path().join("own.ron")).unwrap().values().number("g.Speed"), Some(2.0));
}

#[test]
fn a_version_1_recovery_file_with_a_games_cvar_restores() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("recovery")).unwrap();
    fs::write(
        folder.path().join("recovery/unsaved-1.ron"),
        include_str!("../../../tests/fixtures/v1/unsaved-linked.ron"),
    )
    .unwrap();
    let mut workspace = Workspace::for_test(Some(folder.path()));
    workspace.run(Command::Answer(Answer::Yes));
    assert_eq!(workspace.number("g.Speed"), 4.0);
}

impl Workspace {
    /// Links a game that declares this one CVar.
    fn link_game_of(&mut self, mut cvar: serde_json::Value) -> Raw {
        cvar["type"] = json!("cvar");
        self.run(Command::Link(LinkCommand::Listen { address: "0".into(), admission: Default::default() }));
        let mut game = Raw::to(self.connections.link.server.as_ref().unwrap().address());
        game.say(json!({"type": "hello", "version": 1, "game": "G"}));
        game.say(cvar);
        until(|| {
            self.advance(FRAME_SEC, Intent::default());
            self.connections.link.server.as_ref().unwrap().cvars.ids().count() == 1
        });
        assert_eq!(game.hear()["type"], "welcome");
        game
    }
}

#[test]
fn a_short_name_means_the_linked_games_cvar() {
    let mut workspace = Workspace::for_test(None);
    let mut game = workspace.link_game_of(json!({"name": "Player.Gravity", "default": 9.8}));
    workspace.type_line("Gravity 30");
    assert_eq!(game.hear(), json!({"type": "set", "name": "Player.Gravity", "value": 30.0}));
    assert_eq!(workspace.document.preset.own.len(), 1);
}

#[test]
fn a_game_with_a_built_in_name_keeps_its_own_unit_and_default() {
    for (unit, in_scene) in [("m/s", 400.0), ("cm/s", 7.0), ("", 400.0)] {
        let mut workspace = Workspace::for_test(None);
        let mut game =
            workspace.link_game_of(json!({"name": "Move.WalkSpeed", "default": 5.0, "unit": unit}));
        workspace.type_line("WalkSpeed 7");
        assert_eq!(game.hear()["value"], 7.0);
        assert!(workspace.notice.as_ref().unwrap().text.contains(&format!("7 {unit}")));
        assert_eq!(workspace.values.built_in("Move.WalkSpeed").unwrap().number(), Some(in_scene));
        workspace.type_line("reset WalkSpeed");
        assert_eq!(game.hear()["value"], 5.0);
    }
}

#[test]
fn an_edit_in_our_units_is_not_sent_to_a_game_that_has_others() {
    let mut workspace = Workspace::for_test(None);
    workspace.type_line("WalkSpeed 300");
    let _game = workspace.link_game_of(json!({"name": "Move.WalkSpeed", "default": 5.0, "unit": "m/s"}));
    assert_eq!(workspace.number("Move.WalkSpeed"), 5.0);
    assert!(workspace.connections.link.log.iter().any(|notice| notice.text.contains("300 cm/s is dropped")));
}

#[test]
fn edits_and_variants_reach_a_game_that_has_our_default_and_gives_no_unit() {
    let mut workspace = Workspace::for_test(None);
    workspace.type_line("WalkSpeed 200");
    workspace.run(Command::Variant(VariantCommand::KeepShown));
    workspace.type_line("WalkSpeed 300");
    let _game = workspace.link_game_of(json!({"name": "Move.WalkSpeed", "default": 400.0}));
    assert_eq!(workspace.number("Move.WalkSpeed"), 300.0);
    workspace.run(Command::Variant(VariantCommand::Swap(0)));
    assert_eq!(workspace.number("Move.WalkSpeed"), 200.0);
}

#[test]
fn a_game_of_another_name_is_sent_the_preset_only_once_the_user_agrees() {
    for (answer, speed) in [(Answer::Yes, Some(5.0)), (Answer::No, None)] {
        let mut workspace = Workspace::for_test(None);
        let first = workspace.link_game(1.0);
        workspace.type_line("g.Speed 5");
        drop(first);
        until(|| {
            workspace.advance(FRAME_SEC, Intent::default());
            !workspace.connections.link.is_linked()
        });
        let mut other = Raw::to(workspace.connections.link.server.as_ref().unwrap().address());
        other.say(json!({"type": "hello", "version": 1, "game": "Other"}));
        other.say(json!({"type": "cvar", "name": "g.Speed", "default": 1}));
        other.say(json!({"type": "ready"}));
        other.say(json!({"type": "frame"}));
        workspace.until_ticks(1);
        assert!(
            matches!(workspace.files.question(), Some(Question::SendPreset { game, .. }) if game == "Other")
        );
        workspace.run(Command::Answer(answer));
        // A new preset asks about the old one's edit.
        workspace.run(Command::Answer(Answer::No));
        workspace.advance(FRAME_SEC, Intent::default());
        let heard: Vec<_> = std::iter::repeat_with(|| other.hear())
            .take_while(|line| line["type"] != "synced")
            .take(3)
            .collect();
        assert_eq!(
            (heard.len(), heard.last().unwrap()["value"].as_f64()),
            (1 + usize::from(speed.is_some()), speed)
        );
    }
}
