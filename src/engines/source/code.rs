//! Reading a source file's tokens as calls and assignments, whatever its language.

use super::literal::Literal;
use super::tokens::{Kind, Token};
use std::ops::Range;

/// The most tokens that are read as one statement, or as the heading of a pair of braces.
const MAX_STATEMENT_TOKENS: usize = 400;
/// The most lines that a call which begins on a CVar's line goes on for.
const MAX_CALL_LINES: usize = 12;
/// The most braces around a key whose headings count.
const MAX_DEPTH: usize = 32;

/// A literal, and its line.
pub(super) struct Found {
    pub literal: Literal,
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
}

impl<'a> Code<'a> {
    /// The text of the token at a place, or nothing past the end.
    pub fn word(self, place: usize) -> &'a str {
        self.tokens.get(place).map_or("", |token| &self.text[token.span.clone()])
    }

    /// The same, without the quotes of a string.
    pub fn name(self, place: usize) -> &'a str {
        self.word(place).trim_matches(['"', '\'', '`'])
    }

    fn nesting(self, place: usize) -> isize {
        match self.word(place) {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    pub fn literals(self, places: Range<usize>) -> impl Iterator<Item = Found> {
        places.filter_map(move |place| {
            Some(Found {
                literal: Literal::at(self.text, self.tokens, place)?,
                line: self.tokens[place].line,
            })
        })
    }

    /// Whether a literal is a whole argument or a whole assigned value, and no part of a sum.
    pub fn stands_alone(self, literal: &Literal) -> bool {
        let start = self.tokens.partition_point(|token| token.span.start < literal.span.start);
        let end = self.tokens.partition_point(|token| token.span.start < literal.span.end);
        let before = start.checked_sub(1).map_or("", |place| self.word(place));
        matches!(before, "=" | "," | ":" | "{") && self.value_from(start).end == end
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
        let before = key.checked_sub(1).map_or("", |place| self.word(place));
        match [self.word(key + 1), self.word(key + 2)] {
            _ if before == "define" => Some(self.value_from(key + 1)),
            ["=", "=" | ">"] | [":", ":"] => None,
            // In `a ? key : 5` it is a value.
            [":", _] if before == "?" => None,
            ["=", _] => Some(self.value_from(key + 2)),
            [":", _] => {
                // A type or a bit's width may come before the value.
                let whole = self.value_from(key + 2);
                let sign = whole
                    .clone()
                    .take_while(|place| self.nesting(*place) == 0)
                    .find(|place| self.word(*place) == "=");
                Some(sign.map_or(whole, |sign| self.value_from(sign + 1)))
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
        for (key, token) in self.tokens.iter().enumerate() {
            match (token.kind, self.word(key)) {
                (Kind::Mark, "{") => braces.push(key),
                (Kind::Mark, "}") => _ = braces.pop(),
                (Kind::Word | Kind::Text, _) if self.name(key) == name => {
                    let item =
                        |whole| indices.iter().try_fold(whole, |list, index| self.item_of(list, *index));
                    let braces = &braces[braces.len().saturating_sub(MAX_DEPTH)..];
                    let value = self.assigned_to(key).and_then(item);
                    found.extend(value.map(|value| Assignment { key, value, braces: braces.into() }));
                }
                _ => {}
            }
        }
        found
    }

    /// The names that say what an assignment is within: those before it in its statement, and before each brace.
    pub fn context_of(self, assignment: &Assignment) -> impl Iterator<Item = &'a str> {
        let heading = move |end: &usize| {
            let before = (0..*end).rev().take(MAX_STATEMENT_TOKENS);
            before
                .take_while(move |place| !matches!(self.word(*place), ";" | "{" | "}"))
                .map(move |place| self.name(place))
        };
        assignment.braces.iter().chain([&assignment.key]).flat_map(heading)
    }

    /// The tokens of the call that the token at a place is in, if that opens just before it, or else of its line.
    pub fn call_around(self, place: usize) -> Range<usize> {
        let opening = place.checked_sub(1).filter(|before| self.word(*before) == "(");
        self.call_on(self.tokens[opening.unwrap_or(place)].line)
    }
}
