//! Noticing that open files have changed outside.

use crate::job::Waker;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Other programs save in several steps; the file is read once they have been quiet this long.
const QUIET: Duration = Duration::from_millis(120);

#[derive(Default)]
struct Watched {
    files: HashSet<PathBuf>,
    changed_at: Option<Instant>,
}

/// A watch on some files.
pub(in crate::editor) struct Watch {
    /// The watcher, which is absent where the system has no watches left. Saving still checks the file first.
    watcher: Option<RecommendedWatcher>,
    watched: Arc<Mutex<Watched>>,
}

fn folders_of(files: &HashSet<PathBuf>) -> HashSet<&Path> {
    files.iter().filter_map(|file| file.parent()).collect()
}

impl Watch {
    pub fn new(wake: Waker) -> Self {
        let watched = Arc::new(Mutex::new(Watched::default()));
        let shared = watched.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if let (Ok(event), Ok(mut watched)) = (event, shared.lock())
                && !event.kind.is_access()
                && event.paths.iter().any(|path| watched.files.contains(path))
            {
                watched.changed_at = Some(Instant::now());
                drop(watched);
                wake();
            }
        });
        Self { watcher: watcher.ok(), watched }
    }

    pub fn set_files(&mut self, files: impl Iterator<Item = PathBuf>) {
        let files: HashSet<_> = files.map(|file| dunce::canonicalize(&file).unwrap_or(file)).collect();
        let old = self.watched.lock().map(|mut watched| std::mem::replace(&mut watched.files, files.clone()));
        let Some((watcher, old)) = self.watcher.as_mut().zip(old.ok().filter(|old| *old != files)) else {
            return;
        };
        // Folders, because an atomic save replaces the file that a watch would be on.
        for folder in folders_of(&old) {
            let _ = watcher.unwatch(folder);
        }
        for folder in folders_of(&files) {
            let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.watched.lock().is_ok_and(|watched| watched.changed_at.is_some())
    }

    /// Whether a file has changed. That is true once for each burst of changes.
    pub fn take_change(&mut self) -> bool {
        let is_over = |at: &mut Instant| at.elapsed() >= QUIET;
        self.watched.lock().is_ok_and(|mut watched| watched.changed_at.take_if(is_over).is_some())
    }
}
