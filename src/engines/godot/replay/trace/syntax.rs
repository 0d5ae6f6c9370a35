//! The shapes of GDScript's expressions and assignments, as far as tracing needs them.

use crate::engines::godot::tokens::{Token, TokenKind, bracketed, find_outside};

/// The words that are neither a variable nor a function.
const KEYWORDS: [&str; 21] = [
    "if", "elif", "else", "while", "match", "when", "return", "await", "and", "or", "not", "in", "is", "as",
    "var", "for", "func", "self", "true", "false", "null",
];
pub(super) const AXES: [&str; 3] = ["x", "y", "z"];

pub(super) fn is_name(token: &Token) -> bool {
    token.kind == TokenKind::Word && !KEYWORDS.contains(&token.text)
}

/// Whether the token at a place and the next are one operator, as the two of `&&` and of `<<` are.
fn is_doubled(tokens: &[Token], place: usize) -> bool {
    let pair = tokens.get(place).zip(tokens.get(place + 1));
    pair.is_some_and(|(one, next)| {
        one.kind == TokenKind::Symbol
            && one.end() == next.start
            && next.text.starts_with(one.text)
            && one.nesting() == 0
    })
}

/// The places of the tokens that are outside all brackets.
fn outer_places<'a>(tokens: &'a [Token]) -> impl Iterator<Item = usize> + 'a {
    let mut depth = 0;
    (0..tokens.len()).filter(move |place| {
        depth += tokens[*place].nesting();
        depth == 0 && tokens[*place].nesting() == 0
    })
}

/// Whether an expression has something outside its brackets that binds more loosely than `or`.
fn has_looser_than_or(tokens: &[Token]) -> bool {
    find_outside(tokens, |token| matches!(token.text, "if" | "as" | "func")).is_some()
}

/// An expression without any brackets that are around all of it.
pub(super) fn unbracketed<'a, 't>(mut tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
    while let [Token { text: "(", .. }, inside @ .., _] = tokens
        && !inside.is_empty()
        && bracketed(tokens).is_some_and(|(_, after)| after.is_empty())
    {
        tokens = inside;
    }
    tokens
}

/// The sides of an expression's every `and` and `or`, in order, or else the expression alone.
pub(super) fn logical_parts<'a, 't>(tokens: &'a [Token<'t>]) -> Vec<&'a [Token<'t>]> {
    let mut parts = Vec::new();
    let mut waiting = vec![tokens];
    while let Some(whole) = waiting.pop() {
        let whole = unbracketed(whole);
        let width = |place: usize| match whole[place].text {
            "and" | "or" => Some((place, 1)),
            "&" | "|" if is_doubled(whole, place) => Some((place, 2)),
            _ => None,
        };
        let mut sides = Vec::new();
        let mut start = 0;
        for (place, width) in outer_places(whole).filter_map(width) {
            if place >= start {
                sides.push(&whole[start..place]);
                start = place + width;
            }
        }
        sides.push(&whole[start..]);
        match sides.len() > 1 && sides.iter().all(|side| !side.is_empty()) && !has_looser_than_or(whole) {
            true => waiting.extend(sides.into_iter().rev()),
            false => parts.push(whole),
        }
    }
    parts
}

/// An expression without the `not`s that it starts with, and whether there was an odd number of those.
pub(super) fn without_negation<'a, 't>(tokens: &'a [Token<'t>]) -> (&'a [Token<'t>], bool) {
    let count = tokens.iter().take_while(|token| matches!(token.text, "not" | "!")).count();
    (unbracketed(&tokens[count..]), count % 2 == 1)
}

/// Two values and how they are compared.
pub(super) struct Comparison<'a, 't> {
    pub sides: [&'a [Token<'t>]; 2],
    pub operator: &'t str,
}

/// The one comparison that an expression is, after any `not`.
pub(super) fn comparison<'a, 't>(tokens: &'a [Token<'t>]) -> Option<Comparison<'a, 't>> {
    let (tokens, _) = without_negation(tokens);
    let is_shift = |place: usize| is_doubled(tokens, place) || place > 0 && is_doubled(tokens, place - 1);
    let compares = |place: &usize| {
        matches!(tokens[*place].text, "<" | ">" | "<=" | ">=" | "==" | "!=") && !is_shift(*place)
    };
    let [place] = outer_places(tokens).filter(compares).collect::<Vec<_>>()[..] else { return None };
    let sides = [&tokens[..place], &tokens[place + 1..]];
    let has_looser = has_looser_than_or(tokens)
        || find_outside(tokens, |token| matches!(token.text, "in" | "not")).is_some();
    let is_plain =
        !has_looser && logical_parts(tokens).len() == 1 && sides.iter().all(|side| !side.is_empty());
    is_plain.then_some(Comparison { sides, operator: tokens[place].text })
}

/// Whether an expression is sure to be a `bool`, and has tests that are worth showing.
pub(super) fn is_logical(tokens: &[Token]) -> bool {
    logical_parts(tokens).len() > 1 || comparison(tokens).is_some()
}

/// A statement that gives something a value.
pub(super) struct Assignment<'a, 't> {
    pub target: &'a [Token<'t>],
    pub value: &'a [Token<'t>],
    /// Whether it builds on the value that was there, as `+=` does.
    pub is_relative: bool,
    pub is_declaration: bool,
}

pub(super) fn assignment<'a, 't>(tokens: &'a [Token<'t>]) -> Option<Assignment<'a, 't>> {
    let assigns = |place: &usize| match tokens[*place].text {
        "<=" | ">=" => *place > 0 && is_doubled(tokens, place - 1),
        text => {
            text.ends_with('=') && tokens[*place].kind == TokenKind::Symbol && !matches!(text, "==" | "!=")
        }
    };
    let sign = outer_places(tokens).find(assigns).filter(|sign| *sign > 0 && sign + 1 < tokens.len())?;
    let is_declaration = tokens[0].text == "var";
    let target = if is_declaration {
        &tokens[1..2]
    } else {
        &tokens[..sign - usize::from(is_doubled(tokens, sign - 1))]
    };
    let is_relative = !matches!(tokens[sign].text, "=" | ":=");
    Some(Assignment { target, value: &tokens[sign + 1..], is_relative, is_declaration })
        .filter(|_| !target.is_empty())
}

/// Some tokens as they are written, on one line and without comments.
pub(super) fn code_of(tokens: &[Token]) -> String {
    let mut code = String::new();
    for (place, token) in tokens.iter().enumerate() {
        if place > 0 && tokens[place - 1].end() < token.start {
            code.push(' ');
        }
        code += token.text;
    }
    code
}
