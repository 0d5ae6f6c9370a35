//! Feeling the current values against a variant's: which side is on, and the blind trial of the two.

use crate::cvar::Values;
use crate::editor::{Document, Variant, VariantSource};
use std::collections::BTreeSet;

/// How many rounds a blind trial has.
const ROUNDS: usize = 10;
/// A preference counts if guessing would give one as strong less often than this.
const SIGNIFICANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Side {
    #[default]
    Current,
    Variant,
}

/// A trial in which the user does not know which side is which.
#[derive(Default)]
struct Blind {
    /// The side that this round calls its first.
    first: Side,
    /// Whether both have been on in this round.
    has_swapped: bool,
    /// The side that felt better in each round so far.
    picks: Vec<Side>,
}

#[derive(Default)]
pub(crate) struct Sides {
    on: Side,
    blind: Option<Blind>,
    /// What the last blind trial found.
    pub verdict: Option<String>,
    /// The names of the values that count only at start-up, and so were not swapped in that trial.
    pub(super) unswapped: BTreeSet<String>,
    /// Whether the verdict is still what the tag says.
    is_verdict_new: bool,
}

/// The variant that the current values are felt against: the last that is a set of values.
pub(super) fn rival(document: &Document) -> Option<&Variant> {
    document.variants.iter().rfind(|variant| variant.has_values())
}

/// The values of that variant, as they would be played.
fn rival_values(document: &Document) -> Option<Values> {
    match &rival(document)?.source {
        VariantSource::Values(values) => Some(document.over_scene(document.values_as_own(values))),
        VariantSource::Loadout(_) | VariantSource::Current | VariantSource::Run(_) => None,
    }
}

/// The names of the CVars that a swap changes.
pub(in crate::editor) fn sides_differ_in(document: &Document) -> Vec<String> {
    let (ours, Some(theirs)) = (document.values(), rival_values(document)) else { return Vec::new() };
    let differing = ours.registry().iter().filter(|(id, _)| ours.get(*id) != theirs.get(*id));
    differing.map(|(_, cvar)| cvar.name.clone()).collect()
}

/// How often guessing would favour either side in at least this many of some rounds.
fn chance_by_guessing(wins: usize, rounds: usize) -> f64 {
    let ways =
        |count: usize| (0..count).map(|taken| (rounds - taken) as f64 / (taken + 1) as f64).product::<f64>();
    (2.0 * (wins..=rounds).map(ways).sum::<f64>() / 2f64.powi(rounds as i32)).min(1.0)
}

fn verdict_on(picks: &[Side], variant_name: &str) -> String {
    let (rounds, for_current) = (picks.len(), picks.iter().filter(|side| **side == Side::Current).count());
    let wins = for_current.max(rounds - for_current);
    let winner = if wins == for_current { "the current values" } else { variant_name };
    let chance = chance_by_guessing(wins, rounds);
    let finding = match chance < SIGNIFICANCE {
        true => "You can tell them apart",
        false if rounds < ROUNDS => "That is too few rounds to tell",
        false => "No sign that you can tell them apart",
    };
    let percent = crate::text::rounded(100.0 * chance, if chance < 0.1 { 1 } else { 0 });
    format!(
        "{finding}: you picked {winner} in {wins} of {rounds} rounds. Guessing would score that or more in {percent}% of trials"
    )
}

impl Sides {
    pub fn is_blind(&self) -> bool {
        self.blind.is_some()
    }

    pub(in crate::editor) fn swap(&mut self) {
        self.on = if self.on == Side::Current { Side::Variant } else { Side::Current };
        self.is_verdict_new = false;
        if let Some(blind) = &mut self.blind {
            blind.has_swapped = true;
        }
    }

    pub(in crate::editor) fn start_blind(&mut self) {
        self.verdict = None;
        self.unswapped.clear();
        self.start_round(Vec::new());
    }

    fn start_round(&mut self, picks: Vec<Side>) {
        self.on = if fastrand::bool() { Side::Current } else { Side::Variant };
        self.blind = Some(Blind { first: self.on, has_swapped: false, picks });
    }

    /// Takes the side that is on as this round's better one, once both have been felt. Returns the verdict after the
    /// last round.
    pub(in crate::editor) fn pick(&mut self, document: &Document) -> Option<&str> {
        let blind = self.blind.as_mut().filter(|blind| blind.has_swapped)?;
        blind.picks.push(self.on);
        if blind.picks.len() >= ROUNDS {
            return self.stop(document);
        }
        let picks = std::mem::take(&mut blind.picks);
        self.start_round(picks);
        None
    }

    /// Puts the current values on, and ends any blind trial. Returns its verdict, if it has had a round.
    pub(in crate::editor) fn stop(&mut self, document: &Document) -> Option<&str> {
        self.on = Side::Current;
        let picks = self.blind.take().map(|blind| blind.picks).filter(|picks| !picks.is_empty());
        self.is_verdict_new = picks.is_some();
        let name = rival(document).map(|variant| format!("variant {}", variant.letter())).unwrap_or_default();
        let mut verdict = verdict_on(&picks?, &name);
        if !self.unswapped.is_empty() {
            let names: Vec<_> = self.unswapped.iter().map(String::as_str).collect();
            verdict += &format!(". What counts only at start-up was not swapped: {}", names.join(", "));
        }
        Some(self.verdict.insert(verdict))
    }

    /// The variant's values as they would be played, if those are on.
    pub(super) fn variant_values(&self, document: &Document) -> Option<Values> {
        (self.on == Side::Variant).then(|| rival_values(document))?
    }

    /// What the player is told of the side that is on, unless there is no variant to compare with.
    pub fn tag(&self, document: &Document) -> Option<String> {
        let variant = rival(document)?;
        Some(match (&self.blind, self.on) {
            (Some(Blind { first, has_swapped, picks }), on) => {
                let (round, side) = (picks.len() + 1, if on == *first { 1 } else { 2 });
                let question =
                    if *has_swapped { "Which feels better? F9 picks this one" } else { "Feel both" };
                format!("Round {round} of {ROUNDS}, side {side}  ·  F8 swaps  ·  {question}")
            }
            _ if self.is_verdict_new => self.verdict.clone()?,
            (None, Side::Current) => format!("Now: {}  ·  F8 swaps", document.values_title()),
            (None, Side::Variant) => format!("{}: {}  ·  F8 swaps", variant.letter(), variant.name),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nine_of_ten_is_a_preference_and_eight_is_not() {
        // Of the 1024 ways that ten coins can fall, 22 have nine or more alike and 112 have eight or more.
        assert_eq!(
            [9, 8, 5].map(|wins| (chance_by_guessing(wins, 10) * 1024.0).round()),
            [22.0, 112.0, 1024.0]
        );
        let verdict =
            |wins| verdict_on(&[vec![Side::Variant; wins], vec![Side::Current; 10 - wins]].concat(), "B");
        assert!(verdict(9).starts_with("You can tell them apart: you picked B in 9 of 10"));
        assert!(
            verdict(2)
                .starts_with("No sign that you can tell them apart: you picked the current values in 8")
        );
    }
}
