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

fn start_on_desktop(folder: &std::path::Path, files: &[PathBuf]) -> Driver {
    let platform = || Platform::Desktop { folder: Some(folder.into()) };
    let builder = builder().with_size(vec2(1280.0, 720.0));
    let mut editor = Driver(builder.build_eframe(|creation| Editor::new(creation, platform(), files)));
    editor.settle();
    editor
}

#[test]
fn a_start_with_no_file_offers_the_ways_in_above_the_playing_scene_until_one_is_taken() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = start_on_desktop(folder.path(), &[]);
    assert!(editor.workspace().playback.transport.is_playing && !editor.state().panels.is_modal());
    let viewport = editor.get_by_label("Viewport").rect();
    for way in
        ["Choose a built-in scene", crate::gui::action::Action::OpenProject.label(), "Open a play log…"]
    {
        assert!(editor.get_by_label(way).rect().bottom() <= viewport.top(), "{way}");
    }
    editor.click("Choose a built-in scene");
    editor.click("carry-stairs");
    assert_eq!(editor.workspace().document.scene.title(), "carry-stairs");
    assert!(editor.query_by_label("Choose a built-in scene").is_none());
}

#[test]
fn a_start_with_a_file_offers_nothing_and_the_menu_brings_the_bar_back_with_that_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = start_on_desktop(folder.path(), &[fixture("wall.scene.ron").into()]);
    assert!(editor.query_by_label("Hide the start bar").is_none());
    editor.click("File");
    editor.click("Start bar");
    editor.get_by_label("wall.scene.ron");
    editor.click("Hide the start bar");
    assert!(editor.query_by_label("Hide the start bar").is_none());
}

#[test]
fn the_start_after_a_crash_tells_of_its_report() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("crashes")).unwrap();
    std::fs::write(folder.path().join("crashes/crash-1.open"), "Feelbench 0.1.0\n").unwrap();
    start_on_desktop(folder.path(), &[]).get_by_label("Open the report");
    assert!(folder.path().join("crashes/crash-1.txt").is_file());
    assert!(start_on_desktop(folder.path(), &[]).query_by_label("Open the report").is_none());
}
