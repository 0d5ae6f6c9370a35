//! The output of `DumpCVars`, and the Godot and Unity files that are exported.

use super::export::GODOT_UNGROUPED;
use super::ini::read_value;
use super::{Found, Harvest, infer, is_plain_name};
use crate::cvar::Value;
use crate::text::FileError;

/// A section's name is copied into each of its keys.
const MAX_NAME_BYTES: usize = 500;
pub(super) const DUMP_MARK: &str = "LastSetBy:";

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

/// Unlike an Unreal ini, it has no special sections or keys.
pub(super) fn godot(file: &str, text: &str) -> Harvest {
    let (mut section, mut harvest) = (GODOT_UNGROUPED, Harvest::default());
    let lines = (1..).zip(text.lines().map(str::trim));
    for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with([';', '#'])) {
        if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            section = name.trim();
            continue;
        }
        let place = format!("{file}:{number}");
        let entry = line.split_once('=').filter(|(key, _)| section.len() + key.len() <= MAX_NAME_BYTES).map(
            |(key, value)| {
                let key = key.trim();
                let name = if section == GODOT_UNGROUPED { key.into() } else { format!("{section}.{key}") };
                (name, read_value(value.trim()).0)
            },
        );
        match entry.filter(|(name, _)| is_plain_name(name)) {
            Some((name, value)) => harvest.found.push(Found { name, value, help: String::new(), place }),
            None => harvest.skipped.push(format!("{place}: expected `key=value` under a plain name")),
        }
    }
    harvest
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
