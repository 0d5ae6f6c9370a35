use super::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[path = "../../../tests/cli/stand_in.rs"]
mod stand_in;

fn connected(url: &str) -> Driver {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.enter("Carry.WallBounce value", "0.5");
    editor.click("Game");
    editor.enter("Unreal's address", url);
    editor
}

#[test]
fn each_edit_is_pushed_once_and_an_undo_puts_the_default_back() {
    let (url, commands) = stand_in::game(&["TC.GrabV2.WallBounce"]);
    let mut editor = connected(&url);
    editor.click("Push each edit");
    assert!(editor.shows("TC.GrabV2.WallBounce: 0.5, confirmed"));
    editor.press(Modifiers::COMMAND, Key::Z);
    assert!(editor.shows("TC.GrabV2.WallBounce: 0.35, confirmed"));
    assert_eq!(
        commands.try_iter().collect::<Vec<_>>(),
        ["TC.GrabV2.WallBounce 0.5", "TC.GrabV2.WallBounce 0.35"]
    );
}

#[test]
fn a_pull_takes_only_what_the_game_knows_and_can_be_undone() {
    let mut editor = connected(&stand_in::game(&["TC.GrabV2.WallBounce"]).0);
    editor.click("Pull");
    assert_eq!([editor.value("WallBounce"), editor.value("WobbleDecay")], [0.0, 6.0]);
    editor.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(editor.value("WallBounce"), 0.5);
}

#[test]
fn a_game_that_fails_and_comes_back_is_sent_the_edits_made_meanwhile() {
    let is_up = Arc::new(AtomicBool::new(false));
    let (log, commands) = std::sync::mpsc::channel();
    let answers = is_up.clone();
    let mut editor = connected(&stand_in::serve(move |call| {
        if !answers.load(Relaxed) {
            return (500, "junk".into());
        }
        if let Some(text) = call["parameters"]["Command"].as_str() {
            log.send(text.to_owned()).unwrap();
        }
        (
            200,
            if call["functionName"] == "GetConsoleVariableFloatValue" {
                r#"{"ReturnValue": 0.75}"#
            } else {
                r#"{"ReturnValue": "0"}"#
            }
            .into(),
        )
    }));
    editor.click("Push each edit");
    assert!(
        editor.workspace().connections.unreal.failure.as_ref().is_some_and(|cause| cause.contains("500"))
    );
    editor.click("CVars");
    editor.enter("Carry.WallBounce value", "0.75");
    is_up.store(true, Relaxed);
    editor.until_shown("Carry.WallBounce: confirmed");
    assert_eq!(commands.try_iter().collect::<Vec<_>>(), ["TC.GrabV2.WallBounce 0.75"]);
}

#[test]
fn a_push_forgets_the_cvars_of_a_preset_that_is_no_longer_open() {
    let folder = tempfile::tempdir().unwrap();
    let schema = folder.path().join("own.ron");
    std::fs::write(&schema, r#"Schema(version: 1, cvars: [(name: "g.Own", default: 0.0)])"#).unwrap();
    let mut editor = Driver::open(&[schema.to_str().unwrap()]);
    editor.click("Game");
    editor.enter("Unreal's address", &stand_in::game(&["g.Own"]).0);
    editor.click("Pull");
    assert!(editor.shows("g.Own: 0, confirmed"));
    editor.press(Modifiers::COMMAND, Key::N);
    editor.click("Push");
    assert!(!editor.shows("g.Own"));
}
