//! The one gate for writing files.
//!
//! Output goes through [`Inputs`], which refuses every file that the work has read. A file whose
//! editing is the job goes through [`edit`], which refuses it if someone else got there first.

use super::FileError;
use super::disk::read_text;
use super::held::{rename, when_free};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Another writer holds a file only for the moment that replacing it takes.
const LOCK_WAIT: Duration = Duration::from_secs(5);

/// The files that a command or the editor has read, and must not write over.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Inputs {
    files: Vec<PathBuf>,
    /// Whether the user has been told that the target exists, and has chosen to replace it as it is now.
    pub is_replacing_agreed: bool,
}

impl FromIterator<PathBuf> for Inputs {
    fn from_iter<I: IntoIterator<Item = PathBuf>>(files: I) -> Self {
        Self::default().and(files)
    }
}

impl Inputs {
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().cloned()
    }

    /// These and `more`.
    pub fn and(mut self, more: impl IntoIterator<Item = PathBuf>) -> Self {
        self.files.extend(more);
        self
    }

    /// These, but for the file whose editing is the job.
    pub fn except(mut self, edited: &Path) -> Self {
        self.files.retain(|input| !is_same_file(input, edited));
        self
    }

    /// Says whether `path` could be written, and changes nothing.
    pub fn check(&self, path: &Path) -> Result<(), FileError> {
        if let Some(input) = self.files.iter().find(|input| is_same_file(input, path)) {
            let which = if input == path { "it".into() } else { format!("it is {}, which", input.display()) };
            let cause = format!("{which} is being read here, so it was left alone; choose another name");
            return Err(FileError::new(path.display(), cause));
        }
        // A file with no name tries the folder, since a kill cannot leave that behind.
        let probe = target_of(path).and_then(|target| tempfile::tempfile_in(parent_of(&target)));
        probe.map(drop).map_err(|error| unsaved(path, error))
    }

    /// Replaces the file whole or leaves it as it was. A link's target and the permissions are kept.
    pub fn save(&self, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        self.check(path)?;
        replace(path, bytes).map_err(|error| unsaved(path, error))
    }

    /// Starts a file that grows as work goes on.
    pub fn create(&self, path: &Path) -> Result<GrowingFile, FileError> {
        self.check(path)?;
        let file = when_free(|| File::create(path)).map_err(|error| unsaved(path, error))?;
        Ok(GrowingFile { file, unflushed: Vec::new() })
    }
}

/// A file that takes all that was written since the last flush, or none of it. So one that is
/// flushed between rows never ends in half a row, even on a full disk.
pub(crate) struct GrowingFile {
    file: File,
    unflushed: Vec<u8>,
}

impl Write for GrowingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unflushed.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let whole_bytes = self.file.stream_position()?;
        let written = self.file.write_all(&std::mem::take(&mut self.unflushed));
        if written.is_err() {
            self.file.set_len(whole_bytes)?;
            self.file.seek(io::SeekFrom::End(0))?;
        }
        written
    }
}

/// Replaces a file that still holds `old_text`, or makes one that is still absent.
pub(crate) fn edit(path: &Path, old_text: Option<&str>, bytes: &[u8]) -> Result<(), FileError> {
    let _lock = Lock::take(path).map_err(|error| unsaved(path, error))?;
    if !holds(path, old_text) {
        return Err(FileError::new(path.display(), "it has changed since it was read, so it was left alone"));
    }
    replace(path, bytes).map_err(|error| unsaved(path, error))
}

/// Whether the file holds this text, or is absent if there is none.
pub(crate) fn holds(path: &Path, text: Option<&str>) -> bool {
    let unmarked = |text: &str| text.trim_start_matches('\u{feff}').to_owned();
    match text {
        Some(text) => read_text(path).is_ok_and(|(now, _)| unmarked(&now) == unmarked(text)),
        None => !path.exists(),
    }
}

