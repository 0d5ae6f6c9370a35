//! From another engine's files to a preset, and a schema for the names that are not known.

use super::ini::Ini;
use super::{Found, Harvest, cpp, infer, other_sources};
use crate::cvar::{Declaration, Kind, Registry, Value};
use crate::text::{FORMAT_VERSION, FileError, has_ending, quoted, read_text, save_atomically};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const CPP_ENDINGS: [&str; 6] = ["cpp", "h", "hpp", "cc", "cxx", "inl"];
const MAX_FILES: usize = 200_000;
const MAX_CVARS: usize = 50_000;
const GENERATED_FOLDERS: [&str; 4] = ["Intermediate", "Binaries", "Saved", "DerivedDataCache"];

pub(crate) enum Refusal {
    /// The file holds alternatives, of which one must be chosen.
    ChooseSection(Vec<String>),
    Other(String),
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(cause: T) -> Self {
        Self::Other(cause.into())
    }
}

pub(crate) fn ask_for_section(names: &[String]) -> String {
    format!("it holds alternatives; choose one with --section:\n  {}", names.join("\n  "))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Imported {
    /// By the names that they have here.
    pub known: Vec<(String, Value)>,
    /// Each with its help.
    pub new: Vec<(String, Value, String)>,
    pub skipped: Vec<String>,
    pub warnings: Vec<String>,
}

/// Whether this is something to import, and not one of our own files.
pub(crate) fn is_foreign(path: &Path) -> bool {
    path.is_dir()
        || has_ending(path, &CPP_ENDINGS)
        || has_ending(path, &["ini", "cfg", "log", "json"])
        || crate::text::peek(path).contains(other_sources::DUMP_MARK)
}

/// A value as another engine wrote it, in a CVar's own type.
pub(crate) fn as_declared(cvar: &Declaration, value: &Value) -> Result<Value, String> {
    match (&cvar.kind, value) {
        (Kind::Text | Kind::Choice(_), _) => cvar.validate(Value::Text(value.to_string())),
        (_, Value::Text(text)) if !matches!(infer(text), Value::Text(_)) => as_declared(cvar, &infer(text)),
        (Kind::Bool, Value::Int(_) | Value::Float(_)) => Ok(Value::Bool(value.number() != Some(0.0))),
        (Kind::Float(_) | Kind::Int(_), Value::Bool(flag)) => cvar.validate(Value::Int((*flag).into())),
        _ => cvar.validate(value.clone()),
    }
}

/// What `0,35` may have meant. It may as well be a list, so it is not guessed at.
fn with_decimal_point(value: &Value) -> Option<String> {
    let Value::Text(text) = value else { return None };
    let meant = text.replacen(',', ".", 1);
    (meant != *text && matches!(infer(&meant), Value::Float(_))).then_some(meant)
}

fn harvest_folder(top: &Path) -> Result<Harvest, String> {
    let (mut left, mut seen, mut harvest) = (vec![top.to_owned()], 0, Harvest::default());
    while let Some(folder) = left.pop() {
        let mut entries: Vec<_> = folder
            .read_dir()
            .map_err(|error| format!("{}: cannot read it: {error}", folder.display()))?
            .flatten()
            .collect();
        entries.sort_by_key(|entry| entry.file_name());
        seen += entries.len();
        if seen > MAX_FILES {
            return Err(format!("{}: it holds more files than the limit of {MAX_FILES}", top.display()));
        }
        for entry in entries {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            // A link to a folder is not followed, since it may lead back here.
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                left.extend((!name.starts_with('.') && !GENERATED_FOLDERS.contains(&&*name)).then_some(path));
            } else if has_ending(&path, &CPP_ENDINGS) {
                match read_text(&path) {
                    Ok((text, _)) if text.contains("AutoConsoleVariable") => {
                        cpp::harvest(&path.display().to_string(), &text, &mut harvest)
                    }
                    Ok(_) => {}
                    Err(error) => harvest.skipped.push(error.to_string()),
                }
            }
        }
    }
    Ok(harvest)
}

pub(super) fn harvest_text(path: &Path, text: &str, section: Option<&str>) -> Result<Harvest, Refusal> {
    let (file, mut harvest) = (&path.display().to_string(), Harvest::default());
    // What a file holds says what it is only where its name does not.
    let holds = |mark| !has_ending(path, &["ini", "cfg", "json"]) && text.contains(mark);
    if has_ending(path, &CPP_ENDINGS) || holds("AutoConsoleVariable") {
        cpp::harvest(file, text, &mut harvest);
        return Ok(harvest);
    }
    if holds(other_sources::DUMP_MARK) {
        return Ok(other_sources::dump(file, text));
    }
    if text.trim_start().starts_with('{') {
        return Ok(other_sources::unity(file, text)?);
    }
    if has_ending(path, &["cfg"]) || text.starts_with(super::export::GODOT_HEADER) {
        return Ok(other_sources::godot(file, text));
    }
    let ini = Ini::parse(text);
    match ini.alternatives() {
        names if section.is_none() && !names.is_empty() => Err(Refusal::ChooseSection(names)),
        _ => Ok(ini.harvest(file, section)?),
    }
}

