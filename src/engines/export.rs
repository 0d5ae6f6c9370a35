//! A preset's values as another engine reads them.

use super::{infer, ini_update, is_plain_name, quote, unity};
use crate::cvar::{CVarId, Declaration, Value, Values};
use crate::text::excerpt;
use std::collections::BTreeMap;

pub(super) const GODOT_HEADER: &str = "; A Godot ConfigFile, from Feelbench";
/// The section for names with no dot.
pub(super) const GODOT_UNGROUPED: &str = "cvars";

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    UnrealIni,
    GodotCfg,
    UnityJson,
    /// The class that JsonUtility fills from that JSON
    UnityClass,
    /// One console command a line
    Console,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scope {
    /// What the preset and its layers set.
    Set,
    All,
}

impl Scope {
    pub fn has(self, id: CVarId, values: &Values) -> bool {
        self == Self::All || values.is_set(id)
    }

    pub fn cvars(self, values: &Values) -> impl Iterator<Item = (CVarId, &Declaration)> {
        values.registry().iter().filter(move |(id, _)| self.has(*id, values))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Exported<'a> {
    pub name: &'a str,
    pub value: &'a Value,
    pub cvar: &'a Declaration,
}

/// Whether text can follow a name in a console command and be nothing but its value.
pub(super) fn is_plain_text(text: &str) -> bool {
    !text.is_empty()
        && !text.contains("//")
        && text.chars().all(|c| c.is_alphanumeric() || "_.:,/+-".contains(c))
}

/// The values to send, under the names that the format uses, and what to warn of.
pub(crate) fn select(values: &Values, scope: Scope, format: Format) -> (Vec<Exported<'_>>, Vec<String>) {
    select_where(values, |id, _| scope.has(id, values), format)
}

pub(crate) fn select_where(
    values: &Values,
    is_wanted: impl Fn(CVarId, &Declaration) -> bool,
    format: Format,
) -> (Vec<Exported<'_>>, Vec<String>) {
    let (registry, mut selected, mut warnings, mut unnamed) =
        (values.registry(), Vec::new(), Vec::new(), Vec::new());
    for (id, cvar) in registry.iter().filter(|(id, cvar)| is_wanted(*id, cvar)) {
        let engine_name =
            cvar.engine_name.as_ref().filter(|_| matches!(format, Format::UnrealIni | Format::Console));
        let (name, value) = (engine_name.unwrap_or(&cvar.name), values.get(id));
        if !is_plain_name(name) {
            warnings.push(format!(
                "`{}` is left out: a name may have only letters, digits, `.`, `_` and `-`",
                excerpt(name)
            ));
        } else if format == Format::Console && matches!(value, Value::Text(text) if !is_plain_text(text)) {
            warnings.push(format!("{name} is left out: its text could be taken for another command"));
        } else {
            unnamed.extend((registry.is_built_in(id) && cvar.engine_name.is_none()).then_some(&*cvar.name));
            if matches!(format, Format::UnityJson | Format::UnityClass) && unity::path(name) != *name {
                warnings.push(format!("{name} is no name in C#, so it goes as {}", unity::path(name)));
            }
            selected.push(Exported { name, value, cvar });
        }
    }
    if !unnamed.is_empty() {
        let names = unnamed.join(", ");
        warnings.push(format!("your game may not read {names}, and so may not behave like the scene. If it has another name for one, add that to `engine_names` in the preset's file"));
    }
    (selected, warnings)
}

pub(super) fn ini_value(value: &Value) -> String {
    match value {
        Value::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Value::Text(text) if is_plain_text(text) && infer(text) == *value => text.clone(),
        Value::Text(text) => quote(text),
        Value::Float(number) if number.fract() == 0.0 => format!("{number:.1}"),
        Value::Float(_) | Value::Int(_) => value.to_string(),
    }
}

pub(super) fn console_value(value: &Value) -> String {
    if let Value::Bool(flag) = value { u8::from(*flag).to_string() } else { value.to_string() }
}

/// A CVar's help as a comment line that cannot join the next; nothing if it has none.
pub(super) fn help_line(lead: &str, cvar: &Declaration) -> String {
    let safe = |c: char| match c {
        '\\' => '/',
        '{' => '(',
        '}' => ')',
        _ if c.is_control() || c.is_whitespace() => ' ',
        _ => c,
    };
    let help: String = cvar.help.chars().map(safe).collect();
    if help.trim().is_empty() { String::new() } else { format!("{lead} {}\n", help.trim()) }
}

/// `section` is for an Unreal ini.
pub(crate) fn render(values: &[Exported], format: Format, section: Option<&str>) -> Result<String, String> {
    Ok(match format {
        Format::UnrealIni => {
            let section = ini_update::check_section(section.unwrap_or(ini_update::DEFAULT_SECTION))?;
            let prefix = if super::ini::is_profile_name(section) { "+CVars=" } else { "" };
            let lines = values.iter().map(|own| {
                format!("{}{prefix}{}={}\n", help_line(";", own.cvar), own.name, ini_value(own.value))
            });
            format!("[{section}]\n{}", lines.collect::<String>())
        }
        Format::Console => {
            values.iter().map(|own| format!("{} {}\n", own.name, console_value(own.value))).collect()
        }
        Format::GodotCfg => {
            let mut sections = BTreeMap::<_, String>::new();
            for own in values {
                let (section, key) = own
                    .name
                    .rsplit_once('.')
                    .filter(|(group, _)| *group != GODOT_UNGROUPED)
                    .unwrap_or((GODOT_UNGROUPED, own.name));
                let value = if let Value::Text(text) = own.value { quote(text) } else { own.value.to_ron() };
                *sections.entry(section).or_default() +=
                    &format!("{}{key}={value}\n", help_line(";", own.cvar));
            }
            GODOT_HEADER.to_owned()
                + "\n"
                + &sections.iter().map(|(name, lines)| format!("\n[{name}]\n{lines}")).collect::<String>()
        }
        Format::UnityJson => unity::Group::of(values)?.to_json(),
        Format::UnityClass => unity::Group::of(values)?.to_class(),
    })
}
