use super::*;

#[test]
fn a_value_is_changed_undone_saved_and_loaded_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    let mut editor = Driver::open(&["carry-wall"]);
    assert!(editor.shows("wobble_peak_deg: 12 deg"));
    editor.enter("Carry.BounceSpin value", "20");
    assert!(editor.shows("wobble_peak_deg: 20 deg"));
    editor.press(Modifiers::COMMAND, Key::Z);
    assert!(editor.shows("wobble_peak_deg: 12 deg"));
    editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);

    editor.press(Modifiers::COMMAND, Key::S);
    assert!(editor.get_by_label("Path").is_focused());
    editor.enter("Path", path.to_str().unwrap());
    assert!(!editor.workspace().document.preset.is_modified());
    editor.press(Modifiers::COMMAND, Key::N);
    assert!(editor.shows("wobble_peak_deg: 12 deg"));
    editor.click("File");
    editor.click("Open…");
    editor.enter("Path", path.to_str().unwrap());
    assert!(editor.shows("wobble_peak_deg: 20 deg"));
}

#[test]
fn the_run_answers_during_a_drag_which_is_one_undo_step() {
    let mut editor = Driver::open(&["carry-wall"]);
    let rail = editor.get_by_label("Carry.WobbleDecay").rect();
    editor.drag(rail.center(), rail.right_center());
    let decay = editor.value("WobbleDecay");
    assert!(decay > 10.0);
    assert!((editor.metric("wobble_settle_sec") - (12.0f64 / 0.5).ln() / decay).abs() < 0.005);
    editor.release(rail.right_center());
    editor.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(editor.value("WobbleDecay"), 6.0);
}

#[test]
fn showing_a_value_beyond_its_slider_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wild.ron");
    let text = r#"Preset(version: 1, values: {"BounceSpin": 123.456789})"#;
    std::fs::write(&path, text).unwrap();
    let mut editor = Driver::open(&[path.to_str().unwrap()]);
    editor.click("Carry.BounceSpin value");
    editor.key(Key::Enter);
    assert!(!editor.workspace().document.preset.is_modified());
    editor.press(Modifiers::COMMAND, Key::S);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn search_and_changed_only_narrow_the_list_and_reset_restores() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.enter("Carry.Damage value", "9");
    editor.click("Changed only");
    assert!(editor.shows("Carry.Damage row") && !editor.shows("Carry.WallBounce row"));
    editor.click("Reset Carry.Damage");
    assert_eq!(editor.value("Damage"), 8.0);
    editor.click("Changed only");
    editor.enter("Search CVars", "grabv2.wallwobble");
    assert!(editor.shows("Carry.WobbleDecay row") && !editor.shows("Carry.WallBounce row"));
}

#[test]
fn the_console_completes_sets_and_recalls() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.key(Key::Backtick);
    editor.type_text("contactr");
    editor.key(Key::Tab);
    editor.type_text("0.09");
    editor.key(Key::Enter);
    assert!(editor.shows("impacts: 2") && editor.shows("Fails: impacts"));
    editor.key(Key::ArrowUp);
    assert_eq!(editor.get_by_label("Console line").value().unwrap(), "Carry.ContactResetSec 0.09");
}

#[test]
fn junk_in_a_field_is_refused_with_its_cause() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.enter("Carry.WallBounce value", "lots");
    assert!(editor.shows("Carry.WallBounce takes a number, not `lots`"));
    assert_eq!(editor.value("WallBounce"), 0.35);
}

#[test]
fn a_fault_opens_its_scene_and_explains_itself() {
    let mut editor = Driver::open(&[]);
    editor.click("Choose a preset");
    editor.click("hits-discarded");
    editor.key(Key::Space);
    editor.press(Modifiers::SHIFT, Key::ArrowRight);
    assert!(editor.shows("Fails: max_penetration_cm"));
    assert!(editor.shows("at 50.0 cm is not above the step ceiling, 50.0 cm"));
    editor.click("Scene");
    editor.click("SlabLift 0 (default 2)");
    assert!(editor.shows("Carry.SlabLift row"));
}

#[test]
fn a_kept_variant_is_compared_and_swapped() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.key(Key::B);
    editor.enter("Carry.BounceSpin value", "20");
    assert!(editor.shows("wobble_peak_deg: 12 in A, 20 in Now"));
    let impact_tick = (editor.metric("first_impact_sec") * 60.0).round();
    assert!(editor.shows(&format!("First differs on tick {impact_tick}")));
    editor.key(Key::X);
    assert!(editor.shows("Carry.BounceSpin: 20 in A, 12 in Now"));
}

#[test]
fn the_palette_finds_scenes_presets_commands_and_cvars() {
    let mut editor = Driver::open(&[]);
    for words in ["carry ledge", "heavy", "keep as", "move.braking"] {
        editor.press(Modifiers::COMMAND, Key::K);
        editor.type_text(words);
        editor.key(Key::Enter);
    }
    let document = &editor.workspace().document;
    assert_eq!([document.scene.title(), document.preset.title()], ["carry-ledge", "heavy"]);
    assert!(document.variants.len() == 1 && editor.shows("Move.Braking row"));
}

#[test]
fn what_version_1_remembered_still_reads() {
    let text = include_str!("../../../tests/fixtures/v1/remembered.ron");
    let stored: crate::gui::remembered::Remembered = ron::from_str(text).unwrap();
    assert_eq!(stored.scene.unwrap().title(), "carry-stairs");
    assert_eq!(stored.camera.unwrap().distance_cm, 900.0);
    assert!(!stored.layers.is_on("Trail", true) && stored.focus.is_camera_free);
}

#[test]
fn a_value_that_catches_the_crawling_car_is_reported_while_the_stuck_one_is_tuned() {
    let mut editor = Driver::open(&["drive-stuck"]);
    assert!(editor.shows("checks pass in 4 scenes"));
    editor.enter("Recovery.MoveThreshold value", "900");
    editor.until_shown("Fails: drive-crawl: warning");
    editor.query_by_label_contains("Fails: drive-crawl").unwrap().click();
    editor.until_shown("Checks: 2 of 3 fail");
}
