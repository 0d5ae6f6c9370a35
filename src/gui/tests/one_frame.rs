//! Several things that the user does, gathered into one slow frame.

use super::*;
use crate::editor::RunSource;
use eframe::egui::{Event, PointerButton};

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

fn click(at: Pos2) -> Vec<Event> {
    vec![Event::PointerMoved(at), button(at, true), button(at, false)]
}

fn stroke(modifiers: Modifiers, key: Key, text: &str) -> Vec<Event> {
    let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    [event(true)]
        .into_iter()
        .chain((!text.is_empty()).then(|| Event::Text(text.into())))
        .chain([event(false)])
        .collect()
}

/// The keys of a text, where a tab is Tab and a new line is Enter.
fn keys(text: &str) -> Vec<Event> {
    let of = |letter: char| match letter {
        '\t' => stroke(Modifiers::NONE, Key::Tab, ""),
        '\n' => stroke(Modifiers::NONE, Key::Enter, ""),
        _ => stroke(Modifiers::NONE, Key::from_name(&letter.to_string()).unwrap(), &letter.to_string()),
    };
    text.chars().flat_map(of).collect()
}

impl Driver {
    fn in_one_frame(&mut self, events: impl IntoIterator<Item = Vec<Event>>) {
        self.0.input_mut().events.extend(events.into_iter().flatten());
        self.0.run_steps(40);
    }

    fn middle_of(&self, label: &str) -> Pos2 {
        self.get_by_label(label).rect().center()
    }
}

#[test]
fn a_slider_stays_where_it_was_let_go() {
    let mut editor = Driver::open(&["carry-wall"]);
    let middle = editor.middle_of("Carry.WallBounce");
    editor.drag(middle - vec2(20.0, 0.0), middle);
    editor.in_one_frame([vec![button(middle, false), Event::PointerMoved(middle + vec2(600.0, 0.0))]]);
    assert!(
        (editor.value("WallBounce") - 0.5).abs() < 0.02,
        "the middle of 0 to 1: {}",
        editor.value("WallBounce")
    );
}

#[test]
fn each_field_gets_what_was_typed_in_it() {
    let mut editor = Driver::open(&["carry-wall"]);
    for label in ["Scene", "Select wall"] {
        editor.click(label);
    }
    editor.in_one_frame([click(editor.middle_of("Body size X")), keys("220\t150\n")]);
    assert_eq!(
        editor.workspace().document.scene.edited.bodies[1].shape.size().to_array(),
        [220.0, 150.0, 300.0]
    );

    editor.click("CVars");
    let [damage, spin] =
        ["Carry.Damage value", "Carry.BounceSpin value"].map(|label| editor.middle_of(label));
    editor.in_one_frame([click(damage), keys("21"), click(spin), keys("33\n")]);
    assert_eq!([editor.value("Damage"), editor.value("BounceSpin")], [21.0, 33.0]);
}

#[test]
fn what_follows_a_shortcut_goes_to_the_field_that_it_opens() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.in_one_frame([keys("nwas bad\n")]);
    assert_eq!(editor.workspace().notes()[0].text, "was bad");
    editor.in_one_frame([keys("`damage 3\n")]);
    assert_eq!((editor.value("Damage"), editor.workspace().playback.source()), (3.0, RunSource::Script));
}

#[test]
fn typing_in_an_open_list_searches_it_and_does_nothing_else() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.in_one_frame([click(editor.middle_of("Tick rate")), keys("wb3 ")]);
    let workspace = editor.workspace();
    assert!(workspace.document.variants.is_empty() && !workspace.playback.transport.is_playing);
    editor.key(Key::Escape);
    editor.in_one_frame([click(editor.middle_of("Choose a scene")), keys("stairs\n")]);
    let workspace = editor.workspace();
    assert_eq!(
        (&*workspace.document.scene.title(), workspace.playback.source()),
        ("carry-stairs", RunSource::Script)
    );
    assert!(!workspace.playback.transport.is_playing, "changing the scene leaves it paused");
}

#[test]
fn a_held_key_builds_up_no_backlog() {
    let mut editor = Driver::open(&["carry-wall"]);
    for _ in 0..30 {
        editor.0.input_mut().events.extend(stroke(Modifiers::NONE, Key::ArrowRight, "").into_iter().take(1));
        editor.0.step();
    }
    assert_eq!(editor.tick(), 30);
}

#[test]
fn a_double_click_is_one_though_each_frame_takes_a_second() {
    let mut editor = Driver::open_with(builder().with_step_dt(1.0), &["carry-wall"]);
    let pos = editor.get_by_label("Reorder Wobble").rect().center();
    editor.hover_at(pos);
    editor.settle();
    let button = eframe::egui::PointerButton::Primary;
    let modifiers = Modifiers::NONE;
    let clicks = [true, false, true, false].map(|pressed| eframe::egui::Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers,
    });
    assert!(editor.shows("Reorder Speed"));
    editor.0.input_mut().events.extend(clicks);
    editor.settle();
    assert!(editor.shows("Reorder Wobble") && !editor.shows("Reorder Speed"));
}
