//! A Godot game that is played with real keys in a real window, on a display of the test's own.

use super::display::{Display, launched};
use crate::editor::*;

const LEVEL: &str = r#"[gd_scene format=3]

[ext_resource type="Script" path="res://hero.gd" id="1"]

[node name="Level" type="Node2D"]

[node name="Hero" type="CharacterBody2D" parent="."]
script = ExtResource("1")
"#;
const HERO: &str = "extends CharacterBody2D
const HALF = 50.0
const RUN = 2 * HALF

func _physics_process(_delta):
	velocity.x = Input.get_action_strength('right') * RUN
	move_and_slide()
";

impl Workspace {
    #[track_caller]
    fn until_speed(&mut self, px_s: f64) {
        self.until(|own| own.playback.run().evaluate("last(speed_px_s)").map(f64::round) == Some(px_s));
    }

    /// Ends play by hand. The take must replay as it was played.
    #[track_caller]
    fn end_and_replay(&mut self) {
        self.apply(Command::Show(RunSource::Take));
        let played = self.playback.run().hash();
        self.notice = None;
        self.until(|own| own.said().contains("played") && !own.playback.awaits_results());
        assert_eq!(self.said(), "The take replays exactly as you played it");
        assert_eq!(self.playback.run().hash(), played);
    }
}

#[test]
#[ignore = "needs Godot 4, Xvfb, openbox and xdotool"]
fn a_take_with_a_drag_and_a_swap_replays_to_the_same_hash() {
    let display = Display::start();
    let (mut workspace, _project) = launched(&display, LEVEL, HERO);
    workspace.run(Command::Variant(VariantCommand::KeepShown));
    workspace.run(Command::Show(RunSource::Hand));
    workspace.until(|own| own.playback.source() == RunSource::Hand && own.playback.run().ticks > 10);
    display.keys("keydown d");
    workspace.until_speed(100.0);
    workspace.type_line("hero.HALF 130");
    workspace.until_speed(260.0);
    display.keys("key F8");
    workspace.until_speed(100.0);
    display.keys("keyup d");
    workspace.until_speed(0.0);
    workspace.end_and_replay();
    let replay = workspace.playback.run();
    assert_eq!(
        (replay.evaluate("max(speed_px_s)").map(f64::round), workspace.number("hero.HALF")),
        (Some(260.0), 130.0)
    );
}

#[test]
#[ignore = "needs Godot 4, Xvfb, openbox and xdotool"]
fn the_player_takes_over_at_a_moment_and_one_key_goes_back_there() {
    let display = Display::start();
    let (mut workspace, _project) = launched(&display, LEVEL, HERO);
    workspace.edit_take(TakeCommand::AddPress("right".into(), 0..120));
    workspace.edit_take(TakeCommand::SetMoment(Some([1.0, 2.0])));
    workspace.type_line("hero.HALF 200");
    let last_x = |own: &Workspace| own.playback.run().evaluate("last(x_px)").map(f64::round);
    assert_eq!(last_x(&workspace), Some(500.0));

    workspace.ask(HandCommand::PlayFromHere);
    workspace.until(|own| own.playback.run().ticks > 70 && last_x(own) == Some(100.0));
    display.keys("keydown d");
    workspace.until_speed(400.0);
    display.keys("keyup d key F7");
    workspace.until(|own| own.playback.run().ticks > 70 && last_x(own) == Some(100.0));
    display.keys("keydown d");
    workspace.until_speed(400.0);
    display.keys("keyup d");
    workspace.until_speed(0.0);
    workspace.end_and_replay();
}
