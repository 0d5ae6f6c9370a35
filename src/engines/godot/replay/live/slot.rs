//! The variable that stands in for a number of a script, and its type.
//!
//! GDScript's `7` is an `int` and its `7.5` a `float`. A variable with no type can be either, as the text could, but
//! `:=` then has no type to take from it.

use super::code::{Code, Context, MemberId, Spot};
use crate::cvar::Value;
use crate::engines::godot::tunable::{Spelling, Tunable};
use std::collections::BTreeSet;

/// How many numbers of a project are looked into for whether they could be floats. Each costs a pass over all scripts.
const MAX_WIDENED: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SlotType {
    /// That of the value which the run starts with.
    AsWritten,
    /// None, so it is whole whenever its value is.
    Any,
    /// A float, though it is written as a whole number. Nothing in the scripts can tell.
    Float,
}

/// Gives numbers their types.
#[derive(Default)]
pub(super) struct Slots<'p> {
    /// The constants that take their type from a slot which has none.
    pub untyped_constants: BTreeSet<MemberId<'p>>,
    looked_into: usize,
}

impl<'p> Slots<'p> {
    /// The type for a value whose number stands at a spot.
    pub fn type_for(&mut self, code: &Code<'p>, tunable: &'p Tunable, spot: Spot<'p>) -> SlotType {
        if !tunable.is_written_whole() || !matches!(tunable.cvar.default, Value::Float(_)) {
            return SlotType::AsWritten;
        }
        let mut constants = BTreeSet::new();
        let mut open = vec![spot];
        while let Some(spot) = open.pop() {
            if code.has_inferred_type(spot) {
                self.looked_into += 1;
                let is_harmless = self.looked_into <= MAX_WIDENED && code.project.could_be_float(tunable);
                return if is_harmless { SlotType::Float } else { SlotType::AsWritten };
            }
            if let Context::Initialiser(id) = code.context(spot)
                && code.is_constant(id)
                && code.member(id).type_name.is_none()
                && code.decides_type(spot)
                && constants.insert(id)
            {
                open.extend(code.uses_of(id).iter().map(|used| used.spot));
            }
        }
        self.untyped_constants.extend(constants);
        SlotType::Any
    }
}

/// The texts of a value's choices, if they are names of an enum. Its slot then holds a place among them.
fn enum_names(tunable: &Tunable) -> Option<Vec<&str>> {
    let Spelling::Choices(choices) = &tunable.spelling else { return None };
    let texts: Vec<_> = choices.iter().map(|(_, text)| &**text).collect();
    (texts.first()?.contains('.') && !texts[0].starts_with('"')).then_some(texts)
}

impl SlotType {
    /// A value as its script's own text would have it.
    pub fn literal(self, tunable: &Tunable, value: &Value) -> String {
        if self == Self::Float { value.to_ron() } else { tunable.literal(value) }
    }

    /// A value as its slot holds it.
    pub fn held(self, tunable: &Tunable, value: &Value) -> String {
        let literal = self.literal(tunable, value);
        let place = enum_names(tunable).and_then(|names| names.iter().position(|name| *name == literal));
        place.map_or(literal, |place| place.to_string())
    }

    /// Whether a slot that started with one value can take another.
    pub fn can_take(self, tunable: &Tunable, start: &Value, value: &Value) -> bool {
        self != Self::AsWritten
            || tunable.whole_number(start).is_none()
            || tunable.whole_number(value).is_some()
    }
}

/// The code that reads a value from the variable of this name.
pub(super) fn reading(tunable: &Tunable, variable: &str) -> String {
    match enum_names(tunable) {
        Some(names) => {
            let (owner, _) = names[0].rsplit_once('.').unwrap_or_default();
            format!("([{}][{variable}] as {owner})", names.join(", "))
        }
        None => variable.into(),
    }
}
