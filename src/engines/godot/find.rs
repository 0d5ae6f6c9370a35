//! Finding the value that a stored name means, after the project has been edited.
//!
//! A name with an anchor is found by that. One without was written by hand or by an earlier release, and
//! is taken as it stands only where nothing suggests that it has moved.

use super::GodotProject;
use super::anchor::{Anchor, MemberAnchor, NumberAnchor, file_name};
use super::literal::Literal;
use super::numbers::without_numbers;
use super::property::is_property_name;
use super::tunable::Tunable;
use crate::cvar::{Declaration, Value};
use std::time::SystemTime;

/// How many times nearer a tuned value must be to one number than to any other, to clearly belong to it.
const CLEARLY_NEARER: f64 = 4.0;

/// What came of looking for a stored name.
pub(super) enum Found<'p> {
    Value(&'p Tunable),
    /// The name belongs to another game.
    Foreign,
    /// The value has gone, or the name could mean more than one. The text says which.
    Refused(String),
}

fn only<'p>(mut candidates: impl Iterator<Item = &'p Tunable>) -> Option<&'p Tunable> {
    candidates.next().filter(|_| candidates.next().is_none())
}

/// Measures how unlike two numbers are: the ratio of their sizes, or more than any ratio if their signs
/// differ.
fn unlikeness(a: &Value, b: &Value) -> f64 {
    match a.number().zip(b.number()) {
        Some((a, b)) if a * b > 0.0 => (a / b).max(b / a),
        Some((a, b)) if a * b < 0.0 => f64::MAX.sqrt(),
        // A zero may have been tuned to anything.
        _ => CLEARLY_NEARER,
    }
}

