//! Unity's JsonUtility reads no dictionaries, so names become nested objects, with a class to match.

mod class;

use super::exported::Exported;
use super::findings::{Findings, Found, Role};
use super::literal::is_plain_name;
use crate::cvar::Value;
use crate::text::FileError;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// The key of a CVar whose name is also the start of others' names.
const OWN_VALUE: &str = "_value";
const MAX_DEPTH: usize = 9;

/// The CVars whose names begin alike.
#[derive(Default)]
pub(super) struct Group<'a> {
    own: Option<&'a Exported<'a>>,
    parts: BTreeMap<String, Group<'a>>,
}

fn identifier(part: &str) -> String {
    let letters: String =
        part.chars().map(|c| if c.is_alphabetic() || c.is_ascii_digit() { c } else { '_' }).collect();
    if letters.starts_with(|c: char| c.is_alphabetic() || c == '_') { letters } else { format!("_{letters}") }
}

/// The fields that lead to a CVar, joined by dots.
pub(super) fn path(name: &str) -> String {
    name.splitn(MAX_DEPTH, '.').map(identifier).collect::<Vec<_>>().join(".")
}

/// JsonUtility reads no list of lists, so a curve's keys go as `Vector2`s.
fn to_json(value: &Value) -> Json {
    match value.curve() {
        Some(curve) => curve.keys().iter().map(|[x, y]| json!({"x": x, "y": y})).collect(),
        None => json!(value),
    }
}

fn from_json(json: &Json) -> Option<Value> {
    match json.as_array() {
        Some(keys) if keys.iter().all(|key| key.as_object().is_some_and(|parts| parts.len() == 2)) => {
            Value::from_json(&keys.iter().map(|key| json!([key["x"], key["y"]])).collect())
        }
        _ => Value::from_json(json),
    }
}

impl<'a> Group<'a> {
    pub fn of(values: &'a [Exported<'a>]) -> Result<Self, String> {
        let mut root = Self::default();
        for exported in values {
            let parts = exported.name.splitn(MAX_DEPTH, '.');
            let group = parts.fold(&mut root, |group, part| group.parts.entry(identifier(part)).or_default());
            if let Some(other) = group.own.replace(exported) {
                return Err(format!("{} and {} would be one field in C#", other.name, exported.name));
            }
        }
        root.check_own_values().map(|()| root)
    }

    fn check_own_values(&self) -> Result<(), String> {
        if let Some(own) = self.own.filter(|_| self.parts.contains_key(OWN_VALUE)) {
            return Err(format!("{0} and {0}.{OWN_VALUE} would be one field in C#", own.name));
        }
        self.parts.values().try_for_each(Self::check_own_values)
    }

    fn json(&self) -> Json {
        match self.own.map(|own| to_json(own.value)) {
            Some(value) if self.parts.is_empty() => value,
            own => {
                let parts = self.parts.iter().map(|(key, group)| (key.clone(), group.json()));
                own.map(|value| (OWN_VALUE.to_owned(), value)).into_iter().chain(parts).collect()
            }
        }
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.json())
    }
}

pub(super) fn read(file: &str, text: &str) -> Result<Findings, FileError> {
    let root = serde_json::from_str(text).map_err(|error| {
        FileError::new(file, "this is not valid JSON").at(error.line(), error.column().max(1))
    })?;
    let (mut left, mut findings): (Vec<(String, Json)>, _) =
        (vec![(String::new(), root)], Findings::default());
    while let Some((path, json)) = left.pop() {
        let name =
            path.strip_suffix(&format!(".{}", OWN_VALUE)).unwrap_or(&path).trim_start_matches('.').to_owned();
        match json {
            Json::Object(fields) => {
                left.extend(fields.into_iter().rev().map(|(key, value)| (format!("{path}.{key}"), value)))
            }
            json => match from_json(&json).filter(|_| is_plain_name(&name)) {
                Some(value) => findings.found.push(Found::new(name, value, Role::Override, file.into())),
                None => findings.skipped.push(format!(
                    "{file}: `{}` is not a number, a flag, text or a curve",
                    crate::text::excerpt(&name)
                )),
            },
        }
    }
    Ok(findings)
}
