//! Values as Unreal's ini files and console spell them.

use super::sections::{CHEAT_RULE, SectionKind};
use crate::cvar::{Value, infer};
use crate::engines::exported::{Exported, help_line};
use crate::engines::literal::{is_plain_name, is_plain_text, quote};
use crate::preset::{IniPlace, UnrealNotes};
use std::collections::BTreeMap;

pub(super) fn ini_value(value: &Value) -> String {
    match value {
        Value::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Value::Text(text) if is_plain_text(text) && infer(text) == *value => text.clone(),
        Value::Text(text) => quote(text),
        Value::Float(number) if number.fract() == 0.0 => format!("{number:.1}"),
        Value::Float(_) | Value::Int(_) | Value::Curve(_) => value.to_string(),
    }
}

pub(crate) fn console_value(value: &Value) -> String {
    if let Value::Bool(flag) = value { u8::from(*flag).to_string() } else { value.to_string() }
}

/// Returns the section's name without its brackets, or says why it cannot be one.
pub(super) fn check_section(name: &str) -> Result<&str, String> {
    let name = name.trim().trim_matches(['[', ']']);
    let is_plain = !name.is_empty()
        && !name.contains("//")
        && !name.contains(|c: char| c.is_control() || "[]{}\\".contains(c));
    is_plain
        .then_some(name)
        .ok_or_else(|| format!("`{}` cannot be a section's name", crate::text::excerpt(name)))
}

/// Returns the place that a value was imported from, if it is a class's setting and not a CVar.
pub(super) fn class_place<'a>(exported: &Exported, notes: &'a UnrealNotes) -> Option<&'a IniPlace> {
    let place = notes.places.get(&exported.cvar.name)?;
    (SectionKind::of(&place.section) == SectionKind::Class && is_plain_name(&place.key)).then_some(place)
}

/// Returns the text of a new ini file. A class's settings go under their class, unless `section` names a
/// class.
pub(in crate::engines) fn render_ini(
    values: &[Exported],
    section: Option<&str>,
    notes: &UnrealNotes,
) -> Result<String, String> {
    let main = section.unwrap_or("ConsoleVariables");
    let mut sections = BTreeMap::<_, String>::new();
    for exported in values {
        let place = class_place(exported, notes);
        let name = check_section(
            place
                .filter(|_| SectionKind::of(main) != SectionKind::Class)
                .map_or(main, |place| &place.section),
        )?;
        let prefix = if SectionKind::of(name) == SectionKind::DeviceProfile { "+CVars=" } else { "" };
        let help = help_line(";", exported.cvar);
        let key = place.map_or(exported.name, |place| &place.key);
        *sections.entry(name).or_default() += &format!("{help}{prefix}{key}={}\n", ini_value(exported.value));
    }
    if sections.is_empty() {
        sections.insert(check_section(main)?, String::new());
    }
    Ok(sections.iter().map(|(name, lines)| format!("[{name}]\n{lines}")).collect::<Vec<_>>().join("\n"))
}

/// Returns a warning for each value that would do nothing in a new ini file.
pub(in crate::engines) fn ini_warnings(
    values: &[Exported],
    section: Option<&str>,
    notes: &UnrealNotes,
) -> Vec<String> {
    let is_startup = section.is_some_and(|name| SectionKind::of(name) >= SectionKind::Startup);
    let cheats = values.iter().filter(|exported| !is_startup && notes.cheats.contains(&exported.cvar.name));
    cheats.map(|exported| format!("the line for {} does nothing: {CHEAT_RULE}", exported.name)).collect()
}

/// Returns a warning for each value that would do nothing at the console.
pub(in crate::engines) fn command_warnings(values: &[Exported], notes: &UnrealNotes) -> Vec<String> {
    let settings = values.iter().filter(|exported| class_place(exported, notes).is_some());
    settings
        .map(|exported| format!("{} is a class's setting, which the console does not know", exported.name))
        .collect()
}

pub(in crate::engines) fn render_commands(values: &[Exported]) -> String {
    values.iter().map(|exported| format!("{} {}\n", exported.name, console_value(exported.value))).collect()
}
