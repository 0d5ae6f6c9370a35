//! What Godot has imported for us, where the project's own cache is missing or stale.
//!
//! It is kept in the user's cache folder, laid out like the project, so that the project gains nothing.

use super::asset::{Freshness, ImportFile, LARGE_BYTES, has_importer, import_file_of};
use super::index::{BINARY_ENDINGS, Index};
use super::listing::{Listed, Listing, Stamp};
use super::mentions::Mentions;
use super::mirror::Entry;
use crate::job::Progress;
use crate::text::{Inputs, checksum, has_ending};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

const NOTES: &str = "notes.json";
const LOCK: &str = "lock";

/// Whose import of an asset is up to date.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
enum Owner {
    Project,
    /// The import is in our cache. It may have failed, and is not tried again until the asset changes.
    Cache,
}

/// The stamps of an asset and of the project's `.import` file for it.
type AssetStamps = (Stamp, Option<Stamp>);

/// What the cache was made from. Notes that cannot be read only cost another import.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
struct Notes {
    project: String,
    /// The summary of the index that the cache's lists were made for.
    index: Option<String>,
    assets: BTreeMap<String, (AssetStamps, Owner)>,
}

/// A project's files, with what has been imported of them into the project's cache or ours.
pub(super) struct Survey {
    /// The project's files, and those that an import has made beside them. It has no `.import` files.
    pub listing: Listing,
    pub assets: BTreeMap<PathBuf, ImportFile>,
    /// The assets that must be imported.
    pub due: BTreeSet<PathBuf>,
    /// The folder whose lists of classes and extensions are up to date, if there is one.
    pub lists: Option<PathBuf>,
}

pub(super) struct ImportCache {
    project: PathBuf,
    /// The name of Godot's cache folder in the project.
    pub cache_name: &'static str,
    folder: PathBuf,
    notes: Notes,
    _lock: File,
}

