//! The list of the files that a transaction changes, and undoing or tidying up after it.

use crate::text::{FORMAT_VERSION, Lock, LockFile, Source, checksum, has_ending};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const OPEN_ENDING: &str = "open";
const DONE_ENDING: &str = "done";
const LOCK_ENDING: &str = "lock";

pub(super) fn folder_in(own_folder: &Path) -> PathBuf {
    own_folder.join("journals")
}

/// One file of a transaction.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    /// Its absolute path, with every link followed.
    pub file: PathBuf,
    /// Whether there was no such file before.
    pub is_new: bool,
    /// The checksum of its new bytes.
    checksum: String,
}

impl Entry {
    pub fn of(path: &Path, new_bytes: &[u8]) -> Self {
        let file = dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or(path.into());
        Self { is_new: !file.exists(), file, checksum: checksum(new_bytes) }
    }

    /// Returns the path of a hidden file beside this one. Engines ignore hidden files.
    fn beside(&self, ending: &str) -> PathBuf {
        self.file.with_file_name(format!(
            ".{}.{ending}",
            self.file.file_name().unwrap_or_default().to_string_lossy()
        ))
    }

    pub fn draft(&self) -> PathBuf {
        self.beside("feelbench-new")
    }

    pub fn backup(&self) -> PathBuf {
        self.beside("feelbench-old")
    }

    /// Puts back the old file if it has been replaced, unless somebody has edited it since.
    fn undo(&self) -> io::Result<()> {
        let is_replaced = match crate::text::when_free(|| fs::read(&self.file)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            now => checksum(now?) == self.checksum,
        };
        if !is_replaced {
            Ok(())
        } else if self.is_new {
            fs::remove_file(&self.file)
        } else if self.backup().exists() {
            crate::text::rename(&self.backup(), &self.file)
        } else {
            Ok(())
        }
    }
}

#[derive(Deserialize, Serialize)]
#[serde(rename = "Journal", deny_unknown_fields)]
struct Stored {
    version: u32,
    files: Vec<Entry>,
}

/// A journal whose lock we hold.
pub(super) struct Journal {
    /// The journal's file. Its ending says whether every file has been replaced.
    path: PathBuf,
    pub entries: Vec<Entry>,
    lock: LockFile,
}

impl Journal {
    pub fn create(folder: &Path, entries: Vec<Entry>) -> io::Result<Self> {
        let lock = tempfile::Builder::new()
            .prefix("write-")
            .suffix(&format!(".{LOCK_ENDING}"))
            .tempfile_in(folder)?;
        // On a drive that has no locks, nobody else can take this one either.
        let _ = lock.as_file().try_lock();
        let text = ron::to_string(&Stored { version: FORMAT_VERSION, files: entries.clone() })
            .map_err(io::Error::other)?;
        // It appears whole, or not at all.
        let mut whole = tempfile::NamedTempFile::new_in(folder)?;
        whole.write_all(text.as_bytes())?;
        whole.as_file().sync_all()?;
        let path = lock.path().with_extension(OPEN_ENDING);
        whole.persist(&path)?;
        Ok(Self { path, entries, lock: lock.keep()?.0.into() })
    }

    /// Locks and reads the journal at a path, unless the process that wrote it is still at work.
    fn take_over(path: PathBuf) -> Result<Option<Self>, String> {
        let file = File::create(path.with_extension(LOCK_ENDING)).map_err(|error| error.to_string())?;
        let lock = LockFile::from(file);
        if !lock.try_lock() || !path.exists() {
            return Ok(None);
        }
        let source = Source::read(&path)?;
        source.expect("Journal")?;
        Ok(Some(Self { entries: source.deserialize::<Stored>()?.files, path, lock }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn is_done(&self) -> bool {
        has_ending(&self.path, &[DONE_ENDING])
    }

    pub fn mark_done(&mut self) -> io::Result<()> {
        let done = self.path.with_extension(DONE_ENDING);
        crate::text::rename(&self.path, &done)?;
        self.path = done;
        Ok(())
    }

    /// Undoes the transaction unless it is done, and removes its drafts, its backups, its files' `locks` and
    /// this journal.
    pub fn settle(self, locks: Vec<Lock>) -> Result<(), String> {
        if !self.is_done() {
            for entry in &self.entries {
                entry.undo().map_err(|error| format!("{}: {error}", entry.file.display()))?;
            }
        }
        for leftover in self.entries.iter().flat_map(|entry| [entry.draft(), entry.backup()]) {
            let _ = fs::remove_file(leftover);
        }
        drop(locks);
        self.remove()
    }

    /// Removes the journal, and touches none of its files.
    pub fn remove(self) -> Result<(), String> {
        fs::remove_file(&self.path).map_err(|error| format!("{}: {error}", self.path.display()))?;
        drop(self.lock);
        let _ = fs::remove_file(self.path.with_extension(LOCK_ENDING));
        Ok(())
    }
}

/// Settles each write that a kill has cut short, and returns what to tell the user of it.
pub(crate) fn recover(own_folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder_in(own_folder)).into_iter().flatten().flatten().map(|entry| entry.path());
    let settle = |path: PathBuf| {
        let Some(journal) = Journal::take_over(path)? else { return Ok(None) };
        // Taking each file's lock also removes the lock file that the kill left beside it.
        let locks = journal.entries.iter().flat_map(|entry| Lock::take(&entry.file)).collect();
        let files: Vec<_> = journal
            .entries
            .iter()
            .map(|entry| &entry.file)
            .filter(|file| !file.starts_with(own_folder))
            .collect();
        let files = files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ");
        let notice =
            (!journal.is_done()).then(|| format!("a write was cut short, and has been undone: {files}"));
        journal.settle(locks).map(|()| notice)
    };
    let failure = |cause: String| Some(format!("a write was cut short, and cannot be undone yet: {cause}"));
    paths
        .filter(|path| has_ending(path, &[OPEN_ENDING, DONE_ENDING]))
        .filter_map(|path| settle(path).unwrap_or_else(failure))
        .collect()
}
