//! A folder that can be filled with a set of files again and again, writing only what differs.

use super::listing::{Listed, Stamp};
use crate::cleanup::delay_exit;
use crate::job::Progress;
use crate::text::when_free;
use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// Returns a fixed time in the past. It is every new file's access time, and the modified time of a file
/// that has none.
pub(super) fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

/// Whether a file that an [`Entry`] made has been read since, on a drive that notes that.
pub(super) fn has_been_read(metadata: &fs::Metadata) -> bool {
    metadata.accessed().ok() != Some(long_ago())
}

/// Whether the drive of a folder notes when a file is read.
pub(super) fn notes_reads(folder: &Path) -> bool {
    let probe = folder.join("probe");
    let is_read = || probe.metadata().is_ok_and(|metadata| has_been_read(&metadata));
    Entry::text("probe").create(&probe).is_ok() && !is_read() && fs::read(&probe).is_ok() && is_read()
}

/// What is put at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Folder,
    Bytes { bytes: Arc<[u8]>, modified: SystemTime },
    CopyOf { file: PathBuf, modified: SystemTime },
}

impl Entry {
    pub fn text(text: &str) -> Self {
        Self::Bytes { bytes: text.as_bytes().into(), modified: long_ago() }
    }

    pub fn copy_of(listed: &Listed) -> Self {
        Self::CopyOf { file: listed.path.clone(), modified: listed.stamp.modified }
    }

    /// Makes it at `path`, where nothing is. The result is never read-only, as a checked-in file may be.
    pub fn create(&self, path: &Path) -> io::Result<()> {
        let _delay = delay_exit();
        let (Self::Bytes { modified, .. } | Self::CopyOf { modified, .. }) = self else {
            return fs::create_dir_all(path);
        };
        let mut file = File::create_new(path).or_else(|_| {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            File::create_new(path)
        })?;
        match self {
            Self::CopyOf { file: original, .. } => copy(original, &mut file)?,
            Self::Bytes { bytes, .. } => file.write_all(bytes)?,
            Self::Folder => {}
        }
        file.set_times(FileTimes::new().set_modified(*modified).set_accessed(long_ago()))
    }
}

/// Removes a file that a game may have made read-only, which not every Windows drive removes.
fn remove_file(path: &Path) -> io::Result<()> {
    #[cfg(windows)]
    if let Ok(metadata) = path.metadata()
        && metadata.permissions().readonly()
    {
        let mut permissions = metadata.permissions();
        #[expect(clippy::permissions_set_readonly_false, reason = "it warns of Unix")]
        permissions.set_readonly(false);
        fs::set_permissions(path, permissions)?;
    }
    fs::remove_file(path)
}

fn with_name(file: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", file.display()))
}

fn copy(original: &Path, to: &mut File) -> io::Result<()> {
    let mut from = when_free(|| File::open(original)).map_err(|error| with_name(original, &error))?;
    io::copy(&mut from, to).map_err(|error| with_name(original, &error))?;
    // A game may run a program of its own.
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        to.set_permissions(fs::Permissions::from_mode(from.metadata()?.permissions().mode() | 0o600))?;
    }
    Ok(())
}

/// Entries by their paths from a folder.
pub(super) type Tree = BTreeMap<PathBuf, Entry>;

#[derive(Debug)]
pub(super) struct Mirror {
    pub folder: PathBuf,
    /// What has been put there, and each file's stamp just after that.
    placed: HashMap<PathBuf, (Entry, Option<Stamp>)>,
}

impl Mirror {
    pub fn new(folder: PathBuf) -> io::Result<Self> {
        Entry::Folder.create(&folder)?;
        Ok(Self { folder, placed: HashMap::new() })
    }

    /// Puts an entry at a path, in place of what is there.
    pub fn put(&mut self, path: &Path, entry: &Entry) -> io::Result<()> {
        let whole = self.folder.join(path);
        match self.placed.get(path) {
            Some((placed, _)) if placed == entry => return Ok(()),
            _ if *entry != Entry::Folder => _ = fs::remove_file(&whole),
            _ => {}
        }
        self.placed.remove(path);
        entry.create(&whole)?;
        self.placed.insert(path.into(), (entry.clone(), Stamp::at(&whole)));
        Ok(())
    }

