//! A script as a tree of statements, with the bodies of its lambdas too.

use crate::engines::godot::tokens::{Statement, Token, bracketed, find_outside, span_of, statements};
use std::ops::Range;

/// Deeper code than this is left as it is.
const MAX_DEPTH: usize = 64;

/// A statement with all that lies under it.
#[derive(Default)]
pub(super) struct Block<'t> {
    /// Its tokens, without any annotation, the colon that opens its body, or the body of a lambda.
    pub head: Vec<Token<'t>>,
    /// Whether a colon opens a body. That may be a lambda's, as in `var on_hit = func():`.
    pub has_body: bool,
    pub body: Vec<Block<'t>>,
    /// The body of each lambda that lies within its brackets.
    pub lambdas: Vec<Vec<Block<'t>>>,
}

impl Block<'_> {
    pub fn keyword(&self) -> &str {
        self.head.iter().map(|token| token.text).find(|text| *text != "static").unwrap_or_default()
    }
}

/// A block whose body is still being read.
struct Open<'t> {
    block: Block<'t>,
    indent: usize,
    /// Whether its body is on its own line, and so ends with that.
    is_inline: bool,
}

fn without_annotations<'a, 't>(mut tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
    while let [word, after @ ..] = tokens
        && word.text.starts_with('@')
    {
        let has_arguments = after.first().is_some_and(|next| next.text == "(");
        tokens = bracketed(after).filter(|_| has_arguments).map_or(after, |(_, after)| after);
    }
    tokens
}

/// The place of the colon that opens a statement's body, if it has one.
fn opening_colon(tokens: &[Token], is_pattern: bool) -> Option<usize> {
    let colon_from = |start: usize| Some(start + find_outside(&tokens[start..], |token| token.text == ":")?);
    let texts: Vec<_> = tokens.iter().take(2).map(|token| token.text).collect();
    match texts[..] {
        _ if is_pattern => colon_from(0),
        ["if" | "elif" | "else" | "while" | "class", ..] => colon_from(0),
        // These are no keywords, so a variable may have their names.
        ["match" | "get" | "set", next]
            if !next.ends_with('=') && next != "." && !tokens.iter().any(|token| token.text == "func") =>
        {
            colon_from(0)
        }
        ["for", ..] => colon_from(find_outside(tokens, |token| token.text == "in")?),
        _ => match find_outside(tokens, |token| token.text == "func") {
            Some(place) => colon_from(place),
            None => tokens.last().filter(|last| last.text == ":").map(|_| tokens.len() - 1),
        },
    }
}

/// The blanks before a byte on its line, if it is the first thing there.
fn indent_at(text: &str, byte: usize) -> Option<usize> {
    let before = text[..byte].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n')).then_some(byte - before.len())
}

/// For tokens that follow the colon of a lambda within brackets: how many of them are its body.
fn lambda_length(text: &str, tokens: &[Token]) -> usize {
    let body_indent = tokens.first().and_then(|first| indent_at(text, first.start));
    let mut depth = 0;
    let mut is_in_match = false;
    let is_past = |token: &Token| {
        let indent = indent_at(text, token.start).filter(|_| depth == 0);
        let is_outdented = indent.is_some_and(|indent| body_indent.is_none_or(|body| indent < body));
        // The patterns of a `match` have commas of their own.
        is_in_match =
            token.text == "match" || is_in_match && indent.is_none_or(|indent| Some(indent) > body_indent);
        depth += token.nesting();
        is_outdented || depth < 0 || depth == 0 && token.text == "," && !is_in_match
    };
    tokens.iter().position(is_past).unwrap_or(tokens.len())
}

/// A block with no body yet, of tokens that may have lambdas within their brackets.
fn block_of<'t>(text: &'t str, mut tokens: &[Token<'t>], depth: usize) -> Block<'t> {
    let mut block = Block::default();
    let mut brackets = 0;
    while let Some((token, rest)) = tokens.split_first() {
        block.head.push(*token);
        brackets += token.nesting();
        tokens = rest;
        let is_lambda = token.text == "func" && brackets > 0;
        let Some(colon) = is_lambda.then(|| find_outside(rest, |token| token.text == ":")).flatten() else {
            continue;
        };
        let (body, after) = rest[colon + 1..].split_at(lambda_length(text, &rest[colon + 1..]));
        let span = span_of(body);
        block.lambdas.push(blocks_within(
            text,
            span.start - indent_at(text, span.start).unwrap_or(0)..span.end,
            depth + 1,
        ));
        tokens = after;
    }
    block
}

/// Ends the innermost block, which then belongs to the one around it.
fn close(open: &mut Vec<Open>) {
    if let Some((inner, outer)) = open.pop().zip(open.last_mut()) {
        outer.block.body.push(inner.block);
    }
}

fn blocks_within(text: &str, within: Range<usize>, depth: usize) -> Vec<Block<'_>> {
    if depth > MAX_DEPTH {
        return Vec::new();
    }
    let mut open = vec![Open { block: Block::default(), indent: 0, is_inline: false }];
    for Statement { tokens, indent, .. } in statements(text, within) {
        let follows_semicolon = text[..tokens[0].start].trim_end_matches([' ', '\t']).ends_with(';');
        while let [_, .., last] = &open[..]
            && !follows_semicolon
            && (last.is_inline || last.indent >= indent)
        {
            close(&mut open);
        }
        let mut rest = without_annotations(&tokens);
        while !rest.is_empty() && depth + open.len() <= MAX_DEPTH {
            let is_pattern = open.last().is_some_and(|outer| outer.block.keyword() == "match");
            let colon = opening_colon(rest, is_pattern);
            let block = Block {
                has_body: colon.is_some(),
                ..block_of(text, &rest[..colon.unwrap_or(rest.len())], depth + open.len())
            };
            rest = colon.map_or(&[], |colon| &rest[colon + 1..]);
            open.push(Open { block, indent, is_inline: !rest.is_empty() });
            if colon.is_none() {
                close(&mut open);
            }
        }
    }
    while open.len() > 1 {
        close(&mut open);
    }
    open.pop().map(|root| root.block.body).unwrap_or_default()
}

/// The statements of a script's own class.
pub(super) fn blocks_of(text: &str) -> Vec<Block<'_>> {
    blocks_within(text, 0..text.len(), 0)
}
