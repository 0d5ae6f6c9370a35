//! An import's findings as a preset of the overrides, and a schema of all else that was learnt.

use super::findings::{Findings, Found, Role};
use super::reimport::Reimport;
use super::write_back::Ledger;
use super::{FileEdit, GameRef, transaction};
use crate::cvar::{Declaration, Registry, Value, as_declared, infer};
use crate::preset::schema::{self, EngineNames, Entry};
use crate::preset::{Preset, UnrealNotes};
use crate::text::{Inputs, Version, folder_of, link_from, quoted};
use std::collections::HashMap;
use std::mem::discriminant;
use std::path::{Path, PathBuf};

/// One CVar that an import takes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImportedCVar {
    /// Its name in Feelbench.
    pub name: String,
    /// Its line in the schema. A built-in CVar has none.
    pub entry: Option<Entry>,
    /// The game's default, where a source gave it.
    pub default: Option<Value>,
    /// What the preset sets it to.
    pub value: Option<Value>,
}

/// What an import has taken from a source, and what it has skipped.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Imported {
    pub cvars: Vec<ImportedCVar>,
    pub skipped: Vec<String>,
    pub warnings: Vec<String>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
    pub(super) source: ImportSource,
    engine_names: EngineNames,
    pub(super) notes: UnrealNotes,
}

/// What an import has read.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum ImportSource {
    /// The project of a game, whose values become a schema's defaults.
    Project(GameRef),
    /// Any other file, or an Unreal project's folder.
    File(PathBuf),
}

impl Default for ImportSource {
    fn default() -> Self {
        Self::File(PathBuf::new())
    }
}

/// Returns the number that text such as `0,35` may have meant. It could also be a list, so this is only a
/// hint.
fn with_decimal_point(value: &Value) -> Option<String> {
    let Value::Text(text) = value else { return None };
    let meant = text.replacen(',', ".", 1);
    (meant != *text && matches!(infer(&meant), Value::Float(_))).then_some(meant)
}

/// The schema's entry for a CVar that was not known.
fn new_entry(first: &Found, type_only: Option<&Found>) -> Entry {
    let is_float = type_only.is_some_and(|found| matches!(found.value, Value::Float(_)));
    let default = Some(first.value.number().filter(|_| is_float).map_or(first.value.clone(), Value::Float));
    let help = type_only.unwrap_or(first).help.clone();
    Entry { name: first.name.clone(), default, help, anchor: first.anchor.clone(), ..Entry::default() }
}

impl Imported {
    /// Takes the CVars that a project declares in full. The preset sets none of them.
    pub fn of_project(
        game: &GameRef,
        cvars: &[Declaration],
        skipped: Vec<String>,
        files: Vec<PathBuf>,
    ) -> Self {
        let take = |cvar: &Declaration| ImportedCVar {
            name: cvar.name.clone(),
            entry: Some(Entry::of(cvar)),
            default: Some(cvar.default.clone()),
            value: None,
        };
        let source = ImportSource::Project(game.clone());
        Self { cvars: cvars.iter().map(take).collect(), skipped, files, source, ..Self::default() }
    }

    /// Sorts what was found into CVars, each with its default and its override. The last one given wins.
    pub(super) fn sort(findings: Findings, names: &Registry) -> Self {
        let Findings { found, skipped, warnings, files, home } = findings;
        let notes = UnrealNotes { imported_from: home, ..UnrealNotes::default() };
        let mut imported = Self { skipped, warnings, files, notes, ..Self::default() };
        for (id, cvar) in names.iter() {
            if names.is_built_in(id)
                && cvar.engine_name != names.stock().get(id).engine_name
                && let Some(engine_name) = &cvar.engine_name
            {
                imported.engine_names.insert(names.get(id).name.clone(), engine_name.clone());
            }
        }
        // For each CVar, in the order in which they were met: its winning default and override.
        let mut winners = Vec::<[Option<&Found>; 2]>::new();
        let mut index_of = HashMap::new();
        for finding in &found {
            let key = names
                .find_exact(&finding.name)
                .map_or(&finding.name, |id| &names.get(id).name)
                .to_lowercase();
            let index = *index_of.entry(key).or_insert(winners.len());
            winners.resize(winners.len().max(index + 1), [None; 2]);
            if let Some(Found { location, name, .. }) =
                winners[index][usize::from(finding.role == Role::Override)].replace(finding)
            {
                imported.warnings.push(format!(
                    "{location}: {name} is given twice; the value at {} wins",
                    finding.location
                ));
            }
        }
        for [default, value] in winners {
            imported.take(default, value, names);
        }
        imported
    }

