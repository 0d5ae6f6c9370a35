//! Long work: its threads, its progress bar and Ctrl-C.

use super::Result;
use crate::study::Monitor;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// Ctrl-C cancels the monitor. The bar shows only on a terminal.
pub(super) fn watch<T: Send>(
    runs: usize,
    threads: Option<u16>,
    work: impl FnOnce(&Monitor) -> T + Send,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into()).build();
    let pool = pool.map_err(|error| format!("cannot start the threads: {error}"))?;
    let monitor = Arc::new(Monitor::default());
    let interrupted = monitor.clone();
    // With no handler Ctrl-C ends the process at once, and only the last batch is lost.
    let _ = ctrlc::set_handler(move || interrupted.cancel());
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left");
    let bar =
        ProgressBar::new(runs as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (working, finished) = mpsc::channel::<()>();
    Ok(std::thread::scope(|scope| {
        let monitor = &*monitor;
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_position(monitor.runs_done() as u64);
            }
            bar.finish_and_clear();
        });
        let _working = working;
        pool.install(|| work(monitor))
    }))
}
