//! What the viewport says of a sweep, with every panel hidden.

use super::*;
use crate::gui::Viewpoint;
use crate::record::Role;
use eframe::egui::Rect;

impl Driver {
    /// Maximised, on the first tick with a query of this reason.
    fn at_query(files: &[&str], reason: &str, size: [f32; 2]) -> Self {
        let mut editor = Self::open_with(builder().with_size(size), files);
        let run = editor.workspace().playback.run();
        let tick = (0..run.ticks)
            .find(|tick| run.queries(*tick).iter().any(|query| run.rule(&query.why).reason == reason));
        editor.seek(run.time_sec(tick.unwrap()));
        editor.press(Modifiers::SHIFT, Key::Space);
        editor
    }

    /// Points at one mark after another, until the label has these words.
    fn point_until_labelled(&mut self, words: &str) {
        let marks: Vec<_> =
            self.query_all_by_label_contains("Mark of ").map(|mark| mark.rect().center()).collect();
        for mark in marks {
            if !self.shows(words) {
                self.hover_at(mark);
                self.settle();
            }
        }
    }

    fn label_places(&self) -> Vec<Rect> {
        self.query_all_by_label_contains("Label: ")
            .chain(self.query_all_by_label_contains("Legend: "))
            .map(|node| node.rect())
            .collect()
    }
}

#[test]
fn each_verdict_is_labelled_with_its_numbers_in_every_view_and_no_labels_overlap() {
    let cases: [(&[&str], &str, &str); 5] = [
        // The riser is 18 cm, and the item's bottom 10 cm up.
        (&["carry-stairs"], "within_max_rise", "accepted; rise 8.0 cm, MaxRise 60"),
        (&["carry-counter"], "overhang", "dropped; item's top 40.0 cm, under the hit at 53.0"),
        (&["carry-ledge"], "too_high", "dropped; rise 73.1 cm, MaxRise 60"),
        (&["carry-ledge"], "new_surface", "hit 52.0 cm up, above the step ceiling, 50.0"),
        (&["carry-wall", "hits-discarded"], "below_step", "hit 50.0 cm up, not above the step ceiling, 50.0"),
    ];
    for ((files, reason, words), size) in
        cases.into_iter().zip([[1280.0, 720.0], [900.0, 500.0]].into_iter().cycle())
    {
        let mut editor = Driver::at_query(files, reason, size);
        for key in [Key::Num0, Key::Num6, Key::Num7, Key::Num8, Key::Num9] {
            editor.key(key);
            editor.point_until_labelled(words);
            assert_eq!(editor.query_all_by_label_contains("Label: ").count(), 1);
            assert!(editor.shows(words) && !editor.shows("Search CVars"), "{words} after {key:?}");
            let places = editor.label_places();
            for (index, place) in places.iter().enumerate() {
                assert!(
                    places[..index].iter().all(|other| !other.intersects(*place)),
                    "{words} after {key:?}"
                );
            }
        }
    }
}

#[test]
fn pointing_at_a_label_shows_its_row_and_a_click_isolates_it() {
    let mut editor = Driver::at_query(&["carry-ledge"], "too_high", [1600.0, 900.0]);
    editor.press(Modifiers::SHIFT, Key::Space);
    assert!(!editor.shows("Lift: too high, dropped"));
    editor.get_by_label_contains("rise 73.1 cm, MaxRise").hover();
    editor.settle();
    assert!(editor.shows("Lift: too high, dropped"));
    editor.get_by_label_contains("rise 73.1 cm, MaxRise").click();
    editor.settle();
    assert!(editor.shows("Hit: ledge"));
}