impl Imported {
    pub fn read(path: &Path, section: Option<&str>, registry: &Registry) -> Result<Self, Refusal> {
        let harvest = if path.is_dir() {
            harvest_folder(path)?
        } else {
            harvest_text(path, &read_text(path)?.0, section)?
        };
        if harvest.found.len() > MAX_CVARS {
            return Err(format!("{}: it has more CVars than the limit of {MAX_CVARS}", path.display()).into());
        }
        let imported = Self::sort(harvest, registry);
        if imported.known.is_empty() && imported.new.is_empty() {
            let why: String = imported.skipped.iter().take(20).map(|why| format!("\n  {why}")).collect();
            return Err(format!("{}: it has no console variables to take{why}", path.display()).into());
        }
        Ok(imported)
    }

    pub(super) fn sort(Harvest { found, skipped, warnings }: Harvest, registry: &Registry) -> Self {
        let mut imported = Self { skipped, warnings, ..Self::default() };
        let key = |found: &Found| {
            registry.find_exact(&found.name).map_or(&found.name, |id| &registry.get(id).name).to_lowercase()
        };
        let winners: HashMap<_, _> = found.iter().map(|found| (key(found), found)).collect();
        for own in &found {
            let (Found { name, value, help, place }, winner) = (own, winners[&key(own)]);
            if !std::ptr::eq(own, winner) {
                imported
                    .warnings
                    .push(format!("{place}: {name} is given twice; the value at {} wins", winner.place));
                continue;
            }
            if let Some(meant) = with_decimal_point(value) {
                imported.warnings.push(format!("{place}: `{value}` is text; for a number, write {meant}"));
            }
            match registry
                .find_exact(name)
                .map(|id| registry.get(id))
                .map(|cvar| as_declared(cvar, value).map(|value| (cvar.name.clone(), value)))
            {
                Some(Ok(known)) => imported.known.push(known),
                Some(Err(cause)) => imported.skipped.push(format!("{place}: {cause}")),
                None => imported.new.push((name.clone(), value.clone(), help.clone())),
            }
        }
        imported
    }

    /// The schema's file, if one is needed beside this preset.
    pub fn schema_path(&self, preset: &Path) -> Option<PathBuf> {
        (!self.new.is_empty()).then(|| preset.with_extension("cvars.ron"))
    }

    /// The schema first, so that no preset is left naming a schema that is not there.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        let name = |part: Option<&std::ffi::OsStr>| quoted(&part.unwrap_or_default().to_string_lossy());
        let mut head =
            format!("Preset(\n    version: {FORMAT_VERSION},\n    name: {},\n", name(path.file_stem()));
        if let Some(schema) = self.schema_path(path) {
            let entry = |(name, value, help): &(String, Value, String)| {
                let help = if help.is_empty() { String::new() } else { format!(", help: {}", quoted(help)) };
                format!("        (name: {}, default: {}{help}),\n", quoted(name), value.to_ron())
            };
            let entries: String = self.new.iter().map(entry).collect();
            save_atomically(
                &schema,
                format!("Schema(\n    version: {FORMAT_VERSION},\n    cvars: [\n{entries}    ],\n)\n")
                    .as_bytes(),
            )?;
            head += &format!("    schema: {},\n", name(schema.file_name()));
        }
        let all = self
            .known
            .iter()
            .map(|(name, value)| (name, value))
            .chain(self.new.iter().map(|(name, value, _)| (name, value)));
        let values: String =
            all.map(|(name, value)| format!("        {}: {},\n", quoted(name), value.to_ron())).collect();
        save_atomically(path, format!("{head}    values: {{\n{values}    }},\n)\n").as_bytes())
    }

    pub fn summary(&self) -> String {
        let (known, new, skipped) = (self.known.len(), self.new.len(), self.skipped.len());
        format!("Took {} CVars, of which Feelbench's scenes read {known}. Skipped {skipped}.", known + new)
    }

    /// What was taken, then what was skipped and why.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let known = self.known.iter().map(|(name, value)| format!("set {name} = {}", value.to_ron()));
        let new = self.new.iter().map(|(name, value, _)| format!("new {name} = {}", value.to_ron()));
        known.chain(new).chain(self.skipped.iter().map(|why| format!("skipped {why}")))
    }
}
