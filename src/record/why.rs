//! Decisions that explain themselves. A tick stores numbers; the sentence is made when it is read.

use super::Tone;
use super::trace::CauseId;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// A body's place in the run's list of names. Scene bodies come first, in scene order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub(crate) struct Label(pub u32);

/// A rule's place in the run's list of rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct RuleId(pub(super) u16);

/// One way in which a decision can go.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Rule {
    /// The kind of event, or of query, that it decides.
    pub kind: Cow<'static, str>,
    pub reason: Cow<'static, str>,
    /// The sentence. `{0}` to `{3}` are the numbers, to one decimal unless given as in `{0:2}`;
    /// `{body}` and `{other}` are the bodies.
    pub text: Cow<'static, str>,
    pub tone: Tone,
    /// The names of the CVars that decide it, between spaces.
    pub cvars: Cow<'static, str>,
}

impl Rule {
    pub const fn new(
        kind: &'static str,
        reason: &'static str,
        tone: Tone,
        text: &'static str,
        cvars: &'static str,
    ) -> Self {
        use Cow::Borrowed;
        Self {
            text: Borrowed(text),
            kind: Borrowed(kind),
            reason: Borrowed(reason),
            tone,
            cvars: Borrowed(cvars),
        }
    }

    /// This rule, applied to some numbers.
    pub fn with<const N: usize>(&self, numbers: [f64; N]) -> Why<&Self> {
        const { assert!(N <= 4) };
        Why { numbers: std::array::from_fn(|i| numbers.get(i).map_or(0.0, |n| *n as f32)), ..Why::of(self) }
    }

    /// Its kind, with its reason in brackets if it has one.
    pub fn heading(&self) -> String {
        if self.reason.is_empty() {
            self.kind.to_string()
        } else {
            format!("{} ({})", self.kind, self.reason)
        }
    }

    /// Whether it is of this kind, and of this reason if one is given.
    pub fn is(&self, kind: &str, reason: Option<&str>) -> bool {
        self.kind == kind && reason.is_none_or(|reason| reason == self.reason)
    }
}

/// The marker of a CVar's change.
pub(crate) static EDIT: Rule = Rule::new("edit", "cvar", Tone::Info, "{body}", "");

/// The kind of event for a signal that a game's script has emitted. Its reason is the signal's name.
pub(crate) const SIGNAL_KIND: &str = "signal";
/// The kind of note for a press that a game's code did nothing with. Its reason is the action's name.
pub(crate) const REFUSED_KIND: &str = "refused";

/// A rule with the numbers that it was applied to. A mechanic points at its own rule, and a run
/// stores a [`RuleId`].
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Why<R = &'static Rule> {
    pub rule: R,
    numbers: [f32; 4],
    pub body: Option<Label>,
    pub other: Option<Label>,
    /// The lines of a game's own code that it came of, in the run's trace.
    #[serde(default)]
    pub cause: Option<CauseId>,
}

impl<R> Why<R> {
    /// A rule with no numbers and no bodies.
    pub fn of(rule: R) -> Self {
        Self { rule, numbers: [0.0; 4], body: None, other: None, cause: None }
    }

    pub fn numbers(&self) -> [f32; 4] {
        self.numbers
    }

    pub fn on(self, body: Label) -> Self {
        self.on_any(Some(body))
    }

    pub fn on_any(self, body: Option<Label>) -> Self {
        Self { body, ..self }
    }

    pub fn and(self, other: Label) -> Self {
        Self { other: Some(other), ..self }
    }

    pub(super) fn caused_by(self, cause: Option<CauseId>) -> Self {
        Self { cause, ..self }
    }

    /// The same decision, with its rule given in another way.
    pub(super) fn under<S>(&self, rule: S) -> Why<S> {
        Why { rule, numbers: self.numbers, body: self.body, other: self.other, cause: self.cause }
    }
}

impl Why<&Rule> {
    /// The rule's text with the numbers and the bodies' names filled in.
    pub fn sentence(&self, names: &[String]) -> String {
        let name = |label: Option<Label>| {
            let name = label.and_then(|label| names.get(label.0 as usize));
            name.map_or("nothing", String::as_str)
        };
        let mut pieces = self.rule.text.split(['{', '}']);
        let mut sentence = String::new();
        while let Some(plain) = pieces.next() {
            sentence += plain;
            let (index, decimals) = match pieces.next().map(str::as_bytes) {
                Some([index @ b'0'..=b'3']) => (index, 1),
                Some([index @ b'0'..=b'3', b':', digit @ b'0'..=b'9']) => (index, usize::from(digit - b'0')),
                other => {
                    sentence += match other {
                        Some(b"body") => name(self.body),
                        Some(b"other") => name(self.other),
                        _ => "",
                    };
                    continue;
                }
            };
            let number = self.numbers[usize::from(index - b'0')];
            let shown = if number.abs() < 5e-4 { 0.0 } else { number };
            sentence += &format!("{shown:.decimals$}");
        }
        sentence
    }
}

/// How a line of a mechanic's live checklist stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Status {
    Passed,
    Failed,
    NotReached,
    /// It is no condition, only something to know.
    Fact,
}

impl From<bool> for Status {
    fn from(holds: bool) -> Self {
        if holds { Self::Passed } else { Self::Failed }
    }
}

/// Declares rules: `NAME = kind / reason, tone, text, [CVars];`. After `in LIST;` they are also listed.
macro_rules! rules {
    (in $list:ident $(with $($other:expr),+)?; $($name:ident = $kind:literal / $reason:literal, $tone:ident, $text:literal, $cvars:tt;)*) => {
        $crate::record::rules! { $($name = $kind / $reason, $tone, $text, $cvars;)* }
        pub(super) static $list: &[&$crate::record::Rule] = &[$(&$name,)* $($($other),+)?];
    };
    ($($name:ident = $kind:literal / $reason:literal, $tone:ident, $text:literal, [$($cvar:literal),*];)*) => {
        $(pub(super) static $name: $crate::record::Rule =
            $crate::record::Rule::new($kind, $reason, $crate::record::Tone::$tone, $text, concat!($($cvar, " "),*));)*
    };
}
pub(crate) use rules;
