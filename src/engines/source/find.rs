//! Finding the one literal at a CVar's place that is its default.

use super::code::{Code, Found};
use super::tokens::{Kind, Token};
use crate::cvar::{Declaration, Spot, Value};
use crate::text::excerpt;
use std::ops::Range;

/// The most mentions of a CVar's name that are looked at.
const MAX_MENTIONS: usize = 400;

/// A CVar whose literal is looked for.
pub(super) struct Sought<'a> {
    pub cvar: &'a Declaration,
    pub spot: &'a Spot,
    /// What the literal is expected to be, the likeliest first.
    pub values: [&'a Value; 3],
    /// The names of the game's other CVars.
    pub other_names: Vec<&'a str>,
}

/// A name without what differs between `MAX_STEP`, `maxStep` and `max_step`.
fn loosely(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Keeps the items that pass a test, unless none does.
fn prefer<T>(items: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if items.iter().any(&passes) {
        items.retain(passes);
    }
}

impl Sought<'_> {
    /// The CVar's literal in a file. An error reads on from the file's path.
    pub fn find(&self, text: &str, tokens: &[Token]) -> Result<Found, String> {
        let code = Code { text, tokens };
        let name = &self.cvar.name;
        let (place, mut found) = match self.spot {
            Spot::Line(line) => (format!(":{line}"), self.on_line(code, *line)?),
            Spot::Key(key) | Spot::Property { key, .. } => {
                (format!(", at `{}`", excerpt(key)), self.at_key(code, key))
            }
        };
        let default = excerpt(&self.values[0].to_ron());
        match (found.pop(), found.len()) {
            (Some(only), 0) => Ok(only),
            (Some(_), others) => Err(format!(
                "{place}: {} literals there could be the default of {name}, {default}. Give that a line or a name of its own",
                others + 1
            )),
            (None, _) => Err(format!(
                "{place}: no literal there is the default of {name}, {default}. If the source has changed, import the game again"
            )),
        }
    }

    /// Those of some literals that are the likeliest value which any of them is.
    fn expected(&self, mut found: Vec<Found>) -> Vec<Found> {
        let value = self.values.into_iter().find(|value| found.iter().any(|own| own.literal.is(value)));
        found.retain(|own| value.is_some_and(|value| own.literal.is(value)));
        // Where a flag is written as a word, a 0 or a 1 beside it is something else.
        prefer(&mut found, |own| !own.literal.has_type_of(&Value::Int(0)));
        found
    }

    /// The literal that is all of an assignment's value, whatever a teammate has made of it.
    fn lone_literal(&self, code: Code, value: Range<usize>) -> Option<Found> {
        let start = code.tokens.get(value.start)?.span.start;
        let last = code.literals(value.end.checked_sub(1)?..value.end).next()?;
        (last.literal.span.start == start && last.literal.has_type_of(&self.cvar.default)).then_some(last)
    }

    fn at_key(&self, code: Code, key: &str) -> Vec<Found> {
        let mut parts: Vec<_> = key.split('.').collect();
        let mut indices = Vec::new();
        while let [_, .., last] = parts[..]
            && let Ok(index) = last.parse()
        {
            indices.insert(0, index);
            parts.pop();
        }
        let name = parts.pop().unwrap_or_default();
        let mut assignments = code.assignments(name, &indices);
        assignments.retain(|own| parts.iter().all(|part| code.context_of(own).any(|word| word == *part)));
        if let Spot::Property { line, .. } = self.spot {
            prefer(&mut assignments, |own| code.tokens[own.key].line == *line);
        }
        // The name may also stand for an object that describes the value, or for a type.
        prefer(&mut assignments, |own| code.word(own.value.start) != "{" || own.value.len() <= 4);
        prefer(&mut assignments, |own| {
            code.literals(own.value.clone()).any(|found| found.literal.has_type_of(&self.cvar.default))
        });
        // Of two objects that have the key, the one that is named as the CVar's group is meant.
        let group =
            self.cvar.name.strip_suffix(key).and_then(|rest| rest.trim_end_matches('.').rsplit('.').next());
        if let Some(group) = group.map(loosely).filter(|group| !group.is_empty()) {
            prefer(&mut assignments, |own| code.context_of(own).any(|word| loosely(word) == group));
        }
        // A declaration lies outside the functions that change it, and outside the objects that repeat its name.
        let least_depth = assignments.iter().map(|own| own.braces.len()).min();
        assignments.retain(|own| Some(own.braces.len()) == least_depth);
        let literals = assignments.iter().flat_map(|own| code.literals(own.value.clone())).collect();
        match (self.expected(literals), &assignments[..]) {
            (none, [only]) if none.is_empty() => {
                self.lone_literal(code, only.value.clone()).into_iter().collect()
            }
            (found, _) => found,
        }
    }

    /// The literals that could be the default among the tokens of a call.
    fn in_call(&self, code: Code, call: Range<usize>) -> Vec<Found> {
        let own_name = Value::Text(self.cvar.name.clone());
        let is_candidate =
            |found: &Found| found.literal.has_type_of(&self.cvar.default) && !found.literal.is(&own_name);
        code.literals(call).filter(is_candidate).collect()
    }

    fn on_line(&self, code: Code, line: usize) -> Result<Vec<Found>, String> {
        let name = &*self.cvar.name;
        let short_name = loosely(self.cvar.short_name());
        let mut call = code.call_on(line);
        let is_own = |call: &Range<usize>| call.clone().any(|place| code.name(place) == name);
        let is_hinted =
            |call: &Range<usize>| call.clone().any(|place| loosely(code.word(place)).contains(&short_name));
        if !is_own(&call) {
            // Lines may have been put in above it since the game was built.
            let mentions = (0..code.tokens.len())
                .filter(|place| code.tokens[*place].kind == Kind::Text && code.name(*place) == name);
            let mut calls: Vec<_> =
                mentions.take(MAX_MENTIONS).map(|place| code.call_around(place)).collect();
            calls.dedup();
            calls.retain(|call| {
                self.in_call(code, call.clone()).iter().any(|found| found.literal.is(self.values[0]))
            });
            let other = call.clone().find(|place| self.other_names.contains(&code.name(*place)));
            match (&calls[..], other) {
                ([moved], _) if other.is_some() || !is_hinted(&call) => call = moved.clone(),
                (_, Some(other)) => {
                    let other = code.name(other);
                    return Err(format!(
                        ":{line}: that line is now of {other}, and not of {name}. Import the game again"
                    ));
                }
                _ => {}
            }
        }
        let all = self.in_call(code, call.clone());
        // The one value of a line that names the CVar is its default, whatever a teammate has made of it.
        let is_surely_it = matches!(&all[..], [only] if code.stands_alone(&only.literal)) && is_hinted(&call);
        Ok(if is_surely_it { all } else { self.expected(all) })
    }
}
