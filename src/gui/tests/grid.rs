//! One preset in every condition, in the window.

use super::*;

#[test]
fn one_crisp_knock_is_solved_for_two_items_at_two_rates_and_still_climbs_the_stairs() {
    let mut editor = Driver::open(&["carry-wall", "weighty"]);
    editor.click("Grid");
    for (menu, entry) in [
        ("Scenes in the grid", "carry-stairs"),
        ("Items in the grid", "Microwave"),
        ("Rates in the grid", "60 Hz"),
        ("Metric in the grid", "Wobble settle (s)"),
    ] {
        editor.click(menu);
        editor.click(entry);
        editor.click("Grid");
    }
    editor.until_shown("All 8 pass their checks");
    editor.enter("Carry.WobbleDecay value", "4");
    editor.enter("Carry.ContactResetSec value", "0.15");
    assert!(editor.shows("2 of 8 fail their checks") && editor.shows("carry-wall, lamp, 120 Hz fails"));
    editor.get_by_label_contains("carry-wall, lamp, 30 Hz fails").click();
    editor.settle();
    assert_eq!((editor.metric("impacts") > 1.0, editor.workspace().playback.run().hz), (true, 30));

    editor.click("Solve…");
    assert!(
        editor.shows("Carry.WobbleDecay in the study") && editor.shows("Carry.ContactResetSec in the study")
    );
    editor.enter("wobble_settle_sec target", "0.3");
    editor.click("Run the study");
    assert!(editor.shows("Every target is met in all 8 conditions"));
    editor.click("Apply it");
    assert!(editor.shows("All 8 pass their checks") && !editor.shows("Out of date"));
    let results = editor.workspace().analysis.grid.cells().filter_map(|cell| cell.result.as_ref());
    let settled: Vec<_> = results.filter_map(|result| result.metric("wobble_settle_sec")).collect();
    assert!(settled.len() == 4 && settled.iter().all(|sec| *sec <= 0.3), "{settled:?}");
}

#[test]
fn more_variants_move_neither_the_viewport_nor_the_buttons_above_them() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.press(Modifiers::COMMAND, Key::Num6);
    let places = |editor: &Driver| {
        ["Viewport", "Keep current", "Add a variant", "Align on"]
            .map(|label| editor.get_by_label(label).rect())
    };
    let before = places(&editor);
    for choice in ["Lamp", "At 30 Hz", "Wardrobe"] {
        editor.click("Add a variant");
        editor.click(choice);
        assert_eq!(places(&editor), before, "{choice}");
    }
    editor.click("Tick rate of variant A");
    editor.click("120 Hz");
    let rates: Vec<_> = editor.workspace().playback.ghosts().map(|ghost| ghost.run.hz).collect();
    assert_eq!(rates, [120, 30, 60]);
}
