//! A user's own CVars.

use crate::cvar::{Declaration, Kind, Registry, Value};
use crate::text::{FileError, Source, Step};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Schema {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    cvars: Vec<Entry>,
    #[serde(default)]
    engine_names: EngineNames,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub name: String,
    pub engine_name: Option<String>,
    /// Left out where the entry only gives a built-in CVar an engine name.
    pub default: Option<Value>,
    pub range: Option<(f64, f64)>,
    pub choices: Option<Vec<String>>,
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub help: String,
}

pub(crate) fn declare_schema(source: &Source, registry: &mut Registry) -> Result<(), FileError> {
    source.expect("Schema")?;
    let schema: Schema = source.deserialize()?;
    let nodes = source.field("cvars").map_or(&[][..], |list| &list.children);
    for (entry, node) in schema.cvars.into_iter().zip(nodes) {
        let is_built_in = registry.find_exact(&entry.name).is_some_and(|id| registry.is_built_in(id));
        let declared = match &entry.engine_name {
            Some(engine_name) if is_built_in => registry.rename(&entry.name, engine_name),
            _ => declaration(entry).and_then(|declaration| registry.add(declaration)),
        };
        declared.map_err(|cause| source.error_at(node.start(), cause))?;
    }
    rename(source, &schema.engine_names, registry)
}

/// From a CVar's name to its name in the user's engine.
pub(super) type EngineNames = std::collections::BTreeMap<String, String>;

pub(super) fn rename(source: &Source, names: &EngineNames, registry: &mut Registry) -> Result<(), FileError> {
    names.iter().try_for_each(|(name, engine_name)| {
        registry
            .rename(name, engine_name)
            .map_err(|cause| source.error_in(&[Step::Field("engine_names"), Step::Field(name)], cause))
    })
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
    let (low, high) = entry.range.or(around_default).unwrap_or((0.0, 1.0));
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
    };
    let mut declaration = Declaration {
        name: entry.name,
        engine_name: entry.engine_name,
        kind,
        default,
        unit: entry.unit,
        help: entry.help,
    };
    declaration.default = declaration.validate(declaration.default.clone())?;
    Ok(declaration)
}