    /// Adds one CVar from its winning default and override, or notes why it is skipped.
    fn take(&mut self, default: Option<&Found>, value: Option<&Found>, names: &Registry) {
        let is_cheat = default.is_some_and(|found| found.is_cheat);
        let type_only = default.filter(|found| found.role == Role::TypeOnly);
        let default = default.filter(|found| found.role != Role::TypeOnly);
        let Some(first) = default.or(value) else { return };
        let fits = |cvar: &Declaration| as_declared(cvar, &first.value).is_ok();
        // Our own names are common words, so under one of them C++ must agree on the type too.
        let is_same = |cvar: &Declaration| {
            let has_same_type =
                discriminant(&cvar.default) == discriminant(&first.value) || cvar.default.number().is_none();
            fits(cvar)
                && (has_same_type
                    || first.role != Role::Declared
                    || !cvar.name.eq_ignore_ascii_case(&first.name))
        };
        let known = names.find_exact(&first.name).map(|id| (names.get(id), names.is_built_in(id)));
        let has_engine_name = |cvar: &Declaration| !cvar.name.eq_ignore_ascii_case(&first.name);
        // Unreal reads names in any letter case. Any other file gets its own spelling back.
        let is_respelled = |cvar: &Declaration| {
            first.ini_place.is_none()
                && first.role == Role::Override
                && !has_engine_name(cvar)
                && cvar.name != first.name
        };
        let entry = match known {
            Some((cvar, true)) if is_respelled(cvar) || !first.anchor.is_empty() => {
                Some(new_entry(first, type_only))
            }
            // A game whose default ours cannot hold means another thing by the name.
            Some((cvar, true)) if is_same(cvar) || default.is_none() && has_engine_name(cvar) => None,
            Some((cvar, false))
                if fits(cvar)
                    && (cvar.engine_name.is_some() || names.stock().find_exact(&cvar.name).is_some()) =>
            {
                Some(Entry::of(cvar))
            }
            _ => Some(new_entry(first, type_only)),
        };
        let cvar = match entry.clone().map(schema::declaration).or(known.map(|(cvar, _)| Ok(cvar.clone()))) {
            Some(Ok(cvar)) => cvar,
            Some(Err(cause)) => return self.skipped.push(format!("{}: {cause}", first.location)),
            None => return,
        };
        let mut typed = |found: &Found| {
            if let Some(meant) = with_decimal_point(&found.value) {
                let hint =
                    format!("{}: `{}` is text; for a number, write {meant}", found.location, found.value);
                self.warnings.push(hint);
            }
            as_declared(&cvar, &found.value)
                .map_err(|cause| self.skipped.push(format!("{}: {cause}", found.location)))
                .ok()
        };
        let typed_default = default.and_then(&mut typed);
        let typed_value = value.and_then(&mut typed);
        if typed_default.is_none() && typed_value.is_none() {
            return;
        }
        if is_cheat {
            self.notes.cheats.insert(cvar.name.clone());
        }
        if let Some(place) = value.and_then(|found| found.ini_place.clone()) {
            self.notes.places.insert(cvar.name.clone(), place);
        }
        let entry = entry.map(|entry| Entry { default: typed_default.clone().or(entry.default), ..entry });
        self.cvars.push(ImportedCVar { name: cvar.name, entry, default: typed_default, value: typed_value });
    }

    /// The names of the CVars that are built in, and of those that are the user's own.
    pub fn known_and_new(&self) -> [Vec<&str>; 2] {
        let names = |is_new| {
            self.cvars.iter().filter(|cvar| cvar.entry.is_some() == is_new).map(|cvar| &*cvar.name).collect()
        };
        [names(false), names(true)]
    }

    /// The fields of the schema for a preset in `folder`. They are empty if it needs none.
    fn schema_fields(&self, folder: &Path) -> String {
        let field = |name: &str, [open, close]: [char; 2], lines: Vec<String>| match lines.is_empty() {
            true => String::new(),
            false => format!("    {name}: {open}\n        {},\n    {close},\n", lines.join(",\n        ")),
        };
        let entries = self.cvars.iter().filter_map(|cvar| cvar.entry.as_ref().map(Entry::to_ron));
        let built_ins = self.cvars.iter().filter(|cvar| cvar.entry.is_none());
        let defaults = built_ins
            .filter_map(|cvar| Some(format!("{}: {}", quoted(&cvar.name), cvar.default.as_ref()?.to_ron())));
        let names = self
            .engine_names
            .iter()
            .map(|(name, engine_name)| format!("{}: {}", quoted(name), quoted(engine_name)));
        field("cvars", ['[', ']'], entries.collect())
            + &field("defaults", ['{', '}'], defaults.collect())
            + &field("engine_names", ['{', '}'], names.collect())
            + &self.notes.to_ron(folder)
            + &self.project_link(folder).map(|link| format!("    project: {link},\n")).unwrap_or_default()
    }

