//! How a CSV file is laid out: its separator, its header, and where its rows begin.

use super::cell::{Cell, MAX_VALUE_BYTES, means_no_value};
use super::heading::Heading;
use super::{Fault, Setting};
use crate::record::unit::Unit;
use csv::StringRecord;

/// A tie goes to the earlier one, since a comma may be a decimal mark.
const SEPARATORS: [u8; 3] = *b"\t;,";
/// How much of a file's start tells its layout.
const SAMPLE_ROWS: usize = 200;
const SHORT_FILE_ROWS: usize = 10;
const SAMPLE_BYTES: usize = 1 << 20;
/// Begins the last line of a file of Unreal's CSV profiler, whose whole header is on the line before.
const HEADER_AT_END: &str = "[HasHeaderRowAtEnd]";

/// One row's cells, with its place in the text.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub cells: StringRecord,
    /// The line that it starts on, counted from 1.
    pub line: usize,
    pub bytes: std::ops::Range<usize>,
}

impl Row {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default()
    }

    /// How many cells it has, up to the last that is not empty.
    pub fn width(&self) -> usize {
        (0..self.cells.len())
            .rev()
            .find(|index| !self.cell(*index).trim().is_empty())
            .map_or(0, |last| last + 1)
    }

    fn value_count(&self) -> usize {
        self.cells.iter().map(Cell::value_count).sum()
    }

    /// Joins the cells of each vector that was written with no quotes, as in `0.5,(1.0, 2.0, 3.0)`.
    fn join_vectors(&mut self) {
        let mut joined = Vec::<String>::new();
        let is_open = |cell: &&mut String| {
            cell.len() < MAX_VALUE_BYTES && cell.trim_start().starts_with('(') && !cell.contains(')')
        };
        for cell in &self.cells {
            match joined.last_mut().filter(is_open) {
                Some(open) => *open += &format!(",{cell}"),
                None => joined.push(cell.into()),
            }
        }
        if joined.last().is_some_and(|last| !last.contains('(') || last.contains(')')) {
            self.cells = joined.into();
        }
    }
}

/// Reads the rows that are not empty.
pub(super) struct Rows<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    has_brackets: bool,
    /// The start of the last row, as a byte and as a line.
    last_start: (usize, usize),
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        let has_brackets = separator == b',' && text.contains('(');
        Self { text, reader: builder.from_reader(text.as_bytes()), has_brackets, last_start: (0, 1) }
    }

    /// Reads the next row into `row`, and says whether there was one.
    pub fn read(&mut self, row: &mut Row) -> bool {
        loop {
            let from = self.reader.position().byte() as usize;
            // The text is UTF-8 and in memory, so reading it cannot fail.
            if !self.reader.read_record(&mut row.cells).unwrap_or(false) {
                return false;
            }
            // The reader's own count of lines is from before the blank ones that it skips.
            let bytes = self.text.as_bytes();
            let start = from + bytes[from..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            let (last_byte, last_line) = self.last_start;
            row.line = last_line + bytes[last_byte..start].iter().filter(|byte| **byte == b'\n').count();
            row.bytes = start..self.reader.position().byte() as usize;
            self.last_start = (start, row.line);
            if self.has_brackets && row.cells.as_slice().contains('(') {
                row.join_vectors();
            }
            if row.width() > 0 {
                return true;
            }
        }
    }

    fn sample(mut self) -> Vec<Row> {
        let mut row = Row::default();
        std::iter::from_fn(|| self.read(&mut row).then(|| row.clone())).take(SAMPLE_ROWS).collect()
    }
}

pub(super) struct Layout {
    pub separator: u8,
    pub headings: Vec<Heading>,
    /// The rows of names and units, which a file has again where it was added to.
    pub header_rows: Vec<Row>,
    /// The bytes of the text that hold its rows.
    pub rows: std::ops::Range<usize>,
    /// Whether Feelbench wrote it.
    pub is_own: bool,
}

/// The columns that hold values in most of the later rows of a sample, which come after any title.
fn value_columns(sample: &[Row]) -> Vec<usize> {
    let first = sample.iter().position(|row| row.value_count() > 0).unwrap_or(0);
    let mut later: Vec<_> = sample[first..].iter().collect();
    // In a longer file, many rows with no values show a text log. In a short one they are its title and its footer.
    if later.len() < SHORT_FILE_ROWS && later.iter().any(|row| row.value_count() > 1) {
        later.retain(|row| row.value_count() > 0);
    }
    let later = &later[later.len() / 3..];
    let width = later.iter().map(|row| row.width()).max().unwrap_or(0);
    let count = |index: usize| later.iter().filter(|row| Cell::is_value(row.cell(index))).count();
    (0..width).filter(|index| 5 * count(*index) > 2 * later.len()).collect()
}

/// Whether a row names the columns of values, or gives their units. It must have words for most of them.
fn is_header(row: &Row, columns: &[usize]) -> bool {
    let cells = || columns.iter().map(|index| row.cell(*index).trim());
    let is_word = |cell: &&str| !cell.is_empty() && !Cell::is_value(cell) && !means_no_value(cell);
    let value_count = cells().filter(|cell| Cell::is_value(cell)).count();
    2 * cells().filter(is_word).count() >= columns.len() && 4 * value_count < columns.len() && row.width() > 1
}

