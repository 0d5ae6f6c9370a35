//! A value as a script or a scene file spells it out.

use super::tokens::{Token, TokenKind, bracketed, find_outside, span_of, statements};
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
    /// A vector, an array or a dictionary.
    Compound,
    /// `deg_to_rad` of a number.
    Degrees(Number),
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

/// A part of a vector, an array or a dictionary.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Part {
    /// Its axis, its index or its key.
    pub key: String,
    pub span: Range<usize>,
    /// Whether its type is one of whole numbers.
    pub is_whole: bool,
}

impl Part {
    /// What it adds to a name, as in `.x` or `[2]`.
    pub fn suffix(&self) -> String {
        if self.key.parse::<i64>().is_ok() { format!("[{}]", self.key) } else { format!(".{}", self.key) }
    }
}

/// The tokens of a value. One that is longer, as an array of which a scene may hold megabytes, has none.
fn tokens_of(text: &str) -> Vec<Token<'_>> {
    const MAX_BYTES: usize = 20_000;
    let mut statements = if text.len() <= MAX_BYTES { statements(text, 0..text.len()) } else { Vec::new() };
    statements.truncate(1);
    statements.pop().map(|statement| statement.tokens).unwrap_or_default()
}

/// What lies between the commas of some brackets, if those are all of the tokens.
fn items<'a, 't>(tokens: &'a [Token<'t>]) -> Option<Vec<&'a [Token<'t>]>> {
    let (items, after) = bracketed(tokens)?;
    (after.is_empty() && items.iter().all(|item| !item.is_empty())).then_some(items)
}

/// The key and the value of a dictionary's entry, in either of its spellings.
fn entry<'a, 't>(item: &'a [Token<'t>]) -> Option<(&'a Token<'t>, &'a [Token<'t>])> {
    let sign = find_outside(item, |token| matches!(token.text, ":" | "="))?;
    let key = match &item[..sign] {
        // Before a colon, a word is a constant, whose value is not known here.
        [key] if key.kind == TokenKind::Word && item[sign].text == ":" => return None,
        [key] | [Token { text: "&", .. }, key] => key,
        _ => return None,
    };
    Some((key, &item[sign + 1..])).filter(|(_, value)| !value.is_empty())
}

fn parts_of(tokens: &[Token], is_whole: bool) -> Option<Vec<Part>> {
    let part = |key: String, value: &[Token], is_whole| Part { key, span: span_of(value), is_whole };
    let indexed = |items: Vec<&[Token]>, is_whole| {
        items.iter().enumerate().map(|(index, item)| part(index.to_string(), item, is_whole)).collect()
    };
    let (first, rest) = tokens.split_first()?;
    match first.text {
        "[" => Some(indexed(items(tokens)?, is_whole)),
        "{" => {
            let entries = items(tokens)?.into_iter().filter_map(entry);
            Some(
                entries
                    .map(|(key, value)| part(key.unquoted().unwrap_or(key.text).into(), value, is_whole))
                    .collect(),
            )
        }
        "Vector2" | "Vector3" | "Vector2i" | "Vector3i" => {
            let axes = "xyz".chars().zip(items(rest).filter(|items| (2..=3).contains(&items.len()))?);
            Some(axes.map(|(axis, item)| part(axis.into(), item, first.text.ends_with('i'))).collect())
        }
        "Array" | "Dictionary" => {
            let (types, after) = bracketed(rest)?;
            let is_whole = types.last().is_some_and(|last| matches!(last, [Token { text: "int", .. }]));
            parts_of(items(after)?.first().filter(|inner| inner[0].nesting() > 0)?, is_whole)
        }
        "PackedFloat32Array" | "PackedFloat64Array" | "PackedInt32Array" | "PackedInt64Array"
        | "Transform3D" => {
            let is_whole = first.text.contains("Int");
            match &items(rest)?[..] {
                [list] if list[0].text == "[" => parts_of(list, is_whole),
                all => Some(indexed(all.into(), is_whole)),
            }
        }
        _ => None,
    }
}

/// The parts of a value's text. It has none unless it is a vector, an array or a dictionary.
pub(super) fn parts(text: &str) -> Vec<Part> {
    parts_of(&tokens_of(text), false).unwrap_or_default()
}

/// A script's value as a scene file would have it, unless it has to be worked out.
pub(super) fn for_scene(text: &str) -> Option<String> {
    spelled_for_scene(&tokens_of(text), 8)
}

fn spelled_for_scene(tokens: &[Token], depth: usize) -> Option<String> {
    let inner = |tokens: &[Token]| spelled_for_scene(tokens, depth.checked_sub(1)?);
    let listed = |tokens| Some(items(tokens)?.into_iter().map(inner).collect::<Option<Vec<_>>>()?.join(", "));
    let (first, rest) = tokens.split_first()?;
    match (Literal::of(tokens), first.text) {
        (Literal::Number(number), _) if number.is_int => Some(number.value.to_string()),
        (Literal::Number(number), _) => Some(format!("{:?}", number.value)),
        (Literal::Degrees(number), _) => Some(format!("{:?}", number.value.to_radians())),
        (Literal::Flag(flag), _) => Some(flag.to_string()),
        (Literal::Text(text), _) if !text.contains('"') => Some(format!("\"{text}\"")),
        (Literal::Name(name), class @ ("Vector2" | "Vector3")) if name == "ZERO" || name == "ONE" => {
            let part = if name == "ONE" { "1" } else { "0" };
            Some(format!("{class}({})", vec![part; if class == "Vector2" { 2 } else { 3 }].join(", ")))
        }
        (Literal::Compound, "[") => Some(format!("[{}]", listed(tokens)?)),
        (Literal::Compound, "{") => {
            let spell = |item| {
                let (key, value) = entry(item)?;
                let key = match key.kind {
                    TokenKind::Word => format!("&\"{}\"", key.text),
                    _ => inner(std::slice::from_ref(key))?,
                };
                Some(format!("{key}: {}", inner(value)?))
            };
            Some(format!(
                "{{{}}}",
                items(tokens)?.into_iter().map(spell).collect::<Option<Vec<_>>>()?.join(", ")
            ))
        }
        (Literal::Compound, class) if class.starts_with("Vector") => {
            Some(format!("{class}({})", listed(rest)?))
        }
        _ => None,
    }
}

impl Literal {
    /// Reads the text of a value. A number's bytes are counted from its start.
    pub fn read(text: &str) -> Self {
        Self::of(&tokens_of(text))
    }

    pub fn of(tokens: &[Token]) -> Self {
        let is_of_name = |token: &Token| token.kind == TokenKind::Word || token.text == ".";
        match tokens {
            [Token { text: flag @ ("true" | "false"), .. }] => Self::Flag(*flag == "true"),
            [text] | [Token { text: "&", .. }, text] if text.kind == TokenKind::Text => {
                Self::Text(text.unquoted().unwrap_or_default().into())
            }
            [.., last] if tokens.iter().all(is_of_name) => Self::Name(last.text.into()),
            [
                Token { text: "deg_to_rad", .. },
                Token { text: "(", .. },
                angle @ ..,
                Token { text: ")", .. },
            ] => Number::of(angle).map_or(Self::Expression, Self::Degrees),
            _ if parts_of(tokens, false).is_some() => Self::Compound,
            _ => Number::of(tokens).map_or(Self::Expression, Self::Number),
        }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number.value) } else { None }
    }
}
