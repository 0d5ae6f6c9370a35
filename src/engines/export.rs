//! A preset's values as another engine reads them.

use super::literal::{is_plain_name, is_plain_text};
use super::{Exported, config_file, unity, unreal};
use crate::cvar::{CVarId, Declaration, Value, Values};
use crate::preset::UnrealNotes;
use crate::text::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    UnrealIni,
    #[value(name = "godot-cfg")]
    ConfigFile,
    UnityJson,
    /// The class that JsonUtility fills from that JSON
    UnityClass,
    /// One console command a line
    Console,
    /// One object, with each value under its full name
    Json,
}

impl Format {
    /// The name to suggest for a file in it.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::UnrealIni => "Feelbench.ini",
            Self::ConfigFile => "feelbench.cfg",
            Self::UnityJson => "feelbench.json",
            Self::UnityClass => "FeelbenchValues.cs",
            Self::Console => "feelbench.txt",
            Self::Json => "values.json",
        }
    }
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

/// The values to send, under the names that the format uses, and what to warn of.
pub(crate) fn select(values: &Values, scope: Scope, format: Format) -> (Vec<Exported<'_>>, Vec<String>) {
    select_where(values, |id, _| scope.has(id, values), format)
}

/// As [`select`], for a new file. An Unreal class's property has a place in an ini only if one sets it already.
pub(crate) fn select_for_file<'a>(
    values: &'a Values,
    scope: Scope,
    format: Format,
    notes: &UnrealNotes,
) -> (Vec<Exported<'a>>, Vec<String>) {
    let (mut selected, mut warnings) = select(values, scope, format);
    let is_left_out =
        |exported: &mut Exported| format == Format::UnrealIni && unreal::is_set_in_cpp(exported.cvar, notes);
    for Exported { name, .. } in selected.extract_if(.., is_left_out) {
        warnings.push(unreal::left_to_cpp(name));
    }
    (selected, warnings)
}

pub(crate) fn select_where(
    values: &Values,
    is_wanted: impl Fn(CVarId, &Declaration) -> bool,
    format: Format,
) -> (Vec<Exported<'_>>, Vec<String>) {
    let registry = values.registry();
    let mut selected = Vec::new();
    let mut warnings = Vec::new();
    let mut unnamed = Vec::new();
    for (id, cvar) in registry.iter().filter(|(id, cvar)| is_wanted(*id, cvar)) {
        let engine_name =
            cvar.engine_name.as_ref().filter(|_| matches!(format, Format::UnrealIni | Format::Console));
        let name = engine_name.unwrap_or(&cvar.name);
        let value = values.get(id);
        if !is_plain_name(name) && format != Format::Json {
            warnings.push(format!(
                "`{}` is left out: a name may have only letters, digits, `.`, `_` and `-`",
                excerpt(name)
            ));
        } else if matches!(format, Format::UnrealIni | Format::Console) && value.curve().is_some() {
            warnings.push(format!("{name} is left out: a console variable cannot hold a curve"));
        } else if format == Format::Console && cvar.is_unreal_property() {
            warnings.push(format!("{name} is left out: it is a property of a class, which no console sets"));
        } else if format == Format::Console && matches!(value, Value::Text(text) if !is_plain_text(text)) {
            warnings.push(format!("{name} is left out: its text could be taken for another command"));
        } else {
            if registry.is_built_in(id) && cvar.engine_name.is_none() {
                unnamed.push(&*cvar.name);
            }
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

/// Returns the text of a whole file in the format. `section` and `notes` are for an Unreal ini.
pub(crate) fn render(
    values: &[Exported],
    format: Format,
    section: Option<&str>,
    notes: &UnrealNotes,
) -> Result<String, String> {
    Ok(match format {
        Format::UnrealIni => unreal::render_ini(values, section, notes)?,
        Format::Console => unreal::render_commands(values),
        Format::ConfigFile => config_file::render(values),
        Format::UnityJson => unity::Group::of(values)?.to_json(),
        Format::UnityClass => unity::Group::of(values)?.to_class(),
        Format::Json => {
            let entries = values.iter().map(|exported| (exported.name, serde_json::json!(exported.value)));
            format!("{:#}\n", entries.collect::<serde_json::Value>())
        }
    })
}

/// Says which lines of what [`render`] gives would do nothing.
pub(crate) fn dead_lines(
    values: &[Exported],
    format: Format,
    section: Option<&str>,
    notes: &UnrealNotes,
) -> Vec<String> {
    match format {
        Format::UnrealIni => unreal::ini_warnings(values, section, notes),
        Format::Console => unreal::command_warnings(values, notes),
        Format::ConfigFile | Format::UnityJson | Format::UnityClass | Format::Json => Vec::new(),
    }
}
