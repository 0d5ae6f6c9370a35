use super::*;

#[test]
fn clicking_a_plot_or_an_event_moves_the_playhead() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.click("Wobble lane");
    assert_eq!(editor.tick(), 150, "the middle of 5 s");
    editor.key(Key::ArrowLeft);
    assert_eq!(editor.tick(), 149);
    editor.get_by_label_contains("Impact: new surface").click();
    editor.settle();
    assert_eq!(editor.tick() as f64, (editor.metric("first_impact_sec") * 60.0).round());
    assert!(editor.shows("Impact on wall at 400 cm/s"));
}

#[test]
fn a_loop_keeps_the_playhead_between_the_two_cursors() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.click("Wobble lane");
    editor.key(Key::M);
    for _ in 0..10 {
        editor.key(Key::ArrowRight);
    }
    editor.key(Key::L);
    editor.key(Key::Space);
    let ticks = (0..30).map(|_| {
        editor.0.step();
        editor.tick()
    });
    assert_eq!(ticks.collect::<std::collections::BTreeSet<_>>(), (150..160).collect());
}

#[test]
fn any_signal_can_be_plotted() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.click("Signals");
    for lane in ["Speed", "Health", "Lift", "Feet X"] {
        editor.click(lane);
    }
    assert!(editor.shows("Feet X lane") && !editor.shows("Speed lane"));
}

#[test]
fn a_query_is_isolated_with_its_numbers() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.click("Wobble lane");
    editor.click("Queries");
    editor.click("Guard: same contact, accepted, blocks");
    assert!(editor.shows("Hit: wall") && editor.shows("Normal: -1, 0, 0") && editor.shows("reset is 0.35 s"));
    assert!(editor.state().panels.viewport.camera.distance_cm < 400.0);
}

#[test]
fn the_tick_rate_replays_the_same_moment() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.click("Wobble lane");
    editor.click("Tick rate");
    editor.click("120 Hz");
    assert_eq!((editor.workspace().playback.run().ticks, editor.tick()), (600, 300));
}
