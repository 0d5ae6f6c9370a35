//! Source text of most languages as tokens, as far as it takes to tell literals from names and comments.

use crate::text::has_ending;
use std::ops::Range;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Word,
    Number,
    /// A string, with its quotes.
    Text,
    /// One character of anything else.
    Mark,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
    /// From 1.
    pub line: usize,
}

/// How a language writes its comments and its strings.
struct Syntax {
    line_comment: &'static str,
    /// What opens and what closes each kind of comment, or of text, that goes on over lines.
    blocks: &'static [[&'static str; 2]],
    /// Whether `'` begins a string, and not one character or a lifetime.
    has_single_quoted_text: bool,
}

impl Syntax {
    fn of(path: &Path) -> Self {
        if has_ending(path, &["py", "gd", "rb", "toml", "yaml", "yml", "ini", "cfg", "nim", "jl"]) {
            Self {
                line_comment: "#",
                blocks: &[["\"\"\"", "\"\"\""], ["'''", "'''"]],
                has_single_quoted_text: true,
            }
        } else if has_ending(path, &["lua"]) {
            Self { line_comment: "--", blocks: &[["--[[", "]]"]], has_single_quoted_text: true }
        } else {
            let scripts = [
                "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "html", "vue", "svelte", "json5", "hx",
                "dart",
            ];
            Self {
                line_comment: "//",
                blocks: &[["/*", "*/"]],
                has_single_quoted_text: has_ending(path, &scripts),
            }
        }
    }

    /// The kind and the length of the token that some text starts with. A comment or a blank has no kind.
    fn next(&self, rest: &str, first: char) -> (Option<Kind>, usize) {
        let through =
            |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let starts_number = |text: &str| text.starts_with(|letter: char| letter.is_ascii_digit());
        match (first, self.blocks.iter().find(|[open, _]| rest.starts_with(open))) {
            (_, Some([open, close])) => (None, through(close, open.len())),
            _ if rest.starts_with(self.line_comment) => (None, through("\n", 0)),
            ('\'', _) if !self.has_single_quoted_text => match text_length(rest, first) {
                Some(length) if length <= 6 => (None, length),
                _ => (Some(Kind::Mark), 1),
            },
            ('"' | '\'' | '`', _) => {
                text_length(rest, first).map_or((Some(Kind::Mark), 1), |length| (Some(Kind::Text), length))
            }
            // The two dots of a range.
            ('.', _) if rest.starts_with("..") => (Some(Kind::Mark), 2),
            _ if starts_number(rest.strip_prefix('.').unwrap_or(rest)) => {
                (Some(Kind::Number), number_length(rest))
            }
            _ if is_of_word(first) => {
                (Some(Kind::Word), rest.find(|letter| !is_of_word(letter)).unwrap_or(rest.len()))
            }
            _ => ((!first.is_whitespace()).then_some(Kind::Mark), first.len_utf8()),
        }
    }
}

fn is_of_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// The length of the string that some text starts with, if that ends. Only one in backticks goes past its line.
fn text_length(rest: &str, quote: char) -> Option<usize> {
    /// With no end in this many characters it is taken for none, so that a file of quotes is not searched anew from each.
    const MAX_TEXT_CHARS: usize = 16 << 10;
    let mut letters = rest.char_indices().skip(1).take(MAX_TEXT_CHARS);
    loop {
        match letters.next()? {
            (_, '\\') => _ = letters.next(),
            (_, '\n') if quote != '`' => return None,
            (at, letter) if letter == quote => return Some(at + 1),
            _ => {}
        }
    }
}

/// The length of the number that some text starts with, with its separators, its exponent and its suffix.
fn number_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let mut has_point = false;
    for (at, byte) in bytes.iter().enumerate() {
        let after = &bytes[at + 1..];
        let goes_on = match byte {
            // After a point, more than a suffix is a method, as in `1.max(x)`.
            b'.' => {
                let is_method = matches!(after, [first, second, ..] if first.is_ascii_alphabetic() && second.is_ascii_alphabetic());
                !std::mem::replace(&mut has_point, true) && !is_method && after.first() != Some(&b'.')
            }
            b'+' | b'-' => !is_hex && matches!(bytes[at - 1], b'e' | b'E'),
            b'\'' => after.first().is_some_and(u8::is_ascii_digit),
            _ => byte.is_ascii_alphanumeric() || *byte == b'_',
        };
        if !goes_on {
            return at;
        }
    }
    rest.len()
}

/// The tokens of the text of the file at a path, whose ending tells its language.
pub(super) fn tokens(text: &str, path: &Path) -> Vec<Token> {
    let syntax = Syntax::of(path);
    let mut tokens = Vec::new();
    let mut at = 0;
    let mut line = 1;
    while let Some(first) = text[at..].chars().next() {
        let (kind, length) = syntax.next(&text[at..], first);
        tokens.extend(kind.map(|kind| Token { kind, span: at..at + length, line }));
        line += text[at..at + length].matches('\n').count();
        at += length;
    }
    tokens
}
