//! What one cell holds: a number, a clock's time, a vector or text.

use super::Decimal;
use crate::record::unit::Unit;
use jiff::civil::{DateTime, Time};
use jiff::{Timestamp, tz::Offset};
use smallvec::SmallVec;

/// What programs write where there is no number, in lower case.
const NO_VALUE: [&str; 15] = [
    "nan",
    "-nan",
    "na",
    "n/a",
    "null",
    "none",
    "nil",
    "-",
    "---",
    "inf",
    "-inf",
    "infinity",
    "-infinity",
    "#n/a",
    "#nv",
];
/// What may stand between a number's thousands, beside the point or the comma.
const THOUSANDS_SPACES: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\''];
/// No number, time or vector is longer.
pub(super) const MAX_VALUE_BYTES: usize = 160;

#[derive(Debug, PartialEq)]
pub(super) enum Cell<'a> {
    Empty,
    /// With the unit that is typed beside it, if one is.
    Number(f64, Option<&'static Unit>),
    /// Seconds since midnight, or since 1970 if it has a date.
    Clock(f64),
    Vector(SmallVec<[f64; 4]>),
    Text(&'a str),
}

impl<'a> Cell<'a> {
    pub fn parse(text: &'a str, decimal: Decimal) -> Self {
        let text = text.trim();
        if text.is_empty() {
            return Self::Empty;
        }
        if text.len() > MAX_VALUE_BYTES || !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return Self::Text(text);
        }
        (number(text, decimal).map(|number| Self::Number(number, None)))
            .or_else(|| clock_sec(text).map(Self::Clock))
            .or_else(|| vector(text, decimal).map(Self::Vector))
            .or_else(|| number_with_unit(text, decimal))
            .unwrap_or(Self::Text(text))
    }

    /// How many numbers some text holds: one if it is a number or a time, more if it is a vector, and else none.
    pub fn value_count(text: &str) -> usize {
        match Cell::parse(text, Decimal::Point) {
            Cell::Empty | Cell::Text(_) => 0,
            Cell::Number(..) | Cell::Clock(_) => 1,
            Cell::Vector(parts) => parts.len(),
        }
    }

    pub fn is_value(text: &str) -> bool {
        Self::value_count(text) > 0
    }
}

/// Whether some text stands for a missing number, as `NaN`, `#DIV/0!` and `-nan(ind)` do.
pub(super) fn means_no_value(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_spreadsheet_error = text.starts_with('#') && text.ends_with(['!', '?', '#']);
    NO_VALUE.contains(&&*text)
        || is_spreadsheet_error
        || text.ends_with('∞')
        || ["nan(", "1.#"].iter().any(|start| text.trim_start_matches('-').starts_with(start))
}

/// Reads a number with a column's decimal mark, or else with the other, since some programs mix the two.
fn number(text: &str, decimal: Decimal) -> Option<f64> {
    let other = if decimal == Decimal::Point { Decimal::Comma } else { Decimal::Point };
    number_with_mark(text, decimal).or_else(|| number_with_mark(text, other))
}

fn number_with_mark(text: &str, decimal: Decimal) -> Option<f64> {
    let (mark, thousands) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    if (decimal == Decimal::Point || !text.contains('.'))
        && let Ok(number) = text.parse()
    {
        return Some(number);
    }
    let (sign, digits) = text.strip_prefix(['-', '−']).map_or((1.0, text), |digits| (-1.0, digits));
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == mark || first == '+') {
        return None;
    }
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let mut groups = whole.split(|letter| letter == thousands || THOUSANDS_SPACES.contains(&letter));
    let mut plain = groups.next()?.to_owned();
    let can_lead = (1..=3).contains(&plain.len()) && !plain.starts_with('0');
    for group in groups {
        plain += Some(group).filter(|group| can_lead && group.len() == 3)?;
    }
    if !fraction.is_empty() {
        plain.push('.');
        plain += fraction;
    }
    plain.parse().ok().map(|number: f64| sign * number)
}

