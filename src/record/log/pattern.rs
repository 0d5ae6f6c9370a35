//! Reading an engine's text log with a regular expression.

use super::cut::{self, LineEnds};
use super::heading::Heading;
use super::table::{Table, TableBuilder};
use super::{Decimal, Extent, Fault, Mapping, Setting};
use regex::Regex;
use std::borrow::Cow;

fn compile(pattern: &str) -> Result<Regex, Fault> {
    let regex = Regex::new(pattern).map_err(|error| {
        let message = error.to_string();
        let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Fault::unclear(Setting::Pattern, format!("the pattern is no regular expression: {cause}"))
    })?;
    match regex.capture_names().flatten().next() {
        Some(_) => Ok(regex),
        None => Err(Fault::unclear(Setting::Pattern, "the pattern has no named group")),
    }
}

pub(super) fn read(text: &str, pattern: &str, mapping: &Mapping, extent: Extent) -> Result<Table, Fault> {
    let regex = compile(pattern)?;
    let named =
        regex.capture_names().enumerate().filter_map(|(group, name)| Some((group, Heading::parse(name?))));
    let (groups, headings): (Vec<_>, Vec<_>) = named.unzip();
    let decimals = vec![mapping.decimal.unwrap_or(Decimal::Point); groups.len()];
    let mut table = TableBuilder::new(headings, decimals, mapping, extent)?;
    let mut places = regex.capture_locations();
    let mut has_match = false;
    let mut line_ends = LineEnds::default();
    let mut warnings = Vec::new();
    for (written, number) in text.split_inclusive('\n').zip(1..) {
        let line = written.trim_end_matches(['\r', '\n']);
        if table.is_full() {
            break;
        }
        if regex.captures_read(&mut places, line).is_none() {
            continue;
        }
        has_match = true;
        let cell = |index: usize| places.get(groups[index]).map_or("", |(start, end)| &line[start..end]);
        let last_cell = cell(groups.len() - 1);
        if line == written && line_ends.is_cut(last_cell) {
            warnings.push(cut::warning(line, number));
            break;
        }
        line_ends.add(last_cell);
        let cells: Vec<_> = (0..groups.len()).map(|index| with_decimal_point(cell(index), mapping)).collect();
        table.push(number, |index| &cells[index])?;
    }
    match has_match {
        true => Ok(Table { warnings, ..table.finish()? }),
        false => Err(Fault::unclear(Setting::Pattern, "no line matches the pattern")),
    }
}

/// A number such as `1,250` with a point, unless the user has given the decimal mark. A program prints no marks
/// between thousands.
fn with_decimal_point<'a>(cell: &'a str, mapping: &Mapping) -> Cow<'a, str> {
    let pointed = (mapping.decimal.is_none() && cell.contains(',')).then(|| cell.replace(',', "."));
    pointed.filter(|text| text.parse::<f64>().is_ok()).map_or(cell.into(), Cow::Owned)
}
