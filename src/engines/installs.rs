//! Looking for a program where installers and downloads put it.

use std::path::PathBuf;
use wildmatch::WildMatch;

/// A place where a program may be.
#[derive(Debug)]
pub(crate) struct Install {
    pub folder: PathBuf,
    /// The path from there, with `/` between its parts. A `*` stands for any letters, and case is ignored.
    pub pattern: String,
}

impl Install {
    /// The paths that match and exist.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.folder.clone()];
        for part in self.pattern.split('/').map(WildMatch::new_case_insensitive) {
            let entries = paths.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
            let matching = entries.filter(|entry| part.matches(&entry.file_name().to_string_lossy()));
            paths = matching.map(|entry| entry.path()).collect();
        }
        paths.sort();
        paths
    }
}
