//! The CVars that a project's scripts declare through the addon, as in `Feelbench.declare("Hop.Speed", 7.0)`.

use super::anchor::Anchor;
use super::draft::Draft;
use super::gather::Gatherer;
use super::literal::Literal;
use super::site::Site;
use super::tokens::{Token, bracketed, span_of, statements};
use super::tunable::{Rank, Spelling};
use crate::cvar::Value;
use crate::preset::schema::Entry;
use crate::text::excerpt;

const HEADING: &str = "Declared to Feelbench";

fn text_of(tokens: &[Token]) -> Option<String> {
    if let Literal::Text(text) = Literal::of(tokens) { Some(text) } else { None }
}

/// The items of a list or a dictionary.
fn items<'a, 't>(tokens: &'a [Token<'t>]) -> Vec<&'a [Token<'t>]> {
    bracketed(tokens).map(|(items, _)| items).unwrap_or_default()
}

/// Gives an entry what a declaration's dictionary says of it in literals.
fn add_details(entry: &mut Entry, details: &[Token]) {
    for item in items(details) {
        let [key, _sign, value @ ..] = item else { continue };
        match key.unquoted().unwrap_or(key.text) {
            "unit" => entry.unit = excerpt(&text_of(value).unwrap_or_default()),
            "help" => entry.help = text_of(value).unwrap_or_default().chars().take(1000).collect(),
            "choices" => {
                let choices: Option<Vec<_>> = items(value).into_iter().map(text_of).collect();
                entry.choices = choices.filter(|choices| !choices.is_empty());
            }
            "range" => {
                if let [low, high] = items(value)[..] {
                    let range = Literal::of(low).number().zip(Literal::of(high).number());
                    entry.range = range.filter(|(low, high)| low < high);
                }
            }
            _ => {}
        }
    }
}

/// The CVar of a name whose default has these tokens, unless they are no literal.
fn draft_of(name: &str, path: &str, default: &[Token]) -> Option<Draft> {
    let site = Site::of(path, span_of(default));
    let mut draft = match Literal::of(default) {
        Literal::Number(number) => Draft::of_number(name.into(), &number, number.is_int, site),
        Literal::Flag(flag) => Draft::new(name.into(), Value::Bool(flag), site, Spelling::Plain),
        Literal::Text(text) if default.len() == 1 && !text.contains('\\') => {
            Draft::new(name.into(), Value::Text(text), site, Spelling::Plain)
        }
        _ => return None,
    };
    draft.anchor = Anchor::Declared(name.into());
    Some(draft)
}

impl Gatherer<'_> {
    /// Adds each CVar that a script declares with a literal name.
    pub fn add_addon_cvars(&mut self) {
        let sources = self.sources;
        for (path, script) in
            sources.scripts.iter().filter(|(_, script)| script.text.contains("Feelbench.declare"))
        {
            for statement in statements(&script.text, 0..script.text.len()) {
                let tokens = &statement.tokens;
                let is_call = |start: &usize| {
                    tokens[*start..].iter().map(|token| token.text).take(3).eq(["Feelbench", ".", "declare"])
                };
                for start in (0..tokens.len()).filter(is_call) {
                    self.add_addon_cvar(path, &items(&tokens[start + 3..]));
                }
            }
        }
    }

    fn add_addon_cvar(&mut self, path: &str, arguments: &[&[Token]]) {
        let [name, default, details @ ..] = arguments else { return };
        let Some(name) = text_of(name) else { return };
        let Some(mut draft) = draft_of(&name, path, default) else {
            let written = excerpt(&self.sources.text(path)[span_of(default)]);
            let why = format!("is declared as `{written}`, and follows what that is made of");
            return self.refuse(&excerpt(&name), (path, span_of(default).start), &why);
        };
        add_details(&mut draft.entry, details.first().copied().unwrap_or_default());
        // The first declaration to run stands, and that could be either.
        match self.tunables.iter_mut().find(|own| own.anchor == draft.anchor) {
            Some(first) => first.others.extend(draft.finish(Rank::Player, HEADING, path).ok()),
            None => self.add(draft, Rank::Player, HEADING),
        }
    }
}
