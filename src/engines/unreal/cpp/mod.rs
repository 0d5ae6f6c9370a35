//! Console variables and properties that are declared in Unreal C++.

mod classes;
mod properties;
mod tokens;
mod variables;

pub(in crate::engines) use classes::SourceFile;
pub(in crate::engines) use properties::Properties;

use crate::cvar::{Value, infer};
use crate::engines::findings::{Findings, Found, Role};
use crate::engines::literal::is_plain_name;
use tokens::Token::{self, Mark, Text, Word};
use variables::Variables;

pub const ENDINGS: [&str; 6] = ["cpp", "h", "hpp", "cc", "cxx", "inl"];
/// The most tokens that a declaration's arguments may have. Anything longer is not read as a declaration.
const MAX_TOKENS: usize = 2000;

/// Whether the text is worth reading for declarations.
pub fn may_declare(text: &str) -> bool {
    text.contains("AutoConsoleVariable") || text.contains("RegisterConsoleVariable")
}

/// The arguments between the brackets that `tokens` starts with.
fn arguments<'a, 'b>(tokens: &'b [Token<'a>]) -> Option<Vec<&'b [Token<'a>]>> {
    let mut depth = 0;
    let mut start = 1;
    let mut found = Vec::new();
    for (index, token) in tokens.iter().enumerate().take(MAX_TOKENS) {
        match token {
            Mark('(' | '{') => depth += 1,
            _ if depth == 0 => return None,
            Mark(')' | '}') if depth == 1 => return Some([found, vec![&tokens[start..index]]].concat()),
            Mark(')' | '}') => depth -= 1,
            Mark(',') if depth == 1 => {
                found.push(&tokens[start..index]);
                start = index + 1;
            }
            _ => {}
        }
    }
    None
}

/// Returns the text of string literals that stand side by side or in `TEXT()`.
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

/// Where a declaration's type comes from.
enum Typing<'a> {
    Stated(&'a str),
    OfDefault,
    OfVariable,
}

/// Reads the declaration that starts at `rest`. Returns `None` if the tokens only mention the type.
fn declaration(
    rest: &[Token],
    variables: &Variables,
    location: impl Fn() -> String,
) -> Option<Result<Found, String>> {
    let [Word(word), after @ ..] = rest else { return None };
    // A word takes in its dots, as in `Manager.RegisterConsoleVariable`.
    let (typing, after) = match (word.rsplit('.').next()?, after) {
        (
            "TAutoConsoleVariable" | "RegisterConsoleVariable",
            [Mark('<'), Word(kind), Mark('>'), after @ ..]
            | [Mark('<'), Word(_), Word(kind), Mark('>'), after @ ..],
        ) => (Typing::Stated(kind), after),
        ("FAutoConsoleVariableRef" | "RegisterConsoleVariableRef", _) => (Typing::OfVariable, after),
        ("FAutoConsoleVariable" | "TAutoConsoleVariable" | "RegisterConsoleVariable", _) => {
            (Typing::OfDefault, after)
        }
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
        return Some(Err(format!("{}: a console variable's name is not a plain string", location())));
    };
    let kind = match typing {
        Typing::Stated(kind) => Some(kind),
        Typing::OfDefault => Some(kind_of(arguments[1])),
        Typing::OfVariable => None,
    };
    let typed_zero = || (kind.and_then(|kind| literal(kind, &[])).unwrap_or(Value::Int(0)), Role::TypeOnly);
    let (default, role) =
        variables.evaluate(kind, arguments[1]).map_or_else(typed_zero, |value| (value, Role::Declared));
    Some(Ok(Found {
        help: arguments.get(2).and_then(|help| text_of(help)).unwrap_or_default().trim().to_owned(),
        is_cheat: arguments[2..].iter().any(|argument| argument.contains(&Word("ECVF_Cheat"))),
        ..Found::new(name, default, role, location())
    }))
}

pub(in crate::engines) fn read(file: &str, source: &str, findings: &mut Findings) {
    let (tokens, macros) = tokens::tokens(source);
    let (tokens, lines): (Vec<_>, Vec<_>) = tokens.into_iter().unzip();
    findings
        .skipped
        .extend(macros.iter().map(|line| format!("{file}:{line}: what a macro builds is not read")));
    let mut variables = Variables::default();
    for (index, line) in lines.into_iter().enumerate() {
        variables.read(&tokens, index);
        match declaration(&tokens[index..], &variables, || format!("{file}:{line}")) {
            Some(Ok(found)) => {
                if found.role == Role::TypeOnly {
                    let cause = "is not a literal, or a variable that this file declares above with one";
                    findings
                        .skipped
                        .push(format!("{}: the default of {} {cause}", found.location, found.name));
                }
                findings.found.push(found);
            }
            Some(Err(why)) => findings.skipped.push(why),
            None => {}
        }
    }
}
