//! The three-way merge of one value: the preset's, the project's, and the one that both started from.

use crate::cvar::Value;
use std::collections::BTreeMap;

/// What a project had for a value when it was last read or written.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engines) enum Base {
    /// There is no record of it, so the preset's value is taken to be the newer.
    Unknown,
    /// It had no line for it.
    Absent,
    Value(Value),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Mine,
    Theirs,
}

/// Whose value the user wants, where the two differ.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Choices {
    /// The choice for each value, by its name.
    pub each: BTreeMap<String, Side>,
    /// The choice for any other value that both sides have changed.
    pub rest: Option<Side>,
}

/// A value that the project has changed, and that differs from the preset's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Conflict {
    pub name: String,
    /// The file and the line.
    pub location: String,
    /// Absent where the project had no line for it.
    pub base: Option<Value>,
    pub mine: Value,
    /// Absent where the project has removed its line.
    pub theirs: Option<Value>,
    /// Whether the preset has changed it too. If not, theirs stays unless mine is chosen.
    pub is_changed_by_both: bool,
    pub winner: Option<Side>,
}

impl Conflict {
    /// Spells one of a conflict's values for a message.
    pub fn shown(value: Option<&Value>) -> String {
        value.map_or("no line".into(), Value::to_string)
    }
}

impl std::fmt::Display for Conflict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { name, location, mine, .. } = self;
        let [base, theirs] = [&self.base, &self.theirs].map(|value| Self::shown(value.as_ref()));
        write!(f, "{location}: {name} has changed since it was read, from {base} to {theirs}")?;
        if self.is_changed_by_both { write!(f, ", and yours is {mine}") } else { Ok(()) }
    }
}

/// The three versions of one value that a merge compares.
pub(in crate::engines) struct Versions<'a> {
    pub base: Base,
    pub mine: &'a Value,
    pub theirs: Option<&'a Value>,
    /// Whether mine was named for this very write, and so counts as changed whatever the base.
    pub is_asked_for: bool,
}

/// Decides which of a preset's values are written.
pub(crate) struct Merge<'a> {
    choices: &'a Choices,
    pub conflicts: Vec<Conflict>,
    pub agreed: BTreeMap<String, Value>,
}

impl<'a> Merge<'a> {
    pub fn new(choices: &'a Choices) -> Self {
        Self { choices, conflicts: Vec::new(), agreed: BTreeMap::new() }
    }

    /// Decides whether the preset's value is written. `location` gives the file and line of the project's
    /// value.
    pub(in crate::engines) fn takes_mine(
        &mut self,
        name: &str,
        versions: Versions,
        location: impl FnOnce() -> String,
    ) -> bool {
        let Versions { base, mine, theirs, is_asked_for } = versions;
        let base = match base {
            Base::Unknown => theirs.cloned(),
            Base::Absent => None,
            Base::Value(value) => Some(value),
        };
        let mut winner = Some(Side::Mine);
        if theirs != base.as_ref() && theirs != Some(mine) {
            let is_changed_by_both = is_asked_for || base.as_ref() != Some(mine);
            let by_default = if is_changed_by_both { self.choices.rest } else { Some(Side::Theirs) };
            winner = self.choices.each.get(name).copied().or(by_default);
            self.conflicts.push(Conflict {
                name: name.into(),
                location: location(),
                base,
                mine: mine.clone(),
                theirs: theirs.cloned(),
                is_changed_by_both,
                winner,
            });
        }
        if winner == Some(Side::Mine) {
            self.agreed.insert(name.into(), mine.clone());
        }
        winner == Some(Side::Mine)
    }
}
