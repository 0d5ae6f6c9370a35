//! Deciding what each column becomes: a signal, a band, events or nothing.

use super::table::{Column, Table};
use super::time::is_frame_count;
use super::{ColumnUse, Fault, Mapping, Setting};
use crate::text::excerpt;

/// The most states of a band. Text with more is a stream of events.
pub(super) const MAX_STATES: usize = 64;
const MAX_BANDS: usize = 256;

/// What a column of text is. A state lasts over rows, and an event has a row to itself.
fn guess_text_use(column: &Column) -> ColumnUse {
    let rows: Vec<_> = column.words().map(|(row, _)| row).collect();
    let is_sparse = 2 * rows.len() < column.numbers.len();
    let lasts = 2 * rows.windows(2).filter(|pair| pair[1] == pair[0] + 1).count() >= rows.len();
    let is_named_so = ["event", "events", "message"].contains(&&*column.heading.stem);
    if is_named_so || is_sparse && !lasts {
        ColumnUse::Events
    } else if column.distinct_texts.len() <= MAX_STATES {
        ColumnUse::Band
    } else if 2 * column.distinct_texts.len() > column.numbers.len() {
        // New text on every row is an id or a stamp, and would bury the events.
        ColumnUse::Skip
    } else {
        ColumnUse::Events
    }
}

/// What a column is taken for unless the user says otherwise.
pub(super) fn guess(column: &Column, is_own: bool) -> ColumnUse {
    let heading = &column.heading;
    let has_text = !column.distinct_texts.is_empty();
    if is_own {
        return match &*heading.name {
            "tick" => ColumnUse::Skip,
            "events" => ColumnUse::Events,
            _ if has_text && (column.number_count == 0 || !column.is_numeric()) => ColumnUse::Band,
            _ => ColumnUse::Signal,
        };
    }
    let is_blank = column.number_count == 0 && heading.text.is_empty() && !has_text;
    if is_blank || column.is_clock() || is_frame_count(column) {
        ColumnUse::Skip
    } else if column.is_numeric() {
        ColumnUse::Signal
    } else {
        guess_text_use(column)
    }
}

/// The use of each column. `time_column` is no part of the run unless the user asks for it.
pub(super) fn of_columns(
    table: &mut Table,
    mapping: &Mapping,
    time_column: Option<usize>,
) -> Result<Vec<ColumnUse>, Fault> {
    let mut chosen = vec![None; table.columns.len()];
    if let Some(index) = time_column {
        chosen[index] = Some(ColumnUse::Skip);
    }
    for (name, column_use) in &mapping.columns {
        chosen[table.find(name, Setting::ColumnUse)?] = Some(*column_use);
    }
    let mut uses = Vec::new();
    for (column, chosen) in table.columns.iter().zip(chosen) {
        let column_use = chosen.unwrap_or_else(|| guess(column, table.is_own));
        let name = &column.heading.name;
        match (chosen, column_use, column.words().next()) {
            (None, ColumnUse::Signal, Some((row, text))) => {
                let cause = format!("`{}` is no number, as the rest of {name} are", excerpt(text));
                return Err(Fault::unclear(Setting::ColumnUse, cause).at(table.lines[row]));
            }
            (None, ColumnUse::Skip, Some((row, text))) => {
                let cause =
                    format!("{name} is left out, since each row has other text, such as `{}`", excerpt(text));
                table.warnings.push(Fault::unclear(Setting::ColumnUse, cause).at(table.lines[row]));
            }
            _ => {}
        }
        uses.push(column_use);
    }
    match uses.iter().filter(|column_use| **column_use == ColumnUse::Band).count() {
        ..=MAX_BANDS => Ok(uses),
        count => {
            let cause = format!("it has {count} columns of states, over the limit of {MAX_BANDS}");
            Err(Fault::unclear(Setting::ColumnUse, cause))
        }
    }
}
