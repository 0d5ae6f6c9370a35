//! A log's rows, kept by column.

use super::cell::{Cell, means_no_value};
use super::heading::Heading;
use super::{Decimal, Extent, Fault, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Mapping, Setting};
use crate::record::unit::Unit;
use crate::text::{excerpt, unknown, without_inert_mark};
use std::borrow::Cow;
use std::collections::HashMap;

const PART_NAMES: [&str; 4] = ["x", "y", "z", "w"];

/// The cells under one heading.
pub(super) struct Column {
    pub heading: Heading,
    /// One for each row: NaN where the cell is no number. A clock's time is in seconds.
    pub numbers: Vec<f64>,
    pub number_count: usize,
    /// How many of those numbers are times of a clock.
    pub clock_count: usize,
    /// Each row that holds text, in order, with that text's place in `distinct_texts`.
    texts: Vec<(u32, u32)>,
    pub distinct_texts: Vec<String>,
    text_places: HashMap<String, u32>,
    /// The unit that was first typed beside a number.
    typed_unit: Option<&'static Unit>,
    /// The parts of its vectors, each with NaN for the other rows.
    parts: Vec<Vec<f64>>,
    /// Whether its vectors are spelled `X=1 Y=2 Z=3`, as Unreal's are.
    pub is_unreal_vector: bool,
}

impl Column {
    fn new(heading: Heading) -> Self {
        Self {
            heading,
            numbers: Vec::new(),
            number_count: 0,
            clock_count: 0,
            texts: Vec::new(),
            distinct_texts: Vec::new(),
            text_places: HashMap::new(),
            typed_unit: None,
            parts: Vec::new(),
            is_unreal_vector: false,
        }
    }

    fn push(&mut self, text: &str, decimal: Decimal) {
        let row = self.numbers.len();
        let number = match Cell::parse(text, decimal) {
            Cell::Empty => None,
            Cell::Number(number, None) => Some(number),
            Cell::Number(number, Some(unit)) => {
                let usual = *self.typed_unit.get_or_insert_with(|| {
                    self.heading.known_unit().filter(|own| own.quantity == unit.quantity).unwrap_or(unit)
                });
                let converted = unit.factor_to(usual).map(|factor| number * factor);
                converted.or_else(|| self.push_text(row, text.trim()))
            }
            Cell::Clock(time_sec) => {
                self.clock_count += 1;
                Some(time_sec)
            }
            Cell::Vector(vector) => {
                self.is_unreal_vector = text.trim_start().starts_with('X');
                self.parts.resize(self.parts.len().max(vector.len()), Vec::new());
                for (part, number) in self.parts.iter_mut().zip(vector) {
                    part.resize(row, f64::NAN);
                    part.push(number);
                }
                None
            }
            Cell::Text(text) => self.push_text(row, without_inert_mark(text)),
        };
        self.number_count += usize::from(number.is_some());
        self.numbers.push(number.unwrap_or(f64::NAN));
    }

    /// Notes a row's text. Returns the number that it gives, which is none.
    fn push_text(&mut self, row: usize, text: &str) -> Option<f64> {
        let place = self.text_places.get(text).copied().unwrap_or_else(|| {
            let place = self.distinct_texts.len() as u32;
            self.distinct_texts.push(text.into());
            self.text_places.insert(text.into(), place);
            place
        });
        self.texts.push((row as u32, place));
        None
    }

    /// This column as it is, or else a column for each part of its vectors.
    fn finish(mut self) -> Vec<Self> {
        if let Some(unit) = self.typed_unit {
            self.heading = self.heading.clone().in_unit(unit.symbol);
        }
        let of_part = |(part, axis): (&Vec<f64>, &str)| {
            let mut numbers = part.clone();
            numbers.resize(self.numbers.len(), f64::NAN);
            Self {
                number_count: numbers.iter().filter(|number| !number.is_nan()).count(),
                numbers,
                texts: self.texts.clone(),
                distinct_texts: self.distinct_texts.clone(),
                is_unreal_vector: self.is_unreal_vector,
                ..Self::new(self.heading.of_part(axis))
            }
        };
        let parts: Vec<_> = self.parts.iter().zip(PART_NAMES).map(of_part).collect();
        let vector_count = parts.first().map_or(0, |part| part.number_count);
        if vector_count > self.number_count { parts } else { vec![self] }
    }

