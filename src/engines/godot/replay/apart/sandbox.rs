//! The private folders that a project's processes play in.

use super::import::Importer;
use super::import_cache::ImportCache;
use super::index::Index;
use super::listing::Listing;
use super::mentions::Mentions;
use super::mirror::{Entry, Keeper, Mirror, Tree, notes_reads};
use super::snapshot::{Capture, Snapshot};
use super::stand_ins::{Contents, stand_in};
use super::user_folder::{self, DATA_VARIABLE, SHADER_FOLDERS};
use crate::cleanup::Scratch;
use crate::engines::godot::replay::played::PlayedFiles;
use crate::game::driver::{Request, Sandbox, UserStart};
use crate::game::launch::GameLog;
use crate::job::{Progress, lock};
use crate::run::RunError;
use crate::scene::UserFiles;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// The variable that names the file in which the driver says where its `user://` is.
const USER_NOTE_VARIABLE: &str = "FEELBENCH_USER_NOTE";
const VERSION_CONTROL_FOLDERS: [&str; 4] = [".git", ".hg", ".svn", ".plastic"];

/// The error for a copy that could not be made.
pub(super) fn copy_failure(project: &Path, error: &io::Error) -> RunError {
    match error.kind() {
        io::ErrorKind::Interrupted => RunError::Cancelled,
        _ => RunError::Failed(format!("cannot make a private copy of {}: {error}", project.display())),
    }
}

/// The real user folder, as it was at the launch.
#[derive(Debug)]
struct RealUserFolder {
    /// Its path from the folder that [`DATA_VARIABLE`] names.
    place: PathBuf,
    tree: Arc<Tree>,
    /// The files that any run has read.
    read: BTreeSet<PathBuf>,
}

/// The two folders of a sandbox, and the one that holds them.
#[derive(Debug)]
struct Mirrors {
    folder: PathBuf,
    project: Mirror,
    data: Mirror,
}

/// A snapshot of a project, and the sandboxes that are made of it.
#[derive(Debug)]
pub(in crate::engines::godot) struct Sandboxes {
    project: PathBuf,
    snapshot: Snapshot,
    /// The snapshot's files, which have been moved here out of `snapshot`.
    contents: Mutex<Contents>,
    mentions: Mentions,
    /// The real user folder. It is absent until a process has said where it is.
    user: Mutex<Option<RealUserFolder>>,
    /// The files of the user folder whose stand-ins a run has read.
    missed_user_files: Mutex<BTreeSet<PathBuf>>,
    notes_reads: bool,
    idle: Mutex<Vec<Mirrors>>,
    folder_count: AtomicUsize,
    scratch: Scratch,
}

/// Lists a project without Godot's cache. Returns what Godot sees, and then the files in folders that Godot
/// ignores but a script names.
fn list_project(folder: &Path, cache_name: &str, mentions: &Mentions) -> io::Result<[Listing; 2]> {
    let is_ignored = |path: &Path| crate::engines::godot::files::is_ignored(&folder.join(path));
    let is_entered = |path: &Path| {
        let is_content =
            path != Path::new(cache_name) && !VERSION_CONTROL_FOLDERS.iter().any(|name| path.ends_with(name));
        is_content && (!is_ignored(path) || mentions.names_folder(path))
    };
    let mut seen = Listing::of(folder, is_entered)?;
    let ignored: Vec<_> = seen.folders.iter().filter(|path| is_ignored(path)).cloned().collect();
    let files =
        seen.files.extract_if(.., |path, _| ignored.iter().any(|folder| path.starts_with(folder))).collect();
    Ok([seen, Listing { files, folders: Vec::new() }])
}

