//! A user's own CVars.

use super::{UnrealNotes, v1};
use crate::cvar::{CVarId, Declaration, Kind, Registry, Value};
use crate::text::{FileError, Node, Source, Step, Version, quoted};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What version 1 calls a schema's `project`.
pub(super) const PROJECT_IN_VERSION_1: &str = "godot_project";

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Schema {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    cvars: Vec<Entry>,
    #[serde(default)]
    engine_names: EngineNames,
    /// The defaults that built-in CVars have in the user's game.
    #[serde(default)]
    defaults: BTreeMap<String, Value>,
    #[serde(default)]
    unreal: UnrealNotes,
    /// The folder of the project whose values the defaults are, from the schema's own.
    #[serde(alias = "godot_project")]
    project: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub name: String,
    pub engine_name: Option<String>,
    /// Its default. It is left out where the entry only gives a built-in CVar an engine name.
    pub default: Option<Value>,
    pub range: Option<(f64, f64)>,
    pub choices: Option<Vec<String>>,
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub help: String,
    /// For a curve: the signal that is its input.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// For a value of a project: what it is, so that its name keeps its meaning.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub anchor: String,
}

impl Entry {
    pub fn of(cvar: &Declaration) -> Self {
        let (range, choices) = match &cvar.kind {
            Kind::Float(bounds) | Kind::Int(bounds) | Kind::Curve { bounds, .. } => {
                (Some(bounds.slider.clone().into_inner()), None)
            }
            Kind::Choice(choices) => (None, Some(choices.clone())),
            Kind::Bool | Kind::Text => (None, None),
        };
        let Declaration { name, engine_name, default, unit, help, anchor, .. } = cvar.clone();
        let input = if let Kind::Curve { input, .. } = &cvar.kind { input.clone() } else { String::new() };
        Self { name, engine_name, default: Some(default), range, choices, unit, help, input, anchor }
    }

    pub fn to_ron(&self) -> String {
        let list = |choices: &Vec<String>| {
            choices.iter().map(|choice| quoted(choice)).collect::<Vec<_>>().join(", ")
        };
        let text = |text: &String| (!text.is_empty()).then(|| quoted(text));
        let fields = [
            ("name", text(&self.name)),
            ("engine_name", self.engine_name.as_ref().and_then(text)),
            ("default", self.default.as_ref().map(Value::to_ron)),
            ("range", self.range.map(|range| format!("{range:?}"))),
            ("choices", self.choices.as_ref().map(|choices| format!("[{}]", list(choices)))),
            ("input", text(&self.input)),
            ("unit", text(&self.unit)),
            ("help", text(&self.help)),
            ("anchor", text(&self.anchor)),
        ];
        let fields: Vec<_> =
            fields.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}", value?))).collect();
        format!("({})", fields.join(", "))
    }
}

/// Where a preset's new schema goes: beside the real file, if `preset` is a link.
pub(crate) fn path_beside(preset: &Path) -> PathBuf {
    let real = dunce::canonicalize(preset).ok().filter(|_| preset.is_symlink());
    real.as_deref().unwrap_or(preset).with_extension("cvars.ron")
}

fn parse(source: &Source) -> Result<Schema, FileError> {
    source.expect_any_version("Schema")?;
    // Here a curve's fault can be put on its key's line.
    let defaults = nodes(source).iter().filter_map(|entry| entry.child(&source.text, Step::Field("default")));
    for curve in defaults.filter(|node| source.text_of(node).starts_with('[')) {
        Value::read(source, curve, "default")?;
    }
    source.deserialize()
}

fn nodes(source: &Source) -> &[Node] {
    source.field("cvars").map_or(&[], |list| &list.children)
}

pub(super) fn unreal_notes(source: &Source) -> Result<UnrealNotes, FileError> {
    parse(source).map(|schema| schema.unreal)
}

pub(super) fn project(source: &Source) -> Result<Option<PathBuf>, FileError> {
    Ok(parse(source)?.project.and_then(|named| source.locate(&named)))
}

/// Each entry with its place in the text.
pub(super) fn entries(source: &Source) -> Result<impl Iterator<Item = (Entry, &Node)>, FileError> {
    Ok(parse(source)?.cvars.into_iter().zip(nodes(source)))
}

