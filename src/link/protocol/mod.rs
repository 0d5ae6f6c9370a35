//! The messages, each a line of JSON. docs/protocol.md is their contract.

mod cast;
mod cvar;
mod frame;
mod shape;
mod space;

pub use cast::{Gauge, Hit, Verdict};
pub(crate) use cvar::{Declared, Source, value_of};
pub use frame::{Camera, Player};
pub(crate) use frame::{Event, Frame};
pub use shape::{Cuboid, Role, Shape};
pub(crate) use shape::{Scenery, ShapeKind};
pub(crate) use space::Point;
pub use space::{Axes, Unit};

use crate::cvar::Value;
use crate::text::{excerpt, one_line};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use std::collections::BTreeMap;
use std::time::Duration;

pub(crate) const VERSION: u32 = 1;
pub(crate) const MAX_LINE_BYTES: usize = 256 << 10;
pub(crate) const MAX_NAME_BYTES: usize = 128;
/// The longest `run`, which holds the whole input.
pub(crate) const MAX_RUN_LINE_BYTES: usize = 64 << 20;
/// What a launched game finds in its environment.
pub(crate) const ADDRESS_VARIABLE: &str = "FEELBENCH_ADDRESS";
pub(crate) const TOKEN_VARIABLE: &str = "FEELBENCH_TOKEN";
pub(crate) const MODE_VARIABLE: &str = "FEELBENCH_MODE";
/// A side that has had nothing to say for this long sends a ping.
pub(crate) const PING_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum FromGame {
    Hello(Hello),
    Cvar(Box<Declared>),
    Value {
        name: String,
        value: Json,
    },
    Scenery(Scenery),
    /// The client writes this piece by piece.
    #[serde(skip_serializing)]
    Frame(Box<Frame>),
    /// It has declared its CVars, and waits for their values.
    Ready,
    Ping,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum FromEditor {
    Welcome {
        version: u32,
    },
    Set {
        name: String,
        value: Json,
    },
    /// The answer to `ready` on the live link: every value that is due has been sent.
    Synced,
    Run(RunRequest),
    /// Asks a launched game to be played by hand. It has no `ticks` and no `input`.
    Play(RunRequest),
    /// Values that a game in a take is to take together, before its next tick.
    Edit {
        values: Map<String, Json>,
    },
    Error {
        message: String,
    },
    Ping,
    /// A message of a type that only a later editor knows.
    #[serde(other)]
    Unknown,
}

/// All that a launched game needs to play a run.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct RunRequest {
    pub ticks: usize,
    pub hz: u32,
    pub seed: u32,
    pub values: Map<String, Json>,
    /// In order, with at most one for each tick.
    pub input: Vec<ControlChange>,
    /// In order, for a game that has said that it takes them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<TimedEdit>,
    /// What only an engine's own driver is sent. It is no part of the contract.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub driver: Option<Json>,
}

/// The controls that take new values on a tick.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct ControlChange {
    pub tick: usize,
    pub controls: BTreeMap<String, f64>,
}

/// The values that a game takes just before a tick.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct TimedEdit {
    pub tick: usize,
    pub values: Map<String, Json>,
}

impl FromGame {
    /// Whether a line is a message of a type from a later version, which is to be passed over.
    pub fn is_of_later_type(line: &[u8]) -> bool {
        const TYPES: [&str; 7] = ["hello", "cvar", "value", "scenery", "frame", "ready", "ping"];
        serde_json::from_slice::<Json>(line)
            .is_ok_and(|json| json["type"].as_str().is_some_and(|name| !TYPES.contains(&name)))
    }

    pub fn parse(line: &[u8]) -> Result<Self, String> {
        let mut json = serde_json::from_slice(line)
            .map_err(|error| format!("it is not JSON: {} at column {}", cause_of(&error), error.column()))?;
        drop_nulls(&mut json);
        let name = json["name"].as_str().map(|name| format!("{}: ", excerpt(name))).unwrap_or_default();
        serde_json::from_value(json).map_err(|error| name + &cause_of(&error))
    }
}

/// Removes every key whose value is `null`, which is how many serialisers write a key that was left out.
fn drop_nulls(json: &mut Json) {
    match json {
        Json::Array(items) => {
            for item in items {
                drop_nulls(item);
            }
        }
        Json::Object(keys) => keys.retain(|_, value| {
            drop_nulls(value);
            !value.is_null()
        }),
        _ => {}
    }
}

fn cause_of(error: &serde_json::Error) -> String {
    let text = error.to_string().replace("variant", "name").replace("field", "key");
    one_line(text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause))
}

/// An item of a list, whose fault is not that of the whole line.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part<T>(pub Result<T, String>);

impl<T: DeserializeOwned> Part<T> {
    fn of(json: Json) -> Self {
        let fault = |error: serde_path_to_error::Error<_>| {
            let name =
                json["name"].as_str().or(json["shape"].as_str()).map(|name| format!("{}: ", excerpt(name)));
            let key =
                error.path().iter().next().map(|_| format!("in `{}`: ", excerpt(&error.path().to_string())));
            name.unwrap_or_default() + &key.unwrap_or_default() + &cause_of(error.inner())
        };
        Self(serde_path_to_error::deserialize(&json).map_err(fault))
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Part<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::deserialize(deserializer).map(Self::of)
    }
}

impl<T: Serialize> Serialize for Part<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_ref().ok().serialize(serializer)
    }
}

pub(crate) fn line_of(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}

pub(crate) fn json_of(value: &Value) -> Json {
    serde_json::to_value(value).unwrap_or_default()
}

/// A game's greeting. Its whole numbers are read as floats, since some engines write 60 as `60.0`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Hello {
    pub version: f64,
    #[serde(default)]
    pub game: String,
    pub hz: Option<f64>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub token: String,
    /// Whether it answers `run`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub replay: bool,
    /// Whether it answers `play`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub play: bool,
    /// Whether it takes values between two ticks of a run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub edits: bool,
    #[serde(default)]
    pub unit: Unit,
    #[serde(default)]
    pub axes: Axes,
}
