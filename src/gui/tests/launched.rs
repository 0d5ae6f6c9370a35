//! The user's own game in the window.

use super::*;

#[test]
fn a_games_scene_asks_and_then_is_all_that_the_panels_show() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ron");
    std::fs::write(&path, crate::testing::stand_in_game::scene("", "")).unwrap();
    let mut editor = Driver::open(&[path.to_str().unwrap()]);
    assert!(
        editor.shows("--nocapture") && editor.shows(folder.path().file_name().unwrap().to_str().unwrap())
    );
    assert!(editor.shows("Not now") && !editor.shows("Cancel"), "there is one way to say no");
    editor.key(Key::Enter);
    assert!(editor.shows("has not been launched"), "Enter alone must not launch it");
    editor.key(Key::F5);
    editor.click("Launch");
    editor.until_shown("apex_cm: 80 cm");
    assert!(editor.shows("Ball group") && !editor.shows("Carry group") && !editor.shows("Take over"));
    editor.enter("Ball.Speed value", "600");
    editor.until_shown("apex_cm: 180 cm");

    editor.click("Game");
    assert!(editor.shows("the ball game starts"));
    editor.click("Scene");
    assert!(editor.shows("Expect apex_cm") && !editor.shows("+ Box"));
    editor.click("Study");
    editor.click("Run the study");
    editor.until_shown("Checks fail at 310 and pass at 340");
    editor.click("Record take");
    editor.until_shown("The take replays exactly");
}

#[test]
fn record_take_is_off_with_its_reason_for_a_game_that_cannot_be_played() {
    use egui_kittest::kittest::NodeT;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ron");
    std::fs::write(&path, crate::testing::stand_in_game::scene("no-window", "")).unwrap();
    let mut editor = Driver::open(&[path.to_str().unwrap()]);
    editor.click("Launch");
    editor.until_shown("apex_cm: 80 cm");
    assert!(editor.get_by_label("Record take").accesskit_node().is_disabled());
    editor.rest_on("Record take");
    assert!(editor.shows("this game cannot be played by hand"));
}