fn is_units(row: &Row) -> bool {
    let filled = || row.cells.iter().map(str::trim).filter(|cell| !cell.is_empty());
    let is_unit = |cell: &&str| Unit::named(cell).is_some() || cell.starts_with(['(', '[']) || *cell == "-";
    row.value_count() == 0 && 3 * filled().filter(is_unit).count() >= filled().count()
}

/// The index of a sample's header, if it has one before its values begin.
fn find_header(sample: &[Row], columns: &[usize]) -> Option<usize> {
    let is_data = |row: &Row| {
        2 * columns.iter().filter(|index| Cell::is_value(row.cell(**index))).count() > columns.len()
    };
    // A title may have a line or two of numbers, but not under names for every column.
    let is_under_header = |index: usize| {
        let above = index.checked_sub(1).map(|above| &sample[above]);
        above.is_some_and(|above| {
            is_header(above, columns) && columns.iter().all(|column| *column < above.width())
        })
    };
    let starts_data = |index: &usize| {
        let rows_needed = if is_under_header(*index) { 1 } else { 3 };
        sample[*index..].iter().take(rows_needed).all(is_data)
    };
    let first_data = (0..sample.len()).find(starts_data).or(sample.iter().position(is_data))?;
    let last = sample[..first_data].iter().rposition(|row| is_header(row, columns))?;
    let follows_names = last > 0 && is_units(&sample[last]) && is_header(&sample[last - 1], columns);
    Some(last - usize::from(follows_names))
}

/// The whole header of a file that has it at its end, and where the rows end.
fn header_at_end(text: &str, separator: u8) -> Option<(Row, usize)> {
    let (rest, last_line) = text.trim_end().rsplit_once('\n')?;
    let (rows, header) =
        rest.trim_end().rsplit_once('\n').filter(|_| last_line.starts_with(HEADER_AT_END))?;
    Some((Rows::new(header, separator).sample().pop()?, rows.len() + 1))
}

fn headings_of(names: &Row, units: &Row, width: usize, is_own: bool) -> Vec<Heading> {
    let heading = |index: usize| {
        let text = names.cell(index).trim();
        // Some programs write the header as a comment.
        let text = if index == 0 { text.trim_start_matches(['#', ' ']) } else { text };
        match text {
            "" => Heading { text: String::new(), ..Heading::parse(&format!("column_{}", index + 1)) },
            _ if is_own => Heading::own(text),
            _ => Heading::parse(text).in_unit(units.cell(index).trim().trim_matches('-')),
        }
    };
    (0..width).map(heading).collect()
}

impl Layout {
    /// Works out a text's layout. `header_line` is the header's line if the user has given it, or 0 for none.
    pub fn of(text: &str, header_line: Option<usize>) -> Result<Self, Fault> {
        let skipped_lines = text.split_inclusive('\n').take(header_line.unwrap_or(0).saturating_sub(1));
        let start: usize = skipped_lines.map(str::len).sum();
        let head = &text[start..text.floor_char_boundary(start + SAMPLE_BYTES)];
        let samples =
            SEPARATORS.iter().rev().map(|separator| (*separator, Rows::new(head, *separator).sample()));
        let value_count = |sample: &[Row]| -> usize {
            sample.iter().filter(|row| row.cells.len() > 1).map(|row| row.value_count() * 2 + 1).sum()
        };
        let (separator, mut sample) =
            samples.max_by_key(|(_, sample)| value_count(sample)).unwrap_or_default();
        let columns = value_columns(&sample);
        // A header is often typed with commas, above rows that have the separator of the player's language.
        if let Some(first) = sample.first_mut().filter(|first| first.cells.len() == 1) {
            let names: StringRecord = first.cell(0).split(',').collect();
            if columns.last().is_some_and(|last| names.len() > *last) {
                first.cells = names;
            }
        }
        let header = match header_line {
            None if columns.is_empty() => return Err(Self::no_table(&sample)),
            None => find_header(&sample, &columns),
            Some(0) => None,
            Some(line) if sample.is_empty() => {
                return Err(Fault::unclear(Setting::HeaderLine, format!("there is no line {line}")));
            }
            Some(_) => Some(0),
        };
        let below = &sample[header.map_or(0, |index| index + 1)..];
        let units = below.first().filter(|row| header.is_some() && is_units(row));
        let mut header_rows: Vec<_> =
            header.map(|index| &sample[index]).into_iter().chain(units).cloned().collect();
        let first_values = sample.iter().find(|row| row.value_count() > 0).map_or(0, |row| row.bytes.start);
        let mut rows = start + header_rows.last().map_or(first_values, |row| row.bytes.end)..text.len();
        if let Some((whole, end)) = header_at_end(text, separator) {
            header_rows = vec![whole];
            rows.end = end.max(rows.start);
        }
        let [names, units] = [0, 1].map(|index| header_rows.get(index).cloned().unwrap_or_default());
        let width = match header {
            Some(_) => names.width(),
            None => sample.iter().map(Row::width).max().unwrap_or(0),
        };
        let is_own = names.cell(0) == "tick" && names.cell(1) == "time_sec";
        Ok(Self {
            separator,
            headings: headings_of(&names, &units, width, is_own),
            header_rows,
            rows,
            is_own,
        })
    }

    fn no_table(sample: &[Row]) -> Fault {
        match sample {
            [header] if header.width() > 1 => Fault::bad("it has a header and no rows"),
            _ => Fault::unclear(
                Setting::Pattern,
                "it is no table with commas, semicolons or tabs between numbers",
            ),
        }
    }
}
