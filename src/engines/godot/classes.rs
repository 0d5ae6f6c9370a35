//! Godot's own classes: what each extends, and the properties that a scene leaves at their defaults.
//!
//! `classes.tsv` is printed by tests/godot/list_classes.gd. With it, a name such as `Player/Boost:wait_time` has its
//! type and its value with no Godot at hand.

use super::hints::{Hints, numbered};
use std::collections::HashMap;
use std::sync::LazyLock;

const TABLE: &str = include_str!("classes.tsv");

#[derive(Default)]
struct Class {
    base: &'static str,
    properties: Vec<Property>,
}

/// A property of one of Godot's classes.
pub(super) struct Property {
    pub name: &'static str,
    /// As a scene file would have it.
    pub default: &'static str,
    /// `range`, `enum` or nothing, and what Godot's inspector is told of that.
    hint: [&'static str; 2],
}

static CLASSES: LazyLock<HashMap<&str, Class>> = LazyLock::new(|| {
    let mut classes = HashMap::<_, Class>::new();
    let mut current = "";
    for line in TABLE.lines() {
        let mut cells = line.split('\t');
        let [class, name, default, kind, words] = std::array::from_fn(|_| cells.next().unwrap_or_default());
        if class.is_empty() {
            classes.entry(current).or_default().properties.push(Property {
                name,
                default,
                hint: [kind, words],
            });
        } else {
            current = class;
            classes.insert(class, Class { base: name, properties: Vec::new() });
        }
    }
    classes
});

/// A class, and then each that it extends.
fn lineage(class: &str) -> impl Iterator<Item = (&'static str, &'static Class)> {
    let find = |name: &str| CLASSES.get_key_value(name).map(|(name, class)| (*name, class));
    std::iter::successors(find(class), move |(_, class)| find(class.base))
}

/// Whether a class is `base`, or extends it.
pub(super) fn is_a(class: &str, base: &str) -> bool {
    lineage(class).any(|(name, _)| name == base)
}

/// A class's properties, its own first.
pub(super) fn properties(class: &str) -> impl Iterator<Item = &'static Property> {
    lineage(class).flat_map(|(_, class)| &class.properties)
}

impl Property {
    pub fn is_whole(&self) -> bool {
        self.default.parse::<i64>().is_ok()
    }

    pub fn hints(&self) -> Hints {
        let [kind, words] = self.hint;
        let words: Vec<_> = words.split(',').collect();
        let mut hints = Hints::default();
        if kind == "enum" {
            let choice = |word: &&'static str| match word.rsplit_once(':') {
                Some((name, number)) => (name, number.parse().ok()),
                None => (*word, None),
            };
            hints.choices = numbered(words.iter().map(choice));
        } else if kind == "range" {
            let is_radians = words.contains(&"radians_as_degrees");
            let suffix = words.iter().find_map(|word| word.strip_prefix("suffix:"));
            hints.unit = if is_radians { "rad" } else { suffix.unwrap_or_default() }.into();
            let end = |place: usize| {
                let end: f64 = words.get(place)?.parse().ok()?;
                Some(if is_radians { end.to_radians() } else { end })
            };
            // A range with an open end is seldom the useful one.
            let is_closed = !words.iter().any(|word| word.starts_with("or_") || *word == "exp");
            hints.range = end(0).zip(end(1)).filter(|(low, high)| is_closed && low < high);
        }
        hints
    }
}
