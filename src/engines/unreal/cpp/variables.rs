//! The plain variables of a C++ file, whose initial values are the defaults of CVars that refer to them.

use super::literal;
use super::tokens::Token::{self, Mark, Word};
use crate::cvar::Value;
use std::collections::HashMap;

const TYPES: [&str; 7] = ["float", "double", "int", "int32", "uint32", "bool", "FString"];
/// Scopes deeper than this count as one.
const MAX_DEPTH: usize = 32;

/// What a pair of braces belongs to.
#[derive(Clone, Default)]
struct Scope {
    /// What the names in it are prefixed with, such as `Game::Dash::`.
    prefix: String,
    is_class: bool,
}

/// The variables as far as the source has been read.
#[derive(Default)]
pub(super) struct Variables {
    /// By qualified name. One that has no single literal value has none.
    values: HashMap<String, Option<Value>>,
    scopes: Vec<Scope>,
    /// The scope that the next `{` opens, if a `namespace`, `struct` or `class` has begun one.
    next_scope: Option<Scope>,
    /// The prefixes from `using namespace`.
    used: Vec<String>,
    open_brackets: usize,
    blocks_seen: usize,
}

/// The name, perhaps qualified, that `tokens` starts with, and how many tokens it takes.
fn name_at(tokens: &[Token]) -> (String, usize) {
    let (mut name, mut length) = (String::new(), 0);
    for token in tokens.iter().take(3 * MAX_DEPTH) {
        match token {
            Word(word) if name.is_empty() || name.ends_with(':') => name.extend(word.chars().take(200)),
            Mark(':') => name.push(':'),
            _ => break,
        }
        length += 1;
    }
    (name, length)
}

impl Variables {
    fn scope(&self) -> Scope {
        self.scopes.last().cloned().unwrap_or_default()
    }

    /// Takes note of the token at `index`.
    pub fn read(&mut self, tokens: &[Token], index: usize) {
        let (before, after) = (index.checked_sub(1).map(|index| &tokens[index]), &tokens[index + 1..]);
        match &tokens[index] {
            Word("namespace") if before == Some(&Word("using")) => {
                self.used.truncate(MAX_DEPTH);
                self.used.push(name_at(after).0 + "::");
            }
            Word(keyword @ ("namespace" | "struct" | "class")) => {
                let is_export = matches!(after.first(), Some(Word(word)) if word.ends_with("_API"));
                let name = name_at(&after[usize::from(is_export)..]).0;
                let name = name
                    .split("::")
                    .map(|part| part.split(':').next().unwrap_or_default())
                    .filter(|part| !part.is_empty());
                let prefix = name.fold(self.scope().prefix, |prefix, part| prefix + part + "::");
                self.next_scope = Some(Scope { prefix, is_class: *keyword != "namespace" });
            }
            Mark('{') => {
                self.blocks_seen += 1;
                let block = Scope {
                    prefix: format!("{}{}::", self.scope().prefix, self.blocks_seen),
                    is_class: false,
                };
                let scope = self.next_scope.take().unwrap_or(block);
                self.scopes.push(if self.scopes.len() < MAX_DEPTH { scope } else { Scope::default() });
            }
            Mark('}') => drop(self.scopes.pop()),
            Mark(';') => (self.next_scope, self.open_brackets) = (None, 0),
            Mark('(') => self.open_brackets += 1,
            Mark(')') => (self.next_scope, self.open_brackets) = (None, self.open_brackets.saturating_sub(1)),
            Word(kind) if TYPES.contains(kind) && self.open_brackets == 0 => {
                let is_extern = tokens[index.saturating_sub(3)..index]
                    .iter()
                    .rev()
                    .take_while(|own| matches!(own, Word(_)))
                    .any(|own| *own == Word("extern"));
                if !is_extern {
                    self.declare(kind, after);
                }
            }
            _ => {}
        }
    }

    fn declare(&mut self, kind: &str, after: &[Token]) -> Option<()> {
        let statement = &after[..after.iter().take(200).position(|token| *token == Mark(';'))?];
        let statement = statement.strip_prefix(&[Word("const")]).unwrap_or(statement);
        let ((name, length), scope) = (name_at(statement), self.scope());
        let initialiser = &statement[length..];
        match initialiser.first() {
            // A class only announces a static member; its value is given outside.
            None if !scope.is_class => {}
            Some(Mark('=' | '(' | '{')) => {}
            _ => return None,
        }
        let initialiser: Vec<_> =
            initialiser.iter().filter(|token| !matches!(token, Mark('=' | '{' | '}'))).cloned().collect();
        let value = self.evaluate(Some(kind), &initialiser);
        // Two branches of an `#if` may each declare it.
        let known = self.values.entry(scope.prefix + &name).or_insert_with(|| value.clone());
        known.take_if(|known| Some(&*known) != value.as_ref());
        Some(())
    }

    /// The value of a literal of type `kind`, or of a variable as seen from here.
    pub fn evaluate(&self, kind: Option<&str>, tokens: &[Token]) -> Option<Value> {
        let as_kind =
            |value: Value| value.number().filter(|_| kind == Some("float")).map_or(value, Value::Float);
        kind.and_then(|kind| literal(kind, tokens)).or_else(|| self.look_up(tokens).map(as_kind))
    }

    fn look_up(&self, tokens: &[Token]) -> Option<Value> {
        let (name, _) = Some(name_at(tokens)).filter(|(_, length)| *length == tokens.len())?;
        if let Some(global) = name.strip_prefix("::") {
            return self.values.get(global)?.clone();
        }
        let inner = self.scope().prefix;
        let outward = inner.rmatch_indices("::").map(|(at, _)| &inner[..at + 2]).chain([""]);
        let mut prefixes = outward.chain(self.used.iter().map(String::as_str));
        prefixes.find_map(|prefix| self.values.get(&format!("{prefix}{name}")))?.clone()
    }
}
