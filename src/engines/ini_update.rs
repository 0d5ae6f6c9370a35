//! Writing values into an ini file that exists, and leaving every other byte as it was.

use super::export::{Exported, ini_value};
use super::import::as_declared;
use super::ini::{Ini, is_profile_name, joins_next_line};
use crate::text::splice::{Splice, apply};
use crate::text::{FileError, read_text, save_atomically};
use std::collections::HashMap;
use std::path::Path;

pub(super) const DEFAULT_SECTION: &str = "ConsoleVariables";

/// How many values were changed, and how many added.
pub(crate) type Updated = [usize; 2];

pub(crate) fn update_file(
    path: &Path,
    values: &[Exported],
    section: Option<&str>,
) -> Result<Updated, FileError> {
    if path.exists() && !crate::text::has_ending(path, &["ini"]) {
        return Err(FileError::new(path.display(), "it is not an .ini file, so it was left alone"));
    }
    let (text, encoding) = if path.exists() { read_text(path)? } else { Default::default() };
    let (new_text, counts) =
        update(&text, values, section).map_err(|cause| FileError::new(path.display(), cause))?;
    if new_text != text {
        save_atomically(path, &encoding.encode(&new_text))?;
    }
    Ok(counts)
}

pub(super) fn check_section(name: &str) -> Result<&str, String> {
    let name = name.trim().trim_matches(['[', ']']);
    let is_plain = !name.is_empty() && !name.contains(|c: char| c.is_control() || "[]{}\\".contains(c));
    is_plain
        .then_some(name)
        .ok_or_else(|| format!("`{}` cannot be a section's name", crate::text::excerpt(name)))
}

/// A value is changed on the line that wins. One that has no line goes at the end of its section.
pub(super) fn update(
    text: &str,
    values: &[Exported],
    section: Option<&str>,
) -> Result<(String, Updated), String> {
    let (ini, section) = (Ini::parse(text), section.map(check_section).transpose()?);
    if section.is_none() && !ini.alternatives().is_empty() {
        return Err(super::import::ask_for_section(&ini.alternatives()));
    }
    let winners: HashMap<_, _> =
        ini.standing(section).into_iter().map(|entry| (entry.name.to_lowercase(), entry)).collect();
    let (mut splices, mut added): (Vec<Splice>, Vec<&Exported>) = (Vec::new(), Vec::new());
    for exported in values {
        // A line under the CVar's name here sets it too when the file is imported.
        let (name, own_name) = (exported.name.to_lowercase(), exported.cvar.name.to_lowercase());
        let lines = [winners.get(&name), winners.get(&own_name).filter(|_| own_name != name)];
        added.extend(lines[0].is_none().then_some(exported));
        for entry in lines.into_iter().flatten() {
            if as_declared(exported.cvar, &entry.value).as_ref() != Ok(exported.value) {
                splices.push((entry.span.clone(), ini_value(exported.value)));
            }
        }
    }
    let counts = [splices.len(), added.len()];
    if !added.is_empty() {
        let (name, newline) =
            (section.unwrap_or(DEFAULT_SECTION), if text.contains("\r\n") { "\r\n" } else { "\n" });
        let existing = ini.chosen(Some(name)).pop();
        let is_profile =
            existing.map_or(is_profile_name(name), |own| own.is_profile || is_profile_name(own.name));
        let at = existing.map_or(text.len(), |own| own.end);
        let mut block =
            if text[..at].ends_with('\n') || at == 0 { String::new() } else { newline.to_owned() };
        if at > 0 && (existing.is_none() || text[..at].lines().last().is_some_and(joins_next_line)) {
            block += newline;
        }
        block.extend(existing.is_none().then(|| format!("[{name}]{newline}")));
        let prefix = if is_profile { "+CVars=" } else { "" };
        block.extend(
            added
                .iter()
                .map(|exported| format!("{prefix}{}={}{newline}", exported.name, ini_value(exported.value))),
        );
        splices.push((at..at, block));
    }
    Ok((apply(text, splices), counts))
}