impl GodotProject {
    /// Finds the value that a declared CVar means, by its anchor or else by its name. `value` is what it is
    /// set to.
    pub(super) fn find(&self, cvar: &Declaration, value: &Value) -> Found<'_> {
        if is_property_name(&cvar.name) {
            return self.find_property(&cvar.name, &cvar.anchor);
        }
        let named = self.tunable(&cvar.name);
        let Some(anchor) = Anchor::parse(&cvar.anchor) else {
            return named.map_or(Found::Foreign, Found::Value);
        };
        let holds_as_stored = |tunable: &Tunable| [&cvar.default, value].contains(&&tunable.cvar.default);
        // A script that has been moved keeps its file's name.
        let is_moved = |path: &str| self.text_if_read(path).is_none();
        let is_same_file = |then: &str, now: &Tunable, path: &str| {
            then == path || is_moved(then) && file_name(then) == file_name(path) && holds_as_stored(now)
        };
        let family: Vec<_> = self
            .family(&anchor)
            .filter(|tunable| is_same_file(anchor.script(), tunable, tunable.anchor.script()))
            .collect();
        // Such an angle is in degrees while its script decides it, and in radians once a scene does.
        let is_angle_by_call = |tunable: &Tunable| {
            let Some((script, name)) = &tunable.member else { return false };
            let mut members = self.sources.scripts[script].members.iter();
            members.any(|own| own.name == *name && matches!(own.literal, Some(Literal::Degrees(_))))
        };
        let found = match &anchor {
            Anchor::Setting | Anchor::Declared(_) | Anchor::Property(_) => named,
            Anchor::Member(stored) => find_member(stored, &family, is_same_file),
            Anchor::Number(stored) => find_number(stored, &family, holds_as_stored),
        };
        match found {
            Some(now) if (cvar.unit == "deg") != (now.cvar.unit == "deg") && is_angle_by_call(now) => {
                Found::Refused(format!(
                    "{} has changed between degrees and radians. Take it out of the preset, and tune the value anew",
                    cvar.name
                ))
            }
            Some(tunable) => Found::Value(tunable),
            None if named.is_none() && is_moved(anchor.script()) && self.family(&anchor).next().is_none() => {
                Found::Foreign
            }
            None => Found::Refused(self.why_gone(&cvar.name, &anchor)),
        }
    }

    /// Finds a property by its name, and by the anchor that was stored with that, if any.
    pub(super) fn find_property(&self, name: &str, anchor: &str) -> Found<'_> {
        let file = Anchor::parse(anchor).map(|anchor| anchor.exact_name().to_owned()).unwrap_or_default();
        let is_of_other_game =
            file.starts_with("res://") && !self.sources.resources.keys().any(|own| file.starts_with(own));
        match self.property(name, anchor) {
            Ok(tunable) => Found::Value(tunable),
            Err(_) if is_of_other_game => Found::Foreign,
            Err(cause) => Found::Refused(cause),
        }
    }

    fn why_gone(&self, name: &str, anchor: &Anchor) -> String {
        let short = |path: &str| path.trim_start_matches("res://").to_owned();
        let meant = match anchor {
            Anchor::Member(member) if !member.owner.is_empty() => {
                format!("the value of {} in {}", member.owner, short(&member.file))
            }
            Anchor::Member(member) => format!("a value in {}", short(&member.file)),
            _ => format!("a number in {} whose line has changed", short(anchor.script())),
        };
        self.why_untunable(name).unwrap_or_else(|| {
            format!(
                "{name} means {meant}, and this scene no longer has that. Take it out of the preset, and tune the value anew"
            )
        })
    }

    /// Finds the value that a CVar with no anchor means, from its help and default in the schema. `is_listed`
    /// says whether the schema already lists a value under its long name, which rules that value out.
    pub(super) fn find_by_schema(
        &self,
        cvar: &Declaration,
        saved_at: Option<SystemTime>,
        is_listed: impl Fn(&Tunable) -> bool,
    ) -> Found<'_> {
        let (named, mut candidates) = match self.candidates(&cvar.name) {
            Ok(found) => found,
            Err(settled) => return settled,
        };
        candidates.retain(|tunable| !is_listed(tunable));
        if let Some(code) = code_in(&cvar.help).filter(|_| matches!(named.anchor, Anchor::Number(_))) {
            let is_alone = candidates.len() == 1;
            candidates.retain(|tunable| {
                code_in(&tunable.cvar.help).as_ref() == Some(&code)
                    || is_alone && tunable.cvar.default == cvar.default
            });
        }
        if candidates.iter().any(|tunable| tunable.cvar.default == cvar.default) {
            candidates.retain(|tunable| tunable.cvar.default == cvar.default);
        }
        match candidates[..] {
            [only] => Found::Value(only),
            _ if candidates.contains(&named) && !self.is_edited_since(&candidates, saved_at) => {
                Found::Value(named)
            }
            [] => Found::Refused(self.why_gone(&cvar.name, &named.anchor)),
            _ => Found::Refused(self.why_doubtful(&cvar.name, &candidates)),
        }
    }

    /// Finds the value that a name means, when all that is stored with it is what it is set to.
    pub(super) fn find_by_value(&self, name: &str, value: &Value, saved_at: Option<SystemTime>) -> Found<'_> {
        let (named, candidates) = match self.candidates(name) {
            Ok(found) => found,
            Err(settled) => return settled,
        };
        let from_named = unlikeness(value, &named.cvar.default);
        let others = candidates.iter().filter(|other| **other != named);
        let nearest_other =
            others.map(|other| unlikeness(value, &other.cvar.default)).fold(f64::INFINITY, f64::min);
        let is_clearly_named = from_named * CLEARLY_NEARER < nearest_other;
        // Any node may be given another's speed, but the numbers of one function differ in kind.
        let is_clearly_other =
            matches!(named.anchor, Anchor::Number(_)) && nearest_other * CLEARLY_NEARER < from_named;
        match is_clearly_named || !is_clearly_other && !self.is_edited_since(&candidates, saved_at) {
            true => Found::Value(named),
            false => Found::Refused(self.why_doubtful(name, &candidates)),
        }
    }

    /// Returns the value that has a name now, and all that could have had it earlier. If the name leaves no
    /// doubt, the final answer is returned as the error.
    fn candidates(&self, name: &str) -> Result<(&Tunable, Vec<&Tunable>), Found<'_>> {
        if is_property_name(name) {
            return Err(self.find_property(name, ""));
        }
        if let Some(exact) = self.tunable_by_exact_name(name) {
            return Err(Found::Value(exact));
        }
        let named = self.tunable(name).ok_or(Found::Foreign)?;
        if matches!(named.anchor, Anchor::Setting | Anchor::Member(MemberAnchor { is_players: true, .. })) {
            return Err(Found::Value(named));
        }
        let is_long =
            name.to_lowercase().starts_with(&named.long_name.to_lowercase()) && !named.long_name.is_empty();
        let is_rival = |tunable: &&Tunable| {
            tunable.anchor.script() == named.anchor.script()
                && tunable.rank == named.rank
                && (!is_long || tunable.long_name == named.long_name)
        };
        Ok((named, self.family(&named.anchor).filter(is_rival).collect()))
    }

    fn is_edited_since(&self, tunables: &[&Tunable], saved_at: Option<SystemTime>) -> bool {
        let modified = |tunable: &&Tunable| self.path_of(&tunable.site.file).metadata().ok()?.modified().ok();
        saved_at.is_some_and(|saved_at| {
            tunables.iter().filter_map(modified).any(|edited_at| edited_at > saved_at)
        })
    }

    fn why_doubtful(&self, name: &str, candidates: &[&Tunable]) -> String {
        let line = |tunable: &&Tunable| {
            format!(
                "\n    {} is {}, at {}",
                self.exact_name(tunable),
                tunable.cvar.default,
                self.location(&tunable.site.file, tunable.site.span.start)
            )
        };
        let lines: String = candidates.iter().take(8).map(line).collect();
        format!(
            "{name} could be more than one value of the project as it is now. Write one of these names in its place, which cannot move:{lines}"
        )
    }
}

