//! A project as it was at one moment, with no more of its art than a run reads.

use super::asset::{has_importer, import_file_of};
use super::import_cache::Survey;
use super::index::{BINARY_ENDINGS, CLASS_LIST, EXTENSION_LIST, UID_LIST, Uids};
use super::listing::{Listed, Listing, Stamp, godot_quoted, godot_spelling};
use super::mentions::Mentions;
use super::mirror::{Entry, Keeper, Tree, long_ago};
use crate::engines::godot::GodotProject;
use crate::engines::godot::replay::played::PlayedFiles;
use crate::text::{has_ending, read_text};
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Component, Path, PathBuf};

/// The size up to which a file is always copied, unless Godot imports it.
const SMALL_BYTES: u64 = 1 << 20;
/// How much is copied of larger files that a script or a scene names. The rest get stand-ins.
const NAMED_BUDGET_BYTES: u64 = 64 << 20;
/// How much is copied of larger files that nothing names. The rest get stand-ins.
const UNNAMED_BUDGET_BYTES: u64 = 32 << 20;
/// How much is copied of the sources of imported assets. The rest get stand-ins.
const SOURCES_BUDGET_BYTES: u64 = 16 << 20;
/// How much is copied of imported assets and of binary resources. The rest is loaded from where it is.
const LOADED_BUDGET_BYTES: u64 = 64 << 20;

#[derive(Debug, Default)]
pub(super) struct Snapshot {
    /// The project's files, and those beside it that its scripts name as `res://../`.
    pub tree: Tree,
    /// The large files that the tree lacks, by their paths in it.
    pub left_out: BTreeMap<PathBuf, Listed>,
    /// Where the project is in the tree.
    pub project_path: PathBuf,
    /// The files that are loaded from where they really are, which no `res://` path leads to.
    loaded_in_place: Vec<Listed>,
}

/// Splits files into the smallest, which fit within a budget, and the rest.
pub(super) fn within_budget<T>(mut files: Vec<(T, Listed)>, budget_bytes: u64) -> [Vec<(T, Listed)>; 2] {
    files.sort_by_key(|(_, listed)| listed.stamp.bytes);
    let mut total_bytes = 0;
    let fitting = files.iter().take_while(|(_, listed)| {
        total_bytes += listed.stamp.bytes;
        total_bytes <= budget_bytes
    });
    let rest = files.split_off(fitting.count());
    [files, rest]
}

/// Rewrites a .gdextension file to name its libraries by their real paths. It is `None` for any other file.
pub(super) fn extension_entry(project: &Path, path: &Path) -> Option<Entry> {
    let file = Some(project.join(path)).filter(|_| has_ending(path, &["gdextension"]))?;
    let (text, _) = read_text(&file).ok()?;
    let mut is_library = false;
    let mut lines = Vec::new();
    for line in text.lines() {
        if line.trim_start().starts_with('[') {
            is_library = line.trim() == "[libraries]";
        }
        let library = line.split_once('=').filter(|_| is_library).and_then(|(platform, value)| {
            let named = value.split('"').nth(1)?;
            let real = named
                .strip_prefix("res://")
                .map_or(file.with_file_name(named), |relative| project.join(relative));
            Some(format!("{platform}= {}", godot_quoted(&dunce::canonicalize(&real).ok()?)))
        });
        lines.push(library.unwrap_or(line.into()));
    }
    Some(Entry::text(&lines.join("\n")))
}

/// A snapshot that is being taken. Its paths are from the project's folder.
pub(super) struct Capture<'a> {
    pub project: &'a GodotProject,
    pub files: &'a PlayedFiles,
    pub survey: &'a Survey,
    pub mentions: &'a Mentions,
    pub cache_name: &'a str,
    pub keeper: Keeper,
    /// Whether a game that reads a stand-in will be noticed. If not, all that is named must be copied.
    pub notes_reads: bool,
    pub snapshot: Snapshot,
}

