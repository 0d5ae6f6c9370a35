//! Text files as people save them: decoding, RON structure, positioned errors and atomic saves.

#[cfg(feature = "cli")]
mod checksum;
mod disk;
mod error;
mod foreign;
mod held;
#[cfg(feature = "cli")]
mod lock_file;
mod outline;
mod source;
pub(crate) mod splice;
mod version;
mod write;

#[cfg(feature = "cli")]
pub(crate) use checksum::{checksum, checksum_of_file};
pub(crate) use disk::{
    Encoding, MAX_FILE_BYTES, decode_text, folder_of, has_ending, link_from, peek, read_bytes, read_text,
};
pub use error::FileError;
pub(crate) use foreign::{not_read, refuse_foreign};
pub(crate) use held::{rename, when_free};
#[cfg(feature = "cli")]
pub(crate) use lock_file::LockFile;
pub(crate) use outline::{Node, Step};
pub(crate) use source::{FileKind, Source};
pub(crate) use version::Version;
pub(crate) use write::{Inputs, Lock, edit, holds, is_same_file};

/// The version of the files that Feelbench keeps for itself. Presets, scenes and schemas have a [`Version`].
pub(crate) const FORMAT_VERSION: u32 = 1;

/// The candidate that `name` most likely meant, if any is close.
pub(crate) fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let last_part = candidate.rsplit('.').next().unwrap_or_default();
        let score = |other: &str| strsim::normalized_damerau_levenshtein(&name, other);
        let abbreviates = name.len() > 2 && candidate.contains(&name);
        score(&candidate).max(score(last_part)).max(if abbreviates { 0.6 } else { 0.0 })
    };
    candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(score, _)| *score >= 0.5)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, candidate)| candidate)
}

/// "unknown `what` `name`", with the nearest candidate when there is one.
pub(crate) fn unknown<'a>(what: &str, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let shown = excerpt(name);
    match nearest(name, candidates) {
        Some(near) => format!("unknown {what} `{shown}`; did you mean `{near}`?"),
        None => format!("unknown {what} `{shown}`"),
    }
}

/// As [`unknown`], and lists all that were expected.
pub(crate) fn unknown_among(what: &str, name: &str, expected: &[&str]) -> String {
    format!("{} (expected one of: {})", unknown(what, name, expected.iter().copied()), expected.join(", "))
}

/// A user's text made fit to stand in a message.
pub(crate) fn excerpt(text: &str) -> String {
    cut_to(80, text)
}

/// A user's text made fit to be a message.
pub(crate) fn one_line(text: &str) -> String {
    cut_to(300, text)
}

fn cut_to(most_chars: usize, text: &str) -> String {
    let mut shown: String =
        text.chars().take(most_chars).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(most_chars).is_some() {
        shown.push('…');
    }
    shown
}

/// `text` as a RON string literal.
pub(crate) fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => literal.extend(c.escape_default()),
            c if c.is_control() => literal.extend(c.escape_unicode()),
            c => literal.push(c),
        }
    }
    literal + "\""
}

/// A measured number for display: at most `decimals` places, with no trailing zeros.
pub(crate) fn rounded(number: f64, decimals: usize) -> String {
    let fixed = format!("{number:.decimals$}");
    let trimmed = match fixed.contains('.') {
        true => fixed.trim_end_matches('0').trim_end_matches('.'),
        false => &fixed,
    };
    if trimmed == "-0" { "0" } else { trimmed }.to_owned()
}

/// A user's text as a CSV cell that a spreadsheet will not run as a formula.
pub(crate) fn inert(text: &str) -> String {
    if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// The text that [`inert`] made a cell from.
#[cfg(feature = "cli")]
pub(crate) fn without_inert_mark(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| inert(text) != *text).unwrap_or(cell)
}

/// Headings for a CSV file: each of `names` as [`inert`] text, and numbered where it would be a repeat
/// or one of the `fixed` ones.
pub(crate) fn distinct_headings<'a>(names: impl IntoIterator<Item = &'a str>, fixed: &[&str]) -> Vec<String> {
    let mut taken: std::collections::HashSet<_> = fixed.iter().map(ToString::to_string).collect();
    let heading = |name| {
        let numbered = (2..).map(|number| inert(&format!("{name}_{number}")));
        [inert(name)].into_iter().chain(numbered).find(|heading| taken.insert(heading.clone()))
    };
    names.into_iter().filter_map(heading).collect()
}
