//! The pictures that a Godot game draws of its replay.

use super::display::{Display, launched};
use crate::editor::*;
use crate::job::UNTIL_DONE;

const LEVEL: &str = r#"[gd_scene format=3]

[ext_resource type="Script" path="res://hero.gd" id="1"]

[node name="Level" type="Node2D"]

[node name="Camera" type="Camera2D" parent="."]
position = Vector2(50, 20)
zoom = Vector2(2, 2)

[node name="Hero" type="CharacterBody2D" parent="."]
script = ExtResource("1")

[node name="Looks" type="Polygon2D" parent="Hero"]
color = Color(1, 0, 0, 1)
polygon = PackedVector2Array(-4, -4, 4, -4, 4, 4, -4, 4)
"#;
/// It goes 1 px a tick, and would fill the screen if it could. It sinks if its window changes size.
const HERO: &str = "extends CharacterBody2D
const STEP = 1.0

func _ready():
	DisplayServer.window_set_mode(DisplayServer.WINDOW_MODE_FULLSCREEN)
	get_viewport().size_changed.connect(func(): position.y += 5)

func _physics_process(_delta):
	position.x += STEP * Input.get_action_strength('right')
";

/// The middle of what is red in a side's picture at the playhead, in its pixels.
fn hero_in_picture(workspace: &Workspace, side: Side) -> [f64; 2] {
    let Frame::Current(jpeg) = workspace.pictures.frame(side, &workspace.playback) else {
        panic!("there is no picture")
    };
    let picture = image::load_from_memory(jpeg).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (320, 240));
    let red: Vec<_> = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel[0] > 170 && pixel[1] < 50)
        .map(|(x, y, _)| [x, y])
        .collect();
    [0, 1].map(|axis| {
        (red.iter().map(|place| f64::from(place[axis]) + 0.5).sum::<f64>() / red.len() as f64).round()
    })
}

#[test]
#[ignore = "needs Godot 4, Xvfb, openbox and xdotool"]
fn each_run_has_the_picture_of_its_own_tick_and_no_window_takes_the_keyboard() {
    let display = Display::start();
    let (mut workspace, _project) = launched(&display, LEVEL, HERO);
    workspace.edit_take(TakeCommand::AddPress("right".into(), 0..60));
    workspace.run(Command::Variant(VariantCommand::KeepShown));
    workspace.run(Command::Transport(TransportCommand::Seek(0.5)));
    workspace.pictures.wish = Some(PictureWish { variant: Some(0), chosen_sec: Some([0.4, 0.6]) });
    workspace.until(|own| {
        assert!(!display.xdotool("getactivewindow"));
        own.has_pictures_at_playhead()
    });
    // After tick 30 it has made 31 steps, and the camera doubles what is off its centre.
    let expected = |step_px: f64| [160.0 + 2.0 * (31.0 * step_px - 50.0), 120.0 - 2.0 * 20.0];
    assert_eq!(hero_in_picture(&workspace, Side::Current), expected(1.0));
    let on_screen = ["at(on_screen_x, 0.5) * 320", "at(on_screen_y, 0.5) * 240"];
    assert_eq!(on_screen.map(|text| workspace.playback.run().evaluate(text).unwrap().round()), expected(1.0));

    workspace.apply(Command::Console("hero.STEP 2".into()));
    workspace.catch_up(std::time::Duration::ZERO);
    assert!(matches!(workspace.pictures.frame(Side::Current, &workspace.playback), Frame::Stale(_)));
    assert!(!workspace.pictures.is_drawing());
    workspace.catch_up(UNTIL_DONE);
    let heroes = [Side::Current, Side::Variant(0)].map(|side| hero_in_picture(&workspace, side));
    assert_eq!(heroes, [expected(2.0), expected(1.0)]);
}

#[test]
#[ignore = "needs Godot 4, Xvfb, openbox and xdotool"]
fn a_game_that_plays_differently_with_a_window_keeps_no_picture_from_then_on() {
    let display = Display::start();
    let hero =
        format!("{HERO}\tif position.x > 30.5 and DisplayServer.get_name() != 'headless': position.y = 9\n");
    let (mut workspace, _project) = launched(&display, LEVEL, &hero);
    workspace.edit_take(TakeCommand::AddPress("right".into(), 0..60));
    workspace.pictures.wish = Some(PictureWish { variant: None, chosen_sec: None });
    workspace.run(Command::Transport(TransportCommand::Seek(29.0 / 60.0)));
    assert_eq!(hero_in_picture(&workspace, Side::Current), [120.0, 80.0]);
    workspace.run(Command::Transport(TransportCommand::Step(1)));
    let frame = workspace.pictures.frame(Side::Current, &workspace.playback);
    assert!(matches!(frame, Frame::Missing("with a window the game plays differently, from 0.50 s on")));
}
