//! Telling each column's decimal mark from its numbers.

use super::cell::{Cell, decimal_shown};
use super::{Decimal, Fault, Setting};

/// How many rows are looked at, once any has shown a mark.
const SAMPLE_ROWS: usize = 2000;

/// What one column's numbers have shown.
#[derive(Clone, Default)]
struct Evidence {
    /// How many read with a point alone, and how many with a comma alone.
    point_count: usize,
    comma_count: usize,
    /// The first number that reads either way, with its line.
    doubtful: Option<(String, usize)>,
}

fn majority(point_count: usize, comma_count: usize) -> Option<Decimal> {
    (point_count + comma_count > 0).then_some(if comma_count > point_count {
        Decimal::Comma
    } else {
        Decimal::Point
    })
}

/// What the rows so far have shown.
pub(super) struct Survey {
    columns: Vec<Evidence>,
    row_count: usize,
    has_evidence: bool,
}

impl Survey {
    pub fn new(column_count: usize) -> Self {
        Self { columns: vec![Evidence::default(); column_count], row_count: 0, has_evidence: false }
    }

    pub fn is_enough(&self) -> bool {
        self.has_evidence && self.row_count >= SAMPLE_ROWS
    }

    pub fn add_row<'a>(&mut self, line: usize, cells: impl Iterator<Item = &'a str>) {
        self.row_count += 1;
        for (column, cell) in self.columns.iter_mut().zip(cells).filter(|(_, cell)| cell.contains([',', '.']))
        {
            match decimal_shown(cell) {
                Some(Decimal::Point) => column.point_count += 1,
                Some(Decimal::Comma) => column.comma_count += 1,
                None if column.doubtful.is_none()
                    && matches!(Cell::parse(cell, Decimal::Point), Cell::Number(..)) =>
                {
                    column.doubtful = Some((cell.trim().into(), line));
                }
                None => {}
            }
            self.has_evidence |= column.point_count + column.comma_count > 0;
        }
    }

    /// Each column's mark: its own if it shows one, or else the one that the user has `chosen`, or else the file's.
    /// `usual` is that of a file which shows none, unless that may be either.
    pub fn marks(&self, chosen: Option<Decimal>, usual: Option<Decimal>) -> Result<Vec<Decimal>, Fault> {
        let total = |count: fn(&Evidence) -> usize| self.columns.iter().map(count).sum();
        let of_file = majority(total(|own| own.point_count), total(|own| own.comma_count));
        let mark = |column: &Evidence| {
            let own = majority(column.point_count, column.comma_count).or(chosen);
            let Some((text, line)) = column.doubtful.as_ref().filter(|_| own.is_none()) else {
                return Ok(own.or(of_file).unwrap_or(Decimal::Point));
            };
            match (text.contains(','), of_file, usual) {
                (true, Some(mark), _)
                | (false, Some(mark @ Decimal::Point), _)
                | (false, None, Some(mark)) => Ok(mark),
                // Among decimal commas too, a program may print one column with points.
                _ => {
                    let cause = format!("`{text}` may have a fraction, or be over a thousand");
                    Err(Fault::unclear(Setting::Decimal, cause).at(*line))
                }
            }
        };
        self.columns.iter().map(mark).collect()
    }
}
