//! Arranging the timeline and the panels.

use super::*;
use eframe::egui::{Event, MouseWheelUnit, Rect};

impl Driver {
    fn lane(&self, title: &str) -> Rect {
        self.get_by_label(&format!("{title} lane")).rect()
    }

    /// On carry-wall, in a window that is tall enough for every lane.
    fn with_tall_timeline() -> Self {
        Self::open_with(builder().with_size(vec2(1600.0, 2400.0)), &["carry-wall"])
    }

    pub(super) fn drag_by(&mut self, label: &str, by: [f32; 2]) {
        let from = self.get_by_label(label).rect().center();
        self.drag(from, from + by.into());
        self.release(from + by.into());
    }
}

#[test]
fn a_lane_is_resized_reordered_and_maximised_and_the_layout_is_reset() {
    let mut editor = Driver::with_tall_timeline();
    let wobble = editor.lane("Wobble");
    let speed = editor.lane("Speed");
    editor.drag_by("Resize Wobble", [0.0, 42.0]);
    assert!((editor.lane("Wobble").height() - wobble.height() - 40.0).abs() < 2.0);
    editor.drag_by("Reorder Speed", [0.0, -wobble.height() - 40.0]);
    assert_eq!(editor.lane("Speed").top(), wobble.top());
    for label in ["Arrange Speed", "Maximise"] {
        editor.click(label);
    }
    assert!(!editor.shows("Wobble lane") && editor.lane("Speed").height() > 250.0);
    editor.key(Key::F2);
    assert!(!editor.shows("Search CVars"));
    for label in ["Window", "Reset the layout"] {
        editor.click(label);
    }
    assert_eq!((editor.lane("Wobble"), editor.lane("Speed")), (wobble, speed));
}

#[test]
fn a_flat_lane_folds_away_until_it_moves_in_any_variant() {
    let mut editor = Driver::with_tall_timeline();
    assert!(!editor.shows("Penetration lane") && editor.shows("Unfold Penetration"));
    editor.enter("Console line", "SlabLift 0");
    assert!(editor.shows("Penetration lane") && editor.shows("Unfold Wobble"));
    editor.key(Key::Escape);
    editor.key(Key::B);
    editor.enter("Console line", "reset SlabLift");
    assert!(editor.shows("Penetration lane"));
    editor.click("Unfold Footing");
    assert!(editor.shows("Footing lane"));
}

#[test]
fn hovering_reads_every_curve_in_every_variant_and_input_has_lanes() {
    let mut editor = Driver::with_tall_timeline();
    editor.key(Key::B);
    editor.enter("Console line", "WalkSpeed 150");
    // At 0.75 s of 5, both walk at their full speed.
    let lane = editor.lane("Speed").shrink2(vec2(3.0, 0.0));
    editor.hover_at(lane.lerp_inside([0.15, 0.5]));
    editor.settle();
    assert!(["150 cm/s", "400 cm/s", "Into the wall", "A default"].iter().all(|text| editor.shows(text)));

    editor.key(Key::Escape);
    editor.hold(Key::S, 30);
    editor.key(Key::Escape);
    editor.click("Signals");
    assert!(editor.shows("Input walk_y"));
}

#[test]
fn alt_and_the_wheel_zoom_a_plots_values_until_they_are_fitted() {
    let mut editor = Driver::with_tall_timeline();
    editor.hover_at(editor.lane("Speed").center());
    editor.event(Event::ModifiersChanged(Modifiers::ALT));
    let unit = MouseWheelUnit::Point;
    let delta = vec2(0.0, 200.0 * 2f32.ln());
    let modifiers = Modifiers::ALT;
    editor.event(Event::MouseWheel {
        unit,
        delta,
        modifiers,
        phase: eframe::egui::TouchPhase::Move,
        source: eframe::egui::MouseWheelSource::Trackpad,
    });
    editor.0.run_steps(40);
    editor.event(Event::ModifiersChanged(Modifiers::NONE));
    let [low, high] = editor.state().panels.timeline.value_ranges["plot Speed"];
    assert!((low - 100.0).abs() < 5.0 && (high - 300.0).abs() < 5.0, "half of 0 to 400: {low} to {high}");
    editor.key(Key::T);
    assert!(editor.state().panels.timeline.value_ranges.is_empty());
}

#[test]
fn a_click_on_one_signal_against_another_goes_to_that_moment() {
    let mut editor = Driver::open(&["carry-stairs"]);
    for label in ["Signals", "Plot one signal against another"] {
        editor.click(label);
    }
    let at = editor.get_by_label("z_cm against x_cm").rect().lerp_inside([0.33, 0.02]);
    editor.drag(at, at);
    editor.release(at);
    let feet_cm = editor.workspace().playback.run().series("z_cm")[editor.tick()];
    assert!((feet_cm - 144.0).abs() < 0.5, "on the landing: {feet_cm}");
}

#[test]
fn a_narrow_window_leaves_each_slider_a_track_and_failures_in_sight() {
    let mut editor = Driver::open_with(builder().with_size(vec2(900.0, 500.0)), &["carry-wall", "rattle"]);
    let edge = editor.get_by_label("Carry.WallBounce row").rect().right_center() + vec2(1.0, 0.0);
    editor.drag(edge, edge - vec2(200.0, 0.0));
    editor.release(edge - vec2(200.0, 0.0));
    assert!(
        editor.get_by_role_and_label(eframe::egui::Role::Slider, "Carry.WallBounce").rect().width() >= 50.0
    );
    assert!(editor.get_by_label_contains("Fails: impacts").rect().bottom() < 250.0);
    editor.key(Key::F3);
    assert!(editor.shows("check fails") || editor.shows("checks fail"));
}

#[test]
fn what_decides_a_scene_comes_first_and_stays_put() {
    let mut editor = Driver::open(&["carry-stairs"]);
    let top = |editor: &Driver, name: &str| editor.get_by_label(&format!("Carry.{name} row")).rect().top();
    assert!(top(&editor, "MaxRise") < top(&editor, "WallBounce"));
    let before = top(&editor, "MaxRise");
    editor.enter("Carry.MaxRise value", "0");
    assert_eq!(top(&editor, "MaxRise"), before);
    assert_eq!(
        ["ContactResetSec", "wobble_settle_sec", "WobbleHz"].map(crate::gui::widgets::readable),
        ["Contact reset", "Wobble settle", "Wobble Hz"]
    );
}

#[test]
fn a_first_window_leaves_room_on_a_small_screen() {
    assert_eq!(crate::gui::window_size::fitted_size(vec2(1920.0, 1080.0)), None);
    let size = crate::gui::window_size::fitted_size(vec2(1366.0, 768.0)).unwrap();
    assert!(size.x < 1366.0 && size.y < 768.0 - 80.0);
}
