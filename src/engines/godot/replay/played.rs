//! The text that a project's files are played with, in its private copy.

use super::live::{LiveValues, NUMBERS};
use super::redirects::{METHODS, RANDOM_METHODS, Surroundings, redirects};
use crate::engines::godot::GodotProject;
use crate::engines::godot::changes::Changes;
use crate::engines::godot::settings::SETTINGS;
use crate::text::splice::{Splice, apply};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The settings that are turned off.
const TURNED_OFF: [&str; 12] = [
    // A project's warnings may be errors, and would then apply to the driver too.
    "debug/gdscript/warnings/enable",
    // What a thread does would land on another tick each time.
    "physics/2d/run_on_separate_thread",
    "physics/3d/run_on_separate_thread",
    "navigation/world/map_use_async_iterations",
    "navigation/world/region_use_async_iterations",
    "navigation/avoidance/thread_model/avoidance_use_multiple_threads",
    "navigation/baking/thread_model/baking_use_multiple_threads",
    // A frame in which nothing changed would not be drawn.
    "application/run/low_processor_mode",
    // These would hide a script's error, or deliver input in the middle of a frame.
    "application/run/disable_stderr",
    "input_devices/buffering/agile_event_flushing",
    // A log is a file in `user://` that differs each time.
    "debug/file_logging/enable_file_logging",
    "debug/file_logging/enable_file_logging.pc",
];

/// Changes to some files, by their `res://` paths.
pub(super) type SplicesByFile = BTreeMap<String, Vec<Splice>>;

/// A project as it is played.
pub(super) struct PlayedFiles {
    pub project: Arc<GodotProject>,
    /// The files that are the driver's own, by their `res://` paths.
    pub added: BTreeMap<String, String>,
    /// The methods that are redirected, and that some script has a function of its own for.
    own_methods: Vec<&'static str>,
    /// Whether it has nodes that take more random numbers with a window than with none.
    is_luck_uneven: bool,
}

impl PlayedFiles {
    pub fn new(project: Arc<GodotProject>, added: BTreeMap<String, String>) -> Self {
        let own_methods = METHODS
            .into_iter()
            .chain(RANDOM_METHODS)
            .filter(|name| project.mentions(&[&format!("func {name}(")]))
            .collect();
        let is_luck_uneven =
            project.mentions(&["GPUParticles"]) || project.mentions_in_resources(&["GPUParticles"]);
        Self { project, added, own_methods, is_luck_uneven }
    }

    fn surroundings<'a>(&'a self, own_methods_here: &'a [&'a str]) -> Surroundings<'a> {
        Surroundings { own_methods: &self.own_methods, own_methods_here, is_luck_uneven: self.is_luck_uneven }
    }

    /// The text of a file, unless it is no text file that was read.
    pub fn text(&self, path: &str) -> Option<String> {
        self.project.text_if_read(path).map(|text| apply(text, self.splices(path)))
    }

    /// The text of each file that has tracepoints, or that these changes touch.
    pub fn changed(&self, changes: &Changes, tracepoints: &SplicesByFile) -> BTreeMap<String, String> {
        let tuned =
            self.project.splices_by_file(changes).into_iter().map(|(path, splices)| (path.into(), splices));
        self.with_splices(tuned.collect(), tracepoints)
    }

    /// As [`Self::changed`], where some values are live.
    pub fn changed_and_live(
        &self,
        changes: &Changes,
        tracepoints: &SplicesByFile,
        live: &LiveValues,
    ) -> BTreeMap<String, String> {
        let (splices, numbers) = live.splices(&self.project, changes);
        let mut files = self.with_splices(splices, tracepoints);
        files.insert(NUMBERS.into(), numbers);
        files
    }

    fn with_splices(&self, tuned: SplicesByFile, tracepoints: &SplicesByFile) -> BTreeMap<String, String> {
        let played = |path: &String| {
            let of = |files: &SplicesByFile| files.get(path).cloned().unwrap_or_default();
            (
                path.clone(),
                apply(self.project.text(path), [of(tracepoints), self.splices(path), of(&tuned)].concat()),
            )
        };
        tuned.keys().chain(tracepoints.keys().filter(|path| !tuned.contains_key(*path))).map(played).collect()
    }

    /// The project's settings for a game that is to start out of sight.
    pub fn settings_when_hidden(&self) -> String {
        self.text(SETTINGS).unwrap_or_default() + "\n[display]\nwindow/size/mode=1\n"
    }

    /// The project's settings for a game whose window is only drawn in.
    pub fn settings_when_unseen(&self) -> String {
        let window = "window/size/mode=0\nwindow/size/no_focus=true\nwindow/size/borderless=true";
        format!("{}\n[display]\n{window}\n", self.text(SETTINGS).unwrap_or_default())
    }

    fn splices(&self, path: &str) -> Vec<Splice> {
        let sources = &self.project.sources;
        if sources.scripts.contains_key(path) {
            let is_here = |name: &&str| {
                sources.lineage(path).any(|(_, script)| script.text.contains(&format!("func {name}(")))
            };
            let here: Vec<_> = self.own_methods.iter().copied().filter(is_here).collect();
            redirects(sources.text(path), self.surroundings(&here))
        } else if sources.settings_files().contains(&path) {
            self.settings_turned_off(path)
        } else {
            self.redirects_in_resource(path)
        }
    }

    fn settings_turned_off(&self, path: &str) -> Vec<Splice> {
        let sources = &self.project.sources;
        let lines =
            sources.settings().filter(|line| line.file == path && TURNED_OFF.contains(&line.plain_path()));
        let mut splices: Vec<Splice> = lines.map(|line| (line.span, "false".into())).collect();
        let end = sources.text(path).len();
        for (section, key) in
            TURNED_OFF.iter().filter_map(|own| own.split_once('/')).filter(|_| path == SETTINGS)
        {
            splices.push((end..end, format!("\n[{section}]\n{key}=false\n")));
        }
        splices
    }

    /// The changes to the scripts that lie inside a scene or a resource, each as one quoted string.
    fn redirects_in_resource(&self, path: &str) -> Vec<Splice> {
        let Some(file) = self.project.sources.resources.get(path) else { return Vec::new() };
        let redirected = |span: std::ops::Range<usize>| {
            let quoted = file.text[span.clone()].strip_prefix('"')?.strip_suffix('"')?;
            let parts: Vec<_> = quoted.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect();
            let script = parts.join("\\");
            let played = apply(&script, redirects(&script, self.surroundings(&self.own_methods)));
            Some((span, format!("\"{}\"", played.replace('\\', "\\\\").replace('"', "\\\""))))
        };
        file.sections.iter().filter_map(|section| redirected(section.property("script/source")?)).collect()
    }
}