impl Sandboxes {
    /// Takes the snapshot, after having Godot's `program`, of this `version`, import what is due.
    pub(in crate::engines::godot::replay) fn new(
        files: &PlayedFiles,
        program: &str,
        version: &str,
        log: &Arc<GameLog>,
        progress: &Progress,
    ) -> Result<Self, RunError> {
        let project = &*files.project;
        let fail = |error| copy_failure(&project.folder, &error);
        let scratch = Scratch::new().map_err(fail)?;
        let mentions = Mentions::of_project(project);
        let cache_name = project.cache_name();
        let [listing, ignored] = list_project(&project.folder, cache_name, &mentions).map_err(fail)?;
        let index = Index::of(project, &listing);
        // Where the user has no cache folder to write in, what is imported lasts for this launch.
        let caches = crate::folders::own_cache().map(|folder| folder.join("godot"));
        let caches = caches
            .filter(|folder| std::fs::create_dir_all(folder).is_ok())
            .unwrap_or(scratch.path().join("cache"));
        let mut cache =
            ImportCache::open(&caches, &project.folder, version, cache_name, progress).map_err(fail)?;
        let mut survey = cache.survey(&listing, &index, &mentions).map_err(fail)?;
        if survey.lists.is_none() || !survey.due.is_empty() {
            let import_folder = Scratch::new().map_err(fail)?;
            let importer = Importer { program, project: &project.folder, cache_name, log, progress };
            let made = importer.run(&survey, import_folder.path())?;
            cache.store(&made, &survey, &index).map_err(fail)?;
            let imported = cache.survey(&listing, &index, &mentions).map_err(fail)?;
            let has_failed =
                |source: &&PathBuf| imported.assets.get(*source).is_some_and(|file| !file.has_results());
            for source in survey.due.iter().filter(has_failed).take(3) {
                log.warn(format!("Godot could not import {}", source.display()));
            }
            survey = imported;
        }
        survey.listing.files.extend(ignored.files);
        let notes_reads = notes_reads(scratch.path());
        let capture = Capture {
            project,
            files,
            survey: &survey,
            mentions: &mentions,
            cache_name,
            keeper: Keeper::new(scratch.path().join("kept")),
            notes_reads,
            snapshot: Snapshot::default(),
        };
        let mut snapshot = capture.finish(survey.lists.as_deref().unwrap_or(Path::new(""))).map_err(fail)?;
        let tree = std::mem::take(&mut snapshot.tree);
        let left_out = std::mem::take(&mut snapshot.left_out);
        let contents = Contents::new(tree, left_out, Keeper::new(scratch.path().join("kept-later")));
        Ok(Self {
            project: project.folder.clone(),
            snapshot,
            contents: Mutex::new(contents),
            mentions,
            user: Mutex::default(),
            missed_user_files: Mutex::default(),
            notes_reads,
            idle: Mutex::default(),
            folder_count: AtomicUsize::new(0),
            scratch,
        })
    }

    fn new_folder(&self) -> PathBuf {
        self.scratch.path().join(self.folder_count.fetch_add(1, Relaxed).to_string())
    }

    /// Returns a sandbox that holds the snapshot, and nothing of an earlier run.
    pub fn take(self: &Arc<Self>, progress: &Progress) -> Result<ProjectCopy, RunError> {
        let fail = |error| copy_failure(&self.project, &error);
        let used = lock(&self.idle).pop();
        // One that cannot be cleaned, as when a file is still held open, is left.
        let clean = used.and_then(|mut used| {
            used.project.undo_changes().and(used.data.undo_changes()).ok().map(|()| used)
        });
        let mirrors = match clean {
            Some(mirrors) => mirrors,
            None => {
                let folder = self.new_folder();
                let project = Mirror::new(folder.join("game")).map_err(fail)?;
                Mirrors { project, data: Mirror::new(folder.join("data")).map_err(fail)?, folder }
            }
        };
        let mut sandbox = ProjectCopy {
            mirrors: Some(mirrors),
            owner: self.clone(),
            project_tree: Arc::default(),
            user_place: PathBuf::new(),
            user_tree: Arc::default(),
        };
        sandbox.fill_ahead(progress).map_err(fail)?;
        Ok(sandbox)
    }

    /// What the runs so far have read of the real user folder.
    pub fn user_files_read(&self) -> io::Result<UserFiles> {
        lock(&self.user)
            .as_ref()
            .map_or(Ok(UserFiles::default()), |user| user_folder::files_of(&user.tree, &user.read))
    }

    fn capture_user_folder(&self, place: &Path) -> io::Result<Arc<Tree>> {
        let Some(data) = user_folder::real_data_folder() else { return Ok(Arc::default()) };
        let missed = lock(&self.missed_user_files).clone();
        let is_needed =
            |path: &Path| !self.notes_reads || self.mentions.names_file(path) || missed.contains(path);
        user_folder::capture(&data.join(place), is_needed, Keeper::new(self.new_folder())).map(Arc::new)
    }
}

