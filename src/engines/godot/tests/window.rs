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
        editor.shows("player / Jumping · read in this run group")
            && editor.shows("camera.offset_m row")
            && !editor.shows("gem.TURNS_PER_SEC row")
    );
    editor.click("Source view");
    editor.click("Search lines");
    editor.type_text("lerp_angle");
    editor.activate("player._run._looks_rotation_y");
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

#[test]
#[ignore = "needs Godot 4"]
fn an_event_leads_to_its_line_and_that_to_its_ticks_its_variable_and_a_variants_value() {
    let project = super::Folder::with(
        "extends CharacterBody3D\nconst NEVER = 2.0\nconst KICK = 6.0\nsignal kicked\nvar age := 0\n\
         func _physics_process(_delta):\n\tage += 1\n\tvar push = KICK * age\n\tif age == 30:\n\t\tposition.x += push\n\
         \t\tkicked.emit()\n\tif Input.is_action_pressed('ui_up'): position.y = NEVER\n",
        &[],
    );
    let mut editor = Driver::open(&[project.0.path().to_str().unwrap()]);
    editor.click("Launch");
    editor.until_shown("Signal: kicked");
    assert!(editor.shows("player · read in this run group") && editor.shows("player group"));
    editor.click("Signal: kicked, 0.48 s");
    editor.click("player.gd:11");
    editor.click("Line 10, ran 180");
    editor.rest_on("Line 9, ran true (30 == 30)");
    assert!(editor.shows("Line 10, ran 180") && editor.shows("Line 9, ran true (30 == 30)"));
    assert!(editor.shows("Line 10 ran on 1 tick") && editor.shows("player.gd:10 ran lane"));

    editor.click("Compare");
    editor.click("Keep current");
    editor.enter("player.KICK value", "7");
    editor.until_shown("They part at player.gd:10: 210 now, against 180");
    assert!(editor.shows("Line 10, ran 210"));
    editor.enter("Search lines", "var push");
    editor.click("Plot push");
    editor.until_shown("player_push lane");
    let playback = &editor.workspace().playback;
    let runs = [playback.run(), playback.ghosts().next().unwrap().run];
    assert_eq!(runs.map(|run| run.evaluate("at(player_push, 0.5)")), [Some(7.0 * 31.0), Some(6.0 * 31.0)]);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_knockback_is_titled_by_the_function_that_was_called_for_it() {
    let project = super::Folder::with(
        "extends CharacterBody3D\nvar age := 0\nfunc _physics_process(delta):\n\tage += 1\n\
         \tvelocity.y -= 10.0 * delta\n\tif age == 30: hurt()\n\tmove_and_slide()\n\
         func hurt():\n\tthrow()\nfunc throw():\n\tvelocity.y = 20.0\n",
        &[],
    );
    let mut editor = Driver::open(&[project.0.path().to_str().unwrap()]);
    editor.click("Launch");
    editor.until_shown("Push: air, from hurt()");
}