/// The line that a bare number's help quotes, without its numbers.
fn code_in(help: &str) -> Option<String> {
    Some(without_numbers(help.strip_prefix("A number in `")?.rsplit_once('`')?.0))
}

fn find_member<'p>(
    stored: &MemberAnchor,
    family: &[&'p Tunable],
    is_same_file: impl Fn(&str, &Tunable, &str) -> bool,
) -> Option<&'p Tunable> {
    let such_that = |test: &dyn Fn(&Tunable, &MemberAnchor) -> bool| {
        only(
            family
                .iter()
                .copied()
                .filter(|tunable| matches!(&tunable.anchor, Anchor::Member(now) if test(tunable, now))),
        )
    };
    let in_its_place = || {
        such_that(&|tunable, now| now.owner == stored.owner && is_same_file(&stored.file, tunable, &now.file))
    };
    // A script's own default is tuned in a scene once the member has a setter.
    let moved_to_scene = || such_that(&|tunable, _| stored.owner.is_empty() && !tunable.site.is_written());
    such_that(&|_, now| stored.is_players && now.is_players).or_else(in_its_place).or_else(moved_to_scene)
}

fn find_number<'p>(
    stored: &NumberAnchor,
    family: &[&'p Tunable],
    holds_as_stored: impl Fn(&Tunable) -> bool,
) -> Option<&'p Tunable> {
    let such_that = |test: &dyn Fn(&NumberAnchor) -> bool| -> Vec<&'p Tunable> {
        family
            .iter()
            .copied()
            .filter(|tunable| matches!(&tunable.anchor, Anchor::Number(now) if test(now)))
            .collect()
    };
    let only_holding = |candidates: Vec<&'p Tunable>| {
        only(candidates.into_iter().filter(|tunable| holds_as_stored(tunable)))
    };
    let twins = such_that(&|now| (&now.block, &now.statement) == (&stored.block, &stored.statement));
    if twins.len() == stored.twins {
        let same_place = *twins.get(stored.ordinal.checked_sub(1)?)?;
        // Where another twin has its value, the two may have changed places.
        return Some(same_place)
            .filter(|tunable| holds_as_stored(tunable) || !twins.iter().any(|twin| holds_as_stored(twin)));
    }
    if twins.len() > stored.twins {
        return only_holding(twins);
    }
    // Either the lines above it have changed, or its own line has.
    let under_other_lines = || {
        only_holding(such_that(&|now| now.statement == stored.statement))
            .filter(|_| stored.same_statement == 1)
    };
    let reworded = || {
        only_holding(such_that(&|now| now.block == stored.block && now.same_stem == stored.same_stem))
            .filter(|_| stored.twins == 1)
    };
    under_other_lines().or_else(reworded)
}
