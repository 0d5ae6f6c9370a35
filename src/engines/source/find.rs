//! Finding the one literal at a CVar's place that is its default.

use super::code::{Assignment, Code, Found};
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
    /// What the literal was when it was last read or written, and what the game declares.
    pub defaults: [&'a Value; 2],
    /// The names of the game's other CVars.
    pub other_names: Vec<&'a str>,
    /// Whether one of those has the very same place.
    pub is_place_shared: bool,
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
                let place = format!(", at `{}`", excerpt(key));
                let found = self.at_key(code, key).map_err(|cause| format!("{place}: {cause}"))?;
                (place, found)
            }
        };
        let default = excerpt(&self.defaults[0].to_ron());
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

    /// Those of some literals that are the first of the known defaults which any of them is.
    fn at_default(&self, mut found: Vec<Found>) -> Vec<Found> {
        let default = self.defaults.into_iter().find(|value| found.iter().any(|own| own.literal.is(value)));
        found.retain(|own| default.is_some_and(|value| own.literal.is(value)));
        // Where a flag is written as a word, a 0 or a 1 beside it is something else.
        prefer(&mut found, |own| !own.literal.has_type_of(&Value::Int(0)));
        found
    }

    /// The literals among some tokens that the CVar could have for its default.
    fn candidates(&self, code: Code, places: impl Iterator<Item = usize>) -> Vec<Found> {
        let own_name = Value::Text(self.cvar.name.clone());
        let fits =
            |found: &Found| found.literal.has_type_of(&self.cvar.default) && !found.literal.is(&own_name);
        places.filter_map(|place| code.lone_literal(place)).filter(fits).collect()
    }

    /// The assignments to a key that could be the CVar's.
    fn assignments_of(&self, code: Code, key: &str) -> Vec<Assignment> {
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
            return assignments;
        }
        let group = self.cvar.name.strip_suffix(key).unwrap_or(&self.cvar.name).trim_end_matches('.');
        // What a function assigns as the game plays is no default, unless that function declares the CVar.
        let is_our_name = |place: usize| {
            code.tokens[place].kind == Kind::Text && [group, &self.cvar.name].contains(&code.name(place))
        };
        assignments.retain(|own| code.function_that_sets(own).is_none_or(|mut body| body.any(is_our_name)));
        // Of two objects that have the key, the one that is named for the CVar's group is meant.
        let group = loosely(group.rsplit('.').next().unwrap_or_default());
        let is_owned = |own: &Assignment| {
            !group.is_empty() && code.owners_of(own).any(|word| loosely(word).contains(&group))
        };
        prefer(&mut assignments, is_owned);
        assignments
    }

    fn at_key(&self, code: Code, key: &str) -> Result<Vec<Found>, String> {
        let mut assignments = self.assignments_of(code, key);
        let values_of = |assignments: &[Assignment]| {
            self.candidates(code, assignments.iter().flat_map(|own| own.value.clone()))
        };
        // The one value that a key is given is its default, whatever a teammate has made of it.
        if let [only] = &assignments[..]
            && only.value.len() <= 2
        {
            return Ok(values_of(&assignments));
        }
        // Its value cannot tell whose an assignment is, where a teammate may have changed both.
        if self.is_place_shared && assignments.len() > 1 {
            return Ok(Some(values_of(&assignments)).filter(|all| all.len() > 1).unwrap_or_default());
        }
        let at_default: Vec<_> =
            self.at_default(values_of(&assignments)).iter().map(|found| found.place).collect();
        let is_elsewhere = |own: &mut Assignment| !at_default.iter().any(|place| own.value.contains(place));
        let others: Vec<_> = assignments.extract_if(.., is_elsewhere).collect();
        prefer(&mut assignments, |own| !code.is_of_member(own));
        // An object's own key is meant before that of an object or a method within it.
        let outermost =
            assignments.iter().map(|own| own.braces.clone()).min_by_key(Vec::len).unwrap_or_default();
        if !outermost.is_empty() && assignments.iter().all(|own| own.braces.starts_with(&outermost)) {
            assignments.retain(|own| own.braces == outermost);
        }
        if let [chosen] = &assignments[..]
            && let Some(rival) = others.iter().find(|other| code.could_be_meant_for(other, chosen))
        {
            let Token { line, .. } = code.tokens[rival.key];
            let (key, name) = (code.name(rival.key), &self.cvar.name);
            return Err(format!(
                "another `{key}`, on line {line}, could be the default of {name}. Give that a name of its own"
            ));
        }
        Ok(self.at_default(values_of(&assignments)))
    }

    /// The literals that could be the default among the tokens of a call.
    fn in_call(&self, code: Code, call: Range<usize>) -> Vec<Found> {
        match call.clone().find(|place| self.is_named_at(code, *place)) {
            Some(name) => self.candidates(code, (call.start..name).chain(code.arguments_after(name))),
            None => self.candidates(code, call),
        }
    }

    /// Whether the token at a place is the CVar's name as a string.
    fn is_named_at(&self, code: Code, place: usize) -> bool {
        code.tokens[place].kind == Kind::Text && code.name(place) == self.cvar.name
    }

    /// The tokens of the call that was on a line, wherever that is now.
    fn call_from(&self, code: Code, line: usize) -> Result<Range<usize>, String> {
        let call = code.call_on(line);
        let is_name = |place: &usize| self.is_named_at(code, *place);
        if call.clone().any(|place| is_name(&place)) {
            return Ok(call);
        }
        let name = &self.cvar.name;
        let looks_like_a_name = |place: &usize| {
            let word = code.name(*place);
            let is_dotted = word.contains('.')
                && word.chars().all(|letter| letter.is_alphanumeric() || "._".contains(letter));
            code.tokens[*place].kind == Kind::Text && (is_dotted || self.other_names.contains(&word))
        };
        let other =
            call.clone().find(looks_like_a_name).filter(|_| !matches!(self.cvar.default, Value::Text(_)));
        let calls_at = |is_wanted: &dyn Fn(&usize) -> bool| {
            let mentions = (0..code.tokens.len()).filter(is_wanted).take(MAX_MENTIONS);
            let mut calls: Vec<_> = mentions.map(|place| code.call_around(place)).collect();
            calls.dedup();
            calls
        };
        let named = calls_at(&is_name);
        // The line may define the variable that the CVar's own call names.
        let is_in_named_call =
            |word: &str| named.iter().flat_map(Range::clone).any(|place| code.word(place) == word);
        let is_its_variable =
            call.clone().any(|place| code.word(place + 1) == "=" && is_in_named_call(code.word(place)));
        if other.is_none() && (is_its_variable || self.is_hinted_at(code, call.clone())) {
            return Ok(call);
        }
        // Lines have been put in above it since the game was built, or else nothing names it.
        let with_values = |calls: Vec<Range<usize>>| {
            calls.into_iter().filter(|call| !self.in_call(code, call.clone()).is_empty()).collect::<Vec<_>>()
        };
        let mut moved = with_values(named);
        if moved.is_empty() {
            let is_given = |place: &usize| {
                matches!(code.word(place + 1), "=" | ":" | "{") && self.is_hinted_at(code, *place..place + 1)
            };
            moved = with_values(calls_at(&is_given));
        }
        prefer(&mut moved, |call| !self.at_default(self.in_call(code, call.clone())).is_empty());
        match (&moved[..], other) {
            ([only], _) => Ok(only.clone()),
            ([], None) => Ok(call),
            (_, Some(other)) => Err(format!(
                ":{line}: that line is now of {}, and not of {name}. Import the game again",
                excerpt(code.name(other))
            )),
            (_, None) => Err(format!(":{line}: {name} is no longer on that line. Import the game again")),
        }
    }

    /// Whether any of some tokens has the CVar's short name in it, however that is spelled.
    fn is_hinted_at(&self, code: Code, mut places: Range<usize>) -> bool {
        let short_name = loosely(self.cvar.short_name());
        places.any(|place| loosely(code.word(place)).contains(&short_name))
    }

    fn on_line(&self, code: Code, line: usize) -> Result<Vec<Found>, String> {
        let call = self.call_from(code, line)?;
        let all = self.in_call(code, call.clone());
        // The one value of a line that names the CVar is its default, whatever a teammate has made of it.
        Ok(if all.len() == 1 && self.is_hinted_at(code, call) { all } else { self.at_default(all) })
    }
}
