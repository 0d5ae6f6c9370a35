use super::*;

impl Driver {
    /// Clicks the sweep's picture, this share of the way across and down.
    fn click_picture(&mut self, x: f32, y: f32) {
        let at = self.get_by_label_contains("Sweep of ").rect().lerp_inside([x, y]);
        self.hover_at(at);
        self.drag_at(at);
        self.release(at);
    }
}

#[test]
fn a_sweep_starts_from_a_row_and_a_run_is_tried_applied_and_undone() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.get_by_label("Carry.BounceSpin row").hover();
    editor.settle();
    editor.click("Sweep Carry.BounceSpin");
    assert!(editor.shows("Sweep of wobble_peak_deg"), "the first metric that it changes");
    editor.click_picture(0.96, 0.2);
    assert_eq!([editor.metric("wobble_peak_deg"), editor.value("BounceSpin")], [45.0, 12.0]);
    editor.click_picture(0.96, 0.2);
    assert!(editor.value("BounceSpin") == 45.0 && !editor.shows("Out of date"));
    editor.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(editor.metric("wobble_peak_deg"), 12.0);
    editor.enter("Console line", "WobbleDecay 3");
    assert!(editor.shows("Out of date"));

    editor.get_by_label_contains("Sweep of ").focus();
    editor.settle();
    for key in [Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft, Key::Enter] {
        editor.key(key);
    }
    assert_eq!(editor.value("BounceSpin"), 13.5, "one step of 2.25 on from the step nearest to 12");
}

#[test]
fn a_map_over_a_cvar_and_a_body_applies_as_one_step_and_exports() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Driver::open(&["carry-wall"]);
    for label in [
        "Scene",
        "Select wall",
        "Study",
        "Leave out Carry.ContactResetSec",
        "Vary something",
        "bodies.wall.at.x",
    ] {
        editor.click(label);
    }
    editor.enter("Carry.WallBounce steps", "3");
    editor.enter("bodies.wall.at.x from", "400,500");
    editor.click("Run the study");
    for _ in 0..2 {
        editor.click_picture(0.8, 0.2);
    }
    assert_eq!(
        [editor.value("WallBounce"), editor.workspace().document.scene.edited.bodies[1].at[0]],
        [1.0, 500.0]
    );
    editor.press(Modifiers::COMMAND, Key::Z);
    assert!(!editor.workspace().document.can_undo());
    editor.click("Export CSV");
    editor.enter("Path", folder.path().join("map").to_str().unwrap());
    assert_eq!(std::fs::read_to_string(folder.path().join("map.csv")).unwrap().lines().count(), 7);
}

#[test]
fn a_target_is_solved_and_applied() {
    let mut editor = Driver::open(&["carry-wall"]);
    for label in
        ["Study", "Solve", "Add a target", "wobble_settle_sec", "Vary something", "Carry.WobbleDecay"]
    {
        editor.click(label);
    }
    editor.enter("wobble_settle_sec target", "0.4");
    editor.click("Run the study");
    editor.click("Apply it");
    assert!((editor.metric("wobble_settle_sec") - 0.4).abs() < 0.004);
    let note = "Out of date: the study above has changed since. Run it again.";
    assert!(!editor.shows(note));
    editor.enter("wobble_settle_sec target", "0.2");
    assert!(editor.shows(note));
}

#[test]
fn the_rate_report_flags_a_rattle() {
    let mut editor = Driver::open(&["carry-wall", "rattle"]);
    for label in ["Study", "Tick rates", "Run the study"] {
        editor.click(label);
    }
    assert!(
        editor.shows("impacts depends on the tick rate")
            && editor.shows("item_bob_cm holds at every tick rate")
    );
}

#[test]
fn the_highest_step_for_the_wardrobe_is_found_in_a_few_clicks() {
    let mut editor = Driver::open(&["carry-stairs"]);
    for label in [
        "Loadout",
        "Wardrobe",
        "Scene",
        "Select threshold",
        "Sweep one of its numbers",
        "threshold.size.z",
        "Narrow it down",
    ] {
        editor.click(label);
    }
    assert!(editor.shows("Checks pass at 45 and fail at 46 cm"), "Move.MaxStepHeight is 45");
    assert!(editor.shows("Sweep of end_x_cm"), "the metric of the check that fails");
    editor.click("Narrow it down");
    assert!(editor.shows("Checks pass at 45 and fail at 45.1 cm"));
    for label in ["Choose a scene", "carry-wall"] {
        editor.click(label);
    }
    assert!(editor.workspace().files.question().cloned().is_none(), "a loadout is nothing to save");
}

#[test]
fn a_target_that_is_missed_offers_to_find_what_moves_it() {
    let mut editor = Driver::open(&["carry-wall"]);
    for label in ["Study", "Solve", "Add a target", "wobble_peak_deg", "Vary something", "Carry.Guard"] {
        editor.click(label);
    }
    editor.enter("wobble_peak_deg target", "20");
    editor.click("Run the study");
    editor.click("Find what moves wobble_peak_deg");
    assert!(editor.shows("Share of the variance of wobble_peak_deg") && editor.shows("Carry.BounceSpin: "));
}
