//! What keeps a game's run from being trusted, whatever it measured.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ProblemKind {
    ScriptError,
    /// The game quit before the run's last tick.
    EndedEarly,
    /// The same plan gave two different runs.
    NotRepeatable,
    /// The `when` of a line of input never held, so the run is not the one that was meant.
    InputNeverCame,
}

/// A kind of problem that a scene accepts. A game that does not repeat is never accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Allowance {
    ScriptErrors,
    EarlyEnd,
}

impl ProblemKind {
    /// What a scene must allow to pass with it.
    pub fn allowance(self) -> Option<Allowance> {
        match self {
            Self::ScriptError => Some(Allowance::ScriptErrors),
            Self::EndedEarly => Some(Allowance::EarlyEnd),
            Self::NotRepeatable | Self::InputNeverCame => None,
        }
    }

    /// What happened, in a few words.
    pub fn title(self) -> &'static str {
        match self {
            Self::ScriptError => "a script failed as the game ran",
            Self::EndedEarly => "the game ended early",
            Self::NotRepeatable => "the game is not repeatable",
            Self::InputNeverCame => "an input never came",
        }
    }
}

impl Allowance {
    /// What it allows, in a few words.
    pub fn noun(self) -> &'static str {
        match self {
            Self::ScriptErrors => "script errors",
            Self::EarlyEnd => "an early end",
        }
    }
}

/// Something that went wrong as a game played. It fails the run's checks, unless it is allowed.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Problem {
    pub kind: ProblemKind,
    pub detail: String,
    pub is_allowed: bool,
}

impl Problem {
    pub fn new(kind: ProblemKind, detail: String) -> Self {
        Self { kind, detail, is_allowed: false }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}: {}", self.kind.title(), self.detail)
    }
}
