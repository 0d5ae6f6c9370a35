//! The output of `DumpCVars`, and the Godot and Unity files that are exported.

use super::export::GODOT_UNGROUPED;
use super::ini::Ini;
use super::{Found, Harvest, infer, is_plain_name};
use crate::cvar::Value;
use crate::text::FileError;

pub(super) const DUMP_MARK: &str = "LastSetBy:";
const MAX_GODOT_SECTIONS: usize = 3000;

/// `name = "value"      LastSetBy: Constructor`, perhaps behind a log's prefix.
pub(super) fn dump(file: &str, text: &str) -> Harvest {
    let mut harvest = Harvest::default();
    for (number, line) in (1..).zip(text.lines()) {
        let Some((before, _)) = line.rsplit_once(DUMP_MARK) else { continue };
        let read = before.split_once('=').and_then(|(name, value)| {
            let name =
                name.trim_end().rsplit([' ', '\t', ']', ':']).next().filter(|name| is_plain_name(name))?;
            Some((name, value.trim().strip_prefix('"')?.strip_suffix('"')?))
        });
        let place = format!("{file}:{number}");
        match read {
            Some((name, value)) => harvest.found.push(Found {
                name: name.into(),
                value: infer(value),
                help: String::new(),
                place,
            }),
            None => harvest.skipped.push(format!("{place}: expected `name = \"value\"`")),
        }
    }
    harvest
}

pub(super) fn godot(file: &str, text: &str) -> Result<Harvest, String> {
    let (ini, mut whole) = (Ini::parse(text), Harvest::default());
    if ini.sections.len() > MAX_GODOT_SECTIONS {
        return Err(format!("{file}: it has more sections than the limit of {MAX_GODOT_SECTIONS}"));
    }
    let names: std::collections::BTreeSet<_> = ini.sections.iter().map(|section| section.name).collect();
    for section in names.into_iter().filter(|name| is_plain_name(name)) {
        let harvest = ini.harvest(file, Some(section))?;
        let prefix = if section == GODOT_UNGROUPED { String::new() } else { format!("{section}.") };
        whole.found.extend(
            harvest.found.into_iter().map(|found| Found { name: format!("{prefix}{}", found.name), ..found }),
        );
        whole.skipped.extend(harvest.skipped);
    }
    Ok(whole)
}

pub(super) fn unity(file: &str, text: &str) -> Result<Harvest, FileError> {
    use serde_json::Value as Json;
    let root = serde_json::from_str(text).map_err(|error| {
        FileError::new(file, "this is not valid JSON").at(error.line(), error.column().max(1))
    })?;
    let (mut left, mut harvest): (Vec<(String, Json)>, _) = (vec![(String::new(), root)], Harvest::default());
    while let Some((path, json)) = left.pop() {
        let name = path
            .strip_suffix(&format!(".{}", super::unity::OWN_VALUE))
            .unwrap_or(&path)
            .trim_start_matches('.')
            .to_owned();
        match json {
            Json::Object(fields) => {
                left.extend(fields.into_iter().rev().map(|(key, value)| (format!("{path}.{key}"), value)))
            }
            json => match Value::from_json(&json).filter(|_| is_plain_name(&name)) {
                Some(value) => {
                    harvest.found.push(Found { name, value, help: String::new(), place: file.into() })
                }
                None => harvest.skipped.push(format!(
                    "{file}: `{}` is not a number, a flag or text",
                    crate::text::excerpt(&name)
                )),
            },
        }
    }
    Ok(harvest)
}