/// Whether two paths lead to one file, through any kind of link.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    // Opening a pipe to compare it would block.
    if !a.is_file() || !b.is_file() {
        return false;
    }
    // Names come first, since a save between the two openings would make one file look like two.
    let is_same_name =
        a == b || matches!((dunce::canonicalize(a), dunce::canonicalize(b)), (Ok(a), Ok(b)) if a == b);
    is_same_name || same_file::is_same_file(a, b).unwrap_or(false)
}

/// The turn to edit a file. It is a file beside that one, because a save replaces the file itself.
pub(crate) struct Lock {
    path: PathBuf,
    _held: same_file::Handle,
}

impl Lock {
    pub fn take(edited: &Path) -> io::Result<Self> {
        let target = target_of(edited)?;
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let (path, start) = (target.with_file_name(format!(".{name}.lock")), Instant::now());
        while start.elapsed() < LOCK_WAIT {
            let file = when_free(|| File::options().read(true).append(true).create(true).open(&path))?;
            // On a drive that has no locks, the comparison of texts is the only guard.
            if !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                let held = same_file::Handle::from_file(file)?;
                // The last holder may have removed the file that we opened.
                if same_file::Handle::from_path(&path).is_ok_and(|named| named == held) {
                    return Ok(Self { path, _held: held });
                }
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Err(io::Error::other("another program is still writing it"))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn unsaved(path: &Path, error: io::Error) -> FileError {
    FileError::new(path.display(), format!("cannot save it: {error}"))
}

fn parent_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `path` leads to, if that may be written.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        _ => {}
    }
    let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if !parent_of(&target).is_dir() {
        return Err(io::Error::other("its folder does not exist"));
    }
    Ok(target)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = target_of(path)?;
    // A plain `create_new` gives a new file the user's usual permissions, not a temporary file's.
    let mut draft = tempfile::Builder::new().make_in(parent_of(&target), |p| File::create_new(p))?;
    draft.write_all(bytes)?;
    if let Ok(old) = fs::metadata(&target) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    let mut draft = draft.into_temp_path();
    rename(&draft, &target)?;
    draft.disable_cleanup(true);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_save_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.ron");
        edit(&path, None, b"old").unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();

        let error = Inputs::default().save(&path, b"new").unwrap_err();
        assert!(error.to_string().contains("read-only"), "{error}");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    /// Taken for another file, it would be saved over with no lock, and an input would go unguarded.
    #[test]
    #[cfg_attr(windows, ignore = "not every Windows drive replaces a file that is open")]
    fn a_file_stays_itself_while_others_replace_it() {
        let folder = tempfile::tempdir().unwrap();
        let (path, draft) = (folder.path().join("a.ron"), folder.path().join("draft"));
        fs::write(&path, "old").unwrap();
        fs::create_dir(folder.path().join("below")).unwrap();
        let spellings = [path.clone(), folder.path().join("below/../a.ron")];
        std::thread::scope(|scope| {
            let saver = scope.spawn(|| {
                for _ in 0..2000 {
                    fs::write(&draft, "new").unwrap();
                    fs::rename(&draft, &path).unwrap();
                }
            });
            while !saver.is_finished() {
                for spelling in &spellings {
                    assert!(is_same_file(&path, spelling), "{}", spelling.display());
                }
            }
        });
    }

    #[test]
    fn of_edits_made_to_one_text_exactly_one_lands() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("a.ron");
        fs::write(path, "old").unwrap();
        let landed: Vec<_> = std::thread::scope(|scope| {
            let start = |n: u8| scope.spawn(move || edit(path, Some("old"), &[b'a' + n]).map(|()| b'a' + n));
            (0..8)
                .map(start)
                .collect::<Vec<_>>()
                .into_iter()
                .filter_map(|own| own.join().unwrap().ok())
                .collect()
        });
        assert_eq!(fs::read(path).unwrap(), landed);
    }
}