fn number_with_unit(text: &str, decimal: Decimal) -> Option<Cell<'static>> {
    let start = text.find(|letter: char| letter.is_alphabetic() || matches!(letter, '°' | '%'))?;
    let number = number(text[..start].trim_end(), decimal)?;
    Some(Cell::Number(number, Some(Unit::named(&text[start..])?)))
}

/// Which decimal mark a number shows, if it reads with one of them alone.
pub(super) fn decimal_shown(text: &str) -> Option<Decimal> {
    let digits = text.trim().trim_end_matches(|last: char| !last.is_ascii_digit());
    let is_number = |decimal| number_with_mark(digits, decimal).is_some();
    match (is_number(Decimal::Point), is_number(Decimal::Comma)) {
        (true, false) => Some(Decimal::Point),
        (false, true) => Some(Decimal::Comma),
        _ => None,
    }
}

/// Reads `(1.0, 2.0, 3.0)` or `X=1.0 Y=2.0 Z=3.0`, with two to four parts.
fn vector(text: &str, decimal: Decimal) -> Option<SmallVec<[f64; 4]>> {
    let bracketed = text.strip_prefix(['(', '[', '<']).and_then(|rest| rest.strip_suffix([')', ']', '>']));
    let inner = bracketed.or(text.starts_with("X=").then_some(text))?;
    let part = |part: &str| {
        let digits = part.trim_matches([',', ';']).trim_start_matches(['X', 'Y', 'Z', 'W', '=']);
        // An engine spells its vectors with points, whatever the numbers around them have.
        digits.parse().ok().or_else(|| number(digits, decimal))
    };
    let parts: Option<SmallVec<_>> = match inner.contains(' ') {
        true => inner.split_whitespace().map(part).collect(),
        false => inner.split(',').map(part).collect(),
    };
    parts.filter(|parts| (2..=4).contains(&parts.len()))
}

/// Reads `1:23.5`, `12:01:23.5`, `12:01:23:500` or `12:01:23 500`.
fn stopwatch_sec(text: &str) -> Option<f64> {
    let part = |part: &str| {
        let is_plain = part.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b','));
        is_plain.then(|| part.parse::<f64>().or_else(|_| part.replace(',', ".").parse()).ok())?
    };
    let parts: SmallVec<[f64; 4]> = text.split([':', ' ']).map(part).collect::<Option<_>>()?;
    // After a colon, two digits would count frames.
    let has_milliseconds = text.contains(' ') || text.rsplit(':').next()?.len() == 3;
    match parts[..] {
        [minutes, sec] => Some(60.0 * minutes + sec),
        [hours, minutes, sec] if !text.contains(' ') => Some(3600.0 * hours + 60.0 * minutes + sec),
        [hours, minutes, sec, ms] if has_milliseconds => {
            Some(3600.0 * hours + 60.0 * minutes + sec + ms / 1e3)
        }
        _ => None,
    }
}

fn clock_sec(text: &str) -> Option<f64> {
    if !text.starts_with(|first: char| first.is_ascii_digit()) || !text.contains(':') {
        return None;
    }
    let with_date = || {
        let local = || text.parse().or_else(|_| DateTime::strptime("%Y.%m.%d-%H.%M.%S:%f", text));
        let stamp: Timestamp = text.parse().or_else(|_| Offset::UTC.to_timestamp(local()?)).ok()?;
        Some(stamp.as_duration().as_secs_f64())
    };
    // Other dates may have the day or the month first, and a log needs only the time of day.
    let without_date = || {
        let time =
            text.split_once(' ').filter(|(date, _)| !date.contains(':')).map_or(text, |(_, time)| time);
        let on_12_hours = || Time::strptime("%I:%M:%S%.f %p", time).ok();
        stopwatch_sec(time).or_else(|| Some(on_12_hours()?.duration_since(Time::midnight()).as_secs_f64()))
    };
    stopwatch_sec(text).or_else(with_date).or_else(without_date)
}
