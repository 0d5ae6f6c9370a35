//! Godot's ConfigFile, in and out.

use crate::cvar::{Value, infer};
use crate::engines::exported::{Exported, help_line};
use crate::engines::findings::{Findings, Found, Role};
use crate::engines::literal::{is_plain_name, quote, unquote};
use std::collections::BTreeMap;

pub(in crate::engines) const HEADER: &str = "; A Godot ConfigFile, from Feelbench";
/// The section for names with no dot.
const UNGROUPED: &str = "cvars";
/// The longest name that is read. It is limited because a section's name is copied into each of its keys.
const MAX_NAME_BYTES: usize = 500;

pub(in crate::engines) fn render(values: &[Exported]) -> String {
    let mut sections = BTreeMap::<_, String>::new();
    for exported in values {
        let split = exported.name.rsplit_once('.').filter(|(group, _)| *group != UNGROUPED);
        let (section, key) = split.unwrap_or((UNGROUPED, exported.name));
        // Godot garbles a bare key that is not ASCII. Quotes around a section would become part of its name.
        let key = if key.is_ascii() { key.to_owned() } else { quote(key) };
        let value = match exported.value {
            Value::Text(text) => quote(text),
            Value::Curve(curve) => format!("[{}]", curve.spelled(|[x, y]| format!("Vector2({x}, {y})"))),
            other => other.to_ron(),
        };
        *sections.entry(section).or_default() += &format!("{}{key}={value}\n", help_line(";", exported.cvar));
    }
    let sections: String = sections.iter().map(|(name, lines)| format!("\n[{name}]\n{lines}")).collect();
    format!("{HEADER}\n{sections}")
}

fn read_entry(section: &str, line: &str) -> Option<(String, Value)> {
    let (key, text) = line.split_once('=').filter(|(key, _)| section.len() + key.len() <= MAX_NAME_BYTES)?;
    let key = key.trim().trim_matches('"');
    let text = text.trim();
    let name = if section == UNGROUPED { key.into() } else { format!("{section}.{key}") };
    let bare = || {
        let text = text.split([';', '#']).next().unwrap_or_default().trim();
        let curve = text.starts_with("[Vector2(").then(|| Value::from_ron(&text.replace("Vector2", "")).ok());
        curve.flatten().unwrap_or_else(|| infer(text))
    };
    let value = unquote(text).map_or_else(bare, |(text, _)| Value::Text(text));
    is_plain_name(&name).then_some((name, value))
}

pub(in crate::engines) fn read(file: &str, text: &str) -> Findings {
    let mut section = UNGROUPED;
    let mut findings = Findings::default();
    let lines = (1..).zip(text.lines().map(str::trim));
    for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with([';', '#'])) {
        if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            section = name.trim();
            continue;
        }
        let location = format!("{file}:{number}");
        match read_entry(section, line) {
            Some((name, value)) => findings.found.push(Found::new(name, value, Role::Override, location)),
            None => findings.skipped.push(format!("{location}: expected `key=value` under a plain name")),
        }
    }
    findings
}
