//! A CVar and its values, as the protocol has them.

use super::{MAX_NAME_BYTES, Part, json_of};
use crate::cvar::{Declaration, SourcePlace, Spot, Value};
use crate::preset::schema;
use crate::text::excerpt;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// The keys of a `cvar` message.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Declared {
    pub name: String,
    pub default: Json,
    /// What the game holds now, if that is not the default.
    pub value: Option<Json>,
    /// Whether it takes only whole numbers. JSON does not tell 1 from 1.0.
    #[serde(default)]
    pub integer: bool,
    pub range: Option<(f64, f64)>,
    pub choices: Option<Vec<String>>,
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub help: String,
    /// Where its default is written. One that is at fault is passed over, and the CVar can still be tuned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Part<Source>>,
}

/// The keys of a CVar's `source`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Source {
    pub file: String,
    /// It is read as a float, since some engines write 12 as `12.0`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

impl Source {
    fn place(&self) -> Option<SourcePlace> {
        const MAX_PATH_BYTES: usize = 4096;
        let is_fit = |key: &&String| key.len() <= MAX_NAME_BYTES && !key.contains(", ");
        let key = self.key.as_ref().filter(is_fit).map(|key| Spot::Key(key.clone()));
        let spot = key.or(self.line.map(|line| Spot::Line(line as usize)))?;
        (self.file.len() <= MAX_PATH_BYTES).then(|| SourcePlace { file: self.file.clone(), spot })
    }
}

impl Declared {
    pub fn of(cvar: &Declaration) -> Self {
        let schema::Entry { name, range, choices, unit, help, .. } = schema::Entry::of(cvar);
        let default = json_of(&cvar.default);
        Self {
            name,
            integer: default.is_i64(),
            default,
            value: None,
            range,
            choices,
            unit,
            help,
            source: None,
        }
    }

    pub fn declaration(&self) -> Result<Declaration, String> {
        const MAX_HELP_CHARS: usize = 1000;
        let name = excerpt(&self.name);
        if self.name.len() > MAX_NAME_BYTES {
            return Err(format!("the name `{name}` is over the limit of {MAX_NAME_BYTES} bytes"));
        }
        let default = match (value_of(&self.default, &name)?, self.default.as_f64()) {
            (_, Some(number)) if self.integer => Value::Int(number as i64),
            (_, Some(number)) => Value::Float(number),
            (other, None) => other,
        };
        let is_fit = |choices: &Vec<String>| {
            choices.len() <= 64 && choices.iter().all(|choice| choice.len() <= MAX_NAME_BYTES)
        };
        if !self.choices.as_ref().is_none_or(is_fit) {
            return Err(format!("{name} is over the limit of 64 choices of {MAX_NAME_BYTES} bytes"));
        }
        let place = self.source.as_ref().and_then(|Part(source)| source.as_ref().ok()?.place());
        schema::declaration(schema::Entry {
            name: self.name.clone(),
            engine_name: None,
            default: Some(default),
            range: self.range,
            choices: self.choices.clone(),
            unit: excerpt(&self.unit),
            help: self.help.chars().take(MAX_HELP_CHARS).collect(),
            input: String::new(),
            anchor: place.map(|place| place.to_string()).unwrap_or_default(),
        })
    }
}

/// The value that a line gives the CVar of this name.
pub(crate) fn value_of(json: &Json, name: &str) -> Result<Value, String> {
    const MAX_TEXT_BYTES: usize = 4096;
    match Value::from_json(json) {
        Some(Value::Text(text)) if text.len() > MAX_TEXT_BYTES => {
            Err(format!("the value of {} is over the limit of {MAX_TEXT_BYTES} bytes", excerpt(name)))
        }
        Some(value) => Ok(value),
        None => Err(format!("the value of {} must be a number, true, false, text or a curve", excerpt(name))),
    }
}
