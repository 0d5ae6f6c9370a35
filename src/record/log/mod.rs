//! Play logs: CSV files and engines' text logs, read as runs.
//!
//! The text becomes a [`Table`] of typed columns, by `csv_rows` or by `pattern`. Then `time` finds each row's time,
//! `ticks` puts the rows on ticks, and `build` records them. A [`Mapping`] settles whatever cannot be told.

mod build;
mod cell;
mod csv_rows;
mod cut;
mod decimal;
mod heading;
mod labels;
mod layout;
mod mapping;
mod pattern;
mod position;
#[cfg(feature = "gui")]
mod preview;
mod suggest;
mod table;
#[cfg(test)]
mod tests;
mod ticks;
mod time;
mod uses;

pub(crate) use mapping::{ColumnUse, Decimal, LengthUnit, Mapping, Part, Setting, TimeUnit};
#[cfg(feature = "gui")]
pub(crate) use preview::{Preview, PreviewColumn};
#[cfg(feature = "gui")]
pub(crate) use time::ROW;

use super::Run;
use crate::text::{FileError, decode_text, has_ending, peek, read_bytes};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use table::Table;

const MAX_BYTES: u64 = 256 << 20;
/// How much of a text log's start is searched for a pattern.
const HEAD_BYTES: usize = 4 << 20;
const MAX_ROWS: usize = 2_000_000;
const MAX_COLUMNS: usize = 1000;
/// The most rows or ticks, times columns.
const MAX_CELLS: usize = 50_000_000;

/// Whether a file's ending says that it is a table.
pub(crate) fn is_csv(path: &Path) -> bool {
    has_ending(path, &["csv", "tsv", "tab"])
}

/// Whether a file is a log, by its ending. Our own files may be saved as plain text too.
pub(crate) fn is_log(path: &Path) -> bool {
    let is_ours = || {
        let head = peek(path);
        let first =
            head.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(['/', '#']));
        let name = first.and_then(|line| line.split_once('('));
        name.is_some_and(|(name, _)| ["Scene", "Preset", "Schema", ""].contains(&name.trim()))
    };
    is_csv(path) || has_ending(path, &["log", "txt"]) && !is_ours()
}

/// What keeps a log from being read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    /// Counted from 1, if the fault has one.
    line: Option<usize>,
    cause: String,
    /// The part of the mapping that would settle it, unless the file itself must be mended.
    pub setting: Option<Setting>,
}

impl Fault {
    fn bad(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into(), setting: None }
    }

    fn unclear(setting: Setting, cause: impl Into<String>) -> Self {
        Self { setting: Some(setting), ..Self::bad(cause) }
    }

    fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// This fault as whole sentences, with what to choose in the editor.
    #[cfg(feature = "gui")]
    pub fn as_question(&self) -> String {
        let place = self.line.map_or("In this log".into(), |line| format!("On line {line}"));
        format!("{place}, {}. {}", self.cause, self.setting.map_or("", Setting::editor_advice))
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// A log's text.
#[derive(Clone, Debug)]
pub(crate) struct Log {
    pub path: PathBuf,
    text: Arc<String>,
}

/// Two are equal if they are one reading of the file, since their texts may be huge.
impl PartialEq for Log {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.text, &other.text)
    }
}

/// A log as a run.
#[derive(Debug)]
pub(crate) struct Reading {
    pub run: Run,
    /// What was left out of it, and why.
    pub warnings: Vec<Fault>,
}

impl Log {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let (text, _) = decode_text(path, &read_bytes(path, MAX_BYTES)?)?;
        Ok(Self::new(path, text))
    }

    pub fn new(path: &Path, mut text: String) -> Self {
        // A file that was open in a crash may end in zeros.
        text.truncate(text.trim_end_matches('\0').len());
        Self { path: path.into(), text: text.into() }
    }

    #[cfg(feature = "gui")]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its start, in whole lines.
    fn head(&self) -> &str {
        let head = &self.text[..self.text.floor_char_boundary(HEAD_BYTES)];
        let is_whole = head.len() == self.text.len();
        head.rsplit_once('\n').filter(|_| !is_whole).map_or(head, |(lines, _)| lines)
    }

    /// The error for a fault of its own, with the flag that settles that, and for a text log a pattern to try.
    pub fn error(&self, fault: &Fault) -> FileError {
        let suggested =
            (fault.setting == Some(Setting::Pattern)).then(|| suggest::pattern_for(self.head())).flatten();
        let advice = match (suggested, fault.setting) {
            (Some(pattern), _) => format!("; its commonest line is read with this --pattern: {pattern}"),
            (None, Some(setting)) => format!("; {}", setting.flag_advice()),
            (None, None) => String::new(),
        };
        let error = FileError::new(self.path.display(), format!("{}{advice}", fault.cause));
        if let Some(line) = fault.line { error.at(line, 1) } else { error }
    }

    pub fn read(&self, mapping: &Mapping) -> Result<Reading, Fault> {
        let table = read_table(&self.text, mapping, Extent::Whole)?;
        let title = self.path.file_name().unwrap_or_default().to_string_lossy();
        build::run_of(table, mapping, &title)
    }
}

/// How much of a log is read.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Whole,
    /// No more than this many rows.
    #[cfg_attr(not(feature = "gui"), expect(dead_code, reason = "only the editor has a preview"))]
    Head(usize),
}

fn read_table(text: &str, mapping: &Mapping, extent: Extent) -> Result<Table, Fault> {
    if text.trim().is_empty() {
        return Err(Fault::bad("the file is empty"));
    }
    match &mapping.pattern {
        Some(pattern) => pattern::read(text, pattern, mapping, extent),
        None => csv_rows::read(text, mapping, extent),
    }
}
