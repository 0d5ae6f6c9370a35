//! Writing metrics in the window.

use super::*;

#[test]
fn a_metric_is_completed_with_tab_and_follows_each_edit() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.press(Modifiers::COMMAND, Key::M);
    editor.type_text("peak = max(wob");
    assert!(editor.shows("Complete to wobble_deg"));
    editor.key(Key::Tab);
    editor.type_text(")");
    assert!(editor.shows("Gives 12 deg"));
    editor.key(Key::Enter);
    editor.until_shown("peak: 12 deg");
    editor.enter("Carry.BounceSpin value", "20");
    editor.until_shown("peak: 20 deg");
    assert_eq!(editor.workspace().document.scene.edited.metrics.len(), 1);
}

#[test]
fn a_mistake_is_explained_and_stays_in_the_line_to_be_mended() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.enter("Metric line", "count(impct");
    assert!(editor.shows("did you mean `impact`") && !editor.workspace().document.can_undo());
    for _ in 0..2 {
        editor.key(Key::Backspace);
    }
    editor.type_text("act)");
    editor.key(Key::Enter);
    editor.until_shown("count(impact): 1");
}

#[test]
fn a_selected_stretch_shows_its_statistics_and_a_click_keeps_one() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.key(Key::M);
    editor.click("Wobble lane");
    assert!(editor.shows("From 0 to 2.5 s"));
    editor.click("Highest of wobble_deg: 12 deg");
    editor.until_shown("max_wobble_deg: 12 deg");
    let own = &editor.workspace().document.scene.edited.metrics[0];
    assert_eq!(own.expression, "max(wobble_deg, from: 0, to: 2.5)");
}
