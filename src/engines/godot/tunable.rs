//! A value of a project, and the one place where it is written.

use super::anchor::Anchor;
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
    /// Its path in the project's settings, if it is one. Those are read before a run's files are written.
    pub setting: Option<String>,
    pub(super) spelling: Spelling,
    pub(super) anchor: Anchor,
    /// For an export: its name with its node's or its resource's, which it has where another has the short one.
    pub(super) long_name: String,
}

impl Tunable {
    /// Its CVar under one of its names. The usual one keeps its letter case.
    pub(super) fn cvar_named(&self, name: &str) -> Declaration {
        let name = [&self.cvar.name, &self.long_name]
            .into_iter()
            .find(|own| own.eq_ignore_ascii_case(name))
            .map_or(name, |own| own);
        Declaration { name: name.into(), ..self.cvar.clone() }
    }

    /// A name that only it can have: its family's, and a mark of its own.
    pub(super) fn marked_name(&self) -> String {
        let script = self.cvar.name.split('.').next().unwrap_or_default();
        let family = self.anchor.family();
        format!("{script}.{}@{}", family.rsplit(' ').next().unwrap_or_default(), self.anchor.mark())
    }

    /// Whether it is written as an `int` that could take a fraction.
    pub(super) fn is_written_whole(&self) -> bool {
        self.spelling == Spelling::WholeWherePossible
    }

    /// The `int` that a value would be written as, if it would be one.
    pub(super) fn whole_number(&self, value: &Value) -> Option<i64> {
        match value {
            Value::Int(number) => Some(*number),
            Value::Float(number)
                if self.is_written_whole() && number.fract() == 0.0 && number.abs() < 1e15 =>
            {
                Some(*number as i64)
            }
            _ => None,
        }
    }

    /// The change that gives it a value which its CVar has accepted.
    pub(super) fn splice(&self, value: &Value) -> Splice {
        let literal = match (&self.spelling, value) {
            (Spelling::Choices(choices), Value::Text(name)) => {
                choices.iter().find(|(own, _)| own == name).map(|(_, text)| text.clone()).unwrap_or_default()
            }
            _ => self.whole_number(value).map_or_else(|| value.to_ron(), |whole| whole.to_string()),
        };
        let [before, after] = &self.site.around;
        (self.site.span.clone(), format!("{before}{literal}{after}"))
    }
}
