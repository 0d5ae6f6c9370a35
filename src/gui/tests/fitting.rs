use super::*;
use crate::run::tests::assert_near;

#[test]
fn a_log_is_asked_about_paired_fitted_and_applied() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("knock.csv");
    let row = |frame: i32| {
        let lean_deg = if frame < 30 { 0.0 } else { 20.0 * (-3.0 * f64::from(frame - 30) / 60.0).exp() };
        format!("{frame},{lean_deg:.3}\n")
    };
    std::fs::write(&path, format!("Frame,Lean (deg)\n{}", (0..200).map(row).collect::<String>())).unwrap();
    let mut editor = Driver::open(&["carry-wall", path.to_str().unwrap()]);
    editor.until_shown("Frame counts frames");
    editor.enter("Or frames a second", "60");
    editor.click("Open");
    editor.until(|editor| editor.workspace().playback.has_open_log());
    editor.click("Fit the scene to it…");
    assert!(editor.shows("Choose one under Pair"));
    editor.click("Pair a signal");
    editor.click("wobble_deg");
    editor.click("Run the study");
    editor.until_shown("The fit is good.");
    assert!(editor.shows("Both curves of wobble_deg") && !editor.shows("Out of date"));
    editor.click("Apply it");
    assert_near!(editor.value("BounceSpin"), 20.0, 0.2);
    assert_near!(editor.value("WobbleDecay"), 3.0, 0.03);
    assert_near!(editor.workspace().playback.ghosts().next().unwrap().shift_sec, 50.0 / 60.0, 0.002);
}

#[test]
fn an_arc_that_is_drawn_in_its_lane_is_fitted() {
    let mut editor = Driver::open(&["jump-arc"]);
    editor.click("Arrange Height");
    editor.click("Draw height…");
    let lane = editor.get_by_label("Height lane").rect();
    // The lane shows 1.6 s from a quarter of a second before the jump, and up to 216 cm.
    let arc =
        |share: f32| lane.lerp_inside([(0.25 + 0.9 * share) / 1.6, 0.93 - 0.7 * 4.0 * share * (1.0 - share)]);
    editor.hover_at(arc(0.0));
    editor.drag_at(arc(0.0));
    for step in 1..=20 {
        editor.hover_at(arc(step as f32 / 20.0));
        editor.settle();
    }
    editor.release(arc(1.0));
    assert_eq!(editor.tick(), 0, "drawing does not move the playhead");
    let drawn = editor.workspace().document.variants[0].kept_run().unwrap().clone();
    let apex_cm = f64::from(drawn.signals[0].extremes(0..drawn.ticks).unwrap().1);
    assert!(apex_cm > 150.0, "{apex_cm}");
    editor.click("Fit to it");
    editor.until_shown("The fit is good.");
    editor.click("Apply it");
    assert_near!(editor.metric("apex_cm"), apex_cm, 0.03 * apex_cm);
    assert_near!(editor.metric("air_time_sec"), 0.9, 0.04);
}
