//! Reading an engine's text log with a regular expression.

use super::cell::decimal_shown;
use super::heading::Heading;
use super::table::{Table, TableBuilder};
use super::{Decimal, Extent, Fault, Mapping, Setting};
use regex::Regex;

/// How many of the lines that match are searched for the decimal mark.
const DECIMAL_SAMPLE_LINES: usize = 1000;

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

/// The mark of the first number that shows one. A program prints no marks between thousands.
fn find_decimal(text: &str, regex: &Regex) -> Decimal {
    let matches = text.lines().filter_map(|line| regex.captures(line)).take(DECIMAL_SAMPLE_LINES);
    let mut marks = matches.filter_map(|groups| {
        let mut cells = groups.iter().skip(1).flatten();
        cells.find_map(|cell| {
            decimal_shown(&format!("{}0", cell.as_str())).filter(|_| cell.as_str().contains(['.', ',']))
        })
    });
    marks.next().unwrap_or(Decimal::Point)
}

pub(super) fn read(text: &str, pattern: &str, mapping: &Mapping, extent: Extent) -> Result<Table, Fault> {
    let regex = compile(pattern)?;
    let named =
        regex.capture_names().enumerate().filter_map(|(group, name)| Some((group, Heading::parse(name?))));
    let (groups, headings): (Vec<_>, Vec<_>) = named.unzip();
    let decimal = mapping.decimal.unwrap_or_else(|| find_decimal(text, &regex));
    let mut table = TableBuilder::new(headings, decimal, mapping, extent)?;
    let mut places = regex.capture_locations();
    let mut has_match = false;
    for (line, number) in text.lines().zip(1..) {
        if table.is_full() {
            break;
        }
        if regex.captures_read(&mut places, line).is_some() {
            has_match = true;
            table.push(number, |index| {
                places.get(groups[index]).map_or("", |(start, end)| &line[start..end])
            })?;
        }
    }
    if has_match {
        table.finish()
    } else {
        Err(Fault::unclear(Setting::Pattern, "no line matches the pattern"))
    }
}
