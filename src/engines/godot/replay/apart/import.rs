//! Having Godot import what is due, in a copy of as much of the project as that takes.

use super::asset::{ImportFile, LARGE_BYTES, has_importer, import_file_of};
use super::import_cache::Survey;
use super::index::{CLASS_LIST, EXTENSION_LIST, UID_LIST};
use super::listing::{Listed, Listing, Stamp};
use super::mirror::{Entry, Mirror, Tree};
use super::snapshot::extension_entry;
use super::user_folder::DATA_VARIABLE;
use crate::game::CommandLine;
use crate::game::launch::{GameLog, run_to_end};
use crate::job::Progress;
use crate::run::RunError;
use crate::text::has_ending;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// How long an import may go with no output.
const PATIENCE: Duration = Duration::from_secs(600);
const TASK: &str = "Godot is importing the project's assets and classes, which is needed once";
const TELL_EVERY: Duration = Duration::from_secs(3);
/// How much of what is imported already is copied, for a model that uses another asset.
const IMPORTED_BUDGET_BYTES: u64 = 256 << 20;
/// The endings of a model's file.
const MODEL_ENDINGS: [&str; 7] = ["glb", "gltf", "obj", "fbx", "blend", "dae", "escn"];
/// The endings of the files that a model may use.
const MODEL_PART_ENDINGS: [&str; 2] = ["bin", "mtl"];

/// One run of Godot's importer.
pub(super) struct Importer<'a> {
    pub program: &'a str,
    pub project: &'a Path,
    pub cache_name: &'a str,
    pub log: &'a Arc<GameLog>,
    pub progress: &'a Progress,
}

impl Importer<'_> {
    /// Imports in `folder`, and returns the files that this made or changed there.
    pub fn run(&self, survey: &Survey, folder: &Path) -> Result<BTreeMap<PathBuf, Listed>, RunError> {
        let fail = |error| super::sandbox::copy_failure(self.project, &error);
        self.log.set_task(Some(TASK.into()));
        let mut copy = Mirror::new(folder.join("project")).map_err(fail)?;
        copy.fill(&self.tree(survey), self.progress).map_err(fail)?;
        let words = [self.program, "--headless", "--import"].map(String::from).into();
        let command = CommandLine { words, folder: copy.folder.clone() };
        // A tool script has a `user://` too.
        let data = folder.join("data");
        let mut told = Duration::ZERO;
        let tell = |elapsed: Duration| {
            if elapsed > told + TELL_EVERY {
                told = elapsed;
                self.tell_progress(elapsed);
            }
        };
        let variables = [(DATA_VARIABLE, data.into_os_string())];
        let (status, last_words) = run_to_end(&command, &variables, self.log, PATIENCE, self.progress, tell)?;
        self.log.set_task(None);
        // Godot may also crash as it exits, with all of its work done.
        let is_imported =
            |source: &PathBuf| ImportFile::read(&copy.folder, source).is_some_and(|file| file.has_results());
        let is_done = status.success() || survey.due.iter().all(is_imported);
        if !is_done || !copy.folder.join(self.cache_name).join(CLASS_LIST).exists() {
            let cause = format!(
                "Godot could not import the project ({status}); open it in Godot once. Its last words:"
            );
            return Err(RunError::Failed([vec![cause], last_words].concat().join("\n    ")));
        }
        self.made_in(&copy, survey).map_err(fail)
    }

    fn tell_progress(&self, elapsed: Duration) {
        let share = |line: &String| {
            Some(format!(", at {}% of this step", line.strip_prefix('[')?.split_once('%')?.0.trim()))
        };
        let share = self.log.last_lines(1).first().and_then(share).unwrap_or_default();
        self.log.set_task(Some(format!("{TASK}: {} s so far{share}", elapsed.as_secs())));
    }

    /// Returns the files that the import needs: the project without the assets that are not due, and without
    /// large files that no import reads.
    fn tree(&self, survey: &Survey) -> Tree {
        let has_model = survey.due.iter().any(|source| has_ending(source, &MODEL_ENDINGS));
        let mut tree = Tree::new();
        for (path, listed) in &survey.listing.files {
            let is_asset = has_importer(path) || survey.assets.contains_key(path);
            let is_needed = listed.stamp.bytes <= LARGE_BYTES
                || has_ending(path, &["gd", "tscn", "tres", "scn", "res"])
                || has_model && has_ending(path, &MODEL_PART_ENDINGS);
            if survey.due.contains(path) {
                tree.insert(path.clone(), Entry::copy_of(listed));
                if let Some(settings) = ImportFile::read(self.project, path) {
                    tree.insert(import_file_of(path), Entry::text(&settings.text));
                }
            } else if !is_asset && is_needed {
                tree.insert(
                    path.clone(),
                    extension_entry(self.project, path).unwrap_or(Entry::copy_of(listed)),
                );
            }
        }
        if has_model {
            add_imported(&mut tree, survey);
        }
        tree
    }

    fn made_in(&self, copy: &Mirror, survey: &Survey) -> io::Result<BTreeMap<PathBuf, Listed>> {
        let cache = Path::new(self.cache_name);
        let is_entered =
            |folder: &Path| !folder.starts_with(cache) || folder == cache || folder == cache.join("imported");
        let mut made = Listing::of(&copy.folder, is_entered)?.files;
        let lists = [CLASS_LIST, EXTENSION_LIST, UID_LIST].map(|name| cache.join(name));
        made.retain(|path, listed| {
            let source = path.with_extension("");
            if has_ending(path, &["import"]) {
                survey.due.contains(&source) || !survey.listing.files.contains_key(&source)
            } else if path.parent() == Some(cache) {
                lists.contains(path)
            } else {
                let is_new = listed.path.metadata().is_ok_and(|now| !copy.is_unchanged(path, &now));
                is_new && !has_ending(path, &["uid"]) && !self.project.join(path).exists()
                    || is_new && path.starts_with(cache)
            }
        });
        Ok(made)
    }
}

/// Adds what has been imported already, with no sources, so that Godot loads it and does not import it.
fn add_imported(tree: &mut Tree, survey: &Survey) {
    let results_of = |file: &ImportFile| -> Vec<(PathBuf, Listed)> {
        let listed = |result: &str| {
            let path = file.root.join(result);
            Some((result.into(), Listed { stamp: Stamp::at(&path)?, path }))
        };
        file.results().filter_map(listed).collect()
    };
    let bytes_of =
        |results: &[(PathBuf, Listed)]| results.iter().map(|(_, listed)| listed.stamp.bytes).sum::<u64>();
    let mut assets: Vec<_> =
        survey.assets.iter().map(|(source, file)| (source, file, results_of(file))).collect();
    assets.sort_by_key(|(.., results)| bytes_of(results));
    let mut left_bytes = IMPORTED_BUDGET_BYTES;
    for (source, file, results) in assets {
        let Some(left) = left_bytes.checked_sub(bytes_of(&results)) else { break };
        left_bytes = left;
        tree.insert(import_file_of(source), Entry::text(&file.text));
        tree.extend(results.iter().map(|(path, listed)| (path.clone(), Entry::copy_of(listed))));
    }
}
