//! The CVars that a piece of a script reads or holds.

use super::syntax::is_name;
use crate::engines::godot::GodotProject;
use crate::engines::godot::tokens::{Token, span_of, statements};
use std::collections::HashMap;
use std::ops::Range;

const MAX_CVARS: usize = 12;
/// How many members are followed, each of which is worked out from the next.
const MAX_DERIVATIONS: usize = 3;

/// A project's CVars, by the ways in which code comes to them.
pub(super) struct CVarIndex<'p> {
    project: &'p GodotProject,
    /// By a member's name: its script's path, and the CVar's name.
    members: HashMap<&'p str, Vec<(&'p str, &'p str)>>,
    /// By a script's path: the byte at which each number in it starts, in order.
    numbers: HashMap<&'p str, Vec<(usize, &'p str)>>,
    /// The times of timers and the project's gravity, by a word for them in [`bare`] form.
    others: HashMap<String, Vec<&'p str>>,
}

/// A name as it is the same for the node `CoyoteTimer` and the variable `coyote_timer`.
fn bare(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

impl<'p> CVarIndex<'p> {
    pub fn of(project: &'p GodotProject) -> Self {
        let mut index =
            Self { project, members: HashMap::new(), numbers: HashMap::new(), others: HashMap::new() };
        for tunable in &project.tunables {
            let (name, site, holder) = (&*tunable.cvar.name, &tunable.site, &tunable.holder);
            if let Some((script, member)) = &tunable.member {
                index.members.entry(member).or_default().push((script, name));
            } else if holder.steps == ["wait_time"] {
                index
                    .others
                    .entry(bare(holder.node.rsplit('/').next().unwrap_or_default()))
                    .or_default()
                    .push(name);
            } else if tunable.setting.as_ref().is_some_and(|setting| setting.ends_with("default_gravity")) {
                index.others.entry(bare("get_gravity")).or_default().push(name);
            }
            if site.is_written() && site.file.ends_with(".gd") {
                index.numbers.entry(&site.file).or_default().push((site.span.start, name));
            }
        }
        index.numbers.values_mut().for_each(|numbers| numbers.sort_unstable());
        index
    }

    /// The usual names of the CVars of some tokens in a script, in the order of the code.
    pub fn cvars_in(&self, path: &str, tokens: &[Token]) -> Vec<String> {
        let mut found = Vec::new();
        self.add_cvars(path, tokens, MAX_DERIVATIONS, &mut found);
        let mut names = Vec::<String>::new();
        for name in found {
            if names.len() < MAX_CVARS && names.iter().all(|other| other != name) {
                names.push(name.into());
            }
        }
        names
    }

    fn numbers_within(&self, path: &str, span: Range<usize>) -> impl Iterator<Item = &'p str> {
        let numbers = self.numbers.get(path).map_or(&[][..], Vec::as_slice);
        let from_start = &numbers[numbers.partition_point(|(start, _)| *start < span.start)..];
        from_start.iter().take_while(move |(start, _)| *start < span.end).map(|(_, name)| *name)
    }

    fn add_cvars(&self, path: &str, tokens: &[Token], derivations_left: usize, found: &mut Vec<&'p str>) {
        for (place, token) in tokens.iter().enumerate().filter(|(_, token)| is_name(token)) {
            if found.len() > 4 * MAX_CVARS {
                return;
            }
            let alike = self.members.get(token.text).into_iter().flatten();
            found.extend(self.others.get(&bare(token.text)).into_iter().flatten());
            if matches!(&tokens[..place], [.., owner, Token { text: ".", .. }] if owner.text != "self") {
                // Whose member it is shows only as the game runs.
                found.extend(alike.map(|(_, name)| *name).take(MAX_CVARS));
                continue;
            }
            let mut lineage = self.project.sources.lineage(path);
            let declared = lineage.find_map(|(path, script)| {
                Some((path, script, script.members.iter().find(|member| member.name == token.text)?))
            });
            let Some((home, script, member)) = declared else { continue };
            let count = found.len();
            found.extend(alike.filter(|(script, _)| *script == home).map(|(_, name)| *name));
            // What a variable started as says nothing, once the code has given it other values.
            if found.len() == count && derivations_left > 0 && !script.assigned.contains(token.text) {
                for statement in statements(&script.text, member.span.clone()) {
                    self.add_cvars(home, &statement.tokens, derivations_left - 1, found);
                }
            }
        }
        found.extend(self.numbers_within(path, span_of(tokens)).take(MAX_CVARS));
    }
}
