//! The fields of a game's actor that only its engine understands.

use crate::scene::write::one_line;
use crate::scene::{Fault, Spot};
use crate::text::{Node, Source, excerpt};
use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;

const MAX_FIELDS: usize = 100;

/// Fields by their names, each as RON text, in the order in which they are written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Options(Vec<(String, String)>);

impl Options {
    pub(super) fn read(source: &Source, actor: &Node) -> Result<Self, Fault> {
        let mut options = Self::default();
        for (index, field) in actor.children.iter().enumerate() {
            let fault = |cause: String| Fault::new(index.to_string(), cause);
            let key = field.key.clone().ok_or_else(|| fault("expected `name: value`".into()))?;
            let key = &source.text[key];
            if options.has(key) {
                return Err(fault(format!("`{key}` is given twice")));
            }
            options.0.push((key.into(), source.text_of(field).into()));
            // No engine has this many, and the caller names the first that is unknown.
            if options.0.len() > MAX_FIELDS {
                break;
            }
        }
        Ok(options)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| &**key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.text_of(key).is_some()
    }

    pub(super) fn sort(&mut self) {
        self.0.sort();
    }

    fn text_of(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, text)| &**text)
    }

    /// A field's value, or its type's default where it is left out.
    pub fn get<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T, Fault> {
        let Some(text) = self.text_of(key) else { return Ok(T::default()) };
        let reader = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        reader.from_str(text).map_err(|error| {
            let cause = match error.code {
                // A fraction reads as a whole number with something after it.
                ron::Error::TrailingCharacters => format!("`{key}` cannot be {}", excerpt(text)),
                other => other.to_string(),
            };
            Fault { spot: Spot::InValue(byte_at(text, error.span.end)), ..Fault::new(key, cause) }
        })
    }

    /// As [`Self::get`], and removes the field.
    pub(super) fn take<T: DeserializeOwned + Default>(&mut self, key: &str) -> Result<T, Fault> {
        self.get(key).inspect(|_| self.remove(key))
    }

    /// Gives a field a value. Its type's default is left out.
    pub fn set<T: Serialize + Default + PartialEq>(&mut self, key: &str, value: &T) {
        if *value == T::default() {
            return self.remove(key);
        }
        match self.0.iter_mut().find(|(name, _)| name == key) {
            Some((_, text)) => *text = one_line(value),
            None => self.0.push((key.into(), one_line(value))),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(name, _)| name != key);
    }
}

/// The byte of a text that a line and a column lead to.
fn byte_at(text: &str, place: ron::error::Position) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(place.line.saturating_sub(1)).map(str::len).sum();
    let in_line = text[line_start..].chars().take(place.col.saturating_sub(1));
    line_start + in_line.map(char::len_utf8).sum::<usize>()
}

/// The fields as a scene file has them between the actor's brackets.
impl std::fmt::Display for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let fields: Vec<_> = self.0.iter().map(|(key, text)| format!("{key}: {text}")).collect();
        f.write_str(&fields.join(", "))
    }
}
