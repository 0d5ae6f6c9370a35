//! Reading a CSV file's rows into a table.

use super::cell::{Cell, decimal_shown};
use super::layout::{Layout, Row, Rows};
use super::table::{Table, TableBuilder};
use super::{Decimal, Extent, Fault, Mapping, Setting};
use crate::text::excerpt;

const DECIMAL_SAMPLE_CELLS: usize = 100;

/// The rows below the header, without comments and without the header where that comes again.
struct DataRows<'a> {
    rows: Rows<'a>,
    layout: &'a Layout,
    lines_before: usize,
}

impl<'a> DataRows<'a> {
    fn new(text: &'a str, layout: &'a Layout) -> Self {
        let rows = Rows::new(&text[layout.rows.clone()], layout.separator);
        Self { rows, layout, lines_before: text[..layout.rows.start].matches('\n').count() }
    }

    fn read(&mut self, row: &mut Row) -> bool {
        while self.rows.read(row) {
            let first = row.cell(0);
            let is_comment = first.starts_with("# ") || first.starts_with(['#', '`']) && row.width() == 1;
            if !is_comment && self.layout.header_rows.iter().all(|header| header.cells != row.cells) {
                row.line += self.lines_before;
                return true;
            }
        }
        false
    }
}

/// The decimal mark of most of the first numbers that read one way only. If none does, `1,234` is in doubt.
fn find_decimal(text: &str, layout: &Layout) -> Result<Decimal, Fault> {
    // Semicolons are chosen where the comma is the decimal mark, so `1.234` may be over a thousand there.
    let doubtful_marks: &[char] = if layout.separator == b';' { &[',', '.'] } else { &[','] };
    let mut rows = DataRows::new(text, layout);
    let mut row = Row::default();
    let mut doubt = None;
    let mut marks = Vec::new();
    while marks.len() < DECIMAL_SAMPLE_CELLS && rows.read(&mut row) {
        for cell in row.cells.iter().filter(|cell| cell.contains([',', '.'])) {
            marks.extend(decimal_shown(cell));
            let is_number = || matches!(Cell::parse(cell, Decimal::Point), Cell::Number(..));
            if doubt.is_none() && cell.contains(doubtful_marks) && is_number() {
                let cause = format!("`{}` may have a fraction, or be over a thousand", cell.trim());
                doubt = Some(Fault::unclear(Setting::Decimal, cause).at(row.line));
            }
        }
    }
    let comma_count = marks.iter().filter(|mark| **mark == Decimal::Comma).count();
    match doubt {
        Some(doubt) if marks.is_empty() => Err(doubt),
        _ if 2 * comma_count > marks.len() => Ok(Decimal::Comma),
        _ => Ok(Decimal::Point),
    }
}

fn too_wide(row: &Row, layout: &Layout) -> Fault {
    let counts = format!("this row has {} cells, and the header has {}", row.width(), layout.headings.len());
    let is_whole = |cell: &str| cell.trim().parse::<i64>().is_ok();
    let has_split_numbers = layout.separator == b','
        && !row.cells.as_slice().contains('.')
        && row.cells.iter().filter(|cell| is_whole(cell)).count() > 2;
    let fault = match has_split_numbers {
        true => Fault::bad(format!(
            "{counts}. With decimal commas, it needs semicolons or tabs between its cells"
        )),
        false => Fault::unclear(Setting::HeaderLine, counts),
    };
    fault.at(row.line)
}

pub(super) fn read(text: &str, mapping: &Mapping, extent: Extent) -> Result<Table, Fault> {
    let layout = Layout::of(text, mapping.header_line)?;
    let body = &text[layout.rows.clone()];
    let start_table = |decimal| TableBuilder::new(layout.headings.clone(), decimal, mapping, extent);
    if extent == Extent::Whole && mapping.only.is_none() {
        // Counting lines is far quicker than reading them.
        start_table(Decimal::Point)?.check_size(body.lines().filter(|line| !line.is_empty()).count())?;
    }
    let mut table = start_table(mapping.decimal.map_or_else(|| find_decimal(text, &layout), Ok)?)?;
    let mut rows = DataRows::new(text, &layout);
    let mut row = Row::default();
    let mut last_cell_count = layout.headings.len();
    let mut warnings = Vec::new();
    while !table.is_full() && rows.read(&mut row) {
        let written = &body[row.bytes.clone()];
        if row.bytes.end == body.len() {
            let has_open_quote = written.matches('"').count() % 2 == 1;
            if has_open_quote && written.trim_end().contains('\n') {
                return Err(Fault::bad("a quote opens here, and is never closed").at(row.line));
            }
            let is_short = has_open_quote || row.cells.len() < last_cell_count.min(layout.headings.len());
            if is_short && !written.ends_with(['\n', '\r']) {
                let cause = format!("the file is cut short here, so `{}` is left out", excerpt(written));
                warnings.push(Fault::bad(cause).at(row.line));
                break;
            }
        }
        if row.width() > layout.headings.len() {
            return Err(too_wide(&row, &layout));
        }
        last_cell_count = row.cells.len();
        table.push(row.line, |index| row.cell(index))?;
    }
    Ok(Table { is_own: layout.is_own, warnings, ..table.finish()? })
}
