//! Sending each value back to the ini file that it came from.

use super::bases::FileMerge;
use super::ini::{Entry, Ini};
use super::ini_update::{holds, update, winners};
use super::project::{config_folder, project_folder};
use super::property_write_back::{self, is_set_in_cpp};
use super::render::class_place;
use super::sections::{IniKind, SectionKind, caveat};
use crate::cvar::{Values, as_declared};
use crate::engines::export::{Format, select};
use crate::engines::write_back::{Ledger, Merge, Proposal, Request};
use crate::engines::{Exported, FileEdit, PlannedFile};
use crate::preset::UnrealNotes;
use crate::text::{FileError, folder_of, has_ending, read_text};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Where values may go.
struct Target<'a> {
    /// The file for a value that has none of its own.
    file: PathBuf,
    /// The project's Config folder, if values go back to their own files in it.
    config: Option<PathBuf>,
    notes: &'a UnrealNotes,
}

impl<'a> Target<'a> {
    fn of(into: &Path, section: Option<&str>, notes: &'a UnrealNotes) -> Result<Self, FileError> {
        if let Some(folder) = project_folder(into) {
            let config = config_folder(folder)?;
            let default = config.join("DefaultEngine.ini");
            let plain = config.join("Engine.ini");
            let file = if plain.exists() && !default.exists() { plain } else { default };
            // One file of it, such as a platform's, may have been imported by itself.
            let is_its_file = |file: &&PathBuf| {
                file.is_file()
                    && dunce::canonicalize(folder)
                        .is_ok_and(|top| folder_of(file).is_some_and(|parent| parent.starts_with(top)))
            };
            let imported_ini =
                notes.imported_from.as_ref().filter(is_its_file).filter(|file| has_ending(file, &["ini"]));
            let config = match imported_ini {
                _ if section.is_some() => None,
                Some(ini) => ini.parent().map(Path::to_owned),
                None => Some(config),
            };
            return Ok(Self { file, config, notes });
        }
        if (into.exists() || into.extension().is_none()) && !has_ending(into, &["ini"]) {
            return Err(FileError::new(
                into.display(),
                "it is not an .ini file or a project's folder, so it was left alone",
            ));
        }
        let project = notes.imported_from.as_ref().and_then(|folder| dunce::canonicalize(folder).ok());
        let is_in_project =
            project.is_some() && project == folder_of(into) && IniKind::of(into) != IniKind::Unknown;
        let config = into.parent().filter(|_| is_in_project && section.is_none()).map(Path::to_owned);
        Ok(Self { file: into.to_owned(), config, notes })
    }

    /// Returns the file that a place names. A schema may come from anyone, so only an ini in this folder
    /// counts.
    fn file_of(&self, name: &str) -> Option<PathBuf> {
        let name = Path::new(name);
        let is_plain = name.file_name() == Some(name.as_os_str()) && has_ending(name, &["ini"]);
        let named = || self.file.ends_with(name).then(|| self.file.clone());
        self.config.as_ref().map(|config| config.join(name)).or_else(named).filter(|_| is_plain)
    }

    /// Returns the file that a value is written to.
    fn file_for(&self, exported: &Exported) -> PathBuf {
        let place = self.notes.places.get(&exported.cvar.name);
        let imported = place.and_then(|place| as_declared(exported.cvar, place.value.as_ref()?).ok());
        // An unchanged cheat stays where it does nothing, since moving it would switch it on unasked.
        let name = match self.notes.cheats.contains(&exported.cvar.name)
            && imported.as_ref() != Some(exported.value)
        {
            true => Some("ConsoleVariables.ini"),
            false => place.map(|place| &*place.file),
        };
        let is_fit = |file: &PathBuf| file.exists() || class_place(exported, self.notes).is_some();
        name.and_then(|name| self.file_of(name)).filter(is_fit).unwrap_or_else(|| self.file.clone())
    }
}

