//! Small changes to a RON text that leave the rest of it byte for byte.

use super::Node;
use std::ops::Range;

/// A stretch of the old text and what takes its place.
pub(crate) type Splice = (Range<usize>, String);

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The blank that starts the line, if `offset` is the first thing on it.
fn indent_before(text: &str, offset: usize) -> Option<&str> {
    Some(&text[line_start(text, offset)..offset]).filter(|lead| lead.trim().is_empty())
}

/// Takes out an entry, and its line if nothing else is on it. A comment beside it stays.
pub(crate) fn removal(text: &str, entry: &Node) -> Option<Splice> {
    let mut range = entry.start()..entry.comma.map_or(entry.span.end, |comma| comma + 1);
    let rest = text[range.end..].split_inclusive('\n').next()?;
    if let Some(indent) = indent_before(text, range.start)
        && rest.trim().is_empty()
    {
        range = range.start - indent.len()..range.end + rest.len();
    }
    Some((range, String::new()))
}

/// The line end that a text uses.
pub(crate) fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Adds an entry, which ends in its comma, before another.
pub(crate) fn insertion_before(text: &str, next: &Node, entry: &str) -> Splice {
    let gap =
        indent_before(text, next.start()).map_or(" ".into(), |indent| newline_of(text).to_owned() + indent);
    (next.start()..next.start(), format!("{entry}{gap}"))
}

/// Adds lines at the end of a bracket, in the file's own indent and line ends.
pub(crate) fn insertion(text: &str, parent: &Node, last: Option<&Node>, lines: &[String]) -> Vec<Splice> {
    let newline = newline_of(text);
    let close = parent.span.end - 1;
    let mut splices = Vec::new();
    if let Some(last) = last.filter(|last| last.comma.is_none()) {
        splices.push((last.span.end..last.span.end, ",".to_owned()));
    }
    splices.push(match indent_before(text, close) {
        Some(outer) => {
            let sibling = last.and_then(|last| indent_before(text, last.start()));
            let indent = sibling.map_or_else(|| format!("{outer}    "), str::to_owned);
            let at = close - outer.len();
            let block = lines.iter().map(|line| format!("{indent}{line}{newline}"));
            (at..at, block.collect())
        }
        None => (close..close, format!(" {} ", lines.join(" "))),
    });
    splices
}

pub(crate) fn apply(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let mut edited = String::new();
    let mut copied = 0;
    for (range, replacement) in splices {
        edited += &text[copied..range.start.max(copied)];
        edited += &replacement;
        copied = range.end.max(copied);
    }
    edited + &text[copied..]
}
