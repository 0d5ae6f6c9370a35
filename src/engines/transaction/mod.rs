//! Changing several files as one: all of them or none, on a full disk and through a kill too.
//!
//! A journal names the files first. Each then gets its new text in a draft, and its old one in a backup, both
//! beside it. Only then do the drafts replace the files, by renaming, which needs no room. Last, the journal
//! is renamed to say that it is done. Whoever finds a journal with no owner undoes it, or if it is done, tidies up.

mod journal;
#[cfg(test)]
mod tests;

pub(crate) use journal::recover;

use super::FileEdit;
use crate::cleanup::{Scratch, delay_exit};
use crate::text::{FileError, Inputs, Lock};
use journal::{Entry, Journal};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// What is about to be done. A number is a file's place among the edits.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    WriteJournal,
    WriteDraft(usize),
    BackUp(usize),
    Replace(usize),
    MarkDone,
    Tidy,
}

/// Is told of each step before it is taken, and may fail it. Tests do.
type Watcher<'a> = &'a mut dyn FnMut(Step) -> io::Result<()>;

/// Makes every edit, or none. It fails if a file is no longer as it was read.
///
/// The journal goes in `own_folder`. With none that can be written to, a kill cannot be recovered from.
pub(crate) fn commit(edits: &[&FileEdit], own_folder: Option<&Path>) -> Result<(), String> {
    commit_watched(edits, own_folder, &mut |_| Ok(()))
}

fn commit_watched(edits: &[&FileEdit], own_folder: Option<&Path>, watcher: Watcher) -> Result<(), String> {
    if edits.is_empty() {
        return Ok(());
    }
    let scratch;
    let folder = match own_folder.map(journal::folder_in).filter(|folder| is_writable(folder)) {
        Some(folder) => folder,
        None => {
            scratch = Scratch::new().map_err(|error| format!("nothing was written: {error}"))?;
            scratch.path().into()
        }
    };
    let _delay = delay_exit();
    let unwritten = |error: FileError| format!("nothing was written: {error}");
    let entries = edits.iter().map(|edit| Entry::of(&edit.path, &edit.new_bytes())).collect();
    let journal = watcher(Step::WriteJournal).and_then(|()| Journal::create(&folder, entries));
    let mut journal = journal.map_err(|error| unwritten(unsaved(&folder, &error)))?;
    // The journal outlasts the locks, so that their files too are cleared after a kill.
    let locks = match lock_all(edits) {
        Ok(locks) => locks,
        Err(error) => {
            let _ = journal.remove();
            return Err(unwritten(error));
        }
    };
    if let Err(error) = replace_all(edits, &mut journal, watcher) {
        return Err(match journal.settle(locks) {
            Ok(()) => unwritten(error),
            Err(stuck) => {
                format!("{error}. The next start will undo what was written, which failed now: {stuck}")
            }
        });
    }
    // All is written. What cannot be tidied now is left to the next start.
    let _ = watcher(Step::Tidy).map(|()| journal.settle(locks));
    Ok(())
}

/// Whether files can be made in a folder. It is made if it is missing.
pub(super) fn is_writable(folder: &Path) -> bool {
    fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok()
}

fn unsaved(path: &Path, error: &io::Error) -> FileError {
    FileError::new(path.display(), format!("cannot save it: {error}"))
}

/// Takes the turn to edit each file, and refuses one that cannot be written or has changed.
fn lock_all(edits: &[&FileEdit]) -> Result<Vec<Lock>, FileError> {
    // In one order, so that two writers cannot each wait for the other.
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| &edit.path);
    let lock = |edit: &FileEdit| {
        Inputs::default().check(&edit.path)?;
        let lock = Lock::take(&edit.path).map_err(|error| unsaved(&edit.path, &error))?;
        let changed =
            || FileError::new(edit.path.display(), "it has changed since it was read, so it was left alone");
        edit.is_current().then_some(lock).ok_or_else(changed)
    };
    edits.into_iter().map(lock).collect()
}

fn replace_all(edits: &[&FileEdit], journal: &mut Journal, watcher: Watcher) -> Result<(), FileError> {
    for (place, (edit, entry)) in edits.iter().zip(&journal.entries).enumerate() {
        let fail = |error| unsaved(&edit.path, &error);
        watcher(Step::WriteDraft(place))
            .and_then(|()| write_draft(entry, &edit.new_bytes()))
            .map_err(fail)?;
        watcher(Step::BackUp(place)).and_then(|()| back_up(entry)).map_err(fail)?;
    }
    for (place, (edit, entry)) in edits.iter().zip(&journal.entries).enumerate() {
        let replaced =
            watcher(Step::Replace(place)).and_then(|()| crate::text::rename(&entry.draft(), &entry.file));
        replaced.map_err(|error| unsaved(&edit.path, &error))?;
    }
    watcher(Step::MarkDone)
        .and_then(|()| journal.mark_done())
        .map_err(|error| unsaved(journal.path(), &error))
}

fn write_draft(entry: &Entry, bytes: &[u8]) -> io::Result<()> {
    let _ = fs::remove_file(entry.draft());
    let mut draft = File::create_new(entry.draft())?;
    draft.write_all(bytes)?;
    if let Ok(old) = entry.file.metadata() {
        draft.set_permissions(old.permissions())?;
    }
    draft.sync_all()
}

/// A link keeps the file's time too, and needs no room. Some drives have none, and there it is a copy.
/// Windows always gets a copy, because a link cannot be removed there while another program holds the file.
fn back_up(entry: &Entry) -> io::Result<()> {
    let _ = fs::remove_file(entry.backup());
    if entry.is_new || !cfg!(windows) && fs::hard_link(&entry.file, entry.backup()).is_ok() {
        return Ok(());
    }
    fs::copy(&entry.file, entry.backup())?;
    File::options().write(true).open(entry.backup())?.sync_all()
}
