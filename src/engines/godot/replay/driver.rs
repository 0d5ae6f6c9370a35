//! What a Godot is started with, and what it is sent for a run.

use super::apart::Sandboxes;
use super::decoder::RecordDecoder;
use super::played::PlayedFiles;
use super::scripts::{MAIN_SCRIPT, driver_files};
use super::version::check_version;
use super::watched::watched_values;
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
use crate::text::unknown;
use serde_json::json;
use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

/// The longest line of records, which may hold a whole level.
const MAX_LINE_BYTES: usize = 128 << 20;

/// Whether a control belongs to a device, such as a key, and is not an input action.
pub(super) fn is_device_control(name: &str) -> bool {
    const AMOUNTS: [&str; 6] =
        ["mouse_x", "mouse_y", "pointer_x", "pointer_y", "window_width", "window_height"];
    AMOUNTS.contains(&name.trim_start_matches("screen_"))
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

/// Starts Godot on copies of one project.
pub(in crate::engines::godot) struct GodotDriver {
    project: Arc<GodotProject>,
    /// The program, as the user has agreed to it.
    words: Vec<String>,
    log: Arc<GameLog>,
    sandboxes: Arc<Sandboxes>,
    files: PlayedFiles,
}

impl GodotDriver {
    /// Checks Godot, and takes a snapshot of the project with the driver's scripts in it.
    pub fn prepare(project: Arc<GodotProject>, context: DriverContext) -> Result<Self, RunError> {
        let DriverContext { command, timeouts, log, progress } = context;
        let no_scene = |cause| RunError::Failed(format!("{cause}. {}", project.advice_on_scenes()));
        let scene = project.scene.as_ref().map_err(no_scene)?;
        let version = check_version(command, project.has_csharp, timeouts.start, progress)?;
        let files =
            PlayedFiles::new(project.clone(), driver_files(&project, scene).map_err(RunError::Failed)?);
        let sandboxes = Arc::new(Sandboxes::new(&files, &command.words[0], &version, log, progress)?);
        Ok(Self { project, words: command.words.clone(), log: log.clone(), sandboxes, files })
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
    fn prepare_process(&self, mode: Mode, fps: u32, progress: &Progress) -> Result<Invocation, RunError> {
        let sandbox = self.sandboxes.take(progress)?;
        if mode != Mode::Replay {
            sandbox.lend_shaders();
        }
        // The scripts keep a window to the clock themselves.
        let display = if mode == Mode::Replay { "--headless" } else { "--disable-vsync" };
        let arguments = [display, "--no-header", "--fixed-fps", &fps.to_string(), "--script", MAIN_SCRIPT];
        let words = [&self.words[..], &arguments.map(String::from)].concat();
        Ok(Invocation {
            command: CommandLine { words, folder: sandbox.project_folder() },
            variables: sandbox.variables().into(),
            fixed_fps: Some(fps),
            max_line_bytes: MAX_LINE_BYTES,
            sandbox: Box::new(sandbox),
        })
    }

    /// Adds the values to a request, as changed files. Godot has read the project's settings before those are
    /// written, so a setting is sent to the driver's scripts instead.
    fn complete_request(&self, request: &mut Request, values: &Values) -> Result<(), RunError> {
        self.check_input(&request.message.input)?;
        let set = self.project.set_values(values).map_err(RunError::Failed)?;
        let mut changes = self.project.changes_of(&set).map_err(RunError::Failed)?;
        let settings: serde_json::Map<_, _> = changes
            .extract_if(.., |(tunable, _)| tunable.setting.is_some())
            .filter_map(|(tunable, value)| Some((tunable.setting.clone()?, json_of(&value))))
            .collect();
        request.files = self.files.changed(&changes);
        request.message.driver = Some(json!({
            "changed_files": request.files.keys().collect::<Vec<_>>(),
            "settings": settings,
            "fps": request.fps,
            "is_drawn": request.detail == Detail::Full,
            "wants_objects": request.wants_objects,
            "held": watched_values(&self.project, &request.info, &set),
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
