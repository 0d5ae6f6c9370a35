//! The bare numbers in a script's code, each with a name and an anchor.

use super::anchor::{NumberAnchor, fingerprint};
use super::literal::Number;
use super::tokens::{Statement, Token, TokenKind, statements};
use std::collections::HashMap;

const KEYWORDS: [&str; 11] =
    ["if", "elif", "else", "while", "for", "var", "const", "return", "not", "self", "static"];

#[derive(Clone, Debug)]
pub(super) struct BareNumber {
    /// Its function and the first name in its statement, as in `handle_gravity.gravity`. Later ones
    /// that would share that are numbered from 2.
    pub name: String,
    pub number: Number,
    /// It lacks the script's path.
    pub anchor: NumberAnchor,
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

/// Some tokens with each number, and any sign before it, left as `#`.
fn shape_of(tokens: &[Token]) -> String {
    let is_sign = |place: usize| {
        matches!(tokens[place].text, "-" | "+")
            && tokens.get(place + 1).is_some_and(|next| next.kind == TokenKind::Number)
    };
    let kept = (0..tokens.len()).filter(|place| !is_sign(*place)).map(|place| &tokens[place]);
    kept.map(|token| if token.kind == TokenKind::Number { "#" } else { token.text })
        .collect::<Vec<_>>()
        .join(" ")
}

/// A line of code as it stays however its numbers are tuned.
pub(super) fn without_numbers(code: &str) -> String {
    statements(code, 0..code.len()).iter().map(|statement| shape_of(&statement.tokens)).collect()
}

/// Tells each anchor how many others are like it.
fn count_alike(numbers: &mut [BareNumber]) {
    let keys = |NumberAnchor { stem, block, statement, .. }: &NumberAnchor| {
        [format!("{stem} {statement} {block}"), format!("{stem} {statement}"), stem.clone()]
    };
    let mut counts = HashMap::<String, usize>::new();
    for BareNumber { anchor, .. } in &mut *numbers {
        let keys = keys(anchor);
        keys.iter().for_each(|key| *counts.entry(key.clone()).or_default() += 1);
        anchor.ordinal = counts[&keys[0]];
    }
    for BareNumber { anchor, .. } in numbers {
        [anchor.twins, anchor.same_statement, anchor.same_stem] = keys(anchor).map(|key| counts[&key]);
    }
}

pub(super) fn find(statements: &[Statement]) -> Vec<BareNumber> {
    let (mut found, mut counts, mut owner) = (Vec::new(), HashMap::<String, usize>::new(), "");
    // The indent of each line that the next lies under, and the fingerprint of those lines down to it.
    let mut blocks = Vec::<(usize, String)>::new();
    for Statement { tokens, indent, .. } in statements {
        let is_indented = *indent > 0;
        blocks.truncate(blocks.partition_point(|(outer, _)| outer < indent));
        let (block, shape) =
            (blocks.last().map(|(_, block)| block.clone()).unwrap_or_default(), shape_of(tokens));
        // A function is known by its name, so its parameters may change.
        blocks.push((
            *indent,
            fingerprint(&if is_indented { format!("{block} {shape}") } else { String::new() }),
        ));
        let opening = tokens.iter().take(3).position(|token| token.text == "func");
        let declares =
            tokens.iter().position(|token| matches!(token.text, "var" | "const")).filter(|_| !is_indented);
        let name = opening
            .or(declares)
            .and_then(|place| tokens.get(place + 1))
            .filter(|name| name.kind == TokenKind::Word);
        owner = name.map_or(if is_indented { owner } else { "" }, |name| name.text);
        // A member's annotations hold no values.
        let first = match declares.map(|_| tokens.iter().position(|token| matches!(token.text, "=" | ":="))) {
            Some(Some(sign)) => sign,
            None if !owner.is_empty() => 0,
            _ => continue,
        };
        let stem = format!("{owner}.{}", if name.is_some() { "number".into() } else { subject(tokens) });
        let shape = fingerprint(&shape);
        for (index, number) in (first..tokens.len()).filter_map(|place| number_at(tokens, place)).enumerate()
        {
            let count = counts.entry(stem.to_lowercase()).or_default();
            *count += 1;
            let name = if *count == 1 { stem.clone() } else { format!("{stem}_{count}") };
            let statement = format!("{shape}{index}");
            let anchor = NumberAnchor {
                stem: stem.to_lowercase(),
                block: block.clone(),
                statement,
                ..NumberAnchor::default()
            };
            found.push(BareNumber { name, number, anchor });
        }
    }
    count_alike(&mut found);
    found
}
