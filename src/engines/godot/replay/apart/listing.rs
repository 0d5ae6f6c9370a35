//! The files under a folder, with what tells whether each has changed.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::engines::godot::files::MAX_PROJECT_FILES;

/// A file's size and time. A file whose stamp is the same has not been written to.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct Stamp {
    pub bytes: u64,
    pub modified: SystemTime,
}

impl Stamp {
    pub fn of(metadata: &std::fs::Metadata) -> Self {
        Self { bytes: metadata.len(), modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH) }
    }

    /// The stamp of the file at a path, if there is one.
    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().filter(std::fs::Metadata::is_file).map(|metadata| Self::of(&metadata))
    }
}

/// A file as it was when it was listed.
#[derive(Clone, Debug)]
pub(super) struct Listed {
    /// Where it really is.
    pub path: PathBuf,
    pub stamp: Stamp,
}

/// What lies under a folder, by paths from that folder.
#[derive(Debug, Default)]
pub(super) struct Listing {
    pub files: BTreeMap<PathBuf, Listed>,
    pub folders: Vec<PathBuf>,
}

impl Listing {
    /// Lists `top`, and each folder under it that `is_entered`. Links are followed.
    pub fn of(top: &Path, is_entered: impl Fn(&Path) -> bool) -> io::Result<Self> {
        let relative = |entry: &walkdir::DirEntry| entry.path().strip_prefix(top).map(PathBuf::from).ok();
        let is_listed = |entry: &walkdir::DirEntry| {
            !entry.file_type().is_dir() || relative(entry).is_some_and(|folder| is_entered(&folder))
        };
        let entries = walkdir::WalkDir::new(top).min_depth(1).follow_links(true).into_iter();
        let mut listing = Self::default();
        // What cannot be listed, such as a broken link, the game could not read either.
        for (count, entry) in entries.filter_entry(is_listed).flatten().enumerate() {
            if count >= MAX_PROJECT_FILES {
                let cause =
                    format!("{} holds more files than the limit of {MAX_PROJECT_FILES}", top.display());
                return Err(io::Error::other(cause));
            }
            let Some((path, metadata)) = relative(&entry).zip(entry.metadata().ok()) else { continue };
            if metadata.is_dir() {
                listing.folders.push(path);
            } else if metadata.is_file() {
                listing.files.insert(path, Listed { path: entry.into_path(), stamp: Stamp::of(&metadata) });
            }
        }
        Ok(listing)
    }
}

/// Spells a path as Godot does, with forward slashes and without Windows' `\\?\`.
pub(super) fn godot_spelling(path: &Path) -> String {
    dunce::simplified(path).to_string_lossy().replace('\\', "/")
}

/// Spells a path as Godot does, and quotes it for one of Godot's files.
pub(super) fn godot_quoted(path: &Path) -> String {
    format!("\"{}\"", godot_spelling(path).replace('"', "\\\""))
}
