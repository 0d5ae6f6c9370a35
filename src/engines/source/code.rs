//! Reading a source file's tokens as calls and assignments, whatever its language.

use super::literal::Literal;
use super::tokens::{Kind, Token};
use std::ops::Range;

/// The most tokens that are read as one statement, or as the heading of a pair of braces.
pub(super) const MAX_STATEMENT_TOKENS: usize = 400;
/// The most lines that a call which begins on a CVar's line goes on for.
const MAX_CALL_LINES: usize = 12;
/// The most braces around a key whose headings count.
const MAX_DEPTH: usize = 32;

/// A literal, and where it is.
pub(super) struct Found {
    pub literal: Literal,
    /// The place of its last token.
    pub place: usize,
    pub line: usize,
}

/// A file's tokens, with its text.
#[derive(Clone, Copy)]
pub(super) struct Code<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
}

/// A value that is assigned to a key.
pub(super) struct Assignment {
    /// The place of the key, and those of the value's tokens.
    pub key: usize,
    pub value: Range<usize>,
    /// The places of the braces that it is within.
    pub braces: Vec<usize>,
    is_in_parentheses: bool,
}

impl<'a> Code<'a> {
    /// The text of the token at a place, or nothing past the end.
    pub fn word(self, place: usize) -> &'a str {
        self.tokens.get(place).map_or("", |token| &self.text[token.span.clone()])
    }

    /// The text of the token that is so many before a place, or nothing before the start.
    pub fn word_before(self, place: usize, back: usize) -> &'a str {
        place.checked_sub(back).map_or("", |earlier| self.word(earlier))
    }

    /// The text of the token at a place, without the quotes of a string.
    pub fn name(self, place: usize) -> &'a str {
        self.word(place).trim_matches(['"', '\'', '`'])
    }

    /// By how much the token at a place changes the depth of brackets.
    pub fn nesting(self, place: usize) -> isize {
        match self.word(place) {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    /// The literal that ends at a place, unless there is none or it is a part of a sum.
    pub fn lone_literal(self, place: usize) -> Option<Found> {
        let literal = Literal::at(self.text, self.tokens, place)?;
        let line = self.tokens[place].line;
        let start = place - usize::from(literal.span.start < self.tokens[place].span.start);
        let is_operator = |place: usize| {
            matches!(self.word(place), "+" | "-" | "*" | "/" | "%" | "^" | "<" | ">" | "|" | "&" | "?" | "!")
        };
        let is_in_sum = start.checked_sub(1).is_some_and(is_operator) || is_operator(place + 1);
        (!is_in_sum).then_some(Found { literal, place, line })
    }

    /// The places of the arguments after a CVar's name that could be its default.
    ///
    /// That comes first, or after the variable's address. A list or a further call holds the ends of a slider.
    pub fn arguments_after(self, name: usize) -> Vec<usize> {
        let mut places = Vec::new();
        let mut end = self.value_from(name).end;
        // As in `TEXT("name")`.
        if self.word(end) == ")" && self.word(end + 1) == "," {
            end += 1;
        }
        while self.word(end) == "," && places.len() < MAX_STATEMENT_TOKENS {
            let argument = self.value_from(end + 1);
            end = argument.end;
            let has_list = argument.clone().any(|place| matches!(self.word(place), "[" | "{"));
            let has_literal = argument.clone().any(|place| self.lone_literal(place).is_some());
            match self.word(argument.start) {
                "&" => {}
                // The default is worked out, or is a constant from elsewhere.
                _ if places.is_empty() && !has_literal => break,
                _ if has_list => {}
                _ => places.extend(argument),
            }
        }
        places
    }

    /// The tokens of a line, and of the rest of a call that it begins or ends.
    pub fn call_on(self, line: usize) -> Range<usize> {
        let mut start = self.tokens.partition_point(|token| token.line < line);
        let mut end = self.tokens.partition_point(|token| token.line <= line);
        let parentheses =
            |place: usize| if matches!(self.word(place), "(" | ")") { self.nesting(place) } else { 0 };
        let is_near = |place: usize| {
            self.tokens.get(place).is_some_and(|token| token.line.abs_diff(line) <= MAX_CALL_LINES)
        };
        let mut open: isize = (start..end).map(parentheses).sum();
        while open > 0 && is_near(end) {
            open += parentheses(end);
            end += 1;
        }
        // Some compilers give a macro the line that its call ends on.
        while open < 0 && start > 0 && is_near(start - 1) {
            start -= 1;
            open += parentheses(start);
        }
        start..end
    }

    /// The tokens from a place to the end of the value that begins there.
    fn value_from(self, start: usize) -> Range<usize> {
        let mut depth = 0;
        let mut end = start;
        while end < self.tokens.len().min(start + MAX_STATEMENT_TOKENS) {
            let is_on_later_line = end > start && self.tokens[end].line > self.tokens[end - 1].line;
            let is_last = depth == 0 && (is_on_later_line || matches!(self.word(end), "," | ";"));
            depth += self.nesting(end);
            if is_last || depth < 0 {
                break;
            }
            end += 1;
        }
        start..end
    }

    /// The tokens of the value that is given to the name at a place, if one is.
    fn assigned_to(self, key: usize) -> Option<Range<usize>> {
        let before = self.word_before(key, 1);
        match [self.word(key + 1), self.word(key + 2)] {
            _ if before == "define" => Some(self.value_from(key + 1)),
            ["=", "=" | ">"] | [":", ":"] => None,
            // In `a ? key : 5` it is a value.
            [":", _] if before == "?" => None,
            ["=", _] => Some(self.value_from(key + 2)),
            // A type in an interface.
            [":", "number" | "boolean" | "string"] if self.word(key + 3) != "=" => None,
            [":", _] => {
                // A type or a bit's width may come before the value.
                let whole = self.value_from(key + 2);
                let sign = whole
                    .clone()
                    .take_while(|place| self.nesting(*place) == 0)
                    .find(|place| self.word(*place) == "=");
                Some(sign.map_or(whole, |sign| self.value_from(sign + 1)))
            }
            // A property of C#.
            ["{", "get"] => {
                let sign = self
                    .value_from(key + 1)
                    .find(|place| self.word(*place) == "=" && self.word(place - 1) == "}");
                sign.map(|sign| self.value_from(sign + 1))
            }
            ["{" | "(", _] => {
                let inside = self.value_from(key + 2);
                (inside.len() <= 2 && self.nesting(inside.end) < 0).then_some(inside)
            }
            _ => None,
        }
    }

    /// The tokens of an item of a list, by its place from 0.
    fn item_of(self, list: Range<usize>, index: usize) -> Option<Range<usize>> {
        let mut item = self.value_from(list.start + 1);
        for _ in 0..index {
            item = Some(item.end)
                .filter(|end| self.word(*end) == ",")
                .map(|comma| self.value_from(comma + 1))?;
        }
        (self.nesting(list.start) > 0).then_some(item)
    }

    /// Each assignment to a name, or to the item of it that some indices lead to.
    pub fn assignments(self, name: &str, indices: &[usize]) -> Vec<Assignment> {
        let mut found = Vec::new();
        let mut braces = Vec::new();
        // For the file and for each open brace, how many parentheses are open within it.
        let mut parentheses = vec![0usize];
        for (key, token) in self.tokens.iter().enumerate() {
            match (token.kind, self.word(key)) {
                (Kind::Mark, "{") => {
                    braces.push(key);
                    parentheses.push(0);
                }
                (Kind::Mark, "}") => {
                    braces.pop();
                    parentheses.truncate(braces.len() + 1);
                }
                (Kind::Mark, "(" | ")") => {
                    let open = &mut parentheses[braces.len()];
                    *open = open.saturating_add_signed(self.nesting(key));
                }
                (Kind::Word | Kind::Text, _) if self.name(key) == name => {
                    let item =
                        |whole| indices.iter().try_fold(whole, |list, index| self.item_of(list, *index));
                    let is_in_parentheses = parentheses[braces.len()] > 0;
                    let braces = &braces[braces.len().saturating_sub(MAX_DEPTH)..];
                    // An object that describes the value is none.
                    let is_value = |value: &Range<usize>| self.word(value.start) != "{" || value.len() <= 4;
                    let value = self.assigned_to(key).and_then(item).filter(is_value);
                    found.extend(value.map(|value| Assignment {
                        key,
                        value,
                        braces: braces.into(),
                        is_in_parentheses,
                    }));
                }
                _ => {}
            }
        }
        // A parameter's default is no constant, but a call's named argument may be all that there is.
        if found.iter().any(|own| !own.is_in_parentheses) {
            found.retain(|own| !own.is_in_parentheses);
        }
        found
    }

    /// The tokens of the call that the token at a place is in, if that opens just before it, or else of its line.
    pub fn call_around(self, place: usize) -> Range<usize> {
        let opening = place.checked_sub(1).filter(|before| self.word(*before) == "(");
        self.call_on(self.tokens[opening.unwrap_or(place)].line)
    }
}
