//! A display of a test's own, and a project that is launched on it.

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

/// An X server with a window manager.
pub struct Display {
    pub name: String,
    processes: [Child; 2],
}

impl Display {
    pub fn start() -> Self {
        let mut server = std::process::Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", "640x480x24"]).stdout(Stdio::piped());
        let mut server = server.stderr(Stdio::null()).spawn().unwrap();
        let name =
            format!(":{}", BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut manager = std::process::Command::new("openbox");
        let manager = manager.env("DISPLAY", &name).stderr(Stdio::null()).spawn().unwrap();
        Self { name, processes: [manager, server] }
    }

    pub fn xdotool(&self, line: &str) -> bool {
        let output =
            std::process::Command::new("xdotool").env("DISPLAY", &self.name).args(line.split(' ')).output();
        output.unwrap().status.success()
    }

    /// Presses keys once a window has the keyboard.
    pub fn keys(&self, line: &str) {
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

pub fn launched(display: &Display, level: &str, hero: &str) -> (Workspace, TempDir) {
    let project = tempfile::tempdir().unwrap();
    let launcher =
        format!("#!/bin/sh\nDISPLAY={} exec \"$GODOT\" --audio-driver Dummy \"$@\"\n", display.name);
    for (name, text) in
        [("project.godot", SETTINGS), ("level.tscn", level), ("hero.gd", hero), ("launcher", &launcher)]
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
