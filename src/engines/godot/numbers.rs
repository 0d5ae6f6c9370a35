//! The bare numbers in a script's code, each under a name that outlasts edits elsewhere in the file.

use super::literal::Number;
use super::tokens::{Statement, Token, TokenKind};
use std::collections::HashMap;

const KEYWORDS: [&str; 11] =
    ["if", "elif", "else", "while", "for", "var", "const", "return", "not", "self", "static"];

#[derive(Clone, Debug)]
pub(super) struct BareNumber {
    /// Its function and the first name in its statement, as in `handle_gravity.gravity`. Later ones
    /// that would share that are numbered from 2.
    pub name: String,
    pub number: Number,
}

/// The first name in a statement, with its dotted parts: `velocity_y` for `velocity.y = 7`.
fn subject(tokens: &[Token]) -> String {
    let is_name = |token: &Token| token.kind == TokenKind::Word && !KEYWORDS.contains(&token.text);
    let start = tokens.iter().position(is_name).unwrap_or(tokens.len());
    let mut name = tokens.get(start).map_or("number", |first| first.text).to_owned();
    for pair in tokens.get(start + 1..).unwrap_or_default().chunks_exact(2).take(2) {
        if pair[0].text != "." || !is_name(&pair[1]) {
            break;
        }
        name = format!("{name}_{}", pair[1].text);
    }
    name
}

/// The number at a place, with the minus before it unless that subtracts.
fn number_at(tokens: &[Token], place: usize) -> Option<Number> {
    let ends_value = |token: &Token| match token.kind {
        TokenKind::Word => !KEYWORDS.contains(&token.text) && !matches!(token.text, "and" | "or" | "in"),
        TokenKind::Symbol => token.nesting() < 0,
        TokenKind::Number | TokenKind::Text => true,
    };
    let has_sign = matches!(&tokens[..place], [.., before, Token { text: "-", .. }] if !ends_value(before));
    Number::of(&tokens[place - usize::from(has_sign)..=place])
}

pub(super) fn find(statements: &[Statement]) -> Vec<BareNumber> {
    let (mut found, mut counts, mut owner) = (Vec::new(), HashMap::<String, usize>::new(), "");
    for Statement { tokens, is_indented, .. } in statements {
        let opening = tokens.iter().take(3).position(|token| token.text == "func");
        let declares =
            tokens.iter().position(|token| matches!(token.text, "var" | "const")).filter(|_| !is_indented);
        let name = opening
            .or(declares)
            .and_then(|place| tokens.get(place + 1))
            .filter(|name| name.kind == TokenKind::Word);
        owner = name.map_or(if *is_indented { owner } else { "" }, |name| name.text);
        // A member's annotations hold no values.
        let first = match declares.map(|_| tokens.iter().position(|token| matches!(token.text, "=" | ":="))) {
            Some(Some(sign)) => sign,
            None if !owner.is_empty() => 0,
            _ => continue,
        };
        let stem = format!("{owner}.{}", if name.is_some() { "number".into() } else { subject(tokens) });
        for number in (first..tokens.len()).filter_map(|place| number_at(tokens, place)) {
            let count = counts.entry(stem.to_lowercase()).or_default();
            *count += 1;
            let name = if *count == 1 { stem.clone() } else { format!("{stem}_{count}") };
            found.push(BareNumber { name, number });
        }
    }
    found
}
