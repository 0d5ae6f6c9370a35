//! The output of `DumpCVars`, from a log or with `-csv`.

use crate::cvar::infer;
use crate::engines::findings::{Findings, Found, Role};
use crate::engines::literal::is_plain_name;

const LOG_MARK: &str = "LastSetBy:";
const CSV_HEADER: &str = "NAME,VALUE,SETBY";

/// The setters whose values count as defaults, since the team did not choose them. Exporting the player's
/// own graphics settings would lock their menu.
const SETS_DEFAULTS: [&str; 4] = ["Constructor", "Scalability", "DeviceProfile", "GameSetting"];

pub fn is_dump(text: &str) -> bool {
    text.contains(LOG_MARK) || text.lines().any(|line| csv_separator(line).is_some())
}

/// The separator, if this is the header of a table. A spreadsheet may have saved it with another.
fn csv_separator(line: &str) -> Option<char> {
    let bare = Some(line).filter(|line| line.len() < 200)?.replace(['"', ' '], "").to_uppercase();
    [',', ';', '\t'].into_iter().find(|separator| {
        bare.trim_end_matches(*separator).replace(*separator, ",").ends_with(CSV_HEADER)
            && bare.contains(*separator)
    })
}

/// The name at the end of `text`, behind any log prefix.
fn name_in(text: &str) -> Option<&str> {
    text.trim_end().trim_matches('"').rsplit([' ', '\t', ']', ':']).next().filter(|name| is_plain_name(name))
}

/// The name, value and setter in `name = "value"      LastSetBy: Constructor`.
fn log_row(line: &str) -> Option<(&str, String, &str)> {
    let (before, set_by) = line.rsplit_once(LOG_MARK)?;
    let (name, value) = before.split_once('=')?;
    Some((name_in(name)?, value.trim().strip_prefix('"')?.strip_suffix('"')?.into(), set_by))
}

/// Reads the name, value and setter in a table's row. It splits at the first and the last separator, since
/// the value may hold unquoted ones.
fn csv_row(line: &str, separator: char) -> Option<(&str, String, &str)> {
    let (name, rest) = line.trim_end_matches(separator).split_once(separator)?;
    let (value, set_by) = rest.rsplit_once(separator).map(|(value, set_by)| (value.trim(), set_by))?;
    let quoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
    let set_by =
        Some(set_by.trim().trim_matches('"')).filter(|word| word.chars().all(char::is_alphabetic))?;
    Some((name_in(name)?, quoted.map_or(value.into(), |value| value.replace("\"\"", "\"")), set_by))
}

pub(in crate::engines) fn read(file: &str, text: &str) -> Findings {
    let mut findings = Findings::default();
    let mut separator = None;
    for (number, line) in (1..).zip(text.lines()) {
        let row = match separator {
            _ if line.contains(LOG_MARK) => log_row(line),
            Some(separator) if line.matches(separator).count() >= 2 && csv_separator(line).is_none() => {
                csv_row(line, separator)
            }
            _ => {
                separator = separator.or(csv_separator(line));
                continue;
            }
        };
        let location = format!("{file}:{number}");
        let Some((name, value, set_by)) = row else {
            findings.skipped.push(format!("{location}: expected a name, its value and what set it"));
            continue;
        };
        let is_default = SETS_DEFAULTS.iter().any(|setter| set_by.contains(setter));
        let role = if is_default { Role::Default } else { Role::Override };
        findings.found.push(Found::new(name, infer(&value), role, location));
    }
    findings
}