    /// A row's cell as text, unless it is empty.
    pub fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        match self.texts.binary_search_by_key(&(row as u32), |(row, _)| *row) {
            Ok(index) => Some(self.distinct_texts[self.texts[index].1 as usize].as_str().into()),
            Err(_) => (!self.numbers[row].is_nan()).then(|| self.numbers[row].to_string().into()),
        }
    }

    /// Each row with its text, leaving out such text as `NaN`.
    pub fn words(&self) -> impl Iterator<Item = (usize, &str)> {
        let is_word: Vec<_> = self.distinct_texts.iter().map(|text| !means_no_value(text)).collect();
        let words = self.texts.iter().filter(move |(_, place)| is_word[*place as usize]);
        words.map(|(row, place)| (*row as usize, &*self.distinct_texts[*place as usize]))
    }

    /// Whether it is meant to hold numbers, even if some cells do not.
    pub fn is_numeric(&self) -> bool {
        4 * self.number_count >= self.words().count()
    }

    pub fn is_clock(&self) -> bool {
        2 * self.clock_count > self.number_count && self.is_numeric()
    }
}

/// Every row that has been read.
pub(super) struct Table {
    pub columns: Vec<Column>,
    /// Each row's line in the file, counted from 1.
    pub lines: Vec<usize>,
    /// Whether Feelbench wrote it.
    pub is_own: bool,
    pub warnings: Vec<Fault>,
}

/// The index of the heading that a user means by a name.
fn find<'a>(headings: impl Iterator<Item = &'a Heading> + Clone, name: &str) -> Result<usize, String> {
    let distances = headings.clone().enumerate();
    let nearest = distances.filter_map(|(index, heading)| Some((heading.distance_from(name)?, index))).min();
    nearest.map(|(_, index)| index).ok_or_else(|| unknown("column", name, headings.map(|own| &*own.name)))
}

impl Table {
    /// The index of the column that a setting names.
    pub fn find(&self, name: &str, setting: Setting) -> Result<usize, Fault> {
        find(self.columns.iter().map(|column| &column.heading), name)
            .map_err(|cause| Fault::unclear(setting, cause))
    }
}

/// Refuses a size that is past a limit.
pub(super) fn check_size(rows: usize, columns: usize) -> Result<(), Fault> {
    if columns > MAX_COLUMNS {
        Err(Fault::bad(format!("it has {columns} columns, over the limit of {MAX_COLUMNS}")))
    } else if rows > MAX_ROWS {
        Err(Fault::bad(format!("it is over the limit of {MAX_ROWS} rows")))
    } else if rows * columns > MAX_CELLS {
        Err(Fault::bad(format!("with {columns} columns, it is over the limit of {MAX_CELLS} cells")))
    } else {
        Ok(())
    }
}

/// A table that rows are being added to.
pub(super) struct TableBuilder {
    table: Table,
    /// Each column's decimal mark.
    decimals: Vec<Decimal>,
    /// The column that decides which rows are kept, and the text that it must have.
    only: Option<(usize, String)>,
    extent: Extent,
}

impl TableBuilder {
    pub fn new(
        headings: Vec<Heading>,
        decimals: Vec<Decimal>,
        mapping: &Mapping,
        extent: Extent,
    ) -> Result<Self, Fault> {
        let only =
            mapping.only.as_ref().map(|(name, value)| Ok((find(headings.iter(), name)?, value.clone())));
        let only = only.transpose().map_err(|cause: String| Fault::unclear(Setting::Only, cause))?;
        let columns = headings.into_iter().map(Column::new).collect();
        let table = Table { columns, lines: Vec::new(), is_own: false, warnings: Vec::new() };
        Ok(Self { table, decimals, only, extent })
    }

    /// Whether it has as many rows as were asked for.
    pub fn is_full(&self) -> bool {
        matches!(self.extent, Extent::Head(rows) if self.table.lines.len() >= rows)
    }

    /// Adds a row, unless the mapping leaves it out. `cell` gives a column's text by its index.
    pub fn push<'a>(&mut self, line: usize, cell: impl Fn(usize) -> &'a str) -> Result<(), Fault> {
        if let Some((column, wanted)) = &self.only {
            let text = cell(*column).trim();
            let parse = |text| Cell::parse(text, self.decimals[*column]);
            if text != wanted && parse(text) != parse(wanted) {
                return Ok(());
            }
        }
        self.table.lines.push(line);
        check_size(self.table.lines.len(), self.decimals.len()).map_err(|fault| fault.at(line))?;
        for (index, column) in self.table.columns.iter_mut().enumerate() {
            column.push(cell(index), self.decimals[index]);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Table, Fault> {
        let Self { mut table, only, .. } = self;
        if table.lines.is_empty() {
            return Err(match only {
                Some((column, value)) => {
                    let name = &table.columns[column].heading.name;
                    Fault::unclear(Setting::Only, format!("no row has `{}` for {name}", excerpt(&value)))
                }
                None => Fault::bad("it has a header and no rows"),
            });
        }
        table.columns = table.columns.into_iter().flat_map(Column::finish).collect();
        check_size(table.lines.len(), table.columns.len())?;
        let mut taken = std::collections::HashSet::new();
        for Column { heading, .. } in &mut table.columns {
            let numbered = (2..).map(|number| format!("{}_{number}", heading.name));
            let free =
                [heading.name.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
            heading.name = free.unwrap_or_default();
        }
        Ok(table)
    }
}
