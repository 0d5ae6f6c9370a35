//! How the start of a log reads with a mapping, for the user to check and to change.

use super::position::Position;
use super::table::{Column, Table};
use super::ticks::Timing;
use super::time::{self, TimeSource};
use super::{ColumnUse, Extent, Fault, Log, Mapping, read_table, uses};
use crate::text::{excerpt, one_line, rounded};
use regex::Regex;

/// How much of a log is looked at.
const HEAD_ROWS: usize = 2000;
const SHOWN_ROWS: usize = 6;

pub(crate) struct PreviewColumn {
    pub name: String,
    /// Its first few cells.
    pub cells: Vec<String>,
    /// What it becomes unless the user says otherwise.
    pub usual_use: ColumnUse,
    pub is_time: bool,
}

pub(crate) struct Preview {
    /// Nothing, if the log is no table yet.
    pub columns: Vec<PreviewColumn>,
    /// The first few lines of the file, or else those that the `suggested_pattern` would read.
    pub lines: Vec<String>,
    /// A pattern for the commonest line of a text log.
    pub suggested_pattern: Option<String>,
    /// How the time and the position were read, or what is wrong.
    pub outcome: Result<String, Fault>,
}

fn describe(table: &mut Table, mapping: &Mapping, source: TimeSource) -> Result<String, Fault> {
    // Which parts there are shows only in the whole log.
    let sorted = Mapping { part: Some(super::Part::Sorted), ..mapping.clone() };
    let timing = Timing::of(table, source, &sorted)?;
    let uses = uses::of_columns(table, mapping, source.column())?;
    let mut words = format!("About {} rows a second.", rounded(1.0 / timing.step_sec, 1));
    if let Some(position) = Position::of(table, &uses, mapping, &timing)? {
        let names: Vec<_> =
            position.columns.iter().map(|index| &*table.columns[*index].heading.name).collect();
        let (unit, axes) = (position.unit(), position.axes.label());
        words += &format!(" The trail is {}, in {unit}: {axes}.", names.join(", "));
    }
    Ok(words)
}

impl Log {
    fn head_table(&self, mapping: &Mapping) -> Result<Table, Fault> {
        // A CSV file may have its header at its end.
        let text = if mapping.pattern.is_some() { self.head() } else { &self.text };
        read_table(text, mapping, Extent::Head(HEAD_ROWS))
    }

    /// The names of the columns that a mapping finds. Logs that one game wrote have the same.
    pub fn column_names(&self, mapping: &Mapping) -> Option<Vec<String>> {
        let table = self.head_table(&Mapping { only: None, ..mapping.clone() }).ok()?;
        Some(table.columns.into_iter().map(|column| column.heading.name).collect())
    }

    pub fn preview(&self, mapping: &Mapping) -> Preview {
        let first_lines = |is_shown: &dyn Fn(&&str) -> bool| {
            self.head().lines().filter(is_shown).take(SHOWN_ROWS).map(one_line).collect()
        };
        let mut table = match self.head_table(mapping) {
            Ok(table) => table,
            Err(fault) => {
                let is_text = fault.setting == Some(super::Setting::Pattern);
                let suggested_pattern = is_text.then(|| super::suggest::pattern_for(self.head())).flatten();
                let regex = suggested_pattern.as_deref().and_then(|pattern| Regex::new(pattern).ok());
                let lines = first_lines(&|line| regex.as_ref().is_none_or(|regex| regex.is_match(line)));
                return Preview { columns: Vec::new(), lines, suggested_pattern, outcome: Err(fault) };
            }
        };
        let source = TimeSource::of(&table, mapping);
        let time_column =
            source.as_ref().map_or_else(|_| time::column_of(&table, mapping).ok(), |source| source.column());
        let column = |(index, column): (usize, &Column)| PreviewColumn {
            name: column.heading.name.clone(),
            cells: (0..table.lines.len().min(SHOWN_ROWS))
                .map(|row| excerpt(&column.text(row).unwrap_or_default()))
                .collect(),
            usual_use: uses::guess(column, table.is_own),
            is_time: time_column == Some(index),
        };
        let columns = table.columns.iter().enumerate().map(column).collect();
        let outcome = source.and_then(|source| describe(&mut table, mapping, source));
        Preview { columns, lines: first_lines(&|_| true), suggested_pattern: None, outcome }
    }
}
