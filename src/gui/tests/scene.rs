use super::*;
use crate::gui::focus::Selection;

#[test]
fn a_step_is_added_raised_until_it_blocks_and_undone() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.click("Loadout");
    editor.click("Nothing");
    editor.click("Scene");
    editor.click("+ Box");
    let [at_wall, at_step] = [600.0 - 34.0, 150.0 - 34.0];
    for (height, end_cm) in [("44", at_wall), ("50", at_step)] {
        editor.enter("Body size Z", height);
        assert!((editor.metric("end_x_cm") - end_cm).abs() < 1.5, "{height}: {}", editor.metric("end_x_cm"));
    }
    editor.click("Duplicate");
    editor.key(Key::Delete);
    for _ in 0..6 {
        editor.press(Modifiers::COMMAND, Key::Z);
    }
    assert!(!editor.workspace().document.scene.is_modified());
}

#[test]
fn a_click_in_the_viewport_selects_and_an_arrow_moves() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.click("Viewport");
    assert_eq!(editor.state().focus.selection, Some(Selection::Actor));
    let handle = editor.get_by_label("Move along X").rect().center();
    editor.drag(handle, handle + vec2(40.0, 0.0));
    editor.release(handle + vec2(40.0, 0.0));
    let [x, y, z] = editor.workspace().document.scene.edited.actor.start_cm().unwrap();
    assert!(x > 10.0 && [y, z] == [0.0; 2], "{x} {y} {z}");
}

#[test]
fn an_edited_expectation_is_checked_at_once() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.click("Scene");
    editor.enter("yaw_error_deg at least", "0.005");
    assert!(editor.shows("Fails: yaw_error_deg"));
    editor.click("Remove yaw_error_deg");
    assert!(!editor.shows("Fails:"));
}

#[test]
fn every_scene_shows_in_every_panel_at_the_smallest_size() {
    for name in crate::run::built_in::names() {
        let mut editor = Driver::open_with(builder().with_size(vec2(960.0, 600.0)), &[name]);
        editor.click("Time ruler");
        for key in [Key::Num2, Key::Num6, Key::Num8] {
            editor.press(Modifiers::COMMAND, key);
        }
        assert!(editor.tick() > 0 && editor.shows("Keep current") && editor.shows("+ Stairs"), "{name}");
    }
}
