use super::Value;
use crate::text::excerpt;
use std::ops::RangeInclusive;

/// A CVar's type, with what that type needs to validate and to draw it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Float(Bounds),
    Int(Bounds),
    Bool,
    Choice(Vec<String>),
    Text,
    Curve {
        /// The bounds of its keys' values.
        bounds: Bounds,
        /// The signal that is its input, if one is.
        input: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bounds {
    /// The useful values. One outside is kept as it is.
    pub slider: RangeInclusive<f64>,
    /// The possible values. One outside is an error.
    pub limits: RangeInclusive<f64>,
}

impl Kind {
    pub fn float(slider: RangeInclusive<f64>, limits: RangeInclusive<f64>) -> Self {
        Self::Float(Bounds { slider, limits })
    }

    pub fn int(slider: RangeInclusive<f64>, limits: RangeInclusive<f64>) -> Self {
        Self::Int(Bounds { slider, limits })
    }

    pub fn choice(names: &[&str]) -> Self {
        Self::Choice(names.iter().map(ToString::to_string).collect())
    }

    pub fn curve(slider: RangeInclusive<f64>, limits: RangeInclusive<f64>, input: &str) -> Self {
        Self::Curve { bounds: Bounds { slider, limits }, input: input.into() }
    }

    fn wanted(&self) -> String {
        match self {
            Self::Float(_) => "a number".into(),
            Self::Int(_) => "a whole number".into(),
            Self::Bool => "true or false".into(),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            Self::Text => "quoted text".into(),
            Self::Curve { .. } => "a curve, as in [(0, 0), (1, 1)]".into(),
        }
    }
}

/// The one place where a CVar is described.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declaration {
    pub name: String,
    pub engine_name: Option<String>,
    pub kind: Kind,
    pub default: Value,
    pub unit: String,
    /// What it does, and what too low and too high feel like.
    pub help: String,
    /// How its engine finds it again once its source has been edited. It is empty where the name is enough.
    pub anchor: String,
}

impl Declaration {
    pub fn check_name(name: &str) -> Result<(), String> {
        let is_word =
            !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || c.is_control() || c == '=');
        is_word
            .then_some(())
            .ok_or_else(|| format!("the name `{}` must be one word, with no `=`", excerpt(name)))
    }

    /// The part of the name after the last dot.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// Whether `unit` is this CVar's, as a keyboard types it, or says nothing.
    pub fn has_unit(&self, unit: &str) -> bool {
        let typed = |unit: &str| unit.to_lowercase().replace('×', "x").replace('²', "2").replace('^', "");
        unit.is_empty() || typed(unit) == typed(&self.unit)
    }

    /// Whether this CVar can stand for a game's: that has the same type, no other unit, and a default that
    /// this one can hold.
    pub fn can_stand_for(&self, theirs: &Self) -> bool {
        let has_same_type = match (&self.kind, &theirs.kind) {
            (Kind::Choice(ours), Kind::Choice(theirs)) => theirs.iter().all(|choice| ours.contains(choice)),
            (ours, theirs) => std::mem::discriminant(ours) == std::mem::discriminant(theirs),
        };
        has_same_type && self.has_unit(&theirs.unit) && self.validate(theirs.default.clone()).is_ok()
    }

    /// Whether a game's CVar of this one's name evidently counts in the same unit: it gives no other, and has
    /// the very same default.
    pub fn counts_like(&self, theirs: &Self) -> bool {
        self.has_unit(&theirs.unit) && self.default == theirs.default
    }

    /// The one gate that every value passes: returns it in this CVar's own type, or says why not.
    pub fn validate(&self, value: Value) -> Result<Value, String> {
        if let (Kind::Float(bounds) | Kind::Int(bounds), Some(number)) = (&self.kind, value.number()) {
            if !number.is_finite() {
                return Err(format!("{} must be a finite number, not {value}", self.name));
            }
            if !bounds.limits.contains(&number) {
                let low = bounds.limits.start();
                let high = bounds.limits.end();
                return Err(format!("{} = {value} is outside its hard limits, {low} to {high}", self.name));
            }
        }
        match (&self.kind, &value) {
            (Kind::Curve { bounds, .. }, Value::Curve(_)) => {
                let low = bounds.limits.start();
                let high = bounds.limits.end();
                match self.key_past_limits(&value) {
                    Some(index) => Err(format!(
                        "{}: the value of key {} is outside its hard limits, {low} to {high}",
                        self.name,
                        index + 1
                    )),
                    None => Ok(value),
                }
            }
            (Kind::Float(_), Value::Float(_))
            | (Kind::Int(_), Value::Int(_))
            | (Kind::Bool, Value::Bool(_))
            | (Kind::Text, Value::Text(_)) => Ok(value),
            (Kind::Float(_), Value::Int(number)) => Ok(Value::Float(*number as f64)),
            (Kind::Int(_), Value::Float(number)) if number.fract() == 0.0 => Ok(Value::Int(*number as i64)),
            (Kind::Choice(names), Value::Text(text)) => names
                .iter()
                .find(|name| name.to_lowercase() == text.to_lowercase())
                .map(|name| Value::Text(name.clone()))
                .ok_or_else(|| self.wrong_type(text)),
            (_, Value::Text(text)) if self.parse(text).is_ok() => {
                Err(self.wrong_type(&value.to_ron()) + "; remove the quotes")
            }
            _ => Err(self.wrong_type(&value.to_ron())),
        }
    }

    /// The index of a curve's first key whose value is outside the hard limits.
    pub fn key_past_limits(&self, value: &Value) -> Option<usize> {
        let Kind::Curve { bounds, .. } = &self.kind else { return None };
        value.curve()?.keys().iter().position(|[_, y]| !bounds.limits.contains(y))
    }

    /// Reads a value as it is typed at a console: `0.5`, `0.5f`, `on`, `swept`.
    pub fn parse(&self, typed: &str) -> Result<Value, String> {
        let typed = typed.trim();
        let bare = typed.trim_matches('"');
        let value = match &self.kind {
            Kind::Float(_) | Kind::Int(_) => {
                let digits = bare.strip_suffix(['f', 'F']).unwrap_or(bare);
                bare.parse().or(digits.parse()).ok().map(Value::Float)
            }
            Kind::Bool => match bare.to_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => Some(Value::Bool(true)),
                "false" | "off" | "no" | "0" => Some(Value::Bool(false)),
                _ => None,
            },
            Kind::Choice(_) => Some(Value::Text(bare.to_owned())),
            Kind::Text => Some(Value::Text(typed.to_owned())),
            Kind::Curve { .. } if bare.starts_with('[') => {
                Some(Value::from_ron(bare).map_err(|cause| format!("{}: {cause}", self.name))?)
            }
            Kind::Curve { .. } => None,
        };
        self.validate(value.ok_or_else(|| self.wrong_type(typed))?)
    }

    fn wrong_type(&self, found: &str) -> String {
        let wanted = self.kind.wanted();
        let found = excerpt(found);
        format!("{} takes {wanted}, not `{found}`", self.name)
    }
}