/// Adds a schema's CVars to the registry, and returns its notes. Schemas are declared nearest first.
///
/// A CVar that an earlier schema has declared stays as it is there: a preset and one that it extends
/// may each have been saved beside the same game.
pub(crate) fn declare_schema(source: &Source, registry: &mut Registry) -> Result<UnrealNotes, FileError> {
    let schema = parse(source)?;
    let version = source.version();
    let first_own = registry.end();
    for (entry, node) in schema.cvars.into_iter().zip(nodes(source)) {
        let entry = match version {
            Version::One => v1::upgraded_entry(entry, registry),
            Version::Two => entry,
        };
        let earlier = registry.find_exact(&entry.name).filter(|id| *id < first_own);
        let declared = match (earlier, &entry.engine_name) {
            (Some(id), _) if !registry.is_built_in(id) => declaration(entry).map(drop),
            (Some(id), Some(engine_name)) if entry.default.is_none() => {
                give_engine_name(id, engine_name, version, registry)
            }
            _ => declaration(entry).and_then(|declaration| registry.add(declaration)),
        };
        declared.map_err(|cause| source.error_at(node.start(), cause))?;
    }
    for (name, default) in schema.defaults {
        let meant = match version {
            Version::One => v1::full_name_in_defaults(&name, registry),
            Version::Two => name.clone(),
        };
        let set = registry.stock().resolve(&meant).and_then(|id| {
            let is_stock = registry.get(id).default == registry.stock().get(id).default;
            if is_stock { registry.set_default(id, default) } else { Ok(()) }
        });
        set.map_err(|cause| source.error_in(&[Step::Field("defaults"), Step::Field(&name)], cause))?;
    }
    rename(source, &schema.engine_names, registry).map(|()| schema.unreal)
}

/// From a CVar's name to its name in the user's engine.
pub(crate) type EngineNames = BTreeMap<String, String>;

/// Gives CVars the `engine_names` of a schema or a preset.
pub(super) fn rename(source: &Source, names: &EngineNames, registry: &mut Registry) -> Result<(), FileError> {
    for (name, engine_name) in names {
        let meant = match source.version() {
            Version::One => v1::full_name_in_engine_names(name, registry),
            Version::Two => name.clone(),
        };
        let renamed = registry
            .resolve(&meant)
            .and_then(|id| give_engine_name(id, engine_name, source.version(), registry));
        renamed.map_err(|cause| source.error_in(&[Step::Field("engine_names"), Step::Field(name)], cause))?;
    }
    Ok(())
}

/// Gives a CVar an engine name, as a file of this version does.
fn give_engine_name(
    id: CVarId,
    engine_name: &str,
    version: Version,
    registry: &mut Registry,
) -> Result<(), String> {
    if version == Version::One {
        v1::free_engine_name(engine_name, id, registry);
    }
    registry.rename(id, engine_name)
}

pub(crate) fn declaration(entry: Entry) -> Result<Declaration, String> {
    std::iter::once(&entry.name)
        .chain(&entry.engine_name)
        .try_for_each(|name| Declaration::check_name(name))?;
    let default = entry.default.ok_or_else(|| format!("{} needs a `default`", entry.name))?;
    let around_default = default.number().map(|n| {
        (
            (2.0 * n).clamp(-1e300, 0.0),
            (2.0 * n).clamp(if default == Value::Float(n) { 1.0 } else { 4.0 }, 1e300),
        )
    });
    let around_keys = default.curve().map(|curve| {
        curve.keys().iter().fold((0.0f64, 1.0f64), |(low, high), [_, y]| (low.min(*y), high.max(*y)))
    });
    if default.curve().is_none() && !entry.input.is_empty() {
        return Err(format!("{}: only a curve has an `input`", entry.name));
    }
    let (low, high) = entry.range.or(around_default).or(around_keys).unwrap_or((0.0, 1.0));
    if !(low.is_finite() && high.is_finite() && low < high) {
        return Err(format!("{}: the range must run from low to high", entry.name));
    }
    // Integers pass through an f64 on a slider, which is exact up to here.
    const MAX_INT: f64 = 9e15;
    let kind = match (&default, entry.choices) {
        (_, Some(choices)) => Kind::Choice(choices),
        (Value::Float(_), None) => Kind::float(low..=high, f64::MIN..=f64::MAX),
        (Value::Int(_), None) => Kind::int(low..=high, -MAX_INT..=MAX_INT),
        (Value::Bool(_), None) => Kind::Bool,
        (Value::Text(_), None) => Kind::Text,
        (Value::Curve(_), None) => Kind::curve(low..=high, f64::MIN..=f64::MAX, &entry.input),
    };
    let mut declaration = Declaration {
        name: entry.name,
        engine_name: entry.engine_name,
        kind,
        default,
        unit: entry.unit,
        help: entry.help,
        anchor: entry.anchor,
    };
    declaration.default = declaration.validate(declaration.default.clone())?;
    Ok(declaration)
}
