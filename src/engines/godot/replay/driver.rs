//! What a Godot is started with, and what it is sent for a run.

use super::apart::Sandboxes;
use super::decoder::RecordDecoder;
use super::live::{Edit, LiveValues};
use super::played::{PlayedFiles, SplicesByFile};
use super::scripts::{MAIN_SCRIPT, driver_files};
use super::trace::{self, EntryReader, TracedScripts};
use super::version::check_version;
use super::watched::watched_values;
use crate::cvar::{Registry, Values, as_declared};
use crate::engines::godot::GodotProject;
use crate::engines::godot::settings::SETTINGS;
use crate::engines::project::DriverContext;
use crate::game::CommandLine;
use crate::game::driver::{Cue, Decoder, Driver, Invocation, Mode, Purpose, Request, Rest};
use crate::game::launch::GameLog;
use crate::job::{Progress, lock};
use crate::link::protocol::{ControlChange, json_of};
use crate::record::Detail;
use crate::record::trace::Untraced;
use crate::run::{RunError, TimedValue};
use crate::scene::UserFiles;
use crate::text::unknown;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::io;
use std::sync::{Arc, Mutex};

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
    /// The CVars that were last made live, and what that takes.
    live: Mutex<Option<(Arc<Registry>, Arc<LiveValues>)>>,
    /// The scripts as they were last traced.
    traced: Mutex<Option<Arc<TracedScripts>>>,
    /// Where the user last had the game's window. The next one opens there.
    window_place: Arc<Mutex<Option<[i64; 2]>>>,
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
        Ok(Self {
            project,
            words: command.words.clone(),
            log: log.clone(),
            sandboxes,
            files,
            live: Mutex::default(),
            traced: Mutex::default(),
            window_place: Arc::default(),
        })
    }

    /// What it takes for every CVar of some values that is the project's to be live.
    fn live_values(&self, values: &Values) -> Arc<LiveValues> {
        let mut known = lock(&self.live);
        let registry = values.registry();
        if let Some((_, live)) =
            known.as_ref().filter(|(own, _)| Arc::ptr_eq(own, registry) || own == registry)
        {
            return live.clone();
        }
        let all =
            registry.iter().filter_map(|(id, cvar)| self.project.tunable_for(cvar, values.get(id)).ok()?);
        // The addon changes its own.
        let tunables = all.filter(|tunable| tunable.addon_name().is_none());
        known.insert((registry.clone(), LiveValues::of(&self.project, tunables).into())).1.clone()
    }

    /// The scripts with tracepoints in all but those that are left out.
    fn traced_scripts(&self, left_out: &[Untraced]) -> Arc<TracedScripts> {
        let mut known = lock(&self.traced);
        known.take_if(|traced| traced.left_out != left_out);
        known.get_or_insert_with(|| TracedScripts::of(&self.project, left_out).into()).clone()
    }

    /// Some edits as live.gd reads them, for a run that began with these values.
    fn describe_edits(&self, edits: &[TimedValue], start: &Values) -> Result<Json, String> {
        let mut described = Vec::new();
        let mut for_addon = Vec::new();
        for TimedValue { tick, id, value } in edits {
            let cvar = start.registry().get(*id);
            let tunable = self.project.tunable_for(cvar, value)?;
            let Some(tunable) = tunable.filter(|own| own.addon_name().is_none()) else {
                let key = tunable.and_then(|own| own.addon_name()).unwrap_or(&cvar.name);
                for_addon.push(
                    json!({"tick": tick, "name": cvar.name, "key": key, "value": json_of(value).to_string()}),
                );
                continue;
            };
            let value = as_declared(&tunable.cvar, value)?;
            self.project.changes_of(&[(&cvar.name, tunable, value.clone())])?;
            described.push(Edit { tick: *tick, name: &cvar.name, tunable, value });
        }
        let start_changes = self.project.changes_of(&self.project.set_values(start)?)?;
        let mut live = self.live_values(start).describe(&described, &start_changes);
        live["addon_edits"] = for_addon.into();
        Ok(live)
    }

    /// The values that are set and that no file has, which a script may yet declare to the addon as it runs.
    fn values_for_addon(&self, values: &Values) -> serde_json::Map<String, Json> {
        let set = values.registry().iter().filter(|(id, _)| values.is_set(*id));
        let unfiled =
            set.filter(|(id, cvar)| matches!(self.project.tunable_for(cvar, values.get(*id)), Ok(None)));
        unfiled.map(|(id, cvar)| (cvar.name.clone(), json_of(values.get(id)))).collect()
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
        let mut sandbox = self.sandboxes.take(progress)?;
        let settings = match mode {
            Mode::Takeover | Mode::Watch => Some(self.files.settings_when_hidden()),
            Mode::Pictures => Some(self.files.settings_when_unseen()),
            Mode::Replay | Mode::Hand => None,
        };
        if let Some(settings) = settings {
            let unwritten = |error| RunError::Failed(format!("cannot write the run's own files: {error}"));
            sandbox.put(SETTINGS, &settings).map_err(unwritten)?;
        }
        if mode != Mode::Replay {
            sandbox.lend_shaders();
        }
        let display: &[_] = match mode {
            Mode::Replay => &["--headless"],
            // It is one pixel until the scripts have moved it off the screen.
            Mode::Pictures => &["--disable-vsync", "--audio-driver", "Dummy", "--resolution", "1x1"],
            // The scripts keep a window to the clock themselves.
            Mode::Hand | Mode::Takeover | Mode::Watch => &["--disable-vsync"],
        };
        let arguments = ["--no-header", "--fixed-fps", &fps.to_string(), "--script", MAIN_SCRIPT];
        let words = self
            .words
            .iter()
            .cloned()
            .chain(display.iter().chain(&arguments).map(ToString::to_string))
            .collect();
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
    fn complete_request(&self, request: &mut Request) -> Result<(), RunError> {
        self.check_input(&request.message.input)?;
        let set = self.project.set_values(&request.values).map_err(RunError::Failed)?;
        let mut changes = self.project.changes_of(&set).map_err(RunError::Failed)?;
        let settings: serde_json::Map<_, _> = changes
            .extract_if(.., |(tunable, _)| tunable.setting.is_some())
            .filter_map(|(tunable, value)| Some((tunable.setting.clone()?, json_of(&value))))
            .collect();
        let traced = match &request.purpose {
            Purpose::Trace { left_out, .. } => Some(self.traced_scripts(left_out)),
            _ => None,
        };
        let none = SplicesByFile::new();
        let tracepoints = traced.as_ref().map_or(&none, |traced| &traced.splices);
        request.code_map = traced.as_ref().map(|traced| traced.map.clone()).unwrap_or_default();
        let mut edits = Json::Null;
        if request.is_live {
            request.files =
                self.files.changed_and_live(&changes, tracepoints, &self.live_values(&request.values));
            edits = self.describe_edits(&request.edits, &request.values).map_err(RunError::Failed)?;
        } else {
            request.files = self.files.changed(&changes, tracepoints);
        }
        request.message.driver = Some(json!({
            "changed_files": request.files.keys().collect::<Vec<_>>(),
            "settings": settings,
            "addon_values": self.values_for_addon(&request.values),
            "live": edits,
            "parks_at": request.parks_at,
            "has_window": !matches!(request.mode, Mode::Replay | Mode::Pictures),
            "pictures": if let Purpose::Pictures(ticks) = &request.purpose { json!(ticks) } else { Json::Null },
            "is_taken_over": request.mode == Mode::Takeover,
            "fps": request.fps,
            "is_drawn": request.detail == Detail::Full,
            "wants_objects": request.purpose == Purpose::Objects,
            "first_traced_tick": if let Purpose::Trace { first_tick, .. } = request.purpose { first_tick } else { 0 },
            "tracepoints": request.code_map.points.len(),
            // A value that is live differs from its file by design.
            "held": if request.is_live { json!({}) } else { watched_values(&self.project, &request.info, &set) },
        }));
        Ok(())
    }

    fn cue(&self, cue: &Cue, start: &Values) -> Result<Json, RunError> {
        let live = |edits| self.describe_edits(edits, start).map_err(RunError::Failed);
        Ok(match cue {
            Cue::Resume(Rest { ticks, input, edits, countdown_sec }) => {
                self.check_input(input)?;
                let place = *lock(&self.window_place);
                json!({"ticks": ticks, "input": input, "live": live(edits)?, "countdown_sec": countdown_sec, "place": place})
            }
            Cue::Edits(edits) => json!({"live": live(edits)?}),
            Cue::Tag(text) => json!({"tag": text}),
        })
    }

    fn decoder(&self, request: &Request) -> Box<dyn Decoder> {
        let mut decoder = RecordDecoder::new(self.project.clone(), &request.message, self.log.clone());
        decoder.window_place = self.window_place.clone();
        decoder.entries = EntryReader::new(request.code_map.clone());
        Box::new(decoder)
    }

    fn draws_pictures(&self) -> bool {
        true
    }

    fn traceable_files(&self) -> Vec<String> {
        trace::traceable(&self.project).cloned().collect()
    }

    fn script_error(&self, line: &str, next_line: &str) -> Option<String> {
        script_error(line, next_line)
    }

    fn user_files_read(&self) -> io::Result<Option<UserFiles>> {
        self.sandboxes.user_files_read().map(Some)
    }
}
