//! Console variables declared in Unreal C++.

use super::{Found, Harvest, infer, is_plain_name, unquote};
use crate::cvar::Value;
use Token::{Mark, Text, Word};
use std::collections::HashMap;

/// A declaration longer than this is not one.
const MAX_TOKENS: usize = 2000;
const TYPES: [&str; 7] = ["float", "double", "int", "int32", "uint32", "bool", "FString"];

#[derive(Clone, Debug, PartialEq)]
enum Token<'a> {
    /// A name or a number.
    Word(&'a str),
    Text(String),
    Mark(char),
}

/// Each with its line, and the lines of the macros that declare CVars. Comments and directives are left out.
fn tokens(source: &str) -> (Vec<(Token<'_>, usize)>, Vec<usize>) {
    let (mut tokens, mut macros, mut rest, mut line) = (Vec::new(), Vec::new(), source, 1);
    // For each open `#if`, whether it is an `#if 0`.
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
                match directive[1..].split_whitespace().take(2).collect::<Vec<_>>()[..] {
                    ["define", ..] if directive.contains("AutoConsoleVariable") => macros.push(line),
                    ["if" | "ifdef" | "ifndef", condition] => conditions.push(condition == "0"),
                    ["else" | "elif", ..] => {
                        conditions.last_mut().into_iter().for_each(|is_off| *is_off = false)
                    }
                    ["endif", ..] => drop(conditions.pop()),
                    _ => {}
                }
                (None, directive.len())
            }
            'R' if rest.starts_with("R\"(") => {
                (Some(Text(rest[3..through(")\"", 3)].trim_end_matches(")\"").into())), through(")\"", 3))
            }
            '"' => unquote(rest)
                .map_or_else(|| (None, through("\n", 0)), |(text, length)| (Some(Text(text)), length)),
            '\'' if rest.starts_with("'\"'") => (None, 3),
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
        tokens.extend(
            token
                .filter(|_| !conditions.iter().rev().take(64).any(|is_off| *is_off))
                .map(|token| (token, line)),
        );
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    (tokens, macros)
}

/// The arguments between the brackets that `tokens` starts with.
fn arguments<'a, 'b>(tokens: &'b [Token<'a>]) -> Option<Vec<&'b [Token<'a>]>> {
    let (mut depth, mut start, mut found) = (0, 1, Vec::new());
    for (index, token) in tokens.iter().enumerate().take(MAX_TOKENS) {
        match token {
            Mark('(' | '{') => depth += 1,
            _ if depth == 0 => return None,
            Mark(')' | '}') if depth == 1 => return Some([found, vec![&tokens[start..index]]].concat()),
            Mark(')' | '}') => depth -= 1,
            Mark(',') if depth == 1 => found.push(&tokens[std::mem::replace(&mut start, index + 1)..index]),
            _ => {}
        }
    }
    None
}

/// String literals, side by side or in `TEXT()`.
fn text_of(tokens: &[Token]) -> Option<String> {
    let piece = |token: &Token| match token {
        Text(text) => Some(text.clone()),
        Word("TEXT" | "FString" | "L") | Mark('(' | ')') => Some(String::new()),
        _ => None,
    };
    tokens.iter().map(piece).collect()
}

fn literal(kind: &str, tokens: &[Token]) -> Option<Value> {
    let bare: Vec<_> = tokens.iter().filter(|token| !matches!(token, Mark('(' | ')'))).collect();
    let written = match bare[..] {
        _ if kind == "FString" => return text_of(tokens).map(Value::Text),
        [] => "0".to_owned(),
        [Word(word)] => word.replace('\'', ""),
        [Mark(sign @ ('-' | '+')), Word(word)] => format!("{sign}{word}"),
        _ => return None,
    };
    let in_base = |(prefix, base)| u32::from_str_radix(written.strip_prefix(prefix)?, base).ok();
    let value = [("0x", 16), ("0b", 2), ("0", 8)]
        .into_iter()
        .find_map(in_base)
        .map_or_else(|| infer(&written), |whole| Value::Int(whole.into()));
    let number = if let Value::Bool(flag) = value { f64::from(flag) } else { value.number()? };
    match kind {
        "float" | "double" => Some(Value::Float(number)),
        "bool" => Some(Value::Bool(number != 0.0)),
        _ => (number.abs() < 9e15).then_some(Value::Int(number as i64)),
    }
}

/// The initial values of plain variables, as far as the source has been read. Scopes are not
/// followed, so a name that is declared twice with different values has none.
type Variables<'a> = HashMap<&'a str, Option<Value>>;

