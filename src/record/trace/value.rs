//! A value that a game's code has assigned or tested.

use crate::text::rounded;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A value in the game's own axes and units.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum TracedValue {
    /// The code has none, as with a call.
    Nothing,
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Vector2([f32; 2]),
    Vector3([f32; 3]),
    /// A string, or a few words for an object or a collection.
    Text(Arc<str>),
    /// The code ran more often on this tick than is reported, and this stands for all the rest.
    Unreported,
}

impl TracedValue {
    /// The numbers that it is made of, each with the ending of its signal's name.
    pub fn numbers(&self) -> Vec<(&'static str, f64)> {
        let parts = |parts: &[f32]| {
            ["_x", "_y", "_z"].into_iter().zip(parts.iter().map(|part| f64::from(*part))).collect()
        };
        match self {
            Self::Bool(flag) => vec![("", u8::from(*flag).into())],
            Self::Int(number) => vec![("", *number as f64)],
            Self::Float(number) => vec![("", *number)],
            Self::Vector2(vector) => parts(vector),
            Self::Vector3(vector) => parts(vector),
            Self::Nothing | Self::Null | Self::Text(_) | Self::Unreported => Vec::new(),
        }
    }

    /// Whether two are the same, as two that are both not a number are.
    pub fn is_like(&self, other: &Self) -> bool {
        let has_nan = || self.numbers().iter().any(|(_, number)| number.is_nan());
        self == other || has_nan() && self.to_string() == other.to_string()
    }
}

/// A number to about four figures.
fn brief(number: f64) -> String {
    match number.abs() {
        size if size >= 1e9 || !size.is_finite() => format!("{number:.3e}"),
        size if size >= 100.0 => rounded(number, 1),
        size if size >= 1.0 => rounded(number, 3),
        size if size >= 1e-4 || size == 0.0 => rounded(number, 4),
        _ => format!("{number:.1e}"),
    }
}

impl std::fmt::Display for TracedValue {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::Unreported => write!(f, "and more, not recorded"),
            Self::Null => write!(f, "null"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{}", brief(*number)),
            Self::Text(text) => write!(f, "{text}"),
            Self::Vector2(_) | Self::Vector3(_) => {
                let parts: Vec<_> = self.numbers().into_iter().map(|(_, part)| brief(part)).collect();
                write!(f, "({})", parts.join(", "))
            }
        }
    }
}
