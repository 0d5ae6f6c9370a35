//! A project in the editor's window, played by real Godot 4.

use crate::gui::tests::Driver;

#[test]
#[ignore = "needs Godot 4"]
fn a_project_lists_its_values_and_a_number_is_picked_from_its_script() {
    let project = crate::testing::copy_of("examples/godot");
    let mut editor = Driver::open(&[project.path().to_str().unwrap()]);
    editor.click("Launch");
    editor.until_shown("jumps: 1");
    assert!(
        editor.shows("player / Jumping group")
            && editor.shows("camera.offset_m row")
            && !editor.shows("gem.TURNS_PER_SEC row")
    );
    editor.click("Pick a number…");
    editor.click("Search lines");
    editor.type_text("lerp_angle");
    editor.click("player._run._looks_rotation_y");
    editor.enter("player._run._looks_rotation_y value", "20");
    editor.click("Write back…");
    assert!(editor.shows("20.0 * delta"));
    editor.click("Write");
    assert!(std::fs::read_to_string(project.path().join("player.gd")).unwrap().contains("20.0 * delta"));
}

#[test]
#[ignore = "needs Godot 4"]
fn a_signal_and_another_player_are_chosen_in_the_game_tab() {
    let project = crate::testing::copy_of("tests/godot/solid");
    let mut editor = Driver::open(&[project.path().to_str().unwrap()]);
    editor.click("Launch");
    editor.until_shown("jumps: 1");
    editor.click("Game");
    editor.enter("Property", "presses");
    editor.until(|editor| editor.workspace().playback.run().evaluate("last(player_presses)") == Some(1.0));
    editor.click("Player to use");
    editor.click("Floor");
    editor.until_shown("jumps: 0");
    let saved = editor.workspace().document.scene.edited.to_ron();
    assert!(saved.contains(r#"signals: {"player_presses": "Player:presses"}, player: "Floor")"#), "{saved}");
}

#[test]
#[ignore = "needs Godot 4"]
fn a_property_is_seen_at_the_playhead_and_becomes_a_slider_or_a_signal_in_one_click() {
    let project = crate::testing::copy_of("tests/godot/solid");
    let mut editor = Driver::open(&[project.path().to_str().unwrap()]);
    editor.click("Launch");
    editor.until_shown("jumps: 1");
    editor.click("Inspect the game…");
    editor.until_shown("presses holds 0");
    editor.seek(2.0);
    editor.until_shown("presses holds 1");

    editor.enter("Search properties", "max_slides");
    editor.click("Tune max_slides");
    editor.enter("Player:max_slides value", "9");
    editor.until_shown("Player:max_slides: No effect");

    editor.enter("Search properties", "presses");
    editor.click("Plot presses");
    editor.until(|editor| editor.workspace().playback.run().evaluate("last(player_presses)") == Some(1.0));
}
