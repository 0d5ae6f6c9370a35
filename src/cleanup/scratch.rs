//! Folders of our own in the system's temp folder.
//!
//! Each has a lock file beside it, which its owner holds. One whose lock is free has lost its owner.

use super::{Leftover, delay_exit};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const PREFIX: &str = "feelbench-run-";
const LOCK_ENDING: &str = ".lock";

/// A private folder that is removed with this, or when the program ends.
#[derive(Debug)]
pub(crate) struct Scratch {
    path: PathBuf,
    _leftover: Leftover,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let _delay = delay_exit();
        let lock = tempfile::Builder::new().prefix(PREFIX).suffix(LOCK_ENDING).tempfile()?;
        // On a drive that has no locks, nobody else can take this one either.
        let _ = lock.as_file().try_lock();
        let path = std::path::absolute(lock.path())?.with_extension("");
        let builder = &mut fs::DirBuilder::new();
        // It holds copies of the user's saved games.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        builder.create(&path)?;
        let (lock, lock_path) = lock.keep()?;
        Ok(Self { path, _leftover: Leftover::removed_by(move || remove(lock, &lock_path)) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Removes the folder of a lock that we hold. The lock's file stays while the folder does, for another try.
fn remove(lock: File, lock_path: &Path) {
    let folder = lock_path.with_extension("");
    let _ = fs::remove_dir_all(&folder);
    drop(lock);
    if !folder.exists() {
        let _ = fs::remove_file(lock_path);
    }
}

/// Removes the folders of every Feelbench that was killed.
pub(crate) fn clear_abandoned_scratch() {
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_lock = name.starts_with(PREFIX)
            && name.ends_with(LOCK_ENDING)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        // A lock with no folder yet is one that its owner is about to take.
        if is_lock
            && entry.path().with_extension("").exists()
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
        {
            remove(lock, &entry.path());
        }
    }
}
