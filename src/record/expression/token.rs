//! Cutting an expression into numbers, names and signs.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// What starts as a number does. It may still turn out to be none.
    Number(&'a str),
    /// A word, or any text between quotes.
    Name(&'a str),
    /// A quote that is never closed, and what follows it.
    Unclosed(&'a str),
    /// Any other character.
    Sign(char),
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '.'
}

/// Whether a name can be written with no quotes.
pub(super) fn is_word(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') && name.chars().all(is_in_word)
}

/// A name as an expression must write it.
pub(crate) fn spelled(name: &str) -> String {
    match name {
        _ if is_word(name) => name.into(),
        _ if name.contains('\'') => format!("\"{name}\""),
        _ => format!("'{name}'"),
    }
}

/// The length of the number that `text` starts with, including the sign in `1e-3`.
fn number_length(text: &str) -> usize {
    let word_length = |text: &str| text.find(|letter| !is_in_word(letter)).unwrap_or(text.len());
    let length = word_length(text);
    match text[..length].ends_with(['e', 'E']) && text[length..].starts_with(['+', '-']) {
        true => length + 1 + word_length(&text[length + 1..]),
        false => length,
    }
}

/// Each token with its bytes in the text.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
        let (token, length) = match first {
            '0'..='9' | '.' => {
                let length = number_length(rest);
                (Token::Number(&rest[..length]), length)
            }
            '"' | '\'' => match rest[1..].split_once(first) {
                Some((name, _)) => (Token::Name(name), name.len() + 2),
                None => (Token::Unclosed(&rest[1..]), rest.len()),
            },
            _ if is_in_word(first) => {
                let length = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
                (Token::Name(&rest[..length]), length)
            }
            _ => (Token::Sign(first), first.len_utf8()),
        };
        end = start + length;
        Some((token, start..end))
    })
}

/// Every name in an expression, whatever it stands for.
pub(crate) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter_map(|(token, _)| if let Token::Name(name) = token { Some(name) } else { None })
}
