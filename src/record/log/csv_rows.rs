//! Reading a CSV file's rows into a table.

use super::cut::{self, LineEnds};
use super::decimal::Survey;
use super::layout::{Layout, Row, Rows};
use super::table::{Table, TableBuilder, check_size};
use super::{Decimal, Extent, Fault, Mapping, Setting};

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

/// Each column's decimal mark.
fn find_decimals(text: &str, layout: &Layout, mapping: &Mapping) -> Result<Vec<Decimal>, Fault> {
    let mut survey = Survey::new(layout.headings.len());
    let mut rows = DataRows::new(text, layout);
    let mut row = Row::default();
    while !survey.is_enough() && rows.read(&mut row) {
        survey.add_row(row.line, row.cells.iter());
    }
    // Semicolons are chosen where the comma is the decimal mark, so `1.234` may be over a thousand there.
    survey.marks(mapping.decimal, (layout.separator != b';').then_some(Decimal::Point))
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
    // Counting lines is far quicker than reading them.
    let is_counted = extent == Extent::Whole && mapping.only.is_none();
    let row_count = if is_counted { body.lines().filter(|line| !line.is_empty()).count() } else { 0 };
    check_size(row_count, layout.headings.len())?;
    let mut table =
        TableBuilder::new(layout.headings.clone(), find_decimals(text, &layout, mapping)?, mapping, extent)?;
    let mut rows = DataRows::new(text, &layout);
    let mut row = Row::default();
    let mut last_cell_count = layout.headings.len();
    let mut warnings = Vec::new();
    let mut line_ends = LineEnds::default();
    while !table.is_full() && rows.read(&mut row) {
        let written = &body[row.bytes.clone()];
        let last_cell = row.cells.iter().next_back().unwrap_or_default();
        if row.bytes.end == body.len() {
            let has_open_quote = written.matches('"').count() % 2 == 1;
            if has_open_quote && written.trim_end().contains('\n') {
                return Err(Fault::bad("a quote opens here, and is never closed").at(row.line));
            }
            let is_short = has_open_quote
                || line_ends.is_cut(last_cell)
                || row.cells.len() < last_cell_count.min(layout.headings.len());
            if is_short && !written.ends_with(['\n', '\r']) {
                warnings.push(cut::warning(written, row.line));
                break;
            }
        }
        if row.width() > layout.headings.len() {
            return Err(too_wide(&row, &layout));
        }
        last_cell_count = row.cells.len();
        line_ends.add(last_cell);
        table.push(row.line, |index| row.cell(index))?;
    }
    Ok(Table { is_own: layout.is_own, warnings, ..table.finish()? })
}
