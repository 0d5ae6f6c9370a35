//! The console's language: `Name` asks, `Name value` sets and `reset Name` resets.

use crate::cvar::{CVarId, Kind, Registry, Values};

pub(in crate::editor) const HELP: &str =
    "`Name` shows a CVar, `Name value` sets it and `reset Name` resets it. Tab completes; Up recalls";

/// What a typed line asks for.
#[derive(Debug, PartialEq)]
pub(in crate::editor) enum Line<'a> {
    Ask(CVarId),
    Set(CVarId, &'a str),
    Reset(CVarId),
}

fn split(line: &str) -> Option<(&str, &str)> {
    let (first, rest) = line.trim_start().split_once(|c: char| c.is_whitespace() || c == '=')?;
    Some((first, rest.trim_start().trim_start_matches('=').trim()))
}

pub(in crate::editor) fn parse<'a>(
    line: &'a str,
    registry: &Registry,
    in_use: &[CVarId],
) -> Result<Line<'a>, String> {
    let resolve = |name| registry.resolve_among(name, in_use);
    Ok(match split(line).unwrap_or((line, "")) {
        (name, "") => Line::Ask(resolve(name)?),
        (verb, name) if verb.eq_ignore_ascii_case("reset") => Line::Reset(resolve(name)?),
        (name, typed) => Line::Set(resolve(name)?, typed),
    })
}

/// A CVar's value and where that is from, as the console answers.
pub(in crate::editor) fn describe(values: &Values, id: CVarId) -> String {
    let cvar = values.registry().get(id);
    let value = format!("{} {}", values.get(id), cvar.unit);
    format!("{} = {} ({})", cvar.name, value.trim_end(), values.origin(id))
}

/// Whole lines that `line` could become, best first, each with the CVar that it is about.
pub(crate) fn completions(line: &str, registry: &Registry, in_use: &[CVarId]) -> Vec<(String, CVarId)> {
    let (lead, part) = match split(line) {
        Some((verb, part)) if verb.eq_ignore_ascii_case("reset") => ("reset ", part),
        Some((name, part)) => return value_completions(name, part, registry, in_use),
        None => ("", line.trim()),
    };
    let part = part.to_lowercase();
    let mut found: Vec<_> = registry
        .iter()
        .filter_map(|(id, cvar)| {
            let names = [Some(cvar.short_name()), Some(&cvar.name), cvar.engine_name.as_deref()];
            let place =
                names.into_iter().flatten().filter_map(|name| name.to_lowercase().find(&part)).min()?;
            Some((place, !in_use.contains(&id), registry.is_built_in(id), id))
        })
        .collect();
    found.sort();
    found.into_iter().map(|(.., id)| (format!("{lead}{} ", registry.get(id).name), id)).collect()
}

fn value_completions(
    name: &str,
    part: &str,
    registry: &Registry,
    in_use: &[CVarId],
) -> Vec<(String, CVarId)> {
    let Some(id) = registry.find_among(name, in_use) else {
        return Vec::new();
    };
    let words = match &registry.get(id).kind {
        Kind::Choice(choices) => choices.clone(),
        Kind::Bool => vec!["true".into(), "false".into()],
        Kind::Float(_) | Kind::Int(_) | Kind::Text | Kind::Curve { .. } => Vec::new(),
    };
    let fits = |word: &String| word.to_lowercase().starts_with(&part.to_lowercase());
    words.into_iter().filter(fits).map(|word| (format!("{name} {word}"), id)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::registry;

    #[test]
    fn a_value_follows_a_space_or_an_equals_sign() {
        let id = registry().find("WallBounce").unwrap();
        for line in ["WallBounce 0.5", " wallbounce=0.5 ", "TC.GrabV2.WallBounce = 0.5"] {
            assert_eq!(parse(line, registry(), &[]), Ok(Line::Set(id, "0.5")), "{line}");
        }
        assert_eq!(parse("WallBounce ", registry(), &[]), Ok(Line::Ask(id)));
        assert_eq!(parse("reset WallBounce", registry(), &[]), Ok(Line::Reset(id)));
        assert!(parse("WalBounce 1", registry(), &[]).unwrap_err().contains("Carry.WallBounce"));
    }

    #[test]
    fn names_and_choices_complete() {
        let first = |line| completions(line, registry(), &[]).remove(0).0;
        assert_eq!(first("wallb"), "Carry.WallBounce ");
        assert_eq!(first("reset contactr"), "reset Carry.ContactResetSec ");
        assert_eq!(first("Guard c"), "Guard Corrective");
    }
}