#[test]
fn the_gravest_event_speaks_unless_another_is_clicked_or_pointed_at() {
    let mut editor = Driver::at_query(&["carry-ledge"], "new_surface", [1600.0, 900.0]);
    assert!(editor.shows("Label: Impact, new surface") && !editor.shows("Label: Lift"));
    editor.get_by_label_contains("Mark of Lift, too high").hover();
    editor.settle();
    assert!(editor.shows("Label: Lift, too high") && !editor.shows("Label: Impact"));

    // On these stairs a riser is dropped on the tick on which the carrier begins to wait for the lift.
    let mut editor = Driver::open(&["carry-stairs"]);
    for line in ["LiftSpeed 60", "StepMargin 0", "MaxStepHeight 20"] {
        editor.enter("Console line", line);
    }
    editor.query_all_by_label_contains("Hit filtered: climbable").next().unwrap().click();
    editor.settle();
    assert!(
        editor.shows("Label: Hit filtered, climbable")
            && editor.query_all_by_label_contains("Mark of ").count() > 1
    );
}

#[test]
fn an_event_that_tells_of_a_query_has_its_verdicts_colour() {
    let mut told = std::collections::BTreeSet::new();
    let scenes = crate::run::built_in::names().filter(|name| name.starts_with("carry"));
    let settings = ["", "SlabLift=0", "LiftOnlyWithinMaxRise=false", "LiftSpeed=50", "MaxRise=5"];
    for played in scenes.flat_map(|name| settings.map(|set| crate::run::tests::play_built_in(name, set, 60)))
    {
        let run = played.run();
        for event in &run.events {
            for query in run.queries(event.tick).iter().filter(|query| query.why.rule == event.why.rule) {
                assert_eq!(run.rule(&event.why).tone, query.verdict.tone(), "{}", run.sentence(&event.why));
                told.insert(query.verdict.tone());
            }
        }
    }
    assert_eq!(told.len(), 3, "accepted, blocking and dropped hits were all met");
}

#[test]
fn frame_all_leaves_the_floor_out_and_orbiting_leaves_a_fixed_view() {
    let mut editor = Driver::open(&["carry-counter"]);
    editor.press(Modifiers::SHIFT, Key::F);
    let camera = editor.state().panels.viewport.camera;
    // From the carrier's back, at -34, to the shelf's far edge, at 500.
    assert!((camera.target_cm[0] - 233.0).abs() < 10.0 && camera.distance_cm < 1000.0, "{camera:?}");
    editor.key(Key::Num7);
    assert_eq!(editor.state().focus.viewpoint, Viewpoint::Top);
    editor.press(Modifiers::ALT, Key::ArrowLeft);
    assert_eq!(editor.state().focus.viewpoint, Viewpoint::Orbit);
}

#[test]
fn the_ground_of_parkour_has_a_legend() {
    let mut editor = Driver::open(&["parkour-yard"]);
    let legend = |editor: &Driver| {
        egui_kittest::kittest::NodeT::accesskit_node(&editor.get_by_label_contains("Legend: "))
            .value()
            .unwrap()
    };
    // By now the runner faces the fence squarely.
    editor.seek(1.7);
    assert!(legend(&editor).contains("too far") && legend(&editor).contains("vault"), "{}", legend(&editor));
    editor.click("Verdicts");
    assert!(!legend(&editor).contains("no obstacle"), "the legend goes with its overlay");
}

#[test]
fn a_preview_is_not_green_while_an_ingredient_is_short() {
    let played = crate::run::tests::play_built_in("build-camp", "", 60);
    let run = played.run();
    let is_green =
        |tick| run.figures(tick).iter().any(|figure| figure.role == Role::Toned(crate::record::Tone::Good));
    let refusals = run.events.iter().filter(|event| run.rule(&event.why).kind == "placement_refused");
    let reasons: Vec<_> = refusals
        .inspect(|event| assert!(!is_green(event.tick), "{}", run.sentence(&event.why)))
        .map(|event| &*run.rule(&event.why).reason)
        .collect();
    assert!(reasons.contains(&"ingredients"));
    assert!(
        run.events
            .iter()
            .filter(|event| run.rule(&event.why).kind == "placed")
            .all(|event| is_green(event.tick))
    );
}
