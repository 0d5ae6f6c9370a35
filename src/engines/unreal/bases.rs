//! What one ini file had when it was last imported or written, and noting what it will have.

use super::ini::Entry;
use crate::cvar::{Origin, Values, as_declared};
use crate::engines::Exported;
use crate::engines::write_back::{Base, Ledger, Merge, Noted, Versions};
use crate::preset::{IniPlace, UnrealNotes};
use crate::text::{folder_of, is_same_file};
use std::collections::BTreeMap;
use std::path::Path;

/// How an ini file relates to the source that the preset was imported from.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    /// It was read, or would have been if it had existed.
    Imported,
    /// The source is no longer where it was, so a file of the same name is taken to be it.
    Moved,
    Other,
}

/// The merge of the values that go into one file.
pub(super) struct FileMerge<'a, 'c> {
    merge: &'a mut Merge<'c>,
    path: &'a Path,
    /// The section that the user has asked for.
    section: Option<&'a str>,
    notes: &'a UnrealNotes,
    values: &'a Values,
    relation: Relation,
    pub ledger: Ledger,
    /// The places for the schema to note, by their CVars' names.
    pub noted: BTreeMap<String, Noted>,
}

impl<'a, 'c> FileMerge<'a, 'c> {
    pub fn new(
        merge: &'a mut Merge<'c>,
        path: &'a Path,
        section: Option<&'a str>,
        notes: &'a UnrealNotes,
        values: &'a Values,
        ledger: Ledger,
    ) -> Self {
        let relation = match notes.imported_from.as_ref().and_then(|source| dunce::canonicalize(source).ok())
        {
            Some(source) if is_same_file(&source, path) || folder_of(path).as_ref() == Some(&source) => {
                Relation::Imported
            }
            Some(_) => Relation::Other,
            None => Relation::Moved,
        };
        Self { merge, path, section, notes, values, relation, ledger, noted: BTreeMap::new() }
    }

    /// The schema's place for a value, if that is the line which is being written.
    fn place_of(&self, exported: &Exported) -> Option<&'a IniPlace> {
        let is_here = |place: &&IniPlace| {
            self.path.ends_with(&place.file)
                && self.section.is_none_or(|asked| super::ini::is_named(&place.section, asked))
        };
        self.notes
            .places
            .get(&exported.cvar.name)
            .filter(|_| self.relation != Relation::Other)
            .filter(is_here)
    }

    /// Whether the import would have given a value a place, if the file had had a line for it.
    fn was_absent(&self, exported: &Exported) -> bool {
        self.relation == Relation::Imported
            && self.section.is_none()
            && !self.notes.places.contains_key(&exported.cvar.name)
    }

    /// Decides whether the preset's value is written. `line` is the file's present line for it, if any.
    pub fn takes_mine(&mut self, exported: &Exported, line: Option<&Entry>) -> bool {
        let typed = |value| as_declared(exported.cvar, value).unwrap_or_else(|_| value.clone());
        let name = &exported.cvar.name;
        let theirs = line.map(|line| typed(&line.value));
        let is_in_schema = self.place_of(exported).is_some() || self.was_absent(exported);
        let base = match self.place_of(exported) {
            Some(place) => place.value.as_ref().map_or(Base::Unknown, |value| Base::Value(typed(value))),
            None if is_in_schema => Base::Absent,
            None => self.ledger.base(name).cloned().map_or(Base::Unknown, Base::Value),
        };
        let id = self.values.registry().find_exact(name);
        // With --all, a default that nobody has set is no change of the preset's.
        let is_untouched = id.is_some_and(|id| !self.values.is_set(id));
        let base = if is_untouched && base == Base::Absent && theirs.is_some() {
            Base::Value(exported.value.clone())
        } else {
            base
        };
        let is_asked_for = id.is_some_and(|id| *self.values.origin(id) == Origin::CommandLine);
        let location = || {
            format!(
                "{}{}",
                self.path.display(),
                line.map(|line| format!(":{}", line.line)).unwrap_or_default()
            )
        };
        let is_taken = self.merge.takes_mine(
            name,
            Versions { base, mine: exported.value, theirs: theirs.as_ref(), is_asked_for },
            location,
        );
        if is_taken && !is_in_schema {
            self.ledger.note(name, exported.value);
        }
        is_taken
    }

    /// Takes note of the line that a value has in the new text, under a section.
    pub fn note_written(&mut self, exported: &Exported, line: &Entry, section: &str) {
        let is_noted = |place: &IniPlace| {
            place
                .value
                .as_ref()
                .is_some_and(|value| as_declared(exported.cvar, value).as_ref() == Ok(exported.value))
        };
        if self.place_of(exported).map_or(self.was_absent(exported), |place| !is_noted(place)) {
            let found = super::ini_import::found(self.path, line, section);
            if let Some(place) = found.ini_place {
                self.noted.insert(exported.cvar.name.clone(), Noted::Place(place));
            }
        }
    }
}