fn note_variable<'a>(rest: &[Token<'a>], variables: &mut Variables<'a>) -> Option<()> {
    let [Word(kind), after @ ..] = rest else { return None };
    TYPES.contains(kind).then_some(())?;
    let statement = &after[..after.iter().take(200).position(|token| *token == Mark(';'))?];
    let split =
        statement.iter().position(|token| matches!(token, Mark('=' | '(' | '{'))).unwrap_or(statement.len());
    let (Word(name), value) = (statement[..split].last()?, &statement[split..]) else { return None };
    let value: Vec<_> =
        value.iter().filter(|token| !matches!(token, Mark('=' | '{' | '}'))).cloned().collect();
    let value = resolve(kind, &value, variables);
    let known = variables.entry(name).or_insert_with(|| value.clone());
    known.take_if(|known| Some(&*known) != value.as_ref());
    Some(())
}

fn resolve(kind: &str, tokens: &[Token], variables: &Variables) -> Option<Value> {
    let is_a_name = tokens.iter().all(|token| matches!(token, Word(_) | Mark(':')));
    let named = || {
        if let (true, Some(Word(name))) = (is_a_name, tokens.last()) {
            variables.get(name).cloned().flatten()
        } else {
            None
        }
    };
    let as_kind = |value: Value| value.number().filter(|_| kind == "float").map_or(value, Value::Float);
    (!kind.is_empty()).then(|| literal(kind, tokens)).flatten().or_else(|| named().map(as_kind))
}

/// The type of a literal.
fn kind_of(tokens: &[Token]) -> &'static str {
    let kind = |token: &Token| match token {
        Text(_) => Some("FString"),
        Word("true" | "false") => Some("bool"),
        Word(word) if matches!(infer(word), Value::Float(_)) => Some("float"),
        _ => None,
    };
    tokens.iter().find_map(kind).unwrap_or("int32")
}

/// Nothing where the tokens only mention the type.
fn declaration(rest: &[Token], variables: &Variables) -> Option<Result<(String, Value, String), String>> {
    let (kind, after) = match rest {
        [Word("TAutoConsoleVariable"), Mark('<'), Word(kind), Mark('>'), after @ ..]
        | [Word("TAutoConsoleVariable"), Mark('<'), Word(_), Word(kind), Mark('>'), after @ ..] => {
            (Some(*kind), after)
        }
        [Word("FAutoConsoleVariableRef"), after @ ..] => (Some(""), after),
        [Word("FAutoConsoleVariable"), after @ ..] => (None, after),
        _ => return None,
    };
    // After `name = Type`, the arguments are found from that second mention of the type.
    let after = match after {
        [Word(_), Mark(':'), Mark(':'), Word(_), after @ ..]
        | [Word(_), Mark('='), after @ ..]
        | [Word(_), after @ ..] => after,
        _ => after,
    };
    let arguments = arguments(after).filter(|arguments| arguments.len() >= 2)?;
    let Some(name) = text_of(arguments[0]).filter(|name| is_plain_name(name)) else {
        return Some(Err("a console variable's name is not a plain string".into()));
    };
    let Some(value) = resolve(kind.unwrap_or_else(|| kind_of(arguments[1])), arguments[1], variables) else {
        return Some(Err(format!(
            "the default of {name} is not a literal, or a variable declared once above with one"
        )));
    };
    Some(Ok((
        name,
        value,
        arguments.get(2).and_then(|help| text_of(help)).unwrap_or_default().trim().to_owned(),
    )))
}

pub(super) fn harvest(file: &str, source: &str, harvest: &mut Harvest) {
    let (tokens, macros) = tokens(source);
    let (tokens, lines): (Vec<_>, Vec<_>) = tokens.into_iter().unzip();
    harvest
        .skipped
        .extend(macros.iter().map(|line| format!("{file}:{line}: what a macro builds is not read")));
    let mut variables = Variables::new();
    for (index, line) in lines.into_iter().enumerate() {
        if index == 0 || tokens[index - 1] != Word("extern") {
            note_variable(&tokens[index..], &mut variables);
        }
        match declaration(&tokens[index..], &variables) {
            Some(Ok((name, value, help))) => {
                harvest.found.push(Found { name, value, help, place: format!("{file}:{line}") })
            }
            Some(Err(why)) => harvest.skipped.push(format!("{file}:{line}: {why}")),
            None => {}
        }
    }
}
