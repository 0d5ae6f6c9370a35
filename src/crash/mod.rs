//! Reports of crashes, as text files that the user can send. Nothing is sent anywhere.
//!
//! A panic writes its report at once. A kill or a fault in a driver runs no code of ours, so an editor holds a
//! locked file while it is open, and the next one makes a report of any that was left.

use crate::cleanup::{Leftover, delay_exit};
use crate::job::lock;
use std::backtrace::Backtrace;
use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

const FOLDER: &str = "crashes";
const MAX_REPORTS: usize = 20;
const REPORT_ENDING: &str = "txt";
const OPEN_ENDING: &str = "open";
const NO_PANIC: &str = "The editor ended without closing. It may have been killed, the computer may have shut down, \
    or a driver may have failed.";

/// The lines of a report that tell of this computer.
static NOTES: Mutex<String> = Mutex::new(String::new());

/// Adds a fact to every later report, such as which graphics driver is in use.
pub(crate) fn note(fact: &str) {
    *lock(&NOTES) += &format!("{fact}\n");
}

fn heading() -> String {
    format!("Feelbench {} on {OS}, {ARCH}\n{}", env!("CARGO_PKG_VERSION"), lock(&NOTES))
}

/// The name of this process's files, from when it started. Names sort by age.
static STEM: LazyLock<String> = LazyLock::new(|| {
    format!("crash-{}-{}", jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S"), std::process::id())
});

fn files_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|path| crate::text::has_ending(path, &[ending])).collect();
    paths.sort();
    paths
}

/// Writes a report unless this process has one, since later panics mostly follow from the first.
fn write_report(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    if path.exists() {
        return Ok(());
    }
    for old in files_in(folder, REPORT_ENDING).iter().rev().skip(MAX_REPORTS - 1) {
        let _ = fs::remove_file(old);
    }
    fs::write(path, text)
}

/// Has a panic leave a report under Feelbench's own folder, and say where.
pub(crate) fn report_panics(own_folder: &Path) {
    let path = own_folder.join(FOLDER).join(&*STEM).with_extension(REPORT_ENDING);
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print_panic(panic);
        let text = format!("{}\n{panic}\n\n{}", heading(), Backtrace::force_capture());
        if write_report(&path, &text).is_ok() {
            let _ = writeln!(io::stderr(), "This is a bug in Feelbench. Please send us {}", path.display());
        }
    }));
}

/// How an earlier editor came to its end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Crash {
    pub report: PathBuf,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    Panic,
    /// A kill, a shutdown or a fault outside Rust.
    Unknown,
}

/// Leaves a sign that an editor is open, until [`crate::cleanup::finish`]. A crash never gets that far.
pub(crate) fn mark_editor_open(own_folder: &Path) -> io::Result<()> {
    let _delay = delay_exit();
    let folder = own_folder.join(FOLDER);
    fs::create_dir_all(&folder)?;
    let path = folder.join(&*STEM).with_extension(OPEN_ENDING);
    let mut file = File::create(&path)?;
    // On a drive that has no locks, nobody else can take this one either.
    let _ = file.try_lock();
    file.write_all(heading().as_bytes())?;
    let leftover = Leftover::removed_by(move || {
        let _ = fs::remove_file(path);
        drop(file);
    });
    // Dropped by a panic's unwinding, it would take the sign with it.
    std::mem::forget(leftover);
    Ok(())
}

/// The newest crash of an editor that nobody has been told of.
pub(crate) fn take_last(own_folder: &Path) -> Option<Crash> {
    let crashes: Vec<_> =
        files_in(&own_folder.join(FOLDER), OPEN_ENDING).iter().filter_map(|mark| take(mark)).collect();
    crashes.into_iter().next_back()
}

/// The crash that left this mark, unless its editor is still open.
fn take(mark: &Path) -> Option<Crash> {
    let mut file = File::open(mark).ok()?;
    file.try_lock().ok()?;
    let mut heading = String::new();
    // An empty one is about to be locked by its editor.
    file.read_to_string(&mut heading).ok().filter(|length| *length > 0)?;
    let report = mark.with_extension(REPORT_ENDING);
    let cause = if report.exists() { Cause::Panic } else { Cause::Unknown };
    write_report(&report, &format!("{heading}\n{NO_PANIC}\n")).ok()?;
    let _ = fs::remove_file(mark);
    Some(Crash { report, cause })
}

#[cfg(test)]
mod tests;
