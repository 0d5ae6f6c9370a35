//! GDScript as statements of tokens. Values in scene files are written in the same tokens.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TokenKind {
    /// A name, a keyword or an annotation.
    Word,
    Number,
    /// A string, with its quotes.
    Text,
    Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Its first byte in the file.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// By how much it changes the depth of brackets.
    pub fn nesting(&self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    /// A string's text, escapes and all.
    pub fn unquoted(&self) -> Option<&str> {
        (self.kind == TokenKind::Text).then(|| self.text.trim_matches(['"', '\'']))
    }
}

/// A line of code, with the lines that continue it.
#[derive(Debug, Default)]
pub(super) struct Statement<'a> {
    pub tokens: Vec<Token<'a>>,
    /// How many blanks its line starts with.
    pub indent: usize,
    /// The `##` comments above it and beside it.
    pub doc: Vec<&'a str>,
}

/// The bytes from the first token to the last.
pub(super) fn span_of(tokens: &[Token]) -> Range<usize> {
    tokens.first().map_or(0, |first| first.start)..tokens.last().map_or(0, Token::end)
}

/// The place of the first token outside brackets that `is_wanted`.
pub(super) fn find_outside(tokens: &[Token], is_wanted: impl Fn(&Token) -> bool) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += token.nesting();
        depth == 0 && is_wanted(token)
    })
}

/// For tokens that start with a bracket: the items between its commas, and what follows its partner.
pub(super) fn bracketed<'a, 't>(tokens: &'a [Token<'t>]) -> Option<(Vec<&'a [Token<'t>]>, &'a [Token<'t>])> {
    let close = find_outside(tokens, |_| true).filter(|close| *close > 0 && tokens[0].nesting() > 0)?;
    let (mut items, mut inside) = (Vec::new(), &tokens[1..close]);
    while !inside.is_empty() {
        let comma = find_outside(inside, |token| token.text == ",").unwrap_or(inside.len());
        items.push(&inside[..comma]);
        inside = inside.get(comma + 1..).unwrap_or_default();
    }
    Some((items, &tokens[close + 1..]))
}

/// The length of the string that `text` starts with, or all of it if the string never ends.
pub(super) fn string_length(text: &str) -> usize {
    let quote = ["\"\"\"", "'''"].into_iter().find(|long| text.starts_with(long)).unwrap_or(&text[..1]);
    let (bytes, mut at) = (text.as_bytes(), quote.len());
    while at < bytes.len() {
        if bytes[at..].starts_with(quote.as_bytes()) {
            return at + quote.len();
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    text.len()
}

fn is_of_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn number_length(text: &str) -> usize {
    let (bytes, is_decimal) = (text.as_bytes(), !text.starts_with("0x"));
    let goes_on = |at: &usize| match bytes[*at] {
        b'+' | b'-' => is_decimal && matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'),
    };
    (1..bytes.len()).find(|at| !goes_on(at)).unwrap_or(bytes.len())
}

/// The kind and the length of the token that `rest` starts with.
fn next_token(rest: &str, first: char) -> (TokenKind, usize) {
    let after = &rest[first.len_utf8()..];
    if first.is_ascii_digit() || first == '.' && after.starts_with(|next: char| next.is_ascii_digit()) {
        (TokenKind::Number, number_length(rest))
    } else if is_of_word(first) || first == '@' {
        (TokenKind::Word, first.len_utf8() + after.find(|next| !is_of_word(next)).unwrap_or(after.len()))
    } else if matches!(first, '"' | '\'') {
        (TokenKind::Text, string_length(rest))
    } else {
        let is_pair = "+-*/%:=!<>&|^".contains(first) && after.starts_with('=');
        (TokenKind::Symbol, first.len_utf8() + usize::from(is_pair))
    }
}

/// The statements within some bytes of a file.
pub(super) fn statements(file: &str, within: Range<usize>) -> Vec<Statement<'_>> {
    let (mut done, mut open) = (Vec::new(), Statement::default());
    let (mut at, mut line_start, mut depth) = (within.start, within.start, 0);
    while let Some(first) = file[at..within.end].chars().next() {
        let rest = &file[at..within.end];
        let line_length = || rest.find('\n').unwrap_or(rest.len());
        let mut length = first.len_utf8();
        match first {
            '#' => {
                length = line_length();
                open.doc.extend(rest[..length].strip_prefix("##").map(str::trim));
            }
            '\\' => length = rest.len().min(line_length() + 1),
            '\n' | ';' if depth <= 0 => {
                let is_blank = || file[line_start..at].trim().is_empty();
                if !open.tokens.is_empty() || is_blank() {
                    done.extend(Some(std::mem::take(&mut open)).filter(|own| !own.tokens.is_empty()));
                }
                (depth, line_start) = (0, if first == '\n' { at + 1 } else { line_start });
            }
            _ if first.is_whitespace() => {}
            _ => {
                let kind;
                (kind, length) = next_token(rest, first);
                if open.tokens.is_empty() {
                    open.indent = file[line_start..].bytes().take_while(|byte| b" \t".contains(byte)).count();
                }
                let token = Token { kind, text: &rest[..length], start: at };
                depth += token.nesting();
                open.tokens.push(token);
            }
        }
        at += length;
    }
    done.extend(Some(open).filter(|own| !own.tokens.is_empty()));
    done
}
