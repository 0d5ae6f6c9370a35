//! Reports of crashes, as text files that the user can send. Nothing is sent anywhere.
//!
//! A panic is added to the process's report at once. A kill or a fault in a driver runs no code of ours, so
//! `mark` finds those at the next start.

mod mark;
#[cfg(test)]
mod tests;

pub(crate) use mark::{Crash, mark_editor_open, mark_editor_settled, unreported_crash};

use crate::job::lock;
use std::backtrace::Backtrace;
use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

const FOLDER: &str = "crashes";
const REPORT_ENDING: &str = "txt";
const MAX_REPORTS: usize = 20;
/// A background job may panic on every step of a drag. A report of this size starts over, to keep the last.
const MAX_REPORT_BYTES: u64 = 256 << 10;

/// The name of this process's files, from when it started. Names sort by age.
static STEM: LazyLock<String> = LazyLock::new(|| {
    format!("crash-{}-{}", jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S"), std::process::id())
});

/// The lines of a report that tell of this computer.
static NOTES: Mutex<String> = Mutex::new(String::new());

/// Adds a fact to every later report, such as which graphics driver is in use.
pub(crate) fn note(fact: &str) {
    *lock(&NOTES) += &format!("{fact}\n");
}

fn heading() -> String {
    format!("Feelbench {} on {OS}, {ARCH}\n{}", env!("CARGO_PKG_VERSION"), lock(&NOTES))
}

fn own_file(own_folder: &Path, ending: &str) -> PathBuf {
    own_folder.join(FOLDER).join(&*STEM).with_extension(ending)
}

/// The files with an ending, oldest first.
fn files_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|path| crate::text::has_ending(path, &[ending])).collect();
    paths.sort();
    paths
}

/// Adds to a report, and removes the oldest of the others.
fn add_to_report(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let others = files_in(folder, REPORT_ENDING).into_iter().filter(|other| other != path);
    for old in others.rev().skip(MAX_REPORTS - 1) {
        let _ = fs::remove_file(old);
    }
    if path.metadata().is_ok_and(|report| report.len() > MAX_REPORT_BYTES) {
        fs::remove_file(path)?;
    }
    writeln!(File::options().create(true).append(true).open(path)?, "{text}")
}

/// Has a panic leave a report under Feelbench's own folder, and say where.
pub(crate) fn report_panics(own_folder: &Path) {
    let path = own_file(own_folder, REPORT_ENDING);
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print_panic(panic);
        let text = format!("{}\n{panic}\n\n{}", heading(), Backtrace::force_capture());
        if add_to_report(&path, &text).is_ok() {
            let _ = writeln!(
                io::stderr(),
                "This is a bug in Feelbench. Please attach this to a bug report: {}",
                path.display()
            );
        }
    }));
}
