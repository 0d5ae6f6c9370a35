use super::*;
use crate::editor::RunSource;
use crate::gui::action::Action;

impl Driver {
    pub(super) fn hold(&mut self, key: Key, frames: usize) {
        self.key_down(key);
        self.0.run_steps(frames);
        self.key_up(key);
        self.settle();
    }

    fn input(&self) -> RunSource {
        self.workspace().playback.source()
    }
}

#[test]
fn a_walking_key_takes_over_and_escape_keeps_the_take() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.hold(Key::S, 40);
    assert_eq!(editor.input(), RunSource::Hand);
    assert!(editor.metric("end_y_cm") < -100.0, "toward the camera");
    editor.key(Key::Escape);
    assert_eq!(editor.input(), RunSource::Take);
    assert!(editor.metric("end_y_cm") < -100.0);
}

#[test]
fn shortcuts_and_typing_never_walk() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.key(Key::Num3);
    // Ctrl is let go before S is.
    editor.key_down_modifiers(Modifiers::COMMAND, Key::S);
    editor.settle();
    editor.key(Key::Escape);
    editor.key(Key::Num3);
    editor.0.run_steps(20);
    editor.key_up(Key::S);
    editor.click("Search CVars");
    editor.hold(Key::W, 20);
    assert!(editor.tick() > 40);
    assert_eq!([editor.metric("end_x_cm"), editor.metric("end_y_cm")], [0.0; 2]);
}

#[test]
fn losing_focus_pauses_and_releases_the_keys() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.key_down(Key::S);
    editor.0.run_steps(20);
    editor.0.input_mut().focused = false;
    editor.settle();
    let tick = editor.tick();
    editor.0.run_steps(20);
    assert_eq!(editor.tick(), tick);
    editor.0.input_mut().focused = true;
    editor.key(Key::Space);
    editor.0.run_steps(20);
    assert_eq!(editor.workspace().playback.run().series("speed_cm_s").last(), Some(&0.0));
}

#[test]
fn paused_and_untouched_it_asks_for_no_repaint() {
    let mut editor = Driver::open(&[]);
    editor.click("Console line");
    editor.remove_cursor();
    editor.0.run_steps(120);
    let delay =
        |editor: &Driver| editor.output().viewport_output.values().map(|output| output.repaint_delay).min();
    assert_eq!(delay(&editor), Some(std::time::Duration::MAX));
    editor.click("Play or pause");
    editor.0.run_steps(120);
    assert_eq!(delay(&editor), Some(std::time::Duration::ZERO));
}

#[test]
fn no_two_commands_share_a_shortcut_and_help_lists_each() {
    let mut editor = Driver::open(&[]);
    editor.key(Key::F1);
    for action in Action::all().filter(|action| action.shortcut().is_some()) {
        assert_eq!(
            Action::all().filter(|other| other.shortcut() == action.shortcut()).count(),
            1,
            "{action:?}"
        );
        assert!(editor.shows(&format!("{}: {}", action.keys(&editor.ctx), action.label())), "{action:?}");
    }
}

#[test]
fn the_camera_and_a_dialog_answer_to_keys() {
    let mut editor = Driver::open(&["carry-wall"]);
    let before = editor.state().panels.viewport.camera;
    editor.press(Modifiers::ALT, Key::ArrowUp);
    editor.key(Key::Z);
    let after = editor.state().panels.viewport.camera;
    assert!(
        after.pitch_deg > before.pitch_deg && after.distance_cm < before.distance_cm && editor.tick() == 0
    );

    editor.enter("Carry.WallBounce value", "0.5");
    editor.press(Modifiers::COMMAND, Key::N);
    editor.key(Key::Enter);
    assert!(editor.shows("Save the preset as"), "Enter presses the button that loses nothing");
}

#[test]
fn the_key_in_the_place_of_w_walks_though_its_letter_is_a_shortcut() {
    let mut editor = Driver::open(&["carry-wall"]);
    let key = Key::Z;
    let physical_key = Some(Key::W);
    let modifiers = Modifiers::NONE;
    editor.event(eframe::egui::Event::Key { key, physical_key, pressed: true, repeat: false, modifiers });
    editor.settle();
    assert_eq!(editor.workspace().playback.source(), RunSource::Hand);
}

#[test]
fn the_keyboard_goes_to_what_was_asked_for_and_is_never_trapped() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.press(Modifiers::COMMAND, Key::K);
    editor.type_text("BounceSpin");
    for key in [Key::Enter, Key::ArrowRight] {
        editor.key(key);
    }
    assert!(editor.value("BounceSpin") > 12.0 && editor.tick() == 0);

    editor.key(Key::Escape);
    editor.press(Modifiers::COMMAND, Key::Num7);
    editor.key(Key::Tab);
    assert!(editor.get_by_label("Events").is_focused());
    for key in [Key::Backtick, Key::Tab] {
        editor.key(key);
    }
    assert!(!editor.get_by_label("Console line").is_focused());
}
