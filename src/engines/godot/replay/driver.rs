//! What a Godot is started with, and what it is sent for a run.

use super::apart::Sandboxes;
use super::decoder::RecordDecoder;
use super::version::check_version;
use crate::cvar::Values;
use crate::engines::godot::GodotProject;
use crate::engines::project::DriverContext;
use crate::game::CommandLine;
use crate::game::driver::{Decoder, Driver, Invocation, Mode, Request};
use crate::game::launch::GameLog;
use crate::job::Progress;
use crate::link::protocol::{ControlChange, json_of};
use crate::record::Detail;
use crate::run::RunError;
use crate::scene::UserFiles;
use crate::text::{excerpt, unknown};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The longest line of records, which may hold a whole level.
const MAX_LINE_BYTES: usize = 128 << 20;

macro_rules! scripts {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("driver/", $name)))),*] };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "driver.gd",
    "controls.gd",
    "loading.gd",
    "observer.gd",
    "pacer.gd",
    "space.gd",
    "space_2d.gd",
    "space_3d.gd",
    "wire.gd"
];
const MOUSE_SCRIPT: (&str, &str) = ("res://feelbench_mouse_mode.gd", include_str!("driver/mouse.gd"));

/// Each kind of device control, and the words by which a script reads one with no action between.
const DEVICES: [(&str, &[&str]); 4] = [
    ("key", &["key_pressed", "InputEventKey", "keycode"]),
    ("mouse", &["InputEventMouseMotion"]),
    ("mouse_button", &["InputEventMouseButton", "is_mouse_button_pressed"]),
    ("pad_button", &["InputEventJoypadButton", "is_joy_button_pressed"]),
];

/// Whether a control belongs to a device, such as a key, and is not an input action.
pub(super) fn is_device_control(name: &str) -> bool {
    let is_motion = matches!(name.trim_start_matches("screen_"), "mouse_x" | "mouse_y");
    is_motion
        || name
            .split_once(':')
            .is_some_and(|(kind, _)| ["key", "mouse_button", "pad_button", "pad_axis"].contains(&kind))
}

/// Reads a script's error from a line of Godot's output. The next line has its place.
pub(super) fn script_error(line: &str, next_line: &str) -> Option<String> {
    let (_, cause) = line.split_once("SCRIPT ERROR: ")?;
    let place = next_line.strip_prefix("at: ").and_then(|rest| rest.split_once(" (")?.1.strip_suffix(')'));
    Some(place.map_or(cause.into(), |place| format!("{place}: {cause}")))
}

/// What the driver's scripts need to know of a project.
fn setup(project: &GodotProject, scene: &str) -> Json {
    let read_devices = DEVICES.iter().filter(|(_, words)| project.mentions(words));
    json!({
        "scene": scene,
        "player": project.player.as_deref().or(project.options.player.as_deref()).unwrap_or_default(),
        "player_script": project.player_script.as_deref().unwrap_or_default(),
        "may_guess": project.options.player.is_none(),
        "signals": project.options.signals,
        "actions": project.actions(),
        "devices": read_devices.map(|(kind, _)| kind).collect::<Vec<_>>(),
    })
}

fn write_scripts(folder: &Path, setup: &Json) -> io::Result<()> {
    for (name, text) in SCRIPTS.iter().chain(&[("setup.json", &*setup.to_string())]) {
        let _delay = crate::cleanup::delay_exit();
        std::fs::write(folder.join(name), text)?;
    }
    Ok(())
}

/// Starts Godot on copies of one project.
pub(in crate::engines::godot) struct GodotDriver {
    project: Arc<GodotProject>,
    /// The program, as the user has agreed to it.
    words: Vec<String>,
    log: Arc<GameLog>,
    sandboxes: Arc<Sandboxes>,
    /// The path of the script that is Godot's main loop.
    main_script: PathBuf,
}

