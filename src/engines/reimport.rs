//! Importing again into a preset: a three-way merge, which keeps unwritten tuning and hand edits.

use super::imported::{ImportSource, ImportedCVar};
use super::write_back::{Conflict, Ledger};
use super::{FileEdit, Imported};
use crate::cvar::{Declaration, Value, as_declared};
use crate::preset::schema::{self, Entry};
use crate::preset::{IniPlace, Preset, SchemaEdit};
use crate::text::{Version, folder_of};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A preset that an import is being merged into.
pub(super) struct Reimport<'a> {
    imported: Imported,
    preset: Preset,
    /// Notes the values of a source that has no places in the schema.
    ledger: &'a mut Ledger,
    /// The names whose base stays as it is, since both sides have changed them.
    conflicts: BTreeSet<String>,
}

impl Imported {
    /// Whether a preset was imported from the same source, so that the two can be merged.
    pub(super) fn is_source_of(&self, preset: &Preset, ledger: &Ledger) -> bool {
        match (&self.source, &self.notes.imported_from, &preset.unreal.imported_from) {
            (ImportSource::Project(game), ..)
                if preset.imported_project() == Ok(dunce::canonicalize(&game.folder).ok()) =>
            {
                true
            }
            (ImportSource::Project(_), ..) => {
                // Any two projects share a few names, such as their gravity's.
                let registry = preset.registry();
                let values = preset.values();
                let shared: Vec<_> =
                    self.cvars.iter().filter_map(|cvar| registry.find_own(&cvar.name)).collect();
                let own_count = registry.iter().filter(|(id, _)| !registry.is_built_in(*id)).count();
                shared.len() * 2 > own_count.min(self.cvars.len())
                    || shared.iter().any(|id| values.is_set(*id))
            }
            // A source that is no longer where it was is taken to have moved here.
            (_, Some(now), Some(then)) => {
                dunce::canonicalize(then).map_or(true, |then| then.starts_with(now) || now.starts_with(then))
            }
            _ => ledger.values().next().is_some(),
        }
    }
}

impl<'a> Reimport<'a> {
    pub fn new(imported: &Imported, preset: Preset, ledger: &'a mut Ledger) -> Result<Self, String> {
        let imported = match &imported.source {
            ImportSource::Project(game) if game.engine.syntax.project_file.is_some() => {
                game.read()?.import(Some(&preset))?
            }
            ImportSource::Project(_) | ImportSource::File(_) => imported.clone(),
        };
        Ok(Self { imported, preset, ledger, conflicts: BTreeSet::new() })
    }

    /// Merges the import into the preset at `path`. Returns the edits to it and its schema, and what was
    /// taken.
    pub fn merge(mut self, path: &Path) -> Result<(Vec<FileEdit>, Imported), String> {
        let before = self.preset.clone();
        let new_entries: Vec<_> = self
            .imported
            .cvars
            .iter()
            .filter(|cvar| !self.is_declared(cvar))
            .filter_map(|cvar| cvar.entry.clone())
            .collect();
        let declarations =
            new_entries.iter().cloned().map(schema::declaration).collect::<Result<Vec<_>, _>>()?;
        if let Some(refusal) = self.preset.declare(&declarations).into_iter().next() {
            return Err(refusal.into());
        }
        self.merge_defaults(&before);
        if let ImportSource::File(_) = self.imported.source {
            self.merge_values();
        }
        let mut preset_edit = FileEdit::open(path)?;
        preset_edit.new_text = self.preset.to_text()?;
        let mut edits = Vec::new();
        if let Some(schema_path) = before.named_file("schema").or(self.imported.schema_path(path)) {
            edits.push(self.schema_edit(&schema_path, &new_entries)?);
            preset_edit.new_text = Preset::text_with_schema(&preset_edit.new_text, &schema_path)?;
        }
        edits.push(preset_edit);
        Ok((edits, self.imported))
    }

    /// Whether the preset has a CVar of this name that can hold the imported value and default.
    fn is_declared(&self, imported: &ImportedCVar) -> bool {
        let registry = self.preset.registry();
        let holds = |cvar: &Declaration| {
            imported.value.iter().chain(&imported.default).all(|value| as_declared(cvar, value).is_ok())
        };
        registry.find_own(&imported.name).is_some_and(|id| holds(registry.get(id)))
    }

    /// Whether a value goes back into the literal of its default, and not into a line that sets it.
    fn is_written_as_default(&self, cvar: &ImportedCVar) -> bool {
        let is_in_code = cvar.entry.as_ref().is_some_and(|entry| !entry.anchor.is_empty());
        let has_line = cvar.value.is_some() || self.preset.unreal.places.contains_key(&cvar.name);
        matches!(self.imported.source, ImportSource::Project(_)) || is_in_code && !has_line
    }

    /// Merges the values that a schema has as defaults.
    fn merge_defaults(&mut self, before: &Preset) {
        let values = before.values();
        let mut cvars = self.imported.cvars.clone();
        cvars.retain(|cvar| self.is_written_as_default(cvar));
        for ImportedCVar { name, default, .. } in cvars {
            let Some(id) = before.registry().find_own(&name).filter(|id| values.is_set(*id)) else {
                continue;
            };
            let base = before.registry().get(id).default.clone();
            self.merge_one(&name, Some(base), default);
        }
    }

