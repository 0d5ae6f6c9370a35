//! Whether new values would break a script.
//!
//! GDScript's `7` is an `int` and its `7.5` a `float`, so a fraction changes the type of all that is made
//! from it. This follows types and constants through every script, once as it is and once as it would be,
//! and reports what only the second has. It runs nothing, and so needs neither Godot nor consent.

mod engine;
mod evaluate;
mod operators;
mod program;
mod statements;
#[cfg(test)]
mod tests;
mod types;

use super::GodotProject;
use super::changes::Changes;
use program::{Edits, Program};
use std::collections::BTreeSet;

/// What is wrong at one place in a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    NeedsWhole,
    WholeDivision,
    /// A division whose other side may be whole.
    DoubtfulDivision,
    DivisionByZero,
    NegativeShift,
    NoSuchItem,
    KeyTwice,
}

impl Fault {
    fn cause(self) -> &'static str {
        match self {
            Self::NeedsWhole => "this line needs a whole number",
            Self::WholeDivision => {
                "this line divides whole numbers, which drops the remainder, and with a fraction it would keep it. \
                 Use a whole number, or first write the value with a point in Godot if that is what you want"
            }
            Self::DoubtfulDivision => {
                "this line may divide whole numbers, which drops the remainder, and with a fraction it would keep it. \
                 Use a whole number, or first write the value with a point in Godot if that is what you want"
            }
            Self::DivisionByZero => "this line would divide by zero",
            Self::NegativeShift => "this line would have a negative number in a bit shift",
            Self::NoSuchItem => "this line would ask a constant for an item that it does not have",
            Self::KeyTwice => "this line would give a dictionary one key twice",
        }
    }
}

/// Each fault by its script's path and its byte.
type Faults<'p> = BTreeSet<(&'p str, usize, Fault)>;

/// How many faults are told of.
const MAX_TOLD: usize = 8;

impl GodotProject {
    /// Says where these changes would keep a script from compiling, or change how it divides.
    pub(super) fn breakages(&self, changes: &Changes) -> Vec<String> {
        let program = Program::of(self);
        let before = program.faults(&Edits::default());
        let new_faults = |changes: &[_]| -> Vec<_> {
            let edits = Edits::of(changes);
            if edits.is_empty() {
                Vec::new()
            } else {
                program.faults(&edits).difference(&before).copied().collect()
            }
        };
        let together = new_faults(changes);
        let mut told = Vec::new();
        if together.is_empty() {
            return told;
        }
        for change @ (tunable, value) in changes {
            for (path, byte, fault) in new_faults(std::slice::from_ref(change)).into_iter().take(MAX_TOLD) {
                let refusal = format!("{} cannot be {value}, since {}", tunable.cvar.name, fault.cause());
                told.push(self.at_line(path, byte, &refusal));
            }
            if told.len() >= MAX_TOLD {
                break;
            }
        }
        if told.is_empty() {
            let (path, byte, fault) = together[0];
            told.push(self.at_line(path, byte, &format!("with these values together, {}", fault.cause())));
        }
        told
    }

    /// Whether a number that is written as a whole one could be a float, with no line the wiser: none would break or
    /// divide in another way, and no variable would hold it.
    pub(super) fn could_be_float(&self, tunable: &super::tunable::Tunable) -> bool {
        let program = Program::of(self);
        let known = program.knowledge(&Edits::of(&[(tunable, crate::cvar::Value::Float(0.5))]));
        let is_constant = |place: &program::Place| {
            let mut members =
                self.sources.scripts.get(place.script).into_iter().flat_map(|script| &script.members);
            place.function.is_empty()
                && members
                    .any(|own| own.name == place.name && own.kind == super::script::MemberKind::Constant)
        };
        let mut holders = known.variables.keys().filter(|place| known.read(place) == types::Type::Changed);
        holders.all(is_constant) && known.faults.is_subset(&program.faults(&Edits::default()))
    }

    /// A message about a byte of a script, with its place and its line's code.
    fn at_line(&self, path: &str, byte: usize, message: &str) -> String {
        let text = self.text(path);
        let start = text[..byte].rfind('\n').map_or(0, |end| end + 1);
        let code = crate::text::one_line(text[start..].lines().next().unwrap_or_default().trim());
        format!("{}: {message}:\n      {code}", self.location(path, byte))
    }
}
