//! A Godot game that is played with real keys in a real window, on a display of the test's own.

use crate::editor::*;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use tempfile::TempDir;

const SETTINGS: &str = r#"config_version=5

[application]

run/main_scene="res://level.tscn"

[display]

window/size/viewport_width=320
window/size/viewport_height=240

[input]

right={"deadzone": 0.5, "events": [Object(InputEventKey,"device":-1,"physical_keycode":68)]}

[rendering]

renderer/rendering_method="gl_compatibility"
"#;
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

/// An X server with a window manager.
struct Display {
    name: String,
    processes: [Child; 2],
}

impl Display {
    fn start() -> Self {
        let mut server = std::process::Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", "640x480x24"]).stdout(Stdio::piped());
        let mut server = server.stderr(Stdio::null()).spawn().unwrap();
        let name =
            format!(":{}", BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut manager = std::process::Command::new("openbox");
        let manager = manager.env("DISPLAY", &name).stderr(Stdio::null()).spawn().unwrap();
        Self { name, processes: [manager, server] }
    }

    fn xdotool(&self, line: &str) -> bool {
        let output =
            std::process::Command::new("xdotool").env("DISPLAY", &self.name).args(line.split(' ')).output();
        output.unwrap().status.success()
    }

    /// Presses keys once a window has the keyboard.
    fn keys(&self, line: &str) {
        crate::link::tests::until(|| self.xdotool("getactivewindow"));
        assert!(self.xdotool(line));
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        for process in &mut self.processes {
            // Unlike a kill, this lets the server remove its socket.
            _ = std::process::Command::new("kill").arg(process.id().to_string()).status();
            _ = process.wait();
        }
    }
}

fn launched(display: &Display) -> (Workspace, TempDir) {
    let project = tempfile::tempdir().unwrap();
    let launcher =
        format!("#!/bin/sh\nDISPLAY={} exec \"$GODOT\" --audio-driver Dummy \"$@\"\n", display.name);
    for (name, text) in
        [("project.godot", SETTINGS), ("level.tscn", LEVEL), ("hero.gd", HERO), ("launcher", &launcher)]
    {
        fs::write(project.path().join(name), text).unwrap();
    }
    let program = project.path().join("launcher");
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Open(Place::file(project.path())));
    workspace.run(Command::AskPath(PathPurpose::Program(&crate::engines::godot::PROGRAM)));
    workspace.run(Command::Answer(Answer::Path(program)));
    workspace.run(Command::Answer(Answer::Yes));
    (workspace, project)
}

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
    let (mut workspace, _project) = launched(&display);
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
    let (mut workspace, _project) = launched(&display);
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
