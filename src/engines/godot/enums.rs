//! Which of a script's variables hold an enum, whether or not their type says so.

use super::hints::Choice;
use super::tokens::{Token, TokenKind, statements};
use super::tree::Sources;
use std::collections::HashMap;

/// The enums of a script's variables, by the variables' names.
pub(super) type EnumVariables<'s> = HashMap<&'s str, &'s [Choice]>;

/// The names in the chain that some tokens start with, as `State` and `IDLE`, and the tokens after it.
fn dotted<'a, 't>(tokens: &'a [Token<'t>]) -> (Vec<&'t str>, &'a [Token<'t>]) {
    let mut names = Vec::new();
    let mut rest = tokens;
    while let [name @ Token { kind: TokenKind::Word, .. }, after @ ..] = rest {
        names.push(name.text);
        match after {
            [Token { text: ".", .. }, more @ ..] => rest = more,
            _ => return (names, after),
        }
    }
    (names, rest)
}

impl Sources {
    /// The enum that some names mean in a script, as `State` or `Player.State` do.
    fn enum_named(&self, path: &str, names: &[&str]) -> Option<&[Choice]> {
        let (name, owners) = names.split_last()?;
        let within = |path: &str| self.lineage(path).find_map(|(_, script)| script.enums.get(*name));
        let found = match owners.last() {
            None => within(path),
            Some(owner) if let Some(path) = self.paths_by_class.get(*owner) => within(path),
            // An autoload or a variable owns it. Its name tells which it is, unless two have that.
            Some(_) => {
                let mut all = self.scripts.values().filter_map(|script| script.enums.get(*name));
                all.next().filter(|first| all.all(|other| other == *first))
            }
        };
        found.map(Vec::as_slice)
    }

    /// The enum that some tokens are exactly one value of, in a script.
    pub(super) fn enum_of_value(&self, path: &str, tokens: &[Token]) -> Option<&[Choice]> {
        let (names, rest) = dotted(tokens);
        let is_whole = rest.first().is_none_or(|next| matches!(next.text, ":" | ")" | "and" | "or" | "if"));
        let (value, owners) = names.split_last().filter(|_| is_whole)?;
        let has_it = |choices: &&[Choice]| choices.iter().any(|choice| choice.name == *value);
        match owners {
            [] => {
                self.lineage(path).flat_map(|(_, script)| &script.bare_enums).map(Vec::as_slice).find(has_it)
            }
            _ => self.enum_named(path, owners).filter(has_it),
        }
    }

    /// The variables and parameters of a script and its bases that are typed as an enum, or are given or compared with
    /// a value of one.
    pub(super) fn enum_variables(&self, path: &str) -> EnumVariables<'_> {
        let mut found = EnumVariables::new();
        for (_, script) in self.lineage(path) {
            let hinted = script.members.iter().filter(|member| !member.hints.choices.is_empty());
            found.extend(hinted.map(|member| (&*member.name, &*member.hints.choices)));
            for statement in statements(&script.text, 0..script.text.len()) {
                let tokens = &statement.tokens;
                for (place, pair) in
                    tokens.windows(2).enumerate().filter(|(_, pair)| pair[0].kind == TokenKind::Word)
                {
                    let after = &tokens[place + 2..];
                    let is_declared = place > 0 && matches!(tokens[place - 1].text, "var" | "(" | ",");
                    let choices = match pair[1].text {
                        ":" if is_declared => self.enum_named(path, &dotted(after).0),
                        "=" | ":=" | "==" | "!=" => self.enum_of_value(path, after),
                        _ => None,
                    };
                    found.extend(choices.map(|choices| (pair[0].text, choices)));
                }
            }
        }
        found
    }
}
