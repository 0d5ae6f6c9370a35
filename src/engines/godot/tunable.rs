//! A value of a project, and the one place where it is written.

use crate::cvar::{Declaration, Value};
use crate::text::splice::Splice;
use std::ops::Range;

/// How near a value is to the player's hands, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Player,
    Camera,
    Rest,
    /// A number in a script's code. It is a CVar only once it has been picked.
    BareNumber,
}

/// How a value is written in its place.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Spelling {
    /// With a point, if it is a number.
    Plain,
    /// A whole number has no point, so that an `int` stays one until it must change.
    WholeWherePossible,
    /// Each choice, and its text.
    Choices(Vec<(String, String)>),
}

/// Where a value is written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Site {
    /// A `res://` path.
    pub file: String,
    /// The literal's bytes. It is empty where the file leaves the value to its default.
    pub span: Range<usize>,
    /// What must then be written before and after it.
    pub(super) around: [String; 2],
}

impl Site {
    pub(super) fn of(file: &str, span: Range<usize>) -> Self {
        Self { file: file.into(), span, around: Default::default() }
    }

    pub(super) fn to_insert(file: &str, at: usize, before: String) -> Self {
        Self { file: file.into(), span: at..at, around: [before, String::new()] }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tunable {
    /// Its default is what the project has.
    pub cvar: Declaration,
    pub rank: Rank,
    /// What it is listed under: its script, and its export group.
    pub heading: String,
    pub site: Site,
    /// Its path in the project's settings, if it is one. Those are read before any file can be laid over.
    pub setting: Option<String>,
    pub(super) spelling: Spelling,
}

impl Tunable {
    /// The change that gives it a value which its CVar has accepted.
    pub(super) fn splice(&self, value: &Value) -> Splice {
        let literal = match (&self.spelling, value) {
            (Spelling::Choices(choices), Value::Text(name)) => {
                choices.iter().find(|(own, _)| own == name).map(|(_, text)| text.clone()).unwrap_or_default()
            }
            (Spelling::WholeWherePossible, Value::Float(number))
                if number.fract() == 0.0 && number.abs() < 1e15 =>
            {
                (*number as i64).to_string()
            }
            _ => value.to_ron(),
        };
        let [before, after] = &self.site.around;
        (self.site.span.clone(), format!("{before}{literal}{after}"))
    }
}
