//! What surrounds an assignment: whose it is, and whether it declares a value or only changes one.

use super::code::{Assignment, Code, MAX_STATEMENT_TOKENS};
use super::tokens::Kind;
use std::ops::Range;

impl<'a> Code<'a> {
    /// Whether an assignment is to a member of something, as `car.speed = 0` is, and so declares nothing.
    pub fn is_of_member(self, assignment: &Assignment) -> bool {
        let before = |back| self.word_before(assignment.key, back);
        // C names a field in an initialiser as `.speed`.
        matches!([before(2), before(1)], ["-", ">"]) || before(1) == "." && !matches!(before(2), "{" | ",")
    }

    /// Whether an assignment could be the one that is meant, although another has the expected value.
    ///
    /// That is so of an object's key whose value is worked out, or whose object holds the other assignment.
    pub fn could_be_meant_for(self, rival: &Assignment, chosen: &Assignment) -> bool {
        let is_literal = rival.value.clone().any(|place| self.lone_literal(place).is_some());
        let is_copy = rival.value.clone().any(|place| self.word(place) == self.name(rival.key));
        let is_in_object =
            rival.braces.last().is_some_and(|brace| matches!(self.word_before(*brace, 1), "=" | "("));
        let holds_chosen =
            chosen.braces.len() > rival.braces.len() && chosen.braces.starts_with(&rival.braces);
        is_in_object && (holds_chosen || !is_literal && !is_copy)
    }

    /// The names before the token at a place, back to the start of its statement.
    fn heading(self, end: usize) -> impl Iterator<Item = &'a str> + Clone {
        let before = (0..end).rev().take(MAX_STATEMENT_TOKENS);
        before
            .take_while(move |place| !matches!(self.word(*place), ";" | "{" | "}"))
            .map(move |place| self.name(place))
    }

    /// Whether the brace at a place opens a function, or a block within one.
    fn opens_statements(self, brace: usize) -> bool {
        let before = |back| self.word_before(brace, back);
        matches!(before(1), ")" | "else" | "do" | "try") || [before(2), before(1)] == ["=", ">"]
    }

    /// The tokens of the function in which an assignment is a statement or is returned, unless that makes the object.
    pub fn function_that_sets(self, assignment: &Assignment) -> Option<Range<usize>> {
        let brace = *assignment.braces.last()?;
        let before = assignment.key - 1;
        let is_declared = self.tokens[before].kind == Kind::Word && self.word(before) != "else";
        let is_statement = self.opens_statements(brace) && !is_declared;
        let is_returned = self.word_before(brace, 1) == "return";
        let body = *assignment.braces.iter().rfind(|brace| self.opens_statements(**brace))?;
        let heading: Vec<_> = self.heading(body).collect();
        let is_constructor = |words: &[&str]| matches!(words, [name, ":", ":", class] if name == class);
        let makes = |word: &&str| {
            ["constructor", "init", "setup", "create", "default"]
                .iter()
                .any(|start| word.to_lowercase().starts_with(start))
        };
        let is_maker = heading.windows(4).any(is_constructor) || heading.iter().any(makes);
        let mut depth = 0;
        let is_inside = |place: &usize| {
            depth += self.nesting(*place);
            depth > 0
        };
        ((is_statement || is_returned) && !is_maker)
            .then(|| body..body + (body..self.tokens.len()).take_while(is_inside).count())
    }

    /// Whether the literal that ends at a place is given to a variable whose type holds only whole numbers.
    pub fn is_declared_whole(self, place: usize) -> bool {
        let is_whole_type = |word: &str| {
            let stem = word.trim_end_matches("_t").trim_end_matches(|letter: char| letter.is_ascii_digit());
            matches!(stem, "int" | "uint" | "long" | "short" | "unsigned" | "usize" | "isize" | "Int")
                || matches!(stem, "i" | "u") && stem != word
        };
        let on_line =
            (0..place).rev().take_while(|before| self.tokens[*before].line == self.tokens[place].line);
        on_line
            .map(|before| self.word(before))
            .take_while(|word| !matches!(*word, ";" | "," | "(" | ")"))
            .any(is_whole_type)
    }

    /// The names of the objects and the types that an assignment declares its key in.
    pub fn owners_of(self, assignment: &Assignment) -> impl Iterator<Item = &'a str> {
        let owners = assignment.braces.iter().rev().take_while(move |brace| !self.opens_statements(**brace));
        owners.flat_map(move |brace| self.heading(*brace).take_while(|word| !matches!(*word, "," | "(")))
    }

    /// The names that say what an assignment is within: those before it in its statement, and before each brace.
    pub fn context_of(self, assignment: &Assignment) -> impl Iterator<Item = &'a str> {
        assignment.braces.iter().chain([&assignment.key]).flat_map(move |end| self.heading(*end))
    }
}