    /// Returns the quoted path from `folder` to the project that was imported, if the source is a project.
    pub(super) fn project_link(&self, folder: &Path) -> Option<String> {
        let ImportSource::Project(game) = &self.source else { return None };
        let link = link_from(folder, &dunce::canonicalize(&game.folder).ok()?);
        Some(quoted(if link.is_empty() { "." } else { &link }))
    }

    /// The schema's file, if one is needed beside this preset.
    pub fn schema_path(&self, preset: &Path) -> Option<PathBuf> {
        let is_needed = self.notes != UnrealNotes::default()
            || !self.engine_names.is_empty()
            || self.cvars.iter().any(|cvar| cvar.entry.is_some() || cvar.default.is_some());
        is_needed.then(|| schema::path_beside(preset))
    }

    fn ledger(&self, preset: &Path, own_folder: Option<&Path>) -> Result<Ledger, String> {
        let (ImportSource::Project(GameRef { folder: source, .. }) | ImportSource::File(source)) =
            &self.source;
        Ok(Ledger::of_path(own_folder, preset, source)?)
    }

    /// Returns the preset at a path if it was imported from the same source. Writing merges with such a
    /// preset.
    pub fn earlier_preset(&self, path: &Path, own_folder: Option<&Path>) -> Option<Preset> {
        let ledger = self.ledger(path, own_folder).ok()?;
        Preset::load(path).ok().filter(|preset| self.is_source_of(preset, &ledger))
    }

    /// Writes the preset and its schema, both or neither, and returns what was taken. It merges with a preset
    /// from the same source, and replaces any other. It refuses to overwrite an imported file or one of
    /// `others`.
    pub fn write(&self, path: &Path, others: &Inputs, own_folder: Option<&Path>) -> Result<Self, String> {
        let mut ledger = self.ledger(path, own_folder)?;
        let (mut edits, taken) = match self.earlier_preset(path, own_folder) {
            Some(preset) => Reimport::new(self, preset, &mut ledger)?.merge(path)?,
            None => (self.new_files(path, &mut ledger), self.clone()),
        };
        let inputs = others.clone().and(self.files.iter().cloned());
        for edit in &edits {
            inputs.check(&edit.path)?;
        }
        edits.extend(ledger.into_edit());
        transaction::commit(&edits.iter().filter(|edit| edit.is_change()).collect::<Vec<_>>(), own_folder)?;
        Ok(taken)
    }

    /// Returns the edits that create a preset at a path, and its schema. Values that the schema has no place
    /// for are noted in `ledger`.
    fn new_files(&self, path: &Path, ledger: &mut Ledger) -> Vec<FileEdit> {
        let name = |part: Option<&std::ffi::OsStr>| quoted(&part.unwrap_or_default().to_string_lossy());
        let version = Version::CURRENT;
        let mut head = format!("Preset(\n    version: {version},\n    name: {},\n", name(path.file_stem()));
        let mut edits = Vec::new();
        if let Some(schema) = self.schema_path(path) {
            let fields = self.schema_fields(&folder_of(&schema).unwrap_or_default());
            edits
                .push(FileEdit::replacing(&schema, format!("Schema(\n    version: {version},\n{fields})\n")));
            head += &format!("    schema: {},\n", name(schema.file_name()));
        }
        let mut values = String::new();
        for (name, value) in self.cvars.iter().filter_map(|cvar| Some((&cvar.name, cvar.value.as_ref()?))) {
            values += &format!("        {}: {},\n", quoted(name), value.to_ron());
            if self.notes.imported_from.is_none() {
                ledger.note(name, value);
            }
        }
        edits.push(FileEdit::replacing(path, format!("{head}    values: {{\n{values}    }},\n)\n")));
        edits
    }

    pub fn summary(&self) -> String {
        let set = self.cvars.iter().filter(|cvar| cvar.value.is_some()).count();
        let all = self.cvars.len();
        let known = self.known_and_new()[0].len();
        let skipped = self.skipped.len();
        format!("Took {all} CVars: {set} set, {known} read by Feelbench's scenes. Skipped {skipped}.")
    }

    /// What was taken, a line for each CVar.
    pub fn taken_lines(&self) -> impl Iterator<Item = String> {
        self.cvars.iter().map(|cvar| {
            let [value, default] =
                [&cvar.value, &cvar.default].map(|value| value.as_ref().map(Value::to_ron));
            let told = match (value, default) {
                (Some(value), Some(default)) => format!("{value}, over a default of {default}"),
                (None, Some(default)) => format!("{default}, its default"),
                (value, None) => value.unwrap_or_default(),
            };
            format!("{} {} = {told}", if cvar.entry.is_some() { "new" } else { "set" }, cvar.name)
        })
    }

    /// What was skipped and why.
    pub fn skipped_lines(&self) -> impl Iterator<Item = String> {
        self.skipped.iter().map(|why| format!("skipped {why}"))
    }
}