impl GodotDriver {
    /// Checks Godot, takes a snapshot of the project, and writes the driver's scripts.
    pub fn prepare(project: Arc<GodotProject>, context: DriverContext) -> Result<Self, RunError> {
        let DriverContext { command, timeouts, log, progress } = context;
        let no_scene = |cause| RunError::Failed(format!("{cause}. {}", project.advice_on_scenes()));
        let scene = project.scene.as_ref().map_err(no_scene)?;
        let version = check_version(command, project.has_csharp, timeouts.start, progress)?;
        let sandboxes = Arc::new(Sandboxes::new(&project, &command.words[0], &version, log, progress)?);
        if let Some(node) = project.nodes.iter().find(|node| node.class.starts_with("VisibleOnScreen")) {
            log.warn(format!(
                "{} never comes on screen in a replay, which draws nothing, so what waits for it stays as it is",
                excerpt(&node.path)
            ));
        }
        let folder = sandboxes.scratch.path();
        let unwritten =
            |error| RunError::Failed(format!("cannot write the scripts that drive Godot: {error}"));
        write_scripts(folder, &setup(&project, scene)).map_err(unwritten)?;
        let main_script = folder.join("driver.gd");
        Ok(Self { project, words: command.words.clone(), log: log.clone(), sandboxes, main_script })
    }

    /// Refuses input that names an action which the game does not have.
    fn check_input(&self, input: &[ControlChange]) -> Result<(), RunError> {
        let actions = self.project.actions();
        let names: BTreeSet<_> = input.iter().flat_map(|change| change.controls.keys()).collect();
        // A script may add an action as the game starts.
        let is_known = |name: &str| {
            actions.contains(name)
                || is_device_control(name)
                || name.starts_with("ui_")
                || self.project.mentions(&["add_action"]) && self.project.mentions(&[name])
        };
        let Some(name) = names.into_iter().find(|name| !is_known(name)) else { return Ok(()) };
        let listed: Vec<_> = actions.iter().take(24).copied().collect();
        let cause = unknown("input action", name, actions.iter().copied());
        Err(RunError::Failed(format!("{cause} (the project has: {})", listed.join(", "))))
    }
}

impl Driver for GodotDriver {
    fn prepare_process(&self, mode: Mode, hz: u32, progress: &Progress) -> Result<Invocation, RunError> {
        let sandbox = self.sandboxes.take(progress)?;
        if mode != Mode::Replay {
            sandbox.lend_shaders();
        }
        // The scripts keep a window to the clock themselves.
        let display = if mode == Mode::Replay { "--headless" } else { "--disable-vsync" };
        let script = self.main_script.to_string_lossy();
        let arguments = [display, "--no-header", "--fixed-fps", &hz.to_string(), "--script", &script];
        let words = [&self.words[..], &arguments.map(String::from)].concat();
        Ok(Invocation {
            command: CommandLine { words, folder: sandbox.project_folder() },
            variables: sandbox.variables().into(),
            fixed_hz: Some(hz),
            max_line_bytes: MAX_LINE_BYTES,
            sandbox: Box::new(sandbox),
        })
    }

    /// Adds the values to a request, as changed files. Godot has read the project's settings before those are
    /// written, so a setting is sent to the driver's scripts instead.
    fn complete_request(&self, request: &mut Request, values: &Values) -> Result<(), RunError> {
        self.check_input(&request.message.input)?;
        let mut changes = self.project.changes(values).map_err(RunError::Failed)?;
        let settings: serde_json::Map<_, _> = changes
            .extract_if(.., |(tunable, _)| tunable.setting.is_some())
            .filter_map(|(tunable, value)| Some((tunable.setting.clone()?, json_of(&value))))
            .collect();
        let (mouse_path, mouse_text) = MOUSE_SCRIPT;
        let needs_mouse = request.mode != Mode::Hand && self.project.mentions(&["mouse_mode"]);
        let mouse_stand_in = needs_mouse.then(|| format!("preload(\"{mouse_path}\")"));
        request.files = self.project.changed_files(&changes, mouse_stand_in.as_deref());
        if needs_mouse {
            request.files.insert(mouse_path.into(), mouse_text.into());
        }
        request.message.driver = Some(json!({
            "changed_files": request.files.keys().collect::<Vec<_>>(),
            "settings": settings,
            "is_drawn": request.detail == Detail::Full,
        }));
        Ok(())
    }

    fn decoder(&self, request: &Request) -> Box<dyn Decoder> {
        Box::new(RecordDecoder::new(self.project.clone(), &request.message, self.log.clone()))
    }

    fn script_error(&self, line: &str, next_line: &str) -> Option<String> {
        script_error(line, next_line)
    }

    fn user_files_read(&self) -> io::Result<Option<UserFiles>> {
        self.sandboxes.user_files_read().map(Some)
    }
}
