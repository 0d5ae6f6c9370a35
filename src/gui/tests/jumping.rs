use super::*;
use crate::editor::RunSource;
use crate::gui::gamepad::{Axis, Button, PadEvent};

impl Driver {
    fn pad(&mut self, event: PadEvent, frames: usize) {
        self.state().gamepad.send(event);
        self.0.run_steps(frames);
    }

    fn with_pad(scene: &str) -> Self {
        let mut editor = Self::open(&[scene]);
        editor.pad(PadEvent::Connected, 2);
        editor
    }

    fn latest(&self, signal: &str) -> f64 {
        *self.workspace().playback.run().series(signal).last().unwrap()
    }

    /// Ends play by hand. The take must replay as it was played.
    fn replay_take(&mut self) {
        self.0
            .state_mut()
            .workspace
            .apply(crate::editor::Command::Transport(crate::editor::TransportCommand::Pause));
        let played = self.workspace().playback.run().hash();
        self.key(Key::Num2);
        assert_eq!(
            (self.workspace().playback.source(), self.workspace().playback.run().hash()),
            (RunSource::Take, played)
        );
    }
}

#[test]
fn the_apex_follows_the_pointer_and_one_undo_takes_back_all_that_it_set() {
    let mut editor = Driver::open(&["jump-arc"]);
    editor.seek(1.4);
    assert!(
        editor.shows("held: 120 cm high at 0.40 s")
            && editor.shows("286 cm in 0.72 s")
            && editor.shows("tapped: 48 cm")
    );
    editor.key(Key::F);
    let target = editor.get_by_label("Apex handle").rect().center() + vec2(-30.0, -40.0);
    editor.drag_by("Apex handle", [-30.0, -40.0]);
    assert!(editor.get_by_label("Apex handle").rect().center().distance(target) < 4.0);
    assert!(editor.metric("apex_cm") > 150.0 && editor.value("FallGravity") < 1.6);
    assert!((editor.metric("jump_distance_cm") - 286.5).abs() < 1.0);
    editor.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(
        ["Platformer.JumpHeight", "TimeToApex", "FallGravity"].map(|name| editor.value(name)),
        [120.0, 0.4, 1.6]
    );
}

#[test]
fn dragging_the_landing_clears_the_gap() {
    let mut editor = Driver::open(&["jump-gap"]);
    editor.seek(1.4);
    assert_eq!(editor.metric("falls"), 1.0);
    editor.drag_by("Landing handle", [30.0, 9.0]);
    assert_eq!([editor.metric("falls"), editor.metric("apex_cm")], [0.0, 120.0]);
}

#[test]
fn space_plays_until_the_user_takes_over_and_then_jumps() {
    let mut editor = Driver::open(&["jump-course"]);
    editor.key(Key::Space);
    assert_eq!(editor.workspace().playback.source(), RunSource::Script);
    editor.hold(Key::A, 3);
    editor.hold(Key::Space, 50);
    editor.hold(Key::Space, 2);
    assert!(editor.workspace().playback.transport.is_playing);
    assert_eq!([editor.metric("apex_cm"), editor.metric("jumps")], [120.0, 2.0]);
    editor.replay_take();
}

#[test]
fn through_the_follow_camera_forward_is_where_it_looks() {
    let mut editor = Driver::open(&["jump-arc"]);
    editor.key(Key::C);
    editor.hold(Key::Q, 36);
    editor.hold(Key::W, 30);
    assert!((editor.latest("heading_deg") - 90.0).abs() < 1.0, "{}", editor.latest("heading_deg"));
    editor.replay_take();
}

#[test]
fn a_curves_keys_are_added_dragged_removed_and_undone() {
    let mut editor = Driver::open(&["jump-arc"]);
    let keys = |editor: &Driver| editor.workspace().values.curve("StickResponse").unwrap().keys().to_vec();
    editor.seek(1.0);
    editor.click("Platformer.StickResponse");
    assert!(editor.shows("stick 1 gives 1"));
    let middle = editor.get_by_label("Curve").rect().center();
    editor.hover_at(middle);
    editor.0.run_steps(40);
    for _ in 0..2 {
        editor.drag_at(middle);
        editor.drop_at(middle);
    }
    editor.settle();
    assert_eq!(keys(&editor), [[0.0, 0.0], [0.5, 0.5], [1.0, 1.0]]);
    editor.drag_by("Key 3", [0.0, middle.y - editor.get_by_label("Key 3").rect().center().y]);
    assert_eq!((keys(&editor)[2], editor.metric("jump_distance_cm").round()), ([1.0, 0.5], 143.0));
    editor.drag_by("Key 2", [900.0, 0.0]);
    assert!(keys(&editor)[1][0] < 1.0, "a key does not pass its neighbour");
    editor.get_by_label("Key 2").click_secondary();
    editor.settle();
    assert_eq!(keys(&editor).len(), 2);
    editor.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(keys(&editor).len(), 3);
}