/// Works out the new text of each ini file. `into` is one of those, or a project's folder.
pub(in crate::engines) fn propose(
    into: &Path,
    section: Option<&str>,
    request: &Request,
    merge: &mut Merge,
) -> Result<Proposal, String> {
    let Request { preset, values, scope, own_folder, .. } = *request;
    // An earlier write may have changed the notes since the preset was opened.
    let notes = &preset.current_unreal_notes()?;
    let (mut selected, warnings) = select(values, scope, Format::UnrealIni);
    let property_count = selected.extract_if(.., |exported| is_set_in_cpp(exported.cvar, notes)).count();
    let mut proposal = property_write_back::propose(into, notes, request, merge)?;
    proposal.warnings.extend(warnings);
    let target = match Target::of(into, section, notes) {
        // A plugin has properties, and no Config.
        Err(_) if selected.is_empty() && property_count > 0 && into.is_dir() => return Ok(proposal),
        target => target?,
    };
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for exported in &selected {
        by_file.entry(target.file_for(exported)).or_default().push(*exported);
    }
    if by_file.is_empty() {
        by_file.insert(target.file.clone(), Vec::new());
    }
    // A file that gets no value may still set one that the preset has reset.
    let others = notes.places.values().filter_map(|place| target.file_of(&place.file));
    for file in others.collect::<BTreeSet<_>>().into_iter().filter(|file| file.exists()) {
        by_file.entry(file).or_default();
    }
    for (path, group) in by_file {
        let mut edit = FileEdit::open(&path)?;
        let ledger = Ledger::of_preset(own_folder, preset, &path, section)?;
        let mut merge = FileMerge::new(merge, &path, section, notes, values, ledger);
        let update = update(&path, edit.old_text(), &group, section, notes, &mut merge)?;
        proposal.noted.extend(merge.noted);
        proposal.ledgers.push(merge.ledger);
        let left_out = match update.left_out {
            0 => String::new(),
            count => format!(", {count} without effect"),
        };
        let summary = format!("{} changed, {} added{left_out}", update.changed, update.added);
        edit.new_text = update.text;
        if edit.is_change()
            && let Some(caveat) = caveat(&path)
        {
            proposal.warnings.push(caveat);
        }
        let written: Vec<_> =
            group.iter().filter(|exported| update.keys.contains(&exported.name.to_lowercase())).collect();
        proposal.warnings.extend(update.warnings);
        proposal.warn_of_rivals(&edit, &written);
        proposal.warn_of_unset(&edit, values, &selected, notes);
        proposal.files.push(PlannedFile { diff: edit.diff(), edit, summary });
    }
    Ok(proposal)
}

impl Proposal {
    /// Warns where a new value loses to another file or platform, or takes a choice from the player.
    fn warn_of_rivals(&mut self, edit: &FileEdit, written: &[&Exported]) {
        let kind = IniKind::of(&edit.path);
        let mut rivals = vec![edit.path.clone()];
        if kind == IniKind::Engine && !written.is_empty() {
            let groups = written.iter().filter(|exported| exported.name.to_lowercase().starts_with("sg."));
            self.warnings.extend(groups.map(|exported| {
                format!(
                    "{} here outranks the player's graphics settings, and locks their menu",
                    exported.name
                )
            }));
            rivals.extend(stronger_files(&edit.path));
        }
        for path in rivals {
            let text = if path == edit.path {
                edit.new_text.clone()
            } else {
                read_text(&path).unwrap_or_default().0
            };
            let ini = Ini::parse(&text, IniKind::of(&path));
            let file = path.display();
            let mut lines = ini.as_read(None);
            lines.retain(|entry| {
                path != edit.path || SectionKind::of(entry.section) == SectionKind::PlatformStartup
            });
            for entry in lines {
                if written
                    .iter()
                    .any(|exported| exported.name.eq_ignore_ascii_case(entry.key) && !holds(entry, exported))
                {
                    let Entry { line, key, value, .. } = entry;
                    self.warnings
                        .push(format!("{file}:{line}: wherever this line is read, {key} is {value} instead"));
                }
            }
        }
    }

    /// Warns where the file sets a CVar that the preset leaves at its default, as after a reset.
    fn warn_of_unset(
        &mut self,
        edit: &FileEdit,
        values: &Values,
        selected: &[Exported],
        notes: &UnrealNotes,
    ) {
        let ini = Ini::parse(&edit.new_text, IniKind::of(&edit.path));
        let registry = values.registry();
        let exported_names: BTreeSet<_> = selected.iter().map(|exported| &exported.cvar.name).collect();
        let mut lines: Vec<_> =
            winners(ini.as_read(None)).into_values().map(|entry| (entry.key, entry)).collect();
        let mut by_section = BTreeMap::new();
        for (name, place) in notes
            .places
            .iter()
            .filter(|(name, place)| !exported_names.contains(name) && edit.path.ends_with(&place.file))
        {
            if !SectionKind::of(&place.section).holds_cvars() {
                let section = by_section
                    .entry(&place.section)
                    .or_insert_with(|| winners(ini.as_read(Some(&place.section))));
                if let Some(entry) = section.get(&place.key.to_lowercase()) {
                    lines.push((&**name, *entry));
                }
            }
        }
        lines.sort_by_key(|(_, entry)| entry.line);
        for (name, entry) in lines {
            let Some(cvar) = registry.find_exact(name).map(|id| registry.get(id)) else { continue };
            let Entry { line, key, .. } = *entry;
            let file = edit.path.display();
            let default = &cvar.default;
            if !exported_names.contains(&cvar.name)
                && !holds(entry, &Exported { name: key, value: default, cvar })
            {
                self.warnings.push(format!(
                    "{file}:{line}: the preset does not set {key}, so the game keeps {} and not the default, {default}",
                    entry.value
                ));
            }
        }
    }
}

/// The files beside an Engine.ini that are read after it: ConsoleVariables.ini, and each platform's own.
fn stronger_files(engine_ini: &Path) -> Vec<PathBuf> {
    let config =
        engine_ini.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let platforms = config
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path().join(format!("{}Engine.ini", entry.file_name().to_string_lossy())));
    let mut files: Vec<_> =
        platforms.chain([config.join("ConsoleVariables.ini")]).filter(|file| file.is_file()).collect();
    files.sort();
    files
}
