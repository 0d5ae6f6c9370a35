//! Timed edits, as live.gd reads them.

use super::rewrite::variable;
use super::{LiveValue, LiveValues, Route};
use crate::cvar::Value;
use crate::engines::godot::changes::Changes;
use crate::engines::godot::tunable::Tunable;
use crate::link::protocol::json_of;
use serde_json::{Value as Json, json};

/// A change to a project's value from a tick on.
pub(in crate::engines::godot::replay) struct Edit<'a> {
    pub tick: usize,
    /// Its CVar's name.
    pub name: &'a str,
    pub tunable: &'a Tunable,
    pub value: Value,
}

impl LiveValue {
    /// A value as text that Godot's `str_to_var` reads.
    fn text_of(&self, value: &Value) -> String {
        let literal = self.tunable.literal(value);
        match self.route {
            Route::Number(slot) => slot.held(&self.tunable, value),
            // A curve's text goes on to the count of its points.
            _ if value.curve().is_some() => literal.split_inclusive(']').next().unwrap_or_default().into(),
            _ => literal,
        }
    }

    /// How live.gd is to put a change in force, where the run began with `start` and its number is in this slot.
    fn describe(&self, start: &Value, slot: usize) -> Json {
        let mut described = match &self.route {
            Route::Number(_) => json!({"number": variable(slot)}),
            Route::Stored(stored) => json!({"stored": stored}),
            Route::Setting(path) => json!({"setting": path}),
            Route::None => json!({}),
        };
        described["held"] = self.text_of(start).into();
        described["followers"] = json!(self.followers);
        described
    }
}

impl LiveValues {
    /// Some edits with the places that they change, for a run that began with the values `start`.
    pub(in crate::engines::godot::replay) fn describe(&self, edits: &[Edit], start: &Changes) -> Json {
        let slots = self.slot_places();
        let mut places = serde_json::Map::new();
        let mut describe = |Edit { tick, name, tunable, value }: &Edit| {
            let (mut changes, mut cause) = (Vec::new(), None);
            for place in tunable.with_others().filter_map(|own| self.places.get(&own.site)) {
                let slot = slots[*place];
                let live = &self.values[slot];
                let changed = start
                    .iter()
                    .find(|(own, _)| self.places.get(&own.site).map(|own| slots[*own]) == Some(slot));
                let start = changed.map_or(&live.tunable.cvar.default, |(_, value)| value);
                if matches!(live.route, Route::Number(own) if !own.can_take(&live.tunable, start, value)) {
                    cause = Some("its script has taken it for a whole number, and this is a fraction".into());
                    continue;
                }
                cause = cause.or(live.start_up_cause.clone());
                places.entry(slot.to_string()).or_insert_with(|| live.describe(start, slot));
                changes.push(json!([slot.to_string(), live.text_of(value)]));
            }
            let (value, cause) = (json_of(value).to_string(), cause.unwrap_or_default());
            json!({"tick": tick, "name": name, "value": value, "cause": cause, "changes": changes})
        };
        let edits: Vec<_> = edits.iter().map(&mut describe).collect();
        json!({"edits": edits, "places": places})
    }
}
