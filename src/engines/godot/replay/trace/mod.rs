//! Tracing a project's scripts, in its private copy.
//!
//! A test is wrapped in a call of trace.gd, and a statement gets one before or after it on its own line. So a line
//! keeps its number. The tokens that the rest of the project is read with are enough for that.

mod blocks;
mod casts;
mod cvars;
mod entries;
mod logic;
mod syntax;
#[cfg(test)]
mod tests;
mod tracer;

pub(super) use entries::EntryReader;

use crate::engines::godot::GodotProject;
use crate::record::trace::{CodeMap, Untraced, file_name};
use crate::text::splice::Splice;
use cvars::CVarIndex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The files of our own addon, wherever a project keeps them.
const ADDON_SCRIPTS: [&str; 8] = [
    "feelbench.gd",
    "feelbench_connection.gd",
    "feelbench_cvar.gd",
    "feelbench_notices.gd",
    "feelbench_plugin.gd",
    "feelbench_reports.gd",
    "feelbench_shapes.gd",
    "feelbench_watch.gd",
];

/// What the tracing of each script needs to know of the whole project.
struct Project<'p> {
    project: &'p GodotProject,
    cvars: CVarIndex<'p>,
    /// The names of the variables that run code when they are read.
    getters: BTreeSet<&'p str>,
    /// The methods that cast, but for any that the game has a function of its own for.
    cast_methods: Vec<&'static str>,
}

/// A project's scripts with tracepoints in them.
pub(super) struct TracedScripts {
    /// The scripts that were asked to be left as they are.
    pub left_out: Vec<Untraced>,
    pub map: Arc<CodeMap>,
    /// The changes to each script. They go before any others at the same byte.
    pub splices: BTreeMap<String, Vec<Splice>>,
}

/// The paths of the scripts that can be traced. Our own addon is none of the game's code.
pub(super) fn traceable(project: &GodotProject) -> impl Iterator<Item = &String> {
    let is_ours = |path: &str| ADDON_SCRIPTS.contains(&file_name(path));
    let paths: BTreeSet<_> = project.sources.scripts.keys().filter(|path| !is_ours(path)).collect();
    paths.into_iter()
}

/// The scenes and resources that have a script inside them.
fn with_built_in_scripts(project: &GodotProject) -> Vec<Untraced> {
    let resources = project.sources.resources.iter();
    let holders = resources
        .filter(|(_, file)| file.sections.iter().any(|section| section.property("script/source").is_some()));
    let cause = "its script is built in, and is traced once it is saved as a file of its own";
    let mut found: Vec<_> =
        holders.map(|(path, _)| Untraced { file: path.clone(), cause: cause.into() }).collect();
    found.sort_by(|a, b| a.file.cmp(&b.file));
    found
}

impl TracedScripts {
    pub fn of(project: &GodotProject, left_out: &[Untraced]) -> Self {
        let is_godots = |method: &&str| !project.mentions(&[&format!("func {method}(")]);
        let cast_methods = casts::CAST_METHODS.into_iter().filter(is_godots).collect();
        let known =
            Project { project, cvars: CVarIndex::of(project), getters: project.getters(), cast_methods };
        let mut points = Vec::new();
        let mut splices = BTreeMap::new();
        for path in traceable(project).filter(|path| left_out.iter().all(|script| script.file != **path)) {
            splices.insert(path.clone(), tracer::trace(&known, path, &mut points));
        }
        splices.retain(|_, changes| !changes.is_empty());
        let untraced = [left_out.to_vec(), with_built_in_scripts(project)].concat();
        let is_hidden = |action: &&str| {
            project.has_csharp
                || untraced.iter().any(|script| project.sources.text(&script.file).contains(action))
        };
        let hidden_actions = project.actions().into_iter().filter(is_hidden).map(String::from).collect();
        Self { left_out: left_out.into(), map: CodeMap { points, untraced, hidden_actions }.into(), splices }
    }
}
