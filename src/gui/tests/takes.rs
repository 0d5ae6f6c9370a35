//! Takes, presses, moments and the blind trial, by their controls.

use super::*;

#[test]
fn a_press_is_dragged_in_its_lane_and_tied_to_its_place_by_one_click() {
    let mut editor = Driver::open(&["jump-gap"]);
    let jump_sec = |editor: &Driver| editor.workspace().playback.run().evaluate("time_of(jump)").unwrap();
    let from = editor.get_by_label("Press of jump at 1.40 s").rect();
    // The press is a second long.
    let to = from.center() - vec2(from.width() / 2.0, 0.0);
    editor.drag(from.center(), to);
    editor.release(to);
    assert!((jump_sec(&editor) - 0.9).abs() < 1e-6, "{}", jump_sec(&editor));
    editor.press(Modifiers::COMMAND, Key::Z);

    editor.hover_at(from.center());
    editor.settle();
    editor.click("Tie it to this place: jump at 1.40 s");
    editor.enter("Move.WalkSpeed value", "500");
    assert!(
        editor.shows("Untie it from x_cm >= ") && jump_sec(&editor) < 1.3 && editor.metric("falls") == 0.0
    );
}

#[test]
fn a_take_is_named_and_removed_in_its_list_and_k_makes_a_moment() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.seek(4.0);
    editor.key(Key::Num3);
    editor.key(Key::Escape);
    editor.click("Takes");
    editor.enter("Name of the take", "the knock");
    editor.until_shown("the knock: has no checks");

    editor.seek(3.0);
    editor.key(Key::K);
    assert!(editor.workspace().moment().is_some_and(|moment| moment.from_sec < 3.0 && moment.to_sec > 3.0));
    assert_eq!(editor.metric("impacts"), 0.0, "the knock comes before the moment");
    editor.key(Key::K);
    assert_eq!(editor.metric("impacts"), 1.0);

    editor.click("Remove the knock");
    assert!(editor.workspace().document.takes.is_empty());
}

#[test]
fn a_blind_trial_shows_no_value_that_would_give_the_side_away() {
    let mut editor = Driver::open(&["jump-arc"]);
    editor.key(Key::B);
    editor.enter("Platformer.JumpHeight value", "77");
    assert!(editor.shows("77 cm high"));
    editor.press(Modifiers::SHIFT, Key::F8);
    editor.key(Key::Num3);
    for _ in 0..2 {
        editor.key(Key::F8);
        assert!(editor.shows("Which feels better?"));
        assert!(!editor.shows("JumpHeight") && !editor.shows("77") && !editor.shows("120"));
    }
    editor.click("Stop");
    assert!(editor.shows("JumpHeight"));
}
