use super::Curve;
use crate::text::{FileError, Node, Source};
use serde::de::{self, Deserialize, Deserializer};
use std::fmt;

/// What a CVar holds. A choice is held as its text.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Float(f64),
    Int(i64),
    Bool(bool),
    Text(String),
    Curve(Box<Curve>),
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Float(number) => Some(number),
            Self::Int(number) => Some(number as f64),
            Self::Bool(_) | Self::Text(_) | Self::Curve(_) => None,
        }
    }

    pub fn curve(&self) -> Option<&Curve> {
        if let Self::Curve(curve) = self { Some(curve) } else { None }
    }

    /// The shortest RON that reads back as exactly this value.
    pub fn to_ron(&self) -> String {
        match self {
            Self::Float(number) => format!("{number:?}"),
            Self::Text(text) => crate::text::quoted(text),
            Self::Int(_) | Self::Bool(_) | Self::Curve(_) => self.to_string(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(number) if number.abs() >= 1e15 => write!(f, "{number:e}"),
            Self::Float(number) => number.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Bool(flag) => flag.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Curve(curve) => curve.fmt(f),
        }
    }
}

impl From<Curve> for Value {
    fn from(curve: Curve) -> Self {
        Self::Curve(Box::new(curve))
    }
}

/// Read from the literal's own text: through `ron`'s self-describing path 0.35 would pass through
/// an `f32` and drift.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Box::<ron::value::RawValue>::deserialize(deserializer)?;
        Self::from_ron(raw.trim().get_ron()).map_err(de::Error::custom)
    }
}

impl Value {
    #[cfg(any(feature = "cli", feature = "link"))]
    pub fn from_json(json: &serde_json::Value) -> Option<Self> {
        if json.is_array() {
            return Curve::deserialize(json).ok().map(Self::from);
        }
        let number = json.as_i64().map(Self::Int).or(json.as_f64().map(Self::Float));
        number.or(json.as_bool().map(Self::Bool)).or(json.as_str().map(|text| Self::Text(text.into())))
    }

    /// Reads what a file gives the CVar of this name. A curve's fault is put on its key's line.
    pub fn read(source: &Source, node: &Node, name: &str) -> Result<Self, FileError> {
        let literal = source.text_of(node);
        let read = match literal.starts_with('[') {
            true => Curve::from_ron(literal).map(Self::from),
            false => Self::from_ron(literal).map_err(|cause| (0, cause)),
        };
        read.map_err(|(byte, cause)| source.error_at(node.span.start + byte, format!("{name}: {cause}")))
    }

    /// Reads one RON literal. A near miss is refused with its cure, never guessed at.
    pub fn from_ron(literal: &str) -> Result<Self, String> {
        let shown = crate::text::excerpt(literal);
        let cure = |cure: &str| Err(format!("`{shown}` is not a RON value; write `{cure}`"));
        if literal.starts_with('[') {
            Curve::from_ron(literal).map(Self::from).map_err(|(_, cause)| cause)
        } else if let Ok(text) = ron::from_str::<String>(literal) {
            Ok(Self::Text(text))
        } else if let Ok(flag) = literal.parse() {
            Ok(Self::Bool(flag))
        } else if let Ok(number) = ron::from_str(literal) {
            Ok(Self::Int(number))
        } else if let Ok(number) = ron::from_str(literal) {
            Ok(Self::Float(number))
        } else if let Ok(flag) = literal.to_lowercase().parse::<bool>() {
            cure(&flag.to_string())
        } else if let Ok(number) = literal.trim_end_matches(['f', 'F']).parse::<f64>() {
            match number.is_finite() {
                true => cure(&format!("{number:?}")),
                false => Err(format!("`{shown}` is not a finite number")),
            }
        } else if literal.chars().all(char::is_alphabetic) {
            cure(&format!("\"{shown}\""))
        } else {
            Err(format!("expected a number, true, false, quoted text or a curve, found `{shown}`"))
        }
    }
}
