//! A value as a script or a scene file spells it out.

use super::tokens::{Token, TokenKind, bracketed, span_of, statements};
use std::ops::Range;

/// A number with its sign.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Number {
    pub value: f64,
    /// Whether it is written with no point and no exponent, which makes it an `int`.
    pub is_int: bool,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Literal {
    Number(Number),
    Flag(bool),
    /// Its parts, and whether they must be whole.
    Vector(Vec<Number>, bool),
    Text(String),
    /// A name, or the last part of one such as `Mode.WALK`.
    Name(String),
    /// Anything that must be worked out.
    Expression,
}

impl Number {
    pub fn of(tokens: &[Token]) -> Option<Self> {
        let (digits, sign) = tokens.split_last().filter(|(last, _)| last.kind == TokenKind::Number)?;
        let sign = match sign {
            [] | [Token { text: "+", .. }] => 1.0,
            [Token { text: "-", .. }] => -1.0,
            _ => return None,
        };
        let value = digits.text.replace('_', "").parse::<f64>().ok().filter(|value| value.is_finite())?;
        Some(Self {
            value: sign * value,
            is_int: !digits.text.contains(['.', 'e', 'E']),
            span: span_of(tokens),
        })
    }
}

impl Literal {
    /// Reads some bytes of a file.
    pub fn at(file: &str, span: Range<usize>) -> Self {
        // Longer values are arrays, of which a scene may hold megabytes.
        const MAX_BYTES: usize = 1000;
        let statements = if span.len() <= MAX_BYTES { statements(file, span) } else { Vec::new() };
        statements.first().map_or(Self::Expression, |statement| Self::of(&statement.tokens))
    }

    pub fn of(tokens: &[Token]) -> Self {
        let is_of_name = |token: &Token| token.kind == TokenKind::Word || token.text == ".";
        match tokens {
            [Token { text: flag @ ("true" | "false"), .. }] => Self::Flag(*flag == "true"),
            [text] | [Token { text: "&", .. }, text] if text.kind == TokenKind::Text => {
                Self::Text(text.unquoted().unwrap_or_default().into())
            }
            [.., last] if tokens.iter().all(is_of_name) => Self::Name(last.text.into()),
            [Token { text: name @ ("Vector2" | "Vector3" | "Vector2i" | "Vector3i"), .. }, rest @ ..] => {
                let items = bracketed(rest)
                    .filter(|(items, after)| after.is_empty() && (2..=3).contains(&items.len()));
                let parts = items.and_then(|(items, _)| items.into_iter().map(Number::of).collect());
                parts.map_or(Self::Expression, |parts| Self::Vector(parts, name.ends_with('i')))
            }
            _ => Number::of(tokens).map_or(Self::Expression, Self::Number),
        }
    }
}
