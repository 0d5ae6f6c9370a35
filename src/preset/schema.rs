//! A user's own CVars.

use crate::cvar::{Declaration, Kind, Registry, Value};
use crate::text::{FileError, Source};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Schema {
    #[serde(rename = "version")]
    _version: u32,
    cvars: Vec<Entry>,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    engine_name: Option<String>,
    default: Value,
    range: Option<(f64, f64)>,
    choices: Option<Vec<String>>,
    #[serde(default)]
    unit: String,
    #[serde(default)]
    help: String,
}

pub(crate) fn declare_schema(source: &Source, registry: &mut Registry) -> Result<(), FileError> {
    source.expect("Schema")?;
    let schema: Schema = source.deserialize()?;
    let nodes = source.field("cvars").map_or(&[][..], |list| &list.children);
    for (entry, node) in schema.cvars.into_iter().zip(nodes) {
        declaration(entry)
            .and_then(|declaration| registry.add(declaration))
            .map_err(|cause| source.error_at(node.start(), cause))?;
    }
    Ok(())
}

fn declaration(entry: Entry) -> Result<Declaration, String> {
    for name in std::iter::once(&entry.name).chain(&entry.engine_name) {
        if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c.is_control() || c == '=') {
            let name = crate::text::excerpt(name);
            return Err(format!("the name `{name}` must be one word, with no `=`"));
        }
    }
    let around_default = entry.default.number().map(|n| (2.0 * n.min(0.0), (2.0 * n).max(1.0)));
    let (low, high) = entry.range.or(around_default).unwrap_or((0.0, 1.0));
    if !(low.is_finite() && high.is_finite() && low < high) {
        return Err(format!("{}: the range must run from low to high", entry.name));
    }
    // Integers pass through an f64 on a slider, which is exact up to here.
    const MAX_INT: f64 = 9e15;
    let kind = match (&entry.default, entry.choices) {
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
        default: entry.default,
        unit: entry.unit,
        help: entry.help,
    };
    declaration.default = declaration.validate(declaration.default.clone())?;
    Ok(declaration)
}
