//! A column's heading, and the name and the unit that it gives.

use crate::record::unit::{Unit, snake_case};
use crate::text::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Heading {
    /// As the log has it.
    pub text: String,
    /// What its signal or band is called in the run.
    pub name: String,
    /// Its words in snake case, without its unit.
    pub stem: String,
    /// Its unit as it is shown, which is empty if it has none.
    pub unit: String,
}

/// Splits `Speed (m/s)` or `Speed [m/s]` into the name and what is in brackets.
fn split_brackets(text: &str) -> Option<(&str, &str)> {
    let (name, unit) = text.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
    let is_index = unit.parse::<u32>().is_ok();
    (!name.trim().is_empty() && !is_index).then(|| (name.trim(), unit.trim()))
}

impl Heading {
    pub fn parse(text: &str) -> Self {
        let text = excerpt(text.trim());
        let heading = match split_brackets(&text) {
            Some((name, unit)) => Self::parse_name(name).in_unit(unit),
            None => Self::parse_name(&text),
        };
        Self { text, ..heading }
    }

    fn parse_name(text: &str) -> Self {
        let words = snake_case(text);
        let (stem, unit) = Unit::split(&words);
        let is_one_word = text.chars().all(|letter| letter.is_alphanumeric() || letter == '.');
        let keeps_spelling = is_one_word && text.contains(char::is_lowercase) || words.is_empty();
        Self {
            text: text.into(),
            name: if keeps_spelling { text.into() } else { words.clone() },
            stem: stem.into(),
            unit: unit.map_or("", |unit| unit.symbol).into(),
        }
    }

    /// A heading that we wrote ourselves, whose name stays exactly as it is.
    pub fn own(text: &str) -> Self {
        let name = crate::text::one_line(crate::text::without_inert_mark(text));
        Self { unit: crate::record::split_unit(&name).1.into(), name, ..Self::parse_name(text) }
    }

    /// This heading with a unit that is given apart from its name. A unit that we know ends the name.
    pub fn in_unit(self, unit: &str) -> Self {
        let unit = unit.trim_matches(['(', ')', '[', ']', ' ']);
        let is_in_name =
            !self.unit.is_empty() && snake_case(&self.name).ends_with(&format!("_{}", snake_case(unit)));
        match Unit::named(unit) {
            _ if unit.is_empty() || is_in_name => self,
            Some(unit) if unit.symbol == self.unit => self,
            Some(unit) => {
                let stem = snake_case(&self.name);
                Self { name: format!("{stem}_{}", unit.ending()), stem, unit: unit.symbol.into(), ..self }
            }
            None => Self { unit: excerpt(unit), ..self },
        }
    }

    /// The heading of one part of a vector in this column.
    pub fn of_part(&self, axis: &str) -> Self {
        let part = Self::parse_name(&format!("{}_{axis}", self.stem)).in_unit(&self.unit);
        Self { text: format!("{} {axis}", self.text), ..part }
    }

    pub fn known_unit(&self) -> Option<&'static Unit> {
        Unit::named(&self.unit)
    }

    /// How well it goes by a name that the user has typed: 0 is exactly, and more is less well.
    pub fn distance_from(&self, typed: &str) -> Option<usize> {
        let loose = snake_case(typed);
        [self.name == typed, self.text == typed, snake_case(&self.name) == loose, self.stem == loose]
            .iter()
            .position(|matches| *matches)
    }
}