#[test]
fn a_half_stick_walks_at_half_speed_and_its_tremble_adds_nothing_to_the_take() {
    let mut editor = Driver::with_pad("jump-arc");
    editor.pad(PadEvent::Axis(Axis::LeftX, 0.1), 2);
    assert!(editor.shows("Left stick at 0.10") && editor.workspace().playback.source() == RunSource::Script);
    editor.pad(PadEvent::Axis(Axis::LeftX, 0.5), 1);
    for n in 0..90 {
        editor.pad(PadEvent::Axis(Axis::LeftX, 0.5 + 0.02 * f64::from(n).sin()), 1);
    }
    assert_eq!(editor.latest("speed_cm_s"), 200.0);
    editor.pad(PadEvent::Button(Button::South, true), 50);
    assert_eq!(editor.metric("apex_cm"), 120.0);
    editor.pad(PadEvent::Disconnected, 20);
    assert!(editor.latest("speed_cm_s") == 0.0 && !editor.shows("Left stick"));
    editor.replay_take();
    assert!(editor.workspace().playback.plan().unwrap().scene.input.len() <= 4);
}

#[test]
fn the_car_is_steered_and_driven_by_degrees() {
    let mut editor = Driver::with_pad("drive-lap");
    editor.pad(PadEvent::Axis(Axis::RightTrigger, 0.66), 3);
    editor.pad(PadEvent::Axis(Axis::LeftX, 0.575), 3);
    let intent = editor.workspace().playback.intent();
    assert_eq!([intent.throttle, intent.brake, intent.steer], [0.6, 0.0, -0.5]);
    editor.pad(PadEvent::Button(Button::Start, true), 3);
    assert_eq!(editor.workspace().playback.source(), RunSource::Take);
}

#[test]
fn every_control_of_every_scene_is_on_the_gamepad() {
    use Button::*;
    for scene in ["carry-room", "drive-lap", "parkour-yard", "build-camp", "arena", "jump-course"] {
        let mut editor = Driver::with_pad(scene);
        for button in [South, East, West, North, LeftShoulder, RightShoulder, Select] {
            for is_down in [true, false] {
                editor.pad(PadEvent::Button(button, is_down), 3);
            }
        }
        for axis in [Axis::LeftX, Axis::LeftY, Axis::RightX, Axis::LeftTrigger, Axis::RightTrigger] {
            editor.pad(PadEvent::Axis(axis, 0.7), 3);
        }
        let playback = &editor.workspace().playback;
        let pad_input = editor.workspace().playback.run().conditions.input.clone();
        let keys: Vec<_> =
            playback.controls().iter().flat_map(|control| crate::gui::bindings::keys(*control)).collect();
        let mut typist = Driver::open(&[scene]);
        for key in keys {
            typist.hold(*key, 3);
        }
        assert!(
            typist.workspace().playback.run().conditions.input.keys().eq(pad_input.keys()),
            "{scene}: {:?}",
            pad_input.keys()
        );
    }
}

#[test]
fn a_worn_gamepad_on_the_desk_leaves_the_keyboard_alone() {
    let mut editor = Driver::with_pad("jump-arc");
    editor.pad(PadEvent::Axis(Axis::LeftY, 0.12), 2);
    editor.hold(Key::D, 20);
    editor.0.run_steps(20);
    assert_eq!([editor.latest("speed_cm_s"), editor.latest("y_cm")], [0.0; 2]);
}

#[test]
fn the_arc_has_the_values_of_its_moment_and_by_hand_those_of_the_panel() {
    let mut editor = Driver::open(&["jump-arc"]);
    editor.hold(Key::J, 60);
    editor
        .0
        .state_mut()
        .workspace
        .apply(crate::editor::Command::Transport(crate::editor::TransportCommand::Pause));
    editor.enter("Platformer.JumpHeight value", "250");
    assert!(editor.shows("held: 250 cm"));
    editor.hold(Key::J, 60);
    editor.seek(0.3);
    assert!(editor.shows("held: 120 cm"));
}