/// The folders of one process. They go back to their owner when this is dropped, so the process must have
/// ended.
pub(in crate::engines::godot) struct ProjectCopy {
    /// Its folders. They are absent only while this is dropped.
    mirrors: Option<Mirrors>,
    owner: Arc<Sandboxes>,
    /// The project's files, as they were last put in.
    project_tree: Arc<Tree>,
    /// Where `user://` is in the data folder.
    user_place: PathBuf,
    /// The files that the run was given in `user://`.
    user_tree: Arc<Tree>,
}

/// Returns a tree of these entries, with `folder` put before each path.
fn under<'a>(folder: &Path, entries: impl IntoIterator<Item = (&'a PathBuf, &'a Entry)>) -> Tree {
    entries.into_iter().map(|(path, entry)| (folder.join(path), entry.clone())).collect()
}

impl ProjectCopy {
    fn mirrors(&self) -> &Mirrors {
        self.mirrors.as_ref().expect("it is there until the drop")
    }

    fn mirrors_mut(&mut self) -> &mut Mirrors {
        self.mirrors.as_mut().expect("it is there until the drop")
    }

    /// Puts in the project and the user's large files ahead of a run, which they would delay. The user's
    /// small files are put in when the run begins, so that every process starts with the same settings.
    fn fill_ahead(&mut self, progress: &Progress) -> io::Result<()> {
        let owner = self.owner.clone();
        let large = lock(&owner.user).as_ref().map(|user| {
            under(&user.place, user.tree.iter().filter(|(_, entry)| matches!(entry, Entry::CopyOf { .. })))
        });
        self.fill_project(progress)?;
        self.mirrors_mut().data.fill(&large.unwrap_or_default(), progress)
    }

    /// Puts in the project, unless it has all of that already.
    fn fill_project(&mut self, progress: &Progress) -> io::Result<()> {
        let tree = lock(&self.owner.contents).tree.clone();
        if !Arc::ptr_eq(&tree, &self.project_tree) {
            self.mirrors_mut().project.fill(&tree, progress)?;
            self.project_tree = tree;
        }
        Ok(())
    }

    /// Adds the shaders that Godot has compiled for the real game, which a window would otherwise wait for.
    pub fn lend_shaders(&self) {
        let place = lock(&self.owner.user).as_ref().map(|user| user.place.clone());
        let Some((place, data)) = place.zip(user_folder::real_data_folder()) else { return };
        for folder in SHADER_FOLDERS.map(|name| place.join(name)) {
            for (path, listed) in Listing::of(&data.join(&folder), |_| true).unwrap_or_default().files {
                let _ = Entry::copy_of(&listed).create(&self.mirrors().data.folder.join(&folder).join(path));
            }
        }
    }

    /// Gives the file at a `res://` path this text, for this process alone.
    pub fn put(&mut self, path: &str, text: &str) -> io::Result<()> {
        let path = self.owner.snapshot.project_path.join(path.trim_start_matches("res://"));
        self.mirrors_mut().project.put(&path, &Entry::text(text))
    }

    /// The folder that Godot is started in.
    pub fn project_folder(&self) -> PathBuf {
        self.mirrors().project.folder.join(&self.owner.snapshot.project_path)
    }

    fn user_note(&self) -> PathBuf {
        self.mirrors().folder.join("user_folder.txt")
    }

