//! The output of `DumpCVars`, from a log or with `-csv`.

use crate::engines::findings::{Findings, Found, Role};
use crate::engines::literal::{infer, is_plain_name};

const LOG_MARK: &str = "LastSetBy:";
const CSV_HEADER: &str = "NAME,VALUE,SETBY";

/// What sets a CVar without the team having chosen the value. Exporting the player's own graphics
/// settings would lock their menu.
const SETS_DEFAULTS: [&str; 4] = ["Constructor", "Scalability", "DeviceProfile", "GameSetting"];

pub fn is_dump(text: &str) -> bool {
    text.contains(LOG_MARK) || text.lines().any(is_csv_header)
}

fn is_csv_header(line: &str) -> bool {
    line.len() < 200 && line.replace('"', "").trim_end().to_uppercase().ends_with(CSV_HEADER)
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

/// Split at the outer commas, since a value's own may be unquoted.
fn csv_row(line: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = line.split_once(',')?;
    let (value, set_by) = rest.rsplit_once(',')?;
    let quoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
    let set_by =
        Some(set_by.trim().trim_matches('"')).filter(|word| word.chars().all(char::is_alphabetic))?;
    Some((name_in(name)?, quoted.map_or(value.into(), |value| value.replace("\"\"", "\"")), set_by))
}

pub(in crate::engines) fn read(file: &str, text: &str) -> Findings {
    let (mut findings, mut is_in_csv) = (Findings::default(), false);
    for (number, line) in (1..).zip(text.lines()) {
        let row = match line.contains(LOG_MARK) {
            true => log_row(line),
            false if is_csv_header(line) => {
                is_in_csv = true;
                continue;
            }
            false if is_in_csv && line.matches(',').count() >= 2 => csv_row(line),
            false => continue,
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
