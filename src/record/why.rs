//! Decisions that explain themselves. A tick stores numbers; the sentence is made when it is read.

use super::Tone;

/// A body's place in the recording's list of names. Scene bodies come first, in scene order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Label(pub u32);

/// One way in which a decision can go.
#[derive(Debug, PartialEq)]
pub(crate) struct Rule {
    /// The kind of event, or of query, that it decides.
    pub kind: &'static str,
    pub reason: &'static str,
    pub tone: Tone,
    /// `{0}` to `{3}` are the numbers, to one decimal unless given as in `{0:2}`;
    /// `{body}` and `{other}` are the bodies.
    pub text: &'static str,
    /// The CVars that decide it.
    pub cvars: &'static [&'static str],
}

impl Rule {
    pub fn with<const N: usize>(&'static self, numbers: [f64; N]) -> Why {
        const { assert!(N <= 4) };
        Why {
            rule: self,
            numbers: std::array::from_fn(|i| numbers.get(i).map_or(0.0, |n| *n as f32)),
            body: None,
            other: None,
        }
    }
}

/// The marker of a CVar's change.
pub(crate) static EDIT: Rule =
    Rule { kind: "edit", reason: "cvar", tone: Tone::Info, text: "{body}", cvars: &[] };

/// A rule with the numbers that it was applied to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Why {
    pub rule: &'static Rule,
    numbers: [f32; 4],
    pub body: Option<Label>,
    pub other: Option<Label>,
}

impl Why {
    pub fn on(mut self, body: Label) -> Self {
        self.body = Some(body);
        self
    }

    pub fn on_any(self, body: Option<Label>) -> Self {
        Self { body, ..self }
    }

    pub fn and(mut self, other: Label) -> Self {
        self.other = Some(other);
        self
    }

    pub fn sentence(&self, names: &[String]) -> String {
        let name = |label: Option<Label>| {
            let name = label.and_then(|label| names.get(label.0 as usize));
            name.map_or("nothing", String::as_str)
        };
        let mut pieces = self.rule.text.split(['{', '}']);
        let mut sentence = String::new();
        while let Some(plain) = pieces.next() {
            sentence += plain;
            match pieces.next().map(str::as_bytes) {
                Some(b"body") => sentence += name(self.body),
                Some(b"other") => sentence += name(self.other),
                Some([index @ b'0'..=b'3', format @ ..]) => {
                    let decimals = format.last().map_or(1, |digit| usize::from(digit - b'0'));
                    let number = self.numbers[usize::from(index - b'0')];
                    let shown = if number.abs() < 5e-4 { 0.0 } else { number };
                    sentence += &format!("{shown:.decimals$}");
                }
                _ => {}
            }
        }
        sentence
    }
}

/// How a line of a mechanic's live checklist stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        pub(super) const $list: &[&$crate::record::Rule] = &[$(&$name,)* $($($other),+)?];
    };
    ($($name:ident = $kind:literal / $reason:literal, $tone:ident, $text:literal, [$($cvar:literal),*];)*) => {
        $(pub(super) static $name: $crate::record::Rule = $crate::record::Rule {
            kind: $kind,
            reason: $reason,
            tone: $crate::record::Tone::$tone,
            text: $text,
            cvars: &[$($cvar),*],
        };)*
    };
}
pub(crate) use rules;