    /// The variables that Godot is started with.
    pub fn variables(&self) -> [(&'static str, OsString); 2] {
        [
            (DATA_VARIABLE, self.mirrors().data.folder.clone().into()),
            (USER_NOTE_VARIABLE, self.user_note().into()),
        ]
    }

    /// The files of its user folder that the run may have read.
    fn files_read(&self) -> BTreeSet<PathBuf> {
        let is_read = |path: &&PathBuf| {
            !self.owner.notes_reads
                || user_folder::may_have_read(&self.mirrors().data, &self.user_place.join(path))
        };
        self.user_tree.keys().filter(is_read).cloned().collect()
    }

    /// Brings in each file of the user folder whose stand-in the run has read, and returns the first of them.
    fn add_missed_user_files(&self) -> io::Result<Option<PathBuf>> {
        let entry = stand_in();
        let is_missed =
            |path: &&PathBuf| self.mirrors().data.holds_and_was_read(&self.user_place.join(path), &entry);
        let missed: Vec<_> = self.user_tree.keys().filter(is_missed).cloned().collect();
        let Some(first) = missed.first().cloned() else { return Ok(None) };
        lock(&self.owner.missed_user_files).extend(missed.iter().cloned());
        let now = self.owner.capture_user_folder(&self.user_place)?;
        // The other files stay as they were at the launch.
        if let Some(user) = lock(&self.owner.user).as_mut() {
            let tree = Arc::make_mut(&mut user.tree);
            for path in missed {
                if tree.get(&path) == Some(&entry) {
                    tree.remove(&path);
                    tree.extend(now.get(&path).map(|real| (path, real.clone())));
                }
            }
        }
        Ok(Some(first))
    }
}

impl Sandbox for ProjectCopy {
    /// Takes in where the process has said that its `user://` is, and refuses one that is not private.
    fn note_greeting(&mut self) -> Result<(), RunError> {
        let fail = |error| copy_failure(&self.owner.project, &error);
        let told = PathBuf::from(std::fs::read_to_string(self.user_note()).map_err(fail)?);
        let data = dunce::canonicalize(&self.mirrors().data.folder).map_err(fail)?;
        let real = dunce::canonicalize(&told).unwrap_or(told);
        let place = real.strip_prefix(data).map_err(|_| {
            RunError::Failed(format!(
                "this Godot does not follow ${DATA_VARIABLE}, so the game would play in its real user folder, {}. \
                 Name Godot's own program with --godot, and no launcher or sandbox",
                real.display()
            ))
        })?;
        let mut user = lock(&self.owner.user);
        if user.is_none() {
            let tree = self.owner.capture_user_folder(place).map_err(fail)?;
            *user = Some(RealUserFolder { place: place.into(), tree, read: BTreeSet::new() });
        }
        self.user_place = place.into();
        Ok(())
    }

    /// Writes a run's files, by their `res://` paths, and its user folder. The process has read neither yet.
    fn begin_run(&mut self, request: &Request) -> io::Result<()> {
        let owner = self.owner.clone();
        self.user_tree = match &request.user_start {
            UserStart::AsLaunched => {
                lock(&owner.user).as_ref().map(|user| user.tree.clone()).unwrap_or_default()
            }
            UserStart::AsItIs => owner.capture_user_folder(&self.user_place)?,
            UserStart::Given(files) => Arc::new(user_folder::tree_of(files)),
        };
        let user = under(&self.user_place, &*self.user_tree);
        self.fill_project(&Progress::default())?;
        request.files.iter().try_for_each(|(path, text)| self.put(path, text))?;
        self.mirrors_mut().data.fill(&user, &Progress::default())
    }

    /// Returns the user folder that the run began with. The files that it did not read are empty.
    fn user_files_read(&self) -> io::Result<Option<UserFiles>> {
        user_folder::files_of(&self.user_tree, &self.files_read()).map(Some)
    }

    /// Takes note of a run that has ended. It fails if the run may have seen a change to the project, or a
    /// stand-in.
    fn end_run(&self) -> Result<(), RunError> {
        if self.owner.notes_reads {
            let read = lock(&self.owner.contents).add_those_read(&self.mirrors().project);
            let read = read.and_then(|of_project| Ok(of_project.or(self.add_missed_user_files()?)));
            if let Some(file) = read.map_err(|error| copy_failure(&self.owner.project, &error))? {
                let cause = format!(
                    "the game read {}, which was not in its copy until now; play it again",
                    file.display()
                );
                return Err(RunError::Void(cause));
            }
        }
        if let Some(user) =
            lock(&self.owner.user).as_mut().filter(|user| Arc::ptr_eq(&user.tree, &self.user_tree))
        {
            user.read.extend(self.files_read());
        }
        match self.owner.snapshot.first_changed_file() {
            None => Ok(()),
            Some(file) => Err(RunError::Failed(format!(
                "{} is too large to be copied, and has changed since the game was launched; launch it again",
                file.display()
            ))),
        }
    }
}

impl Drop for ProjectCopy {
    fn drop(&mut self) {
        if let Some(mirrors) = self.mirrors.take() {
            lock(&self.owner.idle).push(mirrors);
        }
    }
}
