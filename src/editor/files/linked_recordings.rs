//! Saving a linked game's run as it grows, so that it outlives the editor.

use crate::job::{Job, UNTIL_DONE, Waker};
use crate::record::Run;
use crate::record::file::EXTENSION;
use crate::record::report::RunBuilder;
use crate::text::{Inputs, has_ending};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// How many recordings the folder keeps. The oldest make way.
const MAX_RECORDINGS: usize = 20;
const LEAST_INTERVAL: Duration = Duration::from_secs(2);
/// Each save writes the whole run, so a larger one is saved less often: this many bytes of it a second.
const BYTES_PER_SEC: f64 = 2e6;

/// A run's generation, its counts of ticks and of the user's metrics, and its notes. They tell when it has
/// changed.
type Extent = (usize, usize, usize, Vec<crate::record::Note>);

pub(super) struct LinkedRecordings {
    folder: Option<PathBuf>,
    /// The recording that was written last, in this session or an earlier one.
    pub newest: Option<PathBuf>,
    /// The file of the run's present generation, and what it was last given.
    current: Option<(PathBuf, Extent)>,
    saved_at: Instant,
    /// Why the last save failed.
    failure: Option<String>,
    job: Job<PathBuf>,
}

/// The recordings in a folder, newest first.
fn list(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut recordings: Vec<_> = files.filter(|path| has_ending(path, &[EXTENSION])).collect();
    recordings
        .sort_by_cached_key(|path| std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok()));
    recordings
}

/// A name for a new recording: the game's, less anything that could lead elsewhere, and the time.
fn new_path(folder: &Path, game: &str) -> PathBuf {
    let stem: String = game.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    let now_ms = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    folder.join(format!("{}-{now_ms}.{EXTENSION}", if stem.is_empty() { "game" } else { &stem }))
}

fn write(run: &Run, path: &Path, folder: &Path) -> Result<(), String> {
    fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    run.save(path, &Inputs::default())?;
    for old in list(folder).into_iter().skip(MAX_RECORDINGS) {
        let _ = fs::remove_file(old);
    }
    Ok(())
}

impl LinkedRecordings {
    pub fn new(folder: Option<PathBuf>, wake: &Waker) -> Self {
        Self {
            newest: folder.as_deref().and_then(|folder| list(folder).into_iter().next()),
            folder,
            current: None,
            saved_at: Instant::now(),
            failure: None,
            job: Job::new("the saving of the game's run", wake),
        }
    }

    /// The run's extent, if it holds something that has not been saved.
    fn unsaved(&self, linked: &RunBuilder) -> Option<Extent> {
        let conditions = &linked.run().conditions;
        let extent =
            (linked.generation, linked.run().ticks, conditions.own_metrics.len(), conditions.notes.clone());
        (extent.1 > 0 && self.current.as_ref().is_none_or(|(_, saved)| *saved != extent)).then_some(extent)
    }

    fn start(&mut self, linked: &RunBuilder, extent: Extent) {
        let Some(folder) = self.folder.clone() else { return };
        let continued = self.current.take().filter(|(_, (generation, ..))| *generation == linked.generation);
        let path = continued.map_or_else(|| new_path(&folder, linked.game_name()), |(path, _)| path);
        self.current = Some((path.clone(), extent));
        self.saved_at = Instant::now();
        let run = linked.run().clone();
        self.job.start(move |task| write(&run, &path, &folder).map(|()| task.send_quietly(path)));
    }

    fn collect(&mut self, wait: Duration) {
        if let Some(result) = self.job.result(wait) {
            self.failure = result.map(|path| self.newest = Some(path)).err();
        }
    }

    /// Starts a save if one is due. A failure is returned only if it is the first in a row.
    pub fn keep(&mut self, linked: Option<&RunBuilder>, is_growing: bool) -> Result<(), String> {
        let has_failed_before = self.failure.is_some();
        self.collect(Duration::ZERO);
        if let Some(linked) = linked.filter(|_| !self.job.is_running())
            && let Some(extent) = self.unsaved(linked)
        {
            let interval =
                LEAST_INTERVAL.max(Duration::from_secs_f64(linked.run().bytes() as f64 / BYTES_PER_SEC));
            if !is_growing || self.saved_at.elapsed() > interval {
                self.start(linked, extent);
            }
        }
        self.failure.clone().filter(|_| !has_failed_before).map_or(Ok(()), Err)
    }

    /// Returns once all of the run is on disk, or says why it is not.
    pub fn flush(&mut self, linked: Option<&RunBuilder>) -> Result<(), String> {
        self.collect(UNTIL_DONE);
        let Some(linked) = linked.filter(|linked| linked.run().ticks > 0) else { return Ok(()) };
        self.folder.as_ref().ok_or("the editor has no folder of its own to write to")?;
        let to_retry =
            self.current.as_ref().filter(|_| self.failure.is_some()).map(|(_, extent)| extent.clone());
        if let Some(extent) = self.unsaved(linked).or(to_retry) {
            self.start(linked, extent);
            self.collect(UNTIL_DONE);
        }
        self.failure.clone().map_or(Ok(()), Err)
    }
}
