//! A value of a project, and the one place where it is written.

use super::anchor::Anchor;
use super::curve::CurveShape;
use super::site::Site;
use crate::cvar::{Declaration, Value};

/// How near a value is to the player's hands, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Player,
    Camera,
    Rest,
    /// A property that has been picked or named, beside those that are listed.
    Picked,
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
    /// It is tuned in degrees, and written in radians.
    Radians,
    Curve(CurveShape),
}

/// What holds a value in the running game.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Holder {
    /// The path of a scene or a resource, or `/root` for an autoload. It is empty where nothing holds the value.
    pub file: String,
    /// A node's path in that scene. It is empty for a resource.
    pub node: String,
    /// The property, and then each index, key or axis within that.
    pub steps: Vec<String>,
    /// Whether it holds in radians what is tuned in degrees.
    pub is_in_radians: bool,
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
    pub(super) holder: Holder,
    /// The path of the script that declares it, and its name there, if it is a script's member or a part of one.
    pub(super) member: Option<(String, String)>,
    /// The lines of code that seem to set it too, as in `hero.gd:8`.
    pub(super) setters: Vec<String>,
    /// A node that its name does not mean, and that would change with it because the two share its script.
    pub(super) shared_with: Option<String>,
    /// The same property of the other nodes that its name matches. They are set with it.
    pub(super) others: Vec<Tunable>,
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

    /// The name that the addon knows it by, if a script declares it there.
    pub(super) fn addon_name(&self) -> Option<&str> {
        if let Anchor::Declared(name) = &self.anchor { Some(name) } else { None }
    }

    /// It, and each that is set with it.
    pub(super) fn with_others(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }

    /// The number that the game holds for a value of it, if that is a number or a flag.
    pub(super) fn held_number(&self, value: &Value) -> Option<f64> {
        match value {
            Value::Bool(flag) => Some(u8::from(*flag).into()),
            _ if self.holder.is_in_radians => value.number().map(f64::to_radians),
            _ => value.number(),
        }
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

    /// The literal of a value that its CVar has accepted.
    pub(super) fn literal(&self, value: &Value) -> String {
        match (&self.spelling, value) {
            (Spelling::Choices(choices), Value::Text(name)) => {
                choices.iter().find(|(own, _)| own == name).map(|(_, text)| text.clone()).unwrap_or_default()
            }
            (Spelling::Radians, Value::Float(degrees)) => Value::Float(degrees.to_radians()).to_ron(),
            (Spelling::Curve(shape), Value::Curve(curve)) => shape.literal(curve),
            _ => self.whole_number(value).map_or_else(|| value.to_ron(), |whole| whole.to_string()),
        }
    }
}
