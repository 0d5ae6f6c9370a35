//! Long work: its threads, its progress bar and Ctrl-C.

use super::Result;
use crate::job::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// Does the work under a progress bar, which shows only on a terminal. Ctrl-C cancels it.
pub(super) fn watch<T: Send>(
    runs: usize,
    threads: Option<u16>,
    work: impl FnOnce(&Progress) -> T + Send,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into()).build();
    let pool = pool.map_err(|error| format!("cannot start the threads: {error}"))?;
    let progress = Arc::new(Progress::default());
    crate::cleanup::cancel_on_signal(&progress);
    let position = || Some(progress.done() as u64);
    Ok(with_bar(runs as u64, "{wide_bar} {pos}/{len} runs, {eta} left", position, || {
        pool.install(|| work(&progress))
    }))
}

/// Shows how many of a clip's frames have been drawn.
#[cfg(feature = "gui")]
pub(super) fn frames<T>(count: usize, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    with_bar(
        count as u64,
        "{wide_bar} {pos}/{len} frames",
        || Some(progress.done() as u64),
        || work(&progress),
    )
}

/// Shows how far a level has loaded, if `work` loads one.
pub(super) fn loading<T>(work: impl FnOnce() -> T) -> T {
    let position = || crate::scene::level::progress().map(|share| (share * 100.0) as u64);
    with_bar(100, "loading the level {wide_bar} {percent}%", position, work)
}

fn with_bar<T>(
    length: u64,
    template: &str,
    position: impl Fn() -> Option<u64> + Send,
    work: impl FnOnce() -> T,
) -> T {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let (bar, (working, finished)) = (ProgressBar::new(length).with_style(style), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                position().into_iter().for_each(|position| bar.set_position(position));
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work()
    })
}
