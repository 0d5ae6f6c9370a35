//! Unity's JsonUtility reads no dictionaries, so names become nested objects, with a class to match.

use super::export::{Exported, help_line};
use crate::cvar::Value;
use std::collections::BTreeMap;

/// The key of a CVar whose name is also the start of others' names.
pub(super) const OWN_VALUE: &str = "_value";
const MAX_DEPTH: usize = 9;

#[derive(Default)]
pub(super) struct Group<'a> {
    own: Option<&'a Exported<'a>>,
    parts: BTreeMap<String, Group<'a>>,
}

fn identifier(part: &str) -> String {
    let letters: String = part.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    if letters.starts_with(|c: char| c.is_alphabetic() || c == '_') { letters } else { format!("_{letters}") }
}

/// The fields that lead to a CVar, joined by dots.
pub(super) fn path(name: &str) -> String {
    name.splitn(MAX_DEPTH, '.').map(identifier).collect::<Vec<_>>().join(".")
}

/// An `@` lets a keyword be a field's name, and every keyword is all in lower case.
fn escaped(key: &str) -> String {
    if key.len() > 1 && key.chars().all(|c| c.is_ascii_lowercase()) {
        format!("@{key}")
    } else {
        key.to_owned()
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
        Ok(root)
    }

    fn json(&self) -> serde_json::Value {
        match self.own.map(|own| serde_json::json!(own.value)) {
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

    fn class(&self, name: &str, depth: usize) -> String {
        let (outer, inner) = ("    ".repeat(depth), "    ".repeat(depth + 1));
        let field = |key: &str, own: &Exported| {
            let kind = match own.value {
                Value::Float(_) => "float",
                Value::Int(whole) if i32::try_from(*whole).is_err() => "long",
                Value::Int(_) => "int",
                Value::Bool(_) => "bool",
                Value::Text(_) => "string",
            };
            format!("{}{inner}public {kind} {};\n", help_line(&format!("{inner}//"), own.cvar), escaped(key))
        };
        let member = |(key, group): (&String, &Self)| match group.own {
            Some(own) if group.parts.is_empty() => field(key, own),
            _ => {
                // A nested class may not share its parent's name.
                let class =
                    format!("{key}Group{}", if depth > 0 { (depth + 1).to_string() } else { String::new() });
                format!("{inner}public {class} {};\n{}", escaped(key), group.class(&class, depth + 1))
            }
        };
        let members: String = self
            .own
            .map(|own| field(OWN_VALUE, own))
            .into_iter()
            .chain(self.parts.iter().map(member))
            .collect();
        format!("{outer}[System.Serializable]\n{outer}public class {name}\n{outer}{{\n{members}{outer}}}\n")
    }

    pub fn to_class(&self) -> String {
        "// var values = UnityEngine.JsonUtility.FromJson<FeelbenchValues>(json);\n".to_owned()
            + &self.class("FeelbenchValues", 0)
    }
}
