//! C++ source as tokens, without its comments, directives and dead `#if` branches.

use crate::engines::literal::unquote;
use Token::{Mark, Text, Word};

/// An `#if` that has not ended.
struct Condition {
    /// Whether the present branch is never compiled.
    is_dead: bool,
    /// Whether the branches still to come are never compiled.
    is_settled: bool,
}

/// A condition's value, if it is the same in every build.
fn constant(condition: &str) -> Option<bool> {
    let code = condition
        .split('/')
        .next()
        .unwrap_or_default()
        .replace(|c: char| c.is_whitespace() || "()".contains(c), "");
    match &*code {
        "0" | "false" => Some(false),
        "1" | "true" => Some(true),
        _ => (code.starts_with("0&&") && !code.contains("||")).then_some(false),
    }
}

fn is_dead(open: &[Condition]) -> bool {
    open.last().is_some_and(|condition| condition.is_dead)
}

/// Follows one directive, given without its `#`.
fn follow(directive: &str, open: &mut Vec<Condition>) {
    let directive = directive.trim_start();
    let (keyword, rest) =
        directive.split_at(directive.find(|c: char| !c.is_alphabetic()).unwrap_or(directive.len()));
    let is_settled = match keyword {
        "if" | "ifdef" | "ifndef" => is_dead(open),
        "elif" | "else" => match open.pop() {
            Some(before) => before.is_settled,
            None => return,
        },
        "endif" => return open.truncate(open.len().saturating_sub(1)),
        _ => return,
    };
    let value = constant(rest).filter(|_| matches!(keyword, "if" | "elif"));
    open.push(Condition {
        is_dead: is_settled || value == Some(false),
        is_settled: is_settled || value == Some(true),
    });
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A name or a number.
    Word(&'a str),
    Text(String),
    Mark(char),
}

/// Returns the live tokens, each with its line, and the lines of the macros that declare CVars.
pub(super) fn tokens(source: &str) -> (Vec<(Token<'_>, usize)>, Vec<usize>) {
    let (mut tokens, mut macros, mut rest, mut line) = (Vec::new(), Vec::new(), source, 1);
    let mut conditions = Vec::new();
    while let Some(first) = rest.chars().next() {
        let through =
            |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let (token, length) = match first {
            '/' if rest.starts_with("//") => (None, through("\n", 0)),
            '/' if rest.starts_with("/*") => (None, through("*/", 2)),
            '#' => {
                let lines = rest.split_inclusive('\n');
                let count = lines.clone().take_while(|line| line.trim_end().ends_with('\\')).count() + 1;
                let directive = &rest[..lines.take(count).map(str::len).sum()];
                let is_macro =
                    directive[1..].trim_start().starts_with("define") && super::may_declare(directive);
                macros.extend((is_macro && !is_dead(&conditions)).then_some(line));
                follow(&directive[1..], &mut conditions);
                (None, directive.len())
            }
            'R' if rest.starts_with("R\"(") => {
                (Some(Text(rest[3..through(")\"", 3)].trim_end_matches(")\"").into())), through(")\"", 3))
            }
            '"' => unquote(rest)
                .map_or_else(|| (None, through("\n", 0)), |(text, length)| (Some(Text(text)), length)),
            '\'' if rest.as_bytes().get(2) == Some(&b'\'') && !rest.starts_with("'\\") => (None, 3),
            '\'' if rest.starts_with("'\\") && rest.as_bytes().get(3) == Some(&b'\'') => (None, 4),
            _ if first.is_alphanumeric() || "_.".contains(first) => {
                let (is_number, mut before) = (!first.is_alphabetic() && first != '_', ' ');
                let ends = |c: char| {
                    let is_exponent = is_number && "+-".contains(c) && "eE".contains(before);
                    before = c;
                    !(c.is_alphanumeric() || "_.".contains(c) || is_exponent || is_number && c == '\'')
                };
                let length = rest.find(ends).unwrap_or(rest.len());
                (Some(Word(&rest[..length])), length)
            }
            _ => ((!first.is_whitespace()).then_some(Mark(first)), first.len_utf8()),
        };
        tokens.extend(token.filter(|_| !is_dead(&conditions)).map(|token| (token, line)));
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    (tokens, macros)
}