impl ImportCache {
    /// Opens the cache of a project and a version of Godot, in `parent`. It waits for another Feelbench that
    /// has it open.
    pub fn open(
        parent: &Path,
        project: &Path,
        version: &str,
        cache_name: &'static str,
        progress: &Progress,
    ) -> io::Result<Self> {
        let name = project.to_string_lossy().into_owned();
        let folder = parent.join(checksum(format!("{name}\n{version}")));
        fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join(LOCK))?;
        while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            if progress.is_cancelled() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        let notes = read_notes(&folder);
        let cache = Self {
            project: project.into(),
            cache_name,
            notes: notes.clone().unwrap_or(Notes { project: name, ..Notes::default() }),
            folder,
            _lock: lock,
        };
        if notes.is_none() {
            cache.save_notes()?;
            remove_orphans(parent);
        }
        Ok(cache)
    }

    /// The folder that stands for `res://`.
    fn root(&self) -> PathBuf {
        self.folder.join("files")
    }

    fn save_notes(&self) -> io::Result<()> {
        let bytes = serde_json::to_vec(&self.notes)?;
        Inputs::default().save(&self.folder.join(NOTES), &bytes).map_err(io::Error::other)
    }

    fn stamps_of(&self, source: &Path, stamp: Stamp) -> AssetStamps {
        (stamp, Stamp::at(&import_file_of(&self.project.join(source))))
    }

    /// Finds out what is imported and what is due. `listing` is of the project, without Godot's cache.
    pub fn survey(&mut self, listing: &Listing, index: &Index, mentions: &Mentions) -> io::Result<Survey> {
        let made = Listing::of(&self.root(), |folder| folder != Path::new(self.cache_name))?;
        let files = made.files.into_iter().chain(listing.files.clone());
        let files: BTreeMap<_, _> = files.filter(|(path, _)| !has_ending(path, &["import"])).collect();
        let has_binaries = files.keys().any(|path| has_ending(path, &BINARY_ENDINGS));
        let mut assets = BTreeMap::new();
        let mut due = BTreeSet::new();
        let notes_before = self.notes.clone();
        for (source, listed) in &files {
            if !has_importer(source) && !listing.files.contains_key(&import_file_of(source)) {
                continue;
            }
            match self.owner_of(source, listed) {
                Some(Owner::Project) => {
                    if let Some(file) = ImportFile::read(&self.project, source) {
                        assets.insert(source.clone(), file);
                    }
                }
                Some(Owner::Cache) => {
                    if let Some(file) = ImportFile::read(&self.root(), source) {
                        assets.insert(source.clone(), file);
                    }
                }
                None if listed.stamp.bytes <= LARGE_BYTES
                    || has_binaries
                    || self.is_named(source, mentions) =>
                {
                    due.insert(source.clone());
                }
                None => {}
            }
        }
        if self.notes != notes_before {
            self.save_notes()?;
        }
        let project_lists = self.project.join(self.cache_name);
        let lists = match index.is_listed_in(&project_lists) {
            true => Some(project_lists),
            false => (self.notes.index == Some(index.summary())).then(|| self.root().join(self.cache_name)),
        };
        Ok(Survey { listing: Listing { files, folders: listing.folders.clone() }, assets, due, lists })
    }

    fn is_named(&self, source: &Path, mentions: &Mentions) -> bool {
        let names_its_uid = |file: ImportFile| file.uid().is_some_and(|uid| mentions.names_uid(uid));
        mentions.names_file(source) || ImportFile::read(&self.project, source).is_some_and(names_its_uid)
    }

    /// Who has imported an asset as it is now, if anyone has.
    fn owner_of(&mut self, source: &Path, listed: &Listed) -> Option<Owner> {
        let key = source.to_string_lossy().into_owned();
        let stamps = self.stamps_of(source, listed.stamp);
        let noted = self.notes.assets.get(&key).filter(|(then, _)| *then == stamps).map(|(_, owner)| *owner);
        if noted == Some(Owner::Cache) {
            return noted;
        }
        let file = ImportFile::read(&self.project, source).filter(ImportFile::has_results)?;
        match noted
            .map_or_else(|| file.freshness(source, listed.stamp, self.cache_name), |_| Freshness::Fresh)
        {
            Freshness::Stale => return None,
            Freshness::FreshByChecksum => _ = self.notes.assets.insert(key, (stamps, Owner::Project)),
            Freshness::Fresh => {}
        }
        Some(Owner::Project)
    }

    /// Takes in the files that an import has made, by their paths in the project.
    pub fn store(
        &mut self,
        made: &BTreeMap<PathBuf, Listed>,
        survey: &Survey,
        index: &Index,
    ) -> io::Result<()> {
        // So that nothing counts as done if this is cut short.
        self.notes.index = None;
        for source in &survey.due {
            self.notes.assets.remove(&*source.to_string_lossy());
            let _ = fs::remove_file(import_file_of(&self.root().join(source)));
        }
        self.save_notes()?;
        for (path, listed) in made {
            let target = self.root().join(path);
            let _ = fs::remove_file(&target);
            Entry::copy_of(listed).create(&target)?;
        }
        // An import can make assets too, such as the textures of a model.
        let new = made.keys().filter(|path| made.contains_key(&import_file_of(path)));
        let new = new.filter_map(|source| Some((source, Stamp::at(&self.root().join(source))?)));
        let due = survey.due.iter().map(|source| (source, survey.listing.files[source].stamp));
        for (source, stamp) in new.chain(due).collect::<Vec<_>>() {
            let stamps = self.stamps_of(source, stamp);
            self.notes.assets.insert(source.to_string_lossy().into_owned(), (stamps, Owner::Cache));
        }
        self.notes.index = Some(index.summary());
        self.save_notes()
    }
}

fn read_notes(folder: &Path) -> Option<Notes> {
    serde_json::from_slice(&fs::read(folder.join(NOTES)).ok()?).ok()
}

/// Removes the caches of projects that are gone.
fn remove_orphans(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if read_notes(&entry.path()).is_some_and(|notes| !Path::new(&notes.project).exists()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
