//! A change to a text file that can be shown before it is made.

use crate::text::{Encoding, FileError, edit, holds, read_text};
use similar::{ChangeTag, TextDiff};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// After this long a comparison settles for listing more lines than it must.
const DIFF_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FileEdit {
    pub path: PathBuf,
    /// Absent if there is no such file yet.
    old_text: Option<String>,
    pub new_text: String,
    encoding: Encoding,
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
        let (old_text, encoding) = path.exists().then(|| read_text(path)).transpose()?.unzip();
        let (new_text, encoding) = (old_text.clone().unwrap_or_default(), encoding.unwrap_or_default());
        Ok(Self { path: path.to_owned(), old_text, new_text, encoding })
    }

    /// A whole new text for a file. Whatever is there and is not text counts as no lines.
    pub fn replacing(path: &Path, new_text: String) -> Self {
        let old_text = read_text(path).ok().map(|(text, _)| text);
        Self { path: path.to_owned(), old_text, new_text, encoding: Encoding::default() }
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
        holds(&self.path, self.old_text.as_deref())
    }

    /// Saves the new text in the file's own encoding, unless the file has changed since it was read.
    pub fn write(&self) -> Result<(), FileError> {
        edit(&self.path, self.old_text.as_deref(), &self.encoding.encode(&self.new_text))
    }
}
