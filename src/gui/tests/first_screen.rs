//! What is seen with nothing set up.

use super::*;

#[test]
fn the_scene_and_the_wobble_have_the_room_and_the_wobbles_decay_comes_first() {
    for (size, least_share) in [(vec2(1366.0, 768.0), 0.33), (vec2(1920.0, 1080.0), 0.41)] {
        let editor = Driver::open_with(builder().with_size(size), &[]);
        let rect = |label| editor.get_by_label(label).rect();
        assert!(rect("Viewport").area() > least_share * size.x * size.y, "{}", rect("Viewport"));
        assert!(rect("Wobble lane").height() > 120.0 && rect("Contact lane").height() > 28.0);
        assert!(rect("Wobble lane").bottom() < rect("Console line").top());
        assert!(rect("Carry.WobbleDecay row").top() < rect("Carry group").top());
    }
}

#[test]
fn one_key_fits_the_timeline_to_the_knock_and_loops_it_and_then_goes_back() {
    let mut editor = Driver::open(&["carry-room"]);
    editor.seek(6.0);
    editor.key(Key::Period);
    let [start, end] = editor.state().panels.timeline.zoomed_sec.unwrap();
    // The barrier is met at 5.3 s, and a decay of 6 a second leaves a hundredth after ln(100) / 6.
    assert!((5.0..5.3).contains(&start) && (end - 5.3 - 100f64.ln() / 6.0).abs() < 0.03, "{start} to {end}");
    assert_eq!((editor.workspace().playback.transport.loop_sec, editor.tick()), (Some([start, end]), 318));
    editor.key(Key::Period);
    assert_eq!(
        (editor.workspace().playback.transport.loop_sec, editor.state().panels.timeline.zoomed_sec),
        (None, None)
    );
}

#[test]
fn a_letter_that_no_font_has_names_the_font_to_install() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.ctx.set_missing_glyph_policy(Default::default());
    editor.settle();
    editor.enter("Search CVars", "벽");
    assert!(editor.workspace().said().contains("Install Noto Sans CJK"), "{}", editor.workspace().said());
    editor.enter("Search CVars", "ชน");
    assert!(editor.workspace().said().contains("Install Noto Sans Thai"), "{}", editor.workspace().said());
}
