//! The names that a game's runs can have, as far as they are known before it plays.

use super::parse::unknown_among;
use std::collections::{BTreeMap, BTreeSet};

/// A game's kinds of event with their reasons, and its bands with their states. At first nothing is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct KnownNames {
    pub events: Names,
    pub bands: Names,
}

/// Names in pairs: a kind of event and a reason, or a band and a state. An absent one could be any.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Names(BTreeMap<Option<String>, BTreeSet<Option<String>>>);

impl Default for Names {
    fn default() -> Self {
        Self([(None, [None].into())].into())
    }
}

/// Refuses a name that is not among those that are known. An underscore may stand for a space.
fn check_among<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a Option<String>>,
) -> Result<(), String> {
    let Some(known) = known.map(Option::as_deref).collect::<Option<Vec<_>>>() else { return Ok(()) };
    match known.iter().any(|own| *own == name || own.replace(' ', "_") == name) {
        true => Ok(()),
        false => Err(unknown_among(what, name, &known)),
    }
}

impl Names {
    /// No names, and no others than will be added.
    pub fn closed() -> Self {
        Self(BTreeMap::new())
    }

    pub fn add(&mut self, first: Option<&str>, second: Option<&str>) {
        self.0.entry(first.map(String::from)).or_default().insert(second.map(String::from));
    }

    /// Refuses a kind of event or a band that there cannot be. `what` is its word in the message.
    pub fn check_first(&self, what: &str, name: &str) -> Result<(), String> {
        check_among(what, name, self.0.keys())
    }

    /// Refuses a reason or a state that `first` cannot have.
    pub fn check_second(&self, what: &str, first: &str, name: &str) -> Result<(), String> {
        let is_meant = |own: &Option<String>| {
            own.as_ref().is_none_or(|own| own == first || own.replace(' ', "_") == first)
        };
        check_among(
            what,
            name,
            self.0.iter().filter(|(own, _)| is_meant(own)).flat_map(|(_, seconds)| seconds),
        )
    }
}