    /// The places that the preset has noted in the files which have now been read again.
    fn old_places(&self) -> impl Iterator<Item = (&String, &IniPlace)> {
        let is_read = |file: &str| self.imported.files.iter().any(|read| read.ends_with(file));
        self.preset.unreal.places.iter().filter(move |(_, place)| is_read(&place.file))
    }

    /// Merges the values that a source sets.
    fn merge_values(&mut self) {
        let mut bases: BTreeMap<_, _> = match self.imported.notes.imported_from {
            Some(_) => self.old_places().map(|(name, place)| (name.clone(), place.value.clone())).collect(),
            None => self.ledger.values().map(|(name, value)| (name.clone(), Some(value.clone()))).collect(),
        };
        let mut cvars = self.imported.cvars.clone();
        cvars.retain(|cvar| !self.is_written_as_default(cvar));
        for ImportedCVar { name, value, .. } in cvars {
            self.merge_one(&name, bases.remove(&name).flatten(), value);
        }
        for (name, base) in bases {
            self.merge_one(&name, base, None);
        }
    }

    /// Merges one value. The preset follows the source if only the source has changed it since `base`.
    fn merge_one(&mut self, name: &str, base: Option<Value>, theirs: Option<Value>) {
        let Some(id) = self.preset.registry().find_exact(name) else { return };
        let cvar = self.preset.registry().get(id).clone();
        let [base, theirs] = [base, theirs].map(|value| as_declared(&cvar, &value?).ok());
        let mine = self
            .preset
            .own
            .get(&id)
            .or(Some(self.preset.inherited.get(id)).filter(|_| self.preset.inherited.is_set(id)))
            .cloned();
        if mine == base && mine != theirs {
            if let Some(old) = &mine {
                let new = Conflict::shown(theirs.as_ref());
                self.imported.warnings.push(format!(
                    "{name} follows the project from {old} to {new}, since only the project has changed it"
                ));
            }
            // A project's own value is the default, and needs no line.
            let is_default =
                matches!(self.imported.source, ImportSource::Project(_)) && !self.preset.inherited.is_set(id);
            match theirs.clone().filter(|_| !is_default) {
                Some(value) => _ = self.preset.own.insert(id, value),
                None => _ = self.preset.own.remove(&id),
            }
        } else if mine != theirs && theirs != base {
            let [base, theirs, mine] = [&base, &theirs, &mine].map(|value| Conflict::shown(value.as_ref()));
            self.imported.warnings.push(format!(
                "{name} has changed in the project from {base} to {theirs}, and yours is {mine}. Yours is kept, and writing back will ask"
            ));
            self.conflicts.insert(name.into());
            return;
        }
        if matches!(self.imported.source, ImportSource::File(_))
            && self.imported.notes.imported_from.is_none()
        {
            match &theirs {
                Some(value) => self.ledger.note(name, value),
                None => self.ledger.forget(name),
            }
        }
    }

    /// Returns the edit that adds what is new to the schema. In an existing entry, only the default and the
    /// anchor change.
    fn schema_edit(&self, path: &Path, new_entries: &[Entry]) -> Result<FileEdit, String> {
        let mut edit = FileEdit::open(path)?;
        let empty = format!("Schema(\n    version: {},\n)\n", Version::CURRENT);
        let mut schema = SchemaEdit::new(path, if path.exists() { edit.old_text() } else { &empty })?;
        schema.put_entries(new_entries)?;
        let mut defaults = BTreeMap::new();
        let mut built_in_defaults = BTreeMap::new();
        let registry = self.preset.registry();
        for cvar in self.imported.cvars.iter().filter(|cvar| !self.conflicts.contains(&cvar.name)) {
            let typed = |id| as_declared(registry.get(id), cvar.default.as_ref()?).ok();
            let Some(default) = registry.find_exact(&cvar.name).and_then(typed) else { continue };
            match &cvar.entry {
                Some(entry) => _ = defaults.insert(cvar.name.to_lowercase(), (default, entry.anchor.clone())),
                None => _ = built_in_defaults.insert(cvar.name.clone(), default),
            }
        }
        schema.set_defaults(&mut defaults)?;
        schema.set_built_in_defaults(&built_in_defaults)?;
        let notes = &self.imported.notes;
        let folder = folder_of(path).unwrap_or_default();
        if let Some(link) = self.imported.project_link(&folder) {
            schema.set_project(link)?;
        }
        if notes.imported_from.is_some() {
            schema.set_unreal_source(notes, &self.preset.unreal, &folder)?;
            let mut places: BTreeMap<_, _> =
                self.old_places().map(|(name, _)| (name.clone(), None)).collect();
            places.extend(notes.places.iter().map(|(name, place)| (name.clone(), Some(place.clone()))));
            places.retain(|name, _| !self.conflicts.contains(name));
            schema.set_places(&places)?;
        }
        edit.new_text = schema.into_text();
        Ok(edit)
    }
}
