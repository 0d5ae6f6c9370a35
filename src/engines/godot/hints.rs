//! What a member's annotations say of how it is edited.

use super::literal::Number;
use super::tokens::Token;

/// One of an enum's values.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Choice {
    pub name: String,
    pub number: i64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Hints {
    pub is_exported: bool,
    /// Whether it is a set of bits, which no slider suits.
    pub is_flags: bool,
    pub range: Option<(f64, f64)>,
    pub unit: String,
    pub choices: Vec<Choice>,
}

/// Numbers names in turn, going on from any that is given its own number.
pub(super) fn numbered<'a>(names: impl Iterator<Item = (&'a str, Option<i64>)>) -> Vec<Choice> {
    let mut next = 0;
    let choice = |(name, number): (&str, Option<i64>)| {
        let number = number.unwrap_or(next);
        next = number.saturating_add(1);
        Choice { name: name.into(), number }
    };
    names.map(choice).collect()
}

impl Hints {
    /// Takes in an annotation such as `@export_range`, with its arguments.
    pub fn add(&mut self, annotation: &str, arguments: &[&[Token]]) {
        self.is_exported |= annotation.starts_with("@export");
        self.is_flags |= annotation.starts_with("@export_flags");
        let texts: Vec<_> = arguments.iter().filter_map(|argument| argument.first()?.unquoted()).collect();
        let mut words = texts.iter().flat_map(|text| text.split(','));
        if annotation == "@export_enum" {
            let names = words.map(|word| match word.rsplit_once(':') {
                Some((name, number)) => (name, number.trim().parse().ok()),
                None => (word, None),
            });
            self.choices = numbered(names);
            return;
        }
        let is_radians = words.clone().any(|word| word.starts_with("radians"));
        let angle = if is_radians { Some("rad") } else { texts.contains(&"degrees").then_some("deg") };
        if let Some(unit) = angle.or(words.find_map(|word| word.strip_prefix("suffix:"))) {
            self.unit = unit.trim().into();
        }
        // The range of an angle in radians is given in degrees.
        let end = |tokens| {
            Number::of(tokens).map(|end| if is_radians { end.value.to_radians() } else { end.value })
        };
        if let ("@export_range", [low, high, ..]) = (annotation, arguments) {
            self.range = end(low).zip(end(high)).filter(|(low, high)| low < high);
        }
    }
}
