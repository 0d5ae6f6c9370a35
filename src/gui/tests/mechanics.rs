use super::*;
use crate::mechanics::ActorSpec;

#[test]
fn losing_focus_adds_no_stuck_time() {
    let mut editor = Driver::open(&["drive-stuck"]);
    editor.0.state_mut().seek(5.0);
    editor.key_down(Key::W);
    editor.0.run_steps(10);
    let stuck_sec =
        |editor: &Driver| *editor.workspace().playback.run().series("watched_sec").last().unwrap();
    let before_sec = stuck_sec(&editor);
    editor.0.input_mut().focused = false;
    editor.0.step();
    editor.0.input_mut().focused = true;
    editor.0.input_mut().time = Some(1000.0);
    editor.key_down(Key::W);
    editor.0.step();
    assert!(before_sec > 0.5 && stuck_sec(&editor) == before_sec, "{before_sec} then {}", stuck_sec(&editor));
}

#[test]
fn a_piece_is_placed_where_the_mouse_clicks() {
    let mut editor = Driver::open(&["build-camp"]);
    editor.key(Key::H);
    let at = editor.get_by_label("Viewport").rect().center() + vec2(60.0, -20.0);
    editor.hover_at(at);
    editor.settle();
    editor.drag_at(at);
    editor.release(at);
    assert_eq!([editor.metric("attempts"), editor.metric("placed")], [1.0; 2]);
}

#[test]
fn the_keyboard_aims_ahead_of_the_builder() {
    let mut editor = Driver::open(&["build-camp"]);
    editor.hold(Key::V, 3);
    let playback = &editor.workspace().playback;
    let aim = playback.intent().aim.unwrap();
    let actor = playback.run().actor(0).unwrap();
    assert!((actor.centre.truncate().as_dvec2().distance(aim.into()) - 200.0).abs() < 1.0);
}

#[test]
fn any_actor_can_be_put_in_a_scene_and_played() {
    let mut editor = Driver::open(&["carry-wall"]);
    editor.click("Viewport");
    for actor in ActorSpec::all().iter().rev() {
        editor.click("Kind of actor");
        editor.click(actor.name());
        editor.hold(Key::D, 10);
        editor.key(Key::Num1);
        assert_eq!(editor.workspace().playback.plan().unwrap().scene.actor, *actor);
    }
}