    /// Takes out what was put there and is not in `tree`, and puts in the rest. Other files stay.
    pub fn fill(&mut self, tree: &Tree, progress: &Progress) -> io::Result<()> {
        let mut unwanted: Vec<_> = self.placed.extract_if(|path, _| !tree.contains_key(path)).collect();
        // A folder's files go before it does.
        unwanted.sort_by(|(a, _), (b, _)| b.cmp(a));
        for (path, (entry, _)) in unwanted {
            match entry {
                Entry::Folder => _ = fs::remove_dir(self.folder.join(path)),
                _ => fs::remove_file(self.folder.join(path))?,
            }
        }
        for (path, entry) in tree {
            if progress.is_cancelled() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            self.put(path, entry)?;
        }
        Ok(())
    }

    /// Whether the file at a path is still as it was put there.
    pub fn is_unchanged(&self, path: &Path, now: &fs::Metadata) -> bool {
        let is_same = |(_, stamp): &(Entry, Option<Stamp>)| *stamp == Some(Stamp::of(now));
        now.is_file() && !now.permissions().readonly() && self.placed.get(path).is_some_and(is_same)
    }

    /// Whether the file at a path is still this entry, and has been read since it was put there.
    pub fn holds_and_was_read(&self, path: &Path, entry: &Entry) -> bool {
        let is_read = |now: fs::Metadata| self.is_unchanged(path, &now) && has_been_read(&now);
        self.placed.get(path).is_some_and(|(placed, _)| placed == entry)
            && self.folder.join(path).metadata().is_ok_and(is_read)
    }

    /// Removes all that another program has added or changed. The next [`Self::fill`] puts back what is
    /// missing.
    pub fn undo_changes(&mut self) -> io::Result<()> {
        let mut intact = HashMap::with_capacity(self.placed.len());
        for entry in walkdir::WalkDir::new(&self.folder).min_depth(1).contents_first(true) {
            let entry = entry?;
            let path = entry.path().strip_prefix(&self.folder).map_err(io::Error::other)?;
            let is_folder = entry.file_type().is_dir();
            let is_intact = match is_folder {
                true => matches!(self.placed.get(path), Some((Entry::Folder, _))),
                false => self.is_unchanged(path, &entry.metadata()?),
            };
            if is_intact {
                if let Some((path, placed)) = self.placed.remove_entry(path) {
                    intact.insert(path, placed);
                }
            } else if is_folder {
                // It stays if it still holds something of ours.
                let _ = fs::remove_dir(entry.path());
            } else {
                remove_file(entry.path())?;
            }
        }
        self.placed = intact;
        Ok(())
    }
}

/// Keeps files as they are now, whatever happens to them later.
#[derive(Debug)]
pub(super) struct Keeper {
    folder: PathBuf,
    count: usize,
}

impl Keeper {
    /// The size up to which a file is kept in memory.
    const MAX_HELD_BYTES: u64 = 64 << 10;

    pub fn new(folder: PathBuf) -> Self {
        Self { folder, count: 0 }
    }

    pub fn keep(&mut self, listed: &Listed) -> io::Result<Entry> {
        let modified = listed.stamp.modified;
        if listed.stamp.bytes <= Self::MAX_HELD_BYTES && !is_program(&listed.path) {
            let bytes =
                when_free(|| fs::read(&listed.path)).map_err(|error| with_name(&listed.path, &error))?;
            return Ok(Entry::Bytes { bytes: bytes.into(), modified });
        }
        Ok(Entry::CopyOf { file: self.keep_on_disk(listed)?, modified })
    }

    /// Copies a file and returns the path of the copy, which has the same ending.
    pub fn keep_on_disk(&mut self, listed: &Listed) -> io::Result<PathBuf> {
        self.count += 1;
        let copy = self.folder.join(self.count.to_string());
        let copy = copy.with_extension(listed.path.extension().unwrap_or_default());
        Entry::copy_of(listed).create(&copy)?;
        Ok(copy)
    }
}

#[cfg(unix)]
fn is_program(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_program(_: &Path) -> bool {
    false
}
