//! A change to a text file that can be shown before it is made.

use crate::text::{Encoding, FileError, decode_text, read_bytes};
use similar::{ChangeTag, TextDiff};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// After this long a comparison settles for listing more lines than it must.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// The largest file of an engine's that is read. A scene may hold baked meshes as text.
const MAX_FILE_BYTES: u64 = 512 << 20;

pub(super) fn read_large_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    read_bytes(path, MAX_FILE_BYTES)
}

fn read_large_text(path: &Path) -> Result<(String, Encoding), FileError> {
    decode_text(path, &read_large_bytes(path)?)
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FileEdit {
    pub path: PathBuf,
    /// Absent if there is no such file yet.
    old_text: Option<String>,
    pub new_text: String,
    encoding: Encoding,
    /// Whether it replaces whatever is there, even if that is not text.
    is_replacement: bool,
}

/// A line that an edit takes out or puts in, with its number in the old or the new text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DiffLine {
    Old(usize, String),
    New(usize, String),
}

impl std::fmt::Display for DiffLine {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Old(number, text) => write!(f, "{number:>5} - {text}"),
            Self::New(number, text) => write!(f, "{number:>5} + {text}"),
        }
    }
}

impl FileEdit {
    /// Reads the file, if there is one, as an edit that changes nothing yet.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let (old_text, encoding) = path.exists().then(|| read_large_text(path)).transpose()?.unzip();
        let (new_text, encoding) = (old_text.clone().unwrap_or_default(), encoding.unwrap_or_default());
        Ok(Self { path: path.to_owned(), old_text, new_text, encoding, is_replacement: false })
    }

    /// A whole new text for a file. Whatever is there and is not text counts as no lines.
    pub fn replacing(path: &Path, new_text: String) -> Self {
        let old_text = read_large_text(path).ok().map(|(text, _)| text);
        Self {
            path: path.to_owned(),
            old_text,
            new_text,
            encoding: Encoding::default(),
            is_replacement: true,
        }
    }

    pub fn old_text(&self) -> &str {
        self.old_text.as_deref().unwrap_or_default()
    }

    pub fn is_change(&self) -> bool {
        self.old_text() != self.new_text
    }

    pub fn diff(&self) -> Vec<DiffLine> {
        // Split here, so that giving the last line its line end is no change to it.
        let [old, new] = [self.old_text(), &self.new_text].map(|text| text.lines().collect::<Vec<_>>());
        let diff = TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old, &new);
        let line = |change: similar::Change<&str>| {
            let text = change.value().replace(char::is_control, " ");
            match change.tag() {
                ChangeTag::Delete => Some(DiffLine::Old(change.old_index()? + 1, text)),
                ChangeTag::Insert => Some(DiffLine::New(change.new_index()? + 1, text)),
                ChangeTag::Equal => None,
            }
        };
        diff.iter_all_changes().filter_map(line).collect()
    }

    /// Whether the file is still as it was read.
    pub fn is_current(&self) -> bool {
        match &self.old_text {
            Some(old) => read_large_text(&self.path).is_ok_and(|(now, _)| now == *old),
            None => !self.path.exists() || self.is_replacement,
        }
    }

    /// The new text in the file's own encoding.
    pub fn new_bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.new_text)
    }
}
