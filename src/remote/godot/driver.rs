//! What a Godot is started with, and what it is sent for a run.

use super::apart::Sandboxes;
use super::program;
use super::shapes::MeshCache;
use crate::cvar::Values;
use crate::engines::godot::Project;
use crate::job::Progress;
use crate::link::protocol::{ControlChange, json_of};
use crate::record::Detail;
use crate::remote::launched::{GameLog, Mode};
use crate::run::RunError;
use crate::scene::{GameCommandLine, Launch};
use crate::text::{excerpt, unknown};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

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

/// Whether a control is a device's own, and no action.
pub(super) fn is_device_control(name: &str) -> bool {
    let is_motion = matches!(name.trim_start_matches("screen_"), "mouse_x" | "mouse_y");
    is_motion
        || name
            .split_once(':')
            .is_some_and(|(kind, _)| ["key", "mouse_button", "pad_button", "pad_axis"].contains(&kind))
}

/// A project that is ready to be launched.
#[derive(Debug)]
pub(crate) struct Driver {
    pub project: Arc<Project>,
    pub(super) meshes: MeshCache,
    pub(in crate::remote) sandboxes: Arc<Sandboxes>,
    /// The path of the script that is Godot's main loop.
    main_script: PathBuf,
}

impl Driver {
    /// Checks Godot, takes a snapshot of the project, and writes the driver's scripts.
    pub fn prepare(
        project: Arc<Project>,
        launch: &Launch,
        log: &Arc<GameLog>,
        progress: &Progress,
    ) -> Result<Self, RunError> {
        let spec = &project.spec;
        let scene = project
            .scene
            .clone()
            .map_err(|cause| RunError::Failed(format!("{cause}. {}", project.advice_on_scenes())))?;
        let timeout = Duration::from_secs_f64(launch.start_timeout_sec);
        let version = program::check_version(&launch.command, project.has_csharp, timeout, progress)?;
        let sandboxes =
            Arc::new(Sandboxes::new(&project, (&launch.command.words[0], &version), log, progress)?);
        if let Some(node) = project.nodes.iter().find(|node| node.class.starts_with("VisibleOnScreen")) {
            log.warn(format!("{} never comes on screen in a replay, which draws nothing, so what waits for it stays as it is", excerpt(&node.path)));
        }
        let devices: Vec<_> =
            DEVICES.iter().filter(|(_, words)| project.mentions(words)).map(|(kind, _)| kind).collect();
        let setup = json!({
            "scene": scene, "player": project.player.as_ref().or(spec.player.as_ref()).map_or("", |path| path),
            "player_script": project.player_script.as_deref().unwrap_or_default(), "may_guess": spec.player.is_none(), "signals": spec.signals, "actions": project.actions(), "devices": devices,
        });
        let (folder, setup) = (sandboxes.scratch.path(), setup.to_string());
        let write = |(name, text): &(&str, &str)| {
            let _delay = crate::cleanup::delay_exit();
            std::fs::write(folder.join(name), text)
        };
        SCRIPTS.iter().chain(&[("setup.json", &*setup)]).try_for_each(write).map_err(|error| {
            RunError::Failed(format!("cannot write the scripts that drive Godot: {error}"))
        })?;
        let main_script = folder.join("driver.gd");
        Ok(Self { project, meshes: MeshCache::default(), sandboxes, main_script })
    }

    /// The whole command that starts a process at a tick rate, in a copy of the project.
    pub(in crate::remote) fn command(
        &self,
        agreed: &GameCommandLine,
        mode: Mode,
        hz: u32,
        copy: PathBuf,
    ) -> GameCommandLine {
        // The driver keeps a window to the clock itself.
        let display = if mode == Mode::Replay { "--headless" } else { "--disable-vsync" };
        let script = self.main_script.to_string_lossy();
        let more =
            [display, "--no-header", "--fixed-fps", &hz.to_string(), "--script", &script].map(String::from);
        GameCommandLine { words: [&agreed.words[..], &more].concat(), folder: copy }
    }

    /// What puts `values` in force: the new text of some files, and what the driver is told.
    pub(in crate::remote) fn changes(
        &self,
        values: &Values,
        mode: Mode,
        detail: Detail,
    ) -> Result<(BTreeMap<String, String>, Json), RunError> {
        let mut changes = self.project.changes(values).map_err(RunError::Failed)?;
        let settings: serde_json::Map<_, _> = changes
            .extract_if(.., |(own, _)| own.setting.is_some())
            .filter_map(|(own, value)| Some((own.setting.clone()?, json_of(&value))))
            .collect();
        let stand_in = (mode != Mode::Play && self.project.mentions(&["mouse_mode"]))
            .then(|| format!("preload(\"{}\")", MOUSE_SCRIPT.0));
        let mut files = self.project.changed_files(&changes, stand_in.as_deref());
        files.extend(stand_in.map(|_| (MOUSE_SCRIPT.0.into(), MOUSE_SCRIPT.1.into())));
        let paths: Vec<_> = files.keys().collect();
        let told = json!({"changed_files": paths, "settings": settings, "is_drawn": detail == Detail::Full});
        Ok((files, told))
    }

    /// Refuses input that names an action which the game does not have.
    pub(in crate::remote) fn check_input(&self, input: &[ControlChange]) -> Result<(), RunError> {
        let (actions, names) =
            (self.project.actions(), input.iter().flat_map(|change| change.controls.keys()));
        let names: std::collections::BTreeSet<_> = names.map(String::as_str).collect();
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
