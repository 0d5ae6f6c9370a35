//! A file that marks an editor as open. One whose lock is free was left by an editor that never closed.

use super::{FOLDER, REPORT_ENDING, add_to_report, files_in, heading, own_file};
use crate::cleanup::{Leftover, delay_exit};
use crate::job::lock;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const MARK_ENDING: &str = "open";
const SETTLED_LINE: &str = "It had been open for a while.\n";
const NOT_CLOSED: &str = "The editor ended without closing. If no panic is told of above, it was killed, the \
    computer shut down, or a driver failed.";

/// This editor's mark, which it has locked.
static MARK: Mutex<Option<File>> = Mutex::new(None);

/// The end of an earlier editor that never closed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Crash {
    pub report: PathBuf,
    /// Whether it came soon after the start, so that the files which were opened then may have caused it.
    pub is_at_start: bool,
}

/// Marks this editor as open until [`crate::cleanup::finish`], which a crash never reaches.
pub(crate) fn mark_editor_open(own_folder: &Path) -> io::Result<()> {
    let _delay = delay_exit();
    fs::create_dir_all(own_folder.join(FOLDER))?;
    let path = own_file(own_folder, MARK_ENDING);
    let mut file = File::create(&path)?;
    // On a drive that has no locks, nobody else can take this one either.
    let _ = file.lock();
    file.write_all(heading().as_bytes())?;
    *lock(&MARK) = Some(file);
    // Dropped by a panic's unwinding, it would remove the mark.
    std::mem::forget(Leftover::removed_by(move || {
        let _ = fs::remove_file(path);
        lock(&MARK).take();
    }));
    Ok(())
}

/// Notes that this editor has got through its start.
pub(crate) fn mark_editor_settled() {
    if let Some(mut file) = lock(&MARK).as_ref()
        && file.metadata().is_ok_and(|mark| mark.len() == heading().len() as u64)
    {
        let _ = file.write_all(SETTLED_LINE.as_bytes());
    }
}

/// Makes a report of each mark that was left, and returns the newest crash.
pub(crate) fn unreported_crash(own_folder: &Path) -> Option<Crash> {
    let marks = files_in(&own_folder.join(FOLDER), MARK_ENDING);
    let mut crashes: Vec<_> = marks.iter().filter_map(|mark| report_mark(mark)).collect();
    crashes.pop()
}

/// Turns a mark into a report, unless its editor is still open.
fn report_mark(mark: &Path) -> Option<Crash> {
    let mut file = File::open(mark).ok()?;
    // Its editor may have closed since the file was opened.
    file.try_lock().ok().filter(|()| mark.exists())?;
    let mut text = String::new();
    // An empty one is about to be locked by its editor.
    file.read_to_string(&mut text).ok().filter(|length| *length > 0)?;
    let report = mark.with_extension(REPORT_ENDING);
    add_to_report(&report, &format!("{text}{NOT_CLOSED}")).ok()?;
    let _ = fs::remove_file(mark);
    Some(Crash { report, is_at_start: !text.ends_with(SETTLED_LINE) })
}