impl Capture<'_> {
    /// Takes the snapshot. `lists` is the folder with the lists of classes and extensions.
    pub fn finish(mut self, lists: &Path) -> io::Result<Snapshot> {
        for folder in &self.survey.listing.folders {
            self.snapshot.tree.insert(folder.clone(), Entry::Folder);
        }
        let resources = self.add_files()?;
        self.add_loaded(resources)?;
        self.add_cache(lists)?;
        for (path, text) in &self.files.added {
            self.snapshot.tree.insert(path.trim_start_matches("res://").into(), Entry::text(text));
        }
        self.add_neighbours()?;
        Ok(self.snapshot)
    }

    fn keep(&mut self, path: &Path, listed: &Listed) -> io::Result<()> {
        match self.keeper.keep(listed) {
            Ok(entry) => _ = self.snapshot.tree.insert(path.into(), entry),
            // The game could not read it either.
            Err(error)
                if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Keeps the smallest of some files, within a budget, and leaves out the rest.
    fn keep_within(&mut self, files: Vec<(PathBuf, Listed)>, budget_bytes: u64) -> io::Result<()> {
        let [copied, left_out] = within_budget(files, budget_bytes);
        self.snapshot.left_out.extend(left_out);
        for (path, listed) in &copied {
            self.keep(path, listed)?;
        }
        Ok(())
    }

    fn named_budget_bytes(&self) -> u64 {
        if self.notes_reads { NAMED_BUDGET_BYTES } else { u64::MAX }
    }

    /// Adds the project's own files, and returns the large resources among them.
    fn add_files(&mut self) -> io::Result<Vec<(PathBuf, Listed)>> {
        let raw_reads = Mentions::of_raw_reads(self.project);
        let mut named = Vec::new();
        let mut unnamed = Vec::new();
        let mut sources = Vec::new();
        let mut resources = Vec::new();
        for (path, listed) in &self.survey.listing.files {
            let file = (path.clone(), listed.clone());
            let is_source = match self.survey.assets.get(path) {
                Some(imported) => imported.results().next().is_some(),
                None => has_importer(path) && listed.stamp.bytes > SMALL_BYTES,
            };
            // The text that its values were read from, though the file may have been saved since.
            if let Some(text) = self.files.text(&format!("res://{}", godot_spelling(path))) {
                let entry = Entry::Bytes { bytes: text.as_bytes().into(), modified: listed.stamp.modified };
                self.snapshot.tree.insert(path.clone(), entry);
            } else if let Some(entry) = extension_entry(&self.project.folder, path) {
                self.snapshot.tree.insert(path.clone(), entry);
            } else if is_source {
                if raw_reads.names_file(path) { named.push(file) } else { sources.push(file) }
            } else if listed.stamp.bytes <= SMALL_BYTES
                || has_ending(path, &["gd", "tscn", "tres", "translation"])
            {
                self.keep(path, listed)?;
            } else if has_ending(path, &BINARY_ENDINGS) || has_ending(path, &["ogv"]) {
                resources.push(file);
            } else if self.mentions.names_file(path) {
                named.push(file);
            } else {
                unnamed.push(file);
            }
        }
        self.keep_within(named, self.named_budget_bytes())?;
        self.keep_within(unnamed, UNNAMED_BUDGET_BYTES)?;
        self.keep_within(sources, SOURCES_BUDGET_BYTES)?;
        Ok(resources)
    }

    /// Adds what Godot loads and a game never opens: imported assets, and large resources.
    ///
    /// A `.import` or a `.remap` file can name any path, so these need no place in each sandbox.
    fn add_loaded(&mut self, resources: Vec<(PathBuf, Listed)>) -> io::Result<()> {
        let mut results = Vec::new();
        for file in self.survey.assets.values() {
            for result in file.results().filter(|result| Path::new(result).starts_with(self.cache_name)) {
                let path = file.root.join(result);
                if let Some(stamp) = Stamp::at(&path) {
                    results.push((result, Listed { path, stamp }));
                }
            }
        }
        let [copied, in_place] = within_budget(results, LOADED_BUDGET_BYTES);
        let mut places = HashMap::new();
        for (result, listed) in copied {
            places.insert(result, self.keeper.keep_on_disk(&listed)?);
        }
        for (result, listed) in in_place {
            places.insert(result, listed.path.clone());
            self.snapshot.loaded_in_place.push(listed);
        }
        for (source, file) in &self.survey.assets {
            let mut text = file.text.clone();
            for (result, place) in file.results().filter_map(|result| places.get_key_value(result)) {
                text = text.replace(&format!("\"res://{result}\""), &godot_quoted(place));
            }
            self.snapshot.tree.insert(import_file_of(source), Entry::text(&text));
        }
        let [copied, in_place] = within_budget(resources, LOADED_BUDGET_BYTES);
        for (path, listed) in copied {
            self.keep(&path, &listed)?;
        }
        for (path, listed) in in_place {
            let remap = format!("[remap]\n\npath={}\n", godot_quoted(&listed.path));
            self.snapshot.tree.insert(path.with_added_extension("remap"), Entry::text(&remap));
            self.snapshot.tree.insert(path, Entry::text(""));
            self.snapshot.loaded_in_place.push(listed);
        }
        Ok(())
    }

    /// Adds what a game needs of Godot's cache: its lists, and the build of its C#.
    fn add_cache(&mut self, lists: &Path) -> io::Result<()> {
        let cache = Path::new(self.cache_name);
        let project_cache = self.project.folder.join(self.cache_name);
        self.snapshot.tree.insert(cache.join(CLASS_LIST), Entry::text("list=[]\n"));
        for name in [CLASS_LIST, EXTENSION_LIST] {
            if let Some(stamp) = Stamp::at(&lists.join(name)) {
                self.keep(&cache.join(name), &Listed { path: lists.join(name), stamp })?;
            }
        }
        let bytes = self.uids(Uids::read(lists)).to_bytes().into();
        self.snapshot.tree.insert(cache.join(UID_LIST), Entry::Bytes { bytes, modified: long_ago() });
        let build = Path::new("mono/temp/bin");
        for (path, listed) in Listing::of(&project_cache.join(build), |_| true)?.files {
            self.keep(&cache.join(build).join(path), &listed)?;
        }
        Ok(())
    }

    /// Brings a list of UIDs up to date with the UID that each file declares.
    fn uids(&self, mut uids: Uids) -> Uids {
        let files = &self.survey.listing.files;
        let in_project = |path: &Path| format!("res://{}", godot_spelling(path));
        uids.0.retain(|_, path| files.contains_key(Path::new(path.trim_start_matches("res://"))));
        let of_sidecars =
            files.iter().filter(|(path, _)| has_ending(path, &["uid"])).filter_map(|(path, listed)| {
                let owner = Some(path.with_extension("")).filter(|owner| files.contains_key(owner))?;
                Some((read_text(&listed.path).ok()?.0, in_project(&owner)))
            });
        let of_assets = self
            .survey
            .assets
            .iter()
            .filter_map(|(source, file)| Some((file.uid()?.into(), in_project(source))));
        uids.update(self.project.resource_uids().chain(of_sidecars).chain(of_assets));
        uids
    }

    /// Adds what scripts name as `res://../`, and moves the project down the tree to make room for it.
    fn add_neighbours(&mut self) -> io::Result<()> {
        let strings = self.project.script_strings();
        let named = strings
            .filter_map(|quote| quote.text.strip_prefix("res://").filter(|path| path.starts_with("../")));
        let mut outside = Vec::new();
        for path in named {
            let start = path.split(['%', '{']).next().unwrap_or_default();
            let path = if start == path { path } else { start.rsplit_once('/').unwrap_or_default().0 };
            if let Ok(real) = dunce::canonicalize(self.project.folder.join(path))
                && !self.project.folder.starts_with(&real)
            {
                outside.push(real);
            }
        }
        let mut tops = self.project.folder.ancestors().skip(1);
        let top = tops.find(|top| outside.iter().all(|real| real.starts_with(top))).unwrap_or(Path::new(""));
        let from_top = |real: &Path| -> PathBuf {
            let parts = real.strip_prefix(top).unwrap_or(real).components();
            parts.filter(|part| matches!(part, Component::Normal(_))).collect()
        };
        let project_path = from_top(&self.project.folder);
        let tree = std::mem::take(&mut self.snapshot.tree).into_iter();
        self.snapshot.tree = tree.map(|(path, entry)| (project_path.join(path), entry)).collect();
        let left_out = std::mem::take(&mut self.snapshot.left_out).into_iter();
        self.snapshot.left_out = left_out.map(|(path, listed)| (project_path.join(path), listed)).collect();
        self.snapshot.project_path = project_path;
        let mut files = BTreeMap::new();
        for real in outside.iter().filter(|real| !real.starts_with(&self.project.folder)) {
            let whole = Stamp::at(real).map(|stamp| Listed { path: real.clone(), stamp });
            let listed = Listing::of(real, |_| true)?.files.into_values().chain(whole);
            files.extend(listed.map(|listed| (from_top(&listed.path), listed)));
        }
        self.keep_within(files.into_iter().collect(), self.named_budget_bytes())
    }
}

impl Snapshot {
    /// A file that is loaded in place and is no longer as it was, if there is one.
    pub fn first_changed_file(&self) -> Option<&Path> {
        let is_changed = |listed: &&Listed| Stamp::at(&listed.path) != Some(listed.stamp);
        self.loaded_in_place.iter().find(is_changed).map(|listed| &*listed.path)
    }
}
